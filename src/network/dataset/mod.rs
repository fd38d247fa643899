//! A network that can change.
//!
//! A change goes into the log at once and into the graph when that is next asked for, so a run of
//! changes costs one update.

mod described;
#[cfg(target_arch = "wasm32")]
mod portion;
mod removal;
mod types;

use super::links::{Contact, Links, sort_contacts};
use super::log::Ends;
use super::nodes::Nodes;
use super::pending::{Pending, StampCounts, Touched};
use super::{
    Attributes, Clock, Described, Event, Graph, Id, Instant, Kind, Labels, LinkType, Log, Node,
    Note, Shape, Side, Spacing,
};
use std::borrow::Cow;
use std::rc::Rc;

pub(crate) use removal::EventFilter;

/// Up to this many changed links are patched into the graph. Deriving it costs about as much.
const MOST_PATCHES: usize = 24;
/// Changes wait until they number this many, or this share of the events, to bound their memory.
const MOST_WAITING: usize = 4096;
const WAITING_SHARE: f64 = 0.125;

/// What a network holds, known without its graph.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    pub sources: usize,
    /// 0 unless it has two sides.
    pub targets: usize,
    pub links: usize,
    pub events: usize,
}

impl Size {
    fn side(&mut self, side: Side) -> &mut usize {
        match side {
            Side::Source => &mut self.sources,
            Side::Target => &mut self.targets,
        }
    }
}

pub(crate) struct Dataset {
    pub shape: Shape,
    pub notes: Vec<Note>,
    /// Each node in it is declared.
    attributes: Rc<Attributes>,
    /// What to call nodes in sentences. It has one column of text, or none.
    display_names: Rc<Attributes>,
    nodes: Nodes,
    log: Log,
    /// As of the last [`Self::settle`].
    graph: Rc<Graph>,
    spacing: Spacing,
    pending: Pending,
    size: Size,
    /// By type: how many links have it.
    type_counts: Vec<usize>,
    /// Made by the first change.
    stamp_counts: Option<StampCounts>,
}

fn kind_of(labels: &Labels, directed: bool) -> Kind {
    match labels.boundary() {
        Some(sources) => Kind::Bipartite {
            sources: sources as Node,
        },
        None if directed => Kind::Directed,
        None => Kind::Undirected,
    }
}

fn derive(nodes: &Nodes, log: &Log, directed: bool, clock: Clock) -> (Graph, Spacing) {
    let count = nodes.labels.ids().len();
    let mut spacing = Spacing::default();
    let mut times = Cow::Borrowed(&log.times[..]);
    if log.has_remainders() {
        let instants = (0..log.len()).filter_map(|position| log.time(position));
        spacing = Spacing::new(instants.clone().collect());
        times = instants.map(|time| spacing.float(time)).collect();
    }
    let (links, rows) = Links::of_log(log, &times, &nodes.numbers);
    let mut graph = Graph::new(kind_of(&nodes.labels, directed), count, clock, links);
    graph.types = log.type_names.clone();
    if !times.is_empty() && times.is_sorted() {
        graph.take_order(&times, &rows);
    }
    (graph, spacing)
}

impl Dataset {
    pub(super) fn new(nodes: Nodes, log: Log, shape: Shape, clock: Clock) -> Self {
        let (graph, spacing) = derive(&nodes, &log, shape.directed, clock);
        let sources = graph.side(Side::Source).len();
        Self {
            size: Size {
                sources,
                targets: graph.nodes - sources,
                links: graph.links().len(),
                events: log.len(),
            },
            type_counts: graph.type_counts(),
            shape,
            notes: Vec::new(),
            attributes: Rc::default(),
            display_names: Rc::default(),
            nodes,
            log,
            graph: Rc::new(graph),
            spacing,
            pending: Pending::default(),
            stamp_counts: None,
        }
    }

    /// The graph, with every change in it.
    pub fn graph(&mut self) -> &Rc<Graph> {
        self.settle();
        if self.graph.attributes.is_none() && !self.attributes.columns().is_empty() {
            let described = Described::new(self.attributes.clone(), &self.nodes.labels);
            Rc::make_mut(&mut self.graph).attributes = Some(described);
        }
        &self.graph
    }

