//! Walks x → u → v → y, each weighted by term(ku) · term(kv). A single pair meets in the middle:
//! two steps out from x, one step back from y.

use super::explanation::{Explanation, Term};
use super::local::NeighbourSum;
use super::{Costs, Explains, Row, Scorer, Scores, Shortcuts};
use crate::network::{Graph, Labels, Node, Pair};
use std::rc::Rc;

pub(crate) struct ThreeStep {
    graph: Rc<Graph>,
    terms: Vec<f64>,
    /// Σ term(ku) over x → u → v.
    two_steps: Rc<Scorer>,
    /// For each u, sums over its successors v: of term(kv), and of their successors.
    onward: Vec<[f64; 2]>,
}

impl ThreeStep {
    pub fn new(graph: &Rc<Graph>, term: fn(f64) -> f64) -> Self {
        let terms: Vec<f64> = graph
            .all_nodes()
            .map(|z| term(graph.degree(z).max(1) as f64))
            .collect();
        let successors = graph.successors();
        let add = |[weight, steps]: [f64; 2], &v: &Node| {
            [
                weight + terms[v as usize],
                steps + successors.size(v) as f64,
            ]
        };
        let onward = graph
            .all_nodes()
            .map(|u| successors[u].iter().fold([0.0; 2], add))
            .collect();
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

    fn each_last_stop(&self, (x, y): Pair, mut visit: impl FnMut(Node, f64)) {
        let reached = self.two_steps.row(x, 0);
        self.graph.predecessors()[y]
            .iter()
            .for_each(|&v| visit(v, reached.get(v) * self.terms[v as usize]));
    }
}

impl Scores for ThreeStep {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        let successors = self.graph.successors();
        for (v, amount) in self.two_steps.row(x, 0).entries() {
            let amount = amount * self.terms[v as usize];
            row.add(
                successors.items()[successors.span_from(v, from)]
                    .iter()
                    .map(|&y| (y, amount)),
            );
        }
    }

    fn pair(&self, pair: Pair) -> Option<f64> {
        let mut sum = 0.0;
        self.each_last_stop(pair, |_, amount| sum += amount);
        Some(sum)
    }
}

impl Costs for ThreeStep {
    fn work(&self, x: Node) -> f64 {
        let walks: f64 = self.graph.successors()[x]
            .iter()
            .map(|&u| self.onward[u as usize][1])
            .sum();
        self.setup_work(x) + walks.min(self.graph.successors().items().len() as f64)
    }

    fn setup_work(&self, x: Node) -> f64 {
        self.two_steps.signal.work(x)
    }
}

impl Shortcuts for ThreeStep {
    fn bound(&self, x: Node) -> f64 {
        self.graph.successors()[x]
            .iter()
            .map(|&u| self.terms[u as usize] * self.onward[u as usize][0])
            .sum()
    }
}

impl Explains for ThreeStep {
    fn explain(&self, pair: Pair, labels: &Labels, explanation: &mut Explanation) {
        self.each_last_stop(pair, |v, amount| {
            explanation.terms.extend(
                (amount > 0.0)
                    .then(|| Term::new(format!("arriving from {}", labels.name(v)), amount)),
            );
        });
    }
}
