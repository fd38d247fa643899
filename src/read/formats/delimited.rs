//! Splits delimited text into rows of trimmed cells, leaving out comments and empty rows.
//! Quoted cells are unescaped by `csv-core`. It does not split rows here: it knows no runs of blanks,
//! no blanks before a quote and no line numbers, and it copies every cell where these borrow them.

use super::whole_rows::WholeRows;
use crate::error::Result;
use crate::limits;
use crate::read::lines::{check_line, line_count, split_line};
use crate::read::options::Delimiter;
use crate::read::table::{Place, RowSource, Sink, TextSink, Visitor};
use csv_core::ReadFieldResult;

/// Which lines that start with `#` or `%` are comments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Comments {
    All,
    /// Only those in which a blank or nothing follows the mark: labels start with it too.
    Spaced,
    None,
}

impl Comments {
    #[inline]
    pub fn covers(self, line: &str) -> bool {
        let Some(rest) = line.trim_ascii_start().strip_prefix(['#', '%']) else {
            return false;
        };
        self == Self::All
            || self == Self::Spaced
                && rest
                    .chars()
                    .next()
                    .is_none_or(|next| " \t#%".contains(next))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Delimited<'a> {
    pub text: &'a str,
    pub delimiter: Delimiter,
    pub comments: Comments,
    /// Rows up to this line are titles and the header.
    pub after_line: usize,
}

impl Delimiter {
    fn byte(self) -> u8 {
        match self {
            Self::Tab => b'\t',
            Self::Semicolon => b';',
            Self::Bar => b'|',
            Self::Comma => b',',
            Self::Blanks => b' ',
            Self::Colons => b':',
        }
    }
}

/// Splits the first line of `text` in one pass, and returns what follows it, if the line is as bare
/// as those of large files are: ASCII cells, none empty, without blanks, quotes or comment marks.
#[inline]
fn split_bare<'a>(text: &'a str, separator: u8, cells: &mut Vec<&'a str>) -> Option<&'a str> {
    let mut start = 0;
    for (at, &byte) in text.as_bytes()[..text.len().min(limits::LINE)]
        .iter()
        .enumerate()
    {
        if (b'&'..=b'z').contains(&byte) && byte != separator {
            continue;
        }
        if at == start || !(byte == separator || byte == b'\n' || byte == b'\r') {
            return None;
        }
        cells.push(&text[start..at]);
        start = at + 1;
        if byte != separator {
            let windows = byte == b'\r' && text.as_bytes().get(start) == Some(&b'\n');
            return Some(&text[start + usize::from(windows)..]);
        }
    }
    None
}

/// Splits a line that has no quotes.
#[inline]
fn split_plain<'a>(line: &'a str, delimiter: Delimiter, cells: &mut Vec<&'a str>) {
    if delimiter == Delimiter::Colons {
        return cells.extend(line.split("::").map(str::trim));
    }
    if delimiter != Delimiter::Blanks {
        let mut start = 0;
        for (end, _) in line
            .bytes()
            .enumerate()
            .filter(|&(_, byte)| byte == delimiter.byte())
        {
            cells.push(line[start..end].trim());
            start = end + 1;
        }
        return cells.push(line[start..].trim());
    }
    for cell in line.split_ascii_whitespace() {
        match cell.as_bytes() {
            // A comment runs to the end of the line.
            [b'#'] if cells.len() >= 2 => break,
            [first, .., last] if first.is_ascii() && last.is_ascii() => cells.push(cell),
            _ => cells.push(cell.trim()),
        }
    }
}

/// Splits a line whose quotes do no more than enclose whole cells, as R and many databases write
/// every name. Returns whether it is one.
fn split_enclosed<'a>(mut line: &'a str, separator: u8, cells: &mut Vec<&'a str>) -> bool {
    cells.clear();
    loop {
        let is_quoted = line.starts_with('"');
        let inside = &line[usize::from(is_quoted)..];
        let ends_cell = |byte: u8| byte == b'"' || !is_quoted && byte == separator;
        let end = inside.bytes().position(ends_cell);
        let (cell, rest) = inside.split_at(end.unwrap_or(inside.len()));
        // Between blanks, a run of them or a tab is a separator too.
        let is_gap = separator == b' ' && (cell.trim().is_empty() || cell.contains('\t'));
        if is_quoted && end.is_none() || !is_quoted && is_gap {
            return false;
        }
        cells.push(cell.trim());
        let rest = &rest[usize::from(is_quoted)..];
        match rest.as_bytes().first() {
            None => return true,
            Some(&byte) if byte == separator => line = &rest[1..],
            Some(_) => return false,
        }
    }
}

