//! Correlation-based feature selection (Hall 1999).

use super::samples::Samples;
use super::scale::moments;
use crate::sort::Arrange;

/// With more features than this, best-first search replaces trying every subset.
const MOST_EXHAUSTIVE: usize = 12;
/// Best-first search ends after this many expansions without a better subset.
const PATIENCE: usize = 5;
/// Merits are told apart to one part in this many. Finer differences are rounding.
const MERIT_STEPS: f64 = 1e9;

/// Pearson correlations among the features and, in the last row and column, the label.
/// A constant column has correlation 0 with the others.
pub fn correlations(samples: &Samples) -> Vec<Vec<f64>> {
    let size = samples.width + 1;
    let count = samples.len() as f64;
    let (means, mut variances): (Vec<f64>, Vec<f64>) =
        moments(samples.rows(), samples.width).into_iter().unzip();
    let share = samples.positives() as f64 / count;
    variances.push(share * (1.0 - share));

    let mut matrix = vec![vec![0.0; size]; size];
    let mut centred = vec![0.0; size];
    for (row, &label) in samples.rows().zip(&samples.labels) {
        for (i, &value) in row.iter().enumerate() {
            centred[i] = f64::from(value) - means[i];
        }
        centred[samples.width] = f64::from(u8::from(label)) - share;
        for (i, sums) in matrix.iter_mut().enumerate() {
            for (sum, other) in sums[..i].iter_mut().zip(&centred) {
                *sum += centred[i] * other;
            }
        }
    }
    for i in 0..size {
        for j in 0..i {
            let spread = (variances[i] * variances[j]).sqrt() * count;
            let correlation = if spread > 0.0 {
                (matrix[i][j] / spread).clamp(-1.0, 1.0)
            } else {
                0.0
            };
            matrix[i][j] = correlation;
            matrix[j][i] = correlation;
        }
        matrix[i][i] = 1.0;
    }
    matrix
}

#[derive(Clone, Debug)]
pub struct Subset {
    /// Ascending.
    pub features: Vec<usize>,
    pub merit: f64,
}

impl Subset {
    /// Merit is k·r̄cf / √(k + k(k−1)·r̄ff) over absolute correlations. The numerator is their sum
    /// with the label, and the radicand their sum over the subset's square of the matrix.
    fn new(features: Vec<usize>, correlations: &[Vec<f64>]) -> Self {
        let with = |i: usize| {
            features
                .iter()
                .map(|&j| correlations[i][j].abs())
                .sum::<f64>()
        };
        let with_label = with(correlations.len() - 1);
        let with_each_other: f64 = features.iter().map(|&i| with(i)).sum();
        let merit = with_label / with_each_other.sqrt();
        Self { features, merit }
    }
}

pub fn is_exhaustive(width: usize) -> bool {
    width <= MOST_EXHAUSTIVE
}

fn best_first(correlations: &[Vec<f64>]) -> Vec<Subset> {
    let mut seen: Vec<Subset> = Vec::new();
    let mut expanded: Vec<bool> = Vec::new();
    let mut current = Vec::new();
    let mut best = 0.0;
    let mut stale = 0;
    while stale < PATIENCE {
        stale += 1;
        for feature in 0..correlations.len() - 1 {
            let Err(place) = current.binary_search(&feature) else {
                continue;
            };
            let mut features = current.clone();
            features.insert(place, feature);
            if seen.iter().all(|subset| subset.features != features) {
                let subset = Subset::new(features, correlations);
                if subset.merit > best + 1.0 / MERIT_STEPS {
                    best = subset.merit;
                    stale = 0;
                }
                seen.push(subset);
                expanded.push(false);
            }
        }
        let open = (0..seen.len()).filter(|&index| !expanded[index]);
        let Some(next) = open.max_by(|&a, &b| seen[a].merit.total_cmp(&seen[b].merit)) else {
            break;
        };
        expanded[next] = true;
        current = seen[next].features.clone();
    }
    seen
}

/// Every subset tried, best first; of equals, the smaller first.
pub fn search(correlations: &[Vec<f64>]) -> Vec<Subset> {
    let width = correlations.len() - 1;
    let from_bits = |bits: u32| {
        let features = (0..width).filter(|feature| bits >> feature & 1 == 1);
        Subset::new(features.collect(), correlations)
    };
    let mut subsets = if is_exhaustive(width) {
        (1..1 << width).map(from_bits).collect()
    } else {
        best_first(correlations)
    };
    let rounded = |subset: &Subset| (subset.merit * MERIT_STEPS).round();
    subsets.arrange_by(|a, b| {
        rounded(b)
            .total_cmp(&rounded(a))
            .then(a.features.len().cmp(&b.features.len()))
    });
    subsets
}
