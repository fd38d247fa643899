//! `addNodes`, and what `summary` says of attributes.

use super::{Network, Summary};
use crate::error::Result;
use crate::network::{Attribute, AttributeKind, Datum, check_node_count};
use crate::read::Input;
use crate::read::nodes::{self, NodeOptions, NodeTable, VectorColumn};
use serde::Serialize;

/// A column of node attributes.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct AttributeSummary {
    pub name: String,
    pub kind: AttributeKind,
    /// How many nodes have a value.
    pub nodes: usize,
}

impl AttributeSummary {
    pub(super) fn of(column: &Attribute) -> Self {
        Self {
            name: column.name.clone(),
            kind: column.kind,
            nodes: column
                .data
                .iter()
                .filter(|datum| **datum != Datum::Empty)
                .count(),
        }
    }
}

impl Network {
    /// Adds or updates nodes and their attributes from a table, wholly or not at all.
    ///
    /// ```
    /// # use linkcast::{Input, Network};
    /// let mut network = Network::read(b"ann bob", &Default::default())?;
    /// let table = Input::Text("id,age\nann,31\nbob,40\ncy,29");
    /// assert_eq!(network.add_nodes(table, &[], &Default::default())?.nodes, 3);
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn add_nodes(
        &mut self,
        input: Input,
        vectors: &[VectorColumn],
        options: &NodeOptions,
    ) -> Result<Summary> {
        self.whole.take();
        self.last_trial.take();
        let dataset = self.dataset.get_mut();
        let NodeTable {
            nodes,
            attributes,
            display_names,
            notes,
        } = nodes::read(input, vectors, dataset, options)?;
        let newcomers = nodes
            .iter()
            .filter(|(side, name)| dataset.find(name, *side).is_none())
            .count();
        check_node_count(dataset.size().sources + dataset.size().targets + newcomers)?;

        // What was trained knows nothing of a new column, nor of the first nodes without links.
        let graph = dataset.graph();
        let has_first_newcomers = newcomers > 0 && !graph.has_unlinked();
        let has_new_columns = attributes
            .columns()
            .iter()
            .any(|column| dataset.attributes().column(&column.name).is_none());
        if has_new_columns || has_first_newcomers {
            self.models.invalidate();
        }
        self.models.count_changes(nodes.len() - newcomers);

        Ok(self.change(|dataset| {
            for (side, name) in &nodes {
                dataset.declare(name, *side);
            }
            dataset.describe(attributes);
            dataset.label(display_names);
            dataset
                .notes
                .retain(|note| notes.iter().all(|new| new.code != note.code));
            dataset.notes.extend(notes);
        }))
    }
}
