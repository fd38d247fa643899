//! Trains a network to pick one row out of a group, on softmax loss.

use super::net::{Activations, Net, Optimiser, Schedule, Strided};
use crate::error::Result;
use crate::progress::Progress;
use crate::random::Rng;
use crate::vectors::splat;
use rand::seq::SliceRandom;
use std::ops::Range;
use wide::i32x4;

const GROUPS_PER_STEP: usize = 8;
/// Training passes over the groups until it has seen about this many, within these bounds.
const GROUPS_SEEN: usize = 200_000;
const FEWEST_PASSES: usize = 2;
const MOST_PASSES: usize = 8;
const RATE: f32 = 0.006;
const WEIGHT_DECAY: f32 = 1.5;
/// A row whose chance is nearer than this to its label is left out of the gradient.
const SETTLED: f32 = 1e-3;
const PRECISION: f32 = 1.0 / 64.0;

/// Groups of rows to learn from. The first row of each is the one that was picked.
#[derive(Default)]
pub struct Groups {
    pub context_width: usize,
    pub width: usize,
    pub contexts: Vec<f32>,
    /// In steps of [`PRECISION`], so that many fit in memory.
    pub rows: Vec<u8>,
    /// For each row, minus the logarithm of its chance of being sampled.
    pub offsets: Vec<f32>,
    pub spans: Vec<Range<usize>>,
}

impl Groups {
    fn context(&self, group: usize) -> &[f32] {
        &self.contexts[group * self.context_width..][..self.context_width]
    }

    /// Values must lie from 0 to 4.
    pub fn push_row(&mut self, row: &[f32], offset: f32) {
        self.rows
            .extend(row.iter().map(|value| (value / PRECISION + 0.5) as u8));
        self.offsets.push(offset);
    }

    fn rows_of(&self, group: usize) -> Vec<f32> {
        let span = &self.spans[group];
        let steps = &self.rows[span.start * self.width..span.end * self.width];
        let mut values = vec![0.0; steps.len()];
        let (fours, rest) = values.as_chunks_mut::<4>();
        let (step_fours, step_rest) = steps.as_chunks::<4>();
        for (four, &[a, b, c, d]) in fours.iter_mut().zip(step_fours) {
            let steps = i32x4::new([a.into(), b.into(), c.into(), d.into()]);
            *four = (steps.round_float() * splat(PRECISION)).to_array();
        }
        for (value, &steps) in rest.iter_mut().zip(step_rest) {
            *value = f32::from(steps) * PRECISION;
        }
        values
    }

    /// Whether an input, counted from the context's first, is ever other than 0.
    fn shows(&self, input: usize) -> bool {
        match input.checked_sub(self.context_width) {
            Some(column) => self.rows[column..]
                .iter()
                .step_by(self.width)
                .any(|&steps| steps > 0),
            None => self.contexts[input..]
                .iter()
                .step_by(self.context_width)
                .any(|&value| value > 0.0),
        }
    }
}

/// Adds a group's gradient, and returns its loss. A WebAssembly engine optimises a function only between
/// calls, so this must not be inlined into one that is called once.
#[inline(never)]
fn learn_group(
    net: &Net,
    groups: &Groups,
    group: usize,
    batch: &mut Activations,
    gradient: &mut Net,
) -> f32 {
    let (span, width) = (groups.spans[group].clone(), groups.width);
    let start = net.start(groups.context(group));
    let mut rows = groups.rows_of(group);
    net.run(&start, Strided::row(&rows), width, span.len(), batch);
    let mut highest = f32::NEG_INFINITY;
    for (margin, offset) in batch.margins.iter_mut().zip(&groups.offsets[span]) {
        *margin += offset;
        highest = highest.max(*margin);
    }
    let odds = |margin: &f32| libm::expf(margin - highest);
    let odds: Vec<f32> = batch.margins.iter().map(odds).collect();
    let total: f32 = odds.iter().sum();

    // The errors that are used must add up to 0, or all margins would drift together without end.
    let mut used_rows = Vec::with_capacity(odds.len());
    let mut errors = Vec::with_capacity(odds.len());
    used_rows.push(0);
    errors.push(0.0);
    for (row, odds) in odds.iter().enumerate().skip(1) {
        if odds / total >= SETTLED {
            rows.copy_within(row * width..(row + 1) * width, used_rows.len() * width);
            used_rows.push(row);
            errors.push(odds / total);
            errors[0] -= odds / total;
        }
    }
    if used_rows.len() > 1 {
        batch.keep(&used_rows);
        net.learn(groups.context(group), &rows, batch, &errors, gradient);
    }
    libm::logf(total) + highest - batch.margins[0]
}

/// The ranker, and its mean loss in each pass. There must be a group.
pub fn train(groups: &Groups, rng: &mut Rng, progress: &Progress) -> Result<(Net, Vec<f64>)> {
    let count = groups.spans.len();
    let passes = (GROUPS_SEEN / count).clamp(FEWEST_PASSES, MOST_PASSES);
    let steps = passes * count.div_ceil(GROUPS_PER_STEP);
    let mut ranker = Net::random(
        groups.context_width,
        groups.width,
        &|input| groups.shows(input),
        rng,
    );
    let mut optimiser = Optimiser::new(
        &ranker,
        Schedule {
            steps,
            rate: RATE,
            weight_decay: WEIGHT_DECAY,
        },
    );
    let mut order: Vec<u32> = (0..count as u32).collect();
    let mut losses = Vec::new();
    let mut scratch = Activations::default();
    for _ in 0..passes {
        order.shuffle(rng);
        let mut loss = 0.0;
        for batch in order.chunks(GROUPS_PER_STEP) {
            progress.report(optimiser.step, steps)?;
            ranker.begin_step(&mut scratch);
            for &group in batch {
                loss += f64::from(learn_group(
                    &ranker,
                    groups,
                    group as usize,
                    &mut scratch,
                    &mut optimiser.gradient,
                ));
            }
            optimiser.advance(&mut ranker);
        }
        losses.push(loss / count as f64);
    }
    Ok((ranker, losses))
}

#[test]
fn the_context_decides_which_input_counts() {
    let rng = &mut crate::random::stream(1, "test");
    let mut groups = Groups {
        context_width: 1,
        width: 3,
        ..Groups::default()
    };
    let (left, right) = ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    for group in 0..1000 {
        let rows = if group % 2 == 0 {
            [left, right]
        } else {
            [right, left]
        };
        groups.contexts.push((group % 2) as f32);
        for row in rows {
            groups.push_row(&row, 0.0);
        }
        groups.spans.push(2 * group..2 * group + 2);
    }
    let (ranker, _) = train(&groups, rng, &Progress::default()).unwrap();
    let lead = |context: f32| {
        let start = ranker.start(&[context]);
        ranker.margin(&start, &left) - ranker.margin(&start, &right)
    };
    assert!(lead(0.0) > 2.0 && lead(1.0) < -2.0);
    assert!(ranker.uses(2) && !ranker.uses(3));
}
