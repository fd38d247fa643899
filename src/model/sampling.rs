//! Draws `auto`'s training rows from one round, source by source.
//!
//! Every hidden link of a chosen source is kept, but a non-link only with some chance q that is
//! higher for close pairs, which compete for the top of the list. Short random walks find those.
//! This is importance sampling: it multiplies a row's odds by 1 / q, so −ln q goes to the learner as an offset and the model stays unbiased.
//!
//! A sample seldom holds the few pairs at the extremes of a feature, such as two hubs, or two leaves of
//! a tiny component. Those are the pairs that a model puts first, so each index's best are always taken.

use super::fit::ClassCounts;
use super::settings::sampling::*;
use super::table::TrainingTable;
use crate::error::Result;
use crate::features::{FeatureSet, LANES};
use crate::network::{Adjacency, Graph, GraphPart, Node, Pair, Rows};
use crate::progress::Progress;
use crate::random::{Rng, sorted_sample};
use crate::split::{CandidateSet, Candidates};
use rand::RngExt;
use std::ops::Range;

/// How many rows one round may draw, and how many steps it may take.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    pub positives: f64,
    pub negatives_per_positive: f64,
    pub work: f64,
    /// How many of its best pairs each index adds.
    pub extremes: usize,
}

/// One graph to take features from, and the links to find.
pub(super) struct Round<'a> {
    pub observed: &'a GraphPart,
    pub features: &'a FeatureSet,
    /// Sorted candidates of the observed graph.
    pub links: &'a [Pair],
    /// Whether its own links are candidates too.
    pub recurring: bool,
}

/// How a source's non-links are drawn.
#[derive(Clone, Copy)]
struct Rates {
    /// The chance with which each non-link is drawn uniformly.
    uniform: f64,
    /// About how many more are to be found by walks, among all its partners.
    close: f64,
    /// The chance with which a pair that another type links is drawn.
    other_types: f64,
}

/// `powi` may round differently from one machine to the next.
fn power(mut base: f64, mut exponent: u32) -> f64 {
    let mut result = 1.0;
    while exponent > 0 {
        result *= if exponent % 2 == 1 { base } else { 1.0 };
        base *= base;
        exponent /= 2;
    }
    result
}

