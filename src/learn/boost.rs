//! Gradient-boosted trees on log loss.

use super::bins::Binned;
use super::classifier::Trained;
use super::ensemble::Ensemble;
use super::grower::{Grower, Shape, Sums, sums};
use super::samples::Samples;
use super::trees::Tree;
use crate::error::Result;
use crate::progress::Progress;
use crate::random::Rng;

#[derive(Clone, Debug)]
pub struct Boosting {
    pub trees: usize,
    pub leaves: usize,
    pub rate: f64,
    pub leaf_rows: usize,
    /// The penalty on leaf values.
    pub lambda: f64,
}

/// Boosting stops after this many trees without a lower loss on the held-out rows.
const PATIENCE: usize = 25;

/// No tree is deeper, however many leaves it may have.
const MOST_DEPTH: usize = 32;
/// [`mean_loss`] multiplies this many odds before it takes a logarithm.
const ROWS_PER_LOGARITHM: usize = 16;
/// Odds stay in this range, so that a product of [`ROWS_PER_LOGARITHM`] of them fits in a float.
const LOWEST_ODDS: f64 = 1e-15;
const HIGHEST_ODDS: f64 = 1e15;
/// Just under the logarithm of [`HIGHEST_ODDS`].
const LARGEST_MARGIN: f64 = 34.0;

fn odds(margin: f64) -> f64 {
    libm::exp(margin.clamp(-LARGEST_MARGIN, LARGEST_MARGIN))
}

/// A row's negative gradient and curvature of log loss.
#[inline]
fn newton_sums(odds: f64, label: bool) -> Sums {
    let probability = odds / (1.0 + odds);
    let pull = f64::from(u8::from(label)) - probability;
    sums(pull, probability * (1.0 - probability))
}

impl Boosting {
    pub(super) fn train(
        &self,
        samples: &Samples,
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<Trained> {
        let positives = samples.positives();
        let start = libm::log(positives as f64 / (samples.len() - positives) as f64);
        let (trees, losses, importances) = self.fit(
            samples,
            &vec![start; samples.len()],
            &vec![false; samples.len()],
            rng,
            progress,
        )?;
        let model = Ensemble::new(samples.width, trees, Some(start));
        Ok(Trained {
            importances: Some(importances),
            ..Trained::new(model, losses)
        })
    }

    /// Trees that correct the margins in `start`, the training loss after each, and the features'
    /// shares of the gain. If any rows are held out, the trees end where those did best.
    pub(super) fn fit(
        &self,
        samples: &Samples,
        start: &[f64],
        held_out: &[bool],
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<(Vec<Tree>, Vec<f64>, Vec<f64>)> {
        let (checked, used): (Vec<usize>, Vec<usize>) =
            (0..samples.len()).partition(|&row| held_out[row]);
        let check = samples.pick(&checked);
        let samples = samples.pick(&used);
        let mut check_margins: Vec<f64> = checked.iter().map(|&row| start[row]).collect();
        let check_loss = |margins: &[f64]| {
            let check_odds: Vec<f64> = margins.iter().copied().map(odds).collect();
            mean_loss(&check_odds, &check.labels)
        };
        let mut best_loss = check_loss(&check_margins);
        let mut best_count = 0;

        let data = Binned::new(&samples);
        let shape = Shape {
            most_leaves: self.leaves,
            depth: MOST_DEPTH,
            leaf_rows: self.leaf_rows as f32,
            lambda: self.lambda as f32,
            features: samples.width,
        };
        let mut grower = Grower::new(&data, shape);
        // A leaf multiplies the odds of all its rows by one factor, so no row needs an exponential.
        let mut all_odds: Vec<f64> = used.iter().map(|&row| odds(start[row])).collect();
        let mut trees = Vec::new();
        let mut losses = Vec::new();
        while trees.len() < self.trees.min(best_count + PATIENCE) {
            progress.report(trees.len(), self.trees)?;
            let labelled = all_odds.iter().zip(&samples.labels);
            grower.sums.clear();
            grower
                .sums
                .extend(labelled.map(|(&odds, &label)| newton_sums(odds, label)));
            grower.rows.clear();
            grower.rows.extend(0..samples.len() as u32);
            let tree = grower.grow(self.rate, rng, |rows, value| {
                let factor = odds(value.into());
                for &row in rows {
                    let own = &mut all_odds[row as usize];
                    *own = (*own * factor).clamp(LOWEST_ODDS, HIGHEST_ODDS);
                }
            });
            tree.add(&check.values, check.width, &mut check_margins);
            trees.push(tree);
            losses.push(mean_loss(&all_odds, &samples.labels));
            let loss = check_loss(&check_margins);
            if checked.is_empty() || loss < best_loss {
                best_loss = loss;
                best_count = trees.len();
            }
        }
        trees.truncate(best_count);
        losses.truncate(best_count);
        Ok((trees, losses, grower.importances()))
    }
}

/// Log loss. A row's is ln(1 + odds), less ln(odds) if it is a link, so rows can share logarithms.
fn mean_loss(odds: &[f64], labels: &[bool]) -> f64 {
    let mut total = 0.0;
    for (odds, labels) in odds
        .chunks(ROWS_PER_LOGARITHM)
        .zip(labels.chunks(ROWS_PER_LOGARITHM))
    {
        let mut of_all = 1.0;
        let mut of_links = 1.0;
        for (&odds, &label) in odds.iter().zip(labels) {
            of_all *= 1.0 + odds;
            of_links = if label { of_links * odds } else { of_links };
        }
        total += libm::log(of_all) - libm::log(of_links);
    }
    total / odds.len() as f64
}

#[test]
fn the_loss_is_the_mean_surprise() {
    // Odds of 3 give a link the chance 3/4, and a non-link 1/4.
    let expected = -(libm::log(0.75) + libm::log(0.25)) / 2.0;
    assert!((mean_loss(&[3.0, 3.0], &[true, false]) - expected).abs() < 1e-12);
}
