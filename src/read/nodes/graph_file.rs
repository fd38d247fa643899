//! The attributes and display names that a graph file gives its own nodes.

use super::{NodeSheet, by_node, check_fit, columns, display_names, read_fields};
use crate::error::{Result, quoted};
use crate::network::{Attribute, Attributes, Dataset, NodeKey, Side};
use crate::read::table::{Grid, Place, Table};

/// The attributes that a graph file gives its nodes, as a table with a row for each declared node.
pub(in crate::read) fn of_graph_file(table: &Table, wanted: &[String]) -> Result<Vec<Attribute>> {
    let declared = &table.declared.node_attributes;
    let offered = table.declared.attribute_names();
    if let Some(name) = wanted.iter().find(|name| !offered.contains(name)) {
        let listed: Vec<String> = offered.iter().map(|name| quoted(name)).collect();
        let listed = if listed.is_empty() {
            "none. For a table of nodes, use addNodes".into()
        } else {
            listed.join(", ")
        };
        fail!(
            InvalidOption,
            "Option attributes names {}, but the file's nodes have {listed}.",
            quoted(name)
        );
    }
    let mut grid = Grid::default();
    for (position, own) in declared.iter().enumerate() {
        let cell = |name: &String| {
            own.iter()
                .rfind(|entry| entry.0 == *name)
                .map_or("", |entry| entry.1.trim())
        };
        grid.push(Place::Item(position + 1), wanted.iter().map(cell))?;
    }
    let table = Table::new(table.format, None, wanted.len(), grid);
    let sheet = NodeSheet {
        table: &table,
        names: wanted.to_vec(),
        has_header: true,
        skips_first: false,
    };
    let none = Attributes::default();
    read_fields(
        &sheet,
        &columns::fields(&sheet, &vec![None; wanted.len()], &none, None)?,
    )
}

/// A node of a graph file, which may not say its side.
fn key_of(dataset: &Dataset, name: &str, side: Option<Side>) -> NodeKey {
    let mut sides = side.into_iter().chain([Side::Source, Side::Target]);
    let found =
        sides.find(|&side| dataset.shape.sides.is_some() && dataset.find(name, side).is_some());
    (found.unwrap_or_default(), name.into())
}

/// Gives a network that was just read the display names that its file declares.
pub(in crate::read) fn label(dataset: &mut Dataset, names: Vec<(String, String)>) {
    let named = names
        .into_iter()
        .map(|(node, name)| (key_of(dataset, &node, None), name.into()))
        .collect();
    dataset.label(display_names(named));
}

/// Gives a network that was just read the attributes from [`of_graph_file`].
pub(in crate::read) fn attach(
    dataset: &mut Dataset,
    nodes: Vec<(String, Option<Side>)>,
    columns: Vec<Attribute>,
) -> Result<()> {
    let keys: Vec<NodeKey> = nodes
        .iter()
        .map(|(name, side)| key_of(dataset, name, *side))
        .collect();
    let attributes = by_node(&keys, columns)?;
    check_fit(&attributes, dataset.attributes())?;
    dataset.describe(attributes);
    Ok(())
}
