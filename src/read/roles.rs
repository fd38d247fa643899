//! Decides which column holds what: by the caller's word, else by name, else from the data.

use super::names::Names;
use super::options::{Column, Columns, ReadOptions};
use super::profile::Profile;
use super::table::Table;
use crate::error::{Error, Result, quoted};
use crate::network::Note;
use serde::Serialize;

/// A table with more columns than this, under unfamiliar names, is not guessed at.
const WIDEST_GUESS: usize = 6;
/// Columns further right are used only if their name or the caller says so.
const MOST_PROFILED: usize = 32;

/// The position of the column in each role.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Roles {
    pub source: usize,
    pub target: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<usize>,
    /// Times of day that go with a column of dates.
    #[serde(skip)]
    pub(super) time_of_day: Option<usize>,
    /// Which end, if only one, has all its whole-number ids written as 1.0, 2.0…
    #[serde(skip)]
    pub(super) float_ends: [bool; 2],
}

pub(super) struct Choice {
    pub roles: Roles,
    pub notes: Vec<Note>,
    /// What to tell a caller who needs time, if there is none.
    pub time_hint: String,
}

fn list_columns(table: &Table) -> String {
    match &table.header {
        Some(header) => header
            .iter()
            .take(40)
            .map(|name| quoted(name))
            .collect::<Vec<_>>()
            .join(", "),
        None => format!("0 to {}, without a header", table.width.saturating_sub(1)),
    }
}

fn given(table: &Table, columns: &Columns) -> Result<Roles> {
    let header = table.header.as_deref().unwrap_or_default();
    let find = |role: &str, column: &Column| {
        let (found, shown) = match column {
            Column::Position(position) => (
                Some(*position).filter(|&position| position < table.width),
                position.to_string(),
            ),
            Column::Header(name) => {
                let loosely = || {
                    header
                        .iter()
                        .position(|known| known.to_lowercase() == name.trim().to_lowercase())
                };
                (
                    header
                        .iter()
                        .position(|known| known == name)
                        .or_else(loosely),
                    quoted(name),
                )
            }
        };
        found.ok_or_else(|| {
            error!(
                InvalidOption,
                "Option columns.{role} is {shown}, but the columns are {}.",
                list_columns(table)
            )
        })
    };
    let optional = |role, column: &Option<Column>| {
        column.as_ref().map(|column| find(role, column)).transpose()
    };
    let (source, target) = (
        find("source", &columns.source)?,
        find("target", &columns.target)?,
    );
    let (time, weight) = (
        optional("time", &columns.time)?,
        optional("weight", &columns.weight)?,
    );
    if source == target
        || [time, weight]
            .iter()
            .flatten()
            .any(|other| [source, target].contains(other))
    {
        fail!(
            InvalidOption,
            "Option columns gives a node column a second role. Name a different column for each."
        );
    }
    Ok(Roles {
        source,
        target,
        time,
        weight,
        ..Roles::default()
    })
}

/// Whether `first` numbers the rows of a list of ids, which it soon outnumbers. `None` if the ids
/// are so few that the three could as well be a child, its parent and a weight.
fn is_index([first, second, third]: [&Profile; 3]) -> Option<bool> {
    let ids = second.distinct.union(&third.distinct).count();
    if !first.counts_rows()
        || first.rows() < 5
        || second.overlap(third) < 0.2
        || first.rows() * 5 <= ids * 6
    {
        return Some(false);
    }
    (third.distinct.len() > 10).then_some(true)
}

/// Whether `first` is a time or a row number in front of the node columns `second` and `third`.
fn leads(first: &Profile, second: &Profile, third: &Profile) -> bool {
    if first.dates || first.times_of_day || first.distinct.is_empty() {
        return true;
    }
    if !first.is_numeric() || third.dates {
        return false;
    }
    let (here, next) = (first.overlap(second), second.overlap(third));
    let in_order = first.is_ascending() || first.ticks_like_a_clock(second, third);
    let names_follow =
        !second.is_numeric() && !third.is_numeric() && (next > 0.0 || first.counts_rows());
    // A few rows overlap by chance, so there the first column must share nothing with the others.
    let stands_apart = next > 2.5 * here
        && second.distinct.len() > 1
        && (first.rows() >= 20 || first.rows() > 2 && here + first.overlap(third) == 0.0);
    names_follow
        || is_index([first, second, third]) == Some(true)
        || first.is_on_the_calendar() && !second.is_on_the_calendar()
        || first.counts_rows()
            && first.distinct.len() > 20
            && second.is_on_the_calendar()
            && !third.is_on_the_calendar()
        || in_order
            && next >= 0.2
            && (stands_apart
                || first.loops(second) >= 3 && second.loops(third) == 0 && next >= here)
}

