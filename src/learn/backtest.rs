//! Calibrates a forecast by backtesting: at each past cut, it compares what the top of the list
//! promised with what it found.

use super::chance::Calibration;
use super::classifier::sigmoid;
use super::samples::Samples;
use crate::error::Result;
use crate::metrics::mean;
use crate::radix;
use std::ops::Range;

/// The top of a list is this many pairs.
const TOP: f64 = 150.0;
/// Chances are lowered by this many standard deviations of the cuts' log ratios. It left the sums of
/// the top 100 without bias on 44 cuts of 11 networks.
const STANDARD_DEVIATIONS: f64 = 0.5;

/// The rows that came from one cut in time.
#[derive(Clone)]
pub struct Period {
    pub rows: Range<usize>,
    /// How much commoner links are than in the usual period, in log odds. It is part of the rows' offsets.
    pub base_rate: f64,
    /// How many links the caller's horizon brings for each link of the period.
    pub horizon_ratio: f64,
    /// Whether it reaches to the last event. Such periods overlap each other, and come first.
    pub is_latest: bool,
}

#[cfg(test)]
impl Period {
    pub fn plain(rows: Range<usize>) -> Self {
        Self {
            rows,
            base_rate: 0.0,
            horizon_ratio: 1.0,
            is_latest: false,
        }
    }
}

impl Period {
    /// The logarithm of hits over expected hits at the top of its list. `margins` are those of its rows.
    fn log_ratio(&self, samples: &Samples, margins: &[f64], horizon_shift: f64) -> f64 {
        // One hit more on each side keeps a period with few links from deciding.
        let (mut pairs, mut found, mut expected) = (0.0, self.horizon_ratio, self.horizon_ratio);
        let descending = margins
            .iter()
            .map(|&margin| radix::key_of(f64::from(-margin as f32)));
        for place in radix::order_by(descending) {
            if pairs >= TOP {
                break;
            }
            let row = self.rows.start + place as usize;
            // A sampled non-link stands for several.
            let mut weight = libm::exp(samples.offsets[row] - self.base_rate);
            if samples.labels[row] {
                weight = 1.0;
                found += self.horizon_ratio;
            }
            pairs += weight;
            expected += weight * sigmoid(margins[place as usize] + horizon_shift);
        }
        libm::log(found / expected)
    }
}

/// `margins(rows)` are the model's for some rows. `refit(rows)` trains on those rows alone, and
/// gives the margins of all.
///
/// The model has seen every period, which flatters it. So the latest full period is also checked
/// with a model of the earlier ones. Chances are only ever lowered, and more where periods disagree.
pub(super) fn calibration(
    samples: &Samples,
    periods: &[Period],
    margins: &dyn Fn(Range<usize>) -> Vec<f64>,
    refit: &dyn Fn(Range<usize>) -> Result<Vec<f64>>,
) -> Result<Calibration> {
    let shifts: Vec<f64> = periods
        .iter()
        .map(|period| libm::log(period.horizon_ratio))
        .collect();
    let horizon_shift = mean(&shifts);
    let mut log_ratios = Vec::new();
    for period in periods {
        log_ratios.push(period.log_ratio(samples, &margins(period.rows.clone()), horizon_shift));
    }
    let first_earlier = periods
        .iter()
        .position(|period| !period.is_latest)
        .unwrap_or(0);
    if first_earlier > 0 {
        let latest = &periods[first_earlier - 1];
        let unseen = refit(latest.rows.end..samples.len())?;
        log_ratios.push(latest.log_ratio(samples, &unseen[latest.rows.clone()], horizon_shift));
    }
    let usual = mean(&log_ratios);
    let squares: Vec<f64> = log_ratios
        .iter()
        .map(|own| (own - usual) * (own - usual))
        .collect();
    let discount = libm::exp(usual - STANDARD_DEVIATIONS * mean(&squares).sqrt());
    Ok(Calibration::identity()
        .shifted(horizon_shift)
        .discounted(discount.min(1.0)))
}

#[test]
fn a_period_that_breaks_the_promise_lowers_the_chances() {
    let periods = [0..100, 100..200].map(Period::plain);
    let chance = |is_link: fn(usize) -> bool| {
        let samples = Samples {
            labels: (0..200).map(is_link).collect(),
            offsets: vec![0.0; 200],
            ..Samples::default()
        };
        let even_odds = |rows: Range<usize>| vec![0.0; rows.len()];
        calibration(&samples, &periods, &even_odds, &|_| unreachable!())
            .unwrap()
            .chance(0.0)
    };
    assert_eq!(chance(|row| row % 2 == 0), 0.5);
    assert!(chance(|row| row % 2 == 0 && row < 120) < 0.2);
}
