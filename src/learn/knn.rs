//! k nearest neighbours among standardised rows, found exactly in a k-d tree.
//! Equal rows are stored once with their counts, so ties among them do not depend on order.

use super::classifier::{Arrays, Classifier, FLOOR, Trained};
use super::samples::Samples;
use super::scale::{Scaler, moments};
use crate::sort::Arrange;
use crate::vectors::splat;
use wide::{CmpLt, f32x4};

/// Points in a leaf, which are stored by column, four to a vector.
const LEAF: usize = 16;

/// The largest k that the catalogue offers.
const MOST_VOTERS: f64 = 1000.0;

enum KdNode {
    /// The left child follows its parent.
    Split {
        column: usize,
        at: f32,
        right: usize,
    },
    Leaf(usize),
}

#[derive(Clone, Copy, Default)]
struct Votes {
    rows: f32,
    positives: f32,
}

/// A standardised row, with the votes of all the rows equal to it.
struct VotingRow<'a> {
    row: &'a [f32],
    votes: Votes,
}

#[derive(Clone, Copy)]
struct Found {
    /// Squared.
    distance: f32,
    votes: Votes,
}

pub struct Neighbours {
    scaler: Scaler,
    /// The distinct standardised rows, one after another, and their votes. The rest derives from them.
    points: Vec<f32>,
    point_votes: Vec<Votes>,
    k: f32,
    nodes: Vec<KdNode>,
    /// Per leaf, per group of four points, one vector per column. Spare places are infinitely far.
    blocks: Vec<f32x4>,
    /// `LEAF` per leaf.
    votes: Vec<Votes>,
}

/// The nearest points so far, nearest first: just enough of them to hold k rows.
struct Query<'a> {
    row: &'a [f32],
    nearest: Vec<Found>,
    /// The rows that `nearest` stands for.
    held: f32,
    /// Only a point nearer than this squared distance can change the vote.
    reach: f32,
    /// Per column, how far the row lies outside the cell being searched.
    outside: Vec<f32>,
}

impl Query<'_> {
    #[inline]
    fn offer(&mut self, distance: f32, votes: Votes, k: f32) {
        let mut place = self.nearest.len();
        self.nearest.push(Found { distance, votes });
        while place > 0 && self.nearest[place - 1].distance > distance {
            self.nearest.swap(place, place - 1);
            place -= 1;
        }
        self.held += votes.rows;
        while self.held >= k
            && let Some(farthest) = self.nearest.last()
        {
            self.reach = farthest.distance;
            if self.held - farthest.votes.rows < k {
                break;
            }
            self.held -= farthest.votes.rows;
            self.nearest.pop();
        }
    }

    /// The share of links among the k nearest rows.
    fn share(&self, k: f32) -> f32 {
        // The farthest point counts only for the rows needed to make k.
        let spare = self.nearest.last().map_or(0.0, |Found { votes, .. }| {
            (self.held - k) * votes.positives / votes.rows
        });
        let positives: f32 = self.nearest.iter().map(|found| found.votes.positives).sum();
        (positives - spare) / k
    }
}

fn widest_column(points: &[VotingRow], width: usize) -> usize {
    let moments = moments(points.iter().map(|point| point.row), width);
    let variances: Vec<f64> = moments.iter().map(|&(_, variance)| variance).collect();
    (0..width)
        .max_by(|&a, &b| variances[a].total_cmp(&variances[b]))
        .unwrap_or(0)
}

impl Neighbours {
    fn new(scaler: Scaler, k: f32, points: Vec<f32>, point_votes: Vec<Votes>) -> Self {
        let rows = points.chunks_exact(scaler.width());
        let mut voters: Vec<VotingRow> = rows
            .zip(&point_votes)
            .map(|(row, &votes)| VotingRow { row, votes })
            .collect();
        let mut tree = Self {
            scaler,
            k,
            points: Vec::new(),
            point_votes,
            nodes: Vec::new(),
            blocks: Vec::new(),
            votes: Vec::new(),
        };
        tree.build(&mut voters);
        Self { points, ..tree }
    }

    pub fn load(arrays: &Arrays, width: usize) -> Option<Self> {
        let [k] = arrays.fixed("k")?;
        let rows = arrays.singles("rows")?;
        let positives = arrays.singles_of("positives", rows.len())?;
        let points = arrays.singles_of("points", rows.len().checked_mul(width)?)?;
        let is_sound = (1.0..=MOST_VOTERS).contains(&k)
            && !rows.is_empty()
            && rows.iter().all(|&count| count >= 1.0);
        let votes = rows
            .into_iter()
            .zip(positives)
            .map(|(rows, positives)| Votes { rows, positives });
        let scaler = Scaler::load(arrays, width).filter(|_| is_sound)?;
        Some(Self::new(scaler, k as f32, points, votes.collect()))
    }

