//! The shape that every format is brought into: rows of text cells.

use super::options::{Column, Delimiter};
use crate::error::{Error, Result, quoted};
use crate::network::{Note, Side};
use serde::Serialize;
use std::ops::ControlFlow;

/// How many rows are studied to work out a table's columns.
pub(super) const SAMPLE_ROWS: usize = 5_000;

pub(super) type NameSet = indexmap::IndexSet<String, foldhash::fast::FixedState>;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Format {
    Table,
    /// An adjacency matrix with labels.
    Matrix,
    Json,
    JsonLines,
    Graphml,
    Gexf,
    Gml,
    Pajek,
    MatrixMarket,
    /// N-Triples or Turtle.
    Rdf,
    /// An edge list with attributes, as NetworkX writes it.
    Networkx,
    /// A sheet of an `.xlsx` or `.ods` file.
    Workbook,
    /// What `save` wrote.
    Saved,
}

/// What a file says of a link's direction.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Direction {
    #[default]
    Unstated,
    Directed,
    Undirected,
}

impl Direction {
    /// From any format's word for it, or its answer to "directed?".
    pub fn named(word: Option<&str>) -> Self {
        let is_among = |words: [&str; 4]| {
            word.is_some_and(|word| words.iter().any(|known| known.eq_ignore_ascii_case(word)))
        };
        if is_among(["directed", "true", "1", "asym"]) {
            Self::Directed
        } else if is_among(["undirected", "mutual", "false", "0"]) {
            Self::Undirected
        } else {
            Self::Unstated
        }
    }
}

/// What a file's format says of itself. It always beats a guess.
#[derive(Default)]
pub(super) struct Declared {
    /// Nodes that it lists, with or without links, and their sides if it gives them.
    pub nodes: Vec<(String, Option<Side>)>,
    /// For each of `nodes`, or for none: its attributes, as name and value.
    pub node_attributes: Vec<Vec<(String, String)>>,
    /// Nodes, and the names to show for them.
    pub display_names: Vec<(String, String)>,
    pub rows: Option<usize>,
    /// Of the links that state none of their own.
    pub direction: Direction,
    /// Whether it has two sides, and what they are called.
    pub two_sided: Option<bool>,
    pub side_names: Option<[String; 2]>,
    /// Whether its numeric times are dates, as seconds since 1970.
    pub times_are_dates: bool,
    /// Whether a negative weight marks the removal of a link.
    pub negatives_remove: bool,
    /// Whether it quotes its text as R does, so that a bare NA is no name.
    pub quotes_text: bool,
    /// Whether its rows are a program's tuples, whose header is only the usual order of their values.
    pub is_tuples: bool,
    /// Whether its rows are a program's own, in any shape.
    pub is_from_code: bool,
}

impl Declared {
    pub fn attribute_names(&self) -> Vec<String> {
        let names: NameSet = self
            .node_attributes
            .iter()
            .flatten()
            .map(|entry| entry.0.clone())
            .collect();
        names.into_iter().collect()
    }
}

/// Where a row came from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Line(usize),
    /// Its position in a list, from 1.
    Item(usize),
}

impl Place {
    pub fn blame(self, error: Error) -> Error {
        match self {
            Self::Line(line) => error.at_line(line),
            Self::Item(item) => Error {
                message: format!("Link {item}: {}", error.message),
                ..error
            },
        }
    }
}

/// Takes a row, or the reason it could not be split into cells.
pub(super) type Visitor<'v> = dyn FnMut(Place, Result<&[&str]>) -> Result<ControlFlow<()>> + 'v;

/// A float holds every whole number below this exactly.
pub(super) const WHOLE_LIMIT: u64 = 10u64.pow(super::EXACT_DIGITS as u32);
/// How many rows of whole numbers are handed over at a time.
pub(super) const BLOCK_ROWS: usize = 512;

/// Takes all rows of a table. Most large tables hold nothing but whole numbers, which cost several
/// times less in blocks than as text.
pub(super) trait Sink {
    fn row(&mut self, place: Place, row: Result<&[&str]>) -> Result<ControlFlow<()>>;

    /// How many cells a row must have for [`Self::numbers`], if that takes any just now.
    fn numbers_width(&self) -> Option<usize> {
        None
    }

    /// Takes rows whose cells are below [`WHOLE_LIMIT`], and spelled with no sign and no leading zero.
    fn numbers(&mut self, _cells: &[u64]) -> Result<()> {
        Ok(())
    }
}

/// Takes every row as text.
pub(super) struct TextSink<'a, 'v>(pub &'a mut Visitor<'v>);

impl Sink for TextSink<'_, '_> {
    fn row(&mut self, place: Place, row: Result<&[&str]>) -> Result<ControlFlow<()>> {
        (self.0)(place, row)
    }
}

/// Rows that can be gone through more than once.
pub(super) trait RowSource {
    fn each(&self, visit: &mut Visitor) -> Result<()>;

    fn pour(&self, sink: &mut dyn Sink) -> Result<()> {
        self.each(&mut |place, row| sink.row(place, row))
    }

    /// Roughly how many rows there are, for reporting progress.
    fn estimate(&self) -> usize;
}

pub(super) struct Table<'a> {
    pub format: Format,
    pub delimiter: Option<Delimiter>,
    pub header: Option<Vec<String>>,
    /// Cells in a row.
    pub width: usize,
    pub rows: Box<dyn RowSource + 'a>,
    pub declared: Declared,
    pub notes: Vec<Note>,
}

impl<'a> Table<'a> {
    pub fn new(
        format: Format,
        header: Option<Vec<String>>,
        width: usize,
        rows: impl RowSource + 'a,
    ) -> Self {
        Self {
            format,
            delimiter: None,
            header,
            width,
            rows: Box::new(rows),
            declared: Declared::default(),
            notes: Vec::new(),
        }
    }

