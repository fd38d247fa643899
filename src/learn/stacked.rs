//! A logistic regression on the features' logarithms, then a small neural network on what it gets wrong.
//!
//! The regression orders pairs smoothly at the very top, where there are few rows to learn from.
//! The network's output is a correction, weighted by how much it helps on validation rows.
//! A margin is log odds before calibration.

use super::attribution;
use super::backtest::{self, Period};
use super::chance::Calibration;
use super::classifier::{Arrays, Classifier, Trained};
use super::corrector::TrainingSet;
use super::linear::{self, Accuracy, Loss};
use super::logarithms::Logarithms;
use super::logistic::into_chances;
use super::mixture;
use super::net::{Activations, Net, Strided};
use super::samples::{FeatureBlock, Samples};
use super::scale::Scaler;
use crate::error::Result;
use crate::progress::Progress;
use crate::random::Rng;
use crate::vectors::splat;
use std::ops::Range;
use wide::f32x4;

/// The regression is fitted on about this many rows at most.
const LINEAR_ROWS: usize = 30_000;
/// The same for the regression of a backtest, which only has to show how far chances are off.
const BACKTEST_ROWS: usize = 10_000;
/// One group of rows in this many is held out, to choose how much the network counts and to calibrate.
const HELD_OUT: u64 = 7;
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// A correction that raises a score is divided by 1 + `DAMPING` × the regression's odds, as the
/// regression orders the likeliest pairs more smoothly than the network does. One that lowers a score
/// counts in full: it is what keeps the regression from being sure where it only extrapolates.
const DAMPING: f64 = 1.5;
/// No correction adds more than this, as a pair unlike any in training could get any.
const LARGEST_LIFT: f64 = 3.0;
/// Screening allows for a correction this much larger than any on the held-out rows.
const SPARE_CORRECTION: f64 = 0.5;

/// Rows are scored this many at a time, stored feature by feature.
const TILE: usize = 64;
type Tile = [[f32; TILE]];

pub struct Stacked {
    logarithms: Logarithms,
    /// The regression's: one for each feature, then the intercept.
    weights: Vec<f64>,
    net: Net,
    /// How much of the network's output counts.
    net_share: f64,
    /// The most that the network is expected to add.
    largest_correction: f64,
    /// As [`DAMPING`], for corrections that lower a score. It is 0 except in models of format version 1.
    lowering_damping: f64,
    calibration: Calibration,
}

/// The share of a correction that counts at a margin of the regression.
fn correction_weight(margin: f64, damping: f64) -> f64 {
    1.0 / (1.0 + damping * libm::exp(margin))
}

impl Stacked {
    pub fn load(arrays: &Arrays, width: usize) -> Option<Self> {
        let [largest_correction] = arrays.fixed("largestCorrection")?;
        let [net_share] = arrays.fixed("netShare")?;
        let [lowering_damping] = arrays.fixed("loweringCaution").unwrap_or([DAMPING]);
        Some(Self {
            net_share,
            lowering_damping,
            logarithms: Logarithms {
                floors: arrays.singles_of("floors", width)?,
                ceilings: arrays.singles_of("ceilings", width)?,
                scaler: Scaler::load(arrays, width)?,
            },
            weights: linear::load_weights(arrays, width)?,
            net: Net::load(arrays, &(0..width).collect::<Vec<_>>(), 0, width)?,
            largest_correction,
            calibration: Calibration::load(arrays)?,
        })
    }

    fn width(&self) -> usize {
        self.logarithms.width()
    }

    /// Turns the first `count` rows of a tile into logarithms, and returns the regression's sums.
    #[inline(never)]
    fn regress(&self, tile: &mut Tile, count: usize) -> [f32; TILE] {
        let mut sums = [f32x4::ZERO; TILE / 4];
        for (feature, column) in tile.iter_mut().enumerate() {
            let constants = self.logarithms.of_feature(feature);
            let weight = splat(self.weights[feature] as f32);
            let fours = &mut column.as_chunks_mut::<4>().0[..count.div_ceil(4)];
            for (four, sum) in fours.iter_mut().zip(&mut sums) {
                let logs = constants.apply(*four);
                *four = logs.to_array();
                *sum += logs * weight;
            }
        }
        bytemuck::cast(sums)
    }

