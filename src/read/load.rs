//! Reads all rows of a table, and settles the questions that only all rows can answer.

use super::meaning::roles::{self, Reading};
use super::meaning::{goal, rows, sides};
use super::options::{ReadOptions, Zeros};
use super::row::{RowReader, Tally};
use super::table::{Grid, Place, SAMPLE_ROWS, Sink, Table, no_links, with_choice_to_skip};
use crate::error::{Error, ErrorCode, Result};
use crate::network::{Builder, Clock, Dataset, Note, RatingScale, Shape, counted};
use crate::progress::Progress;
use std::ops::ControlFlow;

const ROWS_BETWEEN_REPORTS: usize = 1 << 14;
/// A table is likely no list of links if more than this share of its rows, and more than one, is bad.
const MOST_BAD_ROWS: f64 = 0.5;

/// All rows read; the graph is not yet built.
pub(super) struct Loaded {
    builder: Builder,
    shape: Shape,
    clock: Clock,
    pub notes: Vec<Note>,
}

impl Loaded {
    pub fn is_bipartite(&self) -> bool {
        self.shape.sides.is_some()
    }

    pub fn finish(self) -> Result<Dataset> {
        self.builder.finish(self.shape, self.clock, self.notes)
    }
}

/// Decides from the first rows how to read the table.
pub(super) fn study(table: &Table, options: &ReadOptions) -> Result<Reading> {
    if options.is_directed() && options.bipartite == Some(true) {
        fail!(
            InvalidOption,
            "Choose directed or bipartite, not both: a bipartite link already runs from source side to target side."
        );
    }
    if options.members && (options.is_directed() || options.bipartite == Some(true)) {
        fail!(
            InvalidOption,
            "Option members links nodes of one kind, in no direction. Leave out directed and bipartite."
        );
    }
    let sample = Grid::sample(&*table.rows, SAMPLE_ROWS)?;
    if sample.len() == 0 {
        table.rows.each(&mut |place, row| {
            row.map(|_| ControlFlow::Break(()))
                .map_err(|failure| place.blame(failure))
        })?;
        return Err(no_links());
    }
    roles::decide(table, &sample.to_rows(), options)
}

/// The rows that could not be read.
#[derive(Default)]
struct Faults {
    first: Option<Error>,
    count: usize,
}

/// Hands a table's rows to their reader. Unless bad rows are to be skipped, it goes only a little
/// past the first, to see how many more there are.
struct Feed<'a, 't> {
    reader: &'a mut RowReader<'t>,
    skips: bool,
    faults: Faults,
    rows: usize,
    last_row: usize,
    estimate: usize,
    next_report: usize,
    progress: &'a Progress,
}

impl Feed<'_, '_> {
    #[inline(always)]
    fn count(&mut self, rows: usize) -> Result<()> {
        if self.rows >= self.next_report {
            self.next_report = self.rows + ROWS_BETWEEN_REPORTS;
            self.progress
                .report(self.rows.min(self.estimate), self.estimate)?;
        }
        self.rows += rows;
        Ok(())
    }
}

impl Sink for Feed<'_, '_> {
    fn row(&mut self, place: Place, row: Result<&[&str]>) -> Result<ControlFlow<()>> {
        self.count(1)?;
        if let Err(failure) = row.and_then(|cells| self.reader.read(cells)) {
            if failure.code != ErrorCode::InvalidInput {
                return Err(place.blame(failure));
            }
            self.faults.count += 1;
            if self.faults.first.is_none() {
                self.faults.first = Some(place.blame(failure));
                if !self.skips {
                    self.last_row = self.rows + SAMPLE_ROWS;
                }
            }
        }
        Ok(if self.rows < self.last_row {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        })
    }

    fn numbers_width(&self) -> Option<usize> {
        self.reader
            .numbers_width
            .filter(|_| self.last_row == usize::MAX)
    }

    fn numbers(&mut self, cells: &[u64]) -> Result<()> {
        self.count(cells.len() / self.reader.numbers_width.unwrap_or(1))?;
        self.reader.read_numbers(cells)
    }
}

fn with_advice(failure: Error, faults: usize, rows: usize) -> Error {
    let advice = if faults == 1 || faults as f64 <= MOST_BAD_ROWS * rows as f64 {
        "Mend the row or, to leave such rows out, set skipBadRows.".into()
    } else {
        format!(
            "Of {}, {faults} have such a fault, so this may not be a list of links. Check the file and its columns.",
            counted(rows, "row")
        )
    };
    let failure = Error {
        message: format!("{} {advice}", failure.message),
        ..failure
    };
    if faults < rows {
        with_choice_to_skip(failure)
    } else {
        failure
    }
}

