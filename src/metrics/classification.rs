//! Metrics of a yes-or-no decision.

use super::Counts;
use serde::{Deserialize, Serialize};

/// A classifier calls a pair a link if it scores more than this.
pub(crate) const THRESHOLD: f64 = 0.5;

/// The confusion matrix. Counts are fractional when non-links are weighted or repeats averaged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Confusion {
    pub true_positives: f64,
    pub false_positives: f64,
    pub false_negatives: f64,
    pub true_negatives: f64,
}

/// How a classifier does on one test set, calling a pair a link above a score of 0.5.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Decisions {
    pub precision: f64,
    pub recall: f64,
    pub f_score: f64,
    pub accuracy: f64,
    pub auc: f64,
    pub average_precision: f64,
    pub confusion: Confusion,
}

/// A classifier's results on the real candidates, and on the kind of test set that papers often use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Classification {
    /// On all candidates.
    pub true_ratio: Decisions,
    /// With the non-links weighted down to as many as the links. This flatters precision.
    pub balanced: Decisions,
}

numeric_fields!(Confusion: true_positives, false_positives, false_negatives, true_negatives);
numeric_fields!(Decisions: precision, recall, f_score, accuracy, auc, average_precision, confusion);
numeric_fields!(Classification: true_ratio, balanced);

impl Counts<'_> {
    fn decisions(&self, threshold_bucket: usize) -> Decisions {
        let above = |counts: &[f64]| counts[threshold_bucket + 1..].iter().sum::<f64>();
        let (positives, negatives) = self.totals();
        // The metrics at k are not used, so any k will do.
        let ranking = self.metrics(1.0);
        let hits = above(self.positives);
        let alarms = above(self.negatives);
        Decisions {
            precision: if hits > 0.0 {
                hits / (hits + alarms)
            } else {
                0.0
            },
            recall: hits / positives,
            f_score: 2.0 * hits / (hits + alarms + positives),
            accuracy: (hits + negatives - alarms) / (positives + negatives),
            auc: ranking.auc,
            average_precision: ranking.average_precision.unwrap_or_default(),
            confusion: Confusion {
                true_positives: hits,
                false_positives: alarms,
                false_negatives: positives - hits,
                true_negatives: negatives - alarms,
            },
        }
    }

    /// `threshold_bucket` is the bucket of [`THRESHOLD`], which must be a landmark.
    pub fn classification(&self, threshold_bucket: usize) -> Classification {
        let (positives, negatives) = self.totals();
        let weighted: Vec<f64> = self
            .negatives
            .iter()
            .map(|count| count * positives / negatives)
            .collect();
        let balanced = Counts {
            positives: self.positives,
            negatives: &weighted,
        }
        .decisions(threshold_bucket);
        Classification {
            true_ratio: self.decisions(threshold_bucket),
            balanced,
        }
    }
}

#[test]
fn balancing_flatters_precision_and_leaves_recall() {
    // Below the threshold, on it and above it.
    let counts = Counts {
        positives: &[0.0, 1.0, 3.0],
        negatives: &[7.0, 0.0, 9.0],
    };
    let Classification {
        true_ratio,
        balanced,
    } = counts.classification(1);
    assert_eq!(true_ratio.precision, 3.0 / 12.0);
    assert_eq!(true_ratio.recall, 3.0 / 4.0);
    assert_eq!(true_ratio.accuracy, 10.0 / 20.0);
    assert_eq!(balanced.precision, 3.0 / (3.0 + 9.0 / 4.0));
    assert_eq!(balanced.recall, true_ratio.recall);
}
