//! What the bounds of several formulas are made from.

use super::Scorer;

/// Widens a bound by more than the rounding of a sum that is taken in another order.
pub(crate) const ROUNDING: f64 = 1.0 + 1e-9;

/// Each node's largest score with another node, unless that is too much work to find.
pub(crate) fn largest_scores(scorer: &Scorer) -> Option<Vec<f64>> {
    const MOST_WORK: f64 = 2e9;
    let graph = &scorer.graph;
    let work: f64 = graph.all_nodes().map(|x| scorer.signal.work(x)).sum();
    (work <= MOST_WORK).then(|| {
        graph.per_node(|x| {
            let row = scorer.row(x, 0);
            let others = row.entries().filter(|&(y, _)| y != x);
            others.fold(0.0, |most: f64, (_, score)| most.max(score))
        })
    })
}
