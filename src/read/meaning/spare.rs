//! Finds the time and the weight among the columns that are not the ends.

use super::profile::{Profile, Study};
use crate::read::cells::dates;
use crate::sort::Arrange;

/// Fewer rows than this say nothing by their order.
const TELLING_ROWS: usize = 8;
/// A column of this many different values is no scale of ratings or counts.
const MANY_VALUES: usize = 50;
const MOST_GRADES: usize = 10;
/// Scores and ranks stay below this; counts of seconds soon pass it.
const LARGEST_SCORE: f64 = 5_000.0;
/// The share of rows that must repeat an earlier pair with a new value, for that value to be a time.
const REPEATING_SHARE: f64 = 0.1;

/// How much a column's values are like a clock's.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Ticks {
    No,
    /// They rise down the file, but so would scores that it was sorted by.
    Perhaps,
    Clearly,
}

/// The columns beside two ends.
pub struct Spare<'a> {
    pub study: &'a Study<'a>,
    pub source: usize,
    pub target: usize,
}

/// A column of times, and whether it is open to doubt.
pub struct TimeColumn {
    pub column: usize,
    pub is_doubtful: bool,
}

impl Spare<'_> {
    fn profile(&self, column: usize) -> Option<&Profile<'_>> {
        self.study.profiles.get(column)
    }

    fn columns(&self) -> impl Iterator<Item = usize> + Clone {
        let width = self
            .study
            .headings
            .columns()
            .end
            .max(self.study.profiles.len());
        (0..width).filter(|&column| column != self.source && column != self.target)
    }

    fn pairs_repeat(&self, own: &Profile) -> bool {
        let Some((source, target)) = self.profile(self.source).zip(self.profile(self.target))
        else {
            return false;
        };
        let mut first_values = foldhash::HashMap::default();
        let mut repeats = 0;
        for (pair, cell) in source.cells.iter().zip(&target.cells).zip(&own.cells) {
            repeats += usize::from(*first_values.entry(pair).or_insert(cell) != cell);
        }
        repeats as f64 >= REPEATING_SHARE * own.rows() as f64
    }

    /// Whether most steps between its rising values are the same, as between snapshots.
    fn steps_evenly(own: &Profile) -> bool {
        let steps: Vec<f64> = own
            .values()
            .windows(2)
            .map(|two| two[1] - two[0])
            .filter(|&step| step > 0.0)
            .collect();
        let smallest = steps.iter().copied().fold(f64::INFINITY, f64::min);
        let is_grades = smallest <= 1.0 && own.distinct() <= MOST_GRADES && !own.is_key();
        !is_grades && 2 * steps.iter().filter(|&&step| step == smallest).count() > steps.len()
    }

    fn ticks(&self, column: usize) -> Ticks {
        let Some(own) = self.profile(column) else {
            return Ticks::No;
        };
        if own.is_on_the_calendar()
            || column < self.source.min(self.target) && own.is_ascending() && !own.counts_rows()
        {
            return Ticks::Clearly;
        }
        if !own.is_numeric()
            || own.rows() < TELLING_ROWS
            || own.counts_rows() && column < self.source
        {
            return Ticks::No;
        }
        let repeats = self.pairs_repeat(own);
        if !own.is_ascending() {
            let is_shuffled_clock =
                repeats && own.is_spread() && own.is_whole() && own.distinct() >= MANY_VALUES;
            return if is_shuffled_clock {
                Ticks::Clearly
            } else {
                Ticks::No
            };
        }
        let is_large = own
            .range()
            .is_some_and(|(_, highest)| highest > LARGEST_SCORE);
        if repeats || own.is_spread() && (is_large || Self::steps_evenly(own)) {
            Ticks::Clearly
        } else if own.is_spread() && own.distinct() > 2 {
            Ticks::Perhaps
        } else {
            Ticks::No
        }
    }

    fn named_time(&self) -> Option<usize> {
        let heading = |column: usize| self.study.headings.of(column);
        let is_readable = |&column: &usize| {
            self.profile(column).is_none_or(|own| {
                own.is_numeric() || own.dates || dates::parse(own.example()).is_some()
            })
        };
        let distinct = |column: usize| self.profile(column).map_or(1, Profile::distinct);
        let mut named: Vec<usize> = self
            .columns()
            .filter(|&column| heading(column).time_rank().is_some() && distinct(column) > 0)
            .collect();
        named.arrange_by_key(|&column| heading(column).time_rank());
        let best = named.iter().copied().find(is_readable);

        // A day of the month or a year gives way to a finer time beside it.
        let is_part = |column: usize| {
            heading(column).is_one_of("year month week day")
                && self.profile(column).is_some_and(|own| !own.dates)
        };
        let is_finer = |&column: &usize| {
            let Some(own) = self.profile(column) else {
                return false;
            };
            // Beside a date in parts, a number that neither rises nor is an epoch time is a time of day.
            let runs_on = best.is_none() || own.is_ascending() || own.is_on_the_calendar();
            let is_time = own.dates
                || heading(column).hints_at_time()
                    && self.ticks(column) == Ticks::Clearly
                    && runs_on;
            is_time && !is_part(column) && distinct(column) > best.map_or(0, distinct)
        };
        let finer = self
            .columns()
            .filter(is_finer)
            .min_by_key(|&column| !heading(column).hints_at_time());
        match best {
            Some(best) if !is_part(best) => Some(best),
            // A column that is plainly called a time must be read as one, or fail saying why.
            _ => finer.or(best).or(named
                .into_iter()
                .find(|&column| heading(column).is_one_of("time timestamp date datetime timeset"))),
        }
    }

    pub fn time(&self) -> Option<TimeColumn> {
        if let Some(column) = self.named_time() {
            return Some(TimeColumn {
                column,
                is_doubtful: false,
            });
        }
        if self.study.has_words() {
            return None;
        }
        let named_weight = self.named_weight();
        let unnamed = self
            .columns()
            .filter(|&column| Some(column) != named_weight);
        let on_the_calendar = unnamed.clone().find(|&column| {
            self.profile(column)
                .is_some_and(Profile::is_on_the_calendar)
        });
        let with_ticks =
            |wanted: Ticks| unnamed.clone().find(|&column| self.ticks(column) == wanted);
        match on_the_calendar.or_else(|| with_ticks(Ticks::Clearly)) {
            Some(column) => Some(TimeColumn {
                column,
                is_doubtful: false,
            }),
            None => with_ticks(Ticks::Perhaps).map(|column| TimeColumn {
                column,
                is_doubtful: true,
            }),
        }
    }

    fn named_weight(&self) -> Option<usize> {
        // Gephi writes a weight that changes like a list of times.
        let is_readable = |own: &Profile| {
            own.is_numeric() || crate::read::cells::timesets::is_timeset(own.example())
        };
        let named = self
            .columns()
            .filter(|&column| self.profile(column).is_none_or(is_readable));
        let by_name = named
            .filter_map(|column| Some((self.study.headings.of(column).weight_rank()?, column)))
            .min();
        by_name
            .map(|(_, column)| column)
            .or_else(|| self.hinted_weight())
    }

    /// The one column such as `combined_score`, unless it describes an end, as a film's mean rating does.
    fn hinted_weight(&self) -> Option<usize> {
        let mut hinted = self
            .columns()
            .filter(|&column| self.study.headings.of(column).hints_at_weight());
        let column = hinted.next().filter(|_| hinted.next().is_none())?;
        let own = self.profile(column).filter(|own| own.is_numeric())?;
        let describes = |end: usize| self.profile(end).is_some_and(|nodes| nodes.determines(own));
        (!describes(self.source) && !describes(self.target)).then_some(column)
    }

    pub fn weight(&self, time: Option<usize>) -> Option<usize> {
        let is_weight = |&column: &usize| {
            // A column of zeros only pads the rows.
            let is_measure = |own: &Profile| own.values().iter().any(|&value| value != 0.0);
            column > self.source.max(self.target)
                && Some(column) != time
                && self.profile(column).is_some_and(is_measure)
        };
        let follows_the_ends =
            self.source.abs_diff(self.target) == 1 || self.study.table.width <= 5;
        self.named_weight().or_else(|| {
            self.columns()
                .find(is_weight)
                .filter(|_| !self.study.has_words() && follows_the_ends)
        })
    }

    /// The columns that finish a time: the month and day after a year, or the time of day after a date.
    pub fn rest_of_time(&self, time: usize) -> Vec<usize> {
        let named = |name: &str| {
            self.columns().find(|&column| {
                self.study.headings.of(column).plain == name
                    && self.profile(column).is_some_and(Profile::is_numeric)
            })
        };
        if let Some(month) = named("month").filter(|_| named("year") == Some(time)) {
            return [month].into_iter().chain(named("day")).collect();
        }
        let is_bare_date = self
            .profile(time)
            .is_some_and(|own| own.dates && own.cells.iter().all(|cell| !cell.contains(':')));
        let is_time_of_day =
            |&column: &usize| self.profile(column).is_some_and(|own| own.times_of_day);
        let beside =
            |&column: &usize| column == time + 1 || self.study.headings.of(column).plain == "time";
        self.columns()
            .filter(beside)
            .find(is_time_of_day)
            .filter(|_| is_bare_date)
            .into_iter()
            .collect()
    }

    /// A column that could be a time, for telling a caller who needs one.
    pub fn possible_time(&self, weight: Option<usize>) -> Option<usize> {
        let could_be = |&column: &usize| {
            let varies = self
                .profile(column)
                .is_some_and(|own| (own.is_numeric() || own.dates) && own.distinct() > 1);
            let heading = self.study.headings.of(column);
            varies && !heading.is_measure() && !heading.is_identifier()
        };
        self.columns().filter(could_be).min_by_key(|&column| {
            (
                self.study.profiles[column].counts_rows(),
                weight == Some(column),
            )
        })
    }
}
