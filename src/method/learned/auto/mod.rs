//! `auto`: learns from the network in hand which signals matter.

mod features;
mod measures;
mod rounds;
mod turns;
mod walks;

use super::signal::Learned;
use super::{Table, forecast_parameter, forecasts};
use crate::error::Result;
use crate::learn::chance::Calibration;
use crate::learn::stacked;
use crate::method::{Build, Method, MethodInfo, Parameter};
use crate::metrics::mean;
use crate::network::{Graph, Note, Pair};
use crate::random::stream;
use crate::score::Scorer;
use crate::score::fit::{Balance, ClassCounts, Fit};
use features::AutoFeatures;
use measures::Purpose;
use std::rc::Rc;

/// With fewer training rows of either class than this, a plain index does better.
const FEWEST_OF_A_CLASS: f64 = 100.0;

/// The training table for the question asked or, if the past is too short for that, for missing links.
fn prepare(build: &Build, notes: &mut Vec<Note>) -> Result<(Purpose, Table)> {
    let forecast = forecasts(build)?;
    let mut purpose = Purpose {
        forecast,
        repeats: forecast && build.setting.repeats,
        weighted: build
            .method
            .value("weighted")
            .as_bool()
            .unwrap_or_else(|| weights_vary(build.graph)),
    };
    let progress = build.progress.between(0.0, 0.6);
    let mut table = rounds::training_table(build, purpose, &progress)?;
    if forecast && !purpose.repeats && !suffices(&table) {
        purpose.forecast = false;
        table = rounds::training_table(build, purpose, &progress)?;
        let message = "Too few new links appear over time to learn from, so it trained on links hidden at random.";
        notes.extend(suffices(&table).then(|| Note::new("short-history", message)));
    }
    Ok((purpose, table))
}

fn weights_vary(graph: &Graph) -> bool {
    let mut weights = (0..graph.links().len()).flat_map(|link| graph.weights(link));
    weights
        .next()
        .is_some_and(|first| weights.any(|weight| weight != first))
}

fn suffices(table: &Table) -> bool {
    let counts = ClassCounts::of(&table.samples);
    counts.positives.min(counts.negatives) >= FEWEST_OF_A_CLASS
}

fn fall_back(build: &Build, purpose: Purpose) -> Result<Rc<Scorer>> {
    let id = match build.graph.is_bipartite() {
        _ if purpose.repeats => "frequency",
        true => "l3",
        false => "ra",
    };
    let index = Method::named(id)?;
    let index = if id == "ra" {
        index.with("weighted", build.method.flag("weighted"))?
    } else {
        index
    };
    let message = format!(
        "The network is too small to learn from, so auto uses {} (\"{id}\"), whose scores are not chances.",
        index.info.name.to_lowercase()
    );
    let fit = Fit {
        method: "auto",
        learner: id.into(),
        notes: vec![Note::new("too-small-to-learn", message)],
        ..Fit::default()
    };
    Ok((index.info.build)(&Build {
        method: &index,
        ..*build
    })?
    .reporting(fit))
}

fn train(build: &Build) -> Result<Rc<Scorer>> {
    let mut notes = Vec::new();
    let (purpose, table) = prepare(build, &mut notes)?;
    if !suffices(&table) {
        return fall_back(build, purpose);
    }
    let rng = &mut stream(build.setting.seed.into(), "train");
    // All rows of one pair fall on the same side, or validation would reward memorising pairs.
    let groups: Vec<u64> = table
        .pairs
        .iter()
        .map(|&(x, y)| crate::random::mix(u64::from(x) << 32 | u64::from(y)))
        .collect();
    // The future drifts away from the past, so a forecast is held to smaller weights.
    let c = if purpose.forecast { 0.01 } else { 0.5 };
    let families: Vec<usize> = table
        .features
        .iter()
        .map(|feature| feature.group as usize)
        .collect();
    let missing = build
        .method
        .value("missing")
        .as_f64()
        .unwrap_or(build.setting.missing);
    let calibrate = |unseen: &crate::learn::Samples, margins: &[f64]| {
        if purpose.forecast {
            let trained_at: Vec<f64> = table.rounds.iter().map(|round| round.1).collect();
            return Calibration::shift(mean(&table.horizon_odds) - mean(&trained_at));
        }
        Calibration::for_missing_links(unseen, margins, 1.0 / rounds::PARTS as f64, missing)
    };
    let assumption = match build.method.value("horizon") {
        _ if !purpose.forecast => format!(
            "A score is the chance that the pair is a missing link, if {}% of the true links are absent at random.",
            (missing * 1e4).round() / 100.0
        ),
        serde_json::Value::Null => {
            "A score is the chance that the pair links before a quarter as many events again have happened."
                .into()
        }
        serde_json::Value::String(period) => {
            format!("A score is the chance that the pair links within one {period} of the last event.")
        }
        span => format!(
            "A score is the chance that the pair links within {span} units of time of the last event."
        ),
    };
    let trained = stacked::train(
        &table.samples,
        &groups,
        &families,
        c,
        &calibrate,
        rng,
        &build.progress.between(0.6, 1.0),
    )?;
    let classes = Some(Balance {
        population: table.population,
        before: ClassCounts::of(&table.samples),
        after: ClassCounts::of(&table.samples),
    });
    let fit = Fit {
        method: "auto",
        learner: "logistic + boost".into(),
        forecast: purpose.forecast,
        assumption: Some(assumption),
        classes,
        notes,
        ..Fit::default()
    };
    let features = Box::new(AutoFeatures::new(build, build.graph.clone(), purpose)?);
    Ok(Learned::scorer(
        build,
        features,
        (0..table.samples.width).collect(),
        trained,
        &table.samples,
        fit,
    ))
}

fn table(build: &Build, pairs: Option<&[Pair]>) -> Result<Table> {
    let (purpose, training) = prepare(build, &mut Vec::new())?;
    match pairs {
        Some(pairs) => Table::unlabelled(
            &AutoFeatures::new(build, build.graph.clone(), purpose)?,
            pairs,
            build.progress,
        ),
        None => Ok(training),
    }
}

pub(super) fn entry() -> MethodInfo {
    MethodInfo {
        id: "auto",
        name: "Auto",
        family: "Default",
        description: "Learns from this network which signals matter: neighbours, walks, degrees and, with time, synchrony and recent activity.",
        formula: r"\sigma\Big(\mathbf{w} \cdot \ln \mathbf{f} + \sum_t \text{tree}_t(\mathbf{f})\Big)",
        source: "Linkcast",
        parameters: vec![
            forecast_parameter(),
            Parameter::between(
                "missing",
                serde_json::Value::Null,
                [0.0, 1.0],
                "The share of the true links that is absent, which turns scores into chances. By default 0.1, or a random split's fraction.",
            ),
            Parameter {
                name: "horizon",
                ..Parameter::layer(
                    "How far ahead a forecast's chances reach. By default, until a quarter as many events again have happened.",
                )
            },
            Parameter::boolean(
                "weighted",
                serde_json::Value::Null,
                "Learn from the links' weights. By default it does if they vary.",
            ),
            Parameter::boolean(
                "shortlist",
                true,
                "Above 600,000 pairs, let `predict` search for the best pairs instead of scoring them all.",
            ),
        ],
        learned: true,
        build: train,
        table: Some(table),
        ..MethodInfo::blank()
    }
}
