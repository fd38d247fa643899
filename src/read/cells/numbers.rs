//! Numbers as people write them, with either decimal mark and grouped thousands.

use crate::error::{Result, quoted};
use crate::read::options::{Decimal, Delimiter};
use serde_json::json;

#[inline(always)]
fn plain(text: &str) -> Option<f64> {
    // Most times are short runs of digits, which the general parser is slow at.
    let digit = |sum: u64, byte: u8| {
        byte.is_ascii_digit()
            .then(|| sum * 10 + u64::from(byte - b'0'))
    };
    if (1..=18).contains(&text.len())
        && let Some(whole) = text.bytes().try_fold(0, digit)
    {
        return Some(whole as f64);
    }
    text.parse()
        .ok()
        .filter(|value: &f64| value.abs() <= crate::limits::NUMBER)
}

fn respelled(text: &str, decimal: Decimal) -> Option<f64> {
    let (mark, group) = if decimal == Decimal::Point {
        ('.', ',')
    } else {
        (',', '.')
    };
    let text = text.replace('\u{2212}', "-");
    let (whole, fraction) = text.split_once(mark).unwrap_or((&text, ""));
    let groups: Vec<&str> = whole
        .split([group, ' ', '\u{a0}', '\u{202f}', '\'', '’'])
        .collect();
    let lead = groups[0].trim_start_matches(['-', '+']);
    let grouped = (1..=3).contains(&lead.len())
        && !lead.starts_with('0')
        && groups[1..].iter().all(|digits| digits.len() == 3);
    if groups.len() > 1 && !grouped || text.ends_with(mark) {
        return None;
    }
    plain(&if fraction.is_empty() {
        groups.concat()
    } else {
        format!("{}.{fraction}", groups.concat())
    })
}

#[inline(always)]
pub fn parse(text: &str, decimal: Decimal) -> Option<f64> {
    let quick = if decimal == Decimal::Point || !text.contains('.') {
        plain(text)
    } else {
        None
    };
    quick.or_else(|| {
        text.ends_with(|c: char| c.is_ascii_digit())
            .then(|| respelled(text, decimal))?
    })
}

/// The value under either decimal mark, the point first.
pub fn either(text: &str) -> Option<f64> {
    parse(text, Decimal::Point).or_else(|| parse(text, Decimal::Comma))
}

pub fn is_number(text: &str) -> bool {
    either(text).is_some()
}

/// Collects what a column's cells say about its decimal mark.
#[derive(Default)]
pub struct MarkEvidence {
    settled: Option<Decimal>,
    /// The first cell with a different value under each mark, such as 1,234.
    doubtful: Option<String>,
}

impl MarkEvidence {
    pub fn see(&mut self, cell: &str) {
        if self.settled.is_some() || !cell.contains(['.', ',']) {
            return;
        }
        match (parse(cell, Decimal::Point), parse(cell, Decimal::Comma)) {
            (Some(_), None) => self.settled = Some(Decimal::Point),
            (None, Some(_)) => self.settled = Some(Decimal::Comma),
            (Some(_), Some(_)) => _ = self.doubtful.get_or_insert_with(|| cell.into()),
            (None, None) => {}
        }
    }

    pub fn is_settled(&self) -> bool {
        self.settled.is_some()
    }

    pub fn is_open(&self) -> bool {
        self.settled.is_none() && self.doubtful.is_some()
    }

    /// Programs that separate cells by commas write decimal points. Beside semicolons either mark is in use.
    pub fn verdict(&self, delimiter: Option<Delimiter>) -> Result<Decimal> {
        match (self.settled, &self.doubtful, delimiter) {
            (Some(decimal), ..) => Ok(decimal),
            (_, None, _) | (.., None | Some(Delimiter::Comma)) => Ok(Decimal::Point),
            (_, Some(cell), Some(other)) if cell.contains('.') && other != Delimiter::Semicolon => {
                Ok(Decimal::Point)
            }
            (_, Some(cell), _) => {
                let label = |decimal: Decimal| {
                    format!(
                        "{} is {}",
                        quoted(cell),
                        parse(cell, decimal).unwrap_or_default()
                    )
                };
                Err(error!(
                    AmbiguousInput,
                    "{} may be a decimal or a number in the thousands. Choose one, or set decimal.",
                    quoted(cell)
                )
                .choice(label(Decimal::Comma), json!({ "decimal": "," }))
                .choice(label(Decimal::Point), json!({ "decimal": "." })))
            }
        }
    }
}
