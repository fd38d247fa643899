//! What the first rows of a column look like.

use crate::network::sort_floats;
use crate::read::cells::{self, dates, is_missing, numbers, times, timesets};
use crate::read::table::column;
use foldhash::HashMap;

/// A column is of a type if more than this share of its first cells are. A few bad rows should be
/// errors, not a reason to drop the column.
const TYPICAL_SHARE: f64 = 0.6;
const TYPING_CELLS: usize = 100;

pub struct Profile<'a> {
    pub cells: Vec<&'a str>,
    /// How often each value occurs, but for "no value".
    pub counts: HashMap<&'a str, usize>,
    /// The cells as numbers, if it is a column of numbers.
    numbers: Option<Vec<f64>>,
    pub dates: bool,
    pub times_of_day: bool,
    /// Epoch times, years, or dates without marks.
    pub calendar_numbers: bool,
}

/// How two columns' values relate.
pub struct Overlap {
    /// The share of their values that are in both.
    pub share: f64,
    /// How many values they have between them.
    pub values: usize,
    /// Rows in which they are equal, and how many there would be by chance.
    pub loops: usize,
    pub chance_loops: f64,
}

impl<'a> Profile<'a> {
    pub fn new(rows: &'a [Vec<&'a str>], position: usize) -> Self {
        let cells: Vec<&str> = column(rows, position).collect();
        let filled: Vec<&str> = cells
            .iter()
            .copied()
            .filter(|cell| !is_missing(cell))
            .collect();
        let first = &filled[..filled.len().min(TYPING_CELLS)];
        let most = |test: fn(&str) -> bool| {
            first.iter().filter(|cell| test(cell)).count() as f64
                > TYPICAL_SHARE * first.len() as f64
        };
        let mut counts = HashMap::default();
        for &cell in &filled {
            *counts.entry(cell).or_default() += 1;
        }
        let numbers: Option<Vec<f64>> = most(numbers::is_number).then(|| {
            filled
                .iter()
                .filter_map(|cell| numbers::either(cell))
                .collect()
        });
        let mut profile = Self {
            dates: numbers.is_none()
                && most(|cell| dates::is_evident(cell) || timesets::is_timeset(cell)),
            times_of_day: numbers.is_none() && most(|cell| dates::time_of_day(cell).is_some()),
            calendar_numbers: false,
            counts,
            numbers,
            cells,
        };
        if let Some((lowest, highest)) = profile.range() {
            profile.calendar_numbers = times::evident_unit(lowest, highest, profile.is_whole())
                .is_some()
                || first.iter().all(|cell| dates::is_compact(cell));
        }
        profile
    }

    pub fn rows(&self) -> usize {
        self.cells.len()
    }

    pub fn distinct(&self) -> usize {
        self.counts.len()
    }

    pub fn example(&self) -> &'a str {
        self.cells
            .iter()
            .copied()
            .find(|cell| !is_missing(cell))
            .unwrap_or_default()
    }

    /// Whether no value occurs twice.
    pub fn is_key(&self) -> bool {
        self.distinct() == self.rows()
    }

    pub fn is_mostly_empty(&self) -> bool {
        2 * self.cells.iter().filter(|cell| cell.is_empty()).count() > self.rows()
    }

    pub fn is_numeric(&self) -> bool {
        self.numbers.is_some()
    }

    pub fn values(&self) -> &[f64] {
        self.numbers.as_deref().unwrap_or_default()
    }

    pub fn range(&self) -> Option<(f64, f64)> {
        let values = self.values().iter().copied();
        values.clone().reduce(f64::min).zip(values.reduce(f64::max))
    }

    pub fn is_whole(&self) -> bool {
        self.values().iter().all(|value| value.fract() == 0.0)
    }

    pub fn is_ascending(&self) -> bool {
        self.distinct() > 1 && self.is_numeric() && self.values().is_sorted()
    }

    /// Whether equal values stand together, as they do in the column that a file is sorted by.
    pub fn is_grouped(&self) -> bool {
        self.cells.chunk_by(|a, b| a == b).count() <= self.distinct()
    }

    /// 0, 1, 2… or 1, 2, 3…
    pub fn counts_rows(&self) -> bool {
        let starts_right = matches!(self.values().first(), Some(0.0 | 1.0));
        starts_right && self.values().windows(2).all(|two| two[1] == two[0] + 1.0)
    }

    /// Whether every value is a yes or a no.
    pub fn is_flag(&self) -> bool {
        (1..=2).contains(&self.distinct())
            && self.counts.keys().all(|cell| cells::truth(cell).is_some())
    }

    pub fn is_on_the_calendar(&self) -> bool {
        self.dates || self.calendar_numbers
    }

    /// Whether the numbers spread over their range, as times do. Weights crowd at the low end.
    pub fn is_spread(&self) -> bool {
        /// The median lies at least this far up the range.
        const LOWEST_MEDIAN: f64 = 0.1;
        let mut sorted = self.values().to_vec();
        sort_floats(&mut sorted);
        let [lowest, .., highest] = sorted[..] else {
            return false;
        };
        sorted[sorted.len() / 2] - lowest >= LOWEST_MEDIAN * (highest - lowest)
    }

    /// Whether its values are spelled like the other's: both numbers, or text of a like make and length.
    pub fn looks_like(&self, other: &Self) -> bool {
        const LENGTH_RATIO: f64 = 1.6;
        if self.is_numeric() || other.is_numeric() {
            return self.is_numeric() == other.is_numeric();
        }
        let make = |profile: &Self| {
            let first = &profile.cells[..profile.rows().min(TYPING_CELLS)];
            let with_digits = first
                .iter()
                .filter(|cell| cell.contains(|c: char| c.is_ascii_digit()))
                .count();
            (
                2 * with_digits > first.len(),
                first.iter().map(|cell| cell.len() as f64).sum::<f64>(),
            )
        };
        let (own_digits, own_length) = make(self);
        let (other_digits, other_length) = make(other);
        own_digits == other_digits
            && own_length.max(other_length) <= LENGTH_RATIO * own_length.min(other_length)
    }

    /// Whether each of its values comes with one value of the other, as a product comes with its category.
    pub fn determines(&self, other: &Self) -> bool {
        /// It takes this many repeats to tell. This share of them may differ, as descriptions do over time.
        const TELLING_REPEATS: usize = 5;
        const MOST_CHANGES: f64 = 0.05;
        let mut first_values = HashMap::default();
        let mut repeats = 0;
        let mut changes = 0;
        for (&key, &value) in self.cells.iter().zip(&other.cells) {
            if is_missing(key) || is_missing(value) {
                continue;
            }
            if let Some(&first) = first_values.get(key) {
                repeats += 1;
                changes += usize::from(first != value);
            } else {
                first_values.insert(key, value);
            }
        }
        repeats >= TELLING_REPEATS && changes as f64 <= MOST_CHANGES * repeats as f64
    }

    pub fn overlap(&self, other: &Self) -> Overlap {
        let mut both = 0;
        let mut meetings = 0.0;
        for (value, &own) in &self.counts {
            if let Some(&theirs) = other.counts.get(value) {
                both += 1;
                meetings += (own * theirs) as f64;
            }
        }
        let values = self.distinct() + other.distinct() - both;
        Overlap {
            share: both as f64 / values.max(1) as f64,
            values,
            loops: self
                .cells
                .iter()
                .zip(&other.cells)
                .filter(|(a, b)| a == b)
                .count(),
            chance_loops: meetings / self.rows().max(1) as f64,
        }
    }
}

