//! Judges methods on one fold: score the positives, tally the negatives, compute the metrics.

pub mod report;
mod sample;
mod split;
pub(crate) mod spurious;
mod tally;

pub use split::Isolated;
pub(crate) use split::{Fold, Hide};

use crate::error::Result;
use crate::limits;
use crate::method::{Method, Setting};
use crate::metrics::{Buckets, Counts, Strata, THRESHOLD};
use crate::network::{Note, Pair};
use crate::progress::Progress;
use crate::score::Scorer;
use crate::score::candidates::{Candidates, Pool};
use report::{MethodResult, PartResult, Report};
use serde_json::Value;
use std::rc::Rc;
use tally::Contender;

/// How many non-links to rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(try_from = "Value")]
pub enum Negatives {
    /// All of them, unless that takes more than [`limits::EXACT_WORK`] steps.
    #[default]
    Automatic,
    All,
    Sample(usize),
}

impl TryFrom<Value> for Negatives {
    type Error = String;

    fn try_from(value: Value) -> std::result::Result<Self, String> {
        match value.as_u64() {
            Some(size @ 1..) if size <= limits::SAMPLE as u64 => Ok(Self::Sample(size as usize)),
            _ if value == "all" => Ok(Self::All),
            _ => Err(format!(
                "expected \"all\" or a whole number from 1 to {}, not {value}",
                limits::SAMPLE
            )),
        }
    }
}

/// The rules of one run.
pub(crate) struct Protocol {
    pub setting: Setting,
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

/// The candidates, sorted into classes.
struct Classes {
    /// Unlinked pairs that are not hidden links.
    never_linked: Pool,
    counts: Vec<u64>,
    new: Vec<Pair>,
    /// With `candidates: "all"`: observed links that recur, and those that do not.
    repeated: Vec<Pair>,
    lapsed: Vec<Pair>,
    lost: usize,
}

impl Classes {
    fn new(fold: &Fold, candidates: Candidates) -> Result<Self> {
        let graph = &fold.observed.graph;
        let all = candidates == Candidates::All;
        let pool = Pool::new(
            graph,
            if all {
                Candidates::Unlinked
            } else {
                candidates
            },
        )?;
        let (mut repeated, mut new): (Vec<Pair>, Vec<Pair>) =
            fold.hidden.iter().partition(|&&pair| graph.has_link(pair));
        let unlinked = new.len();
        new.retain(|&pair| pool.contains(pair));
        repeated.retain(|_| all);
        let lapsed = graph
            .links()
            .iter()
            .copied()
            .filter(|pair| all && repeated.binary_search(pair).is_err())
            .collect();
        let never_linked = pool.without(new.clone());
        let classes = Self {
            counts: never_linked.counts()?,
            never_linked,
            lost: unlinked - new.len(),
            new,
            repeated,
            lapsed,
        };
        if classes.positives() == 0.0 {
            let reason = match fold.cut {
                _ if classes.lost > 0 => {
                    "none is within two hops. Leave out candidates, or hide other links"
                }
                Some(_) => {
                    "after the cut there is no new link between nodes seen before it. \
                     Cut earlier, or rank repeated links with candidates: \"all\""
                }
                None if fold.unreachable > 0 => {
                    "each has an end that is unknown or left without a link. Hide other links, \
                     or use a larger network"
                }
                None => "the split hides none. Name at least one pair",
            };
            fail!(TooLittleData, "There is no hidden link to find: {reason}.");
        }
        if classes.negatives() == 0.0 {
            fail!(
                TooLittleData,
                "Every candidate is a hidden link, so there are no non-links to rank them against. \
                 Evaluation needs a network in which some pairs are never linked."
            );
        }
        Ok(classes)
    }

    fn positives(&self) -> f64 {
        (self.new.len() + self.repeated.len()) as f64
    }

