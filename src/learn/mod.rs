//! Classifiers and the stages around them. They take rows of numbers and know nothing of graphs.

pub mod attribution;
pub mod balance;
mod bayes;
mod bins;
mod boost;
pub mod chance;
mod flat;
mod forest;
mod grower;
mod knn;
mod linear;
mod mlp;
mod scale;
pub mod select;
pub mod stacked;
mod trees;

pub use boost::Boosting;
pub use forest::Forest;

use crate::error::Result;
use crate::progress::Progress;
use crate::random::Rng;

/// Labelled rows of equal width.
#[derive(Clone, Default)]
pub struct Samples {
    pub width: usize,
    /// Row after row.
    pub values: Vec<f32>,
    pub labels: Vec<bool>,
    /// Empty, or for each row the log odds that its way of being sampled adds. Only [`stacked`] uses them.
    pub offsets: Vec<f64>,
}

impl Samples {
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..(row + 1) * self.width]
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    pub fn positives(&self) -> usize {
        self.labels.iter().filter(|&&label| label).count()
    }

    /// The given rows, which may repeat.
    pub fn pick(&self, rows: &[usize]) -> Self {
        let values = rows
            .iter()
            .flat_map(|&row| self.row(row))
            .copied()
            .collect();
        let offsets = rows
            .iter()
            .filter_map(|&row| self.offsets.get(row))
            .copied()
            .collect();
        Self {
            width: self.width,
            values,
            offsets,
            labels: rows.iter().map(|&row| self.labels[row]).collect(),
        }
    }
}

/// The given columns of rows that are `width` wide.
pub fn project(values: &[f32], width: usize, columns: &[usize]) -> Vec<f32> {
    let mut projected = Vec::with_capacity(values.len() / width * columns.len());
    values
        .chunks_exact(width)
        .for_each(|row| projected.extend(columns.iter().map(|&column| row[column])));
    projected
}

/// A trained classifier.
pub trait Model {
    /// Appends a score in (0, 1] for each row. Above 0.5 means the positive class.
    fn score(&self, rows: &[f32], scores: &mut Vec<f64>);

    /// Roughly how many steps one row takes.
    fn work(&self) -> f64;
}

/// A model, and what its training showed.
pub struct Trained {
    pub model: Box<dyn Model>,
    /// The training loss after each pass, for learners that make passes.
    pub losses: Vec<f64>,
    /// Each feature's share of the gain, for trees.
    pub importances: Option<Vec<f64>>,
}

impl Trained {
    fn new(model: impl Model + 'static, losses: Vec<f64>) -> Self {
        Self {
            model: Box::new(model),
            losses,
            importances: None,
        }
    }
}

/// A learning algorithm with its settings.
#[derive(Clone, Debug)]
pub enum Learner {
    Forest(Forest),
    Boost(Boosting),
    Bayes,
    Neighbours {
        k: usize,
    },
    /// A linear support vector machine with squared hinge loss. `c` weighs the loss against ‖w‖² / 2.
    Svm {
        c: f64,
    },
    Logistic {
        c: f64,
    },
    Perceptron {
        hidden: usize,
        epochs: usize,
        rate: f64,
    },
}

impl Learner {
    /// `samples` must hold both classes.
    pub fn train(&self, samples: &Samples, rng: &mut Rng, progress: &Progress) -> Result<Trained> {
        match *self {
            Self::Forest(ref forest) => forest.train(samples, rng, progress),
            Self::Boost(ref boosting) => boosting.train(samples, rng, progress),
            Self::Bayes => Ok(bayes::train(samples)),
            Self::Neighbours { k } => Ok(knn::train(samples, k)),
            Self::Svm { c } => linear::train(samples, linear::Loss::SquaredHinge, c, progress),
            Self::Logistic { c } => linear::train(samples, linear::Loss::Logistic, c, progress),
            Self::Perceptron {
                hidden,
                epochs,
                rate,
            } => mlp::train(samples, hidden, epochs, rate, rng, progress),
        }
    }
}

/// The least score a model gives, so that every scored pair ranks above those it does not score.
const FLOOR: f64 = 1e-100;

#[inline]
fn sigmoid(margin: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-margin))
}

/// Maps a margin into (0, 1): the logistic function, with tails that flatten slowly enough for very
/// sure scores to stay in order instead of all rounding to 1.
#[inline]
fn confidence(margin: f64) -> f64 {
    const KNEE: f64 = 12.0;
    let excess = margin.abs() - KNEE;
    sigmoid(if excess > 0.0 {
        (KNEE + libm::log1p(libm::log1p(excess))).copysign(margin)
    } else {
        margin
    })
}

/// −ln of the probability that a margin gives to the true label.
fn log_loss(margin: f64, label: bool) -> f64 {
    let against = if label { -margin } else { margin };
    against.max(0.0) + libm::log1p(libm::exp(-against.abs()))
}

#[cfg(test)]
mod tests;
