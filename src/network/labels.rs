//! Node names, in code point order.

use super::{Node, Pair};
use crate::error::{Result, quoted};
use serde::Deserialize;

/// A side of a bipartite network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Side {
    #[default]
    Source,
    Target,
}

pub(crate) struct Labels {
    /// Ascending within each side.
    names: Vec<Box<str>>,
    /// Where the target side starts, if the sides are separate name spaces.
    boundary: Option<usize>,
}

impl Labels {
    pub(super) fn new(names: Vec<Box<str>>, boundary: Option<usize>) -> Self {
        Self { names, boundary }
    }

    pub fn name(&self, node: Node) -> &str {
        &self.names[node as usize]
    }

    pub fn find(&self, name: &str, side: Side) -> Result<Node> {
        let (span, place) = match (self.boundary, side) {
            (None, _) => (0..self.names.len(), ""),
            (Some(boundary), Side::Source) => (0..boundary, " on its source side"),
            (Some(boundary), Side::Target) => (boundary..self.names.len(), " on its target side"),
        };
        match self.names[span.clone()].binary_search_by(|known| (**known).cmp(name)) {
            Ok(position) => Ok((span.start + position) as Node),
            Err(_) => fail!(
                UnknownNode,
                "The network has no node {}{place}. Names must match exactly; nodes() lists them.",
                quoted(name)
            ),
        }
    }

    pub fn find_pair(&self, source: &str, target: &str) -> Result<Pair> {
        let pair = (
            self.find(source, Side::Source)?,
            self.find(target, Side::Target)?,
        );
        if pair.0 == pair.1 {
            fail!(
                InvalidPair,
                "Node {} is paired with itself. Name two different nodes.",
                quoted(source)
            );
        }
        Ok(pair)
    }
}
