//! Works out the kind of each column of a node table, and reads its cells.

use super::{ColumnUse, NodeSheet};
use crate::error::{Result, quoted};
use crate::network::{AttributeKind, Attributes, DateOrder, Datum};
use crate::read::cells::numbers::{self, MarkEvidence};
use crate::read::cells::{dates, is_missing};
use crate::read::options::Decimal;
use std::ops::Range;

/// Numeric columns side by side are one vector if they are this many: with names that count up,
/// without names, or with any names.
const COUNTED_RUN: usize = 3;
const NAMELESS_RUN: usize = 8;
const ANY_RUN: usize = 40;
/// Names that count up from higher than this are years or the like.
const HIGHEST_START: usize = 2;
/// Texts of several words are categories if each occurs this often on average.
const ROWS_PER_CATEGORY: usize = 3;
/// A column is of numbers if it has this many for each other cell.
const NUMBERS_PER_SLIP: usize = 20;
/// Different texts are counted up to this many.
const MOST_COUNTED: usize = 20_000;
/// A header that ends in one of these words holds codes, even if they are numbers.
const CODES: &str = "id class group category type kind label code zip zipcode postcode department dept team club school \
    community cluster party region country city dorm major occupation gender sex genre topic role faction";

/// One attribute, and the cells of a row that it comes from.
pub(super) struct Field {
    pub name: String,
    pub kind: AttributeKind,
    pub cells: Range<usize>,
    decimal: Decimal,
}

/// The numbers of a cell such as `[0.1, 0.2]` or `0.1 0.2`.
fn listed_numbers(cell: &str) -> Option<Vec<f32>> {
    let items = cell
        .trim_matches(['[', ']', '(', ')'])
        .split([',', ';', ' ', '\n']);
    items
        .filter(|item| !item.is_empty())
        .map(|item| item.parse().ok())
        .collect()
}

/// What people type among numbers where they have none.
fn is_gap(cell: &str) -> bool {
    ["?", ".", "--", "unknown", "missing", "none", "n.a."]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(cell))
}

fn without_unit(cell: &str) -> &str {
    cell.trim_matches(['$', '€', '£', '¥', '%', ' '])
}

/// A date counts as its seconds since 1970.
fn number(cell: &str, decimal: Decimal) -> Option<f64> {
    let as_date = || {
        let date = dates::parse(cell)?;
        let orders = [DateOrder::Ymd, DateOrder::Dmy, DateOrder::Mdy];
        Some(
            orders
                .into_iter()
                .find_map(|order| date.resolve(order))?
                .nearest,
        )
    };
    numbers::parse(without_unit(cell), decimal).or_else(as_date)
}

impl Field {
    fn datum(&self, cells: &[&str]) -> Option<Datum> {
        let cell = |place: usize| cells.get(place).copied().unwrap_or_default();
        let own = cell(self.cells.start);
        if self.cells.clone().all(|place| is_missing(cell(place))) {
            return Some(Datum::Empty);
        }
        Some(match self.kind {
            AttributeKind::Category | AttributeKind::Text => Datum::Text(own.into()),
            AttributeKind::Number if is_gap(own) => Datum::Empty,
            AttributeKind::Number => Datum::Number(number(own, self.decimal)?),
            AttributeKind::Vector if own == "[]" => Datum::Empty,
            AttributeKind::Vector if self.cells.len() == 1 => {
                Datum::Vector(listed_numbers(own)?.into())
            }
            AttributeKind::Vector => {
                let value = |place: usize| match cell(place) {
                    gap if is_missing(gap) || is_gap(gap) => Some(0.0),
                    text => Some(numbers::parse(without_unit(text), self.decimal)? as f32),
                };
                Datum::Vector(self.cells.clone().map(value).collect::<Option<_>>()?)
            }
        })
    }

    pub fn read(&self, cells: &[&str]) -> Result<Datum> {
        self.datum(cells).filter(Datum::is_sound).ok_or_else(|| {
            let cell = cells.get(self.cells.start).copied().unwrap_or_default();
            error!(InvalidInput, "{} holds numbers, and {} cannot be read as such. Mend the cell, leave it empty, or give the column another kind in columns.", quoted(&self.name), quoted(cell))
        })
    }
}

/// What all the cells of a column have shown.
#[derive(Default)]
struct Survey {
    filled: usize,
    numbers: usize,
    gaps: usize,
    dates: usize,
    /// How many cells are lists of numbers, by their length, and whether any of those has a fraction.
    vectors: foldhash::HashMap<usize, usize>,
    has_fractions: bool,
    lists: usize,
    phrases: usize,
    distinct: foldhash::HashSet<Box<str>>,
    marks: MarkEvidence,
}

impl Survey {
    fn see(&mut self, cell: &str) {
        if is_missing(cell) || cell == "[]" {
            return;
        }
        self.filled += 1;
        self.gaps += usize::from(is_gap(cell));
        if numbers::is_number(without_unit(cell)) {
            self.marks.see(without_unit(cell));
            self.numbers += 1;
            return;
        }
        if self.dates + 1 == self.filled && dates::is_evident(cell) {
            self.dates += 1;
        }
        if let Some(values) = listed_numbers(cell) {
            *self.vectors.entry(values.len()).or_default() += 1;
            self.has_fractions |= values.iter().any(|value| value.fract() != 0.0);
        }
        self.lists += usize::from(
            cell.contains(['|', ';', '[']) || cell.contains(',') && !cell.contains(' '),
        );
        self.phrases += usize::from(cell.contains(' ') || !cell.is_ascii());
        if self.distinct.len() < MOST_COUNTED && !self.distinct.contains(cell) {
            self.distinct.insert(cell.into());
        }
    }

