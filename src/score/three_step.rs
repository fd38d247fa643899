//! Walks x → u → v → y, each weighted by term(ku) · term(kv). A single pair meets in the middle:
//! two steps out from x, one step back from y.

use super::bounds::{ROUNDING, largest_scores};
use super::explanation::{Explanation, Term};
use super::local::NeighbourSum;
use super::{Costs, Explains, Row, Scorer, Scores, Shortcuts};
use crate::network::{Graph, Labels, Node, Pair};
use std::cell::Cell;
use std::rc::Rc;

/// Sums over the successors v of a node u.
#[derive(Clone, Copy, Default)]
struct Onward {
    /// Of term(kv).
    weight: f64,
    /// Of their own successors.
    walks: f64,
}

pub(crate) struct ThreeStep {
    graph: Rc<Graph>,
    terms: Vec<f64>,
    /// Σ term(ku) over x → u → v.
    two_steps: Rc<Scorer>,
    /// By node, once needed. A node that has not been asked about has no weight.
    onward: Vec<Cell<Onward>>,
}

impl ThreeStep {
    pub fn new(graph: &Rc<Graph>, term: fn(f64) -> f64) -> Self {
        let terms = graph.per_node(|z| term(graph.degree(z).max(1) as f64));
        let onward = vec![Cell::default(); graph.nodes];
        let two_steps = Scorer::new(graph, NeighbourSum::with_terms(graph, terms.clone()));
        Self {
            graph: graph.clone(),
            terms,
            two_steps,
            onward,
        }
    }

    /// The index `l3`.
    pub fn normalised(graph: &Rc<Graph>) -> Rc<Scorer> {
        Scorer::new(graph, Self::new(graph, |degree| 1.0 / degree.sqrt()))
    }

    fn onward(&self, u: Node) -> Onward {
        let mut onward = self.onward[u as usize].get();
        if onward.weight == 0.0 {
            let successors = self.graph.successors();
            for &v in &successors[u] {
                onward.weight += self.terms[v as usize];
                onward.walks += successors.size(v) as f64;
            }
            self.onward[u as usize].set(onward);
        }
        onward
    }

    fn each_last_stop(&self, (x, y): Pair, mut visit: impl FnMut(Node, f64)) {
        let reached = self.two_steps.row(x, 0);
        for &v in &self.graph.predecessors()[y] {
            visit(v, reached.get(v) * self.terms[v as usize]);
        }
    }
}

impl Scores for ThreeStep {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        let successors = self.graph.successors();
        for (v, amount) in self.two_steps.row(x, 0).entries() {
            let amount = amount * self.terms[v as usize];
            let targets = &successors.items()[successors.span_from(v, from)];
            row.add(targets.iter().map(|&y| (y, amount)));
        }
    }

    fn pair(&self, pair: Pair) -> Option<f64> {
        let mut sum = 0.0;
        self.each_last_stop(pair, |_, amount| sum += amount);
        Some(sum)
    }

    fn gather(&self, x: Node, targets: &[Node]) -> Option<Vec<f64>> {
        let predecessors = self.graph.predecessors();
        let steps: usize = targets.iter().map(|&y| predecessors.size(y)).sum();
        if steps as f64 > 2.0 * self.work(x) {
            return None;
        }
        let reached = self.two_steps.row(x, 0);
        let arriving = |&y: &Node| {
            predecessors[y]
                .iter()
                .fold(0.0, |sum, &v| sum + reached.get(v) * self.terms[v as usize])
        };
        Some(targets.iter().map(arriving).collect())
    }
}

impl Costs for ThreeStep {
    fn work(&self, x: Node) -> f64 {
        let walks: f64 = self.graph.successors()[x]
            .iter()
            .map(|&u| self.onward(u).walks)
            .sum();
        self.setup_work(x) + walks.min(self.graph.successors().items().len() as f64)
    }

    fn setup_work(&self, x: Node) -> f64 {
        self.two_steps.signal.work(x)
    }
}

impl Shortcuts for ThreeStep {
    /// A walk x → u → v → y has y = u only if the pair is a link.
    fn unlinked_bounds(&self) -> Option<Vec<f64>> {
        let onward = largest_scores(&self.two_steps)?;
        let through = |&u: &Node| self.terms[u as usize] * onward[u as usize];
        let bound = |x: Node| self.graph.successors()[x].iter().map(through).sum::<f64>();
        Some(self.graph.per_node(|x| ROUNDING * bound(x)))
    }

    fn bound(&self, x: Node) -> f64 {
        self.graph.successors()[x]
            .iter()
            .map(|&u| self.terms[u as usize] * self.onward(u).weight)
            .sum()
    }
}

impl Explains for ThreeStep {
    fn explain(&self, pair: Pair, labels: &Labels, explanation: &mut Explanation) {
        self.each_last_stop(pair, |v, amount| {
            if amount > 0.0 {
                let name = format!("arriving from {}", labels.name(v));
                explanation.terms.push(Term::new(name, amount));
            }
        });
    }
}

#[test]
fn a_path_is_discounted_by_the_degrees_of_its_stops() {
    // The one path from 0 to 3 stops at degrees 2 and 3.
    let scorer = ThreeStep::normalised(&Graph::of(&[(0, 1), (1, 2), (2, 3), (2, 4)]));
    assert!((scorer.pair((0, 3)) - 1.0 / f64::sqrt(6.0)).abs() < 1e-12);
    assert_eq!(scorer.row(0, 0).get(3), scorer.pair((0, 3)));
    assert_eq!(scorer.pair((0, 2)), 0.0);
}
