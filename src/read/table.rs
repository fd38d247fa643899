//! The shape that every format is brought into: rows of text cells.

use super::options::Delimiter;
use crate::error::{Error, Result};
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
    /// An edge list with attributes, as NetworkX writes it.
    Networkx,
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

/// Rows that can be gone through more than once.
pub(super) trait RowSource {
    fn each(&self, visit: &mut Visitor) -> Result<()>;
}

pub(super) struct Table<'a> {
    pub format: Format,
    pub delimiter: Option<Delimiter>,
    pub header: Option<Vec<String>>,
    /// Cells in a row.
    pub width: usize,
    pub rows: Box<dyn RowSource + 'a>,
    /// Nodes that the format lists, with or without links.
    pub nodes: Vec<(String, Side)>,
    /// Whether the sides in `nodes` are known. If not, the links tell.
    pub nodes_have_sides: bool,
    /// How many rows the file says it has.
    pub declared_rows: Option<usize>,
    /// Whether the file says that its links have direction.
    pub says_directed: bool,
    /// Whether the file says that it has two sides.
    pub says_bipartite: bool,
    /// Whether the file says that its numeric times are dates, as seconds since 1970.
    pub times_are_dates: bool,
    pub notes: Vec<Note>,
}

impl<'a> Table<'a> {
    pub fn new(
        format: Format,
        header: Option<Vec<String>>,
        width: usize,
        rows: impl RowSource + 'a,
    ) -> Self {
        let (nodes, notes, says_directed, says_bipartite) = Default::default();
        Self {
            format,
            delimiter: None,
            header,
            width,
            rows: Box::new(rows),
            nodes,
            nodes_have_sides: true,
            declared_rows: None,
            says_directed,
            says_bipartite,
            times_are_dates: false,
            notes,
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
        super::decode::check_size(self.text.len() + self.cell_ends.len() * 4)?;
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
