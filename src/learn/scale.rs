//! Standardises features to mean 0 and variance 1.

use super::classifier::Arrays;
use super::samples::Samples;
use crate::vectors::splat;
use wide::{f32x4, i32x4};

/// The mean and variance of each column.
pub fn moments<'a>(rows: impl Iterator<Item = &'a [f32]>, width: usize) -> Vec<(f64, f64)> {
    let mut sums = vec![(0.0, 0.0); width];
    let mut count = 0.0;
    for row in rows {
        count += 1.0;
        // Welford's update, which does not cancel.
        for ((mean, squares), &value) in sums.iter_mut().zip(row) {
            let offset = f64::from(value) - *mean;
            *mean += offset / count;
            *squares += offset * (f64::from(value) - *mean);
        }
    }
    sums.into_iter()
        .map(|(mean, squares)| (mean, squares / f64::max(count, 1.0)))
        .collect()
}

/// A column whose variance is below this is taken to be constant.
const NO_VARIANCE: f64 = 1e-30;

#[derive(Clone)]
pub struct Scaler {
    pub means: Vec<f32>,
    /// One over each column's deviation, or 0 if it is constant.
    pub scales: Vec<f32>,
}

impl Scaler {
    pub fn fit(samples: &Samples) -> Self {
        let mut scaler = Self {
            means: Vec::new(),
            scales: Vec::new(),
        };
        for (mean, variance) in moments(samples.rows(), samples.width) {
            scaler.means.push(mean as f32);
            scaler.scales.push(if variance > NO_VARIANCE {
                1.0 / variance.sqrt() as f32
            } else {
                0.0
            });
        }
        scaler
    }

    pub fn identity(width: usize) -> Self {
        Self {
            means: vec![0.0; width],
            scales: vec![1.0; width],
        }
    }

    pub fn save(&self, arrays: &mut Arrays) {
        arrays.put_singles("means", &self.means);
        arrays.put_singles("scales", &self.scales);
    }

    pub fn load(arrays: &Arrays, width: usize) -> Option<Self> {
        Some(Self {
            means: arrays.singles_of("means", width)?,
            scales: arrays.singles_of("scales", width)?,
        })
    }

    pub fn width(&self) -> usize {
        self.means.len()
    }

    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut scaled = rows.to_vec();
        for row in scaled.chunks_exact_mut(self.width()) {
            for ((value, mean), scale) in row.iter_mut().zip(&self.means).zip(&self.scales) {
                *value = (*value - mean) * scale;
            }
        }
        scaled
    }
}

#[test]
fn a_constant_column_becomes_zero() {
    let samples = Samples {
        width: 2,
        values: vec![1.0, 7.0, 5.0, 7.0],
        labels: vec![false, true],
        offsets: Vec::new(),
    };
    let scaled = Scaler::fit(&samples).apply(&samples.values);
    assert_eq!(scaled, [-1.0, 0.0, 1.0, 0.0]);
}

/// A float's bits, read as an integer, are a piecewise linear logarithm: 1.0 has these bits, and
/// each doubling adds `BITS_PER_DOUBLING`.
const BITS_OF_ONE: i32 = 127 << 23;
const BITS_PER_DOUBLING: f32 = (1 << 23) as f32;

/// Within 0.09 of the logarithm, and exact at powers of two.
#[inline(always)]
pub fn rough_log2(value: f32) -> f32 {
    (value.to_bits() as i32).wrapping_sub(BITS_OF_ONE) as f32 / BITS_PER_DOUBLING
}

#[inline(always)]
pub fn rough_log2s(values: f32x4) -> f32x4 {
    let bits: i32x4 = bytemuck::cast(values);
    (bits - bytemuck::cast::<f32x4, i32x4>(splat(1.0))).round_float()
        * splat(1.0 / BITS_PER_DOUBLING)
}
