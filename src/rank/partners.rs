//! A model's best partners for one node among very many, without scoring them all.
//!
//! Walks and the model's own nominating features each name their best few, and only those are scored.

use super::leaders::{Entry, Leaders};
use crate::features::{Topic, Walker};
use crate::model::Applied;
use crate::network::Node;
use crate::score::Scorer;
use crate::split::{CandidateSet, Targets};

/// Up to this many partners, all are scored.
const SCORED_IN_FULL: usize = 4_096;
/// Walks and common neighbours each nominate this many, and so many more for each one wanted. Other features nominate half as many.
const NOMINATIONS: usize = 100;
const NOMINATIONS_PER_PAIR: usize = 5;

fn nominations(count: usize) -> usize {
    NOMINATIONS.saturating_add(NOMINATIONS_PER_PAIR.saturating_mul(count))
}

/// Whether searching is much less work than scoring.
pub(super) fn is_worthwhile(candidates: &CandidateSet, x: Node, count: usize) -> bool {
    let partners = candidates
        .among()
        .map_or(candidates.graph.partners(x).len(), <[Node]>::len);
    partners > SCORED_IN_FULL.max(nominations(count).saturating_mul(8))
}

/// Keeps the best few candidates of one source, more cheaply than [`Leaders`] as it needs no order.
struct Nominees<'a> {
    targets: &'a Targets<'a>,
    count: usize,
    /// A score that is not above this cannot get in.
    bar: f64,
    kept: Vec<(Node, f64)>,
}

impl<'a> Nominees<'a> {
    fn new(targets: &'a Targets, count: usize) -> Self {
        Self {
            targets,
            count,
            bar: 0.0,
            kept: Vec::new(),
        }
    }

    #[inline(never)]
    fn thin(&mut self) {
        if self.kept.len() > self.count {
            let order = |a: &(Node, f64), b: &(Node, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
            self.bar = self.kept.select_nth_unstable_by(self.count, order).1.1;
            self.kept.truncate(self.count);
        }
    }

    #[inline(always)]
    fn offer(&mut self, y: Node, score: f64) {
        if score > self.bar && self.targets.contains(y) {
            self.kept.push((y, score));
            if self.kept.len() > 3 * self.count {
                self.thin();
            }
        }
    }

    fn add_to(mut self, nodes: &mut Vec<Node>) {
        self.thin();
        nodes.extend(self.kept.iter().map(|entry| entry.0));
    }
}

/// The `count` best candidates of `x` by three-step walks, by longer ones, and by common neighbours. Some may
/// be there twice. `x` must have been prepared.
#[inline(never)]
pub(super) fn closest(
    walker: &Walker,
    candidates: &CandidateSet,
    x: Node,
    count: usize,
) -> Vec<Node> {
    let mut nodes = Vec::new();
    candidates.visit(x, candidates.graph.partners(x), |targets| {
        let mut by_walks = Nominees::new(targets, count);
        walker.nearby(x, |y, weight| by_walks.offer(y, weight));
        by_walks.add_to(&mut nodes);
        let mut by_longer_walks = Nominees::new(targets, count);
        walker.farther(x, &mut |y, weight| by_longer_walks.offer(y, weight));
        by_longer_walks.add_to(&mut nodes);
        if !candidates.graph.is_bipartite() {
            add_best(&mut nodes, &walker.allocation, x, targets, count);
        }
    });
    nodes
}

#[inline(never)]
fn add_best(nodes: &mut Vec<Node>, index: &Scorer, x: Node, targets: &Targets, count: usize) {
    let mut nominees = Nominees::new(targets, count);
    match index.signal.factors() {
        Some([_, factors]) => targets
            .range
            .clone()
            .for_each(|y| nominees.offer(y, factors[y as usize])),
        None => index
            .row(x, 0)
            .entries()
            .for_each(|(y, score)| nominees.offer(y, score)),
    }
    nominees.add_to(nodes);
}

/// `None` if too few are nominated. `x` must have been prepared.
pub(super) fn best(
    applied: &Applied,
    candidates: &CandidateSet,
    x: Node,
    count: usize,
) -> Option<Vec<Entry>> {
    let walker = applied.features.walker.as_ref()?;
    let range = candidates.graph.partners(x);
    let wanted = nominations(count);
    let mut nominees = closest(walker, candidates, x, wanted);
    candidates.visit(x, range, |targets| {
        // The other sums over common neighbours add little to the one that has been asked.
        for (index, _) in applied
            .features
            .nominators()
            .iter()
            .filter(|(_, topic)| *topic != Topic::CommonNeighbours)
        {
            add_best(&mut nominees, index, x, targets, wanted / 2);
        }
    });
    nominees.sort_unstable();
    nominees.dedup();
    // Little is near such a node, so its best partners could be any.
    if nominees.len() < wanted / 2 || candidates.graph.degree(x) == 0 {
        return None;
    }
    let mut leaders = Leaders::new(count);
    for (y, score) in applied.above(x, &nominees, 0.0) {
        leaders.offer((x, y), score);
    }
    Some(leaders.into_sorted())
}
