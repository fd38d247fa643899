//! Collects a sheet's cells, and writes them as comma-separated text.

use crate::error::Result;
use crate::limits::check_size;
use crate::read::unpack::Zip;
use crate::sort::Arrange;
use std::ops::Range;

/// The largest sheet of a spreadsheet program.
const MOST_ROWS: usize = 1 << 20;
const MOST_COLUMNS: usize = 1 << 14;

/// An XML part of a workbook.
pub fn part(zip: &Zip, path: &str) -> Result<String> {
    Ok(crate::read::decode::text(&zip.read(path)?, None)?.into_owned())
}

/// Where a cell is, and where its text starts and ends.
#[derive(Clone, Copy)]
struct Cell {
    row: u32,
    column: u32,
    start: u32,
    end: u32,
}

/// A block of cells. Rows and columns count from 0.
pub struct Area {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

#[derive(Default)]
pub struct Sheet {
    /// Row by row, and left to right.
    cells: Vec<Cell>,
    text: String,
    /// Merged cells, which hold the value of their first throughout.
    pub merged: Vec<Area>,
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
        let start = self.text.len() as u32;
        if value.contains([',', '"', '\n', '\r']) {
            self.text += &format!("\"{}\"", value.replace('"', "\"\""));
        } else {
            self.text += value;
        }
        self.cells.push(Cell {
            row: row as u32,
            column: column as u32,
            start,
            end: self.text.len() as u32,
        });
        check_size(self.text.len() + size_of::<Cell>() * self.cells.len())
    }

    pub fn clear(&mut self, area: &Area) {
        self.cells.retain(|cell| {
            !area.rows.contains(&(cell.row as usize))
                || !area.columns.contains(&(cell.column as usize))
        });
    }

    /// Copies the value of each merged area to all its cells, and returns the size of all cells' text.
    fn fill_merged(&mut self) -> Result<usize> {
        let place = |cell: &Cell| (cell.row as usize, cell.column as usize);
        let mut size = self.text.len();
        let mut copies = Vec::new();
        for Area { rows, columns } in &self.merged {
            let Ok(at) = self
                .cells
                .binary_search_by_key(&(rows.start, columns.start), place)
            else {
                continue;
            };
            let first = self.cells[at];
            let is_beside = |other: usize| {
                self.cells
                    .get(other)
                    .is_some_and(|cell| cell.row == first.row)
            };
            // A title is merged across the table, and stays one cell.
            if !is_beside(at.wrapping_sub(1)) && !is_beside(at + 1) {
                continue;
            }
            let columns = columns.start..columns.end.clamp(columns.start + 1, MOST_COLUMNS);
            for row in rows.start..rows.end.min(MOST_ROWS) {
                for column in columns.clone() {
                    copies.push(Cell {
                        row: row as u32,
                        column: column as u32,
                        ..first
                    });
                    size += (first.end - first.start) as usize;
                }
                check_size(size + size_of::<Cell>() * (self.cells.len() + copies.len()))?;
            }
        }
        if !copies.is_empty() {
            self.cells.extend(copies);
            self.cells.arrange_by_key(|cell| (place(cell), cell.start));
            self.cells.dedup_by_key(|cell| place(cell));
        }
        Ok(size)
    }

    /// Empty columns at the left are left out, and every filled row is as wide as the widest.
    pub fn finish(mut self) -> Result<String> {
        let size = self.fill_merged()?;
        let columns = self.cells.iter().map(|cell| cell.column as usize);
        let left = columns.clone().min().unwrap_or(0);
        let right = columns.max().unwrap_or(0);
        let rows = self.cells.chunk_by(|a, b| a.row == b.row);
        check_size(size.saturating_add(rows.clone().count().saturating_mul(right - left + 1)))?;

        let mut out = String::new();
        let mut line = 0;

        for cells in rows {
            out += &"\n".repeat(cells[0].row as usize - line);
            line = cells[0].row as usize;
            let mut column = left;
            for cell in cells {
                out += &",".repeat(cell.column as usize - column);
                out += &self.text[cell.start as usize..cell.end as usize];
                column = cell.column as usize;
            }
            out += &",".repeat(right - column);
        }
        Ok(out)
    }
}