/// Whether the middle column names a relation between the other two, as in "a likes b"; `None` if it may.
fn is_relation([first, middle, last]: [&Profile; 3]) -> Option<bool> {
    if middle.is_numeric() || last.dates || first.overlap(middle) > 0.0 {
        return Some(false);
    }
    let (kinds, shared) = (middle.distinct.len(), first.overlap(last));
    let could_be_ends = match (first.is_numeric(), last.is_numeric()) {
        (true, true) => shared >= 0.2 && first.loops(last) * 2 < first.distinct.len(),
        (_, false) if shared > 0.0 => return Some(true),
        (false, last) => !last,
        // Ids, then a constant, then text: more likely a key and its properties.
        (true, false) => return (kinds > 1 || last.distinct.len() < 10).then_some(false),
    };
    match could_be_ends {
        true if kinds == 1 && last.is_numeric() => Some(true),
        true if kinds * 3 <= last.distinct.len() => None,
        _ => Some(false),
    }
}

fn unclear(table: &Table) -> Error {
    error!(
        AmbiguousInput,
        "No header says which columns hold the nodes. Name them with the columns option, \
         as in {{ source: …, target: … }}. The columns are {}.",
        list_columns(table)
    )
}

fn ends_from_data(table: &Table, profiles: &[Profile], names: &Names) -> Result<(usize, usize)> {
    let named: Vec<usize> = names.times().chain(names.weights()).collect();
    let is_named_index = |column: usize| {
        matches!(
            names.0.get(column).map(String::as_str),
            Some("" | "index" | "unnamed0")
        )
    };
    let open = |column: &usize| {
        !named.contains(column)
            && !is_named_index(*column)
            && !profiles[*column].distinct.is_empty()
    };
    let mut columns: Vec<usize> = (0..profiles.len()).filter(open).collect();
    if columns.len() < 2 {
        columns = (0..profiles.len()).collect();
    }
    if table.header.is_some() && columns.len() > WIDEST_GUESS {
        return Err(unclear(table));
    }
    let mut rest = &columns[..];
    while let [first, second, third, ..] = *rest
        && leads(&profiles[first], &profiles[second], &profiles[third])
    {
        rest = &rest[1..];
    }
    let [source, target, ref others @ ..] = *rest else {
        fail!(
            InvalidInput,
            "The rows have one column, and a link needs two. Separate source and target by a comma, semicolon, tab, bar or blank."
        );
    };
    let Some(&third) = others.first() else {
        return Ok((source, target));
    };
    let three = [source, target, third].map(|column| &profiles[column]);
    match is_index(three).and(is_relation(three)) {
        Some(true) => Ok((source, third)),
        Some(false) => Ok((source, target)),
        None => Err(unclear(table)),
    }
}

fn inferred(table: &Table, profiles: &[Profile], names: &Names) -> Result<Roles> {
    let (source, target) = names
        .ends()
        .map_or_else(|| ends_from_data(table, profiles, names), Ok)?;
    let spare = |column: &usize| *column != source && *column != target;
    let profile = |column: usize| profiles.get(column);
    let has_header = names.0.iter().any(|name| name.len() > 2 || name == "t");
    let named_weight = names
        .weights()
        .filter(spare)
        .find(|&column| profile(column).is_none_or(Profile::is_numeric));
    let unnamed = (0..profiles.len())
        .filter(spare)
        .filter(|&column| Some(column) != named_weight);
    let named_times = names
        .times()
        .filter(spare)
        .filter(|&column| profile(column).is_none_or(|p| !p.distinct.is_empty()));
    let readable = |column: &usize| profile(*column).is_none_or(|p| p.is_numeric() || p.dates);
    let clearly_time = |&column: &usize| {
        let own = &profiles[column];
        let ticks = || {
            profile(source)
                .zip(profile(target))
                .is_some_and(|(x, y)| own.ticks_like_a_clock(x, y))
        };
        let in_front = column < source && own.is_ascending() && !own.counts_rows();
        own.dates || !has_header && (own.is_on_the_calendar() || in_front || ticks())
    };
    let named_times: Vec<usize> = named_times.collect();
    let time = (named_times.iter().copied().find(readable))
        .or_else(|| {
            unnamed
                .clone()
                .find(|&column| profiles[column].is_on_the_calendar() && clearly_time(&column))
        })
        .or_else(|| unnamed.clone().find(clearly_time))
        // A column that is plainly called a time must be read as one, or fail saying why.
        .or_else(|| {
            named_times.iter().copied().find(|&column| {
                matches!(
                    &*names.0[column],
                    "time" | "timestamp" | "date" | "datetime" | "timeset"
                )
            })
        });
    let is_weight = |&column: &usize| {
        !has_header && column > target && Some(column) != time && profiles[column].is_numeric()
    };
    Ok(Roles {
        source,
        target,
        time,
        weight: named_weight.or_else(|| unnamed.clone().find(is_weight)),
        ..Roles::default()
    })
}

