//! Lines under any line ending.

use crate::error::Result;
use crate::limits;

/// The first line of `text`, and what follows its line ending.
#[inline]
pub(super) fn split_line(text: &str) -> (&str, &str) {
    let bytes = text.as_bytes();
    match memchr::memchr2(b'\n', b'\r', bytes) {
        Some(end) => (
            &text[..end],
            &text[end + 1 + usize::from(bytes[end..].starts_with(b"\r\n"))..],
        ),
        None => (text, ""),
    }
}

/// Lines under any line ending, numbered from 1.
pub(super) fn lines(mut text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).map_while(move |number| {
        let (line, rest) = (!text.is_empty()).then(|| split_line(text))?;
        text = rest;
        Some((number, line))
    })
}

/// The number of the line on which `text` ends.
pub(super) fn line_count(text: &str) -> usize {
    1 + text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}

#[inline]
pub(super) fn check_line(line: &str) -> Result<()> {
    if line.len() > limits::LINE {
        fail!(
            LimitExceeded,
            "The line is longer than {} bytes, the limit. Put one link on each line.",
            limits::LINE
        );
    }
    Ok(())
}

/// The numbered lines that are neither empty nor comments.
pub(super) fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text)
        .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with(['%', '#']))
}

/// Whether `text` starts with an ASCII prefix in any case.
pub(super) fn starts_with(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}
