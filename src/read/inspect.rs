//! What the reader makes of a file, for showing and correcting, even when reading fails.

use super::options::{Delimiter, ReadOptions};
use super::roles::Roles;
use super::table::{Format, Grid};
use super::{decode, formats, load, unpack};
use crate::error::{Error, Result};
use crate::network::Note;
use serde::Serialize;

const PREVIEW_ROWS: usize = 10;
const PREVIEW_COLUMNS: usize = 100;

/// A file's format, first rows and column roles. Each is given as far as it could be worked out.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Inspection {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delimiter: Option<Delimiter>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<Vec<String>>,
    /// The first ten rows below the header.
    pub rows: Vec<Vec<String>>,
    /// The roles chosen, in the form that the `columns` option takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<Roles>,
    pub notes: Vec<Note>,
    /// Why the file cannot be read with these options, if it cannot.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Problem"))]
    pub error: Option<Error>,
}

impl Inspection {
    /// Inspects a file's bytes.
    pub fn of(bytes: &[u8], options: &ReadOptions) -> Self {
        let inspected = unpack::content(bytes).and_then(|bytes| {
            Ok(Self::of_text(
                &decode::text(&bytes, options.encoding.as_deref())?,
                options,
            ))
        });
        inspected.unwrap_or_else(|error| Self {
            error: Some(error),
            ..Self::default()
        })
    }

    /// Inspects text that is already decoded.
    pub fn of_text(text: &str, options: &ReadOptions) -> Self {
        let mut inspection = Self::default();
        inspection.error = inspection.fill(text, options).err();
        if inspection.format.is_none() && options.header.is_none() {
            // The doubt may be about the header, and the rows are what settles it.
            _ = inspection.preview(
                text,
                &ReadOptions {
                    header: Some(false),
                    ..options.clone()
                },
            );
        }
        inspection
    }

    fn preview<'a>(
        &mut self,
        text: &'a str,
        options: &ReadOptions,
    ) -> Result<super::table::Table<'a>> {
        let table = formats::table(text, options)?;
        (self.format, self.delimiter, self.header) =
            (Some(table.format), table.delimiter, table.header.clone());
        let cells = |row: Vec<&str>| {
            row.into_iter()
                .take(table.width.clamp(1, PREVIEW_COLUMNS))
                .map(|cell| cell.chars().take(200).collect())
                .collect()
        };
        self.rows = Grid::sample(&*table.rows, PREVIEW_ROWS)?
            .to_rows()
            .into_iter()
            .map(cells)
            .collect();
        Ok(table)
    }

    fn fill(&mut self, text: &str, options: &ReadOptions) -> Result<()> {
        let table = self.preview(text, options)?;
        let choice = load::choose(&table, options)?;
        (self.columns, self.notes) = (Some(choice.roles), choice.notes.clone());
        self.notes = load::rows(&table, choice, options)?.notes();
        Ok(())
    }
}
