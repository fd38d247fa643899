//! LSDN's features and training pairs (sections 3.1 to 3.3 of its paper).

use super::{Features, Parts, Table, at_most, forecasts};
use crate::error::Result;
use crate::method::{Build, Method, parameters};
use crate::network::{Graph, Layering, Layers, Node, Pair};
use crate::progress::Progress;
use crate::random::{Rng, stream};
use crate::score::Scorer;
use crate::score::candidates::{Candidates, Pool};
use crate::score::fit::{Feature, FeatureGroup};
use std::rc::Rc;

const INDICES: [&str; 7] = ["cn", "jaccard", "pa", "aa", "ra", "salton", "sorensen"];
const DEFAULT_SNAPSHOTS: usize = 10;
/// Rounds of hiding go on until they have given about this many links, or there have been ten.
const ENOUGH_POSITIVES: usize = 4_000;
const MOST_POSITIVES: usize = 20_000;
const MOST_NEGATIVES: usize = 100_000;

/// The seven indices of one graph.
struct View {
    /// Added to the features' names and descriptions.
    suffix: String,
    wording: String,
    group: FeatureGroup,
    graph: Rc<Graph>,
    indices: Vec<(Method, Rc<Scorer>)>,
}

/// The indices of one graph, or of its last few snapshots and their union.
pub(super) struct Similarities {
    views: Vec<View>,
    /// Common neighbours in the whole history, which set the reach.
    common: Rc<Scorer>,
    /// Whether being linked in a view is a feature too.
    presence: bool,
}

fn view(
    build: &Build,
    graph: Rc<Graph>,
    [suffix, wording]: [String; 2],
    group: FeatureGroup,
) -> Result<View> {
    let context = build.context.sibling(graph.clone());
    let index = |id| {
        Method::named(id).and_then(|method| {
            Ok((
                method.clone(),
                context.scorer(&method, build.setting, &Progress::default())?,
            ))
        })
    };
    Ok(View {
        suffix,
        wording,
        group,
        graph,
        indices: INDICES.into_iter().map(index).collect::<Result<_>>()?,
    })
}

impl Similarities {
    fn of_graph(build: &Build, graph: Rc<Graph>) -> Result<Self> {
        let whole = view(build, graph, Default::default(), FeatureGroup::Structure)?;
        Ok(Self {
            common: whole.indices[0].1.clone(),
            views: vec![whole],
            presence: false,
        })
    }

    /// What can be seen before the snapshot at position `next`.
    fn before(build: &Build, layers: &Layers, next: usize) -> Result<Self> {
        let start = |position: usize| {
            layers
                .starts
                .get(position)
                .copied()
                .unwrap_or(f64::INFINITY)
        };
        let between = |from: usize, to: usize| {
            Rc::new(
                build
                    .graph
                    .filter(|_, time| (start(from)..start(to)).contains(&time)),
            )
        };
        let window = build.method.number("window") as usize;
        let mut views = Vec::new();
        for age in 0..window {
            let wording = if age == 0 {
                " in the latest snapshot".into()
            } else {
                format!(" {age} before the latest snapshot")
            };
            let graph = between(next.saturating_sub(age + 1), next.saturating_sub(age));
            views.push(view(
                build,
                graph,
                [format!("@t-{}", age + 1), wording],
                FeatureGroup::Timing,
            )?);
        }
        let names = [
            "@union".into(),
            format!(" over the last {window} snapshots"),
        ];
        views.push(view(
            build,
            between(next.saturating_sub(window), next),
            names,
            FeatureGroup::Structure,
        )?);
        let common = Self::of_graph(build, between(0, next))?.common;
        Ok(Self {
            views,
            common,
            presence: build.setting.repeats,
        })
    }

    /// The features of the whole observed network, on which predictions are made.
    pub fn latest(build: &Build) -> Result<Self> {
        if forecasts(build)? {
            let layers = snapshots(build)?;
            Self::before(build, &layers, layers.len())
        } else {
            Self::of_graph(build, build.graph.clone())
        }
    }
}

impl Features for Similarities {
    fn describe(&self) -> Vec<Feature> {
        let mut features = Vec::new();
        for View {
            suffix,
            wording,
            group,
            indices,
            ..
        } in &self.views
        {
            let names = indices
                .iter()
                .map(|(method, _)| (method.id(), method.info.name));
            let names = names.chain(
                self.presence
                    .then_some(("linked", "Whether the pair was linked")),
            );
            features.extend(names.map(|(id, name)| {
                Feature::new(format!("{id}{suffix}"), format!("{name}{wording}"), *group)
            }));
        }
        features
    }

    fn fill(&self, x: Node, targets: &[Node], rows: &mut Vec<f32>) {
        let width = self.views.len() * (INDICES.len() + usize::from(self.presence));
        let mut column = rows.len();
        rows.resize(rows.len() + width * targets.len(), 0.0);
        let mut write = |values: &mut dyn Iterator<Item = f64>| {
            rows.iter_mut()
                .skip(column)
                .step_by(width)
                .zip(values)
                .for_each(|(cell, value)| *cell = value as f32);
            column += 1;
        };
        for view in &self.views {
            view.indices
                .iter()
                .for_each(|(_, index)| write(&mut index.gather(x, targets).into_iter()));
            if self.presence {
                write(
                    &mut targets
                        .iter()
                        .map(|&y| f64::from(u8::from(view.graph.has_link((x, y))))),
                );
            }
        }
    }

