//! Which method did best on one test, and whether that could be luck.

use crate::metrics::{mean, standard_deviation};
use serde::{Deserialize, Serialize};

/// The normal distribution's 97.5th percentile.
const NORMAL: f64 = 1.959_964;

/// What a comparison needs of a method's result.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Standing {
    pub auc: f64,
    #[serde(default)]
    pub average_precision: Option<f64>,
    #[serde(default)]
    pub runs: Option<Vec<Standing>>,
}

/// Results on one split, as a report has them.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Contest {
    pub results: Vec<Standing>,
    pub positives: f64,
    /// The AUC of guessing on this split, if it was measured. Default: 0.5.
    #[serde(default)]
    pub chance: Option<f64>,
}

/// The outcome of `compare`. Methods are given by their place in `results`.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Comparison {
    /// By AUC, best first.
    pub order: Vec<usize>,
    /// For each result, whether its AUC is above chance beyond noise.
    pub beats_chance: Vec<bool>,
    /// Whether the best is ahead of the second beyond noise.
    pub clear_lead: bool,
    /// The one with the best average precision.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sharpest: Option<usize>,
}

/// Student's t at 95%, two-sided: from tables up to 4 degrees of freedom, then by Cornish and
/// Fisher's expansion, which is good to 0.01 there.
pub(crate) fn critical_t(degrees: usize) -> f64 {
    const FEW: [f64; 4] = [12.706, 4.303, 3.182, 2.776];
    let z = NORMAL;
    let n = degrees as f64;
    let first = (z.powi(3) + z) / (4.0 * n);
    let second = (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * n * n);
    let third =
        (3.0 * z.powi(7) + 19.0 * z.powi(5) + 17.0 * z.powi(3) - 15.0 * z) / (384.0 * n * n * n);
    FEW.get(degrees.wrapping_sub(1))
        .copied()
        .unwrap_or(z + first + second + third)
}

/// The variance of an AUC when non-links far outnumber links (Hanley and McNeil 1982).
fn variance(auc: f64, positives: f64) -> f64 {
    let least = 1.0 / (positives + 2.0);
    let auc = auc.max(least).min(1.0 - least);
    (2.0 * auc * auc / (1.0 + auc) - auc * auc) / positives
}

fn is_apart(higher: f64, lower: f64, positives: f64) -> bool {
    higher - lower > NORMAL * (variance(higher, positives) + variance(lower, positives)).sqrt()
}

/// Whether the same runs put one method ahead of the other more steadily than luck would.
fn leads_in_pairs(first: &Standing, second: &Standing) -> bool {
    let runs = first
        .runs
        .iter()
        .flatten()
        .zip(second.runs.iter().flatten());
    let gaps: Vec<f64> = runs.map(|(a, b)| a.auc - b.auc).collect();
    let error = standard_deviation(&gaps) / (gaps.len() as f64).sqrt();
    gaps.len() > 1 && error > 0.0 && mean(&gaps) > critical_t(gaps.len() - 1) * error
}

/// Ranks the results of one test by AUC, and says which differences are beyond noise.
pub fn compare(contest: &Contest) -> Comparison {
    let Contest {
        results, positives, ..
    } = contest;
    let chance = contest.chance.unwrap_or(0.5).max(0.5);
    let mut order: Vec<usize> = (0..results.len()).collect();
    order.sort_by(|&a, &b| results[b].auc.total_cmp(&results[a].auc));
    let clear_lead = match order[..] {
        [first, second, ..] => {
            is_apart(results[first].auc, results[second].auc, *positives)
                || leads_in_pairs(&results[first], &results[second])
        }
        _ => false,
    };
    let precision = |place: usize| results[place].average_precision;
    Comparison {
        // The best of several tries is held to the stricter, unpaired test.
        beats_chance: results
            .iter()
            .map(|result| is_apart(result.auc, chance, *positives))
            .collect(),
        clear_lead,
        sharpest: order.iter().copied().reduce(|best, next| {
            if precision(next) > precision(best) {
                next
            } else {
                best
            }
        }),
        order,
    }
}

#[test]
fn a_small_lead_is_clear_only_if_every_run_shows_it() {
    let standing = |runs: &[f64]| {
        let run = |&auc: &f64| Standing {
            auc,
            average_precision: None,
            runs: None,
        };
        Standing {
            runs: Some(runs.iter().map(run).collect()),
            ..run(&mean(runs))
        }
    };
    let second = standing(&[0.80, 0.85, 0.75]);
    let is_clear = |first| {
        compare(&Contest {
            results: vec![second.clone(), first],
            positives: 50.0,
            chance: None,
        })
        .clear_lead
    };
    assert!(is_clear(standing(&[0.81, 0.861, 0.759])));
    assert!(!is_clear(standing(&[0.86, 0.80, 0.77])));
    assert!((critical_t(9) - 2.262).abs() < 0.002);
}
