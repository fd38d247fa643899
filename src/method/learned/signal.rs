//! A trained model as a way of scoring pairs.

use super::Features;
use crate::error::Result;
use crate::learn::{Model, Samples, Trained, attribution, project};
use crate::method::Build;
use crate::network::{Labels, Node, Pair};
use crate::progress::Progress;
use crate::random::{sorted_sample, stream};
use crate::score::candidates::Pool;
use crate::score::explanation::{Contribution, Explanation, Term};
use crate::score::fit::{Feature, Fit};
use crate::score::shortlist::{self, Wanted};
use crate::score::top::{Entry, check_work};
use crate::score::{Row, Scorer, Signal};
use std::rc::Rc;

/// Explanations compare a pair with this many of the training rows that are not links.
const BACKGROUND_ROWS: usize = 64;

/// Pairs scored at a time.
const BATCH: usize = 16_384;

pub(super) struct Learned {
    features: Box<dyn Features>,
    /// The features that the model takes.
    columns: Vec<usize>,
    model: Box<dyn Model>,
    background: Vec<f32>,
    described: Vec<Feature>,
}

impl Learned {
    /// `samples` are the rows the model was trained on, already cut down to `columns`.
    pub fn scorer(
        build: &Build,
        features: Box<dyn Features>,
        columns: Vec<usize>,
        trained: Trained,
        samples: &Samples,
        mut fit: Fit,
    ) -> Rc<Scorer> {
        let rng = &mut stream(build.setting.seed.into(), "background");
        let negatives: Vec<usize> = (0..samples.len())
            .filter(|&row| !samples.labels[row])
            .collect();
        let drawn = sorted_sample(rng, negatives.len() as u64, BACKGROUND_ROWS);
        let background = samples
            .pick(
                &drawn
                    .iter()
                    .map(|&place| negatives[place as usize])
                    .collect::<Vec<_>>(),
            )
            .values;
        fit.trained = true;
        fit.features = features.describe();
        fit.chosen = columns
            .iter()
            .map(|&column| fit.features[column].name.clone())
            .collect();
        fit.loss = trained.losses;
        for (&column, importance) in columns.iter().zip(trained.importances.unwrap_or_default()) {
            fit.features[column].importance = Some(importance);
        }
        let learned = Self {
            features,
            columns,
            model: trained.model,
            background,
            described: fit.features.clone(),
        };
        Scorer::new(build.graph, learned).reporting(fit)
    }

    fn chosen(&self, rows: Vec<f32>) -> Vec<f32> {
        if self.columns.len() == self.described.len() {
            rows
        } else {
            project(&rows, self.described.len(), &self.columns)
        }
    }

    fn rows(&self, x: Node, targets: &[Node]) -> Vec<f32> {
        let mut rows = Vec::with_capacity(targets.len() * self.described.len());
        self.features.fill(x, targets, &mut rows);
        self.chosen(rows)
    }

    fn run(&self, rows: &[f32]) -> Vec<f64> {
        let mut scores = Vec::new();
        self.model.score(rows, &mut scores);
        scores
    }

    fn scores(&self, x: Node, targets: &[Node]) -> Vec<f64> {
        targets
            .chunks(BATCH)
            .flat_map(|targets| self.run(&self.rows(x, targets)))
            .collect()
    }
}

impl Signal for Learned {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        let targets = self.features.reach(x, from);
        row.add(targets.iter().copied().zip(self.scores(x, &targets)));
    }

    fn pair(&self, (x, y): Pair) -> Option<f64> {
        Some(if self.features.reaches((x, y)) {
            self.scores(x, &[y])[0]
        } else {
            0.0
        })
    }

    fn work(&self, x: Node) -> f64 {
        let [pairs, setup] = self.features.work(x);
        setup + pairs * (self.model.work() + 2.0 * self.described.len() as f64)
    }

    fn setup_work(&self, x: Node) -> f64 {
        self.features.work(x)[1]
    }

    fn pairs(&self, pairs: &[Pair], progress: &Progress) -> Option<Result<Vec<f64>>> {
        let mut scores = Vec::with_capacity(pairs.len());
        for (step, batch) in pairs.chunks(BATCH).enumerate() {
            let reached: Vec<Pair> = batch
                .iter()
                .copied()
                .filter(|&pair| self.features.reaches(pair))
                .collect();
            let mut rows = Vec::new();
            if let Err(stopped) = self.features.fill_pairs(
                &reached,
                &mut rows,
                &progress.step(step, pairs.len().div_ceil(BATCH)),
            ) {
                return Some(Err(stopped));
            }
            let mut scored = reached
                .into_iter()
                .zip(self.run(&self.chosen(rows)))
                .peekable();
            scores.extend(batch.iter().map(|pair| {
                scored
                    .next_if(|next| next.0 == *pair)
                    .map_or(0.0, |next| next.1)
            }));
        }
        Some(Ok(scores))
    }

    fn shortlist(
        &self,
        pool: &Pool,
        wanted: Wanted,
        progress: &Progress,
    ) -> Result<Option<Vec<Entry>>> {
        let Some(nominators) = self.features.nominators(wanted) else {
            return Ok(None);
        };
        let score = |pairs: &[Pair], progress: &Progress| {
            check_work(
                pairs
                    .chunk_by(|a, b| a.0 == b.0)
                    .map(|run| self.setup_work(run[0].0))
                    .sum(),
            )?;
            self.pairs(pairs, progress).unwrap_or(Ok(Vec::new()))
        };
        shortlist::search(pool, &nominators, &score, wanted, progress).map(Some)
    }

    fn explain(&self, (x, y): Pair, _: &Labels, explanation: &mut Explanation) {
        if !self.features.reaches((x, y)) {
            return explanation
                .terms
                .push(Term::new("more than two hops apart, so ranked last", 0.0));
        }
        let row = self.rows(x, &[y]);
        let (baseline, shares) = attribution::contributions(
            &|rows| self.run(rows),
            &row,
            &self.background,
            &mut stream(0, "explain"),
        );
        let contribution = |place: usize| {
            let feature = &self.described[self.columns[place]];
            let typical = self
                .background
                .iter()
                .skip(place)
                .step_by(row.len())
                .map(|&value| f64::from(value));
            Contribution {
                name: feature.name.clone(),
                description: feature.description.clone(),
                group: feature.group,
                value: row[place].into(),
                typical: crate::metrics::mean(&typical.collect::<Vec<_>>()),
                contribution: shares[place],
            }
        };
        let largest_first = crate::sort::order(row.len(), &|a, b| {
            shares[b].abs().total_cmp(&shares[a].abs())
        });
        let features: Vec<Contribution> = largest_first.into_iter().map(contribution).collect();
        explanation
            .terms
            .push(Term::new("a typical non-link", baseline));
        explanation.terms.extend(
            features
                .iter()
                .map(|feature| Term::new(&feature.name, feature.contribution)),
        );
        explanation.features = Some(features);
    }
}
