//! Graphs made from a part of another's events.

use super::links::{Links, append};
use super::{Adjacency, Clock, Graph, Kind, Node, Pair};
use std::ops::Range;
use std::rc::Rc;

/// A graph cut from a larger one, and how their nodes correspond.
#[derive(Clone)]
pub(crate) struct GraphPart {
    pub graph: Rc<Graph>,
    /// The number that each node has in the larger graph, ascending. `None` if all were kept.
    pub nodes: Option<Rc<[Node]>>,
}

impl GraphPart {
    pub fn with_all_nodes(graph: Rc<Graph>) -> Self {
        Self { graph, nodes: None }
    }

    /// A node's number in the larger graph.
    pub fn outer_node(&self, x: Node) -> Node {
        self.nodes.as_ref().map_or(x, |nodes| nodes[x as usize])
    }

    pub fn outer_pair(&self, (x, y): Pair) -> Pair {
        (self.outer_node(x), self.outer_node(y))
    }

    /// The number here of a node of the larger graph, if it was kept.
    pub fn inner_node(&self, x: Node) -> Option<Node> {
        match &self.nodes {
            Some(nodes) => Some(nodes.binary_search(&x).ok()? as Node),
            None => Some(x),
        }
    }

    pub fn inner_pair(&self, (x, y): Pair) -> Option<Pair> {
        Some((self.inner_node(x)?, self.inner_node(y)?))
    }
}

impl Graph {
    /// Each link with the events that `kept` says, and their stamps' places if those are known.
    fn links_with(&self, kept: &dyn Fn(usize) -> Range<usize>) -> (Links, Vec<u32>) {
        let known = self.known_stamp_places().unwrap_or_default();
        let mut links = Links::with_room_of(&self.links);
        let mut places = Vec::with_capacity(known.len());
        for (link, &pair) in self.links().iter().enumerate() {
            let (first, own) = (self.links.span(link).start, kept(link));
            if !own.is_empty() {
                let events = first + own.start..first + own.end;
                links.copy_link(pair, &self.links, events.clone());
                append(&mut places, known, events);
            }
        }
        (links, places)
    }

    pub(super) fn part(
        &self,
        kind: Kind,
        nodes: usize,
        (links, places): (Links, Vec<u32>),
    ) -> Self {
        let mut graph = Self::new(kind, nodes, self.clock.clone(), links);
        graph.types = self.types.clone();
        if !places.is_empty() {
            graph.inherit_order(self.stamps(), places);
        }
        graph
    }

    /// For [`Self::filter`]: all of a link's events, or none.
    pub fn all_if(&self, link: usize, is_kept: bool) -> Range<usize> {
        0..if is_kept { self.multiplicity(link) } else { 0 }
    }

    /// The same nodes, and of each link's events only those at the places `kept(link)`.
    pub fn filter(&self, kept: impl Fn(usize) -> Range<usize>) -> Self {
        let mut graph = self.part(self.kind, self.nodes, self.links_with(&kept));
        graph.attributes = self.attributes.clone();
        graph
    }

    /// As [`Self::filter`], but nodes left without a link are left out, so not even their count gets
    /// through. Only those in `staying` are there regardless.
    pub fn filter_linked(
        &self,
        events: impl Fn(usize) -> Range<usize>,
        staying: &[Node],
    ) -> GraphPart {
        self.linked_part(self.links_with(&events), staying)
    }

    /// Some links of this graph, on the nodes that they have and those in `staying`.
    pub(super) fn linked_part(
        &self,
        (mut links, places): (Links, Vec<u32>),
        staying: &[Node],
    ) -> GraphPart {
        let mut is_linked = vec![false; self.nodes];
        for &(x, y) in &links.pairs {
            is_linked[x as usize] = true;
            is_linked[y as usize] = true;
        }
        for &x in staying {
            is_linked[x as usize] = true;
        }
        let kept: Vec<Node> = self
            .all_nodes()
            .filter(|&x| is_linked[x as usize])
            .collect();
        let mut numbers = vec![0; self.nodes];
        for (new, &old) in kept.iter().enumerate() {
            numbers[old as usize] = new as Node;
        }
        for pair in &mut links.pairs {
            *pair = (numbers[pair.0 as usize], numbers[pair.1 as usize]);
        }
        let mut kind = self.kind;
        if let Kind::Bipartite { sources } = &mut kind {
            *sources = kept.partition_point(|x| x < sources) as Node;
        }
        let mut graph = self.part(kind, kept.len(), (links, places));
        graph.attributes = self
            .attributes
            .as_ref()
            .map(|described| described.narrowed(&kept));
        GraphPart {
            graph: Rc::new(graph),
            nodes: Some(kept.into()),
        }
    }

    /// The past: the graph as it stood at time `cut`.
    pub fn until(&self, cut: f64) -> GraphPart {
        self.filter_linked(
            |link| 0..self.times(link).partition_point(|&time| time <= cut),
            &[],
        )
    }

    fn of_bare_links(&self, kind: Kind, lists: &Adjacency) -> Self {
        let mut links = Links::new();
        for x in self.all_nodes() {
            let from = if kind == Kind::Directed { 0 } else { x };
            for &y in &lists.items()[lists.span_from(x, from)] {
                links.push_bare((x, y));
            }
        }
        Self::new(
            kind,
            self.nodes,
            Clock::None {
                hint: String::new(),
            },
            links,
        )
    }

    /// A directed graph's links without direction, time or weight.
    pub fn undirected(&self) -> Self {
        self.of_bare_links(Kind::Undirected, self.neighbours())
    }

    /// A directed graph's links turned round, without time or weight.
    pub fn reversed(&self) -> Self {
        self.of_bare_links(Kind::Directed, self.predecessors())
    }
}

#[test]
fn the_past_holds_no_node_that_comes_later() {
    let graph = Graph::of(&[(0, 3), (3, 4), (1, 2), (0, 4)]);
    assert_eq!(graph.cut_hiding(0.5), Some(1.0));
    assert_eq!(graph.cut_hiding(0.01), Some(2.0));
    let past = graph.until(1.0);
    assert_eq!(past.graph.links(), [(0, 1), (1, 2)]);
    assert_eq!(past.inner_pair((0, 4)), Some((0, 2)));
    assert_eq!(past.inner_pair((1, 2)), None);
}
