//! Feeds a table's rows to the network builder.

use super::numbers::{self, MarkEvidence};
use super::options::{Decimal, ReadOptions};
use super::profile::is_missing;
use super::roles::{self, Choice, Roles};
use super::table::{Format, Grid, NameSet, SAMPLE_ROWS, Table, column};
use super::times::{Evidence, TimeReader};
use super::timesets;
use crate::error::{Error, ErrorCode, Result, quoted};
use crate::network::{Builder, Clock, Dataset, Instant, Note, Side, counted};
use std::borrow::Cow;
use std::ops::ControlFlow;

/// All rows read; the graph is not yet built.
pub(super) struct Loaded {
    builder: Builder,
    clock: Clock,
}

impl Loaded {
    pub fn notes(self) -> Vec<Note> {
        self.builder.notes
    }

    pub fn finish(self) -> Result<Dataset> {
        self.builder.finish(self.clock)
    }
}

#[inline]
fn cell<'a>(cells: &[&'a str], column: usize) -> &'a str {
    cells.get(column).copied().unwrap_or_default()
}

impl Roles {
    #[inline(always)]
    fn time_cell<'a>(&self, cells: &[&'a str]) -> Option<Cow<'a, str>> {
        let date = cell(cells, self.time?);
        Some(match self.time_of_day {
            Some(column) => format!("{date} {}", cell(cells, column))
                .trim()
                .to_owned()
                .into(),
            None => date.into(),
        })
    }
}

/// A name without what tools add: non-breaking spaces, ".0" after an integer, and the byte-order
/// mark of a file that was joined to another.
fn plain_name(name: &str, float: bool) -> Cow<'_, str> {
    let name = name.trim_start_matches('\u{feff}');
    let name = name.strip_suffix(".0").filter(|_| float).unwrap_or(name);
    if name.contains('\u{a0}') {
        name.replace('\u{a0}', " ").into()
    } else {
        name.into()
    }
}

/// A name without the apostrophe that keeps a spreadsheet from running it as a formula.
fn unguarded(name: &str) -> &str {
    let is_formula = |rest: &&str| {
        let rest = rest.trim_start_matches('\'');
        rest.starts_with(['\t', '\r'])
            || rest
                .trim_start()
                .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    name.strip_prefix('\'').filter(is_formula).unwrap_or(name)
}

struct Loader<'t> {
    /// Whether the table has the header that `toCsv` writes, and so its guards against formulas.
    guarded: bool,
    table: &'t Table<'t>,
    roles: Roles,
    times: TimeReader,
    /// Whether time cells hold intervals, if they are lists.
    intervals: bool,
    decimal: Decimal,
    /// The nodes that the file puts on the target side, where a link may name them first.
    target_side: NameSet,
    builder: Builder,
    missing_weights: usize,
    repeated_headers: usize,
}

