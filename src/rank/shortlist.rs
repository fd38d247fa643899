//! Finds a costly scorer's best pairs without scoring them all.
//!
//! Cheap indices nominate pairs. The scorer itself then shows which nodes it favours, and the
//! search goes on around those until it finds nothing better.

use super::leaders::{Entry, Leaders};
use super::top;
use crate::error::Result;
use crate::model::{Applied, Predictor};
use crate::network::{Graph, Node, Pair};
use crate::progress::Progress;
use crate::score::Scorer;
use crate::split::CandidateSet;

/// Each index nominates this many pairs at least, and this many for each one wanted.
const NOMINATIONS: usize = 5_000;
const NOMINATIONS_PER_PAIR: usize = 5;
/// An index that would take more steps than this nominates from a part of the sources.
const NOMINATION_WORK: f64 = 4e8;
/// In a network of up to this many nodes, each also nominates its own best few by each local index.
const MOST_NOMINATING_NODES: usize = 20_000;
const NOMINATIONS_BY_NODE: usize = 8;
/// A node that is searched around is tried with this many partners by each local index.
const PARTNERS_OF_A_FAVOURITE: usize = 50;
/// The favourites are the nodes with the best pairs: this many, plus this many times √wanted.
const FAVOURITES: f64 = 100.0;
const FAVOURITES_PER_ROOT: f64 = 15.0;
/// This many of the best favourites are tried with every partner, within a budget of pairs.
const PROBES: usize = 32;
const PROBED_PAIRS: usize = 200_000;
const MOST_ROUNDS: usize = 5;

/// What a shortlist is for.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    /// The best so many pairs.
    Best(usize),
    /// About so many pairs in all, which hold most of the high scores.
    Many(usize),
}

struct Search<'a> {
    candidates: &'a CandidateSet,
    scorer: &'a Scorer,
    /// Everything scored so far, sorted by pair.
    scored: Vec<Entry>,
    /// Pairs waiting to be scored, in any order and orientation.
    nominated: Vec<Pair>,
    /// The best score that each node has as a source, and as a target.
    best_as_source: Vec<f64>,
    best_as_target: Vec<f64>,
}

/// The `count` nodes with the highest of `scores`, best first.
fn leading(scores: &[f64], count: usize) -> Vec<Node> {
    let mut leaders = Leaders::new(count);
    for (x, &score) in (0..).zip(scores).filter(|(_, score)| **score > 0.0) {
        leaders.offer((x, x), score);
    }
    leaders
        .into_sorted()
        .iter()
        .map(|entry| entry.pair.0)
        .collect()
}

impl Search<'_> {
    fn graph(&self) -> &Graph {
        &self.candidates.graph
    }

    fn nominate_partners(&mut self, index: &Scorer, x: Node, count: usize) {
        let best = top::scoring_partners(index, self.candidates, x, count).into_sorted();
        self.nominated.extend(best.iter().map(|entry| entry.pair));
    }

    /// Scores the nominated candidates that are new, and returns the highest of their scores.
    fn score_nominated(&mut self, progress: &Progress) -> Result<f64> {
        let mut pairs = std::mem::take(&mut self.nominated);
        for pair in &mut pairs {
            *pair = self.graph().orient(*pair);
        }
        pairs.sort_unstable();
        pairs.dedup();
        let is_new = |pair: &Pair| {
            self.scored
                .binary_search_by_key(pair, |entry| entry.pair)
                .is_err()
        };
        pairs.retain(|pair| pair.0 != pair.1 && is_new(pair) && self.candidates.contains(*pair));
        let pairs = fewest_sources(self.graph(), pairs);

        let mut highest: f64 = 0.0;
        for (&pair, score) in pairs.iter().zip(self.scorer.pairs(&pairs, progress)?) {
            let (x, y) = self.graph().orient(pair);
            self.scored.push(Entry {
                pair: (x, y),
                score,
            });
            self.best_as_source[x as usize] = self.best_as_source[x as usize].max(score);
            self.best_as_target[y as usize] = self.best_as_target[y as usize].max(score);
            highest = highest.max(score);
        }
        self.scored.sort_unstable_by_key(|entry| entry.pair);
        Ok(highest)
    }

    /// The best sources and the best targets so far. Without direction or sides they are the same.
    fn favourites(&self, count: usize) -> [Vec<Node>; 2] {
        if self.graph().is_directed() || self.graph().is_bipartite() {
            return [
                leading(&self.best_as_source, count),
                leading(&self.best_as_target, count),
            ];
        }
        let either: Vec<f64> = self
            .best_as_source
            .iter()
            .zip(&self.best_as_target)
            .map(|(a, b)| a.max(*b))
            .collect();
        let nodes = leading(&either, count);
        [nodes.clone(), nodes]
    }

    /// The score that a pair needs to be among the best `count` so far.
    fn bar(&self, count: usize) -> f64 {
        let mut scores: Vec<f64> = self.scored.iter().map(|entry| entry.score).collect();
        if scores.len() <= count {
            return 0.0;
        }
        *scores
            .select_nth_unstable_by(count, |a, b| b.total_cmp(a))
            .1
    }

    /// Tries the best favourites with every partner. That shows up nodes that the scorer likes for
    /// their own sake, such as a busy newcomer, and that no index would name.
    fn probe(&mut self) {
        let probes = (PROBED_PAIRS / self.graph().nodes).clamp(2, PROBES);
        let [sources, targets] = self.favourites(probes);
        for x in sources {
            self.nominated
                .extend(self.graph().partners(x).map(|y| (x, y)));
        }
        // In a directed network every source of a target costs a walk of its own, so one will do.
        let count = if self.graph().is_directed() {
            2
        } else {
            probes
        };
        for y in targets.into_iter().take(count) {
            self.nominated
                .extend(self.graph().partners(y).map(|x| (x, y)));
        }
    }
}