    fn add_leaf(&mut self, points: &[VotingRow]) {
        self.nodes.push(KdNode::Leaf(self.votes.len() / LEAF));
        for place in 0..LEAF {
            let votes = points.get(place).map(|point| point.votes);
            self.votes.push(votes.unwrap_or_default());
        }
        for first in (0..LEAF).step_by(4) {
            for column in 0..self.scaler.width() {
                let value = |lane: usize| {
                    points
                        .get(first + lane)
                        .map_or(f32::INFINITY, |point| point.row[column])
                };
                self.blocks.push(f32x4::from([0, 1, 2, 3].map(value)));
            }
        }
    }

    fn build(&mut self, points: &mut [VotingRow]) {
        if points.len() <= LEAF {
            return self.add_leaf(points);
        }
        let column = widest_column(points, self.scaler.width());
        points.arrange_by(|a, b| a.row[column].total_cmp(&b.row[column]));
        // Near the middle, but so that the leaves on the left are full.
        let (left, right) = points.split_at_mut(points.len().div_ceil(2 * LEAF) * LEAF);
        let at = right[0].row[column];
        // The parent holds its place until it is known where its right child starts.
        let parent = self.nodes.len();
        self.nodes.push(KdNode::Leaf(0));
        self.build(left);
        self.nodes[parent] = KdNode::Split {
            column,
            at,
            right: self.nodes.len(),
        };
        self.build(right);
    }

    /// `floor` is the squared distance from the row to this node's cell.
    fn search(&self, node: usize, floor: f32, query: &mut Query) {
        match self.nodes[node] {
            KdNode::Split { column, at, right } => {
                let gap = query.row[column] - at;
                let (near, far) = if gap < 0.0 {
                    (node + 1, right)
                } else {
                    (right, node + 1)
                };
                self.search(near, floor, query);
                let before = query.outside[column];
                let floor = floor - before * before + gap * gap;
                if floor < query.reach {
                    query.outside[column] = gap;
                    self.search(far, floor, query);
                    query.outside[column] = before;
                }
            }
            KdNode::Leaf(leaf) => {
                let width = query.row.len();
                for group in leaf * LEAF / 4..(leaf + 1) * LEAF / 4 {
                    let mut distances = f32x4::ZERO;
                    for (&points, &own) in self.blocks[group * width..(group + 1) * width]
                        .iter()
                        .zip(query.row)
                    {
                        let offsets = points - splat(own);
                        distances += offsets * offsets;
                    }
                    if distances.cmp_lt(splat(query.reach)).any() {
                        for (lane, distance) in distances.to_array().into_iter().enumerate() {
                            if distance < query.reach {
                                query.offer(distance, self.votes[group * 4 + lane], self.k);
                            }
                        }
                    }
                }
            }
        }
    }
}

pub fn train(samples: &Samples, k: usize) -> Trained {
    let scaler = Scaler::fit(samples);
    let values = scaler.apply(&samples.values);
    let point = |(row, &label)| VotingRow {
        row,
        votes: Votes {
            rows: 1.0,
            positives: f32::from(u8::from(label)),
        },
    };
    let rows = values.chunks_exact(samples.width);
    let mut points: Vec<VotingRow> = rows.zip(&samples.labels).map(point).collect();
    points.arrange_by(|a, b| {
        a.row
            .partial_cmp(b.row)
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    points.dedup_by(|later, kept| {
        let same = later.row == kept.row;
        if same {
            kept.votes.rows += later.votes.rows;
            kept.votes.positives += later.votes.positives;
        }
        same
    });
    let distinct = points.iter().flat_map(|point| point.row).copied().collect();
    let votes = points.iter().map(|point| point.votes).collect();
    let model = Neighbours::new(scaler, k.min(samples.len()) as f32, distinct, votes);
    Trained::new(model, Vec::new())
}

impl Classifier for Neighbours {
    fn save(&self, arrays: &mut Arrays) -> &'static str {
        let counts = |count: fn(&Votes) -> f32| {
            self.point_votes
                .iter()
                .map(|votes| count(votes) as i32)
                .collect()
        };
        self.scaler.save(arrays);
        arrays.put_singles("k", &[self.k]);
        arrays.put_singles("points", &self.points);
        arrays.put_whole("rows", counts(|votes| votes.rows));
        arrays.put_whole("positives", counts(|votes| votes.positives));
        "neighbours"
    }

    fn score(&self, rows: &[f32], scores: &mut Vec<f64>) {
        let rows = self.scaler.apply(rows);
        let width = self.scaler.width();
        let mut query = Query {
            row: &[],
            nearest: Vec::new(),
            held: 0.0,
            reach: 0.0,
            outside: vec![0.0; width],
        };
        for row in rows.chunks_exact(width) {
            query.row = row;
            query.held = 0.0;
            query.reach = f32::INFINITY;
            query.nearest.clear();
            self.search(0, 0.0, &mut query);
            scores.push(f64::from(query.share(self.k)).clamp(FLOOR, 1.0));
        }
    }

    fn work(&self) -> f64 {
        /// A search is taken to cost as much as finding this many more neighbours.
        const OVERHEAD: f64 = 20.0;
        /// Steps for each neighbour and column.
        const PER_VALUE: f64 = 3.0;
        (self.k as f64 + OVERHEAD) * PER_VALUE * self.scaler.width() as f64
    }
}
