//! A model's best pairs, from the features of every candidate.

use crate::error::Result;
use crate::features::LANES;
use crate::limits::check_work;
use crate::model::Applied;
use crate::network::Node;
use crate::progress::Progress;
use crate::score::Costs;
use crate::split::CandidateSet;
use crate::top::{Entry, TopK};

/// With `screen`, a pair is scored in full only if a rough score puts it near the best so far.
pub(super) fn best(
    applied: &Applied,
    candidates: &CandidateSet,
    count: usize,
    screen: bool,
    progress: &Progress,
) -> Result<Vec<Entry>> {
    let graph = &candidates.graph;
    let is_source = |&x: &Node| candidates.allows(x) && !graph.targets(x).is_empty();
    let sources: Vec<Node> = graph.all_nodes().filter(is_source).collect();
    let work = |&x: &Node| {
        if screen {
            applied.setup_work(x)
        } else {
            applied.work(x)
        }
    };
    check_work(sources.iter().map(work).sum())?;

    let mut top_k = TopK::new(count);
    for (done, block) in sources.chunks(LANES).enumerate() {
        progress.report(done * LANES, sources.len())?;
        applied.features.prepare(block);
        for &x in block {
            let threshold = if screen { top_k.floor } else { 0.0 };
            for (y, score) in applied.above(x, &candidates.list(x, graph.targets(x)), threshold) {
                top_k.offer((x, y), score);
            }
        }
    }
    Ok(top_k.into_sorted())
}
