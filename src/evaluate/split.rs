//! Hides part of a graph.

use crate::error::Result;
use crate::method::Context;
use crate::network::Pair;
use crate::random::{sorted_sample, stream};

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
}

impl Fold {
    pub fn new(whole: &Context, hide: &Hide, known_activity: bool) -> Result<Self> {
        let (graph, links) = (&whole.graph, whole.graph.links());
        crate::memory::make_room(graph.bytes([20.0, 30.0, 16.0]))?;
        let without = |hidden: Vec<Pair>| {
            let mut kept = vec![true; links.len()];
            hidden.iter().filter_map(|&pair| graph.link_index(pair)).for_each(|link| kept[link] = false);
            ((graph.filter(|link, _| kept[link]), None), hidden)
        };
        let ((observed, nodes), mut hidden) = match hide {
            &Hide::Random { fraction, seed } => {
                let count = ((links.len() as f64 * fraction).round() as usize).max(1);
                let chosen = sorted_sample(&mut stream(seed, "split"), links.len() as u64, count);
                without(chosen.into_iter().map(|link| links[link as usize]).collect())
            }
            Hide::Pairs(pairs) => without(pairs.clone()),
            &Hide::After(cut) => {
                let (observed, nodes) = graph.until(cut);
                let later = (0..links.len()).filter(|&link| graph.times(link).last() > Some(&cut));
                ((observed, Some(nodes)), later.map(|link| links[link]).collect())
            }
        };
        if observed.links().is_empty() {
            fail!(
                TooLittleData,
                "This split leaves no links to predict from. Hide less, or use a larger network."
            );
        }
        let (observed, wanted) = (whole.observed(observed, nodes, known_activity), hidden.len());
        hidden = hidden.into_iter().filter_map(|pair| observed.observed_pair(pair)).collect();
        let cut = if let &Hide::After(cut) = hide { Some(cut) } else { None };
        Ok(Self { observed, unreachable: wanted - hidden.len(), hidden, cut })
    }
}
