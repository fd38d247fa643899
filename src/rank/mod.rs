//! Finds the best candidates without scoring more pairs than it must.

mod partners;
mod settings;
mod shortlist;
mod sweep;
mod typed;

pub(crate) use typed::TypedSearch;

use crate::top::{self, Entry, TopK};

use crate::error::Result;
use crate::features::LANES;
use crate::jobs::Slice;
use crate::limits::check_work;
use crate::model::{Applied, Predictor, Reach};
use crate::network::Node;
use crate::progress::Progress;
use crate::split::CandidateSet;
use shortlist::Wanted;
use std::rc::Rc;

/// With at most this many candidates, or this many for each pair wanted, a model looks at them all.
const SWEPT_PAIRS: u64 = 400_000;
const SWEPT_PER_WANTED: u64 = 5;
/// Steps for each partner of a node that is searched around.
const SEARCH_WORK: f64 = 10.0;

/// The `count` best candidates, best first.
pub(crate) fn best(
    predictor: &Predictor,
    candidates: &CandidateSet,
    count: usize,
    progress: &Progress,
) -> Result<Vec<Entry>> {
    if let Some(search) = TypedSearch::new(predictor, candidates) {
        return search.best(count, 1.0, progress);
    }
    let Some(applied) = &predictor.applied else {
        return top::best(&predictor.scorer, candidates, count, progress);
    };
    let is_few = candidates.most() <= SWEPT_PAIRS.max(SWEPT_PER_WANTED * count as u64);
    match applied.reach {
        Reach::TwoHops(_) => top::best(&predictor.scorer, candidates, count, progress),
        Reach::All { shortlist } if is_few || !shortlist => {
            sweep::best(applied, candidates, count, shortlist, progress)
        }
        Reach::All { .. } => {
            let mut top_k = TopK::new(count);
            for entry in shortlist::search(applied, candidates, Wanted::Best(count), progress)? {
                top_k.offer(entry.pair, entry.score);
            }
            Ok(top_k.into_sorted())
        }
    }
}

/// The best-linked candidates of a node, each scored by its share of all their links.
fn most_popular(candidates: &CandidateSet, x: Node, count: usize) -> Vec<Entry> {
    let graph = &candidates.graph;
    let links = |y: Node| graph.predecessors().size(y) as f64;
    let total: f64 = graph.partners(x).map(links).sum();
    let mut top_k = TopK::new(count);
    for y in candidates.list(x, graph.partners(x)) {
        top_k.offer((x, y), links(y) / total.max(1.0));
    }
    top_k.into_sorted()
}

/// The `count` best candidates of each node in a slice, with that node as their source. Nodes for which
/// `is_unknown` holds get the most popular ones.
pub(crate) fn best_of_each(
    predictor: &Predictor,
    candidates: &CandidateSet,
    nodes: &[Node],
    slice: Slice,
    is_unknown: &dyn Fn(Node) -> bool,
    count: usize,
    progress: &Progress,
) -> Result<Vec<Vec<Entry>>> {
    let signal = &predictor.scorer.signal;
    let searcher = |x: Node| {
        let may_search =
            |applied: &&Rc<Applied>| matches!(applied.reach, Reach::All { shortlist: true });
        predictor
            .applied
            .as_ref()
            .filter(may_search)
            .filter(|_| partners::is_worthwhile(candidates, x, count))
    };
    let work = |&x: &Node| {
        if searcher(x).is_some() {
            signal.setup_work(x) + SEARCH_WORK * candidates.graph.partners(x).len() as f64
        } else if candidates.among().is_some() {
            signal.setup_work(x)
        } else {
            signal.work(x)
        }
    };
    check_work(nodes.iter().map(work).sum())?;
    let blocks: Vec<&[Node]> = nodes.chunks(LANES).collect();
    let blocks = slice.of(&blocks);
    let mut lists = Vec::new();
    for (done, block) in blocks.iter().enumerate() {
        progress.report(done, blocks.len())?;
        if let Some(applied) = &predictor.applied {
            applied.features.prepare(block);
        }
        for &x in *block {
            lists.push(if is_unknown(x) {
                most_popular(candidates, x, count)
            } else if let Some(search) = TypedSearch::new(predictor, candidates) {
                search.of_node(x, count)
            } else {
                let found = searcher(x)
                    .and_then(|applied| partners::best(applied, candidates, x, count, &[]));
                found.unwrap_or_else(|| top::best_of_node(&predictor.scorer, candidates, x, count))
            });
        }
    }
    Ok(lists)
}

/// About `count` high-scoring candidates, in no order, found in about `allowance` steps.
pub(crate) fn many(
    predictor: &Predictor,
    candidates: &CandidateSet,
    count: usize,
    allowance: f64,
    progress: &Progress,
) -> Result<Vec<Entry>> {
    if let Some(search) = TypedSearch::new(predictor, candidates) {
        return search.best(count, 1.0, progress);
    }
    match &predictor.applied {
        Some(applied) if matches!(applied.reach, Reach::All { .. }) => {
            shortlist::search(applied, candidates, Wanted::Many(count), progress)
        }
        _ => top::within(
            &predictor.scorer,
            candidates,
            count,
            Some(allowance),
            progress,
        ),
    }
}
