//! Pajek's `.net`: numbered vertices, then arcs and edges as pairs, lists or a matrix.

use super::delimited::Unquoter;
use super::listing::{Link, Listing, NodeFacts};
use crate::error::{Result, quoted};
use crate::network::{Side, check_node_count};
use crate::read::cells::{numbers, timesets};
use crate::read::lines::check_line;
use crate::read::options::{Delimiter, ReadOptions};
use crate::read::table::{Direction, Format, Place, Table};

#[derive(Default)]
struct PajekReader {
    listing: Listing,
    section: String,
    vertices: usize,
    /// In a two-mode network, how many vertices are on the first side.
    first_side: Option<usize>,
    /// By vertex number, as far as the last that has one. Empty before `*Vertices`. Vertices
    /// numbered from 0 occur, though Pajek's own start at 1.
    labels: Vec<Option<String>>,
    matrix_rows: usize,
    /// The names of relations, by their numbers.
    relation_names: foldhash::HashMap<String, String>,
    /// The number of the relation of the open section, or of the open row.
    section_relation: Option<String>,
    row_relation: Option<String>,
    /// Each partition or vector: its name, and its values in the order of the vertices.
    columns: Vec<(String, Vec<String>)>,
}

impl PajekReader {
    fn vertex(&self, cell: &str) -> Result<usize> {
        let number = cell.parse().ok().filter(|&number| number <= self.vertices);
        number.ok_or_else(|| {
            error!(
                InvalidInput,
                "{} is not a vertex number from 1 to {}.",
                quoted(cell),
                self.vertices
            )
        })
    }

    fn link(
        &mut self,
        line: usize,
        ends: [usize; 2],
        mut attributes: Vec<(String, String)>,
    ) -> Result<()> {
        if let Some(number) = self
            .row_relation
            .as_ref()
            .or(self.section_relation.as_ref())
        {
            attributes.push((
                "relation".into(),
                self.relation_names.get(number).unwrap_or(number).clone(),
            ));
        }
        let direction = match self.section.starts_with("*edges") || self.first_side.is_some() {
            true => Direction::Undirected,
            false => Direction::Directed,
        };
        self.listing.link(
            Place::Line(line),
            &Link {
                ends: ends.map(|end| end.to_string()),
                direction,
                attributes,
            },
        )
    }

    fn check_matrix(&self) -> Result<()> {
        if self.matrix_rows > 0 && self.matrix_rows < self.first_side.unwrap_or(self.vertices) {
            fail!(
                InvalidInput,
                "The matrix has fewer rows than there are vertices, so the file is cut short. Download it again."
            );
        }
        Ok(())
    }

    fn begin(&mut self, cells: &[String]) -> Result<()> {
        self.check_matrix()?;
        self.matrix_rows = 0;
        let previous = std::mem::replace(&mut self.section, cells[0].to_ascii_lowercase());
        // A relation is written `*Arcs :2 "advises"`.
        self.section_relation = cells
            .get(1)
            .and_then(|cell| cell.strip_prefix(':'))
            .map(Into::into);
        if let (Some(number), Some(name)) = (&self.section_relation, cells.get(2)) {
            self.relation_names.insert(number.clone(), name.clone());
        }
        if self.section == "*vertices" && !self.labels.is_empty() {
            // A project file goes on with partitions and vectors, which count the vertices again.
            self.section = previous;
        } else if matches!(&self.section[..], "*partition" | "*vector") {
            let name = cells[1..].join(" ");
            let name = name.trim_end_matches(".clu").trim_end_matches(".vec");
            self.columns.push((
                if name.is_empty() {
                    &self.section[1..]
                } else {
                    name
                }
                .into(),
                Vec::new(),
            ));
        } else if self.section == "*network" && !self.labels.is_empty() {
            fail!(
                InvalidInput,
                "The file holds more than one network. Save the one you want by itself."
            );
        } else if self.section == "*vertices" {
            let count = |at: usize| cells.get(at).and_then(|cell| cell.parse().ok());
            self.vertices = count(1).ok_or_else(|| {
                error!(InvalidInput, "*Vertices must be followed by their number.")
            })?;
            check_node_count(self.vertices)?;
            (self.first_side, self.labels) =
                (count(2).filter(|&first| first < self.vertices), vec![None]);
        }
        Ok(())
    }

