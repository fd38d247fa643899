//! Finds a costly scorer's best pairs without scoring them all.
//!
//! Cheap indices nominate pairs. The scorer itself then shows which nodes it favours, and the
//! search goes on around those until it finds nothing better.

use super::partners;
use super::settings::shortlist::*;
use crate::top;
use crate::top::{Entry, TopK};

use crate::error::Result;
use crate::features::LANES;
use crate::model::Applied;
use crate::network::{Graph, Node, Pair};
use crate::progress::Progress;
use crate::radix::sorted_by_pair;
use crate::split::CandidateSet;

/// What a shortlist is for.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    /// The best so many pairs.
    Best(usize),
    /// About so many pairs in all, which hold most of the high scores.
    Many(usize),
}

/// Pairs to score from one source.
struct Visit {
    source: Node,
    targets: Vec<Node>,
    /// How many more each kind of walk is to nominate.
    closest: usize,
}

struct Shortlist<'a> {
    candidates: &'a CandidateSet,
    applied: &'a Applied,
    /// How many of the best pairs must be kept, if not all that are looked at.
    kept: Option<usize>,
    /// In no order.
    scored: Vec<Entry>,
    /// Oriented pairs that have been looked at, apart from those of `probed` nodes.
    seen: foldhash::HashSet<Pair>,
    /// By node: whether it was tried with every partner.
    probed: Vec<bool>,
    probes_left: usize,
    /// Oriented pairs waiting to be scored, in any order.
    nominated: Vec<Pair>,
    /// The best score that each node has as a source, and as a target.
    best_as_source: Vec<f64>,
    best_as_target: Vec<f64>,
}

/// The `count` nodes with the highest of `scores`, best first.
fn leading(scores: &[f64], count: usize) -> Vec<Node> {
    let mut top_k = TopK::new(count);
    for (x, &score) in (0..).zip(scores).filter(|(_, score)| **score > 0.0) {
        top_k.offer((x, x), score);
    }
    top_k
        .into_sorted()
        .iter()
        .map(|entry| entry.pair.0)
        .collect()
}

