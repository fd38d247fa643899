//! Reads a time column: first what the whole column says about its spelling, then each cell.

use super::dates;
use super::numbers::{self, MarkEvidence};
use crate::error::{Error, Result, quoted};
use crate::network::{Clock, DateOrder, Instant, Note, TimeUnit};
use crate::read::EXACT_DIGITS;
use crate::read::options::{Decimal, Delimiter, ReadOptions};
use serde_json::json;

/// Floats hold every whole number below this.
const EXACT_FLOATS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// A spreadsheet's numbers for the days from 1954 to 2064, and for 1 January 1970.
const USUAL_SERIALS: std::ops::Range<f64> = 20_000.0..60_000.0;
const SERIAL_OF_1970: f64 = 25_569.0;

/// Spreadsheets keep times to the millisecond.
fn from_serial(serial: f64) -> Instant {
    ((TimeUnit::Day.seconds(serial - SERIAL_OF_1970) * 1e3).round() / 1e3).into()
}

#[inline(always)]
fn number(cell: &str, decimal: Decimal) -> Option<Instant> {
    let nearest = numbers::parse(cell, decimal)?;
    if nearest.abs() < EXACT_FLOATS {
        return Some(nearest.into());
    }
    Some(cell.parse().map_or(nearest.into(), Instant::whole))
}

/// The unit of times that can only be epoch times or calendar years.
pub fn evident_unit(lowest: f64, highest: f64, whole: bool) -> Option<TimeUnit> {
    if whole && lowest >= 1500.0 && highest <= 2100.0 {
        return Some(TimeUnit::Year);
    }
    let units = [
        TimeUnit::Second,
        TimeUnit::Millisecond,
        TimeUnit::Microsecond,
        TimeUnit::Nanosecond,
    ];
    // From 1870 to 2100, ending after 1985, and not counted from a start near zero.
    let fits = |unit: &TimeUnit| {
        let (first, last) = (unit.seconds(lowest), unit.seconds(highest));
        (4.7e8..4.1e9).contains(&last) && first > -3.2e9 && !(0.0..3e7).contains(&first)
    };
    units.into_iter().find(fits)
}

/// What the cells of a time column have shown so far.
#[derive(Default)]
pub struct TimeEvidence {
    numbers: usize,
    dates: usize,
    /// Numbers that could be dates written without marks.
    compact: usize,
    mark: MarkEvidence,
    order: Option<DateOrder>,
    /// The first date that is valid, and different, with day and month either way round.
    doubtful: Option<String>,
    short_years: bool,
    year_first: YearFirst,
    /// Numbers that could be a spreadsheet's serial dates.
    serials: usize,
}

/// What dates such as 24-01-30 show of whether their year comes first.
#[derive(Default)]
struct YearFirst {
    example: Option<String>,
    is_ruled_out: bool,
    /// Whether some date exists in no other order.
    is_needed: bool,
    /// A bit for each number that has stood first, and for each that has stood last.
    outer_numbers: [u128; 2],
}

impl YearFirst {
    fn see(&mut self, cell: &str, date: &dates::Spelled) {
        if self.is_ruled_out || !date.is_three_pairs || date.resolve(DateOrder::Ymd).is_none() {
            self.is_ruled_out = true;
            return;
        }
        self.is_needed |= date
            .resolve(DateOrder::Dmy)
            .or(date.resolve(DateOrder::Mdy))
            .is_none();
        self.example.get_or_insert_with(|| cell.into());
        for (seen, number) in self.outer_numbers.iter_mut().zip(date.outer_parts()) {
            *seen |= 1 << number;
        }
    }

    /// A date to ask about: one with dashes, as ISO's are, or of a column whose first numbers vary less than its last.
    fn doubtful(&self) -> Option<&String> {
        let [first, last] = self.outer_numbers.map(u128::count_ones);
        self.example.as_ref().filter(|cell| {
            !self.is_ruled_out && (cell.as_bytes().get(2) == Some(&b'-') || first < last)
        })
    }
}

fn order_question(cell: &str, doubt: &str, orders: &[DateOrder]) -> Error {
    let shown = quoted(cell);
    let mut question = error!(
        AmbiguousInput,
        "The date {shown} may have {doubt} first, and no other date settles it. Choose one, or set dateOrder."
    );
    for &order in orders {
        let (first, option) = match order {
            DateOrder::Ymd => ("year", "ymd"),
            DateOrder::Dmy => ("day", "dmy"),
            DateOrder::Mdy => ("month", "mdy"),
        };
        let time = dates::parse(cell).and_then(|date| date.resolve(order));
        let day = Clock::Dates { order: None }.spell(time.unwrap_or_default().nearest);
        question = question.choice(
            format!("The {first} comes first: {shown} is {day}"),
            json!({ "dateOrder": option }),
        );
    }
    question
}

