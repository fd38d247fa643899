//! One vector for each node, from the columns that have to do with the links.

use super::Profiles;
use crate::network::{Adjacency, Graph, Node, Pair, Rows, Side};
use crate::random::mix;
use crate::sort::Arrange;
use crate::vectors::{Vectors, add_scaled, dot, nearest};

/// The most telling columns are taken until their directions number this many.
const WIDEST: usize = 160;
/// A column counts as far as its likeness along links passes this many standard errors.
const STANDARD_ERRORS: f64 = 3.0;
/// That is measured at about this many nodes at most.
const MOST_NODES: usize = 20_000;
/// Each node is joined to this many nodes with like attributes, and measured against this many.
const LOOKALIKES: usize = 5;
const YARDSTICK: usize = 10;

/// Pairs that are linked, and pairs with a common neighbour. Each node is in few, so that they
/// are nearly independent.
fn related_pairs(graph: &Graph) -> [Vec<Pair>; 2] {
    let mut linked = Vec::new();
    let mut siblings = Vec::new();
    let some_neighbour = |x: Node, turn: u64| {
        let neighbours = &graph.neighbours()[x];
        let place = mix(u64::from(x) << 32 | turn) % neighbours.len().max(1) as u64;
        neighbours.get(place as usize).copied()
    };
    for x in graph.all_nodes().step_by(1 + graph.nodes / MOST_NODES) {
        let Some(z) = some_neighbour(x, 0) else {
            continue;
        };
        linked.push((x.min(z), x.max(z)));
        let sibling = some_neighbour(z, u64::from(x) + 1).filter(|&y| y != x);
        siblings.extend(sibling.map(|y| (x.min(y), x.max(y))));
    }
    [linked, siblings].map(|mut pairs| {
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    })
}

/// How far the mean cosine of some pairs is surely above 0, in units of its spread.
fn relevance(profiles: &Profiles, column: usize, pairs: &[Pair]) -> f64 {
    let cosine = |&(x, y): &Pair| {
        Some(f64::from(dot(
            profiles.direction(column, x)?,
            profiles.direction(column, y)?,
        )))
    };
    let cosines: Vec<f64> = pairs.iter().filter_map(cosine).collect();
    let count = cosines.len() as f64;
    let size = (cosines.iter().map(|cosine| cosine * cosine).sum::<f64>() / count).sqrt();
    let mean = cosines.iter().sum::<f64>() / count;
    // With no pair, or no direction, this is not a number, and `max` gives 0.
    (mean / size - STANDARD_ERRORS / count.sqrt()).max(0.0)
}

/// Unit vectors, of width 0 if no column has to do with the links.
pub(crate) fn space(graph: &Graph, profiles: &Profiles) -> Vectors {
    let related = related_pairs(graph);
    let mut columns: Vec<(usize, f64)> = Vec::new();
    for column in 0..profiles.column_count() {
        let [linked, siblings] = related
            .each_ref()
            .map(|pairs| relevance(profiles, column, pairs));
        columns.push((column, linked.max(siblings)));
    }
    columns.arrange_by(|a, b| b.1.total_cmp(&a.1));
    let mut width = 0;
    columns.retain(|&(column, weight)| {
        let is_taken = weight > 0.0 && width < WIDEST;
        width += usize::from(is_taken) * profiles.width_of(column);
        is_taken
    });

    let mut vectors = Vectors::zeros(graph.nodes, width);
    let mut start = 0;
    for (column, weight) in columns {
        let span = start..start + profiles.width_of(column);
        for x in graph.all_nodes() {
            if let Some(direction) = profiles.direction(column, x) {
                add_scaled(
                    &mut vectors.of_mut(x as usize)[span.clone()],
                    direction,
                    weight.sqrt() as f32,
                );
            }
        }
        start = span.end;
    }
    vectors.normalised()
}

/// Unit vectors after some steps of mixing with the neighbours', of which hubs count less.
/// `own_share` is 1 if a node counts as its own neighbour, and 0 if not.
pub(crate) fn smoothed(
    neighbours: &Adjacency,
    vectors: &Vectors,
    steps: usize,
    own_share: f32,
) -> Vectors {
    let scale = |x: Node| 1.0 / (neighbours.size(x) as f32 + 1.0).sqrt();
    let step = |from: &Vectors| {
        let mut sums = Vectors::zeros(from.count, from.width);
        for x in 0..from.count as Node {
            let sum = sums.of_mut(x as usize);
            add_scaled(sum, from.of(x as usize), own_share * scale(x) * scale(x));
            for &y in &neighbours[x] {
                add_scaled(sum, from.of(y as usize), scale(x) * scale(y));
            }
        }
        sums
    };
    let mut mixed = step(vectors);
    for _ in 1..steps {
        mixed = step(&mixed);
    }
    mixed.normalised()
}

/// The nodes on each node's own side whose attributes are most like its own.
pub(crate) struct Lookalikes {
    /// A node's neighbours, its few lookalikes, and those whose lookalike it is.
    pub joined: Adjacency,
    /// By node: the cosine with its tenth-nearest.
    pub yardsticks: Vec<f32>,
}

pub(crate) fn lookalikes(graph: &Graph, vectors: &Vectors) -> Lookalikes {
    let mut yardsticks = vec![0.0; graph.nodes];
    let mut pairs: Vec<Pair> = graph.links().to_vec();
    let sides = if graph.is_bipartite() {
        &[Side::Source, Side::Target][..]
    } else {
        &[Side::Source]
    };
    for &side in sides {
        let known = graph
            .side(side)
            .map(|x| x as usize)
            .filter(|&x| !vectors.is_zero(x));
        for (x, found) in (0..).zip(nearest(vectors, known.collect(), YARDSTICK)) {
            if let Some(last) = found.last() {
                yardsticks[x as usize] = last.1;
            }
            pairs.extend(found.iter().take(LOOKALIKES).map(|&(y, _)| (x, y)));
        }
    }
    pairs.extend(pairs.clone().into_iter().map(|(x, y)| (y, x)));
    pairs.sort_unstable();
    pairs.dedup();
    Lookalikes {
        joined: Rows::group(graph.nodes, pairs.iter().copied()),
        yardsticks,
    }
}
