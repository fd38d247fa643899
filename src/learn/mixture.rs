//! Chooses the weights with which a forecast's regression is averaged with an auxiliary one for missing
//! links. The first fits the past best, and the second holds up when routines change.

use super::backtest::Period;
use super::samples::Samples;
use crate::radix;

/// The auxiliary model's share is one of these. The past often fails to foretell a change of routine,
/// so even the least is large.
const SHARES: [f64; 3] = [0.4, 0.55, 0.7];
/// A period with fewer positives than this says too little.
const FEWEST_POSITIVES: usize = 50;

/// The AUC over some rows, with each negative standing for as many as its entry in `weights`.
fn auc(labels: &[bool], weights: &[f64], margins: impl Iterator<Item = f64>) -> f64 {
    // Single precision orders them well enough, in fewer passes.
    let keys = margins.map(|margin| radix::key_of(f64::from(margin as f32)));
    let mut negatives = 0.0;
    let mut positives = 0.0;
    let mut wins = 0.0;
    for row in radix::order_by(keys) {
        if labels[row as usize] {
            positives += 1.0;
            wins += negatives;
        } else {
            negatives += weights[row as usize];
        }
    }
    crate::network::ratio(wins, positives * negatives)
}

/// The share of `auxiliary` by minimax regret: the one whose AUC in its worst period is closest to that period's best.
pub(super) fn auxiliary_share(
    samples: &Samples,
    periods: &[Period],
    forecast: &[f64],
    auxiliary: &[f64],
) -> f64 {
    let mut regrets = [0.0f64; SHARES.len()];
    for Period { rows, .. } in periods {
        if samples.labels[rows.clone()]
            .iter()
            .filter(|&&label| label)
            .count()
            < FEWEST_POSITIVES
        {
            continue;
        }
        let offsets = &samples.offsets[rows.clone()];
        let weights: Vec<f64> = offsets.iter().copied().map(libm::exp).collect();
        let aucs = SHARES.map(|share| {
            let mixed = |row: usize| forecast[row] + share * (auxiliary[row] - forecast[row]);
            auc(
                &samples.labels[rows.clone()],
                &weights,
                rows.clone().map(mixed),
            )
        });
        let best = aucs.into_iter().fold(0.0, f64::max);
        for (regret, auc) in regrets.iter_mut().zip(aucs) {
            *regret = regret.max(best - auc);
        }
    }
    let least = (0..SHARES.len()).min_by(|&a, &b| regrets[a].total_cmp(&regrets[b]));
    SHARES[least.unwrap_or(0)]
}

/// What to add to all margins so that they expect as many positives as there are.
pub(super) fn intercept_shift(samples: &Samples, margins: &[f64]) -> f64 {
    const STEPS: usize = 12;
    let positives = samples.positives() as f64;
    let against: Vec<f64> = margins
        .iter()
        .zip(&samples.offsets)
        .map(|(margin, offset)| libm::exp(-margin - offset))
        .collect();
    let mut factor = 1.0;
    for _ in 0..STEPS {
        factor *= positives
            / against
                .iter()
                .map(|odds| factor / (factor + odds))
                .sum::<f64>();
    }
    libm::log(factor)
}

#[test]
fn one_period_that_misleads_raises_the_auxiliary_share() {
    let labels: Vec<bool> = (0..400).map(|row| row % 2 == 0).collect();
    let noise = |row: usize| (crate::random::mix(row as u64) % 100) as f64 / 25.0;
    let truth = |row: usize| f64::from(labels[row]);
    let auxiliary: Vec<f64> = (0..400).map(|row| truth(row) + noise(row)).collect();
    let forecast: Vec<f64> = (0..400)
        .map(|row| if row < 200 { truth(row) } else { -truth(row) } + noise(row))
        .collect();
    let samples = Samples {
        labels: labels.clone(),
        offsets: vec![0.0; 400],
        ..Samples::default()
    };
    assert_eq!(
        auxiliary_share(
            &samples,
            &[0..200, 200..400].map(Period::plain),
            &forecast,
            &auxiliary
        ),
        0.7
    );
    assert_eq!(
        auxiliary_share(
            &samples,
            &[0..100, 100..200].map(Period::plain),
            &forecast,
            &auxiliary
        ),
        0.4
    );
}
