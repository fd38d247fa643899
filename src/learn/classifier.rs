//! What every trained classifier can do, and the arithmetic that they share.

use super::samples::FeatureBlock;
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};
use std::rc::Rc;

pub trait Classifier {
    /// Appends a score in (0, 1] for each row. Above 0.5 means the positive class.
    fn score(&self, rows: &[f32], scores: &mut Vec<f64>);

    /// The same for some rows of a block, which ascend.
    fn score_block(&self, block: &FeatureBlock, rows: &[usize], scores: &mut Vec<f64>) {
        let mut values = Vec::new();
        block.append_rows(rows, &mut values);
        self.score(&values, scores);
    }

    /// Roughly how many steps one row takes.
    fn work(&self) -> f64;

    /// The rows that may score `threshold` or more, judged more cheaply than by scoring them.
    fn screen(&self, block: &FeatureBlock, _bar: f64) -> Vec<usize> {
        (0..block.rows).collect()
    }

    /// Writes what was learned, and returns the kind under which [`super::load`] reads it back.
    fn save(&self, arrays: &mut Arrays) -> &'static str;
}

/// A classifier, and what its training showed.
pub struct Trained {
    pub classifier: Rc<dyn Classifier>,
    /// The training loss after each pass, for learners that make passes.
    pub losses: Vec<f64>,
    /// Each feature's share of the model's effect, for learners that can tell.
    pub importances: Option<Vec<f64>>,
}

impl Trained {
    pub(super) fn new(classifier: impl Classifier + 'static, losses: Vec<f64>) -> Self {
        Self {
            classifier: Rc::new(classifier),
            losses,
            importances: None,
        }
    }
}

/// Single-precision numbers are written with the few digits that they need. All are read as `f64`.
#[derive(Clone, PartialEq, Serialize)]
#[serde(untagged)]
enum Numbers {
    Whole(Vec<i32>),
    Singles(Vec<f32>),
    Doubles(Vec<f64>),
}

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::Doubles)
    }
}

/// The saved form of any classifier: lists of numbers by name.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Arrays(IndexMap<String, Numbers, foldhash::fast::FixedState>);

impl Arrays {
    pub fn put_whole(&mut self, name: &str, values: Vec<i32>) {
        self.0.insert(name.into(), Numbers::Whole(values));
    }

    pub fn put_singles(&mut self, name: &str, values: &[f32]) {
        self.0
            .insert(name.into(), Numbers::Singles(values.to_vec()));
    }

    pub fn put_doubles(&mut self, name: &str, values: &[f64]) {
        self.0
            .insert(name.into(), Numbers::Doubles(values.to_vec()));
    }

    /// A list that was read, if its numbers are small enough for `f32`.
    pub fn doubles(&self, name: &str) -> Option<&[f64]> {
        match self.0.get(name)? {
            Numbers::Doubles(values) if values.iter().all(|&value| (value as f32).is_finite()) => {
                Some(values)
            }
            _ => None,
        }
    }

    pub fn singles(&self, name: &str) -> Option<Vec<f32>> {
        Some(
            self.doubles(name)?
                .iter()
                .map(|&value| value as f32)
                .collect(),
        )
    }

    /// A list that must have `len` numbers.
    pub fn singles_of(&self, name: &str, len: usize) -> Option<Vec<f32>> {
        self.singles(name).filter(|values| values.len() == len)
    }

    /// A list of a few numbers that each have a meaning.
    pub fn fixed<const LEN: usize>(&self, name: &str) -> Option<[f64; LEN]> {
        self.doubles(name)?.try_into().ok()
    }
}

/// The least score a model gives, so that every scored pair ranks above those it does not score.
pub const FLOOR: f64 = 1e-100;

#[inline]
pub fn sigmoid(margin: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-margin))
}

/// Maps a margin into (0, 1): the logistic function, with tails that flatten slowly enough for very
/// sure scores to stay in order instead of all rounding to 1.
#[inline]
pub fn confidence(margin: f64) -> f64 {
    const KNEE: f64 = 12.0;
    let excess = margin.abs() - KNEE;
    sigmoid(if excess > 0.0 {
        (KNEE + libm::log1p(libm::log1p(excess))).copysign(margin)
    } else {
        margin
    })
}

/// −ln of the probability that a margin gives to the true label.
pub fn log_loss(margin: f64, label: bool) -> f64 {
    let against = if label { -margin } else { margin };
    against.max(0.0) + libm::log1p(libm::exp(-against.abs()))
}
