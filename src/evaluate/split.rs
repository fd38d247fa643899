//! Hides part of a graph.

use crate::error::Result;
use crate::method::{Context, KnownActivity};
use crate::network::{Graph, Node, Pair};
use crate::random::{sorted_sample, stream};
use std::rc::Rc;

/// One way of hiding links, fully decided.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Hide {
    Random {
        fraction: f64,
        seed: u64,
    },
    /// Sorted, distinct and oriented.
    Pairs(Vec<Pair>),
    After(f64),
}

/// What is left, and what should be found.
pub(crate) struct Fold {
    pub observed: Context,
    /// Sorted, in the observed graph's numbers. After a time cut some may be observed links too.
    pub hidden: Vec<Pair>,
    /// Later links with an end that had not appeared by the cut.
    pub unreachable: usize,
    pub cut: Option<f64>,
    /// The observed nodes' numbers in the whole graph, if some were left out.
    pub nodes: Option<Vec<Node>>,
}

impl Fold {
    pub fn new(graph: &Rc<Graph>, hide: &Hide, known_activity: bool) -> Result<Self> {
        let links = graph.links();
        let without = |hidden: Vec<Pair>| {
            let mut kept = vec![true; links.len()];
            hidden.iter().filter_map(|&pair| graph.link_index(pair)).for_each(|link| kept[link] = false);
            (graph.filter(|link, _| kept[link]), hidden, None, 0)
        };
        let (observed, hidden, nodes, unreachable) = match hide {
            &Hide::Random { fraction, seed } => {
                let count = ((links.len() as f64 * fraction).round() as usize).max(1);
                let chosen = sorted_sample(&mut stream(seed, "split"), links.len() as u64, count);
                without(chosen.into_iter().map(|link| links[link as usize]).collect())
            }
            Hide::Pairs(pairs) => without(pairs.clone()),
            &Hide::After(cut) => {
                let (observed, nodes) = graph.until(cut);
                let later = (0..links.len()).filter(|&link| graph.times(link).last() > Some(&cut));
                let hidden: Vec<Pair> =
                    later.clone().filter_map(|link| renumber(&nodes, links[link])).collect();
                let unreachable = later.count() - hidden.len();
                (observed, hidden, Some(nodes), unreachable)
            }
        };
        if observed.links().is_empty() {
            fail!(
                TooLittleData,
                "This split leaves no links to predict from. Hide less, or use a larger network."
            );
        }
        let known = known_activity.then(|| KnownActivity { graph: graph.clone(), nodes: nodes.clone() });
        let cut = if let &Hide::After(cut) = hide { Some(cut) } else { None };
        Ok(Self { observed: Context::new(Rc::new(observed), known), hidden, unreachable, cut, nodes })
    }

    /// An observed node's number in the whole graph.
    pub fn original(&self, node: Node) -> Node {
        self.nodes.as_ref().map_or(node, |nodes| nodes[node as usize])
    }
}

fn renumber(nodes: &[Node], (x, y): Pair) -> Option<Pair> {
    Some((nodes.binary_search(&x).ok()? as Node, nodes.binary_search(&y).ok()? as Node))
}
