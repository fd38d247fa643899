//! Collects rows in any order and turns them into a [`Dataset`].

use super::nodes::Nodes;
use super::{Clock, Dataset, Event, Id, Instant, Kind, Log, Note, Side, counted};
use crate::error::{Result, quoted};
use crate::limits;
use indexmap::IndexSet;

type Names = IndexSet<Box<str>, foldhash::fast::RandomState>;

/// A name of up to this many bytes fits in a `u64` beside its side.
const SHORT_NAME: usize = 7;

/// The nodes of one name space, in the order in which they came.
#[derive(Default)]
struct NameSpace {
    names: Names,
    /// Those that were named apart from any link.
    declared: Vec<Id>,
}

#[derive(Default)]
pub(crate) struct Builder {
    directed: bool,
    bipartite: bool,
    sources: NameSpace,
    /// Used only by a bipartite network.
    targets: NameSpace,
    /// The places of names short enough to be their own key, which saves following a pointer.
    short_names: foldhash::HashMap<u64, Id>,
    /// Its ids are places in the name spaces.
    log: Log,
    self_loops: usize,
    pub notes: Vec<Note>,
}

impl Builder {
    pub fn new(directed: bool, bipartite: bool) -> Self {
        Self {
            directed,
            bipartite,
            ..Self::default()
        }
    }

    fn space(&mut self, side: Side) -> &mut NameSpace {
        if self.bipartite && side == Side::Target {
            &mut self.targets
        } else {
            &mut self.sources
        }
    }

    #[inline]
    fn place(&mut self, name: &str, side: Side) -> Result<Id> {
        if name.len() > SHORT_NAME {
            return self.look_up(name, side);
        }
        // The leading bits mark the side, and tell "a" from "\0a".
        let mut key = 2 + u64::from(self.bipartite && side == Side::Target);
        for &byte in name.as_bytes() {
            key = key << 8 | u64::from(byte);
        }
        if let Some(&known) = self.short_names.get(&key) {
            return Ok(known);
        }
        let place = self.look_up(name, side)?;
        self.short_names.insert(key, place);
        Ok(place)
    }

    fn look_up(&mut self, name: &str, side: Side) -> Result<Id> {
        if let Some(known) = self.space(side).names.get_index_of(name) {
            return Ok(known as Id);
        }
        check_node_count(self.sources.names.len() + self.targets.names.len() + 1)?;
        let (place, _) = self.space(side).names.insert_full(name.into());
        Ok(place as Id)
    }

    /// Adds a node that need not have links.
    pub fn declare(&mut self, name: &str, side: Side) -> Result<()> {
        let place = self.place(name, side)?;
        self.space(side).declared.push(place);
        Ok(())
    }

    /// Declares a node on the side where a link has put it, or else as a source.
    pub fn declare_on_either_side(&mut self, name: &str) -> Result<()> {
        let is_target = self.targets.names.contains(name);
        self.declare(
            name,
            if is_target {
                Side::Target
            } else {
                Side::Source
            },
        )
    }

    /// Adds a row. Either every row has a time or none has; a missing weight counts 1.
    #[inline]
    pub fn event(
        &mut self,
        source: &str,
        target: &str,
        time: Option<Instant>,
        weight: Option<f64>,
    ) -> Result<()> {
        if self.log.len() > 0 && time.is_some() == self.log.times.is_empty() {
            fail!(
                InvalidInput,
                "Some links have a time and some have none. Give every link a time, or none."
            );
        }
        check_event_count(self.log.len() + 1)?;
        let ends = (
            self.place(source, Side::Source)?,
            self.place(target, Side::Target)?,
        );
        if ends.0 == ends.1 && !self.bipartite {
            self.self_loops += 1;
            self.sources.declared.push(ends.0);
        } else {
            self.log.push(Event { ends, time, weight });
        }
        Ok(())
    }

    /// All times, once those that are "since ever" (−∞) have become the earliest known.
    pub fn settled_times(&mut self) -> &[f64] {
        let times = &mut self.log.times;
        if times.contains(&f64::NEG_INFINITY) {
            let known = times.iter().copied().filter(|time| time.is_finite());
            let earliest = known.reduce(f64::min).unwrap_or(0.0);
            for time in times.iter_mut() {
                *time = time.max(earliest);
            }
        }
        times
    }

