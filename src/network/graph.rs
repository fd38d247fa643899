//! Links and their events between numbered nodes. This is all that a method is ever handed.

use super::{Adjacency, Clock, Rows};
use crate::error::Result;
use std::cell::OnceCell;
use std::ops::Range;

/// Nodes are numbered in label order, so nothing depends on the order of rows in a file.
pub(crate) type Node = u32;
pub(crate) type Pair = (Node, Node);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Undirected,
    Directed,
    /// Nodes below `sources` are the source side.
    Bipartite {
        sources: Node,
    },
}

/// Distinct links and the rows behind each.
pub(super) struct Events {
    /// Ascending, in the orientation of [`Graph::orient`], without self-loops.
    pub links: Vec<Pair>,
    /// Link `i` owns events `starts[i]..starts[i + 1]`, in time order.
    starts: Vec<u32>,
    /// One per event, or empty.
    times: Vec<f64>,
    /// One per event, or empty.
    weights: Vec<f64>,
}

impl Events {
    pub fn with_capacity(links: usize, times: usize, weights: usize) -> Self {
        let mut starts = Vec::with_capacity(links + 1);
        starts.push(0);
        let (times, weights) = (Vec::with_capacity(times), Vec::with_capacity(weights));
        Self {
            links: Vec::with_capacity(links),
            starts,
            times,
            weights,
        }
    }

    /// Events must arrive sorted by pair, then time.
    #[inline]
    pub fn push(&mut self, pair: Pair, time: Option<f64>, weight: Option<f64>) {
        if self.links.last() != Some(&pair) {
            self.starts.push(self.starts[self.links.len()]);
            self.links.push(pair);
        }
        self.starts[self.links.len()] += 1;
        if let Some(time) = time {
            self.times.push(time);
        }
        if let Some(weight) = weight {
            self.weights.push(weight);
        }
    }
}

pub(crate) struct Graph {
    pub kind: Kind,
    pub nodes: usize,
    pub clock: Clock,
    events: Events,
    successors: Adjacency,
    /// Predecessors, and neighbours in either direction. Only a directed graph needs them apart.
    directed: Option<[Adjacency; 2]>,
    stamps: OnceCell<Vec<f64>>,
}

