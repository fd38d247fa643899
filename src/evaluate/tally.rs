//! Counts the negatives of each method into buckets, by the cheapest route that is exact.

use super::classes::Classes;
use super::counter::Counter;
use super::negatives::Negatives;
use super::per_node::{PerNodeCounter, histogram};
use super::sample::{self, Population};
use crate::error::Result;
use crate::features::LANES;
use crate::jobs::Slice;
use crate::limits;
use crate::limits::check_work;
use crate::metrics::{Buckets, Strata};
use crate::model::Predictor;
use crate::network::{Graph, Node, Pair, Side};
use crate::progress::Progress;
use crate::random::stream;
use crate::score::Scorer;
use crate::split::CandidateSet;
use serde::{Deserialize, Serialize};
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
pub(super) struct BuiltMethod {
    pub predictor: Predictor,
    pub buckets: Buckets,
    pub route: Route,
    /// Takes part in the sweep, whatever the route.
    pub node_counter: Option<RefCell<PerNodeCounter>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Route {
    Sweep,
    Histogram,
    Sample,
    /// A sample with no search for the head, for scores that exist only for the pairs drawn.
    Drawn,
    /// The non-links are hard or given.
    Listed,
}

/// What one method made of a slice of the non-links.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SliceCounts {
    /// On the sweep's route: how many fell in each bucket.
    swept: Vec<f64>,
    /// On the routes that score a list of pairs: their scores.
    pub(super) scores: Vec<f64>,
}

impl SliceCounts {
    /// Takes in the next slice.
    pub(super) fn add(&mut self, next: Self) {
        self.swept.resize(next.swept.len(), 0.0);
        for (total, count) in self.swept.iter_mut().zip(next.swept) {
            *total += count;
        }
        self.scores.extend(next.scores);
    }
}

/// The non-links that the sampled routes score, sorted.
pub(super) fn drawn(classes: &Classes, wanted: Negatives, seed: u32) -> Vec<Pair> {
    let rng = &mut stream(seed.into(), "negatives");
    classes
        .never_linked
        .sample(&classes.counts, wanted.sample_size(), rng)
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
fn by_histogram(method: &BuiltMethod, set: &CandidateSet, factors: [&[f64]; 2]) -> Vec<f64> {
    let (graph, buckets) = (&*set.graph, &method.buckets);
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

/// Counts the rows of a slice of the sources. One pass serves all methods, so those that share a part
/// compute its row once. Pairs that score 0 are not visited.
fn sweep(
    methods: &[&BuiltMethod],
    classes: &Classes,
    slice: Slice,
    progress: &Progress,
) -> Result<Vec<Vec<f64>>> {
    if methods.is_empty() {
        return Ok(Vec::new());
    }
    let set = &classes.never_linked;
    // Blocks of sources go to the slices in turn, as early sources have longer rows. A block shares its walks.
    let is_own = |&x: &Node| {
        classes.counts[x as usize] > 0 && x as usize / LANES % slice.count == slice.index
    };
    let sources: Vec<Node> = set.graph.all_nodes().filter(is_own).collect();
    let mut counters: Vec<Counter> = methods
        .iter()
        .map(|method| Counter::new(&method.buckets))
        .collect();
    for (done, &x) in sources.iter().enumerate() {
        progress.report(done, sources.len())?;
        set.visit(x, set.graph.targets(x), |targets| {
            for (method, counter) in methods.iter().zip(&mut counters) {
                let row = method.predictor.scorer.row(x, targets.range.start);
                counter.count_row(&row, targets);
                if let Some(node_counter) = &method.node_counter {
                    node_counter.borrow_mut().count_row(x, &row, targets);
                }
            }
        });
    }
    Ok(counters.into_iter().map(Counter::finish).collect())
}

/// Scores a slice of the non-links by each method. `listed` are the pairs that were drawn or given.
pub(super) fn count(
    methods: &[BuiltMethod],
    classes: &Classes,
    listed: &[Pair],
    slice: Slice,
    progress: &Progress,
) -> Result<Vec<SliceCounts>> {
    let is_swept =
        |method: &&BuiltMethod| method.route == Route::Sweep || method.node_counter.is_some();
    let swept: Vec<&BuiltMethod> = methods.iter().filter(is_swept).collect();
    let sweep_share = swept.len() as f64 / methods.len() as f64;
    let mut tallies =
        sweep(&swept, classes, slice, &progress.between(0.0, sweep_share))?.into_iter();

    let mut all = Vec::new();
    for (step, method) in methods.iter().enumerate() {
        let mut counts = SliceCounts::default();
        if is_swept(&method) {
            counts.swept = tallies.next().unwrap_or_default();
        }
        if matches!(method.route, Route::Sample | Route::Drawn | Route::Listed) {
            let progress = progress.between(sweep_share, 1.0).step(step, methods.len());
            counts.scores = method.predictor.scorer.pairs(slice.of(listed), &progress)?;
        }
        all.push(counts);
    }
    Ok(all)
}

/// A method's tally of the pairs that are never linked, from the counts of all slices.
pub(super) fn strata(
    method: &BuiltMethod,
    counts: &SliceCounts,
    classes: &Classes,
    drawn: &[Pair],
    progress: &Progress,
) -> Result<Strata> {
    let BuiltMethod {
        predictor, buckets, ..
    } = method;
    let negatives: u64 = classes.counts.iter().sum();
    Ok(match (method.route, predictor.scorer.signal.factors()) {
        (Route::Histogram, Some(factors)) => {
            Strata::exact(by_histogram(method, &classes.never_linked, factors))
        }
        (Route::Listed, _) => Strata::exact(buckets.tally(&counts.scores)),
        (Route::Sample, _) => {
            let population = Population {
                candidates: &classes.never_linked.restored(),
                positives: &classes.new,
                negatives,
                drawn,
            };
            sample::strata(predictor, buckets, &population, &counts.scores, progress)?
        }
        (Route::Drawn, _) => Strata {
            head: buckets.tally(&[]),
            tail: buckets.tally(&counts.scores),
            weight: negatives as f64 / drawn.len() as f64,
            missed: buckets.tally(&predictor.scorer.pairs(&classes.new, progress)?),
        },
        _ => {
            let mut tally = counts.swept.clone();
            // The pairs that the sweep did not visit score 0.
            tally[buckets.find(0.0)] += negatives as f64 - tally.iter().sum::<f64>();
            Strata::exact(tally)
        }
    })
}
