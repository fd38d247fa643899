//! Which pairs are up for ranking. Evaluation, training and prediction all ask a [`CandidateSet`].

use crate::error::Result;
use crate::limits;
use crate::network::{Adjacency, Graph, Node, Pair};
use crate::random::{Rng, sorted_sample};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

/// Which pairs to rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Candidates {
    /// Every pair that is not a link.
    #[default]
    Unlinked,
    /// Unlinked pairs with a common neighbour.
    TwoHop,
    /// Linked pairs too, for links that repeat.
    All,
}

/// A caller's own limits on the candidates.
#[derive(Default)]
pub(crate) struct Filter {
    /// Within this range of nodes, only these may be an end. They are sorted.
    pub among: Option<(Range<Node>, Vec<Node>)>,
    pub excluded_nodes: Vec<Node>,
    pub excluded_pairs: Vec<Pair>,
}

/// Marks on a node: a filter rules it out; it is linked to the source or set aside; it is on the
/// source's list, if that has one.
const FILTERED: u8 = 1;
const BARRED: u8 = 2;
const LISTED: u8 = 4;

/// Counting two-hop pairs only prepares a job, so it gets this share of the limit on work.
const COUNTING_SHARE: f64 = 0.1;

/// The candidates of one graph.
pub(crate) struct CandidateSet {
    pub graph: Rc<Graph>,
    pub kind: Candidates,
    /// Sorted. A filter's pairs are here from both ends, unless the graph is directed.
    set_aside: Vec<Pair>,
    among: Option<(Range<Node>, Vec<Node>)>,
    /// Sorted. If there are any, each pair has one of them as an end.
    newcomers: Option<Rc<[Node]>>,
    /// By node. Only `FILTERED` outlasts a visit.
    marks: RefCell<Vec<u8>>,
}

/// The candidates of one source.
pub(crate) struct Targets<'a> {
    pub range: Range<Node>,
    marks: &'a [u8],
    /// The marks that a candidate has.
    wanted: u8,
    /// A list that holds every candidate, if there is one shorter than the range.
    superset: Option<&'a [Node]>,
}

impl Targets<'_> {
    #[inline(always)]
    pub fn contains(&self, y: Node) -> bool {
        (self.range.start <= y) & (y < self.range.end) & (self.marks[y as usize] == self.wanted)
    }

    fn unordered(&self) -> Vec<Node> {
        match self.superset {
            Some(nodes) => nodes
                .iter()
                .copied()
                .filter(|&y| self.contains(y))
                .collect(),
            None => self.range.clone().filter(|&y| self.contains(y)).collect(),
        }
    }

    /// The first `count` for which `is_wanted` holds, without a look at the rest.
    pub fn first(&self, count: usize, is_wanted: impl Fn(Node) -> bool) -> Vec<Node> {
        match self.superset {
            Some(_) => self
                .list()
                .into_iter()
                .filter(|&y| is_wanted(y))
                .take(count)
                .collect(),
            None => self
                .range
                .clone()
                .filter(|&y| self.contains(y) && is_wanted(y))
                .take(count)
                .collect(),
        }
    }

    /// Ascending.
    pub fn list(&self) -> Vec<Node> {
        let mut targets = self.unordered();
        targets.sort_unstable();
        targets
    }
}

impl CandidateSet {
    pub fn new(graph: &Rc<Graph>, kind: Candidates) -> Result<Self> {
        if kind == Candidates::TwoHop && graph.is_bipartite() {
            fail!(
                NotApplicable,
                "No cross pair of a bipartite network is two hops apart. Leave out candidates."
            );
        }
        Ok(Self {
            kind,
            ..Self::all(graph)
        })
    }

    pub fn all(graph: &Rc<Graph>) -> Self {
        Self {
            graph: graph.clone(),
            kind: Candidates::All,
            set_aside: Vec::new(),
            among: None,
            newcomers: None,
            marks: RefCell::new(vec![0; graph.nodes]),
        }
    }

    /// Takes some sorted candidates out, to leave the negatives.
    pub fn without(self, set_aside: Vec<Pair>) -> Self {
        Self { set_aside, ..self }
    }

    /// Keeps only the pairs with one of some sorted nodes, if any are given.
    pub fn around(self, newcomers: Option<Rc<[Node]>>) -> Self {
        Self { newcomers, ..self }
    }

    /// The set before anything was set aside or filtered.
    pub fn restored(&self) -> Self {
        Self {
            kind: self.kind,
            ..Self::all(&self.graph)
        }
        .around(self.newcomers.clone())
    }

    /// Whether the set is all pairs but the few that [`Self::excluded`] gives.
    pub fn is_nearly_all(&self) -> bool {
        self.kind != Candidates::TwoHop && self.newcomers.is_none() && self.graph.judged.is_none()
    }

