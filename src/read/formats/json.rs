//! JSON and JSON Lines: finds the links, and any nodes, in the layouts that libraries write.

use super::check_nesting;
use super::listing::Direction;
use super::records::{self, Record, fields, parse, scalar};
use crate::error::Result;
use crate::network::{Side, check_event_count};
use crate::read::names::Names;
use crate::read::table::{Format, Grid, Place, Table};
use serde_json::value::RawValue;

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

fn is_list(value: &RawValue) -> bool {
    value.get().starts_with('[')
}

fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

fn text_of(record: &Record, names: &[&str]) -> Option<String> {
    names
        .iter()
        .find_map(|&name| scalar(record.get(name)?))
        .filter(|text| !text.is_empty())
        .map(Into::into)
}

/// Links under `links`, with the nodes listed beside them.
fn graph<'a>(
    object: &Record<'a>,
    links: Vec<&'a RawValue>,
    nodes: Vec<&'a RawValue>,
) -> Result<Table<'a>> {
    crate::network::check_node_count(nodes.len())?;
    let (mut declared, mut by_position) = (Vec::new(), !nodes.is_empty());
    let mut sides = 0;
    for (position, node) in nodes.into_iter().enumerate() {
        let record = if is_object(node) {
            fields(node)?
        } else {
            Record::default()
        };
        let id = scalar(node)
            .map(Into::into)
            .or_else(|| text_of(&record, &["id", "key"]));
        by_position &= id.is_none();
        let side = text_of(&record, &["bipartite"]);
        sides += usize::from(side.is_some());
        let name = id
            .or_else(|| text_of(&record, &["name", "label"]))
            .unwrap_or_else(|| position.to_string());
        declared.push((
            name,
            if side.is_some_and(|side| side == "1" || side == "true") {
                Side::Target
            } else {
                Side::Source
            },
        ));
    }
    // In d3's older layout, nodes have no id and links give their positions.
    let positions = if by_position {
        declared.iter().map(|node| node.0.clone()).collect()
    } else {
        Vec::new()
    };
    let mut table = records::table(links, positions)?;
    let options = object
        .get("options")
        .filter(|options| is_object(options))
        .map(|options| fields(options))
        .transpose()?;
    let kind = text_of(object, &["directed"]).or_else(|| text_of(options.as_ref()?, &["type"]));
    table.says_directed = Direction::named(kind.as_deref()) == Direction::Directed;
    table.says_bipartite = sides > 0 && sides == declared.len();
    table.nodes = declared;
    table.nodes_have_sides = table.says_bipartite;
    Ok(table)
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
    graph(object, links, nodes)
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
        return graph(&object, links, listed("nodes")?.unwrap_or_default());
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
    let has_ends = Names::new(&object.keys().collect::<Vec<_>>())
        .ends()
        .is_some();
    if object.values().all(|value| scalar(value).is_some()) && has_ends {
        return records::table(vec![value], Vec::new());
    }
    if object.values().all(|value| scalar(value).is_none()) && has_ends {
        return columns(&object);
    }
    // pandas can key its records by row.
    let is_link = |value: &&RawValue| {
        is_object(value)
            && fields(value).is_ok_and(|record| {
                Names::new(&record.keys().collect::<Vec<_>>())
                    .usual_ends()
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
