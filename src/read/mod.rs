//! Files and arrays to networks.
//!
//! Bytes are unpacked and decoded. Each of the [`formats`] becomes a [`table::Table`] of text
//! [`cells`], whose [`meaning`] is worked out, and one loader does the rest.

mod cells;
mod decode;
mod filter;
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
pub(crate) use meaning::words::noun_for_sources;
pub use source::Input;
pub use table::Format;

use crate::error::Result;
use crate::network::{Dataset, Shape, Side};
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
            let mut display_names = Vec::new();
            let mut load = |table: &table::Table| {
                display_names.clone_from(&table.declared.display_names);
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
                    None,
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
            if !display_names.is_empty() {
                nodes::label(&mut dataset, display_names);
            }
            dataset
        }
    };
    check_numbers_as_names(input, &|name| has_node(&dataset, name))?;
    progress.finish()?;
    Ok(dataset)
}

/// Reads links that are to be added to a network of the given shape.
pub(crate) fn read_added(json: &str, options: &ReadOptions, shape: &Shape) -> Result<Dataset> {
    let mut load = |table: &table::Table| {
        let mut options = options.clone();
        if options.columns.is_none() {
            let guess = || Ok(load::study(table, &options)?.roles);
            options.columns = meaning::remembered::columns(table, shape, &guess)?;
        }
        load::load(
            table,
            &load::study(table, &options)?,
            &options,
            shape.ratings,
            &Progress::default(),
        )
    };
    let added = source::Unpacked::Links(json)
        .with_table(options, &mut load)?
        .finish()?;
    check_numbers_as_names(Input::Links(json), &|name| has_node(&added, name))?;
    Ok(added)
}

fn has_node(dataset: &Dataset, name: &str) -> bool {
    dataset
        .find(name, Side::Source)
        .or(dataset.find(name, Side::Target))
        .is_some()
}

/// Refuses a program's own data if a node is named by a number that JavaScript may have rounded.
fn check_numbers_as_names(input: Input, is_node: &dyn Fn(&str) -> bool) -> Result<()> {
    let (Input::Links(json) | Input::Records(json)) = input else {
        return Ok(());
    };
    match formats::json::bare_values(json).find(|value| is_unsafe_integer(value) && is_node(value))
    {
        Some(number) => fail!(InvalidInput, "The node {number} {UNSAFE_INTEGER}."),
        None => Ok(()),
    }
}

/// Follows a number in a message.
pub(crate) const UNSAFE_INTEGER: &str = "is a number past 2^53, where JavaScript rounds different ids to one. Pass such ids as text or as a BigInt";

/// Whether a number is past JavaScript's `Number.MAX_SAFE_INTEGER`.
pub(crate) fn is_unsafe_integer(number: &str) -> bool {
    const FIRST_UNSAFE: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let may_be = number.len() > EXACT_DIGITS || number.contains('e');
    may_be
        && number
            .parse::<f64>()
            .is_ok_and(|value| value.abs() >= FIRST_UNSAFE)
}
