//! Files and arrays to networks. Every format becomes a [`table::Table`]; one loader does the rest.

mod dates;
mod decode;
mod delimited;
mod dialect;
mod header;
mod json;
mod load;
mod names;
mod numbers;
pub mod options;
mod profile;
mod roles;
mod table;
mod times;

pub(crate) use times::time_like;

use crate::error::Result;
use crate::network::Dataset;
use options::ReadOptions;
use table::Table;

fn table<'a>(text: &'a str, options: &ReadOptions) -> Result<Table<'a>> {
    decode::check_size(text.len())?;
    dialect::table(text.trim_start_matches('\u{feff}'), options)
}

pub(crate) fn bytes(bytes: &[u8], options: &ReadOptions) -> Result<Dataset> {
    let bytes = decode::unpack(bytes)?;
    let decoded = decode::text(&bytes, options.encoding.as_deref())?;
    let loaded = load::rows(table(&decoded, options)?, options)?;
    // The file's bytes go before the graph is built, which lowers the peak for a large file.
    drop(decoded);
    drop(bytes);
    loaded.finish()
}

pub(crate) fn text(text: &str, options: &ReadOptions) -> Result<Dataset> {
    load::rows(table(text, options)?, options)?.finish()
}

/// A program's own links, whose tuples have a fixed order.
pub(crate) fn links(json: &str, options: &ReadOptions) -> Result<Dataset> {
    decode::check_size(json.len())?;
    let mut table = json::table(json)?;
    if table.header.is_none() {
        table.name_columns(&["source", "target", "time", "weight"]);
    }
    load::rows(table, options)?.finish()
}
