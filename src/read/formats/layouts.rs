//! Tables whose rows are not links: a matrix without labels, an adjacency list, baskets, or links in columns.

use super::header::usual_width;
use crate::error::{Error, Result, quoted};
use crate::read::cells::numbers;
use crate::read::meaning::words::Headings;
use crate::read::options::{Layout, ReadOptions};
use crate::read::table::{Format, Grid, NameSet, Place, SAMPLE_ROWS, Table, column};
use serde_json::json;
use std::ops::ControlFlow;

/// Only the first rows of a matrix wider than this may have been sampled.
const WIDEST_SAMPLED: usize = 100;
/// A table this short and this wide has its links in columns.
const MOST_ROLES: usize = 4;
const FEWEST_TRANSPOSED: usize = 9;
/// In an adjacency list, less than this share of the rows have one width.
const RAGGED: f64 = 0.6;

fn is_zero(cell: &str) -> bool {
    numbers::either(cell) == Some(0.0)
}

fn is_matrix(rows: &[Vec<&str>]) -> bool {
    let size = rows.first().map_or(0, Vec::len);
    let is_numeric =
        |row: &Vec<&str>| row.len() == size && row.iter().all(|cell| numbers::is_number(cell));
    if size < 3 || size != rows.len() && size <= WIDEST_SAMPLED || !rows.iter().all(is_numeric) {
        return false;
    }
    let side = 0..size.min(rows.len());
    let is_hollow = side.clone().all(|i| is_zero(rows[i][i]));
    let is_mirrored = side
        .clone()
        .all(|i| (0..i).all(|j| rows[i][j] == rows[j][i]));
    let is_sparse =
        rows.iter().flatten().filter(|cell| is_zero(cell)).count() * 2 > size * rows.len();
    // Three links with three columns are square too, so that size needs more to go on.
    if size == 3 {
        is_hollow && is_mirrored
    } else {
        is_hollow || is_mirrored || is_sparse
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
        && usual_width(rows).1 < RAGGED
        && later.clone().filter(|&&cell| heads.contains(cell)).count() * 2 > later.count()
}

/// The rows are of many lengths, and what stands late in one stands early in another.
fn are_baskets(rows: &[Vec<&str>]) -> bool {
    /// Links with optional times and weights come in up to three lengths.
    const FEWEST_LENGTHS_OF_NAMES: usize = 3;
    const FEWEST_LENGTHS_OF_NUMBERS: usize = 4;
    const MOST_OF_ONE_LENGTH: f64 = 0.8;
    let filled: Vec<Vec<&str>> = rows
        .iter()
        .map(|row| {
            row.iter()
                .copied()
                .filter(|cell| !cell.is_empty())
                .collect()
        })
        .collect();
    let lengths: foldhash::HashSet<usize> = filled.iter().map(Vec::len).collect();
    let early: NameSet = column(&filled, 0)
        .chain(column(&filled, 1))
        .map(Into::into)
        .collect();
    let late = filled.iter().flat_map(|row| row.iter().skip(2));
    let fewest_lengths = if late.clone().all(|cell| numbers::is_number(cell)) {
        FEWEST_LENGTHS_OF_NUMBERS
    } else {
        FEWEST_LENGTHS_OF_NAMES
    };
    lengths.len() >= fewest_lengths
        && usual_width(&filled).1 < MOST_OF_ONE_LENGTH
        && late.clone().filter(|&&cell| early.contains(cell)).count() * 3 > late.count()
}

fn with_basket_choices(question: Error, table: &Table, first: &str) -> Error {
    let mut options = json!({ "layout": "baskets" });
    if table.header.is_some() {
        options["header"] = true.into();
    }
    let question = question.choice(
        format!("Each row, such as {first}, is a basket that is linked to its items"),
        options.clone(),
    );
    options["members"] = true.into();
    question.choice(
        format!("The names in a row, such as {first}, are linked to each other"),
        options,
    )
}

/// Asks, if the first rows look like another layout.
fn check(table: &Table, rows: &[Vec<&str>]) -> Result<()> {
    let is_tuple =
        |row: &Vec<&str>| row[0].trim_start_matches('[').starts_with('(') && !row[0].contains(')');
    let first = quoted(rows[0].join(" ").trim_end());
    let (layout, shape, meaning) = if is_matrix(rows)
        || is_numbering(&rows[0]) && is_matrix(&rows[1..])
    {
        (
            "matrix",
            "an adjacency matrix without row labels",
            "each entry that is not 0 links its row to its column",
        )
    } else if table.header.is_none() && rows.len() <= MOST_ROLES && table.width >= FEWEST_TRANSPOSED
    {
        (
            "transposed",
            "one row for each role, not for each link",
            "Transpose it, so that each column is a link",
        )
    } else if table.format == Format::Table && rows.iter().all(is_tuple) {
        fail!(
            InvalidInput,
            "This looks like a printed list of tuples. Remove the brackets, and put each link on a line."
        );
    } else if table.format == Format::Table && is_adjacency_list(rows) {
        (
            "adjacency",
            "an adjacency list",
            "the first node of a row is linked to each of the others",
        )
    } else if (table.is_plain() || table.header.is_none()) && are_baskets(rows) {
        let question = error!(
            AmbiguousInput,
            "The rows differ in length, so each may list the members of a group, such as a basket. Choose a reading, or set layout."
        );
        return Err(with_basket_choices(question, table, &first).choice(
            format!("The first node of a row, such as {first}, is linked to each of the others"),
            json!({ "layout": "adjacency" }),
        ));
    } else {
        return Ok(());
    };
    let question = error!(
        AmbiguousInput,
        "This looks like {shape}: {meaning}. Choose a reading, or set layout."
    )
    .choice(
        format!("It is {shape}, starting {first}"),
        json!({ "layout": layout }),
    );
    Err(if layout == "adjacency" {
        with_basket_choices(question, table, &first)
    } else {
        question.choice(
            format!("Each row, such as {first}, is one link"),
            json!({ "layout": "links" }),
        )
    })
}

/// Calls `visit` with each row, and stops at one that cannot be split.
fn each_row(table: &Table, visit: &mut dyn FnMut(Place, &[&str]) -> Result<()>) -> Result<()> {
    table.rows.each(&mut |place, row| {
        row.and_then(|cells| visit(place, cells))
            .map_err(|failure| place.blame(failure))?;
        Ok(ControlFlow::Continue(()))
    })
}

/// Rows and columns take the names in the header, or in a first row of numbers, or are numbered from 0.
fn unlabelled_matrix(table: &Table, options: &ReadOptions) -> Result<Table<'static>> {
    let mut names: Vec<String> = table.header.clone().unwrap_or_default();
    let mut entries = Grid::default();
    let mut height = 0;
    each_row(table, &mut |place, cells| {
        if names.is_empty() {
            if is_numbering(cells) && !cells.iter().skip(1).any(|cell| is_zero(cell)) {
                names = cells.iter().map(|&cell| cell.into()).collect();
                return Ok(());
            }
            names = (0..cells.len()).map(|number| number.to_string()).collect();
        }
        if cells.len() != names.len() {
            fail!(
                InvalidInput,
                "The row does not fit the matrix, which has {} columns.",
                names.len()
            );
        }
        let row = height.to_string();
        height += 1;
        for (name, cell) in names
            .iter()
            .zip(cells)
            .filter(|(_, cell)| super::matrix::is_link(cell))
        {
            entries.push(place, [&row, &name[..], cell])?;
        }
        Ok(())
    })?;
    let is_square = height == names.len();
    let row_names: Vec<String> = if is_square {
        names.clone()
    } else {
        (0..height).map(|row| row.to_string()).collect()
    };
    let mut named = Grid::default();
    for at in 0..entries.len() {
        let entry = entries.row(at);
        named.push(
            entries.place(at),
            [
                &row_names[entry[0].parse().unwrap_or(0)][..],
                entry[1],
                entry[2],
            ],
        )?;
    }
    super::matrix::of_entries(&named, row_names, names, is_square, options)
}

