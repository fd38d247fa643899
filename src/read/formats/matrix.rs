//! Delimited text that is an adjacency matrix, not a list of links.

use crate::error::{Result, quoted};
use crate::network::{Note, Side};
use crate::read::delimited::Delimited;
use crate::read::names::Names;
use crate::read::numbers;
use crate::read::options::ReadOptions;
use crate::read::profile::is_missing;
use crate::read::table::{Format, Grid, NameSet, RowSource, Table};
use std::ops::ControlFlow;

fn is_entry(cell: &str) -> bool {
    is_missing(cell) || numbers::is_number(cell)
}

fn is_link(cell: &str) -> bool {
    !is_missing(cell) && numbers::either(cell) != Some(0.0)
}

/// The column labels, if the first rows look like a matrix with labels on both axes, and whether
/// the two axes have the same labels.
fn column_labels(rows: &[Vec<&str>]) -> Option<(NameSet, bool)> {
    let (top, body) = rows.split_first().filter(|(_, body)| body.len() >= 2)?;
    let labels = top.get(
        top.len()
            .checked_sub(body[0].len() - 1)
            .filter(|&corner| corner <= 1)?..,
    )?;
    let corner = top.first().filter(|_| labels.len() < top.len());
    let columns: NameSet = labels.iter().map(|&label| label.into()).collect();
    let row_labels: NameSet = body.iter().map(|row| row[0].into()).collect();
    let plain =
        columns.len() == labels.len() && row_labels.len() == body.len() && columns.len() >= 2;
    if !plain
        || !body
            .iter()
            .take(50)
            .all(|row| row[1..].iter().all(|cell| is_entry(cell)))
    {
        return None;
    }
    // R puts an X before column names that are numbers, and dots for blanks.
    let as_r_writes = |(column, row): (&String, &String)| {
        column.trim_start_matches('X').replace('.', " ") == row.replace(['.', '-'], " ")
    };
    let same = row_labels.iter().all(|label| columns.contains(label));
    let renamed = !same
        && columns.len() == row_labels.len()
        && columns.iter().zip(&row_labels).all(as_r_writes);
    let unlabelled_corner = corner.is_none_or(|corner| corner.is_empty());
    let whole = body.len() == columns.len() || columns.len() > 50;
    if (same || renamed)
        && whole
        && (unlabelled_corner
            || columns.len() > 2 && corner.is_some_and(|corner| !is_entry(corner)))
    {
        return Some((if renamed { row_labels } else { columns }, true));
    }
    let named_rows = !row_labels.iter().any(|label| numbers::is_number(label));
    (corner == Some(&"") && named_rows && Names::new(labels).ends().is_none())
        .then_some((columns, same))
}

/// `rows` are the first rows of `source`.
pub(in crate::read) fn table(
    source: &Delimited,
    rows: &[Vec<&str>],
    options: &ReadOptions,
) -> Result<Option<Table<'static>>> {
    if options.columns.is_some() {
        return Ok(None);
    }
    let Some((columns, square)) = column_labels(rows) else {
        return Ok(None);
    };
    let (mut entries, mut row_labels, mut in_body) = (Grid::default(), NameSet::default(), false);
    source.each(&mut |place, row| {
        let cells = row.map_err(|failure| place.blame(failure))?;
        if std::mem::replace(&mut in_body, true) {
            if cells.len() != columns.len() + 1
                || !row_labels.insert(cells[0].into())
                || square && !columns.contains(cells[0])
            {
                return Err(place.blame(error!(
                    InvalidInput,
                    "Row {} does not fit the matrix, which has one row and one column for each node.",
                    quoted(cells[0])
                )));
            }
            for (label, cell) in columns.iter().zip(&cells[1..]).filter(|(_, cell)| is_link(cell)) {
                entries.push(place, [cells[0], label, cell])?;
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    if square && row_labels.len() < columns.len() {
        fail!(
            InvalidInput,
            "The matrix has {} columns and only {} rows, so the file is cut short. Save it again.",
            columns.len(),
            row_labels.len()
        );
    }

    // A symmetric matrix lists each link twice.
    let key =
        |row: &[&str], [from, to]: [usize; 2]| format!("{}\0{}\0{}", row[from], row[to], row[2]);
    let listed: NameSet = (0..entries.len())
        .map(|entry| key(&entries.row(entry), [0, 1]))
        .collect();
    let symmetric = square
        && (0..entries.len()).all(|entry| listed.contains(&key(&entries.row(entry), [1, 0])));
    let mut links = Grid::default();
    for (place, row) in (0..entries.len()).map(|entry| (entries.place(entry), entries.row(entry))) {
        if !symmetric || options.directed || options.bipartite || row[0] <= row[1] {
            links.push(place, row)?;
        }
    }
    let mut table = Table::new(Format::Matrix, None, 3, links);
    table.name_columns(&["source", "target", "weight"]);
    let sided = |labels: NameSet, side: Side| labels.into_iter().map(move |label| (label, side));
    table.nodes = sided(row_labels, Side::Source)
        .chain(sided(columns, Side::Target))
        .collect();
    (table.says_directed, table.says_bipartite, table.delimiter) =
        (square && !symmetric, !square, Some(source.delimiter));
    table.notes.push(Note::new(
        "matrix",
        "Read the table as a matrix: each entry that is not 0 links its row to its column.",
    ));
    Ok(Some(table))
}
