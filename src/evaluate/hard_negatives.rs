//! Hard negatives: for each hidden link, non-links that share an end with it and that simple indices
//! rank high, after HeaRT (Li et al. 2023).
//!
//! The rivals are picked for their high scores, so a method could win by turning an index upside
//! down. A hidden link must therefore pass the same test as its rivals: if it is on the shortlist of
//! neither end, it is a miss for every method. Those that pass look like their rivals by chance.

use super::classes::{Classes, MISSED};
use crate::error::Result;
use crate::limits;
use crate::metrics::middle_rank;
use crate::network::{Graph, Node, Pair};
use crate::progress::Progress;
use crate::random::{Rng, mix, sorted_sample, stream};
use crate::score::Scorer;
use crate::score::itemised::of_links;
use crate::score::local::NeighbourSum;
use crate::score::three_step::ThreeStep;
use crate::split::{CandidateSet, Candidates};
use rand::seq::SliceRandom;
use std::ops::Range;
use std::rc::Rc;

/// Half are taken at each end, unless one end has too few.
const RIVALS: usize = 500;

pub(super) struct HardNegatives {
    /// Sorted and distinct.
    pub pairs: Vec<Pair>,
    /// Places in `pairs`, end after end, each end's hardest first.
    lists: Vec<u32>,
    /// For each hidden link, its rivals at either end, in `lists`.
    spans: Vec<[Range<usize>; 2]>,
    /// For each hidden link, whether it would itself have been picked as a rival.
    pub is_shortlisted: Vec<bool>,
}

/// Picks rivals that keep one end of a link.
struct Chooser {
    indices: Vec<Rc<Scorer>>,
    /// Of the graph in which that end is the source.
    candidates: CandidateSet,
    /// Whether that graph is the observed one turned round.
    is_reversed: bool,
}

impl Chooser {
    fn new(graph: &Rc<Graph>, classes: &Classes, is_reversed: bool) -> Result<Self> {
        let mut indices = vec![ThreeStep::normalised(graph)];
        if !graph.is_bipartite() {
            indices.insert(
                0,
                Scorer::new(graph, NeighbourSum::new(graph, None, |kz| 1.0 / kz)),
            );
        }
        if classes.candidates == Candidates::All {
            indices.push(of_links(graph, "linked", graph.per_link(|_| 1.0)));
        }
        Ok(Self {
            indices,
            candidates: CandidateSet::new(graph, classes.candidates)?
                .around(classes.newcomers.clone()),
            is_reversed,
        })
    }

    /// Up to `count` oriented candidates of `x`, hidden links too: each index's best in turn, then any.
    fn shortlist(&self, x: Node, count: usize, rng: &mut Rng) -> Vec<Pair> {
        let graph = &self.candidates.graph;
        let pair = |y: Node| {
            if self.is_reversed {
                (y, x)
            } else {
                graph.orient((x, y))
            }
        };
        let range = graph.partners(x);
        let mut ranked: Vec<Vec<(Node, f64)>> = Vec::new();
        self.candidates.visit(x, range.clone(), |targets| {
            let is_rival = |y: Node| targets.contains(y);
            for index in &self.indices {
                let mut entries: Vec<(Node, f64)> = index
                    .row(x, 0)
                    .entries()
                    .filter(|&(y, _)| is_rival(y))
                    .collect();
                // Ties are scattered, or the first names would always be taken.
                let scattered = |y: Node| mix(u64::from(x) << 32 | u64::from(y));
                let order = |a: &(Node, f64), b: &(Node, f64)| {
                    b.1.total_cmp(&a.1)
                        .then_with(|| scattered(a.0).cmp(&scattered(b.0)))
                };
                if entries.len() > count {
                    entries.select_nth_unstable_by(count, order);
                    entries.truncate(count);
                }
                entries.sort_unstable_by(order);
                ranked.push(entries);
            }
            let in_turn = (0..count).flat_map(|place| {
                ranked
                    .iter()
                    .filter_map(move |list| Some(list.get(place)?.0))
            });
            let is_few = self.candidates.has_list(x);
            let mut any = if is_few {
                targets.list()
            } else {
                let places =
                    sorted_sample(rng, range.len() as u64, 3 * count + 2 * graph.degree(x));
                places
                    .iter()
                    .map(|&place| range.start + place as Node)
                    .collect()
            };
            any.shuffle(rng);
            let any = any.into_iter().filter(|&y| is_rival(y));
            let mut taken = foldhash::HashSet::default();
            in_turn
                .chain(any)
                .filter(|&y| taken.insert(y))
                .take(count)
                .map(pair)
                .collect()
        })
    }
}