fn adjacency_list(table: &Table) -> Result<Table<'static>> {
    let mut links = Grid::default();
    let mut nodes = Vec::new();
    let mut add = |place: Place, cells: &[&str]| {
        nodes.push((cells[0].to_owned(), None));
        cells[1..]
            .iter()
            .filter(|cell| !cell.is_empty())
            .try_for_each(|target| links.push(place, [cells[0], target]))
    };
    each_row(table, &mut add)?;
    let mut table = Table::new(Format::Table, None, 2, links);
    table.name_columns(&["source", "target"]);
    table.declared.nodes = nodes;
    Ok(table)
}

/// The baskets are numbered from 1.
fn baskets(table: &Table) -> Result<Table<'static>> {
    let mut links = Grid::default();
    let mut count = 0;
    each_row(table, &mut |place, cells| {
        count += 1;
        let basket = count.to_string();
        for item in cells.iter().filter(|cell| !cell.is_empty()) {
            links.push(place, [&basket[..], item])?;
        }
        Ok(())
    })?;
    let mut table = Table::new(Format::Table, None, 2, links);
    table.name_columns(&["source", "target"]);
    table.declared.two_sided = Some(true);
    table.declared.side_names = Some(["basket".into(), "item".into()]);
    Ok(table)
}

fn transposed(table: &Table) -> Result<Table<'static>> {
    let sample = Grid::sample(&*table.rows, MOST_ROLES + 1)?;
    let rows = sample.to_rows();
    if !(2..=MOST_ROLES).contains(&rows.len()) || rows.iter().any(|row| row.len() != rows[0].len())
    {
        fail!(
            InvalidInput,
            "Links in columns take two to {MOST_ROLES} rows of one length. Save the file with one link a row."
        );
    }
    let mut links = Grid::default();
    for link in 0..rows[0].len() {
        links.push(Place::Item(link + 1), rows.iter().map(|row| row[link]))?;
    }
    Ok(Table::new(table.format, None, rows.len(), links))
}

/// The table with one link a row.
pub(super) fn rearranged<'a>(table: Table<'a>, options: &ReadOptions) -> Result<Table<'a>> {
    let names_roles = table
        .header
        .as_ref()
        .is_some_and(|header| Headings::new(header).role_pairs().next().is_some());
    match options.layout {
        _ if table.format == Format::Matrix => Ok(table),
        Some(Layout::Matrix) => unlabelled_matrix(&table, options),
        Some(Layout::Adjacency) => adjacency_list(&table),
        Some(Layout::Transposed) => transposed(&table),
        Some(Layout::Baskets) => baskets(&table),
        None if options.columns.is_none() && !names_roles => {
            let sample = Grid::sample(&*table.rows, SAMPLE_ROWS / 10)?;
            let rows = sample.to_rows();
            if rows.iter().all(|row| !row.is_empty()) && !rows.is_empty() {
                check(&table, &rows)?;
            }
            Ok(table)
        }
        _ => Ok(table),
    }
}
