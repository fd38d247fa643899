//! Ranking metrics from counts. Scores are dropped into buckets between the sorted positives, so a
//! negative costs one look-up and no memory. Nothing here knows about graphs.

/// Implements [`Fields`] for a struct whose fields all implement it.
macro_rules! numeric_fields {
    ($record:ty: $($field:ident),+) => {
        impl $crate::metrics::Fields for $record {
            fn combine(records: &[&Self], summarise: fn(&[f64]) -> f64) -> Self {
                Self {
                    $($field: $crate::metrics::Fields::combine(
                        &records.iter().map(|record| &record.$field).collect::<Vec<_>>(),
                        summarise,
                    ),)+
                }
            }
        }
    };
}

mod buckets;
pub(crate) mod calibration;
mod classification;
mod curves;
mod filtered;
mod paired;
mod per_node;
mod strata;

pub(crate) use buckets::{Buckets, tied};
pub(crate) use classification::THRESHOLD;
pub use classification::{Classification, Confusion, Decisions};
pub use curves::Curves;
pub use filtered::{Filtered, FilteredOfType};
pub use paired::{Gap, VersusBest};
pub(crate) use paired::{NORMAL, gap, versus_best};
pub use per_node::PerNode;
pub(crate) use per_node::{NodeRanking, NodeSums};
pub(crate) use strata::Strata;

use serde::{Deserialize, Serialize};

/// Values by name, in the order given.
pub type Named<T> = indexmap::IndexMap<String, T, foldhash::fast::FixedState>;

/// How well a method ranks the positives. Precision and recall are left out if a sample of the
/// non-links cannot place them within a tenth of their exact values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Metrics {
    /// The chance that a positive outscores a negative, ties counting half.
    pub auc: f64,
    /// The positives' mean rank as a share of the candidates. Lower is better.
    pub ranking_score: f64,
    /// The area under the step-wise precision-recall curve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub average_precision: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precision_at_k: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recall_at_k: Option<f64>,
    /// With hard or given negatives: the mean of 1 / a hidden link's rank among its rivals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mrr: Option<f64>,
    /// With `hits`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<number, number>"))]
    pub hits: Option<Named<f64>>,
    /// With `perNode`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub per_node: Option<PerNode>,
    /// With `filtered`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filtered: Option<Filtered>,
    /// If likings are asked for, and the split hides dislikes too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub disliked: Option<Disliked>,
}

/// How many entries of a method's lists were later disliked. Fewer is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Disliked {
    /// Among the best k pairs.
    pub at_k: f64,
    /// With `perNode`: the mean number in a node's own list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub per_node: Option<f64>,
}

/// Positives and negatives per bucket, lowest scores first. Counts are fractional when sampled.
pub(crate) struct Counts<'a> {
    pub positives: &'a [f64],
    pub negatives: &'a [f64],
}

