//! How long ago each event was, as the share of all events that came after it. Counting time in
//! events makes nights, holidays and the unit irrelevant.

use crate::network::Graph;
use std::rc::Rc;

pub(super) struct Ages {
    graph: Rc<Graph>,
    /// By event.
    later: Vec<u32>,
}

impl Ages {
    pub fn new(graph: &Rc<Graph>) -> Self {
        Self {
            graph: graph.clone(),
            later: graph.later_events(),
        }
    }

    /// For each event of a link, oldest first, how many events came later.
    #[inline(always)]
    pub fn later(&self, link: usize) -> &[u32] {
        &self.later[self.graph.events(link)]
    }

    #[inline(always)]
    pub fn of_first(&self, link: usize) -> f64 {
        f64::from(self.later(link)[0]) / self.later.len() as f64
    }

    #[inline(always)]
    pub fn of_last(&self, link: usize) -> f64 {
        f64::from(self.later[self.graph.events(link).end - 1]) / self.later.len() as f64
    }
}

/// What is left of an event after so many others: an exponential, as the product of two short tables.
pub(super) struct Fading {
    /// How many of a count's last bits go to `fine`.
    bits: u32,
    fine: Vec<f64>,
    coarse: Vec<f64>,
}

impl Fading {
    /// Events fade by a factor e over the share `memory` of all `events`.
    pub fn new(events: usize, memory: f64) -> Self {
        let bits = events.max(1).ilog2().div_ceil(2);
        let left = |later: usize| libm::exp(-(later as f64) / (memory * events as f64));
        Self {
            bits,
            fine: (0..1 << bits).map(left).collect(),
            coarse: (0..events).step_by(1 << bits).map(left).collect(),
        }
    }

    #[inline(always)]
    pub fn after(&self, later: u32) -> f64 {
        let later = later as usize;
        self.coarse[later >> self.bits] * self.fine[later & (self.fine.len() - 1)]
    }
}

#[test]
fn an_event_fades_by_e_over_one_memory() {
    let fading = Fading::new(1000, 0.1);
    assert_eq!(fading.after(0), 1.0);
    assert!((fading.after(100) * std::f64::consts::E - 1.0).abs() < 1e-14);
    assert!((fading.after(999).ln() + 9.99).abs() < 1e-12);
}
