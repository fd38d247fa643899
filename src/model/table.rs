//! Pairs with their features and labels.

use super::fit::ClassCounts;
use crate::error::Result;
use crate::features::{Chosen, FeatureSet};
use crate::learn::Samples;
use crate::network::Pair;
use crate::progress::Progress;

pub(crate) struct TrainingTable {
    pub features: Vec<Chosen>,
    pub pairs: Vec<Pair>,
    pub samples: Samples,
    /// How many candidates the rows were drawn from.
    pub population: ClassCounts,
}

impl TrainingTable {
    pub fn new(features: Vec<Chosen>) -> Self {
        Self {
            samples: Samples {
                width: features.len(),
                ..Samples::default()
            },
            features,
            pairs: Vec::new(),
            population: ClassCounts::default(),
        }
    }

    /// The rows of some sorted pairs, without labels.
    pub fn unlabelled(features: &FeatureSet, pairs: &[Pair], progress: &Progress) -> Result<Self> {
        let mut table = Self::new(features.chosen.clone());
        features.fill_pairs(pairs, &mut table.samples.values, progress)?;
        table.pairs = pairs.to_vec();
        Ok(table)
    }
}

impl ClassCounts {
    pub(super) fn of(samples: &Samples) -> Self {
        let positives = samples.positives();
        Self {
            positives: positives as f64,
            negatives: (samples.len() - positives) as f64,
        }
    }

    pub(super) fn rarer(self) -> f64 {
        self.positives.min(self.negatives)
    }
}
