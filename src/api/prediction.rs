//! `predict`, `score` and `explain`.

use super::{Name, Network, Split};
use crate::error::Result;
use crate::limits;
use crate::method::{Method, Setting};
use crate::network::{Pair, Side};
use crate::progress::Progress;
use crate::random::Seed;
use crate::score::Scorer;
use crate::score::candidates::{Candidates, Pool};
use crate::score::explanation::Explanation;
use crate::score::top::{self, Entry};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Options of `predict` and `predictEach`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PredictOptions {
    /// Default: `"auto"`.
    pub method: Method,
    /// How many pairs. Default: 100, or 10 a node for `predictEach`.
    pub top: Option<u64>,
    /// Only pairs with this node, which is then their source.
    pub node: Option<Name>,
    /// In a bipartite network, the side that `node` is on.
    pub side: Side,
    /// Predict from what this split leaves, as `evaluate` does. Not with `node`.
    pub split: Option<Split>,
    pub candidates: Candidates,
    pub seed: Seed,
}

/// Options of `score`, `explain` and `fit`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ScoreOptions {
    /// Default: `"auto"`.
    pub method: Method,
    /// With `"all"`, a learned method trains for links that repeat as well.
    pub candidates: Candidates,
    pub seed: Seed,
}

/// Options of `spurious`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SpuriousOptions {
    /// Default: `"auto"`.
    pub method: Method,
    /// How many links. Default: 100.
    pub top: Option<u64>,
    pub seed: Seed,
}

/// A pair and its score.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Prediction<'a> {
    pub source: &'a str,
    pub target: &'a str,
    pub score: f64,
}

pub(super) fn check_size(pairs: u64) -> Result<usize> {
    if pairs > limits::RESULT_PAIRS as u64 {
        fail!(
            LimitExceeded,
            "A result holds at most {} pairs, and this one needs {pairs}. Lower top.",
            limits::RESULT_PAIRS
        );
    }
    Ok(pairs as usize)
}

impl Network {
    pub(super) fn setting(&self, candidates: Candidates, seed: Seed) -> Result<Setting> {
        Ok(Setting {
            seed: seed.draw()?,
            forecast: self.graph().can_forecast(),
            missing: crate::method::USUAL_MISSING,
            repeats: candidates == Candidates::All,
        })
    }

    /// Builds a scorer in the first half of `progress`.
    fn scorer(
        &self,
        method: &Method,
        candidates: Candidates,
        seed: Seed,
        progress: &Progress,
    ) -> Result<Rc<Scorer>> {
        self.whole.scorer(
            method,
            self.setting(candidates, seed)?,
            &progress.between(0.0, 0.5),
        )
    }

