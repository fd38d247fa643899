//! Walks between the ends of a pair, from which many features are a line of arithmetic.

use super::inputs::{Carried, Inputs, Kept};
use super::walks::{LANES, LONGEST, Walks};
use crate::network::{Graph, Node};
use crate::score::Scorer;
use crate::score::three_step::ThreeStep;
use std::cell::RefCell;
use std::rc::Rc;

/// The names under which the norms are kept.
const NORMS: [&str; 2] = ["near norms", "far norms"];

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
    /// By length, from 2 on. This and the rest need long walks.
    pub walks: [f32; LONGEST + 1],
    pub distance: f32,
    /// The square of the first turns two-step walks into a cosine, and of the second four-step walks.
    pub near_norm: f32,
    pub far_norm: f32,
}

struct LongWalks {
    walks: RefCell<Walks>,
    /// Per node, one over the fourth root of its walks of length 2, and of length 4, back to itself.
    norms: [Rc<[f32]>; 2],
}

impl LongWalks {
    fn new(graph: &Rc<Graph>, carried: Option<&Carried>, kept: &mut Kept) -> Self {
        let walks = Walks::new(graph);
        let norms = match NORMS.map(|name| carried?.per_node(name)) {
            [Some(near), Some(far)] => [near, far],
            _ => {
                let returns = walks.returns();
                let norm = |sum: f32| {
                    if sum > 0.0 {
                        1.0 / sum.sqrt().sqrt()
                    } else {
                        0.0
                    }
                };
                [0, 1].map(|length| returns.iter().map(|sums| norm(sums[length])).collect())
            }
        };
        for (name, values) in NORMS.into_iter().zip(&norms) {
            kept.per_node.insert(name.into(), values.clone());
        }
        Self {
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
}

impl Walker {
    pub(super) fn new(
        inputs: &Inputs,
        long_walks: bool,
        carried: Option<&Carried>,
        kept: &mut Kept,
    ) -> Self {
        Self {
            graph: inputs.graph.clone(),
            common: inputs.common_neighbours(),
            allocation: inputs.resource_allocation(),
            three_steps: ThreeStep::normalised(&inputs.graph),
            long: long_walks.then(|| LongWalks::new(&inputs.graph, carried, kept)),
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
        match self.long {
            Some(_) => Walks::work(&self.graph),
            None => self.three_steps.signal.setup_work(x),
        }
    }

    /// A cheap guess at how likely each nearby node is to be linked to `x`, which must have been prepared.
    pub fn nearby(&self, x: Node) -> Vec<(Node, f32)> {
        let Some(long) = &self.long else {
            let index = if self.graph.is_bipartite() {
                &self.three_steps
            } else {
                &self.allocation
            };
            return index
                .row(x, 0)
                .entries()
                .map(|(y, score)| (y, score as f32))
                .collect();
        };
        let walks = long.walks.borrow();
        let lane = walks.lane(x).unwrap_or_default();
        let mut nearby = Vec::new();
        for y in self.graph.partners(x) {
            if walks.distance(lane, y) <= 3.0 {
                let weights = walks.weights(lane, y);
                nearby.push((y, (weights[2] + weights[3]) / walks.scales[y as usize]));
            }
        }
        nearby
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
        for (pair, &y) in pairs.iter_mut().zip(targets) {
            pair.walks = walks.weights(lane, y);
            pair.distance = walks.distance(lane, y);
            pair.three_steps = pair.walks[3] * (pair.source_degree * pair.target_degree).sqrt();
            pair.near_norm = near[x as usize] * near[y as usize];
            pair.far_norm = far[x as usize] * far[y as usize];
        }
    }
}
