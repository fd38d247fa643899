//! The standardised logarithms of features, within the range that training saw.

use super::samples::Samples;
use super::scale::{Scaler, rough_log2s};
use crate::vectors::splat;
use wide::f32x4;

/// The means and deviations of the logarithms come from about this many rows.
const SCALING_ROWS: usize = 4_000;
/// A logarithm (base 2) is scaled as if it varied at least this much. A feature that hardly varied
/// in training would otherwise decide the score of the rare pair for which it does.
const LEAST_DEVIATION: f32 = 1.0;

/// Each list has a number for each feature.
pub(super) struct Logarithms {
    /// Added to each feature first: a value that is small for it, but not 0.
    pub floors: Vec<f32>,
    pub ceilings: Vec<f32>,
    pub scaler: Scaler,
}

/// What the transform needs for one SIMD vector of values.
#[derive(Clone, Copy)]
pub(super) struct Four {
    floors: f32x4,
    ceilings: f32x4,
    means: f32x4,
    scales: f32x4,
}

impl Four {
    #[inline(always)]
    pub fn apply(&self, values: [f32; 4]) -> f32x4 {
        let lifted = f32x4::from(values).fast_min(self.ceilings) + self.floors;
        (rough_log2s(lifted) - self.means) * self.scales
    }
}

/// The first decile of a column's values that are not nearly 0.
fn floor(samples: &Samples, column: usize) -> f32 {
    const NEGLIGIBLE: f32 = 1e-20;
    // Positive floats order as their bits do.
    let values = samples.rows().map(|row| row[column]);
    let mut bits: Vec<u32> = values
        .filter(|&value| value > NEGLIGIBLE)
        .map(f32::to_bits)
        .collect();
    let decile = bits.len() / 10;
    match bits[..] {
        [] => 1.0,
        _ => f32::from_bits(*bits.select_nth_unstable(decile).1),
    }
}

impl Logarithms {
    pub fn fit(samples: &Samples) -> Self {
        let mut few = samples.thinned(SCALING_ROWS);
        let mut own = Self {
            floors: (0..samples.width)
                .map(|column| floor(&few, column))
                .collect(),
            ceilings: vec![0.0; samples.width],
            scaler: Scaler::identity(samples.width),
        };
        for row in samples.rows() {
            for (ceiling, &value) in own.ceilings.iter_mut().zip(row) {
                *ceiling = if value > *ceiling { value } else { *ceiling };
            }
        }
        few.values = own.of_rows(&few.values);
        own.scaler = Scaler::fit(&few);
        for scale in &mut own.scaler.scales {
            // A constant column has the scale 0.
            if *scale == 0.0 || *scale > 1.0 / LEAST_DEVIATION {
                *scale = 1.0 / LEAST_DEVIATION;
            }
        }
        own
    }

    pub fn width(&self) -> usize {
        self.floors.len()
    }

    /// Those of some features alone.
    pub fn pick(&self, columns: &[usize]) -> Self {
        let own = |values: &[f32]| columns.iter().map(|&column| values[column]).collect();
        Self {
            floors: own(&self.floors),
            ceilings: own(&self.ceilings),
            scaler: Scaler {
                means: own(&self.scaler.means),
                scales: own(&self.scaler.scales),
            },
        }
    }

    #[inline(always)]
    fn four(&self, pick: impl Fn(&[f32]) -> f32x4) -> Four {
        Four {
            floors: pick(&self.floors),
            ceilings: pick(&self.ceilings),
            means: pick(&self.scaler.means),
            scales: pick(&self.scaler.scales),
        }
    }

    /// For four values of one feature.
    #[inline(always)]
    pub fn of_feature(&self, feature: usize) -> Four {
        self.four(|values| splat(values[feature]))
    }

    #[inline(never)]
    pub fn of_rows(&self, rows: &[f32]) -> Vec<f32> {
        // Four rows fill a whole number of fours, after which the constants repeat.
        let width = self.width();
        let cycle: Vec<Four> = (0..width)
            .map(|at| {
                self.four(|values| {
                    [0, 1, 2, 3]
                        .map(|lane| values[(4 * at + lane) % width])
                        .into()
                })
            })
            .collect();
        let mut logs = Vec::with_capacity(rows.len().next_multiple_of(4));
        logs.extend_from_slice(rows);
        logs.resize(rows.len().next_multiple_of(4), 0.0);
        for fours in logs.as_chunks_mut::<4>().0.chunks_mut(width) {
            for (four, constants) in fours.iter_mut().zip(&cycle) {
                *four = constants.apply(*four).to_array();
            }
        }
        logs.truncate(rows.len());
        logs
    }
}

#[test]
fn each_column_has_its_own_floor_and_ceiling() {
    let logarithms = Logarithms {
        floors: vec![1.0, 2.0, 4.0],
        ceilings: vec![7.0, 2.0, 100.0],
        scaler: Scaler::identity(3),
    };
    let logs = logarithms.of_rows(&[0.0, 0.0, 0.0, 50.0, 50.0, 28.0]);
    assert_eq!(logs, [0.0, 1.0, 2.0, 3.0, 2.0, 5.0]);
}
