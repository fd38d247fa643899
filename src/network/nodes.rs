//! Nodes by name, by stable id, and by number.

use super::{Node, Pair};
use crate::error::{Result, quoted};
use crate::sort::Arrange;
use serde::Deserialize;
use std::rc::Rc;

/// What a node is known by for as long as it is in the network.
pub(crate) type Id = u32;

/// The number of an id that the graph does not have.
const UNNUMBERED: Node = Node::MAX;

/// A side of a bipartite network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Side {
    #[default]
    Source,
    Target,
}

impl Side {
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Source => Self::Target,
            Self::Target => Self::Source,
        }
    }
}

/// The name and id of each node of a graph.
#[derive(Clone, Default)]
pub(crate) struct Labels {
    /// In code point order within each side.
    names: Vec<Box<str>>,
    ids: Vec<Id>,
    /// Where the target side starts, if the sides are separate name spaces.
    boundary: Option<usize>,
}

impl Labels {
    pub fn name(&self, node: Node) -> &str {
        &self.names[node as usize]
    }

    /// By node number.
    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    pub(super) fn boundary(&self) -> Option<usize> {
        self.boundary
    }

    pub fn side(&self, node: Node) -> Side {
        match self.boundary {
            Some(boundary) if node as usize >= boundary => Side::Target,
            _ => Side::Source,
        }
    }

    /// A name's number or, as an error, the number that it would get.
    fn search(&self, name: &str, side: Side) -> std::result::Result<usize, usize> {
        let span = match (self.boundary, side) {
            (None, _) => 0..self.names.len(),
            (Some(boundary), Side::Source) => 0..boundary,
            (Some(boundary), Side::Target) => boundary..self.names.len(),
        };
        match self.names[span.clone()].binary_search_by(|known| (**known).cmp(name)) {
            Ok(position) => Ok(span.start + position),
            Err(position) => Err(span.start + position),
        }
    }

    pub fn get(&self, name: &str, side: Side) -> Option<Node> {
        self.search(name, side).ok().map(|node| node as Node)
    }

    pub fn find(&self, name: &str, side: Side) -> Result<Node> {
        let place = match (self.boundary, side) {
            (None, _) => "",
            (Some(_), Side::Source) => " on its source side",
            (Some(_), Side::Target) => " on its target side",
        };
        self.get(name, side).ok_or_else(|| {
            error!(
                UnknownNode,
                "The network has no node {}{place}. Names must match exactly; nodes() lists them.",
                quoted(name)
            )
        })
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

/// Every node of a network: those that its graph has, and those that came since.
pub(crate) struct Nodes {
    pub labels: Rc<Labels>,
    /// By id.
    pub(super) numbers: Vec<Node>,
    /// By id: whether the node was named apart from any link, and so stays without one.
    pub(super) declared: Vec<bool>,
    newcomers: foldhash::HashMap<(Side, Box<str>), Id>,
    /// Ids that can be given out again.
    free: Vec<Id>,
}

impl Nodes {
    /// `names` are in order within each side. Their ids start out equal to their numbers.
    pub fn new(names: Vec<Box<str>>, boundary: Option<usize>, declared: Vec<bool>) -> Self {
        let ids: Vec<Id> = (0..names.len() as Id).collect();
        Self {
            numbers: ids.clone(),
            labels: Rc::new(Labels {
                names,
                ids,
                boundary,
            }),
            declared,
            newcomers: Default::default(),
            free: Vec::new(),
        }
    }

    /// The node's number in the graph, if the graph has it.
    pub fn number(&self, id: Id) -> Option<Node> {
        self.numbers
            .get(id as usize)
            .copied()
            .filter(|&node| node != UNNUMBERED)
    }

    /// Whether the node stays even without links.
    pub fn is_declared(&self, id: Id) -> bool {
        self.declared[id as usize]
    }

    fn name_space(&self, side: Side) -> Side {
        if self.labels.boundary.is_some() {
            side
        } else {
            Side::Source
        }
    }

    pub fn id(&self, name: &str, side: Side) -> Option<Id> {
        match self.labels.get(name, side) {
            Some(node) => Some(self.labels.ids[node as usize]),
            None => self
                .newcomers
                .get(&(self.name_space(side), name.into()))
                .copied(),
        }
    }

    pub(super) fn id_or_new(&mut self, name: &str, side: Side) -> Id {
        if let Some(id) = self.id(name, side) {
            return id;
        }
        let id = self.free.pop().unwrap_or_else(|| {
            self.numbers.push(UNNUMBERED);
            self.declared.push(false);
            self.numbers.len() as Id - 1
        });
        self.newcomers
            .insert((self.name_space(side), name.into()), id);
        id
    }

    /// Numbers the nodes afresh: without those that have `gone`, and with the other newcomers.
    /// Returns those newcomers' numbers, ascending.
    pub(super) fn renumber(&mut self, gone: &[Id]) -> Vec<Node> {
        if gone.is_empty() && self.newcomers.is_empty() {
            return Vec::new();
        }
        let mut has_gone = vec![false; self.numbers.len()];
        for &id in gone {
            has_gone[id as usize] = true;
            self.numbers[id as usize] = UNNUMBERED;
        }
        self.free.extend(gone);

        let old = Rc::unwrap_or_clone(std::mem::take(&mut self.labels));
        let mut arrivals: Vec<_> = self.newcomers.drain().collect();
        arrivals.arrange_by(Ord::cmp);
        let places: Vec<usize> = arrivals
            .iter()
            .map(|((side, name), _)| old.search(name, *side).unwrap_or_else(|place| place))
            .collect();

        let mut labels = Labels {
            names: Vec::with_capacity(old.ids.len() + arrivals.len()),
            ids: Vec::with_capacity(old.ids.len() + arrivals.len()),
            boundary: old.boundary.map(|_| 0),
        };
        let mut append = |name: Box<str>, id: Id, side: Side| {
            if has_gone[id as usize] {
                return None;
            }
            let node = labels.ids.len() as Node;
            self.numbers[id as usize] = node;
            labels.names.push(name);
            labels.ids.push(id);
            if let (Some(boundary), Side::Source) = (&mut labels.boundary, side) {
                *boundary += 1;
            }
            Some(node)
        };
        let mut arrived = Vec::new();
        let mut arrivals = places.into_iter().zip(arrivals).peekable();
        let boundary = old.boundary.unwrap_or(usize::MAX);
        for (position, (name, id)) in old.names.into_iter().zip(old.ids).enumerate() {
            while let Some((_, ((side, name), id))) =
                arrivals.next_if(|(place, _)| *place == position)
            {
                arrived.extend(append(name, id, side));
            }
            append(
                name,
                id,
                if position < boundary {
                    Side::Source
                } else {
                    Side::Target
                },
            );
        }
        for (_, ((side, name), id)) in arrivals {
            arrived.extend(append(name, id, side));
        }
        self.labels = Rc::new(labels);
        arrived
    }
}

#[test]
fn ids_stay_while_numbers_follow_the_names() {
    let mut nodes = Nodes::new(vec!["b".into(), "d".into()], None, vec![false; 2]);
    let first = nodes.id_or_new("a", Side::Source);
    let last = nodes.id_or_new("e", Side::Target);
    assert_eq!(nodes.renumber(&[0]), [0, 2]);
    assert_eq!(nodes.labels.ids(), [first, 1, last]);
    assert_eq!(nodes.id("d", Side::Source), Some(1));
    assert_eq!(nodes.id("b", Side::Source), None);
}