/// Turns each pair so that its source is the end that occurs most, where either end will do: a
/// source costs far more than a target. The result is sorted.
fn fewest_sources(graph: &Graph, mut pairs: Vec<Pair>) -> Vec<Pair> {
    if graph.is_directed() {
        return pairs;
    }
    let mut uses = vec![0u32; graph.nodes];
    for &(x, y) in &pairs {
        uses[x as usize] += 1;
        uses[y as usize] += 1;
    }
    for pair in &mut pairs {
        if uses[pair.1 as usize] > uses[pair.0 as usize] {
            *pair = (pair.1, pair.0);
        }
    }
    pairs.sort_unstable();
    pairs
}

/// Every pair that the search scored, sorted by pair.
pub(super) fn search(
    predictor: &Predictor,
    applied: &Applied,
    candidates: &CandidateSet,
    wanted: Wanted,
    progress: &Progress,
) -> Result<Vec<Entry>> {
    let nodes = candidates.graph.nodes;
    // The local indices nominate partners for single nodes too.
    let mut overall = applied.features.nominators();
    let mut local = Vec::new();
    if let Some(walker) = &applied.features.walker {
        overall.push(walker.three_steps.clone());
        local.push(&walker.three_steps);
        local.extend((!candidates.graph.is_bipartite()).then_some(&walker.allocation));
    }
    let mut search = Search {
        candidates,
        scorer: &predictor.scorer,
        scored: Vec::new(),
        nominated: Vec::new(),
        best_as_source: vec![0.0; nodes],
        best_as_target: vec![0.0; nodes],
    };
    let (count, nominations) = match wanted {
        Wanted::Best(count) => (count, NOMINATIONS_PER_PAIR * count),
        Wanted::Many(count) => (count / 100, count / NOMINATIONS_PER_PAIR),
    };
    let nominations = nominations.clamp(NOMINATIONS, crate::limits::RESULT_PAIRS);
    for (step, index) in overall.iter().enumerate() {
        let progress = progress.between(0.0, 0.3).step(step, overall.len());
        let best = top::within(
            index,
            candidates,
            nominations,
            Some(NOMINATION_WORK),
            &progress,
        )?;
        search.nominated.extend(best.iter().map(|entry| entry.pair));
    }
    // A node with few links may have a sure partner that no overall list would reach.
    for index in &local {
        if nodes <= MOST_NOMINATING_NODES && index.total_work() <= 2.0 * NOMINATION_WORK {
            for x in candidates.graph.all_nodes() {
                search.nominate_partners(index, x, NOMINATIONS_BY_NODE);
            }
        }
    }
    search.score_nominated(&progress.between(0.3, 0.6))?;
    search.probe();
    search.score_nominated(&progress.between(0.6, 0.7))?;

    let mut searched = vec![false; nodes];
    for round in 0..MOST_ROUNDS {
        let bar = search.bar(count);
        let [sources, targets] = search.favourites(
            (FAVOURITES + FAVOURITES_PER_ROOT * (count.min(10_000) as f64).sqrt()) as usize,
        );
        for &x in &sources {
            search.nominated.extend(targets.iter().map(|&y| (x, y)));
        }
        for x in sources.into_iter().chain(targets) {
            if !std::mem::replace(&mut searched[x as usize], true) {
                for index in &local {
                    search.nominate_partners(index, x, PARTNERS_OF_A_FAVOURITE);
                }
            }
        }
        if search.score_nominated(&progress.between(0.7, 1.0).step(round, MOST_ROUNDS))? <= bar {
            break;
        }
    }
    Ok(search.scored)
}
