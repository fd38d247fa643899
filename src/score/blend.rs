//! Eqs. 7, 10 and 14: α · synchrony / its maximum + (1 − α) · index / its maximum.

use super::explanation::{BlendHalf, BlendHalves, Explanation, Term};
use super::{Costs, Explains, Row, Scorer, Scores, Shortcuts};
use crate::error::Result;
use crate::network::statistics::ratio;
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
}

impl Scores for Blend {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        for half in self.active() {
            row.add(
                half.scorer
                    .row(x, from)
                    .entries()
                    .map(|(y, value)| (y, half.factor * value)),
            );
        }
    }

    fn pair(&self, pair: Pair) -> Option<f64> {
        Some(
            self.active()
                .fold(0.0, |sum, half| sum + half.factor * half.scorer.pair(pair)),
        )
    }

    fn pairs(&self, pairs: &[Pair], progress: &Progress) -> Option<Result<Vec<f64>>> {
        Some(
            self.active()
                .try_fold(vec![0.0; pairs.len()], |mut sums, half| {
                    sums.iter_mut()
                        .zip(half.scorer.pairs(pairs, progress)?)
                        .for_each(|(sum, value)| *sum += half.factor * value);
                    Ok(sums)
                }),
        )
    }
}

impl Costs for Blend {
    fn work(&self, x: Node) -> f64 {
        self.active().map(|half| half.scorer.signal.work(x)).sum()
    }
}

impl Shortcuts for Blend {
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
