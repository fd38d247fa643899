//! Results by kind of hidden link, to show where a method fails.

use crate::metrics::{Buckets, Counts};
use crate::network::{Graph, Node, Pair};
use serde::{Deserialize, Serialize};

const DISTANCES: [&str; 4] = ["already adjacent", "two hops", "three hops", "farther"];
/// The highest degree of each group, and its name.
const DEGREES: [(usize, &str); 4] = [
    (1, "0 or 1"),
    (4, "2 to 4"),
    (19, "5 to 19"),
    (usize::MAX, "20 or more"),
];

/// Some of the hidden links, ranked among all candidates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LinkGroup {
    pub label: String,
    /// With repeats, of all runs together.
    pub positives: f64,
    /// Against all the non-links.
    pub auc: f64,
    /// The share of them that is among the best k of all.
    pub recall_at_k: f64,
}

/// Groups without a hidden link are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Breakdown {
    /// By how far apart the ends are in the observed network, with direction ignored.
    pub distance: Vec<LinkGroup>,
    /// By the observed degree of the less linked end.
    pub degree: Vec<LinkGroup>,
}

/// The place of each hidden link in [`DISTANCES`] and in [`DEGREES`].
pub(super) struct Grouping {
    distances: Vec<usize>,
    degrees: Vec<usize>,
}

impl Grouping {
    pub fn new(graph: &Graph, links: &[Pair]) -> Self {
        let neighbours = graph.neighbours();
        let mut distances = Vec::new();
        // By node: the last source that it was found within two hops of.
        let mut near = vec![Node::MAX; graph.nodes];
        for own in links.chunk_by(|a, b| a.0 == b.0) {
            let x = own[0].0;
            for &y in neighbours[x].iter().flat_map(|&z| &neighbours[z]) {
                near[y as usize] = x;
            }
            let is_near = |&y: &Node| near[y as usize] == x;
            for (_, y) in own {
                let within = [
                    neighbours[x].binary_search(y).is_ok(),
                    is_near(y),
                    neighbours[*y].iter().any(is_near),
                ];
                distances.push(
                    within
                        .iter()
                        .position(|&holds| holds)
                        .unwrap_or(within.len()),
                );
            }
        }
        let by_degree = |&(x, y): &Pair| {
            DEGREES.partition_point(|group| group.0 < graph.degree(x).min(graph.degree(y)))
        };
        Self {
            distances,
            degrees: links.iter().map(by_degree).collect(),
        }
    }

    /// `scores` are those of the hidden links, which `counts` holds too.
    pub fn breakdown(
        &self,
        scores: &[f64],
        counts: &Counts,
        buckets: &Buckets,
        k: f64,
    ) -> Breakdown {
        let within = counts.shares_within(k);
        let groups = |places: &[usize], labels: [&str; 4]| {
            let mut groups = Vec::new();
            for (place, label) in labels.into_iter().enumerate() {
                let members = scores.iter().zip(places).filter(|(_, own)| **own == place);
                let own: Vec<f64> = members.map(|(&score, _)| score).collect();
                if !own.is_empty() {
                    let positives = &buckets.tally(&own);
                    let found: f64 = own.iter().map(|&score| within[buckets.find(score)]).sum();
                    groups.push(LinkGroup {
                        label: label.into(),
                        positives: own.len() as f64,
                        auc: Counts {
                            positives,
                            ..*counts
                        }
                        .metrics(k)
                        .auc,
                        recall_at_k: found / own.len() as f64,
                    });
                }
            }
            groups
        };
        Breakdown {
            distance: groups(&self.distances, DISTANCES),
            degree: groups(&self.degrees, DEGREES.map(|group| group.1)),
        }
    }
}

impl Breakdown {
    pub(crate) fn pooled(runs: &[&Self]) -> Self {
        let pool = |groups: fn(&Self) -> &[LinkGroup], labels: [&str; 4]| {
            let mut pooled = Vec::new();
            for label in labels {
                let own = || {
                    runs.iter()
                        .flat_map(|run| groups(run))
                        .filter(|group| group.label == label)
                };
                let positives: f64 = own().map(|group| group.positives).sum();
                let mean = |field: fn(&LinkGroup) -> f64| {
                    own()
                        .map(|group| field(group) * group.positives)
                        .sum::<f64>()
                        / positives
                };
                pooled.extend((positives > 0.0).then(|| LinkGroup {
                    label: label.into(),
                    positives,
                    auc: mean(|group| group.auc),
                    recall_at_k: mean(|group| group.recall_at_k),
                }));
            }
            pooled
        };
        Self {
            distance: pool(|run| &run.distance, DISTANCES),
            degree: pool(|run| &run.degree, DEGREES.map(|group| group.1)),
        }
    }
}

#[test]
fn links_are_grouped_by_their_hops() {
    let path = Graph::of(&[(0, 1), (1, 2), (2, 3), (3, 4)]);
    let grouping = Grouping::new(&path, &[(0, 1), (0, 2), (0, 3), (0, 4), (1, 3)]);
    assert_eq!(grouping.distances, [0, 1, 2, 3, 1]);
    assert_eq!(grouping.degrees, [0, 0, 0, 0, 1]);
}
