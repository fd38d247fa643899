//! Turns one row of a table into events.

use super::cells::numbers;
use super::cells::times::TimeReader;
use super::cells::{self, lists, timesets};
use super::filter::Filters;
use super::meaning::roles::Reading;
use super::meaning::rows::VerdictColumn;
use super::meaning::types::UNNAMED_TYPE;
use super::meaning::words::Heading;
use super::options::{Decimal, ReadOptions, Zeros};
use super::spelling::{Spelling, cell};
use super::table::{Direction, NameSet, Table};
use crate::error::{Result, quoted};
use crate::network::{Builder, Instant, LinkType, Note, Side, counted};
use std::borrow::Cow;

/// A wider table is read as text, so that a block of its rows stays small.
const WIDEST_NUMBERS: usize = 256;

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

/// Rows that were not plain links.
#[derive(Default)]
pub(super) struct Tally {
    pub filtered: usize,
    pub missing: usize,
    pub guests: usize,
    pub missing_weights: usize,
    pub missing_types: usize,
    pub zeros: usize,
    pub negatives: usize,
    pub repeated_headers: usize,
    pub mirrored: usize,
    pub directed: usize,
}

pub(super) struct RowReader<'t> {
    table: &'t Table<'t>,
    reading: &'t Reading,
    options: &'t ReadOptions,
    filters: Filters,
    /// Under the `members` option: the members so far of each source at each time.
    groups: foldhash::HashMap<(String, String), NameSet>,
    /// Whether the table has the header that `toCsv` writes, and so its guards against formulas.
    is_guarded: bool,
    /// Whether the time cells that are lists hold intervals.
    has_intervals: bool,
    decimal: Decimal,
    /// The nodes that the file puts on the target side, where a link may name them first.
    target_side: NameSet,
    /// The table's width, if a row of whole numbers needs no more than [`Self::read_numbers`] does.
    pub numbers_width: Option<usize>,
    /// That of the row being read, if there is a column of types.
    link_type: Option<LinkType>,
    /// `None` for a network without time.
    pub times: Option<TimeReader>,
    pub verdict: Option<VerdictColumn>,
    pub builder: Builder,
    pub tally: Tally,
}

impl<'t> RowReader<'t> {
    pub fn new(
        table: &'t Table,
        reading: &'t Reading,
        options: &'t ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let spelling = Spelling::of(table, reading, options)?;
        let has_intervals = spelling.has_timesets && !spelling.has_stamps;
        if has_intervals {
            notes.push(Note::new("intervals", "Each time interval counts as one event, at its start; one without a start, at the earliest time."));
        }
        let mut builder = Builder::default();
        let mut sides = [NameSet::default(), NameSet::default()];
        for (name, side) in &table.declared.nodes {
            builder.declare(name, *side)?;
            if let Some(side) =
                side.filter(|_| table.format == super::Format::Json && !options.is_directed())
            {
                sides[usize::from(side == Side::Target)].insert(name.clone());
            }
        }
        let [source_side, mut target_side] = sides;
        target_side.retain(|name| !source_side.contains(name));
        let has_time = reading.roles.time.is_some() || spelling.has_timed_weights;
        let decimal = options
            .decimal
            .map_or_else(|| spelling.weights.verdict(table.delimiter), Ok)?;
        let is_called_a_date = table.is_plain()
            && reading
                .roles
                .time
                .is_some_and(|column| Heading::new(table.heading(column)).is_date());
        let times = has_time
            .then(|| {
                spelling
                    .times
                    .reader(options, table.delimiter, is_called_a_date, notes)
            })
            .transpose()?;
        let mut reader = Self {
            numbers_width: None,
            link_type: None,
            filters: Filters::new(table, options, decimal, times)?,
            groups: Default::default(),
            is_guarded: table.is_plain()
                && table.heading(reading.roles.source) == "source"
                && table.heading(reading.roles.target) == "target",
            decimal,
            times,
            verdict: reading.verdict.clone(),
            tally: Tally::default(),
            table,
            reading,
            options,
            has_intervals,
            target_side,
            builder,
        };
        reader.numbers_width = reader.takes_cells_as_they_are().then_some(table.width);
        Ok(reader)
    }

    fn takes_cells_as_they_are(&self) -> bool {
        let (reading, options) = (self.reading, self.options);
        let is_time_a_number = match self.times {
            Some(TimeReader::Numbers(_)) => reading.roles.time.is_some(),
            times => times.is_none(),
        };
        let is_mirrored =
            options.is_directed() && self.table.declared.direction == Direction::Undirected;
        self.table.width <= WIDEST_NUMBERS
            && self.last_column() < self.table.width
            && is_time_a_number
            && reading.rest_of_time.is_empty()
            && reading.direction.is_none()
            && reading.roles.link_type.is_none()
            && reading.lists == [None, None]
            && self.filters.is_empty()
            && self.verdict.is_none()
            && self.target_side.is_empty()
            && options.missing.is_none()
            && !options.members
            && options.zeros != Some(Zeros::Drop)
            && !is_mirrored
    }

