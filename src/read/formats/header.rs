//! Tells titles and a header from the first link.

use crate::error::{Result, quoted};
use crate::read::cells::{dates, numbers};
use crate::read::meaning::words::{Heading, Headings, Subject};
use crate::read::options::{Column, ReadOptions};
use crate::read::table::column;
use foldhash::{HashMap, HashSet};
use serde_json::json;

/// How far down a header is looked for.
pub(super) const MOST_TITLES: usize = 20;

pub(super) struct Top {
    /// Rows above the header or the first link.
    pub titles: usize,
    pub header: Option<Vec<String>>,
    pub width: usize,
}

/// The most common width of the rows, and the share of rows that have it. Later rows win a tie,
/// since titles come first.
pub(super) fn usual_width(rows: &[Vec<&str>]) -> (usize, f64) {
    let mut counts: HashMap<usize, usize> = HashMap::default();
    let mut usual = 0;
    let mut most = 0;
    for row in rows {
        let count = counts.entry(row.len()).or_default();
        *count += 1;
        if *count >= most && row.len() > 1 {
            usual = row.len();
            most = *count;
        }
    }
    (usual, most as f64 / rows.len().max(1) as f64)
}

/// Whether a row is all words, of which one is a kind of node.
pub(super) fn names_a_kind(row: &[&str]) -> bool {
    /// A longer cell is a sentence.
    const MOST_WORDS: usize = 3;
    let is_name = |cell: &&str| !is_value(cell) && cell.split(' ').count() <= MOST_WORDS;
    row.iter().all(is_name)
        && row
            .iter()
            .any(|cell| matches!(Heading::new(cell).subject(), Subject::Kind(_)))
}

/// Whether a cell is a word for a column, and not a name with a number such as `user12`.
fn is_column_word(cell: &str) -> bool {
    !cell.contains(|c: char| c.is_ascii_digit()) && Heading::new(cell).subject() != Subject::Unknown
}

fn is_value(cell: &str) -> bool {
    numbers::is_number(cell) || dates::is_evident(cell)
}