fn serials_question() -> Error {
    let question = error!(
        AmbiguousInput,
        "The dates are numbers of five digits, as a spreadsheet keeps them. Choose a reading, or set serialDates."
    );
    let as_dates = "They are a spreadsheet's dates, in which 45292 is 2024-01-01";
    question
        .choice(as_dates.to_owned(), json!({ "serialDates": true }))
        .choice(
            "They are plain numbers".to_owned(),
            json!({ "serialDates": false }),
        )
}

impl TimeEvidence {
    pub fn see(&mut self, cell: &str) {
        if let Some(number) = numbers::either(cell) {
            self.serials += usize::from(USUAL_SERIALS.contains(&number));
            self.compact += usize::from(self.compact == self.numbers && dates::is_compact(cell));
            self.numbers += 1;
            return self.mark.see(cell);
        }
        let Some(date) = dates::parse(cell) else {
            return;
        };
        self.dates += 1;
        self.short_years |= date.short_year;
        self.year_first.see(cell, &date);
        match (date.resolve(DateOrder::Dmy), date.resolve(DateOrder::Mdy)) {
            (Some(_), None) => _ = self.order.get_or_insert(DateOrder::Dmy),
            (None, Some(_)) => _ = self.order.get_or_insert(DateOrder::Mdy),
            (a, b) if a != b => _ = self.doubtful.get_or_insert_with(|| cell.into()),
            _ => {}
        }
    }

    /// Whether later rows could still change how the column is read.
    pub fn is_open(&self, options: &ReadOptions) -> bool {
        self.doubtful.is_some() && self.order.or(options.date_order).is_none()
            || self.year_first.doubtful().is_some() && options.date_order.is_none()
            || self.mark.is_open() && options.decimal.is_none()
    }

    pub fn reader(
        &self,
        options: &ReadOptions,
        delimiter: Option<Delimiter>,
        is_called_a_date: bool,
        notes: &mut Vec<Note>,
    ) -> Result<TimeReader> {
        if self.numbers > 0 && self.compact == self.numbers && options.time_unit.is_none() {
            notes.push(Note::new("compact-dates", "Read times such as 20240105 as year, month and day. If they are plain numbers, set timeUnit."));
        } else if self.dates == 0 || self.dates < self.numbers {
            let decimal = options
                .decimal
                .map_or_else(|| self.mark.verdict(delimiter), Ok)?;
            let may_be_serials = is_called_a_date
                && self.serials > 0
                && self.serials == self.numbers
                && options.time_unit.is_none();
            return match options.serial_dates {
                Some(true) => Ok(TimeReader::Serials(decimal)),
                None if may_be_serials => Err(serials_question()),
                _ => Ok(TimeReader::Numbers(decimal)),
            };
        }
        let order = match options.date_order {
            Some(order) => Some(order),
            None => self.evident_order(notes)?,
        };
        if self.short_years {
            notes.push(Note::new(
                "short-years",
                "Read two-digit years as 1969 to 2068.",
            ));
        }
        Ok(TimeReader::Dates(order))
    }

    /// The order that the dates require, or a question. `None` if it makes no difference.
    fn evident_order(&self, notes: &mut Vec<Note>) -> Result<Option<DateOrder>> {
        if self.year_first.is_needed && !self.year_first.is_ruled_out {
            return Ok(Some(DateOrder::Ymd));
        }
        match (self.year_first.doubtful(), self.order, &self.doubtful) {
            (Some(cell), Some(order), _) => {
                return Err(order_question(cell, "the year", &[DateOrder::Ymd, order]));
            }
            (Some(cell), None, _) => {
                return Err(order_question(
                    cell,
                    "the year, the day or the month",
                    &[DateOrder::Ymd, DateOrder::Dmy, DateOrder::Mdy],
                ));
            }
            (None, None, Some(cell)) => {
                return Err(order_question(
                    cell,
                    "the day or the month",
                    &[DateOrder::Dmy, DateOrder::Mdy],
                ));
            }
            (None, Some(order), Some(_)) => {
                let first = if order == DateOrder::Dmy {
                    "day"
                } else {
                    "month"
                };
                notes.push(Note::new(
                    "date-order",
                    format!("Read dates with the {first} first, as some of them require."),
                ));
            }
            _ => {}
        }
        Ok(self.order)
    }
}

