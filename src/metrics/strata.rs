//! Metrics when the head of a ranking is counted exactly and only its tail is sampled.

use super::{Counts, Metrics};

/// A metric is reported if the sample puts it within this share of its exact value.
const TOLERANCE: f64 = 0.1;
/// Counts are taken to be within this many standard deviations of what was drawn.
const DEVIATIONS: f64 = 2.0;
/// A region in which no pair was drawn may still hold this many samples' worth (the rule of three).
const UNSEEN_SAMPLES: f64 = 3.0;

/// Which way a sample may have erred.
#[derive(Clone, Copy, PartialEq)]
enum Case {
    /// The tail is as far up the ranking as the sample allows.
    Worst,
    /// It is as far down.
    Best,
}

/// Counts per bucket, lowest scores first.
pub(crate) struct Strata {
    /// The negatives that were counted one by one.
    pub head: Vec<f64>,
    /// The negatives drawn uniformly from all the others.
    pub tail: Vec<f64>,
    /// How many negatives each drawn one stands for.
    pub weight: f64,
    /// The positives that the search for the head did not find.
    pub missed: Vec<f64>,
}

impl Strata {
    /// Every negative counted.
    pub fn exact(negatives: Vec<f64>) -> Self {
        let none = vec![0.0; negatives.len()];
        Self {
            head: negatives,
            tail: none.clone(),
            weight: 0.0,
            missed: none,
        }
    }

    pub fn is_sampled(&self) -> bool {
        self.weight > 0.0
    }

    /// The unbiased estimate of the negatives in each bucket.
    pub fn negatives(&self) -> Vec<f64> {
        self.head
            .iter()
            .zip(&self.tail)
            .map(|(head, tail)| head + tail * self.weight)
            .collect()
    }

    /// The negatives in each bucket in an extreme case.
    ///
    /// Above the highest draws the sample says little, but the positives say more: the search misses
    /// about the same share of negatives as of positives that score alike.
    fn extreme(&self, positives: &[f64], case: Case) -> Vec<f64> {
        let deviations = match case {
            Case::Worst => DEVIATIONS,
            Case::Best => -DEVIATIONS,
        };
        let mut negatives = self.head.clone();
        // Running totals from the top: of negatives in the tail and in the head, of positives in
        // the head and outside it, and of the negatives added so far.
        let mut drawn = 0.0;
        let mut counted = 0.0;
        let mut found = 0.0;
        let mut missed = 0.0;
        let mut placed = 0.0;
        for bucket in (0..negatives.len()).rev() {
            drawn += self.tail[bucket];
            counted += self.head[bucket];
            missed += self.missed[bucket];
            found += (positives[bucket] - self.missed[bucket]).max(0.0);
            let mut above = self.weight * (drawn + deviations * f64::sqrt(drawn));
            if case == Case::Worst {
                let by_positives = DEVIATIONS * missed * (counted + 1.0) / (found + 1.0);
                above += by_positives.min(UNSEEN_SAMPLES * self.weight);
            }
            let more = f64::max(above - placed, 0.0);
            negatives[bucket] += more;
            placed += more;
        }
        negatives
    }

    /// The metrics, less those that the sample cannot vouch for. `listed` is further negatives per
    /// bucket, which were all counted.
    pub fn metrics(&self, positives: &[f64], listed: Option<&[f64]>, k: f64) -> Metrics {
        let measure = |mut negatives: Vec<f64>| {
            for (count, more) in negatives.iter_mut().zip(listed.unwrap_or_default()) {
                *count += more;
            }
            Counts {
                positives,
                negatives: &negatives,
            }
            .metrics(k)
        };
        let estimate = measure(self.negatives());
        if !self.is_sampled() {
            return estimate;
        }
        let worst = measure(self.extreme(positives, Case::Worst));
        let best = measure(self.extreme(positives, Case::Best));
        let checked = |metric: fn(&Metrics) -> Option<f64>| {
            let value = metric(&estimate)?;
            let is_near = |bound: f64| (value - bound).abs() <= TOLERANCE * bound;
            (is_near(metric(&worst)?) && is_near(metric(&best)?)).then_some(value)
        };
        Metrics {
            average_precision: checked(|metrics| metrics.average_precision),
            precision_at_k: checked(|metrics| metrics.precision_at_k),
            recall_at_k: checked(|metrics| metrics.recall_at_k),
            ..estimate
        }
    }
}

#[test]
fn a_metric_that_rests_on_a_few_draws_is_left_out() {
    let positives = [0.0, 0.0, 50.0];
    let strata = |missed: f64, drawn: f64| Strata {
        head: vec![0.0, 500.0, 50.0],
        tail: vec![1000.0, 0.0, drawn],
        weight: 100.0,
        missed: vec![0.0, 0.0, missed],
    };
    let metrics = |missed, drawn| strata(missed, drawn).metrics(&positives, None, 50.0);
    assert_eq!(metrics(0.0, 0.0).average_precision, Some(0.5));
    assert_eq!(metrics(25.0, 0.0).average_precision, None);
    assert_eq!(metrics(0.0, 2.0).precision_at_k, None);
}
