//! Scores for pairs of nodes, computed one source at a time so that nothing holds n × n.

pub(crate) mod blend;
pub(crate) mod candidates;
pub mod explanation;
pub mod fit;
pub(crate) mod local;
pub(crate) mod parts;
mod row;
pub(crate) mod series;
pub(crate) mod shortlist;
pub(crate) mod simrank;
pub(crate) mod synchrony;
pub(crate) mod three_step;
pub(crate) mod top;

pub(crate) use row::Row;

use crate::error::Result;
use crate::network::{Graph, Labels, Node, Pair};
use crate::progress::Progress;
use explanation::Explanation;
use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

/// A way of scoring pairs. Scores are finite, and never negative. Without direction they are
/// symmetric.
pub(crate) trait Signal {
    /// Writes the non-zero scores from `x` into an empty row. Targets below `from`, `x` itself and
    /// nodes it cannot be paired with are never read, so they may be written or not.
    fn row(&self, x: Node, from: Node, row: &mut Row);

    /// One score, when that is cheaper than its whole row.
    fn pair(&self, _pair: Pair) -> Option<f64> {
        None
    }

    /// Roughly how many steps the whole row of `x` takes.
    fn work(&self, x: Node) -> f64;

    /// The part of [`Self::work`] that even a single pair from `x` costs.
    fn setup_work(&self, _x: Node) -> f64 {
        0.0
    }

    /// Roughly how many steps [`Self::pair`] takes from `x`, after any setup.
    fn pair_work(&self, _x: Node) -> f64 {
        100.0
    }

    /// No pair that has `x` as its source (or, without direction, as either end) scores more.
    fn bound(&self, _x: Node) -> f64 {
        f64::INFINITY
    }

    /// `[a, b]` if every score is `a[x] · b[y]`, which can be ranked without visiting the pairs.
    fn factors(&self) -> Option<[&[f64]; 2]> {
        None
    }

    /// The scores of pairs sorted by source, when a batch is cheaper than its pairs one by one.
    fn pairs(&self, _pairs: &[Pair], _progress: &Progress) -> Option<Result<Vec<f64>>> {
        None
    }

    /// The score that a link would have if it were missing, when that needs no new graph.
    fn without_link(&self, _link: Pair) -> Option<f64> {
        None
    }

    /// Scored candidates among which to look for the best `wanted`, if not all are worth scoring.
    fn shortlist(
        &self,
        _pool: &candidates::Pool,
        _wanted: shortlist::Wanted,
        _progress: &Progress,
    ) -> Result<Option<Vec<top::Entry>>> {
        Ok(None)
    }

    /// Adds the terms that make a pair's score.
    fn explain(&self, pair: Pair, labels: &Labels, explanation: &mut Explanation);
}

/// A signal on its graph. It keeps its last row, so methods that share a part compute it once.
pub(crate) struct Scorer {
    pub graph: Rc<Graph>,
    pub signal: Rc<dyn Signal>,
    /// What was learned or chosen, if anything.
    pub fit: Option<fit::Fit>,
    row: RefCell<Row>,
    /// The source and `from` of the row held.
    held: Cell<Option<Pair>>,
    maximum: Cell<Option<f64>>,
    /// The last short list of pairs, and their scores. Blends ask their halves for the same ones.
    listed: RefCell<(Vec<Pair>, Vec<f64>)>,
}

impl Scorer {
    pub fn new(graph: &Rc<Graph>, signal: impl Signal + 'static) -> Rc<Self> {
        let (row, held, maximum, listed) = Default::default();
        Rc::new(Self {
            graph: graph.clone(),
            signal: Rc::new(signal),
            fit: None,
            row,
            held,
            maximum,
            listed,
        })
    }

    /// The same scores, with an account of how they came about.
    pub fn reporting(&self, fit: fit::Fit) -> Rc<Self> {
        let (row, held, maximum, listed) = Default::default();
        Rc::new(Self {
            graph: self.graph.clone(),
            signal: self.signal.clone(),
            fit: Some(fit),
            row,
            held,
            maximum,
            listed,
        })
    }

    pub fn row(&self, x: Node, from: Node) -> Ref<'_, Row> {
        if self
            .held
            .get()
            .is_none_or(|(source, start)| source != x || start > from)
        {
            let mut row = self.row.borrow_mut();
            row.reset(self.graph.nodes);
            self.signal.row(x, from, &mut row);
            self.held.set(Some((x, from)));
        }
        self.row.borrow()
    }

    pub fn pair(&self, pair: Pair) -> f64 {
        self.signal
            .pair(pair)
            .unwrap_or_else(|| self.row(pair.0, 0).get(pair.1))
    }

    /// The scores from `x` to some targets, from its row or one by one, whichever is less work.
    pub fn gather(&self, x: Node, targets: &[Node]) -> Vec<f64> {
        let one_by_one = self.signal.factors().is_some()
            || self.signal.work(x) > self.signal.pair_work(x) * targets.len() as f64;
        let Some(&from) = targets.iter().min().filter(|_| !one_by_one) else {
            return targets.iter().map(|&y| self.pair((x, y))).collect();
        };
        let row = self.row(x, from);
        targets.iter().map(|&y| row.get(y)).collect()
    }

    /// Scores pairs that are sorted by source.
    pub fn pairs(&self, pairs: &[Pair], progress: &Progress) -> Result<Vec<f64>> {
        if pairs.is_empty() || pairs.len() > 100_000 {
            return self.score_pairs(pairs, progress);
        }
        if self.listed.borrow().0 != pairs {
            self.listed
                .replace((pairs.to_vec(), self.score_pairs(pairs, progress)?));
        }
        Ok(self.listed.borrow().1.clone())
    }

    fn score_pairs(&self, pairs: &[Pair], progress: &Progress) -> Result<Vec<f64>> {
        top::check_work(
            pairs
                .chunk_by(|a, b| a.0 == b.0)
                .map(|run| self.signal.setup_work(run[0].0))
                .sum(),
        )?;
        if let Some(scores) = self.signal.pairs(pairs, progress) {
            return scores;
        }
        let mut scores = Vec::with_capacity(pairs.len());
        for chunk in pairs.chunks(1024) {
            progress.report(scores.len(), pairs.len())?;
            scores.extend(chunk.iter().map(|&pair| self.pair(pair)));
        }
        Ok(scores)
    }

    /// Roughly how many steps it takes to score every pair.
    pub fn total_work(&self) -> f64 {
        self.graph.all_nodes().map(|x| self.signal.work(x)).sum()
    }

    /// The largest score of any pair of different nodes, linked or not.
    pub fn maximum(&self, progress: &Progress) -> Result<f64> {
        if self.maximum.get().is_none() {
            let best = top::best(self, &candidates::Pool::all(&self.graph), 1, progress)?;
            self.maximum
                .set(Some(best.first().map_or(0.0, |entry| entry.score)));
        }
        Ok(self.maximum.get().unwrap_or_default())
    }

    /// Fixes the maximum, for a scorer that is a window on a larger network.
    pub fn set_maximum(&self, maximum: f64) {
        self.maximum.set(Some(maximum));
    }
}