/// A label without the number that ends it.
fn stem(label: &str) -> &str {
    label.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// The headers that the caller gave for the two ends, if any.
fn requested(options: &ReadOptions) -> Vec<&str> {
    let given = options.columns.iter().flat_map(|c| {
        [
            Some(&c.source),
            Some(&c.target),
            c.time.as_ref(),
            c.weight.as_ref(),
            c.link_type.as_ref(),
        ]
    });
    given
        .filter_map(|column| {
            if let Some(Column::Header(name)) = column {
                Some(name.trim())
            } else {
                None
            }
        })
        .collect()
}

fn has_requested(row: &[&str], options: &ReadOptions) -> bool {
    requested(options)
        .iter()
        .any(|name| row.iter().any(|cell| cell.eq_ignore_ascii_case(name)))
}

/// Whether a row could be the names of a source and a target column.
pub(super) fn names_ends(row: &[&str], options: &ReadOptions) -> bool {
    has_requested(row, options)
        || Headings::new(row).likely_ends().is_some() && row.iter().all(|cell| !is_value(cell))
}

/// Whether `row` has the usual names, and they are not just nodes that happen to be called so.
fn has_known_names(row: &[&str], below: &[Vec<&str>]) -> bool {
    let names = Headings::new(row);
    let Some((source, target)) = names.likely_ends() else {
        return false;
    };
    if names.is_plainly_a_header() {
        return true;
    }
    let others = below.iter().filter(|other| other[..] != *row);
    let mut labels = others
        .flat_map(|other| [other.get(source), other.get(target)])
        .flatten();
    let by_role = names.role_pairs().next().is_some();
    let by_kind = !by_role && names.numbered_pairs().next().is_none();
    if by_kind && !(is_column_word(row[source]) && is_column_word(row[target])) {
        return false;
    }
    let is_kin = |label: &&str| {
        *label == row[source]
            || *label == row[target]
            || !by_role && !by_kind && stem(label) == stem(row[source])
    };
    !row.iter().any(|cell| is_value(cell)) && !labels.any(is_kin)
}

/// Whether `row` has words above a column of numbers or dates, and no value of its own.
fn has_words_over_values(row: &[&str], below: &[Vec<&str>]) -> bool {
    let of_values = |position: usize| {
        let filled = column(below, position)
            .filter(|cell| !cell.is_empty())
            .take(200);
        filled.clone().next().is_some() && filled.clone().all(is_value)
    };
    !row.iter().any(|cell| is_value(cell))
        && (0..row.len()).any(|position| !row[position].is_empty() && of_values(position))
}

/// Whether `row` has a program's own names, such as 0, 1 or V1, V2, unlike the labels below it.
fn has_default_names(row: &[&str], below: &[Vec<&str>]) -> bool {
    let Some(own) = row
        .first()
        .map(|first| stem(first))
        .filter(|_| row.len() > 1)
    else {
        return false;
    };
    let counts_from = |first: usize| {
        row.iter()
            .zip(first..)
            .all(|(cell, number)| *cell == format!("{own}{number}"))
    };
    let is_kin = |label: &str| stem(label) == own || own.is_empty() && is_value(label);
    (counts_from(0) || counts_from(1))
        && below.len() > 1
        && !column(below, 0).chain(column(below, 1)).any(is_kin)
}

/// pandas and R leave the cell above their index column empty.
fn is_above_an_index(row: &[&str], below: &[Vec<&str>]) -> bool {
    let counts_columns = || {
        row[1..]
            .iter()
            .zip(0..)
            .all(|(cell, number)| cell.parse() == Ok(number))
    };
    let is_names = || !row.iter().any(|cell| is_value(cell)) || counts_columns();
    row.len() > 2
        && row[0].is_empty()
        && !row[1..].contains(&"")
        && is_names()
        && are_row_numbers(below)
}

/// JODIE's files have one name for all their last columns.
fn names_many_columns(row: &[&str]) -> bool {
    row.last().is_some_and(|name| name.ends_with("features"))
}

/// R's `write.table` has no cell at all above its row numbers.
fn lacks_index_cell(row: &[&str], below: &[Vec<&str>]) -> bool {
    let rising = || {
        column(below, 0)
            .map(|cell| cell.parse::<u32>().ok())
            .is_sorted()
    };
    row.len() > 1
        && row.len() + 1 == usual_width(below).0
        && below.len() > 1
        && are_row_numbers(below)
        && rising()
}

fn are_row_numbers(rows: &[Vec<&str>]) -> bool {
    let numbers: Option<HashSet<u32>> = column(rows, 0).map(|cell| cell.parse().ok()).collect();
    numbers.is_some_and(|numbers| numbers.len() == rows.len())
}

/// What a first row of words is, when its labels appear nowhere else: a header if both name kinds of
/// node, and open to doubt (`None`) if one does or if hardly any other row stands apart like it.
fn is_lone_header(rows: &[Vec<&str>]) -> Option<bool> {
    let mut uses: HashMap<&str, u32> = HashMap::default();
    column(rows, 0)
        .chain(column(rows, 1))
        .for_each(|label| *uses.entry(label).or_default() += 1);
    let apart = |row: &&Vec<&str>| row.iter().take(2).all(|label| uses.get(label) == Some(&1));
    let has_digits = rows[0]
        .iter()
        .any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
    if rows.len() < 2 || has_digits || !apart(&&rows[0]) {
        return Some(false);
    }
    // Two letters above longer names: a, b.
    if rows[0].iter().all(|cell| cell.len() == 1)
        && rows.len() > 3
        && uses.keys().filter(|label| label.len() == 1).count() == 2
    {
        return Some(true);
    }
    let others_apart = rows[1..].iter().filter(apart).count();
    match rows[0]
        .iter()
        .take(2)
        .filter(|cell| is_column_word(cell))
        .count()
    {
        2 => Some(true),
        0 if rows.len() < 10 || others_apart * 30 > rows.len() => Some(false),
        _ => None,
    }
}

pub(super) fn find(rows: &[Vec<&str>], options: &ReadOptions) -> Result<Top> {
    let width = usual_width(rows).0;
    let filled = |row: &[&str]| row.iter().filter(|cell| !cell.is_empty()).count();
    let with_header = |titles: usize| {
        let mut header: Vec<String> = rows[titles].iter().map(|&cell| cell.into()).collect();
        let below = &rows[titles + 1..];
        if names_many_columns(&rows[titles]) {
            header.resize(header.len().max(usual_width(below).0), String::new());
        } else if lacks_index_cell(&rows[titles], below) {
            header.insert(0, String::new());
        }
        Ok(Top {
            titles,
            width: header.len(),
            header: Some(header),
        })
    };

    let mut titles = 0;
    for (position, row) in rows.iter().enumerate().take(MOST_TITLES) {
        let below = &rows[position + 1..];
        let named = has_requested(row, options) && filled(row) > 1 || has_known_names(row, below);
        let fits = row.len().abs_diff(width) <= 1 && filled(row) > 1;
        let by_a_program = || has_default_names(row, below) || is_above_an_index(row, below);
        if options.header != Some(false)
            && (named
                && (fits
                    || names_many_columns(row)
                    || Headings::new(row).role_pairs().next().is_some())
                || position == titles && by_a_program())
        {
            let better_below = row.len() != width
                && below
                    .iter()
                    .take(3)
                    .any(|next| next.len() == width && has_known_names(next, &[]));
            if !better_below {
                return with_header(position);
            }
        }
        // Rows of a table all look alike, so the search ends at the second that fits it.
        if row.len() == width && filled(row) > 1 && position > titles + 3 {
            break;
        }
        // A caller who takes the rows as they are looks for R's short header among them.
        let is_kept = options.header == Some(false)
            && options.layout.is_some()
            && lacks_index_cell(row, below);
        let wordy = !row.iter().all(|cell| cell.is_empty() || is_value(cell));
        let misfit = filled(row) == 1 && (row.len() == 1 || width > 2 || row[0].contains(' '))
            || row.len() != width
                && has_words_over_values(&row[..1], &rows[(position + 3).min(rows.len() - 1)..]);
        if position == titles && wordy && misfit && !is_kept && width > 1 && !below.is_empty() {
            titles += 1;
        }
    }
    let Some((first, below)) = rows[titles.min(rows.len())..].split_first() else {
        return Ok(Top {
            titles: 0,
            header: None,
            width,
        });
    };
    let evident = || {
        if has_words_over_values(first, below) {
            Some(true)
        } else {
            is_lone_header(&rows[titles..])
        }
    };
    match options.header.or_else(evident) {
        Some(true) => with_header(titles),
        Some(false) => Ok(Top {
            titles,
            header: None,
            width,
        }),
        None => {
            let first = quoted(&first.join(", "));
            Err(error!(AmbiguousInput, "The first row ({first}) may be a header or a link: its names appear nowhere else. Choose one, or set header.")
                .choice(format!("{first} names the columns"), json!({ "header": true }))
                .choice(format!("{first} is a link"), json!({ "header": false })))
        }
    }
}
