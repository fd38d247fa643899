//! Grows one tree from histograms of binned rows, best split first.
//!
//! Each row has a pull g and a weight h. A leaf's value is Σg / (Σh + λ), and a split gains the
//! rise in (Σg)² / (Σh + λ). With g the label and h 1 that is Gini's criterion; with the negative
//! gradient and curvature of a loss it is a Newton step.

use super::bins::{BINS, Binned};
use super::trees::{Node, Tree};
use crate::random::Rng;
use rand::seq::SliceRandom;
use std::collections::BinaryHeap;
use std::ops::Range;
use wide::f32x4;

/// `[g, h, rows, 0]`, so that one SIMD addition counts a row into a bin.
pub type Sums = f32x4;

pub fn sums(pull: f64, weight: f64, rows: f32) -> Sums {
    f32x4::from([pull as f32, weight as f32, rows, 0.0])
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub most_leaves: usize,
    pub depth: usize,
    /// The fewest rows in a leaf.
    pub leaf_rows: f32,
    pub lambda: f32,
    /// How many features, drawn afresh, each split may choose from.
    pub features: usize,
}

#[derive(Clone, Copy)]
struct Split {
    gain: f32,
    feature: usize,
    bin: usize,
}

type Histogram = Vec<[Sums; BINS]>;

struct Leaf {
    /// Its rows' place in `Grower::rows`.
    span: Range<usize>,
    depth: usize,
    split: Option<Split>,
    /// Kept so that the larger child's is a subtraction. Small leaves are cheaper to count again.
    histogram: Option<Histogram>,
}

const WORTH_KEEPING: usize = 128;

