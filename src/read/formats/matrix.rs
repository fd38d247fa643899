//! Delimited text that is a matrix with labels on both axes: square, or a pivot of two kinds of node.

use super::delimited::Delimited;
use crate::error::{Result, quoted};
use crate::network::{Note, Side};
use crate::read::cells::{is_missing, numbers};
use crate::read::meaning::words::{Heading, Headings, Subject, side_name};
use crate::read::options::{Layout, ReadOptions};
use crate::read::table::{Direction, Format, Grid, NameSet, RowSource, Table};
use serde_json::json;
use std::ops::ControlFlow;

/// A matrix wider than this may have had only its first rows sampled.
const WIDEST_SAMPLED: usize = 50;
const CHECKED_ROWS: usize = 50;
/// A pivot under a labelled corner has at least this many columns, and this share of empty entries.
/// With more of both, it is not asked about.
const FEWEST_PIVOT_COLUMNS: usize = 3;
const SOMEWHAT_SPARSE: f64 = 0.25;
const CLEAR_PIVOT_COLUMNS: usize = 6;
const CLEARLY_SPARSE: f64 = 0.4;

fn is_entry(cell: &str) -> bool {
    is_missing(cell) || numbers::is_number(cell)
}

pub(super) fn is_link(cell: &str) -> bool {
    !is_missing(cell) && numbers::either(cell) != Some(0.0)
}

/// The first rows of a table, seen as a matrix.
struct Axes<'a> {
    /// `None` if the first row has no cell above the row labels.
    corner: Option<&'a str>,
    columns: NameSet,
    rows: NameSet,
    body: &'a [Vec<&'a str>],
}

impl<'a> Axes<'a> {
    fn of(sample: &'a [Vec<&'a str>]) -> Option<Self> {
        let (top, body) = sample.split_first().filter(|(_, body)| body.len() >= 2)?;
        let corners = top
            .len()
            .checked_sub(body[0].len() - 1)
            .filter(|&corners| corners <= 1)?;
        let labels = &top[corners..];
        let axes = Self {
            corner: top[..corners].first().copied(),
            columns: labels.iter().map(|&label| label.into()).collect(),
            rows: body.iter().map(|row| row[0].into()).collect(),
            body,
        };
        let are_distinct = axes.columns.len() == labels.len()
            && axes.rows.len() == body.len()
            && labels.len() >= 2;
        let are_entries = || {
            body.iter()
                .take(CHECKED_ROWS)
                .all(|row| row[1..].iter().all(|cell| is_entry(cell)))
        };
        (are_distinct && !labels.contains(&"") && are_entries()).then_some(axes)
    }

    fn corner_kind(&self) -> bool {
        self.corner
            .is_some_and(|corner| matches!(Heading::new(corner).subject(), Subject::Kind(_)))
    }

    /// Whether both axes have the same nodes. R renames columns, so those then take the rows' names.
    fn make_square(&mut self) -> bool {
        let as_r_writes = |(column, row): (&String, &String)| {
            column.trim_start_matches('X').replace('.', " ") == row.replace(['.', '-'], " ")
        };
        let is_whole = self.rows.len() == self.columns.len();
        if is_whole && self.columns.iter().zip(&self.rows).all(as_r_writes) {
            self.columns = self.rows.clone();
        }
        let are_same = self.rows.iter().all(|label| self.columns.contains(label));
        // Users 1 to 50 are among films 1 to 100, but are not those films.
        let are_numbered_apart =
            self.corner_kind() && self.rows.iter().all(|label| numbers::is_number(label));
        let has_fitting_corner = self
            .corner
            .is_none_or(|corner| corner.is_empty() || self.columns.len() > 2 && !is_entry(corner));
        are_same
            && has_fitting_corner
            && (is_whole || self.columns.len() > WIDEST_SAMPLED && !are_numbered_apart)
    }

    /// Whether it is a pivot; `None` if it may be.
    fn is_pivot(&self) -> Option<bool> {
        let labels: Vec<&String> = self.columns.iter().collect();
        let headings = Headings::new(&labels);
        if headings
            .role_pairs()
            .chain(headings.numbered_pairs())
            .next()
            .is_some()
        {
            return Some(false);
        }
        let has_named_rows = !self.rows.iter().any(|label| numbers::is_number(label));
        if self.corner == Some("") && has_named_rows {
            return Some(true);
        }
        let entries = self
            .body
            .iter()
            .take(CHECKED_ROWS)
            .flat_map(|row| &row[1..]);
        let empty_share = entries.clone().filter(|cell| !is_link(cell)).count() as f64
            / entries.clone().count() as f64;
        let describes = |column: usize| {
            let heading = headings.of(column);
            heading.time_rank().or(heading.weight_rank()).is_some()
                || heading.is_identifier()
                || heading.subject() == Subject::Property
        };
        let has_header = self
            .corner
            .is_some_and(|corner| !numbers::is_number(corner));
        let is_described =
            labels.len() < CLEAR_PIVOT_COLUMNS * 2 && headings.columns().any(describes);
        if !has_header
            || labels.len() < FEWEST_PIVOT_COLUMNS
            || empty_share < SOMEWHAT_SPARSE
            || is_described
        {
            return Some(false);
        }
        let is_clear = labels.len() >= CLEAR_PIVOT_COLUMNS
            && empty_share >= CLEARLY_SPARSE
            && (self.corner_kind() || self.corner == Some(""));
        is_clear.then_some(true)
    }
}