/// A table, with its headers and first rows studied.
pub struct Study<'a> {
    pub table: &'a crate::read::table::Table<'a>,
    pub headings: super::words::Headings,
    /// Columns further right are used only if their header or the caller says so.
    pub profiles: Vec<Profile<'a>>,
}

impl<'a> Study<'a> {
    const MOST_PROFILED: usize = 32;

    pub fn new(table: &'a crate::read::table::Table<'a>, rows: &'a [Vec<&'a str>]) -> Self {
        Self {
            table,
            headings: super::words::Headings::new(table.header.as_deref().unwrap_or_default()),
            profiles: (0..table.width.min(Self::MOST_PROFILED))
                .map(|column| Profile::new(rows, column))
                .collect(),
        }
    }

    pub fn columns(&self) -> std::ops::Range<usize> {
        0..self.profiles.len()
    }

    /// Whether the header has words, and not just letters and numbers.
    pub fn has_words(&self) -> bool {
        let is_word = |plain: &str| {
            plain == "t"
                || plain.trim_end_matches(|c: char| c.is_ascii_digit()).len() > 2
                    && !plain.starts_with("col")
        };
        self.headings
            .columns()
            .any(|column| is_word(&self.headings.of(column).plain))
    }

    /// A column and its first value, for a question.
    pub fn show(&self, column: usize) -> String {
        let example = self.profiles.get(column).map_or("", Profile::example);
        format!(
            "{} ({})",
            self.table.column_name(column),
            crate::error::quoted(example)
        )
    }
}
