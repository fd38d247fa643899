//! `score`, `explain` and `spurious`: questions about given pairs.

use super::prediction::{USUAL_TOP, chosen};
use super::{Name, Network, Prediction};
use crate::error::Result;
use crate::evaluate::spurious;
use crate::limits::check_result;
use crate::method::{Context, Method};
use crate::model::{Model, Predictor};
use crate::network::{Node, Pair};
use crate::progress::Progress;
use crate::random::Seed;
use crate::reasons::{self, Narrator, Steps};
use crate::score::explanation::{CommonNeighbour, Explanation};
use crate::split::Candidates;
use crate::top::{Entry, TopK};
use serde::Deserialize;

const PATHS_SHOWN: usize = 3;

/// Options of `score`, `explain` and `fit`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ScoreOptions {
    /// Default: `"auto"`.
    pub method: Method,
    /// A model from `fit`, in place of `method`. Nothing is then trained.
    pub model: Option<Model>,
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
    /// A model from `fit`, in place of `method`. Nothing is then trained.
    pub model: Option<Model>,
    /// How many links. Default: 100.
    pub top: Option<u64>,
    pub seed: Seed,
}

impl Network {
    pub(super) fn find_pairs(&self, pairs: &[(Name, Name)]) -> Result<Vec<Pair>> {
        let find =
            |(x, y): &(Name, Name)| Ok(self.graph().orient(self.labels().find_pair(&x.0, &y.0)?));
        pairs.iter().map(find).collect()
    }

    pub(super) fn narrator<'a>(&self, context: &'a Context) -> Narrator<'a> {
        let dataset = self.dataset.borrow();
        Narrator {
            context,
            last_times: Default::default(),
            sources_are_people: dataset
                .shape
                .sides
                .as_ref()
                .is_none_or(|[source, _]| crate::read::may_be_people(source)),
        }
    }

    /// Any training is the first half of `progress`.
    fn predictor_for(&self, options: &ScoreOptions, progress: &Progress) -> Result<Predictor> {
        let method = chosen(&options.method, options.model.as_ref())?;
        self.whole().predictor(
            &method,
            self.question(options.candidates, options.seed)?,
            &progress.between(0.0, 0.5),
        )
    }

    /// The scores of some pairs, linked or not, in the order given.
    ///
    /// ```
    /// # let network = linkcast::Network::read(b"ann bob\nbob cy\ncy dee", &Default::default())?;
    /// let pairs = [("ann".into(), "cy".into()), ("ann".into(), "dee".into())];
    /// let options = linkcast::options(r#"{ "method": "cn" }"#)?;
    /// assert_eq!(network.score(&pairs, &options, &Default::default())?, [1.0, 0.0]);
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn score(
        &self,
        pairs: &[(Name, Name)],
        options: &ScoreOptions,
        progress: &Progress,
    ) -> Result<Vec<f64>> {
        let pairs = self.find_pairs(pairs)?;
        let scorer = self.predictor_for(options, progress)?.scorer;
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
    ///
    /// ```
    /// # let network = linkcast::Network::read(b"ann bob\nbob cy\ncy dee", &Default::default())?;
    /// let options = linkcast::options(r#"{ "method": "ra" }"#)?;
    /// let why = network.explain("ann", "cy", &options, &Default::default())?;
    /// assert_eq!((why.score, &why.common_neighbours[0].node[..]), (0.5, "bob"));
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn explain(
        &self,
        source: &str,
        target: &str,
        options: &ScoreOptions,
        progress: &Progress,
    ) -> Result<Explanation> {
        let graph = self.graph();
        let pair = self.labels().find_pair(source, target)?;
        let predictor = self.predictor_for(options, progress)?;
        let mut explanation = Explanation {
            source: source.into(),
            target: target.into(),
            score: predictor.scorer.pair(graph.orient(pair)),
            linked: graph.has_link(pair),
            source_degree: graph.successors().size(pair.0),
            target_degree: graph.predecessors().size(pair.1),
            notes: predictor
                .fit
                .iter()
                .flat_map(|fit| fit.notes.clone())
                .chain(self.blank_note([pair.0, pair.1].into_iter()))
                .collect(),
            ..Default::default()
        };
        predictor
            .scorer
            .signal
            .explain(pair, self.labels(), &mut explanation);

        let name = |x: Node| self.labels().name(x).to_owned();
        let common = reasons::common_neighbours(graph, pair);
        if common.is_empty() && !explanation.linked {
            let paths = Steps::along_links(graph).shortest_paths(pair, PATHS_SHOWN, u32::MAX);
            explanation.paths = paths
                .into_iter()
                .map(|path| path.into_iter().map(name).collect())
                .collect();
        }
        if predictor.applied.is_some() {
            let neighbour = |z: Node| CommonNeighbour {
                node: name(z),
                degree: graph.degree(z),
                term: 1.0 / graph.degree(z) as f64,
            };
            explanation.common_neighbours = common.into_iter().map(neighbour).collect();
        }
        explanation.reasons =
            self.narrator(self.whole())
                .reasons(&options.method, &predictor, pair);
        progress.finish()?;
        Ok(explanation)
    }

    /// The links that a method finds least plausible, each scored with itself hidden; lowest first.
    ///
    /// ```
    /// # let network = linkcast::Network::read(b"a b\nb c\na c\nc z", &Default::default())?;
    /// let options = linkcast::options(r#"{ "method": "cn", "top": 1 }"#)?;
    /// assert_eq!(network.spurious(&options, &Default::default())?[0].target, "z");
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn spurious(
        &self,
        options: &SpuriousOptions,
        progress: &Progress,
    ) -> Result<Vec<Prediction<'_>>> {
        let links = self.graph().links();
        let method = chosen(&options.method, options.model.as_ref())?;
        let mut lowest = TopK::new(check_result(
            options.top.unwrap_or(USUAL_TOP).min(links.len() as u64),
        )?);
        let scores = spurious::scores(self.whole(), &method, options.seed.draw()?, progress)?;
        for (&link, score) in links.iter().zip(scores) {
            lowest.offer(link, -score);
        }
        progress.finish()?;
        let named = |entry: Entry| {
            self.named(Entry {
                score: entry.score.abs(),
                ..entry
            })
        };
        Ok(lowest.into_sorted().into_iter().map(named).collect())
    }
}
