//! Logistic regression and the linear support vector machine, both by Newton's method on
//! ‖w‖² / 2 + c · Σ loss.

use super::classifier::{Arrays, Classifier, Trained, confidence};
use super::logistic::into_chances;
use super::samples::Samples;
use super::scale::Scaler;
use crate::error::Result;
use crate::progress::Progress;
use crate::vectors::{Vectors, add_scaled, dot};
use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

const MOST_STEPS: usize = 40;
/// A step that does not lower the objective is halved, and tried this many times in all.
const MOST_TRIES: u32 = 20;
/// Keeps a singular system solvable.
const LEAST_PIVOT: f64 = 1e-12;

#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    Logistic,
    SquaredHinge,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Accuracy {
    /// For a model that is used by itself.
    Exact,
    /// For one that another will correct.
    Rough,
}

impl Accuracy {
    /// The fit ends when a step lowers the objective by less than this share of it.
    fn tolerance(self) -> f64 {
        match self {
            Self::Exact => 1e-9,
            Self::Rough => 1e-4,
        }
    }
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
                let odds = libm::exp(-margin.abs());
                let probability = if margin > 0.0 { 1.0 } else { odds } / (1.0 + odds);
                LossAt {
                    value: if sign * margin < 0.0 {
                        margin.abs()
                    } else {
                        0.0
                    } + libm::log(1.0 + odds),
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

/// For rows that are standardised. `weights` end with the intercept.
#[inline(never)]
pub fn margins(weights: &[f64], rows: &[f32]) -> Vec<f64> {
    let width = weights.len() - 1;
    let singles: Vec<f32> = weights[..width]
        .iter()
        .map(|&weight| weight as f32)
        .collect();
    rows.chunks_exact(width)
        .map(|row| weights[width] + f64::from(dot(&singles, row)))
        .collect()
}

/// The Cholesky decomposition of a symmetric matrix of which the lower triangle is given.
pub fn cholesky(matrix: DMatrix<f64>) -> Option<Cholesky<f64, Dyn>> {
    Cholesky::new_with_substitute(matrix, LEAST_PIVOT)
}

/// Solves a symmetric positive definite system of which the lower triangle is given.
pub fn solve(matrix: DMatrix<f64>, vector: Vec<f64>) -> Vec<f64> {
    let mut solution = DVector::from_vec(vector);
    if let Some(factors) = cholesky(matrix) {
        factors.solve_mut(&mut solution);
    }
    solution.data.into()
}

/// What a fit minimises, as a function of the weights.
struct Objective<'a> {
    samples: &'a Samples,
    /// As 0 and 1.
    labels: Vec<f32>,
    loss: Loss,
    c: f64,
    accuracy: Accuracy,
}

/// Some weights, with the objective and each row's loss there.
struct Iterate {
    weights: Vec<f64>,
    value: f64,
    losses: Vec<LossAt>,
}

impl Objective<'_> {
    #[inline(never)]
    fn at(&self, weights: Vec<f64>) -> Iterate {
        let Samples {
            width,
            values,
            labels,
            offsets,
        } = self.samples;
        let mut value: f64 = weights[..*width]
            .iter()
            .map(|weight| weight * weight / 2.0)
            .sum();
        let mut margins = margins(&weights, values);
        for (margin, offset) in margins.iter_mut().zip(offsets) {
            *margin += offset;
        }
        let mut losses = Vec::with_capacity(labels.len());
        if (self.loss, self.accuracy) == (Loss::Logistic, Accuracy::Rough) {
            let mut chances: Vec<f32> = margins.iter().map(|&margin| margin as f32).collect();
            value += self.c * into_chances(&mut chances, &self.labels, None);
            for (chance, label) in chances.into_iter().zip(&self.labels) {
                losses.push(LossAt {
                    value: 0.0,
                    slope: (chance - label).into(),
                    curvature: (chance * (1.0 - chance)).into(),
                });
            }
        } else {
            for (margin, &label) in margins.into_iter().zip(labels) {
                let loss = self.loss.at(margin, label);
                value += self.c * loss.value;
                losses.push(loss);
            }
        }
        Iterate {
            weights,
            value,
            losses,
        }
    }

    #[inline(never)]
    fn gradient(&self, point: &Iterate) -> Vec<f64> {
        /// Sums of this many rows lose nothing that matters in single precision.
        const ROWS_PER_SUM: usize = 256;
        let width = self.samples.width;
        let mut gradient = point.weights.clone();
        // The intercept is not penalised.
        gradient[width] = self.c * point.losses.iter().map(|loss| loss.slope).sum::<f64>();
        for (rows, losses) in self
            .samples
            .values
            .chunks(width * ROWS_PER_SUM)
            .zip(point.losses.chunks(ROWS_PER_SUM))
        {
            let mut sums = vec![0.0; width];
            for (row, loss) in rows.chunks_exact(width).zip(losses) {
                add_scaled(&mut sums, row, loss.slope as f32);
            }
            for (total, sum) in gradient.iter_mut().zip(sums) {
                *total += self.c * f64::from(sum);
            }
        }
        gradient
    }

