//! Sums over walks of every length (Katz, rooted PageRank), for eight sources at a time.

use super::explanation::{Explanation, Term};
use super::{Costs, Explains, Row, Scores, Shortcuts};
use crate::network::{Graph, Labels, Node, Pair};
use std::cell::RefCell;
use std::ops::AddAssign;
use std::rc::Rc;
use wide::f64x2;

const LANES: usize = 8;
type Lanes = [f64x2; 4];
const ZERO: Lanes = [f64x2::ZERO; 4];

/// The series ends when its terms have shrunk by this factor.
const TOLERANCE: f64 = 1e-7;

/// Adds up the values at some nodes. This is the inner loop of every walk.
#[inline(always)]
pub(crate) fn gather<T: Copy + Default + AddAssign>(values: &[[T; 4]], nodes: &[Node]) -> [T; 4] {
    let [mut a, mut b, mut c, mut d] = [T::default(); 4];
    for &node in nodes {
        let value = &values[node as usize];
        a += value[0];
        b += value[1];
        c += value[2];
        d += value[3];
    }
    [a, b, c, d]
}

/// Each step from node z multiplies a walk's weight by `onward[z]`.
pub(crate) struct Series {
    graph: Rc<Graph>,
    onward: Vec<f64>,
    lengths: usize,
    /// Turns the sum from x to y into their score.
    scale: Box<dyn Fn(Pair) -> f64>,
    /// The first source of the last block, and its sums.
    block: RefCell<Option<(Node, Vec<Lanes>)>>,
}

fn lane(lanes: &Lanes, x: Node) -> f64 {
    lanes[x as usize % LANES / 2].to_array()[x as usize % 2]
}

fn lengths_needed(ratio: f64) -> usize {
    ((libm::log(TOLERANCE) / libm::log(ratio)).ceil() as usize).clamp(20, 20_000)
}

/// For each node, the weight of all walks from it, the empty one included.
pub(crate) fn total_weights(graph: &Graph, onward: &[f64], ratio: f64) -> Vec<f64> {
    let mut totals = vec![1.0; graph.nodes];
    for _ in 0..lengths_needed(ratio) {
        let further = |x: Node| {
            graph.successors()[x]
                .iter()
                .map(|&y| totals[y as usize])
                .sum::<f64>()
        };
        totals = graph
            .all_nodes()
            .map(|x| 1.0 + onward[x as usize] * further(x))
            .collect();
    }
    totals
}

impl Series {
    /// `ratio`, below 1, is how much smaller each length's term is than the last in the long run.
    pub fn new(
        graph: &Rc<Graph>,
        onward: Vec<f64>,
        ratio: f64,
        scale: impl Fn(Pair) -> f64 + 'static,
    ) -> Self {
        let lengths = lengths_needed(ratio);
        Self {
            graph: graph.clone(),
            onward,
            lengths,
            scale: Box::new(scale),
            block: RefCell::default(),
        }
    }

    /// Hands `arrive` the weight of the walks of each length from the block of `x` to each node.
    fn walk(&self, x: Node, mut arrive: impl FnMut(usize, Node, &Lanes)) {
        let first = x as usize / LANES * LANES;
        let (mut leaving, mut next) = (vec![ZERO; self.graph.nodes], vec![ZERO; self.graph.nodes]);
        for source in first..(first + LANES).min(self.graph.nodes) {
            let mut pair = [0.0; 2];
            pair[source % 2] = self.onward[source];
            leaving[source][source % LANES / 2] = pair.into();
        }
        for length in 1..=self.lengths {
            for y in self.graph.all_nodes() {
                let arriving = gather(&leaving, &self.graph.predecessors()[y]);
                arrive(length, y, &arriving);
                next[y as usize] = arriving.map(|weight| weight * self.onward[y as usize]);
            }
            std::mem::swap(&mut leaving, &mut next);
        }
    }
}

impl Scores for Series {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        let (mut block, first) = (self.block.borrow_mut(), x - x % LANES as Node);
        block.take_if(|block| block.0 != first);
        let (_, sums) = block.get_or_insert_with(|| {
            let mut sums = vec![ZERO; self.graph.nodes];
            self.walk(x, |_, y, arriving| {
                sums[y as usize]
                    .iter_mut()
                    .zip(arriving)
                    .for_each(|(sum, &more)| *sum += more)
            });
            (first, sums)
        });
        // Beyond this a sum means nothing, and must not become infinite.
        row.add((from..self.graph.nodes as Node).map(|y| {
            (
                y,
                (lane(&sums[y as usize], x) * (self.scale)((x, y))).min(1e300),
            )
        }));
    }
}

impl Costs for Series {
    fn work(&self, _: Node) -> f64 {
        self.lengths as f64 * (self.graph.successors().items().len() + 4 * self.graph.nodes) as f64
            / 4.0
    }

    fn setup_work(&self, x: Node) -> f64 {
        self.work(x)
    }
}

impl Shortcuts for Series {}

impl Explains for Series {
    fn explain(&self, (x, y): Pair, _: &Labels, explanation: &mut Explanation) {
        const LISTED: usize = 6;
        let mut sums = [0.0; LISTED + 1];
        self.walk(x, |length, node, arriving| {
            if node == y {
                sums[(length - 1).min(LISTED)] += lane(arriving, x) * (self.scale)((x, y));
            }
        });
        let name = |length: usize| {
            if length > LISTED {
                "longer walks".into()
            } else {
                format!("walks of length {length}")
            }
        };
        explanation.terms.extend(
            (1..)
                .zip(sums)
                .map(|(length, sum)| Term::new(name(length), sum)),
        );
    }
}

/// An upper bound on the adjacency matrix's largest eigenvalue, and close to it: Collatz and
/// Wielandt's, after power iteration on A + I.
pub(crate) fn spectral_radius(graph: &Graph) -> f64 {
    let (mut vector, mut bound) = (vec![1.0; graph.nodes], f64::INFINITY);
    for _ in 0..100 {
        let times = |x: Node| {
            graph.successors()[x]
                .iter()
                .fold(vector[x as usize], |sum, &y| sum + vector[y as usize])
        };
        let next: Vec<f64> = graph.all_nodes().map(times).collect();
        bound = bound.min(
            next.iter()
                .zip(&vector)
                .map(|(after, before)| after / before)
                .fold(1.0, f64::max),
        );
        vector = next
            .into_iter()
            .map(|value| (value / bound).max(1e-200))
            .collect();
    }
    bound - 1.0
}
