//! Turns inputs that are much alike into ones that are not, on which a network learns in far fewer
//! steps. The turn is linear, so afterwards it goes into the network's first layer.

use super::linear::{factorise, substitute};
use crate::vectors::{Vectors, add_scaled, dot};

/// Added to each input's variance, so that a direction that hardly varies is not blown up.
const RIDGE: f64 = 0.7;

pub(super) struct Whitening {
    /// For each input, what it adds to each turned one.
    pub turn: Vectors,
    /// Added to the turned inputs.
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
        let mut lower = Vec::new();
        for i in 0..width {
            let covariance = |j| f64::from(dot(columns.of(i), columns.of(j))) / count as f64;
            lower.push((0..=i).map(covariance).collect::<Vec<f64>>());
            lower[i][i] += RIDGE;
        }
        factorise(&mut lower);

        let mut turn = Vectors::zeros(width, width);
        let mut shift = vec![0.0; width];
        for (input, mean) in means.iter().enumerate() {
            let mut unit = vec![0.0; width];
            unit[input] = 1.0;
            substitute(&lower, &mut unit);
            for (cell, value) in turn.of_mut(input).iter_mut().zip(unit) {
                *cell = value as f32;
            }
            add_scaled(&mut shift, turn.of(input), -mean);
        }
        Self { turn, shift }
    }

    pub fn apply(&self, rows: &[f32]) -> Vectors {
        let mut turned = self.turn.weighted_by(rows);
        for row in 0..turned.count {
            add_scaled(turned.of_mut(row), &self.shift, 1.0);
        }
        turned
    }
}

#[test]
fn inputs_that_rise_together_come_apart() {
    let rows = [[30.0, 30.0], [-10.0, -10.0], [20.0, 0.0], [0.0, 20.0]];
    let turned = Whitening::fit(&rows.each_ref().map(|row| &row[..]), 2).apply(rows.as_flattened());
    let mean =
        |value: fn(&[f32]) -> f32| (0..4).map(|row| value(turned.of(row))).sum::<f32>() / 4.0;
    assert!(mean(|row| row[1]).abs() < 0.01 && mean(|row| row[0] * row[1]).abs() < 0.01);
    assert!((mean(|row| row[1] * row[1]) - 1.0).abs() < 0.01);
}
