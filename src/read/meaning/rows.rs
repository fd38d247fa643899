//! Rows that may not be links: a label of 0, a removal, a weight of 0, or a missing node.
//!
//! Such rows often come last in their file, so these questions are asked after all rows are read.

use super::profile::Study;
use super::words::Heading;
use crate::error::{Result, quoted};
use crate::network::{Census, Note, counted};
use crate::read::cells::{self, is_missing};
use crate::read::options::{Column, ReadOptions};
use crate::read::table::Table;
use serde_json::json;

/// Zero weights are asked about if they are this share of the rows, and at least so many.
const TELLING_ZEROS: f64 = 0.2;
const FEWEST_ZEROS: usize = 2;
/// Under these headers, a 0 says that nothing passed between the two.
const NOTHING_AT_ZERO: &str = "flow quantity qty amount";
/// A table is a matrix written out row by row if it has this share of all pairs.
const MELTED_SHARE: f64 = 0.95;
/// The spellings of yes, and of no, that a question lists.
const MOST_SPELLINGS: usize = 4;

/// A column that may say whether a row is a link, and what it has said so far.
#[derive(Clone)]
pub struct VerdictColumn {
    column: usize,
    says: fn(&str) -> Option<bool>,
    yes: Vec<String>,
    no: Vec<String>,
    refused_rows: usize,
    /// Whether it has held anything else.
    is_spoilt: bool,
}

/// In JODIE's and DyGLib's files, `label` is the state of a user, and every row is a link.
fn is_benchmark_of_events(study: &Study) -> bool {
    let has = |name: &str| {
        study
            .headings
            .columns()
            .any(|column| study.headings.of(column).plain == name)
    };
    has("statelabel") || has("u") && has("i") && has("ts")
}

/// `taken` are the columns that have other roles.
pub fn verdict_column(
    study: &Study,
    taken: &[Option<usize>],
    options: &ReadOptions,
) -> Option<VerdictColumn> {
    let is_settled = |column: usize| {
        options
            .only_where
            .keys()
            .any(|name| study.table.find(&Column::Header(name.clone()), "where") == Ok(column))
    };
    let is_spare = |&column: &usize| {
        !taken.contains(&Some(column)) && (column > 0 || !study.profiles[column].is_key())
    };
    let spare: Vec<usize> = study.columns().filter(is_spare).collect();
    let candidate = |column: usize| {
        let own = &study.profiles[column];
        let heading = study.headings.of(column);
        // Ones and minus ones without a header are signs. Weights of 0 are asked about by themselves.
        let is_only_spare = spare.len() == 1
            && (!own.is_numeric() || study.has_words() && heading.weight_rank().is_none())
            && !heading.is_one_of("directed undirected mutual reciprocal sign type");
        let is_benchmark = heading.plain == "label" && is_benchmark_of_events(study);
        let says: fn(&str) -> Option<bool> = if own.is_flag()
            && (heading.is_verdict() && !is_benchmark || is_only_spare)
        {
            cells::truth
        } else if own.distinct() > 0 && own.counts.keys().all(|cell| cells::change(cell).is_some())
        {
            cells::change
        } else {
            return None;
        };
        Some(VerdictColumn {
            column,
            says,
            yes: Vec::new(),
            no: Vec::new(),
            refused_rows: 0,
            is_spoilt: false,
        })
    };
    let is_declared = !study.table.declared.nodes.is_empty();
    spare
        .iter()
        .copied()
        .filter(|&column| !is_settled(column) && !is_declared)
        .find_map(candidate)
}

impl VerdictColumn {
    #[inline]
    pub fn see(&mut self, cells: &[&str]) {
        let cell = cells.get(self.column).copied().unwrap_or_default();
        if self.yes.iter().any(|known| known == cell) {
            return;
        }
        let spellings = match (self.says)(cell) {
            Some(true) => &mut self.yes,
            Some(false) => {
                self.refused_rows += 1;
                &mut self.no
            }
            None => return self.is_spoilt |= !is_missing(cell),
        };
        if spellings.len() < MOST_SPELLINGS && !spellings.iter().any(|known| known == cell) {
            spellings.push(cell.into());
        }
    }

