//! Gephi's way of giving a link several times: `<[1, 4, 9]>` for time stamps, and
//! `<[1, 2]; [4, Infinity]>` for intervals. An interval counts as one event, at its start.

use crate::error::{Result, quoted};

/// The start of an interval that has none.
pub const ALWAYS: &str = "-Infinity";

#[inline(always)]
pub fn is_timeset(cell: &str) -> bool {
    cell.starts_with('<') && (cell.starts_with("<[") || cell.starts_with("<(") || cell == "<empty>")
}

/// Whether a cell can only be a list of time stamps: an interval has exactly two bounds.
pub fn is_stamps(cell: &str) -> bool {
    !cell.contains(';') && cell != "<empty>" && cell.split(',').count() != 2
}

/// The times of a cell's events.
pub fn times(cell: &str, intervals: bool) -> Result<Vec<&str>> {
    let Some(inner) = cell
        .trim()
        .strip_prefix('<')
        .and_then(|inner| inner.strip_suffix('>'))
    else {
        fail!(
            InvalidInput,
            "The time {} is not a whole list such as <[1, 2]>.",
            quoted(cell)
        );
    };
    let groups = inner.split(';').filter(|group| *group != "empty");
    let times = groups.flat_map(|group| {
        group
            .split(',')
            .take(if intervals { 1 } else { usize::MAX })
    });
    let times: Vec<&str> = times
        .map(|time| time.trim_matches(|c: char| c.is_whitespace() || "[]()\"'".contains(c)))
        .collect();
    Ok(if times.is_empty() {
        vec![ALWAYS]
    } else {
        times
    })
}

/// A cell of intervals with these starts. Without any, the link always exists.
pub fn spell(starts: &[String]) -> String {
    let intervals: Vec<String> = starts.iter().map(|start| format!("[{start}, ]")).collect();
    if intervals.is_empty() {
        "<empty>".into()
    } else {
        format!("<{}>", intervals.join("; "))
    }
}

/// The `(time, value)` entries of a weight that changes: `<[1, 5]; [3, 7]>` for time stamps, and
/// `<[1, 2, 5]; [3, 4, 7]>` for intervals.
pub fn timed_values(cell: &str) -> Result<Vec<(&str, &str)>> {
    let starts = times(cell, true)?;
    let groups = cell.trim_end_matches('>').split(';');
    let values = groups.map(|group| {
        group
            .rsplit(',')
            .next()
            .unwrap_or_default()
            .trim_matches([' ', ']', ')'])
    });
    Ok(starts.into_iter().zip(values).collect())
}
