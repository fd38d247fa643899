//! The LSDN pipeline (sections 3.1 to 3.6 of its paper): features, selection, balancing, learner.

use super::applied::Reach;
use super::fit::{Balance, ClassCounts, Fit, Merit, Selection};
use super::table::TrainingTable;
use super::value::{Coverage, Learned, Question};
use crate::error::Result;
use crate::features::{EventView, FeatureColumn, FeatureSet, Snapshots};
use crate::learn::{Learner, Samples, balance, project, select};
use crate::network::{Graph, Layering, Layers, Pair};
use crate::progress::Progress;
use crate::random::{Rng, sorted_sample, stream};
use crate::score::local::common_neighbours;
use crate::split::{CandidateSet, Candidates, Isolated, KFold};
use std::rc::Rc;

const INDICES: [&str; 7] = ["cn", "jaccard", "pa", "aa", "ra", "salton", "sorensen"];
const USUAL_SNAPSHOTS: usize = 10;
pub(crate) const USUAL_WINDOW: u32 = 3;
/// Each round hides one of this many folds, until the rounds have given about `ENOUGH_POSITIVES`.
const FOLDS: usize = 10;
const ENOUGH_POSITIVES: usize = 4_000;
const FEWEST_FORECAST_ROUNDS: usize = 3;
const MOST_POSITIVES: usize = 20_000;
const MOST_NEGATIVES: usize = 100_000;
/// The fewest rows of each class that a learner is given.
const FEWEST_OF_A_CLASS: f64 = 5.0;
const MERITS_REPORTED: usize = 10;

/// How a forecast cuts time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Windows {
    pub layering: Option<Layering>,
    /// How many snapshots give features.
    pub window: usize,
}

impl Windows {
    /// Those that a method's settings ask for, if it forecasts.
    pub fn of_method(method: &serde_json::Value, forecast: bool) -> Option<Self> {
        forecast.then(|| Self {
            layering: Layering::of_json(&method["layer"]),
            window: method["window"].as_f64().unwrap_or(USUAL_WINDOW.into()) as usize,
        })
    }

    fn layers(self, graph: &Graph) -> Result<Layers> {
        match self.layering {
            Some(layering) => Layers::new(graph, layering),
            None if graph.stamps().len() <= USUAL_SNAPSHOTS => Ok(Layers::of_stamps(graph)),
            None => Ok(Layers::equal(graph, USUAL_SNAPSHOTS)),
        }
    }
}

/// The seven indices of the graph or, for a forecast, of its last few snapshots and their union.
pub(crate) fn features(windows: Option<Windows>, recurring: bool) -> Vec<FeatureColumn> {
    let views: Vec<EventView> = match windows {
        Some(Windows { window, .. }) => (1..=window)
            .map(EventView::Snapshot)
            .chain([EventView::Union])
            .collect(),
        None => vec![EventView::Whole],
    };
    let mut features = Vec::new();
    for view in views {
        let names = INDICES.into_iter().chain(recurring.then_some("linked"));
        for mut chosen in names.filter_map(FeatureColumn::named) {
            chosen.view = view;
            features.push(chosen);
        }
    }
    features
}

/// The features of a whole network, on which predictions are made, and the pairs that they reach.
pub(crate) fn latest(
    graph: &Rc<Graph>,
    chosen: &[FeatureColumn],
    windows: Option<Windows>,
) -> Result<(FeatureSet, Reach)> {
    let features = match windows {
        Some(windows) => {
            let layers = windows.layers(graph)?;
            let snapshots = Snapshots {
                layers: &layers,
                next: layers.len(),
                window: windows.window,
            };
            FeatureSet::new(graph, chosen, Some(&snapshots))
        }
        None => FeatureSet::new(graph, chosen, None),
    };
    Ok((features, Reach::TwoHops(common_neighbours(graph))))
}

/// At most `most` of some pairs, uniformly and in order.
fn at_most(pairs: &[Pair], most: usize, rng: &mut Rng) -> Vec<Pair> {
    let places = sorted_sample(rng, pairs.len() as u64, most);
    places
        .into_iter()
        .map(|place| pairs[place as usize])
        .collect()
}

struct TableBuilder {
    table: TrainingTable,
    count: usize,
    recurring: bool,
    rng: Rng,
}

impl TableBuilder {
    /// Adds the pairs within two hops in `past`, labelled by whether they are among `links`.
    fn add(
        &mut self,
        past: &Rc<Graph>,
        features: &FeatureSet,
        links: &[Pair],
        progress: &Progress,
    ) -> Result<()> {
        let candidates = CandidateSet::new(past, Candidates::TwoHop)?;
        let new: Vec<Pair> = links
            .iter()
            .copied()
            .filter(|&pair| candidates.contains(pair))
            .collect();
        let old = if self.recurring { past.links() } else { &[] };
        let (mut positives, lapsed): (Vec<Pair>, Vec<Pair>) = old
            .iter()
            .partition(|pair| links.binary_search(pair).is_ok());
        positives.extend(&new);
        positives.sort_unstable();
        if positives.is_empty() {
            return Ok(());
        }

        let unlinked = candidates.without(new);
        let counts = unlinked.counts()?;
        let unlinked_count = counts.iter().sum::<u64>() as f64;
        let negatives = unlinked_count + lapsed.len() as f64;
        let rate = ((MOST_NEGATIVES / self.count) as f64 / negatives.max(1.0)).min(1.0);
        let mut pairs = unlinked.sample(
            &counts,
            (unlinked_count * rate).round() as usize,
            &mut self.rng,
        );
        pairs.extend(at_most(
            &lapsed,
            (lapsed.len() as f64 * rate).round() as usize,
            &mut self.rng,
        ));
        pairs.extend(at_most(
            &positives,
            MOST_POSITIVES / self.count,
            &mut self.rng,
        ));
        pairs.sort_unstable();

        let table = &mut self.table;
        table.population.positives += positives.len() as f64;
        table.population.negatives += negatives;
        features.fill_pairs(&pairs, &mut table.samples.values, progress)?;
        table.samples.labels.extend(
            pairs
                .iter()
                .map(|pair| positives.binary_search(pair).is_ok()),
        );
        table.pairs.extend(pairs);
        Ok(())
    }
}