    /// For `count` rows, the regression's margin and what the neural network adds, before damping.
    /// `fill(rows, tile)` writes some rows' features.
    #[inline(never)]
    fn terms(&self, count: usize, fill: &dyn Fn(Range<usize>, &mut Tile)) -> Vec<(f64, f64)> {
        let start = self.net.start(&[]);
        let intercept = self.weights[self.width()];
        let mut tile = vec![[0.0; TILE]; self.width()];
        let mut batch = Activations::default();
        let mut terms = Vec::with_capacity(count);
        for first in (0..count).step_by(TILE) {
            let size = TILE.min(count - first);
            fill(first..first + size, &mut tile);
            let sums = self.regress(&mut tile, size);
            let inputs = Strided::column(tile.as_flattened(), TILE, 0);
            self.net.run(&start, inputs, 1, size, &mut batch);
            for (&sum, &correction) in sums.iter().zip(&batch.margins) {
                terms.push((
                    intercept + f64::from(sum),
                    self.net_share * f64::from(correction),
                ));
            }
        }
        terms
    }

    fn terms_of_rows(&self, values: &[f32]) -> Vec<(f64, f64)> {
        let width = self.width();
        self.terms(values.len() / width, &|rows, tile| {
            let rows = values[rows.start * width..rows.end * width].chunks_exact(width);
            for (at, row) in rows.enumerate() {
                for (column, &value) in tile.iter_mut().zip(row) {
                    column[at % TILE] = value;
                }
            }
        })
    }

    fn joined(&self, (margin, correction): (f64, f64)) -> f64 {
        let damping = if correction < 0.0 {
            self.lowering_damping
        } else {
            DAMPING
        };
        margin + correction.min(LARGEST_LIFT) * correction_weight(margin, damping)
    }

    fn margins(&self, rows: &[f32]) -> Vec<f64> {
        self.terms_of_rows(rows)
            .into_iter()
            .map(|terms| self.joined(terms))
            .collect()
    }

    fn chance(&self, terms: (f64, f64)) -> f64 {
        self.calibration.chance(self.joined(terms))
    }

