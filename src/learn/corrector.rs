//! Trains a neural network on the residuals of another model: its output is added to that model's log odds.
//!
//! Most rows are non-links that the other model already dismisses. Each pass takes such a row only
//! now and then, and weighs it up to match, which is importance sampling: the work goes to the rows with large errors.

use super::logistic::into_chances;
use super::net::{Activations, Net, Optimiser, Schedule, Strided};
use super::whitening::Whitening;
use crate::error::Result;
use crate::progress::Progress;
use crate::random::Rng;
use crate::vectors::copy;
use rand::RngExt;
use rand::seq::SliceRandom;

// These were tuned on the benchmark's networks.
/// Training takes about this many steps, in a number of passes within the bounds.
const STEPS: usize = 700;
const FEWEST_PASSES: usize = 4;
const MOST_PASSES: usize = 12;
/// The inputs are whitened on this many rows for each of them.
const ROWS_PER_INPUT: usize = 30;
const ROWS_PER_STEP: usize = 128;
const RATE: f32 = 0.015;
const WEIGHT_DECAY: f32 = 0.7;
/// A row whose chance is off by this much is taken in every pass…
const LARGE_ERROR: f32 = 0.15;
/// …and any row in at least this share of them.
const LEAST_CHANCE: f32 = 0.05;

/// Rows, each with the log odds that are to be corrected.
pub(super) struct TrainingSet<'a> {
    pub width: usize,
    pub inputs: &'a [f32],
    pub labels: &'a [bool],
    pub margins: &'a [f64],
    /// It takes this many times the usual passes, in smaller steps.
    pub patience: usize,
}

/// A training row.
#[derive(Clone, Copy)]
struct Sample {
    row: u32,
    label: f32,
    margin: f32,
    /// The chance that a pass samples it.
    chance: f32,
}

/// The rows of one step of the optimiser, copied together.
#[derive(Default)]
struct MiniBatch {
    inputs: Vec<f32>,
    labels: Vec<f32>,
    weights: Vec<f32>,
    errors: Vec<f32>,
    activations: Activations,
}

/// The rows of one pass, drawn by systematic sampling and then shuffled.
#[inline(never)]
fn draw(samples: &[Sample], rng: &mut Rng) -> Vec<Sample> {
    let mut drawn = Vec::new();
    let mut owed: f32 = rng.random();
    for sample in samples {
        owed += sample.chance;
        if owed >= 1.0 {
            owed -= 1.0;
            drawn.push(*sample);
        }
    }
    drawn.shuffle(rng);
    drawn
}

