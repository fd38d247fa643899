//! From what a caller hands over to a table.

use super::options::{Column, Liked, ReadOptions};
use super::table::Table;
use super::unpack::{self, Content};
use super::workbook::Workbook;
use super::{Packed, decode, formats, load};
use crate::error::{ErrorCode, Result, quoted};
use crate::network::{Dataset, Note};
use crate::store;
use serde_json::json;

/// What can be read.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// A file of any supported format.
    Bytes(&'a [u8]),
    /// A file that is already decoded.
    Text(&'a str),
    /// A program's own links as JSON. A tuple is `[source, target, time?, weight?]`.
    Links(&'a str),
    /// The same for many plain rows, at less cost.
    Packed(&'a Packed<'a>),
    /// A program's own records of nodes, as JSON.
    Records(&'a str),
}

/// Where this is false, the compiler leaves out every file format.
const HAS_READERS: bool = cfg!(feature = "readers");

fn no_readers() -> crate::Error {
    error!(
        InvalidInput,
        "linkcast/slim reads no files but saved networks. Pass links to fromLinks and records to addNodes, or import linkcast."
    )
}

type TableUser<'a, T> = dyn FnMut(&Table) -> Result<T> + 'a;

/// The one visible sheet that could hold links. If none could, the first that has anything.
fn sheet_of_links(workbook: &Workbook, options: &ReadOptions) -> Result<usize> {
    if workbook.names().len() == 1 {
        return Ok(0);
    }
    let mut question = error!(
        AmbiguousInput,
        "Several sheets of the workbook could hold the links. Choose one, or set sheet."
    );
    let mut fitting = Vec::new();
    let mut first_filled = None;
    for (sheet, name) in workbook.names().iter().enumerate() {
        if workbook.is_hidden(sheet) {
            continue;
        }
        let text = workbook.text(sheet, super::table::SAMPLE_ROWS)?;
        let studied = formats::sheet(&text, options)
            .and_then(|table| load::study(&table, options).map(|_| ()));
        let code = studied.err().map(|failure| failure.code);
        if code != Some(ErrorCode::EmptyInput) {
            first_filled.get_or_insert(sheet);
        }
        if text.contains(',') && matches!(code, None | Some(ErrorCode::AmbiguousInput)) {
            let first_row = text
                .lines()
                .find(|line| !line.is_empty())
                .unwrap_or_default();
            let label = format!(
                "Sheet {}, which starts {}",
                quoted(name),
                quoted(first_row.trim_end_matches(','))
            );
            question = question.choice(label, json!({ "sheet": name }));
            fitting.push(sheet);
        }
    }
    match fitting[..] {
        [] => Ok(first_filled.unwrap_or(0)),
        [only] => Ok(only),
        _ => Err(question),
    }
}

fn with_sheet<T>(
    workbook: &Workbook,
    options: &ReadOptions,
    use_table: &mut TableUser<T>,
) -> Result<T> {
    let names = workbook.names();
    let sheet = match &options.sheet {
        None => Some(sheet_of_links(workbook, options)?),
        Some(Column::Position(position)) => {
            Some(*position).filter(|&position| position < names.len())
        }
        Some(Column::Header(wanted)) => names
            .iter()
            .position(|name| name.to_lowercase() == wanted.to_lowercase()),
    };
    let Some(sheet) = sheet else {
        let names: Vec<String> = names.iter().map(|name| quoted(name)).collect();
        fail!(
            InvalidOption,
            "Option sheet names no sheet of the workbook. It has {}.",
            names.join(", ")
        );
    };
    let text = workbook.text(sheet, usize::MAX)?;
    let mut table = formats::sheet(&text, options)?;
    if names.len() > 1 && options.sheet.is_none() {
        table.notes.push(Note::new(
            "sheet",
            format!(
                "Read sheet {}, the only one that looks like links.",
                quoted(&names[sheet])
            ),
        ));
    }
    use_table(&table)
}

/// A saved network is what it was saved as.
pub(super) fn open_saved(bytes: &[u8], options: &ReadOptions) -> Result<Dataset> {
    let dataset = store::open(bytes)?;
    let has_sides = dataset.shape.sides.is_some();
    let reinterprets = options.types == Some(false) && !dataset.types().is_empty()
        || options.goal.is_some()
        || options.returns
        || options
            .liked
            .is_some_and(|liked| liked != Liked::No || dataset.shape.ratings.is_some());
    if reinterprets {
        fail!(
            InvalidOption,
            "A saved network keeps the types and the goal that it was saved with. Leave out types, goal, liked and returns."
        );
    }
    if options.is_directed() && !dataset.shape.directed
        || options.bipartite.is_some_and(|asked| asked != has_sides)
    {
        fail!(
            InvalidOption,
            "A saved network keeps the kind that it was saved as. Leave out directed and bipartite."
        );
    }
    Ok(dataset)
}

fn from_code(mut table: Table) -> Table {
    table.declared.is_from_code = true;
    if table.header.is_none() {
        table.name_columns(&["source", "target", "time", "weight"]);
        table.declared.is_tuples = true;
    }
    table
}

/// An input without its wrappings.
pub(super) enum Unpacked<'a> {
    File(Content<'a>),
    Text(&'a str),
    Links(&'a str),
    Packed(&'a Packed<'a>),
    Records(&'a str),
}

impl<'a> Unpacked<'a> {
    pub fn of(input: Input<'a>, options: &ReadOptions) -> Result<Self> {
        Ok(match input {
            Input::Bytes(bytes) if !HAS_READERS => {
                Self::File(Content::Text(unpack::without_gzip(bytes)?))
            }
            Input::Bytes(bytes) => Self::File(unpack::content(bytes, options.file.as_deref())?),
            Input::Text(text) => Self::Text(text),
            Input::Links(json) => Self::Links(json),
            Input::Packed(rows) => Self::Packed(rows),
            Input::Records(json) => Self::Records(json),
        })
    }

    /// Its bytes, if it is a saved network.
    pub fn saved(&self) -> Option<&[u8]> {
        match self {
            Self::File(Content::Text(bytes)) if store::is_saved(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// 0 unless it is a workbook.
    pub fn sheet_count(&self) -> Result<usize> {
        match self {
            Self::File(Content::Workbook(bytes)) if HAS_READERS => {
                Ok(Workbook::open(bytes)?.names().len())
            }
            _ => Ok(0),
        }
    }

    pub fn with_table<T>(&self, options: &ReadOptions, use_table: &mut TableUser<T>) -> Result<T> {
        match self {
            Self::File(_) | Self::Text(_) if !HAS_READERS => Err(no_readers()),
            Self::File(Content::Workbook(bytes)) => {
                with_sheet(&Workbook::open(bytes)?, options, use_table)
            }
            Self::File(Content::Text(bytes)) => {
                Unpacked::Text(&decode::text(bytes, options.encoding.as_deref())?)
                    .with_table(options, use_table)
            }
            Self::Text(text) => {
                decode::make_room(text)?;
                if text.starts_with(['\u{89}', '\u{fffd}', '‰'])
                    && text.chars().skip(1).take(8).eq("Linkcast".chars())
                {
                    fail!(
                        InvalidInput,
                        "This is a saved network that was turned into text, which spoils it. Pass its bytes."
                    );
                }
                let text = formats::json::without_nan(text.trim_start_matches('\u{feff}'));
                use_table(&formats::table(&text, options)?)
            }
            Self::Links(json) => {
                decode::make_room(json)?;
                use_table(&from_code(formats::json::table(json)?))
            }
            Self::Records(json) => {
                decode::make_room(json)?;
                use_table(&formats::json::table(json)?)
            }
            Self::Packed(rows) => use_table(&from_code(formats::packed::table(rows)?)),
        }
    }
}
