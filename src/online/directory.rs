//! The nodes of a graph, as a state knows them.

use crate::error::Result;
use crate::network::{Graph, GraphPart, Id, Labels, Node, Side};
use crate::score::attributes::Profiles;
use std::ops::Range;
use std::rc::Rc;

/// A state goes by stable ids, so that it outlasts a change of the network. Everything else goes by
/// number, so that nothing depends on the order of rows.
pub(crate) struct NodeDirectory {
    pub observed: GraphPart,
    labels: Rc<Labels>,
    /// By number.
    pub ids: Vec<Id>,
    /// By id, for the nodes of this graph.
    numbers: Vec<Node>,
    pub profiles: Profiles,
}

impl NodeDirectory {
    pub fn new(observed: &GraphPart, labels: &Rc<Labels>) -> Result<Self> {
        let graph = &observed.graph;
        let ids = graph.per_node(|x| labels.ids()[observed.outer_node(x) as usize]);
        let mut numbers = vec![0; ids.iter().max().map_or(0, |&id| id as usize + 1)];
        for (x, &id) in (0..).zip(&ids) {
            numbers[id as usize] = x;
        }
        Ok(Self {
            observed: observed.clone(),
            labels: labels.clone(),
            profiles: Profiles::of(graph)?,
            ids,
            numbers,
        })
    }

    pub fn graph(&self) -> &Graph {
        &self.observed.graph
    }

    pub fn destinations(&self) -> Range<Node> {
        self.graph().side(Side::Target)
    }

    pub fn number(&self, id: Id) -> Node {
        self.numbers[id as usize]
    }

    /// One more than the highest id.
    pub fn id_count(&self) -> usize {
        self.numbers.len()
    }

    pub fn name(&self, id: Id) -> &str {
        self.labels.name(self.observed.outer_node(self.number(id)))
    }

    /// The place of a column of attributes.
    pub fn column(&self, name: &str) -> Option<usize> {
        let table = &self.graph().attributes.as_ref()?.table;
        table
            .columns()
            .iter()
            .position(|column| column.name == name)
    }
}
