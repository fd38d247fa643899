//! What the reader makes of a file, for showing and correcting, even when reading fails.

use super::load;
use super::meaning::roles::Roles;
use super::options::{Delimiter, Layout, ReadOptions};
use super::source::{Input, Unpacked, open_saved};
use super::table::{Format, Grid, Table};
use crate::error::{Error, Result};
use crate::network::Note;
use crate::progress::Progress;
use serde::Serialize;

const PREVIEW_ROWS: usize = 10;
const PREVIEW_COLUMNS: usize = 100;
const PREVIEW_CHARACTERS: usize = 200;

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
    /// Whether it is read as two sides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bipartite: Option<bool>,
    /// The attributes that the file gives its nodes, for the `attributes` option.
    pub attributes: Vec<String>,
    pub notes: Vec<Note>,
    /// Why the file cannot be read with these options, if it cannot.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Problem"))]
    pub error: Option<Error>,
}

impl Inspection {
    /// Inspects a file's bytes.
    pub fn of(bytes: &[u8], options: &ReadOptions) -> Self {
        Self::of_input(Input::Bytes(bytes), options)
    }

    /// Inspects text that is already decoded.
    pub fn of_text(text: &str, options: &ReadOptions) -> Self {
        Self::of_input(Input::Text(text), options)
    }

    fn of_input(input: Input, options: &ReadOptions) -> Self {
        let mut inspection = Self::default();
        let unpacked = match Unpacked::of(input, options) {
            Ok(unpacked) => unpacked,
            Err(error) => {
                return Self {
                    error: Some(error),
                    ..inspection
                };
            }
        };
        if let Some(bytes) = unpacked.saved() {
            let opened = open_saved(bytes, options);
            let bipartite = opened
                .as_ref()
                .ok()
                .map(|dataset| dataset.shape.sides.is_some());
            return Self {
                format: Some(Format::Saved),
                bipartite,
                error: opened.err(),
                ..inspection
            };
        }
        inspection.error = unpacked
            .with_table(options, &mut |table| inspection.fill(table, options))
            .err();
        if inspection.format.is_none() {
            // The doubt may be about the header or the layout, and the rows are what settles it.
            let plainly = ReadOptions {
                header: options.header.or(Some(false)),
                layout: Some(Layout::Links),
                ..options.clone()
            };
            _ = unpacked.with_table(&plainly, &mut |table| inspection.preview(table));
        }
        inspection
    }

    fn preview(&mut self, table: &Table) -> Result<()> {
        self.format = Some(table.format);
        self.delimiter = table.delimiter;
        self.header = table.header.clone();
        self.attributes = table.declared.attribute_names();
        for row in Grid::sample(&*table.rows, PREVIEW_ROWS)?.to_rows() {
            let cells = row.into_iter().take(table.width.clamp(1, PREVIEW_COLUMNS));
            self.rows.push(
                cells
                    .map(|cell| cell.chars().take(PREVIEW_CHARACTERS).collect())
                    .collect(),
            );
        }
        Ok(())
    }

    fn fill(&mut self, table: &Table, options: &ReadOptions) -> Result<()> {
        self.preview(table)?;
        let reading = load::study(table, options)?;
        self.columns = Some(reading.roles);
        self.notes = reading.notes.clone();
        let loaded = load::load(table, &reading, options, None, &Progress::default())?;
        self.bipartite = Some(loaded.is_bipartite());
        self.notes = loaded.notes;
        Ok(())
    }
}
