//! One run of an evaluation.

use super::breakdown::Grouping;
use super::classes::{Classes, Listed};
use super::dislikes::Dislikes;
use super::hard_negatives::HardNegatives;
use super::negatives::Negatives;
use super::per_node::{self, PerNodeCounter};
use super::protocol::{NegativeSource, Protocol, TestedMethod};
use super::report::Report;
use super::results::{self, Tallied};
use super::tally::{self, BuiltMethod, Route, SliceCounts};
use crate::error::Result;
use crate::jobs::Slice;
use crate::method::{Context, Method};
use crate::metrics::{Buckets, THRESHOLD, calibration};
use crate::model::{Predictor, Question};
use crate::network::{LinkType, Note, Pair, Side};
use crate::progress::Progress;
use crate::split::Fold;
use std::cell::RefCell;
use std::rc::Rc;

/// A caller's own method is handed every candidate up to this many, and past that a sample.
const MOST_LISTED: f64 = 1e7;
/// How far along the progress bar hard negatives are chosen, methods are built, and all pairs are tallied.
const CHOSEN: f64 = 0.05;
const BUILT: f64 = 0.5;
const TALLIED: f64 = 0.85;

/// A fold, and what methods have computed from its observed part.
pub(crate) struct Trial {
    pub fold: Fold,
    pub context: Rc<Context>,
}

/// The pairs that a run needs scores for, sorted.
pub(crate) struct PairsToScore {
    pub pairs: Vec<Pair>,
    pub is_sample: bool,
}

impl Trial {
    /// The same trial for one type of a graph with types.
    pub fn of_type(&self, link_type: LinkType) -> Result<Self> {
        let context = self.context.of_type(link_type, Side::Source)?;
        Ok(Self {
            fold: self.fold.of_type(context.observed.clone(), link_type),
            context,
        })
    }

    /// A method built from the observed part alone. `context` is this trial's, or a view of it.
    pub fn predictor_in(
        &self,
        context: &Context,
        method: &Method,
        question: Question,
        progress: &Progress,
    ) -> Result<Predictor> {
        if let Some(model) = method.model() {
            model.check_precedes(context.graph(), self.fold.cut)?;
        }
        context.predictor(method, question, progress)
    }

    pub fn listing(&self, protocol: &Protocol) -> Result<PairsToScore> {
        let classes = Classes::new(&self.fold, protocol.candidates)?;
        let hard = protocol.hard_negatives(&classes, &Progress::default())?;
        let listed = protocol.listed(&hard);
        let is_few = classes.negatives() <= MOST_LISTED;
        let needs_all = protocol.per_node.is_some() || protocol.negatives() == Negatives::All;
        if needs_all && !is_few {
            fail!(
                LimitExceeded,
                "Your own method can be handed at most {MOST_LISTED} candidates, and perNode or negatives: \"all\" needs {}. Leave those out, or give your best pairs as pairs.",
                classes.negatives()
            );
        }
        let is_sample = match protocol.negative_source {
            NegativeSource::Any(Negatives::Sample(size)) => (size as f64) < classes.negatives(),
            NegativeSource::Any(_) => !is_few,
            _ => false,
        };
        let mut pairs: Vec<Pair> = classes
            .links()
            .chain(classes.lapsed.iter().copied())
            .collect();
        pairs.extend(listed.unwrap_or_default());
        let set = &classes.never_linked;
        if needs_all || !is_sample && listed.is_none() {
            for x in set.graph.all_nodes() {
                pairs.extend(
                    set.list(x, set.graph.targets(x))
                        .into_iter()
                        .map(|y| (x, y)),
                );
            }
        } else if is_sample {
            pairs.extend(tally::drawn(
                &classes,
                protocol.negatives(),
                protocol.question.seed,
            ));
        }
        pairs.sort_unstable();
        pairs.dedup();
        Ok(PairsToScore {
            pairs,
            is_sample: is_sample && !needs_all,
        })
    }

