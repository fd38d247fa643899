//! Judging a caller's own method: the split as data, and their scores as a scorer.

use super::{Name, Network, Split};
use crate::error::{Result, quoted};
use crate::network::{Pair, Rows};
use crate::random::Seed;
use crate::score::Scorer;
use crate::score::itemised::Itemised;
use crate::split::Fold;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Options of `split`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SplitOptions {
    /// As for `evaluate`. With repeats, this is the first.
    pub split: Option<Split>,
    pub seed: Seed,
    /// Set to false to get only the hidden links.
    pub observed: Option<bool>,
}

/// A split as data.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SplitData<'a> {
    pub seed: u32,
    /// The nodes that a method may know of.
    pub nodes: Vec<&'a str>,
    /// The events that a method may see.
    pub observed: Vec<LinkEvent<'a>>,
    /// The links to find. After a time cut these are the new ones.
    pub hidden: Vec<(&'a str, &'a str)>,
    /// After a time cut: the observed links that occur again.
    pub repeated: Vec<(&'a str, &'a str)>,
}

/// One row of a network. Dates are given as seconds since 1970.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LinkEvent<'a> {
    pub source: &'a str,
    pub target: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
}

/// Scores that the caller computed from the observed part of a split. Higher means more likely.
/// Pairs not listed score 0 or, if any score is negative, rank last.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct OwnScores {
    /// What to call them in the report.
    pub name: String,
    /// `[source, target, score]`.
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = "readonly (readonly [Name, Name, number] | readonly Name[])[]")
    )]
    pub pairs: Vec<(Name, Name, f64)>,
}

impl Network {
    /// The split that `evaluate` makes from the same options.
    pub fn split(&self, options: &SplitOptions) -> Result<SplitData<'_>> {
        let seed = options.seed.draw()?;
        let trial = self.trial(&self.split_or_default(&options.split), seed, false)?;
        let fold = &trial.fold;
        let graph = &fold.observed.graph;
        let names = |pair: Pair| self.names(fold.observed.outer_pair(pair));
        let mut observed = Vec::new();
        if options.observed != Some(false) {
            crate::limits::check_result(graph.event_count() as u64)?;
            for (link, (source, target)) in
                graph.links().iter().map(|&pair| names(pair)).enumerate()
            {
                let (times, weights) = (graph.times(link), graph.weights(link));
                let event = |at: usize| LinkEvent {
                    source,
                    target,
                    time: times.get(at).copied(),
                    weight: weights.get(at).copied(),
                };
                observed.extend((0..graph.multiplicity(link)).map(event));
            }
        }
        let [hidden, repeated] = [false, true].map(|linked| {
            fold.hidden
                .iter()
                .filter(|&&pair| graph.has_link(pair) == linked)
                .map(|&pair| names(pair))
                .collect()
        });
        Ok(SplitData {
            seed,
            nodes: graph.all_nodes().map(|x| names((x, x)).0).collect(),
            observed,
            hidden,
            repeated,
        })
    }

    pub(super) fn own_scorer(&self, own: &OwnScores, fold: &Fold) -> Result<Rc<Scorer>> {
        let mut entries: Vec<(Pair, f64)> = Vec::new();
        for (source, target, score) in &own.pairs {
            let pair = self
                .graph()
                .orient(self.labels().find_pair(&source.0, &target.0)?);
            entries.extend(fold.observed.inner_pair(pair).map(|pair| (pair, *score)));
        }
        entries.sort_unstable_by_key(|entry| entry.0);
        entries.dedup_by(|a, b| a.0 == b.0 && crate::metrics::tied(a.1, b.1));
        if let Some(twice) = entries.windows(2).find(|two| two[0].0 == two[1].0) {
            let (source, target) = self.names(fold.observed.outer_pair(twice[0].0));
            fail!(
                InvalidOption,
                "Option scores gives {} and {} two different scores. Give each pair one.",
                quoted(source),
                quoted(target)
            );
        }
        if entries.iter().any(|entry| entry.1 < 0.0) {
            // Only the order matters, and ranks are positive.
            let mut sorted: Vec<f64> = entries.iter().map(|entry| entry.1).collect();
            crate::network::sort_floats(&mut sorted);
            sorted.dedup_by(|a, b| crate::metrics::tied(*a, *b));
            entries.iter_mut().for_each(|entry| {
                entry.1 = sorted.partition_point(|&score| score <= entry.1) as f64
            });
        }
        let graph = &fold.observed.graph;
        let rows = Rows::group(
            graph.nodes,
            entries.iter().map(|&((x, y), score)| (x, (y, score))),
        );
        Ok(Scorer::new(
            graph,
            Itemised::new(
                |_| 1.0,
                move |x, emit| emit("given", &mut rows[x].iter().copied()),
            ),
        ))
    }
}
