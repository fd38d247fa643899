//! Turns a model's log odds in training into the chance that a pair is a missing link.
//!
//! Training hides some observed links and calls every other pair a non-link, the truly missing
//! links included. So only a known share of the real links among its candidates is labelled as
//! one, and a pair that is surely a link has that share as its chance of the label. Fitting
//! label ~ share · σ(z) recovers z, the log odds of being a real link (Elkan and Noto 2008).

use super::classifier::{Arrays, sigmoid};
use super::linear::solve;
use super::samples::Samples;

/// Training log odds above this get a slope of their own, as that is where the two odds part.
const BEND: f64 = -3.0;
/// How strongly both slopes are drawn towards 1, in units of log likelihood.
const PRIOR: f64 = 2.0;
/// A positive slope keeps pairs in their order.
const LEAST_SLOPE: f64 = 0.2;
const GREATEST_SLOPE: f64 = 4.0;
const MOST_STEPS: usize = 25;
/// No parameter moves further in one step, so a poor start does not overshoot.
const LONGEST_STEP: f64 = 0.5;
/// The fit ends when no parameter moves this far.
const SETTLED: f64 = 2e-3;

/// A rising, piecewise linear map of log odds.
#[derive(Clone, Copy, Debug)]
pub struct Calibration {
    /// The value at [`BEND`].
    level: f64,
    lower_slope: f64,
    upper_slope: f64,
}

/// What the level, the lower slope and the upper slope are each multiplied by.
fn terms(margin: f64) -> [f64; 3] {
    [1.0, (margin - BEND).min(0.0), (margin - BEND).max(0.0)]
}

impl Calibration {
    /// Adds a constant.
    pub fn shift(amount: f64) -> Self {
        Self {
            level: BEND + amount,
            lower_slope: 1.0,
            upper_slope: 1.0,
        }
    }

    pub fn save(&self, arrays: &mut Arrays) {
        arrays.put_doubles(
            "calibration",
            &[self.level, self.lower_slope, self.upper_slope],
        );
    }

    pub fn load(arrays: &Arrays) -> Option<Self> {
        let [level, lower_slope, upper_slope] = arrays.fixed("calibration")?;
        (lower_slope > 0.0 && upper_slope > 0.0).then_some(Self {
            level,
            lower_slope,
            upper_slope,
        })
    }

    /// The margin that [`Self::apply`] maps to `log_odds`.
    pub fn undo(&self, log_odds: f64) -> f64 {
        let rise = log_odds - self.level;
        let slope = if rise < 0.0 {
            self.lower_slope
        } else {
            self.upper_slope
        };
        BEND + rise / slope
    }

    pub fn apply(&self, margin: f64) -> f64 {
        let [_, below, above] = terms(margin);
        self.level + self.lower_slope * below + self.upper_slope * above
    }

    /// One step of Fisher scoring, in the order of [`terms`]. The share `labelled` of the real
    /// links is labelled as such.
    fn step(&self, samples: &Samples, margins: &[f64], labelled: f64) -> Vec<f64> {
        let mut gradient = vec![
            0.0,
            PRIOR * (1.0 - self.lower_slope),
            PRIOR * (1.0 - self.upper_slope),
        ];
        let mut information = vec![
            vec![1.0, 0.0, 0.0],
            vec![0.0, PRIOR, 0.0],
            vec![0.0, 0.0, PRIOR],
        ];
        for ((&margin, &label), &offset) in
            margins.iter().zip(&samples.labels).zip(&samples.offsets)
        {
            let real = sigmoid(self.apply(margin));
            let odds = labelled * real / (1.0 - labelled * real) * libm::exp(offset);
            let expected = odds / (1.0 + odds);
            let sensitivity = (1.0 - real) / (1.0 - labelled * real);
            let terms = terms(margin).map(|term| term * sensitivity);
            for (i, term) in terms.iter().enumerate() {
                gradient[i] += (f64::from(u8::from(label)) - expected) * term;
                for j in 0..=i {
                    information[i][j] += expected * (1.0 - expected) * term * terms[j];
                }
            }
        }
        solve(information, gradient)
            .iter()
            .map(|change| change.clamp(-LONGEST_STEP, LONGEST_STEP))
            .collect()
    }

    /// Fits by Fisher scoring. `margins` are the model's for the rows of `samples`, which it was not
    /// trained on. Training hid the share `hidden` of a network that lacks the share `missing`.
    pub fn for_missing_links(
        samples: &Samples,
        margins: &[f64],
        hidden: f64,
        missing: f64,
    ) -> Self {
        let labelled = hidden * (1.0 - missing) / (hidden * (1.0 - missing) + missing);
        let mut fitted = Self::shift(-libm::log(labelled));
        for _ in 0..MOST_STEPS {
            let step = fitted.step(samples, margins, labelled);
            fitted.level += step[0];
            fitted.lower_slope = (fitted.lower_slope + step[1]).clamp(LEAST_SLOPE, GREATEST_SLOPE);
            fitted.upper_slope = (fitted.upper_slope + step[2]).clamp(LEAST_SLOPE, GREATEST_SLOPE);
            if step.iter().all(|change| change.abs() < SETTLED) {
                break;
            }
        }
        // In use, the links that training hid are back in the network, so fewer are absent.
        fitted.level += libm::log(1.0 - labelled);
        fitted
    }
}

#[test]
fn each_side_of_the_bend_has_its_own_slope() {
    let calibration = Calibration {
        level: 1.0,
        lower_slope: 0.5,
        upper_slope: 2.0,
    };
    for (margin, log_odds) in [(BEND - 4.0, -1.0), (BEND + 1.0, 3.0)] {
        assert_eq!(calibration.apply(margin), log_odds);
        assert_eq!(calibration.undo(log_odds), margin);
    }
}