    fn enter(
        &self,
        tested: &TestedMethod,
        classes: &Classes,
        protocol: &Protocol,
        hard: Option<&HardNegatives>,
        progress: &Progress,
    ) -> Result<(BuiltMethod, Listed)> {
        let predictor = match tested {
            TestedMethod::Method(method) => self.predictor_in(
                &self.context,
                method,
                protocol.question,
                &progress.between(0.0, 0.8),
            )?,
            TestedMethod::Own { scorer, .. } => Predictor::of_formula(scorer.clone()),
        };
        let needs_rows = tally::factors(&predictor.scorer, classes).is_none();
        let counted_top = protocol
            .per_node
            .filter(|_| needs_rows && predictor.scorer.total_work() <= per_node::MOST_WORK);
        let route = match (tested, &protocol.negative_source) {
            (_, NegativeSource::Hard | NegativeSource::Given { .. }) => Route::Listed,
            (
                TestedMethod::Own {
                    is_sample: true, ..
                },
                _,
            ) => Route::Drawn,
            // Every pair is scored anyway, so nothing need be sampled.
            (_, NegativeSource::Any(Negatives::Automatic)) if counted_top.is_some() => Route::Sweep,
            (_, NegativeSource::Any(negatives)) => {
                tally::route(&predictor.scorer, classes, *negatives)?
            }
        };
        let score = |pairs: &[Pair]| predictor.scorer.pairs(pairs, &progress.between(0.8, 1.0));
        let listed = Listed {
            new: score(&classes.new)?,
            repeated: score(&classes.repeated)?,
            lapsed: score(&classes.lapsed)?,
        };
        let steps = results::is_chance(&predictor).then(calibration::landmarks);
        let landmarks = listed
            .links()
            .chain([THRESHOLD])
            .chain(hard.map(|_| 0.0))
            .chain(steps.into_iter().flatten());
        let method = BuiltMethod {
            buckets: Buckets::new(landmarks),
            node_counter: counted_top
                .map(|k| RefCell::new(PerNodeCounter::new(classes, &listed, k))),
            predictor,
            route,
        };
        Ok((method, listed))
    }

    /// Builds each method from the observed part, and scores the hidden links.
    pub fn prepare<'a>(
        &'a self,
        tested_methods: Vec<TestedMethod>,
        protocol: &'a Protocol,
        progress: &Progress,
    ) -> Result<Run<'a>> {
        let classes = Classes::new(&self.fold, protocol.candidates)?;
        let hard = protocol.hard_negatives(&classes, &progress.between(0.0, CHOSEN))?;
        let mut methods = Vec::new();
        let mut scores = Vec::new();
        for (step, tested) in tested_methods.iter().enumerate() {
            let progress = progress
                .between(CHOSEN, BUILT)
                .step(step, tested_methods.len());
            let (method, listed) =
                self.enter(tested, &classes, protocol, hard.as_ref(), &progress)?;
            methods.push(method);
            scores.push(listed);
        }
        let is_sampled =
            |method: &BuiltMethod| matches!(method.route, Route::Sample | Route::Drawn);
        let mut drawn = Vec::new();
        if methods.iter().any(is_sampled) {
            drawn = tally::drawn(&classes, protocol.negatives(), protocol.question.seed);
        }
        Ok(Run {
            trial: self,
            protocol,
            tested_methods,
            classes,
            hard,
            drawn,
            methods,
            scores,
        })
    }
}

impl Report {
    /// A report with no results yet.
    pub(super) fn of_fold(trial: &Trial, protocol: &Protocol) -> Self {
        Self {
            seed: protocol.question.seed,
            version: env!("CARGO_PKG_VERSION").into(),
            unreachable: trial.fold.unreachable as f64,
            known_activity: protocol.known_activity,
            cut: trial.fold.cut,
            ..Self::default()
        }
    }
}

/// A run whose methods are ready to score the non-links.
pub(crate) struct Run<'a> {
    trial: &'a Trial,
    protocol: &'a Protocol,
    tested_methods: Vec<TestedMethod>,
    classes: Classes,
    hard: Option<HardNegatives>,
    /// The sample of non-links, if any method needs one.
    drawn: Vec<Pair>,
    /// By entrant.
    methods: Vec<BuiltMethod>,
    scores: Vec<Listed>,
}

