//! Calibration: turns a model's log odds in training into the chance that a pair is a link.
//!
//! Training for missing links hides some observed links and calls every other pair a non-link, the
//! truly missing links included. So only a known share of the real links among its candidates is
//! labelled as one, and a pair that is surely a link has that share as its chance of the label.
//! Fitting label ~ share · σ(z) recovers z, the log odds of being a real link (Elkan and Noto 2008).

use super::classifier::{Arrays, confidence, sigmoid};
use super::linear::solve;
use super::samples::Samples;
use nalgebra::DMatrix;

/// The one knot of a model of format version 1.
const VERSION_1_KNOT: f64 = -3.0;
/// The knots stand at these quantiles of the held-out links' margins. This and the priors were tuned
/// on the tuning half of the benchmark's 35 varied networks.
const KNOT_QUANTILES: [f64; 3] = [0.35, 0.75, 0.93];
/// How strongly each slope is drawn towards 1, in units of log likelihood.
const PRIOR_STRENGTH: f64 = 1.0;
/// Above the last knot rows are few and the model extrapolates, so that slope is drawn towards this,
/// or towards the slope before it if that is lower.
const TOP_SLOPE: f64 = 0.6;
const TOP_PRIOR_STRENGTH: f64 = 3.0;
/// About how far the first and last knots lie apart by the model's own noise, where all links are
/// equally likely. It was measured on stochastic block models.
const NOISE_SPREAD: f64 = 0.35;
/// A positive slope keeps pairs in their order.
const LEAST_SLOPE: f64 = 0.05;
const GREATEST_SLOPE: f64 = 4.0;
const MOST_STEPS: usize = 25;
/// No parameter moves further in one step, so a poor start does not overshoot.
const LONGEST_STEP: f64 = 0.5;
/// The fit ends when no parameter moves this far.
const TOLERANCE: f64 = 2e-3;

/// A rising, piecewise linear map of log odds, and then a factor on the chance.
#[derive(Clone, Debug)]
pub struct Calibration {
    /// The margins at which the slope changes, ascending. There is at least one.
    knots: Vec<f64>,
    /// The log odds at the first knot.
    level: f64,
    /// Below the first knot, and then above each knot.
    slopes: Vec<f64>,
    /// At most 1.
    discount: f64,
}

fn knots(samples: &Samples, margins: &[f64]) -> Vec<f64> {
    let mut of_links = Vec::new();
    for (&margin, &label) in margins.iter().zip(&samples.labels) {
        if label {
            of_links.push(margin);
        }
    }
    crate::network::sort_floats(&mut of_links);
    let quantile = |share: f64| {
        let place = (share * of_links.len() as f64) as usize;
        of_links.get(place).copied().unwrap_or(0.0)
    };
    KNOT_QUANTILES.map(quantile).into()
}

impl Calibration {
    /// Leaves log odds as they are.
    pub fn identity() -> Self {
        Self {
            knots: vec![0.0],
            level: 0.0,
            slopes: vec![1.0; 2],
            discount: 1.0,
        }
    }

    /// Adds a constant to all log odds.
    pub fn shifted(mut self, amount: f64) -> Self {
        self.level += amount;
        self
    }

    /// Multiplies all chances by a factor of at most 1.
    pub fn discounted(self, discount: f64) -> Self {
        Self { discount, ..self }
    }

    pub fn save(&self, arrays: &mut Arrays) {
        arrays.put_doubles("calibration", &[&[self.level], &self.slopes[..]].concat());
        arrays.put_doubles("knots", &self.knots);
        arrays.put_doubles("discount", &[self.discount]);
    }

    pub fn load(arrays: &Arrays) -> Option<Self> {
        let (&level, slopes) = arrays.doubles("calibration")?.split_first()?;
        let knots = arrays.doubles("knots").unwrap_or(&[VERSION_1_KNOT]);
        let [discount] = arrays.fixed("discount").unwrap_or([1.0]);
        let is_sound = !knots.is_empty()
            && knots.is_sorted()
            && slopes.len() == knots.len() + 1
            && slopes.iter().all(|&slope| slope > 0.0)
            && discount > 0.0
            && discount <= 1.0;
        is_sound.then(|| Self {
            knots: knots.to_vec(),
            level,
            slopes: slopes.to_vec(),
            discount,
        })
    }

    /// How far a margin reaches into the segment that has `slopes[segment]`.
    fn reach(&self, margin: f64, segment: usize) -> f64 {
        let Some(lower) = segment.checked_sub(1) else {
            return (margin - self.knots[0]).min(0.0);
        };
        let end = self.knots.get(segment).copied().unwrap_or(f64::INFINITY);
        (margin.min(end) - self.knots[lower]).max(0.0)
    }

    fn log_odds(&self, margin: f64) -> f64 {
        let mut log_odds = self.level;
        for (segment, slope) in self.slopes.iter().enumerate() {
            log_odds += slope * self.reach(margin, segment);
        }
        log_odds
    }

    pub fn chance(&self, margin: f64) -> f64 {
        self.discount * confidence(self.log_odds(margin))
    }