impl Counts<'_> {
    fn best_first(&self) -> impl Iterator<Item = (f64, f64)> {
        self.positives
            .iter()
            .zip(self.negatives)
            .rev()
            .map(|(&positives, &negatives)| (positives, negatives))
    }

    fn totals(&self) -> (f64, f64) {
        (self.positives.iter().sum(), self.negatives.iter().sum())
    }

    /// The share of the positives that score above the k-th best negative.
    pub fn hits(&self, k: usize) -> f64 {
        let mut misses = 0.0;
        let mut hits = 0.0;
        for (positives, negatives) in self.best_first() {
            misses += negatives;
            if misses >= k as f64 {
                break;
            }
            hits += positives;
        }
        hits / self.totals().0
    }

    /// The mean of 1 / a positive's rank among the negatives, a tie at its middle.
    pub fn mrr(&self) -> f64 {
        let mut above = 0.0;
        let mut sum = 0.0;
        for (positives, negatives) in self.best_first() {
            sum += positives / (1.0 + above + negatives / 2.0);
            above += negatives;
        }
        sum / self.totals().0
    }

    /// For each bucket, lowest first, the share of it that lies among the best `k`.
    pub fn shares_within(&self, k: f64) -> Vec<f64> {
        let mut above = 0.0;
        let mut shares = Vec::new();
        for (positives, negatives) in self.best_first() {
            shares.push(((k - above) / (positives + negatives).max(1.0)).clamp(0.0, 1.0));
            above += positives + negatives;
        }
        shares.reverse();
        shares
    }

    /// Needs at least one positive and one negative.
    pub fn metrics(&self, k: f64) -> Metrics {
        let (all_positives, all_negatives) = self.totals();
        let k = k.min((all_positives + all_negatives).round());
        let (mut hits, mut misses) = (0.0, 0.0);
        let (mut wins, mut precisions, mut ranks, mut hits_at_k) = (0.0, 0.0, 0.0, 0.0);
        for (positives, negatives) in self.best_first() {
            let (above, size) = (hits + misses, positives + negatives);
            hits += positives;
            misses += negatives;
            if positives > 0.0 {
                wins += positives * (all_negatives - misses + negatives / 2.0);
                precisions += positives * hits / (above + size);
                ranks += positives * (above + (size + 1.0) / 2.0);
                hits_at_k += positives * ((k - above) / size).clamp(0.0, 1.0);
            }
        }
        Metrics {
            auc: (wins / (all_positives * all_negatives)).clamp(0.0, 1.0),
            mrr: None,
            hits: None,
            per_node: None,
            filtered: None,
            disliked: None,
            average_precision: Some(precisions / all_positives),
            ranking_score: ranks / all_positives / (all_positives + all_negatives),
            precision_at_k: Some(hits_at_k / k),
            recall_at_k: Some(hits_at_k / all_positives),
        }
    }
}

/// A record of numbers that can be summarised field by field over repeats.
pub(crate) trait Fields: Sized {
    fn combine(records: &[&Self], summarise: fn(&[f64]) -> f64) -> Self;
}

impl Fields for f64 {
    fn combine(records: &[&Self], summarise: fn(&[f64]) -> f64) -> Self {
        summarise(&records.iter().map(|value| **value).collect::<Vec<_>>())
    }
}

impl<T: Fields> Fields for Option<T> {
    /// Absent if any run lacks it.
    fn combine(records: &[&Self], summarise: fn(&[f64]) -> f64) -> Self {
        let values: Option<Vec<&T>> = records.iter().map(|record| record.as_ref()).collect();
        Some(T::combine(&values?, summarise))
    }
}

impl<T: Fields> Fields for Named<T> {
    /// Each name is summarised over the runs that have it.
    fn combine(records: &[&Self], summarise: fn(&[f64]) -> f64) -> Self {
        let mut combined = Self::default();
        for name in records.iter().flat_map(|record| record.keys()) {
            let values: Vec<&T> = records
                .iter()
                .filter_map(|record| record.get(name))
                .collect();
            combined.insert(name.clone(), T::combine(&values, summarise));
        }
        combined
    }
}

numeric_fields!(Metrics: auc, ranking_score, average_precision, precision_at_k, recall_at_k, mrr, hits, per_node, filtered, disliked);
numeric_fields!(Disliked: at_k, per_node);

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// The sample standard deviation; 0 for a single value.
pub(crate) fn standard_deviation(values: &[f64]) -> f64 {
    let centre = mean(values);
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    (squares / (values.len().max(2) - 1) as f64).sqrt()
}

/// A score's rank among its rivals, from 1. A tie takes its middle rank.
pub(crate) fn middle_rank(score: f64, rivals: &[f64]) -> f64 {
    let mut halves = 0u32;
    for &rival in rivals {
        halves += if tied(rival, score) {
            1
        } else {
            2 * u32::from(rival > score)
        };
    }
    1.0 + f64::from(halves) / 2.0
}

/// The mean of 1 / rank, and for each k the share of the ranks that are k or better.
pub(crate) fn of_ranks(ranks: &[f64], ks: &[usize]) -> (f64, Named<f64>) {
    let count = ranks.len() as f64;
    let within = |k: usize| ranks.iter().filter(|&&rank| rank <= k as f64).count() as f64;
    (
        ranks.iter().map(|rank| 1.0 / rank).sum::<f64>() / count,
        ks.iter()
            .map(|&k| (k.to_string(), within(k) / count))
            .collect(),
    )
}

#[test]
fn a_tie_takes_its_middle_rank() {
    assert_eq!(middle_rank(2.0, &[3.0, 2.0, 2.0, 2.0, 1.0]), 3.5);
}
