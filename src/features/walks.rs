//! Degree-normalised walks from sixteen sources at a time, one to a SIMD lane.
//!
//! With S = D^-1/2 A D^-1/2, the walks of length l from x to y are S^l[x, y], which is symmetric.
//! Direction is ignored. A step spreads from the nodes reached so far while those are few, and the
//! last is taken only into the targets that are asked for. Every route adds in the same order, so a
//! value does not depend on the other sources of its block.

use crate::network::{Graph, Node};
use crate::score::Row;
use crate::vectors::{Lines, gather, splat};
use std::ops::Range;
use std::rc::Rc;
use wide::f32x4;

pub const LANES: usize = 16;
/// The longest walks of any feature.
pub const LONGEST: usize = 7;
/// Spreading along a link costs about this many times as much as gathering along it.
const SPREADING_COST: usize = 2;
const BITS: usize = u64::BITS as usize;

type SourceLanes = [f32x4; 4];
const ZERO: SourceLanes = [f32x4::ZERO; 4];

#[inline(always)]
fn scaled([a, b, c, d]: SourceLanes, factor: f32) -> SourceLanes {
    let factor = splat(factor);
    [a * factor, b * factor, c * factor, d * factor]
}

#[inline(always)]
fn added(a: SourceLanes, b: SourceLanes) -> SourceLanes {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]]
}

/// Assigning zeros would become a call out of WebAssembly for each node.
#[inline(always)]
fn empty(line: &mut SourceLanes) {
    *line = scaled(*line, 0.0);
}

#[inline(always)]
fn lanes_of(line: &SourceLanes) -> &[f32; LANES] {
    bytemuck::cast_ref(line)
}

/// For one length: S^l[source, y] / √degree of y, which is what the next step adds up.
struct WalkLevel {
    values: Lines<f32, f32x4>,
    /// The nodes that may have a value, ascending. `None` stands for all.
    reached: Option<Vec<Node>>,
}

impl WalkLevel {
    fn new(nodes: usize) -> Self {
        Self {
            values: Lines::zeros(nodes),
            reached: Some(Vec::new()),
        }
    }

    fn clear(&mut self) {
        match self.reached.take() {
            Some(reached) => {
                let values = &mut self.values[..];
                for y in reached {
                    empty(&mut values[y as usize]);
                }
            }
            None => self.values.clear(),
        }
    }

    #[inline(always)]
    fn get(&self, lane: usize, y: Node) -> f32 {
        self.values.get(y, lane)
    }

    #[inline(never)]
    fn gather_from(&mut self, shorter: &Self, graph: &Graph, shares: &[f32], side: Range<Node>) {
        let neighbours = graph.neighbours();
        let (start, end) = (side.start as usize, side.end as usize);
        bytemuck::fill_zeroes(&mut self.values[..start]);
        bytemuck::fill_zeroes(&mut self.values[end..]);
        let shorter = &shorter.values[..];
        let values = self.values[start..end].iter_mut().zip(&shares[start..end]);
        for (y, (value, &share)) in side.zip(values) {
            *value = scaled(gather(shorter, &neighbours[y]), share);
        }
        self.reached = None;
    }

    #[inline(never)]
    fn spread_from(&mut self, shorter: &Self, from: &[Node], graph: &Graph, shares: &[f32]) {
        self.clear();
        let neighbours = graph.neighbours();
        let (values, shorter) = (&mut self.values[..], &shorter.values[..]);
        let mut marks = vec![0u64; graph.nodes.div_ceil(BITS)];
        for &x in from {
            let amounts = shorter[x as usize];
            for &y in &neighbours[x] {
                values[y as usize] = added(values[y as usize], amounts);
                marks[y as usize / BITS] |= 1 << (y as usize % BITS);
            }
        }
        let mut reached = Vec::with_capacity(2 * from.len());
        for (word, mut bits) in marks.into_iter().enumerate() {
            while bits != 0 {
                let y = word * BITS + bits.trailing_zeros() as usize;
                values[y] = scaled(values[y], shares[y]);
                reached.push(y as Node);
                bits &= bits - 1;
            }
        }
        self.reached = Some(reached);
    }

