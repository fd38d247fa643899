//! An observed graph and what has been computed from it. Methods are built from this and nothing
//! else, so they cannot see a hidden link.

use super::keys;
use super::views::{AllTypes, AskedType};
use super::{Learning, Method};
use crate::baskets::{self, Baskets};
use crate::error::Result;
use crate::features::Topic;
use crate::jobs::Cost;
use crate::memory::{self, Cache};
use crate::model::fit::Fit;
use crate::model::{
    Applied, Body, Learned, MethodKey, Model, ModelStore, Predictor, Question, Scope, TrainingTable,
};
use crate::network::{Footprint, Graph, GraphPart, Labels, LinkType, Node, Pair};
use crate::progress::Progress;
use crate::rules::Depth;
use crate::score::Scorer;
use crate::score::attributes::{Mixing, Profiles, with_newcomers};
use crate::score::local::{NeighbourSum, Normalised};
use std::cell::OnceCell;
use std::rc::Rc;

/// The most memory that each of these takes, as measured on networks of several shapes.
const INDEX: Footprint = Footprint {
    node: 60.0,
    link: 16.0,
    event: 0.0,
};

pub(crate) struct Context {
    /// The graph, and where its nodes are in the whole network.
    pub observed: GraphPart,
    /// Of the whole network.
    pub labels: Rc<Labels>,
    /// The synchrony paper's leak: the whole network, for activity vectors alone.
    pub(super) known_activity: Option<Rc<Graph>>,
    pub(super) cache: Cache,
    /// For the whole network, these outlast the context.
    pub(super) models: Rc<ModelStore>,
    /// The type that calls answer for by default.
    pub goal: Option<LinkType>,
    /// If the graph has types: made for its first view.
    pub(super) all_types: OnceCell<Rc<AllTypes>>,
    /// If the graph is the view of one type.
    pub(super) asked: Option<AskedType>,
}

/// Everything a catalogue entry is given to build its scorer, or to train.
#[derive(Clone, Copy)]
pub(crate) struct Build<'a> {
    pub context: &'a Context,
    pub graph: &'a Rc<Graph>,
    pub method: &'a Method,
    pub question: Question,
    pub progress: &'a Progress,
}

impl Build<'_> {
    /// Wraps what was learned as a model of this method, graph and question.
    pub(super) fn model(&self, body: Body, assumption: Option<String>, is_weighted: bool) -> Model {
        let scope = Scope::new(
            self.context.full_graph(),
            self.question,
            is_weighted,
            self.context.type_scope(self.method),
        );
        Model::new(self.method.given().clone(), scope, assumption, body)
    }

    /// Adds the model to the evidence from its training.
    pub(super) fn with_model(&self, fit: Fit, body: Body, is_weighted: bool) -> Fit {
        Fit {
            method: self.method.id().into(),
            forecast: self.question.forecast,
            model: Some(self.model(body, fit.assumption.clone(), is_weighted)),
            ..fit
        }
    }

    /// A model that is only an unlearned method, where there was too little to learn from.
    pub(super) fn stand_in(&self, index: &Method) -> Fit {
        let model = self.model(Body::Index(index.given().clone()), None, false);
        Fit::of_model(self.method.id(), &model)
    }
}

impl Context {
    pub fn new(
        observed: GraphPart,
        labels: Rc<Labels>,
        goal: Option<LinkType>,
        models: Rc<ModelStore>,
    ) -> Self {
        Self {
            observed,
            labels,
            known_activity: None,
            cache: Cache::new(),
            models,
            goal,
            all_types: OnceCell::new(),
            asked: None,
        }
    }

    /// The context of what a split leaves of the whole network, whose context this is.
    pub fn narrowed(&self, observed: GraphPart, known_activity: bool) -> Self {
        Self {
            known_activity: known_activity.then(|| self.graph().clone()),
            ..Self::new(observed, self.labels.clone(), self.goal, Rc::default())
        }
    }

    pub fn graph(&self) -> &Rc<Graph> {
        &self.observed.graph
    }

    pub fn name(&self, x: Node) -> &str {
        self.labels.name(self.observed.outer_node(x))
    }

