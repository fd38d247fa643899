//! How a table spells its times and weights, worked out before any row is read.

use super::cells::numbers::MarkEvidence;
use super::cells::times::TimeEvidence;
use super::cells::timesets;
use super::meaning::roles::Reading;
use super::options::ReadOptions;
use super::table::{SAMPLE_ROWS, Table};
use crate::error::Result;
use std::borrow::Cow;
use std::ops::ControlFlow;

#[inline(always)]
pub(super) fn cell<'a>(cells: &[&'a str], column: usize) -> &'a str {
    cells.get(column).copied().unwrap_or_default()
}

impl Reading {
    #[inline(always)]
    pub(super) fn time_cell<'a>(&self, cells: &[&'a str]) -> Option<Cow<'a, str>> {
        let mut time = Cow::Borrowed(cell(cells, self.roles.time?));
        for &column in &self.rest_of_time {
            time = match cell(cells, column) {
                "" => time,
                of_day if of_day.contains(':') => format!("{time} {of_day}").into(),
                part => format!("{time}-{part:0>2}").into(),
            };
        }
        Some(time)
    }
}

/// What the time and weight columns show of their spelling.
#[derive(Default)]
pub(super) struct Spelling {
    pub times: TimeEvidence,
    pub weights: MarkEvidence,
    pub has_timesets: bool,
    pub has_stamps: bool,
    pub has_timed_weights: bool,
}

impl Spelling {
    /// Studies the first rows, and the rest too while a spelling is in doubt.
    pub fn of(table: &Table, reading: &Reading, options: &ReadOptions) -> Result<Self> {
        let mut spelling = Self::default();
        let mut seen = 0;
        table.rows.each(&mut |_, row| {
            spelling.see(row.unwrap_or_default(), reading);
            seen += 1;
            let is_open = spelling.times.is_open(options)
                || spelling.weights.is_open()
                || spelling.has_timesets && !spelling.has_stamps;
            Ok(if seen < SAMPLE_ROWS || is_open {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        Ok(spelling)
    }

    fn see(&mut self, cells: &[&str], reading: &Reading) {
        match reading.time_cell(cells) {
            Some(list) if timesets::is_timeset(&list) => {
                self.has_timesets = true;
                self.has_stamps |= timesets::is_stamps(&list);
                for time in timesets::times(&list, false).unwrap_or_default() {
                    self.times.see(time);
                }
            }
            Some(time) => self.times.see(&time),
            None => {}
        }
        match reading.roles.weight.map(|column| cell(cells, column)) {
            Some(list) if timesets::is_timeset(list) => {
                self.has_timed_weights = true;
                for (time, _) in timesets::timed_values(list).unwrap_or_default() {
                    self.times.see(time);
                }
            }
            Some(weight) => self.weights.see(weight),
            None => {}
        }
    }
}
