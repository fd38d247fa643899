//! Counts the head of a ranking exactly, and samples its tail.
//!
//! In a uniform sample alone, one drawn non-link stands for thousands, so the top of the list
//! usually seems to hold none.

use crate::error::Result;
use crate::metrics::{Buckets, Strata, tied};
use crate::model::Predictor;
use crate::network::Pair;
use crate::progress::Progress;
use crate::rank;
use crate::split::CandidateSet;

/// The head reaches down to where this many drawn non-links lie above it, if it can.
const DRAWS_IN_HEAD: usize = 100;
/// Room in the head for this many draws more, as the sample places its end only roughly.
const SPARE_DRAWS: usize = 3;
const SMALLEST_HEAD: usize = 2_000;
const LARGEST_HEAD: usize = 500_000;
/// Steps that the search for the head may take.
const SEARCH_WORK: f64 = 1e9;

/// How far along the progress bar the head is found.
const HEAD_FOUND: f64 = 0.9;

/// What is to be ranked.
pub(super) struct Population<'a> {
    /// All unlinked candidates, with no hint of which are hidden links.
    pub candidates: &'a CandidateSet,
    /// Sorted.
    pub positives: &'a [Pair],
    pub negatives: u64,
    /// Negatives drawn uniformly, sorted.
    pub drawn: &'a [Pair],
}

/// How many pairs the head should hold. A tie is left to the sample, however large it is.
fn head_size(drawn_scores: &[f64], population: &Population) -> usize {
    let mut scores = drawn_scores.to_vec();
    let place = DRAWS_IN_HEAD.min(scores.len() - 1);
    let (higher, &mut bar, _) = scores.select_nth_unstable_by(place, |a, b| b.total_cmp(a));
    let above = higher.iter().filter(|&&score| !tied(score, bar)).count();
    let weight = population.negatives as f64 / drawn_scores.len() as f64;
    let size = ((above + SPARE_DRAWS) as f64 * weight) as usize + population.positives.len();
    size.clamp(SMALLEST_HEAD, LARGEST_HEAD)
}

pub(super) fn strata(
    predictor: &Predictor,
    buckets: &Buckets,
    population: &Population,
    drawn_scores: &[f64],
    progress: &Progress,
) -> Result<Strata> {
    let scorer = &predictor.scorer;
    let size = head_size(drawn_scores, population);
    let head = rank::many(
        predictor,
        population.candidates,
        size,
        SEARCH_WORK,
        &progress.between(0.0, HEAD_FOUND),
    )?;
    let head = crate::radix::sorted_by_pair(&head, |entry| entry.pair);
    let in_head = |pair: &Pair| head.binary_search_by_key(pair, |entry| entry.pair).is_ok();

    let is_negative = |pair: &Pair| population.positives.binary_search(pair).is_err();
    let head_scores: Vec<f64> = head
        .iter()
        .filter(|entry| is_negative(&entry.pair))
        .map(|entry| entry.score)
        .collect();
    let outside = population
        .drawn
        .iter()
        .zip(drawn_scores)
        .filter(|(pair, _)| !in_head(pair));
    let tail_scores: Vec<f64> = outside.map(|(_, &score)| score).collect();
    let missed: Vec<Pair> = population
        .positives
        .iter()
        .copied()
        .filter(|pair| !in_head(pair))
        .collect();
    let missed_scores = scorer.pairs(&missed, &progress.between(HEAD_FOUND, 1.0))?;
    let uncounted = (population.negatives - head_scores.len() as u64) as f64;
    let mut strata = Strata {
        head: buckets.tally(&head_scores),
        tail: buckets.tally(&tail_scores),
        weight: uncounted / tail_scores.len().max(1) as f64,
        missed: buckets.tally(&missed_scores),
    };
    if tail_scores.is_empty() {
        // The head holds every draw, and so nearly every pair. The few others score lower.
        strata.tail[0] = 1.0;
    }
    Ok(strata)
}