    /// The regression's margins in single precision, four rows at a time.
    fn rough_margins(&self, block: &FeatureBlock) -> Vec<f32x4> {
        let mut sums = vec![splat(self.weights[self.width()] as f32); block.rows.div_ceil(4)];
        for (feature, column) in block.columns().enumerate() {
            let constants = self.logarithms.of_feature(feature);
            let weight = splat(self.weights[feature] as f32);
            let term = |values: [f32; 4]| constants.apply(values) * weight;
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
        scores.extend(
            self.terms_of_rows(rows)
                .into_iter()
                .map(|terms| self.chance(terms)),
        );
    }

    fn score_block(&self, block: &FeatureBlock, rows: &[usize], scores: &mut Vec<f64>) {
        let terms = self.terms(rows.len(), &|span, tile| {
            for (cells, column) in tile.iter_mut().zip(block.columns()) {
                if rows.len() == block.rows {
                    cells[..span.len()].copy_from_slice(&column[span.clone()]);
                    continue;
                }
                for (cell, &row) in cells.iter_mut().zip(&rows[span.clone()]) {
                    *cell = column[row];
                }
            }
        });
        scores.extend(terms.into_iter().map(|terms| self.chance(terms)));
    }

    fn work(&self) -> f64 {
        /// Steps for the second layer, and for each feature.
        const FIXED: f64 = 60.0;
        const PER_FEATURE: f64 = 4.0;
        FIXED + PER_FEATURE * self.width() as f64
    }

    /// Keeps the rows that the network could lift to the threshold from where the regression puts them.
    fn screen(&self, block: &FeatureBlock, threshold: f64) -> Vec<usize> {
        /// Covers the difference between single and double precision.
        const ROUNDING: f64 = 0.01;
        let needed = self.calibration.margin_for(threshold);
        // Damping depends on the margin, so the lowest margin that can reach the threshold is found by
        // fixed-point iteration.
        let mut lowest = f64::NEG_INFINITY;
        for _ in 0..4 {
            lowest = needed - self.largest_correction * correction_weight(lowest, DAMPING);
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
        self.logarithms.scaler.save(arrays);
        arrays.put_doubles("weights", &self.weights);
        self.net
            .save(&(0..self.width()).collect::<Vec<_>>(), arrays);
        arrays.put_doubles("largestCorrection", &[self.largest_correction]);
        arrays.put_doubles("netShare", &[self.net_share]);
        arrays.put_doubles("loweringCaution", &[self.lowering_damping]);
        self.calibration.save(arrays);
        "stacked"
    }
}

/// Rows for missing links, whose patterns drift less over time. A forecast is averaged with a model of them.
pub struct Auxiliary<'a> {
    pub samples: &'a Samples,
    /// For each of their features, its place among the model's.
    pub columns: &'a [usize],
    pub c: f64,
    /// The model's own rows, period by period.
    pub periods: &'a [Period],
}

impl Stacked {
    /// Averages the weights with those of a regression on the auxiliary rows. Both are linear in the same logarithms, so the
    /// mix costs nothing to score. `inputs` are those of the model's own rows.
    fn mix_in(
        &mut self,
        auxiliary: &Auxiliary,
        samples: &Samples,
        inputs: &[f32],
        progress: &Progress,
    ) -> Result<()> {
        let weights = &self.weights;
        let mut thinned = auxiliary.samples.thinned(LINEAR_ROWS);
        thinned.values = self
            .logarithms
            .pick(auxiliary.columns)
            .of_rows(&thinned.values);
        let (fitted, _) = linear::fit(
            &thinned,
            Loss::Logistic,
            auxiliary.c,
            Accuracy::Rough,
            progress,
        )?;

        let mut other = vec![0.0; weights.len()];
        for (&column, &weight) in auxiliary.columns.iter().zip(&fitted) {
            other[column] = weight;
        }
        let share = mixture::auxiliary_share(
            samples,
            auxiliary.periods,
            &linear::margins(weights, inputs),
            &linear::margins(&other, inputs),
        );
        for (weight, other) in self.weights.iter_mut().zip(other) {
            *weight += share * (other - *weight);
        }
        self.net_share *= 1.0 - share;
        self.weights[samples.width] +=
            mixture::intercept_shift(samples, &linear::margins(&self.weights, inputs));
        Ok(())
    }
}

/// What the scores are to be the chance of.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// Training hid the share `hidden` of a network that lacks the share `missing` of its true links.
    MissingLinks { hidden: f64, missing: f64 },
    /// The rows come from these periods, the latest first.
    Forecast(&'a [Period]),
}

/// What training needs beside its rows.
pub struct StackedSettings<'a> {
    /// By row. Rows with equal groups are held out together.
    pub groups: &'a [u64],
    /// By feature: its kind, counted from 0.
    pub families: &'a [usize],
    /// As for logistic regression.
    pub c: f64,
    pub auxiliary: Option<Auxiliary<'a>>,

    pub target: Target<'a>,
    /// The neural network takes this many times its usual passes.
    pub patience: usize,
}

fn regress(samples: &Samples, c: f64, progress: &Progress) -> Result<(Logarithms, Vec<f64>)> {
    let mut rows = samples.thinned(LINEAR_ROWS);
    let logarithms = Logarithms::fit(&rows);
    rows.values = logarithms.of_rows(&rows.values);
    let (weights, _) = linear::fit(&rows, Loss::Logistic, c, Accuracy::Rough, progress)?;
    Ok((logarithms, weights))
}

