//! Collects the nodes and links of a graph format, whose links refer to nodes by id, into a table.

use crate::error::{Result, quoted};
use crate::network::{Note, Side, check_node_count};
use crate::read::options::ReadOptions;
use crate::read::table::{Format, Grid, NameSet, Place, Table};

/// Further attributes are not kept, as each one widens every row.
const MOST_ATTRIBUTES: usize = 24;

#[derive(Default)]
pub(super) struct NodeFacts {
    pub label: Option<String>,
    pub side: Option<Side>,
}

impl NodeFacts {
    /// Takes what an attribute says of the node's name or side.
    pub fn see(&mut self, name: &str, value: &str) {
        match (name.to_ascii_lowercase().as_str(), value.trim()) {
            ("name", label) if !label.is_empty() => self.label = Some(label.into()),
            ("label", label) if !label.is_empty() && self.label.is_none() => {
                self.label = Some(label.into())
            }
            ("bipartite", "0" | "false" | "False") | ("type", "false") => {
                self.side = Some(Side::Source)
            }
            ("bipartite", "1" | "true" | "True") | ("type", "true") => {
                self.side = Some(Side::Target)
            }
            _ => {}
        }
    }
}

/// What a file says of a link's direction.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Direction {
    #[default]
    Unstated,
    Directed,
    Undirected,
}

#[derive(Default)]
pub(super) struct Link {
    pub ends: [String; 2],
    pub direction: Direction,
    pub attributes: Vec<(String, String)>,
}

#[derive(Default)]
pub(super) struct Listing {
    ids: NameSet,
    nodes: Vec<NodeFacts>,
    attributes: NameSet,
    /// The cell of an attribute that was dropped.
    forgotten: Option<usize>,
    links: Grid,
    directions: Vec<Direction>,
    /// The direction of links that state none.
    pub direction: Direction,
    pub notes: Vec<Note>,
}

impl Listing {
    pub fn node(&mut self, id: &str, facts: NodeFacts) -> Result<()> {
        match self.ids.insert_full(id.trim().into()) {
            (_, true) => self.nodes.push(facts),
            (known, false) => self.nodes[known] = facts,
        }
        check_node_count(self.nodes.len())
    }

    pub fn link(&mut self, place: Place, link: &Link) -> Result<()> {
        let mut cells = vec![link.ends[0].trim(), link.ends[1].trim()];
        for (name, value) in &link.attributes {
            let has_room =
                self.attributes.len() < MOST_ATTRIBUTES || crate::read::names::has_role(name);
            if let Some(column) = self
                .attributes
                .get_index_of(name)
                .or_else(|| has_room.then(|| self.attributes.insert_full(name.clone()).0))
            {
                cells.resize(cells.len().max(column + 3), "");
                cells[column + 2] = value.trim();
            }
        }
        self.directions.push(link.direction);
        self.links.push(place, cells)
    }

    pub fn has_links(&self) -> bool {
        self.links.len() > 0
    }

    /// Drops an attribute from all links.
    pub fn forget(&mut self, attribute: &str) {
        self.forgotten = self
            .attributes
            .shift_remove_full(attribute)
            .map(|(column, _)| column + 2);
    }

    /// Nodes go by their labels if every node has one of its own, and otherwise by their ids.
    fn names(&mut self, options: &ReadOptions) -> Vec<String> {
        let sided = |node: &NodeFacts| {
            Some(format!(
                "{:?}{}",
                node.side.filter(|_| options.bipartite),
                node.label.as_ref()?
            ))
        };
        let labels: NameSet = self.nodes.iter().filter_map(sided).collect();
        if labels.len() == self.nodes.len() {
            return self
                .nodes
                .iter()
                .filter_map(|node| node.label.clone())
                .collect();
        }
        if !labels.is_empty() {
            self.notes.push(Note::new(
                "node-ids",
                "Named the nodes by their ids, as some labels are missing or shared.",
            ));
        }
        self.ids.iter().cloned().collect()
    }

    pub fn finish(mut self, format: Format, options: &ReadOptions) -> Result<Table<'static>> {
        let names = self.names(options);
        let two_sided = !self.nodes.is_empty() && self.nodes.iter().all(|node| node.side.is_some());
        let mut sides: Vec<Option<Side>> = self
            .nodes
            .iter()
            .map(|node| node.side.filter(|_| two_sided))
            .collect();
        let (mut rows, mut says_directed, mut mirrored) = (Grid::default(), false, false);
        for (row, &own) in self.directions.iter().enumerate() {
            let (place, mut cells) = (self.links.place(row), self.links.row(row));
            if let Some(column) = self.forgotten.filter(|&column| column < cells.len()) {
                cells.remove(column);
            }
            let mut ends = [0, 1].map(|end| self.ids.get_index_of(cells[end]));
            for (end, known) in ends.into_iter().enumerate() {
                match known {
                    Some(node) => cells[end] = &names[node],
                    None if self.nodes.iter().take(1).any(|node| node.label.is_some())
                        && !cells[end].is_empty() =>
                    {
                        return Err(place.blame(error!(
                            InvalidInput,
                            "The link names node {}, which the file does not list. Add it to the nodes.",
                            quoted(cells[end])
                        )));
                    }
                    None => {}
                }
            }
            if options.bipartite {
                if two_sided && ends[0].is_some_and(|node| sides[node] == Some(Side::Target)) {
                    cells.swap(0, 1);
                    ends.swap(0, 1);
                }
                for (node, side) in ends.into_iter().zip([Side::Source, Side::Target]) {
                    if let Some(node) =
                        node.filter(|&node| *sides[node].get_or_insert(side) != side)
                    {
                        return Err(place.blame(error!(
                            InvalidInput,
                            "Node {} would be on both sides. Read the file without bipartite.",
                            quoted(&names[node])
                        )));
                    }
                }
            }
            rows.push(place, cells.iter().copied())?;
            let direction = if own == Direction::Unstated {
                self.direction
            } else {
                own
            };
            says_directed |= direction == Direction::Directed;
            if options.directed && direction == Direction::Undirected && cells[0] != cells[1] {
                cells.swap(0, 1);
                rows.push(place, cells)?;
                mirrored = true;
            }
        }
        self.notes.extend(mirrored.then(|| {
            Note::new(
                "mirrored",
                "Read each link that the file calls undirected as two, one each way.",
            )
        }));
        let header: Vec<String> = ["source".into(), "target".into()]
            .into_iter()
            .chain(self.attributes)
            .collect();
        let nodes = names
            .into_iter()
            .zip(sides)
            .map(|(name, side)| (name, side.unwrap_or_default()))
            .collect();
        let table = Table::new(format, Some(header.clone()), header.len(), rows);
        Ok(Table {
            nodes,
            says_directed,
            says_bipartite: two_sided,
            notes: self.notes,
            ..table
        })
    }
}

impl Direction {
    /// From any format's word for it, or its answer to "directed?".
    pub fn named(word: Option<&str>) -> Self {
        match word {
            Some("directed" | "true" | "1") => Self::Directed,
            Some("undirected" | "mutual" | "false" | "0") => Self::Undirected,
            _ => Self::Unstated,
        }
    }
}
