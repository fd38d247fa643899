//! Tells a file's format from its content, and turns each format into a table.

mod delimited;
mod dialect;
mod gexf;
mod gml;
mod graphml;
mod header;
pub(super) mod json;
mod layouts;
mod listing;
mod lookalikes;
mod matrix;
mod matrix_market;
mod nested;
mod networkx;
mod node_link;
pub(super) mod packed;
mod pajek;
mod rdf;
mod records;
mod sif;
mod whole_rows;

use super::lines::{starts_with, statements};
use super::options::{Decimal, Delimiter, ReadOptions};
use super::table::{Format, Table, no_links};
use super::xml;
use crate::error::Result;

/// Pajek's first statement may stand below so many lines of title.
const MOST_TITLE_LINES: usize = 5;

fn is_pajek(text: &str) -> bool {
    let opens = |(_, line): (usize, &str)| {
        starts_with(line.trim(), "*vertices") || starts_with(line.trim(), "*network")
    };
    statements(text).take(MOST_TITLE_LINES).any(opens)
}

fn from_xml(text: &str, options: &ReadOptions) -> Result<Table<'static>> {
    match xml::root(text)?.as_str() {
        "graphml" => graphml::table(text, options),
        "gexf" => gexf::table(text, options),
        "html" => fail!(
            InvalidInput,
            "This is a web page, not a network. Download the data file itself."
        ),
        other => fail!(
            InvalidInput,
            "This XML is <{other}>, not GraphML or GEXF. Save it as one of those, or as CSV."
        ),
    }
}

pub(super) fn table<'a>(text: &'a str, options: &ReadOptions) -> Result<Table<'a>> {
    // Working out a dialect takes several passes over the first rows, and is no use without one.
    let is_filler = |byte: u8| byte.is_ascii_whitespace() || b",;|".contains(&byte);
    if text.bytes().all(is_filler) {
        return Err(no_links());
    }
    let start = text.trim_start();
    if json::is_json(start) {
        layouts::rearranged(json::table(text)?, options)
    } else if ["<?xml", "<!--", "<!doctype", "<html", "<graphml", "<gexf"]
        .iter()
        .any(|tag| starts_with(start, tag))
    {
        from_xml(text, options)
    } else if start.starts_with('%') && starts_with(start.trim_start_matches('%'), "MatrixMarket") {
        matrix_market::table(text, options)
    } else if rdf::is_rdf(start) {
        rdf::table(text, options)
    } else if is_pajek(start) {
        pajek::table(text, options)
    } else if gml::is_gml(start) {
        gml::table(text, options)
    } else if statements(start)
        .next()
        .is_some_and(|(_, line)| networkx::is_row(line.trim()))
    {
        networkx::table(text, options)
    } else if options.columns.is_none() && options.layout.is_none() && sif::is_sif(text) {
        sif::table(text)
    } else {
        lookalikes::check(text, options)?;
        layouts::rearranged(dialect::table(text, options)?, options)
    }
}

/// A workbook's sheet, as it writes itself out.
pub(super) fn sheet<'a>(text: &'a str, options: &ReadOptions) -> Result<Table<'a>> {
    let options = &ReadOptions {
        delimiter: Some(Delimiter::Comma),
        comments: options.comments.or(Some(false)),
        decimal: options.decimal.or(Some(Decimal::Point)),
        ..options.clone()
    };
    let mut table = layouts::rearranged(dialect::table(text, options)?, options)?;
    table.delimiter = None;
    if table.format == Format::Table {
        table.format = Format::Workbook;
    }
    Ok(table)
}