    fn is_numeric(&self) -> bool {
        self.numbers + self.gaps == self.filled && self.numbers > 0
    }

    /// Lists of whole numbers that vary in length are tags. An odd length among vectors is a slip,
    /// and is reported when the column is read.
    fn is_vectors(&self) -> bool {
        let of_usual_length = self.vectors.values().copied().max().unwrap_or(0);
        let odd = self.filled - of_usual_length;
        let are_all_numbers = self.vectors.values().sum::<usize>() + self.numbers == self.filled;
        are_all_numbers
            && of_usual_length > 0
            && (self.has_fractions || of_usual_length >= NUMBERS_PER_SLIP * odd)
    }

    fn kind(&self, name: &str) -> AttributeKind {
        let lowercase = name.to_lowercase();
        let last_word = lowercase
            .rsplit(['_', ' ', '.', '-'])
            .next()
            .unwrap_or_default();
        let is_code = CODES.split(' ').any(|word| word == last_word) || name.ends_with("Id");
        let repeats = self.distinct.len() < MOST_COUNTED
            && self.distinct.len() * ROWS_PER_CATEGORY <= self.filled;
        // A stray word among numbers is a slip, and is reported when the column is read.
        let is_nearly_numeric = self.numbers
            >= NUMBERS_PER_SLIP * (self.filled - self.numbers - self.gaps)
            && self.numbers > 0;
        if is_nearly_numeric && !is_code || self.dates == self.filled {
            AttributeKind::Number
        } else if self.is_vectors() {
            AttributeKind::Vector
        } else if self.lists > 0 || self.phrases > 0 && !repeats && !is_code {
            AttributeKind::Text
        } else {
            AttributeKind::Category
        }
    }
}

/// A name without the number that ends it, and that number.
fn numbered(name: &str) -> Option<(&str, usize)> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((stem, name[stem.len()..].parse().ok()?))
}

/// How many columns from `start` on make one vector, if any do.
fn run_length(sheet: &NodeSheet, start: usize, is_open: &dyn Fn(usize) -> bool) -> Option<usize> {
    let open = (start..sheet.names.len()).take_while(|&place| is_open(place));
    if !sheet.has_header {
        return Some(open.count()).filter(|&count| count >= NAMELESS_RUN);
    }
    let first = numbered(&sheet.names[start]).filter(|first| first.1 <= HIGHEST_START);
    let counts_up = |&place: &usize| {
        first.is_some_and(|(stem, number)| {
            numbered(&sheet.names[place]) == Some((stem, number + (place - start)))
        })
    };
    let counted =
        Some(open.clone().take_while(counts_up).count()).filter(|&count| count >= COUNTED_RUN);
    counted.or_else(|| Some(open.count()).filter(|&count| count >= ANY_RUN))
}

/// `stated` is what the caller said of each column. One that the network already has keeps its kind.
pub(super) fn fields(
    sheet: &NodeSheet,
    stated: &[Option<ColumnUse>],
    known: &Attributes,
    decimal: Option<Decimal>,
) -> Result<Vec<Field>> {
    let mut surveys: Vec<Survey> = sheet.names.iter().map(|_| Survey::default()).collect();
    sheet.each(|cells| {
        if cells.iter().skip(surveys.len()).any(|cell| !cell.is_empty()) {
            fail!(InvalidInput, "The row has more cells than the table has columns. Put quotes around a text that holds the separator.");
        }
        for (survey, cell) in surveys.iter_mut().zip(cells) {
            survey.see(cell);
        }
        Ok(())
    })?;

    let mut fields = Vec::new();
    let mut start = 0;
    while start < surveys.len() {
        let is_open = |place: usize| {
            surveys[place].is_numeric() && matches!(stated[place], None | Some(ColumnUse::Vector))
        };
        let run = run_length(sheet, start, &is_open);
        let cells = start..start + run.unwrap_or(1);
        let mut name = sheet.names[start].clone();
        let is_row_number = sheet.is_row_number(start) && stated[start].is_none();
        if run.is_some() {
            name = format!("{name}…{}", sheet.names[cells.end - 1]);
        }
        let kind = match stated[start] {
            _ if run.is_some() => Some(AttributeKind::Vector),
            _ if is_row_number || surveys[start].filled == 0 => None,
            Some(ColumnUse::Ignore) => None,
            Some(ColumnUse::Number) => Some(AttributeKind::Number),
            Some(ColumnUse::Category) => Some(AttributeKind::Category),
            Some(ColumnUse::Text) => Some(AttributeKind::Text),
            Some(ColumnUse::Vector) => Some(AttributeKind::Vector),
            None => Some(
                known
                    .column(&name)
                    .map_or_else(|| surveys[start].kind(&name), |column| column.kind),
            ),
        };
        if let Some(kind) = kind {
            let marked = surveys[cells.clone()]
                .iter()
                .find(|survey| survey.marks.is_settled());
            let marks = &marked.unwrap_or(&surveys[start]).marks;
            let decimal = match (decimal, kind) {
                (Some(decimal), _) => decimal,
                (None, AttributeKind::Number | AttributeKind::Vector) => {
                    marks.verdict(sheet.table.delimiter)?
                }
                _ => Decimal::Point,
            };
            fields.push(Field {
                name,
                kind,
                cells: cells.clone(),
                decimal,
            });
        }
        start = cells.end;
    }
    Ok(fields)
}
