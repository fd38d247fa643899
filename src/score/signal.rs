//! What a way of scoring pairs can do, one ability to a trait.

use super::Row;
use super::explanation::Explanation;
use crate::error::Result;
use crate::network::{Labels, Node, Pair};
use crate::progress::Progress;

/// Scores are finite, and never negative. Without direction they are symmetric.
pub(crate) trait Scores {
    /// Writes the non-zero scores from `x` into an empty row. Targets below `from`, `x` itself and
    /// nodes it cannot be paired with are never read, so they may be written or not.
    fn row(&self, x: Node, from: Node, row: &mut Row);

    /// Names the sources whose rows will be asked for next, where they are not in order.
    fn expect(&self, _sources: &mut dyn Iterator<Item = Node>) {}

    /// One score, when that is cheaper than its whole row.
    fn pair(&self, _pair: Pair) -> Option<f64> {
        None
    }

    /// The scores from `x` to some targets, when there is a better way than a row or single pairs.
    fn gather(&self, _x: Node, _targets: &[Node]) -> Option<Vec<f64>> {
        None
    }

    /// The scores of pairs sorted by source, when a batch is cheaper than its pairs one by one.
    fn pairs(&self, _pairs: &[Pair], _progress: &Progress) -> Option<Result<Vec<f64>>> {
        None
    }
}

/// Rough counts of steps, which choose between routes and refuse jobs that are too large.
pub(crate) trait Costs {
    /// For the whole row of `x`.
    fn work(&self, x: Node) -> f64;

    /// The part of [`Self::work`] that even a single pair from `x` costs.
    fn setup_work(&self, _x: Node) -> f64 {
        0.0
    }

    /// For one pair from `x`, after any setup.
    fn pair_work(&self, _x: Node) -> f64 {
        /// About what it takes to intersect two lists of neighbours.
        const INTERSECTION: f64 = 100.0;
        INTERSECTION
    }
}

/// Facts about a formula that let a job skip work. Each may be left unknown.
pub(crate) trait Shortcuts {
    /// No pair that has `x` as its source (or, without direction, as either end) scores more.
    fn bound(&self, _x: Node) -> f64 {
        f64::INFINITY
    }

    /// For each node, a bound like [`Self::bound`] that need only hold for unlinked pairs. It may
    /// cost a pass over all two-step walks.
    fn unlinked_bounds(&self) -> Option<Vec<f64>> {
        None
    }

    /// `[a, b]` if every score is `a[x] · b[y]`, which can be ranked without visiting the pairs.
    fn factors(&self) -> Option<[&[f64]; 2]> {
        None
    }

    /// The score that a link would have if it were missing, when that needs no new graph.
    fn without_link(&self, _link: Pair) -> Option<f64> {
        None
    }
}

pub(crate) trait Explains {
    /// Adds the terms that make a pair's score.
    fn explain(&self, pair: Pair, labels: &Labels, explanation: &mut Explanation);
}

/// Anything that has all four abilities.
pub(crate) trait Signal: Scores + Costs + Shortcuts + Explains {}

impl<T: Scores + Costs + Shortcuts + Explains> Signal for T {}
