//! Tables of node attributes. They come through the same formats as links do.

mod columns;
mod graph_file;
mod identity;
mod leaks;

pub(super) use graph_file::{attach, label, of_graph_file};

use super::options::{Column, Decimal, Delimiter, Layout, ReadOptions};
use super::source::{Input, Unpacked};
use super::table::{Format, Grid, Place, Table};
use crate::error::{Error, ErrorCode, Result, quoted};
use crate::network::{
    Attribute, AttributeKind, Attributes, Dataset, Datum, NodeKey, Note, Side, counted, look_alikes,
};
use crate::sort::Arrange;
use columns::Field;
use serde::Deserialize;
use std::ops::ControlFlow;

/// How to take a column of a node table.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum ColumnUse {
    Number,
    Category,
    Text,
    Vector,
    Ignore,
}

/// Options of `addNodes`. Whatever is left out is worked out.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NodeOptions {
    /// The column that names the nodes.
    pub id: Option<Column>,
    /// The column of display names, which reasons use in place of ids. Methods learn from it only if
    /// `columns` names it too.
    pub label: Option<Column>,
    /// In a bipartite network, the side that they are on.
    pub side: Option<Side>,
    /// The kinds of some columns, by header or position. A column that is named here is never left
    /// out as a leak.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, ColumnUse>"))]
    pub columns: std::collections::BTreeMap<String, ColumnUse>,
    /// This and the rest are as for `readNetwork`.
    pub header: Option<bool>,
    pub sheet: Option<Column>,
    pub file: Option<String>,
    pub encoding: Option<String>,
    pub decimal: Option<Decimal>,
    pub delimiter: Option<Delimiter>,
}

/// A column of vectors that comes beside a list of records, because JSON would make it far larger.
pub struct VectorColumn<'a> {
    pub name: String,
    pub width: usize,
    /// Record after record. A vector that starts with NaN is missing.
    pub values: &'a [f32],
}

/// A table's rows below any header, and what its columns are called.
struct NodeSheet<'a> {
    table: &'a Table<'a>,
    names: Vec<String>,
    has_header: bool,
    /// Whether the table's first row is that header.
    skips_first: bool,
}

