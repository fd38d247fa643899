//! Walks between the ends of a pair, from which many features are a line of arithmetic.

use super::distances::Distances;
use super::inputs::Inputs;

use super::walks::{LANES, LONGEST, Walks};
use crate::network::{Graph, Node};
use crate::score::Scorer;
use crate::score::three_step::ThreeStep;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// The distance between two components.
const NO_PATH: f32 = 255.0;

/// How far a feature needs walks to go.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Depth {
    /// From the indices alone.
    Three = 3,
    Five = 5,
    Seven = 7,
}

/// How close two nodes are. Direction counts only in `three_steps`.
#[derive(Clone, Default)]
pub(super) struct Closeness {
    /// At least 1.
    pub source_degree: f32,
    pub target_degree: f32,
    /// The indices `cn`, `ra` and `l3`.
    pub common: f32,
    pub allocation: f32,
    pub three_steps: f32,
    /// By length. This and the rest need a depth of five or more.
    pub walks: [f32; LONGEST + 1],
    /// At a depth of five, any more hops count as six.
    pub distance: f32,
    /// The square of the first turns two-step walks into a cosine, and of the second four-step walks.
    pub near_norm: f32,
    pub far_norm: f32,
}

struct LongWalks {
    walks: RefCell<Walks>,
    work: f64,
    depth: Depth,
    /// Each node's component.
    components: Rc<Vec<Node>>,
    distances: Option<RefCell<Distances>>,
    /// Per node, one over the fourth root of its walks of length 2, and of length 4, back to itself.
    norms: [Vec<f32>; 2],
}

impl LongWalks {
    fn new(inputs: &Inputs, depth: Depth) -> Self {
        let graph = &inputs.graph;
        let walks = Walks::new(graph, depth as usize);
        let norm = |sum: f32| {
            if sum > 0.0 {
                1.0 / sum.sqrt().sqrt()
            } else {
                0.0
            }
        };
        let norms = walks
            .returns()
            .map(|sums| sums.into_iter().map(norm).collect());
        Self {
            work: Walks::work(graph, depth as usize),
            depth,
            components: inputs.components(),
            distances: (depth == Depth::Seven).then(|| RefCell::new(Distances::new(graph.nodes))),
            walks: RefCell::new(walks),
            norms,
        }
    }
}

/// Measures [`Closeness`] in one graph.
pub(crate) struct Walker {
    graph: Rc<Graph>,
    common: Rc<Scorer>,
    pub allocation: Rc<Scorer>,
    pub three_steps: Rc<Scorer>,
    long: Option<LongWalks>,
    /// For [`Self::landing_chances`] between two sides, without long walks.
    random_steps: OnceCell<Rc<Scorer>>,
}

impl Walker {
    pub(super) fn new(inputs: &Inputs, depth: Depth) -> Self {
        Self {
            graph: inputs.graph.clone(),
            common: inputs.common_neighbours(),
            allocation: inputs.resource_allocation(),
            three_steps: ThreeStep::normalised(&inputs.graph),
            long: (depth > Depth::Three).then(|| LongWalks::new(inputs, depth)),
            random_steps: OnceCell::new(),
        }
    }

    /// Walks from up to [`LANES`] sources together, ahead of their rows.
    pub fn prepare(&self, sources: &[Node]) {
        if let Some(long) = &self.long {
            long.walks.borrow_mut().load(sources);
        }
    }

    /// Roughly how many steps a source costs before its first pair.
    pub fn work(&self, x: Node) -> f64 {
        match &self.long {
            Some(long) => long.work,
            None => self.three_steps.signal.setup_work(x),
        }
    }

    /// Calls `visit` with nodes that three steps from `x` may reach, and their weight. `x` must have been prepared.
    #[inline(always)]
    pub fn nearby(&self, x: Node, mut visit: impl FnMut(Node, f64)) {
        match &self.long {
            Some(long) => long
                .walks
                .borrow()
                .three_steps(x, self.graph.partners(x), visit),
            None => self
                .three_steps
                .row(x, 0)
                .entries()
                .for_each(|(y, weight)| visit(y, weight)),
        }
    }

    /// The same for nodes a little farther off, in a network so sparse that those may be the best.
    pub fn farther(&self, x: Node, visit: &mut dyn FnMut(Node, f64)) {
        if let Some(long) = self.long.as_ref().filter(|long| long.depth == Depth::Seven) {
            long.walks
                .borrow_mut()
                .five_steps(x, self.graph.partners(x), visit);
        }
    }

