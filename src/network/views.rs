//! A graph with types, seen one type at a time. Each view is a plain graph over the same node numbers.

use super::links::Links;
use super::{Graph, GraphPart, LinkType, Node, Rows, TypedLink};
use std::rc::Rc;

impl Graph {
    /// A link's event types, in the order of its times; empty without types.
    pub fn event_types(&self, link: usize) -> &[LinkType] {
        self.links.types.get(self.events(link)).unwrap_or_default()
    }

    /// Fills `types` with those that a link has, ascending.
    pub fn types_of(&self, link: usize, types: &mut Vec<LinkType>) {
        if let &[only] = self.event_types(link) {
            types.clear();
            return types.push(only);
        }
        let contacts = &mut self.events(link).map(|event| self.links.contact(event));
        self.types.of_link(contacts, types);
    }

    /// Ascending; none without types.
    pub fn typed_links(&self) -> Vec<TypedLink> {
        if !self.is_typed() {
            return Vec::new();
        }
        let mut links = Vec::with_capacity(self.links().len());
        let mut types = Vec::new();
        for (link, &pair) in self.links().iter().enumerate() {
            self.types_of(link, &mut types);
            links.extend(types.iter().map(|&link_type| TypedLink { pair, link_type }));
        }
        links
    }

    /// The typed links that have an event after `cut` and up to `end`, ascending, each with the time of its first.
    /// Of a pair's verdicts in that stretch, the latest counts.
    pub fn typed_between(&self, cut: f64, end: f64) -> Vec<(TypedLink, f64)> {
        if !self.is_typed() {
            return Vec::new();
        }
        let mut links = Vec::new();
        let mut types = Vec::new();
        for (link, &pair) in self.links().iter().enumerate() {
            let (first, times) = (self.events(link).start, self.times(link));
            let events = first + times.partition_point(|&time| time <= cut)
                ..first + times.partition_point(|&time| time <= end);
            self.types.of_link(
                &mut events.clone().map(|event| self.links.contact(event)),
                &mut types,
            );
            for &link_type in &types {
                let event = events
                    .clone()
                    .find(|&event| self.links.types[event] == link_type);
                links.extend(
                    event.map(|event| (TypedLink { pair, link_type }, self.links.times[event])),
                );
            }
        }
        links
    }

    /// How many links each type has.
    pub fn type_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.types.len()];
        for link in self.typed_links() {
            counts[usize::from(link.link_type)] += 1;
        }
        counts
    }

    /// The same nodes, without some sorted typed links. A verdict goes with all the earlier ones of its pair.
    pub fn without_typed(&self, hidden: &[TypedLink]) -> Self {
        let are_verdicts = self.types.are_verdicts();
        let mut links = Links::with_room_of(&self.links);
        let mut rest = hidden;
        for (link, &pair) in self.links().iter().enumerate() {
            while rest.first().is_some_and(|next| next.pair < pair) {
                rest = &rest[1..];
            }
            let own = &rest[..rest.iter().take_while(|next| next.pair == pair).count()];
            for event in self.events(link) {
                let is_hidden =
                    |other: &TypedLink| are_verdicts || other.link_type == self.links.types[event];
                if !own.iter().any(is_hidden) {
                    links.copy_event(pair, &self.links, event);
                }
            }
        }
        let mut graph = self.part(self.kind, self.nodes, (links, Vec::new()));
        graph.attributes = self.attributes.clone();
        graph
    }

    /// In the view of one verdict: the partners with which a node has another, ascending.
    pub fn judged_by(&self, x: Node) -> &[Node] {
        self.judged.as_ref().map_or(&[], |judged| &judged[x])
    }

    /// The graph without the nodes that have no link.
    pub fn linked_only(&self) -> GraphPart {
        self.linked_part((self.links.clone(), Vec::new()), &[])
    }

    /// The links of one type, as a graph without types. With `is_turned`, each runs the other way,
    /// which only a directed graph allows.
    pub fn of_type(self: &Rc<Self>, link_type: LinkType, is_turned: bool) -> Self {
        let are_verdicts = self.types.are_verdicts();
        let mut links = Links::new();
        let mut judged = Vec::new();
        let mut types = Vec::new();
        for place in 0..self.links().len() {
            let link = if is_turned {
                self.predecessor_links()[place] as usize
            } else {
                place
            };
            let (x, y) = self.links()[link];
            let pair = if is_turned { (y, x) } else { (x, y) };
            if are_verdicts {
                self.types_of(link, &mut types);
                if types != [link_type] {
                    judged.push(pair);
                    continue;
                }
            }
            for event in self.events(link) {
                if self.links.types[event] == link_type {
                    links.copy_event(pair, &self.links, event);
                }
            }
        }
        links.types = Vec::new();
        let mut view = self.part(self.kind, self.nodes, (links, Vec::new()));
        view.attributes = self.attributes.clone();
        view.types = Rc::default();
        view.all_types = Some(self.clone());
        view.judged = (!judged.is_empty()).then(|| match self.is_directed() {
            true => Rows::group(self.nodes, judged.iter().copied()),
            false => Rows::of_undirected(self.nodes, &judged),
        });
        view
    }
}
