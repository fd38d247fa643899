//! Resource allocation over two steps that follow different orientations of a directed graph.

use crate::network::{Adjacency, Graph, Labels, Node, Pair};
use crate::score::explanation::Explanation;
use crate::score::{Costs, Explains, Row, Scores, Shortcuts};
use std::rc::Rc;

/// x → z in the first graph, then z → y in the second.
pub struct Turn([Rc<Graph>; 2]);

impl Turn {
    pub fn new(first: &Rc<Graph>, second: &Rc<Graph>) -> Self {
        Self([first.clone(), second.clone()])
    }

    fn term(&self, z: Node) -> f64 {
        1.0 / self.0[0].degree(z) as f64
    }
}

impl Scores for Turn {
    fn row(&self, x: Node, _: Node, row: &mut Row) {
        for &z in &self.0[0].successors()[x] {
            row.add(self.0[1].successors()[z].iter().map(|&y| (y, self.term(z))));
        }
    }

    fn pair(&self, (x, y): Pair) -> Option<f64> {
        let (stops, mut sum) = (&self.0[0].successors()[x], 0.0);
        Adjacency::intersect(stops, &self.0[1].predecessors()[y], |at, _| {
            sum += self.term(stops[at])
        });
        Some(sum)
    }
}

impl Costs for Turn {
    fn work(&self, x: Node) -> f64 {
        self.0[0].successors()[x]
            .iter()
            .map(|&z| self.0[1].successors().size(z) as f64)
            .sum()
    }
}

impl Shortcuts for Turn {}

impl Explains for Turn {
    /// It is only ever a feature, and features are explained by the model that uses them.
    fn explain(&self, _: Pair, _: &Labels, _: &mut Explanation) {}
}
