//! The metrics of knowledge-graph completion (Bordes et al. 2013).

use super::{Named, of_ranks};
use serde::{Deserialize, Serialize};

/// The ranks within which hits are counted.
const HITS: [usize; 3] = [1, 3, 10];

/// Each hidden link is ranked from both ends among all nodes, less the other true answers. A tie takes
/// its middle rank, and a link that cannot be ranked is a miss.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Filtered {
    /// The mean of 1 / rank.
    pub mrr: f64,
    /// The share of the ranks that are within 1, 3 and 10.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<number, number>"))]
    pub hits: Named<f64>,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, FilteredOfType>"))]
    pub by_type: Named<FilteredOfType>,
}

/// The filtered metrics of one type.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct FilteredOfType {
    /// Its hidden links.
    pub links: f64,
    pub mrr: f64,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<number, number>"))]
    pub hits: Named<f64>,
}

numeric_fields!(Filtered: mrr, hits, by_type);
numeric_fields!(FilteredOfType: links, mrr, hits);

impl Filtered {
    /// From each type's ranks, two a link. A miss has an infinite rank.
    pub(crate) fn of(ranks: &Named<Vec<f64>>) -> Self {
        let mut all = Vec::new();
        let mut by_type = Named::default();
        for (name, own) in ranks {
            let (mrr, hits) = of_ranks(own, &HITS);
            by_type.insert(
                name.clone(),
                FilteredOfType {
                    links: own.len() as f64 / 2.0,
                    mrr,
                    hits,
                },
            );
            all.extend(own);
        }
        let (mrr, hits) = of_ranks(&all, &HITS);
        Self { mrr, hits, by_type }
    }
}
