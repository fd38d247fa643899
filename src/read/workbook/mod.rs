//! Workbooks. A sheet is turned into comma-separated text, and then read like any other table.
//!
//! `calamine` would add about 170 KB to the gzipped WebAssembly, and holds an `.ods` sheet as a
//! dense grid of up to 100 million cells. This stands on the zip and XML libraries that are here anyway.

mod ods;
mod relationships;
mod sheet;
mod xlsx;

use super::unpack::{XLSX_PART, Zip};
use crate::error::Result;

pub(super) enum Workbook<'a> {
    Xlsx(xlsx::Xlsx<'a>),
    Ods(ods::Ods),
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let zip = Zip::open(bytes)?;
        crate::limits::check_size(zip.xml_size())?;
        crate::memory::make_room(2.0 * zip.xml_size() as f64)?;
        let workbook = if zip.has(XLSX_PART) {
            Self::Xlsx(xlsx::Xlsx::open(zip)?)
        } else {
            Self::Ods(ods::Ods::open(&zip)?)
        };
        if workbook.names().is_empty() {
            fail!(
                InvalidInput,
                "This document has no sheets. Save the links as CSV, and use that."
            );
        }
        Ok(workbook)
    }

    pub fn names(&self) -> &[String] {
        match self {
            Self::Xlsx(workbook) => &workbook.names,
            Self::Ods(workbook) => &workbook.names,
        }
    }

    pub fn is_hidden(&self, sheet: usize) -> bool {
        match self {
            Self::Xlsx(workbook) => workbook.hidden[sheet],
            Self::Ods(workbook) => workbook.hidden[sheet],
        }
    }

    /// A sheet as text, or at least its first `rows`. Each row is on the line of its own number.
    pub fn text(&self, sheet: usize, rows: usize) -> Result<String> {
        match self {
            Self::Xlsx(workbook) => workbook.text(sheet, rows),
            Self::Ods(workbook) => Ok(workbook.sheets[sheet].clone()),
        }
    }
}
