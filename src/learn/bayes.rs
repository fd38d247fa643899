//! Gaussian naive Bayes.

use super::scale::moments;
use super::{Model, Samples, Trained, confidence};

/// This share of the largest variance is added to every variance, as in scikit-learn.
const SMOOTHING: f64 = 1e-9;

struct Bayes {
    /// Per feature and class (negative, positive): the mean, and 1 / (2 · variance).
    features: Vec<[(f64, f64); 2]>,
    /// The log odds of the priors and the densities' constants.
    offset: f64,
}

pub fn train(samples: &Samples) -> Trained {
    let of_class = |class: bool| {
        moments(
            samples
                .rows()
                .zip(&samples.labels)
                .filter(|&(_, &label)| label == class)
                .map(|(row, _)| row),
            samples.width,
        )
    };
    let largest = moments(samples.rows(), samples.width)
        .iter()
        .map(|column| column.1)
        .fold(1e-30, f64::max);
    let gaussian = |(mean, variance): (f64, f64)| (mean, 0.5 / (variance + SMOOTHING * largest));
    let features: Vec<_> = of_class(false)
        .into_iter()
        .zip(of_class(true))
        .map(|(a, b)| [gaussian(a), gaussian(b)])
        .collect();
    let prior =
        libm::log(samples.positives() as f64 / (samples.len() - samples.positives()) as f64);
    let offset = prior
        + features
            .iter()
            .map(|[negative, positive]| 0.5 * libm::log(positive.1 / negative.1))
            .sum::<f64>();
    Trained::new(Bayes { features, offset }, Vec::new())
}

impl Model for Bayes {
    fn score(&self, rows: &[f32], scores: &mut Vec<f64>) {
        let distance =
            |value: f32, (mean, scale): (f64, f64)| (f64::from(value) - mean).powi(2) * scale;
        scores.extend(rows.chunks_exact(self.features.len()).map(|row| {
            let evidence = row
                .iter()
                .zip(&self.features)
                .map(|(&value, &[no, yes])| distance(value, no) - distance(value, yes));
            confidence(self.offset + evidence.sum::<f64>())
        }));
    }

    fn work(&self) -> f64 {
        10.0 + self.features.len() as f64
    }
}
