//! Dates in ISO 8601 and in the spellings of spreadsheets. Without an offset they are UTC.

use super::periods;
use crate::network::{DateOrder, Instant, civil_seconds};
use time::format_description::BorrowedFormatItem;
use time::format_description::well_known::Rfc2822;
use time::macros::format_description;
use time::parsing::Parsed;

/// Spellings that programs write, and that put their parts in an order of their own.
const PROGRAMS: [&[BorrowedFormatItem]; 5] = [
    // Basic ISO 8601.
    format_description!(
        version = 2,
        "[year repr:full range:standard][month][day]T[hour][minute][optional [[second][optional [.[subsecond]]]]][optional [[first [Z][[offset_hour sign:mandatory][optional [:]][offset_minute]]]]]"
    ),
    // Twitter, and the `date` command.
    format_description!(
        version = 2,
        "[weekday repr:short] [month repr:short] [first [[day]][[day padding:space]][[day padding:none]]] [hour]:[minute]:[second] [optional [[first [UTC][GMT][[offset_hour sign:mandatory][offset_minute]]] ]][year]"
    ),
    // Git.
    format_description!(
        version = 2,
        "[weekday repr:short] [month repr:short] [day padding:none] [hour]:[minute]:[second] [year] [offset_hour sign:mandatory][offset_minute]"
    ),
    // Web servers' logs.
    format_description!(
        version = 2,
        "[day]/[month repr:short]/[year]:[hour]:[minute]:[second] [offset_hour sign:mandatory][offset_minute]"
    ),
    // Digits alone.
    format_description!(
        version = 2,
        "[year repr:full range:standard][month][day][optional [[hour][minute][optional [[second]]]]]"
    ),
];
/// Digits alone are a date only within these years.
const COMPACT_YEARS: std::ops::RangeInclusive<i32> = 1800..=2100;
const LONGEST: usize = 100;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];

/// The names of zones that mean one offset. CST, IST and BST each mean several.
const ZONES: [(&str, &str); 16] = [
    ("HST", "-1000"),
    ("AKST", "-0900"),
    ("PST AKDT", "-0800"),
    ("PDT MST", "-0700"),
    ("MDT", "-0600"),
    ("EST CDT", "-0500"),
    ("EDT", "-0400"),
    ("CET WEST", "+0100"),
    ("CEST EET SAST", "+0200"),
    ("EEST", "+0300"),
    ("HKT SGT AWST", "+0800"),
    ("JST KST", "+0900"),
    ("AEST", "+1000"),
    ("AEDT", "+1100"),
    ("NZST", "+1200"),
    ("NZDT", "+1300"),
];

/// A date whose parts are known, though perhaps not which is the day and which the month.
#[derive(Clone, Copy, Debug)]
pub struct Spelled {
    parts: [i32; 3],
    /// Set if the spelling leaves no doubt.
    pub order: Option<DateOrder>,
    pub short_year: bool,
    /// Whether it could as well be a name or a code, as `Mar-24` and `2024-074` could.
    is_terse: bool,
    /// Whether it is three pairs of digits, so that the year may be the first.
    pub is_three_pairs: bool,
    /// The time of day, less the offset.
    seconds: f64,
}

impl Spelled {
    /// Its first and its last number.
    pub fn outer_parts(&self) -> [i32; 2] {
        [self.parts[0], self.parts[2]]
    }

    /// Seconds since 1970, if the date exists when read in its own order or else in `order`.
    pub fn resolve(&self, order: DateOrder) -> Option<Instant> {
        let [year, month, day] = match (self.order.unwrap_or(order), self.parts) {
            (DateOrder::Ymd, parts) => parts,
            (DateOrder::Dmy, [day, month, year]) | (DateOrder::Mdy, [month, day, year]) => {
                [year, month, day]
            }
        };
        // POSIX's rule for two-digit years.
        let century = [2000, 1900][usize::from(year >= 69)] * i32::from(self.short_year);
        let midnight = civil_seconds(year + century, month.try_into().ok()?, day.try_into().ok()?)?;
        // Whole nanoseconds, so that one instant has one value whatever its offset.
        let fraction = (self.seconds.rem_euclid(1.0) * 1e9).round() / 1e9;
        Some(Instant::sum(midnight + self.seconds.floor(), fraction))
    }
}

fn digits(text: &str, most: usize) -> Option<i32> {
    ((1..=most).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| text.parse().ok())?
}

