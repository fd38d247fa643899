//! Links and their events between numbered nodes. This is all that a method is ever handed.

mod order;
mod slots;
mod wedges;

use super::links::{Contact, Links};
use super::{Adjacency, Clock, Described, Node, Pair, Rows, TypeNames};
use crate::error::Result;
use order::Order;
use slots::SlotLinks;
use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use wedges::Wedges;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Undirected,
    Directed,
    /// Nodes below `sources` are the source side.
    Bipartite {
        sources: Node,
    },
}

/// The bytes that something built on a graph takes for each of its parts.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    pub node: f64,
    pub link: f64,
    pub event: f64,
}

/// The lists that only a directed graph needs apart from its successors.
#[derive(Clone)]
struct OtherWays {
    predecessors: Adjacency,
    neighbours: Adjacency,
}

#[derive(Clone)]
pub(crate) struct Graph {
    pub kind: Kind,
    pub nodes: usize,
    pub clock: Clock,
    pub attributes: Option<Described>,
    /// Empty without types.
    pub types: Rc<TypeNames>,
    /// In the view of one verdict: for each node, the partners with which it has another. They are never candidates.
    pub judged: Option<Adjacency>,
    /// In the view of one type: the graph that it is a view of.
    pub all_types: Option<Rc<Self>>,
    pub(super) links: Links,
    successors: Adjacency,
    other_ways: Option<OtherWays>,
    pub(super) order: OnceCell<Order>,
    pub(super) slot_links: OnceCell<SlotLinks>,
    pub(super) wedges: RefCell<Wedges>,
    span: OnceCell<Option<(f64, f64)>>,
}

impl Graph {
    pub(super) fn new(kind: Kind, nodes: usize, clock: Clock, mut links: Links) -> Self {
        links.shrink_to_fit();
        let mut other_ways = None;
        let successors = if kind == Kind::Directed {
            let forward = links.pairs.iter().copied();
            let backward = forward.clone().map(|(x, y)| (y, x));
            let successors = Rows::group(nodes, forward);
            let predecessors = Rows::group(nodes, backward);
            other_ways = Some(OtherWays {
                neighbours: successors.union(&predecessors),
                predecessors,
            });
            successors
        } else {
            Rows::of_undirected(nodes, &links.pairs)
        };
        Self {
            kind,
            nodes,
            clock,
            attributes: None,
            types: Rc::default(),
            judged: None,
            all_types: None,
            links,
            successors,
            other_ways,
            order: OnceCell::new(),
            slot_links: OnceCell::new(),
            wedges: RefCell::default(),
            span: OnceCell::new(),
        }
    }

    pub fn is_directed(&self) -> bool {
        self.kind == Kind::Directed
    }

    pub fn is_bipartite(&self) -> bool {
        matches!(self.kind, Kind::Bipartite { .. })
    }

    pub fn is_temporal(&self) -> bool {
        !matches!(self.clock, Clock::None { .. })
    }

    pub fn is_typed(&self) -> bool {
        !self.types.is_empty()
    }

    pub fn is_weighted(&self) -> bool {
        !self.links.weights.is_empty()
    }

    /// Whether time passes in it, so that there is a future to ask about.
    pub fn can_forecast(&self) -> bool {
        let times = &self.links.times;
        times.iter().any(|&time| time != times[0])
    }

    /// Whether some events weigh more than others.
    pub fn weights_vary(&self) -> bool {
        let weights = &self.links.weights;
        weights.iter().any(|&weight| weight != weights[0])
    }

    pub fn require_time(&self, what: &str) -> Result<()> {
        if let Clock::None { hint } = &self.clock {
            fail!(
                NeedsTime,
                "{what} needs time stamps, and this network has none. {hint}"
            );
        }
        Ok(())
    }

    pub fn all_nodes(&self) -> Range<Node> {
        0..self.nodes as Node
    }

    pub fn links(&self) -> &[Pair] {
        &self.links.pairs
    }

