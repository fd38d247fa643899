//! A small neural network with one output: two layers of rectified units, trained by Adam.
//!
//! Inputs should be of order 1. A context is inputs that several rows share, and is multiplied out once.
//! Every product of matrices keeps its sums in registers, so rows are learned a batch at a time.

use super::adam::Adam;
use super::classifier::Arrays;
use super::lanes::{LANES, Lanes};
use super::whitening::Whitening;
use crate::random::Rng;

use rand::RngExt;

/// The first layer's units. The second has [`LANES`].
const UNITS: usize = 2 * LANES;
type Layer = [Lanes; 2];

/// Adam's settings. Training is only a few hundred steps, so it forgets old gradients sooner than is usual.
const BETA_2: f32 = 0.99;
const EPSILON: f32 = 1e-6;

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

/// Numbers at equal distances: a row or a column of a matrix.
#[derive(Clone, Copy)]
pub(super) struct Strided<'a> {
    pub values: &'a [f32],
    pub stride: usize,
}

impl<'a> Strided<'a> {
    pub fn row(values: &'a [f32]) -> Self {
        Self { values, stride: 1 }
    }

    pub fn column(matrix: &'a [f32], width: usize, column: usize) -> Self {
        Self {
            values: &matrix[column..],
            stride: width,
        }
    }
}

/// What both layers made of some rows.
#[derive(Default)]
pub(super) struct Activations {
    first: Vec<Layer>,
    second: Vec<Lanes>,
    pub margins: Vec<f32>,
    /// The second layer's weights, transposed for backpropagation.
    transposed: [Layer; LANES],
}

impl Activations {
    /// Leaves only some rows, which ascend.
    pub fn keep(&mut self, rows: &[usize]) {
        for (place, &row) in rows.iter().enumerate() {
            self.first[place] = self.first[row];
            self.second[place] = self.second[row];
        }
        self.first.truncate(rows.len());
        self.second.truncate(rows.len());
    }
}

const NO_SUMS: Layer = [Lanes::ZERO; 2];

/// Adds each of `weights`, times its input. Skipping zeros pays only where the branch is predictable.
#[inline(always)]
fn weighted_sum<const SKIPS_ZEROS: bool>(
    [mut low, mut high]: Layer,
    weights: &[Layer],
    inputs: Strided,
) -> Layer {
    let mut at = 0;
    for weights in weights {
        let input = inputs.values[at];
        at += inputs.stride;
        if !SKIPS_ZEROS || input != 0.0 {
            low = low.plus(&weights[0], input);
            high = high.plus(&weights[1], input);
        }
    }
    [low, high]
}

/// The same for the narrower second layer.
#[inline(always)]
fn weighted_sum_narrow(mut sums: Lanes, weights: &[Lanes], inputs: Strided) -> Lanes {
    let mut at = 0;
    for weights in weights {
        sums = sums.plus(weights, inputs.values[at]);
        at += inputs.stride;
    }
    sums
}

#[inline(always)]
fn rectified([low, high]: Layer) -> Layer {
    [low.rectified(), high.rectified()]
}

