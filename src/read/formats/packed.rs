//! A program's own rows, handed over as numbers in place of JSON text.

use crate::error::Result;
use crate::network::check_event_count;
use crate::read::table::{
    BLOCK_ROWS, Format, Place, RowSource, Sink, Table, TextSink, Visitor, WHOLE_LIMIT,
};

/// Rows of equal width. A cell is a whole number or, as `i + 0.5`, the text at place `i`.
#[derive(serde::Deserialize)]
pub struct Packed<'a> {
    /// Without one, the columns are source, target, time and weight.
    pub header: Option<Vec<String>>,
    pub width: usize,
    pub texts: Vec<String>,
    #[serde(skip)]
    pub cells: &'a [f64],
}

/// Turns cells into `numbers`, and says whether all are whole and within [`WHOLE_LIMIT`].
#[inline(never)]
fn are_whole(cells: &[f64], numbers: &mut Vec<u64>) -> bool {
    numbers.clear();
    for &cell in cells {
        let whole = cell as i64;
        if whole as f64 != cell || whole as u64 >= WHOLE_LIMIT {
            return false;
        }
        numbers.push(whole as u64);
    }
    true
}

impl RowSource for &Packed<'_> {
    fn estimate(&self) -> usize {
        self.cells.len() / self.width
    }

    fn each(&self, visit: &mut Visitor) -> Result<()> {
        self.pour(&mut TextSink(visit))
    }

    fn pour(&self, sink: &mut dyn Sink) -> Result<()> {
        let mut digits = vec![itoa::Buffer::new(); BLOCK_ROWS * self.width];
        let mut numbers = Vec::new();
        let mut number = 0;
        for block in self.cells.chunks(BLOCK_ROWS * self.width) {
            if sink.numbers_width() == Some(self.width) && are_whole(block, &mut numbers) {
                sink.numbers(&numbers)?;
                number += block.len() / self.width;
                continue;
            }
            let mut cells: Vec<&str> = Vec::with_capacity(block.len());
            for (&cell, buffer) in block.iter().zip(&mut digits) {
                let whole = cell as i64;
                cells.push(match u32::try_from(whole) {
                    _ if whole as f64 != cell => {
                        self.texts.get(whole as usize).map_or("", |text| text)
                    }
                    Ok(small) => buffer.format(small),
                    Err(_) => buffer.format(whole),
                });
            }
            for row in cells.chunks_exact(self.width) {
                number += 1;
                if sink.row(Place::Item(number), Ok(row))?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

pub(in crate::read) fn table<'a>(packed: &'a Packed) -> Result<Table<'a>> {
    if packed.width == 0
        || packed
            .header
            .as_ref()
            .is_some_and(|header| header.len() != packed.width)
    {
        fail!(
            InvalidInput,
            "Packed rows need a width, and a heading for each column or for none."
        );
    }
    check_event_count(packed.cells.len() / packed.width)?;
    Ok(Table::new(
        Format::Json,
        packed.header.clone(),
        packed.width,
        packed,
    ))
}
