//! A graph's typed links as edges from both ends, grouped by node and relation.

use crate::network::{Adjacency, Graph, Kind, LinkType, Node, Rows};
use std::ops::Range;

/// A type, taken forwards (2 × type) or backwards (2 × type + 1). Without direction it is always forwards.
pub(crate) type Relation = u16;

/// The edges that one node has by one relation. Groups are numbered by node, and then by relation.
pub(crate) type Group = u32;

pub(crate) struct Multigraph {
    has_direction: bool,
    /// By node: the relation of each of its groups.
    relations: Rows<Relation>,
    /// By group: the nodes that its edges lead to.
    members: Adjacency,
    /// By edge: the group that holds the same link from its other end. Its members are the nodes that
    /// have the same relation to the same node.
    opposites: Vec<Group>,
    /// By relation: the nodes that have it.
    holders: Adjacency,
    /// By relation.
    edge_counts: Vec<u32>,
}

impl Multigraph {
    pub fn new(graph: &Graph) -> Self {
        let has_direction = graph.kind != Kind::Undirected;
        let edge = |relation: Relation, node: Node| u64::from(relation) << 32 | u64::from(node);
        let mut edges = Vec::new();
        for link in graph.typed_links() {
            let (x, y) = link.pair;
            edges.push((x, edge(2 * link.link_type, y)));
            edges.push((
                y,
                edge(2 * link.link_type + Relation::from(has_direction), x),
            ));
        }
        let by_node = Rows::group(graph.nodes, edges.iter().copied());
        drop(edges);

        let mut relations = Rows::with_capacity(graph.nodes, 0);
        let mut members = Rows::with_capacity(0, by_node.items().len());
        let mut holders = Vec::new();
        let mut edge_counts = vec![0; 2 * graph.types.len()];
        for x in graph.all_nodes() {
            let mut own = by_node[x].to_vec();
            own.sort_unstable();
            let first = holders.len();
            for group in own.chunk_by(|a, b| a >> 32 == b >> 32) {
                let relation = (group[0] >> 32) as u32;
                members.push_row(group.iter().map(|&edge| edge as Node));
                holders.push((relation, x));
                edge_counts[relation as usize] += group.len() as u32;
            }
            relations.push_row(holders[first..].iter().map(|holder| holder.0 as Relation));
        }
        let mut multigraph = Self {
            has_direction,
            relations,
            members,
            opposites: Vec::new(),
            holders: Rows::group(edge_counts.len(), holders.iter().copied()),
            edge_counts,
        };
        multigraph.opposites = multigraph.find_opposites();
        multigraph
    }

    fn find_opposites(&self) -> Vec<Group> {
        let mut opposites = Vec::with_capacity(self.edge_count());
        for group in 0..self.group_count() as Group {
            let inverse = self.inverse(self.relation(group));
            for &y in self.members(group) {
                opposites.extend(self.group(y, inverse));
            }
        }
        opposites
    }

    pub fn node_count(&self) -> usize {
        self.relations.rows()
    }

    pub fn group_count(&self) -> usize {
        self.members.rows()
    }

    pub fn edge_count(&self) -> usize {
        self.members.items().len()
    }

    pub fn relation_count(&self) -> usize {
        self.edge_counts.len()
    }

    /// Those that have edges.
    pub fn relations_in_use(&self) -> Vec<Relation> {
        let all = 0..self.relation_count() as Relation;
        all.filter(|&relation| self.edges_by(relation) > 0)
            .collect()
    }

    pub fn forwards(link_type: LinkType) -> Relation {
        2 * link_type
    }

    pub fn type_of(relation: Relation) -> LinkType {
        relation / 2
    }

    pub fn is_backwards(relation: Relation) -> bool {
        relation % 2 == 1
    }

    #[inline]
    pub fn inverse(&self, relation: Relation) -> Relation {
        relation ^ Relation::from(self.has_direction)
    }

    #[inline]
    pub fn groups(&self, x: Node) -> Range<Group> {
        let span = self.relations.span(x);
        span.start as Group..span.end as Group
    }

    /// Ascending.
    #[inline]
    pub fn relations_of(&self, x: Node) -> &[Relation] {
        &self.relations[x]
    }

    #[inline]
    pub fn relation(&self, group: Group) -> Relation {
        self.relations.items()[group as usize]
    }

    #[inline]
    pub fn group(&self, x: Node, relation: Relation) -> Option<Group> {
        let place = self.relations[x].binary_search(&relation).ok()?;
        Some(self.groups(x).start + place as Group)
    }

    /// Ascending.
    #[inline]
    pub fn members(&self, group: Group) -> &[Node] {
        &self.members[group]
    }

    /// The nodes that `x` is linked to by a relation, ascending.
    #[inline]
    pub fn answers(&self, x: Node, relation: Relation) -> &[Node] {
        self.group(x, relation)
            .map_or(&[], |group| self.members(group))
    }

    pub fn has_edge(&self, x: Node, relation: Relation, y: Node) -> bool {
        self.answers(x, relation).binary_search(&y).is_ok()
    }

    /// For each edge of a node, its opposite group. These describe the node, as words do a document.
    #[inline]
    pub fn opposites(&self, x: Node) -> &[Group] {
        let groups = self.groups(x);
        if groups.is_empty() {
            return &[];
        }
        &self.opposites
            [self.members.span(groups.start).start..self.members.span(groups.end - 1).end]
    }

    #[inline]
    pub fn degree(&self, x: Node) -> usize {
        self.opposites(x).len()
    }

    /// The nodes that have a relation, ascending.
    pub fn holders(&self, relation: Relation) -> &[Node] {
        &self.holders[relation.into()]
    }

    pub fn edges_by(&self, relation: Relation) -> usize {
        self.edge_counts[usize::from(relation)] as usize
    }
}
