//! A graph's distinct links, each with its own events.

use super::types::NEUTRAL;
use super::{DISLIKED, LinkType, Log, Node, Pair, TypeNames, sort_floats};
use crate::radix::{self, Record};
use std::cmp::Ordering;
use std::ops::Range;

/// An event as its link knows it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Contact {
    pub time: Option<f64>,
    pub weight: Option<f64>,
    pub link_type: Option<LinkType>,
}

/// By time, then by weight and type, so that sums do not depend on the order of rows.
pub(super) fn sort_contacts(contacts: &mut [Contact]) {
    contacts.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
}

/// Appends some values of a column, unless that is empty.
#[inline(always)]
pub(super) fn append<T: Copy>(own: &mut Vec<T>, column: &[T], events: Range<usize>) {
    match column.get(events) {
        // Most links have one event, and a call to copy memory costs more than that.
        Some(&[value]) => own.push(value),
        Some(values) => own.extend_from_slice(values),
        None => {}
    }
}

/// The values at some rows of a column, unless that is empty.
#[inline(never)]
pub(super) fn picked<T: Copy>(column: &[T], rows: &[u32]) -> Vec<T> {
    if column.is_empty() {
        return Vec::new();
    }
    rows.iter().map(|&row| column[row as usize]).collect()
}

#[derive(Clone)]
pub(super) struct Links {
    /// Ascending, in the orientation of [`super::Graph::orient`], without self-loops.
    pub pairs: Vec<Pair>,
    /// Link `i` owns events `starts[i]..starts[i + 1]`, in time order.
    starts: Vec<u32>,
    /// One an event, or empty.
    pub times: Vec<f64>,
    /// One an event, or empty.
    pub weights: Vec<f64>,
    /// One an event, or empty.
    pub types: Vec<LinkType>,
}

impl Links {
    pub fn new() -> Self {
        Self {
            pairs: Vec::new(),
            starts: vec![0],
            times: Vec::new(),
            weights: Vec::new(),
            types: Vec::new(),
        }
    }

    /// No links yet, with room for all those of `other`.
    pub fn with_room_of(other: &Self) -> Self {
        let mut links = Self::new();
        links.pairs.reserve_exact(other.pairs.len());
        links.starts.reserve_exact(other.pairs.len());
        links.times.reserve_exact(other.times.len());
        links.weights.reserve_exact(other.weights.len());
        links
    }

    /// Groups a swept log by link. `times` stand in for its own, and `numbers` is by id. Also gives
    /// each event's row in the log, except that events of one link may have swapped their rows.
    pub fn of_log(log: &Log, times: &[f64], numbers: &[Node]) -> (Self, Vec<u32>) {
        // Until nodes come or go, ids are numbers, and looking them up would only miss the cache.
        let are_same = numbers.iter().copied().eq(0..numbers.len() as Node);
        let number = |id: u32| if are_same { id } else { numbers[id as usize] };
        let record = |(&(source, target), origin): (&(u32, u32), u32)| Record {
            high: number(source),
            low: number(target),
            origin,
        };
        let records = radix::sort(log.ends.iter().zip(0..).map(record).collect());
        let rows: Vec<u32> = records.iter().map(|record| record.origin).collect();
        let mut links = Self::of_records(&records);
        drop(records);
        links.times = picked(times, &rows);
        links.weights = picked(&log.weights, &rows);
        links.types = picked(&log.types, &rows);
        let mut contacts = Vec::new();
        for link in 0..links.pairs.len() {
            if links.span(link).len() > 1 {
                links.sort_events(link, &mut contacts);
            }
        }
        (links, rows)
    }

    /// From a record of its two ends for each event, sorted.
    #[inline(never)]
    fn of_records(records: &[Record]) -> Self {
        let mut links = Self::new();
        let mut last_key = None;
        links.starts.clear();
        links.starts.reserve_exact(records.len() + 1);
        links.pairs.reserve_exact(records.len());
        for (event, record) in (0..).zip(records) {
            if last_key.replace(record.key()) != Some(record.key()) {
                links.pairs.push((record.high, record.low));
                links.starts.push(event);
            }
        }
        links.starts.push(records.len() as u32);
        links
    }

    /// `contacts` is scratch space.
    fn sort_events(&mut self, link: usize, contacts: &mut Vec<Contact>) {
        let span = self.span(link);
        if self.weights.is_empty() && self.types.is_empty() {
            // Bare times sort several times faster than contacts do.
            return sort_floats(self.times.get_mut(span).unwrap_or_default());
        }
        contacts.clear();
        contacts.extend(span.clone().map(|event| self.contact(event)));
        sort_contacts(contacts);
        for (event, contact) in span.zip(contacts) {
            if let Some(weight) = contact.weight {
                self.weights[event] = weight;
            }
            if let Some(link_type) = contact.link_type {
                self.types[event] = link_type;
            }
            if let Some(time) = contact.time {
                self.times[event] = time;
            }
        }
    }

