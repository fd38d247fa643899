//! The catalogue's entries for LSDN, and for each of its learners as a method of its own.

use super::keys;
use super::learners::{LEARNERS, LearnerEntry};

use super::{Build, Learning, Method, MethodInfo, Needs, Parameter};
use crate::error::Result;
use crate::features::{Extent, FeatureColumn};
use crate::learn::Learner;
use crate::model::fit::Fit;
use crate::model::lsdn::{self, Resampling, Stages, Windows};
use crate::model::{Body, Model, TrainingTable};
use crate::network::Pair;
use std::rc::Rc;

/// The share of training that goes into making its rows.
const PREPARING: f64 = 0.3;

/// The learner's id and settings. Those of `lsdn` are the defaults of the learner it names, with
/// any that it sets itself.
fn learner(method: &Method) -> Result<(&'static str, Learner)> {
    let id = if method.id() == "lsdn" {
        method.text(keys::LEARNER)
    } else {
        method.id()
    };
    let Some(entry) = LEARNERS.iter().find(|entry| entry.id == id) else {
        fail!(UnknownMethod, "There is no learner \"{id}\".")
    };
    let mut settings = Method::named(id)?;
    for Parameter { name, .. } in LEARNERS.iter().flat_map(|entry| (entry.parameters)()) {
        if !method.value(name).is_null() {
            settings = settings.with(name, method.value(name).clone())?;
        }
    }
    Ok((entry.id, (entry.learner)(&settings)))
}

fn train(build: &Build) -> Result<Fit> {
    let Build {
        method,
        question,
        graph,
        ..
    } = *build;
    let windows = Windows::of_method(method.given(), question.forecast);
    // Rivals that are compared in one call learn from the same table.
    let table = build
        .context
        .shared(format!("table {windows:?} {question:?}"), || {
            lsdn::training_table(
                graph,
                &lsdn::features(windows, question.recurring),
                question,
                windows,
                &build.progress.between(0.0, PREPARING),
            )
            .map(Rc::new)
        })?;
    let (learner_id, learner) = learner(method)?;
    let resampling = Resampling {
        oversample: method.number(keys::OVERSAMPLE),
        undersample: method.number(keys::UNDERSAMPLE),
    };
    let stages = Stages {
        select: method.flag(keys::SELECT),
        balance: method.flag(keys::BALANCE).then_some(resampling),
        learner,
    };
    let (learned, fit) = lsdn::train(
        &table,
        &stages,
        question,
        &build.progress.between(PREPARING, 1.0),
    )?;
    let fit = Fit {
        learner: learner_id.into(),
        ..fit
    };
    Ok(build.with_model(fit, Body::Learned(Rc::new(learned)), false))
}

fn table(build: &Build, pairs: Option<&[Pair]>) -> Result<TrainingTable> {
    let windows = Windows::of_method(build.method.given(), build.question.forecast);
    let of_model = build.method.model().and_then(Model::pair_features);
    let chosen = of_model.map_or_else(
        || lsdn::features(windows, build.question.recurring),
        <[FeatureColumn]>::to_vec,
    );
    let Some(pairs) = pairs else {
        return lsdn::training_table(
            build.graph,
            &chosen,
            build.question,
            windows,
            build.progress,
        );
    };
    let (features, _) = lsdn::latest(build.graph, &chosen, windows)?;
    TrainingTable::unlabelled(&features, pairs, build.progress)
}

fn stages(select: bool) -> [Parameter; 7] {
    [
        Parameter::boolean(
            keys::SELECT,
            select,
            "Keep only the features that correlation-based selection picks.",
        ),
        Parameter::boolean(
            keys::BALANCE,
            true,
            "Resample the training rows to even out the classes.",
        ),
        Parameter::within(
            keys::OVERSAMPLE,
            2.0,
            [1.0, 20.0],
            "The factor by which copies enlarge the rarer class.",
        ),
        Parameter::within(
            keys::UNDERSAMPLE,
            1.0,
            [0.1, 100.0],
            "Rows of the commoner class kept for each row of the rarer.",
        ),
        Parameter::forecast(),
        Parameter::layer(
            "When forecasting, the width of a snapshot. Without it, time is cut into ten.",
        ),
        Parameter::integer(
            keys::WINDOW,
            lsdn::USUAL_WINDOW,
            [1, 10],
            "When forecasting, how many snapshots give features.",
        ),
    ]
}

pub(super) fn entries() -> Vec<MethodInfo> {
    let entry = |entry: &LearnerEntry| MethodInfo {
        id: entry.id,
        name: entry.name,
        family: "LSDN and its rivals",
        description: entry.description,
        formula: entry.formula,
        source: entry.source,
        parameters: (entry.parameters)()
            .into_iter()
            .chain(stages(false))
            .collect(),
        needs: Needs::COMMON_NEIGHBOURS,
        learned: true,
        learning: Some(Learning {
            train,
            extent: |_| Extent::Any,
            table: Some(table),
        }),
        ..MethodInfo::blank()
    };
    let choices = LEARNERS.iter().map(|entry| entry.id).collect();
    let mut parameters = vec![Parameter::choice(
        keys::LEARNER,
        "mlp",
        choices,
        "The classifier. Its own parameters may be set too.",
    )];
    parameters.extend(stages(true));
    for own in LEARNERS.iter().flat_map(|entry| (entry.parameters)()) {
        if parameters.iter().all(|known| known.name != own.name) {
            parameters.push(Parameter {
                default: serde_json::Value::Null,
                ..own
            });
        }
    }
    let lsdn = MethodInfo {
        id: "lsdn",
        name: "LSDN",
        description: "Learns from the seven indices of pairs within two hops, after choosing features by Hall's merit and balancing the classes.",
        formula: r"\text{learner}(\mathbf{f}_S), \quad S = \arg\max \frac{k \, \bar r_{cf}}{\sqrt{k + k(k-1) \, \bar r_{ff}}}",
        source: "HamaKarim 2023",
        parameters,
        ..entry(&LEARNERS[0])
    };
    [lsdn]
        .into_iter()
        .chain(LEARNERS.iter().map(entry))
        .collect()
}