/// Labels come from links held out before the features are computed, or from the next snapshot.
pub(crate) fn training_table(
    graph: &Rc<Graph>,
    chosen: &[FeatureColumn],
    question: Question,
    windows: Option<Windows>,
    progress: &Progress,
) -> Result<TrainingTable> {
    let mut rounds = TableBuilder {
        table: TrainingTable::new(chosen.to_vec()),
        count: (ENOUGH_POSITIVES * FOLDS)
            .div_ceil(graph.links().len().max(1))
            .min(FOLDS),
        recurring: question.recurring,
        rng: stream(question.seed.into(), "table"),
    };
    let Some(windows) = windows else {
        let k_fold = KFold::new(graph, FOLDS, &mut rounds.rng);
        for round in 0..rounds.count {
            let fold = k_fold.hide(round, Isolated::Keep);
            let rest = &fold.observed.graph;
            rounds.add(
                rest,
                &FeatureSet::new(rest, chosen, None),
                &fold.hidden,
                &progress.step(round, rounds.count),
            )?;
        }
        return Ok(rounds.table);
    };

    let layers = windows.layers(graph)?;
    if layers.len() < 2 {
        fail!(
            TooLittleData,
            "Forecasting needs at least two snapshots to learn from. Use a narrower layer, or set forecast: false."
        );
    }
    // Snapshots with a full window behind them are preferred.
    let earliest = windows.window.min(layers.len() - 1);
    rounds.count = rounds
        .count
        .max(FEWEST_FORECAST_ROUNDS)
        .min(layers.len() - earliest);
    for round in 0..rounds.count {
        let next = layers.len() - 1 - round;
        let snapshots = Snapshots {
            layers: &layers,
            next,
            window: windows.window,
        };
        rounds.add(
            &snapshots.between(graph, 0, next),
            &FeatureSet::new(graph, chosen, Some(&snapshots)),
            snapshots.between(graph, next, next + 1).links(),
            &progress.step(round, rounds.count),
        )?;
    }
    Ok(rounds.table)
}

fn select_features(table: &TrainingTable) -> (Vec<usize>, Selection) {
    let correlations = select::correlations(&table.samples);
    let subsets = select::search(&correlations);
    let merit = |subset: &select::Subset| Merit {
        features: subset
            .features
            .iter()
            .map(|&column| table.features[column].name())
            .collect(),
        merit: subset.merit,
    };
    let selection = Selection {
        correlations,
        exhaustive: select::is_exhaustive(table.features.len()),
        merits: subsets.iter().take(MERITS_REPORTED).map(merit).collect(),
    };
    (subsets[0].features.clone(), selection)
}

/// How the classes are evened out.
pub(crate) struct Resampling {
    pub oversample: f64,
    pub undersample: f64,
}

/// What follows the features.
pub(crate) struct Stages {
    pub select: bool,
    pub balance: Option<Resampling>,
    pub learner: Learner,
}

pub(crate) fn train(
    table: &TrainingTable,
    stages: &Stages,
    question: Question,
    progress: &Progress,
) -> Result<(Learned, Fit)> {
    let before = ClassCounts::of(&table.samples);
    if before.rarer() < FEWEST_OF_A_CLASS {
        fail!(
            TooLittleData,
            "The method has too little to learn from: {} links and {} non-links within two hops, where it needs \
             {FEWEST_OF_A_CLASS} of each. Use {}a larger network, or an index such as \"ra\".",
            before.positives,
            before.negatives,
            if question.forecast {
                "forecast: false, "
            } else {
                ""
            }
        );
    }
    let rng = &mut stream(question.seed.into(), "train");
    let width = table.samples.width;
    let (columns, selection) = stages.select.then(|| select_features(table)).unzip();
    let columns = columns.unwrap_or_else(|| (0..width).collect());
    let mut samples = Samples {
        width: columns.len(),
        values: project(&table.samples.values, width, &columns),
        labels: table.samples.labels.clone(),
        offsets: Vec::new(),
    };
    if let Some(Resampling {
        oversample,
        undersample,
    }) = stages.balance
    {
        samples = samples.pick(&balance::rows(
            &samples.labels,
            oversample,
            undersample,
            rng,
        ));
    }
    let trained = stages.learner.train(&samples, rng, progress)?;
    let fit = Fit {
        selection,
        classes: Some(Balance {
            population: table.population,
            before,
            after: ClassCounts::of(&samples),
        }),
        ..Fit::of_training(&table.features, &columns, &trained)
    };
    let features = columns
        .iter()
        .map(|&column| table.features[column])
        .collect();
    Ok((
        Learned::new(
            Coverage::TwoHops,
            features,
            trained.classifier,
            &samples,
            question.seed,
        ),
        fit,
    ))
}