    fn build<'a>(
        &'a self,
        method: &'a Method,
        asked: Question,
        progress: &'a Progress,
    ) -> Result<Build<'a>> {
        method.needs().check(method.id(), self.graph())?;
        Ok(Build {
            context: self,
            graph: self.graph(),
            method,
            question: method.question(asked),
            progress,
        })
    }

    /// An unlearned method's scorer, which is kept for later calls with the same settings.
    fn formula(&self, method: &Method, asked: Question, progress: &Progress) -> Result<Rc<Scorer>> {
        let build = self.build(method, asked, progress)?;
        // Blends are cheap given their halves, and a slider's many would push the models out.
        if method.info.family == super::temporal::FAMILY {
            return (method.info.build)(&build);
        }
        self.shared(format!("formula {:?}", method.key(asked)), || {
            (method.info.build)(&build)
        })
    }

    fn formula_predictor(
        &self,
        method: &Method,
        asked: Question,
        progress: &Progress,
    ) -> Result<Predictor> {
        let mut predictor = Predictor::of_formula(self.formula(method, asked, progress)?);
        if method.uses_types() {
            predictor.typed = self
                .type_view(Depth::Rules)?
                .map(|view| (view, Depth::Rules));
        }
        Ok(predictor)
    }

    fn learning_bytes(&self, method: &Method) -> f64 {
        let learning = method.info.learning.as_ref();
        learning.map_or(0.0, |learning| {
            (learning.extent)(self.graph()).bytes(self.graph())
        })
    }

    /// A rough cost of scoring every pair by some methods, found without building them.
    pub fn cost(&self, methods: &[Method]) -> Cost {
        /// Steps for a model to find and weigh the features of one pair.
        const MODEL_WORK: f64 = 200.0;
        let graph = self.graph();
        let (nodes, links) = (graph.nodes as f64, graph.links().len() as f64);
        let mut cost = Cost {
            work: 0.0,
            bytes: 0.0,
            events: graph.event_count(),
        };
        for method in methods {
            cost.bytes = cost.bytes.max(self.learning_bytes(method));
            // What a score is evidence of tells how far from a node the method looks.
            cost.work += match method.topic() {
                _ if method.is_learned() => MODEL_WORK * graph.pair_count() as f64,
                None | Some(Topic::Popularity | Topic::History) => 0.0,
                Some(Topic::CommonNeighbours) => graph
                    .all_nodes()
                    .map(|x| (graph.degree(x) as f64).powi(2))
                    .sum(),
                Some(_) => nodes * (nodes + links),
            };
        }
        cost
    }

    /// A part of what a learned method does.
    fn learning<T>(&self, build: &Build, part: fn(&'static Learning) -> Option<T>) -> Result<T> {
        let Some(part) = build.method.info.learning.as_ref().and_then(part) else {
            fail!(
                NotApplicable,
                "\"{}\" has no features of pairs. Choose a learned method such as \"lsdn\".",
                build.method.id()
            );
        };
        if build.question.forecast {
            self.graph().require_time("Parameter forecast")?;
        }
        Ok(part)
    }

    /// A learned method's model: the one it was given, the one in the store, or a new one.
    pub fn trained(
        &self,
        method: &Method,
        asked: Question,
        progress: &Progress,
    ) -> Result<Rc<Fit>> {
        if let Some(model) = method.model() {
            return Ok(Rc::new(Fit::of_model(method.id(), model)));
        }
        let key = MethodKey {
            view: self.view_key(method),
            ..method.key(asked)
        };
        let suits = |fit: &Rc<Fit>| {
            fit.model
                .as_ref()
                .is_some_and(|model| self.check_model(model).is_ok())
        };
        if let Some(fit) = self.models.find(&key).filter(suits) {
            return Ok(fit);
        }
        let build = self.build(method, asked, progress)?;
        let train = self.learning(&build, |learning| Some(learning.train))?;
        memory::make_room(self.learning_bytes(method))?;
        let fit = Rc::new(train(&build)?);
        self.models.add_trained(key, fit.clone(), self.full_graph());
        Ok(fit)
    }

    fn check_model(&self, model: &Model) -> Result<()> {
        model.check_suits(self.full_graph())?;
        if model.0.scope.types.is_none() {
            return Ok(());
        }
        model.check_types(self.type_view(model.depth())?.as_ref())
    }

    fn apply_learned(&self, model: &Model, learned: &Rc<Learned>) -> Result<Applied> {
        let (Some(scope), Some(asked), Some(view)) = (
            &model.0.scope.types,
            &self.asked,
            self.type_view(model.depth())?,
        ) else {
            return model.apply(learned, self.graph());
        };
        if scope.asked.is_some() {
            return Ok(model.apply(learned, self.graph())?.for_type(view));
        }
        // The features of plain networks are then those of all links together, which the views share.
        let apply = || model.apply(learned, self.full_graph()).map(Rc::new);
        Ok(asked
            .all
            .cache
            .get(format!("model {}", model.0.serial), 0.0, apply)?
            .for_type(view))
    }

    /// Puts a model to work here, or finds it already at work.
    fn apply(&self, model: &Model, asked: Question) -> Result<Rc<Predictor>> {
        self.shared(format!("model {}", model.0.serial), || {
            let graph = self.graph();
            self.check_model(model)?;
            Ok(Rc::new(match &model.0.body {
                Body::Learned(learned) => Predictor::of_model(self.apply_learned(model, learned)?),
                Body::Index(index) => {
                    let index = Method::try_from(index.clone())?;
                    let mut predictor =
                        self.formula_predictor(&index, asked, &Progress::default())?;
                    let has_newcomers =
                        graph.attributes.is_some() && self.full_graph().has_unlinked();
                    if has_newcomers
                        && predictor.typed.is_none()
                        && Method::of_model(model)?.flag(keys::ATTRIBUTES)
                    {
                        predictor.scorer = with_newcomers(graph, predictor.scorer)?;
                    }
                    predictor
                }
                Body::Next(_) => fail!(
                    InvalidInput,
                    "The model is damaged: it does not suit its method. Train it again."
                ),
            }))
        })
    }

    /// Any method, trained first if it has to be.
    pub fn predictor(
        &self,
        method: &Method,
        asked: Question,
        progress: &Progress,
    ) -> Result<Predictor> {
        method.check_scores_links()?;
        if !method.is_learned() {
            return self.formula_predictor(method, asked, progress);
        }
        let fit = self.trained(method, asked, progress)?;
        let Some(model) = &fit.model else {
            fail!(NotApplicable, "\"{}\" has no model.", fit.method)
        };
        model.check_answers(Method::of_model(model)?.question(asked))?;
        let applied = self.apply(model, asked)?;
        Ok(Predictor {
            fit: Some(fit),
            ..Predictor::clone(&applied)
        })
    }

    pub fn feature_table(
        &self,
        method: &Method,
        pairs: Option<&[Pair]>,
        asked: Question,
        progress: &Progress,
    ) -> Result<TrainingTable> {
        let mut asked = asked;
        if let Some(model) = method.model() {
            self.check_model(model)?;
            asked.forecast = model.0.scope.forecast;
            asked.recurring = model.0.scope.recurring;
        }
        let build = self.build(method, asked, progress)?;
        let table = self.learning(&build, |learning| learning.table)?;
        memory::make_room(self.learning_bytes(method))?;
        table(&build, pairs)
    }

    /// Only for the context of the whole network.
    pub fn fingerprint(&self) -> Result<String> {
        let make = || {
            Ok(Rc::new(crate::network::fingerprint(
                self.graph(),
                &self.labels,
            )))
        };
        Ok(String::clone(&*self.cache.get(
            "fingerprint".into(),
            0.0,
            make,
        )?))
    }

    pub fn baskets(&self) -> Result<Rc<Baskets>> {
        self.cache.get(
            "baskets".into(),
            self.graph().bytes(baskets::FOOTPRINT),
            || Ok(Rc::new(Baskets::new(self.graph(), 1))),
        )
    }

    pub fn mixing(&self) -> Result<Rc<Mixing>> {
        self.shared("mixing".into(), || {
            Ok(Rc::new(Mixing::new(
                self.graph(),
                &Profiles::of(self.graph())?,
            )))
        })
    }

    /// How alike two nodes are: the cosine of their neighbours, of whom hubs count little.
    pub fn likeness(&self) -> Result<Rc<Scorer>> {
        self.shared("likeness".into(), || {
            let graph = if self.graph().is_directed() {
                Rc::new(self.graph().undirected())
            } else {
                self.graph().clone()
            };
            let terms = graph.per_node(|z| 1.0 / libm::log(2.0 + graph.degree(z) as f64));
            let sizes = graph.per_node(|x| {
                graph.neighbours()[x]
                    .iter()
                    .map(|&z| terms[z as usize])
                    .sum::<f64>()
            });
            let cosine = Normalised {
                common: Scorer::new(&graph, NeighbourSum::with_terms(&graph, terms)),
                sizes: [sizes.clone(), sizes],
                formula: |shared, x, y| shared / (x * y).sqrt(),
            };
            Ok(Scorer::new(&graph, cosine))
        })
    }

    /// The value kept under `key`, made now if there is none, for values of a few numbers a node or link.
    pub(super) fn shared<T: 'static>(
        &self,
        key: String,
        make: impl FnOnce() -> Result<Rc<T>>,
    ) -> Result<Rc<T>> {
        self.cache.get(key, self.graph().bytes(INDEX), make)
    }
}