/// Splits rows that have quotes, which may span lines.
pub(super) struct Unquoter {
    reader: csv_core::Reader,
    delimiter: Delimiter,
    buffer: Vec<u8>,
}

impl Unquoter {
    pub fn new(delimiter: Delimiter) -> Self {
        Self {
            reader: csv_core::ReaderBuilder::new()
                .delimiter(delimiter.byte())
                .build(),
            delimiter,
            buffer: Vec::new(),
        }
    }

    /// The cell that opens `text` with a quote, and the text from its closing quote on.
    fn quoted_cell<'a>(&mut self, text: &'a str) -> Result<(String, &'a str)> {
        // The cell ends at the first quote that is not one of a doubled pair.
        let window = &text.as_bytes()[..text.len().min(limits::LINE)];
        let mut quotes = memchr::memchr_iter(b'"', window).skip(1);
        let end = loop {
            match quotes.next() {
                Some(quote) if window.get(quote + 1) == Some(&b'"') => _ = quotes.next(),
                Some(quote) => break quote + 1,
                None => fail!(
                    InvalidInput,
                    "A quote opens here and never closes. Close it, or check that the file is whole."
                ),
            }
        };
        self.buffer.resize(end, 0);
        self.reader.reset();
        let (ReadFieldResult::InputEmpty, _, written) =
            self.reader.read_field(&window[..end], &mut self.buffer)
        else {
            fail!(
                InvalidInput,
                "A quoted cell cannot be read. Check its quotes."
            );
        };
        Ok((
            String::from_utf8_lossy(&self.buffer[..written]).into_owned(),
            &text[end..],
        ))
    }

    /// The first row of `text`, and what follows it.
    pub fn row<'a>(&mut self, mut text: &'a str) -> Result<(Vec<String>, &'a str)> {
        let (separator, blanks) = (
            char::from(self.delimiter.byte()),
            self.delimiter == Delimiter::Blanks,
        );
        let ends_cell = |c: char| c == separator || c == '\n' || c == '\r' || blanks && c == '\t';
        let mut cells = Vec::new();
        loop {
            text = text.trim_start_matches(|c: char| {
                c.is_whitespace() && (!ends_cell(c) || blanks && " \t".contains(c))
            });
            let (quoted, rest) = match text.starts_with('"') {
                true => self
                    .quoted_cell(text)
                    .map(|(cell, rest)| (Some(cell), rest))?,
                false => (None, text),
            };
            let (plain, rest) = rest.split_at(rest.find(ends_cell).unwrap_or(rest.len()));
            match (quoted, plain.trim()) {
                (Some(cell), "") => cells.push(cell.trim().to_owned()),
                (Some(cell), _) if cell.contains(['\n', '\r']) => {
                    fail!(
                        InvalidInput,
                        "A quote opens here and closes in the middle of a later cell. Close it on this row."
                    )
                }
                // Quotes that cover only part of a cell belong to its text: "Weird Al" Yankovic.
                (Some(_), _) => cells.push(text[..text.len() - rest.len()].trim().to_owned()),
                (None, "") if blanks => {}
                (None, plain) => cells.push(plain.to_owned()),
            }
            if rest.is_empty() || rest.starts_with(['\n', '\r']) {
                return Ok((cells, split_line(rest).1));
            }
            text = &rest[1..];
        }
    }
}

