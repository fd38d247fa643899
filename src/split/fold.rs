//! Hides part of a graph.

use crate::error::Result;
use crate::network::{Footprint, Graph, GraphPart, Node, Pair};
use crate::random::{sorted_sample, stream};
use std::rc::Rc;

/// A copy of the graph, and the lists that it is made with.
const FOOTPRINT: Footprint = Footprint {
    node: 20.0,
    link: 30.0,
    event: 16.0,
};

/// What becomes of a node that a split leaves without a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Isolated {
    /// It is left out, and its hidden links are unreachable.
    #[default]
    Drop,
    /// It stays, as in most papers. Its presence gives away that it has a hidden link.
    Keep,
}

/// One way of hiding links, fully decided.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Hide {
    Random {
        fraction: f64,
        seed: u64,
        isolated: Isolated,
    },
    Pairs {
        /// Sorted, distinct and oriented.
        pairs: Vec<Pair>,
        /// How many more pairs were given, with an end that the network lacks.
        unknown: usize,
        isolated: Isolated,
    },
    /// Every event after the first time. Those up to the second are to be found.
    Between(f64, f64),
    /// Every link of a share of the nodes.
    Nodes { fraction: f64, seed: u64 },
}

/// What is left, and what should be found.
pub(crate) struct Fold {
    pub observed: GraphPart,
    /// Sorted, in the observed graph's numbers. After a time cut some may be observed links too.
    pub hidden: Vec<Pair>,
    /// Hidden links with an end that is not in the observed graph.
    pub unreachable: usize,
    /// Given pairs that are to be found but are no links of the network.
    pub never_linked: usize,
    pub cut: Option<f64>,
    /// If whole nodes were hidden: those, sorted. Only pairs with one of them are asked about.
    pub newcomers: Option<Rc<[Node]>>,
}

impl Fold {
    fn of(observed: GraphPart, wanted: &[Pair]) -> Self {
        let hidden: Vec<Pair> = wanted
            .iter()
            .filter_map(|&pair| observed.inner_pair(pair))
            .collect();
        Self {
            unreachable: wanted.len() - hidden.len(),
            observed,
            hidden,
            never_linked: 0,
            cut: None,
            newcomers: None,
        }
    }

    /// Hides some sorted pairs with all their events.
    pub(super) fn without(graph: &Graph, pairs: &[Pair], isolated: Isolated) -> Self {
        let mut is_kept = vec![true; graph.links().len()];
        for link in pairs.iter().filter_map(|&pair| graph.link_index(pair)) {
            is_kept[link] = false;
        }
        let keep = |link: usize| graph.all_if(link, is_kept[link]);
        let observed = match isolated {
            Isolated::Keep => GraphPart::with_all_nodes(Rc::new(graph.filter(keep))),
            Isolated::Drop => graph.filter_linked(keep, &[]),
        };
        Self::of(observed, pairs)
    }

    fn without_nodes(graph: &Graph, newcomers: &[Node]) -> Self {
        let is_hidden = |&(x, y): &Pair| {
            newcomers
                .binary_search(&x)
                .or(newcomers.binary_search(&y))
                .is_ok()
        };
        let hidden: Vec<Pair> = graph.links().iter().copied().filter(is_hidden).collect();
        let observed = graph.filter_linked(
            |link| graph.all_if(link, !is_hidden(&graph.links()[link])),
            newcomers,
        );
        Self {
            newcomers: Some(
                newcomers
                    .iter()
                    .filter_map(|&x| observed.inner_node(x))
                    .collect(),
            ),
            ..Self::of(observed, &hidden)
        }
    }

    fn between(graph: &Graph, cut: f64, end: f64) -> Self {
        let mut later = Vec::new();
        for (link, &pair) in graph.links().iter().enumerate() {
            let times = graph.times(link);
            let first_after = times.get(times.partition_point(|&time| time <= cut));
            if first_after.is_some_and(|&time| time <= end) {
                later.push(pair);
            }
        }
        Self {
            cut: Some(cut),
            ..Self::of(graph.until(cut), &later)
        }
    }

    pub fn new(graph: &Graph, hide: &Hide) -> Result<Self> {
        crate::memory::make_room(graph.bytes(FOOTPRINT))?;
        let links = graph.links();
        let fold = match hide {
            &Hide::Random {
                fraction,
                seed,
                isolated,
            } => {
                let count = ((links.len() as f64 * fraction).round() as usize).max(1);
                let chosen = sorted_sample(&mut stream(seed, "split"), links.len() as u64, count);
                let pairs: Vec<Pair> = chosen.iter().map(|&link| links[link as usize]).collect();
                Self::without(graph, &pairs, isolated)
            }
            Hide::Pairs {
                pairs,
                unknown,
                isolated,
            } => {
                let mut fold = Self::without(graph, pairs, *isolated);
                let is_link = |pair: Pair| graph.has_link(fold.observed.outer_pair(pair));
                fold.never_linked = fold.hidden.iter().filter(|&&pair| !is_link(pair)).count();
                fold.unreachable += unknown;
                fold
            }
            &Hide::Between(cut, end) => Self::between(graph, cut, end),
            &Hide::Nodes { fraction, seed } => {
                let count = ((graph.nodes as f64 * fraction).round() as usize).max(1);
                let chosen = sorted_sample(&mut stream(seed, "split"), graph.nodes as u64, count);
                Self::without_nodes(
                    graph,
                    &chosen.iter().map(|&x| x as Node).collect::<Vec<_>>(),
                )
            }
        };
        if fold.observed.graph.links().is_empty() {
            fail!(
                TooLittleData,
                "This split leaves no links to predict from. Hide less, or use a larger network."
            );
        }
        Ok(fold)
    }
}

#[test]
fn a_stranded_node_is_dropped_unless_it_is_to_be_kept() {
    let graph = Graph::of(&[(0, 1), (1, 2), (2, 3), (1, 3)]);
    let dropped = Fold::without(&graph, &[(0, 1), (1, 3)], Isolated::Drop);
    assert_eq!((dropped.observed.graph.nodes, dropped.unreachable), (3, 1));
    assert_eq!(dropped.hidden, [(0, 2)]);
    let kept = Fold::without(&graph, &[(0, 1), (1, 3)], Isolated::Keep);
    assert_eq!((kept.observed.graph.nodes, kept.unreachable), (4, 0));
}

#[test]
fn a_time_cut_asks_for_new_links_and_for_those_that_recur() {
    let graph = Graph::of(&[(0, 1), (1, 2), (0, 1), (0, 2), (2, 3)]);
    assert_eq!(Fold::between(&graph, 1.0, 2.0).hidden, [(0, 1)]);
    let fold = Fold::between(&graph, 1.0, f64::INFINITY);
    assert_eq!(fold.hidden, [(0, 1), (0, 2)]);
    assert_eq!(fold.unreachable, 1);
}
