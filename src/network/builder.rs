//! Collects rows in any order and turns them into the one canonical [`Dataset`].

use super::graph::Events;
use super::{
    Clock, Dataset, Graph, Instant, Kind, Labels, Node, Note, Pair, Rows, Side, Spacing, counted,
};
use crate::error::Result;
use crate::limits;
use indexmap::IndexSet;
use std::cmp::Ordering;

type Names = IndexSet<Box<str>, foldhash::fast::RandomState>;

#[derive(Default)]
pub(crate) struct Builder {
    directed: bool,
    bipartite: bool,
    /// The second set is used for the target side of a bipartite network only.
    names: [Names; 2],
    /// The numbers of names short enough to be their own key, which saves following a pointer.
    short_names: foldhash::HashMap<u64, Node>,
    pairs: Vec<Pair>,
    /// Empty, or one per pair.
    times: Vec<f64>,
    /// What rounding left over of each time, as far as the last that had any.
    remainders: Vec<f32>,
    /// Empty, or one per pair.
    weights: Vec<f64>,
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

    /// Declares a node, which need not have links.
    #[inline]
    pub fn node(&mut self, name: &str, side: Side) -> Result<Node> {
        let side = usize::from(self.bipartite && side == Side::Target);
        if name.len() > 7 {
            return self.number(name, side);
        }
        let mut key = 2 + side as u64;
        for &byte in name.as_bytes() {
            key = key << 8 | u64::from(byte);
        }
        match self.short_names.get(&key) {
            Some(&known) => Ok(known),
            None => self
                .number(name, side)
                .inspect(|&node| _ = self.short_names.insert(key, node)),
        }
    }

    fn number(&mut self, name: &str, side: usize) -> Result<Node> {
        if let Some(known) = self.names[side].get_index_of(name) {
            return Ok(known as Node);
        }
        check_node_count(self.names[0].len() + self.names[1].len() + 1)?;
        Ok(self.names[side].insert_full(name.into()).0 as Node)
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
        let count = self.pairs.len();
        if count > 0 && time.is_some() == self.times.is_empty() {
            fail!(
                InvalidInput,
                "Some links have a time and some have none. Give every link a time, or none."
            );
        }
        check_event_count(count + 1)?;
        let pair = (
            self.node(source, Side::Source)?,
            self.node(target, Side::Target)?,
        );
        if pair.0 == pair.1 && !self.bipartite {
            self.self_loops += 1;
            return Ok(());
        }
        self.pairs.push(pair);
        // Adding zero turns -0 into 0, so that equal times have equal bits.
        if let Some(time) = time {
            self.times.push(time.nearest + 0.0);
            if time.remainder != 0.0 {
                self.remainders.resize(count, 0.0);
                self.remainders.push(time.remainder);
            }
        }
        if weight.is_some() || !self.weights.is_empty() {
            self.weights.resize(count, 1.0);
            self.weights.push(weight.unwrap_or(1.0));
        }
        Ok(())
    }

    /// Declares a node unless a link has already put it on a side.
    pub fn node_on_either_side(&mut self, name: &str) -> Result<()> {
        if !self.names[1].contains(name) {
            self.node(name, Side::Source)?;
        }
        Ok(())
    }

    /// All times, once those that are "since ever" (−∞) have become the earliest known.
    pub fn settled_times(&mut self) -> &[f64] {
        if self.times.contains(&f64::NEG_INFINITY) {
            let earliest = self
                .times
                .iter()
                .copied()
                .filter(|time| time.is_finite())
                .reduce(f64::min)
                .unwrap_or(0.0);
            self.times
                .iter_mut()
                .for_each(|time| *time = time.max(earliest));
        }
        &self.times
    }

