//! The features of the next event, by name. Each is of order 1, and 0 where there is no history.
//!
//! To add one, add a line to a table. Saved models refer to it by name, so its meaning must then stay.

use super::settings::memory::*;
use super::state::{LinkHistory, NodeHistory, Role, Stamp};
use super::view::{Shared, View, place};
use crate::features::{Description, Topic};
use crate::learn::rough_log2;
use crate::network::Node;
use std::f32::consts::LOG2_E;

/// A feature rises by 1 over this many doublings.
const DOUBLINGS: f32 = 8.0;
/// After 2 to this power stamps, an event is as good as forgotten.
const OLDEST: f32 = 20.0;
/// A target is compared with this many of the source's latest partners.
const TASTE_PARTNERS: usize = 4;

/// Declares a table of signals, and the function that computes them all in the same order.
macro_rules! signals {
    ($table:ident, fn $function:ident($($argument:ident: $kind:ty),+) {
        $($name:literal, $topic:ident, $sentence:literal => $value:expr;)+
    }) => {
        pub(super) const $table: &[Description] =
            &[$(Description { name: $name, topic: Topic::$topic, sentence: $sentence }),+];

        #[inline(always)]
        fn $function($($argument: $kind),+) -> [f32; $table.len()] {
            [$($value),+]
        }
    };
}

#[inline(always)]
fn at_least_0(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

#[inline(always)]
fn amount(count: f32) -> f32 {
    rough_log2(1.0 + count) / DOUBLINGS
}

/// For chances and shares: 0 at a few millionths.
#[inline(always)]
fn small_amount(share: f32) -> f32 {
    const MAGNIFIED: f32 = (1 << 16) as f32;
    amount(share * MAGNIFIED)
}

/// A count that has faded since, which is 0 from 1/256 down.
#[inline(always)]
fn faded(count: f32, elapsed: u32, memory: f32) -> f32 {
    at_least_0(1.0 + (rough_log2(count) - elapsed as f32 * (LOG2_E / memory)) / DOUBLINGS)
}

#[inline(always)]
fn freshness(age: f32) -> f32 {
    at_least_0(OLDEST / DOUBLINGS - amount(age))
}

impl View<'_> {
    #[inline(always)]
    fn by_stamps(&self, stamp: Stamp) -> f32 {
        if stamp == 0 {
            return 0.0;
        }
        freshness((self.state.stamp() - stamp) as f32)
    }

    #[inline(always)]
    fn by_time(&self, stamp: Stamp) -> f32 {
        /// Ages are told apart down to this part of the mean gap between stamps.
        const FINEST: f64 = 16.0;
        if stamp == 0 {
            return 0.0;
        }
        freshness(((self.time - self.state.time_of(stamp)) * FINEST / self.mean_gap) as f32)
    }

    #[inline(always)]
    pub(super) fn lately(&self, role: &Role, memory: usize) -> f32 {
        faded(
            role.counts[memory],
            self.state.events - role.clock,
            NODE_MEMORIES[memory],
        )
    }

    #[inline(always)]
    fn lately_along(&self, way: &LinkHistory) -> f32 {
        faded(way.by_events, self.state.events - way.clock, PAIR_MEMORY)
    }

    /// The cosine of two nodes' activity over the last 64 periods.
    #[inline(always)]
    fn synchrony(&self, target: &NodeHistory, length: usize) -> f32 {
        let own = self.actor.periods_until(self.state.stamp(), length);
        let other = target.periods_until(self.state.stamp(), length);
        if own & other == 0 {
            return 0.0;
        }
        (own & other).count_ones() as f32 / ((own.count_ones() * other.count_ones()) as f32).sqrt()
    }
}

#[inline(always)]
fn in_turns(way: &LinkHistory, sender: &NodeHistory, memory: usize) -> f32 {
    faded(
        way.by_turns[memory],
        sender.sent.turns - way.turn,
        TURN_MEMORIES[memory],
    )
}

#[inline(always)]
fn nearness(actor: &NodeHistory, out: &LinkHistory, back: &LinkHistory) -> f32 {
    2.0 * (amount(MOST_RECENT as f32) - amount(place(actor, out.last.max(back.last))))
}

signals! { OF_NODE, fn of_node(view: &View, node: &NodeHistory) {
    "sent", Activity, "How few stamps ago it last acted" => view.by_stamps(node.sent.last);
    "received", Activity, "How few stamps ago it was last a destination" => view.by_stamps(node.received.last);
    "active", Activity, "How little time ago it had an event" => view.by_time(node.last);
    "newPartner", Activity, "How few stamps ago it met someone new" => view.by_stamps(node.last_new);
    "arrived", Activity, "How few stamps ago it first appeared" => view.by_stamps(node.first);
    "sending:short", Activity, "How often it has acted just now" => view.lately(&node.sent, 0);
    "sending:medium", Activity, "How often it has acted lately" => view.lately(&node.sent, 1);
    "sending:long", Popularity, "How often it acts" => view.lately(&node.sent, 2);
    "receiving:short", Activity, "How often it was a destination just now" => view.lately(&node.received, 0);
    "receiving:medium", Popularity, "How often it was a destination lately" => view.lately(&node.received, 1);
    "receiving:long", Popularity, "How often it is a destination" => view.lately(&node.received, 2);
    "crowd", Activity, "How many partners it had at its last instant" => 2.0 * amount(node.crowd as f32);
    "partners", Popularity, "How many partners it has had" => amount(node.partners.len() as f32);
}}

