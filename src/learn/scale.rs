//! Standardises features to mean 0 and variance 1.

use super::Samples;

/// The mean and variance of each column.
pub fn moments<'a>(rows: impl Iterator<Item = &'a [f32]>, width: usize) -> Vec<(f64, f64)> {
    let (mut sums, mut count) = (vec![(0.0, 0.0); width], 0.0);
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

pub struct Scaler {
    /// Each column's mean, and one over its deviation (0 if it is constant).
    columns: Vec<(f32, f32)>,
}

impl Scaler {
    pub fn fit(samples: &Samples) -> Self {
        let column = |(mean, variance): (f64, f64)| {
            (
                mean as f32,
                if variance > 1e-30 {
                    1.0 / variance.sqrt() as f32
                } else {
                    0.0
                },
            )
        };
        Self {
            columns: moments(samples.rows(), samples.width)
                .into_iter()
                .map(column)
                .collect(),
        }
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut scaled = rows.to_vec();
        for row in scaled.chunks_exact_mut(self.columns.len()) {
            row.iter_mut()
                .zip(&self.columns)
                .for_each(|(value, (mean, scale))| *value = (*value - mean) * scale);
        }
        scaled
    }
}