impl TrainingSet<'_> {
    fn row(&self, row: usize) -> &[f32] {
        &self.inputs[row * self.width..][..self.width]
    }

    #[inline(never)]
    fn samples(&self, rows: &[usize]) -> Vec<Sample> {
        let labels: Vec<f32> = rows.iter().map(|&row| self.labels[row].into()).collect();
        let mut expected: Vec<f32> = rows.iter().map(|&row| self.margins[row] as f32).collect();
        into_chances(&mut expected, &labels, None);
        let sample = |((&row, label), expected): ((&usize, f32), f32)| Sample {
            row: row as u32,
            label,
            margin: self.margins[row] as f32,
            chance: ((expected - label).abs() / LARGE_ERROR).clamp(LEAST_CHANCE, 1.0),
        };
        rows.iter().zip(labels).zip(expected).map(sample).collect()
    }

    /// Adds the gradient of some rows, and returns their loss.
    #[inline(never)]
    fn learn(
        &self,
        net: &Net,
        samples: &[Sample],
        mini_batch: &mut MiniBatch,
        gradient: &mut Net,
    ) -> f64 {
        mini_batch.inputs.resize(samples.len() * self.width, 0.0);
        mini_batch.labels.clear();
        mini_batch.weights.clear();
        for (sample, inputs) in samples
            .iter()
            .zip(mini_batch.inputs.chunks_exact_mut(self.width))
        {
            copy(inputs, self.row(sample.row as usize));
            mini_batch.labels.push(sample.label);
            mini_batch.weights.push(1.0 / sample.chance);
        }
        let inputs = Strided::row(&mini_batch.inputs);
        net.run(
            &net.start(&[]),
            inputs,
            self.width,
            samples.len(),
            &mut mini_batch.activations,
        );
        mini_batch
            .errors
            .clone_from(&mini_batch.activations.margins);
        for (margin, sample) in mini_batch.errors.iter_mut().zip(samples) {
            *margin += sample.margin;
        }
        let loss = into_chances(
            &mut mini_batch.errors,
            &mini_batch.labels,
            Some(&mini_batch.weights),
        );
        for ((chance, label), weight) in mini_batch
            .errors
            .iter_mut()
            .zip(&mini_batch.labels)
            .zip(&mini_batch.weights)
        {
            *chance = weight * (*chance - label);
        }
        net.begin_step(&mut mini_batch.activations);
        net.learn(
            &[],
            &mini_batch.inputs,
            &mut mini_batch.activations,
            &mini_batch.errors,
            gradient,
        );
        loss
    }

    /// Learns from some of the rows. Also returns their mean loss after each pass.
    pub fn train(
        &self,
        rows: &[usize],
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<(Net, Vec<f64>)> {
        let samples = self.samples(rows);
        let drawn = draw(&samples, rng);
        let typical = drawn.iter().take(ROWS_PER_INPUT * self.width);
        let typical: Vec<&[f32]> = typical
            .map(|sample| self.row(sample.row as usize))
            .collect();
        let whitening = Whitening::fit(&typical, self.width);
        let whitened = whitening.apply(self.inputs);
        let training_set = TrainingSet {
            inputs: whitened.all(),
            ..*self
        };
        let varies = |input: usize| typical.iter().any(|row| row[input] != typical[0][input]);
        let mut net = Net::random(0, self.width, &varies, rng).with_zero_output();
        let steps_per_pass = drawn.len().div_ceil(ROWS_PER_STEP).max(1);
        let losses = training_set.run_epochs(&mut net, &samples, steps_per_pass, rng, progress)?;
        Ok((net.with_whitening(&whitening), losses))
    }

    fn run_epochs(
        &self,
        net: &mut Net,
        samples: &[Sample],
        steps_per_pass: usize,
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<Vec<f64>> {
        let passes = (STEPS / steps_per_pass).clamp(FEWEST_PASSES, MOST_PASSES) * self.patience;
        let schedule = Schedule {
            steps: passes * steps_per_pass,
            rate: RATE / (self.patience as f32).sqrt(),
            weight_decay: WEIGHT_DECAY,
        };
        let mut optimiser = Optimiser::new(net, schedule);
        let mut mini_batch = MiniBatch::default();
        let mut losses = Vec::new();
        for _ in 0..passes {
            let drawn = draw(samples, rng);
            let share =
                |step: usize| (drawn.len() as u64 * step as u64 / steps_per_pass as u64) as usize;
            let mut loss = 0.0;
            for step in 0..steps_per_pass {
                progress.report(optimiser.step, schedule.steps)?;
                let own = &drawn[share(step)..share(step + 1)];
                loss += self.learn(net, own, &mut mini_batch, &mut optimiser.gradient);
                optimiser.advance(net);
            }
            losses.push(loss / samples.len() as f64);
        }
        Ok(losses)
    }
}

#[test]
fn it_learns_what_no_straight_line_can() {
    let corners = [[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]];
    let rows: Vec<usize> = (0..2000).collect();
    let training_set = TrainingSet {
        width: 2,
        inputs: &rows
            .iter()
            .flat_map(|row| corners[row % 4])
            .collect::<Vec<f32>>(),
        labels: &rows.iter().map(|row| row % 4 < 2).collect::<Vec<bool>>(),
        margins: &[0.0; 2000],
        patience: 1,
    };
    let (net, _) = training_set
        .train(
            &rows,
            &mut crate::random::stream(1, "test"),
            &Progress::default(),
        )
        .unwrap();
    let margins = corners.map(|corner| net.margin(&net.start(&[]), &corner));
    assert!(margins[0].min(margins[1]) > 1.0 && margins[2].max(margins[3]) < -1.0);
}
