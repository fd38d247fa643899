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

type CurvePoint = (f64, f64);

fn far((x, y): CurvePoint, (other_x, other_y): CurvePoint) -> bool {
    (x - other_x).abs() + (y - other_y).abs() >= SPACING
}

fn thin(points: &[CurvePoint]) -> Vec<CurvePoint> {
    let mut kept: Vec<CurvePoint> = Vec::new();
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
        let mut hits = 0.0;
        let mut misses = 0.0;
        let mut roc = vec![(0.0, 0.0)];
        let mut precision_recall = Vec::new();
        for (positives, negatives) in self.best_first() {
            if positives + negatives == 0.0 {
                continue;
            }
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

#[test]
fn curves_follow_the_ranking_from_the_top() {
    // From the top: a link, two non-links, then a link tied with two non-links.
    let counts = Counts {
        positives: &[1.0, 0.0, 0.0, 1.0],
        negatives: &[2.0, 0.0, 2.0, 0.0],
    };
    let curves = counts.curves();
    assert_eq!(curves.roc, [(0.0, 0.0), (0.0, 0.5), (0.5, 0.5), (1.0, 1.0)]);
    assert_eq!(curves.precision_recall, [(0.5, 1.0), (1.0, 2.0 / 6.0)]);
}

#[test]
fn thinning_keeps_the_corner_before_a_jump() {
    let points = [(0.0, 0.0), (0.001, 0.0), (0.002, 0.0), (0.002, 1.0)];
    assert_eq!(thin(&points), [points[0], points[2], points[3]]);
}
