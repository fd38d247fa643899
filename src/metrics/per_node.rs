//! One node's ranking of its own candidates, with ties counted in expectation.

use super::tied;
use serde::{Deserialize, Serialize};

/// Means over the nodes that have a hidden link, each ranking its own candidates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PerNode {
    /// The share of its hidden links that are among its best k.
    pub recall: f64,
    pub precision: f64,
    pub ndcg: f64,
    /// 1 / the rank of its first hit, however far down.
    pub mrr: f64,
    /// Whether its best k hold a hit.
    pub hit_rate: f64,
    pub nodes: f64,
}

numeric_fields!(PerNode: recall, precision, ndcg, mrr, hit_rate, nodes);

/// The hidden links that have one score.
struct Level {
    score: f64,
    links: usize,
    /// The links and the non-links that score more.
    above: usize,
    /// The non-links that tie.
    level_with: usize,
}

/// Counts non-links only against the links that can still matter.
pub(crate) struct NodeRanking {
    /// Best first: the best, and those that may yet be among the first k.
    levels: Vec<Level>,
    links: usize,
    k: usize,
}

impl NodeRanking {
    /// From the scores of its hidden links, of which there is at least one.
    pub fn new(mut scores: Vec<f64>, k: usize) -> Self {
        crate::network::sort_floats(&mut scores);
        scores.reverse();
        let mut levels = Vec::new();
        let mut above = 0;
        for same in scores.chunk_by(|a, b| tied(*a, *b)) {
            if above < k {
                levels.push(Level {
                    score: same[0],
                    links: same.len(),
                    above,
                    level_with: 0,
                });
            }
            above += same.len();
        }
        Self {
            levels,
            links: above,
            k,
        }
    }

    /// A non-link that scores less need not be counted. Those that score 0 never are.
    pub fn floor(&self) -> f64 {
        /// Wider than a tie.
        const MARGIN: f64 = 1e-9;
        (self.levels[self.levels.len() - 1].score * (1.0 - MARGIN)).max(f64::MIN_POSITIVE)
    }

    /// Counts so many non-links that have one score.
    #[inline]
    pub fn count(&mut self, score: f64, times: usize) {
        for level in self.levels.iter_mut().rev() {
            if tied(score, level.score) {
                level.level_with += times;
            } else if score > level.score {
                level.above += times;
            } else {
                break;
            }
        }
        while self.levels.len() > 1 && self.levels[self.levels.len() - 1].above >= self.k {
            self.levels.pop();
        }
    }
}

/// Adds up the metrics of many nodes.
#[derive(Default)]
pub(crate) struct NodeSums {
    sums: PerNode,
    /// Entry n is the sum of 1 / i, and of 1 / log₂(i + 1), for i from 1 to n.
    harmonics: Vec<f64>,
    gains: Vec<f64>,
}

fn partial_sum(table: &mut Vec<f64>, n: usize, term: fn(f64) -> f64) -> f64 {
    while table.len() <= n {
        table.push(
            table
                .last()
                .map_or(0.0, |sum| sum + term(table.len() as f64)),
        );
    }
    table[n]
}

impl NodeSums {
    fn gain(&mut self, ranks: usize) -> f64 {
        partial_sum(&mut self.gains, ranks, |rank| 1.0 / libm::log2(rank + 1.0))
    }

    /// The mean of 1 / the first link's rank, when `links` are shuffled among `size` after `above`.
    fn reciprocal_rank(&mut self, above: usize, size: usize, links: usize) -> f64 {
        /// The recurrence multiplies its rounding error by about e to this power at most.
        const MOST_GROWTH: f64 = 4.0;
        let (start, n) = (above as f64, size as f64);
        if 2 * links <= size && start * links as f64 <= MOST_GROWTH * n {
            // A large tie would take too long place by place, so add one link at a time.
            let mut harmonic = |n: usize| partial_sum(&mut self.harmonics, n, |i| 1.0 / i);
            let mut mean = (harmonic(above + size) - harmonic(above)) / n;
            for p in (2..=links).map(|p| p as f64) {
                mean = p / ((p - 1.0) * (n - p + 1.0)) * ((n + start - p + 2.0) * mean - 1.0);
            }
            return mean;
        }
        let mut mean = 0.0;
        let mut none_yet = 1.0;
        for passed in (0..size).map(|passed| passed as f64) {
            let here = links as f64 / (n - passed);
            mean += none_yet * here / (start + passed + 1.0);
            none_yet *= 1.0 - here;
            if none_yet < f64::EPSILON {
                break;
            }
        }
        mean
    }

    /// `candidates` counts the node's links and non-links, and is called only if a link scores 0.
    pub fn add(&mut self, mut ranking: NodeRanking, candidates: impl FnOnce() -> usize) {
        let k = ranking.k;
        if let Some(last) = ranking.levels.last_mut().filter(|level| level.score == 0.0) {
            last.level_with = candidates() - last.above - last.links;
        }
        let mut hits = 0.0;
        let mut gain = 0.0;
        for level in ranking.levels.iter().filter(|level| level.above < k) {
            let size = level.links + level.level_with;
            let end = k.min(level.above + size);
            let density = level.links as f64 / size as f64;
            hits += density * (end - level.above) as f64;
            gain += density * (self.gain(end) - self.gain(level.above));
        }
        let best = &ranking.levels[0];
        let size = best.links + best.level_with;
        let mut no_hit = 1.0;
        for passed in 0..k.saturating_sub(best.above).min(best.level_with + 1) {
            no_hit *= 1.0 - best.links as f64 / (size - passed) as f64;
        }
        self.sums.recall += hits / ranking.links as f64;
        self.sums.precision += hits / k as f64;
        self.sums.ndcg += gain / self.gain(k.min(ranking.links));
        self.sums.mrr += self.reciprocal_rank(best.above, size, best.links);
        self.sums.hit_rate += 1.0 - no_hit;
        self.sums.nodes += 1.0;
    }

    pub fn means(&self) -> PerNode {
        let PerNode {
            recall,
            precision,
            ndcg,
            mrr,
            hit_rate,
            nodes,
        } = self.sums;
        let mean = |sum: f64| sum / nodes.max(1.0);
        PerNode {
            recall: mean(recall),
            precision: mean(precision),
            ndcg: mean(ndcg),
            mrr: mean(mrr),
            hit_rate: mean(hit_rate),
            nodes,
        }
    }
}

#[test]
fn the_first_hit_of_a_tie_is_the_mean_over_all_its_orders() {
    for (above, size, links) in [(0, 12, 1), (3, 12, 4), (2, 12, 9), (40, 12, 3)] {
        let orders: Vec<u32> = (0..1u32 << size)
            .filter(|order| order.count_ones() == links)
            .collect();
        let sum: f64 = orders
            .iter()
            .map(|order| 1.0 / f64::from(above + order.trailing_zeros() + 1))
            .sum();
        let mean = NodeSums::default().reciprocal_rank(above as usize, size, links as usize);
        assert!((mean - sum / orders.len() as f64).abs() < 1e-12);
    }
}
