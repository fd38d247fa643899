//! The leading singular vectors of a sparse matrix, by subspace iteration from a seeded random start
//! (Halko, Martinsson and Tropp 2011).

use super::{Vectors, add_scaled};
use crate::random::stream;
use crate::sort::Arrange;
use nalgebra::DMatrix;
use rand::RngExt;

/// Directions that are carried along to make the last wanted ones converge, and passes over the matrix.
const SPARE_DIRECTIONS: usize = 8;
const PASSES: usize = 3;
/// In single precision, a direction whose square is below this share of the largest is noise.
const NEGLIGIBLE: f64 = 1e-6;

/// A matrix as a list of `(row, column, value)`.
pub(crate) struct Sparse {
    pub rows: usize,
    pub columns: usize,
    pub entries: Vec<(u32, u32, f32)>,
}

impl Sparse {
    /// From a vector for each column to one for each row or, if `transposed`, the other way.
    #[inline(never)]
    fn times(&self, vectors: &Vectors, transposed: bool) -> Vectors {
        let mut sums = Vectors::zeros(
            if transposed { self.columns } else { self.rows },
            vectors.width,
        );
        for &(row, column, value) in &self.entries {
            let (to, from) = if transposed {
                (column, row)
            } else {
                (row, column)
            };
            add_scaled(sums.of_mut(to as usize), vectors.of(from as usize), value);
        }
        sums
    }
}

/// Up to `most` principal axes of some vectors, longest first, and the squared length along each.
fn axes(vectors: &Vectors, most: usize) -> (Vectors, Vec<f64>) {
    if vectors.width == 0 {
        return Default::default();
    }
    let gram: DMatrix<f32> = vectors.matrix() * vectors.matrix().transpose();
    let eigen = gram.cast::<f64>().symmetric_eigen();
    let squares = &eigen.eigenvalues;
    let mut order: Vec<usize> = (0..squares.len()).collect();
    order.arrange_by(|&a, &b| squares[b].total_cmp(&squares[a]).then(a.cmp(&b)));
    let least = NEGLIGIBLE * squares[order[0]];
    order.retain(|&axis| squares[axis] > least);
    order.truncate(most);

    let mut axes = Vectors::zeros(order.len(), vectors.width);
    for (place, &axis) in order.iter().enumerate() {
        for (value, &own) in axes
            .of_mut(place)
            .iter_mut()
            .zip(&eigen.eigenvectors.column(axis))
        {
            *value = own as f32;
        }
    }
    (axes, order.iter().map(|&axis| squares[axis]).collect())
}

/// Vectors whose coordinates span the same space, and are orthonormal across the items.
fn orthonormal(vectors: &Vectors) -> Vectors {
    let (mut axes, squares) = axes(vectors, usize::MAX);
    for (axis, square) in squares.iter().enumerate() {
        for value in axes.of_mut(axis) {
            *value /= square.sqrt() as f32;
        }
    }
    vectors.dots(&axes)
}

/// An entry of the matrix is about the dot product of its row's vector and its column's.
pub(crate) struct Factors {
    /// U Σ.
    pub rows: Vectors,
    /// V.
    pub columns: Vectors,
    /// The squared singular values, largest first. There may be fewer than were asked for.
    pub squares: Vec<f64>,
}

impl Factors {
    pub fn of(matrix: &Sparse, rank: usize) -> Self {
        let width = rank.min(matrix.rows).min(matrix.columns) + SPARE_DIRECTIONS;
        let rng = &mut stream(0, "factors");
        let mut left = Vectors::zeros(matrix.rows, width);
        left.values.fill_with(|| rng.random::<f32>() - 0.5);
        let mut right = Vectors::default();
        for pass in 0..PASSES {
            if pass > 0 {
                left = orthonormal(&left);
            }
            right = orthonormal(&matrix.times(&left, true));
            left = matrix.times(&right, false);
        }
        let (axes, squares) = axes(&left, rank);
        Self {
            rows: left.dots(&axes),
            columns: right.dots(&axes),
            squares,
        }
    }
}

#[test]
fn a_full_rank_gives_the_matrix_back() {
    let entries = vec![
        (0, 0, 3.0),
        (0, 2, 1.0),
        (1, 1, 2.0),
        (2, 0, 6.0),
        (2, 2, 2.0),
    ];
    let matrix = Sparse {
        rows: 4,
        columns: 3,
        entries,
    };
    let factors = Factors::of(&matrix, 3);
    assert_eq!(factors.squares.len(), 2);
    assert!((factors.squares[0] - 50.0).abs() < 1e-3);
    for &(row, column, value) in &matrix.entries {
        let found = super::dot(
            factors.rows.of(row as usize),
            factors.columns.of(column as usize),
        );
        assert!((found - value).abs() < 1e-4);
    }
}
