//! Which pairs are up for ranking: listing, counting and sampling them.

use super::Scorer;
use super::local::NeighbourSum;
use crate::error::Result;
use crate::limits;
use crate::network::{Graph, Node, Pair};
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

/// The candidates of one graph, less some pairs set aside.
pub(crate) struct Pool {
    pub graph: Rc<Graph>,
    pub kind: Candidates,
    /// Common-neighbour counts, if candidates must have one.
    two_hop: Option<Rc<Scorer>>,
    /// Sorted, and all of them otherwise candidates.
    set_aside: Vec<Pair>,
    /// Scratch, all false between visits.
    barred: RefCell<Vec<bool>>,
}

/// The candidates of one source.
pub(crate) struct Targets<'a> {
    pub range: Range<Node>,
    barred: &'a [bool],
    two_hop: Option<&'a super::Row>,
}

impl Targets<'_> {
    #[inline(always)]
    pub fn contains(&self, y: Node) -> bool {
        self.range.contains(&y)
            && !self.barred[y as usize]
            && self.two_hop.is_none_or(|row| row.get(y) > 0.0)
    }

    /// Ascending.
    pub fn list(&self) -> Vec<Node> {
        let Some(row) = self.two_hop else {
            return self.range.clone().filter(|&y| self.contains(y)).collect();
        };
        let mut targets: Vec<Node> = row
            .entries()
            .map(|(y, _)| y)
            .filter(|&y| self.contains(y))
            .collect();
        targets.sort_unstable();
        targets
    }
}

impl Pool {
    pub fn new(graph: &Rc<Graph>, kind: Candidates) -> Result<Self> {
        if kind == Candidates::TwoHop && graph.is_bipartite() {
            fail!(
                NotApplicable,
                "No cross pair of a bipartite network is two hops apart. Leave out candidates."
            );
        }
        let two_hop = (kind == Candidates::TwoHop)
            .then(|| Scorer::new(graph, NeighbourSum::new(graph, None, |_| 1.0)));
        Ok(Self {
            kind,
            two_hop,
            ..Self::all(graph)
        })
    }

    pub fn all(graph: &Rc<Graph>) -> Self {
        let barred = RefCell::new(vec![false; graph.nodes]);
        Self {
            graph: graph.clone(),
            kind: Candidates::All,
            two_hop: None,
            set_aside: Vec::new(),
            barred,
        }
    }

    pub fn contains(&self, pair: Pair) -> bool {
        (self.kind == Candidates::All || !self.graph.has_link(pair))
            && self
                .two_hop
                .as_ref()
                .is_none_or(|common| common.pair(pair) > 0.0)
            && self.set_aside.binary_search(&pair).is_err()
    }

    /// Takes some sorted candidates out, to leave the negatives.
    pub fn without(self, set_aside: Vec<Pair>) -> Self {
        Self { set_aside, ..self }
    }

    /// The nodes that `x` may not be paired with, whatever their distance.
    fn barred_from(&self, x: Node) -> impl Iterator<Item = Node> + Clone {
        let linked = if self.kind == Candidates::All {
            &[][..]
        } else {
            &self.graph.successors()[x]
        };
        let aside = &self.set_aside[self.set_aside.partition_point(|pair| pair.0 < x)..];
        linked
            .iter()
            .copied()
            .chain(
                aside
                    .iter()
                    .take_while(move |pair| pair.0 == x)
                    .map(|pair| pair.1),
            )
            .chain([x])
    }

    /// Every pair of the graph that is not a candidate. Not for two-hop candidates.
    pub fn excluded(&self) -> impl Iterator<Item = Pair> {
        let linked = if self.kind == Candidates::All {
            &[][..]
        } else {
            self.graph.links()
        };
        linked.iter().chain(&self.set_aside).copied()
    }

    /// Hands `visit` the candidates of `x` within `range`.
    pub fn visit<T>(&self, x: Node, range: Range<Node>, visit: impl FnOnce(&Targets) -> T) -> T {
        let mut barred = self.barred.borrow_mut();
        self.barred_from(x).for_each(|y| barred[y as usize] = true);
        let two_hop = self
            .two_hop
            .as_ref()
            .map(|common| common.row(x, range.start));
        let result = visit(&Targets {
            range,
            barred: &barred,
            two_hop: two_hop.as_deref(),
        });
        self.barred_from(x).for_each(|y| barred[y as usize] = false);
        result
    }

    /// Roughly how many steps a visit to `x` takes.
    pub fn work(&self, x: Node) -> f64 {
        self.two_hop
            .as_ref()
            .map_or(0.0, |common| common.signal.work(x))
    }

    fn count_from(&self, x: Node) -> u64 {
        let range = self.graph.targets(x);
        if self.two_hop.is_none() {
            return (range.len() - self.barred_from(x).filter(|y| range.contains(y)).count())
                as u64;
        }
        self.visit(x, range, |targets| {
            targets.two_hop.map_or(0, |row| {
                row.entries().filter(|&(y, _)| targets.contains(y)).count() as u64
            })
        })
    }

    /// How many candidates each source has.
    pub fn counts(&self) -> Result<Vec<u64>> {
        if self.graph.all_nodes().map(|x| self.work(x)).sum::<f64>() > limits::WORK / 10.0 {
            fail!(
                LimitExceeded,
                "This network has too many two-hop pairs to count. Leave out candidates."
            );
        }
        Ok(self.graph.all_nodes().map(|x| self.count_from(x)).collect())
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
        if self.two_hop.is_some() {
            let targets = self.visit(x, range, |targets| targets.list());
            return pairs.extend(ranks.map(|rank| (x, targets[rank as usize])));
        }
        let mut barred: Vec<Node> = self.barred_from(x).filter(|y| range.contains(y)).collect();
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
