//! Draws `auto`'s training rows from one round, source by source.
//!
//! Every hidden link of a chosen source is kept, but a non-link only with some chance q that is
//! higher for close pairs, the ones that compete for the top of the list. Sampling multiplies a
//! row's odds by 1 / q, so −ln q goes to the learner as an offset and the model stays unbiased.

use super::fit::ClassCounts;
use super::table::TrainingTable;
use crate::error::Result;
use crate::features::{FeatureSet, LANES};
use crate::network::{Adjacency, Graph, Node, Pair, Portion, Rows};
use crate::progress::Progress;
use crate::random::{Rng, sorted_sample};
use rand::RngExt;
use std::ops::Range;

/// The share of the non-links that is drawn uniformly. The rest are drawn by closeness.
const UNIFORM_SHARE: f64 = 0.6;

/// What one round may spend.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    pub positives: f64,
    pub negatives_per_positive: f64,
    pub work: f64,
}

/// One graph to take features from, and the links to find.
pub(super) struct Round<'a> {
    pub observed: &'a Portion,
    pub features: &'a FeatureSet,
    /// Sorted candidates of the observed graph.
    pub links: &'a [Pair],
    /// Whether its own links are candidates too.
    pub recurring: bool,
}

/// How a source's non-links are drawn.
#[derive(Clone, Copy)]
struct Rates {
    /// The chance that each has.
    uniform: f64,
    /// How many more are shared out by closeness.
    close: f64,
}

