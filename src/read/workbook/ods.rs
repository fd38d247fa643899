//! OpenDocument's `.ods`.

use super::sheet::{Area, Sheet, part};
use crate::error::Result;
use crate::read::unpack::{ODS_PART, Zip};
use crate::read::xml::{self, Element};
use std::ops::ControlFlow;

#[derive(Default)]
pub struct Ods {
    pub names: Vec<String>,
    pub hidden: Vec<bool>,
    /// As text.
    pub sheets: Vec<String>,
}

/// The sheet that is being read.
#[derive(Default)]
struct SheetState {
    sheet: Sheet,
    row: usize,
    column: usize,
    /// The open row's filled cells, as `(first column, how many, value)`.
    filled: Vec<(usize, usize, String)>,
    paragraphs: Vec<String>,
}

fn repeats(element: &Element, attribute: &str) -> usize {
    element
        .get(attribute)
        .and_then(|count| count.parse().ok())
        .unwrap_or(1)
}

/// A cell's own value, where it has one apart from the text that it shows.
fn value(cell: &Element) -> Option<String> {
    // LibreOffice adds a second `value-type` to a formula that failed.
    if cell.has("value-type", "error") {
        return Some("#N/A".into());
    }
    if let Some(duration) = cell.get("time-value") {
        return Some(
            duration
                .trim_start_matches("PT")
                .trim_end_matches('S')
                .replace(['H', 'M'], ":"),
        );
    }
    let own = ["date-value", "boolean-value", "value"]
        .into_iter()
        .find_map(|name| cell.get(name))?;
    Some(own.strip_suffix(".0").unwrap_or(own).into())
}

impl SheetState {
    fn close_cell(&mut self, cell: &Element) {
        let shown = std::mem::take(&mut self.paragraphs).join(" ");
        let value = value(cell).unwrap_or(shown);
        let count = repeats(cell, "number-columns-repeated");
        let [height, width] =
            ["number-rows-spanned", "number-columns-spanned"].map(|span| repeats(cell, span));
        if height > 1 || width > 1 {
            self.sheet.merged.push(Area {
                rows: self.row..self.row.saturating_add(height),
                columns: self.column..self.column.saturating_add(width),
            });
        }
        if !value.trim().is_empty() {
            self.filled.push((self.column, count, value));
        }
        self.column = self.column.saturating_add(count);
    }

    fn close_row(&mut self, row: &Element) -> Result<()> {
        let end = self
            .row
            .saturating_add(repeats(row, "number-rows-repeated"));
        let filled = std::mem::take(&mut self.filled);
        for row in (self.row..end).take_while(|_| filled.iter().any(|cells| cells.1 > 0)) {
            for (first, count, value) in &filled {
                for column in *first..first.saturating_add(*count) {
                    self.sheet.put(row, column, value)?;
                }
            }
        }
        self.row = end;
        self.column = 0;
        Ok(())
    }
}

impl Ods {
    pub fn open(zip: &Zip) -> Result<Self> {
        let mut workbook = Self::default();
        let mut cursor = SheetState::default();
        let mut size = 0;
        let mut hiding_styles = foldhash::HashSet::default();
        xml::walk(&part(zip, ODS_PART)?, &mut |open, opening| {
            match open {
                _ if opening => {}
                [.., parent, element] if element.name == "p" && parent.name == "table-cell" => {
                    cursor.paragraphs.push(element.text.clone())
                }
                [.., element] if element.name.ends_with("table-cell") => cursor.close_cell(element),
                [.., style, element]
                    if element.name == "table-properties" && element.has("display", "false") =>
                {
                    hiding_styles.insert(style.owned("name"));
                }
                [.., element] if element.name == "table-row" => cursor.close_row(element)?,
                [.., parent, element]
                    if element.name == "table" && parent.name == "spreadsheet" =>
                {
                    let text = std::mem::take(&mut cursor).sheet.finish()?;
                    size += text.len();
                    crate::limits::check_size(size)?;
                    workbook.names.push(element.owned("name"));
                    workbook
                        .hidden
                        .push(hiding_styles.contains(&element.owned("style-name")));
                    workbook.sheets.push(text);
                }
                _ => {}
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(workbook)
    }
}
