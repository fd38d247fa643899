//! A decision tree, or a random forest of them.

use super::bins::Binned;
use super::classifier::Trained;
use super::ensemble::Ensemble;
use super::grower::{Grower, TreeLimits, sums};
use super::samples::Samples;
use crate::error::Result;
use crate::progress::Progress;
use crate::random::Rng;
use rand::RngExt;

#[derive(Clone, Debug)]
pub struct Forest {
    pub trees: usize,
    pub depth: usize,
    pub leaf_rows: usize,
    /// Whether each tree sees a bootstrap sample, and each split √width features.
    pub randomised: bool,
}

impl Forest {
    /// How many times one tree sees each row.
    fn draws(&self, rows: u32, rng: &mut Rng) -> Vec<u8> {
        if !self.randomised {
            return vec![1; rows as usize];
        }
        let mut draws = vec![0; rows as usize];
        for _ in 0..rows {
            draws[rng.random_range(0..rows) as usize] += 1;
        }
        draws
    }
    pub(super) fn train(
        &self,
        samples: &Samples,
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<Trained> {
        let data = Binned::new(samples);
        let count = samples.len() as u32;
        let features = if self.randomised {
            samples.width.isqrt()
        } else {
            samples.width
        };
        let shape = TreeLimits {
            most_leaves: samples.len(),
            depth: self.depth,
            leaf_rows: self.leaf_rows as f32,
            lambda: 0.0,
            features,
        };
        let mut grower = Grower::new(&data, shape);
        let mut trees = Vec::new();
        for tree in 0..self.trees {
            progress.report(tree, self.trees)?;
            let draws = self.draws(count, rng);
            let weigh = |(&label, &draws): (&bool, &u8)| {
                sums(f64::from(draws * u8::from(label)), draws.into())
            };
            grower.sums = samples.labels.iter().zip(&draws).map(weigh).collect();
            grower.rows = (0..count).filter(|&row| draws[row as usize] > 0).collect();
            trees.push(grower.grow(1.0, rng, |_, _| {}));
        }
        let model = Ensemble::new(samples.width, trees, None);
        Ok(Trained {
            importances: Some(grower.importances()),
            ..Trained::new(model, Vec::new())
        })
    }
}
