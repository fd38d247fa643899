//! Scores from the leading singular vectors of the matrix of links.

use super::explanation::{Explanation, Term};
use super::itemised::Itemised;
use super::three_step::ThreeStep;
use super::{Costs, Explains, Row, Scorer, Scores, Shortcuts};
use crate::network::{Graph, Kind, Labels, Node, Pair, Side};
use crate::vectors::{Factors, Sparse, dot};
use std::cell::RefCell;
use std::rc::Rc;

/// A smaller score is rounding noise.
const NEGLIGIBLE: f64 = 1e-6;
/// EASE's default penalty is this many times the mean number of links of a source.
const PENALTY_PER_LINK: f64 = 6.0;
/// Added to each degree, so that tiny components do not take up the leading directions.
const DEGREE_LIFT: f32 = 2.0;

/// The factors of a matrix with a row for each source and a column for each target.
pub(crate) struct LinkFactors {
    factors: Factors,
    first_target: Node,
}

impl LinkFactors {
    fn new(graph: &Graph, rank: usize, value: impl Fn(Pair) -> f32) -> Self {
        let targets = graph.side(Side::Target);
        let mut matrix = Sparse {
            rows: graph.side(Side::Source).len(),
            columns: targets.len(),
            entries: Vec::new(),
        };
        for x in graph.side(Side::Source) {
            for &y in &graph.successors()[x] {
                matrix.entries.push((x, y - targets.start, value((x, y))));
            }
        }
        Self {
            factors: Factors::of(&matrix, rank),
            first_target: targets.start,
        }
    }

    /// Of the links with the pull of hubs taken out.
    pub fn normalised(graph: &Graph, rank: usize) -> Rc<Self> {
        Rc::new(Self::new(graph, rank, |pair| 1.0 / pull(graph, pair)))
    }

    #[inline(always)]
    fn target(&self, y: Node) -> &[f32] {
        self.factors.columns.of((y - self.first_target) as usize)
    }

    /// An oriented pair's entry, from the first `rank` directions.
    #[inline(always)]
    fn entry(&self, (x, y): Pair, rank: usize) -> f64 {
        let rank = rank.min(self.factors.squares.len());
        dot(
            &self.factors.rows.of(x as usize)[..rank],
            &self.target(y)[..rank],
        )
        .into()
    }
}

#[inline(always)]
fn pull(graph: &Graph, (x, y): Pair) -> f32 {
    let lifted = |links: usize| links as f32 + DEGREE_LIFT;
    (lifted(graph.successors().size(x)) * lifted(graph.predecessors().size(y))).sqrt()
}

/// A formula that costs a few dot products a pair. It may first need something of the source.
pub(crate) struct Dense {
    pub graph: Rc<Graph>,
    /// For explanations.
    pub name: &'static str,
    pub pair_work: f64,
    /// Its score for the pair is handed to the formula.
    pub base: Option<Rc<Scorer>>,
    pub formula: Transform,
}

/// Turns the base's scores from a node to some targets into its own.
type Transform = Box<dyn Fn(Node, &[Node], &mut [f64])>;

impl Dense {
    /// From a formula of an oriented pair and the base's score. The loop is compiled around it.
    pub fn each(graph: &Rc<Graph>, formula: impl Fn(Pair, f64) -> f64 + 'static) -> Transform {
        let graph = graph.clone();
        Box::new(move |x, targets, scores| {
            for (score, &y) in scores.iter_mut().zip(targets) {
                *score = formula(graph.orient((x, y)), *score);
            }
        })
    }

    /// `width` is the length of the vectors that the formula multiplies.
    pub fn scorer(
        graph: &Rc<Graph>,
        name: &'static str,
        width: usize,
        formula: impl Fn(Pair) -> f64 + 'static,
    ) -> Rc<Scorer> {
        let signal = Self {
            graph: graph.clone(),
            name,
            pair_work: Self::work_of(width),
            base: None,
            formula: Self::each(graph, move |pair, _| formula(pair)),
        };
        Scorer::new(graph, signal)
    }

