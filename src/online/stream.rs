//! A graph's events in time order, and a state that moves along them.

use super::{NodeDirectory, State};
use crate::error::Result;
use crate::network::{Footprint, Graph, Kind, Node};
use crate::progress::Progress;
use std::rc::Rc;

/// Of a stream and a state together.
const FOOTPRINT: Footprint = Footprint {
    node: 400.0,
    link: 260.0,
    event: 32.0,
};
const EVENTS_BETWEEN_REPORTS: usize = 4096;

#[derive(Clone, Copy)]
pub(crate) struct NodeEvent {
    pub time: f64,
    pub source: Node,
    pub target: Node,
}

/// What one node did at one instant.
#[derive(Clone)]
pub(crate) struct EventGroup {
    pub time: f64,
    pub source: Node,
    /// Ascending, with one for each event.
    pub targets: Vec<Node>,
}

/// By time, then by pair.
pub(crate) struct Stream {
    pub events: Vec<NodeEvent>,
    is_mutual: bool,
}

impl Stream {
    pub fn of(graph: &Graph) -> Result<Self> {
        crate::memory::make_room(graph.bytes(FOOTPRINT))?;
        let mut events = Vec::with_capacity(graph.event_count());
        for (link, &(source, target)) in graph.links().iter().enumerate() {
            for &time in graph.times(link) {
                events.push(NodeEvent {
                    time,
                    source,
                    target,
                });
            }
        }
        events.sort_unstable_by(|a, b| {
            let by_pair = || (a.source, a.target).cmp(&(b.source, b.target));
            a.time.total_cmp(&b.time).then_with(by_pair)
        });
        Ok(Self {
            events,
            is_mutual: graph.kind == Kind::Undirected,
        })
    }

    /// How many events are at or before `time`.
    pub fn count_until(&self, time: f64) -> usize {
        self.events.partition_point(|event| event.time <= time)
    }

    /// How many questions each event asks: without direction, one from each end.
    pub fn asks_per_event(&self) -> usize {
        1 + usize::from(self.is_mutual)
    }

    /// How many of `events` have a destination that had had no event before.
    pub fn count_to_strangers(&self, events: &[NodeEvent], nodes: usize) -> usize {
        let mut arrivals = vec![f64::INFINITY; nodes];
        for event in self.events.iter().rev() {
            arrivals[event.source as usize] = event.time;
            arrivals[event.target as usize] = event.time;
        }
        let is_to_stranger = |event: &&NodeEvent| {
            let is_new = |x: Node| arrivals[x as usize] == event.time;
            is_new(event.target) || self.is_mutual && is_new(event.source)
        };
        events.iter().filter(is_to_stranger).count()
    }

    /// The acts of the events from position `first` on, in time order.
    pub fn acts(&self, first: usize) -> impl Iterator<Item = EventGroup> {
        let instants = self.events[first..].chunk_by(|a, b| a.time == b.time);
        instants.flat_map(|events| {
            let mut pairs: Vec<_> = events
                .iter()
                .map(|event| (event.source, event.target))
                .collect();
            if self.is_mutual {
                pairs.extend(events.iter().map(|event| (event.target, event.source)));
                pairs.sort_unstable();
            }
            let mut acts = Vec::new();
            for own in pairs.chunk_by(|a, b| a.0 == b.0) {
                acts.push(EventGroup {
                    time: events[0].time,
                    source: own[0].0,
                    targets: own.iter().map(|pair| pair.1).collect(),
                });
            }
            acts
        })
    }
}

/// A state, and the events that it has yet to take.
pub(crate) struct Cursor {
    pub state: State,
    /// `None` once the state has taken it all, and is fed by whoever changes the network.
    stream: Option<Rc<Stream>>,
}

impl Cursor {
    pub fn new(stream: Rc<Stream>) -> Self {
        Self {
            state: State::new(stream.is_mutual),
            stream: Some(stream),
        }
    }

    /// Lets go of the stream, whose numbers a change of the network would spoil. `None` if the state
    /// has yet to take some of it.
    pub fn detached(self) -> Option<Self> {
        let all = self.stream.map_or(0, |stream| stream.events.len());
        (self.state.events as usize >= all).then_some(Self {
            state: self.state,
            stream: None,
        })
    }

    /// Whether it has seen nothing at or after `time`.
    pub fn is_before(&self, time: f64) -> bool {
        self.state.last_time().is_none_or(|last| last < time)
    }

    /// Takes every event strictly before `time`.
    pub fn advance(
        &mut self,
        time: f64,
        directory: &NodeDirectory,
        progress: &Progress,
    ) -> Result<()> {
        let Some(stream) = &self.stream else {
            return Ok(());
        };
        let ahead = &stream.events[self.state.events as usize..];
        for (done, event) in ahead
            .iter()
            .take_while(|event| event.time < time)
            .enumerate()
        {
            if done % EVENTS_BETWEEN_REPORTS == EVENTS_BETWEEN_REPORTS - 1 {
                progress.report(done, ahead.len())?;
            }
            let [source, target] = [event.source, event.target].map(|x| directory.ids[x as usize]);
            self.state
                .record(source, target, event.time, &|id| directory.name(id));
        }
        Ok(())
    }
}