    /// Takes rows of whole numbers, cell after cell.
    #[inline(never)]
    pub fn read_numbers(&mut self, cells: &[u64]) -> Result<()> {
        let roles = self.reading.roles;
        let rows = cells.chunks_exact(self.table.width);
        if self.table.declared.direction == Direction::Directed {
            self.tally.directed += rows.len();
        }
        if let Some(column) = roles.weight {
            self.tally.zeros += rows.clone().filter(|row| row[column] == 0).count();
        }
        self.builder
            .numbered_events(rows, [roles.source, roles.target], roles.time, roles.weight)
    }

    /// The last that has a role.
    fn last_column(&self) -> usize {
        let roles = self.reading.roles;
        let others = roles.time.max(roles.weight).unwrap_or(0);
        roles.source.max(roles.target).max(others)
    }

    #[cold]
    fn check_width(&self, cells: &[&str]) -> Result<()> {
        let lacks_only_weight =
            self.reading.is_weight_optional && cells.len() == self.last_column();
        let is_short = cells.len() < self.table.width
            && !lacks_only_weight
            && (self.table.header.is_none() || cells.len() <= self.last_column());
        if is_short
            || cells
                .iter()
                .skip(self.table.width)
                .any(|extra| !extra.is_empty())
        {
            fail!(
                InvalidInput,
                "The row has {}, where the table has {}.",
                counted(cells.len(), "cell"),
                self.table.width
            );
        }
        Ok(())
    }

    /// Files that were joined end to end repeat their header.
    #[inline(always)]
    fn is_header(&self, cells: &[&str]) -> bool {
        let source = self.reading.roles.source;
        self.table.header.as_ref().is_some_and(|header| {
            header[source] == cell(cells, source).trim_start_matches('\u{feff}')
                && header[1..] == cells[1..]
                && !numbers::is_number(&header[source])
        })
    }

    #[inline(always)]
    fn is_missing(&self, cell: &str) -> bool {
        match &self.options.missing {
            Some(spellings) => spellings.iter().any(|spelling| spelling == cell),
            None => cell.starts_with('#') && cells::is_error(cell),
        }
    }

    #[inline]
    pub fn read(&mut self, cells: &[&str]) -> Result<()> {
        if self.table.is_plain() {
            if cells.len() != self.table.width {
                self.check_width(cells)?;
            }
            if self.is_header(cells) {
                self.tally.repeated_headers += 1;
                return Ok(());
            }
        }
        if !self.filters.is_empty() && !self.filters.keep(cells)? {
            self.tally.filtered += 1;
            return Ok(());
        }
        if let Some(verdict) = &mut self.verdict {
            verdict.see(cells);
        }
        if let Some(column) = self.reading.roles.link_type {
            self.link_type = Some(self.link_type(cell(cells, column))?);
        }
        let ends = [
            cell(cells, self.reading.roles.source),
            cell(cells, self.reading.roles.target),
        ];
        match &self.reading.lists {
            [None, None] => self.link(ends[0], ends[1], cells),
            separators => {
                let names = |end: usize| {
                    separators[end].as_ref().map_or_else(
                        || vec![ends[end]],
                        |separator| lists::names(ends[end], separator),
                    )
                };
                let targets = names(1);
                for source in names(0) {
                    for target in &targets {
                        self.link(source, target, cells)?;
                    }
                }
                Ok(())
            }
        }
    }

    fn link_type(&mut self, text: &str) -> Result<LinkType> {
        if text.is_empty() || self.is_missing(text) {
            self.tally.missing_types += 1;
            return self.builder.link_type(UNNAMED_TYPE);
        }
        let name = if self.is_guarded {
            unguarded(text)
        } else {
            text
        };
        self.builder.link_type(&plain_name(name, false))
    }

    /// Adds an event of the row being read.
    #[inline(always)]
    fn event(
        &mut self,
        source: &str,
        target: &str,
        time: Option<Instant>,
        weight: Option<f64>,
    ) -> Result<()> {
        if weight.is_none() && self.reading.roles.weight.is_some() {
            self.builder.mark_unrated();
        }
        self.builder
            .event(source, target, time, weight, self.link_type)
    }

