//! JSON and JSON Lines: finds the links, and any nodes, in the layouts that libraries write.

use super::node_link;
use super::records::{self, Record, fields, is_list, is_object, parse, scalar};
use crate::error::Result;
use crate::limits::check_nesting;
use crate::network::check_event_count;
use crate::read::meaning::words::Headings;
use crate::read::table::{Format, Grid, Place, Table};
use serde_json::value::RawValue;
use std::borrow::Cow;

/// A label may start with a bracket too, so what follows the bracket decides.
pub(super) fn is_json(start: &str) -> bool {
    let opens = |bracket: char, next: &[char]| {
        start.strip_prefix(bracket).is_some_and(|rest| {
            rest.trim_start()
                .chars()
                .next()
                .is_none_or(|c| next.contains(&c))
        })
    };
    let is_tuple = || {
        let first_line = start.lines().next().unwrap_or_default().trim_end();
        first_line.ends_with(']')
            && first_line.matches('[').count() == 1
            && first_line.contains(',')
    };
    opens('[', &['[', '{', '"', ']'])
        || opens('{', &['"', '}'])
        || start.starts_with('[') && is_tuple()
}

/// Python writes NaN and Infinity into JSON, which has no such values. They become null.
pub(in crate::read) fn without_nan(text: &str) -> Cow<'_, str> {
    const WORDS: [&str; 3] = ["-Infinity", "Infinity", "NaN"];
    if !is_json(text.trim_start()) || !WORDS.iter().any(|word| text.contains(word)) {
        return text.into();
    }
    let mut mended = String::with_capacity(text.len());
    let mut in_string = false;
    for piece in text.split_inclusive('"') {
        if in_string {
            mended += piece;
            in_string = ends_escaped(piece);
        } else {
            mended += &WORDS
                .iter()
                .fold(piece.to_owned(), |piece, word| piece.replace(word, "null"));
            in_string = true;
        }
    }
    mended.into()
}

/// The numbers and other words of valid JSON that stand outside its strings.
pub(in crate::read) fn bare_values(text: &str) -> impl Iterator<Item = &str> {
    let mut in_string = false;
    let outside = text.split_inclusive('"').filter(move |piece| {
        let is_outside = !in_string;
        in_string = is_outside || ends_escaped(piece);
        is_outside
    });
    outside.flat_map(|piece| piece.split(['[', ']', '{', '}', ',', ':', '"', ' ']))
}

/// Whether the quote that ends a piece of a string has a backslash before it.
fn ends_escaped(piece: &str) -> bool {
    let backslashes = piece
        .bytes()
        .rev()
        .skip(1)
        .take_while(|&byte| byte == b'\\');
    backslashes.count() % 2 == 1
}

/// Refuses deep nesting and overlong lists before anything is built from them.
fn check_shape(text: &str) -> Result<()> {
    let (mut commas, mut in_string, mut escaped) = (vec![0usize], false, false);
    for byte in text.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' => {
                check_nesting(commas.len())?;
                commas.push(0);
            }
            b']' | b'}' => _ = commas.pop(),
            b',' => {
                if let Some(count) = commas.last_mut() {
                    *count += 1;
                    check_event_count(*count)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// A list of links, or Cytoscape's list of nodes and edges together.
fn list<'a>(object: &Record<'a>, items: Vec<&'a RawValue>) -> Result<Table<'a>> {
    let wrapped = |item: &&RawValue| {
        is_object(item)
            && parse::<Record>(item.get())
                .is_ok_and(|record| record.get("data").is_some_and(|data| is_object(data)))
    };
    if !items.first().is_some_and(wrapped) {
        return records::table(items, Vec::new());
    }
    let is_node = |item: &&RawValue| {
        fields(item).is_ok_and(|record| {
            record.contains_key("id")
                && !record.contains_key("source")
                && !record.contains_key("target")
        })
    };
    let (nodes, links) = items.into_iter().partition(is_node);
    node_link::table(object, links, nodes)
}

/// One list, or pandas' object keyed by row, for each field.
fn columns<'a>(object: &Record<'a>) -> Result<Table<'a>> {
    let mut lists: Vec<Vec<&RawValue>> = Vec::new();
    for &column in object.values() {
        lists.push(if is_list(column) {
            parse(column.get())?
        } else {
            parse::<Record>(column.get())?.into_values().collect()
        });
    }
    if lists.iter().any(|list| list.len() != lists[0].len()) {
        fail!(
            InvalidInput,
            "The columns differ in length. Give each one value for every link."
        );
    }
    let mut grid = Grid::default();
    for row in 0..lists.first().map_or(0, Vec::len) {
        let cells: Vec<_> = lists
            .iter()
            .map(|list| scalar(list[row]).unwrap_or_default())
            .collect();
        grid.push(Place::Item(row + 1), cells.iter().map(|cell| &**cell))?;
    }
    Ok(Table::new(
        Format::Json,
        Some(object.keys().cloned().collect()),
        object.len(),
        grid,
    ))
}

