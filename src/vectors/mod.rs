//! Dense vectors, one for each of many items, and the ways of making them. No graphs.

mod clusters;
mod factors;
mod lines;
mod nearest;

pub(crate) use clusters::clusters;
pub(crate) use factors::{Factors, Sparse};
pub(crate) use lines::{Lines, gather};
pub(crate) use nearest::nearest;

use nalgebra::{DMatrix, DMatrixView};
use wide::f32x4;

/// A vector shorter than this is rounding noise, and has no direction.
const SHORTEST: f32 = 1e-6;

#[derive(Clone, Default)]
pub(crate) struct Vectors {
    pub count: usize,
    pub width: usize,
    values: Vec<f32>,
}

/// In a build for size `f32x4::splat`, and arithmetic with a bare number, go through memory and stall.
#[inline(always)]
pub(crate) fn splat(value: f32) -> f32x4 {
    f32x4::from([value, value, value, value])
}

#[inline]
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let (a_eights, a_rest) = a.as_chunks::<8>();
    let (b_eights, b_rest) = b.as_chunks::<8>();
    // Two sums, so that each addition need not wait for the last.
    let (mut low, mut high) = (f32x4::ZERO, f32x4::ZERO);
    for (&a, &b) in a_eights.iter().zip(b_eights) {
        let (a, b): ([f32x4; 2], [f32x4; 2]) = (bytemuck::cast(a), bytemuck::cast(b));
        low += a[0] * b[0];
        high += a[1] * b[1];
    }
    let [first, second, third, fourth] = (low + high).to_array();
    let mut sum = (first + second) + (third + fourth);
    for (a, b) in a_rest.iter().zip(b_rest) {
        sum += a * b;
    }
    sum
}

/// For a few dozen numbers, where WebAssembly's own copying costs more to start than to do.
#[inline(always)]
pub(crate) fn copy(to: &mut [f32], from: &[f32]) {
    let Some((last, &values)) = to.last_chunk_mut::<4>().zip(from.last_chunk()) else {
        return to.copy_from_slice(from);
    };
    *last = values;
    for (four, &values) in to.as_chunks_mut::<4>().0.iter_mut().zip(from.as_chunks().0) {
        // The sum keeps the compiler from turning the loop back into a copy.
        *four = (f32x4::from(values as [f32; 4]) + f32x4::ZERO).to_array();
    }
}

/// Adds `factor` times `values` to `sums`.
pub(crate) fn add_scaled(sums: &mut [f32], values: &[f32], factor: f32) {
    let (sum_fours, sum_rest) = sums.as_chunks_mut::<4>();
    let (fours, rest) = values.as_chunks::<4>();
    for (sum, &four) in sum_fours.iter_mut().zip(fours) {
        *sum = (f32x4::from(*sum) + f32x4::from(four) * splat(factor)).to_array();
    }
    for (sum, value) in sum_rest.iter_mut().zip(rest) {
        *sum += value * factor;
    }
}

impl Vectors {
    pub fn zeros(count: usize, width: usize) -> Self {
        Self {
            count,
            width,
            values: vec![0.0; count * width],
        }
    }

    #[inline]
    pub fn of(&self, item: usize) -> &[f32] {
        &self.values[item * self.width..][..self.width]
    }

    #[inline]
    pub fn of_mut(&mut self, item: usize) -> &mut [f32] {
        &mut self.values[item * self.width..][..self.width]
    }

    /// One vector after another.
    pub fn all(&self) -> &[f32] {
        &self.values
    }

    pub fn is_zero(&self, item: usize) -> bool {
        self.of(item).iter().all(|&value| value == 0.0)
    }

    pub fn pick(&self, items: &[usize]) -> Self {
        let mut picked = Self::zeros(items.len(), self.width);
        for (place, &item) in items.iter().enumerate() {
            picked.of_mut(place).copy_from_slice(self.of(item));
        }
        picked
    }

    /// Gives each vector the length 1, or 0 if it has no direction.
    pub fn normalised(mut self) -> Self {
        for item in 0..self.count {
            let length = dot(self.of(item), self.of(item)).sqrt();
            let factor = if length > SHORTEST { 1.0 / length } else { 0.0 };
            for value in self.of_mut(item) {
                *value *= factor;
            }
        }
        self
    }

    /// Takes the mean of some items away from each of them.
    pub fn centred(mut self, items: &[usize]) -> Self {
        let mut mean = vec![0.0; self.width];
        for &item in items {
            add_scaled(&mut mean, self.of(item), 1.0 / items.len() as f32);
        }
        for &item in items {
            add_scaled(self.of_mut(item), &mean, -1.0);
        }
        self
    }

    /// With a column for each item.
    fn matrix(&self) -> DMatrixView<'_, f32> {
        DMatrixView::from_slice(&self.values, self.width, self.count)
    }

    fn of_matrix(matrix: DMatrix<f32>) -> Self {
        Self {
            count: matrix.ncols(),
            width: matrix.nrows(),
            values: matrix.data.into(),
        }
    }

    /// For each item here, its dot products with all of `others`.
    pub fn dots(&self, others: &Self) -> Self {
        Self::of_matrix(others.matrix().transpose() * self.matrix())
    }

    /// Replaces each vector by the sum of `basis`, weighted by its values.
    pub fn through(&self, basis: &Self) -> Self {
        Self::of_matrix(basis.matrix() * self.matrix())
    }

    /// A sum of these vectors for each row of `weights`.
    pub fn weighted_by(&self, weights: &[f32]) -> Self {
        let rows = weights.len().checked_div(self.count).unwrap_or(0);
        Self::of_matrix(self.matrix() * DMatrixView::from_slice(weights, self.count, rows))
    }
}
