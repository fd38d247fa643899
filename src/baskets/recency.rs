//! Whether recent baskets should count more, by a test on the latest ones.

use crate::network::{Rows, sort_floats};

/// The oldest basket then counts as much less than the latest as this many halvings make. Tuned on Online Retail.
const HALVINGS: f64 = 2.0;
/// The test is on this share of the baskets.
const LATEST_SHARE: f64 = 0.2;
/// Fewer baskets than this cannot show a trend.
const FEWEST_BASKETS: usize = 100;
/// An item that no earlier basket holds is expected as if this share of an average one did.
const UNSEEN: f64 = 0.5;

/// The log likelihood of the items of the baskets after `cut`, given the weighted popularity up to it.
fn likelihood(contents: &Rows<u32>, times: &[f64], items: usize, cut: f64, weights: &[f64]) -> f64 {
    let (mut earlier, mut later) = (vec![0.0; items], vec![0.0; items]);
    let (mut weight_sum, mut basket_count) = (0.0, 0.0);
    for (basket, (&time, &weight)) in (0..).zip(times.iter().zip(weights)) {
        let (counts, amount) = if time <= cut {
            (&mut earlier, weight)
        } else {
            (&mut later, 1.0)
        };
        for &item in &contents[basket] {
            counts[item as usize] += amount;
        }
        if time <= cut {
            weight_sum += weight;
            basket_count += 1.0;
        }
    }
    let unseen = UNSEEN * weight_sum / basket_count;
    let total = earlier.iter().sum::<f64>() + unseen * items as f64;
    earlier
        .iter()
        .zip(later)
        .map(|(seen, count)| count * libm::log((seen + unseen) / total))
        .sum()
}

/// A weight of at most 1 for each basket. All are 1 unless fading with age predicts the latest baskets better.
pub(super) fn weights(contents: &Rows<u32>, times: &[f64], items: usize) -> Vec<f64> {
    let even = vec![1.0; times.len()];
    let mut sorted = times.to_vec();
    sort_floats(&mut sorted);
    let (first, last) = match sorted[..] {
        [first, .., last] if first < last && sorted.len() >= FEWEST_BASKETS => (first, last),
        _ => return even,
    };
    let fading: Vec<f64> = times
        .iter()
        .map(|time| libm::exp2(-HALVINGS * (last - time) / (last - first)))
        .collect();
    let cut = sorted[((1.0 - LATEST_SHARE) * sorted.len() as f64) as usize];
    let helps = cut < last
        && likelihood(contents, times, items, cut, &fading)
            > likelihood(contents, times, items, cut, &even);
    if helps { fading } else { even }
}