impl NodeSheet<'_> {
    fn each(&self, mut visit: impl FnMut(&[&str]) -> Result<()>) -> Result<()> {
        let mut skips = self.skips_first;
        self.table.rows.each(&mut |place, row| {
            if !std::mem::take(&mut skips) {
                row.and_then(&mut visit).map_err(|failure| match place {
                    Place::Item(item) => Error {
                        message: format!("Record {item}: {}", failure.message),
                        ..failure
                    },
                    Place::Line(_) => place.blame(failure),
                })?;
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    /// pandas and R put row numbers first, under no name.
    fn is_row_number(&self, column: usize) -> bool {
        self.has_header && matches!(&self.names[column][..], "column 0" | "Unnamed: 0" | "...1")
    }

    fn find(&self, column: &Column, option: &str) -> Result<usize> {
        Table::new(
            Format::Table,
            Some(self.names.clone()),
            self.names.len(),
            Grid::default(),
        )
        .find(column, option)
    }
}

/// What a table says of nodes.
pub(crate) struct NodeTable {
    /// Every node that it names, with attributes or without.
    pub nodes: Vec<NodeKey>,
    pub attributes: Attributes,
    pub display_names: Attributes,
    pub notes: Vec<Note>,
}

/// Sorts rows by node. A node may have several, if they do not contradict each other.
fn by_node(keys: &[NodeKey], mut columns: Vec<Attribute>) -> Result<Attributes> {
    let mut distinct = keys.to_vec();
    distinct.arrange_by(Ord::cmp);
    distinct.dedup();
    let rows: Vec<usize> = keys
        .iter()
        .filter_map(|key| distinct.binary_search(key).ok())
        .collect();
    for column in &mut columns {
        let given = std::mem::replace(&mut column.data, vec![Datum::Empty; distinct.len()]);
        for (&row, datum) in rows
            .iter()
            .zip(given)
            .filter(|entry| entry.1 != Datum::Empty)
        {
            if column.data[row] != Datum::Empty && column.data[row] != datum {
                fail!(
                    InvalidInput,
                    "Node {} has two different values of {}. Give each node one row, with several tags in one cell as in a|b.",
                    quoted(&distinct[row].1),
                    quoted(&column.name)
                );
            }
            column.data[row] = datum;
        }
    }
    Ok(Attributes::new(distinct, columns))
}

fn read_fields(sheet: &NodeSheet, fields: &[Field]) -> Result<Vec<Attribute>> {
    let mut data = vec![Vec::new(); fields.len()];
    sheet.each(|cells| {
        for (field, data) in fields.iter().zip(&mut data) {
            data.push(field.read(cells)?);
        }
        Ok(())
    })?;
    let column = |(field, data): (&Field, Vec<Datum>)| Attribute {
        name: field.name.clone(),
        kind: field.kind,
        data,
    };
    Ok(fields.iter().zip(data).map(column).collect())
}

/// `keys` has the node of each row. A node's rows may differ, as a product's descriptions do over time.
fn read_display_names(sheet: &NodeSheet, column: usize, keys: &[NodeKey]) -> Result<Attributes> {
    let mut named: Vec<(NodeKey, Box<str>)> = Vec::new();
    let mut keys = keys.iter();
    sheet.each(|cells| {
        let name = cells
            .get(column)
            .copied()
            .filter(|cell| !super::cells::is_missing(cell));
        named.extend(keys.next().cloned().zip(name.map(Into::into)));
        Ok(())
    })?;
    Ok(display_names(named))
}

/// Of a node's several names, the one that comes first in code point order stands.
fn display_names(mut named: Vec<(NodeKey, Box<str>)>) -> Attributes {
    named.arrange_by(Ord::cmp);
    named.dedup_by(|later, first| later.0 == first.0);
    let (keys, data) = named
        .into_iter()
        .map(|(key, name)| (key, Datum::Text(name)))
        .unzip();
    Attributes::new(
        keys,
        vec![Attribute {
            name: "label".into(),
            kind: AttributeKind::Text,
            data,
        }],
    )
}

/// A column must go on as it began, unless it is replaced whole: of one kind and, for vectors, of
/// one length.
fn check_fit(table: &Attributes, known: &Attributes) -> Result<()> {
    let columns = table.columns();
    let added = columns
        .iter()
        .filter(|column| known.column(&column.name).is_none())
        .count();
    if known.columns().len() + added > crate::limits::ATTRIBUTES {
        fail!(
            LimitExceeded,
            "A network takes at most {} attributes. Leave some out, or join numbers into a vector.",
            crate::limits::ATTRIBUTES
        );
    }
    for (place, column) in columns.iter().enumerate() {
        let name = quoted(&column.name);
        let is_left_over = |(key, datum): (&NodeKey, &Datum)| {
            *datum != Datum::Empty
                && table
                    .row(&key.1, key.0)
                    .is_none_or(|row| column.data[row] == Datum::Empty)
        };
        let earlier = known
            .column(&column.name)
            .filter(|earlier| known.keys().iter().zip(&earlier.data).any(is_left_over));
        if columns[..place]
            .iter()
            .any(|other| other.name == column.name)
        {
            fail!(InvalidInput, "Two columns are called {name}. Rename one.");
        }
        if earlier.is_some_and(|earlier| earlier.kind != column.kind) {
            fail!(
                InvalidInput,
                "The network already has {name} as another kind of attribute. Keep to that, rename the column, or give it anew for every node that has it."
            );
        }
        let width = earlier.and_then(Attribute::width).or(column.width());
        if column
            .data
            .iter()
            .any(|datum| matches!(datum, Datum::Vector(own) if Some(own.len()) != width))
        {
            fail!(
                InvalidInput,
                "The vectors in {name} differ in length. Give each {} numbers or, if they are lists of tags, make the column \"text\" in columns.",
                width.unwrap_or(0)
            );
        }
    }
    Ok(())
}

impl VectorColumn<'_> {
    fn attribute(&self, rows: usize) -> Result<Attribute> {
        let mut data = Vec::new();
        for values in self.values.chunks(self.width.max(1)) {
            data.push(if values[0].is_nan() {
                Datum::Empty
            } else {
                Datum::Vector(values.into())
            });
        }
        if data.len() != rows || !data.iter().all(Datum::is_sound) {
            fail!(
                InvalidInput,
                "A vector in {} holds something that is not a finite number.",
                quoted(&self.name)
            );
        }
        Ok(Attribute {
            name: self.name.clone(),
            kind: AttributeKind::Vector,
            data,
        })
    }
}

fn read_table(
    table: &Table,
    vectors: &[VectorColumn],
    dataset: &mut Dataset,
    options: &NodeOptions,
) -> Result<NodeTable> {
    let (mut sheet, identity) = identity::find(table, vectors, dataset, options)?;
    let side_name = dataset
        .shape
        .sides
        .as_ref()
        .map(|names| names[identity.side as usize].clone());
    if let (Some(side), false) = (&side_name, sheet.has_header) {
        for name in &mut sheet.names {
            *name = format!("{side} {name}");
        }
    }
    let mut keys: Vec<NodeKey> = Vec::new();
    sheet.each(
        |cells| match cells.get(identity.column).copied().unwrap_or_default() {
            "" => fail!(
                InvalidInput,
                "The row has no node in {}. Fill it in, or remove the row.",
                quoted(&sheet.names[identity.column])
            ),
            name => {
                keys.push((
                    identity.side,
                    identity::node_name(name, identity.side, dataset).into(),
                ));
                Ok(())
            }
        },
    )?;

    let mut stated = vec![None; sheet.names.len()];
    for (name, &kind) in &options.columns {
        if !vectors.iter().any(|vector| vector.name == *name) {
            stated[sheet.find(&Column::Header(name.clone()), "columns")?] = Some(kind);
        }
    }
    stated[identity.column] = Some(ColumnUse::Ignore);
    let mut display_names = Attributes::default();
    if let Some(column) = &options.label {
        let column = sheet.find(column, "label")?;
        stated[column].get_or_insert(ColumnUse::Ignore);
        display_names = read_display_names(&sheet, column, &keys)?;
    }
    let fields = columns::fields(&sheet, &stated, dataset.attributes(), options.decimal)?;
    let mut columns = read_fields(&sheet, &fields)?;
    let is_named = |place: usize| stated[fields[place].cells.start].is_some();
    let leaking = leaks::remove(&mut columns, &keys, dataset, is_named);
    // A label that only repeats the name says nothing.
    columns.retain(|column| {
        !column
            .data
            .iter()
            .zip(&keys)
            .all(|(datum, key)| matches!(datum, Datum::Text(text) if *text == key.1))
    });
    for vector in vectors {
        columns.push(vector.attribute(keys.len())?);
    }
    let attributes = by_node(&keys, columns)?;
    check_fit(&attributes, dataset.attributes())?;

    keys.arrange_by(Ord::cmp);
    keys.dedup();
    let mut message = format!(
        "Matched {} of {} in {} to {}.",
        identity.matched,
        counted(keys.len(), "id"),
        quoted(&sheet.names[identity.column]),
        side_name.map_or("the network's nodes".into(), |side| format!(
            "the side {}",
            quoted(&side)
        ))
    );
    let mut slip = None;
    if identity.matched < keys.len() {
        let own_side = dataset.graph().side(identity.side);
        let labels = dataset.nodes().labels.clone();
        let newcomers = keys
            .iter()
            .map(|key| &*key.1)
            .filter(|name| labels.get(name, identity.side).is_none());
        slip = look_alikes(own_side.map(|x| labels.name(x)).chain(newcomers));
        message += " The others became nodes without links.";
    }
    let notes = [Note::new("matched-nodes", message)]
        .into_iter()
        .chain(leaking)
        .chain(slip)
        .collect();
    Ok(NodeTable {
        nodes: keys,
        attributes,
        display_names,
        notes,
    })
}

/// Reads a table of the nodes of `dataset`, and changes nothing yet.
pub(crate) fn read(
    input: Input,
    vectors: &[VectorColumn],
    dataset: &mut Dataset,
    options: &NodeOptions,
) -> Result<NodeTable> {
    let mut reading = ReadOptions {
        header: Some(false),
        layout: Some(Layout::Links),
        sheet: options.sheet.clone(),
        file: options.file.clone(),
        encoding: options.encoding.clone(),
        delimiter: options.delimiter,
        ..ReadOptions::default()
    };
    let unpacked = Unpacked::of(input, &reading)?;
    let mut attempt = |reading: &ReadOptions| {
        unpacked.with_table(reading, &mut |table| {
            read_table(table, vectors, dataset, options)
        })
    };
    let sheets = if options.sheet.is_none() {
        unpacked.sheet_count()?
    } else {
        0
    };
    let mut outcome = if sheets == 0 {
        attempt(&reading)
    } else {
        Err(super::table::no_links())
    };
    // Of a workbook's sheets, the first that is a table of these nodes.
    for sheet in 0..sheets {
        reading.sheet = Some(Column::Position(sheet));
        let is_question = outcome
            .as_ref()
            .is_err_and(|failure| failure.code == ErrorCode::AmbiguousInput);
        if outcome.is_err() {
            let own = attempt(&reading);
            if own.is_ok() || !is_question {
                outcome = own;
            }
        }
    }
    if let Ok(table) = &outcome {
        let is_node = |name: &str| {
            table
                .nodes
                .binary_search_by(|key| (*key.1).cmp(name))
                .is_ok()
        };
        super::check_numbers_as_names(input, &is_node)?;
    }
    outcome.map_err(|failure| match failure.code {
        ErrorCode::EmptyInput => {
            error!(EmptyInput, "The table holds no nodes. Give one node a row.")
        }
        _ => failure,
    })
}
