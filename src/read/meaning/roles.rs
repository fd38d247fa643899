//! Decides which column holds what: by the caller's word, else by the headers, else from the data.

use super::profile::Study;
use super::spare::Spare;
use super::structure::Structure;
use super::words::Subject;
use super::{ends, lists, not_links, remembered, rows, types};
use crate::error::{Result, quoted};
use crate::network::{ColumnRoles, Note, counted};
use crate::read::options::{Column, Columns, ReadOptions};
use crate::read::table::{Format, Table};
use serde::Serialize;
use serde_json::json;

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
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub link_type: Option<usize>,
}

impl Roles {
    /// The source, the target, the time, the weight and the type.
    pub(crate) fn columns(self) -> [Option<usize>; 5] {
        [
            Some(self.source),
            Some(self.target),
            self.time,
            self.weight,
            self.link_type,
        ]
    }
}

/// How to turn a table's rows into links.
pub struct Reading {
    pub roles: Roles,
    /// The same by name, if the columns have names.
    pub named_roles: Option<ColumnRoles>,
    /// Further columns of the time: a month and a day, or a time of day.
    pub rest_of_time: Vec<usize>,
    /// For the source and the target: the separator, if its cells are lists.
    pub lists: [Option<String>; 2],
    /// For the source and the target: whether it writes all its ids as 1.0, 2.0…
    pub float_ends: [bool; 2],
    /// Whether the sources are customers, so that a row without one is a guest's.
    pub has_guests: bool,
    /// Whether a row may end before its weight.
    pub is_weight_optional: bool,
    /// A column that gives each link's direction, as Gephi's `Type` does.
    pub direction: Option<usize>,
    /// Whether the rows are subject, predicate and object.
    pub are_triples: bool,
    /// A column that may say whether a row is a link at all.
    pub verdict: Option<rows::VerdictColumn>,
    pub notes: Vec<Note>,
    /// What to tell a caller who needs time, if there is none.
    pub time_hint: String,
}

fn given(table: &Table, columns: &Columns) -> Result<Roles> {
    let optional = |column: &Option<Column>, option: &str| {
        column
            .as_ref()
            .map(|column| table.find(column, option))
            .transpose()
    };
    let roles = Roles {
        source: table.find(&columns.source, "columns.source")?,
        target: table.find(&columns.target, "columns.target")?,
        time: optional(&columns.time, "columns.time")?,
        weight: optional(&columns.weight, "columns.weight")?,
        link_type: optional(&columns.link_type, "columns.type")?,
    };
    let is_end = |column: usize| column == roles.source || column == roles.target;
    if roles.source == roles.target
        || roles.time.is_some_and(is_end)
        || roles.weight.is_some_and(is_end)
        || roles.link_type.is_some_and(is_end)
    {
        fail!(
            InvalidOption,
            "Option columns gives a node column a second role. Name a different column for each."
        );
    }
    Ok(roles)
}

/// The roles that go with two ends, and the roles if a doubtful time is one.
fn around(study: &Study, source: usize, target: usize) -> (Roles, Option<Roles>) {
    let spare = Spare {
        study,
        source,
        target,
    };
    let with_time = |time: Option<usize>| {
        let roles = Roles {
            source,
            target,
            time,
            weight: spare.weight(time),
            link_type: None,
        };
        Roles {
            link_type: types::column(study, roles),
            ..roles
        }
    };
    match spare.time() {
        Some(time) if time.is_doubtful => (with_time(None), Some(with_time(Some(time.column)))),
        time => (with_time(time.map(|time| time.column)), None),
    }
}

fn label(study: &Study, roles: Roles) -> String {
    let mut label = format!(
        "Link {} to {}",
        study.show(roles.source),
        study.show(roles.target)
    );
    for (column, role) in [
        (roles.time, "time"),
        (roles.weight, "weight"),
        (roles.link_type, "type"),
    ] {
        label.extend(column.map(|column| format!(", with {} as the {role}", study.show(column))));
    }
    label
}

