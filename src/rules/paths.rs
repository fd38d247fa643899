//! All short paths from one node, grouped by the relations along them.
//!
//! Paths with the same relations that meet at a node are merged, so the work follows the edges and not
//! the number of paths. A path never returns to a node, except that one of four steps can slip through a merger.

use super::multigraph::{Group, Multigraph, Relation};
use super::settings::STEP_BUDGETS;
use crate::network::Node;
use std::ops::Range;

pub(super) const MOST_STEPS: usize = 4;

/// The relations along a path, which are the body of a rule. Each takes 16 bits, the last one lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pattern(u64);

impl Pattern {
    pub fn of(relation: Relation) -> Self {
        Self(0).then(relation)
    }

    fn then(self, relation: Relation) -> Self {
        Self(self.0 << Relation::BITS | (u64::from(relation) + 1))
    }

    pub fn steps(self) -> usize {
        (self.0.ilog2() / Relation::BITS) as usize + 1
    }

    pub fn relations(self) -> Vec<Relation> {
        let relation = |step: usize| (self.0 >> (step as u32 * Relation::BITS)) as Relation - 1;
        (0..self.steps()).rev().map(relation).collect()
    }
}

/// Stands for the node before an end that paths reach from several nodes.
const SEVERAL: Node = Node::MAX;

/// Where the paths of one pattern arrive.
#[derive(Clone, Copy)]
pub(super) struct PathEnd {
    pub node: Node,
    /// The paths, each divided by the root of the degrees of its inner nodes.
    pub weight: f32,
    /// The product of the sizes of the groups along the path after its first step, for the narrowest path.
    fan: u32,
    /// The nodes one and two steps back, which the path may not return to.
    before: [Node; 2],
}

/// Costs are added up by the logarithm of a path's fan.
type Histogram = [u64; u32::BITS as usize];

/// The largest fan up to which the costs fit a budget.
fn largest_fan(costs: &Histogram, budget: u64) -> u32 {
    let mut total = 0;
    for (class, cost) in costs.iter().enumerate() {
        total += cost;
        if total > budget {
            return (1 << class) - 1;
        }
    }
    u32::MAX
}

pub(super) struct Walk {
    source: Option<Node>,
    most_steps: usize,
    /// Each with its place in `ends`, shorter ones first.
    patterns: Vec<(Pattern, Range<usize>)>,
    ends: Vec<PathEnd>,
    /// By node: how many patterns reach it.
    reach: Vec<u32>,
    /// By node: where it was last put in `ends`.
    places: Vec<u32>,
}

impl Walk {
    pub fn new(graph: &Multigraph, most_steps: usize) -> Self {
        Self {
            source: None,
            most_steps,
            patterns: Vec::new(),
            ends: Vec::new(),
            reach: vec![0; graph.node_count()],
            places: vec![0; graph.node_count()],
        }
    }

    pub fn patterns(&self) -> impl Iterator<Item = (Pattern, &[PathEnd])> {
        self.patterns
            .iter()
            .map(|(pattern, span)| (*pattern, &self.ends[span.clone()]))
    }

    pub fn size(&self) -> usize {
        self.ends.len()
    }

    /// How many patterns reach a node.
    pub fn reach(&self, y: Node) -> u32 {
        self.reach[y as usize]
    }

    #[inline(never)]
    pub fn start_from(&mut self, graph: &Multigraph, source: Node) {
        if self.source.replace(source) == Some(source) {
            return;
        }
        for end in self.ends.drain(..) {
            self.reach[end.node as usize] = 0;
        }
        self.patterns.clear();
        for group in graph.groups(source) {
            let first = self.ends.len();
            for &node in graph.members(group) {
                self.ends.push(PathEnd {
                    node,
                    weight: 1.0,
                    fan: 1,
                    before: [source; 2],
                });
            }
            self.patterns
                .push((Pattern::of(graph.relation(group)), first..self.ends.len()));
        }
        let mut latest = 0..self.patterns.len();
        for &budget in &STEP_BUDGETS[..self.most_steps - 1] {
            self.take_step(graph, source, latest.clone(), budget);
            latest = latest.end..self.patterns.len();
        }
        for end in &self.ends {
            self.reach[end.node as usize] += 1;
        }
    }

