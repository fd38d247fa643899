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

    pub fn display_names(&self) -> &Rc<Attributes> {
        &self.display_names
    }

    /// Adds or updates display names. The nodes must be declared.
    pub fn label(&mut self, table: Attributes) {
        if !table.columns().is_empty() {
            Rc::make_mut(&mut self.display_names).update(table);
        }
    }

    /// Takes away what is known of some nodes, ahead of their removal.
    pub fn forget(&mut self, nodes: &[(&str, Side)]) {
        let is_bipartite = self.graph.is_bipartite();
        let rows_in = |table: &Attributes| -> foldhash::HashSet<usize> {
            let row = |&(name, side): &(&str, Side)| {
                table.row(name, if is_bipartite { side } else { Side::Source })
            };
            nodes.iter().filter_map(row).collect()
        };
        let labelled = rows_in(&self.display_names);
        if !labelled.is_empty() {
            Rc::make_mut(&mut self.display_names).retain(|row| !labelled.contains(&row));
        }
        let rows = rows_in(&self.attributes);
        if !rows.is_empty() {
            self.attributes_mut().retain(|row| !rows.contains(&row));
        }
    }
}