/// Whether the weights are the quantities of order lines, and some of them are negative.
fn has_returns(study: &Study, roles: Roles) -> bool {
    let has_orders = study
        .columns()
        .any(|column| study.headings.of(column).subject() == Subject::OCCASIONS);
    let is_signed_amount = |column: usize| {
        let range = study.profiles.get(column).and_then(|own| own.range());
        study.headings.of(column).is_amount()
            && range.is_some_and(|(lowest, highest)| lowest < 0.0 && highest > 0.0)
    };
    has_orders && roles.link_type.is_none() && roles.weight.is_some_and(is_signed_amount)
}

fn inferred(study: &Study, options: &ReadOptions) -> Result<Roles> {
    let candidates: Vec<(usize, usize)> = match ends::named(study) {
        Some(pair) => vec![pair],
        None => {
            let structure = Structure::of(study);
            if !structure.has_member_lists() {
                not_links::check(study)?;
            }
            ends::plausible(study, &structure)
                .iter()
                .map(|ends| (ends.source, ends.target))
                .collect()
        }
    };
    let mut readings = Vec::new();
    for &(source, target) in &candidates {
        let (roles, with_doubtful_time) = around(study, source, target);
        readings.push(roles);
        readings.extend(with_doubtful_time);
    }
    let mut question = match (&readings[..], &candidates[..]) {
        ([], _) => fail!(
            InvalidInput,
            "The rows have one column, and a link needs two. Separate source and target by a comma, semicolon, tab, bar or blank."
        ),
        ([only], _) => return Ok(*only),
        ([_, timed], [_]) => error!(
            AmbiguousInput,
            "The file is sorted by {}, which may be a time or a score. Choose a reading, or set the columns option.",
            study.show(timed.time.unwrap_or_default())
        ),
        _ => error!(
            AmbiguousInput,
            "It is not clear which two columns hold the nodes. Choose a reading, or name them with the columns option. The columns are {}.",
            study.table.list_columns()
        ),
    };
    let is_settled = options.liked.is_some() || options.types.is_some();
    for roles in readings {
        question = if has_returns(study, roles) && !is_settled {
            question.choice(
                label(study, roles) + ", and negative rows as returns",
                json!({ "columns": roles, "returns": true }),
            )
        } else {
            question.choice(label(study, roles), json!({ "columns": roles }))
        };
    }
    Err(question)
}

fn float_ends(study: &Study, ends: [usize; 2]) -> [bool; 2] {
    let all_whole = |end: usize, suffix: &str| {
        let is_whole = |cell: &&str| {
            cell.strip_suffix(suffix)
                .is_some_and(|id| id.parse::<i64>().is_ok())
        };
        study
            .profiles
            .get(ends[end])
            .is_some_and(|own| own.is_numeric() && own.counts.keys().all(is_whole))
    };
    // Beside 1.0 and 1.5 in the other column, these are names such as versions.
    let has_floats = |end: usize| {
        study
            .profiles
            .get(ends[end])
            .is_some_and(|own| own.counts.keys().any(|cell| cell.ends_with(".0")))
    };
    [0, 1].map(|end| all_whole(end, ".0") && (all_whole(1 - end, ".0") || !has_floats(1 - end)))
}

/// A short row at the very end is more likely a sign that the file was cut short.
fn is_weight_optional(rows: &[Vec<&str>], roles: Roles) -> bool {
    let all_but_last = &rows[..rows.len().saturating_sub(1)];
    roles.weight.is_some_and(|column| {
        roles.columns().into_iter().max() == Some(Some(column))
            && all_but_last.iter().any(|row| row.len() == column)
    })
}

fn given_lists(
    table: &Table,
    ends: [usize; 2],
    lists: &serde_json::Map<String, serde_json::Value>,
) -> Result<[Option<String>; 2]> {
    let mut separators = [None, None];
    for (name, separator) in lists {
        let column = table.find(&Column::Header(name.clone()), "lists")?;
        let end = ends.iter().position(|&end| end == column);
        let Some((end, separator)) = end.zip(separator.as_str().filter(|text| !text.is_empty()))
        else {
            fail!(
                InvalidOption,
                "Option lists takes the source or the target column and the text between its names, as in {{ to: \";\" }}, not {}.",
                quoted(name)
            );
        };
        separators[end] = Some(separator.into());
    }
    Ok(separators)
}

