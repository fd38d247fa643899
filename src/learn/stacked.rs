//! A logistic regression on the features' logarithms, then boosted trees on what it gets wrong.
//!
//! The regression orders pairs smoothly at the very top, where trees alone have few rows and
//! give ties. The trees stop when held-out rows stop improving.

use super::chance::Calibration;
use super::linear::{self, Linear, Loss};
use super::trees::Ensemble;
use super::{Boosting, Model, Samples, Trained, attribution, confidence};
use crate::error::Result;
use crate::progress::Progress;
use crate::random::Rng;
use rand::RngExt;

/// The regression is fitted on about this many rows at most.
const LINEAR_ROWS: usize = 30_000;

/// One group of rows in this many is held out to stop the trees.
const HELD_OUT: u64 = 7;
/// The trees' correction is divided by 1 + `CAUTION` × the regression's odds. The likeliest
/// "non-links" in training are the very links to be found, and trees would learn to demote them.
const CAUTION: f64 = 4.0;

struct Stacked {
    /// Added to each feature before its logarithm: a value that is small for it, but not 0.
    floors: Vec<f32>,
    linear: Linear,
    trees: Ensemble,
    calibration: Calibration,
}

/// A float's bits, read as an integer, are a piecewise linear logarithm.
fn logarithms(rows: &[f32], floors: &[f32]) -> Vec<f32> {
    let mut logs = rows.to_vec();
    for row in logs.chunks_exact_mut(floors.len()) {
        row.iter_mut().zip(floors).for_each(|(value, floor)| {
            *value = ((*value + floor).to_bits() as i32 - (127 << 23)) as f32 / 8_388_608.0
        });
    }
    logs
}

impl Stacked {
    fn margins(&self, rows: &[f32]) -> Vec<f64> {
        let mut margins = self.linear.margins(&logarithms(rows, &self.floors));
        let mut corrections = vec![0.0; margins.len()];
        self.trees.add(rows, &mut corrections);
        margins
            .iter_mut()
            .zip(corrections)
            .for_each(|(margin, correction)| {
                *margin += correction / (1.0 + CAUTION * libm::exp(margin.min(50.0)))
            });
        margins
    }
}

impl Model for Stacked {
    fn score(&self, rows: &[f32], scores: &mut Vec<f64>) {
        scores.extend(
            self.margins(rows)
                .into_iter()
                .map(|margin| confidence(self.calibration.apply(margin))),
        );
    }

    fn work(&self) -> f64 {
        self.trees.work() + 2.0 * self.floors.len() as f64
    }
}

/// Each feature's share of how far the model moves a link's log odds above a non-link's.
///
/// Features that are much alike get large weights that cancel, which would favour the family with
/// the most of them. So a family gets what its members add on balance, and shares that by their size.
fn importances(model: &Stacked, samples: &Samples, families: &[usize], rng: &mut Rng) -> Vec<f64> {
    let (links, others): (Vec<usize>, Vec<usize>) =
        (0..samples.len()).partition(|&row| samples.labels[row]);
    // A non-link is drawn as often as the sampling made it rare, so that it is a typical one.
    let mut total = 0.0;
    let running: Vec<f64> = others
        .iter()
        .map(|&row| {
            total += libm::exp(samples.offsets[row]);
            total
        })
        .collect();
    let mut sizes = vec![0.0; samples.width];
    let (mut gross, mut net) = (sizes.clone(), sizes.clone());
    for _ in 0..200 {
        let link = samples.row(links[rng.random_range(0..links.len() as u32) as usize]);
        let drawn = rng.random::<f64>() * total;
        let other = samples.row(others[running.partition_point(|&sum| sum < drawn)]);
        let (_, shares) = attribution::contributions(&|rows| model.margins(rows), link, other, rng);
        for ((size, &family), share) in sizes.iter_mut().zip(families).zip(shares) {
            *size += share.abs();
            gross[family] += share.abs();
            net[family] += share;
        }
    }
    let all: f64 = net.iter().map(|net| net.abs()).sum();
    let share = |(size, &family): (f64, &usize)| {
        size * net[family].abs() / (gross[family] * all).max(f64::MIN_POSITIVE)
    };
    sizes.into_iter().zip(families).map(share).collect()
}

/// Features must not be negative. Rows with equal `groups` are held out together. `families` gives each
/// feature's kind, counted from 0. `c` is as for logistic regression.
pub fn train(
    samples: &Samples,
    groups: &[u64],
    families: &[usize],
    c: f64,
    calibrate: &dyn Fn(&Samples, &[f64]) -> Calibration,
    rng: &mut Rng,
    progress: &Progress,
) -> Result<Trained> {
    let mut thinned = samples.pick(
        &(0..samples.len())
            .step_by(samples.len().div_ceil(LINEAR_ROWS))
            .collect::<Vec<_>>(),
    );
    let floor = |column: usize| {
        let mut values: Vec<f64> = thinned
            .rows()
            .step_by(7)
            .map(|row| f64::from(row[column]))
            .filter(|&value| value > 1e-20)
            .collect();
        crate::sort::floats(&mut values);
        values
            .get(values.len() / 10)
            .map_or(1.0, |&value| value as f32)
    };
    let floors: Vec<f32> = (0..samples.width).map(floor).collect();
    thinned.values = logarithms(&thinned.values, &floors);
    let (linear, _) = linear::fit(
        &thinned,
        Loss::Logistic,
        c,
        1e-4,
        &progress.between(0.0, 0.2),
    )?;

    let mut start = linear.margins(&logarithms(&samples.values, &floors));
    start
        .iter_mut()
        .zip(&samples.offsets)
        .for_each(|(margin, offset)| *margin += offset);
    let boosting = Boosting {
        trees: 200,
        leaves: 15,
        rate: 0.1,
        leaf_rows: 100,
        lambda: 20.0,
    };
    let held_out: Vec<bool> = groups
        .iter()
        .map(|group| group.is_multiple_of(HELD_OUT))
        .collect();
    let (trees, losses, _) =
        boosting.fit(samples, &start, &held_out, rng, &progress.between(0.2, 1.0))?;
    let trees = Ensemble::new(samples.width, trees, Some(0.0));
    let mut model = Stacked {
        floors,
        linear,
        trees,
        calibration: Calibration::shift(0.0),
    };
    let unseen = samples.pick(
        &(0..samples.len())
            .filter(|&row| held_out[row])
            .collect::<Vec<_>>(),
    );
    model.calibration = calibrate(&unseen, &model.margins(&unseen.values));
    Ok(Trained {
        importances: Some(importances(&model, samples, families, rng)),
        ..Trained::new(model, losses)
    })
}
