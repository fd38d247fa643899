//! One run of an evaluation.

use super::classes::Classes;
use super::negatives::Negatives;
use super::report::{MethodResult, PartResult, Report};
use super::tally::{self, Contender};
use crate::error::Result;
use crate::method::{Context, Method};
use crate::metrics::{Buckets, Counts, Strata, THRESHOLD};
use crate::model::fit::Fit;
use crate::model::{Predictor, Question};
use crate::network::{Note, Pair, counted};
use crate::progress::Progress;
use crate::score::Scorer;
use crate::split::{Candidates, Fold};
use std::rc::Rc;

/// A fold, and what methods have computed from its observed part.
pub(crate) struct Trial {
    pub fold: Fold,
    pub context: Context,
}

/// The rules of one run.
pub(crate) struct Protocol {
    pub question: Question,
    pub candidates: Candidates,
    pub negatives: Negatives,
    pub k: Option<usize>,
    pub curves: bool,
    pub known_activity: bool,
}

/// A catalogue method, or scores that a caller made.
pub(crate) enum Entrant {
    Method(Method),
    Own(String, Rc<Scorer>),
}

/// A method's scores for the pairs that [`Classes`] lists.
struct Listed {
    new: Vec<f64>,
    repeated: Vec<f64>,
    lapsed: Vec<f64>,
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

fn result(
    entrant: &Entrant,
    contender: &Contender,
    listed: &Listed,
    tally: &Strata,
    protocol: &Protocol,
    k: f64,
) -> MethodResult {
    let new = contender.buckets.tally(&listed.new);
    let repeated = contender.buckets.tally(&listed.repeated);
    let lapsed = contender.buckets.tally(&listed.lapsed);
    let counts = Counts {
        positives: &added(&new, &repeated),
        negatives: &added(&tally.negatives(), &lapsed),
    };
    let metrics = tally.metrics(counts.positives, Some(&lapsed), k);
    let head_is_sure = metrics.average_precision.is_some();
    let fit = contender.predictor.fit.as_deref();
    let (method, label) = match entrant {
        Entrant::Method(method) => (method.given().clone(), method.label()),
        Entrant::Own(name, _) => (name.as_str().into(), name.clone()),
    };
    let mut result = MethodResult {
        method,
        label,
        metrics,
        sampled: tally.is_sampled(),
        sd: None,
        runs: None,
        curves: None,
        classification: None,
        fit: fit.map(|fit| Fit {
            model: None,
            ..fit.clone()
        }),
        new: None,
        repeated: None,
    };
    if protocol.curves {
        let mut curves = counts.curves();
        curves.precision_recall.retain(|_| head_is_sure);
        result.curves = Some(curves);
    }
    if head_is_sure && fit.is_some_and(|fit| fit.trained) {
        result.classification = Some(counts.classification(contender.buckets.find(THRESHOLD)));
    }
    if protocol.candidates == Candidates::All {
        result.new = part(&new, tally, protocol.k);
        result.repeated = part(&repeated, &Strata::exact(lapsed), protocol.k);
    }
    result
}

fn notes(fold: &Fold, results: &[MethodResult], protocol: &Protocol) -> Vec<Note> {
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
    notes
}

impl Trial {
    /// A method built from the observed part alone.
    pub fn predictor(
        &self,
        method: &Method,
        question: Question,
        progress: &Progress,
    ) -> Result<Predictor> {
        if let Some(model) = method.model() {
            model.check_precedes(self.context.graph(), self.fold.cut)?;
        }
        self.context.predictor(method, question, progress)
    }

    fn enter(
        &self,
        entrant: &Entrant,
        classes: &Classes,
        protocol: &Protocol,
        progress: &Progress,
    ) -> Result<(Contender, Listed)> {
        let predictor = match entrant {
            Entrant::Method(method) => {
                self.predictor(method, protocol.question, &progress.between(0.0, 0.8))?
            }
            Entrant::Own(_, scorer) => Predictor::of_formula(scorer.clone()),
        };
        let route = tally::route(&predictor.scorer, classes, protocol.negatives)?;
        let score = |pairs: &[Pair]| predictor.scorer.pairs(pairs, &progress.between(0.8, 1.0));
        let listed = Listed {
            new: score(&classes.new)?,
            repeated: score(&classes.repeated)?,
            lapsed: score(&classes.lapsed)?,
        };
        let positives = listed.new.iter().chain(&listed.repeated).copied();
        let buckets = Buckets::new(positives.chain([THRESHOLD]));
        Ok((
            Contender {
                predictor,
                buckets,
                route,
            },
            listed,
        ))
    }

    pub fn run(
        &self,
        entrants: &[Entrant],
        protocol: &Protocol,
        progress: &Progress,
    ) -> Result<Report> {
        let classes = Classes::new(&self.fold, protocol.candidates)?;
        let mut contenders = Vec::new();
        let mut scores = Vec::new();
        for (step, entrant) in entrants.iter().enumerate() {
            let progress = progress.between(0.0, 0.5).step(step, entrants.len());
            let (contender, listed) = self.enter(entrant, &classes, protocol, &progress)?;
            contenders.push(contender);
            scores.push(listed);
        }
        let tallies = tally::negatives(
            &contenders,
            &classes,
            protocol.negatives,
            protocol.question.seed,
            &progress.between(0.5, 1.0),
        )?;

        let positives = classes.positives();
        let candidates = positives + classes.negatives();
        let k = protocol.k.map_or(positives, |k| (k as f64).min(candidates));
        let mut results = Vec::new();
        for (at, entrant) in entrants.iter().enumerate() {
            results.push(result(
                entrant,
                &contenders[at],
                &scores[at],
                &tallies[at],
                protocol,
                k,
            ));
        }
        Ok(Report {
            seed: protocol.question.seed,
            candidates,
            positives,
            lost: classes.lost as f64,
            unreachable: self.fold.unreachable as f64,
            k,
            sampled: results.iter().any(|result| result.sampled),
            known_activity: protocol.known_activity,
            cut: self.fold.cut,
            notes: notes(&self.fold, &results, protocol),
            results,
        })
    }
}
