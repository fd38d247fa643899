//! Joins the reports of an evaluation's repeats.

use super::Breakdown;
use super::report::{MethodResult, PartResult, Report};
use crate::metrics::{Fields, Metrics, calibration, mean, standard_deviation, versus_best};

/// The mean of the runs that have the part.
fn mean_part<'a>(parts: impl Iterator<Item = &'a Option<PartResult>>) -> Option<PartResult> {
    let parts: Vec<&PartResult> = parts.flatten().collect();
    let average = |field: fn(&PartResult) -> f64| {
        mean(&parts.iter().map(|part| field(part)).collect::<Vec<_>>())
    };
    (!parts.is_empty()).then(|| PartResult {
        candidates: average(|part| part.candidates),
        positives: average(|part| part.positives),
        metrics: Metrics::combine(
            &parts.iter().map(|part| &part.metrics).collect::<Vec<_>>(),
            mean,
        ),
    })
}

impl MethodResult {
    /// Turns the first run's result into that of all `runs`.
    fn summarise(&mut self, runs: &[&Self]) {
        let metrics: Vec<&Metrics> = runs.iter().map(|run| &run.metrics).collect();
        self.metrics = Metrics::combine(&metrics, mean);
        self.sd = Some(Metrics::combine(&metrics, standard_deviation));
        self.runs = Some(metrics.into_iter().cloned().collect());
        self.classification = Fields::combine(
            &runs
                .iter()
                .map(|run| &run.classification)
                .collect::<Vec<_>>(),
            mean,
        );
        self.sampled = runs.iter().any(|run| run.sampled);
        self.new = mean_part(runs.iter().map(|run| &run.new));
        self.repeated = mean_part(runs.iter().map(|run| &run.repeated));
        let bins = calibration::pooled(
            runs.iter()
                .flat_map(|run| run.calibration.iter().flatten().copied()),
        );
        self.calibration = (!bins.is_empty()).then_some(bins);
        let breakdowns: Option<Vec<&Breakdown>> =
            runs.iter().map(|run| run.breakdown.as_ref()).collect();
        self.breakdown = breakdowns.map(|runs| Breakdown::pooled(&runs));
    }
}

impl Report {
    /// Joins the reports of single repeats, given in order. `None` if there are none. Curves and
    /// training evidence are those of the first.
    pub(crate) fn merge(runs: &[Self]) -> Option<Self> {
        let mut merged = runs.first()?.clone();
        if runs.len() == 1 {
            return Some(merged);
        }
        let average = |field: fn(&Self) -> f64| mean(&runs.iter().map(field).collect::<Vec<_>>());
        merged.candidates = average(|run| run.candidates);
        merged.positives = average(|run| run.positives);
        merged.lost = average(|run| run.lost);
        merged.chance = merged
            .chance
            .map(|_| average(|run| run.chance.unwrap_or_default()));
        merged.chance_mrr = merged
            .chance_mrr
            .map(|_| average(|run| run.chance_mrr.unwrap_or_default()));
        merged.unreachable = average(|run| run.unreachable);
        merged.overlap = average(|run| run.overlap);
        merged.cuts = runs.iter().map(|run| run.cut).collect();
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
            result.summarise(&own);
        }
        let all: Vec<Vec<Metrics>> = merged
            .results
            .iter()
            .filter_map(|result| result.runs.clone())
            .collect();
        for (position, result) in merged.results.iter_mut().enumerate() {
            result.versus_best = versus_best(&all, position, merged.overlap);
        }
        Some(merged)
    }
}
