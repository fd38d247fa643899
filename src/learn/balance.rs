//! Random over-sampling of the rarer class combined with under-sampling of the other.

use crate::random::{Rng, sorted_sample};
use rand::RngExt;

/// The rows to train on. The rarer class grows `oversample`-fold by drawing copies, and the other
/// is cut to `undersample` times that. Neither step goes past what the other class offers.
pub fn rows(labels: &[bool], oversample: f64, undersample: f64, rng: &mut Rng) -> Vec<usize> {
    let (positives, negatives): (Vec<usize>, Vec<usize>) =
        (0..labels.len()).partition(|&row| labels[row]);
    let (mut rows, common) = if positives.len() <= negatives.len() {
        (positives, negatives)
    } else {
        (negatives, positives)
    };
    let originals = rows.len();
    let grown = ((originals as f64 * oversample).round() as usize).min(common.len());
    for _ in originals..grown {
        rows.push(rows[rng.random_range(0..originals)]);
    }
    let kept = ((grown as f64 * undersample).round() as usize).max(1);
    for place in sorted_sample(rng, common.len() as u64, kept) {
        rows.push(common[place as usize]);
    }
    rows
}