    /// No walk can end outside `side`.
    fn step_from(&mut self, shorter: &Self, graph: &Graph, shares: &[f32], side: Range<Node>) {
        let sides = if side.len() < graph.nodes { 2 } else { 1 };
        let is_few = |reached: &&Vec<Node>| {
            let links: usize = reached.iter().map(|&x| graph.degree(x)).sum();
            sides * SPREADING_COST * links < graph.neighbours().items().len()
        };
        match shorter.reached.as_ref().filter(is_few) {
            Some(reached) => self.spread_from(shorter, reached, graph, shares),
            None => self.gather_from(shorter, graph, shares, side),
        }
    }
}

pub struct Walks {
    graph: Rc<Graph>,
    degrees: Vec<f32>,
    /// 1 / degree.
    shares: Vec<f32>,
    sources: Vec<Node>,
    /// By length, from 0.
    levels: Vec<WalkLevel>,
    /// The longest length that is up to date.
    walked: usize,
    /// Links left to visit target by target before the last step is taken for all.
    allowance: usize,
}

/// How many other links the node at the end of a link has, on average.
pub fn branching(graph: &Graph) -> f64 {
    let squares: f64 = graph
        .all_nodes()
        .map(|x| (graph.degree(x) as f64).powi(2))
        .sum();
    squares / graph.neighbours().items().len().max(1) as f64 - 1.0
}

impl Walks {
    pub fn new(graph: &Rc<Graph>, longest: usize) -> Self {
        Self {
            graph: graph.clone(),
            degrees: graph.per_node(|x| graph.degree(x) as f32),
            shares: graph.per_node(|x| 1.0 / graph.degree(x).max(1) as f32),
            sources: Vec::new(),
            levels: (0..=longest).map(|_| WalkLevel::new(graph.nodes)).collect(),
            walked: 0,
            allowance: 0,
        }
    }

    /// Roughly how many steps one source takes in a full block.
    pub fn work(graph: &Graph, longest: usize) -> f64 {
        /// Measured, for a link in a step that spreads, and for a link or a node in one that gathers.
        const SPREADING: f64 = 4.0;
        const GATHERING: f64 = 0.15;
        let links = graph.neighbours().items().len() as f64;
        let sides = if graph.is_bipartite() { 2.0 } else { 1.0 };
        let gathering = GATHERING * (links / sides + 4.0 * graph.nodes as f64);
        let growth = branching(graph).max(1.0);
        let mut reached = links / graph.nodes.max(1) as f64;
        let mut work = 0.0;
        for _ in 1..longest {
            work += gathering.min(SPREADING * reached);
            reached *= growth;
        }
        work
    }

    pub fn lane(&self, x: Node) -> Option<usize> {
        self.sources.iter().position(|&source| source == x)
    }

    /// The nodes at which a walk of some length can end.
    fn side(&self, length: usize) -> Range<Node> {
        let partners = |x: Option<&Node>| x.map(|&x| self.graph.partners(x));
        match partners(self.sources.first()) {
            Some(other) if Some(&other) == partners(self.sources.last()).as_ref() => {
                if length % 2 == 1 || other.is_empty() {
                    other
                } else {
                    self.graph.partners(other.start)
                }
            }
            _ => self.graph.all_nodes(),
        }
    }

    fn walk_to(&mut self, length: usize) {
        while self.walked < length {
            let side = self.side(self.walked + 1);
            let (shorter, longer) = self.levels.split_at_mut(self.walked + 1);
            longer[0].step_from(&shorter[self.walked], &self.graph, &self.shares, side);
            self.walked += 1;
        }
    }