impl Round<'_> {
    fn graph(&self) -> &Graph {
        &self.observed.graph
    }

    fn is_candidate(&self, (x, y): Pair) -> bool {
        x != y && (self.recurring || !self.graph().has_link((x, y)))
    }

    /// Sources with chances that grow with their degree but do not depend on the labels. `None` if
    /// the quota covers all.
    fn some_sources(&self, quota: Quota, rng: &mut Rng) -> Option<Vec<Node>> {
        let graph = self.graph();
        let work = graph.per_node(|x| {
            self.features
                .walker
                .as_ref()
                .map_or(0.0, |walker| walker.work(x))
        });
        if self.links.len() as f64 <= quota.positives && work.iter().sum::<f64>() <= quota.work {
            return None;
        }
        let appeal = graph.per_node(|x| (graph.degree(x) as f64 + 1.0).sqrt());
        let hidden_per_link = self.links.len() as f64 / graph.links().len().max(1) as f64;
        let mut expected_work = 0.0;
        let mut expected_positives = 0.0;
        for x in graph.all_nodes() {
            expected_work += appeal[x as usize] * work[x as usize];
            expected_positives +=
                appeal[x as usize] * graph.successors().size(x) as f64 * hidden_per_link;
        }
        let rate = (quota.work / expected_work).min(quota.positives / expected_positives);
        Some(
            graph
                .all_nodes()
                .filter(|&x| rng.random::<f64>() < rate * appeal[x as usize])
                .collect(),
        )
    }

    /// The candidates near `x`, ascending, each with how close it is.
    fn nearby(&self, x: Node, range: &Range<Node>) -> Vec<(Node, f32)> {
        let mut nearby = self
            .features
            .walker
            .as_ref()
            .map(|walker| walker.nearby(x))
            .unwrap_or_default();
        let strongest = nearby.iter().map(|entry| entry.1).fold(1e-6, f32::max);
        nearby.retain(|&(y, _)| range.contains(&y) && y != x && !self.graph().has_link((x, y)));
        if self.recurring {
            let partners = self.graph().successors()[x]
                .iter()
                .filter(|y| range.contains(y));
            nearby.extend(partners.map(|&y| (y, strongest)));
        }
        nearby.sort_unstable_by_key(|entry| entry.0);
        nearby
    }

    /// Some targets of `x` within `range`, each with the chance that it had as a non-link.
    fn targets(
        &self,
        x: Node,
        range: Range<Node>,
        links: &[Node],
        rates: Rates,
        rng: &mut Rng,
    ) -> Vec<(Node, f64)> {
        let nearby = self.nearby(x, &range);
        let total: f64 = nearby.iter().map(|entry| f64::from(entry.1)).sum();
        let chance = |closeness: f32| {
            (rates.uniform + rates.close * f64::from(closeness) / total.max(1e-30)).min(1.0)
        };
        let closeness =
            |y: Node| Some(nearby[nearby.binary_search_by_key(&y, |entry| entry.0).ok()?].1);

        let mut targets = Vec::new();
        for &(y, closeness) in &nearby {
            if rng.random::<f64>() < chance(closeness) {
                targets.push((y, chance(closeness)));
            }
        }
        let draws = (chance(0.0) * range.len() as f64 + rng.random::<f64>()) as usize;
        for offset in sorted_sample(rng, range.len() as u64, draws) {
            let y = range.start + offset as Node;
            if closeness(y).is_none() && self.is_candidate((x, y)) {
                targets.push((y, chance(0.0)));
            }
        }
        targets.retain(|(y, _)| links.binary_search(y).is_err());
        for &y in links.iter().filter(|y| range.contains(y)) {
            targets.push((y, chance(closeness(y).unwrap_or(0.0))));
        }
        targets
    }

    /// The links to find, from each end that can be their source.
    fn links_by_source(&self) -> Adjacency {
        let backward = self
            .links
            .iter()
            .filter(|_| !self.graph().is_directed())
            .map(|&(x, y)| (y, x));
        Rows::group(
            self.graph().nodes,
            backward.chain(self.links.iter().copied()),
        )
    }

    /// Adds rows to the table, and returns how many candidates they stand for.
    pub fn draw(
        &self,
        table: &mut TrainingTable,
        quota: Quota,
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<ClassCounts> {
        let graph = self.graph();
        let links = self.links_by_source();
        let some_sources = self.some_sources(quota, rng);
        // When every node is a source, each pair is taken from one of its ends only.
        let takes_all = some_sources.is_none();
        let sources = some_sources.unwrap_or_else(|| graph.all_nodes().collect());
        let range = |x: Node| {
            if takes_all {
                graph.targets(x)
            } else {
                graph.partners(x)
            }
        };
        let pull = |x: Node| {
            graph.degree(x) as f64 * range(x).len() as f64 / graph.partners(x).len().max(1) as f64
        };

        let mut population = ClassCounts::default();
        let mut all_targets = 0.0;
        let mut all_pull = 0.0;
        for &x in &sources {
            population.positives += links[x].iter().filter(|y| range(x).contains(y)).count() as f64;
            all_targets += range(x).len() as f64;
            all_pull += pull(x);
        }
        let negatives = quota.negatives_per_positive * population.positives.max(1.0);
        let uniform = UNIFORM_SHARE * negatives / all_targets.max(1.0);
        let close_per_pull = (1.0 - UNIFORM_SHARE) * negatives / all_pull.max(1.0);

        for (done, block) in sources.chunks(LANES).enumerate() {
            progress.report(done * LANES, sources.len())?;
            self.features.prepare(block);
            for &x in block {
                let rates = Rates {
                    uniform,
                    close: close_per_pull * pull(x),
                };
                let (targets, chances): (Vec<Node>, Vec<f64>) = self
                    .targets(x, range(x), &links[x], rates, rng)
                    .into_iter()
                    .unzip();
                self.features.fill(x, &targets, &mut table.samples.values);
                for (&y, chance) in targets.iter().zip(chances) {
                    let is_link = links[x].binary_search(&y).is_ok();
                    if !is_link {
                        population.negatives += 1.0 / chance;
                    }
                    table
                        .pairs
                        .push(graph.orient(self.observed.outer_pair((x, y))));
                    table.samples.labels.push(is_link);
                    table.samples.offsets.push(-libm::log(chance));
                }
            }
        }
        Ok(population)
    }
}