    /// A rough fit estimates the Hessian from a systematic sample of the rows, weighted by their curvature.
    #[inline(never)]
    fn hessian(&self, point: &Iterate) -> DMatrix<f64> {
        /// Keeps the matrix positive definite in spite of single precision.
        const RIDGE: f64 = 1.0 + 1e-5;
        /// A rough fit estimates the matrix from about this many rows for each weight.
        const ROWS_PER_WEIGHT: usize = 20;
        let size = self.samples.width + 1;
        let total: f64 = point.losses.iter().map(|loss| loss.curvature).sum();
        let step = if self.accuracy == Accuracy::Rough {
            total / (ROWS_PER_WEIGHT * size) as f64
        } else {
            0.0
        };
        let mut taken = Vec::new();
        let mut owed = 0.0;
        for (row, loss) in point.losses.iter().enumerate() {
            if loss.curvature > step {
                taken.push((row, loss.curvature));
                continue;
            }
            owed += loss.curvature;
            if owed > step {
                taken.push((row, step));
                owed -= step;
            }
        }
        let mut columns = Vectors::zeros(size, taken.len());
        for column in 0..size {
            for (cell, &(row, curvature)) in columns.of_mut(column).iter_mut().zip(&taken) {
                *cell =
                    (curvature as f32).sqrt() * self.samples.row(row).get(column).unwrap_or(&1.0);
            }
        }
        let mut hessian = DMatrix::zeros(size, size);
        for i in 0..size {
            for j in 0..=i {
                hessian[(i, j)] = self.c * f64::from(dot(columns.of(i), columns.of(j)));
            }
            hessian[(i, i)] = RIDGE * hessian[(i, i)] + f64::from(i + 1 < size);
        }
        hessian
    }

    /// A point with a lower value, by Newton's method.
    fn descend(&self, point: &Iterate) -> Option<Iterate> {
        let step = solve(self.hessian(point), self.gradient(point));
        (0..MOST_TRIES).find_map(|halvings| {
            let divisor = f64::from(1 << halvings);
            let moved = point
                .weights
                .iter()
                .zip(&step)
                .map(|(weight, change)| weight - change / divisor);
            Some(self.at(moved.collect())).filter(|next| next.value < point.value)
        })
    }
}

pub fn train(samples: &Samples, loss: Loss, c: f64, progress: &Progress) -> Result<Trained> {
    let scaler = Scaler::fit(samples);
    let standardised = Samples {
        values: scaler.apply(&samples.values),
        ..samples.clone()
    };
    let (weights, losses) = fit(&standardised, loss, c, Accuracy::Exact, progress)?;
    Ok(Trained::new(Linear { scaler, weights }, losses))
}

/// The weights for rows that are standardised, and each step's loss.
pub fn fit(
    samples: &Samples,
    loss: Loss,
    c: f64,
    accuracy: Accuracy,
    progress: &Progress,
) -> Result<(Vec<f64>, Vec<f64>)> {
    let objective = Objective {
        samples,
        labels: samples.labels.iter().map(|&label| label.into()).collect(),
        loss,
        c,
        accuracy,
    };
    let mut weights = vec![0.0; samples.width + 1];
    weights[samples.width] = -crate::metrics::mean(&samples.offsets);
    let mut point = objective.at(weights);
    let mut losses = Vec::new();
    for step in 0..MOST_STEPS {
        progress.report(step, MOST_STEPS)?;
        let Some(lower) = objective.descend(&point) else {
            break;
        };
        let is_settled = point.value - lower.value < accuracy.tolerance() * point.value;
        point = lower;
        losses.push(point.value / (c * samples.len() as f64));
        if is_settled {
            break;
        }
    }
    Ok((point.weights, losses))
}

/// One for each feature, then the intercept.
pub fn load_weights(arrays: &Arrays, width: usize) -> Option<Vec<f64>> {
    let weights = arrays.doubles("weights")?;
    (weights.len() == width + 1).then(|| weights.to_vec())
}

impl Linear {
    pub fn load(arrays: &Arrays, width: usize) -> Option<Self> {
        Some(Self {
            scaler: Scaler::load(arrays, width)?,
            weights: load_weights(arrays, width)?,
        })
    }
}

impl Classifier for Linear {
    fn save(&self, arrays: &mut Arrays) -> &'static str {
        self.scaler.save(arrays);
        arrays.put_doubles("weights", &self.weights);
        "linear"
    }

    fn score(&self, rows: &[f32], scores: &mut Vec<f64>) {
        scores.extend(
            margins(&self.weights, &self.scaler.apply(rows))
                .into_iter()
                .map(confidence),
        );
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
    let lower = DMatrix::from_row_slice(2, 2, &[4.0, 0.0, 2.0, 10.0]);
    assert_eq!(solve(lower, vec![8.0, 22.0]), [1.0, 2.0]);
}
