//! Counts the negatives of each method into buckets, by the cheapest route that is exact.

use super::classes::Classes;
use super::counter::Counter;
use super::negatives::Negatives;
use super::per_node::Watch;
use super::sample::{self, Population};
use crate::crew::{Loop, Parcel};
use crate::error::Result;
use crate::features::LANES;
use crate::limits;
use crate::limits::check_work;
use crate::metrics::{Buckets, Strata};
use crate::model::Predictor;
use crate::network::{Graph, Node, Pair, Side};
use crate::progress::Progress;
use crate::random::stream;
use crate::score::Scorer;
use crate::split::CandidateSet;
use std::cell::RefCell;

const DEFAULT_SAMPLE: usize = 1_000_000;
/// With fewer draws, even the AUC and the ranking score could be a tenth off.
const SMALLEST_SAMPLE: usize = 3_000;

impl Negatives {
    fn sample_size(self) -> usize {
        if let Self::Sample(size) = self {
            size.max(SMALLEST_SAMPLE)
        } else {
            DEFAULT_SAMPLE
        }
    }
}

/// A method, and the buckets between its positives.
pub(super) struct Contender {
    pub predictor: Predictor,
    pub buckets: Buckets,
    pub route: Route,
    /// Takes part in the sweep, whatever the route.
    pub watch: Option<RefCell<Watch>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Route {
    Sweep,
    Histogram,
    Sample,
    /// A sample with no search for the head, for scores that exist only for the pairs drawn.
    Drawn,
    /// The non-links are hard or given, so none is tallied here.
    Listed,
}

/// The non-links that the sampled routes score, sorted.
pub(super) fn drawn(classes: &Classes, wanted: Negatives, seed: u32) -> Vec<Pair> {
    let rng = &mut stream(seed.into(), "negatives");
    classes
        .never_linked
        .sample(&classes.counts, wanted.sample_size(), rng)
}

/// The distinct values of `factor` over some nodes, with how often each occurs.
pub(super) fn histogram(factor: &[f64], nodes: std::ops::Range<Node>) -> Vec<(f64, f64)> {
    let mut values = factor[nodes.start as usize..nodes.end as usize].to_vec();
    crate::network::sort_floats(&mut values);
    values
        .chunk_by(|a, b| a == b)
        .map(|run| (run[0], run.len() as f64))
        .collect()
}

fn histograms(graph: &Graph, [a, b]: [&[f64]; 2]) -> [Vec<(f64, f64)>; 2] {
    [
        histogram(a, graph.side(Side::Source)),
        histogram(b, graph.side(Side::Target)),
    ]
}

/// A method's factors, if it has any and the candidates can be counted from them.
pub(super) fn factors<'a>(scorer: &'a Scorer, classes: &Classes) -> Option<[&'a [f64]; 2]> {
    scorer
        .signal
        .factors()
        .filter(|_| classes.never_linked.is_nearly_all())
}

/// How to count a method's negatives, or a refusal if there is no affordable way.
pub(super) fn route(scorer: &Scorer, classes: &Classes, wanted: Negatives) -> Result<Route> {
    let set = &classes.never_linked;
    let population: u64 = classes.counts.iter().sum();
    let factors = factors(scorer, classes);
    let (exact, work) = match factors.map(|factors| histograms(&set.graph, factors)) {
        Some([a, b]) => (Route::Histogram, a.len() as f64 * b.len() as f64),
        None => (Route::Sweep, scorer.total_work()),
    };
    let setup = || {
        set.graph
            .all_nodes()
            .map(|x| scorer.signal.setup_work(x))
            .sum::<f64>()
    };
    let sample = match wanted {
        Negatives::Sample(_) => (wanted.sample_size() as u64) < population,
        Negatives::All => false,
        Negatives::Automatic => {
            work > limits::EXACT_WORK && work > 2.0 * setup() && population > DEFAULT_SAMPLE as u64
        }
    };
    let sources = |size: usize| (size as f64 / set.graph.nodes as f64).min(1.0);
    if sample {
        check_work(setup() * sources(wanted.sample_size())).map(|()| Route::Sample)
    } else {
        check_work(work).map(|()| exact)
    }
}

/// Counts all pairs from the two histograms, then takes out those that are not negatives.
fn by_histogram(contender: &Contender, set: &CandidateSet, factors: [&[f64]; 2]) -> Vec<f64> {
    let (graph, buckets) = (&*set.graph, &contender.buckets);
    let bucket = |x: Node, y: Node| buckets.find(factors[0][x as usize] * factors[1][y as usize]);
    let mut tally = buckets.tally(&[]);
    let share = if graph.is_directed() || graph.is_bipartite() {
        1.0
    } else {
        0.5
    };
    let [sources, targets] = histograms(graph, factors);
    for (a, a_count) in sources {
        targets
            .iter()
            .for_each(|(b, b_count)| tally[buckets.find(a * b)] += a_count * b_count * share);
    }
    if !graph.is_bipartite() {
        graph.all_nodes().for_each(|x| tally[bucket(x, x)] -= share);
    }
    set.excluded().for_each(|(x, y)| tally[bucket(x, y)] -= 1.0);
    tally
}

