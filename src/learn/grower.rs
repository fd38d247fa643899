//! Grows one tree from histograms of binned rows, best split first.
//!
//! Each row has a negative gradient g and a weight h. A leaf's value is Σg / (Σh + λ), and a split gains the
//! rise in (Σg)² / (Σh + λ). With g the label and h 1 that is Gini's criterion; with the negative
//! gradient and curvature of a loss it is a Newton step.

use super::bins::{BINS, Binned};
use super::trees::{Tree, TreeNode};
use crate::random::Rng;
use rand::seq::SliceRandom;
use std::collections::BinaryHeap;
use std::ops::Range;
use wide::f32x4;

/// `[g, h, rows, 0]`, so that one SIMD addition counts a row into a bin.
pub type Sums = f32x4;

/// The sums of a single row.
pub fn sums(gradient: f64, weight: f64) -> Sums {
    f32x4::from([gradient as f32, weight as f32, 1.0, 0.0])
}

/// Gains within rounding error of a node's own value are no gain.
const RELATIVE_NOISE: f32 = 1e-6;
const ABSOLUTE_NOISE: f32 = 1e-9;

#[derive(Clone, Copy)]
pub struct TreeLimits {
    pub most_leaves: usize,
    pub depth: usize,
    /// The fewest rows in a leaf.
    pub leaf_rows: f32,
    pub lambda: f32,
    /// How many features, drawn afresh, each split may choose from.
    pub features: usize,
}

#[derive(Clone, Copy)]
struct BinSplit {
    gain: f32,
    feature: usize,
    bin: usize,
}

type Histogram = Vec<[Sums; BINS]>;

struct Leaf {
    /// Its rows' place in `Grower::rows`.
    span: Range<usize>,
    depth: usize,
    split: Option<BinSplit>,
    /// Kept so that the larger child's is a subtraction. Small leaves are cheaper to count again.
    histogram: Option<Histogram>,
}

/// The fewest rows for which a leaf keeps its histogram.
const WORTH_KEEPING: usize = 128;

pub struct Grower<'a> {
    data: &'a Binned,
    shape: TreeLimits,
    /// The rows in use, grouped by leaf.
    pub rows: Vec<u32>,
    /// One per row of the data.
    pub sums: Vec<Sums>,
    /// Each feature's gain over all trees so far.
    gains: Vec<f64>,
    features: Vec<usize>,
    scratch: Vec<u32>,
}

impl<'a> Grower<'a> {
    pub fn new(data: &'a Binned, shape: TreeLimits) -> Self {
        Self {
            data,
            shape,
            rows: Vec::new(),
            sums: Vec::new(),
            scratch: Vec::new(),
            gains: vec![0.0; data.width],
            features: (0..data.width).collect(),
        }
    }

    pub fn importances(&self) -> Vec<f64> {
        let total: f64 = self.gains.iter().sum();
        self.gains
            .iter()
            .map(|gain| if total > 0.0 { gain / total } else { 0.0 })
            .collect()
    }

    fn total(&self, span: Range<usize>) -> Sums {
        self.rows[span]
            .iter()
            .fold(Sums::ZERO, |sum, &row| sum + self.sums[row as usize])
    }

    fn count_all(&self, span: Range<usize>) -> Histogram {
        let width = self.data.width;
        let mut histogram = vec![[Sums::ZERO; BINS]; width];
        for &row in &self.rows[span] {
            let own = self.sums[row as usize];
            let bins = &self.data.bins[row as usize * width..][..width];
            let (columns, odd_columns) = histogram.as_chunks_mut::<4>();
            let (bins, odd_bins) = bins.as_chunks::<4>();
            for ([a, b, c, d], bins) in columns.iter_mut().zip(bins) {
                a[usize::from(bins[0])] += own;
                b[usize::from(bins[1])] += own;
                c[usize::from(bins[2])] += own;
                d[usize::from(bins[3])] += own;
            }
            for (column, &bin) in odd_columns.iter_mut().zip(odd_bins) {
                column[usize::from(bin)] += own;
            }
        }
        histogram
    }