/// A table of `(row, column, value)` entries. A symmetric matrix lists each link twice.
pub(super) fn of_entries(
    entries: &Grid,
    rows: Vec<String>,
    columns: Vec<String>,
    is_square: bool,
    options: &ReadOptions,
) -> Result<Table<'static>> {
    let listed: foldhash::HashSet<Vec<&str>> = entries
        .to_rows()
        .into_iter()
        .filter(|_| is_square)
        .collect();
    let is_symmetric = is_square
        && listed
            .iter()
            .all(|entry| listed.contains(&vec![entry[1], entry[0], entry[2]]));
    let keeps_both = !is_symmetric || options.is_directed() || options.bipartite == Some(true);
    let mut links = Grid::default();
    for at in 0..entries.len() {
        let entry = entries.row(at);
        if keeps_both || entry[0] <= entry[1] {
            links.push(entries.place(at), entry)?;
        }
    }
    let mut table = Table::new(Format::Matrix, None, 3, links);
    table.name_columns(&["source", "target", "weight"]);
    for (labels, side) in [(rows, Side::Source), (columns, Side::Target)] {
        table
            .declared
            .nodes
            .extend(labels.into_iter().map(|label| (label, Some(side))));
    }
    table.declared.direction = if is_square && !is_symmetric {
        Direction::Directed
    } else {
        Direction::Unstated
    };
    table.declared.two_sided = Some(!is_square);
    table.declared.side_names = Some(["row".into(), "column".into()]);
    table.notes.push(Note::new(
        "matrix",
        "Read the table as a matrix: each entry that is not 0 links its row to its column.",
    ));
    Ok(table)
}

fn read(
    source: &Delimited,
    axes: Axes,
    is_square: bool,
    options: &ReadOptions,
) -> Result<Table<'static>> {
    let Axes {
        corner, columns, ..
    } = axes;
    let mut entries = Grid::default();
    let mut rows = NameSet::default();
    let mut is_top = true;
    source.each(&mut |place, row| {
        let cells = row.map_err(|failure| place.blame(failure))?;
        if std::mem::take(&mut is_top) {
            return Ok(ControlFlow::Continue(()));
        }
        if cells.len() != columns.len() + 1
            || !rows.insert(cells[0].into())
            || is_square && !columns.contains(cells[0])
        {
            let failure = error!(
                InvalidInput,
                "Row {} does not fit the matrix, which has one row and one column for each node.",
                quoted(cells[0])
            );
            return Err(place.blame(failure));
        }
        for (label, cell) in columns
            .iter()
            .zip(&cells[1..])
            .filter(|(_, cell)| is_link(cell))
        {
            entries.push(place, [cells[0], label, cell])?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    if is_square && rows.len() < columns.len() {
        fail!(
            InvalidInput,
            "The matrix has {} columns and only {} rows, so the file is cut short. Save it again.",
            columns.len(),
            rows.len()
        );
    }
    let mut table = of_entries(
        &entries,
        rows.into_iter().collect(),
        columns.into_iter().collect(),
        is_square,
        options,
    )?;
    table.delimiter = Some(source.delimiter);
    if let Some(name) = corner.and_then(side_name) {
        table.declared.side_names = Some([name, "column".into()]);
    }
    Ok(table)
}

/// `sample` is the first rows of `source`.
pub(super) fn table(
    source: &Delimited,
    sample: &[Vec<&str>],
    options: &ReadOptions,
) -> Result<Option<Table<'static>>> {
    let is_asked = options.layout == Some(Layout::Matrix);
    let Some(mut axes) = Axes::of(sample)
        .filter(|_| options.columns.is_none() && (is_asked || options.layout.is_none()))
    else {
        return Ok(None);
    };
    let is_square = axes.make_square();
    let is_labelled = axes
        .corner
        .is_some_and(|corner| !numbers::is_number(corner))
        && axes.rows.iter().any(|label| label != "0" && label != "1");
    match axes.is_pivot() {
        _ if is_square || is_asked && is_labelled => {
            read(source, axes, is_square, options).map(Some)
        }
        Some(true) => read(source, axes, false, options).map(Some),
        Some(false) => Ok(None),
        None => {
            let (row, column) = (quoted(&axes.rows[0]), quoted(&axes.columns[0]));
            Err(error!(AmbiguousInput, "This may be a matrix of two kinds of node, a table of nodes and their features, or a list of links. Choose a reading, or set layout.")
                .choice(format!("A matrix: an entry that is not 0 links a row, such as {row}, to a column, such as {column}"), json!({ "layout": "matrix" }))
                .choice(format!("Each row, such as that of {row}, is one link"), json!({ "layout": "links" })))
        }
    }
}
