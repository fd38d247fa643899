//! Which method did best on one test, and whether that could be luck.

use crate::metrics::{Gap, NORMAL, gap};
use crate::sort::Arrange;
use serde::{Deserialize, Serialize};

/// That of a split that hides a tenth.
const USUAL_OVERLAP: f64 = 1.0 / 9.0;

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
    /// The AUC of guessing on this split, as a report has it. Default: 0.5.
    #[serde(default)]
    pub chance: Option<f64>,
    /// As a report has it. Default: a ninth.
    #[serde(default)]
    pub overlap: Option<f64>,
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
    /// With several runs: the best one's `versusBest.auc`, which then decides `clearLead`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lead: Option<Gap>,
    /// The one with the best average precision.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sharpest: Option<usize>,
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

fn paired_lead(first: &Standing, second: &Standing, overlap: f64) -> Option<Gap> {
    let aucs = |standing: &Standing| {
        standing
            .runs
            .iter()
            .flatten()
            .map(|run| run.auc)
            .collect::<Vec<f64>>()
    };
    let (own, other) = (aucs(first), aucs(second));
    (own.len() > 1 && own.len() == other.len()).then(|| gap(&own, &other, overlap))
}

/// Ranks the results of one test by AUC, and says which differences are beyond noise.
pub fn compare(contest: &Contest) -> Comparison {
    let Contest {
        results, positives, ..
    } = contest;
    let chance = contest.chance.unwrap_or(0.5);
    let mut order: Vec<usize> = (0..results.len()).collect();
    order.arrange_by(|&a, &b| results[b].auc.total_cmp(&results[a].auc));
    let mut lead = None;
    let mut clear_lead = false;
    if let [first, second, ..] = order[..] {
        let (first, second) = (&results[first], &results[second]);
        lead = paired_lead(first, second, contest.overlap.unwrap_or(USUAL_OVERLAP));
        clear_lead = lead.map_or_else(
            || is_apart(first.auc, second.auc, *positives),
            |lead| lead.low > 0.0,
        );
    }
    let precision = |place: usize| results[place].average_precision;
    Comparison {
        // The best of several tries is held to the stricter, unpaired test.
        beats_chance: results
            .iter()
            .map(|result| is_apart(result.auc, chance, *positives))
            .collect(),
        clear_lead,
        lead,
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
            ..run(&crate::metrics::mean(runs))
        }
    };
    let second = standing(&[0.80, 0.85, 0.75]);
    let is_clear = |first| {
        compare(&Contest {
            results: vec![second.clone(), first],
            positives: 50.0,
            chance: None,
            overlap: None,
        })
        .clear_lead
    };
    assert!(is_clear(standing(&[0.81, 0.861, 0.759])));
    assert!(!is_clear(standing(&[0.86, 0.80, 0.77])));
}
