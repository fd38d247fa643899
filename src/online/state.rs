//! All that is remembered of the events so far.
//!
//! Recording an event takes bounded time. The events of one instant may come in any order, and leave
//! the same state.

use super::settings::memory::*;
use crate::network::Id;

/// A distinct time, counted from 1. 0 is never.
pub(crate) type Stamp = u32;

fn fade(count: f32, elapsed: u32, memory: f32) -> f32 {
    if elapsed == 0 {
        return count;
    }
    count * libm::expf(-(elapsed as f32) / memory)
}

/// A node as a sender, or as a receiver. Fading counts are as of `last`.
#[derive(Clone, Default)]
pub(super) struct Role {
    pub last: Stamp,
    /// The events of the network before `last`.
    pub clock: u32,
    /// How many instants it had this role in.
    pub turns: u32,
    pub counts: [f32; NODE_MEMORIES.len()],
}

impl Role {
    fn record(&mut self, stamp: Stamp, clock: u32) {
        for (count, memory) in self.counts.iter_mut().zip(NODE_MEMORIES) {
            *count = fade(*count, clock - self.clock, memory) + 1.0;
        }
        self.turns += u32::from(self.last != stamp);
        self.last = stamp;
        self.clock = clock;
    }
}

/// One of a node's latest partners.
#[derive(Clone, Copy)]
pub(super) struct Recent {
    pub id: Id,
    pub stamp: Stamp,
    key: u32,
    strength: f32,
    /// The chance that a walk steps to it.
    pub share: f32,
}

#[derive(Clone, Default)]
pub(super) struct NodeHistory {
    pub sent: Role,
    pub received: Role,
    pub first: Stamp,
    pub last: Stamp,
    /// When it last met someone new.
    pub last_new: Stamp,
    /// For each length of period, bit i says that it was active i periods before that of `last`.
    pub periods: [u64; PERIOD_BITS.len()],
    /// How many partners it had at `last`, up to [`MOST_RECENT`].
    pub crowd: u32,
    pub partners: Vec<Id>,
    /// Latest first.
    pub recent: Vec<Recent>,
    key: u32,
}

impl NodeHistory {
    /// Bit i says that it was active i periods before that of `stamp`.
    #[inline]
    pub fn periods_until(&self, stamp: Stamp, length: usize) -> u64 {
        let bits = PERIOD_BITS[length];
        let elapsed = (stamp >> bits) - (self.last >> bits);
        self.periods[length].checked_shl(elapsed).unwrap_or(0)
    }

    fn meet(&mut self, partner: Recent, is_new: bool) {
        for length in 0..PERIOD_BITS.len() {
            self.periods[length] = self.periods_until(partner.stamp, length) | 1;
        }
        self.last = partner.stamp;
        if is_new {
            self.partners.push(partner.id);
            self.last_new = partner.stamp;
        }
        self.recent.retain(|other| other.id != partner.id);
        let comes_first = |other: &Recent| other.stamp == partner.stamp && other.key < partner.key;
        let place = self.recent.partition_point(comes_first);
        if place < MOST_RECENT {
            self.recent.truncate(MOST_RECENT - 1);
            self.recent.insert(place, partner);
        }
        self.crowd = self
            .recent
            .partition_point(|other| other.stamp == partner.stamp) as u32;
        let mut total = 0.0;
        for (place, other) in self.recent.iter_mut().enumerate() {
            other.share = other.strength / (HALVING_PLACE + place as f32);
            total += other.share;
        }
        for other in &mut self.recent {
            other.share /= total;
        }
    }
}

/// The events from one node to another. Fading counts are as of `last`.
#[derive(Clone, Default)]
pub(crate) struct LinkHistory {
    pub last: Stamp,
    pub count: u32,
    /// The instant before `last` that had one.
    pub(super) previous: Stamp,
    /// The sender's turn at `last`.
    pub(super) turn: u32,
    /// The events of the network before `last`.
    pub(super) clock: u32,
    pub(super) by_turns: [f32; TURN_MEMORIES.len()],
    pub(super) by_events: f32,
}

impl LinkHistory {
    fn record(&mut self, sender: &Role) {
        for (count, memory) in self.by_turns.iter_mut().zip(TURN_MEMORIES) {
            *count = fade(*count, sender.turns - self.turn, memory) + 1.0;
        }
        self.by_events = fade(self.by_events, sender.clock - self.clock, PAIR_MEMORY) + 1.0;
        if self.last != sender.last {
            self.previous = self.last;
        }
        self.last = sender.last;
        self.turn = sender.turns;
        self.clock = sender.clock;
        self.count += 1;
    }
}