    fn count_one(&self, span: Range<usize>, feature: usize) -> [Sums; BINS] {
        let mut column = [Sums::ZERO; BINS];
        for &row in &self.rows[span] {
            let bin = self.data.bins[row as usize * self.data.width + feature];
            column[usize::from(bin)] += self.sums[row as usize];
        }
        column
    }

    /// Replaces `best` if this feature has a better split.
    fn scan(
        &self,
        feature: usize,
        column: &[Sums; BINS],
        total: Sums,
        best: &mut Option<BinSplit>,
    ) {
        let TreeLimits {
            leaf_rows, lambda, ..
        } = self.shape;
        let [all_pull, all_weight, all_rows, _] = total.to_array();
        let unsplit = all_pull * all_pull / (all_weight + lambda);
        let noise = unsplit * RELATIVE_NOISE + ABSOLUTE_NOISE;
        let mut threshold = unsplit + best.map_or(noise, |best| best.gain);
        let mut left = Sums::ZERO;
        for (bin, &own) in column[..self.data.edges[feature].len()].iter().enumerate() {
            left += own;
            let [gradient, weight, rows, _] = left.to_array();
            if all_rows - rows < leaf_rows {
                break;
            }
            let left_weight = weight.max(0.0) + lambda;
            let right_weight = (all_weight - weight).max(0.0) + lambda;
            let right_gradient = all_pull - gradient;
            // The split's value times both weights, which spares most bins a division.
            let scaled =
                gradient * gradient * right_weight + right_gradient * right_gradient * left_weight;
            let [_, _, own_rows, _] = own.to_array();
            if scaled > threshold * left_weight * right_weight
                && rows >= leaf_rows
                && own_rows > 0.0
            {
                threshold = scaled / (left_weight * right_weight);
                *best = Some(BinSplit {
                    gain: threshold - unsplit,
                    feature,
                    bin,
                });
            }
        }
    }

    fn best_of_all_features(&self, histogram: &Histogram) -> Option<BinSplit> {
        let total = histogram[0].iter().fold(Sums::ZERO, |sum, &bin| sum + bin);
        let mut best = None;
        for (feature, column) in histogram.iter().enumerate() {
            self.scan(feature, column, total, &mut best);
        }
        best
    }

    fn best_of_drawn_features(&mut self, span: Range<usize>, rng: &mut Rng) -> Option<BinSplit> {
        let total = self.total(span.clone());
        let [gradient, weight, rows, _] = total.to_array();
        let is_pure = gradient == 0.0 || gradient == weight;
        if is_pure || rows < 2.0 * self.shape.leaf_rows {
            return None;
        }
        self.features.shuffle(rng);
        let mut best = None;
        for (tried, &feature) in self.features.iter().enumerate() {
            // Features beyond the quota are tried only while none has given a split.
            if tried >= self.shape.features && best.is_some() {
                break;
            }
            let column = self.count_one(span.clone(), feature);
            self.scan(feature, &column, total, &mut best);
        }
        best
    }

    /// Makes a leaf, and finds how it would best be split.
    fn open(
        &mut self,
        span: Range<usize>,
        depth: usize,
        histogram: Option<Histogram>,
        rng: &mut Rng,
    ) -> Leaf {
        let mut leaf = Leaf {
            span: span.clone(),
            depth,
            split: None,
            histogram: None,
        };
        if depth >= self.shape.depth || span.len() < 2 {
            return leaf;
        }
        if self.shape.features < self.data.width {
            leaf.split = self.best_of_drawn_features(span, rng);
            return leaf;
        }
        let histogram = histogram.unwrap_or_else(|| self.count_all(span.clone()));
        leaf.split = self.best_of_all_features(&histogram);
        if leaf.split.is_some() && span.len() >= WORTH_KEEPING {
            leaf.histogram = Some(histogram);
        }
        leaf
    }

