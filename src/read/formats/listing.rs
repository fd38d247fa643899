//! Collects the nodes and links of a graph format, whose links refer to nodes by id, into a table.

use crate::error::{Result, quoted};
use crate::network::{Note, Side, check_node_count};
use crate::read::options::ReadOptions;
use crate::read::table::{Direction, Format, Grid, NameSet, Place, Table};

/// Further attributes are not kept, as each one widens every row.
const MOST_ATTRIBUTES: usize = 24;

/// Each default value is copied to every node or link.
pub(super) const MOST_DEFAULTS: usize = 64;
/// The column that gives each link's direction, after its two ends.
const DIRECTION: &str = "directed";

/// Whether an attribute of this name could be a time, a weight or a type.
fn has_role(name: &str) -> bool {
    let heading = crate::read::meaning::words::Heading::new(name);
    heading
        .time_rank()
        .or(heading.weight_rank())
        .or(heading.type_rank())
        .is_some()
}

#[derive(Default)]
pub(super) struct NodeFacts {
    pub label: Option<String>,
    pub side: Option<Side>,
    pub attributes: Vec<(String, String)>,
}

impl NodeFacts {
    /// Keeps an attribute, and takes what it says of the node's name or side.
    pub fn see(&mut self, name: &str, value: &str) {
        self.attributes.push((name.into(), value.into()));
        match (name.to_ascii_lowercase().as_str(), value.trim()) {
            ("name", label) if !label.is_empty() => self.label = Some(label.into()),
            ("label", label) if !label.is_empty() && self.label.is_none() => {
                self.label = Some(label.into())
            }
            _ => self.see_side(name, value),
        }
    }

    /// NetworkX gives sides as `bipartite`, and igraph as `type`.
    pub fn see_side(&mut self, name: &str, value: &str) {
        if name.eq_ignore_ascii_case("bipartite") || name.eq_ignore_ascii_case("type") {
            match value.trim() {
                "0" | "false" | "False" => self.side = Some(Side::Source),
                "1" | "true" | "True" => self.side = Some(Side::Target),
                _ => {}
            }
        }
    }

    /// A node that so far has only the declared defaults.
    pub fn with_defaults(defaults: &[(String, String)]) -> Self {
        let mut facts = Self {
            attributes: defaults.to_vec(),
            ..Self::default()
        };
        for (name, value) in defaults {
            facts.see_side(name, value);
        }
        facts
    }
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
            let has_room = self.attributes.len() < MOST_ATTRIBUTES || has_role(name);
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

    /// Gives a listed node one more attribute.
    pub fn describe(&mut self, id: &str, name: String, value: String) {
        if let Some(node) = self.ids.get_index_of(id.trim()) {
            self.nodes[node].attributes.push((name, value));
        }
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
    fn names(&mut self, has_sides: bool) -> Vec<String> {
        let sided = |node: &NodeFacts| {
            Some(format!(
                "{:?}{}",
                node.side.filter(|_| has_sides),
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

    /// Turns a link so that it runs from the source side, and puts its ends on their sides.
    fn place_on_sides(
        ends: [Option<usize>; 2],
        sides: &mut [Option<Side>],
        names: &[String],
    ) -> Result<bool> {
        let is_turned = ends[0].is_some_and(|node| sides[node] == Some(Side::Target))
            && ends[1].is_none_or(|node| sides[node] != Some(Side::Target));
        let wanted = if is_turned {
            [Side::Target, Side::Source]
        } else {
            [Side::Source, Side::Target]
        };
        for (node, side) in ends.into_iter().zip(wanted) {
            if let Some(node) = node.filter(|&node| *sides[node].get_or_insert(side) != side) {
                fail!(
                    InvalidInput,
                    "Node {} would be on both sides. To read the file as one kind of node, set bipartite: false.",
                    quoted(&names[node])
                );
            }
        }
        Ok(is_turned)
    }

    /// Whether every node has a side, and every link crosses between them.
    fn declares_sides(&self) -> bool {
        let side = |id: &str| self.nodes[self.ids.get_index_of(id)?].side;
        let crosses = |row: usize| side(self.links.row(row)[0]) != side(self.links.row(row)[1]);
        !self.nodes.is_empty()
            && self.nodes.iter().all(|node| node.side.is_some())
            && (0..self.links.len()).all(crosses)
    }

    pub fn finish(mut self, format: Format, options: &ReadOptions) -> Result<Table<'static>> {
        let declares_sides = self.declares_sides();
        let has_sides = options
            .bipartite
            .unwrap_or(declares_sides && !options.is_directed());
        let names = self.names(has_sides);
        let mut sides: Vec<Option<Side>> = self
            .nodes
            .iter()
            .map(|node| node.side.filter(|_| declares_sides))
            .collect();
        let is_mixed = self.directions.iter().any(|&own| own != self.directions[0]);
        let has_labels = self.nodes.first().is_some_and(|node| node.label.is_some());
        let mut rows = Grid::default();
        for (row, &direction) in self.directions.iter().enumerate() {
            let place = self.links.place(row);
            let mut cells = self.links.row(row);
            if let Some(column) = self.forgotten.filter(|&column| column < cells.len()) {
                cells.remove(column);
            }
            let ends = [0, 1].map(|end| self.ids.get_index_of(cells[end]));
            for (end, known) in ends.into_iter().enumerate() {
                if let Some(node) = known {
                    cells[end] = &names[node];
                } else if has_labels && !cells[end].is_empty() {
                    let failure = error!(
                        InvalidInput,
                        "The link names node {}, which the file does not list. Add it to the nodes.",
                        quoted(cells[end])
                    );
                    return Err(place.blame(failure));
                }
            }
            if has_sides
                && Self::place_on_sides(ends, &mut sides, &names)
                    .map_err(|failure| place.blame(failure))?
            {
                cells.swap(0, 1);
            }
            if is_mixed {
                cells.insert(2, ["", "true", "false"][direction as usize]);
            }
            rows.push(place, cells)?;
        }
        let leading = ["source", "target"]
            .into_iter()
            .chain(is_mixed.then_some(DIRECTION));
        let header: Vec<String> = leading.map(Into::into).chain(self.attributes).collect();
        let mut table = Table::new(format, Some(header.clone()), header.len(), rows);
        let shared_direction = self
            .directions
            .first()
            .copied()
            .filter(|&own| !is_mixed && own != Direction::Unstated);
        table.declared.direction = shared_direction.unwrap_or(self.direction);
        table.declared.nodes = names.into_iter().zip(sides).collect();
        table.declared.node_attributes =
            self.nodes.into_iter().map(|node| node.attributes).collect();
        table.declared.two_sided = Some(declares_sides);
        table.notes = self.notes;
        Ok(table)
    }
}
