//! Replaces each value by one of at most 256 quantile bins, for the tree grower.

use super::samples::Samples;

pub const BINS: usize = 256;
/// The edges are placed by at most this many rows.
const EDGE_ROWS: usize = 20_000;
/// No edge falls between values this close, so a rounding error cannot move a row across one.
const RESOLUTION: f64 = 2e-5;

pub struct Binned {
    pub width: usize,
    /// Row after row.
    pub bins: Vec<u8>,
    /// A value is in bin `b` or lower exactly when it is at most `edges[feature][b]`.
    pub edges: Vec<Vec<f32>>,
}

/// Thresholds that cut the values into bins of about equal size.
fn edges(mut values: Vec<f64>) -> Vec<f32> {
    crate::network::sort_floats(&mut values);
    let is_gap = |at: &usize| {
        values[*at] - values[at - 1] > RESOLUTION * values[*at].abs().max(values[at - 1].abs())
    };
    let gaps: Vec<usize> = (1..values.len()).filter(is_gap).collect();
    let mut edges = Vec::new();
    let mut previous = 0;
    for (passed, &at) in gaps.iter().enumerate() {
        let free = BINS - edges.len();
        let every_gap_fits = gaps.len() - passed < free;
        // What is left is shared evenly among the bins that are left.
        let bin_is_full = (at - previous) * free >= values.len() - previous;
        if free > 1 && (every_gap_fits || bin_is_full) {
            edges.push(((values[at - 1] + values[at]) / 2.0) as f32);
            previous = at;
        }
    }
    edges
}

impl Binned {
    pub fn new(samples: &Samples) -> Self {
        let width = samples.width;
        let stride = samples.len().div_ceil(EDGE_ROWS);
        let column = |feature: usize| {
            samples
                .rows()
                .step_by(stride)
                .map(|row| f64::from(row[feature]))
                .collect()
        };
        let edges: Vec<Vec<f32>> = (0..width).map(|feature| edges(column(feature))).collect();
        let mut bins = Vec::with_capacity(samples.values.len());
        for row in samples.rows() {
            bins.extend(
                row.iter()
                    .zip(&edges)
                    .map(|(&value, edges)| edges.partition_point(|&edge| edge < value) as u8),
            );
        }
        Self { width, bins, edges }
    }
}

#[test]
fn edges_fall_midway_between_values_that_differ_by_more_than_rounding() {
    assert_eq!(edges(vec![4.0, 1.0, 2.0, 1.0, 4.000_001]), [1.5, 3.0]);
}