#[derive(Default)]
pub(crate) struct State {
    /// Without direction, each end of an event both sends and receives.
    is_mutual: bool,
    /// By id.
    actors: Vec<NodeHistory>,
    /// For each pair that has met, lower id first: its way from the lower, and from the higher.
    ties: foldhash::HashMap<(Id, Id), [LinkHistory; 2]>,
    /// The time of each stamp, from the first.
    times: Vec<f64>,
    pub(super) events: u32,
    /// The events before the last stamp.
    clock: u32,
    shortest_gap: Option<f64>,
    /// Stands for every node that has had no event.
    stranger: NodeHistory,
}

impl State {
    pub fn new(is_mutual: bool) -> Self {
        Self {
            is_mutual,
            ..Self::default()
        }
    }

    /// The last one so far.
    pub fn stamp(&self) -> Stamp {
        self.times.len() as Stamp
    }

    pub fn time_of(&self, stamp: Stamp) -> f64 {
        self.times[stamp as usize - 1]
    }

    pub fn last_time(&self) -> Option<f64> {
        self.times.last().copied()
    }

    /// As soon after the last stamp as any stamp has come after another.
    pub fn just_after(&self) -> f64 {
        let last = self.last_time().unwrap_or_default();
        (last + self.shortest_gap.unwrap_or(1.0)).max(last.next_up())
    }

    /// The mean time between stamps, which frees ages from the unit.
    pub(super) fn mean_gap(&self) -> f64 {
        match self.times[..] {
            [first, .., last] => (last - first) / (self.times.len() - 1) as f64,
            _ => 1.0,
        }
    }

    #[inline]
    pub(super) fn actor(&self, id: Id) -> &NodeHistory {
        self.actors.get(id as usize).unwrap_or(&self.stranger)
    }

    pub fn has_seen(&self, id: Id) -> bool {
        self.actor(id).last > 0
    }

    /// When a node last had an event, and how many partners it has had.
    pub fn activity(&self, id: Id) -> Option<(f64, usize)> {
        let actor = self.actor(id);
        (actor.last > 0).then(|| (self.time_of(actor.last), actor.partners.len()))
    }

    /// Everyone that a node has met.
    pub fn partners(&self, id: Id) -> &[Id] {
        &self.actor(id).partners
    }

    /// The ways out from `source` to `target` and back, if the two have met.
    #[inline]
    pub fn ways(&self, source: Id, target: Id) -> Option<(&LinkHistory, &LinkHistory)> {
        let [up, down] = self.ties.get(&(source.min(target), source.max(target)))?;
        Some(if source < target {
            (up, down)
        } else {
            (down, up)
        })
    }

    fn send(&mut self, source: Id, target: Id) {
        let stamp = self.stamp();
        self.actors[target as usize]
            .received
            .record(stamp, self.clock);
        let sender = &mut self.actors[source as usize].sent;
        sender.record(stamp, self.clock);
        let tie = self
            .ties
            .entry((source.min(target), source.max(target)))
            .or_default();
        tie[usize::from(source > target)].record(sender);
    }

    /// `time` must not be before the last. Names order the partners that were met at one instant.
    pub fn record<'a>(&mut self, source: Id, target: Id, time: f64, name: &dyn Fn(Id) -> &'a str) {
        if self.last_time() != Some(time) {
            let gap = self.last_time().map(|last| time - last);
            self.shortest_gap = self.shortest_gap.into_iter().chain(gap).reduce(f64::min);
            self.times.push(time);
            self.clock = self.events;
        }
        self.events += 1;
        let stamp = self.stamp();
        let needed = source.max(target) as usize + 1;
        if self.actors.len() < needed {
            self.actors.resize(needed, NodeHistory::default());
        }
        for id in [source, target] {
            let actor = &mut self.actors[id as usize];
            if actor.first == 0 {
                actor.first = stamp;
                actor.key = crate::random::hash_text(0, name(id)) as u32;
            }
        }
        let earlier = self
            .ways(source, target)
            .map_or(0, |(out, back)| out.count + back.count);
        self.send(source, target);
        if self.is_mutual {
            self.send(target, source);
        }
        let strength = crate::learn::rough_log2(earlier as f32 + 2.0);
        for (own, id) in [(source, target), (target, source)] {
            let partner = Recent {
                id,
                stamp,
                key: self.actors[id as usize].key,
                strength,
                share: 0.0,
            };
            self.actors[own as usize].meet(partner, earlier == 0);
        }
    }
}

#[test]
fn the_order_within_an_instant_leaves_no_trace() {
    let names: Vec<String> = (0..50).map(|id| id.to_string()).collect();
    let recent = |targets: &mut dyn Iterator<Item = Id>| {
        let mut state = State::new(false);
        for target in targets {
            state.record(0, target, 1.0, &|id| &names[id as usize]);
        }
        let partners = state.actor(0).recent.iter();
        partners
            .map(|partner| (partner.id, partner.share))
            .collect::<Vec<_>>()
    };
    let forward = recent(&mut (1..50).chain(5..20));
    assert_eq!(forward.len(), MOST_RECENT);
    assert_eq!(forward, recent(&mut (5..20).chain(1..50).rev()));
}