signals! { OF_TIE, fn of_tie(view: &View, target: &NodeHistory, out: &LinkHistory, back: &LinkHistory) {
    "out:last", Recency, "How few stamps ago the source last chose the target" => view.by_stamps(out.last);
    "out:time", Recency, "How little time ago that was" => view.by_time(out.last);
    "out:previous", Recency, "How few stamps ago it did so the time before" => view.by_stamps(out.previous);
    "out:short", Recency, "The target's part in the source's last two turns" => in_turns(out, view.actor, 0);
    "out:medium", History, "The target's part in the source's last dozen turns" => in_turns(out, view.actor, 1);
    "out:long", History, "The target's part in the source's last hundred turns" => in_turns(out, view.actor, 2);
    "out:lately", History, "How often the source chose the target lately" => view.lately_along(out);
    "out:count", History, "How often the source has chosen the target" => amount(out.count as f32);
    "back:last", Recency, "How few stamps ago the target last chose the source" => view.by_stamps(back.last);
    "back:time", Recency, "How little time ago that was" => view.by_time(back.last);
    "back:short", Recency, "The source's part in the target's last two turns" => in_turns(back, target, 0);
    "back:medium", History, "The source's part in the target's last dozen turns" => in_turns(back, target, 1);
    "back:lately", History, "How often the target chose the source lately" => view.lately_along(back);
    "back:count", History, "How often the target has chosen the source" => amount(back.count as f32);
    "unanswered", Recency, "Whether the target had the last word" => f32::from(back.last > out.last);
    "latest", Recency, "Whether the target is the source's latest partner" => f32::from(out.last.max(back.last) == view.actor.last);
    "latest:back", Recency, "Whether the source is the target's latest partner" => f32::from(out.last.max(back.last) == target.last);
    "behind", Recency, "How few stamps lay between the pair's last event and the source's" => freshness((view.actor.last - out.last.max(back.last)) as f32);
    "gap", Recency, "How few stamps lay between the source's last two choices of the target" => if out.previous == 0 { 0.0 } else { freshness((out.last - out.previous) as f32) };
    "place", Recency, "How few other partners the source has had since" => nearness(view.actor, out, back);
    "place:back", Recency, "How few other partners the target has had since" => nearness(target, out, back);
}}

signals! { OF_PAIR, fn of_pair(view: &View, target: &NodeHistory, two_steps: f32, shared: &Shared) {
    "cn", CommonNeighbours, "Recent partners in common" => 2.0 * amount(shared.count);
    "ra", CommonNeighbours, "The same, with hubs counting little" => small_amount(shared.allocation / 16.0);
    "overlap", CommonNeighbours, "How alike the two nodes' recent partners are" => small_amount(shared.overlap);
    "walks2", CommonNeighbours, "Chance of getting across in two steps over recent partners" => small_amount(two_steps);
    "walks3", CommonNeighbours, "Chance of meeting in three steps over recent partners" => small_amount(shared.three_steps);
    "triangle", CommonNeighbours, "How few stamps ago both met one same node" => view.by_stamps(shared.latest);
    "together", Synchrony, "Whether both were last a destination at the same instant" => f32::from(target.received.last > 0 && target.received.last == view.actor.received.last);
    "synchrony1", Synchrony, "Being active in the same instants" => view.synchrony(target, 0);
    "synchrony2", Synchrony, "Being active in the same short periods" => view.synchrony(target, 1);
    "synchrony3", Synchrony, "Being active in the same long periods" => view.synchrony(target, 2);
}}

/// The signals that each column of attributes gives. Its name follows theirs.
pub(super) const OF_COLUMN: &[Description] = &[
    Description {
        name: "alike:",
        topic: Topic::Attributes,
        sentence: "How alike the two nodes are in ",
    },
    Description {
        name: "taste:",
        topic: Topic::Attributes,
        sentence: "How like the source's latest partners the target is in ",
    },
];

/// The signals of a target before those of attributes.
pub(super) const PLAIN_WIDTH: usize = OF_NODE.len() + OF_TIE.len() + OF_PAIR.len();

impl View<'_> {
    pub(super) fn context(&self) -> [f32; OF_NODE.len()] {
        of_node(self, self.actor)
    }

    /// Writes a target's signals. `columns` are places among the attributes.
    pub(super) fn fill(&self, target: Option<Node>, columns: &[usize], row: &mut [f32]) {
        let id = self.id(target);
        let actor = self.state.actor(id);
        let (own, rest) = row.split_at_mut(OF_NODE.len());
        let (tie, rest) = rest.split_at_mut(OF_TIE.len());
        let (pair, described) = rest.split_at_mut(OF_PAIR.len());
        own.copy_from_slice(&of_node(self, actor));
        tie.copy_from_slice(&match self.state.ways(self.id(self.source), id) {
            Some((out, back)) => of_tie(self, actor, out, back),
            None => [0.0; OF_TIE.len()],
        });
        pair.copy_from_slice(&of_pair(
            self,
            actor,
            self.proximity(id).two_steps,
            &self.shared(actor),
        ));
        for (cells, &column) in described.as_chunks_mut().0.iter_mut().zip(columns) {
            *cells = self
                .source
                .zip(target)
                .map_or([0.0; 2], |pair| self.likeness(column, pair));
        }
    }

    fn likeness(&self, column: usize, (x, y): (Node, Node)) -> [f32; OF_COLUMN.len()] {
        let alike = |other: Node| self.directory.profiles.likeness_in(column, other, y) as f32;
        let mut taste = 0.0;
        for other in self.latest_partners().filter(|&other| other != y) {
            taste += alike(other) / TASTE_PARTNERS as f32;
        }
        [alike(x), taste]
    }

    /// The few with which a target's attributes are compared.
    pub fn latest_partners(&self) -> impl Iterator<Item = Node> {
        let latest = self.actor.recent.iter().take(TASTE_PARTNERS);
        latest.map(|partner| self.directory.number(partner.id))
    }
}
