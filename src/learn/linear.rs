//! Logistic regression and the linear support vector machine, both by Newton's method on
//! ‖w‖² / 2 + c · Σ loss.

use super::classifier::{Arrays, Classifier, Trained, confidence, log_loss, sigmoid};
use super::samples::Samples;
use super::scale::Scaler;
use crate::error::Result;
use crate::progress::Progress;

const MOST_STEPS: usize = 40;
/// A step that does not lower the objective is halved, and tried this many times in all.
const MOST_TRIES: u32 = 20;
/// The `tolerance` of [`fit`] for a model that is used by itself.
const TOLERANCE: f64 = 1e-9;
/// Keeps a singular system solvable.
const LEAST_PIVOT: f64 = 1e-12;

#[derive(Clone, Copy)]
pub enum Loss {
    Logistic,
    SquaredHinge,
}

/// A loss and its first two derivatives with respect to the margin.
#[derive(Default)]
struct LossAt {
    value: f64,
    slope: f64,
    curvature: f64,
}

impl Loss {
    fn at(self, margin: f64, label: bool) -> LossAt {
        let sign = if label { 1.0 } else { -1.0 };
        match self {
            Self::Logistic => {
                let probability = sigmoid(margin);
                LossAt {
                    value: log_loss(margin, label),
                    slope: probability - f64::from(u8::from(label)),
                    curvature: probability * (1.0 - probability),
                }
            }
            Self::SquaredHinge if sign * margin >= 1.0 => LossAt::default(),
            Self::SquaredHinge => LossAt {
                value: (margin - sign).powi(2),
                slope: 2.0 * (margin - sign),
                curvature: 2.0,
            },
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
    if let [sum] = odd {
        *sum += values[last] * factor;
    }
}

/// Solves a symmetric positive definite system of which the lower triangle is given, by Cholesky.
pub fn solve(mut matrix: Vec<Vec<f64>>, mut vector: Vec<f64>) -> Vec<f64> {
    let size = vector.len();
    for i in 0..size {
        for j in 0..=i {
            let rest = matrix[i][j] - (0..j).map(|k| matrix[i][k] * matrix[j][k]).sum::<f64>();
            matrix[i][j] = if i == j {
                rest.max(LEAST_PIVOT).sqrt()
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

/// What a fit minimises, as a function of the weights.
struct Objective<'a> {
    samples: &'a Samples,
    /// The samples' values, standardised.
    values: Vec<f32>,
    loss: Loss,
    c: f64,
}

impl Objective<'_> {
    /// Each row, with its loss under these weights.
    fn losses(&self, weights: &[f64]) -> impl Iterator<Item = (&[f32], LossAt)> {
        let rows = self.values.chunks_exact(self.samples.width);
        rows.enumerate().map(move |(index, row)| {
            let offset = self.samples.offsets.get(index).unwrap_or(&0.0);
            let label = self.samples.labels[index];
            (row, self.loss.at(margin(weights, row) + offset, label))
        })
    }

    fn value(&self, weights: &[f64]) -> f64 {
        let penalised = &weights[..self.samples.width];
        let penalty: f64 = penalised.iter().map(|weight| weight * weight / 2.0).sum();
        let loss: f64 = self.losses(weights).map(|(_, loss)| loss.value).sum();
        penalty + self.c * loss
    }

    /// What Newton's method would subtract from the weights.
    fn newton_step(&self, weights: &[f64]) -> Vec<f64> {
        let width = self.samples.width;
        let mut gradient = vec![0.0; width + 1];
        let mut hessian = vec![vec![0.0; width + 1]; width + 1];
        // The intercept is not penalised.
        for i in 0..width {
            gradient[i] = weights[i];
            hessian[i][i] = 1.0;
        }
        // A row, and then the 1 that the intercept multiplies.
        let mut extended = vec![1.0; width + 1];
        for (row, loss) in self.losses(weights) {
            for (wide, &value) in extended.iter_mut().zip(row) {
                *wide = f64::from(value);
            }
            let slope = self.c * loss.slope;
            let curvature = self.c * loss.curvature;
            for (i, &value) in extended.iter().enumerate() {
                gradient[i] += slope * value;
                add_scaled(&mut hessian[i][..=i], &extended, curvature * value);
            }
        }
        solve(hessian, gradient)
    }

    /// Weights whose value is below `current`, and that value.
    fn descend(&self, weights: &[f64], current: f64) -> Option<(Vec<f64>, f64)> {
        let step = self.newton_step(weights);
        for halvings in 0..MOST_TRIES {
            let divisor = f64::from(1 << halvings);
            let moved: Vec<f64> = weights
                .iter()
                .zip(&step)
                .map(|(weight, change)| weight - change / divisor)
                .collect();
            let value = self.value(&moved);
            if value < current {
                return Some((moved, value));
            }
        }
        None
    }
}

pub fn train(samples: &Samples, loss: Loss, c: f64, progress: &Progress) -> Result<Trained> {
    let (model, losses) = fit(samples, Scaler::fit(samples), loss, c, TOLERANCE, progress)?;
    Ok(Trained::new(model, losses))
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
    let objective = Objective {
        samples,
        values: scaler.apply(&samples.values),
        loss,
        c,
    };
    let mut weights = vec![0.0; samples.width + 1];
    weights[samples.width] = -crate::metrics::mean(&samples.offsets);
    let mut value = objective.value(&weights);
    let mut losses = Vec::new();
    for step in 0..MOST_STEPS {
        progress.report(step, MOST_STEPS)?;
        let Some((moved, lower)) = objective.descend(&weights, value) else {
            break;
        };
        let settled = value - lower < tolerance * value;
        weights = moved;
        value = lower;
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
        /// Steps for a row, whatever its width.
        const OVERHEAD: f64 = 10.0;
        OVERHEAD + self.weights.len() as f64
    }
}

#[test]
fn a_system_is_solved_from_its_lower_triangle() {
    // 4x + 2y = 8 and 2x + 10y = 22.
    let lower = vec![vec![4.0, 0.0], vec![2.0, 10.0]];
    assert_eq!(solve(lower, vec![8.0, 22.0]), [1.0, 2.0]);
}
