//! Changes that the graph has not seen yet, and counts that are right in spite of them.

use super::links::Contact;
use super::log::Ends;
use super::{Graph, Id, Side};
use std::collections::BTreeMap;

/// A node that was named in a change.
pub(super) struct Touched {
    pub side: Side,
    /// How many links it has now.
    pub links: usize,
    /// Links that it has had since, and that the graph lacks.
    pub gained: Vec<Ends>,
}

#[derive(Default)]
pub(super) struct Pending {
    /// All events of each changed link; none if it was removed.
    pub links: foldhash::HashMap<Ends, Vec<Contact>>,
    pub nodes: foldhash::HashMap<Id, Touched>,
    /// Changes made, including those that undid others.
    pub count: usize,
    /// Whether the changes need the graph derived afresh, however few they are.
    pub is_drastic: bool,
}

/// A time as an integer that sorts as the time does. The map is its own inverse.
fn sortable(bits: i64) -> i64 {
    bits ^ (((bits >> 63) as u64) >> 1) as i64
}

/// How many events each time stamp has.
pub(super) struct StampCounts(BTreeMap<i64, u32>);

impl StampCounts {
    pub fn of(graph: &Graph) -> Self {
        let mut times = graph.all_times().to_vec();
        super::sort_floats(&mut times);
        let runs = times.chunk_by(|a, b| a == b);
        Self(
            runs.map(|run| (Self::key(run[0]), run.len() as u32))
                .collect(),
        )
    }

    fn key(time: f64) -> i64 {
        sortable(time.to_bits() as i64)
    }

    /// Returns whether the stamp already had an event.
    pub fn add(&mut self, time: f64) -> bool {
        let count = self.0.entry(Self::key(time)).or_default();
        *count += 1;
        *count > 1
    }

    pub fn remove(&mut self, time: f64) {
        match self.0.get_mut(&Self::key(time)) {
            Some(count) if *count > 1 => *count -= 1,
            _ => _ = self.0.remove(&Self::key(time)),
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The first stamp and the last.
    pub fn span(&self) -> Option<(f64, f64)> {
        let time = |(&key, _): (&i64, _)| f64::from_bits(sortable(key) as u64);
        Some((
            time(self.0.first_key_value()?),
            time(self.0.last_key_value()?),
        ))
    }
}
