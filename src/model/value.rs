//! A trained model. It holds no node and no link, so it suits any network of the same kind.

use crate::error::{Result, quoted};
use crate::features::{FeatureColumn, Topic};
use crate::learn::{Classifier, Samples};
use crate::network::{Graph, Kind};
use crate::online::NextModel;
use crate::random::{sorted_sample, stream};
use crate::rules::{Depth, Multigraph, TypeView};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Explanations compare a pair with this many of the training rows that are not links.
const BACKGROUND_ROWS: usize = 64;

/// The prediction task that a learned method trains for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Question {
    pub seed: u32,
    /// Future links, not missing ones.
    pub forecast: bool,
    /// Links that recur count too.
    pub recurring: bool,
    /// The share of the true links that is absent.
    pub missing: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum NetworkKind {
    Undirected,
    Directed,
    Bipartite,
}

impl NetworkKind {
    fn of(graph: &Graph) -> Self {
        match graph.kind {
            Kind::Undirected => Self::Undirected,
            Kind::Directed => Self::Directed,
            Kind::Bipartite { .. } => Self::Bipartite,
        }
    }

    fn wording(self) -> &'static str {
        match self {
            Self::Undirected => "undirected",
            Self::Directed => "directed",
            Self::Bipartite => "two-sided",
        }
    }
}

/// What a model was trained on, and for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scope {
    pub kind: NetworkKind,
    pub timed: bool,
    pub weighted: bool,
    pub forecast: bool,
    pub recurring: bool,
    /// In seconds since 1970 if the network's unit was known, and otherwise in its own numbers.
    pub last_event: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub types: Option<TypeScope>,
}

/// The types of link that a model learned from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TypeScope {
    pub names: Vec<String>,
    /// The only one that it answers for, if its network had a goal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked: Option<String>,
}

fn comparable_time(graph: &Graph, time: f64) -> f64 {
    graph.clock.unit().map_or(time, |unit| unit.seconds(time))
}

impl Scope {
    pub fn new(
        graph: &Graph,
        question: Question,
        weighted: bool,
        types: Option<TypeScope>,
    ) -> Self {
        let last_event = graph.all_times().iter().copied().reduce(f64::max);
        Self {
            kind: NetworkKind::of(graph),
            timed: graph.is_temporal(),
            weighted,
            forecast: question.forecast,
            recurring: question.recurring,
            types,
            last_event: last_event.map(|time| comparable_time(graph, time)),
        }
    }
}

/// The pairs that a model was trained to score.
#[derive(Clone, Copy)]
pub(crate) enum Coverage {
    AllPairs,
    /// As in the LSDN paper: pairs that have a common neighbour.
    TwoHops,
}

pub(crate) struct Learned {
    pub coverage: Coverage,
    pub features: Vec<FeatureColumn>,
    pub classifier: Rc<dyn Classifier>,
    /// Rows of typical non-links.
    pub background: Vec<f32>,
}

impl Learned {
    /// `samples` are the rows that the classifier was trained on.
    pub fn new(
        coverage: Coverage,
        features: Vec<FeatureColumn>,
        classifier: Rc<dyn Classifier>,
        samples: &Samples,
        seed: u32,
    ) -> Self {
        let negatives: Vec<usize> = (0..samples.len())
            .filter(|&row| !samples.labels[row])
            .collect();
        let drawn = sorted_sample(
            &mut stream(seed.into(), "background"),
            negatives.len() as u64,
            BACKGROUND_ROWS,
        );
        let rows: Vec<usize> = drawn
            .iter()
            .map(|&place| negatives[place as usize])
            .collect();
        Self {
            coverage,
            features,
            classifier,
            background: samples.pick(&rows).values,
        }
    }
}

pub(crate) enum Body {
    Learned(Rc<Learned>),
    Next(Rc<NextModel>),
    /// A method from the catalogue that stands in where there was too little to learn from.
    Index(Value),
}

pub(crate) struct Contents {
    /// The method that trained it, as the caller wrote it.
    pub method: Value,
    pub scope: Scope,
    /// What its scores are the chance of, in words.
    pub assumption: Option<String>,
    pub body: Body,
    /// Tells it from every other model of this process.
    pub serial: u64,
}

/// What a learned method learned. It is cheap to clone, and turns into JSON and back with serde.
#[derive(Clone)]
pub struct Model(pub(crate) Rc<Contents>);

impl std::fmt::Debug for Model {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Model({})", self.0.method)
    }
}

