//! The best few pairs, exactly, without scoring sources that cannot hold one.

use super::Scorer;
use super::candidates::Pool;
use super::shortlist::Wanted;
use crate::error::Result;
use crate::limits;
use crate::metrics::tied;
use crate::network::{Node, Pair};
use crate::progress::Progress;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub pair: Pair,
    pub score: f64,
}

/// Better entries are smaller: higher score first, then source, then target.
impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        if tied(self.score, other.score) {
            self.pair.cmp(&other.pair)
        } else {
            other.score.total_cmp(&self.score)
        }
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Entry {}

fn sort_exactly(entries: &mut [Entry]) {
    entries.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.pair.cmp(&b.pair)));
}

/// Keeps the best `size` entries offered.
pub(crate) struct Leaders {
    heap: BinaryHeap<Entry>,
    size: usize,
    /// Scores below this cannot get in.
    floor: f64,
}

impl Leaders {
    pub fn new(size: usize) -> Self {
        Self {
            heap: BinaryHeap::new(),
            size,
            floor: if size == 0 {
                f64::INFINITY
            } else {
                f64::NEG_INFINITY
            },
        }
    }

    fn is_full(&self) -> bool {
        self.heap.len() == self.size
    }

    fn admits(&self, entry: Entry) -> bool {
        !self.is_full() || self.heap.peek().is_some_and(|worst| entry < *worst)
    }

    pub fn offer(&mut self, pair: Pair, score: f64) {
        let entry = Entry { pair, score };
        if score < self.floor || !self.admits(entry) {
            return;
        }
        if self.is_full() {
            self.heap.pop();
        }
        self.heap.push(entry);
        if let Some(worst) = self.heap.peek().filter(|_| self.is_full()) {
            self.floor = worst.score - worst.score.abs() * 1e-11;
        }
    }

    /// Best first. Ties are not transitive, so they are resolved after an exact sort.
    pub fn into_sorted(self) -> Vec<Entry> {
        let mut entries = self.heap.into_vec();
        sort_exactly(&mut entries);
        for ties in entries.chunk_by_mut(|a, b| tied(a.score, b.score)) {
            // One score for the whole tie keeps the list from rising by a rounding error.
            let score = ties[0].score;
            ties.iter_mut().for_each(|entry| entry.score = score);
            sort_exactly(ties);
        }
        entries
    }

    /// Fills any free places with the first candidates of `x` that score 0.
    fn pad(&mut self, scorer: &Scorer, pool: &Pool, x: Node, range: std::ops::Range<Node>) {
        let (row, free) = (scorer.row(x, range.start), self.size - self.heap.len());
        let targets = pool.visit(x, range, |targets| targets.list());
        targets
            .into_iter()
            .filter(|&y| row.get(y) == 0.0)
            .take(free)
            .for_each(|y| self.offer((x, y), 0.0));
    }
}

/// The `count` best candidates of the whole graph, or of the signal's shortlist if it has one.
pub(crate) fn best(
    scorer: &Scorer,
    pool: &Pool,
    count: usize,
    progress: &Progress,
) -> Result<Vec<Entry>> {
    let Some(entries) = scorer
        .signal
        .shortlist(pool, Wanted::Best(count), progress)?
    else {
        return within(scorer, pool, count, None, progress);
    };
    let mut leaders = Leaders::new(count);
    entries
        .into_iter()
        .for_each(|entry| leaders.offer(entry.pair, entry.score));
    Ok(leaders.into_sorted())
}

/// About `count` high-scoring candidates, in no order, found in about `allowance` steps.
pub(crate) fn many(
    scorer: &Scorer,
    pool: &Pool,
    count: usize,
    allowance: f64,
    progress: &Progress,
) -> Result<Vec<Entry>> {
    match scorer
        .signal
        .shortlist(pool, Wanted::Many(count), progress)?
    {
        Some(entries) => Ok(entries),
        None => within(scorer, pool, count, Some(allowance), progress),
    }
}

