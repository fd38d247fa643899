//! The tests that `auto` sets itself. Each round hides some links, or everything after a cut.

use super::sampling::{Quota, Round};
use super::table::TrainingTable;
use crate::error::Result;
use crate::features::{Chosen, FeatureSet, Situation};
use crate::metrics::mean;
use crate::network::{Graph, Node, Pair, Portion};
use crate::progress::Progress;
use crate::random::{mix, stream};
use crate::split::{Deal, Isolated};
use std::ops::Range;

/// For missing links, each round hides one of this many hands.
pub(super) const HANDS: usize = 10;
/// If there are nodes with attributes and no links, every other round makes one node in this many so.
const NODES_PER_NEWCOMER: u64 = 20;
/// Each forecasting round hides this share of the events, counted from the end…
const CUTS: [f64; 6] = [0.05, 0.12, 0.2, 0.3, 0.4, 0.5];
/// …and is to find the links among the next events, this share as many as it has seen.
const USUAL_HORIZON: f64 = 0.25;
/// About this many links, and this many steps of walking, are enough for all rounds together.
const MOST_POSITIVES: f64 = 16_000.0;
const TRAINING_WORK: f64 = 1e9;
/// Rounds hide this many times the links wanted, since only some sources are sampled in each.
const SPARE_HANDS: f64 = 2.0;
/// A small network can afford more non-links for each link: about this many in all, within bounds.
const NEGATIVES: f64 = 50_000.0;
const FEWEST_NEGATIVES_PER_LINK: f64 = 4.0;
const MOST_NEGATIVES_PER_LINK: f64 = 30.0;

/// What a round leaves, and what it asks for.
struct Test {
    observed: Portion,
    links: Vec<Pair>,
    /// How many links the caller's horizon brings for each of `links`.
    reach: f64,
}

/// A cut in time, and the share of the events that it was chosen to hide.
#[derive(Clone, Copy)]
struct Cut {
    time: f64,
    hidden: f64,
}

impl Cut {
    /// The last time whose links a round at this cut is to find.
    fn end(self, graph: &Graph) -> f64 {
        let seen = 1.0 - self.hidden;
        let beyond_horizon = self.hidden - USUAL_HORIZON * seen;
        if beyond_horizon <= 0.0 {
            return f64::INFINITY;
        }
        let next_stamp = || {
            graph
                .stamps()
                .iter()
                .copied()
                .find(|&stamp| stamp > self.time)
        };
        let end = graph
            .cut_hiding(beyond_horizon)
            .filter(|&end| end > self.time);
        end.or_else(next_stamp).unwrap_or(f64::INFINITY)
    }

    /// `horizon` is a span of time, if the caller gave one.
    fn test(self, graph: &Graph, recurring: bool, horizon: Option<f64>) -> Test {
        let past = graph.until(self.time);
        // When each candidate first links after the cut.
        let mut arrivals: Vec<(Pair, f64)> = Vec::new();
        for (link, &pair) in graph.links().iter().enumerate() {
            let times = graph.times(link);
            let passed = times.partition_point(|&time| time <= self.time);
            if let Some(&time) = times.get(passed).filter(|_| recurring || passed == 0) {
                arrivals.extend(past.inner_pair(pair).map(|pair| (pair, time)));
            }
        }
        let arrived_by = |end: f64| {
            arrivals
                .iter()
                .filter(move |arrival| arrival.1 <= end)
                .map(|arrival| arrival.0)
        };
        let end = self.end(graph);
        let links: Vec<Pair> = arrived_by(end).collect();

        // A horizon that ends between two stamps, or after the last, is taken in proportion.
        let within_horizon = match horizon {
            None => {
                let events = graph
                    .all_times()
                    .iter()
                    .filter(|&&time| self.time < time && time <= end)
                    .count();
                links.len() as f64 * USUAL_HORIZON * past.graph.event_count() as f64
                    / events.max(1) as f64
            }
            Some(span) => {
                let stamps = graph.stamps();
                let inside =
                    stamps.partition_point(|&stamp| stamp < self.time + span || stamp <= self.time);
                let measured_to = stamps[inside.min(stamps.len() - 1)];
                (arrived_by(measured_to).count() as f64).max(0.5) * span / (measured_to - self.time)
            }
        };
        Test {
            reach: within_horizon / links.len().max(1) as f64,
            observed: past,
            links,
        }
    }
}