    /// The largest fan of an end that is looked at, and that of a path that is followed.
    #[inline(never)]
    fn affordable_fans(graph: &Multigraph, ends: &[PathEnd], budget: u64) -> (u32, u32) {
        let mut costs = Histogram::default();
        for end in ends {
            costs[end.fan.ilog2() as usize] += graph.groups(end.node).len() as u64;
        }
        let of_ends = largest_fan(&costs, budget);
        costs = Histogram::default();
        for end in ends.iter().filter(|end| end.fan <= of_ends) {
            for group in graph.groups(end.node) {
                let size = graph.members(group).len() as u32;
                costs[end.fan.saturating_mul(size).ilog2() as usize] += u64::from(size);
            }
        }
        (of_ends, largest_fan(&costs, budget))
    }

    /// Extends some patterns, which must be the last ones, by every relation.
    #[inline(never)]
    fn take_step(&mut self, graph: &Multigraph, source: Node, latest: Range<usize>, budget: u64) {
        let Some((_, first)) = self.patterns.get(latest.start) else {
            return;
        };
        let (of_ends, of_paths) = Self::affordable_fans(graph, &self.ends[first.start..], budget);
        // Each move is an end and a group of its node. Its key is the relation and its own place.
        let mut moves: Vec<(usize, Group)> = Vec::new();
        let mut keys: Vec<u64> = Vec::new();
        for place in latest {
            let (pattern, span) = self.patterns[place].clone();
            moves.clear();
            keys.clear();
            for at in span.filter(|&at| self.ends[at].fan <= of_ends) {
                let end = self.ends[at];
                for group in graph.groups(end.node) {
                    if end.fan.saturating_mul(graph.members(group).len() as u32) <= of_paths {
                        keys.push(u64::from(graph.relation(group)) << 32 | moves.len() as u64);
                        moves.push((at, group));
                    }
                }
            }
            keys.sort_unstable();
            for same in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
                let first = self.ends.len();
                for &key in same {
                    let (at, group) = moves[key as u32 as usize];
                    self.follow(graph, source, self.ends[at], graph.members(group), first);
                }
                if self.ends.len() > first {
                    self.patterns.push((
                        pattern.then((same[0] >> 32) as Relation),
                        first..self.ends.len(),
                    ));
                }
            }
        }
    }

    /// Goes on from an end to some nodes, merging with the ends from `first` on.
    #[inline(always)]
    fn follow(
        &mut self,
        graph: &Multigraph,
        source: Node,
        from: PathEnd,
        nodes: &[Node],
        first: usize,
    ) {
        let weight = from.weight / (graph.degree(from.node) as f32).sqrt();
        let fan = from.fan.saturating_mul(nodes.len() as u32);
        let before = [from.node, from.before[0]];
        for &node in nodes {
            if node == source || node == from.before[0] || node == from.before[1] {
                continue;
            }
            let place = self.places[node as usize] as usize;
            match self.ends.get_mut(place) {
                Some(end) if place >= first && end.node == node => {
                    end.weight += weight;
                    end.fan = end.fan.min(fan);
                    end.before = [
                        SEVERAL,
                        if end.before[1] == before[1] {
                            before[1]
                        } else {
                            SEVERAL
                        },
                    ];
                }
                _ => {
                    self.places[node as usize] = self.ends.len() as u32;
                    self.ends.push(PathEnd {
                        node,
                        weight,
                        fan,
                        before,
                    });
                }
            }
        }
    }
}

#[test]
fn a_pattern_gives_back_its_relations() {
    let pattern = Pattern::of(0).then(39_999).then(7).then(0);
    assert_eq!(
        (pattern.steps(), pattern.relations()),
        (4, vec![0, 39_999, 7, 0])
    );
}
