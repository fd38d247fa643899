//! The catalogue's entry for `auto`.

use super::indices::{summed_weights, weighted_ids};
use super::{Build, Learning, Method, MethodInfo, Parameter};
use super::{keys, rules};
use crate::error::Result;
use crate::features::{Extent, FeatureSet};
use crate::model::auto::{AutoSettings, Prepared, prepare};
use crate::model::fit::Fit;
use crate::model::{Body, Model, Question, TrainingTable, TypedTask, make_room_for_attributes};
use crate::network::Layering;
use crate::network::Pair;

use serde_json::Value;
use std::rc::Rc;

/// The share of training that goes into making its rows.
const PREPARING: f64 = 0.6;

fn is_weighted(build: &Build) -> bool {
    if let Some(TypedTask::AllTypes) = build.context.typed_task(build.method) {
        return false;
    }
    let asked = build.method.given_flag(keys::WEIGHTED);
    asked.unwrap_or_else(|| build.graph.weights_vary())
}

fn has_attributes(build: &Build) -> bool {
    build.method.flag(keys::ATTRIBUTES) && build.graph.attributes.is_some()
}

fn prepared(build: &Build) -> Result<Prepared> {
    if has_attributes(build) {
        make_room_for_attributes(build.graph)?;
    }
    let horizon =
        Layering::of_json(build.method.value(keys::HORIZON)).filter(|_| build.question.forecast);
    let task = build.context.typed_task(build.method);
    let settings = AutoSettings {
        question: build.question,
        weighted: is_weighted(build),
        attributes: has_attributes(build),
        features: build.method.model().and_then(Model::pair_features),
        horizon: horizon
            .map(|period| period.duration(&build.graph.clock))
            .transpose()?,
        task,
    };
    prepare(
        if task.is_some() {
            build.context.full_graph()
        } else {
            build.graph
        },
        &settings,
        &build.progress.between(0.0, PREPARING),
    )
}

fn assumption(question: Question, horizon: &Value) -> String {
    let event = match horizon {
        _ if !question.forecast => {
            let percent = (question.missing * 1e4).round() / 100.0;
            format!("is a missing link, if {percent}% of the true links are absent at random")
        }
        Value::Null => "links before a quarter as many events again have happened".into(),
        Value::String(period) => format!("links within one {period} of the last event"),
        span => format!("links within {span} units of time of the last event"),
    };
    format!("A score is the chance that the pair {event}.")
}

/// A model that is only an index, for a network that is too small to learn from. It is the usual
/// index for the question, unless another does clearly better on the few training rows.
fn stand_in(build: &Build, rows: &TrainingTable) -> Result<Fit> {
    /// Each index by its id, and the feature that holds its score. The usual one comes first.
    const FOR_REPEATS: &[(&str, &str)] =
        &[("frequency", "pair:contacts"), ("recency", "pair:recency")];
    const FOR_TWO_SIDES: &[(&str, &str)] = &[("l3", "l3"), ("pa", "pa")];
    const FOR_ONE_SIDE: &[(&str, &str)] = &[("ra", "ra"), ("l3", "l3"), ("pa", "pa")];

    const FOR_TYPES: &[(&str, &str)] = &[(rules::ID, "rule1")];
    // Verdicts exclude each other, so an index on the asked one says more than a few rules would.
    let has_types = build.context.typed_task(build.method).is_some()
        && !build.context.full_graph().types.are_verdicts();
    let indices = if build.question.recurring {
        FOR_REPEATS
    } else if has_types {
        FOR_TYPES
    } else if build.graph.is_bipartite() {
        FOR_TWO_SIDES
    } else {
        FOR_ONE_SIDE
    };
    let features: Vec<&str> = indices.iter().map(|&(_, feature)| feature).collect();
    let (id, _) = indices[rows.best_feature(&features)];
    let mut index = Method::named(id)?;
    if is_weighted(build) && weighted_ids().contains(&id) && summed_weights(build.graph).is_ok() {
        index = index.with("weighted", true)?;
    }
    Ok(build.stand_in(&index))
}

fn train(build: &Build) -> Result<Fit> {
    let prepared = prepared(build)?;
    if !prepared.suffices() {
        return stand_in(build, &prepared.into_table());
    }
    let question = prepared.question;
    let (learned, fit) = prepared.train(&build.progress.between(PREPARING, 1.0))?;
    let is_weighted = is_weighted(build) && build.graph.is_weighted();
    let fit = Fit {
        assumption: Some(assumption(question, build.method.value(keys::HORIZON))),
        ..fit
    };
    Ok(Build { question, ..*build }.with_model(fit, Body::Learned(Rc::new(learned)), is_weighted))
}

fn table(build: &Build, pairs: Option<&[Pair]>) -> Result<TrainingTable> {
    let training = prepared(build)?.into_table();
    let Some(pairs) = pairs else {
        return Ok(training);
    };
    let task = build.context.typed_task(build.method);
    let graph = if let Some(TypedTask::AllTypes) = task {
        build.context.full_graph()
    } else {
        build.graph
    };
    let mut features = FeatureSet::new(graph, &training.features, None);
    if let Some(task) = task
        && let Some(view) = build.context.type_view(task.depth())?
    {
        features = features.for_type(view);
    }
    TrainingTable::unlabelled(&features, pairs, build.progress)
}

pub(super) fn entry() -> MethodInfo {
    MethodInfo {
        id: "auto",
        name: "Auto",
        family: "Default",
        description: "Learns from this network which signals matter: neighbours, walks, degrees, node attributes and, with time, synchrony and recent activity.",
        formula: r"\sigma\Big(\mathbf{w} \cdot \ln \mathbf{f} + \text{net}(\mathbf{f})\Big)",
        source: "Linkcast",
        parameters: vec![
            Parameter::forecast(),
            Parameter::between(
                keys::MISSING,
                Value::Null,
                [0.0, 1.0],
                "The share of the true links that is absent, which turns scores into chances. By default 0.1, or a random split's fraction.",
            ),
            Parameter {
                name: keys::HORIZON,
                ..Parameter::layer(
                    "How far ahead a forecast's chances reach. By default, until a quarter as many events again have happened.",
                )
            },
            Parameter::boolean(
                keys::WEIGHTED,
                Value::Null,
                "Learn from the links' weights. By default it does if they vary.",
            ),
            Parameter::boolean(
                keys::ATTRIBUTES,
                true,
                "Learn from node attributes, if there are any.",
            ),
            Parameter::boolean(
                keys::SHORTLIST,
                true,
                "Let `predict` search for the best pairs instead of scoring them all in full.",
            ),
        ],
        learned: true,
        offers_popular_partners: true,
        uses_types: true,
        learning: Some(Learning {
            train,
            extent: Extent::affordable,
            table: Some(table),
        }),
        ..MethodInfo::blank()
    }
}
