//! JSON lists of links, as tuples or records. Values stay raw until they are needed, so a number
//! keeps the digits it was typed with and a large file is never held as a tree.

use super::nested::{Flattening, holds_records};
use crate::error::{Error, Result};
use crate::limits::check_size;
use crate::network::Note;
use crate::read::meaning::words::Headings;
use crate::read::table::{Format, NameSet, Place, RowSource, SAMPLE_ROWS, Table, Visitor};
use indexmap::IndexMap;
use serde_json::value::RawValue;
use std::borrow::Cow;

const MOST_FIELDS: usize = 200;
/// So many records are searched for records inside them.
const STUDIED_RECORDS: usize = 100;

pub(super) type Record<'a> = IndexMap<String, &'a RawValue, foldhash::fast::FixedState>;

pub(super) fn invalid(cause: &serde_json::Error) -> Error {
    error!(
        InvalidInput,
        "The JSON is cut short or not valid ({cause}). Export it again."
    )
}

pub(super) fn parse<'a, T: serde::Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| invalid(&cause))
}

/// A string's content or any other scalar's own text. Null is empty, and lists and objects are `None`.
pub(super) fn scalar(value: &RawValue) -> Option<Cow<'_, str>> {
    match value.get() {
        "null" => Some("".into()),
        text if text.starts_with(['[', '{']) => None,
        // pandas writes the ids of a column with gaps as 2.0, which in JSON is the number 2.
        text if !text.starts_with('"') => Some(text.strip_suffix(".0").unwrap_or(text).into()),
        text if text.contains('\\') => parse::<String>(text).ok().map(Cow::Owned),
        text => Some(text[1..text.len() - 1].into()),
    }
}

pub(super) fn is_list(value: &RawValue) -> bool {
    value.get().starts_with('[')
}

pub(super) fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

/// The first of some fields that a record has a value for.
pub(super) fn text_of(record: &Record, names: &[&str]) -> Option<String> {
    names
        .iter()
        .find_map(|&name| scalar(record.get(name)?))
        .filter(|text| !text.is_empty())
        .map(Into::into)
}

/// A record's fields, with those of Cytoscape's `data` and graphology's `attributes` lifted out.
pub(super) fn fields(value: &RawValue) -> Result<Record<'_>> {
    let mut record: Record = parse(value.get())?;
    for wrapper in ["data", "attributes"] {
        if let Some(inner) = record
            .get(wrapper)
            .copied()
            .filter(|inner| inner.get().starts_with('{'))
        {
            parse::<Record>(inner.get())?
                .into_iter()
                .for_each(|(name, value)| _ = record.entry(name).or_insert(value));
            record.shift_remove(wrapper);
        }
    }
    Ok(record)
}

/// A tuple's values, or a record. NetworkX's `[source, target, { … }]` counts as a record.
enum Item<'a> {
    Tuple(Vec<&'a RawValue>),
    Record(Record<'a>),
}

impl<'a> Item<'a> {
    fn new(value: &'a RawValue) -> Result<Self> {
        match value.get().as_bytes()[0] {
            b'{' => fields(value).map(Self::Record),
            b'[' => Ok(match parse::<Vec<&RawValue>>(value.get())? {
                values if values.len() == 3 && values[2].get().starts_with('{') => {
                    let ends = [("source".into(), values[0]), ("target".into(), values[1])];
                    Self::Record(ends.into_iter().chain(fields(values[2])?).collect())
                }
                values => Self::Tuple(values),
            }),
            _ => fail!(
                InvalidInput,
                "A link is a list such as [\"a\", \"b\"], or an object with a source and a target."
            ),
        }
    }
}

struct Items<'a> {
    items: Vec<&'a RawValue>,
    /// Each item's line, for JSON Lines.
    lines: Vec<u32>,
    /// The records' fields. A tuple's values are taken in order.
    names: Vec<String>,
    width: usize,
    /// The nodes' names, if links give their positions.
    positions: Vec<String>,
    flattening: Option<Flattening>,
}

/// A list of names stays as it is written, and is split like any other.
fn cell(value: &RawValue) -> Cow<'_, str> {
    scalar(value).unwrap_or_else(|| {
        if is_list(value) && !holds_records(value) {
            value.get()
        } else {
            ""
        }
        .into()
    })
}

impl Items<'_> {
    fn cells<'s>(&'s self, record: &Record<'s>) -> Vec<Cow<'s, str>> {
        let of = |name: &String| {
            let value = record.get(name).copied()?;
            let is_end = !self.positions.is_empty()
                && matches!(&name[..], "source" | "target" | "from" | "to");
            let node = is_end
                .then(|| self.positions.get(value.get().parse::<usize>().ok()?))
                .flatten();
            Some(node.map_or_else(|| cell(value), |node| node.into()))
        };
        self.names
            .iter()
            .map(|name| of(name).unwrap_or_default())
            .collect()
    }

    /// Adds the cells of each row that an item makes.
    fn add_rows<'s>(&'s self, item: &'s RawValue, rows: &mut Vec<Vec<Cow<'s, str>>>) -> Result<()> {
        match (Item::new(item)?, &self.flattening) {
            (Item::Tuple(values), _) if values.len() > self.width => {
                fail!(
                    InvalidInput,
                    "It has {} values, where the links before it have {}.",
                    values.len(),
                    self.width
                )
            }
            (Item::Tuple(values), _) => rows.push(values.into_iter().map(cell).collect()),
            (Item::Record(record), None) => rows.push(self.cells(&record)),
            (Item::Record(record), Some(flattening)) => {
                flattening.each_row(record, &mut |row| {
                    rows.push(self.cells(row));
                    check_size(
                        rows.len()
                            .saturating_mul(self.width * size_of::<Cow<str>>()),
                    )
                })?
            }
        }
        Ok(())
    }
}

