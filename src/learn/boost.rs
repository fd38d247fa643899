//! Gradient-boosted trees on log loss.

use super::bins::Binned;
use super::classifier::Trained;
use super::ensemble::Ensemble;
use super::grower::{Grower, Sums, TreeLimits, sums};
use super::samples::Samples;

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
    let gradient = f64::from(u8::from(label)) - probability;
    sums(gradient, probability * (1.0 - probability))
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
        let data = Binned::new(samples);
        let shape = TreeLimits {
            most_leaves: self.leaves,
            depth: MOST_DEPTH,
            leaf_rows: self.leaf_rows as f32,
            lambda: self.lambda as f32,
            features: samples.width,
        };
        let mut grower = Grower::new(&data, shape);
        // A leaf multiplies the odds of all its rows by one factor, so no row needs an exponential.
        let mut all_odds = vec![odds(start); samples.len()];
        let mut trees = Vec::new();
        let mut losses = Vec::new();
        while trees.len() < self.trees {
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

            trees.push(tree);
            losses.push(mean_loss(&all_odds, &samples.labels));
        }
        let model = Ensemble::new(samples.width, trees, Some(start));
        Ok(Trained {
            importances: Some(grower.importances()),
            ..Trained::new(model, losses)
        })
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
