//! How far to lean from a model that fits the past best towards one that holds when routines change.

use super::samples::Samples;
use std::ops::Range;

/// The steady model's share is one of these. The past often fails to foretell a change of routine,
/// so even the least is large.
const SHARES: [f64; 3] = [0.4, 0.55, 0.7];
/// A period with fewer positives than this says too little.
const FEWEST_POSITIVES: usize = 50;

/// The AUC over some rows, with each negative standing for as many as its offset says.
fn auc(samples: &Samples, rows: Range<usize>, margin: impl Fn(usize) -> f64) -> f64 {
    let mut ranked: Vec<(f64, usize)> = rows.map(|row| (margin(row), row)).collect();
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut negatives = 0.0;
    let mut positives = 0.0;
    let mut wins = 0.0;
    for (_, row) in ranked {
        if samples.labels[row] {
            positives += 1.0;
            wins += negatives;
        } else {
            negatives += libm::exp(samples.offsets[row]);
        }
    }
    crate::network::statistics::ratio(wins, positives * negatives)
}

/// The share of `steady` whose worst period falls least short of that period's best share.
pub(super) fn steady_share(
    samples: &Samples,
    periods: &[Range<usize>],
    keen: &[f64],
    steady: &[f64],
) -> f64 {
    let mut regrets = [0.0f64; SHARES.len()];
    for rows in periods {
        if samples.labels[rows.clone()]
            .iter()
            .filter(|&&label| label)
            .count()
            < FEWEST_POSITIVES
        {
            continue;
        }
        let aucs = SHARES.map(|share| {
            auc(samples, rows.clone(), |row| {
                keen[row] + share * (steady[row] - keen[row])
            })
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
pub(super) fn levelling_shift(samples: &Samples, margins: &[f64]) -> f64 {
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
fn one_period_that_misleads_raises_the_steady_share() {
    let labels: Vec<bool> = (0..400).map(|row| row % 2 == 0).collect();
    let noise = |row: usize| (crate::random::mix(row as u64) % 100) as f64 / 25.0;
    let truth = |row: usize| f64::from(labels[row]);
    let steady: Vec<f64> = (0..400).map(|row| truth(row) + noise(row)).collect();
    let keen: Vec<f64> = (0..400)
        .map(|row| if row < 200 { truth(row) } else { -truth(row) } + noise(row))
        .collect();
    let samples = Samples {
        labels: labels.clone(),
        offsets: vec![0.0; 400],
        ..Samples::default()
    };
    assert_eq!(
        steady_share(&samples, &[0..200, 200..400], &keen, &steady),
        0.7
    );
    assert_eq!(
        steady_share(&samples, &[0..100, 100..200], &keen, &steady),
        0.4
    );
}
