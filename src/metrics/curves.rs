//! ROC and precision-recall curves, thinned for drawing.

use super::Counts;
use serde::Serialize;

/// Each curve keeps only points at least this far (across plus up) from the one before.
const SPACING: f64 = 0.008;

/// Points on the exact curves, a few hundred each.
#[derive(Clone, Debug, PartialEq, Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Curves {
    /// `[false positive rate, true positive rate]`, to be joined by straight lines.
    pub roc: Vec<(f64, f64)>,
    /// `[recall, precision]`, to be drawn as steps.
    pub precision_recall: Vec<(f64, f64)>,
}

fn thin(points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let far = |a: (f64, f64), b: (f64, f64)| (a.0 - b.0).abs() + (a.1 - b.1).abs() >= SPACING;
    let mut kept: Vec<(f64, f64)> = Vec::new();
    for (index, &point) in points.iter().enumerate() {
        // The start of a long jump is kept too, or the line would cut its corner.
        let before_jump = points.get(index + 1).is_none_or(|&next| far(point, next));
        if before_jump || kept.last().is_none_or(|&last| far(last, point)) {
            kept.push(point);
        }
    }
    kept
}

impl Counts<'_> {
    pub fn curves(&self) -> Curves {
        let (all_positives, all_negatives) = self.totals();
        let (mut hits, mut misses) = (0.0, 0.0);
        let (mut roc, mut precision_recall) = (vec![(0.0, 0.0)], Vec::new());
        for (positives, negatives) in self.best_first().filter(|&(a, b)| a + b > 0.0) {
            hits += positives;
            misses += negatives;
            roc.push(((misses / all_negatives).min(1.0), hits / all_positives));
            if positives > 0.0 {
                precision_recall.push((hits / all_positives, hits / (hits + misses)));
            }
        }
        Curves {
            roc: thin(&roc),
            precision_recall: thin(&precision_recall),
        }
    }
}
