//! A logistic regression on the features' logarithms, then a small neural network on what it gets wrong.
//!
//! The regression orders pairs smoothly at the very top, where there are few rows to learn from.
//! The network counts only as far as it helps on held-out rows.

use super::attribution;
use super::chance::Calibration;
use super::classifier::{Arrays, Classifier, Trained, confidence, log_loss};
use super::corrector::Lesson;
use super::hedge;
use super::linear::{self, Care, Linear, Loss};
use super::net::Net;
use super::samples::{Columns, Samples};
use super::scale::{Scaler, rough_log2, rough_log2s};
use crate::error::Result;
use crate::progress::Progress;
use crate::random::Rng;
use crate::vectors::splat;
use wide::f32x4;

/// The regression is fitted on about this many rows at most.
const LINEAR_ROWS: usize = 30_000;
/// The means and deviations of the logarithms come from about this many.
const SCALING_ROWS: usize = 4_000;
/// A logarithm (base 2) is scaled as if it varied at least this much. A feature that hardly varied
/// in training would otherwise decide the score of the rare pair for which it does.
const LEAST_DEVIATION: f32 = 1.0;
/// One group of rows in this many is held out, to choose how much the network counts and to calibrate.
const HELD_OUT: u64 = 7;
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// The correction is divided by 1 + `CAUTION` × the regression's odds. The likeliest "non-links" in
/// training are the very links to be found, and the network would learn to demote them.
const CAUTION: f64 = 1.5;
/// No correction adds more than this, as a pair unlike any in training could get any.
const LARGEST_LIFT: f64 = 3.0;
/// Screening allows for a correction this much larger than any on the held-out rows.
const SPARE_CORRECTION: f64 = 0.5;

/// Takes the logarithms of features, within the range that training saw.
struct Logarithms {
    /// Added to each feature first: a value that is small for it, but not 0.
    floors: Vec<f32>,
    ceilings: Vec<f32>,
}

impl Logarithms {
    fn fit(samples: &Samples) -> Self {
        /// The floor is the first decile of the values above `NEGLIGIBLE`, among every `STRIDE`th row.
        const NEGLIGIBLE: f64 = 1e-20;
        const STRIDE: usize = 7;
        let mut floors = Vec::new();
        let mut ceilings = vec![0.0; samples.width];
        for column in 0..samples.width {
            let mut values: Vec<f64> = samples
                .rows()
                .step_by(STRIDE)
                .map(|row| f64::from(row[column]))
                .collect();
            values.retain(|&value| value > NEGLIGIBLE);
            let decile = values.len() / 10;
            floors.push(match values[..] {
                [] => 1.0,
                _ => *values.select_nth_unstable_by(decile, f64::total_cmp).1 as f32,
            });
        }
        for row in samples.rows() {
            for (ceiling, &value) in ceilings.iter_mut().zip(row) {
                *ceiling = if value > *ceiling { value } else { *ceiling };
            }
        }
        Self { floors, ceilings }
    }

    /// The logarithms of some rows, standardised.
    #[inline(never)]
    fn apply(&self, rows: &[f32], scaler: &Scaler) -> Vec<f32> {
        let width = self.floors.len();
        let mut logs = rows.to_vec();
        let constants = [&self.floors, &self.ceilings, &scaler.means, &scaler.scales];
        let [floors, ceilings, means, scales] =
            constants.map(|values| &values.as_chunks::<4>().0[..width / 4]);
        for row in logs.chunks_exact_mut(width) {
            let (fours, rest) = row.as_chunks_mut::<4>();
            for (at, four) in fours.iter_mut().enumerate() {
                let lifted =
                    f32x4::from(*four).fast_min(ceilings[at].into()) + f32x4::from(floors[at]);
                *four = ((rough_log2s(lifted) - f32x4::from(means[at])) * f32x4::from(scales[at]))
                    .to_array();
            }
            for (at, value) in (width / 4 * 4..).zip(rest) {
                let lifted = value.min(self.ceilings[at]) + self.floors[at];
                *value = (rough_log2(lifted) - scaler.means[at]) * scaler.scales[at];
            }
        }
        logs
    }
}

pub struct Stacked {
    logarithms: Logarithms,
    linear: Linear,
    net: Net,
    /// How much of the network's output counts.
    net_share: f64,
    /// The most that the network is expected to add.
    largest_correction: f64,
    calibration: Calibration,
}

/// The share of the correction that counts at a margin of the regression.
fn trust(margin: f64) -> f64 {
    1.0 / (1.0 + CAUTION * libm::exp(margin))
}

impl Stacked {
    pub fn load(arrays: &Arrays, width: usize) -> Option<Self> {
        let [largest_correction] = arrays.fixed("largestCorrection")?;
        let [net_share] = arrays.fixed("netShare")?;
        Some(Self {
            net_share,
            logarithms: Logarithms {
                floors: arrays.singles_of("floors", width)?,
                ceilings: arrays.singles_of("ceilings", width)?,
            },
            linear: Linear::load(arrays, width)?,
            net: Net::load(arrays, &(0..width).collect::<Vec<_>>(), 0, width)?,
            largest_correction,
            calibration: Calibration::load(arrays)?,
        })
    }

