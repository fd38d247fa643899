//! `auto`'s training rows. Each round hides some links, or everything after a cut, and samples
//! pairs source by source.
//!
//! Every hidden link of a chosen source is kept, but a non-link only with some chance q that is
//! higher for close pairs, the ones that compete for the top of the list. Sampling multiplies a
//! row's odds by 1 / q, so −ln q goes to the learner as an offset and the model stays unbiased.

use super::features::AutoFeatures;
use super::measures::Purpose;
use super::walks::LANES;
use crate::error::Result;
use crate::method::Build;
use crate::method::learned::{Features, Parts, Table};
use crate::network::{Graph, Node, Pair, Rows};
use crate::progress::Progress;
use crate::random::{Rng, sorted_sample, stream};
use rand::RngExt;
use std::rc::Rc;

pub const PARTS: usize = 10;
/// Each forecasting round hides this share of the events, counted from the end…
const CUTS: [f64; 6] = [0.05, 0.12, 0.2, 0.3, 0.4, 0.5];
/// …and is to find the links among the next events, this share as many as it has seen.
const HORIZON: f64 = 0.25;

/// About this many links, and this many steps of walking, are enough for all rounds together.
const MOST_POSITIVES: f64 = 16_000.0;
const TRAINING_WORK: f64 = 6e9;
/// The share of the non-links that is drawn uniformly. The rest are drawn by closeness.
const UNIFORM_SHARE: f64 = 0.6;

/// One graph to take features from, and the links to find.
struct Round {
    features: AutoFeatures,
    links: Vec<Pair>,
    /// The number that each of its nodes has in the observed network.
    nodes: Vec<Node>,
    /// For a forecast: how many links the horizon brings for each of `links`.
    reach: f64,
    repeats: bool,
}

/// What one round may spend.
#[derive(Clone, Copy)]
struct Quota {
    positives: f64,
    work: f64,
}

impl Round {
    fn graph(&self) -> &Graph {
        &self.features.graph
    }

    fn is_candidate(&self, (x, y): Pair) -> bool {
        x != y && (self.repeats || !self.graph().has_link((x, y)))
    }

    /// Sources with chances that grow with their degree but do not depend on the labels, and
    /// whether that is all of them.
    fn sources(&self, quota: Quota, rng: &mut Rng) -> (Vec<Node>, bool) {
        let graph = self.graph();
        let all: Vec<Node> = graph.all_nodes().collect();
        let work = |x: Node| self.features.work(x)[1];
        if self.links.len() as f64 <= quota.positives
            && all.iter().map(|&x| work(x)).sum::<f64>() <= quota.work
        {
            return (all, true);
        }
        let appeal = |x: Node| (graph.degree(x) as f64 + 1.0).sqrt();
        let expected =
            |cost: &dyn Fn(Node) -> f64| all.iter().map(|&x| appeal(x) * cost(x)).sum::<f64>();
        let per_link = self.links.len() as f64 / graph.links().len().max(1) as f64;
        let rate = (quota.work / expected(&work))
            .min(quota.positives / expected(&|x| graph.successors().size(x) as f64 * per_link));
        (
            all.iter()
                .copied()
                .filter(|&x| rng.random::<f64>() < rate * appeal(x))
                .collect(),
            false,
        )
    }

    /// Some targets of `x` within `range`, each with the chance that it had as a non-link.
    fn targets(
        &self,
        x: Node,
        range: std::ops::Range<Node>,
        links: &[Node],
        [far, close]: [f64; 2],
        rng: &mut Rng,
    ) -> Vec<(Node, f64)> {
        let mut near = self.features.closeness(x);
        if self.repeats {
            let strongest = near.iter().map(|entry| entry.1).fold(1e-6, f32::max);
            near.splice(
                ..0,
                self.graph().successors()[x].iter().map(|&y| (y, strongest)),
            );
        }
        near.retain(|&(y, _)| range.contains(&y) && self.is_candidate((x, y)));
        crate::sort::by(&mut near, &|a, b| a.0.cmp(&b.0));
        near.dedup_by_key(|entry| entry.0);
        let total: f64 = near.iter().map(|entry| f64::from(entry.1)).sum();
        let chance =
            |closeness: f32| (far + close * f64::from(closeness) / total.max(1e-30)).min(1.0);
        let place = |y: Node| near.binary_search_by_key(&y, |entry| entry.0).ok();

        let mut targets: Vec<(Node, f64)> = near
            .iter()
            .map(|&(y, closeness)| (y, chance(closeness)))
            .collect();
        targets.retain(|&(_, chance)| rng.random::<f64>() < chance);
        let draws = (far.min(1.0) * range.len() as f64 + rng.random::<f64>()) as usize;
        let drawn = sorted_sample(rng, range.len() as u64, draws)
            .into_iter()
            .map(|offset| range.start + offset as Node);
        targets.extend(
            drawn
                .filter(|&y| place(y).is_none() && self.is_candidate((x, y)))
                .map(|y| (y, chance(0.0))),
        );
        targets.retain(|(y, _)| links.binary_search(y).is_err());
        targets.extend(
            links
                .iter()
                .filter(|y| range.contains(y))
                .map(|&y| (y, chance(place(y).map_or(0.0, |at| near[at].1)))),
        );
        targets
    }