    /// The graph as it last stood, for what changes cannot alter: its kind and its clock.
    pub fn last_graph(&self) -> &Graph {
        &self.graph
    }

    /// The nodes of [`Self::graph`].
    pub fn nodes(&mut self) -> &Nodes {
        self.settle();
        &self.nodes
    }

    /// The events in time order, and the nodes whose ids they use.
    pub fn log(&mut self) -> (&Log, &Nodes) {
        self.settle();
        self.log.put_in_order(&self.nodes.numbers);
        (&self.log, &self.nodes)
    }

    /// The float that the graph has, or would have, for an exact time.
    pub fn float(&self, time: Instant) -> f64 {
        self.spacing.float(time)
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether some times have more digits than a float.
    pub fn has_fine_times(&self) -> bool {
        self.log.has_remainders()
    }

    pub fn is_weighted(&self) -> bool {
        !self.log.weights.is_empty()
    }

    /// How many distinct times there are, and the first and last.
    pub fn stamps(&self) -> (usize, Option<(f64, f64)>) {
        if let Some(counts) = &self.stamp_counts {
            return (counts.len(), counts.span());
        }
        let stamps = self.graph.stamps();
        (
            stamps.len(),
            stamps.first().copied().zip(stamps.last().copied()),
        )
    }

    fn has(&self, id: Id) -> bool {
        let is_linked = self
            .pending
            .nodes
            .get(&id)
            .is_none_or(|node| node.links > 0);
        is_linked || self.nodes.declared[id as usize]
    }

    /// The id of a node that is in the network now.
    pub fn find(&self, name: &str, side: Side) -> Option<Id> {
        self.nodes.id(name, side).filter(|&id| self.has(id))
    }

    /// Changes a node, and counts it in or out if that makes it come or go.
    fn change_node(&mut self, id: Id, side: Side, change: impl FnOnce(&mut Touched, &mut bool)) {
        let graph = &self.graph;
        let links = match self.nodes.number(id) {
            Some(x) if graph.is_directed() => {
                graph.successors().size(x) + graph.predecessors().size(x)
            }
            Some(x) => graph.degree(x),
            None => 0,
        };
        let side = if graph.is_bipartite() {
            side
        } else {
            Side::Source
        };
        let node = self.pending.nodes.entry(id).or_insert(Touched {
            side,
            links,
            gained: Vec::new(),
        });
        let declared = &mut self.nodes.declared[id as usize];
        let was_present = node.links > 0 || *declared;
        change(node, declared);
        let is_present = node.links > 0 || *declared;
        *self.size.side(node.side) += usize::from(is_present);
        *self.size.side(node.side) -= usize::from(was_present);
        self.pending.count += 1;
    }

    /// Takes a link's present events out of the pending changes, or else from the graph.
    fn take_contacts(&mut self, ends: Ends) -> Vec<Contact> {
        if self.graph.is_temporal() && self.stamp_counts.is_none() {
            self.stamp_counts = Some(StampCounts::of(&self.graph));
        }
        self.pending.is_drastic |= !self.spacing.is_empty();
        self.pending.count += 1;
        if let Some(contacts) = self.pending.links.remove(&ends) {
            return contacts;
        }
        let pair = self.nodes.number(ends.0).zip(self.nodes.number(ends.1));
        let link = pair.and_then(|pair| self.graph.link_index(pair));
        let span = link.map_or(0..0, |link| self.graph.links.span(link));
        span.map(|event| self.graph.links.contact(event)).collect()
    }

    fn is_reversed(&self, source: &str, target: &str) -> bool {
        self.graph.kind == Kind::Undirected && target < source
    }

    /// Adds a node that stays even without links.
    pub fn declare(&mut self, name: &str, side: Side) -> Id {
        let id = self.nodes.id_or_new(name, side);
        self.change_node(id, side, |_, declared| *declared = true);
        id
    }

    /// Adds an event between two different nodes, and returns their ids. It has a time, and
    /// a type, if and only if the network has.
    pub fn add(
        &mut self,
        source: &str,
        target: &str,
        time: Option<Instant>,
        weight: Option<f64>,
        link_type: Option<LinkType>,
    ) -> (Id, Id) {
        if self.is_reversed(source, target) {
            let (target, source) = self.add(target, source, time, weight, link_type);
            return (source, target);
        }
        let ends = (
            self.nodes.id_or_new(source, Side::Source),
            self.nodes.id_or_new(target, Side::Target),
        );
        self.add_event(Event {
            ends,
            time,
            weight,
            link_type,
        });
        ends
    }

    fn add_event(&mut self, event: Event) {
        let ends = event.ends;
        let mut contacts = self.take_contacts(ends);
        if contacts.is_empty() {
            self.size.links += 1;
            for (id, side) in [(ends.0, Side::Source), (ends.1, Side::Target)] {
                self.change_node(id, side, |node, _| {
                    node.links += 1;
                    node.gained.push(ends);
                });
            }
        }
        self.size.events += 1;
        self.log.push(event);

        let contact = self.log.event(self.log.len() - 1);
        let time = contact.time.map(|time| time.nearest);
        if let (Some(counts), Some(time)) = (&mut self.stamp_counts, time) {
            // Two exact times may have met in one float, and need spacing out.
            self.pending.is_drastic |= counts.add(time) && self.log.has_remainders();
        }
        self.count_types(&contacts, -1);
        contacts.push(Contact {
            time,
            weight: contact.weight,
            link_type: contact.link_type,
        });
        self.count_types(&contacts, 1);
        self.pending.links.insert(ends, contacts);
    }

    /// Call this after a batch of changes.
    pub fn finish_changes(&mut self) {
        let most_waiting = MOST_WAITING.max((WAITING_SHARE * self.size.events as f64) as usize);
        if self.pending.is_drastic || self.pending.count > most_waiting {
            self.settle();
        }
        if self.log.len() > self.size.events + most_waiting {
            self.log.sweep();
        }
    }

    /// Brings the graph and the nodes' numbers up to date.
    fn settle(&mut self) {
        if self.pending.count == 0 {
            return;
        }
        let touched = self.pending.nodes.keys().copied();
        let mut gone: Vec<Id> = touched.filter(|&id| !self.has(id)).collect();
        gone.sort_unstable();
        let pending = std::mem::take(&mut self.pending);
        let can_patch = !pending.is_drastic
            && pending.links.len() <= MOST_PATCHES.min(self.graph.links().len().saturating_sub(1))
            && pending.nodes.len() <= 2 * MOST_PATCHES
            && self.graph.is_weighted() == self.is_weighted();
        if can_patch {
            return self.patch(pending, &gone);
        }
        self.nodes.renumber(&gone);
        self.log.sweep();
        let (graph, spacing) = derive(
            &self.nodes,
            &self.log,
            self.graph.is_directed(),
            self.graph.clock.clone(),
        );
        self.graph = Rc::new(graph);
        self.spacing = spacing;
        if pending.is_drastic {
            self.stamp_counts = None;
        }
    }

    fn patch(&mut self, pending: Pending, gone: &[Id]) {
        let graph = Rc::make_mut(&mut self.graph);
        graph.attributes = None;
        let pair_of = |nodes: &Nodes, ends: Ends| nodes.number(ends.0).zip(nodes.number(ends.1));
        // Links go under the old numbers and come under the new.
        for (&ends, contacts) in &pending.links {
            if let Some(pair) = pair_of(&self.nodes, ends).filter(|_| contacts.is_empty()) {
                graph.replace_link(pair, contacts);
            }
        }
        let mut gone_numbers: Vec<Node> = gone
            .iter()
            .filter_map(|&id| self.nodes.number(id))
            .collect();
        gone_numbers.sort_unstable();
        let arrived = self.nodes.renumber(gone);
        graph.renumber(
            kind_of(&self.nodes.labels, graph.is_directed()),
            &gone_numbers,
            &arrived,
        );
        for (ends, mut contacts) in pending.links {
            if let Some(pair) = pair_of(&self.nodes, ends).filter(|_| !contacts.is_empty()) {
                sort_contacts(&mut contacts);
                graph.replace_link(pair, &contacts);
            }
        }
    }
}
