//! The definitions, written as plainly as possible and with no regard for speed.

use super::common::Event;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

pub struct Naive {
    pub nodes: Vec<usize>,
    pub directed: bool,
    pub events: Vec<Event>,
}

fn ratio(a: f64, b: f64) -> f64 {
    if b == 0.0 { 0.0 } else { a / b }
}

pub fn ends(events: &[Event]) -> Vec<usize> {
    events
        .iter()
        .flat_map(|&(x, y, _)| [x, y])
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

impl Naive {
    pub fn pairs(&self) -> Vec<(usize, usize)> {
        let all = self
            .nodes
            .iter()
            .flat_map(|&x| self.nodes.iter().map(move |&y| (x, y)));
        all.filter(|(x, y)| if self.directed { x != y } else { x < y })
            .collect()
    }

    fn last_meeting(&self, x: usize, y: usize) -> Option<i64> {
        self.events
            .iter()
            .filter(|e| (e.0, e.1) == (x, y) || !self.directed && (e.1, e.0) == (x, y))
            .map(|e| e.2)
            .max()
    }

    pub fn linked(&self, x: usize, y: usize) -> bool {
        self.last_meeting(x, y).is_some()
    }

    fn layer(&self, time: i64, method: &Value) -> usize {
        let stamps: BTreeSet<i64> = self.events.iter().map(|event| event.2).collect();
        match method["layer"].as_i64() {
            Some(width) => ((time - stamps.first().unwrap()) / width) as usize + 1,
            None => stamps.range(..=time).count(),
        }
    }

    fn index(&self, id: &str, (x, y): (usize, usize), decay: Option<&Value>) -> f64 {
        let f = |a, b| match (self.last_meeting(a, b), decay) {
            (None, _) => 0.0,
            (Some(_), None) => 1.0,
            (Some(time), Some(m)) => {
                (self.layer(time, m) as f64 - 1.0 + m["c"].as_f64().unwrap_or(2.0)).ln()
            }
        };
        let sum = |term: &dyn Fn(usize) -> f64| self.nodes.iter().map(|&z| term(z)).sum::<f64>();
        let (kx, ky) = (sum(&|z| f(x, z)), sum(&|z| f(z, y)));
        let kz = |z| {
            sum(&|w| {
                if self.directed && decay.is_some() {
                    f(z, w) + f(w, z)
                } else {
                    f(z, w).max(f(w, z))
                }
            })
        };
        let over_common = |term: &dyn Fn(usize) -> f64| {
            let count = |z| {
                if decay.is_some() {
                    f(x, z) + f(z, y)
                } else {
                    1.0
                }
            };
            sum(&|z| {
                if f(x, z) * f(z, y) > 0.0 {
                    count(z) * term(z)
                } else {
                    0.0
                }
            })
        };
        let cn = over_common(&|_| 1.0);
        match (id, decay.is_some()) {
            ("cn", _) => cn,
            ("jaccard", false) => ratio(cn, sum(&|z| f(x, z).max(f(z, y)))),
            ("jaccard", true) => ratio(cn, kx + ky),
            ("pa", _) => kx * ky,
            ("aa", false) => over_common(&|z| 1.0 / kz(z).ln()),
            ("aa", true) => over_common(&|z| 1.0 / (1.0 + kz(z)).ln()),
            ("ra", _) => over_common(&|z| 1.0 / kz(z)),
            ("salton", _) => ratio(cn, (kx * ky).sqrt()),
            ("sorensen", _) => ratio(2.0 * cn, kx + ky),
            _ => panic!("no naive {id}"),
        }
    }

    fn synchrony(&self, (x, y): (usize, usize), method: &Value) -> f64 {
        let mut layers: BTreeMap<usize, BTreeSet<(usize, usize)>> = BTreeMap::new();
        for &(a, b, time) in &self.events {
            layers
                .entry(self.layer(time, method))
                .or_default()
                .insert((a.min(b), a.max(b)));
        }
        let c = method["c"].as_f64().unwrap_or(2.0);
        let vector = |node: usize| -> Vec<f64> {
            let entry = |(&i, links): (&usize, &BTreeSet<(usize, usize)>)| {
                let weight = match method["id"].as_str().unwrap() {
                    "lstdv" => (i as f64 + c).ln(),
                    "lsthv" => 1.0 / (links.len() as f64 + c).ln(),
                    _ => 1.0,
                };
                weight
                    * links
                        .iter()
                        .filter(|link| link.0 == node || link.1 == node)
                        .count() as f64
            };
            layers.iter().map(entry).collect()
        };
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let (a, b) = (vector(x), vector(y));
        ratio(dot(&a, &b), (dot(&a, &a) * dot(&b, &b)).sqrt())
    }

    /// The score of each of [`Self::pairs`].
    pub fn scores(&self, method: &Value) -> Vec<f64> {
        let (id, index) = (
            method["id"].as_str().unwrap(),
            method["index"].as_str().unwrap_or("ra"),
        );
        let each = |score: &dyn Fn((usize, usize)) -> f64| {
            self.pairs().into_iter().map(score).collect::<Vec<f64>>()
        };
        let scaled = |values: Vec<f64>| {
            let maximum = values.iter().copied().fold(0.0, f64::max);
            values.into_iter().map(move |value| ratio(value, maximum))
        };
        match id {
            "synchrony" => each(&|pair| self.synchrony(pair, method)),
            "lstd" => each(&|pair| self.index(index, pair, Some(method))),
            "lstv" | "lstdv" | "lsthv" => {
                let alpha = method["alpha"].as_f64().unwrap_or(0.5);
                let structure = scaled(each(&|pair| {
                    self.index(index, pair, (id == "lstdv").then_some(method))
                }));
                let timing = scaled(each(&|pair| self.synchrony(pair, method)));
                timing
                    .zip(structure)
                    .map(|(t, s)| alpha * t + (1.0 - alpha) * s)
                    .collect()
            }
            _ => each(&|pair| self.index(id, pair, None)),
        }
    }
}

/// AUC, average precision, ranking score and precision at k, by comparing every score with every other.
pub fn metrics(positives: &[f64], negatives: &[f64], k: f64) -> [f64; 4] {
    let count = |scores: &[f64], own: f64| {
        let tied = |score: f64| (score - own).abs() <= 1e-12 * score.max(own);
        let above = scores
            .iter()
            .filter(|&&score| score > own && !tied(score))
            .count();
        (
            above as f64,
            scores.iter().filter(|&&score| tied(score)).count() as f64,
        )
    };
    let (p, n) = (positives.len() as f64, negatives.len() as f64);
    let mut sums = [0.0; 4];
    for &own in positives {
        let ((p_above, p_tied), (n_above, n_tied)) = (count(positives, own), count(negatives, own));
        let (above, tied) = (p_above + n_above, p_tied + n_tied);
        sums[0] += (n - n_above - n_tied / 2.0) / n / p;
        sums[1] += (p_above + p_tied) / (above + tied) / p;
        sums[2] += (above + (tied + 1.0) / 2.0) / (p + n) / p;
        sums[3] += ((k - above) / tied).clamp(0.0, 1.0) / k;
    }
    sums
}