impl Round<'_> {
    fn graph(&self) -> &Graph {
        &self.features.graph
    }

    fn is_candidate(&self, (x, y): Pair) -> bool {
        let graph = self.graph();
        x != y
            && (self.recurring || !graph.has_link((x, y)))
            && graph.judged_by(x).binary_search(&y).is_err()
    }

    /// In the view of one type: the neighbours of a node by any type. Otherwise none.
    fn linked_by_any_type(&self, x: Node) -> &[Node] {
        self.graph()
            .all_types
            .as_ref()
            .map_or(&[], |all_types| &all_types.neighbours()[x])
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
        let source_weight = graph.per_node(|x| (graph.degree(x) as f64 + 1.0).sqrt());
        let hidden_per_link = self.links.len() as f64 / graph.links().len().max(1) as f64;
        let mut expected_work = 0.0;
        let mut expected_positives = 0.0;
        for x in graph.all_nodes() {
            expected_work += source_weight[x as usize] * work[x as usize];
            expected_positives +=
                source_weight[x as usize] * graph.successors().size(x) as f64 * hidden_per_link;
        }
        let rate = (quota.work / expected_work).min(quota.positives / expected_positives);
        Some(
            graph
                .all_nodes()
                .filter(|&x| rng.random::<f64>() < rate * source_weight[x as usize])
                .collect(),
        )
    }

    /// The end of a random walk from `x`, which must have a link.
    fn walk(&self, x: Node, length: usize, rng: &mut Rng) -> Node {
        let neighbours = self.graph().neighbours();
        (0..length).fold(x, |here, _| {
            neighbours[here][rng.random_range(0..neighbours.size(here) as u32) as usize]
        })
    }

    /// Some targets of `x` within `range`, each with the chance that it had as a non-link.
    #[inline(never)]
    fn targets(
        &self,
        x: Node,
        range: Range<Node>,
        links: &[Node],
        rates: Rates,
        rng: &mut Rng,
    ) -> (Vec<Node>, Vec<f64>) {
        /// Walks that end at `x` or its neighbours are made up for, but at most this many times over.
        const MOST_WASTE: f64 = 4.0;
        let graph = self.graph();
        let walker = self
            .features
            .walker
            .as_ref()
            .filter(|_| graph.degree(x) > 0);
        let rounded = |mean: f64, rng: &mut Rng| (mean + rng.random::<f64>()) as usize;
        let draws = rounded(rates.uniform.min(1.0) * range.len() as f64, rng);
        let mut targets: Vec<Node> = sorted_sample(rng, range.len() as u64, draws)
            .iter()
            .map(|&offset| range.start + offset as Node)
            .collect();
        let mut walks = 0.0;
        if let Some(walker) = walker {
            let wasted: f64 = walker
                .landing_chances(x, &graph.successors()[x])
                .iter()
                .chain(&walker.landing_chances(x, &[x]))
                .sum();
            walks = rates.close / (1.0 - wasted).max(1.0 / MOST_WASTE);
            for _ in 0..rounded(walks, rng) {
                let length =
                    walker.lengths()[rng.random_range(0..walker.lengths().len() as u32) as usize];
                targets.push(self.walk(x, length, rng));
            }
        }
        // A link that may recur is the closest of all.
        let own_links = if self.recurring {
            rates.close / graph.degree(x).max(1) as f64
        } else {
            0.0
        };
        if self.recurring {
            targets.extend(
                graph.successors()[x]
                    .iter()
                    .filter(|_| rng.random::<f64>() < own_links),
            );
        }
        let linked = self.linked_by_any_type(x);
        targets.extend(
            linked
                .iter()
                .filter(|_| rng.random::<f64>() < rates.other_types),
        );
        targets.retain(|&y| range.contains(&y) && self.is_candidate((x, y)));
        targets.extend(links.iter().filter(|y| range.contains(y)));
        targets.sort_unstable();
        targets.dedup();

        let mut chances = walker.map_or_else(
            || vec![0.0; targets.len()],
            |walker| walker.landing_chances(x, &targets),
        );
        for (chance, &y) in chances.iter_mut().zip(&targets) {
            let arrival = chance.min(1.0);
            let mut miss = power(1.0 - arrival, walks as u32) * (1.0 - walks.fract() * arrival);
            if self.recurring && graph.has_link((x, y)) {
                miss *= 1.0 - own_links.min(1.0);
            }
            if linked.binary_search(&y).is_ok() {
                miss *= 1.0 - rates.other_types;
            }
            *chance = 1.0 - miss + miss * rates.uniform.min(1.0);
        }
        (targets, chances)
    }

    /// The candidates that some index ranks highest, oriented and sorted. Labels play no part in it.
    fn extremes(&self, quota: Quota) -> Result<Vec<Pair>> {
        if quota.extremes == 0 {
            return Ok(Vec::new());
        }
        let kind = if self.recurring {
            Candidates::All
        } else {
            Candidates::Unlinked
        };
        let candidates = CandidateSet::new(&self.features.graph, kind)?;
        let mut pairs = Vec::new();

        for index in self.features.candidate_indices() {
            let allowance = Some(WORK_PER_EXTREME * quota.extremes as f64);
            let best = crate::top::within(
                &index,
                &candidates,
                quota.extremes,
                allowance,
                &Progress::default(),
            )?;
            pairs.extend(
                best.iter()
                    .filter(|entry| entry.score > 0.0)
                    .map(|entry| entry.pair),
            );
        }
        pairs.sort_unstable();
        pairs.dedup();
        Ok(pairs)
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
        let walk_weight = |x: Node| {
            graph.degree(x) as f64 * range(x).len() as f64 / graph.partners(x).len().max(1) as f64
        };

        let mut population = ClassCounts::default();
        let mut all_targets = 0.0;
        let mut total_weight = 0.0;
        let mut other_links = 0;
        for &x in &sources {
            population.positives += links[x].iter().filter(|y| range(x).contains(y)).count() as f64;
            all_targets += range(x).len() as f64;
            total_weight += walk_weight(x);
            other_links += self
                .linked_by_any_type(x)
                .iter()
                .filter(|&&y| range(x).contains(&y) && self.is_candidate((x, y)))
                .count();
        }
        let negatives = quota.negatives_per_positive * population.positives.max(1.0);
        let uniform = UNIFORM_SHARE * negatives / all_targets.max(1.0);
        let close_per_weight = CLOSE_SHARE * negatives / total_weight.max(1.0);

        let other_types = (OTHER_TYPES_SHARE * negatives / other_links.max(1) as f64).min(1.0);
        let extremes = self.extremes(quota)?;
        let extremes_by_source: Adjacency = Rows::group(graph.nodes, extremes.iter().copied());
        let is_drawn = |x: Node| takes_all || sources.binary_search(&x).is_ok();
        let visited: Vec<Node> = graph
            .all_nodes()
            .filter(|&x| is_drawn(x) || extremes_by_source.size(x) > 0)
            .collect();
        for (done, block) in visited.chunks(LANES).enumerate() {
            progress.report(done * LANES, visited.len())?;
            self.features.prepare(block);
            for &x in block {
                let mut rows: Vec<(Node, f64)> =
                    extremes_by_source[x].iter().map(|&y| (y, 1.0)).collect();
                if is_drawn(x) {
                    let rates = Rates {
                        uniform,
                        close: close_per_weight * graph.degree(x) as f64,
                        other_types,
                    };
                    let (targets, chances) = self.targets(x, range(x), &links[x], rates, rng);
                    for (y, chance) in targets.into_iter().zip(chances) {
                        let (source, target) = graph.orient((x, y));
                        if extremes_by_source[source].binary_search(&target).is_err() {
                            rows.push((y, chance));
                        }
                    }
                }
                let targets: Vec<Node> = rows.iter().map(|row| row.0).collect();
                self.features.fill(x, &targets, &mut table.samples.values);
                for (y, chance) in rows {
                    let is_link = links[x].binary_search(&y).is_ok();
                    if !is_link && is_drawn(x) {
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