impl Shortlist<'_> {
    fn graph(&self) -> &Graph {
        &self.candidates.graph
    }

    /// Lets each of the model's cheap indices nominate its best `count` pairs.
    fn nominate_overall(&mut self, count: usize, progress: &Progress) -> Result<()> {
        let indices = self.applied.features.candidate_indices();
        let allowance = WORK_PER_NOMINATION * count as f64;
        for (step, index) in indices.iter().enumerate() {
            let progress = progress.step(step, indices.len());
            let best = top::within(index, self.candidates, count, Some(allowance), &progress)?;
            self.nominated.extend(best.iter().map(|entry| entry.pair));
        }
        Ok(())
    }

    /// Takes an oriented pair.
    fn is_new(&self, pair: Pair) -> bool {
        !self.is_probed(pair) && !self.seen.contains(&pair)
    }

    fn is_probed(&self, (x, y): Pair) -> bool {
        self.probed[x as usize] || !self.graph().is_directed() && self.probed[y as usize]
    }

    /// The score that a pair needs to be among the best `count` so far.
    fn threshold(&self, count: usize) -> f64 {
        let mut scores: Vec<f64> = self.scored.iter().map(|entry| entry.score).collect();
        if scores.len() <= count {
            return 0.0;
        }
        *scores
            .select_nth_unstable_by(count, |a, b| b.total_cmp(a))
            .1
    }

    /// A visit's targets and its source's closest candidates. The source must have been prepared.
    fn targets_of(&self, visit: &Visit) -> Vec<Node> {
        let mut targets = visit.targets.clone();
        if let Some(walker) = self
            .applied
            .features
            .walker
            .as_ref()
            .filter(|_| visit.closest > 0)
        {
            let x = visit.source;
            let closest = partners::closest(walker, self.candidates, x, visit.closest).nodes;
            targets.extend(
                closest
                    .into_iter()
                    .filter(|&y| self.is_new(self.graph().orient((x, y)))),
            );
            targets.sort_unstable();
            targets.dedup();
        }
        targets
    }

    fn score(&mut self, visits: &[Visit], progress: &Progress) -> Result<()> {
        let threshold = self.kept.map_or(0.0, |kept| self.threshold(kept));
        let applied = self.applied;
        let mut entries = Vec::new();
        for (done, block) in visits.chunks(LANES).enumerate() {
            progress.report(done * LANES, visits.len())?;
            let sources: Vec<Node> = block.iter().map(|visit| visit.source).collect();
            applied.features.prepare(&sources);
            for visit in block {
                for (target, score) in
                    applied.above(visit.source, &self.targets_of(visit), threshold)
                {
                    let pair = (visit.source, target);
                    entries.push(Entry { pair, score });
                }
            }
        }
        // A pair may have been scored from both ends, and the score from the lower one counts.
        for Entry { pair, score } in sorted_by_pair(&entries, |entry| entry.pair) {
            let pair = self.graph().orient(pair);
            if self.seen.insert(pair) {
                let (x, y) = (pair.0 as usize, pair.1 as usize);
                self.scored.push(Entry { pair, score });
                self.best_as_source[x] = self.best_as_source[x].max(score);
                self.best_as_target[y] = self.best_as_target[y].max(score);
            }
        }
        Ok(())
    }

    /// Scores the nominated candidates that are new and, if that can be afforded, the `closest` of each
    /// node in `around`. Each source is walked from once for both.
    fn score_nominated(
        &mut self,
        around: &[Node],
        closest: usize,
        progress: &Progress,
    ) -> Result<()> {
        let graph = &self.candidates.graph;
        let mut is_searched = vec![false; graph.nodes];
        if let Some(walker) = &self.applied.features.walker
            && around.iter().map(|&x| walker.nearby_work(x)).sum::<f64>() <= WORK_BY_NODE
        {
            for &x in around {
                is_searched[x as usize] = true;
            }
        }
        let mut pairs = sorted_by_pair(&std::mem::take(&mut self.nominated), |&pair| pair);
        pairs.dedup();
        pairs.retain(|&pair| {
            pair.0 != pair.1 && self.is_new(pair) && self.candidates.contains(pair)
        });
        let turned = fewest_sources(graph, pairs.clone());
        let mut runs = turned.chunk_by(|a, b| a.0 == b.0).peekable();
        let mut visits = Vec::new();
        for source in graph.all_nodes() {
            let run = runs.next_if(|run| run[0].0 == source).unwrap_or_default();
            if is_searched[source as usize] || !run.is_empty() {
                visits.push(Visit {
                    source,
                    targets: run.iter().map(|pair| pair.1).collect(),
                    closest: if is_searched[source as usize] {
                        closest
                    } else {
                        0
                    },
                });
            }
        }
        self.score(&visits, progress)?;
        self.seen.extend(pairs);
        Ok(())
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

    /// Tries the best of some favourites with every partner. That shows up nodes that the scorer
    /// likes for their own sake, such as a busy newcomer, and that no index would name.
    fn probe(&mut self, [sources, targets]: &[Vec<Node>; 2], progress: &Progress) -> Result<()> {
        let graph = self.candidates.graph.clone();
        let in_turn = sources
            .iter()
            .zip(targets)
            .flat_map(|(&x, &y)| [Some(x), graph.is_bipartite().then_some(y)]);
        let mut rows = Vec::new();
        for x in in_turn.flatten() {
            if rows.len() == PROBES.min(self.probes_left.div_ceil(2)) {
                break;
            }
            if !self.probed[x as usize] {
                let mut partners = self.candidates.list(x, graph.partners(x));
                partners.retain(|&y| self.is_new(graph.orient((x, y))));
                self.probed[x as usize] = true;
                rows.push(Visit {
                    source: x,
                    targets: partners,
                    closest: 0,
                });
            }
        }
        self.probes_left -= rows.len();
        self.score(&rows, progress)
    }
}

