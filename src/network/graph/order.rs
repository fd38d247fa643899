//! The place of each event's time among the distinct times, so that time can index a table.

use crate::network::Graph;
use crate::network::links::picked;
use crate::radix::{self, Record};
use std::cell::OnceCell;

/// The distinct times of a graph's events.
#[derive(Clone, Default)]
pub(in crate::network) struct Order {
    /// Ascending.
    stamps: Vec<f64>,
    /// By event: its place in `stamps`.
    places: Vec<u32>,
    /// By stamp: how many events came later.
    later: OnceCell<Vec<u32>>,
}

impl Order {
    fn new(stamps: Vec<f64>, places: Vec<u32>) -> Self {
        Self {
            stamps,
            places,
            later: OnceCell::new(),
        }
    }

    fn later(&self) -> &[u32] {
        self.later.get_or_init(|| {
            let mut by_stamp = vec![0; self.stamps.len()];
            for &place in &self.places {
                by_stamp[place as usize] += 1;
            }
            let mut later = 0;
            for count in by_stamp.iter_mut().rev() {
                later += std::mem::replace(count, later);
            }
            by_stamp
        })
    }

    fn of(times: &[f64]) -> Self {
        let record = |(&time, origin): (&f64, u32)| Record::new(radix::key_of(time), origin);
        let mut stamps = Vec::new();
        let mut places = vec![0; times.len()];
        for record in radix::sort(times.iter().zip(0..).map(record).collect()) {
            let time = radix::float_of(record.key());
            if stamps.last() != Some(&time) {
                stamps.push(time);
            }
            places[record.origin as usize] = stamps.len() as u32 - 1;
        }
        stamps.shrink_to_fit();
        Self::new(stamps, places)
    }
}

impl Graph {
    fn order(&self) -> &Order {
        self.order.get_or_init(|| Order::of(self.all_times()))
    }

    /// The distinct times, ascending.
    pub fn stamps(&self) -> &[f64] {
        &self.order().stamps
    }

    /// For each of [`Self::all_times`], its place in [`Self::stamps`].
    pub fn stamp_places(&self) -> &[u32] {
        &self.order().places
    }

    /// The same, if that takes no sorting.
    pub(in crate::network) fn known_stamp_places(&self) -> Option<&[u32]> {
        Some(&self.order.get()?.places)
    }

    /// For each of [`Self::all_times`], how many events came later.
    pub fn later_events(&self) -> Vec<u32> {
        picked(self.order().later(), self.stamp_places())
    }

    /// How many events came after a time.
    pub fn events_after(&self, time: f64) -> usize {
        let passed = self.stamps().partition_point(|&stamp| stamp <= time);
        let later = |stamp: usize| self.order().later()[stamp] as usize;
        passed.checked_sub(1).map_or(self.all_times().len(), later)
    }

    /// The earliest stamp that leaves at most `fraction` of the events after it, and at least the
    /// last stamp. `None` with fewer than two stamps.
    pub fn cut_hiding(&self, fraction: f64) -> Option<f64> {
        /// Keeps 10 × 0.3 from rounding down to 2.
        const NUDGE: f64 = 1e-9;
        let before_last = self.stamps().len().checked_sub(2)?;
        let hidden = (self.event_count() as f64 * fraction + NUDGE) as u32;
        let cut = self
            .order()
            .later()
            .partition_point(|&later| later > hidden);
        Some(self.stamps()[cut.min(before_last)])
    }

    /// Spares a graph its sort if its rows came in time order. `rows` has each event's place in `times`.
    pub(in crate::network) fn take_order(&mut self, times: &[f64], rows: &[u32]) {
        let mut stamps = Vec::with_capacity(times.len());
        let mut by_row = vec![0; times.len()];
        for (place, &time) in by_row.iter_mut().zip(times) {
            if stamps.last() != Some(&time) {
                stamps.push(time);
            }
            *place = stamps.len() as u32 - 1;
        }
        stamps.shrink_to_fit();
        let places = picked(&by_row, rows);
        self.order = Order::new(stamps, places).into();
    }

    /// The stamp places of one link's events.
    pub fn stamp_places_of(&self, link: usize) -> &[u32] {
        &self.stamp_places()[self.links.span(link)]
    }

    /// Spares a part of a graph its own sort. `places` are those of its events among the `stamps` of the whole.
    pub(in crate::network) fn inherit_order(&mut self, stamps: &[f64], mut places: Vec<u32>) {
        let mut new_places = vec![0u32; stamps.len()];
        for &place in &places {
            new_places[place as usize] = 1;
        }
        let mut own = Vec::new();
        for (new_place, &stamp) in new_places.iter_mut().zip(stamps) {
            if *new_place == 1 {
                *new_place = own.len() as u32;
                own.push(stamp);
            }
        }
        for place in &mut places {
            *place = new_places[*place as usize];
        }
        self.order = Order::new(own, places).into();
    }
}

#[test]
fn a_part_has_the_order_that_it_would_find_itself() {
    let graph = Graph::of(&[(0, 1), (1, 2), (0, 1), (2, 3), (1, 2)]);
    assert_eq!(graph.stamp_places(), [0, 2, 1, 4, 3]);
    assert_eq!(graph.later_events(), [4, 2, 3, 0, 1]);
    let part = graph.filter(|link| 0..link.max(1).min(graph.multiplicity(link)));
    let afresh = Order::of(part.all_times());
    assert_eq!(part.known_stamp_places(), Some(&afresh.places[..]));
    assert_eq!(part.stamps(), afresh.stamps);
}

#[test]
fn times_before_zero_sort_too() {
    let order = Order::of(&[3.5, -1e9, 0.0, -2.0, 3.5]);
    assert_eq!(order.stamps, [-1e9, -2.0, 0.0, 3.5]);
    assert_eq!(order.places, [3, 0, 2, 1, 3]);
}
