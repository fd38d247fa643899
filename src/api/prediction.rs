//! `predict` and `predictEach`.

use super::{Name, Network, Split};
use crate::error::{Result, quoted};
use crate::evaluate::Trial;
use crate::jobs::Slice;
use crate::limits::check_result;
use crate::method::Method;
use crate::model::{Model, Predictor, Question};
use crate::network::{GraphPart, Node, Note, Side};
use crate::progress::Progress;
use crate::random::Seed;
use crate::rank;
use crate::score::explanation::Reason;
use crate::split::{CandidateSet, Candidates, Filter, USUAL_MISSING};
use crate::top::Entry;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::rc::Rc;

/// The share of the progress bar that training and ranking take, before any reasons.
const RANKED: f64 = 0.95;

pub(super) const USUAL_TOP: u64 = 100;
pub(super) const USUAL_TOP_OF_EACH: u64 = 10;

/// A node, or a pair, to leave out.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a node's name, or a pair of names")]
pub enum Excluded {
    Pair(Name, Name),
    Node(Name),
}

/// Options of `predict` and `predictEach`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PredictOptions {
    /// Default: `"auto"`.
    pub method: Method,
    /// A model from `fit`, in place of `method`. Nothing is then trained.
    pub model: Option<Model>,
    /// How many pairs. Default: 100, or 10 a node for `predictEach`.
    pub top: Option<u64>,
    /// For `predict`: only pairs with this node, which is then their source.
    pub node: Option<Name>,
    /// For `predictEach`: only these nodes, in this order.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Names"))]
    pub nodes: Option<Vec<Name>>,
    /// In a bipartite network, the side that `node` or `nodes` are on.
    pub side: Side,
    /// The other end must be one of these. With no `node`: both ends, or the target side.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Names"))]
    pub among: Option<Vec<Name>>,
    /// Nodes that may not be the other end, and pairs that may not be given.
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = "readonly (Name | Pair)[] | ReadonlySet<Name>")
    )]
    pub exclude: Vec<Excluded>,
    /// Add this many of its best reasons to each row.
    pub reasons: usize,
    /// Predict from what this split leaves, as `evaluate` does.
    pub split: Option<Split>,
    pub candidates: Candidates,
    pub seed: Seed,
}

/// A pair and its score.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Prediction<'a> {
    pub source: &'a str,
    pub target: &'a str,
    pub score: f64,
    /// If they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasons: Option<Vec<Reason>>,
}

/// The method that a call names, or the one behind its model.
pub(super) fn chosen(method: &Method, model: Option<&Model>) -> Result<Method> {
    let Some(model) = model else {
        return Ok(method.clone());
    };
    let own = Method::of_model(model)?;
    if method.given() != Method::default().given() && method.given() != own.given() {
        fail!(
            InvalidOption,
            "A model replaces method, and this one is of \"{}\". Leave out method.",
            own.label()
        );
    }
    Ok(own)
}

/// A method, and the candidates that it is to rank: of the whole network, or of what a split leaves.
pub(super) struct Ranking {
    trial: Option<Rc<Trial>>,
    observed: GraphPart,
    predictor: Predictor,
    candidates: CandidateSet,
    /// Whether a node of which nothing is known gets the most popular partners.
    falls_back: bool,
}

impl Ranking {
    fn is_unknown(&self, x: Node) -> bool {
        self.falls_back && self.observed.graph.is_blank(x)
    }
}

impl Network {
    /// What is asked of the whole network.
    pub(super) fn question(&self, candidates: Candidates, seed: Seed) -> Result<Question> {
        Ok(Question {
            seed: seed.draw()?,
            forecast: self.graph().can_forecast(),
            recurring: candidates == Candidates::All,
            missing: USUAL_MISSING,
        })
    }

    pub(super) fn check_side(&self, side: Side) -> Result<()> {
        if side == Side::Target && !self.graph().is_bipartite() {
            fail!(
                InvalidOption,
                "Option side is for bipartite networks. Leave it out, or read the network with bipartite."
            );
        }
        Ok(())
    }

