//! Gaussian naive Bayes.

use super::classifier::{Arrays, Classifier, Trained, confidence};
use super::samples::Samples;
use super::scale::moments;

/// This share of the largest variance is added to every variance, as in scikit-learn.
const SMOOTHING: f64 = 1e-9;
/// Stands in for the largest variance if every feature is constant.
const LEAST_VARIANCE: f64 = 1e-20;

/// A bell curve for each feature, within one class.
struct Class {
    means: Vec<f64>,
    /// 1 / (2 · variance).
    sharpness: Vec<f64>,
}

impl Class {
    fn fit(samples: &Samples, label: bool, added_variance: f64) -> Self {
        let labelled = samples.rows().zip(&samples.labels);
        let own = labelled.filter_map(|(row, &own)| (own == label).then_some(row));
        let mut class = Self {
            means: Vec::new(),
            sharpness: Vec::new(),
        };
        for (mean, variance) in moments(own, samples.width) {
            class.means.push(mean);
            class.sharpness.push(0.5 / (variance + added_variance));
        }
        class
    }

    fn save(&self, arrays: &mut Arrays, name: &str) {
        arrays.put_doubles(&format!("{name}Means"), &self.means);
        arrays.put_doubles(&format!("{name}Sharpness"), &self.sharpness);
    }

    fn load(arrays: &Arrays, name: &str, width: usize) -> Option<Self> {
        let list = |part: &str| {
            let values = arrays.doubles(&format!("{name}{part}"))?;
            (values.len() == width).then(|| values.to_vec())
        };
        Some(Self {
            means: list("Means")?,
            sharpness: list("Sharpness")?,
        })
    }

    fn distance(&self, feature: usize, value: f32) -> f64 {
        (f64::from(value) - self.means[feature]).powi(2) * self.sharpness[feature]
    }
}

pub struct Bayes {
    negative: Class,
    positive: Class,
    /// The log odds of the priors and the densities' constants.
    offset: f64,
}

pub fn train(samples: &Samples) -> Trained {
    let variances = moments(samples.rows(), samples.width)
        .into_iter()
        .map(|(_, variance)| variance);
    let added_variance = SMOOTHING * variances.fold(LEAST_VARIANCE, f64::max);
    let negative = Class::fit(samples, false, added_variance);
    let positive = Class::fit(samples, true, added_variance);
    let mut offset =
        libm::log(samples.positives() as f64 / (samples.len() - samples.positives()) as f64);
    for (no, yes) in negative.sharpness.iter().zip(&positive.sharpness) {
        offset += 0.5 * libm::log(yes / no);
    }
    Trained::new(
        Bayes {
            negative,
            positive,
            offset,
        },
        Vec::new(),
    )
}

impl Bayes {
    pub fn load(arrays: &Arrays, width: usize) -> Option<Self> {
        let [offset] = arrays.fixed("offset")?;
        Some(Self {
            negative: Class::load(arrays, "negative", width)?,
            positive: Class::load(arrays, "positive", width)?,
            offset,
        })
    }
}

impl Classifier for Bayes {
    fn score(&self, rows: &[f32], scores: &mut Vec<f64>) {
        for row in rows.chunks_exact(self.positive.means.len()) {
            let mut evidence = 0.0;
            for (feature, &value) in row.iter().enumerate() {
                evidence +=
                    self.negative.distance(feature, value) - self.positive.distance(feature, value);
            }
            scores.push(confidence(self.offset + evidence));
        }
    }

    fn work(&self) -> f64 {
        10.0 + self.positive.means.len() as f64
    }

    fn save(&self, arrays: &mut Arrays) -> &'static str {
        self.negative.save(arrays, "negative");
        self.positive.save(arrays, "positive");
        arrays.put_doubles("offset", &[self.offset]);
        "bayes"
    }
}
