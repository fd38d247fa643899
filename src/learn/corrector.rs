//! Trains a network to correct another model's log odds, on log loss.
//!
//! Most rows are non-links that the other model already dismisses. Each pass takes such a row only
//! now and then, and weighs it up to match, so the work goes to the rows that have something to teach.

use super::logistic::into_chances;
use super::net::{Adam, Batch, Net, Schedule, Strided};
use super::whitening::Whitening;
use crate::error::Result;
use crate::progress::Progress;
use crate::random::Rng;
use crate::vectors::copy;
use rand::RngExt;
use rand::seq::SliceRandom;

// These were tuned on the benchmark's networks.
/// Training takes about this many steps, in a number of passes within the bounds.
const STEPS: usize = 700;
const FEWEST_PASSES: usize = 4;
const MOST_PASSES: usize = 12;
/// The inputs are whitened on this many rows for each of them.
const ROWS_PER_INPUT: usize = 30;
const ROWS_PER_STEP: usize = 128;
const RATE: f32 = 0.015;
const SHRINKAGE: f32 = 0.7;
/// A row whose chance is off by this much is taken in every pass…
const TELLING_ERROR: f32 = 0.15;
/// …and any row in at least this share of them.
const RAREST: f32 = 0.05;

/// Rows, each with the log odds that are to be corrected.
pub(super) struct Lesson<'a> {
    pub width: usize,
    pub inputs: &'a [f32],
    pub labels: &'a [bool],
    pub margins: &'a [f64],
}

/// A row as a pass takes it.
#[derive(Clone, Copy)]
struct Pupil {
    row: u32,
    label: f32,
    margin: f32,
    /// How often a pass takes it.
    chance: f32,
}

/// The rows of one step, side by side.
#[derive(Default)]
struct Desk {
    inputs: Vec<f32>,
    labels: Vec<f32>,
    weights: Vec<f32>,
    errors: Vec<f32>,
    batch: Batch,
}

/// The rows of one pass, in a random order. One random number places equal steps along their chances.
#[inline(never)]
fn draw(pupils: &[Pupil], rng: &mut Rng) -> Vec<Pupil> {
    let mut drawn = Vec::new();
    let mut owed: f32 = rng.random();
    for pupil in pupils {
        owed += pupil.chance;
        if owed >= 1.0 {
            owed -= 1.0;
            drawn.push(*pupil);
        }
    }
    drawn.shuffle(rng);
    drawn
}

impl Lesson<'_> {
    fn row(&self, row: usize) -> &[f32] {
        &self.inputs[row * self.width..][..self.width]
    }

    #[inline(never)]
    fn pupils(&self, rows: &[usize]) -> Vec<Pupil> {
        let labels: Vec<f32> = rows.iter().map(|&row| self.labels[row].into()).collect();
        let mut expected: Vec<f32> = rows.iter().map(|&row| self.margins[row] as f32).collect();
        into_chances(&mut expected, &labels, None);
        let pupil = |((&row, label), expected): ((&usize, f32), f32)| Pupil {
            row: row as u32,
            label,
            margin: self.margins[row] as f32,
            chance: ((expected - label).abs() / TELLING_ERROR).clamp(RAREST, 1.0),
        };
        rows.iter().zip(labels).zip(expected).map(pupil).collect()
    }

    /// Adds the gradient of some rows, and returns their loss.
    #[inline(never)]
    fn learn(&self, net: &Net, pupils: &[Pupil], desk: &mut Desk, gradient: &mut Net) -> f64 {
        desk.inputs.resize(pupils.len() * self.width, 0.0);
        desk.labels.clear();
        desk.weights.clear();
        for (pupil, inputs) in pupils.iter().zip(desk.inputs.chunks_exact_mut(self.width)) {
            copy(inputs, self.row(pupil.row as usize));
            desk.labels.push(pupil.label);
            desk.weights.push(1.0 / pupil.chance);
        }
        let inputs = Strided::row(&desk.inputs);
        net.run(
            &net.start(&[]),
            inputs,
            self.width,
            pupils.len(),
            &mut desk.batch,
        );
        desk.errors.clone_from(&desk.batch.margins);
        for (margin, pupil) in desk.errors.iter_mut().zip(pupils) {
            *margin += pupil.margin;
        }
        let loss = into_chances(&mut desk.errors, &desk.labels, Some(&desk.weights));
        for ((chance, label), weight) in desk.errors.iter_mut().zip(&desk.labels).zip(&desk.weights)
        {
            *chance = weight * (*chance - label);
        }
        net.begin_step(&mut desk.batch);
        net.learn(&[], &desk.inputs, &mut desk.batch, &desk.errors, gradient);
        loss
    }

    /// Learns from some of the rows. Also returns their mean loss after each pass.
    pub fn train(
        &self,
        rows: &[usize],
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<(Net, Vec<f64>)> {
        let pupils = self.pupils(rows);
        let drawn = draw(&pupils, rng);
        let typical = drawn.iter().take(ROWS_PER_INPUT * self.width);
        let typical: Vec<&[f32]> = typical.map(|pupil| self.row(pupil.row as usize)).collect();
        let whitening = Whitening::fit(&typical, self.width);
        let turned = whitening.apply(self.inputs);
        let lesson = Lesson {
            inputs: turned.all(),
            ..*self
        };
        let is_shown = |input: usize| typical.iter().any(|row| row[input] != typical[0][input]);
        let mut net = Net::random(0, self.width, &is_shown, rng).silenced();
        let steps_per_pass = drawn.len().div_ceil(ROWS_PER_STEP).max(1);
        let losses = lesson.teach(&mut net, &pupils, steps_per_pass, rng, progress)?;
        Ok((net.absorbing(&whitening), losses))
    }

    fn teach(
        &self,
        net: &mut Net,
        pupils: &[Pupil],
        steps_per_pass: usize,
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<Vec<f64>> {
        let passes = (STEPS / steps_per_pass).clamp(FEWEST_PASSES, MOST_PASSES);
        let schedule = Schedule {
            steps: passes * steps_per_pass,
            rate: RATE,
            shrinkage: SHRINKAGE,
        };
        let mut adam = Adam::new(net, schedule);
        let mut desk = Desk::default();
        let mut losses = Vec::new();
        for _ in 0..passes {
            let drawn = draw(pupils, rng);
            let share =
                |step: usize| (drawn.len() as u64 * step as u64 / steps_per_pass as u64) as usize;
            let mut loss = 0.0;
            for step in 0..steps_per_pass {
                progress.report(adam.step, schedule.steps)?;
                let own = &drawn[share(step)..share(step + 1)];
                loss += self.learn(net, own, &mut desk, &mut adam.gradient);
                adam.advance(net);
            }
            losses.push(loss / pupils.len() as f64);
        }
        Ok(losses)
    }
}

#[test]
fn it_learns_what_no_straight_line_can() {
    let corners = [[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]];
    let rows: Vec<usize> = (0..2000).collect();
    let lesson = Lesson {
        width: 2,
        inputs: &rows
            .iter()
            .flat_map(|row| corners[row % 4])
            .collect::<Vec<f32>>(),
        labels: &rows.iter().map(|row| row % 4 < 2).collect::<Vec<bool>>(),
        margins: &[0.0; 2000],
    };
    let (net, _) = lesson
        .train(
            &rows,
            &mut crate::random::stream(1, "test"),
            &Progress::default(),
        )
        .unwrap();
    let margins = corners.map(|corner| net.margin(&net.start(&[]), &corner));
    assert!(margins[0].min(margins[1]) > 1.0 && margins[2].max(margins[3]) < -1.0);
}
