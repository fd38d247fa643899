//! Turns one method's counts into its part of a report.

use super::breakdown::Grouping;
use super::classes::Listed;
use super::protocol::{NegativeSource, Protocol, TestedMethod};
use super::report::{MethodResult, PartResult};
use super::tally::{BuiltMethod, Route};
use crate::metrics::{Counts, PerNode, Strata, THRESHOLD, calibration, of_ranks};
use crate::model::Predictor;
use crate::model::fit::Fit;
use crate::network::{Note, counted};
use crate::split::{Candidates, Fold};

/// All that was counted of one method.
pub(super) struct Tallied<'a> {
    pub method: &'a BuiltMethod,
    pub listed: &'a Listed,
    pub tally: &'a Strata,
    /// With hard negatives: each hidden link's rank among its own.
    pub ranks: Option<Vec<f64>>,
    pub per_node: Option<PerNode>,
}

pub(super) fn is_chance(predictor: &Predictor) -> bool {
    predictor
        .fit
        .as_ref()
        .is_some_and(|fit| fit.assumption.is_some())
}

fn part(positives: &[f64], negatives: &Strata, k: Option<usize>) -> Option<PartResult> {
    let found: f64 = positives.iter().sum();
    let others = negatives.negatives().iter().sum::<f64>().round();
    (found > 0.0 && others > 0.0).then(|| PartResult {
        candidates: found + others,
        positives: found,
        metrics: negatives.metrics(positives, None, k.map_or(found, |k| k as f64)),
    })
}

fn added(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

impl Tallied<'_> {
    pub fn result(
        &self,
        tested: &TestedMethod,
        protocol: &Protocol,
        grouping: Option<&Grouping>,
        k: f64,
    ) -> MethodResult {
        let Self {
            method,
            listed,
            tally,
            ..
        } = *self;
        let buckets = &method.buckets;
        let is_listed = method.route == Route::Listed;
        let new = buckets.tally(&listed.new);
        let repeated = buckets.tally(&listed.repeated);
        let lapsed = buckets.tally(if is_listed { &[] } else { &listed.lapsed });
        let counts = Counts {
            positives: &added(&new, &repeated),
            negatives: &added(&tally.negatives(), &lapsed),
        };
        let mut metrics = tally.metrics(counts.positives, Some(&lapsed), k);
        let (mrr, hits) = match &self.ranks {
            Some(ranks) => of_ranks(ranks, &protocol.hits),
            None => {
                // One drawn non-link stands for many, so a sample cannot place the k-th best unless its head is counted.
                let is_placed = |&&k: &&usize| {
                    !tally.is_sampled() || tally.head.iter().sum::<f64>() >= k as f64
                };
                let hits = protocol
                    .hits
                    .iter()
                    .filter(is_placed)
                    .map(|&k| (k.to_string(), counts.hits(k)));
                (if is_listed { counts.mrr() } else { 0.0 }, hits.collect())
            }
        };
        metrics.mrr = is_listed.then_some(mrr);
        metrics.hits = (!protocol.hits.is_empty()).then_some(hits);
        metrics.per_node = self.per_node;

        let head_is_sure = metrics.average_precision.is_some();
        let fit = method.predictor.fit.as_deref();
        let (given, label) = match tested {
            TestedMethod::Method(method) => (method.given().clone(), method.label()),
            TestedMethod::Own { name, .. } => (name.as_str().into(), name.clone()),
        };
        let curves = || {
            let mut curves = counts.curves();
            curves.precision_recall.retain(|_| head_is_sure);
            curves
        };
        let has_parts = protocol.candidates == Candidates::All && !is_listed;
        let is_classifier = head_is_sure && fit.is_some_and(|fit| fit.trained);
        MethodResult {
            sampled: tally.is_sampled(),
            calibration: (is_chance(&method.predictor) && !is_listed)
                .then(|| calibration::bins(&counts, buckets)),
            breakdown: grouping.map(|grouping| {
                grouping.breakdown(&listed.links().collect::<Vec<_>>(), &counts, buckets, k)
            }),
            curves: protocol.curves.then(curves),
            classification: is_classifier.then(|| counts.classification(buckets.find(THRESHOLD))),
            fit: fit.map(Fit::without_model),
            new: has_parts.then(|| part(&new, tally, protocol.k)).flatten(),
            repeated: has_parts
                .then(|| part(&repeated, &Strata::exact(lapsed), protocol.k))
                .flatten(),
            ..MethodResult::new(given, label, metrics)
        }
    }
}

pub(super) fn notes(fold: &Fold, results: &[MethodResult], protocol: &Protocol) -> Vec<Note> {
    let fits = results.iter().flat_map(|result| &result.fit);
    let mut notes: Vec<Note> = fits.flat_map(|fit| fit.notes.clone()).collect();
    if protocol.known_activity {
        let message = "Known activity is on: activity vectors include the hidden events. That is a leak, so \
                       the synchrony methods look better here than they can be in use.";
        notes.push(Note::new("known-activity", message));
    }
    if results.iter().any(|result| result.sampled) {
        let message =
            "Results marked as sampled count the head of the ranking exactly, and sample the rest.";
        notes.push(Note::new("sampled", message));
    }
    for MethodResult { label, metrics, .. } in results {
        if metrics
            .average_precision
            .and(metrics.precision_at_k)
            .is_none()
        {
            let message = format!(
                "Some metrics of {label} are left out: too much of the top of its ranking lies in the sampled part to place \
                 them within 10%. Ask for more negatives, or for \"all\"."
            );
            notes.push(Note::new("metrics-left-out", message));
        }
    }
    if fold.never_linked > 0 {
        let pairs = counted(fold.never_linked, "pair");
        let message = format!(
            "The split names {pairs} that the network does not link. Each counts as a link to find."
        );
        notes.push(Note::new("not-links", message));
    }
    if let NegativeSource::Given {
        left_out: count @ 1..,
        ..
    } = protocol.negative_source
    {
        let message = format!(
            "Of the given negatives, {} could not be scored: an end is not in what the split leaves, or both ends are one node.",
            counted(count, "pair")
        );
        notes.push(Note::new("negatives-left-out", message));
    }
    notes
}
