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
}

impl Itemised {
    pub fn new(
        work: impl Fn(Node) -> f64 + 'static,
        row: impl Fn(Node, &mut Emit) + 'static,
    ) -> Self {
        Self {
            row: Box::new(row),
            work: Box::new(work),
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

impl Shortcuts for Itemised {}

impl Explains for Itemised {
    fn explain(&self, (x, y): Pair, _: &Labels, explanation: &mut Explanation) {
        (self.row)(x, &mut |name, entries| {
            let value = entries
                .filter(|entry| entry.0 == y)
                .fold(0.0, |sum, entry| sum + entry.1);
            match explanation
                .terms
                .last_mut()
                .filter(|term| term.label == name)
            {
                Some(term) => term.value += value,
                None => explanation.terms.push(Term::new(name, value)),
            }
        });
    }
}

/// Scores each link by its entry in `per_link`, and every other pair 0.
pub(crate) fn of_links(graph: &Rc<Graph>, name: &'static str, per_link: &[f64]) -> Rc<Scorer> {
    let values = graph.along_successors(per_link);
    let for_work = graph.clone();
    let for_rows = graph.clone();
    let signal = Itemised::new(
        move |x| for_work.successors().size(x) as f64,
        move |x, emit| {
            let successors = for_rows.successors();
            let own = values[successors.span(x)].iter().copied();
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
        4.0 * self.nodes as f64
    }
}

impl<const TERMS: usize> Shortcuts for Pairwise<TERMS> {}

impl<const TERMS: usize> Explains for Pairwise<TERMS> {
    fn explain(&self, pair: Pair, _: &Labels, explanation: &mut Explanation) {
        explanation.terms.extend(
            self.names
                .iter()
                .zip((self.terms)(pair))
                .map(|(&name, value)| Term::new(name, value)),
        );
    }
}
