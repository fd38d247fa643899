//! Gradient-boosted trees on log loss.

use super::bins::Binned;
use super::classifier::Trained;
use super::ensemble::Ensemble;
use super::grower::{Grower, Shape, sums};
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

fn odds(margin: f64) -> f64 {
    libm::exp(margin.clamp(-34.0, 34.0))
}

impl Boosting {
    pub(super) fn train(
        &self,
        samples: &Samples,
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<Trained> {
        let start =
            libm::log(samples.positives() as f64 / (samples.len() - samples.positives()) as f64);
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
        let (check, samples) = (samples.pick(&checked), samples.pick(&used));
        let mut check_margins: Vec<f64> = checked.iter().map(|&row| start[row]).collect();
        let check_loss = |margins: &[f64]| {
            mean_loss(
                &margins.iter().copied().map(odds).collect::<Vec<_>>(),
                &check.labels,
            )
        };
        let mut best = (check_loss(&check_margins), 0);

        let data = Binned::new(&samples);
        let (leaf_rows, lambda) = (self.leaf_rows as f32, self.lambda as f32);
        let mut grower = Grower::new(
            &data,
            Shape {
                most_leaves: self.leaves,
                depth: 32,
                leaf_rows,
                lambda,
                features: samples.width,
            },
        );
        // A leaf multiplies the odds of all its rows by one factor, so no row needs an exponential.
        let mut all_odds: Vec<f64> = used.iter().map(|&row| odds(start[row])).collect();
        let (mut trees, mut losses) = (Vec::new(), Vec::new());
        while trees.len() < self.trees.min(best.1 + PATIENCE) {
            progress.report(trees.len(), self.trees)?;
            grower.sums.clear();
            grower
                .sums
                .extend(all_odds.iter().zip(&samples.labels).map(|(odds, &label)| {
                    let probability = odds / (1.0 + odds);
                    sums(
                        f64::from(u8::from(label)) - probability,
                        probability * (1.0 - probability),
                        1.0,
                    )
                }));
            grower.rows.clear();
            grower.rows.extend(0..samples.len() as u32);
            let tree = grower.grow(self.rate, rng, |rows, value| {
                let factor = odds(value.into());
                rows.iter().for_each(|&row| {
                    all_odds[row as usize] = (all_odds[row as usize] * factor).clamp(1e-15, 1e15)
                });
            });
            tree.add(&check.values, check.width, &mut check_margins);
            trees.push(tree);
            losses.push(mean_loss(&all_odds, &samples.labels));
            let loss = check_loss(&check_margins);
            if checked.is_empty() || loss < best.0 {
                best = (loss, trees.len());
            }
        }
        trees.truncate(best.1);
        losses.truncate(best.1);
        Ok((trees, losses, grower.importances()))
    }
}

/// Log loss, with one logarithm for every sixteen rows.
fn mean_loss(odds: &[f64], labels: &[bool]) -> f64 {
    let of_chunk = |(odds, labels): (&[f64], &[bool])| {
        let fold = |(all, own): (f64, f64), (&odds, &label): (&f64, &bool)| {
            (all * (1.0 + odds), if label { own * odds } else { own })
        };
        let (all, own) = odds.iter().zip(labels).fold((1.0, 1.0), fold);
        libm::log(all) - libm::log(own)
    };
    odds.chunks(16)
        .zip(labels.chunks(16))
        .map(of_chunk)
        .sum::<f64>()
        / odds.len() as f64
}