    /// The filter for nodes on the side `other_end`. Names that are not observed are ignored.
    pub(super) fn filter(
        &self,
        among: Option<&[Name]>,
        exclude: &[Excluded],
        other_end: Side,
        observed: &GraphPart,
    ) -> Filter {
        let find = |name: &Name, side: Side| observed.inner_node(self.labels().get(&name.0, side)?);
        let mut filter = Filter::default();
        if let Some(names) = among {
            let mut nodes: Vec<Node> = names
                .iter()
                .filter_map(|name| find(name, other_end))
                .collect();
            nodes.sort_unstable();
            nodes.dedup();
            filter.among = Some((observed.graph.side(other_end), nodes));
        }
        for excluded in exclude {
            match excluded {
                Excluded::Node(name) => filter.excluded_nodes.extend(find(name, other_end)),
                Excluded::Pair(source, target) => filter
                    .excluded_pairs
                    .extend(find(source, Side::Source).zip(find(target, Side::Target))),
            }
        }
        filter
    }

    /// A note if `among` has names and the network has none of them on the side `other_end`.
    pub fn filter_note(&self, among: Option<&[Name]>, other_end: Side) -> Option<Note> {
        let among = among?;
        let first = quoted(&among.first()?.0);
        let has_any = |side: Side| {
            among
                .iter()
                .any(|name| self.labels().get(&name.0, side).is_some())
        };
        let cause = match has_any(other_end) {
            true => return None,
            false if has_any(other_end.opposite()) => "is on the side that the list is taken from",
            false => "is a node of the network",
        };
        let message =
            format!("The list is empty because no name in among, such as {first}, {cause}.");
        Some(Note::new("empty-filter", message))
    }

    /// What there is to say about the list that [`Self::predict`] or [`Self::predict_each`] gives.
    pub fn list_notes(&self, options: &PredictOptions) -> Vec<Note> {
        let asked = options.node.iter().chain(options.nodes.iter().flatten());
        let asked = asked.filter_map(|name| self.labels().get(&name.0, options.side));
        let filter = self.filter_note(options.among.as_deref(), options.side.opposite());
        let blank = options
            .method
            .offers_popular_partners()
            .then(|| self.blank_note(asked));
        filter.into_iter().chain(blank.flatten()).collect()
    }

    /// Any training is the first half of `progress`.
    pub(super) fn ranking(
        &self,
        options: &PredictOptions,
        is_by_node: bool,
        progress: &Progress,
    ) -> Result<Ranking> {
        self.check_side(options.side)?;
        let method = chosen(&options.method, options.model.as_ref())?;
        let trial = match &options.split {
            Some(split) => {
                let question = split.question(options.seed.draw()?, options.candidates);
                Some((self.trial(split, 0, question.seed, false)?, question))
            }
            None => None,
        };
        let observed = trial
            .as_ref()
            .map_or(&self.whole().observed, |(trial, _)| &trial.fold.observed)
            .clone();
        let other_end = if is_by_node && options.side == Side::Target {
            Side::Source
        } else {
            Side::Target
        };
        let mut filter = self.filter(
            options.among.as_deref(),
            &options.exclude,
            other_end,
            &observed,
        );
        if !is_by_node && self.graph().is_bipartite() {
            // With no node to start from, a name that only the source side has is excluded there.
            let is_target = |excluded: &&Excluded| matches!(excluded, Excluded::Node(name) if self.labels().get(&name.0, Side::Target).is_some());
            let others: Vec<Excluded> = options
                .exclude
                .iter()
                .filter(|excluded| !is_target(excluded))
                .cloned()
                .collect();
            filter.excluded_nodes.extend(
                self.filter(None, &others, Side::Source, &observed)
                    .excluded_nodes,
            );
        }
        let candidates = CandidateSet::new(&observed.graph, options.candidates)?
            .around(
                trial
                    .as_ref()
                    .and_then(|(trial, _)| trial.fold.newcomers.clone()),
            )
            .filtered(filter);
        let progress = progress.between(0.0, 0.5);
        let predictor = match &trial {
            Some((trial, question)) => trial.predictor(&method, *question, &progress)?,
            None => self.whole().predictor(
                &method,
                self.question(options.candidates, options.seed)?,
                &progress,
            )?,
        };
        Ok(Ranking {
            falls_back: is_by_node && method.offers_popular_partners(),
            trial: trial.map(|(trial, _)| trial),
            observed,
            predictor,
            candidates,
        })
    }

