//! A state as one source sees it at one moment.

use super::settings::memory::MOST_RECENT;
use super::state::{NodeHistory, Stamp};
use super::{NodeDirectory, State};
use crate::network::{Id, Node};

/// The id of a name that the network lacks.
const NOBODY: Id = Id::MAX;

/// How a node lies to the source.
#[derive(Clone, Copy, Default)]
pub(super) struct Proximity {
    /// The chance that a walk over recent partners is there after one step, and after two.
    pub one_step: f32,
    pub two_steps: f32,
    /// If it is a recent partner: when they last met, and 1 over its own number of partners.
    pub met: Stamp,
    pub rarity: f32,
}

/// Room for a [`View`], which clears only what it used.
#[derive(Default)]
pub(crate) struct Scratch {
    /// By id.
    bearings: Vec<Proximity>,
    touched: Vec<Id>,
}

/// What a target's recent partners have to do with the source's.
#[derive(Default)]
pub(super) struct Shared {
    pub count: f32,
    pub allocation: f32,
    pub overlap: f32,
    pub three_steps: f32,
    /// The latest that both have met one of them since.
    pub latest: Stamp,
}

pub(crate) struct View<'a> {
    pub state: &'a State,
    pub directory: &'a NodeDirectory,
    /// `None` for a name that the network lacks.
    pub source: Option<Node>,
    pub time: f64,
    pub(super) actor: &'a NodeHistory,
    pub(super) mean_gap: f64,
    scratch: &'a Scratch,
}

impl<'a> View<'a> {
    /// `state` must hold the events before `time`, and no others.
    pub fn new(
        state: &'a State,
        directory: &'a NodeDirectory,
        source: Option<Node>,
        time: f64,
        scratch: &'a mut Scratch,
    ) -> Self {
        let Scratch { bearings, touched } = scratch;
        for id in touched.drain(..) {
            bearings[id as usize] = Proximity::default();
        }
        bearings.resize(directory.id_count(), Proximity::default());
        let actor = state.actor(source.map_or(NOBODY, |x| directory.ids[x as usize]));
        for partner in &actor.recent {
            for onward in &state.actor(partner.id).recent {
                let proximity = &mut bearings[onward.id as usize];
                if proximity.two_steps == 0.0 {
                    touched.push(onward.id);
                }
                proximity.two_steps += partner.share * onward.share;
            }
        }
        for partner in &actor.recent {
            let proximity = &mut bearings[partner.id as usize];
            if proximity.two_steps == 0.0 {
                touched.push(partner.id);
            }
            proximity.one_step = partner.share;
            proximity.met = partner.stamp;
            proximity.rarity = 1.0 / state.actor(partner.id).partners.len() as f32;
        }
        // A walk that comes back to the source says only that the target is its partner.
        if let Some(x) = source {
            bearings[directory.ids[x as usize] as usize].two_steps = 0.0;
        }
        Self {
            state,
            directory,
            source,
            time,
            actor,
            mean_gap: state.mean_gap(),
            scratch,
        }
    }

    #[inline]
    pub fn id(&self, node: Option<Node>) -> Id {
        node.map_or(NOBODY, |x| self.directory.ids[x as usize])
    }

    /// Whether a node could be known of by now. One that only later events bring could not.
    pub fn knows(&self, y: Node) -> bool {
        let graph = self.directory.graph();
        self.state.has_seen(self.id(Some(y))) || graph.degree(y) == 0 || graph.has_attributes(y)
    }

    /// The nodes that the source could turn to.
    pub fn known_destinations(&self) -> Vec<Option<Node>> {
        let is_open = |&y: &Node| Some(y) != self.source && self.knows(y);
        self.directory
            .destinations()
            .filter(is_open)
            .map(Some)
            .collect()
    }

    /// In how many of the last 64 instants both the source and `target` were active.
    pub fn shared_instants(&self, target: Id) -> usize {
        let instants = |actor: &NodeHistory| actor.periods_until(self.state.stamp(), 0);
        (instants(self.actor) & instants(self.state.actor(target))).count_ones() as usize
    }

    /// How many paths lead to `target` by a recent partner of the source and one of its own.
    pub fn paths_of_three(&self, target: Id) -> usize {
        let source = self.id(self.source);
        let mut count = 0;
        for first in self.actor.recent.iter().filter(|first| first.id != target) {
            for second in &self.state.actor(target).recent {
                count += usize::from(
                    second.id != source && self.state.ways(first.id, second.id).is_some(),
                );
            }
        }
        count
    }

    /// The nodes within two steps.
    pub(super) fn nearby(&self) -> &[Id] {
        &self.scratch.touched
    }

    #[inline]
    pub(super) fn proximity(&self, id: Id) -> Proximity {
        self.scratch
            .bearings
            .get(id as usize)
            .copied()
            .unwrap_or_default()
    }

    #[inline]
    pub(super) fn shared(&self, target: &NodeHistory) -> Shared {
        let mut shared = Shared::default();
        for partner in &target.recent {
            let proximity = &self.scratch.bearings[partner.id as usize];
            shared.three_steps += proximity.two_steps * partner.share;
            if proximity.met > 0 {
                shared.count += 1.0;
                shared.allocation += proximity.rarity;
                shared.overlap += proximity.one_step * partner.share;
                shared.latest = shared.latest.max(proximity.met.min(partner.stamp));
            }
        }
        shared
    }
}

/// How many partners a node has met since `stamp`, up to [`MOST_RECENT`].
#[inline]
pub(super) fn place(actor: &NodeHistory, stamp: Stamp) -> f32 {
    let later = actor
        .recent
        .partition_point(|partner| partner.stamp > stamp);
    later.min(MOST_RECENT) as f32
}