    /// A value for each link, from its index in [`Self::links`].
    pub fn per_link<T>(&self, value: impl FnMut(usize) -> T) -> Vec<T> {
        (0..self.links().len()).map(value).collect()
    }

    pub fn per_node<T>(&self, value: impl FnMut(Node) -> T) -> Vec<T> {
        self.all_nodes().map(value).collect()
    }

    pub fn event_count(&self) -> usize {
        self.links.event_count()
    }

    pub fn bytes(&self, each: Footprint) -> f64 {
        each.node * self.nodes as f64
            + each.link * self.links().len() as f64
            + each.event * self.event_count() as f64
    }

    /// Where a link's events are in [`Self::all_times`].
    #[inline]
    pub fn events(&self, link: usize) -> Range<usize> {
        self.links.span(link)
    }

    /// How many rows a link had.
    pub fn multiplicity(&self, link: usize) -> usize {
        self.links.span(link).len()
    }

    /// A link's event times, ascending; empty without time.
    pub fn times(&self, link: usize) -> &[f64] {
        self.links
            .times
            .get(self.links.span(link))
            .unwrap_or_default()
    }

    /// Every event's time, link after link.
    pub fn all_times(&self) -> &[f64] {
        &self.links.times
    }

    /// A link's event weights, in the order of its times; empty without weights.
    pub fn weights(&self, link: usize) -> &[f64] {
        self.links
            .weights
            .get(self.links.span(link))
            .unwrap_or_default()
    }

    /// A link's summed weight. A row without a weight counts 1.
    pub fn weight(&self, link: usize) -> f64 {
        if self.is_weighted() {
            self.weights(link).iter().sum()
        } else {
            self.multiplicity(link) as f64
        }
    }

    /// The first time and the last.
    pub fn span(&self) -> Option<(f64, f64)> {
        *self.span.get_or_init(|| {
            let times = self.links.times.iter().copied();
            times.clone().reduce(f64::min).zip(times.reduce(f64::max))
        })
    }

    /// Γx of the indices: successors, which without direction are all neighbours.
    #[inline]
    pub fn successors(&self) -> &Adjacency {
        &self.successors
    }

    /// Γy of the indices.
    #[inline]
    pub fn predecessors(&self) -> &Adjacency {
        self.other_ways
            .as_ref()
            .map_or(&self.successors, |ways| &ways.predecessors)
    }

    /// Neighbours in either direction.
    #[inline]
    pub fn neighbours(&self) -> &Adjacency {
        self.other_ways
            .as_ref()
            .map_or(&self.successors, |ways| &ways.neighbours)
    }

    #[inline]
    pub fn degree(&self, x: Node) -> usize {
        self.neighbours().size(x)
    }

    pub fn has_attributes(&self, x: Node) -> bool {
        self.attributes
            .as_ref()
            .is_some_and(|described| described.row(x).is_some())
    }

    /// Whether a node has neither a link nor an attribute.
    pub fn is_blank(&self, x: Node) -> bool {
        self.degree(x) == 0 && !self.has_attributes(x)
    }

    /// The one way a pair is stored: as given if directed, else smaller node first.
    #[inline]
    pub fn orient(&self, (x, y): Pair) -> Pair {
        if self.is_directed() || x < y {
            (x, y)
        } else {
            (y, x)
        }
    }

    pub fn has_link(&self, (x, y): Pair) -> bool {
        self.successors[x].binary_search(&y).is_ok()
    }

    pub fn link_index(&self, pair: Pair) -> Option<usize> {
        self.links().binary_search(&self.orient(pair)).ok()
    }

    /// The nodes of one side. A network without sides has all its nodes on both.
    pub fn side(&self, side: super::Side) -> Range<Node> {
        match (self.kind, side) {
            (Kind::Bipartite { sources }, super::Side::Source) => 0..sources,
            (Kind::Bipartite { sources }, super::Side::Target) => sources..self.nodes as Node,
            _ => self.all_nodes(),
        }
    }

    /// Whether some node has no link.
    pub fn has_unlinked(&self) -> bool {
        self.all_nodes().any(|x| self.degree(x) == 0)
    }

