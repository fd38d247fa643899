//! Cytoscape's SIF: each row is a node, a type of link and any number of targets, or a node alone.

use crate::error::Result;
use crate::read::lines::{check_line, lines};
use crate::read::meaning::words::Headings;
use crate::read::table::{Format, Grid, NameSet, Place, Table};

/// How many rows are studied to tell the format.
const TOP_LINES: usize = 200;
/// The types that Cytoscape's manual lists.
const USUAL_TYPES: [&str; 8] = ["pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp"];

/// If the file has a tab anywhere, only tabs separate, and names may hold spaces.
fn rows(text: &str) -> impl Iterator<Item = (usize, &str, Vec<&str>)> {
    let separator = if text.contains('\t') { '\t' } else { ' ' };
    lines(text).filter_map(move |(number, line)| {
        let cells: Vec<&str> = line
            .split(separator)
            .map(str::trim)
            .filter(|cell| !cell.is_empty())
            .collect();
        (!cells.is_empty()).then_some((number, line, cells))
    })
}

/// With exactly one target in each row, the file is read as any other table of triples.
pub(super) fn is_sif(text: &str) -> bool {
    let end = lines(text).take(TOP_LINES).last().map_or(0, |(_, line)| {
        line.as_ptr().addr() - text.as_ptr().addr() + line.len()
    });
    let top = &text[..end];
    let rows: Vec<Vec<&str>> = rows(top).map(|(.., cells)| cells).collect();
    let types: NameSet = rows
        .iter()
        .filter_map(|row| Some((*row.get(1)?).into()))
        .collect();
    let is_word = |cell: &str| cell.parse::<f64>().is_err();
    let has_many_targets = rows
        .iter()
        .any(|row| row.get(3).is_some_and(|cell| is_word(cell)));
    let has_lone_nodes = rows.iter().skip(1).any(|row| row.len() == 1);
    let is_ragged = rows.iter().skip(2).any(|row| row.len() != rows[1].len());
    let is_type = |name: &String| is_word(name) && rows.iter().all(|row| row[0] != name);
    let are_usual = !types.is_empty() && types.iter().all(|name| USUAL_TYPES.contains(&&name[..]));
    let are_few = types.len() * 3 <= rows.len()
        && types.iter().all(is_type)
        && !top.contains([',', ';', '"', '#', '%']);
    // Empty cells also make the rows of a table differ in length.
    let has_gaps =
        lines(top).any(|(_, line)| line.trim_end().contains("\t\t") || line.starts_with('\t'));
    let has_header = rows.first().is_some_and(|row| {
        Headings::new(row).likely_ends().is_some()
            && row
                .iter()
                .all(|cell| !cell.contains(|c: char| c.is_ascii_digit()))
    });
    rows.iter().all(|row| row.len() != 2)
        && (are_usual && (has_many_targets || has_lone_nodes)
            || has_many_targets && is_ragged && are_few && !has_gaps && !has_header)
}

pub(super) fn table(text: &str) -> Result<Table<'static>> {
    let mut links = Grid::default();
    let mut nodes = Vec::new();
    for (number, line, cells) in rows(text) {
        check_line(line).map_err(|failure| failure.at_line(number))?;
        match cells[..] {
            [node] => nodes.push((node.to_owned(), None)),
            [source, link_type] => links.push(Place::Line(number), [source, link_type, ""])?,
            _ => {
                for target in &cells[2..] {
                    links.push(Place::Line(number), [cells[0], cells[1], target])?;
                }
            }
        }
    }
    let mut table = Table::new(Format::Table, None, 3, links);
    table.name_columns(&["source", "type", "target"]);
    table.declared.nodes = nodes;
    Ok(table)
}
