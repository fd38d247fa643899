//! A perceptron with one hidden layer of rectified units, trained on log loss by Adam.
//! Hidden units sit four to a SIMD vector.

use super::classifier::{Arrays, Classifier, Trained, confidence, log_loss, sigmoid};
use super::samples::Samples;
use super::scale::Scaler;
use crate::error::Result;
use crate::progress::Progress;
use crate::random::Rng;
use rand::RngExt;
use rand::seq::SliceRandom;
use wide::{CmpGt, f32x4};

const BATCH: usize = 64;
const DECAY: f32 = 1e-5;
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
            hidden
                .iter_mut()
                .zip(weights)
                .for_each(|(unit, &weight)| *unit += weight * f32x4::splat(value));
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
            outputs[group] += hidden[group] * f32x4::splat(error);
            hidden[group] =
                (output_weights[group] * f32x4::splat(error)) & hidden[group].cmp_gt(f32x4::ZERO);
            biases[group] += hidden[group];
        }
        for (&value, slopes) in row.iter().zip(inputs.chunks_exact_mut(self.groups)) {
            slopes
                .iter_mut()
                .zip(&*hidden)
                .for_each(|(slope, &unit)| *slope += unit * f32x4::splat(value));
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
    let (scaler, width, groups) = (Scaler::fit(samples), samples.width, units.div_ceil(4));
    let values = scaler.apply(&samples.values);
    // Glorot's range. Units past the count asked for start at zero, and so stay there.
    let range = (6.0 / (width + units) as f32).sqrt();
    let mut initial = |unit: usize| {
        if unit < units {
            rng.random_range(-range..range)
        } else {
            0.0
        }
    };
    let vectors = (0..(width + 2) * groups)
        .map(|at| f32x4::from([0, 1, 2, 3].map(|lane| initial(at % groups * 4 + lane))));
    let mut model = Perceptron {
        scaler,
        groups,
        weights: vectors.chain([f32x4::ZERO]).collect(),
    };

    let zeros = vec![f32x4::ZERO; model.weights.len()];
    let (mut gradient, mut momentum, mut energy) = (zeros.clone(), zeros.clone(), zeros);
    let mut hidden = vec![f32x4::ZERO; groups];
    let mut order: Vec<usize> = (0..samples.len() * (FEWEST_STEPS * BATCH).div_ceil(samples.len()))
        .map(|row| row % samples.len())
        .collect();
    let (mut losses, mut faded) = (Vec::new(), [1.0f32; 2]);
    for epoch in 0..epochs {
        progress.report(epoch, epochs)?;
        order.shuffle(rng);
        let (rate, mut loss) = (rate as f32 * (1.0 - epoch as f32 / epochs as f32), 0.0);
        for batch in order.chunks(BATCH) {
            for &index in batch {
                let (row, label) = (
                    &values[index * width..(index + 1) * width],
                    samples.labels[index],
                );
                let margin = model.forward(row, &mut hidden);
                loss += log_loss(margin, label);
                let error = (sigmoid(margin) - f64::from(u8::from(label))) / batch.len() as f64;
                model.backward(row, &mut hidden, error as f32, &mut gradient);
            }
            faded = [faded[0] * 0.9, faded[1] * 0.999]
                .map(|left| if left < 1e-20 { 0.0 } else { left });
            let step = rate * (1.0 - faded[1]).sqrt() / (1.0 - faded[0]);
            for (at, weight) in model.weights.iter_mut().enumerate() {
                let slope = std::mem::take(&mut gradient[at]) + *weight * DECAY;
                // Idle units would fade into subnormal numbers, which are very slow.
                let slope = slope & slope.abs().cmp_gt(f32x4::splat(1e-12));
                let carried = momentum[at] * 0.9 + slope * 0.1;
                momentum[at] = carried & carried.abs().cmp_gt(f32x4::splat(1e-20));
                energy[at] = energy[at] * 0.999 + (slope * slope + 1e-24) * 0.001;
                *weight -= momentum[at] * step / (energy[at].sqrt() + 1e-8);
            }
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
        10.0 + self.weights.len() as f64
    }
}