fn tally_notes(tally: &Tally, table: &Table, options: &ReadOptions, notes: &mut Vec<Note>) {
    let zeros = if options.zeros == Some(Zeros::Drop) {
        "Left out # of weight 0."
    } else {
        "Counted # of weight 0 as links. To leave them out, set zeros: \"drop\"."
    };
    let negatives = if table.declared.negatives_remove {
        "Left out # that remove a link. The network holds every link that was ever added."
    } else {
        "Counted # of negative weight as links, like the others."
    };
    let counts = [
        (
            tally.filtered,
            "filtered-rows",
            "Left out # that where does not keep.",
        ),
        (
            tally.missing,
            "missing-values",
            "Left out # with no value for a node or the time.",
        ),
        (
            tally.guests,
            "guests",
            "Left out # with no customer, as a guest's rows have none.",
        ),
        (
            tally.missing_weights,
            "missing-weights",
            "Gave weight 1 to # without one.",
        ),
        (
            tally.missing_types,
            "missing-types",
            "Gave the type \"linked\" to # without one.",
        ),
        (tally.zeros, "zero-weights", zeros),
        (tally.negatives, "negative-weights", negatives),
        (
            tally.repeated_headers,
            "repeated-header",
            "Skipped # repeating the header.",
        ),
        (
            tally.mirrored,
            "mirrored",
            "Read # that the file calls undirected as two links each, one each way.",
        ),
    ];
    for (count, code, wording) in counts {
        if count > 0 {
            notes.push(Note::new(
                code,
                wording.replace('#', &counted(count, "row")),
            ));
        }
    }
}

/// `scale` is that of the network to which the rows are to be added, if it has ratings.
pub(super) fn load(
    table: &Table,
    reading: &Reading,
    options: &ReadOptions,
    scale: Option<RatingScale>,
    progress: &Progress,
) -> Result<Loaded> {
    let mut notes = reading.notes.clone();
    let mut reader = RowReader::new(table, reading, options, &mut notes)?;
    let estimate = table.rows.estimate();
    reader.builder.expect(estimate, reader.times.is_some());
    let mut feed = Feed {
        reader: &mut reader,
        skips: options.skip_bad_rows,
        faults: Faults::default(),
        rows: 0,
        last_row: usize::MAX,
        estimate,
        next_report: 0,
        progress,
    };
    table.rows.pour(&mut feed)?;
    let Feed { faults, rows, .. } = feed;
    match faults.first {
        Some(first) if options.skip_bad_rows => {
            notes.push(Note::new(
                "skipped-rows",
                format!(
                    "Skipped {} that could not be read. The first: {first}",
                    counted(faults.count, "row")
                ),
            ));
        }
        Some(first) => return Err(with_advice(first, faults.count, rows)),
        None => {}
    }
    if let Some(declared) = table.declared.rows.filter(|&declared| rows < declared) {
        fail!(
            InvalidInput,
            "The file declares {declared} rows and has {rows}, so it is cut short. Download it again, or remove the count."
        );
    }

    let RowReader {
        mut builder,
        mut tally,
        times,
        verdict,
        ..
    } = reader;
    let census = builder.census();
    if census.rows == 0 && tally.filtered > 0 {
        fail!(
            EmptyInput,
            "No row has the values that the where option asks for. Check their spelling."
        );
    }
    if let Some(verdict) = verdict {
        verdict.check(table, options, &mut notes)?;
    }
    if let (None, Some(column)) = (options.zeros, reading.roles.weight)
        && rows::drops_zeros(table, column, tally.zeros, &census)?
    {
        drop(builder);
        return load(
            table,
            reading,
            &ReadOptions {
                zeros: Some(Zeros::Drop),
                ..options.clone()
            },
            scale,
            progress,
        );
    }
    if options.missing.is_none() {
        rows::check_missing_nodes(table, &census)?;
    }
    let mut goal_notes = Vec::new();
    let ratings = match scale {
        Some(scale) if builder.type_names().is_empty() => {
            builder.judge(scale).map(|()| Some(scale))?
        }
        _ => goal::ratings(table, reading.roles, &mut builder, options, &mut goal_notes)?,
    };
    let goal = goal::decide(&builder, ratings.is_some(), options, &mut goal_notes)?;
    if ratings.is_some() || options.returns {
        (tally.negatives, tally.missing_weights) = (0, 0);
    }

    // Actions are logged as user, action, item, which looks like triples.
    let are_triples = reading.are_triples
        && goal.is_none()
        && options.directed.is_none()
        && options.bipartite != Some(true);
    let directed = are_triples || options.is_directed();
    let mut sides = None;
    if are_triples {
        notes.push(Note::new("triples", "Read the rows as triples, so each link has a type and a direction. To ignore those, set types: false or directed: false."));
    } else {
        sides = sides::decide(table, reading.roles, &builder.census(), options, &mut notes)?;
    }
    if tally.directed > 0 && !directed && sides.is_none() {
        notes.push(Note::new("direction-ignored", "The file gives its links a direction, which was ignored. To keep it, set directed: true."));
    }
    notes.extend(goal_notes);
    tally_notes(&tally, table, options, &mut notes);

    let all_times = builder.settled_times();
    let clock = match times {
        Some(_) if table.declared.times_are_dates => Clock::Dates { order: None },
        Some(times) => times.clock(all_times, options, &mut notes),
        None => Clock::None {
            hint: reading.time_hint.clone(),
        },
    };
    Ok(Loaded {
        builder,
        shape: Shape {
            directed,
            sides,
            goal,
            ratings,
            columns: reading.named_roles.clone(),
            ..Shape::default()
        },
        clock,
        notes,
    })
}
