//! Neighbourhood indices: one two-hop sweep, with the formula supplied by the catalogue.
//!
//! With link weights f (Table 3 of the synchrony paper) a common neighbour z counts
//! f(x,z) + f(z,y) in place of 1, and a node's strength Σf stands in for its degree.

use super::explanation::{CommonNeighbour, Explanation, Term};
use super::weights::Weights;
use super::{Costs, Explains, Row, Scorer, Scores, Shortcuts};
use crate::network::{Adjacency, Graph, Labels, Node, Pair};
use std::cell::OnceCell;
use std::rc::Rc;

/// Counts walks of two steps, on any kind of graph.
pub(crate) fn common_neighbours(graph: &Rc<Graph>) -> Rc<Scorer> {
    Scorer::new(
        graph,
        NeighbourSum::with_terms(graph, vec![1.0; graph.nodes]),
    )
}

/// Σ term(kz) over common neighbours z.
pub(crate) struct NeighbourSum {
    graph: Rc<Graph>,
    weights: Option<Rc<Weights>>,
    terms: Vec<f64>,
    /// The heaviest link out of each node, for bounds.
    heaviest: OnceCell<Vec<f64>>,
}

impl NeighbourSum {
    pub fn new(graph: &Rc<Graph>, weights: Option<Rc<Weights>>, term: impl Fn(f64) -> f64) -> Self {
        let strengths = weights.as_ref().map(|weights| &weights.strengths[..]);
        let mut terms = vec![0.0; graph.nodes];
        for (z, (own, degree)) in terms.iter_mut().zip(graph.neighbours().sizes()).enumerate() {
            let term = term(strengths.map_or(degree.into(), |strengths| strengths[z]));
            // A node with one neighbour is common to no pair, and 1 / ln 1 would spoil the bounds.
            let is_usable = (degree > 1) & term.is_finite();
            *own = f64::from_bits(term.to_bits() * u64::from(is_usable));
        }
        Self {
            graph: graph.clone(),
            weights,
            terms,
            heaviest: OnceCell::new(),
        }
    }

    /// With each node's term given, and no weights.
    pub fn with_terms(graph: &Rc<Graph>, terms: Vec<f64>) -> Self {
        Self {
            graph: graph.clone(),
            weights: None,
            terms,
            heaviest: OnceCell::new(),
        }
    }

    /// Calls `visit(z, term)` for each common neighbour.
    #[inline]
    fn each_term(&self, (x, y): Pair, mut visit: impl FnMut(Node, f64)) {
        let successors = self.graph.successors();
        let predecessors = self.graph.predecessors();
        let x_start = successors.span(x).start;
        let y_start = predecessors.span(y).start;
        Adjacency::intersect(&successors[x], &predecessors[y], |i, j| {
            let z = successors.items()[x_start + i];
            let count = match &self.weights {
                Some(weights) => {
                    let first = self.graph.successor_links()[x_start + i];
                    let second = self.graph.predecessor_links()[y_start + j];
                    weights.per_link[first as usize] + weights.per_link[second as usize]
                }
                None => 1.0,
            };
            visit(z, count * self.terms[z as usize]);
        });
    }
}

