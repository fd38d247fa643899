//! Changes to what a network knows of its nodes.

use super::Dataset;
use crate::network::{Attributes, Side};
use std::rc::Rc;

impl Dataset {
    pub fn attributes(&self) -> &Attributes {
        &self.attributes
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
