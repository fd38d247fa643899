//! A perceptron with one hidden layer of rectified units, trained on log loss by Adam.
//! Hidden units sit four to a SIMD vector.

use super::adam::Adam;
use super::classifier::{Arrays, Classifier, Trained, confidence, log_loss, sigmoid};
use super::samples::Samples;
use super::scale::Scaler;
use crate::error::Result;
use crate::progress::Progress;
use crate::random::Rng;
use crate::vectors::splat;
use rand::RngExt;
use rand::seq::SliceRandom;
use wide::{CmpGt, f32x4};

const BATCH: usize = 64;
/// The strength of the L2 penalty on the weights.
const PENALTY: f32 = 1e-5;
/// Smaller gradients count as 0, or the penalty would fade idle weights into slow, subnormal numbers.
const LEAST_GRADIENT: f32 = 1e-12;
/// Adam's usual settings. This epsilon leaves the divisor a floor of about 10⁻⁸.
const BETA_2: f32 = 0.999;
const EPSILON: f32 = 3e-10;
/// A small table gets extra passes, to reach this many steps an epoch.
const FEWEST_STEPS: usize = 50;

/// `weights` holds, `groups` vectors each: one row per input, the hidden biases, the output
/// weights, and last the output bias in the first lane of one vector.
pub struct Perceptron {
    scaler: Scaler,
    groups: usize,
    weights: Vec<f32x4>,
}

/// Adds up lanes in a fixed order, which `reduce_add` does not promise across platforms.
#[inline]
fn total(vector: f32x4) -> f32 {
    let [a, b, c, d] = vector.to_array();
    (a + b) + (c + d)
}

impl Perceptron {
    /// Random weights in Glorot's range.
    /// Units past the count asked for start at zero, and so stay there.
    fn untrained(scaler: Scaler, units: usize, rng: &mut Rng) -> Self {
        let width = scaler.width();
        let groups = units.div_ceil(4);
        let range = (6.0 / (width + units) as f32).sqrt();
        let mut weights = vec![f32x4::ZERO; (width + 2) * groups + 1];
        for (at, vector) in weights[..(width + 2) * groups].iter_mut().enumerate() {
            let first_unit = at % groups * 4;
            let mut lanes = [0.0; 4];
            for lane in lanes.iter_mut().take(units - first_unit) {
                *lane = rng.random_range(-range..range);
            }
            *vector = lanes.into();
        }
        Self {
            scaler,
            groups,
            weights,
        }
    }
    pub fn load(arrays: &Arrays, width: usize) -> Option<Self> {
        let singles = arrays.singles("weights")?;
        let (vectors, []) = singles.as_chunks::<4>() else {
            return None;
        };
        let groups = vectors.len() / (width + 2);
        (groups > 0 && vectors.len() == groups * (width + 2) + 1).then_some(Self {
            scaler: Scaler::load(arrays, width)?,
            groups,
            weights: vectors.iter().map(|&lanes| lanes.into()).collect(),
        })
    }

    #[inline]
    fn forward(&self, row: &[f32], hidden: &mut [f32x4]) -> f64 {
        let (inputs, rest) = self.weights.split_at(row.len() * self.groups);
        let (biases, outputs) = rest.split_at(self.groups);
        hidden.copy_from_slice(biases);
        for (&value, weights) in row.iter().zip(inputs.chunks_exact(self.groups)) {
            for (unit, &weight) in hidden.iter_mut().zip(weights) {
                *unit += weight * splat(value);
            }
        }
        let mut sum = f32x4::ZERO;
        for (unit, &weight) in hidden.iter_mut().zip(outputs) {
            *unit &= unit.cmp_gt(f32x4::ZERO);
            sum += *unit * weight;
        }
        f64::from(total(sum) + outputs[self.groups].to_array()[0])
    }

    /// Adds one row's gradient. `hidden` is from `forward`, and is overwritten.
    #[inline]
    fn backward(&self, row: &[f32], hidden: &mut [f32x4], error: f32, gradient: &mut [f32x4]) {
        let (inputs, rest) = gradient.split_at_mut(row.len() * self.groups);
        let (biases, outputs) = rest.split_at_mut(self.groups);
        let output_weights = &self.weights[(row.len() + 1) * self.groups..];
        outputs[self.groups] += f32x4::from([error, 0.0, 0.0, 0.0]);
        for group in 0..self.groups {
            outputs[group] += hidden[group] * splat(error);
            hidden[group] =
                (output_weights[group] * splat(error)) & hidden[group].cmp_gt(f32x4::ZERO);
            biases[group] += hidden[group];
        }
        for (&value, slopes) in row.iter().zip(inputs.chunks_exact_mut(self.groups)) {
            for (slope, &unit) in slopes.iter_mut().zip(&*hidden) {
                *slope += unit * splat(value);
            }
        }
    }
}

pub fn train(
    samples: &Samples,
    units: usize,
    epochs: usize,
    rate: f64,
    rng: &mut Rng,
    progress: &Progress,
) -> Result<Trained> {
    let width = samples.width;
    let mut model = Perceptron::untrained(Scaler::fit(samples), units, rng);
    let values = model.scaler.apply(&samples.values);

    let mut adam = Adam::new(model.weights.len(), BETA_2, EPSILON);
    let mut gradient = vec![f32x4::ZERO; model.weights.len()];
    let mut hidden = vec![f32x4::ZERO; model.groups];
    let passes = (FEWEST_STEPS * BATCH).div_ceil(samples.len());
    let mut order: Vec<usize> = (0..samples.len() * passes)
        .map(|row| row % samples.len())
        .collect();
    let mut losses = Vec::new();
    for epoch in 0..epochs {
        progress.report(epoch, epochs)?;
        order.shuffle(rng);
        let rate = rate as f32 * (1.0 - epoch as f32 / epochs as f32);
        let mut loss = 0.0;
        for batch in order.chunks(BATCH) {
            for &index in batch {
                let row = &values[index * width..(index + 1) * width];
                let label = samples.labels[index];
                let margin = model.forward(row, &mut hidden);
                loss += log_loss(margin, label);
                let error = (sigmoid(margin) - f64::from(u8::from(label))) / batch.len() as f64;
                model.backward(row, &mut hidden, error as f32, &mut gradient);
            }
            for (slope, &weight) in gradient.iter_mut().zip(&model.weights) {
                *slope += weight * PENALTY;
                *slope &= slope.abs().cmp_gt(splat(LEAST_GRADIENT));
            }
            adam.step(&mut model.weights, &mut gradient, rate, 1.0);
        }
        losses.push(loss / order.len() as f64);
    }
    Ok(Trained::new(model, losses))
}

impl Classifier for Perceptron {
    fn save(&self, arrays: &mut Arrays) -> &'static str {
        self.scaler.save(arrays);
        arrays.put_singles("weights", bytemuck::cast_slice(&self.weights));
        "perceptron"
    }

    fn score(&self, rows: &[f32], scores: &mut Vec<f64>) {
        let mut hidden = vec![f32x4::ZERO; self.groups];
        let rows = self.scaler.apply(rows);
        scores.extend(
            rows.chunks_exact(self.scaler.width())
                .map(|row| confidence(self.forward(row, &mut hidden))),
        );
    }

    fn work(&self) -> f64 {
        /// Steps for a row, whatever its width.
        const OVERHEAD: f64 = 10.0;
        OVERHEAD + self.weights.len() as f64
    }
}