impl<'t> Loader<'t> {
    /// Studies the time and weight columns: the first rows, and the rest too while a spelling is in doubt.
    fn new(
        table: &'t Table,
        roles: Roles,
        options: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let (mut times, mut weights, mut seen) = (Evidence::default(), MarkEvidence::default(), 0);
        let (mut lists, mut stamps) = (false, false);
        table.rows.each(&mut |_, row| {
            let cells = row.unwrap_or_default();
            match roles.time_cell(cells) {
                Some(list) if timesets::is_timeset(&list) => {
                    (lists, stamps) = (true, stamps || timesets::is_stamps(&list));
                    timesets::times(&list, false)
                        .iter()
                        .flatten()
                        .for_each(|time| times.see(time));
                }
                Some(time) => times.see(&time),
                None => {}
            }
            roles
                .weight
                .inspect(|&column| weights.see(cell(cells, column)));
            seen += 1;
            let open = seen < SAMPLE_ROWS
                || times.is_open(options)
                || weights.is_open()
                || lists && !stamps;
            Ok(if open {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        let intervals = lists && !stamps;
        let message = "Each time interval counts as one event, at its start; one without a start, at the earliest time.";
        notes.extend(intervals.then(|| Note::new("intervals", message)));

        let mut builder = Builder::new(options.directed, options.bipartite);
        let placed = |_: &&(String, Side)| table.nodes_have_sides || !options.bipartite;
        for (name, side) in table.nodes.iter().filter(placed) {
            builder.declare(name, *side)?;
        }
        let on_target_side = table.nodes.iter().filter(|node| node.1 == Side::Target);
        let unordered = options.bipartite && table.format == Format::Json;
        Ok(Self {
            decimal: options
                .decimal
                .map_or_else(|| weights.verdict(table.delimiter), Ok)?,
            times: times.reader(options, table.delimiter, notes)?,
            target_side: on_target_side
                .filter(|_| unordered)
                .map(|node| node.0.clone())
                .collect(),
            guarded: table.format == Format::Table
                && table.header.as_ref().is_some_and(|header| {
                    header[roles.source] == "source" && header[roles.target] == "target"
                }),
            missing_weights: 0,
            repeated_headers: 0,
            table,
            roles,
            intervals,
            builder,
        })
    }

    #[cold]
    fn check_width(&self, cells: &[&str]) -> Result<()> {
        let (table, roles) = (self.table, &self.roles);
        let needed = [
            Some(roles.source),
            Some(roles.target),
            roles.time,
            roles.weight,
        ]
        .into_iter()
        .flatten()
        .max();
        let short =
            cells.len() < table.width && (table.header.is_none() || Some(cells.len()) <= needed);
        if short
            || cells
                .iter()
                .skip(table.width)
                .any(|extra| !extra.is_empty())
        {
            fail!(
                InvalidInput,
                "The row has {}, where the table has {}.",
                counted(cells.len(), "cell"),
                table.width
            );
        }
        Ok(())
    }

    #[inline]
    fn row(&mut self, cells: &[&str]) -> Result<()> {
        let (table, roles) = (self.table, &self.roles);
        if cells.len() != table.width && table.format == Format::Table {
            self.check_width(cells)?;
        }
        let (mut source, mut target) = (cell(cells, roles.source), cell(cells, roles.target));
        if source.is_empty() || target.is_empty() {
            fail!(
                InvalidInput,
                "The {} is missing.",
                if source.is_empty() {
                    "source"
                } else {
                    "target"
                }
            );
        }
        if self.guarded {
            (source, target) = (unguarded(source), unguarded(target));
        }
        let plain;
        if table.format == Format::Table
            && (self.roles.float_ends != [false; 2] || !source.is_ascii() || !target.is_ascii())
        {
            plain = [(source, 0), (target, 1)]
                .map(|(name, end)| plain_name(name, self.roles.float_ends[end]));
            (source, target) = (&plain[0], &plain[1]);
        }
        if !self.target_side.is_empty() && self.target_side.contains(source) {
            (source, target) = (target, source);
        }
        // Files that were joined end to end repeat their header.
        let is_header = |header: &Vec<String>| {
            header[roles.source] == source
                && header[1..] == cells[1..]
                && !numbers::is_number(source)
        };
        if table.format == Format::Table && table.header.as_ref().is_some_and(is_header) {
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
        match roles.time_cell(cells).as_deref() {
            Some(list) if timesets::is_timeset(list) => {
                let read = |time: &str| {
                    if time == timesets::ALWAYS {
                        Ok(f64::NEG_INFINITY.into())
                    } else {
                        self.times.read(time)
                    }
                };
                let times: Vec<Instant> = timesets::times(list, self.intervals)?
                    .into_iter()
                    .map(read)
                    .collect::<Result<_>>()?;
                // The weight is the link's, so its events share it.
                let share = weight.map(|weight| weight / times.len() as f64);
                times
                    .into_iter()
                    .try_for_each(|time| self.builder.event(source, target, Some(time), share))?;
            }
            Some(time) => {
                self.builder
                    .event(source, target, Some(self.times.read(time)?), weight)?
            }
            None => self.builder.event(source, target, None, weight)?,
        }
        self.missing_weights += usize::from(self.roles.weight.is_some() && weight.is_none());
        Ok(())
    }
}

/// Decides the columns' roles, and notes what the options leave unused of the file.
pub(super) fn choose(table: &Table, options: &ReadOptions) -> Result<Choice> {
    if options.directed && options.bipartite {
        fail!(
            InvalidOption,
            "Choose directed or bipartite, not both: a bipartite link already runs from source side to target side."
        );
    }
    let sample = Grid::sample(&*table.rows, SAMPLE_ROWS)?;
    if sample.len() == 0 {
        table.rows.each(&mut |place, row| {
            row.map(|_| ControlFlow::Break(()))
                .map_err(|failure| place.blame(failure))
        })?;
        return Err(super::table::no_links());
    }
    let rows = sample.to_rows();
    if options.columns.is_none() {
        super::lookalikes::check_rows(table, &rows)?;
    }
    let mut choice = roles::choose(table, &rows, options)?;
    choice.notes.splice(..0, table.notes.iter().cloned());

    // Gephi's tables say it in a column.
    let kind = table
        .header
        .iter()
        .flatten()
        .position(|name| name.eq_ignore_ascii_case("type"));
    let says_directed = table.says_directed
        || kind.is_some_and(|kind| {
            column(&rows, kind).any(|cell| cell.eq_ignore_ascii_case("directed"))
        });
    if says_directed && !options.directed && !options.bipartite {
        let message = "The file gives its links a direction, which was ignored. To keep it, set directed: true.";
        choice.notes.push(Note::new("direction-ignored", message));
    }
    let is_user_item = |header: &Vec<String>| {
        header[choice.roles.source]
            .to_lowercase()
            .starts_with("user")
            && !header[choice.roles.target]
                .to_lowercase()
                .starts_with("user")
    };
    if (table.says_bipartite || table.header.as_ref().is_some_and(is_user_item))
        && !options.bipartite
    {
        let message = "The file seems to link two kinds of node, which were read as one. To keep them apart, set bipartite: true.";
        choice.notes.push(Note::new("sides-ignored", message));
    }
    Ok(choice)
}

pub(super) fn rows(table: &Table, choice: Choice, options: &ReadOptions) -> Result<Loaded> {
    let mut notes = choice.notes;
    let mut loader = Loader::new(table, choice.roles, options, &mut notes)?;
    let (mut rows, mut skipped, mut first_skipped) = (0, 0, None);
    table.rows.each(&mut |place, row| {
        rows += 1;
        match row.and_then(|cells| loader.row(cells)) {
            Ok(()) => {}
            Err(failure) if failure.code != ErrorCode::InvalidInput => {
                return Err(place.blame(failure));
            }
            Err(failure) if !options.skip_bad_rows => {
                let message = format!(
                    "{} Mend the row, or set skipBadRows to leave such rows out.",
                    failure.message
                );
                return Err(place.blame(Error { message, ..failure }));
            }
            Err(failure) => {
                (skipped, first_skipped) = (
                    skipped + 1,
                    first_skipped.take().or_else(|| Some(place.blame(failure))),
                )
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    if let Some(declared) = table.declared_rows.filter(|&declared| rows < declared) {
        fail!(
            InvalidInput,
            "The file declares {declared} rows and has {rows}, so it is cut short. Download it again, or remove the count."
        );
    }

    let Loader {
        mut builder,
        missing_weights,
        repeated_headers,
        times,
        ..
    } = loader;
    if options.bipartite && !table.nodes_have_sides {
        table
            .nodes
            .iter()
            .try_for_each(|(name, _)| builder.declare_on_either_side(name))?;
    }
    if let Some(first) = first_skipped {
        notes.push(Note::new(
            "skipped-rows",
            format!(
                "Skipped {} that could not be read. The first: {first}",
                counted(skipped, "row")
            ),
        ));
    }
    if missing_weights > 0 {
        notes.push(Note::new(
            "missing-weights",
            format!(
                "Gave weight 1 to {} without one.",
                counted(missing_weights, "row")
            ),
        ));
    }
    if repeated_headers > 0 {
        notes.push(Note::new(
            "repeated-header",
            format!(
                "Skipped {} repeating the header.",
                counted(repeated_headers, "row")
            ),
        ));
    }
    let clock = match choice.roles.time {
        Some(_) if table.times_are_dates => {
            builder.settled_times();
            Clock::Dates { order: None }
        }
        Some(_) => times.clock(builder.settled_times(), options, &mut notes),
        None => Clock::None {
            hint: choice.time_hint,
        },
    };
    builder.notes = notes;
    Ok(Loaded { builder, clock })
}
