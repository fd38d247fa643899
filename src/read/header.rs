//! Tells titles and a header from the first link.

use super::dialect::usual_width;
use super::names::Names;
use super::options::{Column, ReadOptions};
use super::table::column;
use super::{dates, numbers};
use crate::error::{Result, quoted};
use foldhash::HashMap;

/// How far down a header is looked for.
const MOST_TITLES: usize = 20;

pub(super) struct Top {
    /// Rows above the header or the first link.
    pub titles: usize,
    pub header: Option<Vec<String>>,
    pub width: usize,
}

fn is_value(cell: &str) -> bool {
    numbers::is_number(cell) || dates::parse(cell).is_some()
}

/// The headers that the caller gave for the two ends, if any.
fn requested(options: &ReadOptions) -> Vec<&str> {
    let given = options
        .columns
        .iter()
        .flat_map(|c| [Some(&c.source), Some(&c.target), c.time.as_ref(), c.weight.as_ref()]);
    given
        .filter_map(|column| if let Some(Column::Header(name)) = column { Some(name.trim()) } else { None })
        .collect()
}

fn has_requested(row: &[&str], options: &ReadOptions) -> bool {
    requested(options).iter().any(|name| row.iter().any(|cell| cell.eq_ignore_ascii_case(name)))
}

/// Whether a row could be the names of a source and a target column.
pub(super) fn names_ends(row: &[&str], options: &ReadOptions) -> bool {
    has_requested(row, options) || Names::new(row).ends().is_some()
}

/// Whether `row` has the usual names, and they are not just nodes that happen to be called so.
fn has_known_names(row: &[&str], below: &[Vec<&str>]) -> bool {
    let names = Names::new(row);
    let Some((source, target)) = names.ends() else { return false };
    if names.is_plain_header() {
        return true;
    }
    let others = below.iter().filter(|other| other[..] != *row);
    let mut labels = others.flat_map(|other| [other.get(source), other.get(target)]).flatten();
    let stem = |label: &str| label.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let is_kin = |label: &&str| match names.usual_ends() {
        Some(_) => *label == row[source] || *label == row[target],
        None => *label == row[source] || *label == row[target] || stem(label) == stem(row[source]),
    };
    !row.iter().any(|cell| is_value(cell)) && !labels.any(is_kin)
}

/// Whether `row` has words above a column of numbers or dates, and no value of its own.
fn has_words_over_values(row: &[&str], below: &[Vec<&str>]) -> bool {
    let of_values = |position: usize| {
        let filled = column(below, position).filter(|cell| !cell.is_empty()).take(200);
        filled.clone().next().is_some() && filled.clone().all(is_value)
    };
    !row.iter().any(|cell| is_value(cell))
        && (0..row.len()).any(|position| !row[position].is_empty() && of_values(position))
}

/// pandas names the columns of a bare table 0, 1, 2…, after an empty cell for its index.
fn is_default_numbering(row: &[&str]) -> bool {
    row.len() > 2
        && row[0].is_empty()
        && row[1..].iter().zip(0..).all(|(cell, number)| cell.parse() == Ok(number))
}

/// Whether the first row alone links two labels that appear nowhere else.
fn first_stands_apart(rows: &[Vec<&str>]) -> bool {
    let mut uses: HashMap<&str, u32> = HashMap::default();
    column(rows, 0).chain(column(rows, 1)).for_each(|label| *uses.entry(label).or_default() += 1);
    let apart = |row: &Vec<&str>| row.iter().take(2).all(|label| uses.get(label) == Some(&1));
    let plain_words = rows[0].iter().all(|cell| !cell.contains(|c: char| c.is_ascii_digit()));
    rows.len() >= 10 && plain_words && apart(&rows[0]) && !rows[1..].iter().any(apart)
}

pub(super) fn find(rows: &[Vec<&str>], options: &ReadOptions) -> Result<Top> {
    let width = usual_width(rows).0;
    let filled = |row: &[&str]| row.iter().filter(|cell| !cell.is_empty()).count();
    let with_header = |titles: usize| {
        let mut header: Vec<String> = rows[titles].iter().map(|&cell| cell.into()).collect();
        let below = &rows[titles + 1..];
        // R writes row numbers without a header cell above them.
        let numbered = column(below, 0).all(|cell| cell.parse::<u32>().is_ok());
        let distinct = column(below, 0).collect::<foldhash::HashSet<_>>().len() == below.len();
        let counts_up = below.len() > 1 && below[0][0] == "1" && below[1][0] == "2";
        if header.len() + 1 == usual_width(below).0 && numbered && distinct && counts_up {
            header.insert(0, String::new());
        }
        Ok(Top { titles, width: header.len(), header: Some(header) })
    };

    let mut titles = 0;
    for (position, row) in rows.iter().enumerate().take(MOST_TITLES) {
        let below = &rows[position + 1..];
        let named = has_requested(row, options) && filled(row) > 1 || has_known_names(row, below);
        let fits = row.len().abs_diff(width) <= 1 && filled(row) > 1;
        if options.header != Some(false)
            && (named && (fits || Names::new(row).usual_ends().is_some()) || is_default_numbering(row))
        {
            let better_below = row.len() != width
                && below.iter().take(3).any(|next| next.len() == width && has_known_names(next, &[]));
            if !better_below {
                return with_header(position);
            }
        }
        // Rows of a table all look alike, so the search ends at the second that fits it.
        if row.len() == width && filled(row) > 1 && position > titles + 3 {
            break;
        }
        let wordy = !row.iter().all(|cell| cell.is_empty() || is_value(cell));
        let misfit = filled(row) == 1 && (row.len() == 1 || width > 2 || row[0].contains(' '))
            || row.len() != width
                && has_words_over_values(&row[..1], &rows[(position + 3).min(rows.len() - 1)..]);
        if position == titles && wordy && misfit && width > 1 && !below.is_empty() {
            titles += 1;
        }
    }
    let Some((first, below)) = rows[titles.min(rows.len())..].split_first() else {
        return Ok(Top { titles: 0, header: None, width });
    };
    match options.header {
        Some(true) => with_header(titles),
        None if has_words_over_values(first, below) => with_header(titles),
        None if first_stands_apart(&rows[titles..]) => fail!(
            AmbiguousInput,
            "The first row ({}) may be a header or a link: its names appear nowhere else. Set header to true or false.",
            quoted(&first.join(", "))
        ),
        _ => Ok(Top { titles, header: None, width }),
    }
}
