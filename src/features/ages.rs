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

    /// The age of an event that so many came after.
    #[inline(always)]
    pub fn after(&self, later: u32) -> f64 {
        f64::from(later) / self.later.len().max(1) as f64
    }

    #[inline(always)]
    pub fn after_last(&self, link: usize) -> u32 {
        self.later[self.graph.events(link).end - 1]
    }

    /// For each node, the age of one event, or else of `start`. `choose(link, best so far)` says which.
    #[inline(always)]
    fn choose(&self, start: u32, choose: impl Fn(usize, u32) -> u32) -> Vec<f64> {
        let mut chosen = vec![start; self.graph.nodes];
        for (link, &(x, y)) in self.graph.links().iter().enumerate() {
            chosen[x as usize] = choose(link, chosen[x as usize]);
            chosen[y as usize] = choose(link, chosen[y as usize]);
        }
        chosen.into_iter().map(|later| self.after(later)).collect()
    }

    /// For each node, the age of its first event, or 0.
    pub fn oldest(&self) -> Vec<f64> {
        self.choose(0, |link, best| best.max(self.later(link)[0]))
    }

    /// For each node, the age of its last event, or 1.
    pub fn youngest(&self) -> Vec<f64> {
        let all = self.later.len().max(1) as u32;
        self.choose(all, |link, best| best.min(self.after_last(link)))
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
