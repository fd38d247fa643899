//! The LSDN pipeline: features, selection, balancing, learner.

use super::learners::{Entry, LEARNERS};
use super::signal::Learned;
use super::snapshots::{Similarities, training_table};
use super::{Table, forecast_parameter, forecasts};
use crate::error::Result;
use crate::learn::{Learner, Samples, balance, project, select};
use crate::method::{Build, Method, MethodInfo, Needs, Parameter};
use crate::network::Pair;
use crate::random::stream;
use crate::score::Scorer;
use crate::score::fit::{Balance, ClassCounts, Fit, Merit, Selection};
use std::rc::Rc;

/// The fewest rows of each class that a learner is given.
const FEWEST_OF_A_CLASS: usize = 5;
const MERITS_REPORTED: usize = 10;

fn choose_features(table: &Table) -> (Vec<usize>, Selection) {
    let correlations = select::correlations(&table.samples);
    let subsets = select::search(&correlations);
    let merit = |subset: &select::Subset| Merit {
        features: subset
            .features
            .iter()
            .map(|&column| table.features[column].name.clone())
            .collect(),
        merit: subset.merit,
    };
    let merits = subsets.iter().take(MERITS_REPORTED).map(merit).collect();
    (
        subsets[0].features.clone(),
        Selection {
            correlations,
            exhaustive: select::is_exhaustive(table.features.len()),
            merits,
        },
    )
}

/// The learner's id and settings. Those of `lsdn` are the defaults of the learner it names, with
/// any that it sets itself.
fn learner(method: &Method) -> Result<(&'static str, Learner)> {
    let id = if method.id() == "lsdn" {
        method.text("learner")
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

fn train(build: &Build) -> Result<Rc<Scorer>> {
    let (method, rng) = (
        build.method,
        &mut stream(build.setting.seed.into(), "train"),
    );
    let (learner_id, learner) = learner(method)?;
    // Rivals that are compared in one call learn from the same table.
    let (layer, window, forecast) = (
        method.value("layer"),
        method.value("window"),
        forecasts(build)?,
    );
    let key = format!("table {layer} {window} {forecast} {:?}", build.setting);
    let table = build.context.shared(key, || {
        training_table(build, &build.progress.between(0.0, 0.3)).map(Rc::new)
    })?;
    let before = ClassCounts::of(&table.samples);
    if before.positives.min(before.negatives) < FEWEST_OF_A_CLASS as f64 {
        fail!(
            TooLittleData,
            "\"{}\" has too little to learn from: {} links and {} non-links within two hops, where it needs \
             {FEWEST_OF_A_CLASS} of each. Use {}a larger network, or an index such as \"ra\".",
            method.id(),
            before.positives,
            before.negatives,
            if forecast { "forecast: false, " } else { "" }
        );
    }

    let width = table.samples.width;
    let (columns, selection) = match method.flag("select").then(|| choose_features(&table)) {
        Some((columns, selection)) => (columns, Some(selection)),
        None => ((0..width).collect(), None),
    };
    let (values, labels) = (
        project(&table.samples.values, width, &columns),
        table.samples.labels.clone(),
    );
    let mut samples = Samples {
        width: columns.len(),
        values,
        labels,
        offsets: Vec::new(),
    };
    if method.flag("balance") {
        samples = samples.pick(&balance::rows(
            &samples.labels,
            method.number("oversample"),
            method.number("undersample"),
            rng,
        ));
    }
    let trained = learner.train(&samples, rng, &build.progress.between(0.3, 1.0))?;
    let classes = Some(Balance {
        population: table.population,
        before,
        after: ClassCounts::of(&samples),
    });
    let fit = Fit {
        method: method.id(),
        learner: learner_id.into(),
        forecast,
        selection,
        classes,
        ..Fit::default()
    };
    Ok(Learned::scorer(
        build,
        Box::new(Similarities::latest(build)?),
        columns,
        trained,
        &samples,
        fit,
    ))
}

fn table(build: &Build, pairs: Option<&[Pair]>) -> Result<Table> {
    match pairs {
        Some(pairs) => Table::unlabelled(&Similarities::latest(build)?, pairs, build.progress),
        None => training_table(build, build.progress),
    }
}

fn stages(select: bool) -> [Parameter; 7] {
    [
        Parameter::boolean(
            "select",
            select,
            "Keep only the features that correlation-based selection picks.",
        ),
        Parameter::boolean(
            "balance",
            true,
            "Resample the training rows to even out the classes.",
        ),
        Parameter::within(
            "oversample",
            2.0,
            [1.0, 20.0],
            "The factor by which copies enlarge the rarer class.",
        ),
        Parameter::within(
            "undersample",
            1.0,
            [0.1, 100.0],
            "Rows of the commoner class kept for each row of the rarer.",
        ),
        forecast_parameter(),
        Parameter::layer(
            "When forecasting, the width of a snapshot. Without it, time is cut into ten.",
        ),
        Parameter::integer(
            "window",
            3,
            [1, 10],
            "When forecasting, how many snapshots give features.",
        ),
    ]
}

pub(super) fn entries() -> Vec<MethodInfo> {
    let entry = |entry: &Entry| MethodInfo {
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
        build: train,
        table: Some(table),
    };
    let choices = LEARNERS.iter().map(|entry| entry.id).collect();
    let mut parameters = vec![Parameter::choice(
        "learner",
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