    fn row(&mut self, line: usize, cells: &[String]) -> Result<()> {
        let weight = |cell: &String| ("weight".to_owned(), cell.clone());
        self.row_relation = cells[0].strip_suffix(':').map(Into::into);
        match &self.section[..] {
            "*partition" | "*vector" => {
                if let Some((_, values)) = self.columns.last_mut() {
                    // The numbers of classes have no order, so they must not read as a measure.
                    values.push(if self.section == "*partition" {
                        format!("class-{}", cells[0])
                    } else {
                        cells[0].clone()
                    });
                }
            }
            "*vertices" => {
                let vertex = self.vertex(&cells[0])?;
                if vertex >= self.labels.len() {
                    self.labels.resize(vertex + 1, None);
                }
                self.labels[vertex] = cells.get(1).or(cells.first()).cloned();
            }
            "*edges" | "*arcs" => {
                // A leading "3:" names a relation.
                let cells = &cells[usize::from(self.row_relation.is_some())..];
                let [source, target, rest @ ..] = cells else {
                    fail!(
                        InvalidInput,
                        "The link has one end, so the file may be cut short."
                    )
                };
                let mut attributes: Vec<_> = rest
                    .first()
                    .filter(|cell| numbers::is_number(cell))
                    .map(weight)
                    .into_iter()
                    .collect();
                // Times are written [1,4-6,9-*].
                let opening = rest.iter().position(|cell| cell.starts_with('['));
                let is_label = |at: usize| at > 0 && rest[at - 1] == "l";
                if let Some(at) = opening.filter(|&at| !is_label(at)) {
                    let times = &rest[at..].concat()[1..];
                    let times = times.split(']').next().unwrap_or_default();
                    let starts = times
                        .split([',', ']'])
                        .filter_map(|span| span.split('-').next())
                        .filter(|start| !start.is_empty());
                    attributes.push((
                        "timeset".into(),
                        timesets::spell(&starts.map(str::to_owned).collect::<Vec<_>>()),
                    ));
                }
                self.link(
                    line,
                    [self.vertex(source)?, self.vertex(target)?],
                    attributes,
                )?;
            }
            "*edgeslist" | "*arcslist" => {
                for target in &cells[1..] {
                    self.link(
                        line,
                        [self.vertex(&cells[0])?, self.vertex(target)?],
                        Vec::new(),
                    )?;
                }
            }
            "*matrix" => {
                let (skipped, source) = (self.first_side.unwrap_or(0), self.matrix_rows + 1);
                if cells.len() != self.vertices - skipped
                    || source > self.first_side.unwrap_or(self.vertices)
                {
                    fail!(
                        InvalidInput,
                        "The matrix does not have one row and one column for each vertex."
                    );
                }
                self.matrix_rows = source;
                for (target, cell) in (skipped + 1..)
                    .zip(cells)
                    .filter(|(_, cell)| numbers::either(cell) != Some(0.0))
                {
                    self.link(line, [source, target], vec![weight(cell)])?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn table(text: &str, options: &ReadOptions) -> Result<Table<'static>> {
    let (mut reader, mut unquoter) = (PajekReader::default(), Unquoter::new(Delimiter::Blanks));
    for (number, line) in crate::read::lines::statements(text) {
        let mut read = || {
            check_line(line)?;
            match &unquoter.row(line)?.0[..] {
                [] => Ok(()),
                cells if cells[0].starts_with('*') => reader.begin(cells),
                cells => reader.row(number, cells),
            }
        };
        read().map_err(|failure| failure.at_line(number))?;
    }
    reader.check_matrix()?;
    reader
        .columns
        .retain(|(_, values)| values.len() == reader.vertices);
    if !reader.listing.has_links() {
        return Err(crate::read::table::no_links());
    }
    reader.labels.resize(reader.vertices + 1, None);
    let first = usize::from(reader.labels.first().is_none_or(Option::is_none));
    for (vertex, label) in reader
        .labels
        .into_iter()
        .enumerate()
        .skip(first)
        .take(reader.vertices)
    {
        let side = reader.first_side.map(|count| {
            if vertex < first + count {
                Side::Source
            } else {
                Side::Target
            }
        });
        reader.listing.node(
            &vertex.to_string(),
            NodeFacts {
                attributes: reader
                    .columns
                    .iter()
                    .map(|(name, values)| (name.clone(), values[vertex - first].clone()))
                    .collect(),
                label: label.or_else(|| Some(vertex.to_string())),
                side,
            },
        )?;
    }
    reader.listing.finish(Format::Pajek, options)
}
