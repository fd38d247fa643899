//! SimRank, the one method that holds n × n numbers, and so has a size limit.

use crate::error::Result;
use crate::network::Graph;
use crate::progress::Progress;

pub(crate) const MOST_NODES: usize = 2_000;
/// Three matrices of floats are alive while one is made from another.
pub(crate) const BYTES_PER_PAIR: f64 = 24.0;
const TOLERANCE: f64 = 1e-6;

/// Row y of the result is the mean of `matrix`'s rows at y's predecessors, transposed.
fn averaged_and_transposed(graph: &Graph, matrix: &[f64]) -> Vec<f64> {
    let n = graph.nodes;
    let (mut result, mut sum) = (vec![0.0; n * n], vec![0.0; n]);
    for y in graph.all_nodes() {
        let sources = &graph.predecessors()[y];
        sum.fill(0.0);
        for &z in sources {
            sum.iter_mut()
                .zip(&matrix[z as usize * n..][..n])
                .for_each(|(sum, value)| *sum += value);
        }
        let share = 1.0 / sources.len().max(1) as f64;
        result
            .iter_mut()
            .skip(y as usize)
            .step_by(n)
            .zip(&sum)
            .for_each(|(cell, sum)| *cell = sum * share);
    }
    result
}

/// The similarity of every pair, row after row.
pub(crate) fn similarities(graph: &Graph, decay: f64, progress: &Progress) -> Result<Vec<f64>> {
    let n = graph.nodes;
    if n > MOST_NODES {
        fail!(
            LimitExceeded,
            "SimRank takes at most {MOST_NODES} nodes, and this network has {n}. Use \"pagerank\" or \"katz\"."
        );
    }
    let rounds = (libm::log(TOLERANCE) / libm::log(decay)).ceil() as usize;
    let mut matrix = vec![0.0; n * n];
    matrix.iter_mut().step_by(n + 1).for_each(|own| *own = 1.0);
    for round in 0..rounds {
        progress.report(round, rounds)?;
        let mut next = averaged_and_transposed(graph, &averaged_and_transposed(graph, &matrix));
        next.iter_mut().for_each(|value| *value *= decay);
        next.iter_mut().step_by(n + 1).for_each(|own| *own = 1.0);
        let settled = next
            .iter()
            .zip(&matrix)
            .all(|(after, before)| (after - before).abs() < TOLERANCE);
        matrix = next;
        if settled {
            break;
        }
    }
    Ok(matrix)
}