    pub(super) fn named(&self, entries: impl IntoIterator<Item = Entry>) -> Vec<Prediction<'_>> {
        let name = |Entry { pair, score }| {
            let (x, y) = if self.graph().is_bipartite() {
                self.graph().orient(pair)
            } else {
                pair
            };
            Prediction {
                source: self.labels.name(x),
                target: self.labels.name(y),
                score,
            }
        };
        entries.into_iter().map(name).collect()
    }

    pub(super) fn find_pairs(&self, pairs: &[(Name, Name)]) -> Result<Vec<Pair>> {
        pairs
            .iter()
            .map(|(x, y)| Ok(self.graph().orient(self.labels.find_pair(&x.0, &y.0)?)))
            .collect()
    }

    fn check_side(&self, side: Side) -> Result<()> {
        if side == Side::Target && !self.graph().is_bipartite() {
            fail!(
                InvalidOption,
                "Option side is for bipartite networks. Leave it out, or read the network with bipartite."
            );
        }
        Ok(())
    }

    /// The most likely links, best first.
    pub fn predict(
        &self,
        options: &PredictOptions,
        progress: &Progress,
    ) -> Result<Vec<Prediction<'_>>> {
        self.check_side(options.side)?;
        let node = options
            .node
            .as_ref()
            .map(|name| self.labels.find(&name.0, options.side))
            .transpose()?;
        let most = node.map_or(self.graph().pair_count(), |x| {
            self.graph().partners(x).len() as u64
        });
        let count = check_size(options.top.unwrap_or(100).min(most))?;
        if let Some(split) = &options.split {
            return self.predict_after(split, options, count, progress);
        }
        let pool = Pool::new(self.graph(), options.candidates)?;
        let scorer = self.scorer(&options.method, options.candidates, options.seed, progress)?;
        let entries = match node {
            Some(x) => top::best_of_node(&scorer, &pool, x, count),
            None => top::best(&scorer, &pool, count, &progress.between(0.5, 1.0))?,
        };
        progress.finish()?;
        Ok(self.named(entries))
    }

    fn predict_after(
        &self,
        split: &Split,
        options: &PredictOptions,
        count: usize,
        progress: &Progress,
    ) -> Result<Vec<Prediction<'_>>> {
        if options.node.is_some() {
            fail!(InvalidOption, "predict takes node or split, not both.");
        }
        let setting = split.setting(options.seed.draw()?, options.candidates);
        let fold = self.fold(split, setting.seed, false)?;
        let scorer = fold
            .observed
            .scorer(&options.method, setting, &progress.between(0.0, 0.5))?;
        let best = top::best(
            &scorer,
            &Pool::new(&scorer.graph, options.candidates)?,
            count,
            &progress.between(0.5, 1.0),
        )?;
        progress.finish()?;
        Ok(self.named(best.into_iter().map(|entry| Entry {
            pair: fold.observed.original_pair(entry.pair),
            ..entry
        })))
    }

    /// The links that a method finds least plausible, each scored with itself hidden; lowest first.
    pub fn spurious(
        &self,
        options: &SpuriousOptions,
        progress: &Progress,
    ) -> Result<Vec<Prediction<'_>>> {
        let links = self.graph().links();
        let mut lowest = top::Leaders::new(check_size(
            options.top.unwrap_or(100).min(links.len() as u64),
        )?);
        let scores = crate::evaluate::spurious::scores(
            &self.whole,
            &options.method,
            options.seed.draw()?,
            progress,
        )?;
        links
            .iter()
            .zip(scores)
            .for_each(|(&link, score)| lowest.offer(link, -score));
        progress.finish()?;
        Ok(
            self.named(lowest.into_sorted().into_iter().map(|entry| Entry {
                score: entry.score.abs(),
                ..entry
            })),
        )
    }

    /// Every node's most likely links, node by node. A pair can appear once from each end.
    pub fn predict_each(
        &self,
        options: &PredictOptions,
        progress: &Progress,
    ) -> Result<Vec<Prediction<'_>>> {
        if options.node.is_some() || options.split.is_some() {
            fail!(
                InvalidOption,
                "predictEach covers every node of the whole network. Leave out node and split, or call predict."
            );
        }
        self.check_side(options.side)?;
        let graph = self.graph();
        let targets = graph.partners(0);
        let nodes = if options.side == Side::Source {
            graph.partners(targets.start)
        } else {
            targets
        };
        let count = options
            .top
            .unwrap_or(10)
            .min(graph.partners(nodes.start).len() as u64);
        check_size(count * nodes.len() as u64)?;
        let pool = Pool::new(graph, options.candidates)?;
        let scorer = self.scorer(&options.method, options.candidates, options.seed, progress)?;
        top::check_work(scorer.total_work())?;
        let mut entries = Vec::new();
        for (done, x) in nodes.clone().enumerate() {
            progress.between(0.5, 1.0).report(done, nodes.len())?;
            entries.extend(top::best_of_node(&scorer, &pool, x, count as usize));
        }
        progress.finish()?;
        Ok(self.named(entries))
    }

    /// The scores of some pairs, linked or not, in the order given.
    pub fn score(
        &self,
        pairs: &[(Name, Name)],
        options: &ScoreOptions,
        progress: &Progress,
    ) -> Result<Vec<f64>> {
        let pairs = self.find_pairs(pairs)?;
        let scorer = self.scorer(&options.method, options.candidates, options.seed, progress)?;
        let mut sorted = pairs.clone();
        sorted.sort_unstable();
        let scores = scorer.pairs(&sorted, &progress.between(0.5, 1.0))?;
        progress.finish()?;
        Ok(pairs
            .iter()
            .map(|pair| scores[sorted.partition_point(|other| other < pair)])
            .collect())
    }

    /// A pair's score and the terms that make it.
    pub fn explain(
        &self,
        source: &str,
        target: &str,
        options: &ScoreOptions,
        progress: &Progress,
    ) -> Result<Explanation> {
        let (graph, pair) = (self.graph(), self.labels.find_pair(source, target)?);
        let scorer = self.scorer(&options.method, options.candidates, options.seed, progress)?;
        let mut explanation = Explanation {
            source: source.into(),
            target: target.into(),
            score: scorer.pair(graph.orient(pair)),
            linked: graph.has_link(pair),
            source_degree: graph.successors().size(pair.0),
            target_degree: graph.predecessors().size(pair.1),
            notes: scorer
                .fit
                .iter()
                .flat_map(|fit| fit.notes.clone())
                .collect(),
            ..Default::default()
        };
        scorer.signal.explain(pair, &self.labels, &mut explanation);
        progress.finish()?;
        Ok(explanation)
    }
}