#[derive(Clone, Copy)]
pub enum TimeReader {
    Numbers(Decimal),
    Dates(Option<DateOrder>),
    /// A spreadsheet's serial dates.
    Serials(Decimal),
}

impl TimeReader {
    #[inline(always)]
    pub fn read(self, cell: &str) -> Result<Instant> {
        let time = match self {
            Self::Numbers(decimal) => number(cell, decimal),
            Self::Serials(decimal) => numbers::parse(cell, decimal).map(from_serial),
            Self::Dates(Some(order)) => dates::parse(cell).and_then(|date| date.resolve(order)),
            Self::Dates(None) => dates::parse(cell).and_then(|date| {
                date.resolve(DateOrder::Dmy)
                    .filter(|&time| date.resolve(DateOrder::Mdy) == Some(time))
            }),
        };
        time.ok_or_else(|| match self {
            _ if cell.is_empty() => error!(InvalidInput, "The time is missing."),
            Self::Numbers(_) | Self::Serials(_) => {
                error!(
                    InvalidInput,
                    "The time {} is not a number, nor in a column of dates.",
                    quoted(cell)
                )
            }
            Self::Dates(_) => error!(
                InvalidInput,
                "The time {} is not a valid date spelled like the others (see dateOrder).",
                quoted(cell)
            ),
        })
    }

    /// The time in a cell of a few digits, if the column is of numbers.
    #[inline(always)]
    pub fn read_whole(self, cell: &str) -> Option<Instant> {
        if !matches!(self, Self::Numbers(_)) || !(1..=EXACT_DIGITS).contains(&cell.len()) {
            return None;
        }
        let mut whole = 0;
        for &byte in cell.as_bytes() {
            if !byte.is_ascii_digit() {
                return None;
            }
            whole = whole * 10 + i64::from(byte - b'0');
        }
        Some((whole as f64).into())
    }

    /// What the column's times mean, once all have been read.
    pub fn clock(self, times: &[f64], options: &ReadOptions, notes: &mut Vec<Note>) -> Clock {
        match self {
            Self::Dates(order) => return Clock::Dates { order },
            Self::Serials(_) => return Clock::Dates { order: None },
            Self::Numbers(_) => {}
        }
        let (mut lowest, mut highest) = (f64::MAX, f64::MIN);
        for &time in times {
            if time < lowest {
                lowest = time;
            }
            if time > highest {
                highest = time;
            }
        }
        let whole = highest < 1e4 && times.iter().all(|time| time.fract() == 0.0);
        let evident = evident_unit(lowest, highest, whole)
            .filter(|_| options.time_unit.is_none() && !times.is_empty());
        if let Some(unit) = evident {
            let name = format!("{unit:?}").to_lowercase();
            let meaning = if unit == TimeUnit::Year {
                "calendar years".into()
            } else {
                format!("{name}s since 1970")
            };
            notes.push(Note::new(
                "time-unit",
                format!("Took the times for {meaning}. If they are not, set timeUnit."),
            ));
        }
        Clock::Numbers {
            unit: options.time_unit.or(evident),
        }
    }
}

/// Reads a time given in an option, spelled like the network's own. A number for a network of dates
/// is seconds since 1970, and a date for a network of epoch times is converted.
pub(crate) fn time_like(what: &str, text: &str, clock: &Clock) -> Result<Instant> {
    let order = if let Clock::Dates { order } = clock {
        *order
    } else {
        None
    };
    let date = || TimeReader::Dates(order).read(text.trim()).ok();
    let numeric =
        number(text.trim(), Decimal::Point).or_else(|| number(text.trim(), Decimal::Comma));
    let time = match (numeric, clock.unit()) {
        // A bare year would be read as a moment in January 1970.
        (Some(number), _)
            if matches!(clock, Clock::Dates { .. })
                && (1000.0..3000.0).contains(&number.nearest) =>
        {
            None
        }
        (Some(_), _) if matches!(clock, Clock::Dates { .. }) && dates::is_compact(text.trim()) => {
            date()
        }
        (Some(number), _) => Some(number),
        (None, Some(TimeUnit::Second)) => date(),
        (None, Some(unit)) if unit != TimeUnit::Year => {
            date().map(|seconds| (seconds.nearest / unit.seconds(1.0)).into())
        }
        _ => None,
    };
    time.ok_or_else(|| {
        let example = clock.spell(if matches!(clock, Clock::Dates { .. }) {
            1_700_006_400.0
        } else {
            2000.0
        });
        error!(
            InvalidOption,
            "{what} is {}, which is not spelled like the network's times, such as {example}.",
            quoted(text)
        )
    })
}
