//! Reasons that come from when nodes were active. "The last hour" ends at the network's last event.

use super::{Narrator, reason};
use crate::network::{Node, Pair, counted, sort_floats};
use crate::score::explanation::{Reason, ReasonKind};

const DAY: f64 = 86_400.0;
pub(super) const PERIODS: [(f64, &str); 6] = [
    (60.0, "minute"),
    (3600.0, "hour"),
    (DAY, "day"),
    (7.0 * DAY, "week"),
    (28.0 * DAY, "month"),
    (365.0 * DAY, "year"),
];
/// Activity is recent if it is within this share of the time that the network covers.
const RECENT_SHARE: f64 = 0.5;
/// Where no instant is shared, time is cut into this many periods.
const SHARED_PERIODS: f64 = 100.0;

fn count_shared(a: &[f64], b: &[f64]) -> usize {
    a.chunk_by(|x, y| x == y)
        .filter(|run| b.binary_search_by(|time| time.total_cmp(&run[0])).is_ok())
        .count()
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
                &[],
                &[("count", instants as f64)],
            ));
        }
        let (first, last) = self.span()?;
        let period = |time: &f64| {
            ((time - first) / (last - first) * SHARED_PERIODS)
                .floor()
                .min(SHARED_PERIODS - 1.0)
        };
        let periods = |times: &[f64]| times.iter().map(period).collect::<Vec<f64>>();
        let count = count_shared(&periods(&own), &periods(&other));
        let text = format!("Both were active in {count} of {SHARED_PERIODS} equal periods");
        (count > 0).then(|| {
            reason(
                ReasonKind::SamePeriods,
                text,
                &[],
                &[("count", count as f64), ("periods", SHARED_PERIODS)],
            )
        })
    }

    pub(super) fn activity(&self, (x, y): Pair) -> Option<Reason> {
        let (first, last) = self.span()?;
        let latest = |node: Node| {
            self.times(node)
                .last()
                .copied()
                .filter(|time| last - time <= RECENT_SHARE * (last - first))
        };
        let (since, nodes) = match (latest(x), latest(y)) {
            (Some(a), Some(b)) => (a.min(b), Vec::new()),
            (Some(time), None) => (time, self.names(&[x])),
            (None, Some(time)) => (time, self.names(&[y])),
            (None, None) => return None,
        };
        let who = nodes
            .first()
            .map_or("Both were".into(), |name| format!("{name} was"));
        let share = (last - since) / (last - first);
        let unit = self
            .graph()
            .clock
            .unit()
            .filter(|unit| *unit != crate::network::TimeUnit::Year);
        let seconds = unit.map(|unit| unit.seconds(last) - unit.seconds(since));
        // Stamps that are whole days say nothing of minutes.
        let finest = unit.map_or(0.0, |unit| {
            if unit.seconds(last) % DAY == 0.0 && unit.seconds(since) % DAY == 0.0 {
                DAY
            } else {
                0.0
            }
        });
        let period = seconds.and_then(|seconds| {
            PERIODS
                .iter()
                .find(|period| seconds.max(finest) <= period.0)
        });
        let when = period.map_or_else(
            || format!("{}% of the time covered", (100.0 * share).ceil().max(1.0)),
            |period| period.1.into(),
        );
        let mut numbers = vec![("shareOfTime", share)];
        numbers.extend(seconds.map(|seconds| ("seconds", seconds)));
        Some(reason(
            ReasonKind::RecentlyActive,
            format!("{who} active in the last {when}"),
            &nodes,
            &numbers,
        ))
    }
}
