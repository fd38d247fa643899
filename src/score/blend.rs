//! Eqs. 7, 10 and 14 of the synchrony paper:
//! α · synchrony / its maximum + (1 − α) · index / its maximum.

use super::bounds::largest_scores;
use super::explanation::{BlendHalf, BlendHalves, Explanation, Term};
use super::{Costs, Explains, Row, Scorer, Scores, Shortcuts};
use crate::error::Result;
use crate::network::ratio;
use crate::network::{Labels, Node, Pair};
use crate::progress::Progress;
use std::rc::Rc;

struct Half {
    scorer: Rc<Scorer>,
    maximum: f64,
    /// The half's share divided by its maximum.
    factor: f64,
}

pub(crate) struct Blend {
    alpha: f64,
    /// Synchrony, then the index.
    halves: [Half; 2],
}

impl Blend {
    /// Each half comes with its maximum.
    pub fn new(synchrony: (Rc<Scorer>, f64), index: (Rc<Scorer>, f64), alpha: f64) -> Self {
        let half = |(scorer, maximum), share: f64| Half {
            scorer,
            maximum,
            factor: ratio(share, maximum),
        };
        Self {
            alpha,
            halves: [half(synchrony, alpha), half(index, 1.0 - alpha)],
        }
    }

    fn active(&self) -> impl Iterator<Item = &Half> {
        self.halves.iter().filter(|half| half.factor > 0.0)
    }

    fn blend_pairs(&self, pairs: &[Pair], progress: &Progress) -> Result<Vec<f64>> {
        let mut sums = vec![0.0; pairs.len()];
        for half in self.active() {
            let values = half.scorer.pairs(pairs, progress)?;
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum += half.factor * value;
            }
        }
        Ok(sums)
    }
}

impl Scores for Blend {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        for half in self.active() {
            let own = half.scorer.row(x, from);
            row.add(own.entries().map(|(y, value)| (y, half.factor * value)));
        }
    }

    fn pair(&self, pair: Pair) -> Option<f64> {
        let mut sum = 0.0;
        for half in self.active() {
            sum += half.factor * half.scorer.pair(pair);
        }
        Some(sum)
    }

    fn pairs(&self, pairs: &[Pair], progress: &Progress) -> Option<Result<Vec<f64>>> {
        Some(self.blend_pairs(pairs, progress))
    }
}

impl Costs for Blend {
    fn work(&self, x: Node) -> f64 {
        self.active().map(|half| half.scorer.signal.work(x)).sum()
    }
}

impl Shortcuts for Blend {
    /// Where many events share a stamp, synchrony's rows are so dense that a pass over the index pays.
    fn unlinked_bounds(&self) -> Option<Vec<f64>> {
        const LEAST_SAVING: f64 = 8.0;
        let [synchrony, index] = &self.halves;
        let graph = &index.scorer.graph;
        let work = |half: &Half| {
            graph
                .all_nodes()
                .map(|x| half.scorer.signal.work(x))
                .sum::<f64>()
        };
        if self.active().count() < 2 || work(synchrony) < LEAST_SAVING * work(index) {
            return None;
        }
        let largest = largest_scores(&index.scorer)?;
        let most_from_synchrony = synchrony.factor * synchrony.maximum;
        Some(graph.per_node(|x| most_from_synchrony + index.factor * largest[x as usize]))
    }

    fn bound(&self, x: Node) -> f64 {
        self.active()
            .map(|half| half.factor * half.scorer.signal.bound(x).min(half.maximum))
            .sum()
    }
}

impl Explains for Blend {
    fn explain(&self, pair: Pair, labels: &Labels, explanation: &mut Explanation) {
        let [synchrony, index] = self.halves.each_ref().map(|half| {
            explanation.terms.clear();
            half.scorer.signal.explain(pair, labels, explanation);
            let value = half.scorer.pair(pair);
            BlendHalf {
                value,
                maximum: half.maximum,
                contribution: half.factor * value,
            }
        });
        explanation.terms = vec![
            Term::new("synchrony", synchrony.contribution),
            Term::new("index", index.contribution),
        ];
        explanation.blend = Some(BlendHalves {
            alpha: self.alpha,
            synchrony,
            index,
        });
    }
}

#[test]
fn each_half_is_scaled_by_its_maximum_and_its_share() {
    let graph = crate::network::Graph::of(&[(0, 1), (1, 2)]);
    let half = |values: [f64; 2]| super::itemised::of_links(&graph, "half", values.into());
    let blend = Blend::new((half([1.0, 2.0]), 2.0), (half([8.0, 4.0]), 8.0), 0.25);
    let blend = Scorer::new(&graph, blend);
    assert_eq!(blend.pair((0, 1)), 0.25 * 0.5 + 0.75);
    assert_eq!(blend.row(1, 0).get(2), 0.25 + 0.75 * 0.5);
}