impl RowSource for Delimited<'_> {
    fn estimate(&self) -> usize {
        /// The lines of this many bytes are taken to be typical.
        const TYPICAL: usize = 1 << 16;
        let start = &self.text.as_bytes()[..self.text.len().min(TYPICAL)];
        let lines = memchr::memchr_iter(b'\n', start)
            .count()
            .max(memchr::memchr_iter(b'\r', start).count());
        let lines = lines as f64 * self.text.len() as f64 / start.len().max(1) as f64;
        (lines as usize).min(self.text.len() / "a b\n".len())
    }

    fn each(&self, visit: &mut Visitor) -> Result<()> {
        self.pour(&mut TextSink(visit))
    }

    fn pour(&self, sink: &mut dyn Sink) -> Result<()> {
        let numbers_width = sink
            .numbers_width()
            .filter(|_| self.delimiter != Delimiter::Colons);
        let mut whole_rows = numbers_width.map(|width| (width, WholeRows::new(width)));
        let mut unquoter = Unquoter::new(self.delimiter);
        let (mut text, mut next_line, mut cells) = (self.text, 1, Vec::new());
        let mut next_quote = 0;
        let separator = self.delimiter.byte();
        while !text.is_empty() {
            let blank_lines = text.bytes().take_while(|&byte| byte == b'\n').count();
            (text, next_line) = (&text[blank_lines..], next_line + blank_lines);
            if let Some((width, rows)) = &mut whole_rows
                && next_line > self.after_line
                && text.starts_with(|first: char| first.is_ascii_digit())
                && sink.numbers_width().is_some()
                && let (numbers, length @ 1..) = rows.read(text, separator)
            {
                sink.numbers(numbers)?;
                (text, next_line) = (&text[length..], next_line + numbers.len() / *width);
                continue;
            }
            cells.clear();
            if next_line > self.after_line
                && self.delimiter != Delimiter::Colons
                && let Some(rest) = split_bare(text, separator, &mut cells)
            {
                if sink.row(Place::Line(next_line), Ok(&cells))?.is_break() {
                    break;
                }
                (text, next_line) = (rest, next_line + 1);
                continue;
            }
            let (start, (line, rest), number) = (text, split_line(text), next_line);
            (text, next_line) = (rest, number + 1);
            check_line(line).map_err(|failure| failure.at_line(number))?;
            if number <= self.after_line || self.comments.covers(line) {
                continue;
            }
            let offset = self.text.len() - start.len();
            if next_quote <= offset {
                next_quote = offset + memchr::memchr(b'"', start.as_bytes()).unwrap_or(start.len());
            }
            let mut emit = |cells: &[&str]| match cells.iter().all(|cell| cell.is_empty()) {
                true => Ok(std::ops::ControlFlow::Continue(())),
                false => sink.row(Place::Line(number), Ok(cells)),
            };
            let flow = if next_quote >= offset + line.len() || self.delimiter == Delimiter::Colons {
                cells.clear();
                split_plain(line, self.delimiter, &mut cells);
                emit(&cells)?
            } else if split_enclosed(line, separator, &mut cells) {
                emit(&cells)?
            } else {
                match unquoter.row(start) {
                    Ok((owned, rest)) => {
                        (text, next_line) = (
                            rest,
                            number + line_count(&start[..start.len() - rest.len()]) - 1,
                        );
                        emit(&owned.iter().map(String::as_str).collect::<Vec<_>>())?
                    }
                    Err(failure) => sink.row(Place::Line(number), Err(failure))?,
                }
            };
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }
}

#[test]
fn the_short_way_through_quotes_agrees_with_the_long() {
    let pieces = ["\"", "\"", ",", ",", " ", "\t", "a", "é"];
    let mut taken = 0;
    for bits in (0..20_000).map(crate::random::mix) {
        let piece = |place: u64| pieces[(bits >> (3 * place)) as usize % pieces.len()];
        let line: String = (0..bits >> 61).map(piece).collect();
        for delimiter in [Delimiter::Comma, Delimiter::Blanks, Delimiter::Tab] {
            let mut cells = Vec::new();
            if line.contains('"') && split_enclosed(&line, delimiter.byte(), &mut cells) {
                assert_eq!(
                    Unquoter::new(delimiter).row(&line).unwrap().0,
                    cells,
                    "{line:?}"
                );
                taken += 1;
            }
        }
    }
    assert!(taken > 500);
}
