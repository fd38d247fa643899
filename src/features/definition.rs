//! What there is to say about a feature.

use super::closeness::{Closeness, Depth};
use super::description::{Description, Topic};
use super::footprint::Extent;
use super::inputs::Inputs;
use super::per_node::Routes;
use super::walks::{Walks, branching};
use crate::network::Graph;
use crate::rules::{self, Candidate, QueryProfile};
use crate::score::Scorer;
use crate::score::explanation::FeatureGroup;
use std::rc::Rc;

/// Long walks are used if walking from every node takes at most this many steps.
const LONG_WALK_WORK: f64 = 1e10;
/// Where a link leads on to more links than this, five steps reach as far as is worth going.
const SPARSE_BRANCHING: f64 = 12.0;

/// Singular vectors and long walks, which take many numbers a node, are used in networks of up to this many nodes.
const MOST_FACTORED_NODES: usize = 200_000;

/// A network and a question, as far as they decide which features `auto` uses.
#[derive(Clone, Copy)]
pub(crate) struct Situation {
    pub directed: bool,
    pub bipartite: bool,
    pub timed: bool,
    pub weighted: bool,
    pub negative_weights: bool,
    pub attributes: bool,
    pub affords_long_walks: bool,
    pub sparse: bool,
    pub affords_factors: bool,
    pub affords_bulk: bool,
    pub forecast: bool,
    /// Links that recur count too.
    pub recurring: bool,
    /// How much evidence is taken from types of link, if any.
    pub typed: Option<rules::Depth>,
    /// It is the view of a verdict, and the verdicts come with their ratings.
    pub ratings: bool,
}

impl Situation {
    /// For finding missing links.
    pub fn of(graph: &Graph, weighted: bool) -> Self {
        let affords = |depth: Depth| {
            graph.nodes <= MOST_FACTORED_NODES
                && Walks::work(graph, depth as usize) * graph.nodes as f64 <= LONG_WALK_WORK
        };
        Self {
            directed: graph.is_directed(),
            bipartite: graph.is_bipartite(),
            timed: graph.is_temporal(),
            weighted,
            negative_weights: weighted
                && (0..graph.links().len()).any(|link| graph.weight(link) < 0.0),
            affords_long_walks: affords(Depth::Five),
            sparse: branching(graph) < SPARSE_BRANCHING && affords(Depth::Seven),
            affords_factors: graph.nodes <= MOST_FACTORED_NODES,
            affords_bulk: Extent::affordable(graph) == Extent::Any,
            attributes: false,
            forecast: false,
            recurring: false,
            typed: None,
            ratings: graph
                .all_types
                .as_ref()
                .is_some_and(|all| all.types.are_verdicts() && all.is_weighted()),
        }
    }
}

type Make<T> = Box<dyn Fn(&Inputs) -> T + Send + Sync>;

/// How a feature is computed. Values must not be negative, and 0 should suit a node with no past.
pub(super) enum Measure {
    /// A number for each node, which gives two features: one for each end.
    Ends(Make<Vec<f64>>),
    /// The same where a few nodes cost far less than all.
    CostlyEnds(Routes),
    /// A formula of the pair.
    Pair(Make<Rc<Scorer>>),
    /// Arithmetic on walks that are computed once for all such features.
    Closeness { formula: Formula, depth: Depth },
    /// Arithmetic on the evidence that types give, which is gathered once for all such features.
    Typed {
        formula: TypedFormula,
        depth: rules::Depth,
    },
}

/// Writes a value for each pair.
pub(super) type Formula = Box<dyn Fn(&[Closeness], &mut [f32]) + Send + Sync>;

/// Writes a value for each candidate of a query.
pub(super) type TypedFormula = Box<dyn Fn(&QueryProfile, &[Candidate], &mut [f32]) + Send + Sync>;

pub(super) trait OfCloseness: Fn(&Closeness) -> f32 + Send + Sync + 'static {}

impl<T: Fn(&Closeness) -> f32 + Send + Sync + 'static> OfCloseness for T {}

impl Measure {
    /// The loop is compiled around each formula, which saves a call for each pair.
    fn of_walks(depth: Depth, formula: impl OfCloseness) -> Self {
        let formula = Box::new(move |pairs: &[Closeness], values: &mut [f32]| {
            for (value, pair) in values.iter_mut().zip(pairs) {
                *value = formula(pair);
            }
        });
        Self::Closeness { formula, depth }
    }
}

