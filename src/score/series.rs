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
/// Bounds on the longest walk that is counted, whatever the tolerance asks for.
const FEWEST_LENGTHS: usize = 20;
const MOST_LENGTHS: usize = 20_000;
/// Beyond this a sum means nothing, and must not become infinite.
const LARGEST_SCORE: f64 = 1e300;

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

/// The sums of all walks from [`LANES`] consecutive sources.
struct Block {
    first_source: Node,
    /// By target.
    sums: Vec<Lanes>,
}

/// Each step from node z multiplies a walk's weight by `onward[z]`.
pub(crate) struct Series {
    graph: Rc<Graph>,
    onward: Vec<f64>,
    lengths: usize,
    /// Turns the sum from x to y into their score.
    scale: Box<dyn Fn(Pair) -> f64>,
    /// The last one computed.
    block: RefCell<Option<Block>>,
}

fn lane(lanes: &Lanes, x: Node) -> f64 {
    lanes[x as usize % LANES / 2].to_array()[x as usize % 2]
}

fn lengths_needed(ratio: f64) -> usize {
    let lengths = (libm::log(TOLERANCE) / libm::log(ratio)).ceil() as usize;
    lengths.clamp(FEWEST_LENGTHS, MOST_LENGTHS)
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

    /// Lengthens every walk by a step, and adds what arrives at each node to `sums`.
    #[inline(never)]
    fn step(&self, leaving: &[Lanes], next: &mut [Lanes], sums: &mut [Lanes]) {
        let predecessors = self.graph.predecessors();
        for (y, (next, sum)) in next.iter_mut().zip(sums).enumerate() {
            let [a, b, c, d] = gather(leaving, &predecessors[y as Node]);
            *sum = [sum[0] + a, sum[1] + b, sum[2] + c, sum[3] + d];
            let onward = f64x2::new([self.onward[y], self.onward[y]]);
            *next = [a * onward, b * onward, c * onward, d * onward];
        }
    }

    /// The weight of all walks from the block of `x` to each node. `watch` sees the sums after each length.
    fn walk(&self, x: Node, watch: &mut dyn FnMut(usize, &mut [Lanes])) -> Vec<Lanes> {
        let first = x as usize / LANES * LANES;
        let mut leaving = vec![ZERO; self.graph.nodes];
        let mut next = vec![ZERO; self.graph.nodes];
        let mut sums = vec![ZERO; self.graph.nodes];
        for source in first..(first + LANES).min(self.graph.nodes) {
            let mut pair = [0.0; 2];
            pair[source % 2] = self.onward[source];
            leaving[source][source % LANES / 2] = pair.into();
        }
        for length in 1..=self.lengths {
            self.step(&leaving, &mut next, &mut sums);
            watch(length, &mut sums);
            std::mem::swap(&mut leaving, &mut next);
        }
        sums
    }

    fn block_from(&self, first_source: Node) -> Block {
        let sums = self.walk(first_source, &mut |_, _| {});
        Block { first_source, sums }
    }
}

impl Scores for Series {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        let first_source = x - x % LANES as Node;
        let mut kept = self.block.borrow_mut();
        // The old block is freed before the new one is made.
        kept.take_if(|block| block.first_source != first_source);
        let block = kept.get_or_insert_with(|| self.block_from(first_source));
        row.add((from..self.graph.nodes as Node).map(|y| {
            let score = lane(&block.sums[y as usize], x) * (self.scale)((x, y));
            (y, score.min(LARGEST_SCORE))
        }));
    }
}

impl Costs for Series {
    fn work(&self, _: Node) -> f64 {
        /// A node costs as much as this many links.
        const LINKS_PER_NODE: usize = 4;
        /// How much cheaper a source is for sharing its pass with the rest of its block.
        const SHARING: f64 = 4.0;
        let pass = self.graph.successors().items().len() + LINKS_PER_NODE * self.graph.nodes;
        self.lengths as f64 * pass as f64 / SHARING
    }

    fn setup_work(&self, x: Node) -> f64 {
        self.work(x)
    }
}

impl Shortcuts for Series {}

impl Explains for Series {
    fn explain(&self, (x, y): Pair, _: &Labels, explanation: &mut Explanation) {
        /// Lengths up to this get a term each.
        const LISTED: usize = 6;
        let mut sums = [0.0; LISTED + 1];
        self.walk(x, &mut |length, arrived| {
            let arriving = std::mem::replace(&mut arrived[y as usize], ZERO);
            sums[(length - 1).min(LISTED)] += lane(&arriving, x) * (self.scale)((x, y));
        });
        for (length, sum) in (1..).zip(sums) {
            let name = if length > LISTED {
                "longer walks".into()
            } else {
                format!("walks of length {length}")
            };
            explanation.terms.push(Term::new(name, sum));
        }
    }
}

/// An upper bound on the adjacency matrix's largest eigenvalue, and close to it: Collatz and
/// Wielandt's, after power iteration on A + I.
pub(crate) fn spectral_radius(graph: &Graph) -> f64 {
    const ROUNDS: usize = 100;
    /// The bound divides by each entry, so none may fade to 0.
    const LEAST_ENTRY: f64 = 1e-200;
    let mut vector = vec![1.0; graph.nodes];
    let mut bound = f64::INFINITY;
    for _ in 0..ROUNDS {
        let times = |x: Node| {
            graph.successors()[x]
                .iter()
                .fold(vector[x as usize], |sum, &y| sum + vector[y as usize])
        };
        let next: Vec<f64> = graph.all_nodes().map(times).collect();
        let growths = next
            .iter()
            .zip(&vector)
            .map(|(after, before)| after / before);
        bound = bound.min(growths.fold(1.0, f64::max));
        vector = next
            .into_iter()
            .map(|value| (value / bound).max(LEAST_ENTRY))
            .collect();
    }
    bound - 1.0
}

#[test]
fn walks_along_one_link_are_a_geometric_series() {
    // Only odd lengths arrive: 1/2 + 1/8 + 1/32 and so on.
    let graph = Graph::of(&[(0, 1)]);
    let katz = super::Scorer::new(&graph, Series::new(&graph, vec![0.5; 2], 0.5, |_| 1.0));
    assert!((katz.pair((0, 1)) - 2.0 / 3.0).abs() < 1e-6);
}

#[test]
fn a_stars_spectral_radius_is_the_root_of_its_degree() {
    let star = Graph::of(&[(0, 1), (0, 2), (0, 3), (0, 4)]);
    assert!((spectral_radius(&star) - 2.0).abs() < 1e-9);
}
