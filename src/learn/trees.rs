//! Grown trees, and running rows through them.

use super::flat::{self, FlatTree};
use super::{FLOOR, Model, confidence};

/// A row goes to node `left` if its feature is at most `threshold`, else to `left + 1`.
/// A leaf points at itself with an infinite threshold, so walking on from it is harmless.
#[derive(Clone, Copy)]
pub struct Node {
    pub threshold: f32,
    pub feature: u32,
    pub left: u32,
    pub value: f32,
}

impl Node {
    pub fn leaf(own_index: usize) -> Self {
        Self {
            threshold: f32::INFINITY,
            feature: 0,
            left: own_index as u32,
            value: 0.0,
        }
    }
}

pub struct Tree {
    pub nodes: Vec<Node>,
}

/// Rows walk down a tree this many abreast, so that one's wait for memory hides another's.
const ABREAST: usize = 8;

impl Tree {
    #[inline(always)]
    fn step(&self, at: u32, row: &[f32]) -> u32 {
        let node = &self.nodes[at as usize];
        node.left + u32::from(row[node.feature as usize] > node.threshold)
    }

    /// Adds the tree's value for each row to `sums`.
    pub fn add(&self, rows: &[f32], width: usize, sums: &mut [f64]) {
        let whole = sums.len() / ABREAST * ABREAST;
        for (rows, sums) in rows
            .chunks_exact(width * ABREAST)
            .zip(sums.chunks_exact_mut(ABREAST))
        {
            let mut at = [0u32; ABREAST];
            loop {
                let mut moved = 0;
                macro_rules! advance {
                    ($($lane:literal)+) => {$(
                        let next = self.step(at[$lane], &rows[$lane * width..]);
                        moved |= next ^ at[$lane];
                        at[$lane] = next;
                    )+};
                }
                advance!(0 1 2 3 4 5 6 7);
                if moved == 0 {
                    break;
                }
            }
            sums.iter_mut()
                .zip(at)
                .for_each(|(sum, leaf)| *sum += f64::from(self.nodes[leaf as usize].value));
        }
        for (row, sum) in rows.chunks_exact(width).zip(sums).skip(whole) {
            let mut at = 0;
            while self.nodes[at as usize].left != at {
                at = self.step(at, row);
            }
            *sum += f64::from(self.nodes[at as usize].value);
        }
    }
}

/// Trees whose values are averaged into a probability, or added to a starting margin.
pub struct Ensemble {
    width: usize,
    trees: Vec<Tree>,
    /// The same trees in a faster form, if all are small.
    flat: Option<Vec<FlatTree>>,
    starting_margin: Option<f64>,
}

impl Ensemble {
    pub fn new(width: usize, trees: Vec<Tree>, starting_margin: Option<f64>) -> Self {
        Self {
            width,
            flat: trees.iter().map(FlatTree::new).collect(),
            trees,
            starting_margin,
        }
    }

    /// Adds all trees' values for each row to `sums`.
    pub fn add(&self, rows: &[f32], sums: &mut [f64]) {
        if let Some(trees) = &self.flat {
            return flat::add(trees, rows, self.width, sums);
        }
        // A batch stays in cache while every tree sees it.
        let batch = (4096 / self.width).next_multiple_of(ABREAST).max(ABREAST);
        for (rows, sums) in rows.chunks(self.width * batch).zip(sums.chunks_mut(batch)) {
            self.trees
                .iter()
                .for_each(|tree| tree.add(rows, self.width, sums));
        }
    }
}

impl Model for Ensemble {
    fn score(&self, rows: &[f32], scores: &mut Vec<f64>) {
        let mut sums = vec![0.0; rows.len() / self.width];
        self.add(rows, &mut sums);
        scores.extend(sums.into_iter().map(|sum| match self.starting_margin {
            Some(margin) => confidence(margin + sum),
            None => (sum / self.trees.len() as f64).clamp(FLOOR, 1.0),
        }));
    }

    fn work(&self) -> f64 {
        self.trees
            .iter()
            .map(|tree| f64::from(tree.nodes.len().ilog2() + 1))
            .sum()
    }
}
