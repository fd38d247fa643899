//! Shares a model's score out among its features: Shapley values, estimated from random orders.

use crate::random::Rng;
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
    let (mut baseline, mut shares) = (0.0, vec![0.0; row.len()]);
    let walks = 2.0 * (background.len() / row.len()) as f64;
    for start in background.chunks_exact(row.len()) {
        order.shuffle(rng);
        for _ in 0..2 {
            order.reverse();
            let (mut current, mut path) = (start.to_vec(), start.to_vec());
            for &feature in &order {
                current[feature] = row[feature];
                path.extend(&current);
            }
            let scores = model(&path);
            baseline += scores[0] / walks;
            order
                .iter()
                .zip(scores.windows(2))
                .for_each(|(&feature, step)| shares[feature] += (step[1] - step[0]) / walks);
        }
    }
    (baseline, shares)
}
