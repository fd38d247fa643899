//! Files and arrays to networks. Every format becomes a [`table::Table`]; one loader does the rest.

mod dates;
mod decode;
mod delimited;
mod dialect;
mod formats;
mod header;
mod inspect;
mod load;
mod lookalikes;
mod names;
mod numbers;
pub mod options;
mod profile;
mod roles;
mod table;
mod times;
mod timesets;
mod unpack;

pub use inspect::Inspection;
pub use roles::Roles;
pub use table::Format;
pub(crate) use times::time_like;

use crate::error::Result;
use crate::network::Dataset;
use options::ReadOptions;
use table::Table;

/// The table is dropped before the graph is built, which lowers the peak for a large file.
fn load(table: Table, options: &ReadOptions) -> Result<load::Loaded> {
    load::rows(&table, load::choose(&table, options)?, options)
}

pub(crate) fn bytes(bytes: &[u8], options: &ReadOptions) -> Result<Dataset> {
    let loaded = {
        let bytes = unpack::content(bytes)?;
        load(
            formats::table(&decode::text(&bytes, options.encoding.as_deref())?, options)?,
            options,
        )?
    };
    loaded.finish()
}

pub(crate) fn text(text: &str, options: &ReadOptions) -> Result<Dataset> {
    load(formats::table(text, options)?, options)?.finish()
}

/// A program's own links, whose tuples have a fixed order.
pub(crate) fn links(json: &str, options: &ReadOptions) -> Result<Dataset> {
    decode::make_room(json)?;
    let mut table = formats::json::table(json)?;
    if table.header.is_none() {
        table.name_columns(&["source", "target", "time", "weight"]);
    }
    load(table, options)?.finish()
}