impl Scores for NeighbourSum {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        let successors = self.graph.successors();
        successors.fetch(&successors[x]);
        for slot in successors.span(x) {
            let z = successors.items()[slot];
            let term = self.terms[z as usize];
            let span = successors.span_from(z, from);
            let targets = successors.items()[span.clone()].iter();
            match &self.weights {
                None => row.add(targets.map(|&y| (y, term))),
                Some(weights) => {
                    let (links, weights) = (self.graph.successor_links(), &weights.per_link[..]);
                    let first = weights[links[slot] as usize];
                    let amount = |second: u32| (first + weights[second as usize]) * term;
                    row.add(
                        targets
                            .zip(&links[span])
                            .map(|(&y, &link)| (y, amount(link))),
                    );
                }
            }
        }
    }

    fn pair(&self, pair: Pair) -> Option<f64> {
        let mut sum = 0.0;
        self.each_term(pair, |_, term| sum += term);
        Some(sum)
    }

    fn gather(&self, x: Node, targets: &[Node]) -> Option<Vec<f64>> {
        /// Finding the paths is worth this many rows, as it is quicker for each step and other sums share it.
        const ROWS: f64 = 6.0;
        let wedges = self.graph.wedges(x, targets, || ROWS * self.work(x))?;
        let terms = &self.terms[..];
        let weights = self.weights.as_ref().map(|weights| &weights.per_link[..]);
        let mut sums = Vec::with_capacity(targets.len());
        for paths in wedges.lists() {
            let mut sum = 0.0;
            for path in paths {
                let (first, second) = (path.first as usize, path.second as usize);
                let count = weights.map_or(1.0, |weights| weights[first] + weights[second]);
                sum += count * terms[path.middle as usize];
            }
            sums.push(sum);
        }
        Some(sums)
    }
}

impl Costs for NeighbourSum {
    fn work(&self, x: Node) -> f64 {
        let successors = self.graph.successors();
        successors[x]
            .iter()
            .map(|&z| successors.size(z) as f64)
            .sum()
    }
}

impl Shortcuts for NeighbourSum {
    /// A link is part of no path between its own ends.
    fn without_link(&self, link: Pair) -> Option<f64> {
        self.pair(link).filter(|_| self.weights.is_none())
    }

    fn bound(&self, x: Node) -> f64 {
        let successors = self.graph.successors();
        let most = |slot: usize| {
            let z = successors.items()[slot] as usize;
            let count = match &self.weights {
                Some(weights) => {
                    let heaviest = self.heaviest.get_or_init(|| weights.heaviest(&self.graph));
                    weights.per_link[self.graph.successor_links()[slot] as usize] + heaviest[z]
                }
                None => 1.0,
            };
            self.terms[z] * count
        };
        successors.span(x).map(most).sum()
    }
}

impl Explains for NeighbourSum {
    fn explain(&self, pair: Pair, labels: &Labels, explanation: &mut Explanation) {
        self.each_term(pair, |z, term| {
            let node = labels.name(z).to_owned();
            explanation.terms.push(Term::new(&node, term));
            explanation.common_neighbours.push(CommonNeighbour {
                node,
                degree: self.graph.degree(z),
                term,
            });
        });
    }
}

/// `formula(cn, kx, ky)`, for indices that scale the common-neighbour count into [0, 1].
pub(crate) struct Normalised {
    pub common: Rc<Scorer>,
    /// Each node's kx, then its ky.
    pub sizes: [Vec<f64>; 2],
    pub formula: fn(f64, f64, f64) -> f64,
}

impl Normalised {
    #[inline]
    fn scale(&self, common: f64, (x, y): Pair) -> f64 {
        if common == 0.0 {
            0.0
        } else {
            (self.formula)(common, self.sizes[0][x as usize], self.sizes[1][y as usize])
        }
    }
}

impl Scores for Normalised {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        let counts = self.common.row(x, from);
        row.add(
            counts
                .entries()
                .map(|(y, common)| (y, self.scale(common, (x, y)))),
        );
    }

    fn pair(&self, pair: Pair) -> Option<f64> {
        Some(self.scale(self.common.pair(pair), pair))
    }

    fn gather(&self, x: Node, targets: &[Node]) -> Option<Vec<f64>> {
        let common = self.common.gather(x, targets);
        let scale = |(&y, &common): (&Node, &f64)| self.scale(common, (x, y));
        Some(targets.iter().zip(&*common).map(scale).collect())
    }
}

impl Costs for Normalised {
    fn work(&self, x: Node) -> f64 {
        self.common.signal.work(x)
    }
}

