//! Reasons that come from when nodes were active. "The last hour" ends at the network's last event.

use super::{Narrator, reason};
use crate::network::{Graph, Node, Pair, Side, TimeUnit, counted, sort_floats};
use crate::score::explanation::{Reason, ReasonKind};

pub(super) const DAY: f64 = 86_400.0;
pub(super) const PERIODS: [(f64, &str); 6] = [
    (60.0, "minute"),
    (3600.0, "hour"),
    (DAY, "day"),
    (7.0 * DAY, "week"),
    (28.0 * DAY, "month"),
    (365.0 * DAY, "year"),
];
/// Activity is recent if it is within this share of the time that the network covers, and if no more
/// than this share of the nodes was active since. What holds for most nodes is no reason.
const RECENT_SHARE: f64 = 0.5;
/// Where no instant is shared, time is cut into this many periods.
const SHARED_PERIODS: f64 = 100.0;
/// Shared periods are a reason from this many times what two unrelated nodes would share.
const BEYOND_CHANCE: f64 = 1.5;

fn count_shared(a: &[f64], b: &[f64]) -> usize {
    a.chunk_by(|x, y| x == y)
        .filter(|run| b.binary_search_by(|time| time.total_cmp(&run[0])).is_ok())
        .count()
}

/// For the source side and the target side: the time of each node's last event, ascending.
fn last_times(graph: &Graph) -> [Vec<f64>; 2] {
    let mut by_node = vec![f64::NEG_INFINITY; graph.nodes];
    for (link, &(x, y)) in graph.links().iter().enumerate() {
        let time = graph.times(link).last().copied().unwrap_or_default();
        for end in [x as usize, y as usize] {
            by_node[end] = by_node[end].max(time);
        }
    }
    let targets = by_node.split_off(graph.side(Side::Source).len());
    [by_node, targets].map(|mut times| {
        sort_floats(&mut times);
        times
    })
}

impl Narrator<'_> {
    /// The times of a node's events, ascending.
    fn times(&self, x: Node) -> Vec<f64> {
        let graph = self.graph();
        let mut times = Vec::new();
        for &y in &graph.neighbours()[x] {
            let back = graph.link_index((y, x)).filter(|_| graph.is_directed());
            for link in graph.link_index((x, y)).into_iter().chain(back) {
                times.extend(graph.times(link));
            }
        }
        sort_floats(&mut times);
        times
    }

    /// The first time and the last, if they differ.
    fn span(&self) -> Option<(f64, f64)> {
        self.graph().span().filter(|(first, last)| first < last)
    }

    pub(super) fn synchrony(&self, (x, y): Pair) -> Option<Reason> {
        let (own, other) = (self.times(x), self.times(y));
        let instants = count_shared(&own, &other);
        if instants > 0 {
            let text = format!(
                "Both were active at the same moment on {}",
                counted(instants, "occasion")
            );
            return Some(reason(
                ReasonKind::SameMoments,
                text,
                &[("count", instants as f64)],
            ));
        }
        let (first, last) = self.span()?;
        let period = |time: &f64| {
            ((time - first) / (last - first) * SHARED_PERIODS)
                .floor()
                .min(SHARED_PERIODS - 1.0)
        };
        let [own, other] = [own, other].map(|times| {
            let mut periods: Vec<f64> = times.iter().map(period).collect();
            periods.dedup();
            periods
        });
        let count = count_shared(&own, &other);
        let by_chance = (own.len() * other.len()) as f64 / SHARED_PERIODS;
        let text = format!("Both were active in {count} of {SHARED_PERIODS} equal periods");
        (count > 1 && count as f64 >= BEYOND_CHANCE * by_chance).then(|| {
            reason(
                ReasonKind::SamePeriods,
                text,
                &[("count", count as f64), ("periods", SHARED_PERIODS)],
            )
        })
    }

    /// The unit of the times, if it is finer than years.
    fn unit(&self) -> Option<TimeUnit> {
        self.graph()
            .clock
            .unit()
            .filter(|unit| *unit != TimeUnit::Year)
    }

    /// The shortest period that ends at the last event and holds `time`: its name, and when it starts.
    fn recent_period(&self, time: f64, (first, last): (f64, f64)) -> (String, f64) {
        if let Some(unit) = self.unit() {
            let (then, now) = (unit.seconds(time), unit.seconds(last));
            // Stamps that are whole days say nothing of minutes.
            let finest = if then % DAY == 0.0 && now % DAY == 0.0 {
                DAY
            } else {
                0.0
            };
            let holds_it = |period: &&(f64, &str)| (now - then).max(finest) <= period.0;
            if let Some(&(seconds, name)) = PERIODS.iter().find(holds_it) {
                return (name.into(), last - seconds / unit.seconds(1.0));
            }
        }
        let percent = (100.0 * (last - time) / (last - first)).ceil().max(1.0);
        (
            format!("{percent}% of the time covered"),
            last - percent / 100.0 * (last - first),
        )
    }

    /// Among the nodes on the side of `node`.
    fn share_active_since(&self, start: f64, node: Node) -> f64 {
        let graph = self.graph();
        let side = usize::from(!graph.side(Side::Source).contains(&node));
        let last_times = &self.last_times.get_or_init(|| last_times(graph))[side];
        let idle = last_times.partition_point(|&time| time < start);
        1.0 - idle as f64 / last_times.len() as f64
    }

    pub(super) fn activity(&self, (x, y): Pair) -> Option<Reason> {
        let (first, last) = self.span()?;
        let latest = |node: Node| {
            let time = *self.times(node).last()?;
            let start = self.recent_period(time, (first, last)).1;
            let is_recent = last - time <= RECENT_SHARE * (last - first);
            (is_recent && self.share_active_since(start, node) <= RECENT_SHARE).then_some(time)
        };
        let (since, nodes) = match (latest(x), latest(y)) {
            (Some(a), Some(b)) => (a.min(b), Vec::new()),
            (Some(time), None) => (time, vec![x]),
            (None, Some(time)) => (time, vec![y]),
            (None, None) => return None,
        };
        let who = nodes.first().map_or("Both were".into(), |&node| {
            format!("{} was", self.name(node))
        });
        let (when, _) = self.recent_period(since, (first, last));
        let mut numbers = vec![("shareOfTime", (last - since) / (last - first))];
        numbers.extend(
            self.unit()
                .map(|unit| ("seconds", unit.seconds(last) - unit.seconds(since))),
        );
        Some(self.reason(
            ReasonKind::RecentlyActive,
            format!("{who} active in the last {when}"),
            &nodes,
            &numbers,
        ))
    }
}