/// The rows of all rounds.
pub(super) struct Rounds {
    pub table: TrainingTable,
    /// What turns the log odds that the rounds teach into those of linking within the horizon.
    pub horizon_shift: f64,
    /// The rows of each round.
    pub spans: Vec<Range<usize>>,
}

/// `effort` is the share of the usual rows and work to spend.
pub(super) fn run(
    graph: &Graph,
    situation: &Situation,
    horizon: Option<f64>,
    seed: u32,
    effort: f64,
    progress: &Progress,
) -> Result<Rounds> {
    let rng = &mut stream(seed.into(), "auto");
    let links = graph.links().len().max(1) as f64;
    let mut cuts = Vec::new();
    if situation.forecast {
        cuts.extend(CUTS.iter().filter_map(|&hidden| {
            Some(Cut {
                hidden,
                time: graph.cut_hiding(hidden)?,
            })
        }));
        cuts.dedup_by_key(|cut| cut.time);
    }
    // A large network gives enough links in fewer rounds, and each round costs a pass over it.
    let hands_needed =
        (SPARE_HANDS * effort * MOST_POSITIVES * HANDS as f64 / links).ceil() as usize;
    let count = if situation.forecast {
        cuts.len()
    } else {
        hands_needed
            .max((2.0 * effort) as usize)
            .clamp(1, (effort * HANDS as f64).ceil() as usize)
    };
    let quota = Quota {
        positives: effort * MOST_POSITIVES / count as f64,
        negatives_per_positive: (NEGATIVES / links)
            .clamp(FEWEST_NEGATIVES_PER_LINK, MOST_NEGATIVES_PER_LINK),
        work: effort * TRAINING_WORK / count as f64,
    };
    // A node without links is a candidate only if the network has such nodes itself.
    let has_unlinked = graph.has_unlinked();
    // Each round's graph then inherits the order of its events.
    graph.stamp_places();
    let isolated = if has_unlinked {
        Isolated::Keep
    } else {
        Isolated::Drop
    };
    let deal = Deal::new(graph, HANDS, rng);

    let mut table = TrainingTable::new(Chosen::for_auto(situation));
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut log_odds = Vec::new();
    let mut log_reaches = Vec::new();
    for index in 0..count {
        let test = match cuts.get(index) {
            Some(cut) => cut.test(graph, situation.recurring, horizon),
            None => {
                let draw = mix(u64::from(seed) << 32 | index as u64);
                let is_newcomer = |x: Node| {
                    let has_newcomers = has_unlinked && situation.attributes && index % 2 == 1;
                    has_newcomers && mix(draw ^ u64::from(x)).is_multiple_of(NODES_PER_NEWCOMER)
                };
                let fold = deal.hide_with_nodes(index, isolated, is_newcomer);
                Test {
                    observed: fold.observed,
                    links: fold.hidden,
                    reach: 1.0,
                }
            }
        };
        if test.links.is_empty() {
            continue;
        }
        let round = Round {
            observed: &test.observed,
            features: &FeatureSet::new(&test.observed.graph, &table.features, None, None),
            links: &test.links,
            recurring: situation.recurring,
        };
        let first_row = table.samples.len();
        let population = round.draw(&mut table, quota, rng, &progress.step(index, count))?;
        table.population.positives += population.positives;
        table.population.negatives += population.negatives;
        spans.push(first_row..table.samples.len());
        log_odds.push(libm::log(
            population.positives.max(1.0) / population.negatives.max(1.0),
        ));
        log_reaches.push(libm::log(test.reach));
    }
    // Links are commoner in some rounds than in others. That is no feature's doing, so it is offset too.
    let usual = mean(&log_odds);
    for (span, own) in spans.iter().cloned().zip(log_odds) {
        for offset in &mut table.samples.offsets[span] {
            *offset += own - usual;
        }
    }
    Ok(Rounds {
        table,
        spans,
        horizon_shift: mean(&log_reaches),
    })
}