/// The `count` best candidates: exactly, or the best found in `allowance` steps.
///
/// Sources are taken in order of their bounds, so the bar rises early and most are skipped.
pub(crate) fn within(
    scorer: &Scorer,
    pool: &Pool,
    count: usize,
    allowance: Option<f64>,
    progress: &Progress,
) -> Result<Vec<Entry>> {
    let graph = &*pool.graph;
    let symmetric = !graph.is_directed();
    let mut order: Vec<Entry> = graph
        .all_nodes()
        .map(|x| Entry {
            pair: (x, x),
            score: scorer.signal.bound(x),
        })
        .collect();
    sort_exactly(&mut order);

    let mut leaders = Leaders::new(count);
    // Without direction, a source that is done has already offered all its pairs.
    let mut done = vec![false; graph.nodes + 1];
    order
        .iter()
        .filter(|source| source.score == 0.0)
        .for_each(|source| done[source.pair.0 as usize] = symmetric);
    let mut first_open: Node = 0;
    let mut budget = Budget::default();
    for (
        position,
        &Entry {
            pair: (x, _),
            score: bound,
        },
    ) in order.iter().enumerate()
    {
        if bound == 0.0
            || bound < leaders.floor
            || allowance.is_some_and(|steps| budget.spent > steps)
        {
            break;
        }
        done[x as usize] = symmetric;
        let earliest_pair = if symmetric { (first_open, 0) } else { (x, 0) };
        while done[first_open as usize] {
            first_open += 1;
        }
        if bound.is_finite()
            && !leaders.admits(Entry {
                pair: earliest_pair,
                score: bound,
            })
        {
            continue;
        }
        let partners = graph.partners(x);
        let range = partners.start.max(first_open)..partners.end;
        if range.is_empty() {
            continue;
        }
        progress.report(position, order.len())?;
        let work = |x: Node| scorer.signal.work(x) + pool.work(x);
        budget.spend(work(x), || {
            let pending = order[position..]
                .iter()
                .filter(|source| source.score >= leaders.floor);
            pending.map(|source| work(source.pair.0)).sum()
        })?;
        let row = scorer.row(x, range.start);
        pool.visit(x, range, |targets| {
            for (y, score) in row.entries() {
                if score >= leaders.floor && !done[y as usize] && targets.contains(y) {
                    leaders.offer(graph.orient((x, y)), score);
                }
            }
        });
    }
    for x in graph.all_nodes() {
        if !leaders.is_full() && !graph.targets(x).is_empty() {
            leaders.pad(scorer, pool, x, graph.targets(x));
        }
    }
    Ok(leaders.into_sorted())
}

/// Lets a search run until the bar has had a chance to rise, then checks what is left once.
#[derive(Default)]
struct Budget {
    spent: f64,
}

impl Budget {
    const TRIAL: f64 = limits::WORK / 100.0;

    fn spend(&mut self, work: f64, remaining: impl FnOnce() -> f64) -> Result<()> {
        let trial_ends = self.spent < Self::TRIAL && self.spent + work >= Self::TRIAL;
        self.spent += work;
        if trial_ends {
            check_work(remaining())
        } else {
            Ok(())
        }
    }
}

pub(crate) fn check_work(steps: f64) -> Result<()> {
    if steps > limits::WORK {
        fail!(
            LimitExceeded,
            "This job would take about {steps:.0e} steps, and the limit is {:.0e}. \
             Ask for one node at a time, choose a local index such as \"ra\", or use a part of the network.",
            limits::WORK
        );
    }
    Ok(())
}

/// Up to `count` best candidates of one node, of those that score above 0.
pub(crate) fn scoring_partners(scorer: &Scorer, pool: &Pool, x: Node, count: usize) -> Leaders {
    let range = scorer.graph.partners(x);
    let mut leaders = Leaders::new(count);
    let row = scorer.row(x, range.start);
    pool.visit(x, range, |targets| {
        for (y, score) in row.entries() {
            if score >= leaders.floor && targets.contains(y) {
                leaders.offer((x, y), score);
            }
        }
    });
    leaders
}

/// The `count` best candidates of one node, which is the source of each.
pub(crate) fn best_of_node(scorer: &Scorer, pool: &Pool, x: Node, count: usize) -> Vec<Entry> {
    let mut leaders = scoring_partners(scorer, pool, x, count);
    if !leaders.is_full() {
        leaders.pad(scorer, pool, x, scorer.graph.partners(x));
    }
    leaders.into_sorted()
}