    /// Roughly how many steps that takes.
    pub fn nearby_work(&self, x: Node) -> f64 {
        self.long
            .as_ref()
            .map_or_else(|| self.three_steps.signal.work(x), |long| long.work)
    }

    /// The lengths of the random walks that [`Self::landing_chances`] counts.
    pub fn lengths(&self) -> &'static [usize] {
        match (self.graph.is_bipartite(), &self.long) {
            (true, _) => &[3],
            (false, None) => &[2],
            (false, Some(_)) => &[2, 3],
        }
    }

    /// The chance that a random walk from `x`, of one of those lengths, ends at each target. `x` must
    /// have been prepared.
    pub fn landing_chances(&self, x: Node, targets: &[Node]) -> Vec<f64> {
        let degree = |node: Node| self.graph.degree(node).max(1) as f64;
        let Some(long) = &self.long else {
            let random_steps = || {
                Scorer::new(
                    &self.graph,
                    ThreeStep::new(&self.graph, |degree| 1.0 / degree),
                )
            };
            let paths = if self.graph.is_bipartite() {
                self.random_steps.get_or_init(random_steps)
            } else {
                &self.allocation
            };
            return paths
                .gather(x, targets)
                .iter()
                .map(|sum| sum / degree(x))
                .collect();
        };
        let walks = long.walks.borrow();
        let lane = walks.lane(x).unwrap_or_default();
        let lengths = self.lengths();
        let arrival = |&y: &Node| {
            let sum: f32 = lengths
                .iter()
                .map(|&length| walks.weight(lane, length, y))
                .sum();
            f64::from(sum) * (degree(y) / degree(x)).sqrt() / lengths.len() as f64
        };
        targets.iter().map(arrival).collect()
    }

    pub(super) fn measure(&self, x: Node, targets: &[Node]) -> Vec<Closeness> {
        let degree = |node: Node| self.graph.degree(node).max(1) as f32;
        let mut pairs = vec![
            Closeness {
                source_degree: degree(x),
                ..Closeness::default()
            };
            targets.len()
        ];
        for (pair, &y) in pairs.iter_mut().zip(targets) {
            pair.target_degree = degree(y);
        }
        if !self.graph.is_bipartite() {
            let common = self.common.gather(x, targets);
            let allocation = self.allocation.gather(x, targets);
            for (at, pair) in pairs.iter_mut().enumerate() {
                pair.common = common[at] as f32;
                pair.allocation = allocation[at] as f32;
            }
        }
        if let Some(long) = &self.long {
            self.add_long_walks(long, x, targets, &mut pairs);
        }
        if self.long.is_none() || self.graph.is_directed() {
            for (pair, &paths) in pairs.iter_mut().zip(&*self.three_steps.gather(x, targets)) {
                pair.three_steps = paths as f32;
            }
        }
        pairs
    }

    fn add_long_walks(&self, long: &LongWalks, x: Node, targets: &[Node], pairs: &mut [Closeness]) {
        let mut walks = long.walks.borrow_mut();
        if walks.lane(x).is_none() {
            // Sources are usually asked for in order, and a full block costs no more than one.
            let first = x - x % LANES as Node;
            walks.load(
                &(first..self.graph.nodes as Node)
                    .take(LANES)
                    .collect::<Vec<_>>(),
            );
        }
        let lane = walks.lane(x).unwrap_or_default();
        let [near, far] = &long.norms;
        let beyond = f32::from(long.depth as u8 + 1);
        walks.each(lane, targets, |at, weights| {
            let (pair, y) = (&mut pairs[at], targets[at]);
            pair.walks = weights;
            pair.distance = match weights.iter().position(|&weight| weight > 0.0) {
                Some(length) => length as f32,
                None if long.components[x as usize] != long.components[y as usize] => NO_PATH,
                None => beyond,
            };
            pair.three_steps = pair.walks[3] * (pair.source_degree * pair.target_degree).sqrt();
            pair.near_norm = near[x as usize] * near[y as usize];
            pair.far_norm = far[x as usize] * far[y as usize];
        });
        if let Some(distances) = &long.distances {
            let places: Vec<usize> = (0..pairs.len())
                .filter(|&at| pairs[at].distance == beyond && targets[at] != x)
                .collect();
            let far_targets: Vec<Node> = places.iter().map(|&at| targets[at]).collect();
            for (at, hops) in
                places
                    .into_iter()
                    .zip(distances.borrow_mut().to(&self.graph, x, &far_targets))
            {
                pairs[at].distance = hops as f32;
            }
        }
    }
}
