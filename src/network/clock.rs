//! What a network's time stamps mean, and the UTC calendar.

use serde::Deserialize;
use time::{Date, Month};

/// What an export says of itself when it writes dates as numbers.
pub(crate) const DATES_AS_SECONDS: &str = "Times are seconds since 1970-01-01T00:00:00Z.";

const DAY: f64 = 86_400.0;
const EPOCH_JULIAN_DAY: i32 = 2_440_588;

/// What numeric time stamps count. Years are calendar years; the rest count from 1970.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum TimeUnit {
    #[serde(alias = "nanoseconds", alias = "ns")]
    Nanosecond,
    #[serde(alias = "microseconds", alias = "us")]
    Microsecond,
    #[serde(alias = "milliseconds", alias = "ms")]
    Millisecond,
    #[serde(alias = "seconds", alias = "s")]
    Second,
    #[serde(alias = "minutes")]
    Minute,
    #[serde(alias = "hours")]
    Hour,
    #[serde(alias = "days")]
    Day,
    #[serde(alias = "years")]
    Year,
}

impl TimeUnit {
    /// How many of it make a second. Not for years.
    pub(crate) fn per_second(self) -> f64 {
        let inverse = 1.0 / self.seconds(1.0);
        if inverse > 1.0 {
            inverse.round()
        } else {
            inverse
        }
    }

    /// Seconds since 1970.
    pub(crate) fn seconds(self, time: f64) -> f64 {
        match self {
            Self::Nanosecond => time / 1e9,
            Self::Microsecond => time / 1e6,
            Self::Millisecond => time / 1e3,
            Self::Second => time,
            Self::Minute => time * 60.0,
            Self::Hour => time * 3600.0,
            Self::Day => time * DAY,
            Self::Year => {
                let start = |year: f64| civil_seconds(year as i32, 1, 1).unwrap_or(f64::NAN);
                let year = time.floor();
                start(year) + (time - year) * (start(year + 1.0) - start(year))
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Clock {
    /// No time stamps. The hint tells a caller who needs them what to do.
    None { hint: String },
    /// The file's own numbers.
    Numbers { unit: Option<TimeUnit> },
    /// Dates, held as seconds since 1970. `order` is how the file spelled them.
    Dates { order: Option<DateOrder> },
}

/// The order of day, month and year in dates such as 01/02/2024.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum DateOrder {
    #[serde(alias = "DMY")]
    Dmy,
    #[serde(alias = "MDY")]
    Mdy,
    #[serde(alias = "YMD")]
    Ymd,
}

impl Clock {
    pub fn unit(&self) -> Option<TimeUnit> {
        match self {
            Self::None { .. } => None,
            Self::Numbers { unit } => *unit,
            Self::Dates { .. } => Some(TimeUnit::Second),
        }
    }

    /// A time as text that reads back as the same time.
    pub fn spell(&self, time: f64) -> String {
        let Some(date) = civil_date(time).filter(|_| matches!(self, Self::Dates { .. })) else {
            return time.to_string();
        };
        let day = format!(
            "{:04}-{:02}-{:02}",
            date.year(),
            date.month() as u8,
            date.day()
        );
        let micros = (time.rem_euclid(DAY) * 1e6).round() as u64;
        if micros == 0 {
            return day;
        }
        let (seconds, fraction) = (micros / 1_000_000, format!(".{:06}", micros % 1_000_000));
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        format!(
            "{day}T{:02}:{:02}:{:02}{fraction}Z",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        )
    }
}

/// Seconds since 1970 at the start of a day, if there is such a day.
pub(crate) fn civil_seconds(year: i32, month: u8, day: u8) -> Option<f64> {
    let date = Date::from_calendar_date(year, Month::try_from(month).ok()?, day).ok()?;
    Some(f64::from(date.to_julian_day() - EPOCH_JULIAN_DAY) * DAY)
}

pub(crate) fn civil_date(seconds: f64) -> Option<Date> {
    let day = Some((seconds / DAY).floor()).filter(|day| day.abs() < 1e9)?;
    Date::from_julian_day(day as i32 + EPOCH_JULIAN_DAY).ok()
}
