//! Ranking metrics from counts. Scores are dropped into buckets between the sorted positives, so a
//! negative costs one look-up and no memory. Nothing here knows about graphs.

/// Implements [`Fields`] for a struct: its `f64` fields, then after a semicolon its records.
macro_rules! numeric_fields {
    ($record:ty: $($field:ident),* $(; $($nested:ident),+)?) => {
        impl $crate::metrics::Fields for $record {
            fn combine(records: &[&Self], summarise: fn(&[f64]) -> f64) -> Self {
                Self {
                    $($field: summarise(&records.iter().map(|record| record.$field).collect::<Vec<_>>()),)*
                    $($($nested: $crate::metrics::Fields::combine(
                        &records.iter().map(|record| &record.$nested).collect::<Vec<_>>(),
                        summarise,
                    ),)+)?
                }
            }
        }
    };
}

mod buckets;
mod classification;
mod curves;
mod strata;

pub(crate) use buckets::{Buckets, tied};
pub(crate) use classification::THRESHOLD;
pub use classification::{Classification, Confusion, Decisions};
pub use curves::Curves;
pub(crate) use strata::Strata;

use serde::{Deserialize, Serialize};

/// How well a method ranks the positives. The last three are left out if a sample of the non-links
/// cannot place them within a tenth of their exact values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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

impl Fields for Option<f64> {
    /// Absent if any run lacks it.
    fn combine(records: &[&Self], summarise: fn(&[f64]) -> f64) -> Self {
        let values: Option<Vec<f64>> = records.iter().map(|record| **record).collect();
        Some(summarise(&values?))
    }
}

numeric_fields!(Metrics: auc, ranking_score; average_precision, precision_at_k, recall_at_k);

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// The sample standard deviation; 0 for a single value.
pub(crate) fn standard_deviation(values: &[f64]) -> f64 {
    let centre = mean(values);
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    (squares / (values.len().max(2) - 1) as f64).sqrt()
}