    /// The newcomers, if `x` can be paired with them alone.
    fn only_partners(&self, x: Node) -> Option<&[Node]> {
        self.newcomers
            .as_deref()
            .filter(|newcomers| newcomers.binary_search(&x).is_err())
    }

    /// Whether the candidates of `x` are a list, and not nearly all of its partners.
    pub fn has_list(&self, x: Node) -> bool {
        self.kind == Candidates::TwoHop || self.only_partners(x).is_some()
    }

    /// A filtered set can be searched and listed, but not counted or sampled.
    pub fn filtered(mut self, filter: Filter) -> Self {
        let marks = self.marks.get_mut();
        if let Some((range, allowed)) = &filter.among {
            marks[range.start as usize..range.end as usize].fill(FILTERED);
            for &x in allowed {
                marks[x as usize] = 0;
            }
        }
        for x in filter.excluded_nodes {
            marks[x as usize] = FILTERED;
        }
        for (x, y) in filter.excluded_pairs {
            self.set_aside.extend([(x, y), self.graph.orient((x, y))]);
            if !self.graph.is_directed() {
                self.set_aside.push((y, x));
            }
        }
        self.set_aside.sort_unstable();
        self.among = filter.among;
        self
    }

    /// Whether the filter lets a node be an end. A visit asks this of the targets alone.
    pub fn allows(&self, x: Node) -> bool {
        self.marks.borrow()[x as usize] & FILTERED == 0
    }

    /// The only nodes that can be targets, if the filter lists them.
    pub fn among(&self) -> Option<&[Node]> {
        self.among.as_ref().map(|(_, allowed)| &allowed[..])
    }

    /// At least as many as there are candidates.
    pub fn most(&self) -> u64 {
        let Some((range, allowed)) = &self.among else {
            return self.graph.pair_count();
        };
        let count = allowed.len() as u64;
        match (self.graph.is_bipartite(), self.graph.is_directed()) {
            (true, _) => count * (self.graph.nodes - range.len()) as u64,
            (_, true) => count * count,
            _ => count * count / 2,
        }
    }

    fn has_common_neighbour(&self, (x, y): Pair) -> bool {
        let mut found = false;
        Adjacency::intersect(
            &self.graph.successors()[x],
            &self.graph.predecessors()[y],
            |_, _| found = true,
        );
        found
    }

    pub fn contains(&self, pair: Pair) -> bool {
        self.allows(pair.0)
            && self.allows(pair.1)
            && (self.kind == Candidates::All || !self.graph.has_link(pair))
            && (self.kind != Candidates::TwoHop || self.has_common_neighbour(pair))
            && (self.only_partners(pair.0).is_none() || self.only_partners(pair.1).is_none())
            && self.graph.judged_by(pair.0).binary_search(&pair.1).is_err()
            && self.set_aside.binary_search(&pair).is_err()
    }

    /// The nodes that `x` may not be paired with, whatever their distance.
    fn barred_from(&self, x: Node) -> Vec<Node> {
        let mut barred = vec![x];
        barred.extend(self.graph.judged_by(x));
        if self.kind != Candidates::All {
            barred.extend(&self.graph.successors()[x]);
        }
        let first = self.set_aside.partition_point(|pair| pair.0 < x);
        let own = self.set_aside[first..]
            .iter()
            .take_while(|pair| pair.0 == x);
        barred.extend(own.map(|pair| pair.1));
        barred
    }

    /// Every pair of the graph that is not a candidate. Only if [`Self::is_nearly_all`].
    pub fn excluded(&self) -> impl Iterator<Item = Pair> {
        let linked = if self.kind == Candidates::All {
            &[][..]
        } else {
            self.graph.links()
        };
        linked.iter().chain(&self.set_aside).copied()
    }

    /// Marks and lists the nodes, from `from` on, that are two steps from `x` or are its only partners.
    fn mark_listed(&self, x: Node, from: Node, marks: &mut [u8]) -> Vec<Node> {
        if let Some(newcomers) = self.only_partners(x) {
            for &y in newcomers {
                marks[y as usize] |= LISTED;
            }
            return newcomers.to_vec();
        }
        let successors = self.graph.successors();
        let mut near = Vec::new();
        for &z in &successors[x] {
            for &y in &successors.items()[successors.span_from(z, from)] {
                if marks[y as usize] & LISTED == 0 {
                    marks[y as usize] |= LISTED;
                    near.push(y);
                }
            }
        }
        near
    }

