//! Finds node columns whose cells hold several names.

use super::profile::{Profile, Study};
use crate::error::{Result, quoted};
use crate::read::cells::lists::{is_bracketed, names};
use crate::read::table::{Format, Table};
use foldhash::HashMap;
use serde_json::json;

const SEPARATORS: [&str; 5] = [";", "|", ",", " and ", " "];
/// The share of the pieces that must also be whole cells, for the cells to be lists.
const STANDALONE_SHARE: f64 = 0.2;
/// The share of the cells that must have three pieces or more, which "Lee, Ann" has not.
const LONG_SHARE: f64 = 0.1;

/// How surely the cells of a column are lists under one separator.
enum Verdict {
    No,
    Perhaps,
    Surely,
}

fn judge(own: &Profile, other: Option<&Profile>, is_plural: bool, separator: &str) -> Verdict {
    let lists: Vec<Vec<&str>> = own
        .counts
        .keys()
        // The commas of JSON separate no names.
        .filter(|cell| cell.contains(separator) && !cell.trim_start_matches('[').starts_with('{'))
        .map(|cell| names(cell, separator))
        .filter(|names| names.len() > 1)
        .collect();
    let mut uses: HashMap<&str, usize> = HashMap::default();
    for &piece in lists.iter().flatten() {
        *uses.entry(piece).or_default() += 1;
    }
    if uses.is_empty() {
        return Verdict::No;
    }
    // Addresses, handles and hashtags.
    if uses
        .keys()
        .all(|piece| piece.contains('@') || piece.starts_with('#'))
    {
        return Verdict::Surely;
    }
    if separator == " " {
        return Verdict::No;
    }
    let is_whole = |piece: &str| {
        own.counts.contains_key(piece)
            || other.is_some_and(|other| other.counts.contains_key(piece))
    };
    let standalone = uses.keys().filter(|piece| is_whole(piece)).count();
    let recurs = uses.values().any(|&count| count > 1);
    let long = lists.iter().filter(|list| list.len() > 2).count();
    let is_common = lists.len() as f64 >= LONG_SHARE * own.distinct() as f64;
    // Names hold commas and "and" far more often than semicolons and bars.
    let is_telling = matches!(separator, ";" | "|") && is_common
        || long as f64 >= LONG_SHARE * own.distinct() as f64;
    let are_standalone = standalone as f64 >= STANDALONE_SHARE * uses.len() as f64
        && (is_common || standalone == uses.len());
    if are_standalone && separator != " and "
        || recurs && is_telling
        || is_plural && (is_telling || recurs && is_common)
    {
        Verdict::Perhaps
    } else {
        Verdict::No
    }
}

/// What may stand between the names in a cell. A program's own names are whole, and JSON has lists of its own.
fn separators(table: &Table) -> impl Iterator<Item = &'static str> {
    let is_json = matches!(table.format, Format::Json | Format::JsonLines);
    SEPARATORS
        .into_iter()
        .filter(move |&separator| !(table.declared.is_from_code || is_json && separator == ","))
}

fn are_bracketed(own: &Profile, table: &Table) -> bool {
    own.cells.iter().any(|cell| is_bracketed(cell))
        && own
            .counts
            .keys()
            .all(|cell| is_bracketed(cell) || !table.is_plain())
}

/// Whether the cells of a column may be lists.
pub(super) fn holds_lists(study: &Study, column: usize) -> bool {
    let own = &study.profiles[column];
    let is_plural = study.headings.of(column).is_plural();
    let splits = |separator: &str| !matches!(judge(own, None, is_plural, separator), Verdict::No);
    !own.is_numeric()
        && (are_bracketed(own, study.table) || is_plural && separators(study.table).any(splits))
}

/// The separator of each end's cells, where they are lists.
pub fn find(study: &Study, ends: [usize; 2]) -> Result<[Option<String>; 2]> {
    let mut found = [None, None];
    let mut example = None;
    for (end, &column) in ends.iter().enumerate() {
        let Some(own) = study.profiles.get(column).filter(|own| !own.is_numeric()) else {
            continue;
        };
        if are_bracketed(own, study.table) {
            found[end] = Some(",".to_owned());
            continue;
        }
        for separator in separators(study.table) {
            match judge(
                own,
                study.profiles.get(ends[1 - end]),
                study.headings.of(column).is_plural(),
                separator,
            ) {
                Verdict::No => continue,
                Verdict::Perhaps => {
                    example = example.or(own
                        .cells
                        .iter()
                        .find(|cell| cell.contains(separator) && !names(cell, separator).is_empty())
                        .map(|cell| (column, *cell, separator)))
                }
                Verdict::Surely => {}
            }
            found[end] = Some(separator.to_owned());
            break;
        }
    }
    let Some((column, cell, separator)) = example else {
        return Ok(found);
    };
    let keyed = ends.iter().zip(&found).filter_map(|(&column, separator)| {
        Some((study.table.key(column), json!(separator.as_ref()?)))
    });
    let lists: serde_json::Map<_, _> = keyed.collect();
    let first = quoted(names(cell, separator)[0]);
    let cell = quoted(cell);
    let mut question = error!(
        AmbiguousInput,
        "Cells in {}, such as {cell}, may be lists of names. Choose a reading, or set lists.",
        study.table.column_name(column)
    )
    .choice(
        format!("{cell} is several names, such as {first}, and each makes a link"),
        json!({ "lists": lists }),
    )
    .choice(format!("{cell} is one name"), json!({ "lists": {} }));
    if found[0].is_none() && study.profiles.get(ends[0]).is_some_and(Profile::is_key) {
        question = question.choice(
            format!("The names in {cell} are linked to each other"),
            json!({ "lists": lists, "members": true }),
        );
    }
    Err(question)
}