    /// Asks, if the column has said both yes and no. A caller who named the columns only gets a note.
    pub fn check(&self, table: &Table, options: &ReadOptions, notes: &mut Vec<Note>) -> Result<()> {
        let (Some(yes), Some(no), false) = (self.yes.first(), self.no.first(), self.is_spoilt)
        else {
            return Ok(());
        };
        let keeping = |values: Vec<&String>| {
            let mut filter = options.only_where.clone();
            filter.insert(table.key(self.column), json!(values));
            json!({ "where": filter, "zeros": "keep" })
        };
        let name = table.column_name(self.column);
        let (yes, no) = (quoted(yes), quoted(no));
        if options.columns.is_some() {
            let message = format!(
                "Counted {} with {no} in {name} as links. To leave them out, set where.",
                counted(self.refused_rows, "row")
            );
            notes.push(Note::new("refused-rows", message));
            return Ok(());
        }
        Err(error!(
            AmbiguousInput,
            "In {}, {name} says {no}, so they may not be links. Choose a reading, or set where.",
            counted(self.refused_rows, "row")
        )
        .choice(
            format!("Only rows with {yes} in {name} are links"),
            keeping(self.yes.iter().collect()),
        )
        .choice(
            format!("Every row is a link, also with {no} in {name}"),
            keeping(self.yes.iter().chain(&self.no).collect()),
        ))
    }
}

/// What to do about rows of weight 0: true to leave them out.
pub fn drops_zeros(table: &Table, column: usize, zeros: usize, census: &Census) -> Result<bool> {
    if zeros == 0 || zeros == census.rows || !table.declared.nodes.is_empty() {
        return Ok(false);
    }
    if Heading::new(table.heading(column)).is_one_of(NOTHING_AT_ZERO) {
        return Ok(true);
    }
    if zeros < FEWEST_ZEROS {
        return Ok(false);
    }
    let nodes = census.nodes as f64;
    let all_pairs = [
        census.sources as f64 * census.targets as f64,
        nodes * (nodes - 1.0),
        nodes * (nodes - 1.0) / 2.0,
    ];
    let is_melted = census.rows > 2 * census.nodes
        && all_pairs
            .iter()
            .any(|&pairs| (MELTED_SHARE * pairs..=pairs).contains(&(census.rows as f64)));
    if is_melted || (zeros as f64) < TELLING_ZEROS * census.rows as f64 {
        return Ok(is_melted);
    }
    let name = table.column_name(column);
    Err(error!(
        AmbiguousInput,
        "In {zeros} of {}, {name} is 0, so they may not be links. Choose a reading, or set zeros.",
        counted(census.rows, "row")
    )
    .choice(
        format!("A row with 0 in {name} is no link"),
        json!({ "zeros": "drop" }),
    )
    .choice(
        format!("Every row is a link, also with 0 in {name}"),
        json!({ "zeros": "keep" }),
    ))
}

/// Asks about a node whose name is a way of writing "no value", if it does not behave like a node.
pub fn check_missing_nodes(table: &Table, census: &Census) -> Result<()> {
    /// A name in this many rows, all at one end, and in more than any other name.
    const FEWEST_ROWS: u32 = 3;
    let suspects: Vec<_> = census.uses().filter(|node| is_missing(node.name)).collect();
    if suspects.is_empty() || !table.declared.nodes.is_empty() {
        return Ok(());
    }
    let others = || census.uses().filter(|node| !is_missing(node.name));
    // A code such as 007 is text, and so may its fellows be.
    let is_number =
        |name: &str| cells::numbers::is_number(name) && (name == "0" || !name.starts_with('0'));
    let among_numbers = others().count() > 1 && others().all(|node| is_number(node.name));
    // NA is also Namibia and North America.
    let among_codes = others().all(|node| node.name.len() == 2);
    let busiest = others()
        .map(|node| node.as_source + node.as_target)
        .max()
        .unwrap_or(0);
    let is_doubtful = |node: &&crate::network::Use| {
        let rows = node.as_source + node.as_target;
        let is_a_sink = rows >= FEWEST_ROWS
            && rows > busiest
            && node.as_source.min(node.as_target) == 0
            && !among_codes;
        among_numbers || is_a_sink || node.name == "NA" && table.declared.quotes_text
    };
    let Some(node) = suspects.iter().find(is_doubtful) else {
        return Ok(());
    };
    let spellings: Vec<&str> = suspects.iter().map(|node| node.name).collect();
    let name = quoted(node.name);
    Err(error!(AmbiguousInput, "{name} stands as a node in {}, but may mean that there is none. Choose a reading, or set missing.", counted((node.as_source + node.as_target) as usize, "row"))
        .choice(format!("{name} means no value, so those rows are not links"), json!({ "missing": spellings }))
        .choice(format!("{name} is the name of a node"), json!({ "missing": [] })))
}