    /// The margin that has about this chance, and never a higher one.
    pub fn margin_for(&self, chance: f64) -> f64 {
        let chance = (chance / self.discount).clamp(0.0, 1.0 - f64::EPSILON);
        let log_odds = libm::log(chance / (1.0 - chance));
        let segment = self
            .knots
            .partition_point(|&knot| self.log_odds(knot) <= log_odds);
        let knot = self.knots[segment.saturating_sub(1)];
        knot + (log_odds - self.log_odds(knot)) / self.slopes[segment]
    }

    /// One step of Fisher scoring: the change of the level, and then of each slope.
    fn step(&self, samples: &Samples, margins: &[f64], labelled: f64) -> Vec<f64> {
        let size = 1 + self.slopes.len();
        let mut gradient = vec![0.0; size];
        let mut information = DMatrix::zeros(size, size);
        information[(0, 0)] = 1.0;
        for (segment, slope) in self.slopes.iter().enumerate() {
            let is_top = segment == self.knots.len();
            let prior = if is_top {
                TOP_SLOPE.min(self.slopes[segment - 1])
            } else {
                1.0
            };
            let strength = if is_top {
                TOP_PRIOR_STRENGTH
            } else {
                PRIOR_STRENGTH
            };
            gradient[1 + segment] = strength * (prior - slope);
            information[(1 + segment, 1 + segment)] = strength;
        }
        let mut terms = vec![0.0; size];
        for (row, &margin) in margins.iter().enumerate() {
            let real = sigmoid(self.log_odds(margin));
            let odds = labelled * real / (1.0 - labelled * real) * libm::exp(samples.offsets[row]);
            let expected = odds / (1.0 + odds);
            let error = f64::from(samples.labels[row]) - expected;
            terms[0] = (1.0 - real) / (1.0 - labelled * real);
            for segment in 0..self.slopes.len() {
                terms[1 + segment] = terms[0] * self.reach(margin, segment);
            }
            for i in 0..size {
                gradient[i] += error * terms[i];
                for j in 0..=i {
                    information[(i, j)] += expected * (1.0 - expected) * terms[i] * terms[j];
                }
            }
        }
        let changes = solve(information, gradient);
        let longest = changes
            .iter()
            .fold(LONGEST_STEP, |most, change| most.max(change.abs()));
        changes
            .iter()
            .map(|change| change * LONGEST_STEP / longest)
            .collect()
    }

    /// Fits by Fisher scoring. `margins` are the model's for the rows of `samples`, which it was not
    /// trained on. The share `labelled` of the real links among them is labelled as such.
    fn fit(samples: &Samples, margins: &[f64], labelled: f64) -> Self {
        let knots = knots(samples, margins);
        let mut fitted = Self {
            level: knots[0] - libm::log(labelled),
            slopes: vec![1.0; knots.len() + 1],
            knots,
            discount: 1.0,
        };
        for _ in 0..MOST_STEPS {
            let step = fitted.step(samples, margins, labelled);
            fitted.level += step[0];
            for (slope, change) in fitted.slopes.iter_mut().zip(&step[1..]) {
                *slope = (*slope + change).clamp(LEAST_SLOPE, GREATEST_SLOPE);
            }
            if step.iter().all(|change| change.abs() < TOLERANCE) {
                break;
            }
        }
        fitted
    }

    /// Flattens the slopes above the first knot by the share of the links' spread that is noise, which
    /// is regression to the mean. Otherwise the top of a list of equal pairs would be picked for its noise.
    fn shrunk(mut self) -> Self {
        let spread = self.knots[self.knots.len() - 1] - self.knots[0];
        let reliability = spread.powi(2) / (spread.powi(2) + NOISE_SPREAD.powi(2));
        let typical = self.knots[0].midpoint(self.knots[1]);
        let before = self.log_odds(typical);
        for slope in &mut self.slopes[1..] {
            *slope = (*slope * reliability).max(LEAST_SLOPE);
        }
        self.level += before - self.log_odds(typical);
        self
    }

    /// Training hid the share `hidden` of a network that lacks the share `missing` of its true links.
    pub fn for_missing_links(
        samples: &Samples,
        margins: &[f64],
        hidden: f64,
        missing: f64,
    ) -> Self {
        let labelled = hidden * (1.0 - missing) / (hidden * (1.0 - missing) + missing);
        // In use, the links that training hid are back in the network, so fewer are absent.
        Self::fit(samples, margins, labelled)
            .shrunk()
            .shifted(libm::log(1.0 - labelled))
    }
}

#[test]
fn each_segment_has_its_own_slope() {
    let calibration = Calibration {
        knots: vec![-3.0, -1.0],
        level: 1.0,
        slopes: vec![0.5, 2.0, 0.25],
        discount: 0.5,
    };
    for (margin, log_odds) in [(-7.0, -1.0), (-2.0, 3.0), (3.0, 6.0)] {
        let chance = calibration.chance(margin);
        assert!((chance - 0.5 * sigmoid(log_odds)).abs() < 1e-12);
        assert!((calibration.margin_for(chance) - margin).abs() < 1e-9);
    }
}
