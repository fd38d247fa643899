//! Why a pair is predicted, in sentences that an app can show as they are.
//!
//! A method says how much each topic counts. The sentence for a topic states only what the data
//! shows, and a topic with nothing to show is left out.

mod attributes;
mod next;
mod structure;
mod timing;
mod typed;
mod words;

pub(crate) use structure::{Steps, common_neighbours};
pub(crate) use words::Vocabulary;

use crate::features::Topic;
use crate::method::{Context, Method};
use crate::model::Predictor;
use crate::network::{Graph, Node, Pair};
use crate::score::explanation::{Explanation, Reason, ReasonKind};
use crate::sort::Arrange;
use std::cell::OnceCell;

/// A topic with less than this share of the evidence is not worth a sentence.
const LEAST_SHARE: f64 = 0.02;

/// Words the reasons for pairs of one graph.
pub(crate) struct Narrator<'a> {
    pub context: &'a Context,
    pub words: Vocabulary,
    /// Made for the first reason about recent activity.
    pub last_times: OnceCell<[Vec<f64>; 2]>,
}

/// A reason that names no node.
fn reason(kind: ReasonKind, text: String, numbers: &[(&'static str, f64)]) -> Reason {
    Reason {
        text,
        kind,
        share: 0.0,
        attribute: None,
        values: Vec::new(),
        types: Vec::new(),
        nodes: Vec::new(),
        numbers: numbers.iter().copied().collect(),
    }
}

/// "Ann", "Ann and Bob", "Ann, Bob and Cy".
fn listed(names: &[&str]) -> String {
    match names {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// What a formula's score rests on, and how much. A blend has two halves.
fn formula_evidence(
    method: &Method,
    predictor: &Predictor,
    pair: Pair,
    context: &Context,
) -> Vec<(Topic, f64)> {
    let mut timing = 0.0;
    if method.index().is_some() {
        let mut explanation = Explanation::default();
        predictor
            .scorer
            .signal
            .explain(pair, &context.labels, &mut explanation);
        timing = explanation
            .blend
            .map_or(0.0, |blend| blend.synchrony.contribution);
    }
    let stand_in = predictor.fit.as_ref().map(|fit| &fit.learner[..]);
    let own = match stand_in {
        Some(id) => Method::named(id).ok().and_then(|index| index.topic()),
        None => method.topic(),
    };
    let graph = context.graph();
    let is_newcomer =
        graph.attributes.is_some() && graph.degree(pair.0).min(graph.degree(pair.1)) == 0;
    let own = if stand_in.is_some() && is_newcomer {
        Some(Topic::Attributes)
    } else {
        own
    };
    let rest = own.map(|topic| (topic, predictor.scorer.pair(pair) - timing));
    let mut evidence: Vec<(Topic, f64)> = rest
        .into_iter()
        .chain([(Topic::Synchrony, timing)])
        .collect();
    // Where no rule leads to a pair, `rules` scores it by how common the answer is.
    if own == Some(Topic::PathRules) {
        evidence.push((Topic::TypePopularity, f64::MIN_POSITIVE));
    }
    evidence
}

impl Narrator<'_> {
    fn graph(&self) -> &Graph {
        self.context.graph()
    }

    fn ids(&self, nodes: &[Node]) -> Vec<String> {
        nodes.iter().map(|&x| self.context.name(x).into()).collect()
    }

    fn reason(
        &self,
        kind: ReasonKind,
        text: String,
        nodes: &[Node],
        numbers: &[(&'static str, f64)],
    ) -> Reason {
        Reason {
            nodes: self.ids(nodes),
            ..reason(kind, text, numbers)
        }
    }

    fn state(
        &self,
        topic: Topic,
        predictor: &Predictor,
        pair: Pair,
        scored: Pair,
    ) -> Option<Reason> {
        let is_learned = predictor.applied.is_some();
        match topic {
            Topic::CommonNeighbours => self.shared_contacts(pair).or_else(|| self.paths(pair)),
            Topic::Paths => self.paths(pair),
            Topic::Popularity if is_learned && !self.has_popular_end(pair) => None,
            Topic::Popularity => self.popularity(pair),
            Topic::Reciprocity => self.link_back(pair),
            Topic::Synchrony => self.synchrony(pair),
            Topic::Activity => self.activity(pair),
            Topic::History | Topic::Recency => self.history(pair),
            Topic::Context => None,
            Topic::PathRules
            | Topic::ConstantRules
            | Topic::LikeAskers
            | Topic::LikeAnswers
            | Topic::TypePopularity => self.typed_reason(
                topic,
                &predictor.typed.as_ref()?.0,
                is_learned,
                pair,
                scored,
            ),
            Topic::Attributes => self.attributes(pair, is_learned),
        }
    }

    /// At least one reason, best first. The shares add up to at most 1. `link` runs from source to
    /// target, and `scored` is the same pair as the predictor takes it.
    pub fn reasons(
        &self,
        method: &Method,
        predictor: &Predictor,
        link: Pair,
        scored: Pair,
    ) -> Vec<Reason> {
        let evidence = match &predictor.applied {
            Some(applied) => applied.evidence(scored),
            None => formula_evidence(method, predictor, scored, self.context),
        };
        shared_out(evidence, |topic| self.state(topic, predictor, link, scored))
    }
}

/// A reason for each kind of evidence that speaks for the pair and has something to show.
fn shared_out<T>(evidence: Vec<(T, f64)>, state: impl Fn(T) -> Option<Reason>) -> Vec<Reason> {
    let mut reasons: Vec<Reason> = Vec::new();
    for (kind, amount) in evidence.into_iter().filter(|entry| entry.1 > 0.0) {
        let Some(reason) = state(kind) else {
            continue;
        };
        match reasons.iter_mut().find(|known| known.kind == reason.kind) {
            Some(known) => known.share += amount,
            None => reasons.push(Reason {
                share: amount,
                ..reason
            }),
        }
    }
    let total: f64 = reasons.iter().map(|reason| reason.share).sum();
    for reason in &mut reasons {
        reason.share /= total;
    }
    reasons.retain(|reason| reason.share >= LEAST_SHARE);
    reasons.arrange_by(|a, b| b.share.total_cmp(&a.share));
    if reasons.is_empty() {
        reasons.push(reason(
            ReasonKind::None,
            "This method finds nothing that sets the pair apart".into(),
            &[],
        ));
    }
    reasons
}
