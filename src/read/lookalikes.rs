//! Input that splits into cells without being one link a row, and would make a wrong network.

use super::delimited::lines;
use super::dialect::usual_width;
use super::names::Names;
use super::numbers;
use super::table::{Format, NameSet, Table, column};
use crate::error::Result;

/// Formats that are not read, known by their first lines.
pub(super) fn check_text(text: &str) -> Result<()> {
    let top: Vec<&str> = lines(text).take(200).map(|(_, line)| line.trim()).collect();
    let opens_dot = |line: &&str| {
        line.ends_with('{')
            && ["graph", "digraph", "strict "]
                .iter()
                .any(|word| line.starts_with(word))
    };
    // LGL gives each source as "# name", and its targets on the lines below.
    let sources: NameSet = top
        .iter()
        .filter_map(|line| line.strip_prefix("# "))
        .map(Into::into)
        .collect();
    let is_source = |line: &&&str| {
        line.split(' ')
            .next()
            .is_some_and(|name| sources.contains(name))
    };
    let format = match top.first() {
        Some(&"LEDA.GRAPH") => "LEDA",
        _ if top.iter().take(5).any(opens_dot) => "Graphviz DOT",
        Some(first)
            if first.starts_with("# ")
                && sources.len() > 1
                && top.iter().filter(is_source).count() > 1 =>
        {
            "LGL"
        }
        _ => return Ok(()),
    };
    fail!(
        InvalidInput,
        "This looks like {format}, which is not read. Save it as GraphML or, if each row is one link, set columns."
    )
}

fn is_matrix(rows: &[Vec<&str>]) -> bool {
    let size = rows.first().map_or(0, Vec::len);
    let numeric =
        |row: &Vec<&str>| row.len() == size && row.iter().all(|cell| numbers::is_number(cell));
    if size < 3 || size != rows.len() && size <= 100 || !rows.iter().all(numeric) {
        return false;
    }
    let (is_zero, side) = (
        |cell: &str| numbers::either(cell) == Some(0.0),
        0..size.min(rows.len()),
    );
    let hollow = side.clone().all(|i| is_zero(rows[i][i]));
    let mirrored = side
        .clone()
        .all(|i| (0..i).all(|j| rows[i][j] == rows[j][i]));
    let sparse = rows.iter().flatten().filter(|cell| is_zero(cell)).count() * 2 > size * rows.len();
    // Three links with three columns are square too, so that size needs more to go on.
    if size == 3 {
        hollow && mirrored
    } else {
        hollow || mirrored || sparse
    }
}

/// A row of numbers that are all different: the ids of a matrix's columns, and not its entries.
fn is_numbering(row: &[&str]) -> bool {
    row.len() > 3
        && row
            .iter()
            .map(|&cell| cell.into())
            .collect::<NameSet>()
            .len()
            == row.len()
}

/// Each row is another node, followed by however many neighbours it has.
fn is_adjacency_list(rows: &[Vec<&str>]) -> bool {
    let heads: NameSet = column(rows, 0).map(Into::into).collect();
    let later = rows.iter().filter_map(|row| row.get(2));
    heads.len() == rows.len()
        && usual_width(rows).1 < 0.6
        && later.clone().filter(|&&cell| heads.contains(cell)).count() * 2 > later.count()
}

/// `rows` are the first rows below any header, and there is at least one.
pub(super) fn check_rows(table: &Table, rows: &[Vec<&str>]) -> Result<()> {
    if table
        .header
        .as_ref()
        .is_some_and(|header| Names::new(header).usual_ends().is_some())
    {
        return Ok(());
    }
    let is_tuple = |row: &Vec<&str>| {
        row.first().is_some_and(|cell| {
            cell.trim_start_matches('[').starts_with('(') && !cell.contains(')')
        })
    };
    let (shape, remedy) = match table.header {
        _ if is_matrix(rows) || is_numbering(&rows[0]) && is_matrix(&rows[1..]) => (
            "an adjacency matrix without labels",
            "Save it as a table with a first row and column of node names",
        ),
        None if rows.len() <= 4 && table.width > 8 => {
            ("one row for each role, not for each link", "Transpose it")
        }
        _ if table.format != Format::Table => return Ok(()),
        _ if rows.iter().all(is_tuple) => (
            "a list of tuples",
            "Remove the brackets and put each on a line",
        ),
        _ if is_adjacency_list(rows) => ("an adjacency list", "Save it as one link a row"),
        _ => return Ok(()),
    };
    fail!(
        AmbiguousInput,
        "This looks like {shape}. {remedy} or, if each row is one link, set columns."
    )
}
