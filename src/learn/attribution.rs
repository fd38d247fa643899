//! Shares a model's score out among its features: Shapley values, estimated from random orders.

use super::samples::Samples;
use crate::random::Rng;
use rand::RngExt;
use rand::seq::SliceRandom;

/// The mean score of the `background` rows, and what each feature of `row` adds to it.
///
/// Each background row is turned into `row` one feature at a time, in a random order and in its
/// reverse, and each feature is credited with the change it makes. The sum is therefore exact.
pub fn contributions(
    model: &dyn Fn(&[f32]) -> Vec<f64>,
    row: &[f32],
    background: &[f32],
    rng: &mut Rng,
) -> (f64, Vec<f64>) {
    let mut order: Vec<usize> = (0..row.len()).collect();
    let mut baseline = 0.0;
    let mut shares = vec![0.0; row.len()];
    let walks = 2.0 * (background.len() / row.len()) as f64;
    for start in background.chunks_exact(row.len()) {
        order.shuffle(rng);
        for _ in 0..2 {
            order.reverse();
            let mut current = start.to_vec();
            let mut path = start.to_vec();
            for &feature in &order {
                current[feature] = row[feature];
                path.extend(&current);
            }
            let scores = model(&path);
            baseline += scores[0] / walks;
            for (&feature, step) in order.iter().zip(scores.windows(2)) {
                shares[feature] += (step[1] - step[0]) / walks;
            }
        }
    }
    (baseline, shares)
}

/// Each feature's share of how far a model moves a link's log odds above a non-link's.
///
/// Features that are much alike get large weights that cancel, which would favour the family with
/// the most of them. So a family gets the net sum of its members' contributions, and shares it by their absolute size.
pub fn importances(
    margins: &dyn Fn(&[f32]) -> Vec<f64>,
    samples: &Samples,
    families: &[usize],
    rng: &mut Rng,
) -> Vec<f64> {
    /// Pairs of a link and a non-link to average over.
    const MOST_COMPARISONS: usize = 100;
    const FEWEST_COMPARISONS: usize = 25;
    const LINKS_PER_COMPARISON: usize = 8;
    let (links, others): (Vec<usize>, Vec<usize>) =
        (0..samples.len()).partition(|&row| samples.labels[row]);
    // A non-link is drawn with its inverse-probability weight, so that it is a typical one.
    let mut running_totals = Vec::with_capacity(others.len());
    let mut total = 0.0;
    for &row in &others {
        total += libm::exp(samples.offsets[row]);
        running_totals.push(total);
    }

    let mut sizes = vec![0.0; samples.width];
    // These two are by family, of which there are no more than features.
    let mut gross = vec![0.0; samples.width];
    let mut net = vec![0.0; samples.width];
    for _ in 0..(links.len() / LINKS_PER_COMPARISON).clamp(FEWEST_COMPARISONS, MOST_COMPARISONS) {
        let link = links[rng.random_range(0..links.len() as u32) as usize];
        let drawn = rng.random::<f64>() * total;
        let other = others[running_totals.partition_point(|&sum| sum < drawn)];
        let (_, shares) = contributions(margins, samples.row(link), samples.row(other), rng);
        for (feature, share) in shares.into_iter().enumerate() {
            sizes[feature] += share.abs();
            gross[families[feature]] += share.abs();
            net[families[feature]] += share;
        }
    }
    let all: f64 = net.iter().map(|net| net.abs()).sum();
    for (size, &family) in sizes.iter_mut().zip(families) {
        *size *= net[family].abs() / (gross[family] * all).max(f64::MIN_POSITIVE);
    }
    sizes
}