impl RowSource for Items<'_> {
    fn estimate(&self) -> usize {
        self.items.len()
    }

    fn each(&self, visit: &mut Visitor) -> Result<()> {
        let mut rows = Vec::new();
        for (position, &item) in self.items.iter().enumerate() {
            let place = self
                .lines
                .get(position)
                .map_or(Place::Item(position + 1), |&line| {
                    Place::Line(line as usize)
                });
            if let Err(failure) = self.add_rows(item, &mut rows) {
                rows.clear();
                if visit(place, Err(failure))?.is_break() {
                    break;
                }
            }
            for cells in rows.drain(..) {
                if visit(
                    place,
                    Ok(&cells.iter().map(|cell| &**cell).collect::<Vec<_>>()),
                )?
                .is_break()
                {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

fn of_items<'a>(
    format: Format,
    mut items: Vec<&'a RawValue>,
    mut lines: Vec<u32>,
    positions: Vec<String>,
) -> Table<'a> {
    let first_records: Vec<Record> = items
        .iter()
        .take(STUDIED_RECORDS)
        .filter_map(|item| fields(item).ok())
        .collect();
    let flattening = Flattening::of(&first_records);
    let (mut names, mut width) = (NameSet::default(), 0);
    // Items from all through the list are looked at, as a field may start late.
    let spread = items
        .iter()
        .step_by(items.len().div_ceil(SAMPLE_ROWS).max(1))
        .chain(items.last());
    for item in items
        .iter()
        .take(SAMPLE_ROWS)
        .chain(spread.filter(|_| items.len() > SAMPLE_ROWS))
    {
        match Item::new(item) {
            Ok(Item::Tuple(values)) => width = width.max(values.len().min(MOST_FIELDS)),
            Ok(Item::Record(record)) => {
                let mut add_names = |row: &Record| {
                    for name in row.keys() {
                        if names.len() < MOST_FIELDS && !names.contains(name) {
                            names.insert(name.clone());
                        }
                    }
                    Ok(())
                };
                // A fault is reported when the row is read.
                _ = match &flattening {
                    Some(flattening) => flattening.each_row(record, &mut add_names),
                    None => add_names(&record),
                };
            }
            Err(_) => {}
        }
    }
    let mut names: Vec<String> = names.into_iter().collect();
    let mut notes = Vec::new();
    if width > 0 && !names.is_empty() {
        // Tuples and records are mixed, so the records' fields are put in the tuples' order.
        let order = ["source", "target", "time", "weight"];
        let used = order
            .iter()
            .rposition(|role| names.iter().any(|name| name == role))
            .map_or(0, |last| last + 1);
        names = order
            .iter()
            .take(width.max(used))
            .map(|&role| role.into())
            .collect();
    } else if let Some(Ok(Item::Tuple(first))) = items.first().map(|item| Item::new(item)) {
        let first: Vec<String> = first
            .into_iter()
            .map(|name| scalar(name).unwrap_or_default().into())
            .collect();
        let names_a_node = |item: &&RawValue| {
            let Ok(Item::Tuple(values)) = Item::new(item) else {
                return false;
            };
            values
                .into_iter()
                .take(2)
                .filter_map(scalar)
                .any(|name| first.iter().take(2).any(|own| *own == name))
        };
        if Headings::new(&first).is_plainly_a_header() && !items[1..].iter().any(names_a_node) {
            notes.push(Note::new(
                "header",
                "Took the first tuple for the names of the columns.",
            ));
            names = first;
            items.remove(0);
            lines.drain(..lines.len().min(1));
        }
    }
    let (header, width) = (
        (!names.is_empty()).then(|| names.clone()),
        width.max(names.len()),
    );
    Table {
        notes,
        ..Table::new(
            format,
            header,
            width,
            Items {
                items,
                lines,
                names,
                width,
                positions,
                flattening,
            },
        )
    }
}

pub(super) fn table<'a>(items: Vec<&'a RawValue>, positions: Vec<String>) -> Result<Table<'a>> {
    Ok(of_items(Format::Json, items, Vec::new(), positions))
}

/// `items` are the values of `text`, one after another.
pub(super) fn lines<'a>(text: &str, items: Vec<&'a RawValue>) -> Result<Table<'a>> {
    let (mut line, mut counted) = (1, 0);
    let line_of = |item: &&RawValue| {
        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
        line += crate::read::lines::line_count(&text[counted..start]) as u32 - 1;
        counted = start;
        line
    };
    let lines = items.iter().map(line_of).collect();
    Ok(of_items(Format::JsonLines, items, lines, Vec::new()))
}
