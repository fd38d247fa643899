//! What `evaluateNext` found.

use crate::metrics::{Named, of_ranks};
use crate::model::fit::Fit;
use crate::network::Note;
use crate::online::{NextTest, RankedEvent};
use serde::Serialize;
use serde_json::Value;

/// The ranks up to which hits are counted.
const HIT_RANKS: [usize; 3] = [1, 3, 10];
const CURVE_POINTS: usize = 100;

/// How high the true destinations were ranked.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NextMetrics {
    /// How many destinations were ranked. Without direction, an event has two.
    pub ranked: usize,
    /// The mean of 1 / rank.
    pub mrr: f64,
    /// The share ranked within the first 1, 3 and 10.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<1 | 3 | 10, number>"))]
    pub hits: Named<f64>,
}

/// The MRR of the events up to a time.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RunningMrr {
    pub time: f64,
    pub mrr: f64,
}

/// One method's part of a report on the next event.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NextResult {
    /// As it was given.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Method"))]
    pub method: Value,
    pub label: String,
    #[serde(flatten)]
    pub metrics: NextMetrics,
    /// Over the destinations that the source had never met, if there were any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<NextMetrics>,
    /// Over those that it had, in either direction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeated: Option<NextMetrics>,
    /// With `curves: true`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub running: Option<Vec<RunningMrr>>,
    /// For a learned method.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fit: Option<Fit>,
}

/// The outcome of `evaluateNext`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NextReport {
    pub seed: u32,
    /// Of Linkcast, and of the network's data.
    pub version: &'static str,
    pub fingerprint: String,
    /// Pass these to `evaluateNext` to repeat it.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "EvaluateNextOptions"))]
    pub options: Value,
    /// The last time that training saw: in the file's numbers, or seconds for dates.
    pub cut: f64,
    /// The events after the cut, or those that `negatives` names.
    pub events: usize,
    /// Those of them whose destination had had no event yet. No list could have held it, so it
    /// counts as a miss, unless it has attributes or `negatives` names its rivals.
    pub unreachable: usize,
    /// Whether only a sample of the events was ranked.
    pub sampled: bool,
    pub notes: Vec<Note>,
    /// In the order of `methods`.
    pub results: Vec<NextResult>,
}

fn metrics<'a>(ranked_events: impl Iterator<Item = &'a RankedEvent>) -> Option<NextMetrics> {
    let ranks: Vec<f64> = ranked_events
        .map(|ranked_event| ranked_event.rank)
        .collect();
    let (mrr, hits) = of_ranks(&ranks, &HIT_RANKS);
    (!ranks.is_empty()).then_some(NextMetrics {
        ranked: ranks.len(),
        mrr,
        hits,
    })
}

fn running(ranked_events: &[RankedEvent]) -> Vec<RunningMrr> {
    let mut curve = Vec::new();
    let mut sum = 0.0;
    let mut count = 0.0;
    for stretch in ranked_events.chunks(ranked_events.len().div_ceil(CURVE_POINTS).max(1)) {
        sum += stretch
            .iter()
            .map(|ranked_event| 1.0 / ranked_event.rank)
            .sum::<f64>();
        count += stretch.len() as f64;
        curve.push(RunningMrr {
            time: stretch[stretch.len() - 1].time,
            mrr: sum / count,
        });
    }
    curve
}

impl NextResult {
    /// The figures alone.
    pub(crate) fn of(ranked_events: &[RankedEvent], curves: bool) -> Self {
        let part = |is_new: bool| {
            metrics(
                ranked_events
                    .iter()
                    .filter(|ranked_event| ranked_event.is_new == is_new),
            )
        };
        Self {
            method: Value::Null,
            label: String::new(),
            metrics: metrics(ranked_events.iter()).unwrap_or_default(),
            new: part(true),
            repeated: part(false),
            running: curves.then(|| running(ranked_events)),
            fit: None,
        }
    }
}

/// Keeps the destinations whose places, counted through all tests, are `drawn`.
pub(crate) fn sampled(
    tests: impl Iterator<Item = NextTest>,
    drawn: Vec<u64>,
) -> impl Iterator<Item = NextTest> {
    let mut drawn = drawn.into_iter().peekable();
    let mut places = 0..;
    tests.filter_map(move |mut test| {
        test.asked.retain(|_| {
            places
                .next()
                .and_then(|place| drawn.next_if_eq(&place))
                .is_some()
        });
        (!test.asked.is_empty()).then_some(test)
    })
}
