//! A formula's best few pairs, exactly, without scoring sources that cannot hold one.

mod heap;

use crate::error::Result;
use crate::limits::{self, check_work};
use crate::network::{Node, Side};
use crate::progress::Progress;
use crate::score::Scorer;
use crate::split::{CandidateSet, Candidates};
use heap::sort_exactly;
pub(crate) use heap::{Entry, TopK};
use std::ops::Range;

/// A search runs this many steps, so that its bar can rise, before what is left is held to the limit.
const TRIAL_WORK: f64 = limits::WORK / 100.0;
/// A filter that leaves at most this many pairs has them all scored.
const LISTED_PAIRS: u64 = 5_000;

/// Fills any free places with the first candidates of `x` that score 0.
fn pad(top_k: &mut TopK, scorer: &Scorer, candidates: &CandidateSet, x: Node, range: Range<Node>) {
    let row = scorer.row(x, range.start);
    let wanted = top_k.free_places();
    for y in candidates.visit(x, range, |targets| {
        targets.first(wanted, |y| row.get(y) == 0.0)
    }) {
        top_k.offer((x, y), 0.0);
    }
}

/// Offers every candidate of `x` within `range`, whatever it scores.
fn offer_listed(
    top_k: &mut TopK,
    scorer: &Scorer,
    candidates: &CandidateSet,
    x: Node,
    range: Range<Node>,
) {
    let targets = candidates.list(x, range);
    if !targets.is_empty() {
        for (&y, &score) in targets.iter().zip(&*scorer.gather(x, &targets)) {
            top_k.offer((x, y), score);
        }
    }
}

pub(crate) fn best(
    scorer: &Scorer,
    candidates: &CandidateSet,
    count: usize,
    progress: &Progress,
) -> Result<Vec<Entry>> {
    if candidates.among().is_none() || candidates.most() > LISTED_PAIRS {
        return within(scorer, candidates, count, None, progress);
    }
    let mut top_k = TopK::new(count);
    for x in candidates
        .graph
        .all_nodes()
        .filter(|&x| candidates.allows(x))
    {
        offer_listed(
            &mut top_k,
            scorer,
            candidates,
            x,
            candidates.graph.targets(x),
        );
    }
    Ok(top_k.into_sorted())
}

/// The `count` best candidates: exactly, or the best found in `allowance` steps.
///
/// Sources are taken in order of their bounds, so the bar rises early and most are skipped.
pub(crate) fn within(
    scorer: &Scorer,
    candidates: &CandidateSet,
    count: usize,
    allowance: Option<f64>,
    progress: &Progress,
) -> Result<Vec<Entry>> {
    let graph = &*candidates.graph;
    let symmetric = !graph.is_directed();
    let tighter = if allowance.is_none() && candidates.kind != Candidates::All {
        scorer.signal.unlinked_bounds()
    } else {
        None
    };
    let bound = |x: Node| match &tighter {
        _ if !candidates.allows(x) => 0.0,
        Some(bounds) => bounds[x as usize],
        None => scorer.signal.bound(x),
    };
    let mut order = graph.per_node(|x| Entry {
        pair: (x, x),
        score: bound(x),
    });
    // Without direction, a source that is done has already offered all its pairs.
    let mut done: Vec<bool> = order
        .iter()
        .map(|source| symmetric && source.score == 0.0)
        .collect();
    done.push(false);
    // Every candidate has an end among these, and asking from that end is less work where they are few.
    if let Some(targets) = candidates
        .among()
        .filter(|targets| graph.is_bipartite() && targets.len() < graph.side(Side::Source).len())
    {
        order = targets.iter().map(|&y| order[y as usize]).collect();
    }
    sort_exactly(&mut order);

    let work = |x: Node| scorer.signal.work(x) + candidates.work(x);
    let mut top_k = TopK::new(count);
    let mut first_open: Node = 0;
    let mut spent = 0.0;
    for (
        position,
        &Entry {
            pair: (x, _),
            score: bound,
        },
    ) in order.iter().enumerate()
    {
        if bound == 0.0 || bound < top_k.floor || allowance.is_some_and(|steps| spent > steps) {
            break;
        }
        done[x as usize] = symmetric;
        let earliest_pair = if symmetric { (first_open, 0) } else { (x, 0) };
        while done[first_open as usize] {
            first_open += 1;
        }
        let partners = graph.partners(x);
        let range = partners.start.max(first_open)..partners.end;
        if range.is_empty()
            || bound.is_finite()
                && !top_k.admits(Entry {
                    pair: earliest_pair,
                    score: bound,
                })
        {
            continue;
        }
        progress.report(position, order.len())?;
        let was_on_trial = spent < TRIAL_WORK;
        spent += work(x);
        if was_on_trial && spent >= TRIAL_WORK && allowance.is_none() {
            let pending = order[position..]
                .iter()
                .filter(|source| source.score >= top_k.floor);
            check_work(pending.map(|source| work(source.pair.0)).sum())?;
        }
        let upcoming = &mut order[position..].iter().map(|source| source.pair.0);
        scorer.signal.expect(upcoming);
        let row = scorer.row(x, range.start);
        candidates.visit(x, range, |targets| {
            for (y, score) in row.entries() {
                if score >= top_k.floor && !done[y as usize] && targets.contains(y) {
                    top_k.offer(graph.orient((x, y)), score);
                }
            }
        });
    }
    for x in graph.all_nodes() {
        if !top_k.is_full() && candidates.allows(x) && !graph.targets(x).is_empty() {
            pad(&mut top_k, scorer, candidates, x, graph.targets(x));
        }
    }
    Ok(top_k.into_sorted())
}