fn document(value: &RawValue) -> Result<Table<'_>> {
    if is_list(value) {
        let items: Vec<&RawValue> = parse(value.get())?;
        let is_one_link = items.len() >= 2 && items.iter().all(|item| scalar(item).is_some());
        return list(
            &Record::default(),
            if is_one_link { vec![value] } else { items },
        );
    }
    let object: Record = parse(value.get())?;
    let listed = |name: &str| {
        object
            .get(name)
            .copied()
            .filter(|value| is_list(value))
            .map(|value| parse::<Vec<&RawValue>>(value.get()))
            .transpose()
    };
    if let Some(links) = listed("links")?.or(listed("edges")?) {
        return node_link::table(&object, links, listed("nodes")?.unwrap_or_default());
    }
    if let (Some(names), Some(rows)) = (listed("columns")?, listed("data")?) {
        let mut table = records::table(rows, Vec::new())?;
        let names: Vec<_> = names
            .into_iter()
            .map(|name| scalar(name).unwrap_or_default())
            .collect();
        table.name_columns(&names.iter().map(|name| &**name).collect::<Vec<_>>());
        return Ok(table);
    }
    let has_ends = Headings::new(&object.keys().collect::<Vec<_>>())
        .likely_ends()
        .is_some();
    // pandas keys each column's values by row.
    let is_by_row =
        |value: &&RawValue| is_object(value) && value.get()[1..].trim_start().starts_with("\"0\"");
    if object.values().all(|value| scalar(value).is_some()) && has_ends {
        return records::table(vec![value], Vec::new());
    }
    if object.values().all(|value| scalar(value).is_none()) && has_ends
        || object.len() > 1 && !object.contains_key("0") && object.values().all(is_by_row)
    {
        return columns(&object);
    }
    // pandas can key its records by row.
    let is_link = |value: &&RawValue| {
        is_object(value)
            && fields(value).is_ok_and(|record| {
                Headings::new(&record.keys().collect::<Vec<_>>())
                    .likely_ends()
                    .is_some()
                    && record.values().all(|cell| scalar(cell).is_some())
            })
    };
    if object.values().next().is_some_and(is_link) {
        return records::table(object.into_values().collect(), Vec::new());
    }
    // An envelope around the real content.
    let holds_links =
        |value: &&RawValue| is_list(value) && value.get()[1..].trim_start().starts_with(['[', '{']);
    let named = ["elements", "graph", "data"]
        .iter()
        .filter_map(|&name| object.get(name).copied())
        .find(|inner| scalar(inner).is_none() && inner.get().len() > 2);
    match (
        named,
        &object
            .values()
            .copied()
            .filter(holds_links)
            .collect::<Vec<_>>()[..],
    ) {
        (Some(inner), _) | (None, &[inner])
            if !object.contains_key("adjacency") && !object.contains_key("nodes") =>
        {
            document(inner)
        }
        _ => fail!(
            InvalidInput,
            "The JSON holds no list of links. Give an array of links, or an object with \"links\" or \"edges\"."
        ),
    }
}

pub(in crate::read) fn table(text: &str) -> Result<Table<'_>> {
    check_shape(text)?;
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        values.push(value.map_err(|cause| records::invalid(&cause).at_line(cause.line()))?);
        check_event_count(values.len())?;
    }
    match values[..] {
        [single] => document(single),
        _ => records::lines(text, values),
    }
}