    fn negatives(&self) -> f64 {
        (self.counts.iter().sum::<u64>() + self.lapsed.len() as u64) as f64
    }
}

fn part(positives: &[f64], negatives: &Strata, k: Option<usize>) -> Option<PartResult> {
    let (found, others) = (
        positives.iter().sum::<f64>(),
        negatives.negatives().iter().sum::<f64>().round(),
    );
    (found > 0.0 && others > 0.0).then(|| PartResult {
        candidates: found + others,
        positives: found,
        metrics: negatives.metrics(positives, None, k.map_or(found, |k| k as f64)),
    })
}

/// `listed` is the scores of the new, repeated and lapsed pairs.
fn result(
    entrant: &Entrant,
    contender: &Contender,
    listed: &[Vec<f64>; 3],
    tally: &Strata,
    protocol: &Protocol,
    k: f64,
) -> MethodResult {
    let [new, repeated, lapsed] = listed
        .each_ref()
        .map(|scores| contender.buckets.tally(scores));
    let fit = contender.scorer.fit.as_ref();
    let (method, label) = match entrant {
        Entrant::Method(method) => (method.given().clone(), method.label()),
        Entrant::Own(name, _) => (name.as_str().into(), name.clone()),
    };
    let joined = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a + b).collect::<Vec<_>>();
    let counts = Counts {
        positives: &joined(&new, &repeated),
        negatives: &joined(&tally.negatives(), &lapsed),
    };
    let metrics = tally.metrics(counts.positives, Some(&lapsed), k);
    let head_is_sure = metrics.average_precision.is_some();
    let apart = protocol.candidates == Candidates::All;
    MethodResult {
        method,
        label,
        metrics,
        sampled: tally.is_sampled(),
        sd: None,
        runs: None,
        curves: protocol.curves.then(|| {
            let mut curves = counts.curves();
            curves.precision_recall.retain(|_| head_is_sure);
            curves
        }),
        classification: fit
            .filter(|fit| fit.trained && head_is_sure)
            .map(|_| counts.classification(contender.buckets.find(THRESHOLD))),
        fit: fit.cloned(),
        new: apart.then(|| part(&new, tally, protocol.k)).flatten(),
        repeated: apart
            .then(|| part(&repeated, &Strata::exact(lapsed.clone()), protocol.k))
            .flatten(),
    }
}

pub(crate) fn run(
    fold: &Fold,
    methods: &[Entrant],
    protocol: &Protocol,
    progress: &Progress,
) -> Result<Report> {
    let classes = Classes::new(fold, protocol.candidates)?;
    let mut contenders = Vec::new();
    let mut scores = Vec::new();
    for (step, method) in methods.iter().enumerate() {
        let progress = progress.between(0.0, 0.5).step(step, methods.len());
        let scorer = match method {
            Entrant::Method(method) => {
                fold.observed
                    .scorer(method, protocol.setting, &progress.between(0.0, 0.8))?
            }
            Entrant::Own(_, scorer) => scorer.clone(),
        };
        let route = tally::route(
            &scorer,
            &classes.never_linked,
            protocol.negatives,
            classes.counts.iter().sum(),
        )?;
        let score = |pairs: &[Pair]| scorer.pairs(pairs, &progress.between(0.8, 1.0));
        let listed = [
            score(&classes.new)?,
            score(&classes.repeated)?,
            score(&classes.lapsed)?,
        ];
        let buckets = Buckets::new(
            listed[0]
                .iter()
                .chain(&listed[1])
                .copied()
                .chain([THRESHOLD]),
        );
        contenders.push(Contender {
            scorer,
            buckets,
            route,
        });
        scores.push(listed);
    }
    let pool = (&classes.never_linked, &classes.counts[..]);
    let tallies = tally::negatives(
        &contenders,
        pool,
        &classes.new,
        protocol.negatives,
        protocol.setting.seed,
        &progress.between(0.5, 1.0),
    )?;

    let (positives, candidates) = (
        classes.positives(),
        classes.positives() + classes.negatives(),
    );
    let k = protocol.k.map_or(positives, |k| (k as f64).min(candidates));
    let results: Vec<MethodResult> = (0..methods.len())
        .map(|i| {
            result(
                &methods[i],
                &contenders[i],
                &scores[i],
                &tallies[i],
                protocol,
                k,
            )
        })
        .collect();
    let sampled = tallies.iter().any(Strata::is_sampled);
    let mut notes: Vec<Note> = contenders
        .iter()
        .flat_map(|contender| &contender.scorer.fit)
        .flat_map(|fit| fit.notes.clone())
        .collect();
    if protocol.known_activity {
        let message = "Known activity is on: activity vectors include the hidden events. That is a leak, so \
                       the synchrony methods look better here than they can be in use.";
        notes.push(Note::new("known-activity", message));
    }
    if sampled {
        let message =
            "Results marked as sampled count the head of the ranking exactly, and sample the rest.";
        notes.push(Note::new("sampled", message));
    }
    for MethodResult { label, metrics, .. } in &results {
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
        let message = format!(
            "The split names {} that the network does not link. Each counts as a link to find.",
            crate::network::counted(fold.never_linked, "pair")
        );
        notes.push(Note::new("not-links", message));
    }
    Ok(Report {
        seed: protocol.setting.seed,
        candidates,
        positives,
        lost: classes.lost as f64,
        unreachable: fold.unreachable as f64,
        k,
        sampled,
        known_activity: protocol.known_activity,
        cut: fold.cut,
        notes,
        results,
    })
}