    /// Walks three steps from up to [`LANES`] sources, unless they are all loaded already.
    pub fn load(&mut self, sources: &[Node]) {
        if sources.iter().all(|&x| self.lane(x).is_some()) {
            return;
        }
        self.sources = sources.to_vec();
        self.sources.sort_unstable();
        self.sources.dedup();
        let start = &mut self.levels[0];
        start.clear();
        for (lane, &x) in self.sources.iter().enumerate() {
            start.values.set(x, lane, self.shares[x as usize].sqrt());
        }
        start.reached = Some(self.sources.clone());
        self.walked = 0;
        self.walk_to(3);
        self.allowance = self.graph.neighbours().items().len();
    }

    /// S^length from a lane's source to `y`, for a length up to 3.
    #[inline(always)]
    pub fn weight(&self, lane: usize, length: usize, y: Node) -> f32 {
        self.levels[length].get(lane, y) * (self.graph.degree(y) as f32).sqrt()
    }

    /// Calls `visit` with each node in `range` that a loaded source reaches in three steps, and a
    /// multiple of its `l3`.
    #[inline(always)]
    pub fn three_steps(&self, x: Node, range: Range<Node>, mut visit: impl FnMut(Node, f64)) {
        let (lane, level) = (self.lane(x).unwrap_or_default(), &self.levels[3]);
        let degrees = &self.degrees[..];
        let mut offer = |y: Node| visit(y, (level.get(lane, y) * degrees[y as usize]).into());
        match &level.reached {
            Some(reached) => reached.iter().for_each(|&y| offer(y)),
            None => {
                for y in range {
                    visit(y, (level.get(lane, y) * degrees[y as usize]).into());
                }
            }
        }
    }

    /// Calls `visit` with each node in `range` that a loaded source first reaches in four or five
    /// steps, and the weight of those walks.
    pub fn five_steps(&mut self, x: Node, range: Range<Node>, visit: &mut dyn FnMut(Node, f64)) {
        self.walk_to(5);
        let lane = self.lane(x).unwrap_or_default();
        let weight = |length: usize, y: Node| self.levels[length].get(lane, y);
        let mut offer = |y: Node| {
            let far = weight(4, y) + weight(5, y);
            if far > 0.0 && weight(2, y) + weight(3, y) == 0.0 {
                visit(y, far.into());
            }
        };
        match (&self.levels[4].reached, &self.levels[5].reached) {
            (Some(four), Some(five)) => four.iter().chain(five).for_each(|&y| offer(y)),
            _ => range.for_each(offer),
        }
    }

    /// Calls `visit` with the walks from a lane's source to each target, by length.
    #[inline(always)]
    pub fn each(
        &mut self,
        lane: usize,
        targets: &[Node],
        mut visit: impl FnMut(usize, [f32; LONGEST + 1]),
    ) {
        let longest = self.levels.len() - 1;
        if self.walked < longest {
            let links: usize = targets.iter().map(|&y| self.graph.degree(y)).sum();
            self.allowance = self.allowance.saturating_sub(links);
            self.walk_to(longest - usize::from(self.allowance > 0));
        }
        let neighbours = self.graph.neighbours();
        for (at, &y) in targets.iter().enumerate() {
            let root = (neighbours.size(y) as f32).sqrt();
            let mut weights = [0.0; LONGEST + 1];
            for (weight, level) in weights[1..].iter_mut().zip(&self.levels[1..]) {
                *weight = level.get(lane, y) * root;
            }
            if self.walked < longest {
                let shorter = &self.levels[longest - 1];
                let sum = neighbours[y]
                    .iter()
                    .fold(0.0, |sum, &z| sum + shorter.get(lane, z));
                weights[longest] = sum * self.shares[y as usize] * root;
            }
            visit(at, weights);
        }
    }