/// Says which columns were used, unless the headers said it all.
fn columns_note(study: &Study, roles: Roles, rest_of_time: &[usize]) -> Option<Note> {
    let used = [
        (Some(roles.source), "the source"),
        (Some(roles.target), "the target"),
        (roles.time, "the time"),
        (roles.weight, "the weight"),
        (roles.link_type, "the type"),
    ];
    let rest = rest_of_time
        .iter()
        .map(|&column| (Some(column), "part of the time"));
    let mut parts = Vec::new();
    for (column, role) in used.into_iter().chain(rest) {
        parts.extend(column.map(|column| format!("{} as {role}", study.table.column_name(column))));
    }
    let unused = study.table.width.saturating_sub(parts.len());
    if unused > 0 {
        parts.push(format!("and left {} unused", counted(unused, "column")));
    } else if study.headings.likely_ends().is_some() {
        return None;
    }
    let first_row = if study.table.header.is_none() {
        "Found no header. "
    } else {
        ""
    };
    Some(Note::new(
        "columns",
        format!("{first_row}Read {}.", parts.join(", ")),
    ))
}

/// `rows` are the table's first.
pub fn decide(table: &Table, rows: &[Vec<&str>], options: &ReadOptions) -> Result<Reading> {
    let study = &Study::new(table, rows);
    let mut roles = match &options.columns {
        Some(columns) => given(table, columns)?,
        None => inferred(study, options)?,
    };
    roles.link_type.take_if(|_| options.types == Some(false));
    if options.members {
        roles.weight = None;
        roles.link_type = None;
    }
    let ends = [roles.source, roles.target];
    let spare = Spare {
        study,
        source: roles.source,
        target: roles.target,
    };
    let possible_time = spare
        .possible_time(roles.weight)
        .filter(|_| roles.time.is_none());
    let says_direction = |&column: &usize| {
        let is_direction = |cell: &&str| {
            cell.to_ascii_lowercase().ends_with("directed") || cell.eq_ignore_ascii_case("mutual")
        };
        let heading = study.headings.of(column);
        heading.is_one_of("directed undirected")
            || heading.plain == "type" && study.profiles[column].counts.keys().any(is_direction)
    };
    let mut reading = Reading {
        roles,
        named_roles: remembered::of(study, roles, options),
        rest_of_time: roles
            .time
            .map(|time| spare.rest_of_time(time))
            .unwrap_or_default(),
        lists: match &options.lists {
            Some(lists) => given_lists(table, ends, lists)?,
            None if table.declared.nodes.is_empty() && table.format != Format::Rdf => {
                lists::find(study, ends)?
            }
            None => [None, None],
        },
        float_ends: float_ends(study, ends),
        has_guests: study.headings.of(roles.source).names_customers()
            && study.headings.of(roles.target).subject() != Subject::PEOPLE,
        is_weight_optional: is_weight_optional(rows, roles),
        direction: study.columns().find(says_direction),
        are_triples: types::are_triples(study, roles),
        verdict: rows::verdict_column(
            study,
            &[Some(roles.source), Some(roles.target), roles.time],
            options,
        ),
        notes: table.notes.clone(),
        time_hint: match possible_time {
            Some(column) => format!(
                "If {} is time, read the network with columns: {{ source: {}, target: {}, time: {column} }}.",
                table.column_name(column),
                roles.source,
                roles.target
            ),
            None => "Add a time column, or choose a method and a split that do without.".into(),
        },
    };

    if reading.float_ends != [false; 2] {
        reading.notes.push(Note::new(
            "float-ids",
            "A node column writes all its ids with \".0\", so 1.0 was read as 1.",
        ));
    }
    if options.lists.is_none() && reading.lists != [None, None] {
        reading.notes.push(Note::new(
            "lists",
            "Some cells list several names. Each of those makes a link.",
        ));
    }
    if options.columns.is_none() {
        reading
            .notes
            .extend(columns_note(study, roles, &reading.rest_of_time));
        if possible_time.is_some() {
            reading.notes.push(Note::new(
                "no-time",
                format!(
                    "No column is clearly time, so the network is static. {}",
                    reading.time_hint
                ),
            ));
        }
    }
    Ok(reading)
}