    /// In a bipartite network the source side comes first, whichever end was asked about.
    pub(super) fn named(&self, Entry { pair, score }: Entry) -> Prediction<'_> {
        let (source, target) = self.names(if self.graph().is_bipartite() {
            self.graph().orient(pair)
        } else {
            pair
        });
        Prediction {
            source,
            target,
            score,
            reasons: None,
        }
    }

    pub(super) fn predictions(
        &self,
        ranking: &Ranking,
        entries: Vec<Entry>,
        options: &PredictOptions,
        progress: &Progress,
    ) -> Result<Vec<Prediction<'_>>> {
        let narrator = self.narrator(
            ranking
                .trial
                .as_ref()
                .map_or(self.whole(), |trial| &trial.context),
        );
        let mut predictions = Vec::with_capacity(entries.len());
        for (done, &entry) in entries.iter().enumerate() {
            let mut prediction = self.named(Entry {
                pair: ranking.observed.outer_pair(entry.pair),
                ..entry
            });
            if options.reasons > 0 {
                progress.between(RANKED, 1.0).report(done, entries.len())?;
                let mut reasons = if ranking.is_unknown(entry.pair.0) {
                    vec![narrator.nothing_known(entry.pair)]
                } else {
                    narrator.reasons(&options.method, &ranking.predictor, entry.pair)
                };
                reasons.truncate(options.reasons);
                prediction.reasons = Some(reasons);
            }
            predictions.push(prediction);
        }
        progress.finish()?;
        Ok(predictions)
    }

    /// The most likely links, best first.
    ///
    /// ```
    /// # let network = linkcast::Network::read(b"ann bob\nbob cy\ncy dee", &Default::default())?;
    /// let options = linkcast::options(r#"{ "method": "ra", "node": "dee", "top": 1 }"#)?;
    /// assert_eq!(network.predict(&options, &Default::default())?[0].target, "bob");
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn predict(
        &self,
        options: &PredictOptions,
        progress: &Progress,
    ) -> Result<Vec<Prediction<'_>>> {
        if options.nodes.is_some() {
            fail!(
                InvalidOption,
                "Option nodes is for predictEach. For one node, use node."
            );
        }
        let top = options.top.unwrap_or(USUAL_TOP);
        if let Some(name) = &options.node {
            self.check_side(options.side)?;
            let x = self.labels().find(&name.0, options.side)?;
            let (ranking, entries) = self.lists(&[x], Slice::WHOLE, top, options, progress)?;
            return self.predictions(&ranking, entries, options, progress);
        }
        let count = check_result(top.min(self.graph().pair_count()))?;
        let ranking = self.ranking(options, false, progress)?;
        let entries = rank::best(
            &ranking.predictor,
            &ranking.candidates,
            count,
            &progress.between(0.5, RANKED),
        )?;
        self.predictions(&ranking, entries, options, progress)
    }

    /// The `top` best candidates of each node in a slice of `nodes`.
    pub(super) fn lists(
        &self,
        nodes: &[Node],
        slice: Slice,
        top: u64,
        options: &PredictOptions,
        progress: &Progress,
    ) -> Result<(Ranking, Vec<Entry>)> {
        let partners: Range<Node> = nodes.first().map_or(0..0, |&x| self.graph().partners(x));
        let most = options.among.as_ref().map_or(partners.len(), Vec::len);
        let count = top.min(most as u64);
        check_result(count * nodes.len() as u64)?;
        let ranking = self.ranking(options, true, progress)?;
        let Ranking {
            observed,
            predictor,
            candidates,
            ..
        } = &ranking;
        let nodes: Vec<Node> = nodes
            .iter()
            .filter_map(|&x| observed.inner_node(x))
            .collect();
        let entries = rank::best_of_each(
            predictor,
            candidates,
            &nodes,
            slice,
            &|x| ranking.is_unknown(x),
            count as usize,
            &progress.between(0.5, RANKED),
        )?;
        Ok((ranking, entries))
    }
}