    /// Hands `visit` the candidates of `x` within `range`.
    pub fn visit<T>(&self, x: Node, range: Range<Node>, visit: impl FnOnce(&Targets) -> T) -> T {
        let mut marks = self.marks.borrow_mut();
        let barred = self.barred_from(x);
        for &y in &barred {
            marks[y as usize] |= BARRED;
        }
        let near = self
            .has_list(x)
            .then(|| self.mark_listed(x, range.start, &mut marks));
        let result = visit(&Targets {
            range,
            marks: &marks,
            wanted: if near.is_some() { LISTED } else { 0 },
            superset: near.as_deref().or(self.among()),
        });
        for y in barred.into_iter().chain(near.unwrap_or_default()) {
            marks[y as usize] &= FILTERED;
        }
        result
    }

    /// The candidates of `x` within `range`, ascending.
    pub fn list(&self, x: Node, range: Range<Node>) -> Vec<Node> {
        self.visit(x, range, |targets| targets.list())
    }

    /// Roughly how many steps a visit to `x` takes.
    pub fn work(&self, x: Node) -> f64 {
        if self.kind != Candidates::TwoHop {
            return 0.0;
        }
        let successors = self.graph.successors();
        successors[x]
            .iter()
            .map(|&z| successors.size(z) as f64)
            .sum()
    }

    /// How many candidates `x` has within `range`.
    pub fn count(&self, x: Node, range: Range<Node>) -> usize {
        if self.has_list(x) {
            return self.visit(x, range, |targets| targets.unordered().len());
        }
        range.len()
            - self
                .barred_from(x)
                .iter()
                .filter(|y| range.contains(y))
                .count()
    }

    /// How many candidates each source has.
    pub fn counts(&self) -> Result<Vec<u64>> {
        let work: f64 = self.graph.all_nodes().map(|x| self.work(x)).sum();
        if work > COUNTING_SHARE * limits::WORK {
            fail!(
                LimitExceeded,
                "This network has too many two-hop pairs to count. Leave out candidates."
            );
        }
        Ok(self
            .graph
            .per_node(|x| self.count(x, self.graph.targets(x)) as u64))
    }

    /// `size` different candidates (or all), uniformly, in order. `counts` is from [`Self::counts`].
    pub fn sample(&self, counts: &[u64], size: usize, rng: &mut Rng) -> Vec<Pair> {
        let ranks = sorted_sample(rng, counts.iter().sum(), size);
        let mut pairs = Vec::with_capacity(ranks.len());
        let mut before = 0;
        for (x, &count) in self.graph.all_nodes().zip(counts) {
            let rest = &ranks[pairs.len()..];
            let own = &rest[..rest.partition_point(|&rank| rank < before + count)];
            if !own.is_empty() {
                self.pick(
                    x,
                    own.iter().map(|&rank| (rank - before) as Node),
                    &mut pairs,
                );
            }
            before += count;
        }
        pairs
    }

    /// Appends the candidates of `x` that have the given ascending ranks.
    fn pick(&self, x: Node, ranks: impl Iterator<Item = Node>, pairs: &mut Vec<Pair>) {
        let range = self.graph.targets(x);
        if self.has_list(x) {
            let targets = self.list(x, range);
            return pairs.extend(ranks.map(|rank| (x, targets[rank as usize])));
        }
        let mut barred = self.barred_from(x);
        barred.retain(|y| range.contains(y));
        barred.sort_unstable();
        let mut passed = 0;
        for rank in ranks {
            while barred
                .get(passed as usize)
                .is_some_and(|&y| y <= range.start + rank + passed)
            {
                passed += 1;
            }
            pairs.push((x, range.start + rank + passed));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path() -> Rc<Graph> {
        Graph::of(&[(0, 1), (1, 2), (2, 3), (3, 4)])
    }

    #[test]
    fn a_sample_of_everything_is_what_the_set_contains() {
        for (kind, count) in [
            (Candidates::Unlinked, 5),
            (Candidates::TwoHop, 2),
            (Candidates::All, 9),
        ] {
            let set = CandidateSet::new(&path(), kind)
                .unwrap()
                .without(vec![(0, 2)]);
            let all = set.sample(
                &set.counts().unwrap(),
                100,
                &mut crate::random::stream(1, "test"),
            );
            assert_eq!(all.len(), count);
            assert!(all.is_sorted_by(|a, b| a < b) && all.iter().all(|&pair| set.contains(pair)));
        }
    }

    #[test]
    fn a_filter_holds_from_either_end_and_across_visits() {
        let filter = Filter {
            among: Some((0..5, vec![0, 1, 2, 4])),
            excluded_nodes: vec![1],
            excluded_pairs: vec![(0, 4)],
        };
        let set = CandidateSet::new(&path(), Candidates::Unlinked)
            .unwrap()
            .filtered(filter);
        assert_eq!(set.list(0, 0..5), [2]);
        assert_eq!(set.list(4, 0..5), [2]);
        assert_eq!(set.list(3, 0..5), [0]);
    }
}