impl Graph {
    pub(super) fn new(kind: Kind, nodes: usize, clock: Clock, mut events: Events) -> Self {
        events.links.shrink_to_fit();
        events.starts.shrink_to_fit();
        let forward = events.links.iter().copied();
        let backward = forward.clone().map(|(x, y)| (y, x));
        let (successors, directed) = if kind == Kind::Directed {
            let mut either: Vec<Pair> = forward.clone().chain(backward.clone()).collect();
            either.sort_unstable();
            either.dedup();
            let others = [
                Rows::group(nodes, backward),
                Rows::group(nodes, either.iter().copied()),
            ];
            (Rows::group(nodes, forward), Some(others))
        } else {
            // Smaller neighbours first, then larger: each list comes out ascending.
            (Rows::group(nodes, backward.chain(forward)), None)
        };
        Self {
            kind,
            nodes,
            clock,
            events,
            successors,
            directed,
            stamps: OnceCell::new(),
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

    pub fn is_weighted(&self) -> bool {
        !self.events.weights.is_empty()
    }

    pub fn require_time(&self, what: &str) -> Result<()> {
        match &self.clock {
            Clock::None { hint } => {
                fail!(
                    NeedsTime,
                    "{what} needs time stamps, and this network has none. {hint}"
                )
            }
            _ => Ok(()),
        }
    }

    pub fn all_nodes(&self) -> Range<Node> {
        0..self.nodes as Node
    }

    pub fn links(&self) -> &[Pair] {
        &self.events.links
    }

    pub fn event_count(&self) -> usize {
        self.events.starts[self.events.links.len()] as usize
    }

    /// An estimate of memory, from the bytes for each node, link and event.
    pub fn bytes(&self, [node, link, event]: [f64; 3]) -> f64 {
        node * self.nodes as f64
            + link * self.links().len() as f64
            + event * self.event_count() as f64
    }

    fn span(&self, link: usize) -> Range<usize> {
        self.events.starts[link] as usize..self.events.starts[link + 1] as usize
    }

    /// How many rows a link had.
    pub fn repeats(&self, link: usize) -> usize {
        self.span(link).len()
    }

    /// A link's event times, ascending; empty without time.
    pub fn times(&self, link: usize) -> &[f64] {
        self.events.times.get(self.span(link)).unwrap_or_default()
    }

    /// A link's event weights, in the order of its times; empty without weights.
    pub fn weights(&self, link: usize) -> &[f64] {
        self.events.weights.get(self.span(link)).unwrap_or_default()
    }

    /// A link's summed weight. A row without a weight counts 1.
    pub fn weight(&self, link: usize) -> f64 {
        if self.is_weighted() {
            self.weights(link).iter().sum()
        } else {
            self.repeats(link) as f64
        }
    }

    /// The distinct times, ascending.
    pub fn stamps(&self) -> &[f64] {
        self.stamps.get_or_init(|| {
            let mut stamps = self.events.times.clone();
            crate::sort::floats(&mut stamps);
            stamps.dedup();
            stamps.shrink_to_fit();
            stamps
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
        self.directed
            .as_ref()
            .map_or(&self.successors, |[predecessors, _]| predecessors)
    }

    /// Neighbours in either direction.
    #[inline]
    pub fn neighbours(&self) -> &Adjacency {
        self.directed
            .as_ref()
            .map_or(&self.successors, |[_, either]| either)
    }

    #[inline]
    pub fn degree(&self, x: Node) -> usize {
        self.neighbours().size(x)
    }

    /// The one way a pair is stored: as given if directed, else smaller node first.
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
        self.events.links.binary_search(&self.orient(pair)).ok()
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
            partners
        } else {
            partners.start.max(x + 1).min(partners.end)..partners.end
        }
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

    /// Lays one value per link out like the items of [`Self::successors`].
    pub fn along_successors<T: Copy + Default>(&self, values: &[T]) -> Vec<T> {
        let entries = self.links().iter().zip(values);
        let forward = entries.clone().map(|(&(x, _), &value)| (x, value));
        let backward = entries.take(if self.is_directed() { 0 } else { values.len() });
        Rows::group(
            self.nodes,
            backward.map(|(&(_, y), &value)| (y, value)).chain(forward),
        )
        .into_items()
    }

    /// Lays one value per link out like the items of [`Self::predecessors`].
    pub fn along_predecessors<T: Copy + Default>(&self, values: &[T]) -> Vec<T> {
        if !self.is_directed() {
            return self.along_successors(values);
        }
        Rows::group(
            self.nodes,
            self.links()
                .iter()
                .zip(values)
                .map(|(&(_, y), &value)| (y, value)),
        )
        .into_items()
    }

    fn copy_events(&self, mut keep: impl FnMut(usize, f64) -> bool) -> Events {
        let Events {
            links,
            times,
            weights,
            ..
        } = &self.events;
        let mut kept = Events::with_capacity(links.len(), times.len(), weights.len());
        for (link, &pair) in links.iter().enumerate() {
            for event in self.span(link) {
                let time = times.get(event).copied();
                if keep(link, time.unwrap_or_default()) {
                    kept.push(pair, time, weights.get(event).copied());
                }
            }
        }
        kept
    }

    /// The same nodes with only the events for which `keep(link, time)` holds.
    pub fn filter(&self, keep: impl FnMut(usize, f64) -> bool) -> Self {
        Self::new(
            self.kind,
            self.nodes,
            self.clock.clone(),
            self.copy_events(keep),
        )
    }

    /// A graph of bare links, each made from one of this graph's.
    pub fn rewired(&self, directed: bool, turn: fn(Pair) -> Pair) -> Self {
        let turned = self.links().iter().map(|&pair| turn(pair));
        let mut pairs: Vec<Pair> = turned
            .map(|(x, y)| if directed || x < y { (x, y) } else { (y, x) })
            .collect();
        pairs.sort_unstable();
        let mut events = Events::with_capacity(pairs.len(), 0, 0);
        pairs
            .into_iter()
            .for_each(|pair| events.push(pair, None, None));
        let kind = if directed {
            Kind::Directed
        } else {
            Kind::Undirected
        };
        Self::new(
            kind,
            self.nodes,
            Clock::None {
                hint: String::new(),
            },
            events,
        )
    }

    /// Whether time passes in it, so that there is a future to ask about.
    pub fn can_forecast(&self) -> bool {
        self.events
            .times
            .iter()
            .any(|&time| time != self.events.times[0])
    }

    /// The past: the graph as it stood at time `cut`, and the number each of its nodes has here.
    pub fn until(&self, cut: f64) -> (Self, Vec<Node>) {
        self.filter_linked(|_, time| time <= cut)
    }

    /// As [`Self::filter`], but nodes left without a link are left out, so not even their count gets
    /// through. Also returns the number that each remaining node has here.
    pub fn filter_linked(&self, keep: impl FnMut(usize, f64) -> bool) -> (Self, Vec<Node>) {
        let mut events = self.copy_events(keep);
        let mut seen = vec![false; self.nodes];
        for &(x, y) in &events.links {
            (seen[x as usize], seen[y as usize]) = (true, true);
        }
        let kept: Vec<Node> = self.all_nodes().filter(|&x| seen[x as usize]).collect();
        let mut renumbered = vec![0; self.nodes];
        kept.iter()
            .zip(0..)
            .for_each(|(&old, new)| renumbered[old as usize] = new);
        for pair in &mut events.links {
            *pair = (renumbered[pair.0 as usize], renumbered[pair.1 as usize]);
        }
        let kind = match self.kind {
            Kind::Bipartite { sources } => Kind::Bipartite {
                sources: kept.partition_point(|&x| x < sources) as Node,
            },
            other => other,
        };
        (
            Self::new(kind, kept.len(), self.clock.clone(), events),
            kept,
        )
    }

    /// The earliest stamp that leaves at most `fraction` of the events after it, and at least the
    /// last stamp. `None` with fewer than two stamps.
    pub fn cut_hiding(&self, fraction: f64) -> Option<f64> {
        let mut times = self.events.times.clone();
        crate::sort::floats(&mut times);
        let last = times.last()?;
        let before_last = times[..times.partition_point(|time| time < last)].last()?;
        let hidden = ((times.len() as f64 * fraction + 1e-9) as usize).min(times.len() - 1);
        Some(times[times.len() - 1 - hidden].min(*before_last))
    }
}