/// Turns each pair so that its source is the end that occurs most, where either end will do: a
/// source costs far more than a target. The result is sorted.
fn fewest_sources(graph: &Graph, mut pairs: Vec<Pair>) -> Vec<Pair> {
    let mut uses = vec![0u32; graph.nodes];
    for &(x, y) in &pairs {
        uses[x as usize] += 1;
        uses[y as usize] += 1;
    }
    for pair in pairs.iter_mut().filter(|_| !graph.is_directed()) {
        if uses[pair.1 as usize] > uses[pair.0 as usize] {
            *pair = (pair.1, pair.0);
        }
    }
    sorted_by_pair(&pairs, |&pair| pair)
}

/// The pairs that the search scored, in no order.
pub(super) fn search(
    applied: &Applied,
    candidates: &CandidateSet,
    wanted: Wanted,
    progress: &Progress,
) -> Result<Vec<Entry>> {
    let graph = &candidates.graph;
    let (count, nominations, kept) = match wanted {
        Wanted::Best(count) => (
            count,
            NOMINATIONS_PER_PAIR * count,
            Some(KEPT_PER_WANTED * count.max(100)),
        ),
        Wanted::Many(count) => (count / 100, count / NOMINATIONS_PER_PAIR, None),
    };
    let mut search = Shortlist {
        candidates,
        applied,
        kept,
        scored: Vec::new(),
        seen: Default::default(),
        probed: vec![false; graph.nodes],
        probes_left: (PROBED_PAIRS / graph.nodes).max(4),
        nominated: Vec::new(),
        best_as_source: vec![0.0; graph.nodes],
        best_as_target: vec![0.0; graph.nodes],
    };
    let nominations = nominations.clamp(NOMINATIONS, crate::limits::RESULT_PAIRS);
    search.nominate_overall(nominations, &progress.between(0.0, 0.3))?;
    // A node with few links may have a sure partner that no overall list would reach.
    let allowed: Vec<Node> = graph
        .all_nodes()
        .filter(|&x| candidates.allows(x))
        .collect();
    let by_node = (NOMINATIONS_BY_ALL_NODES / allowed.len().max(1))
        .clamp(NOMINATIONS_BY_NODE, PARTNERS_OF_A_FAVOURITE);
    search.score_nominated(&allowed, by_node, &progress.between(0.3, 0.6))?;

    let mut searched = vec![false; graph.nodes];
    let favourites =
        (FAVOURITES + FAVOURITES_PER_ROOT * (count.min(10_000) as f64).sqrt()) as usize;
    for round in 0..MOST_ROUNDS {
        let progress = progress.between(0.6, 1.0).step(round, MOST_ROUNDS);
        let threshold = search.threshold(count);
        let known = search.scored.len();
        search.probe(&search.favourites(favourites), &progress.between(0.0, 0.5))?;
        let [sources, targets] = search.favourites(favourites);
        for &x in &sources {
            search
                .nominated
                .extend(targets.iter().map(|&y| graph.orient((x, y))));
        }
        // In a directed network every source of a target costs a walk of its own, so two targets must do.
        for &y in targets
            .iter()
            .take(2)
            .filter(|_| graph.is_directed() && round == 0)
        {
            search.nominated.extend(graph.all_nodes().map(|x| (x, y)));
        }
        let mut unsearched = [sources, targets].concat();
        unsearched.retain(|&x| {
            !std::mem::replace(&mut searched[x as usize], true) && !search.probed[x as usize]
        });
        search.score_nominated(
            &unsearched,
            PARTNERS_OF_A_FAVOURITE,
            &progress.between(0.5, 1.0),
        )?;
        if search.scored[known..]
            .iter()
            .all(|entry| entry.score <= threshold)
        {
            break;
        }
    }
    Ok(search.scored)
}