    fn work_of(width: usize) -> f64 {
        /// Products are taken four at a time.
        const LANES: f64 = 4.0;
        LANES + width as f64 / LANES
    }
}

impl Scores for Dense {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        let partners = self.graph.partners(x);
        let targets: Vec<Node> = (partners.start.max(from)..partners.end).collect();
        let scores = self.gather(x, &targets).unwrap_or_default();
        row.add(targets.into_iter().zip(scores));
    }

    fn pair(&self, (x, y): Pair) -> Option<f64> {
        self.gather(x, &[y])?.pop()
    }

    fn gather(&self, x: Node, targets: &[Node]) -> Option<Vec<f64>> {
        let mut scores = match &self.base {
            Some(base) => base.gather(x, targets).to_vec(),
            None => vec![0.0; targets.len()],
        };
        (self.formula)(x, targets, &mut scores);
        for score in &mut scores {
            *score = if *score > NEGLIGIBLE { *score } else { 0.0 };
        }
        Some(scores)
    }
}

impl Costs for Dense {
    fn work(&self, x: Node) -> f64 {
        self.base.as_ref().map_or(0.0, |base| base.signal.work(x))
            + self.pair_work * self.graph.partners(x).len() as f64
    }

    fn setup_work(&self, x: Node) -> f64 {
        self.base
            .as_ref()
            .map_or(0.0, |base| base.signal.setup_work(x))
    }
}

impl Shortcuts for Dense {}

impl Explains for Dense {
    fn explain(&self, pair: Pair, _: &Labels, explanation: &mut Explanation) {
        let score = self.pair(pair).unwrap_or_default();
        explanation.terms.push(Term::new(self.name, score));
    }
}

/// The links as the first `rank` directions of some normalised factors rebuild them.
pub(crate) fn rebuilt(graph: &Rc<Graph>, factors: Rc<LinkFactors>, rank: usize) -> Rc<Scorer> {
    let own = graph.clone();
    Dense::scorer(graph, "leading patterns", rank, move |pair| {
        factors.entry(pair, rank) * f64::from(pull(&own, pair))
    })
}

/// A Aᵀ A: walks that go along a link, back along another, and along a third.
fn zigzags(graph: &Rc<Graph>) -> Rc<Scorer> {
    if !graph.is_directed() {
        return Scorer::new(graph, ThreeStep::new(graph, |_| 1.0));
    }
    let (own, sized) = (graph.clone(), graph.clone());
    let middle = RefCell::new(Row::default());
    let work = move |x: Node| {
        let second_steps: usize = sized.successors()[x]
            .iter()
            .map(|&z| sized.predecessors().size(z))
            .sum();
        let all = sized.successors().items().len() as f64;
        (second_steps as f64 * all / sized.nodes as f64).min(all) + second_steps as f64
    };
    let signal = Itemised::new(work, move |x, emit| {
        let mut middle = middle.borrow_mut();
        middle.reset(own.nodes);
        for &z in &own.successors()[x] {
            middle.add(own.predecessors()[z].iter().map(|&other| (other, 1.0)));
        }
        for (other, count) in middle.entries() {
            emit(
                "walks",
                &mut own.successors()[other].iter().map(|&y| (y, count)),
            );
        }
    });
    Scorer::new(graph, signal)
}

