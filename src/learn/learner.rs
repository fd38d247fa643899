//! The learning algorithms by name: training one, and reading back what it learned.

use super::boost::Boosting;
use super::classifier::{Arrays, Classifier, Trained};
use super::ensemble::Ensemble;
use super::forest::Forest;
use super::samples::Samples;
use super::{bayes, knn, linear, mlp, stacked};
use crate::error::Result;
use crate::progress::Progress;
use crate::random::Rng;
use std::rc::Rc;

/// The classifier that was saved as `kind`, if `arrays` make one for rows of `width` features.
pub fn load(kind: &str, arrays: &Arrays, width: usize) -> Option<Rc<dyn Classifier>> {
    Some(match kind {
        "stacked" => Rc::new(stacked::Stacked::load(arrays, width)?),
        "trees" => Rc::new(Ensemble::load(arrays, width)?),
        "linear" => Rc::new(linear::Linear::load(arrays, width)?),
        "bayes" => Rc::new(bayes::Bayes::load(arrays, width)?),
        "neighbours" => Rc::new(knn::Neighbours::load(arrays, width)?),
        "perceptron" => Rc::new(mlp::Perceptron::load(arrays, width)?),
        _ => return None,
    })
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