/// One pass over some sources serves all methods, so those that share a part compute its row once.
/// The parcel holds one tally after another.
fn sweep_sources(
    contenders: &[&Contender],
    set: &CandidateSet,
    sources: &[Node],
    progress: &Progress,
) -> Result<Parcel> {
    let mut counters: Vec<Counter> = contenders
        .iter()
        .map(|contender| Counter::new(&contender.buckets))
        .collect();
    for (done, &x) in sources.iter().enumerate() {
        progress.report(done, sources.len())?;
        set.visit(x, set.graph.targets(x), |targets| {
            for (contender, counter) in contenders.iter().zip(&mut counters) {
                let row = contender.predictor.scorer.row(x, targets.range.start);
                counter.count_row(&row, targets);
                if let Some(watch) = &contender.watch {
                    watch.borrow_mut().count_row(x, &row, targets);
                }
            }
        });
    }
    Ok(Parcel {
        doubles: counters.into_iter().flat_map(Counter::finish).collect(),
        ..Parcel::default()
    })
}

/// Pairs that score 0 are not visited: they are what is left of the population.
fn by_sweep(
    contenders: &[&Contender],
    set: &CandidateSet,
    counts: &[u64],
    progress: &Progress,
) -> Result<Vec<Vec<f64>>> {
    if contenders.is_empty() {
        return Ok(Vec::new());
    }
    // What a watch counts stays where it was counted.
    let is_watched = contenders.iter().any(|contender| contender.watch.is_some());
    let progress = if is_watched {
        &progress.alone()
    } else {
        progress
    };
    let parts = progress.parts();
    let task = Loop {
        inputs: &[],
        parts,
        work: match progress.crew() {
            Some(_) => contenders
                .iter()
                .map(|own| own.predictor.scorer.total_work())
                .sum(),
            None => 0.0,
        },
    };
    let parcels = progress.share(task, &mut |part, progress| {
        // Sources that share their walks stay together.
        let is_own = |&x: &Node| counts[x as usize] > 0 && x as usize / LANES % parts == part;
        let sources: Vec<Node> = set.graph.all_nodes().filter(is_own).collect();
        sweep_sources(contenders, set, &sources, progress)
    })?;
    let empty = |contender: &&Contender| contender.buckets.tally(&[]);
    let mut tallies: Vec<Vec<f64>> = contenders.iter().map(empty).collect();
    for parcel in parcels {
        for (total, count) in tallies.iter_mut().flatten().zip(&parcel.doubles) {
            *total += count;
        }
    }
    let population = counts.iter().sum::<u64>() as f64;
    for (contender, tally) in contenders.iter().zip(&mut tallies) {
        tally[contender.buckets.find(0.0)] += population - tally.iter().sum::<f64>();
    }
    Ok(tallies)
}

/// Tallies the pairs that are never linked.
pub(super) fn negatives(
    contenders: &[Contender],
    classes: &Classes,
    wanted: Negatives,
    seed: u32,
    progress: &Progress,
) -> Result<Vec<Strata>> {
    let Classes {
        never_linked: set,
        counts,
        new: positives,
        ..
    } = classes;
    let population: u64 = counts.iter().sum();
    let is_swept =
        |contender: &&Contender| contender.route == Route::Sweep || contender.watch.is_some();
    let swept: Vec<&Contender> = contenders.iter().filter(is_swept).collect();
    let sweep_share = swept.len() as f64 / contenders.len() as f64;
    let mut swept = by_sweep(&swept, set, counts, &progress.between(0.0, sweep_share))?.into_iter();

    let is_sampled =
        |contender: &Contender| matches!(contender.route, Route::Sample | Route::Drawn);
    let sample = if contenders.iter().any(is_sampled) {
        drawn(classes, wanted, seed)
    } else {
        Default::default()
    };
    let mut tallies = Vec::new();
    for (step, contender) in contenders.iter().enumerate() {
        let route = contender.route;
        let own_sweep = is_swept(&contender).then(|| swept.next()).flatten();
        let progress = progress
            .between(sweep_share, 1.0)
            .step(step, contenders.len());
        tallies.push(match (route, contender.predictor.scorer.signal.factors()) {
            (Route::Histogram, Some(factors)) => {
                Strata::exact(by_histogram(contender, set, factors))
            }
            (Route::Sample, _) => {
                let candidates = &set.restored();
                let population = Population {
                    candidates,
                    positives,
                    negatives: population,
                    drawn: &sample,
                };
                sample::strata(
                    &contender.predictor,
                    &contender.buckets,
                    &population,
                    &progress,
                )?
            }
            (Route::Drawn, _) => {
                let tally = |pairs: &[Pair]| {
                    Ok(contender
                        .buckets
                        .tally(&contender.predictor.scorer.pairs(pairs, &progress)?))
                };
                Strata {
                    head: contender.buckets.tally(&[]),
                    tail: tally(&sample)?,
                    weight: population as f64 / sample.len() as f64,
                    missed: tally(positives)?,
                }
            }
            _ => Strata::exact(own_sweep.unwrap_or_default()),
        });
    }
    Ok(tallies)
}
