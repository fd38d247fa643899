//! SimRank, the one method that holds n × n numbers, and so has a size limit.

use crate::error::Result;
use crate::network::Graph;
use crate::progress::Progress;

pub(crate) const MOST_NODES: usize = 2_000;
/// Three matrices of floats are alive while one is made from another.
pub(crate) const BYTES_PER_PAIR: f64 = 24.0;
/// The rounds end when no similarity changes by this much.
const TOLERANCE: f64 = 1e-6;

/// Row y of the result is the mean of `matrix`'s rows at y's predecessors, transposed.
fn averaged_and_transposed(graph: &Graph, matrix: &[f64]) -> Vec<f64> {
    let n = graph.nodes;
    let mut result = vec![0.0; n * n];
    let mut sums = vec![0.0; n];
    for y in graph.all_nodes() {
        let sources = &graph.predecessors()[y];
        sums.fill(0.0);
        for &z in sources {
            for (sum, value) in sums.iter_mut().zip(&matrix[z as usize * n..][..n]) {
                *sum += value;
            }
        }
        let share = 1.0 / sources.len().max(1) as f64;
        for (row, sum) in result.chunks_exact_mut(n).zip(&sums) {
            row[y as usize] = sum * share;
        }
    }
    result
}

/// Makes every node wholly like itself.
fn reset_diagonal(matrix: &mut [f64], n: usize) {
    for x in 0..n {
        matrix[x * n + x] = 1.0;
    }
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
    reset_diagonal(&mut matrix, n);
    for round in 0..rounds {
        progress.report(round, rounds)?;
        let mut next = averaged_and_transposed(graph, &averaged_and_transposed(graph, &matrix));
        for value in &mut next {
            *value *= decay;
        }
        reset_diagonal(&mut next, n);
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

#[test]
fn the_ends_of_a_path_are_alike_through_its_middle() {
    let path = Graph::of(&[(0, 1), (1, 2)]);
    let matrix = similarities(&path, 0.8, &Progress::default()).unwrap();
    assert_eq!(matrix[..3], [1.0, 0.0, 0.8]);
}