pub struct Grower<'a> {
    data: &'a Binned,
    shape: Shape,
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
    pub fn new(data: &'a Binned, shape: Shape) -> Self {
        let (rows, sums, scratch) = Default::default();
        Self {
            data,
            shape,
            rows,
            sums,
            scratch,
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

    fn count_all(&self, span: Range<usize>) -> Histogram {
        let width = self.data.width;
        let mut histogram = vec![[Sums::ZERO; BINS]; width];
        for &row in &self.rows[span] {
            let (own, bins) = (
                self.sums[row as usize],
                &self.data.bins[row as usize * width..][..width],
            );
            let (columns, odd_columns) = histogram.as_chunks_mut::<4>();
            let (bins, odd_bins) = bins.as_chunks::<4>();
            for ([a, b, c, d], bins) in columns.iter_mut().zip(bins) {
                a[usize::from(bins[0])] += own;
                b[usize::from(bins[1])] += own;
                c[usize::from(bins[2])] += own;
                d[usize::from(bins[3])] += own;
            }
            odd_columns
                .iter_mut()
                .zip(odd_bins)
                .for_each(|(column, &bin)| column[usize::from(bin)] += own);
        }
        histogram
    }

    fn count_one(&self, span: Range<usize>, feature: usize) -> [Sums; BINS] {
        let mut column = [Sums::ZERO; BINS];
        for &row in &self.rows[span] {
            column[usize::from(self.data.bins[row as usize * self.data.width + feature])] +=
                self.sums[row as usize];
        }
        column
    }

    /// Replaces `best` if this feature has a better split.
    fn scan(&self, feature: usize, column: &[Sums; BINS], total: Sums, best: &mut Option<Split>) {
        let Shape {
            leaf_rows, lambda, ..
        } = self.shape;
        let [all_pull, all_weight, all_rows, _] = total.to_array();
        let unsplit = all_pull * all_pull / (all_weight + lambda);
        // Gains within rounding error of the node's own value are no gain.
        let mut bar = unsplit + best.map_or(unsplit * 1e-6 + 1e-9, |best| best.gain);
        let mut left = Sums::ZERO;
        for (bin, &own) in column[..self.data.edges[feature].len()].iter().enumerate() {
            left += own;
            let [pull, weight, rows, _] = left.to_array();
            if all_rows - rows < leaf_rows {
                break;
            }
            let (near, far) = (
                weight.max(0.0) + lambda,
                (all_weight - weight).max(0.0) + lambda,
            );
            let scaled = pull * pull * far + (all_pull - pull) * (all_pull - pull) * near;
            if scaled > bar * near * far && rows >= leaf_rows && own.to_array()[2] > 0.0 {
                bar = scaled / (near * far);
                *best = Some(Split {
                    gain: bar - unsplit,
                    feature,
                    bin,
                });
            }
        }
    }

    fn open(
        &mut self,
        span: Range<usize>,
        depth: usize,
        histogram: Option<Histogram>,
        rng: &mut Rng,
    ) -> Leaf {
        let total_of =
            |column: &[Sums; BINS]| column.iter().fold(Sums::ZERO, |sum, &bin| sum + bin);
        let mut leaf = Leaf {
            span: span.clone(),
            depth,
            split: None,
            histogram: None,
        };
        if depth >= self.shape.depth || span.len() < 2 {
            return leaf;
        }
        if self.shape.features >= self.data.width {
            let histogram = histogram.unwrap_or_else(|| self.count_all(span.clone()));
            let total = total_of(&histogram[0]);
            histogram
                .iter()
                .enumerate()
                .for_each(|(feature, column)| self.scan(feature, column, total, &mut leaf.split));
            leaf.histogram =
                (leaf.split.is_some() && span.len() >= WORTH_KEEPING).then_some(histogram);
            return leaf;
        }
        let total = self.rows[span.clone()]
            .iter()
            .fold(Sums::ZERO, |sum, &row| sum + self.sums[row as usize]);
        let [pull, weight, rows, _] = total.to_array();
        if pull == 0.0 || pull == weight || rows < 2.0 * self.shape.leaf_rows {
            return leaf;
        }
        // Features beyond the quota are tried only while none has given a split.
        self.features.shuffle(rng);
        for (tried, &feature) in self.features.iter().enumerate() {
            if tried >= self.shape.features && leaf.split.is_some() {
                break;
            }
            self.scan(
                feature,
                &self.count_one(span.clone(), feature),
                total,
                &mut leaf.split,
            );
        }
        leaf
    }

    /// Moves the rows that go left to the front of `span`, and returns where the others start.
    fn partition(&mut self, span: Range<usize>, split: Split) -> usize {
        let (rows, width) = (&mut self.rows[span.clone()], self.data.width);
        self.scratch.resize(self.scratch.len().max(rows.len()), 0);
        let mut left = 0;
        for at in 0..rows.len() {
            let row = rows[at];
            (rows[left], self.scratch[at - left]) = (row, row);
            left += usize::from(
                usize::from(self.data.bins[row as usize * width + split.feature]) <= split.bin,
            );
        }
        let right = rows.len() - left;
        rows[left..].copy_from_slice(&self.scratch[..right]);
        span.start + left
    }

    /// Grows a tree on `rows` and `sums`, with leaf values times `scale`. Tells `placed` each
    /// leaf's rows and value.
    pub fn grow(&mut self, scale: f64, rng: &mut Rng, mut placed: impl FnMut(&[u32], f32)) -> Tree {
        let mut nodes = vec![Node::leaf(0)];
        let mut leaves = vec![self.open(0..self.rows.len(), 0, None, rng)];
        // Gains are positive, so their bits order as they do.
        let priority =
            |leaf: &Leaf, node: usize| leaf.split.map(|split| (split.gain.to_bits(), node));
        let mut waiting: BinaryHeap<(u32, usize)> = priority(&leaves[0], 0).into_iter().collect();
        while let Some((_, node)) = waiting
            .pop()
            .filter(|_| nodes.len() + 1 < 2 * self.shape.most_leaves)
        {
            let Leaf {
                ref span,
                depth,
                split: Some(split),
                ..
            } = leaves[node]
            else {
                continue;
            };
            let (span, middle) = (span.clone(), self.partition(span.clone(), split));
            let spans = [span.start..middle, middle..span.end];
            self.gains[split.feature] += f64::from(split.gain);
            let threshold = self.data.edges[split.feature][split.bin];
            nodes[node] = Node {
                threshold,
                feature: split.feature as u32,
                left: nodes.len() as u32,
                value: 0.0,
            };

            let is_last = nodes.len() + 3 >= 2 * self.shape.most_leaves;
            let depth = if is_last { usize::MAX } else { depth + 1 };
            let mut histograms = [None, None];
            if let Some(mut larger) = leaves[node]
                .histogram
                .take()
                .filter(|_| depth < self.shape.depth)
            {
                let side = usize::from(spans[1].len() < spans[0].len());
                let smaller = self.count_all(spans[side].clone());
                larger
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(smaller.as_flattened())
                    .for_each(|(all, &part)| *all -= part);
                (histograms[side], histograms[1 - side]) = (Some(smaller), Some(larger));
            }
            for (span, histogram) in spans.into_iter().zip(histograms) {
                leaves.push(self.open(span, depth, histogram, rng));
                waiting.extend(priority(&leaves[nodes.len()], nodes.len()));
                nodes.push(Node::leaf(nodes.len()));
            }
        }
        for (index, node) in nodes
            .iter_mut()
            .enumerate()
            .filter(|(index, node)| node.left as usize == *index)
        {
            let rows = &self.rows[leaves[index].span.clone()];
            let [pull, weight, ..] = rows
                .iter()
                .fold(Sums::ZERO, |sum, &row| sum + self.sums[row as usize])
                .to_array();
            node.value = pull / (weight + self.shape.lambda) * scale as f32;
            placed(rows, node.value);
        }
        Tree { nodes }
    }
}
