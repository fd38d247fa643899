//! Resource allocation over two steps that follow different orientations of a directed graph.

use crate::network::{Adjacency, Graph, Labels, Node, Pair};
use crate::score::explanation::Explanation;
use crate::score::{Costs, Explains, Row, Scores, Shortcuts};
use std::rc::Rc;

/// x → z in the first graph, then z → y in the second.
pub struct Turn {
    first: Rc<Graph>,
    second: Rc<Graph>,
}

impl Turn {
    pub fn new(first: &Rc<Graph>, second: &Rc<Graph>) -> Self {
        Self {
            first: first.clone(),
            second: second.clone(),
        }
    }

    fn term(&self, z: Node) -> f64 {
        1.0 / self.first.degree(z) as f64
    }
}

impl Scores for Turn {
    fn row(&self, x: Node, _: Node, row: &mut Row) {
        for &z in &self.first.successors()[x] {
            let term = self.term(z);
            row.add(self.second.successors()[z].iter().map(|&y| (y, term)));
        }
    }

    fn pair(&self, (x, y): Pair) -> Option<f64> {
        let stops = &self.first.successors()[x];
        let mut sum = 0.0;
        Adjacency::intersect(stops, &self.second.predecessors()[y], |at, _| {
            sum += self.term(stops[at])
        });
        Some(sum)
    }
}

impl Costs for Turn {
    fn work(&self, x: Node) -> f64 {
        self.first.successors()[x]
            .iter()
            .map(|&z| self.second.successors().size(z) as f64)
            .sum()
    }
}

impl Shortcuts for Turn {}

impl Explains for Turn {
    /// It is only ever a feature, and features are explained by the model that uses them.
    fn explain(&self, _: Pair, _: &Labels, _: &mut Explanation) {}
}

#[test]
fn each_step_follows_its_own_graph() {
    let first = Graph::of(&[(0, 1), (1, 3)]);
    let second = Graph::of(&[(1, 2), (0, 3)]);
    let scorer = super::Scorer::new(&first, Turn::new(&first, &second));
    assert_eq!(scorer.pair((0, 2)), 0.5);
    assert_eq!(scorer.row(0, 0).get(2), 0.5);
    assert_eq!(scorer.pair((0, 3)), 0.0);
}