pub(super) struct Definition {
    pub about: Description<String>,
    pub group: FeatureGroup,

    /// `auto` uses it where all of these hold.
    pub conditions: Vec<fn(&Situation) -> bool>,
    /// Whether its best pairs go on the shortlist of a large network.
    pub nominates: bool,
    /// Whether it keeps a number for each link or event.
    pub is_bulky: bool,
    /// Whether `auto` also takes it from the links of all types together, if it answers for a goal.
    pub spans_types: bool,
    pub measure: Measure,
}

impl Definition {
    fn new(name: &str, sentence: &str, topic: Topic, measure: Measure) -> Self {
        Self {
            about: Description {
                name: name.into(),
                sentence: sentence.into(),
                topic,
            },
            group: match topic {
                Topic::Synchrony | Topic::Activity => FeatureGroup::Timing,
                Topic::Attributes => FeatureGroup::Attributes,
                _ => FeatureGroup::Structure,
            },

            conditions: Vec::new(),
            nominates: false,
            is_bulky: false,
            spans_types: false,
            measure,
        }
    }

    pub fn of_ends(
        name: &str,
        sentence: &str,
        topic: Topic,
        values: impl Fn(&Inputs) -> Vec<f64> + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, sentence, topic, Measure::Ends(Box::new(values)))
    }

    pub fn of_costly_ends(name: &str, sentence: &str, topic: Topic, routes: Routes) -> Self {
        Self::new(name, sentence, topic, Measure::CostlyEnds(routes))
    }

    pub fn of_pair(
        name: &str,
        sentence: &str,
        topic: Topic,
        scorer: impl Fn(&Inputs) -> Rc<Scorer> + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, sentence, topic, Measure::Pair(Box::new(scorer)))
    }

    /// From walks of up to three steps.
    pub fn of_short_walks(
        name: &str,
        sentence: &str,
        topic: Topic,
        formula: impl OfCloseness,
    ) -> Self {
        Self::new(
            name,
            sentence,
            topic,
            Measure::of_walks(Depth::Three, formula),
        )
    }

    /// From walks of up to five steps.
    pub fn of_long_walks(name: &str, sentence: &str, formula: impl OfCloseness) -> Self {
        let measure = Measure::of_walks(Depth::Five, formula);
        Self::new(name, sentence, Topic::Paths, measure)
            .when(|situation| situation.affords_long_walks)
    }

    /// From walks of up to seven steps, which `auto` takes in sparse networks.
    pub fn of_longest_walks(name: &str, sentence: &str, formula: impl OfCloseness) -> Self {
        let measure = Measure::of_walks(Depth::Seven, formula);
        Self::new(name, sentence, Topic::Paths, measure).when(|situation| situation.sparse)
    }

    /// From the evidence that types give, at a depth or beyond.
    pub fn of_types(
        name: &str,
        sentence: &str,
        topic: Topic,
        depth: rules::Depth,
        value: impl Fn(&QueryProfile, &Candidate) -> f32 + Send + Sync + 'static,
    ) -> Self {
        let formula = Box::new(
            move |query: &QueryProfile, candidates: &[Candidate], values: &mut [f32]| {
                for (cell, candidate) in values.iter_mut().zip(candidates) {
                    *cell = value(query, candidate);
                }
            },
        );
        Self::new(name, sentence, topic, Measure::Typed { formula, depth })
    }

    pub fn when(mut self, condition: fn(&Situation) -> bool) -> Self {
        self.conditions.push(condition);
        self
    }

    /// For learners that name it. `auto` does not use it.
    pub fn only_by_name(self) -> Self {
        self.when(|_| false)
    }

    /// `auto` does without it where memory is short.
    pub fn bulky(mut self) -> Self {
        self.is_bulky = true;
        self.when(|situation| situation.affords_bulk)
    }

    pub fn spanning_types(self) -> Self {
        Self {
            spans_types: true,
            ..self
        }
    }

    pub fn nominating(self) -> Self {
        Self {
            nominates: true,
            ..self
        }
    }
}