/// The share of some rows' corrections that gives them the lowest loss.
fn best_share(labels: &[bool], margins: &[f64], corrections: &[f64]) -> f64 {
    let labels: Vec<f32> = labels.iter().map(|&label| label.into()).collect();
    let losses = SHARES.map(|share| {
        let corrected = |(margin, correction): (&f64, &f64)| (margin + share * correction) as f32;
        let mut margins: Vec<f32> = margins.iter().zip(corrections).map(corrected).collect();
        into_chances(&mut margins, &labels, None)
    });
    SHARES[(0..SHARES.len())
        .min_by(|&a, &b| losses[a].total_cmp(&losses[b]))
        .unwrap_or(0)]
}

/// Features must not be negative.
pub fn train(
    samples: &Samples,
    settings: &StackedSettings,
    rng: &mut Rng,
    progress: &Progress,
) -> Result<Trained> {
    let (logarithms, weights) = regress(samples, settings.c, &progress.between(0.0, 0.2))?;
    let inputs = logarithms.of_rows(&samples.values);
    let mut start = linear::margins(&weights, &inputs);
    for (margin, offset) in start.iter_mut().zip(&samples.offsets) {
        *margin += offset;
    }
    let (held_out, training_rows): (Vec<usize>, Vec<usize>) =
        (0..samples.len()).partition(|&row| settings.groups[row].is_multiple_of(HELD_OUT));
    let training_set = TrainingSet {
        width: samples.width,
        inputs: &inputs,
        labels: &samples.labels,
        margins: &start,
        patience: settings.patience,
    };
    let (net, losses) = training_set.train(&training_rows, rng, &progress.between(0.2, 0.9))?;
    let mut model = Stacked {
        logarithms,
        weights,
        net,
        net_share: 1.0,
        largest_correction: 0.0,
        lowering_damping: 0.0,
        calibration: Calibration::identity(),
    };
    let validation = samples.pick(&held_out);
    let terms = model.terms_of_rows(&validation.values);
    let corrections: Vec<f64> = terms.iter().map(|terms| terms.1).collect();
    let validation_start: Vec<f64> = held_out.iter().map(|&row| start[row]).collect();
    model.net_share = best_share(&validation.labels, &validation_start, &corrections);
    if let Some(auxiliary) = &settings.auxiliary {
        model.mix_in(auxiliary, samples, &inputs, &progress.between(0.9, 1.0))?;
    }
    model.largest_correction =
        SPARE_CORRECTION + model.net_share * corrections.into_iter().fold(0.0, f64::max);
    model.largest_correction = model.largest_correction.min(LARGEST_LIFT);
    model.calibration = match settings.target {
        Target::MissingLinks { hidden, missing } => Calibration::for_missing_links(
            &validation,
            &model.margins(&validation.values),
            hidden,
            missing,
        ),
        Target::Forecast(periods) => {
            let margins = |rows: Range<usize>| {
                model.margins(&samples.values[rows.start * samples.width..rows.end * samples.width])
            };
            let refit = |rows: Range<usize>| {
                let mut earlier = samples
                    .pick(&rows.collect::<Vec<_>>())
                    .thinned(BACKTEST_ROWS);
                earlier.values = model.logarithms.of_rows(&earlier.values);
                let (weights, _) = linear::fit(
                    &earlier,
                    Loss::Logistic,
                    settings.c,
                    Accuracy::Rough,
                    &Progress::default(),
                )?;
                Ok(linear::margins(&weights, &inputs))
            };
            backtest::calibration(samples, periods, &margins, &refit)?
        }
    };
    let importances =
        attribution::importances(&|rows| model.margins(rows), samples, settings.families, rng);
    Ok(Trained {
        importances: Some(importances),
        ..Trained::new(model, losses)
    })
}
