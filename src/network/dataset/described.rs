//! Changes to what a network knows of its nodes.

use super::Dataset;
use crate::network::{Attributes, Id, Side};
use std::rc::Rc;

impl Dataset {
    pub fn attributes(&self) -> &Attributes {
        &self.attributes
    }

    /// How many nodes have neither a link nor an attribute. Only a declared node can be so.
    pub fn blank_count(&self) -> usize {
        let is_unlinked = |id: Id| match self.pending.nodes.get(&id) {
            Some(node) => node.links == 0,
            None => self
                .nodes
                .number(id)
                .is_some_and(|x| self.graph.degree(x) == 0),
        };
        let declared = &self.nodes.declared;
        if !declared.contains(&true) {
            return 0;
        }
        let unlinked = (0..declared.len() as Id)
            .filter(|&id| declared[id as usize] && is_unlinked(id))
            .count();
        if unlinked == 0 {
            return 0;
        }
        let described = self
            .attributes
            .keys()
            .iter()
            .filter_map(|(side, name)| self.nodes.id(name, *side));
        unlinked - described.filter(|&id| is_unlinked(id)).count()
    }

    fn attributes_mut(&mut self) -> &mut Attributes {
        Rc::make_mut(&mut self.graph).attributes = None;
        Rc::make_mut(&mut self.attributes)
    }

    /// Adds or updates attributes, and declares the nodes that have them.
    pub fn describe(&mut self, table: Attributes) {
        for (side, name) in table.keys() {
            self.declare(name, *side);
        }
        self.attributes_mut().update(table);
    }

    /// Takes away what is known of some nodes, ahead of their removal.
    pub fn forget(&mut self, nodes: &[(&str, Side)]) {
        let side_of = |side: Side| {
            if self.graph.is_bipartite() {
                side
            } else {
                Side::Source
            }
        };
        let rows: foldhash::HashSet<usize> = nodes
            .iter()
            .filter_map(|&(name, side)| self.attributes.row(name, side_of(side)))
            .collect();
        if !rows.is_empty() {
            self.attributes_mut().retain(|row| !rows.contains(&row));
        }
    }
}
