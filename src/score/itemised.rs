//! A signal given by one function that produces a source's row in named parts.
//! The parts add up to the scores, and are the terms of an explanation.

use super::Scorer;
use super::explanation::{Explanation, Term};
use super::{Costs, Explains, Row, Scores, Shortcuts};
use crate::network::{Graph, Labels, Node, Pair};
use std::rc::Rc;

/// Takes a part's name and its `(target, amount)` entries.
pub(crate) type Emit<'a> = dyn FnMut(&str, &mut dyn Iterator<Item = (Node, f64)>) + 'a;

type Produce = dyn Fn(Node, &mut Emit);

pub(crate) struct Itemised {
    row: Box<Produce>,
    work: Box<dyn Fn(Node) -> f64>,
    unlinked_bounds: Box<dyn Fn() -> Option<Vec<f64>>>,
}

impl Itemised {
    pub fn new(
        work: impl Fn(Node) -> f64 + 'static,
        row: impl Fn(Node, &mut Emit) + 'static,
    ) -> Self {
        Self {
            row: Box::new(row),
            work: Box::new(work),
            unlinked_bounds: Box::new(|| None),
        }
    }

    /// See [`Shortcuts::unlinked_bounds`].
    pub fn bounded_by(self, bounds: impl Fn() -> Option<Vec<f64>> + 'static) -> Self {
        Self {
            unlinked_bounds: Box::new(bounds),
            ..self
        }
    }
}

impl Scores for Itemised {
    fn row(&self, x: Node, _: Node, row: &mut Row) {
        (self.row)(x, &mut |_, entries| row.add(entries));
    }
}

impl Costs for Itemised {
    fn work(&self, x: Node) -> f64 {
        (self.work)(x)
    }

    fn setup_work(&self, x: Node) -> f64 {
        self.work(x)
    }
}

impl Shortcuts for Itemised {
    fn unlinked_bounds(&self) -> Option<Vec<f64>> {
        (self.unlinked_bounds)()
    }
}

impl Explains for Itemised {
    fn explain(&self, (x, y): Pair, _: &Labels, explanation: &mut Explanation) {
        (self.row)(x, &mut |name, entries| {
            let mut value = 0.0;
            for (target, amount) in entries {
                if target == y {
                    value += amount;
                }
            }
            // A part may come in several instalments.
            match explanation.terms.last_mut() {
                Some(term) if term.label == name => term.value += value,
                _ => explanation.terms.push(Term::new(name, value)),
            }
        });
    }
}

/// Scores each link by its entry in `per_link`, and every other pair 0.
pub(crate) fn of_links(graph: &Rc<Graph>, name: &'static str, per_link: Vec<f64>) -> Rc<Scorer> {
    let for_work = graph.clone();
    let for_rows = graph.clone();
    let signal = Itemised::new(
        move |x| for_work.successors().size(x) as f64,
        move |x, emit| {
            let successors = for_rows.successors();
            let [links, _] = for_rows.links_of(x);
            let own = links.iter().map(|&link| per_link[link as usize]);
            emit(name, &mut successors[x].iter().copied().zip(own));
        },
    );
    Scorer::new(graph, signal)
}

/// A score for every pair, each as cheap as any other. The function gives its named terms.
pub(crate) struct Pairwise<const TERMS: usize> {
    pub nodes: usize,
    pub names: [&'static str; TERMS],
    pub terms: Box<dyn Fn(Pair) -> [f64; TERMS]>,
}

impl<const TERMS: usize> Scores for Pairwise<TERMS> {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        row.add((from..self.nodes as Node).map(|y| (y, (self.terms)((x, y)).iter().sum())));
    }

    fn pair(&self, pair: Pair) -> Option<f64> {
        Some((self.terms)(pair).iter().sum())
    }
}

impl<const TERMS: usize> Costs for Pairwise<TERMS> {
    fn work(&self, _: Node) -> f64 {
        const STEPS_PER_PAIR: f64 = 4.0;
        STEPS_PER_PAIR * self.nodes as f64
    }
}

impl<const TERMS: usize> Shortcuts for Pairwise<TERMS> {}

impl<const TERMS: usize> Explains for Pairwise<TERMS> {
    fn explain(&self, pair: Pair, _: &Labels, explanation: &mut Explanation) {
        for (name, value) in self.names.into_iter().zip((self.terms)(pair)) {
            explanation.terms.push(Term::new(name, value));
        }
    }
}

#[test]
fn a_links_value_is_its_score_both_ways() {
    let scorer = of_links(&Graph::of(&[(0, 1), (1, 2)]), "value", vec![3.0, 5.0]);
    assert_eq!(scorer.pair((0, 1)), 3.0);
    assert_eq!(scorer.pair((2, 1)), 5.0);
    assert_eq!(scorer.pair((0, 2)), 0.0);
}
