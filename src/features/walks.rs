//! Degree-normalised walks and distances from sixteen sources at a time, one to a SIMD lane.
//!
//! With S = D^-1/2 A D^-1/2, the walks of length l from x to y are S^l[x, y], which is symmetric.
//! Direction is ignored. Memory is linear in the nodes.

use crate::network::{Graph, Node};
use crate::score::Row;
use crate::score::series::gather;
use crate::vectors::splat;
use std::rc::Rc;
use wide::f32x4;

pub const LANES: usize = 16;
pub const LONGEST: usize = 7;
/// The distance of nodes with no path between them, or none shorter than this.
const UNREACHED: u8 = u8::MAX;

type Lanes = [f32x4; 4];
const ZERO: Lanes = [f32x4::ZERO; 4];

pub struct Walks {
    graph: Rc<Graph>,
    /// 1 / √degree.
    pub scales: Vec<f32>,
    sources: Vec<Node>,
    /// Per length from 0: S^l[source, y] · `scales[y]`, which is what the next step adds up.
    levels: Vec<Vec<Lanes>>,
    distances: Vec<[u8; LANES]>,
}

impl Walks {
    pub fn new(graph: &Rc<Graph>) -> Self {
        let scales = graph
            .all_nodes()
            .map(|x| 1.0 / (graph.degree(x).max(1) as f32).sqrt())
            .collect();
        let levels = vec![vec![ZERO; graph.nodes]; LONGEST + 1];
        Self {
            graph: graph.clone(),
            scales,
            sources: Vec::new(),
            levels,
            distances: Vec::new(),
        }
    }

    /// Roughly how many steps one source takes in a full block.
    pub fn work(graph: &Graph) -> f64 {
        /// Measured: all lengths and the distances, shared among the lanes.
        const PER_NEIGHBOUR: f64 = 1.25;
        const PER_NODE: f64 = 8.0;
        PER_NEIGHBOUR * graph.neighbours().items().len() as f64 + PER_NODE * graph.nodes as f64
    }

    pub fn lane(&self, x: Node) -> Option<usize> {
        self.sources.iter().position(|&source| source == x)
    }

    /// Breadth-first search from all sources at once, with one bit a source.
    fn measure_distances(&mut self) {
        let n = self.graph.nodes;
        self.distances.clear();
        self.distances.resize(n, [UNREACHED; LANES]);
        let mut seen = vec![0u16; n];
        let mut arriving = vec![0u16; n];
        let mut frontier: Vec<(Node, u16)> = self
            .sources
            .iter()
            .zip(0..)
            .map(|(&x, lane)| (x, 1 << lane))
            .collect();
        let mut touched = Vec::new();
        for distance in 0..UNREACHED {
            for &(x, mut lanes) in &frontier {
                seen[x as usize] |= lanes;
                while lanes != 0 {
                    self.distances[x as usize][lanes.trailing_zeros() as usize] = distance;
                    lanes &= lanes - 1;
                }
            }
            for (x, lanes) in frontier.drain(..) {
                for &y in &self.graph.neighbours()[x] {
                    if arriving[y as usize] == 0 {
                        touched.push(y);
                    }
                    arriving[y as usize] |= lanes;
                }
            }
            for y in touched.drain(..) {
                let first_visits = std::mem::take(&mut arriving[y as usize]) & !seen[y as usize];
                if first_visits != 0 {
                    frontier.push((y, first_visits));
                }
            }
        }
    }

    /// Walks from up to [`LANES`] different sources, unless they are all loaded already.
    pub fn load(&mut self, sources: &[Node]) {
        if sources.iter().all(|&x| self.lane(x).is_some()) {
            return;
        }
        self.sources = sources.to_vec();
        self.measure_distances();
        self.levels[0].fill(ZERO);
        for (lane, &x) in sources.iter().enumerate() {
            let mut four = [0.0; 4];
            four[lane % 4] = self.scales[x as usize];
            self.levels[0][x as usize][lane / 4] = four.into();
        }
        let nearest: Vec<u8> = self
            .distances
            .iter()
            .map(|lanes| lanes.iter().copied().fold(UNREACHED, u8::min))
            .collect();
        for length in 1..=LONGEST {
            let (shorter, longer) = self.levels.split_at_mut(length);
            for (y, level) in longer[0].iter_mut().enumerate() {
                *level = ZERO;
                if usize::from(nearest[y]) <= length {
                    let share = splat(self.scales[y] * self.scales[y]);
                    let [a, b, c, d] =
                        gather(&shorter[length - 1], &self.graph.neighbours()[y as Node]);
                    *level = [a * share, b * share, c * share, d * share];
                }
            }
        }
    }

    /// S^length from a lane's source to `y`, by length from 2 on.
    #[inline]
    pub fn weights(&self, lane: usize, y: Node) -> [f32; LONGEST + 1] {
        let root_degree = 1.0 / self.scales[y as usize];
        let mut weights = [0.0; LONGEST + 1];
        for (weight, level) in weights.iter_mut().zip(&self.levels).skip(2) {
            *weight = level[y as usize][lane / 4].as_array_ref()[lane % 4] * root_degree;
        }
        weights
    }

    #[inline]
    pub fn distance(&self, lane: usize, y: Node) -> f32 {
        self.distances[y as usize][lane].into()
    }

    /// Each node's walks of length 2 and 4 back to itself, which turn walks into cosines.
    pub fn returns(&self) -> Vec<[f32; 2]> {
        let neighbours = self.graph.neighbours();
        let mut row = Row::default();
        let share = |z: Node| f64::from(self.scales[z as usize]).powi(2);
        self.graph.per_node(|x| {
            row.reset(self.graph.nodes);
            for &z in &neighbours[x] {
                row.add(neighbours[z].iter().map(|&y| (y, share(z))));
            }
            let two_steps = row.get(x);
            // Four steps back to x are two steps out to some y, and two back.
            let four_steps: f64 = row.entries().map(|(y, sum)| sum * sum * share(y)).sum();
            [two_steps, four_steps].map(|sum| (sum * share(x)) as f32)
        })
    }
}

#[test]
fn walks_and_distances_on_a_path() {
    let mut walks = Walks::new(&Graph::of(&[(0, 1), (1, 2), (3, 4)]));
    walks.load(&[0]);
    assert_eq!(walks.distance(0, 2), 2.0);
    assert_eq!(walks.distance(0, 3), f32::from(UNREACHED));
    // Each of the two steps weighs 1 / √2.
    assert!((walks.weights(0, 2)[2] - 0.5).abs() < 1e-6);
    assert_eq!(walks.weights(0, 2)[3], 0.0);
}
