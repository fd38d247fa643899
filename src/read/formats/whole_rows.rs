//! Reads lines that hold only whole numbers, eight digits at a time.

use crate::read::EXACT_DIGITS;
use crate::read::table::BLOCK_ROWS;
use wide::{CmpGt, CmpLt, i8x16};

/// A word with the same byte in each of its eight places.
const fn each(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

const POWERS_OF_TEN: [u64; 8] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000];

/// How many bytes are searched for the ends of cells at once.
const WINDOW: usize = 32;

/// A bit for each byte that is no digit.
#[inline(always)]
fn non_digits(bytes: &[u8; WINDOW]) -> u64 {
    const ZEROS: i8x16 = i8x16::new([b'0' as i8; 16]);
    const NINES: i8x16 = i8x16::new([b'9' as i8; 16]);
    let [low, high]: [i8x16; 2] = bytemuck::pod_read_unaligned(bytes);
    let bits = |half: i8x16| (half.cmp_lt(ZEROS) | half.cmp_gt(NINES)).move_mask() as u64;
    bits(low) | bits(high) << 16
}

/// The number that the first `count` of eight bytes spell, which are digits.
#[inline(always)]
fn value_of(bytes: &[u8; 8], count: usize) -> u64 {
    let digits = (u64::from_le_bytes(*bytes) ^ each(b'0')) << (64 - 8 * count);
    // Neighbours are joined into twos, then fours, then all eight.
    let twos = (digits.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(1 + (10_000 << 32)) >> 32
}

/// Fills `row` from the line at `at`, and returns where the next line starts.
#[inline(always)]
fn read_line(text: &[u8], mut at: usize, separator: u8, row: &mut [u64]) -> Option<usize> {
    let mut mark = separator;
    let mut ends = 0;
    for cell in row {
        let bytes: &[u8; WINDOW] = text.get(at..)?.first_chunk()?;
        if ends == 0 {
            ends = non_digits(bytes);
        }
        let length = ends.trailing_zeros() as usize;
        let is_padded = (bytes[0] == b'0') & (length > 1);
        if (mark != separator) | is_padded | !(1..=EXACT_DIGITS).contains(&length) {
            return None;
        }
        let (eights, _) = bytes.as_chunks::<8>();
        *cell = match length {
            ..=8 => value_of(&eights[0], length),
            _ => {
                value_of(&eights[0], 8) * POWERS_OF_TEN[length % 8]
                    + value_of(&eights[1], length - 8)
            }
        };
        mark = bytes[length % WINDOW];
        at += length + 1;
        ends >>= length + 1;
    }
    match mark {
        b'\n' => Some(at),
        b'\r' if text.get(at) == Some(&b'\n') => Some(at + 1),
        _ => None,
    }
}

/// Room for the cells of a block of rows.
pub(super) struct WholeRows {
    width: usize,
    cells: Vec<u64>,
}

impl WholeRows {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            cells: vec![0; BLOCK_ROWS * width],
        }
    }

    /// The cells of as many of the first lines as are such and fit, and their length in bytes. The
    /// last few bytes of a text are never taken.
    #[inline(never)]
    pub fn read(&mut self, text: &str, separator: u8) -> (&[u64], usize) {
        let mut at = 0;
        let mut filled = 0;
        for row in self.cells.chunks_exact_mut(self.width) {
            let Some(next) = read_line(text.as_bytes(), at, separator, row) else {
                break;
            };
            at = next;
            filled += row.len();
        }
        (&self.cells[..filled], at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<u64> {
        let text = format!("{text}{:32}", "");
        WholeRows::new(2).read(&text, b',').0.to_vec()
    }

    #[test]
    fn numbers_of_every_length_are_read() {
        for length in 1..=15 {
            let digits = &"908172635445362"[..length];
            let wanted = [digits.parse().unwrap(), 0];
            assert_eq!(read(&format!("{digits},0\r\n")), wanted);
        }
    }

    #[test]
    fn it_stops_at_any_other_line() {
        let odd = [
            "07,1", "1", "1,2,3", "1,", ",1", "-1,2", "1,2.5", "1, 2", "1,2é", "1:,2", "/,1",
        ];
        for line in odd.into_iter().chain(["1,1234567890123456", "1,2\r3,4"]) {
            assert_eq!(read(&format!("5,6\n{line}\n7,8\n")), [5, 6], "{line}");
        }
    }
}
