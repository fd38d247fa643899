//! A model's best partners for one node among very many, without scoring them all.
//!
//! Walks and the model's own nominating features each name their best few, and only those are scored.

use super::settings::partners::*;
use crate::features::{Topic, Walker};
use crate::model::Applied;
use crate::network::Node;
use crate::score::Scorer;
use crate::split::{CandidateSet, Targets};
use crate::top::{Entry, TopK};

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

/// Keeps the best few candidates of one source, more cheaply than [`TopK`] as it needs no order.
struct Nominees<'a> {
    targets: &'a Targets<'a>,
    count: usize,
    /// A score that is not above this cannot get in.
    threshold: f64,
    kept: Vec<(Node, f64)>,
}

impl<'a> Nominees<'a> {
    fn new(targets: &'a Targets, count: usize) -> Self {
        Self {
            targets,
            count,
            threshold: 0.0,
            kept: Vec::new(),
        }
    }

    /// Puts the best `count` first, and returns the others, which start with their best.
    #[inline(never)]
    fn beyond(&mut self, count: usize) -> &[(Node, f64)] {
        if self.kept.len() > count {
            let order = |a: &(Node, f64), b: &(Node, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
            self.kept.select_nth_unstable_by(count, order);
        }
        self.kept.get(count..).unwrap_or_default()
    }

    fn thin(&mut self) {
        if let Some(&(_, threshold)) = self.beyond(self.count).first() {
            self.threshold = threshold;
            self.kept.truncate(self.count);
        }
    }

    #[inline(always)]
    fn offer(&mut self, y: Node, score: f64) {
        if score > self.threshold && self.targets.contains(y) {
            self.kept.push((y, score));
            if self.kept.len() > 3 * self.count {
                self.thin();
            }
        }
    }

    fn add_to(&mut self, nodes: &mut Vec<Node>) {
        self.thin();
        nodes.extend(self.kept.iter().map(|entry| entry.0));
    }
}

/// Nominees, of whom some may be there twice.
#[derive(Default)]
pub(super) struct Closest {
    pub nodes: Vec<Node>,
    /// Those that three-step walks put near the end of their list.
    fringe: Vec<Node>,
}

/// The `count` best candidates of `x` by three-step walks, by longer ones, and by common neighbours.
/// `x` must have been prepared.
#[inline(never)]
pub(super) fn closest(
    walker: &Walker,
    candidates: &CandidateSet,
    x: Node,
    count: usize,
) -> Closest {
    let mut closest = Closest::default();
    let nodes = &mut closest.nodes;
    candidates.visit(x, candidates.graph.partners(x), |targets| {
        let mut by_walks = Nominees::new(targets, count);
        walker.nearby(x, |y, weight| by_walks.offer(y, weight));
        by_walks.add_to(nodes);
        let core = (CORE_SHARE * count as f64) as usize;
        closest.fringe = by_walks.beyond(core).iter().map(|entry| entry.0).collect();
        let mut by_longer_walks = Nominees::new(targets, count);
        walker.farther(x, &mut |y, weight| by_longer_walks.offer(y, weight));
        by_longer_walks.add_to(nodes);
        if !candidates.graph.is_bipartite() {
            add_best(nodes, &walker.allocation, x, targets, count);
        }
    });
    closest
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

/// Adds the best `count` of each of the model's nominating features whose topic `is_asked`.
fn add_nominees(
    nodes: &mut Vec<Node>,
    (applied, candidates): (&Applied, &CandidateSet),
    x: Node,
    count: usize,
    is_asked: fn(Topic) -> bool,
) {
    candidates.visit(x, candidates.graph.partners(x), |targets| {
        for (index, topic) in applied.features.nominators() {
            if is_asked(topic) {
                add_best(nodes, &index, x, targets, count);
            }
        }
    });
    nodes.sort_unstable();
    nodes.dedup();
}

/// `None` if too few are nominated. `x` must have been prepared. `nominated` are scored in any case.
pub(super) fn best(
    applied: &Applied,
    candidates: &CandidateSet,
    x: Node,
    count: usize,
    nominated: &[Node],
) -> Option<Vec<Entry>> {
    let walker = applied.features.walker.as_ref()?;
    let wanted = nominations(count);
    let Closest {
        mut nodes,
        mut fringe,
    } = closest(walker, candidates, x, wanted);
    nodes.extend(nominated);
    // The other sums over common neighbours add little to the one that has been asked. Nor does
    // synchrony, whose rows need the activity of every node.
    let comes_first = |topic| {
        !matches!(
            topic,
            Topic::CommonNeighbours | Topic::Synchrony | Topic::Paths
        )
    };
    add_nominees(
        &mut nodes,
        (applied, candidates),
        x,
        wanted / 2,
        comes_first,
    );
    // Little is near such a node, so its best partners could be any.
    let seen = candidates
        .graph
        .all_types
        .as_ref()
        .unwrap_or(&candidates.graph);
    if nodes.len() < wanted / 2 || seen.degree(x) == 0 {
        return None;
    }
    let mut top_k = TopK::new(count);
    for (y, score) in applied.above(x, &nodes, 0.0) {
        top_k.offer((x, y), score);
    }
    // Low-rank features go through every partner, so they are asked only if the walks were a poor guide.
    fringe.sort_unstable();
    if fringe.is_empty() || top_k.pairs().any(|(_, y)| fringe.binary_search(&y).is_ok()) {
        let mut more = Vec::new();
        add_nominees(&mut more, (applied, candidates), x, wanted / 2, |topic| {
            topic == Topic::Paths
        });
        more.retain(|y| nodes.binary_search(y).is_err());
        for (y, score) in applied.above(x, &more, 0.0) {
            top_k.offer((x, y), score);
        }
    }
    Some(top_k.into_sorted())
}
