//! From what a caller hands over to a table.

use super::options::{Column, ReadOptions};
use super::table::Table;
use super::unpack::{self, Content};
use super::workbook::Workbook;
use super::{decode, formats, load};
use crate::error::{ErrorCode, Result, quoted};
use crate::network::Note;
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
}

type Use<'a, T> = dyn FnMut(&Table) -> Result<T> + 'a;

/// The one sheet that could hold links. If none could, the first that has anything.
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
        let text = workbook.text(sheet, super::table::SAMPLE_ROWS)?;
        let studied = formats::sheet(&text, options)
            .and_then(|table| load::study(&table, options).map(|_| ()));
        let code = studied.err().map(|failure| failure.code);
        if code != Some(ErrorCode::EmptyInput) {
            first_filled.get_or_insert(sheet);
        }
        if matches!(code, None | Some(ErrorCode::AmbiguousInput)) {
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

fn with_sheet<T>(workbook: &Workbook, options: &ReadOptions, use_table: &mut Use<T>) -> Result<T> {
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

pub(super) fn with_table<T>(
    input: Input,
    options: &ReadOptions,
    use_table: &mut Use<T>,
) -> Result<T> {
    match input {
        Input::Bytes(bytes) => match unpack::content(bytes, options.file.as_deref())? {
            Content::Workbook(bytes) => with_sheet(&Workbook::open(&bytes)?, options, use_table),
            Content::Text(bytes) => with_table(
                Input::Text(&decode::text(&bytes, options.encoding.as_deref())?),
                options,
                use_table,
            ),
        },
        Input::Text(text) => {
            decode::make_room(text)?;
            let text = formats::json::without_nan(text.trim_start_matches('\u{feff}'));
            use_table(&formats::table(&text, options)?)
        }
        Input::Links(json) => {
            decode::make_room(json)?;
            let mut table = formats::json::table(json)?;
            if table.header.is_none() {
                table.name_columns(&["source", "target", "time", "weight"]);
            }
            use_table(&table)
        }
    }
}
