//! The events of a network, between stable node ids.

use super::{Id, Instant, LinkType, TypeNames};
use std::rc::Rc;

/// The two nodes of a link. Without direction or sides, the one whose name sorts first is first.
pub(crate) type Ends = (Id, Id);

/// One row of a network.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Event {
    pub ends: Ends,
    pub time: Option<Instant>,
    pub weight: Option<f64>,
    pub link_type: Option<LinkType>,
}

/// Turns -0 into 0, so that equal times have equal bits.
#[inline(always)]
fn unsigned_zero(time: f64) -> f64 {
    time + 0.0
}

fn is_live(struck: &foldhash::HashMap<Ends, usize>, position: usize, ends: Ends) -> bool {
    struck
        .get(&ends)
        .is_none_or(|&struck_at| position >= struck_at)
}

/// Events by column. Appending and striking out take constant time, and leave the work of
/// restoring time order to [`Self::put_in_order`].
#[derive(Clone, Default)]
pub(crate) struct Log {
    pub(super) ends: Vec<Ends>,
    /// Empty, or one an event.
    pub(super) times: Vec<f64>,
    /// What rounding left over of each time, as far as the last that had any.
    remainders: Vec<f32>,
    /// Empty, or one an event.
    pub(super) weights: Vec<f64>,
    /// Empty, or one an event.
    pub(super) types: Vec<LinkType>,
    /// Empty without types.
    pub type_names: Rc<TypeNames>,
    /// For each link that was removed, the length of the log then. Its events before that are void.
    struck: foldhash::HashMap<Ends, usize>,
}

impl Log {
    /// Each column has a value for every event, or none.
    pub fn of_columns(
        ends: Vec<Ends>,
        mut times: Vec<f64>,
        mut remainders: Vec<f32>,
        weights: Vec<f64>,
    ) -> Self {
        for time in &mut times {
            *time = unsigned_zero(*time);
        }
        while remainders.pop_if(|last| *last == 0.0).is_some() {}
        Self {
            ends,
            times,
            remainders,
            weights,
            ..Self::default()
        }
    }

    /// Gives each event a type, by its place in `names`, which may be in any order.
    pub fn set_types(&mut self, mut types: Vec<LinkType>, names: &[&str]) {
        let sorted = TypeNames::new(names.iter().copied());
        let places: Vec<LinkType> = names.iter().filter_map(|name| sorted.get(name)).collect();
        for link_type in &mut types {
            *link_type = places[usize::from(*link_type)];
        }
        self.types = types;
        self.type_names = Rc::new(sorted);
    }

    /// Lists some more types, which renumbers the others.
    pub(super) fn list_types(&mut self, more: &[&str]) {
        let (known, types) = (self.type_names.clone(), std::mem::take(&mut self.types));
        let names: Vec<&str> = known.iter().chain(more.iter().copied()).collect();
        self.set_types(types, &names);
    }

    /// Struck events count until the next [`Self::sweep`].
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn has_remainders(&self) -> bool {
        !self.remainders.is_empty()
    }

    /// Either every event has a time or none has, and the same goes for types. A missing weight counts 1.
    #[inline(always)]
    pub fn push(&mut self, event: Event) {
        let position = self.len();
        self.ends.push(event.ends);
        if let Some(link_type) = event.link_type {
            self.types.push(link_type);
        }
        if let Some(time) = event.time {
            self.times.push(unsigned_zero(time.nearest));
            if time.remainder != 0.0 {
                self.remainders.resize(position, 0.0);
                self.remainders.push(time.remainder);
            }
        }
        if event.weight.is_some() || !self.weights.is_empty() {
            self.weights.resize(position, 1.0);
            self.weights.push(event.weight.unwrap_or(1.0));
        }
    }

    #[inline]
    pub fn time(&self, position: usize) -> Option<Instant> {
        Some(Instant {
            nearest: *self.times.get(position)?,
            remainder: self.remainders.get(position).copied().unwrap_or(0.0),
        })
    }

    #[inline]
    pub fn event(&self, position: usize) -> Event {
        Event {
            ends: self.ends[position],
            time: self.time(position),
            weight: self.weights.get(position).copied(),
            link_type: self.types.get(position).copied(),
        }
    }

    /// The events that have not been struck.
    pub fn live_events(&self) -> impl Iterator<Item = Event> {
        let is_live = |&position: &usize| is_live(&self.struck, position, self.ends[position]);
        (0..self.len())
            .filter(is_live)
            .map(|position| self.event(position))
    }

    /// Voids every event of a link so far.
    pub fn strike(&mut self, ends: Ends) {
        self.struck.insert(ends, self.len());
    }

    fn select(&mut self, positions: &[usize]) {
        let mut selected = Self {
            type_names: self.type_names.clone(),
            ..Self::default()
        };
        for &position in positions {
            selected.push(self.event(position));
        }
        *self = selected;
    }

    /// Drops the events that have one node at both ends, and returns that node for each.
    pub(super) fn drop_self_loops(&mut self) -> Vec<Id> {
        let looping: Vec<Id> = self
            .ends
            .iter()
            .filter(|ends| ends.0 == ends.1)
            .map(|ends| ends.0)
            .collect();
        if !looping.is_empty() {
            self.keep(&|_, ends| ends.0 != ends.1);
        }
        looping
    }

    /// Keeps, in place, the events for which `stays(position, ends)` holds.
    fn keep(&mut self, stays: &dyn Fn(usize, Ends) -> bool) {
        fn retain<T>(column: &mut Vec<T>, kept: &[bool]) {
            let mut kept = kept.iter();
            column.retain(|_| kept.next() == Some(&true));
        }
        let kept: Vec<bool> = self
            .ends
            .iter()
            .enumerate()
            .map(|(position, &ends)| stays(position, ends))
            .collect();
        retain(&mut self.ends, &kept);
        retain(&mut self.times, &kept);
        retain(&mut self.remainders, &kept);
        retain(&mut self.weights, &kept);
        retain(&mut self.types, &kept);
    }

    /// Drops the struck events.
    pub fn sweep(&mut self) {
        if self.struck.is_empty() {
            return;
        }
        let struck = std::mem::take(&mut self.struck);
        self.keep(&|position, ends| is_live(&struck, position, ends));
    }

    /// Sweeps, and sorts by time, then by `numbers[id]` of the ends, then by weight and type. The result is
    /// the same whatever order the events came in.
    pub fn put_in_order(&mut self, numbers: &[super::Node]) {
        self.sweep();
        let key = |position: usize| {
            let Event {
                ends,
                time,
                weight,
                link_type,
            } = self.event(position);
            (
                time,
                numbers[ends.0 as usize],
                numbers[ends.1 as usize],
                weight,
                link_type,
            )
        };
        if (0..self.len()).map(key).is_sorted() {
            return;
        }
        let positions = crate::sort::places(self.len(), &mut |a, b| {
            key(a)
                .partial_cmp(&key(b))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        self.select(&positions);
    }
}

#[test]
fn a_struck_link_can_come_back_and_late_events_find_their_place() {
    let event = |ends, time: f64| Event {
        ends,
        time: Some(time.into()),
        weight: None,
        link_type: None,
    };
    let mut log = Log::default();
    log.push(event((0, 1), 5.0));
    log.push(event((1, 2), 6.0));
    log.strike((0, 1));
    log.push(event((0, 1), 2.0));
    log.put_in_order(&[0, 1, 2]);
    assert_eq!(log.ends, [(0, 1), (1, 2)]);
    assert_eq!(log.times, [2.0, 6.0]);
}
