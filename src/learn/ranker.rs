//! A small neural network that picks one row out of a group, trained on softmax loss.
//!
//! A group's rows share a context, which costs nothing for each row. Inputs should be of order 1,
//! and those that are 0 are skipped.

use super::classifier::Arrays;
use super::lanes::{LANES, Lanes};
use crate::error::Result;
use crate::progress::Progress;
use crate::random::Rng;
use crate::vectors::splat;
use rand::RngExt;
use rand::seq::SliceRandom;
use std::ops::Range;
use wide::f32x4;

/// The first layer's units. The second has [`LANES`].
const UNITS: usize = 2 * LANES;
type Layer = [Lanes; 2];

const GROUPS_PER_STEP: usize = 8;
/// Training passes over the groups until it has seen about this many, within these bounds.
const GROUPS_SEEN: usize = 200_000;
const FEWEST_PASSES: usize = 2;
const MOST_PASSES: usize = 8;
/// Adam's settings. The rate falls to 0 in a straight line.
const RATE: f32 = 0.006;
const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.99;
const STEADYING: f32 = 1e-6;
/// Over the whole of training, an unused weight shrinks by a factor of e to this power.
const SHRINKAGE: f32 = 1.5;
/// A row whose chance is nearer than this to its label has nothing to teach.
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
        steps
            .iter()
            .map(|&steps| f32::from(steps) * PRECISION)
            .collect()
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

#[derive(Clone)]
pub struct Ranker {
    context_width: usize,
    /// For each input of the context, then each of a row, then the bias.
    first: Vec<Layer>,
    /// For each unit of the first layer, then the bias, then the weights of the output.
    second: Vec<Lanes>,
}

/// The first layer's sums for a context.
#[derive(Clone, Copy)]
pub struct Start(Layer);

/// What both layers made of a row.
struct Activity {
    first: Layer,
    second: Lanes,
    margin: f32,
}

#[inline(always)]
fn weigh([mut low, mut high]: Layer, weights: &[Layer], inputs: &[f32]) -> Layer {
    for (weights, &input) in weights.iter().zip(inputs) {
        if input != 0.0 {
            low = low.plus(&weights[0], input);
            high = high.plus(&weights[1], input);
        }
    }
    [low, high]
}

fn blame(gradients: &mut [Layer], errors: &Layer, inputs: &[f32]) {
    for ([low, high], &input) in gradients.iter_mut().zip(inputs) {
        if input != 0.0 {
            *low = low.plus(&errors[0], input);
            *high = high.plus(&errors[1], input);
        }
    }
}

impl Ranker {
    fn zeros(context_width: usize, width: usize) -> Self {
        Self {
            context_width,
            first: vec![[Lanes::ZERO; 2]; context_width + width + 1],
            second: vec![Lanes::ZERO; UNITS + 2],
        }
    }

    fn parameters(&mut self) -> [&mut [f32]; 2] {
        [
            bytemuck::cast_slice_mut(&mut self.first),
            bytemuck::cast_slice_mut(&mut self.second),
        ]
    }

    fn random(groups: &Groups, rng: &mut Rng) -> Self {
        /// Keeps each layer's sums of order 1.
        const SPREAD: f32 = 0.25;
        let mut ranker = Self::zeros(groups.context_width, groups.width);
        for weight in ranker.parameters().into_iter().flatten() {
            *weight = SPREAD * (2.0 * rng.random::<f32>() - 1.0);
        }
        // An input that training never shows must not count later.
        for input in (0..groups.context_width + groups.width).filter(|&input| !groups.shows(input))
        {
            ranker.first[input] = [Lanes::ZERO; 2];
        }
        ranker
    }

    /// Whether an input, counted from the context's first, makes any difference.
    pub fn uses(&self, input: usize) -> bool {
        let weights: [f32; UNITS] = bytemuck::cast(self.first[input]);
        weights != [0.0; UNITS]
    }

    pub fn start(&self, context: &[f32]) -> Start {
        let bias = self.first[self.first.len() - 1];
        Start(weigh(bias, &self.first, context))
    }

