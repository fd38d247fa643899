//! Logistic regression and the linear support vector machine, both by Newton's method on
//! ‖w‖² / 2 + c · Σ loss.

use super::classifier::{Arrays, Classifier, Trained, confidence, log_loss, sigmoid};
use super::samples::Samples;
use super::scale::Scaler;
use crate::error::Result;
use crate::progress::Progress;

const MOST_STEPS: usize = 40;

#[derive(Clone, Copy)]
pub enum Loss {
    Logistic,
    SquaredHinge,
}

impl Loss {
    /// The loss and its first two derivatives with respect to the margin.
    fn at(self, margin: f64, label: bool) -> [f64; 3] {
        let sign = if label { 1.0 } else { -1.0 };
        match self {
            Self::Logistic => {
                let probability = sigmoid(margin);
                [
                    log_loss(margin, label),
                    probability - f64::from(u8::from(label)),
                    probability * (1.0 - probability),
                ]
            }
            Self::SquaredHinge if sign * margin >= 1.0 => [0.0; 3],
            Self::SquaredHinge => [(margin - sign).powi(2), 2.0 * (margin - sign), 2.0],
        }
    }
}

pub struct Linear {
    pub scaler: Scaler,
    /// One per feature, then the intercept.
    pub weights: Vec<f64>,
}

fn margin(weights: &[f64], row: &[f32]) -> f64 {
    row.iter()
        .zip(weights)
        .fold(weights[row.len()], |sum, (&value, weight)| {
            sum + f64::from(value) * weight
        })
}

#[inline]
fn add_scaled(sums: &mut [f64], values: &[f64], factor: f64) {
    let last = sums.len() - 1;
    let (pairs, odd) = sums.as_chunks_mut::<2>();
    for (sum, &value) in pairs.iter_mut().zip(values.as_chunks::<2>().0) {
        *sum = (wide::f64x2::from(*sum) + wide::f64x2::from(value) * factor).to_array();
    }
    odd.iter_mut().for_each(|sum| *sum += values[last] * factor);
}

/// Solves a symmetric positive definite system of which the lower triangle is given, by Cholesky.
pub fn solve(mut matrix: Vec<Vec<f64>>, mut vector: Vec<f64>) -> Vec<f64> {
    let size = vector.len();
    for i in 0..size {
        for j in 0..=i {
            let rest = matrix[i][j] - (0..j).map(|k| matrix[i][k] * matrix[j][k]).sum::<f64>();
            matrix[i][j] = if i == j {
                rest.max(1e-12).sqrt()
            } else {
                rest / matrix[j][j]
            };
        }
        vector[i] =
            (vector[i] - (0..i).map(|k| matrix[i][k] * vector[k]).sum::<f64>()) / matrix[i][i];
    }
    for i in (0..size).rev() {
        vector[i] = (vector[i] - (i + 1..size).map(|k| matrix[k][i] * vector[k]).sum::<f64>())
            / matrix[i][i];
    }
    vector
}

pub fn train(samples: &Samples, loss: Loss, c: f64, progress: &Progress) -> Result<Trained> {
    fit(samples, Scaler::fit(samples), loss, c, 1e-9, progress)
        .map(|(model, losses)| Trained::new(model, losses))
}

/// Steps until the objective falls by less than `tolerance` of itself. Also returns each step's loss.
pub fn fit(
    samples: &Samples,
    scaler: Scaler,
    loss: Loss,
    c: f64,
    tolerance: f64,
    progress: &Progress,
) -> Result<(Linear, Vec<f64>)> {
    let width = samples.width;
    let values = scaler.apply(&samples.values);
    let offsets = || {
        samples
            .offsets
            .iter()
            .copied()
            .chain(std::iter::repeat(0.0))
    };
    let rows = || {
        values
            .chunks_exact(width)
            .zip(samples.labels.iter().zip(offsets()))
    };
    let objective = |weights: &[f64]| {
        let penalty: f64 = weights[..width]
            .iter()
            .map(|weight| weight * weight / 2.0)
            .sum();
        penalty
            + c * rows()
                .map(|(row, (&label, offset))| loss.at(margin(weights, row) + offset, label)[0])
                .sum::<f64>()
    };

    let mut weights = vec![0.0; width + 1];
    weights[width] = -crate::metrics::mean(&samples.offsets);
    let (mut value, mut losses) = (objective(&weights), Vec::new());
    let mut extended = vec![1.0; width + 1];
    for step in 0..MOST_STEPS {
        progress.report(step, MOST_STEPS)?;
        // The intercept is not penalised.
        let mut gradient: Vec<f64> = weights[..width].iter().copied().chain([0.0]).collect();
        let mut hessian = vec![vec![0.0; width + 1]; width + 1];
        (0..width).for_each(|i| hessian[i][i] = 1.0);
        for (row, (&label, offset)) in rows() {
            let [_, slope, curvature] = loss.at(margin(&weights, row) + offset, label);
            extended
                .iter_mut()
                .zip(row)
                .for_each(|(wide, &value)| *wide = f64::from(value));
            for (i, &value) in extended.iter().enumerate() {
                gradient[i] += c * slope * value;
                add_scaled(&mut hessian[i][..=i], &extended, c * curvature * value);
            }
        }
        let direction = solve(hessian, gradient);
        let mut shorter_and_shorter = (0..20).map(|halvings| {
            let moved: Vec<f64> = weights
                .iter()
                .zip(&direction)
                .map(|(w, d)| w - d / f64::from(1 << halvings))
                .collect();
            (objective(&moved), moved)
        });
        let Some((lower, moved)) = shorter_and_shorter.find(|(lower, _)| *lower < value) else {
            break;
        };
        let settled = value - lower < tolerance * value;
        (value, weights) = (lower, moved);
        losses.push(value / (c * samples.len() as f64));
        if settled {
            break;
        }
    }
    Ok((Linear { scaler, weights }, losses))
}

impl Linear {
    pub fn load(arrays: &Arrays, width: usize) -> Option<Self> {
        let weights = arrays
            .doubles("weights")
            .filter(|weights| weights.len() == width + 1)?;
        Some(Self {
            scaler: Scaler::load(arrays, width)?,
            weights: weights.to_vec(),
        })
    }

    pub fn margins(&self, rows: &[f32]) -> Vec<f64> {
        self.scaler
            .apply(rows)
            .chunks_exact(self.scaler.width())
            .map(|row| margin(&self.weights, row))
            .collect()
    }
}

impl Classifier for Linear {
    fn save(&self, arrays: &mut Arrays) -> &'static str {
        self.scaler.save(arrays);
        arrays.put_doubles("weights", &self.weights);
        "linear"
    }

    fn score(&self, rows: &[f32], scores: &mut Vec<f64>) {
        scores.extend(self.margins(rows).into_iter().map(confidence));
    }

    fn work(&self) -> f64 {
        10.0 + self.weights.len() as f64
    }
}