impl Model {
    pub(crate) fn new(method: Value, scope: Scope, assumption: Option<String>, body: Body) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let serial = MADE.fetch_add(1, Ordering::Relaxed);
        Self(Rc::new(Contents {
            method,
            scope,
            assumption,
            body,
            serial,
        }))
    }

    pub(crate) fn uses_attributes(&self) -> bool {
        match &self.0.body {
            Body::Learned(learned) => learned
                .features
                .iter()
                .any(|chosen| chosen.topic() == Topic::Attributes),
            Body::Next(learned) => !learned.columns.is_empty(),
            Body::Index(_) => false,
        }
    }

    /// Refuses a network on which the model's features would mean something else.
    pub(crate) fn check_suits(&self, graph: &Graph) -> Result<()> {
        let scope = &self.0.scope;
        if scope.kind != NetworkKind::of(graph) {
            fail!(
                NotApplicable,
                "The model is for {} networks, and this one is {}. Read the network the same way, or train on it.",
                scope.kind.wording(),
                NetworkKind::of(graph).wording()
            );
        }
        let uses_time = match &self.0.body {
            Body::Learned(learned) => {
                scope.forecast || learned.features.iter().any(FeatureColumn::needs_time)
            }
            Body::Next(_) => true,
            Body::Index(_) => false,
        };
        if uses_time {
            graph.require_time("The model")?;
        }
        if self.uses_attributes() && graph.attributes.is_none() {
            fail!(
                NotApplicable,
                "The model learned from node attributes, and this network has none. Give it some with addNodes, or train with attributes: false."
            );
        }
        if scope.weighted && !graph.is_weighted() && !graph.links().is_empty() {
            fail!(
                NotApplicable,
                "The model learned from link weights, and this network has none. Give its links weights, or train with weighted: false."
            );
        }
        Ok(())
    }

    /// Refuses a network that lacks types that the model learned from, or a type that it does not answer for.
    pub(crate) fn check_types(&self, view: Option<&TypeView>) -> Result<()> {
        const MOST_NAMED: usize = 10;
        let Some(scope) = &self.0.scope.types else {
            return Ok(());
        };
        let is_there = |name: &str| {
            view.is_some_and(|view| {
                let (types, graph) = (&view.evidence.graph.types, &view.evidence.multigraph);
                types.get(name).is_some_and(|own| {
                    types.are_verdicts() || graph.edges_by(Multigraph::forwards(own)) > 0
                })
            })
        };
        let lacking: Vec<&String> = scope.names.iter().filter(|name| !is_there(name)).collect();
        if !lacking.is_empty() {
            let named: Vec<String> = lacking
                .iter()
                .take(MOST_NAMED)
                .map(|name| quoted(name))
                .collect();
            let more = if lacking.len() > MOST_NAMED {
                format!(" and {} more", lacking.len() - MOST_NAMED)
            } else {
                String::new()
            };
            fail!(
                NotApplicable,
                "The model learned from types of link that this network lacks: {}{more}. Train it on this network.",
                named.join(", ")
            );
        }
        let wanted = view.map(|view| view.evidence.graph.types.name(view.link_type));
        match &scope.asked {
            Some(own) if Some(&own[..]) != wanted => fail!(
                NotApplicable,
                "The model answers for the type {} alone. Ask about that type, or train a model for the other.",
                quoted(own)
            ),
            _ => Ok(()),
        }
    }

    /// Refuses to rank links that repeat if it has never seen one.
    pub(crate) fn check_answers(&self, question: Question) -> Result<()> {
        if question.recurring && !self.0.scope.recurring {
            fail!(
                NotApplicable,
                "The model was trained to find pairs that are not linked yet, and candidates: \"all\" also ranks links that repeat. \
                 Train it with candidates: \"all\", or leave out candidates."
            );
        }
        Ok(())
    }

    /// How much evidence it takes from types of link, if it takes any.
    pub(crate) fn depth(&self) -> Depth {
        let depths = self
            .pair_features()
            .into_iter()
            .flatten()
            .filter_map(FeatureColumn::typed_depth);
        depths.max().unwrap_or(Depth::Rules)
    }

    /// The features of pairs that it uses, if it uses any.
    pub(crate) fn pair_features(&self) -> Option<&[FeatureColumn]> {
        match &self.0.body {
            Body::Learned(learned) => Some(&learned.features),
            _ => None,
        }
    }

    /// Refuses a test whose hidden links the model may have been trained on.
    pub(crate) fn check_precedes(&self, graph: &Graph, cut: Option<f64>) -> Result<()> {
        match (self.0.scope.last_event, cut) {
            (Some(last), Some(cut)) if last <= comparable_time(graph, cut) => Ok(()),
            _ => fail!(
                InvalidOption,
                "A model may have seen the links that this split hides. It can be tested only under a time cut no \
                 earlier than the last event that it was trained on. Cut later, or name its method so that it is trained afresh."
            ),
        }
    }
}