fn abbreviates(word: &str, name: &str) -> bool {
    word.len() >= 3
        && name
            .get(..word.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(word))
}

/// Seconds east of UTC: "Z", "UTC", "+02:00", "GMT-0500" or nothing.
fn offset(text: &str) -> Option<f64> {
    let text = ["Z", "z", "UTC", "GMT"]
        .iter()
        .find_map(|name| text.strip_prefix(name))
        .unwrap_or(text);
    let (sign, amount) = match text.split_at_checked(1) {
        Some(("+", amount)) => (1.0, amount),
        Some(("-", amount)) => (-1.0, amount),
        _ => return text.is_empty().then_some(0.0),
    };
    let packed = || amount.split_at_checked(2).filter(|_| amount.len() == 4);
    let (hours, minutes) = amount
        .split_once(':')
        .or_else(packed)
        .unwrap_or((amount, "0"));
    let (hours, minutes) = (
        digits(hours, 2).filter(|&h| h < 24)?,
        digits(minutes, 2).filter(|&m| m < 60)?,
    );
    Some(sign * f64::from(hours * 3600 + minutes * 60))
}

/// Seconds from midnight UTC for "14:05", "2:05:09.25 PM" or "14:05:09+02:00".
pub fn time_of_day(text: &str) -> Option<f64> {
    let (clock, rest) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c))
            .unwrap_or(text.len()),
    );
    let mut parts = clock.splitn(3, ':');
    let (mut hour, minute) = (digits(parts.next()?, 2)?, digits(parts.next()?, 2)?);
    let second: f64 = parts.next().map_or(Some(0.0), |text| {
        text.parse()
            .or_else(|_| text.replace(',', ".").parse())
            .ok()
    })?;
    let mut rest = rest.trim_start();
    if let Some(half) = ["am", "pm"].iter().position(|half| {
        rest.get(..2)
            .is_some_and(|start| start.eq_ignore_ascii_case(half))
    }) {
        hour = Some(hour).filter(|hour| (1..=12).contains(hour))? % 12 + 12 * half as i32;
        rest = rest[2..].trim_start();
    }
    let seconds = f64::from(hour * 3600 + minute * 60) + second;
    (minute < 60 && second < 61.0 && seconds <= 86_400.0).then_some(seconds - offset(rest)?)
}

/// The three parts of a date that names its month, as year, month and day.
fn with_month_name(words: &[&str]) -> Option<([i32; 3], bool)> {
    let named = |word: &&str| MONTHS.iter().position(|name| abbreviates(word, name));
    let month = words.iter().find_map(named)? as i32 + 1;
    let numbers: Vec<&str> = words
        .iter()
        .filter(|word| named(word).is_none())
        .copied()
        .collect();
    let (year, day) = match numbers[..] {
        [year] if year.len() == 4 || year.len() == 2 && named(&words[0]).is_some() => (year, "1"),
        [year, day] if year.len() == 4 && digits(year, 4).is_some() => (year, day),
        [day, year] if matches!(year.len(), 2 | 4) => (year, day),
        _ => return None,
    };
    let day = ["st", "nd", "rd", "th"]
        .iter()
        .find_map(|suffix| day.strip_suffix(suffix))
        .unwrap_or(day);
    Some(([digits(year, 4)?, month, digits(day, 2)?], year.len() == 2))
}

fn settled(moment: time::OffsetDateTime) -> Spelled {
    let (hour, minute, second, nanosecond) = moment.to_hms_nano();
    let seconds = f64::from(hour) * 3600.0
        + f64::from(minute) * 60.0
        + f64::from(second)
        + f64::from(nanosecond) / 1e9;
    Spelled {
        parts: [moment.year(), moment.month() as i32, moment.day().into()],
        order: Some(DateOrder::Ymd),
        short_year: false,
        is_terse: false,
        is_three_pairs: false,
        seconds: seconds - f64::from(moment.offset().whole_seconds()),
    }
}

fn as_programs_write(text: &str) -> Option<Spelled> {
    let in_format = |format: &&[BorrowedFormatItem]| {
        let mut parsed = Parsed::new().with_hour_24(0)?.with_offset_hour(0)?;
        parsed
            .parse_items(text.as_bytes(), format)
            .ok()
            .filter(|rest| rest.is_empty())?;
        time::OffsetDateTime::try_from(parsed).ok()
    };
    let moment = PROGRAMS
        .iter()
        .find_map(in_format)
        .or_else(|| time::OffsetDateTime::parse(text, &Rfc2822).ok())?;
    (text.contains(['T', ':']) || COMPACT_YEARS.contains(&moment.year())).then(|| settled(moment))
}

