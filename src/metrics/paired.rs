//! Differences between methods over the same runs, with intervals.

use super::{Metrics, Named, PerNode, mean, standard_deviation};
use serde::{Deserialize, Serialize};

/// The normal distribution's 97.5th percentile.
pub(crate) const NORMAL: f64 = 1.959_964;

/// A method's mean lead over another in the same runs, and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Gap {
    pub difference: f64,
    pub low: f64,
    pub high: f64,
}

/// For each metric, the difference from the best of the other methods by that metric.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct VersusBest {
    pub auc: Gap,
    pub ranking_score: Gap,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub average_precision: Option<Gap>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precision_at_k: Option<Gap>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recall_at_k: Option<Gap>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mrr: Option<Gap>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filtered_mrr: Option<Gap>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<number, Gap>"))]
    pub hits: Named<Gap>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = "Record<Exclude<keyof PerNode, \"nodes\">, Gap>")
    )]
    pub per_node: Named<Gap>,
}

/// Student's t at 95%, two-sided: from tables up to 4 degrees of freedom, then by Cornish and
/// Fisher's expansion, which is good to 0.01 there.
fn critical_t(degrees: usize) -> f64 {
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

/// From two or more runs. They share links, so more of them cannot shrink the interval without end:
/// a report's `overlap` corrects for that (Nadeau and Bengio 2003).
pub(crate) fn gap(own: &[f64], other: &[f64], overlap: f64) -> Gap {
    let differences: Vec<f64> = own.iter().zip(other).map(|(a, b)| a - b).collect();
    let runs = differences.len();
    let error = standard_deviation(&differences) * (1.0 / runs as f64 + overlap).sqrt();
    let difference = mean(&differences);
    Gap {
        difference,
        low: difference - critical_t(runs - 1) * error,
        high: difference + critical_t(runs - 1) * error,
    }
}

/// `runs` has each method's metrics, run by run. `None` if there is no other method.
pub(crate) fn versus_best(runs: &[Vec<Metrics>], own: usize, overlap: f64) -> Option<VersusBest> {
    let by = |metric: &dyn Fn(&Metrics) -> Option<f64>, sign: f64| {
        let values = |method: usize| {
            runs[method]
                .iter()
                .map(metric)
                .collect::<Option<Vec<f64>>>()
        };
        let others = (0..runs.len())
            .filter(|&method| method != own)
            .filter_map(values);
        let best = others.max_by(|a, b| (sign * mean(a)).total_cmp(&(sign * mean(b))))?;
        Some(gap(&values(own)?, &best, overlap))
    };
    let mut hits = Named::default();
    for name in runs[own][0].hits.iter().flat_map(Named::keys) {
        let gap = by(&|run| run.hits.as_ref()?.get(name).copied(), 1.0);
        hits.extend(gap.map(|gap| (name.clone(), gap)));
    }
    let mut per_node = Named::default();
    let mut add = |name: &str, field: fn(&PerNode) -> f64| {
        per_node
            .extend(by(&|run| run.per_node.as_ref().map(field), 1.0).map(|gap| (name.into(), gap)));
    };
    add("recall", |own| own.recall);
    add("precision", |own| own.precision);
    add("ndcg", |own| own.ndcg);
    add("mrr", |own| own.mrr);
    add("hitRate", |own| own.hit_rate);
    Some(VersusBest {
        auc: by(&|run| Some(run.auc), 1.0)?,
        ranking_score: by(&|run| Some(run.ranking_score), -1.0)?,
        average_precision: by(&|run| run.average_precision, 1.0),
        precision_at_k: by(&|run| run.precision_at_k, 1.0),
        recall_at_k: by(&|run| run.recall_at_k, 1.0),
        mrr: by(&|run| run.mrr, 1.0),
        filtered_mrr: by(&|run| Some(run.filtered.as_ref()?.mrr), 1.0),
        hits,
        per_node,
    })
}

#[test]
fn without_overlap_the_interval_is_students() {
    assert!((critical_t(9) - 2.262).abs() < 0.002);
    let Gap {
        difference, low, ..
    } = gap(&[2.0, 3.0, 4.0], &[1.0; 3], 0.0);
    assert!((difference - low - 4.303 / f64::sqrt(3.0)).abs() < 1e-9);
}
