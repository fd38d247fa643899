//! Hides part of a graph.

use crate::error::Result;
use crate::method::Context;
use crate::network::Pair;
use crate::random::{sorted_sample, stream};

/// What becomes of a node that a split leaves without a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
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
    After(f64),
}

/// What is left, and what should be found.
pub(crate) struct Fold {
    pub observed: Context,
    /// Sorted, in the observed graph's numbers. After a time cut some may be observed links too.
    pub hidden: Vec<Pair>,
    /// Hidden links with an end that is not in the observed graph.
    pub unreachable: usize,
    /// Given pairs that are to be found but are no links of the network.
    pub never_linked: usize,
    pub cut: Option<f64>,
}

impl Fold {
    pub fn new(whole: &Context, hide: &Hide, known_activity: bool) -> Result<Self> {
        let (graph, links) = (&whole.graph, whole.graph.links());
        crate::memory::make_room(graph.bytes([20.0, 30.0, 16.0]))?;
        let without = |hidden: Vec<Pair>, isolated: Isolated| {
            let mut kept = vec![true; links.len()];
            hidden
                .iter()
                .filter_map(|&pair| graph.link_index(pair))
                .for_each(|link| kept[link] = false);
            if isolated == Isolated::Keep {
                return ((graph.filter(|link, _| kept[link]), None), hidden);
            }
            let (observed, nodes) = graph.filter_linked(|link, _| kept[link]);
            ((observed, Some(nodes)), hidden)
        };
        let ((observed, nodes), mut hidden) = match hide {
            &Hide::Random {
                fraction,
                seed,
                isolated,
            } => {
                let count = ((links.len() as f64 * fraction).round() as usize).max(1);
                let chosen = sorted_sample(&mut stream(seed, "split"), links.len() as u64, count);
                without(
                    chosen
                        .into_iter()
                        .map(|link| links[link as usize])
                        .collect(),
                    isolated,
                )
            }
            Hide::Pairs {
                pairs, isolated, ..
            } => without(pairs.clone(), *isolated),
            &Hide::After(cut) => {
                let (observed, nodes) = graph.until(cut);
                let later = (0..links.len()).filter(|&link| graph.times(link).last() > Some(&cut));
                (
                    (observed, Some(nodes)),
                    later.map(|link| links[link]).collect(),
                )
            }
        };
        if observed.links().is_empty() {
            fail!(
                TooLittleData,
                "This split leaves no links to predict from. Hide less, or use a larger network."
            );
        }
        let (observed, wanted) = (
            whole.observed(observed, nodes, known_activity),
            hidden.len(),
        );
        hidden = hidden
            .into_iter()
            .filter_map(|pair| observed.observed_pair(pair))
            .collect();
        let cut = if let &Hide::After(cut) = hide {
            Some(cut)
        } else {
            None
        };
        let unknown = if let &Hide::Pairs { unknown, .. } = hide {
            unknown
        } else {
            0
        };
        let never_linked = hidden
            .iter()
            .filter(|&&pair| !graph.has_link(observed.original_pair(pair)))
            .count();
        Ok(Self {
            observed,
            unreachable: unknown + wanted - hidden.len(),
            never_linked,
            hidden,
            cut,
        })
    }
}
