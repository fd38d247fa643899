//! `predict`, and the options and filters that other lists share with it.

use super::lists::ListRequest;
use super::{Name, Network, Split};
use crate::error::{Result, quoted};
use crate::jobs::Slice;
use crate::method::Method;
use crate::model::{Model, Question};
use crate::network::{GraphPart, LinkType, Node, Note, Pair, Side};
use crate::progress::Progress;
use crate::random::Seed;
use crate::score::explanation::Reason;
use crate::split::{Candidates, Filter, USUAL_MISSING};
use serde::{Deserialize, Serialize};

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
    /// The type of link to ask about. Default: the goal or, without one, any type.
    #[serde(rename = "type")]
    pub link_type: Option<Name>,
    /// The end of the link that `node` or `nodes` stand at: their side in a bipartite network, and
    /// the end that asks in one with types.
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
    /// In a network with types.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub link_type: Option<&'a str>,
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

    pub(super) fn prediction(
        &self,
        pair: Pair,
        link_type: Option<LinkType>,
        score: f64,
    ) -> Prediction<'_> {
        let (source, target) = self.names(pair);
        Prediction {
            source,
            target,
            link_type: self.type_name(link_type),
            score,
            reasons: None,
        }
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
        let request = ListRequest::new(self, options, options.node.is_some())?;
        let rows = match &options.node {
            Some(Name(name)) => request.best_of_each(
                &[self.labels().find(name, options.side)?],
                Slice::WHOLE,
                top,
                progress,
            )?,
            None => request.best(top, progress)?,
        };
        request.predictions(&rows, progress)
    }
}
