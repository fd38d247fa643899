//! Removes events, links and nodes from a dataset.

use super::Dataset;
use crate::network::log::Ends;
use crate::network::{Event, Instant, LinkType, Side};

/// Some events of a link: those that have the time and the type, as far as these are given.
#[derive(Clone, Copy)]
pub(crate) struct EventFilter {
    pub time: Option<Instant>,
    pub link_type: Option<LinkType>,
}

impl EventFilter {
    fn matches(self, event: Event) -> bool {
        (self.time.is_none() || self.time == event.time)
            && (self.link_type.is_none() || self.link_type == event.link_type)
    }
}

impl Dataset {
    fn remove_ends(&mut self, ends: Ends) {
        let contacts = self.take_contacts(ends);
        if contacts.is_empty() && !self.is_in_graph(ends) {
            return;
        }
        self.pending.links.insert(ends, Vec::new());
        if contacts.is_empty() {
            return;
        }
        self.log.strike(ends);
        self.count_types(&contacts, -1);
        self.size.links -= 1;
        self.size.events -= contacts.len();
        for contact in contacts {
            if let (Some(counts), Some(time)) = (&mut self.stamp_counts, contact.time) {
                counts.remove(time);
            }
        }
        for (id, side) in [(ends.0, Side::Source), (ends.1, Side::Target)] {
            self.change_node(id, side, |node, _| node.links -= 1);
        }
    }

    fn is_in_graph(&self, ends: Ends) -> bool {
        let pair = self.nodes.number(ends.0).zip(self.nodes.number(ends.1));
        pair.is_some_and(|pair| self.graph.has_link(pair))
    }

    /// The ids of a link's ends, if the network has both nodes.
    fn find_ends(&self, source: &str, target: &str) -> Option<Ends> {
        if self.is_reversed(source, target) {
            return self.find_ends(target, source);
        }
        self.find(source, Side::Source)
            .zip(self.find(target, Side::Target))
    }

    /// Removes a link with all its events, if there is one. An end that was known only from its
    /// links goes with the last of them.
    pub fn remove_link(&mut self, source: &str, target: &str) {
        if let Some(ends) = self.find_ends(source, target) {
            self.remove_ends(ends);
        }
    }

    /// Removes some events of some pairs. It takes one pass over the log.
    pub fn remove_events(&mut self, events: &[(&str, &str, EventFilter)]) {
        let mut filters: foldhash::HashMap<Ends, Vec<EventFilter>> = Default::default();
        for &(source, target, filter) in events {
            if let Some(ends) = self.find_ends(source, target) {
                filters.entry(ends).or_default().push(filter);
            }
        }
        if filters.is_empty() {
            return;
        }
        let mut staying = Vec::new();
        for event in self.log.live_events() {
            let is_other = |own: &Vec<EventFilter>| !own.iter().any(|filter| filter.matches(event));
            if filters.get(&event.ends).is_some_and(is_other) {
                staying.push(event);
            }
        }
        for &ends in filters.keys() {
            self.remove_ends(ends);
        }
        for event in staying {
            self.add_event(event);
        }
    }

    /// Makes the network unweighted again if the added rows that gave it weights have gone.
    pub fn drop_idle_weights(&mut self) {
        let may_be_idle = self.is_weighted() && !self.shape.has_weights;
        if may_be_idle
            && self
                .log
                .live_events()
                .all(|event| event.weight == Some(1.0))
        {
            self.log.weights = Vec::new();
            self.pending.is_drastic = true;
            self.pending.count += 1;
        }
    }

    /// Removes a node and its links, if there is one.
    pub fn remove_node(&mut self, name: &str, side: Side) {
        let Some(id) = self.find(name, side) else {
            return;
        };
        let mut links = Vec::new();
        self.change_node(id, side, |node, declared| {
            *declared = false;
            links = std::mem::take(&mut node.gained);
        });
        if let Some(x) = self.nodes.number(id) {
            let ids = self.nodes.labels.ids();
            for &y in &self.graph.neighbours()[x] {
                for (source, target) in [self.graph.orient((x, y)), self.graph.orient((y, x))] {
                    links.push((ids[source as usize], ids[target as usize]));
                }
            }
        }
        for ends in links {
            self.remove_ends(ends);
        }
    }
}
