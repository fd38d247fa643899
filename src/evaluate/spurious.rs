//! Scores each existing link as if it were missing.

use crate::error::Result;
use crate::limits;
use crate::method::{Context, Method, Setting, hide_in_turn};
use crate::network::Pair;
use crate::progress::Progress;
use crate::score::top::check_work;

/// Steps to rebuild one event of a graph, with its scorer.
const REBUILD_WORK: f64 = 100.0;
/// Learned methods are trained again for each part, so they get few.
const FEWEST_PARTS: usize = 10;

/// One score a link, in the order of the graph's links.
///
/// The neighbourhood indices know their score without a link. Other methods are rebuilt without it:
/// one link at a time if that is affordable, else along with a random part of the others.
pub(crate) fn scores(
    context: &Context,
    method: &Method,
    seed: u32,
    progress: &Progress,
) -> Result<Vec<f64>> {
    let (graph, setting) = (
        &context.graph,
        Setting {
            seed,
            forecast: false,
            repeats: false,
            missing: crate::method::USUAL_MISSING,
        },
    );
    let mut parts = FEWEST_PARTS;
    if !method.is_learned() {
        let scorer = context.scorer(method, setting, &Progress::default())?;
        let direct: Option<Vec<f64>> = graph
            .links()
            .iter()
            .map(|&pair| scorer.signal.without_link(pair))
            .collect();
        if let Some(scores) = direct {
            return Ok(scores);
        }
        check_work(
            graph
                .links()
                .iter()
                .map(|pair| scorer.signal.setup_work(pair.0))
                .sum::<f64>()
                .min(scorer.total_work() * parts as f64),
        )?;
        let each = REBUILD_WORK * (graph.event_count() + graph.nodes) as f64 + scorer.total_work();
        parts = parts.max((limits::EXACT_WORK / each) as usize);
    }
    let parts = parts.min(graph.links().len());
    let mut scores = vec![0.0; graph.links().len()];
    for (part, (rest, hidden)) in hide_in_turn(graph, parts, seed).enumerate() {
        let progress = progress.step(part, parts);
        let scorer =
            context
                .sibling(rest.into())
                .scorer(method, setting, &progress.between(0.0, 0.8))?;
        let place = |pair: &Pair| graph.links().partition_point(|link| link < pair);
        hidden
            .iter()
            .zip(scorer.pairs(&hidden, &progress.between(0.8, 1.0))?)
            .for_each(|(pair, score)| scores[place(pair)] = score);
    }
    Ok(scores)
}