    #[inline(always)]
    fn run(&self, start: &Start, row: &[f32]) -> Activity {
        let [low, high] = weigh(start.0, &self.first[self.context_width..], row);
        let first = [low.rectified(), high.rectified()];
        let units: &[f32; UNITS] = bytemuck::cast_ref(&first);
        let mut second = self.second[UNITS];
        for (weights, &unit) in self.second.iter().zip(units) {
            second = second.plus(weights, unit);
        }
        let second = second.rectified();
        Activity {
            margin: second.dot(&self.second[UNITS + 1]),
            first,
            second,
        }
    }

    /// The logarithm of a row's odds against the others of its group, up to a constant.
    pub fn margin(&self, start: &Start, row: &[f32]) -> f32 {
        self.run(start, row).margin
    }

    /// Adds a row's part of the gradient, and returns the errors of its first layer.
    fn propagate(&self, activity: &Activity, error: f32, gradient: &mut Self) -> Layer {
        let second_errors = Lanes::ZERO
            .plus(&self.second[UNITS + 1], error)
            .where_active(&activity.second);
        gradient.second[UNITS + 1] = gradient.second[UNITS + 1].plus(&activity.second, error);
        gradient.second[UNITS] = gradient.second[UNITS].plus(&second_errors, 1.0);
        let units: &[f32; UNITS] = bytemuck::cast_ref(&activity.first);
        let mut errors = [0.0; UNITS];
        for (at, &unit) in units.iter().enumerate() {
            if unit > 0.0 {
                gradient.second[at] = gradient.second[at].plus(&second_errors, unit);
                errors[at] = self.second[at].dot(&second_errors);
            }
        }
        bytemuck::cast(errors)
    }

    /// Adds a group's gradient, and returns its loss. An engine optimises a function only between
    /// calls, so this must not be inlined into one that is called once.
    #[inline(never)]
    fn learn_group(&self, groups: &Groups, group: usize, gradient: &mut Self) -> f32 {
        let span = groups.spans[group].clone();
        let start = self.start(groups.context(group));
        let mut activities = Vec::with_capacity(span.len());
        let mut highest = f32::NEG_INFINITY;
        let rows = groups.rows_of(group);
        for (row, offset) in rows.chunks_exact(groups.width).zip(&groups.offsets[span]) {
            let mut activity = self.run(&start, row);
            activity.margin += offset;
            highest = highest.max(activity.margin);
            activities.push(activity);
        }
        let odds: Vec<f32> = activities
            .iter()
            .map(|activity| libm::expf(activity.margin - highest))
            .collect();
        let total: f32 = odds.iter().sum();

        // The errors that are used must add up to 0, or all margins would drift together without end.
        let mut shared = [Lanes::ZERO; 2];
        let mut rivals = 0.0;
        for (at, row) in rows.chunks_exact(groups.width).enumerate().rev() {
            let error = if at == 0 { -rivals } else { odds[at] / total };
            if error.abs() >= SETTLED {
                rivals += error;
                let errors = self.propagate(&activities[at], error, gradient);
                let own = &mut gradient.first[self.context_width..];
                blame(own, &errors, row);
                shared = weigh(shared, &[errors], &[1.0]);
            }
        }
        blame(&mut gradient.first, &shared, groups.context(group));
        blame(&mut gradient.first[self.first.len() - 1..], &shared, &[1.0]);
        libm::logf(total) + highest - activities[0].margin
    }

    /// The ranker, and its mean loss in each pass. There must be a group.
    pub fn train(groups: &Groups, rng: &mut Rng, progress: &Progress) -> Result<(Self, Vec<f64>)> {
        let count = groups.spans.len();
        let passes = (GROUPS_SEEN / count).clamp(FEWEST_PASSES, MOST_PASSES);
        let steps = passes * count.div_ceil(GROUPS_PER_STEP);
        let mut ranker = Self::random(groups, rng);
        let mut adam = Adam::new(Self::zeros(groups.context_width, groups.width), steps);
        let mut order: Vec<u32> = (0..count as u32).collect();
        let mut losses = Vec::new();
        for _ in 0..passes {
            order.shuffle(rng);
            let mut loss = 0.0;
            for batch in order.chunks(GROUPS_PER_STEP) {
                progress.report(adam.step, steps)?;
                for &group in batch {
                    loss +=
                        f64::from(ranker.learn_group(groups, group as usize, &mut adam.gradient));
                }
                adam.advance(&mut ranker);
            }
            losses.push(loss / count as f64);
        }
        Ok((ranker, losses))
    }

