//! Whether scores that claim to be chances come true as often as they say.

use super::{Buckets, Counts};
use serde::{Deserialize, Serialize};

/// Where each bin after the first starts.
const STARTS: [f64; 11] = [1e-4, 1e-3, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9];
/// Scores are known to within one such step, down to the smallest.
const STEP: f64 = 1.04;
const SMALLEST: f64 = 1e-9;

/// Candidates with like scores, and how many were hidden links. With repeats, of all runs together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CalibrationBin {
    /// Their mean score.
    pub score: f64,
    /// The share of them that were hidden links.
    pub rate: f64,
    pub pairs: f64,
}

/// What [`Buckets`] need among their landmarks for [`bins`].
pub(crate) fn landmarks() -> impl Iterator<Item = f64> {
    let steps = std::iter::successors(Some(1.0), |score| Some(score / STEP));
    steps.take_while(|&score| score > SMALLEST).chain(STARTS)
}

/// Gathers groups of pairs into the bins, lowest first. Empty bins are left out.
pub(crate) fn pooled(groups: impl Iterator<Item = CalibrationBin>) -> Vec<CalibrationBin> {
    let mut bins = vec![CalibrationBin::default(); STARTS.len() + 1];
    for group in groups {
        let bin = &mut bins[STARTS.partition_point(|&start| start <= group.score)];
        bin.score += group.score * group.pairs;
        bin.rate += group.rate * group.pairs;
        bin.pairs += group.pairs;
    }
    bins.retain(|bin| bin.pairs > 0.0);
    for bin in &mut bins {
        bin.score /= bin.pairs;
        bin.rate /= bin.pairs;
    }
    bins
}

pub(crate) fn bins(counts: &Counts, buckets: &Buckets) -> Vec<CalibrationBin> {
    let group = |(bucket, (positives, negatives)): (usize, (&f64, &f64))| {
        let pairs = positives + negatives;
        (pairs > 0.0).then(|| CalibrationBin {
            score: buckets.middle(bucket),
            rate: positives / pairs,
            pairs,
        })
    };
    pooled(
        counts
            .positives
            .iter()
            .zip(counts.negatives)
            .enumerate()
            .filter_map(group),
    )
}

#[test]
fn a_bin_has_the_mean_score_and_the_rate_of_its_pairs() {
    let buckets = Buckets::new(landmarks().chain([0.25]));
    let counts = Counts {
        positives: &buckets.tally(&[0.25]),
        negatives: &buckets.tally(&[0.21, 0.29, 0.25, 0.002]),
    };
    let bins = bins(&counts, &buckets);
    assert_eq!((bins.len(), bins[1].pairs, bins[1].rate), (2, 4.0, 0.25));
    assert!((bins[1].score - 0.25).abs() < 0.005);
}