    pub fn event_count(&self) -> usize {
        self.starts[self.pairs.len()] as usize
    }

    #[inline]
    pub fn span(&self, link: usize) -> Range<usize> {
        self.starts[link] as usize..self.starts[link + 1] as usize
    }

    #[inline]
    pub fn contact(&self, event: usize) -> Contact {
        Contact {
            time: self.times.get(event).copied(),
            weight: self.weights.get(event).copied(),
            link_type: self.types.get(event).copied(),
        }
    }

    /// Appends a link with one event that has neither time nor weight. Links must arrive in order.
    pub fn push_bare(&mut self, pair: Pair) {
        self.starts.push(self.event_count() as u32 + 1);
        self.pairs.push(pair);
    }

    /// Appends a link with some events of `other`. Links must arrive in order.
    #[inline]
    pub fn copy_link(&mut self, pair: Pair, other: &Self, events: Range<usize>) {
        self.starts.push((self.event_count() + events.len()) as u32);
        self.pairs.push(pair);
        append(&mut self.times, &other.times, events.clone());
        append(&mut self.weights, &other.weights, events.clone());
        append(&mut self.types, &other.types, events);
    }

    /// Appends one event of `other`, and its link if that is not the last. Links must arrive in order.
    pub fn copy_event(&mut self, pair: Pair, other: &Self, event: usize) {
        self.copy_link(pair, other, event..event + 1);
        if let [.., before, _] = self.pairs[..]
            && before == pair
        {
            self.pairs.pop();
            self.starts.swap_remove(self.pairs.len());
        }
    }

    /// Replaces a pair's events with sorted `contacts`. With none, the pair is no link.
    pub fn replace(&mut self, pair: Pair, contacts: &[Contact]) {
        let link = self.pairs.binary_search(&pair).unwrap_or_else(|place| {
            self.pairs.insert(place, pair);
            self.starts.insert(place, self.starts[place]);
            place
        });
        let span = self.span(link);
        let times: Vec<f64> = contacts.iter().filter_map(|contact| contact.time).collect();
        let weights: Vec<f64> = contacts
            .iter()
            .filter_map(|contact| contact.weight)
            .collect();
        for (column, values) in [(&mut self.times, times), (&mut self.weights, weights)] {
            if !column.is_empty() {
                column.splice(span.clone(), values);
            }
        }
        if !self.types.is_empty() {
            let types: Vec<LinkType> = contacts
                .iter()
                .filter_map(|contact| contact.link_type)
                .collect();
            self.types.splice(span.clone(), types);
        }
        let growth = contacts.len() as i32 - span.len() as i32;
        for start in &mut self.starts[link + 1..] {
            *start = start.wrapping_add_signed(growth);
        }
        if contacts.is_empty() {
            self.pairs.remove(link);
            self.starts.remove(link);
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.pairs.shrink_to_fit();
        self.starts.shrink_to_fit();
        self.times.shrink_to_fit();
        self.weights.shrink_to_fit();
        self.types.shrink_to_fit();
    }
}

impl TypeNames {
    /// The types that a link has, ascending, given its events in any order. Of several verdicts the latest
    /// counts, and of several at one time the least favourable, so the order of rows does not matter.
    pub(super) fn of_link(
        &self,
        contacts: &mut dyn Iterator<Item = Contact>,
        types: &mut Vec<LinkType>,
    ) {
        types.clear();
        if !self.are_verdicts() {
            for link_type in contacts.filter_map(|contact| contact.link_type) {
                if let Err(place) = types.binary_search(&link_type) {
                    types.insert(place, link_type);
                }
            }
            return;
        }
        let precedence = |contact: &Contact| {
            let name = contact.link_type.map(|link_type| self.name(link_type));
            (contact.time, name == Some(DISLIKED), name == Some(NEUTRAL))
        };
        let latest = contacts.reduce(|a, b| {
            if precedence(&b) > precedence(&a) {
                b
            } else {
                a
            }
        });
        types.extend(latest.and_then(|contact| contact.link_type));
    }
}

#[test]
fn the_latest_verdict_counts_and_a_tie_goes_against() {
    use super::LIKED;
    let names = TypeNames::new([LIKED, DISLIKED].into_iter());
    let verdict = |events: [(f64, &str); 2]| {
        let contact = |(time, name): (f64, &str)| Contact {
            time: Some(time),
            weight: None,
            link_type: names.get(name),
        };
        let mut types = Vec::new();
        names.of_link(&mut events.into_iter().map(contact), &mut types);
        assert_eq!(types.len(), 1);
        names.name(types[0])
    };
    assert_eq!(verdict([(2.0, LIKED), (1.0, DISLIKED)]), LIKED);
    assert_eq!(verdict([(1.0, LIKED), (1.0, DISLIKED)]), DISLIKED);
}
