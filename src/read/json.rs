//! JSON lists of links, as tuples or records. Values stay raw until they are needed, so a number
//! keeps the digits it was typed with and a large file is never held as a tree.

use super::table::{Format, Place, RowSource, SAMPLE_ROWS, Table, Visitor};
use crate::error::Result;
use indexmap::{IndexMap, IndexSet};
use serde_json::value::RawValue;
use std::borrow::Cow;

pub(super) type Record<'a> = IndexMap<String, &'a RawValue, foldhash::fast::FixedState>;

pub(super) fn parse<'a, T: serde::Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text)
        .map_err(|cause| error!(InvalidInput, "The JSON is cut short or not valid: {cause}."))
}

/// A string's content or any other scalar's own text. Null is empty, and lists and objects are `None`.
pub(super) fn scalar(value: &RawValue) -> Option<Cow<'_, str>> {
    match value.get() {
        "null" => Some("".into()),
        text if text.starts_with(['[', '{']) => None,
        text if !text.starts_with('"') => Some(text.into()),
        text if text.contains('\\') => serde_json::from_str::<String>(text).ok().map(Cow::Owned),
        text => Some(text[1..text.len() - 1].into()),
    }
}

/// A record's fields, with those of Cytoscape's `data` and graphology's `attributes` lifted out.
pub(super) fn fields(value: &RawValue) -> Result<Record<'_>> {
    let mut record: Record = parse(value.get())?;
    for wrapper in ["data", "attributes"] {
        if let Some(inner) = record.get(wrapper).copied().filter(|inner| inner.get().starts_with('{')) {
            parse::<Record>(inner.get())?
                .into_iter()
                .for_each(|(name, value)| _ = record.entry(name).or_insert(value));
            record.shift_remove(wrapper);
        }
    }
    Ok(record)
}

struct Items<'a> {
    items: Vec<&'a RawValue>,
    /// The records' fields. A tuple's values are taken in order.
    names: Vec<String>,
}

impl<'a> Items<'a> {
    fn cells(&self, item: &'a RawValue) -> Result<Vec<Cow<'a, str>>> {
        let values: Vec<Option<&RawValue>> = match item.get().as_bytes()[0] {
            b'[' => parse(item.get())?,
            b'{' => fields(item)
                .map(|record| self.names.iter().map(|name| record.get(name).copied()).collect())?,
            _ => fail!(
                InvalidInput,
                "A link is a list such as [\"a\", \"b\"], or an object with a source and a target."
            ),
        };
        Ok(values.into_iter().map(|value| value.and_then(scalar).unwrap_or_default()).collect())
    }
}

impl RowSource for Items<'_> {
    fn each(&self, visit: &mut Visitor) -> Result<()> {
        for (&item, number) in self.items.iter().zip(1..) {
            let flow = match self.cells(item) {
                Ok(cells) => {
                    visit(Place::Item(number), Ok(&cells.iter().map(|cell| &**cell).collect::<Vec<_>>()))?
                }
                Err(failure) => visit(Place::Item(number), Err(failure))?,
            };
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }
}

pub(super) fn list<'a>(items: Vec<&'a RawValue>) -> Result<Table<'a>> {
    crate::network::check_event_count(items.len())?;
    let mut names: IndexSet<String, foldhash::fast::FixedState> = IndexSet::default();
    let mut width = 0;
    for item in items.iter().take(SAMPLE_ROWS) {
        match item.get().as_bytes()[0] {
            b'[' => width = width.max(parse::<Vec<&RawValue>>(item.get())?.len()),
            b'{' => names.extend(fields(item)?.into_keys().take(1000usize.saturating_sub(names.len()))),
            _ => {}
        }
    }
    let mut names: Vec<String> = names.into_iter().collect();
    if width > 0 && !names.is_empty() {
        // Tuples and records are mixed, so the records' fields are put in the tuples' order.
        let order = ["source", "target", "time", "weight"];
        let used =
            order.iter().rposition(|role| names.iter().any(|name| name == role)).map_or(0, |last| last + 1);
        names = order.iter().take(width.max(used)).map(|&role| role.into()).collect();
    }
    let header = (!names.is_empty()).then(|| names.clone());
    Ok(Table::new(Format::Json, header, width.max(names.len()), Items { items, names }))
}

pub(super) fn table(text: &str) -> Result<Table<'_>> {
    list(parse(text)?)
}