    /// Whether people typed it or a spreadsheet wrote it, so that its rows may be untidy.
    pub fn is_plain(&self) -> bool {
        matches!(self.format, Format::Table | Format::Workbook)
    }

    /// A column's header, or nothing.
    pub fn heading(&self, column: usize) -> &str {
        self.header
            .as_ref()
            .and_then(|header| header.get(column))
            .map_or("", String::as_str)
    }

    /// The columns, for a message.
    pub fn list_columns(&self) -> String {
        const MOST_LISTED: usize = 40;
        match &self.header {
            Some(header) => header
                .iter()
                .take(MOST_LISTED)
                .map(|name| quoted(name))
                .collect::<Vec<_>>()
                .join(", "),
            None => format!("0 to {}, without a header", self.width.saturating_sub(1)),
        }
    }

    /// The position of a column that a caller named in `option`. A header may be in any case.
    pub fn find(&self, column: &Column, option: &str) -> Result<usize> {
        let header = self.header.as_deref().unwrap_or_default();
        let (found, shown) = match column {
            Column::Position(position) => (Some(*position), position.to_string()),
            Column::Header(name) => {
                let loosely = || {
                    header
                        .iter()
                        .position(|known| known.to_lowercase() == name.trim().to_lowercase())
                };
                let exactly = header.iter().position(|known| known == name);
                (
                    exactly.or_else(loosely).or_else(|| name.parse().ok()),
                    quoted(name),
                )
            }
        };
        found
            .filter(|&position| position < self.width)
            .ok_or_else(|| {
                error!(
                    InvalidOption,
                    "Option {option} is {shown}, but the columns are {}.",
                    self.list_columns()
                )
            })
    }

    /// A column as a key of the `where` and `lists` options.
    pub fn key(&self, column: usize) -> String {
        let heading = self.heading(column);
        let is_first_so_named = (0..column).all(|earlier| self.heading(earlier) != heading);
        if heading.is_empty() || !is_first_so_named {
            column.to_string()
        } else {
            heading.into()
        }
    }

    /// Gives the columns the names that the format prescribes.
    pub fn name_columns(&mut self, names: &[&str]) {
        self.header = Some(
            (0..self.width)
                .map(|column| names.get(column).copied().unwrap_or_default().into())
                .collect(),
        );
    }

    /// How messages refer to a column.
    pub fn column_name(&self, column: usize) -> String {
        match self
            .header
            .as_ref()
            .and_then(|header| header.get(column))
            .filter(|name| !name.is_empty())
        {
            Some(name) => format!("column {}", crate::error::quoted(name)),
            None => format!("column {column}"),
        }
    }
}

/// Rows held in memory, as one string.
#[derive(Default)]
pub(super) struct Grid {
    text: String,
    /// Where each cell ends in `text`.
    cell_ends: Vec<u32>,
    /// Each row's place, and where it ends in `cell_ends`.
    rows: Vec<(Place, u32)>,
}

impl Grid {
    /// The first readable rows of a source.
    pub fn sample(source: &dyn RowSource, rows: usize) -> Result<Self> {
        let mut grid = Self::default();
        source.each(&mut |place, row| {
            if let Ok(cells) = row {
                grid.push(place, cells.iter().copied())?;
            }
            let enough = grid.rows.len() >= rows || grid.cell_ends.len() > 100 * SAMPLE_ROWS;
            Ok(if enough {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        Ok(grid)
    }

    pub fn push<'c>(
        &mut self,
        place: Place,
        cells: impl IntoIterator<Item = &'c str>,
    ) -> Result<()> {
        for cell in cells {
            self.text.push_str(cell);
            self.cell_ends.push(self.text.len() as u32);
        }
        self.rows.push((place, self.cell_ends.len() as u32));
        crate::limits::check_size(self.text.len() + self.cell_ends.len() * 4)?;
        crate::network::check_event_count(self.rows.len())
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn place(&self, row: usize) -> Place {
        self.rows[row].0
    }

    pub fn row(&self, row: usize) -> Vec<&str> {
        let start_of = |cell: usize| {
            cell.checked_sub(1)
                .map_or(0, |before| self.cell_ends[before] as usize)
        };
        let cells = row
            .checked_sub(1)
            .map_or(0, |before| self.rows[before].1 as usize)
            ..self.rows[row].1 as usize;
        cells
            .map(|cell| &self.text[start_of(cell)..self.cell_ends[cell] as usize])
            .collect()
    }

    pub fn to_rows(&self) -> Vec<Vec<&str>> {
        (0..self.len()).map(|row| self.row(row)).collect()
    }
}

impl RowSource for Grid {
    fn estimate(&self) -> usize {
        self.len()
    }

    fn each(&self, visit: &mut Visitor) -> Result<()> {
        for row in 0..self.len() {
            if visit(self.place(row), Ok(&self.row(row)))?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

/// The cells of one column; empty where a row is too short.
pub(super) fn column<'r>(
    rows: &'r [Vec<&'r str>],
    column: usize,
) -> impl Iterator<Item = &'r str> + Clone {
    rows.iter()
        .map(move |row| row.get(column).copied().unwrap_or_default())
}

pub(super) fn no_links() -> Error {
    error!(
        EmptyInput,
        "The input holds no links. Give one link a row, as a source and a target."
    )
}

pub(super) fn with_choice_to_skip(failure: Error) -> Error {
    failure.choice(
        "Leave out the rows that cannot be read".to_owned(),
        serde_json::json!({ "skipBadRows": true }),
    )
}