impl Shortcuts for Normalised {
    fn without_link(&self, (x, y): Pair) -> Option<f64> {
        let common = self.common.signal.without_link((x, y))?;
        let kx = self.sizes[0][x as usize];
        let ky = self.sizes[1][y as usize];
        Some(if common == 0.0 {
            0.0
        } else {
            (self.formula)(common, kx - 1.0, ky - 1.0)
        })
    }

    fn bound(&self, x: Node) -> f64 {
        if self.common.graph.successors().size(x) == 0 {
            0.0
        } else {
            1.0
        }
    }
}

impl Explains for Normalised {
    fn explain(&self, pair: Pair, labels: &Labels, explanation: &mut Explanation) {
        self.common.signal.explain(pair, labels, explanation);
        let common = self.common.pair(pair);
        let share = crate::network::ratio(self.scale(common, pair), common);
        for term in &mut explanation.terms {
            term.value *= share;
        }
        for neighbour in &mut explanation.common_neighbours {
            neighbour.term *= share;
        }
    }
}

/// kx · ky.
pub(crate) struct Product {
    kx: Vec<f64>,
    ky: Vec<f64>,
    /// The largest ky.
    largest: f64,
    /// Whether the sizes count links.
    pub degrees: bool,
}

impl Product {
    pub fn new([kx, ky]: [Vec<f64>; 2]) -> Self {
        Self {
            largest: ky.iter().copied().fold(0.0, f64::max),
            kx,
            ky,
            degrees: false,
        }
    }
}

impl Scores for Product {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        let kx = self.kx[x as usize];
        let targets = (from..).zip(&self.ky[from as usize..]);
        row.add(targets.map(|(y, ky)| (y, kx * ky)));
    }

    fn pair(&self, (x, y): Pair) -> Option<f64> {
        Some(self.kx[x as usize] * self.ky[y as usize])
    }

    fn gather(&self, x: Node, targets: &[Node]) -> Option<Vec<f64>> {
        let kx = self.kx[x as usize];
        Some(targets.iter().map(|&y| kx * self.ky[y as usize]).collect())
    }
}

impl Costs for Product {
    fn work(&self, _: Node) -> f64 {
        self.ky.len() as f64
    }
}

impl Shortcuts for Product {
    fn without_link(&self, (x, y): Pair) -> Option<f64> {
        self.degrees
            .then(|| (self.kx[x as usize] - 1.0) * (self.ky[y as usize] - 1.0))
    }

    fn bound(&self, x: Node) -> f64 {
        self.kx[x as usize] * self.largest
    }

    fn factors(&self) -> Option<[&[f64]; 2]> {
        Some([&self.kx, &self.ky])
    }
}

impl Explains for Product {
    fn explain(&self, (x, y): Pair, _: &Labels, explanation: &mut Explanation) {
        let kx = self.kx[x as usize];
        let ky = self.ky[y as usize];
        explanation
            .terms
            .push(Term::new(format!("{kx} × {ky}"), kx * ky));
    }
}

#[test]
fn weights_stand_in_for_counts_and_degrees() {
    // 0 and 3 share node 1, which has two links, and node 2, which has three.
    let graph = Graph::of(&[(0, 1), (0, 2), (1, 3), (2, 3), (2, 4)]);
    let allocation =
        |weights| Scorer::new(&graph, NeighbourSum::new(&graph, weights, |kz| 1.0 / kz));
    assert_eq!(allocation(None).pair((0, 3)), 1.0 / 2.0 + 1.0 / 3.0);

    let weights = Weights::new(&graph, vec![1.0, 2.0, 3.0, 4.0, 2.0]);
    let weighted = allocation(Some(Rc::new(weights)));
    assert_eq!(weighted.pair((0, 3)), 4.0 / 4.0 + 6.0 / 8.0);
    assert_eq!(weighted.row(0, 0).get(3), weighted.pair((0, 3)));
}