    fn add_to(
        mut self,
        table: &mut Table,
        quota: Quota,
        negatives: f64,
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<()> {
        self.links = self
            .links
            .iter()
            .copied()
            .filter(|&pair| self.is_candidate(pair))
            .collect();
        if self.links.is_empty() {
            return Ok(());
        }
        let (graph, (sources, all)) = (self.graph(), self.sources(quota, rng));
        let backward = self
            .links
            .iter()
            .filter(|_| !graph.is_directed())
            .map(|&(x, y)| (y, x));
        let links = Rows::group(graph.nodes, backward.chain(self.links.iter().copied()));
        let range = |x: Node| {
            if all {
                graph.targets(x)
            } else {
                graph.partners(x)
            }
        };
        let share = |x: Node| range(x).len() as f64 / graph.partners(x).len().max(1) as f64;
        let found: usize = sources
            .iter()
            .map(|&x| links[x].iter().filter(|y| range(x).contains(y)).count())
            .sum();
        let wanted = negatives * found.max(1) as f64;
        let far = UNIFORM_SHARE * wanted
            / sources
                .iter()
                .map(|&x| range(x).len() as f64)
                .sum::<f64>()
                .max(1.0);
        let per_degree = (1.0 - UNIFORM_SHARE) * wanted
            / sources
                .iter()
                .map(|&x| share(x) * graph.degree(x) as f64)
                .sum::<f64>()
                .max(1.0);

        let first_row = table.samples.len();
        let mut population = 0.0;
        for (done, block) in sources.chunks(LANES).enumerate() {
            progress.report(done * LANES, sources.len())?;
            self.features.prepare(block);
            for &x in block {
                let close = per_degree * share(x) * graph.degree(x) as f64;
                let (targets, chances): (Vec<Node>, Vec<f64>) = self
                    .targets(x, range(x), &links[x], [far, close], rng)
                    .into_iter()
                    .unzip();
                self.features.fill(x, &targets, &mut table.samples.values);
                for (&y, chance) in targets.iter().zip(chances) {
                    let label = links[x].binary_search(&y).is_ok();
                    population += if label { 0.0 } else { 1.0 / chance };
                    table
                        .pairs
                        .push(graph.orient((self.nodes[x as usize], self.nodes[y as usize])));
                    table.samples.labels.push(label);
                    table.samples.offsets.push(-libm::log(chance));
                }
            }
        }
        table.features = self.features.describe();
        table.samples.width = table.features.len();
        table.population.positives += found as f64;
        table.population.negatives += population;
        let log_odds = libm::log(found.max(1) as f64 / population.max(1.0));
        table
            .rounds
            .push((first_row..table.samples.len(), log_odds));
        table.horizon_odds.push(log_odds + libm::log(self.reach));
        Ok(())
    }
}

fn renumbered(nodes: &[Node], (x, y): Pair) -> Option<Pair> {
    Some((
        nodes.binary_search(&x).ok()? as Node,
        nodes.binary_search(&y).ok()? as Node,
    ))
}

fn round_after_cut(build: &Build, purpose: Purpose, hidden: f64, cut: f64) -> Result<Round> {
    let graph = build.graph;
    let beyond = hidden - HORIZON * (1.0 - hidden);
    let end = graph
        .cut_hiding(beyond)
        .filter(|&end| beyond > 0.0 && end > cut);
    let next_stamp = graph
        .stamps()
        .iter()
        .copied()
        .find(|&stamp| stamp > cut)
        .filter(|_| beyond > 0.0);
    let end = end.or(next_stamp).unwrap_or(f64::INFINITY);
    let (past, nodes) = graph.until(cut);

    // When each candidate first links after the cut, and when any event happens.
    let (mut arrivals, mut later) = (Vec::new(), Vec::new());
    for (link, &pair) in graph.links().iter().enumerate() {
        let times = graph.times(link);
        let passed = times.partition_point(|&time| time <= cut);
        later.extend(&times[passed..]);
        if let Some(&time) = times.get(passed).filter(|_| purpose.repeats || passed == 0) {
            arrivals.extend(renumbered(&nodes, pair).map(|pair| (pair, time)));
        }
    }
    let links: Vec<Pair> = arrivals
        .iter()
        .filter(|arrival| arrival.1 <= end)
        .map(|arrival| arrival.0)
        .collect();
    let arrived_by = |end: f64| arrivals.iter().filter(|arrival| arrival.1 <= end).count() as f64;
    // A horizon that ends between two stamps, or after the last, is taken in proportion.
    let within_horizon = match crate::method::parameters::layering(build.method.value("horizon")) {
        None => {
            let events = later.iter().filter(|&&time: &&f64| time <= end).count();
            links.len() as f64 * HORIZON * past.event_count() as f64 / events.max(1) as f64
        }
        Some(horizon) => {
            let (span, stamps) = (horizon.duration(&graph.clock)?, graph.stamps());
            let measured_to = stamps[stamps
                .partition_point(|&stamp| stamp < cut + span || stamp <= cut)
                .min(stamps.len() - 1)];
            arrived_by(measured_to).max(0.5) * span / (measured_to - cut)
        }
    };
    Ok(Round {
        features: AutoFeatures::new(build, Rc::new(past), purpose)?,
        reach: within_horizon / links.len().max(1) as f64,
        links,
        nodes,
        repeats: purpose.repeats,
    })
}

pub fn training_table(build: &Build, purpose: Purpose, progress: &Progress) -> Result<Table> {
    let (graph, rng, mut table) = (
        build.graph,
        &mut stream(build.setting.seed.into(), "auto"),
        Table::default(),
    );
    let mut cuts: Vec<(f64, f64)> = CUTS
        .iter()
        .filter(|_| purpose.forecast)
        .filter_map(|&hidden| Some((hidden, graph.cut_hiding(hidden)?)))
        .collect();
    cuts.dedup_by_key(|cut| cut.1);
    // A large network gives enough links in fewer rounds, and each round costs a pass over it.
    let needed =
        (2.0 * MOST_POSITIVES * PARTS as f64 / graph.links().len().max(1) as f64).ceil() as usize;
    let rounds = if purpose.forecast {
        cuts.len()
    } else {
        needed.clamp(2, PARTS)
    };
    let quota = Quota {
        positives: MOST_POSITIVES / rounds as f64,
        work: TRAINING_WORK / rounds as f64,
    };
    // A small network can afford more non-links for each link.
    let negatives = (50_000.0 / graph.links().len().max(1) as f64).clamp(4.0, 30.0);
    let dealt = Parts::new(graph, PARTS, rng);
    for index in 0..rounds {
        let round = if let Some(&(hidden, cut)) = cuts.get(index) {
            round_after_cut(build, purpose, hidden, cut)?
        } else {
            // A node without links is a candidate only if the network has such nodes itself.
            let ((rest, nodes), links) = if graph.all_nodes().any(|x| graph.degree(x) == 0) {
                let (rest, links) = dealt.hide(graph, index);
                ((rest, graph.all_nodes().collect()), links)
            } else {
                dealt.hide_linked(graph, index)
            };
            Round {
                features: AutoFeatures::new(build, Rc::new(rest), purpose)?,
                links: links
                    .into_iter()
                    .filter_map(|pair| renumbered(&nodes, pair))
                    .collect(),
                nodes,
                reach: 1.0,
                repeats: false,
            }
        };
        round.add_to(
            &mut table,
            quota,
            negatives,
            rng,
            &progress.step(index, rounds),
        )?;
    }
    // Links are commoner in some rounds than in others. That is no feature's doing, so it is offset too.
    let usual = crate::metrics::mean(&table.rounds.iter().map(|round| round.1).collect::<Vec<_>>());
    for (rows, log_odds) in table.rounds.clone() {
        table.samples.offsets[rows]
            .iter_mut()
            .for_each(|offset| *offset += log_odds - usual);
    }
    Ok(table)
}
