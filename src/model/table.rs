//! Pairs with their features and labels.

use super::fit::ClassCounts;
use crate::error::Result;
use crate::features::{FeatureColumn, FeatureSet};
use crate::learn::Samples;
use crate::metrics::{mean, standard_deviation};
use crate::network::Pair;
use crate::progress::Progress;
use crate::sort::Arrange;

pub(crate) struct TrainingTable {
    pub features: Vec<FeatureColumn>,
    pub pairs: Vec<Pair>,
    pub samples: Samples,
    /// How many candidates the rows were drawn from.
    pub population: ClassCounts,
}

impl TrainingTable {
    pub fn new(features: Vec<FeatureColumn>) -> Self {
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

    /// For each distinct link, the share of the non-links that a feature ranks below it. Their mean
    /// is the feature's AUC. A sampled non-link counts for as many as it stands for.
    fn link_percentiles(&self, column: usize) -> Vec<f64> {
        let samples = &self.samples;
        let value = |row: usize| samples.row(row)[column];
        let (mut links, others): (Vec<usize>, Vec<usize>) =
            (0..samples.len()).partition(|&row| samples.labels[row]);
        links.arrange_by_key(|&row| self.pairs[row]);
        links.dedup_by_key(|row| self.pairs[*row]);
        let weights: Vec<f64> = others
            .iter()
            .map(|&row| libm::exp(samples.offsets[row]))
            .collect();
        let total: f64 = weights.iter().sum();
        let mut percentiles = Vec::new();
        for link in links {
            let mut below = 0.0;
            for (&other, weight) in others.iter().zip(&weights) {
                if value(other) < value(link) {
                    below += weight;
                } else if value(other) == value(link) {
                    below += weight / 2.0;
                }
            }
            percentiles.push(below / total);
        }
        percentiles
    }

    /// The place in `names` of the feature with the best AUC. It is 0 unless another beats the first
    /// beyond noise, by a paired t-test. The time is links × non-links, so one of them must be few.
    pub fn best_feature(&self, names: &[&str]) -> usize {
        /// About the 5% level, for the better of two rivals.
        const STANDARD_ERRORS: f64 = 2.0;
        /// Fewer links than this say too little, as they share most of their nodes.
        const FEWEST_LINKS: usize = 12;

        let percentiles = |name: &str| {
            let column = self
                .features
                .iter()
                .position(|chosen| chosen.name() == name);
            column.map_or_else(Vec::new, |column| self.link_percentiles(column))
        };
        let usual = percentiles(names[0]);
        let (mut best, mut best_lead) = (0, 0.0);
        for (place, name) in names.iter().enumerate().skip(1) {
            let own = percentiles(name);
            let leads: Vec<f64> = own
                .iter()
                .zip(&usual)
                .map(|(own, usual)| own - usual)
                .collect();
            if leads.len() < FEWEST_LINKS {
                continue;
            }
            let standard_error = standard_deviation(&leads) / (leads.len() as f64).sqrt();
            if mean(&leads) > f64::max(best_lead, STANDARD_ERRORS * standard_error) {
                (best, best_lead) = (place, mean(&leads));
            }
        }
        best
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
