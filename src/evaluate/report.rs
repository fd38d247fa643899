//! What an evaluation found.

use super::Breakdown;
use crate::metrics::calibration::CalibrationBin;
use crate::metrics::{Classification, Curves, Metrics, VersusBest};
use crate::model::fit::Fit;
use crate::network::Note;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The outcome of `evaluate`. With repeats, counts and metrics are means.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Report {
    pub seed: u32,
    /// Of Linkcast.
    pub version: String,
    /// Of the network's data, whatever file or order they came in.
    pub fingerprint: String,
    /// Pass these to `evaluate`, with any `scores` of your own, to repeat it.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "EvaluateOptions"))]
    pub options: Value,
    /// Pairs ranked.
    pub candidates: f64,
    /// Hidden links among the candidates.
    pub positives: f64,
    /// Hidden links that `candidates: "two-hop"` leaves out, or that hard negatives count as misses.
    pub lost: f64,
    /// With hard negatives: the AUC of guessing. Under every other protocol it is 0.5.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chance: Option<f64>,
    /// With hard negatives: the MRR of guessing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chance_mrr: Option<f64>,
    /// Hidden links with an end that is not in what the split leaves. They are not scored.
    pub unreachable: f64,
    /// Hidden links for each observed one, plus for each non-link. Runs share those, so intervals widen with it.
    pub overlap: f64,
    /// The k of precision and recall at k.
    pub k: f64,
    /// Whether any result is estimated from a sample of the non-links.
    pub sampled: bool,
    /// Whether activity vectors saw the hidden events, which is a leak.
    pub known_activity: bool,
    /// The last time observed, for a time split: in the file's numbers, or seconds for dates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut: Option<f64>,
    /// With rolling cuts: each of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cuts: Option<Vec<f64>>,
    pub notes: Vec<Note>,
    /// In the order of `methods`.
    pub results: Vec<MethodResult>,
}

/// One method's part of a report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MethodResult {
    /// As it was given; for a caller's own scores, their name.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Method"))]
    pub method: Value,
    pub label: String,
    #[serde(flatten)]
    pub metrics: Metrics,
    pub sampled: bool,
    /// With repeats: the sample standard deviation of each metric.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sd: Option<Metrics>,
    /// With repeats: each run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs: Option<Vec<Metrics>>,
    /// With repeats and another method: its paired difference from the best of the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub versus_best: Option<VersusBest>,
    /// For a method whose score is a chance, unless the non-links are hard or given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calibration: Option<Vec<CalibrationBin>>,
    /// With `breakdown: true`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breakdown: Option<Breakdown>,
    /// With `curves: true`; of the first run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub curves: Option<Curves>,
    /// For a trained method.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub classification: Option<Classification>,
    /// For a learned method: what it learned in the first run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fit: Option<Fit>,
    /// With `candidates: "all"`: among the pairs that were not linked at the cut.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub new: Option<PartResult>,
    /// With `candidates: "all"`: among the pairs that were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeated: Option<PartResult>,
}

impl MethodResult {
    /// A result with nothing beside its metrics.
    pub(super) fn new(method: Value, label: String, metrics: Metrics) -> Self {
        Self {
            method,
            label,
            metrics,
            sampled: false,
            sd: None,
            runs: None,
            versus_best: None,
            calibration: None,
            breakdown: None,
            curves: None,
            classification: None,
            fit: None,
            new: None,
            repeated: None,
        }
    }
}

/// Metrics over a part of the candidates. Absent if the part has only one class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PartResult {
    pub candidates: f64,
    pub positives: f64,
    #[serde(flatten)]
    pub metrics: Metrics,
}
