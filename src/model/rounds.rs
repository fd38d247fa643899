//! Makes `auto`'s training rows by cross-validation. Each round holds out a fold of the links or, for a
//! forecast, everything after a cut in time. Features come from what is left, and labels from what is held out.

use super::sampling::{Quota, Round};
use super::settings::{rounds::*, typed};
use super::table::TrainingTable;
use super::typed_sampling::{TypedRound, TypedTask};

use crate::error::Result;
use crate::features::{FeatureColumn, FeatureSet, Situation};
use crate::learn::backtest::Period;
use crate::metrics::mean;
use crate::network::{Graph, GraphPart, Node, Pair, TypedLink};
use crate::progress::Progress;
use crate::random::{mix, stream};
use crate::split::{Fold, Isolated, KFold, TypedFolds};

/// What a round leaves to take features from, and the links that it holds out.
struct Holdout {
    observed: GraphPart,
    links: Vec<Pair>,
    /// In a network with types: the same links, each with its type.
    typed: Vec<TypedLink>,
    /// How many links the caller's horizon brings for each of `links`.
    horizon_ratio: f64,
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
        // Rounding must not leave out the last event.
        if beyond_horizon <= f64::EPSILON {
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

    /// When each candidate first links after the cut. All links have the type 0.
    fn arrivals(self, graph: &Graph, past: &GraphPart, recurring: bool) -> Vec<(TypedLink, f64)> {
        let mut arrivals = Vec::new();
        for (link, &pair) in graph.links().iter().enumerate() {
            let times = graph.times(link);
            let passed = times.partition_point(|&time| time <= self.time);
            if let Some(&time) = times.get(passed).filter(|_| recurring || passed == 0) {
                arrivals.extend(
                    past.inner_pair(pair)
                        .map(|pair| (TypedLink { pair, link_type: 0 }, time)),
                );
            }
        }
        arrivals
    }

    /// The same in a network with types.
    fn typed_arrivals(
        self,
        graph: &Graph,
        past: &GraphPart,
        task: TypedTask,
        recurring: bool,
    ) -> Vec<(TypedLink, f64)> {
        let mut arrivals = Vec::new();
        for (link, time) in graph.typed_between(self.time, f64::INFINITY) {
            let Some(pair) = past.inner_pair(link.pair).filter(|_| task.asks_about(link)) else {
                continue;
            };
            let earlier = past
                .graph
                .link_index(pair)
                .map_or(&[][..], |index| past.graph.event_types(index));
            if recurring || !earlier.contains(&link.link_type) {
                arrivals.push((TypedLink { pair, ..link }, time));
            }
        }
        arrivals
    }

    /// `horizon` is a span of time, if the caller gave one.
    fn holdout(
        self,
        graph: &Graph,
        task: Option<TypedTask>,
        recurring: bool,
        horizon: Option<f64>,
    ) -> Holdout {
        let past = graph.until(self.time);
        let arrivals = match task {
            Some(task) => self.typed_arrivals(graph, &past, task, recurring),
            None => self.arrivals(graph, &past, recurring),
        };
        let arrived_by = |end: f64| {
            arrivals
                .iter()
                .filter(move |arrival| arrival.1 <= end)
                .map(|arrival| arrival.0)
        };
        let end = self.end(graph);
        let links: Vec<Pair> = arrived_by(end).map(|link| link.pair).collect();

        // A horizon that ends between two stamps, or after the last, is taken in proportion.
        let within_horizon = match horizon {
            None => {
                let events = graph.events_after(self.time) - graph.events_after(end);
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
        Holdout {
            horizon_ratio: within_horizon / links.len().max(1) as f64,
            observed: past,
            links,
            typed: arrived_by(end).filter(|_| task.is_some()).collect(),
        }
    }
}

/// The rows of all rounds.
pub(super) struct Rounds {
    pub table: TrainingTable,
    /// The rows of each round that had any.
    pub periods: Vec<Period>,
}

/// How the training rows for one question are made: the cuts or folds, and how many rows each gives.
pub(super) struct TrainingPlan<'a> {
    graph: &'a Graph,
    /// If the network has types.
    task: Option<TypedTask>,
    situation: Situation,
    pub features: Vec<FeatureColumn>,
    horizon: Option<f64>,
    seed: u32,
    /// Empty for missing links.
    cuts: Vec<Cut>,
    pub rounds: usize,
    quota: Quota,
}

impl<'a> TrainingPlan<'a> {
    /// `effort` is the share of the usual rows and work to spend.
    pub fn new(
        graph: &'a Graph,
        task: Option<TypedTask>,
        situation: Situation,
        horizon: Option<f64>,
        seed: u32,
        effort: f64,
    ) -> Self {
        // Sorts the events by time once, and each round's graph inherits that order.
        graph.stamp_places();
        let links = match task {
            None => graph.links().len(),
            Some(TypedTask::OneType { link_type, .. }) => {
                graph.type_counts()[usize::from(link_type)]
            }
            // Each is asked from both ends.
            Some(TypedTask::AllTypes) => 2 * graph.type_counts().iter().sum::<usize>(),
        };
        let links = links.max(1) as f64;
        let is_pooled = matches!(task, Some(TypedTask::AllTypes));
        let positives = effort * MOST_POSITIVES;
        let repeats = if links <= FEW_LINKS { 2 } else { 1 };
        let mut cuts = Vec::new();
        let rounds = if situation.forecast {
            for &hidden in CUTS.iter().step_by(2 / repeats) {
                cuts.extend(graph.cut_hiding(hidden).map(|time| Cut { hidden, time }));
            }
            cuts.dedup_by_key(|cut| cut.time);
            cuts.len()
        } else {
            // A large network gives enough links in fewer rounds, and each round costs a pass over it.
            let spare = if situation.bipartite || is_pooled {
                1.0
            } else {
                SPARE_FOLDS
            };
            let needed = (spare * positives * FOLDS as f64 / links).ceil() as usize;
            let most = (effort * (repeats * FOLDS) as f64).ceil() as usize;
            needed.max((2.0 * effort) as usize).clamp(1, most)
        };
        let quota = Quota {
            positives: positives / rounds as f64,
            negatives_per_positive: (NEGATIVES / links / repeats as f64)
                .clamp(FEWEST_NEGATIVES_PER_LINK, MOST_NEGATIVES_PER_LINK),
            work: effort * TRAINING_WORK / rounds as f64,
            extremes: (effort * EXTREMES / rounds as f64)
                .min(links * EXTREMES_PER_LINK)
                .ceil() as usize,
        };
        let mut features = FeatureColumn::for_auto(&situation);
        // Rules say all that there is to say of the structure, so only time and attributes are added to them.
        features.retain(|feature| !is_pooled || !feature.is_plain_structure());
        Self {
            graph,
            task,
            situation,
            features,
            horizon,
            seed,
            cuts,
            rounds,
            quota,
        }
    }

    fn hide_fold(&self, round: usize, typed_folds: &TypedFolds) -> Holdout {
        let rng = &mut stream(self.seed.into(), &format!("deal {}", round / FOLDS));
        // A node without links is a candidate only if the network has such nodes itself.
        let has_unlinked = self.graph.has_unlinked();
        let isolated = if has_unlinked {
            Isolated::Keep
        } else {
            Isolated::Drop
        };
        let has_newcomers = has_unlinked && self.situation.attributes && round % 2 == 1;
        let draw = mix(u64::from(self.seed) << 32 | round as u64);
        let is_newcomer =
            |x: Node| has_newcomers && mix(draw ^ u64::from(x)).is_multiple_of(NODES_PER_NEWCOMER);

        let mut fold = match self.task {
            None => KFold::new(self.graph, FOLDS, rng).hide_with_nodes(
                round % FOLDS,
                isolated,
                is_newcomer,
            ),
            Some(task) => {
                let has_newcomer =
                    |link: TypedLink| is_newcomer(link.pair.0) || is_newcomer(link.pair.1);
                let mut links =
                    typed_folds.fold((round % FOLDS, FOLDS), round / FOLDS, &has_newcomer);
                // Other verdicts are hidden too, so that pairs that are disliked come up as non-links.
                links.retain(|&link| {
                    task.asks_about(link) || self.graph.types.are_verdicts() || has_newcomer(link)
                });
                let mut fold = Fold::without_typed(self.graph, &links, isolated);
                fold.typed.retain(|&link| task.asks_about(link));
                fold
            }
        };
        if self.task.is_some() {
            fold.hidden = fold.typed.iter().map(|link| link.pair).collect();
        }
        Holdout {
            observed: fold.observed,
            links: fold.hidden,
            typed: fold.typed,
            horizon_ratio: 1.0,
        }
    }

    fn quota_of(&self, round: usize) -> Quota {
        let events = self.graph.event_count() as f64 * self.rounds as f64;
        let stride =
            ((events / EVENTS_SEARCHED_FOR_EXTREMES).ceil() as usize).clamp(1, self.rounds);
        let extremes = if round.is_multiple_of(stride) {
            stride * self.quota.extremes
        } else {
            0
        };
        Quota {
            extremes,
            ..self.quota
        }
    }

    /// Makes the rows of every round.
    pub fn run(self, progress: &Progress) -> Result<Rounds> {
        let mut table = TrainingTable::new(self.features.clone());

        let mut periods = Vec::new();
        let mut typed_work = 0.0;
        let typed_folds = TypedFolds::new(self.graph, self.seed.into());
        for round in 0..self.rounds {
            let has_enough = typed_work > typed::WORK_PER_LINK * self.graph.links().len() as f64
                && table.population.positives >= typed::FEWEST_POSITIVES;
            if has_enough {
                break;
            }
            let cut = self.cuts.get(round);
            let holdout = match cut {
                Some(cut) => cut.holdout(
                    self.graph,
                    self.task,
                    self.situation.recurring,
                    self.horizon,
                ),
                None => self.hide_fold(round, &typed_folds),
            };
            if holdout.links.is_empty() {
                continue;
            }
            let rng = &mut stream(
                self.seed.into(),
                &format!("round {round} of {}", self.rounds),
            );
            let first_row = table.samples.len();
            let (quota, recurring) = (self.quota_of(round), self.situation.recurring);
            let progress = &progress.step(round, self.rounds);
            let observed = &holdout.observed;
            let population = if let Some(TypedTask::AllTypes) = self.task {
                let own = TypedRound::new(observed, &self.features, &holdout.typed, recurring)?;
                let population = own.draw(&mut table, quota, rng, progress)?;
                typed_work += own.work();
                population
            } else {
                let features = &match self.task {
                    Some(task) => task.features(&observed.graph, &self.features)?,
                    None => FeatureSet::new(&observed.graph, &self.features, None),
                };
                let mut links = holdout.links;
                if let Some(TypedTask::OneType {
                    is_turned: true, ..
                }) = self.task
                {
                    links = links.into_iter().map(|(x, y)| (y, x)).collect();
                    links.sort_unstable();
                }
                Round {
                    observed,
                    features,
                    links: &links,

                    recurring,
                }
                .draw(&mut table, quota, rng, progress)?
            };
            table.population.positives += population.positives;
            table.population.negatives += population.negatives;
            periods.push(Period {
                rows: first_row..table.samples.len(),
                base_rate: libm::log(population.positives.max(1.0) / population.negatives.max(1.0)),
                horizon_ratio: holdout.horizon_ratio,
                is_latest: cut.is_some_and(|cut| cut.end(self.graph).is_infinite()),
            });
        }

        // Links are commoner in some rounds than in others. That is no feature's doing, so it is offset too.
        let usual = mean(
            &periods
                .iter()
                .map(|period| period.base_rate)
                .collect::<Vec<_>>(),
        );
        for period in &mut periods {
            period.base_rate -= usual;
            for offset in &mut table.samples.offsets[period.rows.clone()] {
                *offset += period.base_rate;
            }
        }
        Ok(Rounds { table, periods })
    }
}
