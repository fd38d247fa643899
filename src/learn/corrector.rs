//! Trains a network to correct another model's log odds, on log loss.
//!
//! Most rows are non-links that the other model already dismisses. Each pass takes such a row only
//! now and then, and weighs it up to match, so the work goes to the rows that have something to teach.

use super::classifier::log_loss;
use super::net::{Adam, Net, Schedule, Start};
use crate::error::Result;
use crate::progress::Progress;
use crate::random::Rng;
use rand::RngExt;
use rand::seq::SliceRandom;

// These were tuned on the benchmark's tuning networks. Fewer passes cost accuracy; more bring none.
const PASSES: usize = 12;
const ROWS_PER_STEP: usize = 128;
const RATE: f32 = 0.015;
const SHRINKAGE: f32 = 1.5;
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

impl Lesson<'_> {
    fn row(&self, row: usize) -> &[f32] {
        &self.inputs[row * self.width..][..self.width]
    }

    fn error(&self, row: usize, correction: f32) -> f32 {
        let chance = 1.0 / (1.0 + libm::expf(-(self.margins[row] as f32 + correction)));
        chance - f32::from(self.labels[row])
    }

    /// Adds the gradient of some rows, each with its weight.
    #[inline(never)]
    fn learn(&self, net: &Net, batch: &[(u32, f32)], corrections: &mut [f32], gradient: &mut Net) {
        let start = net.start(&[]);
        let mut shared = Start::ZERO;
        for &(row, weight) in batch {
            let row = row as usize;
            let activity = net.run(&start, self.row(row));
            corrections[row] = activity.margin;
            let error = weight * self.error(row, activity.margin);
            net.learn_row(self.row(row), &activity, error, &mut shared, gradient);
        }
        Net::learn_context(&[], &shared, gradient);
    }

    /// Learns from some of the rows. Also returns their mean loss after each pass.
    pub fn train(
        &self,
        rows: &[usize],
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<(Net, Vec<f64>)> {
        let chances: Vec<f32> = rows
            .iter()
            .map(|&row| (self.error(row, 0.0).abs() / TELLING_ERROR).clamp(RAREST, 1.0))
            .collect();
        let steps_per_pass = (chances.iter().sum::<f32>() as usize)
            .div_ceil(ROWS_PER_STEP)
            .max(1);
        let schedule = Schedule {
            steps: PASSES * steps_per_pass,
            rate: RATE,
            shrinkage: SHRINKAGE,
        };
        let is_shown = |input: usize| rows.iter().any(|&row| self.row(row)[input] != 0.0);
        let mut net = Net::random(0, self.width, &is_shown, rng).silenced();
        let mut adam = Adam::new(&net, schedule);
        let mut corrections = vec![0.0; self.labels.len()];
        let mut losses = Vec::new();
        for _ in 0..PASSES {
            let mut drawn = Vec::new();
            for (&row, &chance) in rows.iter().zip(&chances) {
                if rng.random::<f32>() < chance {
                    drawn.push((row as u32, 1.0 / chance));
                }
            }
            drawn.shuffle(rng);
            for step in 0..steps_per_pass {
                progress.report(adam.step, schedule.steps)?;
                let share = |step: usize| {
                    (drawn.len() as u64 * step as u64 / steps_per_pass as u64) as usize
                };
                self.learn(
                    &net,
                    &drawn[share(step)..share(step + 1)],
                    &mut corrections,
                    &mut adam.gradient,
                );
                adam.advance(&mut net);
            }
            let loss = |&(row, weight): &(u32, f32)| {
                let row = row as usize;
                f64::from(weight)
                    * log_loss(
                        self.margins[row] + f64::from(corrections[row]),
                        self.labels[row],
                    )
            };
            losses.push(drawn.iter().map(loss).sum::<f64>() / rows.len() as f64);
        }
        Ok((net, losses))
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
