//! Gradient-boosted trees on log loss.

use super::bins::Binned;
use super::grower::{Grower, Shape, sums};
use super::trees::Ensemble;
use super::{Samples, Trained, sigmoid};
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

impl Boosting {
    pub(super) fn train(&self, samples: &Samples, rng: &mut Rng, progress: &Progress) -> Result<Trained> {
        let data = Binned::new(samples);
        let (leaf_rows, lambda) = (self.leaf_rows as f32, self.lambda as f32);
        let mut grower = Grower::new(
            &data,
            Shape { most_leaves: self.leaves, depth: 32, leaf_rows, lambda, features: samples.width },
        );
        let start = libm::log(samples.positives() as f64 / (samples.len() - samples.positives()) as f64);
        // A leaf multiplies the odds of all its rows by one factor, so no row needs an exponential.
        let mut odds = vec![sigmoid(start) / sigmoid(-start); samples.len()];
        let (mut trees, mut losses) = (Vec::new(), Vec::new());
        for tree in 0..self.trees {
            progress.report(tree, self.trees)?;
            grower.sums.clear();
            grower.sums.extend(odds.iter().zip(&samples.labels).map(|(odds, &label)| {
                let probability = odds / (1.0 + odds);
                sums(f64::from(u8::from(label)) - probability, probability * (1.0 - probability), 1.0)
            }));
            grower.rows.clear();
            grower.rows.extend(0..samples.len() as u32);
            trees.push(grower.grow(self.rate, rng, |rows, value| {
                let factor = libm::exp(f64::from(value).clamp(-30.0, 30.0));
                rows.iter()
                    .for_each(|&row| odds[row as usize] = (odds[row as usize] * factor).clamp(1e-15, 1e15));
            }));
            losses.push(mean_loss(&odds, &samples.labels));
        }
        let model = Ensemble { width: samples.width, trees, starting_margin: Some(start) };
        Ok(Trained { importances: Some(grower.importances()), ..Trained::new(model, losses) })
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
    odds.chunks(16).zip(labels.chunks(16)).map(of_chunk).sum::<f64>() / odds.len() as f64
}
