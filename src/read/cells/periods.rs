//! Dates by their week, their day of the year or their quarter. A period stands for its first day.

use time::{Date, Month, Weekday};

fn number<T: std::str::FromStr>(digits: &str, length: usize) -> Option<T> {
    let is_number = digits.len() == length && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| is_number)
}

/// `2024-W11`, `2024-W11-4` or `2024W114`.
fn week_date(text: &str) -> Option<Date> {
    let (year, rest) = text.split_once('W')?;
    let (week, day) = rest.split_at_checked(2)?;
    let day: u8 = match day.strip_prefix('-').unwrap_or(day) {
        "" => 1,
        day => number(day, 1).filter(|day| (1..=7).contains(day))?,
    };
    Date::from_iso_week_date(
        number(year.trim_end_matches('-'), 4)?,
        number(week, 2)?,
        Weekday::Sunday.nth_next(day),
    )
    .ok()
}

/// `2024Q1`, `2024-Q1` or `Q1 2024`.
fn quarter(text: &str) -> Option<Date> {
    let (before, after) = text.split_once(['Q', 'q'])?;
    let (quarter, rest) = after.split_at_checked(1)?;
    let quarter: u8 = number(quarter, 1).filter(|quarter| (1..=4).contains(quarter))?;
    let year = match (before, rest) {
        (year, "") | ("", year) => year.trim_matches(['-', ' ', '/']),
        _ => return None,
    };
    Date::from_calendar_date(number(year, 4)?, Month::try_from(3 * quarter - 2).ok()?, 1).ok()
}

/// A week or a quarter, which could hardly be anything else.
pub fn marked(text: &str) -> Option<Date> {
    week_date(text).or_else(|| quarter(text))
}

/// `2024-074`, which could also be the number of an invoice.
pub fn ordinal(text: &str) -> Option<Date> {
    let (year, day) = text.split_once('-')?;
    Date::from_ordinal_date(number(year, 4)?, number(day, 3)?).ok()
}
