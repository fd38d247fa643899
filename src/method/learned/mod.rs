//! Methods that train on the observed network: they hide part of it from themselves, describe
//! pairs by features of the rest, and fit a classifier.

mod auto;
mod learners;
mod lsdn;
mod signal;
mod snapshots;

use super::{Build, MethodInfo};
use crate::error::Result;
use crate::learn::Samples;
use crate::network::{Graph, Node, Pair};
use crate::progress::Progress;
use crate::random::Rng;
use crate::score::fit::{ClassCounts, Feature};
use crate::score::shortlist::{Nominators, Wanted};
use rand::seq::SliceRandom;

/// `auto`, and LSDN with its rivals.
pub(super) fn entries() -> (MethodInfo, Vec<MethodInfo>) {
    (auto::entry(), lsdn::entries())
}

/// Turns pairs of one graph into rows of numbers.
trait Features {
    fn describe(&self) -> Vec<Feature>;

    /// Appends a row for `x` with each of `targets`.
    fn fill(&self, x: Node, targets: &[Node], rows: &mut Vec<f32>);

    /// The targets of `x`, from `from` on, that are within the method's reach. Others score 0.
    fn reach(&self, x: Node, from: Node) -> Vec<Node>;

    fn reaches(&self, pair: Pair) -> bool;

    /// Roughly how many pairs `x` reaches, and how many steps it costs before the first.
    fn work(&self, x: Node) -> [f64; 2];

    /// Indices that can nominate the best pairs, if not all pairs are worth scoring.
    fn nominators(&self, _wanted: Wanted) -> Option<Nominators> {
        None
    }

    /// Appends a row for each of some pairs, which are sorted by source.
    fn fill_pairs(&self, pairs: &[Pair], rows: &mut Vec<f32>, progress: &Progress) -> Result<()> {
        let mut done = 0;
        for run in pairs.chunk_by(|a, b| a.0 == b.0) {
            progress.report(done, pairs.len())?;
            self.fill(
                run[0].0,
                &run.iter().map(|pair| pair.1).collect::<Vec<_>>(),
                rows,
            );
            done += run.len();
        }
        Ok(())
    }
}

/// Pairs with their features, and for training their labels.
#[derive(Default)]
pub(crate) struct Table {
    pub features: Vec<Feature>,
    pub pairs: Vec<Pair>,
    pub samples: Samples,
    /// How many candidates the rows were drawn from.
    population: ClassCounts,
    /// For `auto`: the rows of each round, and the log odds of a link in it.
    rounds: Vec<(std::ops::Range<usize>, f64)>,
    /// For `auto`'s forecasts: the log odds of a link within the horizon, in each round.
    horizon_odds: Vec<f64>,
}

impl ClassCounts {
    fn of(samples: &Samples) -> Self {
        Self {
            positives: samples.positives() as f64,
            negatives: (samples.len() - samples.positives()) as f64,
        }
    }
}

impl Table {
    /// Adds one round of training pairs, with features from the graph that lacks its positives.
    fn add(
        &mut self,
        features: &dyn Features,
        positives: &[Pair],
        negatives: &[Pair],
        progress: &Progress,
    ) -> Result<()> {
        let mut pairs = [positives, negatives].concat();
        pairs.sort_unstable();
        self.features = features.describe();
        self.samples.width = self.features.len();
        features.fill_pairs(&pairs, &mut self.samples.values, progress)?;
        self.samples.labels.extend(
            pairs
                .iter()
                .map(|pair| positives.binary_search(pair).is_ok()),
        );
        self.pairs.extend(pairs);
        Ok(())
    }

    /// The rows of some sorted pairs, without labels.
    fn unlabelled(features: &dyn Features, pairs: &[Pair], progress: &Progress) -> Result<Self> {
        let mut table = Self::default();
        table.add(features, &[], pairs, progress)?;
        table.samples.labels.clear();
        Ok(table)
    }
}

/// A method's training table or, given sorted pairs, their rows as it would score them.
pub(super) type TableMaker = fn(&Build, Option<&[Pair]>) -> Result<Table>;

/// Deals a graph's links into equal parts, to be hidden in turn.
struct Parts(Vec<u32>);

impl Parts {
    fn new(graph: &Graph, parts: usize, rng: &mut Rng) -> Self {
        let mut part_of: Vec<u32> = (0..graph.links().len())
            .map(|link| (link % parts) as u32)
            .collect();
        part_of.shuffle(rng);
        Self(part_of)
    }

    /// As [`Self::hide`] without the nodes that this leaves unlinked, and the numbers of the others.
    fn hide_linked(&self, graph: &Graph, part: usize) -> ((Graph, Vec<Node>), Vec<Pair>) {
        let hidden = graph
            .links()
            .iter()
            .zip(&self.0)
            .filter(|&(_, &own)| own as usize == part);
        (
            graph.filter_linked(|link, _| self.0[link] as usize != part),
            hidden.map(|(&pair, _)| pair).collect(),
        )
    }

    /// The graph without one part, and that part's links.
    fn hide(&self, graph: &Graph, part: usize) -> (Graph, Vec<Pair>) {
        let hidden = graph
            .links()
            .iter()
            .zip(&self.0)
            .filter(|&(_, &own)| own as usize == part);
        (
            graph.filter(|link, _| self.0[link] as usize != part),
            hidden.map(|(&pair, _)| pair).collect(),
        )
    }
}

/// At most `most` of some pairs, uniformly and in order.
fn at_most(pairs: &[Pair], most: usize, rng: &mut Rng) -> Vec<Pair> {
    crate::random::sorted_sample(rng, pairs.len() as u64, most)
        .into_iter()
        .map(|place| pairs[place as usize])
        .collect()
}

/// Whether to train for future links: as the method says, else as the question does.
fn forecasts(build: &Build) -> Result<bool> {
    let forecast = build
        .method
        .value("forecast")
        .as_bool()
        .unwrap_or(build.setting.forecast);
    if forecast {
        build.graph.require_time("Parameter forecast")?;
    }
    Ok(forecast)
}

fn forecast_parameter() -> super::Parameter {
    let about = "Train for future links (true) or missing ones (false). By default: future links under a time \
                 split and when predicting on a temporal network.";
    super::Parameter::boolean("forecast", serde_json::Value::Null, about)
}

/// Hides each of `parts` random parts of a graph's links in turn: what is left, and what was hidden.
pub(crate) fn hide_in_turn(
    graph: &Graph,
    parts: usize,
    seed: u32,
) -> impl Iterator<Item = (Graph, Vec<Pair>)> {
    let dealt = Parts::new(
        graph,
        parts,
        &mut crate::random::stream(seed.into(), "parts"),
    );
    (0..parts).map(move |part| dealt.hide(graph, part))
}
