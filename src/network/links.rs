//! A graph's distinct links, each with its own events.

use super::{Log, Node, Pair, Rows, sort_floats};
use std::cmp::Ordering;
use std::ops::Range;

/// An event as its link knows it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Contact {
    pub time: Option<f64>,
    pub weight: Option<f64>,
}

/// By time, then by weight, so that sums do not depend on the order of rows.
pub(super) fn sort_contacts(contacts: &mut [Contact]) {
    contacts.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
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
}

impl Links {
    pub fn new() -> Self {
        Self {
            pairs: Vec::new(),
            starts: vec![0],
            times: Vec::new(),
            weights: Vec::new(),
        }
    }

    /// Groups a swept log by link. `times` stand in for its own, and `numbers` is by id.
    ///
    /// Two stable counting sorts order the rows by pair; only a pair's own rows are compared.
    pub fn of_log(log: &Log, times: &[f64], numbers: &[Node], nodes: usize) -> Self {
        let number = |id: u32| numbers[id as usize];
        let rows = log.ends.iter().zip(0u32..);
        let by_target =
            Rows::group(nodes, rows.map(|(ends, row)| (number(ends.1), row))).into_items();
        let sources = by_target
            .iter()
            .map(|&row| (number(log.ends[row as usize].0), row));
        let by_pair = Rows::group(nodes, sources).into_items();
        drop(by_target);

        let mut links = Self::new();
        links.times.reserve_exact(times.len());
        links.weights.reserve_exact(log.weights.len());
        let mut contacts = Vec::new();
        for rows in by_pair.chunk_by(|&a, &b| log.ends[a as usize] == log.ends[b as usize]) {
            let (source, target) = log.ends[rows[0] as usize];
            let first = links.event_count();
            links.pairs.push((number(source), number(target)));
            links.starts.push((first + rows.len()) as u32);
            if !log.weights.is_empty() {
                contacts.clear();
                for &row in rows {
                    contacts.push(Contact {
                        time: times.get(row as usize).copied(),
                        weight: Some(log.weights[row as usize]),
                    });
                }
                sort_contacts(&mut contacts);
                links
                    .times
                    .extend(contacts.iter().filter_map(|contact| contact.time));
                links
                    .weights
                    .extend(contacts.iter().filter_map(|contact| contact.weight));
            } else if !times.is_empty() {
                // Bare times sort several times faster than contacts do.
                links
                    .times
                    .extend(rows.iter().map(|&row| times[row as usize]));
                sort_floats(&mut links.times[first..]);
            }
        }
        links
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
        for (own, all) in [
            (&mut self.times, &other.times),
            (&mut self.weights, &other.weights),
        ] {
            match all.get(events.clone()) {
                // Most links have one event, and a call to copy memory costs more than that.
                Some(&[value]) => own.push(value),
                Some(values) => own.extend_from_slice(values),
                None => {}
            }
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
    }
}