/// For each input, adds the rows' `errors` times that input. `rows` are as wide as `gradients` is long.
#[inline(never)]
fn add_gradients(gradients: &mut [Layer], errors: &[Layer], rows: &[f32]) {
    let width = gradients.len();
    for (input, gradient) in gradients.iter_mut().enumerate() {
        *gradient = weighted_sum::<false>(*gradient, errors, Strided::column(rows, width, input));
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

    /// Only the inputs for which `varies` holds get a weight: others must not count later either.
    pub(super) fn random(
        context_width: usize,
        width: usize,
        varies: &dyn Fn(usize) -> bool,
        rng: &mut Rng,
    ) -> Self {
        /// Keeps each layer's sums of order 1.
        const SPREAD: f32 = 0.25;
        let mut net = Self::zeros(context_width, width);
        for weight in net.parameters().into_iter().flatten() {
            *weight = SPREAD * (2.0 * rng.random::<f32>() - 1.0);
        }
        for input in (0..context_width + width).filter(|&input| !varies(input)) {
            net.first[input] = [Lanes::ZERO; 2];
        }
        net
    }

    /// The same net with output weights of 0, so that training starts from no correction.
    pub(super) fn with_zero_output(mut self) -> Self {
        self.second[UNITS + 1] = Lanes::ZERO;
        self
    }

    /// Folds a whitening into the first layer, so that a net trained on whitened inputs takes raw ones.
    /// The net must have no context.
    pub(super) fn with_whitening(mut self, whitening: &Whitening) -> Self {
        let width = whitening.shift.len();
        let learned = self.first[..width].to_vec();
        for (input, weights) in self.first[..width].iter_mut().enumerate() {
            *weights =
                weighted_sum::<false>(NO_SUMS, &learned, Strided::row(whitening.matrix.of(input)));
        }
        self.first[width] =
            weighted_sum::<false>(self.first[width], &learned, Strided::row(&whitening.shift));
        self
    }

    /// Whether an input, counted from the context's first, makes any difference.
    pub fn uses(&self, input: usize) -> bool {
        let weights: [f32; UNITS] = bytemuck::cast(self.first[input]);
        weights != [0.0; UNITS]
    }

    pub fn start(&self, context: &[f32]) -> Start {
        let bias = self.first[self.first.len() - 1];
        let weights = &self.first[..self.context_width];
        Start(weighted_sum::<false>(bias, weights, Strided::row(context)))
    }

    /// Where the weights of a row's inputs are in the first layer.
    fn row_inputs(&self) -> std::ops::Range<usize> {
        self.context_width..self.first.len() - 1
    }

    #[inline(always)]
    fn second_layer(&self, first: &Layer) -> Lanes {
        let units: &[f32; UNITS] = bytemuck::cast_ref(first);
        weighted_sum_narrow(
            self.second[UNITS],
            &self.second[..UNITS],
            Strided::row(units),
        )
        .rectified()
    }

    /// For one row, of which most inputs may be 0.
    pub fn margin(&self, start: &Start, row: &[f32]) -> f32 {
        let sums = weighted_sum::<true>(start.0, &self.first[self.row_inputs()], Strided::row(row));
        self.second_layer(&rectified(sums))
            .dot(&self.second[UNITS + 1])
    }

    /// Fills `batch` from `count` rows. The first is `inputs`, and each next one lies `spacing` further on.
    #[inline(never)]
    pub(super) fn run(
        &self,
        start: &Start,
        inputs: Strided,
        spacing: usize,
        count: usize,
        batch: &mut Activations,
    ) {
        let weights = &self.first[self.row_inputs()];
        batch.first.resize(count, NO_SUMS);
        for (row, first) in batch.first.iter_mut().enumerate() {
            let values = &inputs.values[row * spacing..];
            *first = rectified(weighted_sum::<false>(
                start.0,
                weights,
                Strided { values, ..inputs },
            ));
        }
        self.finish(batch);
    }

    #[inline(never)]
    fn finish(&self, batch: &mut Activations) {
        batch.second.resize(batch.first.len(), Lanes::ZERO);
        batch.margins.resize(batch.first.len(), 0.0);
        let outputs = batch.second.iter_mut().zip(&mut batch.margins);
        for (first, (second, margin)) in batch.first.iter().zip(outputs) {
            *second = self.second_layer(first);
            *margin = second.dot(&self.second[UNITS + 1]);
        }
    }

    /// Adds the gradient of the output and the second layer, and leaves the second layer's errors in `batch`.
    #[inline(never)]
    fn learn_second(&self, batch: &mut Activations, errors: &[f32], gradient: &mut Self) {
        let [units @ .., bias, output] = &mut gradient.second[..] else {
            return;
        };
        *output = weighted_sum_narrow(*output, &batch.second, Strided::row(errors));
        for (second, &error) in batch.second.iter_mut().zip(errors) {
            *second = Lanes::ZERO
                .plus(&self.second[UNITS + 1], error)
                .where_active(second);
            *bias = bias.plus(second, 1.0);
        }
        let first: &[f32] = bytemuck::cast_slice(&batch.first);
        for (unit, sums) in units.iter_mut().enumerate() {
            *sums = weighted_sum_narrow(*sums, &batch.second, Strided::column(first, UNITS, unit));
        }
    }

    /// Call this whenever the weights have changed, before [`Self::learn`].
    #[inline(never)]
    pub(super) fn begin_step(&self, batch: &mut Activations) {
        let cells: &mut [[f32; UNITS]; LANES] = bytemuck::cast_mut(&mut batch.transposed);
        for (unit, weights) in self.second[..UNITS].iter().enumerate() {
            let weights: &[f32; LANES] = bytemuck::cast_ref(weights);
            for (cells, &weight) in cells.iter_mut().zip(weights) {
                cells[unit] = weight;
            }
        }
    }

    /// Turns the first layer's activity in `batch` into its errors, and returns their sum.
    #[inline(never)]
    fn propagate(&self, batch: &mut Activations) -> Layer {
        for (first, second) in batch.first.iter_mut().zip(&batch.second) {
            let errors: &[f32; LANES] = bytemuck::cast_ref(second);
            let [low, high] =
                weighted_sum::<false>(NO_SUMS, &batch.transposed, Strided::row(errors));
            *first = [low.where_active(&first[0]), high.where_active(&first[1])];
        }
        let ones = Strided {
            values: &[1.0],
            stride: 0,
        };
        weighted_sum::<false>(NO_SUMS, &batch.first, ones)
    }

    /// Adds the gradient of the `rows` that filled `batch`, whose margins are too high by `errors`.
    pub(super) fn learn(
        &self,
        context: &[f32],
        rows: &[f32],
        batch: &mut Activations,
        errors: &[f32],
        gradient: &mut Self,
    ) {
        if errors.is_empty() {
            return;
        }
        self.learn_second(batch, errors, gradient);
        let shared = [self.propagate(batch)];
        let inputs = self.row_inputs();
        add_gradients(&mut gradient.first[..inputs.start], &shared, context);
        add_gradients(&mut gradient.first[inputs.end..], &shared, &[1.0]);
        add_gradients(&mut gradient.first[inputs], &batch.first, rows);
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
    pub weight_decay: f32,
}

/// Trains a net by Adam, with decoupled weight decay and a learning rate that falls linearly.
pub(super) struct Optimiser {
    schedule: Schedule,
    /// Shaped like the net.
    pub gradient: Net,
    /// One for each layer.
    adams: [Adam; 2],
    pub step: usize,
}

impl Optimiser {
    pub fn new(net: &Net, schedule: Schedule) -> Self {
        let mut gradient = Net::zeros(net.context_width, net.first.len() - net.context_width - 1);
        let adams = gradient
            .parameters()
            .map(|layer| Adam::new(layer.len() / 4, BETA_2, EPSILON));
        Self {
            schedule,
            gradient,
            adams,
            step: 0,
        }
    }

    /// Takes a step against the gradient, and clears it.
    pub fn advance(&mut self, net: &mut Net) {
        let Schedule {
            steps,
            rate,
            weight_decay,
        } = self.schedule;
        let left = 1.0 - self.step as f32 / steps as f32;
        self.step += 1;
        let decay = 1.0 - 2.0 * weight_decay * left / steps as f32;
        let layers = net.parameters().into_iter().zip(self.gradient.parameters());
        for (adam, (weights, gradients)) in self.adams.iter_mut().zip(layers) {
            adam.step(
                bytemuck::cast_slice_mut(weights),
                bytemuck::cast_slice_mut(gradients),
                rate * left,
                decay,
            );
        }
    }
}
