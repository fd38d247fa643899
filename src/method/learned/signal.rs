//! A trained model as a way of scoring pairs.

use super::Features;
use crate::learn::{Model, Samples, Trained, attribution, project};
use crate::network::{Labels, Node, Pair};
use crate::random::{Rng, sorted_sample, stream};
use crate::score::explanation::{Contribution, Explanation, Term};
use crate::score::fit::Fit;
use crate::score::{Row, Signal};

/// Explanations compare a pair with this many of the training rows that are not links.
const BACKGROUND_ROWS: usize = 64;

pub(super) struct Learned {
    features: Box<dyn Features>,
    /// The features that the model takes.
    columns: Vec<usize>,
    model: Box<dyn Model>,
    background: Vec<f32>,
    pub fit: Fit,
}

impl Learned {
    /// `samples` are the rows the model was trained on, already cut down to `columns`.
    pub fn new(
        features: Box<dyn Features>,
        columns: Vec<usize>,
        trained: Trained,
        samples: &Samples,
        mut fit: Fit,
        rng: &mut Rng,
    ) -> Self {
        let negatives: Vec<usize> = (0..samples.len()).filter(|&row| !samples.labels[row]).collect();
        let drawn = sorted_sample(rng, negatives.len() as u64, BACKGROUND_ROWS);
        let background =
            samples.pick(&drawn.iter().map(|&place| negatives[place as usize]).collect::<Vec<_>>()).values;
        fit.trained = true;
        fit.features = features.describe();
        fit.chosen = columns.iter().map(|&column| fit.features[column].name.clone()).collect();
        fit.loss = trained.losses;
        for (&column, importance) in columns.iter().zip(trained.importances.unwrap_or_default()) {
            fit.features[column].importance = Some(importance);
        }
        Self { features, columns, model: trained.model, background, fit }
    }

    fn rows(&self, x: Node, targets: &[Node]) -> Vec<f32> {
        let (width, mut rows) = (self.fit.features.len(), Vec::new());
        self.features.fill(x, targets, &mut rows);
        if self.columns.len() == width { rows } else { project(&rows, width, &self.columns) }
    }

    fn scores(&self, x: Node, targets: &[Node]) -> Vec<f64> {
        let mut scores = Vec::with_capacity(targets.len());
        targets.chunks(8192).for_each(|targets| self.model.score(&self.rows(x, targets), &mut scores));
        scores
    }
}

impl Signal for Learned {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        let targets = self.features.reach(x, from);
        row.add(targets.iter().copied().zip(self.scores(x, &targets)));
    }

    fn pair(&self, (x, y): Pair) -> Option<f64> {
        Some(if self.features.reaches((x, y)) { self.scores(x, &[y])[0] } else { 0.0 })
    }

    fn work(&self, x: Node) -> f64 {
        let [pairs, setup] = self.features.work(x);
        setup + pairs * (self.model.work() + 2.0 * self.fit.features.len() as f64)
    }

    fn fit(&self) -> Option<&Fit> {
        Some(&self.fit)
    }

    fn explain(&self, (x, y): Pair, _: &Labels, explanation: &mut Explanation) {
        if !self.features.reaches((x, y)) {
            return explanation.terms.push(Term::new("more than two hops apart, so ranked last", 0.0));
        }
        let row = self.rows(x, &[y]);
        let (baseline, shares) =
            attribution::contributions(&*self.model, &row, &self.background, &mut stream(0, "explain"));
        let contribution = |place: usize| {
            let feature = &self.fit.features[self.columns[place]];
            let typical =
                self.background.iter().skip(place).step_by(row.len()).map(|&value| f64::from(value));
            Contribution {
                name: feature.name.clone(),
                description: feature.description.clone(),
                group: feature.group,
                value: row[place].into(),
                typical: crate::metrics::mean(&typical.collect::<Vec<_>>()),
                contribution: shares[place],
            }
        };
        let largest_first =
            crate::sort::order(row.len(), &|a, b| shares[b].abs().total_cmp(&shares[a].abs()));
        let features: Vec<Contribution> = largest_first.into_iter().map(contribution).collect();
        explanation.terms.push(Term::new("a typical non-link", baseline));
        explanation
            .terms
            .extend(features.iter().map(|feature| Term::new(&feature.name, feature.contribution)));
        explanation.features = Some(features);
    }
}
