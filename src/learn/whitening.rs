//! Cholesky whitening. It decorrelates the inputs, on which a network learns in far fewer steps.
//! It is linear, so afterwards it is folded into the network's first layer.

use super::linear::cholesky;
use crate::vectors::{Vectors, add_scaled, dot};
use nalgebra::DMatrix;

/// Added to each input's variance, so that a direction that hardly varies is not blown up.
const RIDGE: f64 = 0.7;

pub(super) struct Whitening {
    /// For each input, what it adds to each whitened one.
    pub matrix: Vectors,
    /// Added to the whitened inputs.
    pub shift: Vec<f32>,
}

impl Whitening {
    /// Gives some typical rows the mean 0 and about the variance 1.
    pub fn fit(rows: &[&[f32]], width: usize) -> Self {
        let count = rows.len().max(1);
        let mut means = vec![0.0; width];
        for row in rows {
            add_scaled(&mut means, row, 1.0 / count as f32);
        }
        let mut columns = Vectors::zeros(width, count);
        for (input, mean) in means.iter().enumerate() {
            for (cell, row) in columns.of_mut(input).iter_mut().zip(rows) {
                *cell = row[input] - mean;
            }
        }
        let mut covariances = DMatrix::identity(width, width) * RIDGE;
        for i in 0..width {
            for j in 0..=i {
                covariances[(i, j)] += f64::from(dot(columns.of(i), columns.of(j))) / count as f64;
            }
        }
        let mut inverse = DMatrix::identity(width, width);
        if let Some(factors) = cholesky(covariances) {
            factors.l_dirty().solve_lower_triangular_mut(&mut inverse);
        }

        let mut matrix = Vectors::zeros(width, width);
        let mut shift = vec![0.0; width];
        for (input, mean) in means.iter().enumerate() {
            for (cell, &value) in matrix.of_mut(input).iter_mut().zip(inverse.column(input)) {
                *cell = value as f32;
            }
            add_scaled(&mut shift, matrix.of(input), -mean);
        }
        Self { matrix, shift }
    }

    pub fn apply(&self, rows: &[f32]) -> Vectors {
        let mut whitened = self.matrix.weighted_by(rows);
        for row in 0..whitened.count {
            add_scaled(whitened.of_mut(row), &self.shift, 1.0);
        }
        whitened
    }
}

#[test]
fn inputs_that_rise_together_come_apart() {
    let rows = [[30.0, 30.0], [-10.0, -10.0], [20.0, 0.0], [0.0, 20.0]];
    let whitened =
        Whitening::fit(&rows.each_ref().map(|row| &row[..]), 2).apply(rows.as_flattened());
    let mean =
        |value: fn(&[f32]) -> f32| (0..4).map(|row| value(whitened.of(row))).sum::<f32>() / 4.0;
    assert!(mean(|row| row[1]).abs() < 0.01 && mean(|row| row[0] * row[1]).abs() < 0.01);
    assert!((mean(|row| row[1] * row[1]) - 1.0).abs() < 0.01);
}