    fn reach(&self, x: Node, from: Node) -> Vec<Node> {
        let row = self.common.row(x, from);
        let adjacent = self.common.graph.successors()[x]
            .iter()
            .copied()
            .filter(|&y| row.get(y) == 0.0);
        row.entries()
            .map(|(y, _)| y)
            .chain(adjacent)
            .filter(|&y| y >= from && y != x)
            .collect()
    }

    fn reaches(&self, pair: Pair) -> bool {
        self.common.graph.has_link(pair) || self.common.pair(pair) > 0.0
    }

    fn work(&self, x: Node) -> [f64; 2] {
        let paths = self.common.signal.work(x);
        // Pairs that are two hops apart usually are so by many paths.
        [
            (paths / 8.0).min(self.common.graph.nodes as f64),
            3.0 * paths,
        ]
    }
}

fn snapshots(build: &Build) -> Result<Layers> {
    let layering = parameters::layering(build.method.value("layer"));
    let few_stamps = build.graph.stamps().len() <= DEFAULT_SNAPSHOTS;
    Layers::new(
        build.graph,
        layering.unwrap_or(if few_stamps {
            Layering::Stamps
        } else {
            Layering::Count(DEFAULT_SNAPSHOTS)
        }),
    )
}

/// Adds the pairs within reach of `features`, labelled by whether they are among `links`.
fn add_round(
    table: &mut Table,
    features: &Similarities,
    links: &[Pair],
    rounds: usize,
    rng: &mut Rng,
    progress: &Progress,
) -> Result<()> {
    let graph = &features.common.graph;
    let pool = Pool::new(graph, Candidates::TwoHop)?;
    let new: Vec<Pair> = links
        .iter()
        .copied()
        .filter(|&pair| pool.contains(pair))
        .collect();
    let (mut positives, lapsed): (Vec<Pair>, Vec<Pair>) = graph
        .links()
        .iter()
        .filter(|_| features.presence)
        .partition(|pair| links.binary_search(pair).is_ok());
    positives.extend(&new);
    positives.sort_unstable();
    if positives.is_empty() {
        return Ok(());
    }

    let pool = pool.without(new);
    let counts = pool.counts()?;
    let (unlinked, quota) = (counts.iter().sum::<u64>() as f64, MOST_NEGATIVES / rounds);
    let rate = (quota as f64 / (unlinked + lapsed.len() as f64).max(1.0)).min(1.0);
    let mut negatives = pool.sample(&counts, (unlinked * rate).round() as usize, rng);
    negatives.extend(at_most(
        &lapsed,
        (lapsed.len() as f64 * rate).round() as usize,
        rng,
    ));
    table.population.positives += positives.len() as f64;
    table.population.negatives += unlinked + lapsed.len() as f64;
    table.add(
        features,
        &at_most(&positives, MOST_POSITIVES / rounds, rng),
        &negatives,
        progress,
    )
}

/// Labels come from links held out before the features are computed, or from the next snapshot.
pub(super) fn training_table(build: &Build, progress: &Progress) -> Result<Table> {
    let (graph, rng, mut table) = (
        build.graph,
        &mut stream(build.setting.seed.into(), "table"),
        Table::default(),
    );
    let rounds = (ENOUGH_POSITIVES * 10)
        .div_ceil(graph.links().len().max(1))
        .min(10);
    if !forecasts(build)? {
        let parts = Parts::new(graph, 10, rng);
        for round in 0..rounds {
            let (rest, hidden) = parts.hide(graph, round);
            let features = Similarities::of_graph(build, Rc::new(rest))?;
            add_round(
                &mut table,
                &features,
                &hidden,
                rounds,
                rng,
                &progress.step(round, rounds),
            )?;
        }
        return Ok(table);
    }

    let layers = snapshots(build)?;
    if layers.len() < 2 {
        fail!(
            TooLittleData,
            "Forecasting needs at least two snapshots to learn from. Use a narrower layer, or set forecast: false."
        );
    }
    // Snapshots with a full window behind them are preferred.
    let earliest = (build.method.number("window") as usize).min(layers.len() - 1);
    let rounds = rounds.max(3).min(layers.len() - earliest);
    for round in 0..rounds {
        let next = layers.len() - 1 - round;
        let span = layers.starts[next]
            ..layers
                .starts
                .get(next + 1)
                .copied()
                .unwrap_or(f64::INFINITY);
        let snapshot = graph.filter(|_, time| span.contains(&time));
        let features = Similarities::before(build, &layers, next)?;
        add_round(
            &mut table,
            &features,
            snapshot.links(),
            rounds,
            rng,
            &progress.step(round, rounds),
        )?;
    }
    Ok(table)
}