    #[inline(always)]
    fn link<'c>(&mut self, mut source: &'c str, mut target: &'c str, cells: &[&str]) -> Result<()> {
        let time = self.reading.roles.time.map(|column| cell(cells, column));
        if self.is_missing(source)
            || self.is_missing(target)
            || time.is_some_and(|time| self.is_missing(time))
        {
            self.tally.missing += 1;
            return Ok(());
        }
        if source.is_empty() && !target.is_empty() && self.reading.has_guests {
            self.tally.guests += 1;
            return Ok(());
        }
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
        if self.is_guarded {
            (source, target) = (unguarded(source), unguarded(target));
        }
        if !self.target_side.is_empty() && self.target_side.contains(source) {
            (source, target) = (target, source);
        }
        let float_ends = self.reading.float_ends;
        if self.options.members {
            return self.join_group(source, &plain_name(target, float_ends[1]), cells);
        }
        if self.table.is_plain()
            && (float_ends != [false; 2] || !is_ascii(source) || !is_ascii(target))
        {
            return self.arcs(
                &plain_name(source, float_ends[0]),
                &plain_name(target, float_ends[1]),
                cells,
            );
        }
        self.arcs(source, target, cells)
    }

    /// Links a member to those that its group already has at the row's time.
    #[cold]
    fn join_group(&mut self, group: &str, member: &str, cells: &[&str]) -> Result<()> {
        let key = (
            group.to_owned(),
            self.reading
                .time_cell(cells)
                .unwrap_or_default()
                .into_owned(),
        );
        let mut members = self.groups.remove(&key).unwrap_or_default();
        let mut outcome = Ok(());
        if members.insert(member.into()) {
            self.builder.declare(member, None)?;
            let mut earlier = members.iter().take(members.len() - 1);
            outcome = earlier.try_for_each(|other| self.events(other, member, cells));
        }
        self.groups.insert(key, members);
        outcome
    }

    /// Under `directed`, a link that the file calls undirected is two arcs.
    #[inline(always)]
    fn arcs(&mut self, source: &str, target: &str, cells: &[&str]) -> Result<()> {
        let mut direction = self.table.declared.direction;
        if let Some(column) = self.reading.direction {
            direction = match (
                Direction::named(Some(cell(cells, column))),
                self.table.heading(column) == "undirected",
            ) {
                (Direction::Unstated, _) => direction,
                (Direction::Directed, true) => Direction::Undirected,
                (Direction::Undirected, true) => Direction::Directed,
                (own, false) => own,
            };
        }
        self.tally.directed += usize::from(direction == Direction::Directed);
        if direction == Direction::Undirected && self.options.is_directed() && source != target {
            self.tally.mirrored += 1;
            self.events(target, source, cells)?;
        }
        self.events(source, target, cells)
    }

    fn weight(&mut self, text: &str) -> Result<Option<f64>> {
        let weight = numbers::parse(text, self.decimal);
        if weight.is_none() && !cells::is_missing(text) && !self.is_missing(text) {
            fail!(InvalidInput, "The weight {} is not a number.", quoted(text));
        }
        self.tally.missing_weights += usize::from(weight.is_none());
        self.tally.zeros += usize::from(weight == Some(0.0));
        self.tally.negatives += usize::from(weight.is_some_and(|weight| weight < 0.0));
        Ok(weight)
    }

    fn events(&mut self, source: &str, target: &str, cells: &[&str]) -> Result<()> {
        let mut weight = None;
        if let Some(text) = self.reading.roles.weight.map(|column| cell(cells, column)) {
            if timesets::is_timeset(text) {
                return self.timed_weights(source, target, text);
            }
            weight = self.weight(text)?;
        }
        match weight {
            Some(0.0) if self.options.zeros == Some(Zeros::Drop) => return Ok(()),
            Some(..0.0) if self.table.declared.negatives_remove => return Ok(()),
            _ => {}
        }
        let Some(times) = self.times else {
            return self.event(source, target, None, weight);
        };
        // Most large files have a whole number in one column, which needs none of what follows.
        if let (Some(column), true) = (
            self.reading.roles.time,
            self.reading.rest_of_time.is_empty(),
        ) && let Some(time) = times.read_whole(cell(cells, column))
        {
            return self.event(source, target, Some(time), weight);
        }
        match self.reading.time_cell(cells) {
            Some(time) if !timesets::is_timeset(&time) => {
                self.event(source, target, Some(times.read(&time)?), weight)
            }
            list => {
                let starts =
                    timesets::times(list.as_deref().unwrap_or("<empty>"), self.has_intervals)?;
                // The weight is the link's, so its events share it.
                let share = weight.map(|weight| weight / starts.len() as f64);
                for start in starts {
                    self.event(source, target, self.start(start)?, share)?;
                }
                Ok(())
            }
        }
    }

    fn start(&self, time: &str) -> Result<Option<Instant>> {
        let read = |times: TimeReader| {
            if time == timesets::ALWAYS {
                Ok(f64::NEG_INFINITY.into())
            } else {
                times.read(time)
            }
        };
        self.times.map(read).transpose()
    }

    #[cold]
    fn timed_weights(&mut self, source: &str, target: &str, list: &str) -> Result<()> {
        for (start, value) in timesets::timed_values(list)? {
            let weight = self.weight(if list == "<empty>" { "" } else { value })?;
            self.event(source, target, self.start(start)?, weight)?;
        }
        Ok(())
    }
}

/// For names as short as most, this is quicker than a call to [`str::is_ascii`].
#[inline(always)]
fn is_ascii(name: &str) -> bool {
    let mut bits = 0;
    for &byte in name.as_bytes() {
        bits |= byte;
    }
    bits.is_ascii()
}
