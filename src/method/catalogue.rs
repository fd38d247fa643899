//! The one list of methods. Each family declares its entries beside the code that builds them.

use super::{
    Build, Method, Parameter, auto, communities, history, indices, lsdn, next, paths, recommenders,
    rules, temporal,
};
use crate::error::Result;

use crate::features::{Extent, Topic};
use crate::model::TrainingTable;
use crate::model::fit::Fit;
use crate::network::Graph;
use crate::network::Pair;
use crate::online::Baseline;
use crate::score::Scorer;
use crate::sort::Arrange;
use serde::Serialize;
use std::rc::Rc;
use std::sync::LazyLock;

/// What a method asks of the data, with its default parameters.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Needs {
    /// Time stamps.
    pub time: bool,
    /// Common neighbours, which the cross pairs of a bipartite network never have.
    pub common_neighbours: bool,
    /// Links without direction.
    pub undirected: bool,
    /// Node attributes.
    pub attributes: bool,
    /// Types of link.
    pub types: bool,
}

/// What a learned method does in place of building a scorer.
#[derive(Debug)]
pub(super) struct Learning {
    /// The result has a model.
    pub train: fn(&Build) -> Result<Fit>,
    /// Which features it computes on a graph, and so how much memory it needs.
    pub extent: fn(&Graph) -> Extent,
    /// Absent if it does not score links.
    pub table: Option<MakeTable>,
}

/// Gives a method's training rows or, given sorted pairs, their rows as it would score them.
type MakeTable = fn(&Build, Option<&[Pair]>) -> Result<TrainingTable>;

/// A method's entry in the catalogue.
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MethodInfo {
    pub id: &'static str,
    pub name: &'static str,
    /// The heading it is listed under.
    pub family: &'static str,
    /// The idea, in plain words.
    pub description: &'static str,
    /// TeX.
    pub formula: &'static str,
    /// Where it was published.
    pub source: &'static str,
    pub parameters: Vec<Parameter>,
    pub needs: Needs,
    /// Whether it is trained on the network in hand.
    pub learned: bool,
    /// What its score is evidence of, for the reasons. A learned method's features say that instead.
    #[serde(skip)]
    pub(super) topic: Option<Topic>,
    /// Whether a node of which nothing is known is offered the best-linked partners.
    #[serde(skip)]
    pub(super) offers_popular_partners: bool,
    /// Whether it takes every type of link as evidence.
    #[serde(skip)]
    pub(super) uses_types: bool,
    /// How it ranks the destinations of the next event, if it does so without learning.
    #[serde(skip)]
    pub(super) baseline: Option<fn(&Method) -> Baseline>,
    #[serde(skip)]
    pub(super) build: fn(&Build) -> Result<Rc<Scorer>>,
    #[serde(skip)]
    pub(super) learning: Option<Learning>,
}

static CATALOGUE: LazyLock<Vec<MethodInfo>> = LazyLock::new(|| {
    let families = [
        vec![auto::entry()],
        indices::entries(),
        communities::entries(),
        temporal::entries(),
        lsdn::entries(),
        history::entries(),
        recommenders::entries(),
        paths::entries(),
        vec![rules::entry()],
        next::entries(),
    ];
    families.into_iter().flatten().collect()
});

pub(super) fn all_methods() -> &'static [MethodInfo] {
    &CATALOGUE
}

/// The methods that score links, in the order the manual lists them.
pub fn list_methods() -> &'static [MethodInfo] {
    &CATALOGUE[..CATALOGUE.partition_point(|info| info.family != next::FAMILY)]
}

/// The methods for the next event, its default first.
pub fn list_next_methods() -> Vec<&'static MethodInfo> {
    let answers =
        |info: &&MethodInfo| Method::named(info.id).is_ok_and(|method| method.answers_next());
    let mut methods: Vec<&MethodInfo> = CATALOGUE.iter().filter(answers).collect();
    methods.arrange_by_key(|info| !info.learned);
    methods
}

pub(super) fn default_method() -> &'static MethodInfo {
    &CATALOGUE[0]
}

impl MethodInfo {
    /// What an entry has unless it says otherwise.
    pub(super) fn blank() -> Self {
        let build = |build: &Build| {
            fail!(
                UnknownMethod,
                "Method \"{}\" has no scorer.",
                build.method.id()
            )
        };
        Self {
            id: "",
            name: "",
            family: "",
            description: "",
            formula: "",
            source: "",
            parameters: Vec::new(),
            needs: Needs::NOTHING,
            learned: false,
            topic: None,
            offers_popular_partners: false,
            uses_types: false,
            baseline: None,
            build,
            learning: None,
        }
    }
}

impl Needs {
    pub(super) const NOTHING: Self = Self {
        time: false,
        common_neighbours: false,
        undirected: false,
        attributes: false,
        types: false,
    };
    pub(super) const ATTRIBUTES: Self = Self {
        attributes: true,
        ..Self::NOTHING
    };
    pub(super) const TIME: Self = Self {
        time: true,
        ..Self::NOTHING
    };
    pub(super) const COMMON_NEIGHBOURS: Self = Self {
        common_neighbours: true,
        ..Self::NOTHING
    };

    /// In a few words, why a method with these needs cannot be used on a graph.
    pub(crate) fn obstacle(self, graph: &Graph) -> Option<&'static str> {
        if self.time && !graph.is_temporal() {
            Some("needs time")
        } else if self.types && !graph.is_typed() {
            Some("needs types of link")
        } else if self.attributes && graph.attributes.is_none() {
            Some("needs node attributes")
        } else if self.common_neighbours && graph.is_bipartite() {
            Some("not for two sides")
        } else {
            (self.undirected && graph.is_directed()).then_some("not for directed links")
        }
    }

    pub(super) fn check(self, id: &str, graph: &Graph) -> Result<()> {
        if self.time {
            graph.require_time(&format!("Method \"{id}\""))?;
        }
        if self.common_neighbours && graph.is_bipartite() {
            fail!(
                NotApplicable,
                "\"{id}\" rests on common neighbours, so it is always 0 between the sides of a bipartite \
                 network. Use three-step paths (\"l3\") or \"auto\"."
            );
        }
        if self.attributes && graph.attributes.is_none() {
            fail!(
                NotApplicable,
                "\"{id}\" needs node attributes, and this network has none. Give it some with addNodes."
            );
        }
        if self.undirected && graph.is_directed() {
            fail!(
                NotApplicable,
                "\"{id}\" is defined for undirected networks only. Read the network without directed."
            );
        }
        Ok(())
    }
}