impl Run<'_> {
    /// What each method makes of a slice of the non-links. The metrics for each node are counted in
    /// the run itself, so with those the slice must be the whole.
    pub fn count(&self, slice: Slice, progress: &Progress) -> Result<Vec<SliceCounts>> {
        let listed = self.protocol.listed(&self.hard).unwrap_or(&self.drawn);
        tally::count(
            &self.methods,
            &self.classes,
            listed,
            slice,
            &progress.between(BUILT, TALLIED),
        )
    }

    /// Takes what [`Self::count`] gave for each slice, in order.
    pub fn report(self, slices: Vec<Vec<SliceCounts>>, progress: &Progress) -> Result<Report> {
        let Self {
            trial,
            protocol,
            tested_methods,
            classes,
            hard,
            drawn,
            mut methods,
            scores,
        } = self;
        let seed = protocol.question.seed;
        let rivals = protocol.listed(&hard);
        let mut counts: Vec<SliceCounts> = methods.iter().map(|_| SliceCounts::default()).collect();
        for slice in slices {
            for (total, own) in counts.iter_mut().zip(slice) {
                total.add(own);
            }
        }

        let positives = classes.positives();
        let candidates = positives + rivals.map_or(classes.negatives(), |pairs| pairs.len() as f64);
        let k = protocol.k.map_or(positives, |k| (k as f64).min(candidates));
        let links: Vec<Pair> = classes.links().collect();
        let grouping = protocol
            .breakdown
            .then(|| Grouping::new(trial.context.graph(), &links));
        let mut results = Vec::new();
        let mut sampled_nodes = false;
        let dislikes = Dislikes::new(&trial.context, &trial.fold, &classes)?;
        for (at, (method, counts)) in methods.iter_mut().zip(counts).enumerate() {
            let progress = progress
                .between(TALLIED, 1.0)
                .step(at, tested_methods.len());
            let tally = tally::strata(method, &counts, &classes, &drawn, &progress)?;
            let listed = &scores[at];
            let shortlisted = hard
                .as_ref()
                .map(|hard| listed.marking_missed(&hard.is_shortlisted));
            let ranked = shortlisted.as_ref().unwrap_or(listed);
            let ranks = hard
                .as_ref()
                .map(|hard| hard.ranks(ranked.links(), &counts.scores));
            let mut node_counter = method.node_counter.take().map(RefCell::into_inner);
            if let (None, Some(k)) = (&node_counter, protocol.per_node) {
                let node_counter = node_counter.insert(PerNodeCounter::new(&classes, listed, k));
                match tally::factors(&method.predictor.scorer, &classes) {
                    Some(factors) => node_counter.count_products(factors, &classes),
                    None => {
                        node_counter.count_some(&method.predictor, &classes, seed, &progress)?
                    }
                }
                sampled_nodes |= node_counter.is_sampled;
            }
            let tallied = Tallied {
                method,
                listed: ranked,
                tally: &tally,
                ranks,
                per_node: node_counter.map(|node_counter| node_counter.finish(&classes)),
            };
            let mut result = tallied.result(&tested_methods[at], protocol, grouping.as_ref(), k);
            // A caller's own method that has scored only some pairs has no list.
            let has_list = matches!(tested_methods[at], TestedMethod::Method(_))
                || method.route == Route::Sweep;
            if let Some(dislikes) = dislikes.as_ref().filter(|_| has_list && rivals.is_none()) {
                result.metrics.disliked = Some(dislikes.in_lists(
                    &method.predictor,
                    k as usize,
                    protocol.per_node,
                    &progress.between(1.0, 1.0),
                )?);
            }
            results.push(result);
        }
        let mut notes = results::notes(&trial.fold, &results, protocol);
        if sampled_nodes {
            let message = "For some methods perNode is the mean over a random sample of the nodes; its nodes field counts them.";
            notes.push(Note::new("sampled-nodes", message));
        }
        let chance = hard.as_ref().map(HardNegatives::chance);
        let missed = hard.as_ref().map_or(0, HardNegatives::missed);
        if missed > 0 {
            let message = "A hidden link that the simple indices would not have picked as a hard negative counts as a miss for every method; \
        lost counts those. Guessing gets the report's chance and chanceMrr, so compare with these and not with 0.5.";
            notes.push(Note::new("hard-negatives", message));
        }
        Ok(Report {
            chance: chance.map(|(auc, _)| auc),
            chance_mrr: chance.map(|(_, mrr)| mrr),
            candidates,
            positives,
            lost: (classes.lost + missed) as f64,

            // Runs share their non-links too, which matters where those are few.
            overlap: positives / trial.context.graph().links().len() as f64
                + positives / (candidates - positives),
            k,
            sampled: results.iter().any(|result| result.sampled),
            notes,
            results,
            ..Report::of_fold(trial, protocol)
        })
    }
}