    /// Writes the weights of these `inputs` alone.
    pub fn save(&self, inputs: &[usize], arrays: &mut Arrays) {
        let bias = self.first.len() - 1;
        let first: Vec<Layer> = inputs
            .iter()
            .chain([&bias])
            .map(|&input| self.first[input])
            .collect();
        arrays.put_singles("firstLayer", bytemuck::cast_slice(&first));
        arrays.put_singles("secondLayer", bytemuck::cast_slice(&self.second));
    }

    /// Reads what [`Self::save`] wrote. Other inputs get no weight.
    pub fn load(
        arrays: &Arrays,
        inputs: &[usize],
        context_width: usize,
        width: usize,
    ) -> Option<Self> {
        let first = arrays.singles_of("firstLayer", (inputs.len() + 1) * UNITS)?;
        let second = arrays.singles_of("secondLayer", (UNITS + 2) * LANES)?;
        let mut ranker = Self::zeros(context_width, width);
        let bias = context_width + width;
        for (&input, weights) in inputs
            .iter()
            .chain([&bias])
            .zip(first.as_chunks::<UNITS>().0)
        {
            ranker.first[input] = bytemuck::cast(*weights);
        }
        ranker.parameters()[1].copy_from_slice(&second);
        Some(ranker)
    }
}

/// Kingma and Ba's optimiser, with weight decay. Each field is shaped like the ranker.
struct Adam {
    gradient: Ranker,
    mean: Ranker,
    square: Ranker,
    step: usize,
    steps: usize,
}

impl Adam {
    fn new(zeros: Ranker, steps: usize) -> Self {
        Self {
            gradient: zeros.clone(),
            mean: zeros.clone(),
            square: zeros,
            step: 0,
            steps,
        }
    }

    /// Takes a step against the gradient, and clears it.
    #[inline(never)]
    fn advance(&mut self, ranker: &mut Ranker) {
        let left = 1.0 - self.step as f32 / self.steps as f32;
        self.step += 1;
        let filled = |memory: f32| 1.0 - libm::powf(memory, self.step as f32);
        let rate = RATE * left * filled(MEMORY).sqrt() / filled(MOMENTUM);
        let kept = 1.0 - 2.0 * SHRINKAGE * left / self.steps as f32;
        for layer in 0..2 {
            let [weights, gradients, means, squares] = [
                &mut *ranker,
                &mut self.gradient,
                &mut self.mean,
                &mut self.square,
            ]
            .map(|shaped| {
                let [first, second] = shaped.parameters();
                bytemuck::cast_slice_mut::<f32, f32x4>(if layer == 0 { first } else { second })
            });
            for at in 0..weights.len() {
                let gradient = std::mem::take(&mut gradients[at]);
                // The constants keep idle moments from decaying into slow, subnormal numbers.
                let mean = means[at] * splat(MOMENTUM) + gradient * splat(1.0 - MOMENTUM);
                means[at] = (mean + splat(STEADYING)) - splat(STEADYING);
                let square =
                    squares[at] * splat(MEMORY) + gradient * gradient * splat(1.0 - MEMORY);
                squares[at] = square + splat(STEADYING * STEADYING);
                weights[at] =
                    weights[at] * splat(kept) - means[at] * splat(rate) / squares[at].sqrt();
            }
        }
    }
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
    let (ranker, _) = Ranker::train(&groups, rng, &Progress::default()).unwrap();
    let lead = |context: f32| {
        let start = ranker.start(&[context]);
        ranker.margin(&start, &left) - ranker.margin(&start, &right)
    };
    assert!(lead(0.0) > 2.0 && lead(1.0) < -2.0);
    assert!(ranker.uses(2) && !ranker.uses(3));
}