    fn inputs(&self, rows: &[f32]) -> Vec<f32> {
        self.logarithms.apply(rows, &self.linear.scaler)
    }

    #[inline(never)]
    fn corrections(&self, inputs: &[f32]) -> Vec<f64> {
        let start = self.net.start(&[]);
        let rows = inputs.chunks_exact(self.linear.scaler.width());
        rows.map(|row| self.net_share * f64::from(self.net.margin(&start, row)))
            .collect()
    }

    fn margins(&self, rows: &[f32]) -> Vec<f64> {
        let inputs = self.inputs(rows);
        let mut margins = linear::margins(&self.linear.weights, &inputs);
        for (margin, correction) in margins.iter_mut().zip(self.corrections(&inputs)) {
            *margin += correction.min(LARGEST_LIFT) * trust(*margin);
        }
        margins
    }

    /// The regression's margins in single precision, four rows at a time.
    fn rough_margins(&self, block: &Columns) -> Vec<f32x4> {
        let Linear { scaler, weights } = &self.linear;
        let mut sums = vec![splat(weights[scaler.width()] as f32); block.rows.div_ceil(4)];
        for (feature, column) in block.columns().enumerate() {
            let floor = splat(self.logarithms.floors[feature]);
            let ceiling = splat(self.logarithms.ceilings[feature]);
            let centre = splat(scaler.means[feature]);
            let weight = splat(weights[feature] as f32 * scaler.scales[feature]);
            let term = |values: [f32; 4]| {
                (rough_log2s(f32x4::from(values).fast_min(ceiling) + floor) - centre) * weight
            };
            let (fours, rest) = column.as_chunks::<4>();
            for (sum, &values) in sums.iter_mut().zip(fours) {
                *sum += term(values);
            }
            if let Some(last) = sums.get_mut(fours.len()) {
                *last += term(std::array::from_fn(|lane| {
                    rest.get(lane).copied().unwrap_or(0.0)
                }));
            }
        }
        sums
    }
}

impl Classifier for Stacked {
    fn score(&self, rows: &[f32], scores: &mut Vec<f64>) {
        for margin in self.margins(rows) {
            scores.push(confidence(self.calibration.apply(margin)));
        }
    }

    fn work(&self) -> f64 {
        /// Steps for the second layer, and for each feature.
        const FIXED: f64 = 60.0;
        const PER_FEATURE: f64 = 4.0;
        FIXED + PER_FEATURE * self.logarithms.floors.len() as f64
    }

    /// Keeps the rows that the network could lift to the bar from where the regression puts them.
    fn screen(&self, block: &Columns, bar: f64) -> Vec<usize> {
        /// Covers the difference between single and double precision.
        const ROUNDING: f64 = 0.01;
        let bar = bar.clamp(0.0, 1.0 - f64::EPSILON);
        let needed = self.calibration.undo(libm::log(bar / (1.0 - bar)));
        // The higher a row must start, the less the network counts, and so the higher it must start.
        let mut lowest = f64::NEG_INFINITY;
        for _ in 0..4 {
            lowest = needed - self.largest_correction * trust(lowest);
        }
        let margins = self.rough_margins(block);
        let margins: &[f32] = bytemuck::cast_slice(&margins);
        let lowest = (lowest - ROUNDING) as f32;
        (0..block.rows)
            .filter(|&row| margins[row] >= lowest)
            .collect()
    }

    fn save(&self, arrays: &mut Arrays) -> &'static str {
        arrays.put_singles("floors", &self.logarithms.floors);
        arrays.put_singles("ceilings", &self.logarithms.ceilings);
        self.linear.save(arrays);
        self.net
            .save(&(0..self.linear.scaler.width()).collect::<Vec<_>>(), arrays);
        arrays.put_doubles("largestCorrection", &[self.largest_correction]);
        arrays.put_doubles("netShare", &[self.net_share]);
        self.calibration.save(arrays);
        "stacked"
    }
}

/// Rows of a related question whose answer drifts less, for the model to lean towards.
pub struct Steady<'a> {
    pub samples: &'a Samples,
    /// For each of their features, its place among the model's.
    pub columns: &'a [usize],
    pub c: f64,
    /// The model's own rows, period by period.
    pub periods: &'a [std::ops::Range<usize>],
}

