//! Scores from node attributes.
//!
//! [`encoding`] puts each column into numbers, without a look at any link. [`mixing`] and [`space`]
//! then measure, on the observed links, how much each column has to do with who links to whom.

mod encoding;
mod mixing;
mod space;
mod words;

pub(crate) use encoding::Profiles;
pub(crate) use mixing::{Affinity, Mixing, appeal};
pub(crate) use space::{Lookalikes, lookalikes, smoothed, space};

use super::Scorer;
use super::low_rank::Dense;
use crate::error::Result;
use crate::network::ratio;
use crate::network::{Graph, Node, Pair};
use std::rc::Rc;

/// `index` for pairs of linked nodes, and the likeness of attributes where an end has no link.
pub(crate) fn with_newcomers(graph: &Rc<Graph>, index: Rc<Scorer>) -> Result<Rc<Scorer>> {
    let likeness = baseline(graph)?;
    let own = graph.clone();
    let formula = move |(x, y): Pair, by_links: f64| {
        if own.degree(x).min(own.degree(y)) == 0 {
            likeness.pair((x, y))
        } else {
            by_links
        }
    };
    let signal = Dense {
        graph: graph.clone(),
        name: "the index or, for a node without links, like attributes",
        pair_work: 1.0,
        base: Some(index),
        formula: Dense::each(graph, formula),
    };
    Ok(Scorer::new(graph, signal))
}

/// The method `attributes`.
pub(crate) fn baseline(graph: &Rc<Graph>) -> Result<Rc<Scorer>> {
    let profiles = Profiles::of(graph)?;
    let own = graph.clone();
    let mut width = profiles.width();
    if graph.is_bipartite() {
        width *= 1 + 4 * graph.links().len() / graph.nodes.max(1);
    }
    let formula = move |(x, y): Pair| {
        if !own.is_bipartite() {
            return profiles.likeness(x, y);
        }
        let to_partners = |x: Node, y: Node| {
            let partners = own.neighbours()[x].iter().filter(|&&other| other != y);
            let sum: f64 = partners
                .clone()
                .map(|&other| profiles.likeness(other, y))
                .sum();
            ratio(sum, partners.count() as f64)
        };
        profiles.likeness(x, y) + to_partners(x, y) + to_partners(y, x)
    };
    Ok(Dense::scorer(graph, "like attributes", width, formula))
}
