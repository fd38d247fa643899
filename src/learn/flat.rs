//! Small trees run without branches, on sixteen rows at a time (after Lucchese et al.'s QuickScorer).
//!
//! A tree's leaves are numbered from the left. Every split is tested, and one that sends a row
//! right rules out the leaves to its left. The row's leaf is the first not ruled out.

use super::trees::Tree;
use crate::vectors::splat;
use wide::{CmpGt, f32x4};

/// One for each bit of a lane.
const MOST_LEAVES: usize = 32;
const ROWS: usize = 16;

struct SplitTest {
    feature: usize,
    threshold: f32x4,
    /// One bit for each leaf under the left child, in every lane.
    left_leaves: f32x4,
}

pub struct FlatTree {
    tests: Vec<SplitTest>,
    values: [f64; MOST_LEAVES],
}

impl FlatTree {
    /// `None` if the tree has too many leaves.
    pub fn new(tree: &Tree) -> Option<Self> {
        if tree.nodes.len() >= 2 * MOST_LEAVES {
            return None;
        }
        let mut flat = Self {
            tests: Vec::new(),
            values: [0.0; MOST_LEAVES],
        };
        flat.add_node(tree, 0, 0);
        Some(flat)
    }

    /// Numbers the leaves under a node from `first`, and returns the next free number.
    fn add_node(&mut self, tree: &Tree, at: u32, first: u32) -> u32 {
        let node = tree.nodes[at as usize];
        if node.left == at {
            self.values[first as usize] = node.value.into();
            return first + 1;
        }
        let middle = self.add_node(tree, node.left, first);
        let left_leaves = bytemuck::cast([(1u32 << middle) - (1 << first); 4]);
        self.tests.push(SplitTest {
            feature: node.feature as usize,
            threshold: splat(node.threshold),
            left_leaves,
        });
        self.add_node(tree, node.left + 1, middle)
    }
}

/// Adds all trees' values for each row to `sums`.
pub fn add(trees: &[FlatTree], rows: &[f32], width: usize, sums: &mut [f64]) {
    let mut columns = vec![[f32x4::ZERO; ROWS / 4]; width];
    for (rows, sums) in rows.chunks(width * ROWS).zip(sums.chunks_mut(ROWS)) {
        let cells: &mut [[f32; ROWS]] = bytemuck::cast_slice_mut(&mut columns);
        for (lane, row) in rows.chunks_exact(width).enumerate() {
            for (column, &value) in cells.iter_mut().zip(row) {
                column[lane % ROWS] = value;
            }
        }
        for tree in trees {
            let [mut a, mut b, mut c, mut d] = [f32x4::ZERO; 4];
            for &SplitTest {
                feature,
                threshold,
                left_leaves,
            } in &tree.tests
            {
                let column = &columns[feature];
                a |= column[0].cmp_gt(threshold) & left_leaves;
                b |= column[1].cmp_gt(threshold) & left_leaves;
                c |= column[2].cmp_gt(threshold) & left_leaves;
                d |= column[3].cmp_gt(threshold) & left_leaves;
            }
            let ruled_out: [u32; ROWS] = bytemuck::cast([a, b, c, d]);
            for (sum, leaves) in sums.iter_mut().zip(&ruled_out) {
                *sum += tree.values[leaves.trailing_ones() as usize % MOST_LEAVES];
            }
        }
    }
}
