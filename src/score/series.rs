//! Sums over walks of every length (Katz, rooted PageRank), for eight sources at a time.

use super::bounds::ROUNDING;
use super::explanation::{Explanation, Term};
use super::{Costs, Explains, Row, Scores, Shortcuts};
use crate::network::{Graph, Labels, Node, Pair};
use crate::vectors::{Lines, gather};
use std::cell::RefCell;
use std::rc::Rc;
use wide::f64x2;

const LANES: usize = 8;
type SeriesLanes = [f64x2; 4];
type Values = Lines<f64, f64x2>;

/// The series ends when its terms have shrunk by this factor.
const TOLERANCE: f64 = 1e-7;
/// Bounds on the longest walk that is counted, whatever the tolerance asks for.
const FEWEST_LENGTHS: usize = 20;
const MOST_LENGTHS: usize = 20_000;
/// Beyond this a sum means nothing, and must not become infinite.
const LARGEST_SCORE: f64 = 1e300;

/// The sums of all walks from up to [`LANES`] sources.
struct Block {
    sources: Vec<Node>,
    /// By target.
    sums: Values,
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
    expected: RefCell<Vec<Node>>,
}

/// Walks that are under way. Both lists are by node.
struct Front {
    /// What each node passes on in the next step.
    leaving: Values,
    /// What has arrived there so far.
    sums: Values,
}

#[inline(always)]
fn lanes(line: &SeriesLanes) -> &[f64; LANES] {
    bytemuck::cast_ref(line)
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
            expected: RefCell::default(),
        }
    }

    /// Lengthens every walk by a step, and adds what arrives at each node to `sums`.
    #[inline(never)]
    fn step(&self, leaving: &[SeriesLanes], next: &mut [SeriesLanes], sums: &mut [SeriesLanes]) {
        let predecessors = self.graph.predecessors();
        for (y, (next, sum)) in next.iter_mut().zip(sums).enumerate() {
            let [a, b, c, d] = gather(leaving, &predecessors[y as Node]);
            *sum = [sum[0] + a, sum[1] + b, sum[2] + c, sum[3] + d];
            let onward = f64x2::new([self.onward[y], self.onward[y]]);
            *next = [a * onward, b * onward, c * onward, d * onward];
        }
    }

    /// Walks of no length yet. Each of `starts` is a node and its lane.
    fn front(&self, starts: &mut dyn Iterator<Item = (Node, usize)>) -> Front {
        let mut leaving = Values::zeros(self.graph.nodes);
        for (x, lane) in starts {
            leaving.set(x, lane, self.onward[x as usize]);
        }
        let sums = Values::zeros(self.graph.nodes);
        Front { leaving, sums }
    }

    fn advance(&self, front: &mut Front, steps: usize) {
        let mut next = Values::zeros(self.graph.nodes);
        for _ in 0..steps {
            self.step(&front.leaving, &mut next, &mut front.sums);
            std::mem::swap(&mut front.leaving, &mut next);
        }
    }

    fn walk(&self, sources: &[Node], steps: usize) -> Front {
        let mut front = self.front(&mut sources.iter().copied().zip(0..));
        self.advance(&mut front, steps);
        front
    }

    /// The sources that are walked from together with `x`.
    fn companions(&self, x: Node) -> Vec<Node> {
        let expected = self.expected.take();
        if expected.contains(&x) {
            return expected;
        }
        let first = x - x % LANES as Node;
        (first..self.graph.nodes as Node).take(LANES).collect()
    }

    /// For each source, a bound on its unlinked pairs from the first `steps` of its walks.
    ///
    /// `all` holds the walks from every node at that point, and what they add later. Where a source's
    /// walks are nowhere more than some share of those, it adds no more than that share either.
    #[inline(never)]
    fn bounds_of(&self, sources: &[Node], steps: usize, all: &Front) -> Vec<f64> {
        let front = self.walk(sources, steps);
        let mut shares = [0.0; LANES];
        for (own, all) in front.leaving.iter().zip(all.leaving.iter()) {
            for (share, own) in shares.iter_mut().zip(lanes(own)) {
                if *own > *share * lanes(all)[0] {
                    *share = own / lanes(all)[0];
                }
            }
        }
        let bound = |(lane, &x): (usize, &Node)| {
            let mut linked = self.graph.successors()[x].iter().peekable();
            let mut most: f64 = 0.0;
            for (y, (own, later)) in (0..).zip(front.sums.iter().zip(all.sums.iter())) {
                if linked.next_if_eq(&&y).is_none() && y != x {
                    let sum = lanes(own)[lane] + shares[lane] * lanes(later)[0];
                    let score = sum * (self.scale)((x, y));
                    most = if score > most { score } else { most };
                }
            }
            ROUNDING * most
        };
        sources.iter().enumerate().map(bound).collect()
    }
}

impl Scores for Series {
    fn expect(&self, sources: &mut dyn Iterator<Item = Node>) {
        self.expected.replace(sources.take(LANES).collect());
    }

    fn row(&self, x: Node, from: Node, row: &mut Row) {
        let mut kept = self.block.borrow_mut();
        // The old block is freed before the new one is made.
        kept.take_if(|block| !block.sources.contains(&x));
        let block = kept.get_or_insert_with(|| {
            let sources = self.companions(x);
            let sums = self.walk(&sources, self.lengths).sums;
            Block { sources, sums }
        });
        let lane = block.sources.iter().position(|&source| source == x);
        let lane = lane.unwrap_or_default();
        row.add((from..self.graph.nodes as Node).map(|y| {
            let score = block.sums.get(y, lane) * (self.scale)((x, y));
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

impl Shortcuts for Series {
    fn unlinked_bounds(&self) -> Option<Vec<f64>> {
        /// The bounds take one step for so many of the whole series, and at least the fewest.
        const SAVING: usize = 10;
        const FEWEST_STEPS: usize = 4;
        /// With fewer nodes, most are an end of a best pair anyway.
        const FEWEST_NODES: usize = 400;
        let nodes = self.graph.nodes;
        if nodes < FEWEST_NODES || self.work(0) * nodes as f64 > crate::limits::WORK {
            return None;
        }
        let steps = (self.lengths / SAVING).max(FEWEST_STEPS);
        let mut all = self.front(&mut self.graph.all_nodes().map(|x| (x, 0)));
        self.advance(&mut all, steps);
        let mut later = Front {
            leaving: Values::zeros(nodes),
            sums: Values::zeros(nodes),
        };
        later.leaving.copy_from_slice(&all.leaving);
        self.advance(&mut later, self.lengths - steps);
        all.sums = later.sums;
        let sources: Vec<Node> = self.graph.all_nodes().collect();
        let blocks = sources.chunks(LANES);
        Some(
            blocks
                .flat_map(|block| self.bounds_of(block, steps, &all))
                .collect(),
        )
    }
}

impl Explains for Series {
    fn explain(&self, (x, y): Pair, _: &Labels, explanation: &mut Explanation) {
        /// Lengths up to this get a term each.
        const LISTED: usize = 6;
        let mut sums = [0.0; LISTED + 1];
        let mut front = self.walk(&[x], 0);
        for (before, sum) in sums.iter_mut().enumerate() {
            let steps = if before < LISTED {
                1
            } else {
                self.lengths - LISTED
            };
            self.advance(&mut front, steps);
            *sum = front.sums.get(y, 0) * (self.scale)((x, y));
            front.sums.set(y, 0, 0.0);
        }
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
