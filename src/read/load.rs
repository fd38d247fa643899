//! Feeds a table's rows to the network builder.

use super::numbers::{self, MarkEvidence};
use super::options::{Decimal, ReadOptions};
use super::profile::is_missing;
use super::roles::{self, Roles};
use super::table::{Grid, SAMPLE_ROWS, Table};
use super::times::{Evidence, TimeReader};
use crate::error::{Error, ErrorCode, Result, quoted};
use crate::network::{Builder, Clock, Dataset, Note, counted};
use std::borrow::Cow;
use std::ops::ControlFlow;

/// All rows read; the graph is not yet built.
pub(super) struct Loaded {
    builder: Builder,
    clock: Clock,
}

impl Loaded {
    pub fn finish(self) -> Result<Dataset> {
        self.builder.finish(self.clock)
    }
}

#[inline]
fn cell<'a>(cells: &[&'a str], column: usize) -> &'a str {
    cells.get(column).copied().unwrap_or_default()
}

impl Roles {
    #[inline]
    fn time_cell<'a>(&self, cells: &[&'a str]) -> Option<Cow<'a, str>> {
        let date = cell(cells, self.time?);
        Some(
            self.time_of_day.map_or(date.into(), |column| {
                format!("{date} {}", cell(cells, column)).trim().to_owned().into()
            }),
        )
    }
}

/// Studies the time and weight columns: the first rows, and the rest too while a spelling is in doubt.
fn spellings(
    table: &Table,
    roles: &Roles,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<(TimeReader, Decimal)> {
    let (mut times, mut weights, mut seen) = (Evidence::default(), MarkEvidence::default(), 0);
    table.rows.each(&mut |_, row| {
        let cells = row.unwrap_or_default();
        roles.time_cell(cells).inspect(|time| times.see(time));
        roles.weight.inspect(|&column| weights.see(cell(cells, column)));
        seen += 1;
        let open = seen < SAMPLE_ROWS || times.is_open(options) || weights.is_open();
        Ok(if open { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    let decimal = options.decimal.map_or_else(|| weights.verdict(table.delimiter), Ok)?;
    Ok((times.reader(options, table.delimiter, notes)?, decimal))
}

struct Loader<'t> {
    table: &'t Table<'t>,
    roles: Roles,
    times: TimeReader,
    decimal: Decimal,
    builder: Builder,
    missing_weights: usize,
    repeated_headers: usize,
}

impl Loader<'_> {
    #[inline]
    fn row(&mut self, cells: &[&str]) -> Result<()> {
        let (table, roles) = (self.table, &self.roles);
        if cells.len() != table.width && table.delimiter.is_some() {
            let needed = [Some(roles.source), Some(roles.target), roles.time, roles.weight]
                .into_iter()
                .flatten()
                .max();
            let short = cells.len() < table.width && (table.header.is_none() || Some(cells.len()) <= needed);
            if short || cells.iter().skip(table.width).any(|extra| !extra.is_empty()) {
                fail!(
                    InvalidInput,
                    "The row has {}, where the table has {}.",
                    counted(cells.len(), "cell"),
                    table.width
                );
            }
        }
        let (source, target) = (cell(cells, roles.source), cell(cells, roles.target));
        if source.is_empty() || target.is_empty() {
            fail!(InvalidInput, "The {} is missing.", if source.is_empty() { "source" } else { "target" });
        }
        // Files that were joined end to end repeat their header.
        if table.delimiter.is_some()
            && table
                .header
                .as_ref()
                .is_some_and(|header| header[roles.source] == source && header[..] == *cells)
        {
            self.repeated_headers += 1;
            return Ok(());
        }
        let weight = match roles.weight.map(|column| cell(cells, column)) {
            Some(text) => match numbers::parse(text, self.decimal) {
                None if !is_missing(text) => {
                    fail!(InvalidInput, "The weight {} is not a number.", quoted(text))
                }
                weight => weight,
            },
            None => None,
        };
        let time = roles.time_cell(cells).map(|text| self.times.read(&text)).transpose()?;
        self.missing_weights += usize::from(roles.weight.is_some() && weight.is_none());
        self.builder.event(source, target, time, weight)
    }
}

fn kind_notes(table: &Table, options: &ReadOptions) -> impl Iterator<Item = Note> {
    let direction =
        "The file gives its links a direction, which was ignored. To keep it, set directed: true.";
    let sides = "The file describes two kinds of node, which were read as one. To keep them apart, set bipartite: true.";
    let direction = (table.says_directed && !options.directed && !options.bipartite)
        .then(|| Note::new("direction-ignored", direction));
    direction
        .into_iter()
        .chain((table.says_bipartite && !options.bipartite).then(|| Note::new("sides-ignored", sides)))
}

pub(super) fn rows(table: Table, options: &ReadOptions) -> Result<Loaded> {
    if options.directed && options.bipartite {
        fail!(
            InvalidOption,
            "Choose directed or bipartite, not both: a bipartite link already runs from source side to target side."
        );
    }
    let mut builder = Builder::new(options.directed, options.bipartite);
    for (name, side) in &table.nodes {
        builder.node(name, *side)?;
    }
    let sample = Grid::sample(&*table.rows, SAMPLE_ROWS)?;
    if sample.len() == 0 {
        table.rows.each(&mut |place, row| {
            row.map(|_| ControlFlow::Break(())).map_err(|failure| place.blame(failure))
        })?;
        fail!(EmptyInput, "The input holds no links. Give one link a row, as a source and a target.");
    }
    let choice = roles::choose(&table, &sample.to_rows(), options)?;
    let mut notes: Vec<Note> =
        table.notes.iter().cloned().chain(choice.notes).chain(kind_notes(&table, options)).collect();
    let (times, decimal) = spellings(&table, &choice.roles, options, &mut notes)?;

    let mut loader = Loader {
        table: &table,
        roles: choice.roles,
        times,
        decimal,
        builder,
        missing_weights: 0,
        repeated_headers: 0,
    };
    let (mut skipped, mut first_skipped) = (0, None);
    table.rows.each(&mut |place, row| {
        match row.and_then(|cells| loader.row(cells)).map_err(|failure| place.blame(failure)) {
            Err(failure) if failure.code != ErrorCode::InvalidInput => return Err(failure),
            Err(failure) if !options.skip_bad_rows => {
                let message =
                    format!("{} Mend the row, or set skipBadRows to leave such rows out.", failure.message);
                return Err(Error { message, ..failure });
            }
            Err(failure) => (skipped, first_skipped) = (skipped + 1, first_skipped.take().or(Some(failure))),
            Ok(()) => {}
        }
        Ok(ControlFlow::Continue(()))
    })?;

    let Loader { mut builder, missing_weights, repeated_headers, .. } = loader;
    if let Some(first) = first_skipped {
        notes.push(Note::new(
            "skipped-rows",
            format!("Skipped {} that could not be read. The first: {first}", counted(skipped, "row")),
        ));
    }
    if missing_weights > 0 {
        notes.push(Note::new(
            "missing-weights",
            format!("Gave weight 1 to {} without one.", counted(missing_weights, "row")),
        ));
    }
    if repeated_headers > 0 {
        notes.push(Note::new(
            "repeated-header",
            format!("Skipped {} repeating the header.", counted(repeated_headers, "row")),
        ));
    }
    let clock = match choice.roles.time {
        Some(_) => times.clock(builder.times(), options, &mut notes),
        None => Clock::None { hint: choice.time_hint },
    };
    builder.notes = notes;
    Ok(Loaded { builder, clock })
}
