//! Trains `auto`, which learns from the given network which features predict its links.

use super::fit::{Balance, ClassCounts, Fit};
use super::rounds::{Rounds, TrainingPlan};
use super::settings::{fitting::*, rounds::FOLDS};
use super::table::TrainingTable;
use super::typed_sampling::TypedTask;
use super::value::{Coverage, Learned, Question};

use crate::error::Result;
use crate::features::{FeatureColumn, Situation};
use crate::learn::stacked::{self, Target};
use crate::network::{Graph, Note};
use crate::progress::Progress;
use crate::random::{mix, stream};
use crate::rules::Depth;
use std::rc::Rc;

pub(crate) struct AutoSettings<'a> {
    pub question: Question,
    pub weighted: bool,
    pub attributes: bool,
    /// In place of all those that suit the network.
    pub features: Option<&'a [FeatureColumn]>,
    /// In the network's own units of time.
    pub horizon: Option<f64>,
    /// If the network has types.
    pub task: Option<TypedTask>,
}

/// Training rows, and the question that they turned out to be for.
pub(crate) struct Prepared {
    pub question: Question,
    notes: Vec<Note>,
    rounds: Rounds,
    /// For a forecast of new links: rows for missing links.
    auxiliary: Option<TrainingTable>,
}

/// Makes rows for the question asked or, if the past is too short for that, for missing links.
pub(crate) fn prepare(
    graph: &Rc<Graph>,
    settings: &AutoSettings,
    progress: &Progress,
) -> Result<Prepared> {
    let task = settings.task;
    let plain = task.map_or_else(|| graph.clone(), |task| task.plain_graph(graph));
    let attempt = |question: Question| {
        let situation = Situation {
            forecast: question.forecast,
            recurring: question.recurring,
            attributes: settings.attributes,
            typed: task.map(TypedTask::depth),
            ..Situation::of(&plain, settings.weighted)
        };
        let mut own =
            TrainingPlan::new(graph, task, situation, settings.horizon, question.seed, 1.0);
        if let Some(features) = settings.features {
            own.features = features.to_vec();
        }
        let missing = Situation {
            forecast: false,
            ..situation
        };
        let auxiliary = (question.forecast && !question.recurring).then(|| {
            TrainingPlan::new(graph, task, missing, None, question.seed, AUXILIARY_EFFORT)
        });
        let auxiliary_rounds = auxiliary.as_ref().map_or(0, |auxiliary| auxiliary.rounds);
        let split = auxiliary_rounds as f64 / (auxiliary_rounds + own.rounds).max(1) as f64;
        let auxiliary = auxiliary
            .map(|auxiliary| auxiliary.run(&progress.between(0.0, split)))
            .transpose()?;
        let rounds = own.run(&progress.between(split, 1.0))?;
        let auxiliary = auxiliary
            .map(|rounds| rounds.table)
            .filter(|table| ClassCounts::of(&table.samples).rarer() >= FEWEST_OF_A_CLASS);
        Ok(Prepared {
            question,
            notes: Vec::new(),
            rounds,
            auxiliary,
        })
    };
    let asked = settings.question;
    let prepared = attempt(asked)?;
    if prepared.suffices() || !asked.forecast || asked.recurring {
        return Ok(prepared);
    }
    let message = "Too few new links appear over time to learn from, so it trained on links hidden at random.";
    Ok(Prepared {
        notes: vec![Note::new("short-history", message)],
        ..attempt(Question {
            forecast: false,
            ..asked
        })?
    })
}

impl Prepared {
    pub fn suffices(&self) -> bool {
        ClassCounts::of(&self.rounds.table.samples).rarer() >= FEWEST_OF_A_CLASS
    }

    pub fn into_table(self) -> TrainingTable {
        self.rounds.table
    }

    pub fn train(self, progress: &Progress) -> Result<(Learned, Fit)> {
        let Self {
            question,
            notes,
            rounds: Rounds { table, periods },
            auxiliary,
        } = self;
        let names: Vec<String> = table.features.iter().map(FeatureColumn::name).collect();
        let place = |chosen: &FeatureColumn| names.iter().position(|name| *name == chosen.name());
        let auxiliary_columns: Vec<usize> = auxiliary
            .iter()
            .flat_map(|auxiliary| &auxiliary.features)
            .filter_map(place)
            .collect();
        // All rows of one pair fall on the same side of the training and validation split, or validation would reward memorising pairs.
        let groups: Vec<u64> = table
            .pairs
            .iter()
            .map(|&(x, y)| mix(u64::from(x) << 32 | u64::from(y)))
            .collect();
        let families: Vec<usize> = table
            .features
            .iter()
            .map(|chosen| chosen.describe().group as usize)
            .collect();
        let settings = stacked::StackedSettings {
            groups: &groups,
            families: &families,
            patience: if table
                .features
                .iter()
                .any(|chosen| chosen.typed_depth() == Some(Depth::Likeness))
            {
                PATIENCE_FOR_ALL_TYPES
            } else {
                1
            },
            c: if question.forecast {
                C_FOR_FORECASTS
            } else {
                C_FOR_MISSING_LINKS
            },
            auxiliary: auxiliary.as_ref().map(|auxiliary| stacked::Auxiliary {
                samples: &auxiliary.samples,
                columns: &auxiliary_columns,
                c: C_FOR_MISSING_LINKS,
                periods: &periods,
            }),
            target: if question.forecast {
                Target::Forecast(&periods)
            } else {
                Target::MissingLinks {
                    hidden: 1.0 / FOLDS as f64,
                    missing: question.missing,
                }
            },
        };
        let trained = stacked::train(
            &table.samples,
            &settings,
            &mut stream(question.seed.into(), "train"),
            progress,
        )?;

        let rows = ClassCounts::of(&table.samples);
        let all_columns: Vec<usize> = (0..table.features.len()).collect();
        let fit = Fit {
            learner: "logistic + mlp".into(),
            classes: Some(Balance {
                population: table.population,
                before: rows,
                after: rows,
            }),
            notes,
            ..Fit::of_training(&table.features, &all_columns, &trained)
        };
        Ok((
            Learned::new(
                Coverage::AllPairs,
                table.features,
                trained.classifier,
                &table.samples,
                question.seed,
            ),
            fit,
        ))
    }
}
