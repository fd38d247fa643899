//! A logistic regression on the features' logarithms, then boosted trees on what it gets wrong.
//!
//! The regression orders pairs smoothly at the very top, where trees alone have few rows and
//! give ties. The trees stop when held-out rows stop improving.

use super::attribution;
use super::boost::Boosting;
use super::chance::Calibration;
use super::classifier::{Arrays, Classifier, Trained, confidence};
use super::ensemble::Ensemble;
use super::hedge;
use super::linear::{self, Linear, Loss};
use super::samples::{Columns, Samples};
use super::scale::{BITS_OF_ONE, BITS_PER_DOUBLING, Scaler, rough_log2};
use crate::error::Result;
use crate::network::sort_floats;
use crate::progress::Progress;
use crate::random::Rng;
use crate::vectors::splat;
use wide::{f32x4, i32x4};

/// The regression is fitted on about this many rows at most.
const LINEAR_ROWS: usize = 30_000;
/// It stops when a step gains less than this share of its objective.
const LINEAR_TOLERANCE: f64 = 1e-4;
/// A logarithm (base 2) is scaled as if it varied at least this much. A feature that hardly varied
/// in training would otherwise decide the score of the rare pair for which it does.
const LEAST_DEVIATION: f32 = 1.0;
const BOOSTING: Boosting = Boosting {
    trees: 200,
    leaves: 15,
    rate: 0.1,
    leaf_rows: 100,
    lambda: 20.0,
};
/// One group of rows in this many is held out to stop the trees.
const HELD_OUT: u64 = 7;
/// The trees' correction is divided by 1 + `CAUTION` × the regression's odds. The likeliest
/// "non-links" in training are the very links to be found, and trees would learn to demote them.
const CAUTION: f64 = 4.0;
/// Screening allows for a correction this much larger than any on the held-out rows.
const SPARE_CORRECTION: f64 = 1.0;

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
        let mut ceilings = Vec::new();
        for column in 0..samples.width {
            let mut values: Vec<f64> = samples
                .rows()
                .step_by(STRIDE)
                .map(|row| f64::from(row[column]))
                .collect();
            values.retain(|&value| value > NEGLIGIBLE);
            sort_floats(&mut values);
            floors.push(
                values
                    .get(values.len() / 10)
                    .map_or(1.0, |&value| value as f32),
            );
            ceilings.push(samples.rows().map(|row| row[column]).fold(0.0, f32::max));
        }
        Self { floors, ceilings }
    }

    fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut logs = rows.to_vec();
        for row in logs.chunks_exact_mut(self.floors.len()) {
            for ((value, floor), &ceiling) in row.iter_mut().zip(&self.floors).zip(&self.ceilings) {
                let lifted = floor + if *value < ceiling { *value } else { ceiling };
                *value = rough_log2(lifted);
            }
        }
        logs
    }
}

pub struct Stacked {
    logarithms: Logarithms,
    linear: Linear,
    trees: Ensemble,
    /// How much of the trees' sum counts.
    tree_share: f64,
    /// The most that the trees are expected to add.
    largest_correction: f64,
    calibration: Calibration,
}

/// The share of the trees' correction that counts at a margin of the regression.
fn trust(margin: f64) -> f64 {
    1.0 / (1.0 + CAUTION * libm::exp(margin))
}

impl Stacked {
    pub fn load(arrays: &Arrays, width: usize) -> Option<Self> {
        let [largest_correction] = arrays.fixed("largestCorrection")?;
        let [tree_share] = arrays.fixed("treeShare")?;
        Some(Self {
            tree_share,
            logarithms: Logarithms {
                floors: arrays.singles_of("floors", width)?,
                ceilings: arrays.singles_of("ceilings", width)?,
            },
            linear: Linear::load(arrays, width)?,
            trees: Ensemble::load(arrays, width)?,
            largest_correction,
            calibration: Calibration::load(arrays)?,
        })
    }

    fn corrections(&self, rows: &[f32]) -> Vec<f64> {
        let mut corrections = vec![0.0; rows.len() / self.logarithms.floors.len()];
        self.trees.add(rows, &mut corrections);
        for correction in &mut corrections {
            *correction *= self.tree_share;
        }
        corrections
    }

