//! An observed graph and what has been computed from it. Methods are built from this and nothing
//! else, so they cannot see a hidden link.

use super::Method;
use super::learned::Table;
use crate::error::Result;
use crate::memory::{self, Cache};
use crate::network::{Graph, Labels, Node, Pair};
use crate::progress::Progress;
use crate::score::Scorer;
use std::rc::Rc;

pub(crate) struct Context {
    pub graph: Rc<Graph>,
    labels: Rc<Labels>,
    /// The observed nodes' numbers in the whole network, if some were left out.
    pub(super) nodes: Option<Rc<[Node]>>,
    /// The synchrony paper's leak: the whole network, for activity vectors alone.
    pub(super) known_activity: Option<Rc<Graph>>,
    pub(super) cache: Cache,
}

/// The share of the true links that is taken to be missing, and that a random split hides.
pub(crate) const USUAL_MISSING: f64 = 0.1;

/// The question being asked, which a learned method trains for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Setting {
    pub seed: u32,
    /// Future links, not missing ones.
    pub forecast: bool,
    /// Links that repeat count too.
    pub repeats: bool,
    /// The share of the true links that is absent.
    pub missing: f64,
}

/// Everything a catalogue entry is given to build its scorer.
#[derive(Clone, Copy)]
pub(crate) struct Build<'a> {
    pub context: &'a Context,
    pub graph: &'a Rc<Graph>,
    pub method: &'a Method,
    pub setting: Setting,
    pub progress: &'a Progress,
}

impl Context {
    pub fn new(graph: Rc<Graph>, labels: Rc<Labels>) -> Self {
        Self {
            graph,
            labels,
            nodes: None,
            known_activity: None,
            cache: Cache::new(),
        }
    }

    /// Another graph on the same nodes, with nothing computed yet.
    pub fn sibling(&self, graph: Rc<Graph>) -> Self {
        Self {
            nodes: self.nodes.clone(),
            ..Self::new(graph, self.labels.clone())
        }
    }

    /// What a split leaves of the whole network, whose context this is.
    pub fn observed(&self, graph: Graph, nodes: Option<Vec<Node>>, known_activity: bool) -> Self {
        let known_activity = known_activity.then(|| self.graph.clone());
        Self {
            nodes: nodes.map(Rc::from),
            known_activity,
            ..self.sibling(Rc::new(graph))
        }
    }

    /// A pair's numbers in the whole network.
    pub fn original_pair(&self, (x, y): Pair) -> Pair {
        self.nodes
            .as_ref()
            .map_or((x, y), |nodes| (nodes[x as usize], nodes[y as usize]))
    }

    /// The numbers here of a pair of the whole network, if both ends are observed.
    pub fn observed_pair(&self, (x, y): Pair) -> Option<Pair> {
        let Some(nodes) = &self.nodes else {
            return Some((x, y));
        };
        Some((
            nodes.binary_search(&x).ok()? as Node,
            nodes.binary_search(&y).ok()? as Node,
        ))
    }

    pub(super) fn name(&self, x: Node) -> &str {
        self.labels.name(self.original_pair((x, x)).0)
    }

    /// A method's scorer, which is kept for later calls with the same settings.
    pub fn scorer(
        &self,
        method: &Method,
        setting: Setting,
        progress: &Progress,
    ) -> Result<Rc<Scorer>> {
        method.needs().check(method.id(), &self.graph)?;
        let build = || {
            (method.info.build)(&Build {
                context: self,
                graph: &self.graph,
                method,
                setting,
                progress,
            })
        };
        // Blends are cheap given their halves, and a slider's many would push the models out.
        if method.info.family == super::temporal::FAMILY {
            return build();
        }
        let values = method
            .info
            .parameters
            .iter()
            .filter(|parameter| parameter.name != "forecast");
        let values: Vec<String> = values
            .map(|parameter| method.value(parameter.name).to_string())
            .collect();
        let setting = Setting {
            forecast: method
                .value("forecast")
                .as_bool()
                .unwrap_or(setting.forecast),
            ..setting
        };
        let key = format!("method {} {} {setting:?}", method.id(), values.join(" "));
        if method.is_learned() {
            self.cache.get(key, self.training_bytes(), build)
        } else {
            self.shared(key, build)
        }
    }

    /// The most memory that a learned method takes, as measured on networks of several shapes.
    fn training_bytes(&self) -> f64 {
        self.graph.bytes(if self.graph.is_temporal() {
            [800.0, 130.0, 200.0]
        } else {
            [400.0, 100.0, 0.0]
        })
    }

    pub fn feature_table(
        &self,
        method: &Method,
        pairs: Option<&[Pair]>,
        setting: Setting,
        progress: &Progress,
    ) -> Result<Table> {
        method.needs().check(method.id(), &self.graph)?;
        let Some(table) = method.info.table else {
            fail!(
                NotApplicable,
                "\"{}\" has no features. Choose a learned method such as \"lsdn\".",
                method.id()
            );
        };
        memory::make_room(self.training_bytes())?;
        table(
            &Build {
                context: self,
                graph: &self.graph,
                method,
                setting,
                progress,
            },
            pairs,
        )
    }

    /// The value kept under `key`, made now if there is none, for values of a few numbers a node or link.
    pub(super) fn shared<T: 'static>(
        &self,
        key: String,
        make: impl FnOnce() -> Result<Rc<T>>,
    ) -> Result<Rc<T>> {
        self.cache
            .get(key, self.graph.bytes([60.0, 16.0, 0.0]), make)
    }
}