    pub fn finish(self, clock: Clock) -> Result<Dataset> {
        let Self {
            directed,
            bipartite,
            names: [sources, targets],
            mut pairs,
            mut times,
            remainders,
            weights,
            mut notes,
            ..
        } = self;
        if sources.is_empty() {
            fail!(
                EmptyInput,
                "The input holds no links. Give one link a row, as a source and a target."
            );
        }
        if self.self_loops > 0 {
            let rows = counted(self.self_loops, "row");
            notes.push(Note::new(
                "self-loops",
                format!("Dropped {rows} linking a node to itself."),
            ));
        }

        notes.extend(look_alikes(&sources));
        let boundary = bipartite.then_some(sources.len());
        let mut names = Vec::with_capacity(sources.len() + targets.len());
        let source_numbers = number_in_order(sources, &mut names);
        let target_numbers = number_in_order(targets, &mut names);
        let target_numbers = if bipartite {
            &target_numbers
        } else {
            &source_numbers
        };
        for pair in &mut pairs {
            let (x, y) = (
                source_numbers[pair.0 as usize],
                target_numbers[pair.1 as usize],
            );
            *pair = if directed || x < y { (x, y) } else { (y, x) };
        }

        let mut spacing = Spacing::default();
        if !remainders.is_empty() {
            let exact = |(row, &nearest): (usize, &f64)| Instant {
                nearest,
                remainder: remainders.get(row).copied().unwrap_or(0.0),
            };
            spacing = Spacing::new(times.iter().enumerate().map(exact).collect());
            times = times
                .iter()
                .enumerate()
                .map(|time| spacing.float(exact(time)))
                .collect();
        }
        let events = sort_events(names.len(), pairs, times, weights);
        let kind = match boundary {
            Some(sources) => Kind::Bipartite {
                sources: sources as Node,
            },
            None if directed => Kind::Directed,
            None => Kind::Undirected,
        };
        let graph = Graph::new(kind, names.len(), clock, events);
        let repeated = graph.event_count() - graph.links().len();
        if repeated > 0 && !graph.is_temporal() {
            let order = if kind == Kind::Undirected {
                ", in either order"
            } else {
                ""
            };
            let message = format!(
                "Merged {} naming an earlier pair{order}.",
                counted(repeated, "row")
            );
            notes.push(Note::new("repeated-links", message));
        }
        Ok(Dataset {
            labels: Labels::new(names, boundary),
            graph,
            spacing,
            notes,
        })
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

/// Names are exact, so "Ann" and "ann." are two nodes. Where that is likely a slip, this says so.
fn look_alikes(names: &Names) -> Option<Note> {
    let mut seen: foldhash::HashMap<u64, Node> = Default::default();
    let simplified = |name: &str| {
        let bytes = name
            .trim_end_matches('.')
            .bytes()
            .filter(|byte| !byte.is_ascii_whitespace());
        bytes.fold(0, |hash, byte| {
            crate::random::mix(hash ^ u64::from(byte.to_ascii_lowercase()))
        })
    };
    let mut worded = names
        .iter()
        .zip(0..)
        .filter(|(name, _)| name.len() > 2 && name.bytes().any(|byte| byte.is_ascii_alphabetic()));
    let (name, other) =
        worded.find_map(|(name, node)| Some((name, seen.insert(simplified(name), node)?)))?;
    let [first, second] = [&names[other as usize], name].map(|name| crate::error::quoted(name));
    Some(Note::new(
        "similar-names",
        format!("{first} and {second} are different nodes. If they are one, spell it one way."),
    ))
}

/// Appends `names` to `sorted` in order, and returns where each went.
fn number_in_order(names: Names, sorted: &mut Vec<Box<str>>) -> Vec<Node> {
    let mut entries: Vec<(Box<str>, usize)> = names.into_iter().zip(0..).collect();
    entries.sort_unstable();
    let mut numbers = vec![0; entries.len()];
    for (name, first_seen) in entries {
        numbers[first_seen] = sorted.len() as Node;
        sorted.push(name);
    }
    numbers
}

/// Two stable counting sorts order the rows by pair; only a pair's own rows are compared.
fn sort_events(nodes: usize, pairs: Vec<Pair>, times: Vec<f64>, weights: Vec<f64>) -> Events {
    let by_target = Rows::group(
        nodes,
        pairs.iter().zip(0u32..).map(|(pair, row)| (pair.1, row)),
    )
    .into_items();
    let mut order = Rows::group(
        nodes,
        by_target.iter().map(|&row| (pairs[row as usize].0, row)),
    )
    .into_items();
    drop(by_target);
    let mut events = Events::with_capacity(pairs.len(), times.len(), weights.len());
    let mut own: Vec<f64> = Vec::new();
    for rows in order.chunk_by_mut(|&a, &b| pairs[a as usize] == pairs[b as usize]) {
        let pair = pairs[rows[0] as usize];
        if weights.is_empty() && !times.is_empty() {
            // Bare times can be sorted as numbers, which is several times faster.
            own.clear();
            own.extend(rows.iter().map(|&row| times[row as usize]));
            if !own.is_sorted() {
                crate::sort::floats(&mut own);
            }
            own.iter()
                .for_each(|&time| events.push(pair, Some(time), None));
        } else {
            let event = |&row: &u32| {
                (
                    times.get(row as usize).copied(),
                    weights.get(row as usize).copied(),
                )
            };
            crate::sort::by(rows, &|a, b| {
                event(a).partial_cmp(&event(b)).unwrap_or(Ordering::Equal)
            });
            rows.iter()
                .map(event)
                .for_each(|(time, weight)| events.push(pair, time, weight));
        }
    }
    events
}
