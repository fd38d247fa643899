//! Each node's own ranking, counted along the sweep over all pairs or, failing that, node by node.

use super::classes::{Classes, Listed};
use crate::error::Result;
use crate::features::LANES;
use crate::metrics::{NodeRanking, NodeSums, PerNode};
use crate::model::Predictor;
use crate::network::{Kind, Node, Pair, Rows, Side};
use crate::progress::Progress;
use crate::random::{sorted_sample, stream};
use crate::score::Row;
use crate::split::Targets;

/// Past this many steps only a sample of the nodes is judged, but no fewer than so many.
pub(super) const MOST_WORK: f64 = 3e10;
const FEWEST_NODES: usize = 200;

/// The distinct values of `factor` over some nodes, with how often each occurs.
pub(super) fn histogram(factor: &[f64], nodes: std::ops::Range<Node>) -> Vec<(f64, f64)> {
    let mut values = factor[nodes.start as usize..nodes.end as usize].to_vec();
    crate::network::sort_floats(&mut values);
    values
        .chunk_by(|a, b| a == b)
        .map(|run| (run[0], run.len() as f64))
        .collect()
}

pub(super) struct PerNodeCounter {
    /// Without direction or sides, a pair is a candidate of both its ends.
    is_mutual: bool,
    /// By node.
    rankings: Vec<Option<NodeRanking>>,
    /// By node: a non-link that scores less changes nothing.
    floors: Vec<f64>,
    pub is_sampled: bool,
}

impl PerNodeCounter {
    pub fn new(classes: &Classes, listed: &Listed, k: usize) -> Self {
        let graph = &classes.never_linked.graph;
        let is_mutual = graph.kind == Kind::Undirected;
        let links = classes.links().zip(listed.links());
        let forward = links.clone().map(|((x, _), score)| (x, score));
        let backward = links
            .filter(|_| is_mutual)
            .map(|((_, y), score)| (y, score));
        let scores = Rows::group(graph.nodes, forward.chain(backward));
        let rankings = graph
            .per_node(|x| (scores.size(x) > 0).then(|| NodeRanking::new(scores[x].to_vec(), k)));
        let floor = |ranking: &Option<NodeRanking>| {
            ranking.as_ref().map_or(f64::INFINITY, NodeRanking::floor)
        };
        let mut node_counter = Self {
            is_mutual,
            floors: rankings.iter().map(floor).collect(),
            rankings,
            is_sampled: false,
        };
        for (&(x, y), &score) in classes.lapsed.iter().zip(&listed.lapsed) {
            node_counter.count(x, score);
            if is_mutual {
                node_counter.count(y, score);
            }
        }
        node_counter
    }

    #[inline(always)]
    fn count(&mut self, x: Node, score: f64) {
        if score >= self.floors[x as usize]
            && let Some(ranking) = &mut self.rankings[x as usize]
        {
            ranking.count(score, 1);
            self.floors[x as usize] = ranking.floor();
        }
    }

    /// Counts the non-links of a source, each of which the sweep shows once.
    #[inline(never)]
    pub fn count_row(&mut self, x: Node, row: &Row, targets: &Targets) {
        let is_mutual = self.is_mutual;
        if !is_mutual && self.rankings[x as usize].is_none() {
            return;
        }
        for (y, score) in row.entries() {
            let matters =
                score >= self.floors[x as usize] || is_mutual && score >= self.floors[y as usize];
            if matters && targets.contains(y) {
                self.count(x, score);
                if is_mutual {
                    self.count(y, score);
                }
            }
        }
    }

    /// In place of a sweep, for scores `a[x] · b[y]`: counts the targets that share a factor together.
    pub fn count_products(&mut self, [a, b]: [&[f64]; 2], classes: &Classes) {
        let graph = &classes.never_linked.graph;
        let targets = graph.side(Side::Target);
        let mut groups = histogram(b, targets.clone());
        let places = graph.per_node(|y| groups.partition_point(|group| group.0 < b[y as usize]));
        let backward = classes
            .new
            .iter()
            .filter(|_| self.is_mutual)
            .map(|&(x, y)| (y, x));
        let hidden = Rows::group(graph.nodes, classes.new.iter().copied().chain(backward));
        for (x, ranking) in (0..).zip(&mut self.rankings) {
            let Some(ranking) = ranking else { continue };
            let shift = |groups: &mut [(f64, f64)], change: f64| {
                let itself = targets.contains(&x).then_some(&x);
                for &y in graph.successors()[x].iter().chain(&hidden[x]).chain(itself) {
                    groups[places[y as usize]].1 += change;
                }
            };
            shift(&mut groups, -1.0);
            for &(factor, count) in groups.iter().rev() {
                if a[x as usize] * factor < ranking.floor() {
                    break;
                }
                ranking.count(a[x as usize] * factor, count as usize);
            }
            shift(&mut groups, 1.0);
        }
    }

    /// In place of a sweep: the whole rows of as many nodes as can be afforded.
    pub fn count_some(
        &mut self,
        predictor: &Predictor,
        classes: &Classes,
        seed: u32,
        progress: &Progress,
    ) -> Result<()> {
        let (scorer, set) = (&predictor.scorer, &classes.never_linked);
        let all: Vec<Node> = set
            .graph
            .all_nodes()
            .filter(|&x| self.rankings[x as usize].is_some())
            .collect();
        let rows_per_node = if self.is_mutual { 2.0 } else { 1.0 };
        let work: f64 = all
            .iter()
            .map(|&x| rows_per_node * scorer.signal.work(x))
            .sum();
        let count = FEWEST_NODES
            .max((all.len() as f64 * MOST_WORK / work) as usize)
            .min(all.len());
        crate::limits::check_work(work * count as f64 / all.len() as f64)?;
        let drawn = sorted_sample(&mut stream(seed.into(), "nodes"), all.len() as u64, count);
        let nodes: Vec<Node> = drawn.iter().map(|&place| all[place as usize]).collect();
        self.is_sampled = count < all.len();
        for x in all.into_iter().filter(|x| nodes.binary_search(x).is_err()) {
            self.rankings[x as usize] = None;
        }
        let is_hidden = |pair: Pair| classes.new.binary_search(&set.graph.orient(pair)).is_ok();
        for (done, block) in nodes.chunks(LANES).enumerate() {
            progress.report(done * LANES, nodes.len())?;
            if let Some(applied) = &predictor.applied {
                applied.features.prepare(block);
            }
            for &x in block {
                let range = set.graph.partners(x);
                let row = scorer.row(x, range.start);
                set.visit(x, range, |targets| {
                    for (y, score) in row.entries() {
                        if score >= self.floors[x as usize]
                            && targets.contains(y)
                            && !is_hidden((x, y))
                        {
                            self.count(x, score);
                        }
                    }
                });
            }
        }
        Ok(())
    }

    pub fn finish(self, classes: &Classes) -> PerNode {
        let unlinked = classes.never_linked.restored();
        let graph = &unlinked.graph;
        let counts_links = classes.repeated.len() + classes.lapsed.len() > 0;
        let mut sums = NodeSums::default();
        for (x, ranking) in (0..).zip(self.rankings) {
            let linked = if counts_links {
                graph.successors().size(x)
            } else {
                0
            };
            if let Some(ranking) = ranking {
                sums.add(ranking, || unlinked.count(x, graph.partners(x)) + linked);
            }
        }
        sums.means()
    }
}
