//! Collects a sheet's cells, and writes them as comma-separated text.

use crate::error::Result;
use crate::limits::check_size;
use crate::read::unpack::Zip;

/// The largest sheet of a spreadsheet program.
const MOST_ROWS: usize = 1 << 20;
const MOST_COLUMNS: usize = 1 << 14;

/// An XML part of a workbook.
pub fn part(zip: &Zip, path: &str) -> Result<String> {
    Ok(crate::read::decode::text(&zip.read(path)?, None)?.into_owned())
}

/// Where a cell is, and where its text ends.
struct Cell {
    row: u32,
    column: u32,
    end: u32,
}

#[derive(Default)]
pub struct Sheet {
    /// Row by row, and left to right.
    cells: Vec<Cell>,
    text: String,
}

impl Sheet {
    /// Rows and columns count from 0. A cell that is empty, or out of order, is left out.
    pub fn put(&mut self, row: usize, column: usize, value: &str) -> Result<()> {
        let value = value.trim();
        let is_in_order = self
            .cells
            .last()
            .is_none_or(|last| (last.row as usize, last.column as usize) < (row, column));
        if value.is_empty() {
            return Ok(());
        }
        if !is_in_order || row >= MOST_ROWS || column >= MOST_COLUMNS {
            fail!(
                InvalidInput,
                "The workbook has a cell out of place, so it is damaged. Save it again."
            );
        }
        if value.contains([',', '"', '\n', '\r']) {
            self.text += &format!("\"{}\"", value.replace('"', "\"\""));
        } else {
            self.text += value;
        }
        self.cells.push(Cell {
            row: row as u32,
            column: column as u32,
            end: self.text.len() as u32,
        });
        check_size(self.text.len() + size_of::<Cell>() * self.cells.len())
    }

    /// Empty columns at the left are left out, and every filled row is as wide as the widest.
    pub fn finish(self) -> Result<String> {
        let columns = self.cells.iter().map(|cell| cell.column as usize);
        let left = columns.clone().min().unwrap_or(0);
        let right = columns.max().unwrap_or(0);
        let rows = self.cells.chunk_by(|a, b| a.row == b.row);
        check_size(
            self.text
                .len()
                .saturating_add(rows.clone().count().saturating_mul(right - left + 1)),
        )?;

        let mut out = String::new();
        let mut line = 0;
        let mut start = 0;
        for cells in rows {
            out += &"\n".repeat(cells[0].row as usize - line);
            line = cells[0].row as usize;
            let mut column = left;
            for cell in cells {
                out += &",".repeat(cell.column as usize - column);
                out += &self.text[start..cell.end as usize];
                column = cell.column as usize;
                start = cell.end as usize;
            }
            out += &",".repeat(right - column);
        }
        Ok(out)
    }
}
