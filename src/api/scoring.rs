//! `score`, `explain` and `spurious`: questions about given pairs.

use super::prediction::{USUAL_TOP, chosen};
use super::types::View;
use super::{Name, Network, Prediction};
use crate::error::Result;
use crate::evaluate::spurious;
use crate::limits::check_result;
use crate::method::{Context, Method};
use crate::model::{Model, Predictor, Question};
use crate::network::{LinkType, Node, Pair, Side};
use crate::progress::Progress;
use crate::random::Seed;
use crate::reasons::{self, Narrator, Steps, Vocabulary};
use crate::score::explanation::{CommonNeighbour, Explanation};
use crate::sort::Arrange;
use crate::split::Candidates;
use crate::top::TopK;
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
    /// The type of link to ask about. Default: the goal or, without one, any type.
    #[serde(rename = "type")]
    pub link_type: Option<Name>,
    /// In a network with types: the end of the link that asks.
    pub side: Side,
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
    /// The type of link to ask about. Default: the goal or, without one, any type.
    #[serde(rename = "type")]
    pub link_type: Option<Name>,
    /// How many links. Default: 100.
    pub top: Option<u64>,
    pub seed: Seed,
}

/// One call for scores: a method, and the types that it answers for.
pub(super) struct ScoreRequest<'a> {
    network: &'a Network,
    pub method: Method,
    pub question: Question,
    side: Side,
    pub types: Vec<Option<LinkType>>,
}

impl<'a> ScoreRequest<'a> {
    pub fn new(network: &'a Network, options: &ScoreOptions) -> Result<Self> {
        network.check_side(options.side)?;
        let method = chosen(&options.method, options.model.as_ref())?;
        Ok(Self {
            network,
            types: network.answered_types(options.link_type.as_ref(), &method)?,
            method,
            question: network.question(options.candidates, options.seed)?,
            side: options.side,
        })
    }

    pub fn view(&self, link_type: Option<LinkType>) -> Result<View> {
        View::new(self.network.whole(), link_type, self.side)
    }

    /// Any training is the first half of `progress`.
    fn predictor(&self, view: &View, progress: &Progress) -> Result<Predictor> {
        let predictor =
            view.context
                .predictor(&self.method, self.question, &progress.between(0.0, 0.5))?;
        if self.types.len() > 1 {
            predictor.expect_all_types()?;
        }
        Ok(predictor)
    }

    /// The score of each link. With several types it is the chance of any of them or, where scores
    /// are no chances, the highest.
    fn scores(&self, links: &[Pair], progress: &Progress) -> Result<Vec<f64>> {
        let mut scores = vec![0.0; links.len()];
        for (step, &link_type) in self.types.iter().enumerate() {
            let view = self.view(link_type)?;
            let predictor = self.predictor(&view, progress)?;
            let pairs: Vec<Pair> = links
                .iter()
                .map(|&link| view.pair_for(&predictor, link))
                .collect();
            let mut sorted = pairs.clone();
            sorted.sort_unstable();
            let own = predictor.scorer.pairs(
                &sorted,
                &progress.between(0.5, 1.0).step(step, self.types.len()),
            )?;
            for (score, pair) in scores.iter_mut().zip(&pairs) {
                let own = own[sorted.partition_point(|other| other < pair)];
                *score = match predictor.applied {
                    _ if step == 0 => own,
                    Some(_) => *score + (1.0 - *score) * own,
                    None => own.max(*score),
                };
            }
        }
        Ok(scores)
    }

    /// The type that a pair is likeliest to gain.
    fn likeliest_type(&self, link: Pair, progress: &Progress) -> Result<Option<LinkType>> {
        let mut best = (f64::NEG_INFINITY, self.types[0]);
        for &link_type in self.types.iter().filter(|_| self.types.len() > 1) {
            let view = self.view(link_type)?;
            let predictor = self.predictor(&view, progress)?;
            let score = predictor.scorer.pair(view.pair_for(&predictor, link));
            if score > best.0 && !view.forward.graph().has_link(link) {
                best = (score, link_type);
            }
        }
        Ok(best.1)
    }
}

impl Network {
    /// Each pair as it is given, source first.
    pub(super) fn find_pairs(&self, pairs: &[(Name, Name)]) -> Result<Vec<Pair>> {
        pairs
            .iter()
            .map(|(x, y)| self.labels().find_pair(&x.0, &y.0))
            .collect()
    }

    pub(super) fn narrator<'a>(&self, context: &'a Context) -> Narrator<'a> {
        let dataset = self.dataset.borrow();
        Narrator {
            context,
            last_times: Default::default(),
            words: Vocabulary {
                noun: crate::read::noun_for_sources(&dataset.shape),
                has_goal: dataset.shape.goal.is_some(),
                display_names: dataset.display_names().clone(),
            },
        }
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
        let scores = ScoreRequest::new(self, options)?.scores(&pairs, progress)?;
        progress.finish()?;
        Ok(scores)
    }

    /// A pair's score and the terms that make it. If any type will do, it is that of the likeliest.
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
        let pair = self.labels().find_pair(source, target)?;
        let request = ScoreRequest::new(self, options)?;
        let link_type = request.likeliest_type(pair, progress)?;
        let view = request.view(link_type)?;
        let predictor = request.predictor(&view, progress)?;
        let (graph, scored) = (view.forward.graph(), view.pair_for(&predictor, pair));
        let mut explanation = Explanation {
            source: source.into(),
            target: target.into(),
            link_type: self.type_name(link_type).map(Into::into),
            score: predictor.scorer.pair(scored),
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
        predictor.scorer.signal.explain(
            if graph.is_directed() || predictor.typed.is_some() {
                scored
            } else {
                pair
            },
            self.labels(),
            &mut explanation,
        );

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
            self.narrator(&view.forward)
                .reasons(&request.method, &predictor, pair, scored);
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
        let method = chosen(&options.method, options.model.as_ref())?;
        let types = self.answered_types(options.link_type.as_ref(), &method)?;
        let (seed, mut links) = (options.seed.draw()?, Vec::new());
        if method.uses_types() && self.dataset.borrow().types_in_use().len() > 1 {
            let types: Vec<LinkType> = types.into_iter().flatten().collect();
            for (link, score) in
                spurious::typed_scores(self.whole(), &types, &method, seed, progress)?
            {
                links.push((link.pair, Some(link.link_type), score));
            }
            links.arrange_by_key(|&(pair, link_type, _)| (pair, link_type));
        } else {
            let context = View::new(self.whole(), types[0], Side::Source)?.context;
            let scores = spurious::scores(&context, &method, seed, progress)?;
            links.extend(
                context
                    .graph()
                    .links()
                    .iter()
                    .zip(scores)
                    .map(|(&pair, score)| (pair, types[0], score)),
            );
        }

        let mut lowest = TopK::new(check_result(
            options.top.unwrap_or(USUAL_TOP).min(links.len() as u64),
        )?);
        for (place, &(.., score)) in (0..).zip(&links) {
            lowest.offer((place, place), -score);
        }
        progress.finish()?;
        let mut predictions = Vec::new();
        for entry in lowest.into_sorted() {
            let (pair, link_type, _) = links[entry.pair.0 as usize];
            predictions.push(self.prediction(pair, link_type, entry.score.abs()));
        }
        Ok(predictions)
    }
}