impl Stacked {
    /// Mixes in a regression on the steady rows. Both are linear in the same logarithms, so the
    /// mix costs nothing to score. `inputs` are those of the model's own rows.
    fn lean_towards(
        &mut self,
        steady: &Steady,
        samples: &Samples,
        inputs: &[f32],
        progress: &Progress,
    ) -> Result<()> {
        let Linear { scaler, weights } = &self.linear;
        let own = |values: &[f32]| {
            steady
                .columns
                .iter()
                .map(|&column| values[column])
                .collect()
        };
        let logarithms = Logarithms {
            floors: own(&self.logarithms.floors),
            ceilings: own(&self.logarithms.ceilings),
        };
        let own_scaler = Scaler {
            means: own(&scaler.means),
            scales: own(&scaler.scales),
        };
        let mut thinned = thinned(steady.samples, LINEAR_ROWS);
        thinned.values = logarithms.apply(&thinned.values, &own_scaler);
        let (fitted, _) = linear::fit(&thinned, Loss::Logistic, steady.c, Care::Rough, progress)?;

        let mut other = vec![0.0; weights.len()];
        for (&column, &weight) in steady.columns.iter().zip(&fitted) {
            other[column] = weight;
        }
        let share = hedge::steady_share(
            samples,
            steady.periods,
            &linear::margins(weights, inputs),
            &linear::margins(&other, inputs),
        );
        for (weight, other) in self.linear.weights.iter_mut().zip(other) {
            *weight += share * (other - *weight);
        }
        self.net_share *= 1.0 - share;
        self.linear.weights[samples.width] +=
            hedge::levelling_shift(samples, &linear::margins(&self.linear.weights, inputs));
        Ok(())
    }
}

/// What training needs beside its rows.
pub struct Settings<'a> {
    /// By row. Rows with equal groups are held out together.
    pub groups: &'a [u64],
    /// By feature: its kind, counted from 0.
    pub families: &'a [usize],
    /// As for logistic regression.
    pub c: f64,
    pub steady: Option<Steady<'a>>,
    /// Takes held-out rows and their margins.
    pub calibrate: &'a dyn Fn(&Samples, &[f64]) -> Calibration,
}

fn thinned(samples: &Samples, most: usize) -> Samples {
    let stride = samples.len().div_ceil(most);
    samples.pick(&(0..samples.len()).step_by(stride).collect::<Vec<_>>())
}

fn regress(samples: &Samples, c: f64, progress: &Progress) -> Result<(Logarithms, Linear)> {
    let mut rows = thinned(samples, LINEAR_ROWS);
    let logarithms = Logarithms::fit(&rows);
    let mut few = thinned(samples, SCALING_ROWS);
    few.values = logarithms.apply(&few.values, &Scaler::identity(samples.width));
    let mut scaler = Scaler::fit(&few);
    for scale in &mut scaler.scales {
        *scale = if *scale > 0.0 {
            scale.min(1.0 / LEAST_DEVIATION)
        } else {
            1.0 / LEAST_DEVIATION
        };
    }
    rows.values = logarithms.apply(&rows.values, &scaler);
    let (weights, _) = linear::fit(&rows, Loss::Logistic, c, Care::Rough, progress)?;
    Ok((logarithms, Linear { scaler, weights }))
}

/// The share of some rows' corrections that gives them the lowest loss.
fn best_share(labels: &[bool], margins: &[f64], corrections: &[f64]) -> f64 {
    let losses = SHARES.map(|share| {
        let rows = labels.iter().zip(margins).zip(corrections);
        rows.map(|((&label, margin), correction)| log_loss(margin + share * correction, label))
            .sum::<f64>()
    });
    SHARES[(0..SHARES.len())
        .min_by(|&a, &b| losses[a].total_cmp(&losses[b]))
        .unwrap_or(0)]
}

/// Features must not be negative.
pub fn train(
    samples: &Samples,
    settings: &Settings,
    rng: &mut Rng,
    progress: &Progress,
) -> Result<Trained> {
    let (logarithms, linear) = regress(samples, settings.c, &progress.between(0.0, 0.2))?;
    let inputs = logarithms.apply(&samples.values, &linear.scaler);
    let mut start = linear::margins(&linear.weights, &inputs);
    for (margin, offset) in start.iter_mut().zip(&samples.offsets) {
        *margin += offset;
    }
    let (held_out, taught): (Vec<usize>, Vec<usize>) =
        (0..samples.len()).partition(|&row| settings.groups[row].is_multiple_of(HELD_OUT));
    let lesson = Lesson {
        width: samples.width,
        inputs: &inputs,
        labels: &samples.labels,
        margins: &start,
    };
    let (net, losses) = lesson.train(&taught, rng, &progress.between(0.2, 0.9))?;
    let mut model = Stacked {
        logarithms,
        linear,
        net,
        net_share: 1.0,
        largest_correction: 0.0,
        calibration: Calibration::shift(0.0),
    };
    let unseen = samples.pick(&held_out);
    let corrections = model.corrections(&model.inputs(&unseen.values));
    let unseen_start: Vec<f64> = held_out.iter().map(|&row| start[row]).collect();
    model.net_share = best_share(&unseen.labels, &unseen_start, &corrections);
    if let Some(steady) = &settings.steady {
        model.lean_towards(steady, samples, &inputs, &progress.between(0.9, 1.0))?;
    }
    model.largest_correction =
        SPARE_CORRECTION + model.net_share * corrections.into_iter().fold(0.0, f64::max);
    model.largest_correction = model.largest_correction.min(LARGEST_LIFT);
    model.calibration = (settings.calibrate)(&unseen, &model.margins(&unseen.values));
    let importances =
        attribution::importances(&|rows| model.margins(rows), samples, settings.families, rng);
    Ok(Trained {
        importances: Some(importances),
        ..Trained::new(model, losses)
    })
}
