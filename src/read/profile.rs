//! What the first rows of a column look like.

use super::table::column;
use super::{dates, numbers, times};
use foldhash::{HashMap, HashSet};

/// Ways of writing "no value".
pub(super) fn is_missing(cell: &str) -> bool {
    matches!(
        cell,
        "" | "-" | "NA" | "N/A" | "n/a" | "#N/A" | "NaN" | "nan" | "NULL" | "null" | "None"
    )
}

pub(super) struct Profile<'a> {
    cells: Vec<&'a str>,
    pub distinct: HashSet<&'a str>,
    /// The cells as numbers, if nearly all are: a few bad rows should be errors, not a reason to
    /// drop the column.
    numbers: Option<Vec<f64>>,
    pub dates: bool,
    pub times_of_day: bool,
}

impl<'a> Profile<'a> {
    pub fn new(rows: &'a [Vec<&'a str>], position: usize) -> Self {
        let cells: Vec<&str> = column(rows, position).collect();
        let filled = cells.iter().copied().filter(|cell| !is_missing(cell));
        let most = |test: fn(&str) -> bool| {
            let first = filled.clone().take(100);
            first.clone().filter(|cell| test(cell)).count() * 10 > first.count() * 6
        };
        let numbers =
            most(numbers::is_number).then(|| filled.clone().filter_map(numbers::either).collect());
        Self {
            dates: numbers.is_none()
                && most(|cell| dates::parse(cell).is_some() || super::timesets::is_timeset(cell)),
            times_of_day: most(|cell| dates::time_of_day(cell).is_some()),
            distinct: filled.clone().collect(),
            numbers,
            cells,
        }
    }

    pub fn rows(&self) -> usize {
        self.cells.len()
    }

    pub fn is_numeric(&self) -> bool {
        self.numbers.is_some()
    }

    fn values(&self) -> &[f64] {
        self.numbers.as_deref().unwrap_or_default()
    }

    pub fn is_ascending(&self) -> bool {
        self.distinct.len() > 1 && self.is_numeric() && self.values().is_sorted()
    }

    fn is_whole(&self) -> bool {
        self.values().iter().all(|value| value.fract() == 0.0)
    }

    /// 0, 1, 2… or 1, 2, 3…
    pub fn counts_rows(&self) -> bool {
        let start = self
            .values()
            .first()
            .filter(|&&first| first == 0.0 || first == 1.0);
        start.is_some_and(|start| {
            self.values()
                .iter()
                .zip(0..)
                .all(|(&value, row)| value == start + f64::from(row))
        })
    }

    /// Dates, epoch times or years.
    pub fn is_on_the_calendar(&self) -> bool {
        let range = self
            .values()
            .iter()
            .copied()
            .reduce(f64::min)
            .zip(self.values().iter().copied().reduce(f64::max));
        self.dates
            || range.is_some_and(|(lowest, highest)| {
                times::evident_unit(lowest, highest, self.is_whole()).is_some()
            })
    }

    /// Whether the numbers behave like a clock's: spread over their range, where weights crowd at
    /// the low end, and either rising down the file or differing between rows of one pair.
    pub fn ticks_like_a_clock(&self, source: &Self, target: &Self) -> bool {
        let mut sorted = self.values().to_vec();
        crate::network::sort_floats(&mut sorted);
        let [lowest, .., highest] = sorted[..] else {
            return false;
        };
        let spread = sorted[sorted.len() / 2] - lowest >= (highest - lowest) / 10.0;
        let mut first_seen: HashMap<(&str, &str), &str> = HashMap::default();
        let rows = source.cells.iter().zip(&target.cells).zip(&self.cells);
        let repeats = rows
            .filter(|&((x, y), cell)| first_seen.entry((x, y)).or_insert(cell) != cell)
            .count();
        let (repeats, many) = (repeats * 10 >= sorted.len(), self.distinct.len() >= 50);
        let rising = self.is_ascending() && sorted.len() >= 8 && !self.counts_rows();
        rising && repeats
            || spread && many && self.is_whole() && (rising || repeats && !self.counts_rows())
    }

    /// The share of the two columns' values that are in both.
    pub fn overlap(&self, other: &Self) -> f64 {
        let both = self.distinct.intersection(&other.distinct).count();
        both as f64 / (self.distinct.len() + other.distinct.len() - both).max(1) as f64
    }

    /// Rows in which the two columns are equal.
    pub fn loops(&self, other: &Self) -> usize {
        self.cells
            .iter()
            .zip(&other.cells)
            .filter(|(a, b)| a == b)
            .count()
    }
}