impl HardNegatives {
    pub fn new(classes: &Classes, seed: u32, progress: &Progress) -> Result<Self> {
        let graph = &classes.never_linked.graph;
        let forward = Chooser::new(graph, classes, false)?;
        let backward = graph
            .is_directed()
            .then(|| Chooser::new(&Rc::new(graph.reversed()), classes, true))
            .transpose()?;
        // An end is a node, and whether it is the target of a directed link.
        let ends_of = |(x, y): Pair| [(x, false), (y, graph.is_directed())];
        let mut ends: Vec<(Node, bool)> = classes.links().flat_map(ends_of).collect();
        ends.sort_unstable();
        let links_by_end: Vec<usize> = ends.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
        ends.dedup();
        if ends.len() > limits::SAMPLE / RIVALS {
            fail!(
                LimitExceeded,
                "Hard negatives take hidden links among at most {} nodes, and this split has {}. Hide a smaller fraction.",
                limits::SAMPLE / RIVALS,
                ends.len()
            );
        }
        limits::check_work(
            ends.iter()
                .flat_map(|end| forward.indices.iter().map(|index| index.signal.work(end.0)))
                .sum(),
        )?;
        let rng = &mut stream(seed.into(), "hard");
        let hidden: foldhash::HashSet<Pair> = classes.links().collect();
        // For a hidden link and one of its ends: how many rivals came before it on that end's shortlist.
        let mut places = foldhash::HashMap::default();
        let mut chosen = Vec::new();
        let mut starts = vec![0];
        for (done, &(x, is_target)) in ends.iter().enumerate() {
            progress.report(done, ends.len())?;
            let chooser = backward.as_ref().filter(|_| is_target).unwrap_or(&forward);
            for pair in chooser.shortlist(x, RIVALS + links_by_end[done], rng) {
                if hidden.contains(&pair) {
                    places.insert((pair, (x, is_target)), chosen.len());
                } else {
                    chosen.push(pair);
                }
            }
            starts.push(chosen.len());
        }
        let mut is_used = vec![false; chosen.len()];
        let mut spans = Vec::new();
        let mut is_shortlisted = Vec::new();
        for link in classes.links() {
            let [first, second] = ends_of(link).map(|end| {
                let place = ends.partition_point(|other| *other < end);
                starts[place]..starts[place + 1]
            });
            let of_first = first.len().min(RIVALS - second.len().min(RIVALS / 2));
            let of_second = second.len().min(RIVALS - of_first);
            let own = [
                first.start..first.start + of_first,
                second.start..second.start + of_second,
            ];
            for span in own.clone() {
                is_used[span].fill(true);
            }
            let is_within = |(end, span): (_, &Range<usize>)| {
                places
                    .get(&(link, end))
                    .is_some_and(|&place| place <= span.end)
            };
            is_shortlisted.push(ends_of(link).into_iter().zip(&own).any(is_within));
            spans.push(own);
        }
        let mut pairs: Vec<Pair> = chosen
            .iter()
            .zip(is_used)
            .filter(|entry| entry.1)
            .map(|entry| *entry.0)
            .collect();
        pairs.sort_unstable();
        pairs.dedup();
        if pairs.is_empty() {
            fail!(
                TooLittleData,
                "No non-link shares an end with a hidden link. Leave out negatives."
            );
        }
        let lists = chosen
            .iter()
            .map(|pair| pairs.partition_point(|other| other < pair) as u32)
            .collect();
        Ok(Self {
            pairs,
            lists,
            spans,
            is_shortlisted,
        })
    }

    pub fn missed(&self) -> usize {
        self.is_shortlisted.iter().filter(|&&is| !is).count()
    }

    /// The AUC and the MRR that guessing is expected to get.
    pub fn chance(&self) -> (f64, f64) {
        let links = self.spans.len() as f64;
        let mut mrr = 0.0;
        for (spans, &is_shortlisted) in self.spans.iter().zip(&self.is_shortlisted) {
            let places = 1 + spans[0].len() + spans[1].len();
            if is_shortlisted {
                mrr += (1..=places).map(|rank| 1.0 / rank as f64).sum::<f64>() / places as f64;
            }
        }
        (0.5 * (1.0 - self.missed() as f64 / links), mrr / links)
    }

    /// Each hidden link's rank among its own rivals. `scores` are those of `pairs`.
    pub fn ranks(&self, links: impl Iterator<Item = f64>, scores: &[f64]) -> Vec<f64> {
        let rank = |(score, spans): (f64, &[Range<usize>; 2])| {
            if score == MISSED {
                return f64::INFINITY;
            }
            let places = spans.iter().flat_map(|span| &self.lists[span.clone()]);
            middle_rank(
                score,
                &places
                    .map(|&place| scores[place as usize])
                    .collect::<Vec<_>>(),
            )
        };
        links.zip(&self.spans).map(rank).collect()
    }
}
