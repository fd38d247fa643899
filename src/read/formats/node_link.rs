//! JSON that lists its nodes beside its links, as d3, NetworkX, graphology and Cytoscape write it.

use super::records::{self, Record, fields, is_object, scalar, text_of};
use crate::error::Result;
use crate::network::{Note, Side, check_node_count};
use crate::read::table::{Direction, NameSet, SAMPLE_ROWS, Table};
use serde_json::value::RawValue;

/// The fields that usually name a node, in order of trust.
const NAME_FIELDS: [&str; 4] = ["id", "key", "name", "label"];

/// Each node's value of a field, if all have one.
fn values_of(nodes: &[Record], field: &str) -> Option<Vec<String>> {
    nodes.iter().map(|node| text_of(node, &[field])).collect()
}

/// What some links give as their ends, and whether all of those are JSON numbers.
fn sampled_ends(links: &[&RawValue]) -> (NameSet, bool) {
    let mut ends = NameSet::default();
    let mut are_numbers = true;
    for link in links
        .iter()
        .step_by(links.len().div_ceil(SAMPLE_ROWS).max(1))
        .filter(|link| is_object(link))
    {
        let record = fields(link).unwrap_or_default();
        for end in ["source", "target", "from", "to"]
            .iter()
            .filter_map(|&name| record.get(name))
        {
            are_numbers &= !end.get().starts_with('"');
            ends.extend(scalar(end).map(Into::into));
        }
    }
    (ends, are_numbers)
}

/// Names that several nodes share are told apart by the node's position.
fn made_distinct(mut names: Vec<String>, notes: &mut Vec<Note>) -> Vec<String> {
    let mut seen = NameSet::default();
    let shared: NameSet = names
        .iter()
        .filter(|&name| !seen.insert(name.clone()))
        .cloned()
        .collect();
    for (position, name) in names
        .iter_mut()
        .enumerate()
        .filter(|(_, name)| shared.contains(*name))
    {
        *name += &format!(" ({position})");
    }
    if !shared.is_empty() {
        notes.push(Note::new(
            "node-ids",
            "Some nodes share a name, so each of those has its position added to it.",
        ));
    }
    names
}

/// The nodes' names, and whether links give positions in place of them.
fn names(nodes: &[Record], links: &[&RawValue], notes: &mut Vec<Note>) -> (Vec<String>, bool) {
    let (ends, are_numbers) = sampled_ends(links);
    let own_fields = nodes
        .iter()
        .take(1)
        .flat_map(|node| node.keys())
        .map(String::as_str);
    let candidates = NAME_FIELDS.into_iter().chain(own_fields);
    let covers = |names: &Vec<String>| {
        let known: NameSet = names.iter().cloned().collect();
        ends.iter().all(|end| known.contains(end))
    };
    let are_positions = are_numbers
        && ends.iter().all(|end| {
            end.parse()
                .is_ok_and(|position: usize| position < nodes.len())
        });
    // A number under an unusual key, such as d3's `group`, is no id if the links may be positions.
    let usable = candidates.clone().take(if are_positions {
        NAME_FIELDS.len()
    } else {
        usize::MAX
    });
    if let Some(names) = usable
        .filter_map(|field| values_of(nodes, field))
        .find(covers)
    {
        return (names, false);
    }
    if !are_positions {
        return (
            nodes
                .iter()
                .map(|node| text_of(node, &NAME_FIELDS[..2]).unwrap_or_default())
                .collect(),
            false,
        );
    }
    let is_text = |field: &&str| {
        nodes[0]
            .get(*field)
            .is_some_and(|value| value.get().starts_with('"'))
    };
    let is_distinct =
        |names: &Vec<String>| names.iter().collect::<foldhash::HashSet<_>>().len() == names.len();
    let usual = NAME_FIELDS
        .into_iter()
        .find_map(|field| values_of(nodes, field));
    let named = usual.or_else(|| {
        candidates
            .filter(is_text)
            .filter_map(|field| values_of(nodes, field))
            .find(is_distinct)
    });
    let each = |(position, node): (usize, &Record)| {
        text_of(node, &NAME_FIELDS).unwrap_or_else(|| position.to_string())
    };
    (
        made_distinct(
            named.unwrap_or_else(|| nodes.iter().enumerate().map(each).collect()),
            notes,
        ),
        true,
    )
}

/// `object` is the document that holds the two lists.
pub(super) fn table<'a>(
    object: &Record<'a>,
    links: Vec<&'a RawValue>,
    nodes: Vec<&'a RawValue>,
) -> Result<Table<'a>> {
    check_node_count(nodes.len())?;
    let mut records = Vec::new();
    for node in nodes {
        records.push(if is_object(node) {
            fields(node)?
        } else {
            Record::from_iter([("id".to_owned(), node)])
        });
    }
    let mut notes = Vec::new();
    let (names, by_position) = if records.is_empty() {
        (Vec::new(), false)
    } else {
        names(&records, &links, &mut notes)
    };
    let mut table = records::table(
        links,
        if by_position {
            names.clone()
        } else {
            Vec::new()
        },
    )?;
    table.notes.extend(notes);

    let side = |node: &Record| {
        text_of(node, &["bipartite"]).map(|side| {
            if side == "1" || side == "true" {
                Side::Target
            } else {
                Side::Source
            }
        })
    };
    let has_sides = !records.is_empty() && records.iter().all(|node| side(node).is_some());
    for (name, node) in names
        .into_iter()
        .zip(&records)
        .filter(|(name, _)| !name.is_empty())
    {
        table
            .declared
            .nodes
            .push((name, side(node).filter(|_| has_sides)));
        let mut attributes = Vec::new();
        for (field, &value) in node
            .iter()
            .filter(|(field, value)| !matches!(&field[..], "id" | "key") && !is_object(value))
        {
            let text = records::scalar(value).unwrap_or(value.get().into());
            attributes.push((field.clone(), text.into_owned()));
        }
        table.declared.node_attributes.push(attributes);
    }
    table.declared.two_sided = (!records.is_empty()).then_some(has_sides);
    let options = object
        .get("options")
        .filter(|options| is_object(options))
        .map(|options| fields(options))
        .transpose()?;
    let kind = text_of(object, &["directed"]).or_else(|| text_of(options.as_ref()?, &["type"]));
    table.declared.direction = Direction::named(kind.as_deref());
    Ok(table)
}