    /// Each node's walks of length 2 and 4 back to itself, which turn walks into cosines.
    pub fn returns(&self) -> [Vec<f32>; 2] {
        /// Past this [`branching`], counting the four-step walks costs several times as much as estimating them.
        const MOST_COUNTED: f64 = 30.0;
        /// So few two-step paths are counted whatever the branching.
        const FEW_PATHS: f64 = 1e6;
        let neighbours = self.graph.neighbours();
        let share = |z: Node| self.shares[z as usize];
        let near = self
            .graph
            .per_node(|x| share(x) * neighbours[x].iter().map(|&z| share(z)).sum::<f32>());
        let branching = branching(&self.graph);
        if branching > MOST_COUNTED && branching * neighbours.items().len() as f64 > FEW_PATHS {
            return [near, self.estimated_returns()];
        }
        let mut row = Row::default();
        let far = self.graph.per_node(|x| {
            row.reset(self.graph.nodes);
            for &z in &neighbours[x] {
                let amount = f64::from(share(z));
                row.add(neighbours[z].iter().map(|&y| (y, amount)));
            }
            // Four steps back to x are two steps out to some y, and two back.
            let squares: f64 = row
                .entries()
                .map(|(y, sum)| sum * sum * f64::from(share(y)))
                .sum();
            squares as f32 * share(x)
        });
        [near, far]
    }

    /// The four-step returns are the squared lengths of the rows of S², which random signs keep on
    /// average. The largest part, that of the walk's resting state, is known and is left out of the guess.
    fn estimated_returns(&self) -> Vec<f32> {
        const BLOCKS: u64 = 4;
        let graph = &self.graph;
        let (mut signs, mut between) = (WalkLevel::new(graph.nodes), WalkLevel::new(graph.nodes));
        let ends = graph.neighbours().items().len() as f32;
        let mut returns = graph.per_node(|x| graph.degree(x) as f32 / ends);
        for block in 0..BLOCKS {
            for ((x, value), share) in (0..).zip(signs.values.iter_mut()).zip(&self.shares) {
                let bits = crate::random::mix(BLOCKS * x + block);
                let lanes: [f32; LANES] =
                    std::array::from_fn(|lane| (bits >> lane & 1) as f32 * 2.0 - 1.0);
                *value = scaled(bytemuck::cast(lanes), share.sqrt());
            }
            let mut resting = ZERO;
            for (x, value) in (0..).zip(signs.values.iter()) {
                resting = added(resting, scaled(*value, graph.degree(x) as f32 / ends));
            }
            for value in signs.values.iter_mut() {
                *value = added(*value, scaled(resting, -1.0));
            }
            between.gather_from(&signs, graph, &self.shares, graph.all_nodes());
            signs.gather_from(&between, graph, &self.shares, graph.all_nodes());
            for ((sum, value), share) in returns
                .iter_mut()
                .zip(signs.values.iter())
                .zip(&self.shares)
            {
                let lanes = lanes_of(value);
                *sum +=
                    crate::vectors::dot(lanes, lanes) / (share * (BLOCKS as usize * LANES) as f32);
            }
        }
        returns
    }
}

#[test]
fn a_walk_weighs_the_same_by_every_route() {
    let ring: Vec<_> = (0..40)
        .flat_map(|x| [(x, (x + 1) % 40), (x, (x + 3) % 40)])
        .collect();
    let mut walks = Walks::new(&Graph::of(&ring), 3);
    let mut weights = |sources: &[Node], targets: &[Node]| {
        walks.load(sources);
        let mut all = Vec::new();
        walks.each(0, targets, |_, weights| all.push(weights));
        all
    };
    let alone = weights(&[0], &[2, 9]);
    // Three of the sixteen two-step walks end at 2: +1 +1, +3 −1 and −1 +3.
    assert_eq!((alone[0][2], alone[1][3]), (3.0 / 16.0, 1.0 / 64.0));
    let many: Vec<Node> = [2, 9].into_iter().chain(0..40).collect();
    assert_eq!(weights(&[0, 5, 10, 15, 20, 25, 30], &many)[..2], alone);
}