    /// Counts the smaller child, and takes that from the parent's histogram to get the larger's.
    fn divide(&self, mut parent: Histogram, [left, right]: &[Range<usize>; 2]) -> [Histogram; 2] {
        let right_is_smaller = right.len() < left.len();
        let smaller = self.count_all(if right_is_smaller { right } else { left }.clone());
        let bins = parent.as_flattened_mut();
        for (all, &part) in bins.iter_mut().zip(smaller.as_flattened()) {
            *all -= part;
        }
        if right_is_smaller {
            [parent, smaller]
        } else {
            [smaller, parent]
        }
    }

    /// Moves the rows that go left to the front of `span`, and returns where the others start.
    fn partition(&mut self, span: Range<usize>, split: BinSplit) -> usize {
        let rows = &mut self.rows[span.clone()];
        let width = self.data.width;
        self.scratch.resize(self.scratch.len().max(rows.len()), 0);
        let mut left = 0;
        for at in 0..rows.len() {
            let row = rows[at];
            // Writing to both sides and counting after avoids a branch that cannot be predicted.
            rows[left] = row;
            self.scratch[at - left] = row;
            let bin = self.data.bins[row as usize * width + split.feature];
            left += usize::from(usize::from(bin) <= split.bin);
        }
        let right = rows.len() - left;
        rows[left..].copy_from_slice(&self.scratch[..right]);
        span.start + left
    }

    /// Grows a tree on `rows` and `sums`, with leaf values times `scale`. Tells `placed` each
    /// leaf's rows and value.
    pub fn grow(&mut self, scale: f64, rng: &mut Rng, mut placed: impl FnMut(&[u32], f32)) -> Tree {
        let mut nodes = vec![TreeNode::leaf(0)];
        let mut leaves = vec![self.open(0..self.rows.len(), 0, None, rng)];
        // Gains are positive, so their bits order as they do.
        let priority =
            |leaf: &Leaf, node: usize| leaf.split.map(|split| (split.gain.to_bits(), node));
        let mut waiting: BinaryHeap<(u32, usize)> = priority(&leaves[0], 0).into_iter().collect();
        let most_nodes = (2 * self.shape.most_leaves).saturating_sub(1);
        while nodes.len() < most_nodes {
            let Some((_, node)) = waiting.pop() else {
                break;
            };
            let Some(split) = leaves[node].split else {
                continue;
            };
            let span = leaves[node].span.clone();
            let middle = self.partition(span.clone(), split);
            let spans = [span.start..middle, middle..span.end];
            self.gains[split.feature] += f64::from(split.gain);
            let threshold = self.data.edges[split.feature][split.bin];
            nodes[node] = TreeNode {
                threshold,
                feature: split.feature as u32,
                left: nodes.len() as u32,
                value: 0.0,
            };

            // The last two leaves will not be split, so they count as too deep to search.
            let is_last = nodes.len() + 2 >= most_nodes;
            let depth = if is_last {
                usize::MAX
            } else {
                leaves[node].depth + 1
            };
            let histograms = match leaves[node].histogram.take() {
                Some(parent) if depth < self.shape.depth => self.divide(parent, &spans).map(Some),
                _ => [None, None],
            };
            for (span, histogram) in spans.into_iter().zip(histograms) {
                leaves.push(self.open(span, depth, histogram, rng));
                waiting.extend(priority(&leaves[nodes.len()], nodes.len()));
                nodes.push(TreeNode::leaf(nodes.len()));
            }
        }
        for (index, node) in nodes.iter_mut().enumerate() {
            if node.left as usize != index {
                continue;
            }
            let span = leaves[index].span.clone();
            let [gradient, weight, ..] = self.total(span.clone()).to_array();
            node.value = gradient / (weight + self.shape.lambda) * scale as f32;
            placed(&self.rows[span], node.value);
        }
        Tree { nodes }
    }
}
