//! Tells a file's format from its content, and holds the readers of all but plain tables.

mod gexf;
mod gml;
mod graphml;
pub(super) mod json;
mod listing;
pub(super) mod matrix;
mod matrix_market;
mod networkx;
mod pajek;
mod records;
mod xml;

use super::delimited::lines;
use super::dialect;
use super::options::ReadOptions;
use super::table::Table;
use crate::error::Result;
use crate::limits;

fn starts_with(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// The numbered lines that are neither empty nor comments.
fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text)
        .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with(['%', '#']))
}

fn check_nesting(depth: usize) -> Result<()> {
    if depth > limits::NESTING {
        fail!(
            LimitExceeded,
            "The file nests more than {} levels deep, the limit. Save it as a plain list of links.",
            limits::NESTING
        );
    }
    Ok(())
}

/// A label may start with a bracket too, so what follows the bracket decides.
fn is_json(start: &str) -> bool {
    let opens = |bracket: char, next: &[char]| {
        start.strip_prefix(bracket).is_some_and(|rest| {
            rest.trim_start()
                .chars()
                .next()
                .is_none_or(|c| next.contains(&c))
        })
    };
    let first_line = start.lines().next().unwrap_or_default().trim_end();
    let is_tuple = start.starts_with('[')
        && first_line.ends_with(']')
        && first_line.matches('[').count() == 1
        && first_line.contains(',');
    opens('[', &['[', '{', '"', ']']) || opens('{', &['"', '}']) || is_tuple
}

pub(super) fn table<'a>(text: &'a str, options: &ReadOptions) -> Result<Table<'a>> {
    super::decode::make_room(text)?;
    let text = text.trim_start_matches('\u{feff}');
    // Working out a dialect takes several passes over the first rows, and is no use without one.
    let is_filler = |byte: u8| byte.is_ascii_whitespace() || b",;|".contains(&byte);
    if text.bytes().all(is_filler) {
        return Err(super::table::no_links());
    }
    let start = text.trim_start();
    let first_statement = statements(start).next().map(|(_, line)| line.trim());
    if is_json(start) {
        json::table(text)
    } else if ["<?xml", "<!--", "<!doctype", "<html", "<graphml", "<gexf"]
        .iter()
        .any(|tag| starts_with(start, tag))
    {
        match xml::root(text)?.as_str() {
            "graphml" => graphml::table(text, options),
            "gexf" => gexf::table(text, options),
            "html" => {
                fail!(
                    InvalidInput,
                    "This is a web page, not a network. Download the data file itself."
                )
            }
            other => fail!(
                InvalidInput,
                "This XML is <{other}>, not GraphML or GEXF. Save it as one of those, or as CSV."
            ),
        }
    } else if start.starts_with('%') && starts_with(start.trim_start_matches('%'), "MatrixMarket") {
        matrix_market::table(text, options)
    } else if first_statement
        .is_some_and(|line| starts_with(line, "*vertices") || starts_with(line, "*network"))
    {
        pajek::table(text, options)
    } else if gml::is_gml(start) {
        gml::table(text, options)
    } else if first_statement.is_some_and(networkx::is_row) {
        networkx::table(text, options)
    } else {
        dialect::table(text, options)
    }
}