    pub fn finish(mut self, clock: Clock) -> Result<Dataset> {
        if self.sources.names.is_empty() && self.targets.names.is_empty() {
            fail!(
                EmptyInput,
                "The input holds no links. Give one link a row, as a source and a target."
            );
        }
        if self.self_loops > 0 {
            let rows = counted(self.self_loops, "row");
            self.notes.push(Note::new(
                "self-loops",
                format!("Dropped {rows} linking a node to itself."),
            ));
        }
        self.notes.extend(look_alikes(&self.sources.names));

        let boundary = self.bipartite.then_some(self.sources.names.len());
        let mut names = Vec::new();
        let mut declared = Vec::new();
        let source_ids = self.sources.append_in_order(&mut names, &mut declared);
        let target_ids = self.targets.append_in_order(&mut names, &mut declared);
        let target_ids = if self.bipartite {
            &target_ids
        } else {
            &source_ids
        };
        for ends in &mut self.log.ends {
            let x = source_ids[ends.0 as usize];
            let y = target_ids[ends.1 as usize];
            *ends = if self.directed || x < y {
                (x, y)
            } else {
                (y, x)
            };
        }

        let mut dataset = Dataset::new(
            Nodes::new(names, boundary, declared),
            self.log,
            self.directed,
            clock,
        );
        let graph = dataset.graph();
        let merged = graph.event_count() - graph.links().len();
        if merged > 0 && !graph.is_temporal() {
            let order = if graph.kind == Kind::Undirected {
                ", in either order"
            } else {
                ""
            };
            let message = format!(
                "Merged {} naming an earlier pair{order}.",
                counted(merged, "row")
            );
            self.notes.push(Note::new("repeated-links", message));
        }
        dataset.notes = self.notes;
        Ok(dataset)
    }
}

impl NameSpace {
    /// Appends the names in order, with whether each was declared, and returns where each went.
    fn append_in_order(self, names: &mut Vec<Box<str>>, declared: &mut Vec<bool>) -> Vec<Id> {
        let mut entries: Vec<(Box<str>, usize)> = self.names.into_iter().zip(0..).collect();
        entries.sort_unstable();
        let mut ids = vec![0; entries.len()];
        names.reserve_exact(entries.len());
        for (name, place) in entries {
            ids[place] = names.len() as Id;
            names.push(name);
        }
        declared.resize(names.len(), false);
        for place in self.declared {
            declared[ids[place as usize] as usize] = true;
        }
        ids
    }
}

pub(crate) fn check_node_count(count: usize) -> Result<()> {
    if count > limits::NODES {
        fail!(
            LimitExceeded,
            "The network has more than {} nodes, the limit. Use a part of it.",
            limits::NODES
        );
    }
    Ok(())
}

#[inline]
pub(crate) fn check_event_count(count: usize) -> Result<()> {
    if count > limits::EVENTS {
        fail!(
            LimitExceeded,
            "The network has more than {} rows, the limit. Use a part of it.",
            limits::EVENTS
        );
    }
    Ok(())
}

/// A hash that ignores case, spaces and a final full stop.
fn loose_hash(name: &str) -> u64 {
    let mut hash = 0;
    for byte in name.trim_end_matches('.').bytes() {
        if !byte.is_ascii_whitespace() {
            hash = crate::random::mix(hash ^ u64::from(byte.to_ascii_lowercase()));
        }
    }
    hash
}

/// Names are exact, so "Ann" and "ann." are two nodes. Where that is likely a slip, this says so.
fn look_alikes(names: &Names) -> Option<Note> {
    let mut seen: foldhash::HashMap<u64, &str> = Default::default();
    for name in names {
        let is_word = name.len() > 2 && name.bytes().any(|byte| byte.is_ascii_alphabetic());
        if is_word && let Some(other) = seen.insert(loose_hash(name), name) {
            let message = format!(
                "{} and {} are different nodes. If they are one, spell it one way.",
                quoted(other),
                quoted(name)
            );
            return Some(Note::new("similar-names", message));
        }
    }
    None
}