/// Whether a number could be a date written without marks, such as 20240105.
pub fn is_compact(text: &str) -> bool {
    matches!(text.len(), 8 | 12 | 14)
        && text.starts_with(['1', '2'])
        && text.bytes().all(|byte| byte.is_ascii_digit())
        && as_programs_write(text).is_some()
}

pub fn parse(text: &str) -> Option<Spelled> {
    if !(6..=LONGEST).contains(&text.len()) || !text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    // Mail and JavaScript add the zone's name in brackets, after its offset.
    let text = text
        .strip_suffix(')')
        .and_then(|rest| rest.split_once(" ("))
        .map_or(text, |(date, _)| date);
    let read = |text: &str| as_people_write(text).or_else(|| as_programs_write(text));
    read(text).or_else(|| read(&with_offset_for_zone(text)?))
}

/// Whether a cell is a date even with no header to say so.
pub fn is_evident(text: &str) -> bool {
    parse(text).is_some_and(|date| !date.is_terse)
}

fn with_offset_for_zone(text: &str) -> Option<String> {
    let mut words = text.split(' ').skip(1).filter(|word| word.ends_with('T'));
    words.find_map(|word| {
        let (_, offset) = ZONES
            .iter()
            .find(|(names, _)| names.split(' ').any(|name| name == word))?;
        Some(text.replace(word, offset))
    })
}

/// `date` is a week, a quarter or a day of the year.
fn as_period(date: &str, seconds: f64) -> Option<Spelled> {
    let marked = periods::marked(date.trim());
    let day = marked.or_else(|| periods::ordinal(date.trim()))?;
    Some(Spelled {
        is_terse: marked.is_none(),
        seconds,
        ..settled(day.midnight().assume_utc())
    })
}

fn as_people_write(text: &str) -> Option<Spelled> {
    let (date, seconds) = match text.find(':') {
        Some(colon) => {
            let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
            (
                date.trim_end_matches(['T', 't']),
                time_of_day(&text[date.len()..])?,
            )
        }
        None => (text, 0.0),
    };
    as_day(date, seconds).or_else(|| as_period(date, seconds))
}

/// `date` has a year and a month, and mostly a day.
fn as_day(date: &str, seconds: f64) -> Option<Spelled> {
    let mut words = [""; 3];
    let mut count = 0;
    for word in date
        .split(|c: char| c.is_whitespace() || "-/.,".contains(c))
        .filter(|word| !word.is_empty())
    {
        if !WEEKDAYS.iter().any(|name| abbreviates(word, name)) {
            *words.get_mut(count)? = word;
            count += 1;
        }
    }
    let spelled = |parts, order, short_year| {
        Some(Spelled {
            parts,
            order,
            short_year,
            is_terse: short_year && count == 2,
            is_three_pairs: order.is_none() && words.map(str::len) == [2; 3],
            seconds,
        })
    };
    let date = match words.map(str::len) {
        _ if words
            .iter()
            .any(|word| word.starts_with(char::is_alphabetic)) =>
        {
            with_month_name(&words[..count])
                .and_then(|(parts, short)| spelled(parts, Some(DateOrder::Ymd), short))
        }
        [4, 2, 0] if date.contains('-') => spelled(
            [digits(words[0], 4)?, digits(words[1], 2)?, 1],
            Some(DateOrder::Ymd),
            false,
        ),
        [4, 1..=2, 1..=2] => spelled(
            [
                digits(words[0], 4)?,
                digits(words[1], 2)?,
                digits(words[2], 2)?,
            ],
            Some(DateOrder::Ymd),
            false,
        ),
        [1..=2, 1..=2, year @ (2 | 4)] if date.contains(['-', '/', '.']) => spelled(
            [
                digits(words[0], 2)?,
                digits(words[1], 2)?,
                digits(words[2], 4)?,
            ],
            None,
            year == 2,
        ),
        _ => None,
    }?;
    [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd]
        .into_iter()
        .find_map(|order| date.resolve(order))
        .map(|_| date)
}
