//! A signal on its graph, with its last answers kept, so that methods and features that share a
//! part compute it once.

use super::{Row, Signal};
use crate::error::Result;
use crate::limits::check_work;
use crate::network::{Graph, Node, Pair};
use crate::progress::Progress;
use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

/// Longer lists of pairs are not worth the memory of keeping.
const MOST_KEPT_PAIRS: usize = 100_000;
const PAIRS_BETWEEN_REPORTS: usize = 1024;

/// A question and its answer.
#[derive(Default)]
struct Kept<T> {
    asked: Vec<T>,
    scores: Vec<f64>,
}

pub(crate) struct Scorer {
    pub graph: Rc<Graph>,
    pub signal: Rc<dyn Signal>,
    /// The largest score of any pair, once it is known.
    pub maximum: Cell<Option<f64>>,
    row: RefCell<Row>,
    /// The source and `from` of `row`.
    row_held: Cell<Option<(Node, Node)>>,
    gathered: RefCell<Kept<Node>>,
    gathered_from: Cell<Option<Node>>,
    listed: RefCell<Kept<Pair>>,
}

impl Scorer {
    pub fn new(graph: &Rc<Graph>, signal: impl Signal + 'static) -> Rc<Self> {
        Self::sharing(graph, Rc::new(signal))
    }

    pub fn sharing(graph: &Rc<Graph>, signal: Rc<dyn Signal>) -> Rc<Self> {
        Rc::new(Self {
            graph: graph.clone(),
            signal,
            maximum: Cell::default(),
            row: RefCell::default(),
            row_held: Cell::default(),
            gathered: RefCell::default(),
            gathered_from: Cell::default(),
            listed: RefCell::default(),
        })
    }

    fn holds_row(&self, x: Node, from: Node) -> bool {
        self.row_held
            .get()
            .is_some_and(|(source, start)| source == x && start <= from)
    }

    pub fn row(&self, x: Node, from: Node) -> Ref<'_, Row> {
        if !self.holds_row(x, from) {
            let mut row = self.row.borrow_mut();
            row.reset(self.graph.nodes);
            self.signal.row(x, from, &mut row);
            self.row_held.set(Some((x, from)));
        }
        self.row.borrow()
    }

    pub fn pair(&self, pair: Pair) -> f64 {
        self.signal
            .pair(pair)
            .unwrap_or_else(|| self.row(pair.0, 0).get(pair.1))
    }

    /// The scores from `x` to some targets, from its row or one by one, whichever is less work.
    pub fn gather(&self, x: Node, targets: &[Node]) -> Ref<'_, [f64]> {
        if self.gathered_from.get() != Some(x) || self.gathered.borrow().asked != targets {
            let scores = self
                .signal
                .gather(x, targets)
                .unwrap_or_else(|| self.gather_afresh(x, targets));
            self.gathered.replace(Kept {
                asked: targets.to_vec(),
                scores,
            });
            self.gathered_from.set(Some(x));
        }
        Ref::map(self.gathered.borrow(), |kept| &kept.scores[..])
    }

    fn gather_afresh(&self, x: Node, targets: &[Node]) -> Vec<f64> {
        let mut scores = vec![0.0; targets.len()];
        if self.signal.work(x) >= self.signal.pair_work(x) * targets.len() as f64 {
            for (score, &y) in scores.iter_mut().zip(targets) {
                *score = self.pair((x, y));
            }
        } else {
            let row = self.row(x, targets.iter().copied().fold(Node::MAX, Node::min));
            for (score, &y) in scores.iter_mut().zip(targets) {
                *score = row.get(y);
            }
        }
        scores
    }

    /// Scores pairs that are sorted by source.
    pub fn pairs(&self, pairs: &[Pair], progress: &Progress) -> Result<Vec<f64>> {
        if pairs.is_empty() || pairs.len() > MOST_KEPT_PAIRS {
            return self.pairs_afresh(pairs, progress);
        }
        if self.listed.borrow().asked != pairs {
            let scores = self.pairs_afresh(pairs, progress)?;
            self.listed.replace(Kept {
                asked: pairs.to_vec(),
                scores,
            });
        }
        Ok(self.listed.borrow().scores.clone())
    }

    fn pairs_afresh(&self, pairs: &[Pair], progress: &Progress) -> Result<Vec<f64>> {
        let sources = pairs.chunk_by(|a, b| a.0 == b.0).map(|run| run[0].0);
        check_work(sources.map(|x| self.signal.setup_work(x)).sum())?;
        if let Some(scores) = self.signal.pairs(pairs, progress) {
            return scores;
        }
        let mut scores = Vec::with_capacity(pairs.len());
        for chunk in pairs.chunks(PAIRS_BETWEEN_REPORTS) {
            progress.report(scores.len(), pairs.len())?;
            scores.extend(chunk.iter().map(|&pair| self.pair(pair)));
        }
        Ok(scores)
    }

    /// Roughly how many steps it takes to score every pair.
    pub fn total_work(&self) -> f64 {
        self.graph.all_nodes().map(|x| self.signal.work(x)).sum()
    }
}
