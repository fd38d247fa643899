//! Matrix Market, as coordinates or as a dense array. Rows and columns are nodes, numbered from 1.

use crate::error::{Result, quoted};
use crate::network::{Side, check_event_count, check_node_count};
use crate::read::cells::numbers;
use crate::read::lines::{check_line, lines};
use crate::read::options::ReadOptions;
use crate::read::table::{Direction, Format, Grid, Place, Table};

pub(super) fn table(text: &str, options: &ReadOptions) -> Result<Table<'static>> {
    let banner = lines(text.trim_start())
        .next()
        .map(|(_, line)| line.to_ascii_lowercase())
        .unwrap_or_default();
    let (dense, symmetric, skew) = (
        banner.contains("array"),
        banner.contains("symmetric") || banner.contains("hermitian"),
        banner.contains("skew"),
    );
    let mut rows = lines(text)
        .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('%'));
    let (size_line, size) = rows.next().unwrap_or((1, ""));
    let size: Option<Vec<usize>> = size
        .split_ascii_whitespace()
        .take(4)
        .map(|word| word.parse().ok())
        .collect();
    let (height, width, expected) = match size.as_deref() {
        Some(&[height, width, entries]) if !dense => (height, width, entries as u64),
        Some(&[n, width]) if dense && symmetric && n == width && n < 1 << 30 => (
            n,
            n,
            n as u64 * (n as u64 + 1) / 2 - if skew { n as u64 } else { 0 },
        ),
        Some(&[height, width]) if dense && !symmetric => {
            (height, width, (height as u64).saturating_mul(width as u64))
        }
        _ => {
            return Err(error!(
                InvalidInput,
                "This line should give the matrix's rows, columns and entries."
            )
            .at_line(size_line));
        }
    };
    check_node_count(height.max(width))?;
    check_event_count(if dense { 0 } else { expected as usize })?;
    let has_sides = options
        .bipartite
        .unwrap_or(height != width && !options.is_directed());

    let (mut grid, mut entries, mut weighted) = (Grid::default(), 0, false);
    // A dense array runs down its columns, from the diagonal if it is symmetric.
    let mut places = (1..=width).flat_map(|column| {
        (if symmetric {
            column + usize::from(skew)
        } else {
            1
        }..=height)
            .map(move |row| (row, column))
    });
    for (number, line) in rows {
        check_line(line).map_err(|failure| failure.at_line(number))?;
        let mut words = line.split_ascii_whitespace();
        let mut index = |most: usize| {
            words
                .next()?
                .parse()
                .ok()
                .filter(|index| (1..=most).contains(index))
        };
        let place = if dense {
            places.next()
        } else {
            index(height).zip(index(width))
        };
        let Some((row, column)) = place else {
            return Err(error!(
                InvalidInput,
                "{} is not an entry of a {height} × {width} matrix.",
                quoted(line)
            )
            .at_line(number));
        };
        let (value, row, column) = (
            words.next().unwrap_or_default(),
            row.to_string(),
            column.to_string(),
        );
        (entries, weighted) = (entries + 1, weighted || !value.is_empty());
        if numbers::either(value) == Some(0.0) {
            continue;
        }
        grid.push(Place::Line(number), [&row, &column, value])?;
        if symmetric && row != column && (options.is_directed() || has_sides) {
            grid.push(Place::Line(number), [&column, &row, value])?;
        }
    }
    if entries != expected {
        fail!(
            InvalidInput,
            "The matrix should have {expected} entries and has {entries}, so the file is cut short or damaged. Download it again."
        );
    }
    if grid.len() == 0 {
        return Err(crate::read::table::no_links());
    }
    let mut table = Table::new(Format::MatrixMarket, None, 2 + usize::from(weighted), grid);
    table.name_columns(&["source", "target", "weight"]);
    for (count, side) in [(height, Side::Source), (width, Side::Target)] {
        table
            .declared
            .nodes
            .extend((1..=count).map(|number| (number.to_string(), Some(side))));
    }
    table.declared.direction = if symmetric {
        Direction::Unstated
    } else {
        Direction::Directed
    };
    table.declared.two_sided = Some(height != width);
    table.declared.side_names = Some(["row".into(), "column".into()]);
    Ok(table)
}