pub(super) fn choose(table: &Table, rows: &[Vec<&str>], options: &ReadOptions) -> Result<Choice> {
    let profiles: Vec<Profile> = (0..table.width.min(MOST_PROFILED))
        .map(|column| Profile::new(rows, column))
        .collect();
    let names = Names::new(table.header.as_deref().unwrap_or_default());
    let mut roles = match &options.columns {
        Some(columns) => given(table, columns)?,
        None => inferred(table, &profiles, &names)?,
    };
    let dated = |&time: &usize| {
        profiles.get(time).is_some_and(|own| own.dates)
            && rows
                .iter()
                .all(|row| row.get(time).is_none_or(|cell| !cell.contains(':')))
    };
    let beside = |&column: &usize| {
        column != roles.source
            && column != roles.target
            && profiles.get(column).is_some_and(|own| own.times_of_day)
    };
    roles.time_of_day = roles.time.filter(dated).map(|time| time + 1).filter(beside);

    let ends = [roles.source, roles.target]
        .map(|end| super::table::column(rows, end).filter(|cell| !cell.is_empty()));
    let all_whole = |end: usize, suffix: &str| {
        ends[end].clone().all(|cell| {
            cell.strip_suffix(suffix)
                .is_some_and(|id| id.parse::<i64>().is_ok())
        })
    };
    roles.float_ends = [0, 1].map(|end| all_whole(end, ".0") && all_whole(1 - end, ""));

    let used = [
        Some(roles.source),
        Some(roles.target),
        roles.time,
        roles.weight,
        roles.time_of_day,
    ];
    let could_be_time = |&column: &usize| {
        let own = &profiles[column];
        !used[..3].contains(&Some(column))
            && (own.is_numeric() || own.dates)
            && own.distinct.len() > 1
    };
    let spare = (0..profiles.len())
        .filter(could_be_time)
        .min_by_key(|&column| (profiles[column].counts_rows(), used[3] == Some(column)));
    let spare = spare
        .filter(|&column| roles.time.is_none() && !names.weights().any(|named| named == column));
    let time_hint = match spare {
        Some(column) => format!(
            "If {} is time, read the network with columns: {{ source: {}, target: {}, time: {column} }}.",
            table.column_name(column),
            roles.source,
            roles.target
        ),
        None => "Add a time column, or choose a method and a split that do without.".into(),
    };

    let mut notes = Vec::new();
    if roles.float_ends != [false; 2] {
        notes.push(Note::new(
            "float-ids",
            "One node column writes its ids as 1.0 and the other as 1. Read them as the same.",
        ));
    }
    if options.columns.is_none() {
        let labelled = [
            "the source",
            "the target",
            "the time",
            "the weight",
            "the time of day",
        ]
        .into_iter()
        .zip(used);
        let mut parts: Vec<String> = labelled
            .filter_map(|(role, column)| Some(format!("{} as {role}", table.column_name(column?))))
            .collect();
        let unused = (0..table.width)
            .filter(|&column| !used.contains(&Some(column)))
            .count();
        parts.extend((unused > 0).then(|| {
            format!(
                "and left {} unused",
                crate::network::counted(unused, "column")
            )
        }));
        let first_row = if table.header.is_none() {
            "Found no header. "
        } else {
            ""
        };
        if names.ends().is_none() || unused > 0 {
            notes.push(Note::new(
                "columns",
                format!("{first_row}Read {}.", parts.join(", ")),
            ));
        }
        if spare.is_some() {
            notes.push(Note::new(
                "no-time",
                format!("No column is clearly time, so the network is static. {time_hint}"),
            ));
        }
    }
    Ok(Choice {
        roles,
        notes,
        time_hint,
    })
}
