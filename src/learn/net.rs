//! A small neural network with one output: two layers of rectified units, trained by Adam.
//!
//! Inputs should be of order 1, and those that are 0 are skipped. Rows may share a context, which
//! then costs nothing for each of them.

use super::classifier::Arrays;
use super::lanes::{LANES, Lanes};
use crate::random::Rng;
use crate::vectors::splat;
use rand::RngExt;
use wide::f32x4;

/// The first layer's units. The second has [`LANES`].
const UNITS: usize = 2 * LANES;
type Layer = [Lanes; 2];

/// How much of Adam's two moments is left after a step.
const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.99;
const STEADYING: f32 = 1e-6;

#[derive(Clone)]
pub struct Net {
    context_width: usize,
    /// For each input of the context, then each of a row, then the bias.
    first: Vec<Layer>,
    /// For each unit of the first layer, then the bias, then the weights of the output.
    second: Vec<Lanes>,
}

/// The first layer's sums for a context.
#[derive(Clone, Copy)]
pub struct Start(Layer);

impl Start {
    pub(super) const ZERO: Self = Self([Lanes::ZERO; 2]);
}

/// What both layers made of a row.
pub(super) struct Activity {
    first: Layer,
    second: Lanes,
    pub margin: f32,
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

impl Net {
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

    /// Only the inputs for which `is_shown` holds get a weight: others must not count later either.
    pub(super) fn random(
        context_width: usize,
        width: usize,
        is_shown: &dyn Fn(usize) -> bool,
        rng: &mut Rng,
    ) -> Self {
        /// Keeps each layer's sums of order 1.
        const SPREAD: f32 = 0.25;
        let mut net = Self::zeros(context_width, width);
        for weight in net.parameters().into_iter().flatten() {
            *weight = SPREAD * (2.0 * rng.random::<f32>() - 1.0);
        }
        for input in (0..context_width + width).filter(|&input| !is_shown(input)) {
            net.first[input] = [Lanes::ZERO; 2];
        }
        net
    }

    /// The same with an output of 0 for every row.
    pub(super) fn silenced(mut self) -> Self {
        self.second[UNITS + 1] = Lanes::ZERO;
        self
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
    pub(super) fn run(&self, start: &Start, row: &[f32]) -> Activity {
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

    /// Adds the gradient of a row whose margin is too high by `error`, and its first layer's errors to `shared`.
    pub(super) fn learn_row(
        &self,
        row: &[f32],
        activity: &Activity,
        error: f32,
        shared: &mut Start,
        gradient: &mut Self,
    ) {
        let errors = self.propagate(activity, error, gradient);
        blame(&mut gradient.first[self.context_width..], &errors, row);
        shared.0 = weigh(shared.0, &[errors], &[1.0]);
    }

    /// Adds the gradient of what some rows share: their context, and the bias.
    pub(super) fn learn_context(context: &[f32], shared: &Start, gradient: &mut Self) {
        let bias = gradient.first.len() - 1;
        blame(&mut gradient.first, &shared.0, context);
        blame(&mut gradient.first[bias..], &shared.0, &[1.0]);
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
        let mut net = Self::zeros(context_width, width);
        let bias = context_width + width;
        for (&input, weights) in inputs
            .iter()
            .chain([&bias])
            .zip(first.as_chunks::<UNITS>().0)
        {
            net.first[input] = bytemuck::cast(*weights);
        }
        net.parameters()[1].copy_from_slice(&second);
        Some(net)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Schedule {
    pub steps: usize,
    /// At the first step. It falls to 0 in a straight line.
    pub rate: f32,
    /// Over all steps, an unused weight shrinks by a factor of e to this power.
    pub shrinkage: f32,
}

/// Kingma and Ba's optimiser, with weight decay. Each field is shaped like the net.
pub(super) struct Adam {
    schedule: Schedule,
    pub gradient: Net,
    mean: Net,
    square: Net,
    pub step: usize,
}

impl Adam {
    pub fn new(net: &Net, schedule: Schedule) -> Self {
        let zeros = Net::zeros(net.context_width, net.first.len() - net.context_width - 1);
        Self {
            schedule,
            gradient: zeros.clone(),
            mean: zeros.clone(),
            square: zeros,
            step: 0,
        }
    }

    /// Takes a step against the gradient, and clears it.
    #[inline(never)]
    pub fn advance(&mut self, net: &mut Net) {
        let left = 1.0 - self.step as f32 / self.schedule.steps as f32;
        self.step += 1;
        let filled = |memory: f32| 1.0 - libm::powf(memory, self.step as f32);
        let rate = self.schedule.rate * left * filled(MEMORY).sqrt() / filled(MOMENTUM);
        let kept = 1.0 - 2.0 * self.schedule.shrinkage * left / self.schedule.steps as f32;
        for layer in 0..2 {
            let [weights, gradients, means, squares] = [
                &mut *net,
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