/// EASE (Steck 2019), without its matrix of all pairs of targets.
///
/// That matrix is F = V diag(s² / (s² + λ)) Vᵀ with each column rescaled. The leading directions are
/// taken exactly. For the rest s² is small, so F is nearly γ AᵀA, which is sparse.
pub(crate) fn ease(graph: &Rc<Graph>, penalty: Option<f64>, rank: usize) -> Rc<Scorer> {
    let mut links = LinkFactors::new(graph, rank, |_| 1.0);
    let sources = graph.side(Side::Source);
    let out_links: Vec<f64> = sources
        .map(|x| graph.successors().size(x) as f64)
        .filter(|&links| links > 0.0)
        .collect();
    let usual = out_links.iter().sum::<f64>() / out_links.len().max(1) as f64;
    let penalty = penalty.unwrap_or(PENALTY_PER_LINK * usual.max(1.0));

    let squares = &links.factors.squares;
    let slope = match squares.get(rank - 1) {
        Some(last) => 1.0 / (penalty + last / 2.0),
        None => 0.0,
    };
    let weights: Vec<f64> = squares
        .iter()
        .map(|square| square / (square + penalty) - slope * square)
        .collect();
    let mut diagonal = vec![0.0; graph.nodes];
    for y in graph.side(Side::Target) {
        let leading: f64 = links
            .target(y)
            .iter()
            .zip(&weights)
            .map(|(&value, weight)| weight * f64::from(value * value))
            .sum();
        /// The true diagonal is below 1, and the estimate must stay clear of that too.
        const LARGEST: f64 = 0.999;
        diagonal[y as usize] = (leading + slope * graph.predecessors().size(y) as f64).min(LARGEST);
    }
    for x in 0..links.factors.rows.count {
        for (value, &weight) in links.factors.rows.of_mut(x).iter_mut().zip(&weights) {
            *value *= weight as f32;
        }
    }

    let own = graph.clone();
    let is_linked = RefCell::new(vec![false; graph.nodes]);
    let formula = move |node: Node, others: &[Node], scores: &mut [f64]| {
        let is_linked = &mut is_linked.borrow_mut()[..];
        for &z in &own.successors()[node] {
            is_linked[z as usize] = true;
        }
        for (score, &other) in scores.iter_mut().zip(others) {
            let (x, y) = own.orient((node, other));
            let through_all = links.entry((x, y), rank) + slope * *score;
            let link = f64::from(is_linked[other as usize]);
            // A target may not predict itself.
            let towards = |diagonal: f64| (through_all - link * diagonal) / (1.0 - diagonal);
            *score = towards(diagonal[y as usize]);
            if own.kind == Kind::Undirected {
                *score = (towards(diagonal[x as usize]) + *score) / 2.0;
            }
        }
        for &z in &own.successors()[node] {
            is_linked[z as usize] = false;
        }
    };
    let signal = Dense {
        graph: graph.clone(),
        name: "weights from the source's links",
        pair_work: Dense::work_of(rank),
        base: (slope > 0.0).then(|| zigzags(graph)),
        formula: Box::new(formula),
    };
    Scorer::new(graph, signal)
}

#[test]
fn ease_agrees_with_inverting_the_matrix() {
    let graph = Graph::of(&[
        (0, 1),
        (0, 2),
        (1, 2),
        (1, 3),
        (2, 3),
        (3, 4),
        (4, 5),
        (2, 5),
    ]);
    let links = nalgebra::DMatrix::from_fn(6, 6, |x, y| {
        f64::from(graph.has_link((x as Node, y as Node)))
    });
    let inverse = (&links * &links + nalgebra::DMatrix::identity(6, 6) * 3.0)
        .try_inverse()
        .unwrap();
    let weights = nalgebra::DMatrix::from_fn(6, 6, |x, y| {
        if x == y {
            0.0
        } else {
            -inverse[(x, y)] / inverse[(y, y)]
        }
    });
    let exact = links * weights;
    let scorer = ease(&graph, Some(3.0), 64);
    for (x, y) in [(0, 3), (0, 5), (1, 4), (2, 3), (2, 4)] {
        let wanted = ((exact[(x, y)] + exact[(y, x)]) / 2.0).max(0.0);
        assert!((scorer.pair((x as Node, y as Node)) - wanted).abs() < 1e-4);
    }
}
