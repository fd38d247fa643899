//! Files and arrays to networks.
//!
//! Bytes are unpacked and decoded. Each of the [`formats`] becomes a [`table::Table`] of text
//! [`cells`], whose [`meaning`] is worked out, and one loader does the rest.

mod cells;
mod decode;
mod formats;
mod inspect;
mod lines;
mod load;
mod meaning;
pub(crate) mod nodes;
pub mod options;
mod row;
mod source;
mod spelling;
mod table;
mod unpack;
mod workbook;
mod xml;

pub(crate) use cells::times::{evident_unit, time_like};
pub use formats::packed::Packed;
pub use inspect::Inspection;
pub use meaning::roles::Roles;
pub(crate) use meaning::words::may_be_people;
pub use source::Input;
pub use table::Format;

use crate::error::Result;
use crate::network::Dataset;
use crate::progress::Progress;
use options::ReadOptions;

/// A float holds every number of so many digits exactly.
const EXACT_DIGITS: usize = 15;

pub(crate) fn read(input: Input, options: &ReadOptions, progress: &Progress) -> Result<Dataset> {
    progress.report(0, 1)?;
    let unpacked = source::Unpacked::of(input, options)?;
    let dataset = match unpacked.saved() {
        Some(bytes) => source::open_saved(bytes, options)?,
        None => {
            let mut described = None;
            let mut load = |table: &table::Table| {
                if !options.attributes.is_empty() {
                    described = Some((
                        table.declared.nodes.clone(),
                        nodes::of_graph_file(table, &options.attributes)?,
                    ));
                }
                load::load(
                    table,
                    &load::study(table, options)?,
                    options,
                    &progress.between(0.1, 0.8),
                )
            };
            let loaded = unpacked.with_table(options, &mut load)?;
            // The text goes before the graph is built, which lowers the peak for a large file.
            drop(unpacked);
            let mut dataset = loaded.finish()?;
            if let Some((declared, columns)) = described {
                nodes::attach(&mut dataset, declared, columns)?;
            }
            dataset
        }
    };
    progress.finish()?;
    Ok(dataset)
}