    /// The nodes that `x` can be paired with. The range may hold `x` itself.
    pub fn partners(&self, x: Node) -> Range<Node> {
        match self.kind {
            Kind::Bipartite { sources } if x < sources => sources..self.nodes as Node,
            Kind::Bipartite { sources } => 0..sources,
            _ => self.all_nodes(),
        }
    }

    /// [`Self::partners`] cut down so that each pair belongs to one node, its source.
    pub fn targets(&self, x: Node) -> Range<Node> {
        let partners = self.partners(x);
        if self.is_directed() {
            return partners;
        }
        (x + 1).clamp(partners.start, partners.end)..partners.end
    }

    /// How many pairs could be links.
    pub fn pair_count(&self) -> u64 {
        let n = self.nodes as u64;
        match self.kind {
            Kind::Undirected => n * n.saturating_sub(1) / 2,
            Kind::Directed => n * n.saturating_sub(1),
            Kind::Bipartite { sources } => u64::from(sources) * (n - u64::from(sources)),
        }
    }
}

/// Small changes in place. Each moves memory once, which is far less than deriving the graph again.
impl Graph {
    /// Replaces the events of an oriented pair.
    pub(super) fn replace_link(&mut self, (x, y): Pair, contacts: &[Contact]) {
        let linked = !contacts.is_empty();
        self.links.replace((x, y), contacts);
        self.order.take();
        self.slot_links.take();
        self.wedges.take();
        self.span.take();
        self.successors.set(x, y, linked);
        let linked_back = self.has_link((y, x));
        match &mut self.other_ways {
            None => self.successors.set(y, x, linked),
            Some(ways) => {
                ways.predecessors.set(y, x, linked);
                ways.neighbours.set(x, y, linked || linked_back);
                ways.neighbours.set(y, x, linked || linked_back);
            }
        }
    }

    /// Takes out the unlinked nodes `gone` (by old number), and makes room for those that `arrived`
    /// (by new number). Both lists ascend.
    pub(super) fn renumber(&mut self, kind: Kind, gone: &[Node], arrived: &[Node]) {
        if gone.is_empty() && arrived.is_empty() {
            return;
        }
        let mut numbers = vec![0; self.nodes];
        let mut gone_ahead = gone.iter().peekable();
        let mut arrived_ahead = arrived.iter().peekable();
        let mut next = 0;
        for old in self.all_nodes() {
            if gone_ahead.next_if_eq(&&old).is_none() {
                while arrived_ahead.next_if_eq(&&next).is_some() {
                    next += 1;
                }
                numbers[old as usize] = next;
                next += 1;
            }
        }
        for pair in &mut self.links.pairs {
            *pair = (numbers[pair.0 as usize], numbers[pair.1 as usize]);
        }
        self.successors.renumber(&numbers, gone, arrived);
        if let Some(ways) = &mut self.other_ways {
            ways.predecessors.renumber(&numbers, gone, arrived);
            ways.neighbours.renumber(&numbers, gone, arrived);
        }
        self.wedges.take();
        self.kind = kind;
        self.nodes = self.nodes + arrived.len() - gone.len();
    }
}

#[cfg(test)]
impl Graph {
    /// An undirected graph on the nodes up to the largest named. A link's time is its position.
    pub fn of(pairs: &[Pair]) -> Rc<Self> {
        let mut builder = super::Builder::default();
        let name = |x: Node| format!("{x:06}");
        for x in 0..=pairs.iter().map(|pair| pair.0.max(pair.1)).max().unwrap() {
            builder.declare(&name(x), None).unwrap();
        }
        for (time, &(x, y)) in pairs.iter().enumerate() {
            builder
                .event(&name(x), &name(y), Some((time as f64).into()), None, None)
                .unwrap();
        }
        builder
            .finish(
                Default::default(),
                Clock::Numbers { unit: None },
                Vec::new(),
            )
            .unwrap()
            .graph()
            .clone()
    }
}
