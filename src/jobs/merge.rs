//! Joins the reports of an evaluation's repeats.

use crate::evaluate::report::{MethodResult, Report};
use crate::metrics::{Classification, Fields, Metrics, mean, standard_deviation};

impl Report {
    /// Joins the reports of single repeats, given in order. `None` if there are none. Curves and
    /// training evidence are those of the first.
    pub fn merge(runs: &[Self]) -> Option<Self> {
        let mut merged = runs.first()?.clone();
        if runs.len() == 1 {
            return Some(merged);
        }
        let average = |field: fn(&Self) -> f64| mean(&runs.iter().map(field).collect::<Vec<_>>());
        merged.candidates = average(|run| run.candidates);
        merged.positives = average(|run| run.positives);
        merged.lost = average(|run| run.lost);
        merged.unreachable = average(|run| run.unreachable);
        merged.k = average(|run| run.k);
        merged.sampled = runs.iter().any(|run| run.sampled);
        for note in runs.iter().flat_map(|run| &run.notes) {
            if !merged.notes.contains(note) {
                merged.notes.push(note.clone());
            }
        }
        for (position, result) in merged.results.iter_mut().enumerate() {
            let own: Vec<&MethodResult> = runs
                .iter()
                .filter_map(|run| run.results.get(position))
                .collect();
            let metrics: Vec<&Metrics> = own.iter().map(|run| &run.metrics).collect();
            result.metrics = Metrics::combine(&metrics, mean);
            result.sd = Some(Metrics::combine(&metrics, standard_deviation));
            result.runs = Some(metrics.into_iter().copied().collect());
            let classified: Vec<&Classification> = own
                .iter()
                .filter_map(|run| run.classification.as_ref())
                .collect();
            result.classification =
                (classified.len() == own.len()).then(|| Classification::combine(&classified, mean));
            result.sampled = own.iter().any(|run| run.sampled);
        }
        Some(merged)
    }
}