/// Up to `count` best candidates of one node, of those that score above 0.
fn scoring_partners(scorer: &Scorer, candidates: &CandidateSet, x: Node, count: usize) -> TopK {
    let range = scorer.graph.partners(x);
    let mut top_k = TopK::new(count);
    let row = scorer.row(x, range.start);
    candidates.visit(x, range, |targets| {
        for (y, score) in row.entries() {
            if score >= top_k.floor && targets.contains(y) {
                top_k.offer((x, y), score);
            }
        }
    });
    top_k
}

/// The `count` best candidates of one node, which is the source of each.
pub(crate) fn best_of_node(
    scorer: &Scorer,
    candidates: &CandidateSet,
    x: Node,
    count: usize,
) -> Vec<Entry> {
    let range = scorer.graph.partners(x);
    let mut top_k = TopK::new(count);
    if candidates.among().is_some() {
        offer_listed(&mut top_k, scorer, candidates, x, range);
    } else {
        top_k = scoring_partners(scorer, candidates, x, count);
        if !top_k.is_full() {
            pad(&mut top_k, scorer, candidates, x, range);
        }
    }
    top_k.into_sorted()
}

/// The largest score of any pair of different nodes, linked or not.
pub(crate) fn maximum(scorer: &Scorer, progress: &Progress) -> Result<f64> {
    if let Some(known) = scorer.maximum.get() {
        return Ok(known);
    }
    let best = within(scorer, &CandidateSet::all(&scorer.graph), 1, None, progress)?;
    let maximum = best.first().map_or(0.0, |entry| entry.score);
    scorer.maximum.set(Some(maximum));
    Ok(maximum)
}

#[test]
fn skipping_sources_loses_no_pair() {
    use crate::network::Graph;
    use crate::split::Candidates;
    let pairs: Vec<_> = (0..300)
        .map(crate::random::mix)
        .map(|bits| {
            (
                (bits % 7 * (bits >> 8 & 7)) as Node,
                50 + (bits >> 16) as Node % 40,
            )
        })
        .collect();
    let graph = Graph::of(&pairs);
    let scorer = crate::score::local::common_neighbours(&graph);
    let candidates = CandidateSet::new(&graph, Candidates::Unlinked).unwrap();
    let mut all = TopK::new(25);
    for x in graph.all_nodes() {
        offer_listed(&mut all, &scorer, &candidates, x, graph.targets(x));
    }
    assert_eq!(
        within(&scorer, &candidates, 25, None, &Progress::default()).unwrap(),
        all.into_sorted()
    );
}