    fn margins(&self, rows: &[f32]) -> Vec<f64> {
        let mut margins = self.linear.margins(&self.logarithms.apply(rows));
        for (margin, correction) in margins.iter_mut().zip(self.corrections(rows)) {
            *margin += correction * trust(*margin);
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
            let centre = i32x4::splat(
                BITS_OF_ONE.wrapping_add((scaler.means[feature] * BITS_PER_DOUBLING) as i32),
            );
            let weight =
                splat(weights[feature] as f32 * scaler.scales[feature] / BITS_PER_DOUBLING);
            let term = |values: [f32; 4]| {
                let bits: i32x4 = bytemuck::cast(f32x4::from(values).fast_min(ceiling) + floor);
                (bits - centre).round_float() * weight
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
        self.trees.work() + 2.0 * self.logarithms.floors.len() as f64
    }

    /// Keeps the rows that the trees could lift to the bar from where the regression puts them.
    fn screen(&self, block: &Columns, bar: f64) -> Vec<usize> {
        /// Covers the difference between single and double precision.
        const ROUNDING: f64 = 0.01;
        let bar = bar.clamp(0.0, 1.0 - f64::EPSILON);
        let needed = self.calibration.undo(libm::log(bar / (1.0 - bar)));
        // The higher a row must start, the less the trees count, and so the higher it must start.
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
        self.trees.save(arrays);
        arrays.put_doubles("largestCorrection", &[self.largest_correction]);
        arrays.put_doubles("treeShare", &[self.tree_share]);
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
    /// mix costs nothing to score. `logs` are those of the model's own rows.
    fn lean_towards(
        &mut self,
        steady: &Steady,
        samples: &Samples,
        logs: &[f32],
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
        let mut thinned = thinned(steady.samples);
        thinned.values = logarithms.apply(&thinned.values);
        let (fitted, _) = linear::fit(
            &thinned,
            own_scaler,
            Loss::Logistic,
            steady.c,
            LINEAR_TOLERANCE,
            progress,
        )?;

        let mut other = Linear {
            scaler: scaler.clone(),
            weights: vec![0.0; weights.len()],
        };
        for (&column, &weight) in steady.columns.iter().zip(&fitted.weights) {
            other.weights[column] = weight;
        }
        let share = hedge::steady_share(
            samples,
            steady.periods,
            &self.linear.margins(logs),
            &other.margins(logs),
        );
        for (weight, other) in self.linear.weights.iter_mut().zip(other.weights) {
            *weight += share * (other - *weight);
        }
        self.tree_share = 1.0 - share;
        self.linear.weights[samples.width] +=
            hedge::levelling_shift(samples, &self.linear.margins(logs));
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

fn thinned(samples: &Samples) -> Samples {
    let stride = samples.len().div_ceil(LINEAR_ROWS);
    samples.pick(&(0..samples.len()).step_by(stride).collect::<Vec<_>>())
}

fn regress(samples: &Samples, c: f64, progress: &Progress) -> Result<(Logarithms, Linear)> {
    let mut thinned = thinned(samples);
    let logarithms = Logarithms::fit(&thinned);
    thinned.values = logarithms.apply(&thinned.values);
    let mut scaler = Scaler::fit(&thinned);
    for scale in &mut scaler.scales {
        *scale = scale.min(1.0 / LEAST_DEVIATION);
    }
    let (linear, _) = linear::fit(
        &thinned,
        scaler,
        Loss::Logistic,
        c,
        LINEAR_TOLERANCE,
        progress,
    )?;
    Ok((logarithms, linear))
}

/// Features must not be negative.
pub fn train(
    samples: &Samples,
    settings: &Settings,
    rng: &mut Rng,
    progress: &Progress,
) -> Result<Trained> {
    let (logarithms, linear) = regress(samples, settings.c, &progress.between(0.0, 0.2))?;
    let logs = logarithms.apply(&samples.values);
    let mut start = linear.margins(&logs);
    for (margin, offset) in start.iter_mut().zip(&samples.offsets) {
        *margin += offset;
    }
    let held_out: Vec<bool> = settings
        .groups
        .iter()
        .map(|group| group.is_multiple_of(HELD_OUT))
        .collect();
    let (trees, losses, _) =
        BOOSTING.fit(samples, &start, &held_out, rng, &progress.between(0.2, 0.9))?;
    let mut model = Stacked {
        logarithms,
        linear,
        trees: Ensemble::new(samples.width, trees, Some(0.0)),
        tree_share: 1.0,
        largest_correction: 0.0,
        calibration: Calibration::shift(0.0),
    };
    if let Some(steady) = &settings.steady {
        model.lean_towards(steady, samples, &logs, &progress.between(0.9, 1.0))?;
    }
    let unseen = samples.pick(
        &(0..samples.len())
            .filter(|&row| held_out[row])
            .collect::<Vec<_>>(),
    );
    model.largest_correction = SPARE_CORRECTION
        + model
            .corrections(&unseen.values)
            .into_iter()
            .fold(0.0, f64::max);
    model.calibration = (settings.calibrate)(&unseen, &model.margins(&unseen.values));
    let importances =
        attribution::importances(&|rows| model.margins(rows), samples, settings.families, rng);
    Ok(Trained {
        importances: Some(importances),
        ..Trained::new(model, losses)
    })
}
