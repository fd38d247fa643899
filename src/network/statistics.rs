//! Descriptive statistics: Tables 4 and 5 and Fig. 3 of the synchrony paper. Direction is ignored.

use super::{Graph, Node, clustering, components};
use crate::error::Result;
use crate::limits;
use crate::progress::Progress;
use serde::Serialize;

/// The shape of a network.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Statistics {
    pub average_degree: f64,
    /// Events per node, counting each event at both ends.
    pub average_weighted_degree: f64,
    pub max_degree: usize,
    /// Links as a share of the pairs that could be links.
    pub density: f64,
    /// Mean clustering coefficient over nodes of degree 2 or more.
    pub clustering: f64,
    /// Mean clustering coefficient over all nodes.
    pub clustering_all_nodes: f64,
    pub components: usize,
    /// The longest shortest path. Only with `paths: true`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diameter: Option<u32>,
    /// The mean distance between connected nodes. Only with `paths: true`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub average_path_length: Option<f64>,
}

/// A ratio whose value is 0 when the denominator is.
#[inline]
pub(crate) fn ratio(numerator: f64, denominator: f64) -> f64 {
    if denominator == 0.0 {
        0.0
    } else {
        numerator / denominator
    }
}

const UNREACHED: u32 = u32::MAX;

/// Breadth-first search with scratch space that is reused from one start to the next.
pub(crate) struct Search {
    /// Hops from the last start; `u32::MAX` where not reached.
    pub distances: Vec<u32>,
    /// The nodes reached, nearest first.
    pub reached: Vec<Node>,
}

impl Search {
    pub fn new(nodes: usize) -> Self {
        Self {
            distances: vec![UNREACHED; nodes],
            reached: Vec::new(),
        }
    }

    /// Reaches every node within `hops` of a start.
    pub fn run(&mut self, adjacency: &super::Adjacency, starts: &[Node], hops: u32) {
        for x in self.reached.drain(..) {
            self.distances[x as usize] = UNREACHED;
        }
        for &x in starts {
            self.distances[x as usize] = 0;
        }
        self.reached.extend(starts);
        let mut next = 0;
        while let Some(&x) = self.reached.get(next) {
            if self.distances[x as usize] >= hops {
                break;
            }
            for &y in &adjacency[x] {
                if self.distances[y as usize] == UNREACHED {
                    self.distances[y as usize] = self.distances[x as usize] + 1;
                    self.reached.push(y);
                }
            }
            next += 1;
        }
    }
}

/// Of the shortest paths between connected nodes.
#[derive(Clone, Copy)]
struct PathLengths {
    longest: u32,
    mean: f64,
}

/// Each start of a search is one bit of a word.
const STARTS_AT_ONCE: usize = u64::BITS as usize;

/// How many pairs of a start and another node are one hop apart, two hops, and so on.
#[inline(never)]
fn pairs_by_distance(graph: &Graph, starts: std::ops::Range<usize>) -> Vec<f64> {
    // By node: the starts that have reached it, and those that reach it in this step.
    let mut seen = vec![0u64; graph.nodes];
    let mut arriving = vec![0u64; graph.nodes];
    let mut frontier = Vec::new();
    for (bit, x) in starts.enumerate() {
        seen[x] = 1 << bit;
        frontier.push((x as Node, seen[x]));
    }
    let mut counts = Vec::new();
    let mut reached: Vec<Node> = Vec::new();
    loop {
        for (x, walkers) in frontier.drain(..) {
            for &y in &graph.neighbours()[x] {
                let new = walkers & !seen[y as usize];
                if new != 0 && arriving[y as usize] == 0 {
                    reached.push(y);
                }
                arriving[y as usize] |= new;
            }
        }
        if reached.is_empty() {
            return counts;
        }
        let mut count = 0.0;
        for y in reached.drain(..) {
            let new = std::mem::take(&mut arriving[y as usize]);
            seen[y as usize] |= new;
            count += f64::from(new.count_ones());
            frontier.push((y, new));
        }
        counts.push(count);
    }
}

fn path_lengths(graph: &Graph, progress: &Progress) -> Result<PathLengths> {
    if graph.nodes as f64 * graph.neighbours().items().len() as f64 > limits::WORK {
        fail!(
            LimitExceeded,
            "This network is too large to measure every shortest path. Leave out paths: true."
        );
    }
    let mut longest = 0;
    let mut total = 0.0;
    let mut pairs = 0.0;
    for first in (0..graph.nodes).step_by(STARTS_AT_ONCE) {
        progress.report(first, graph.nodes)?;
        let starts = first..(first + STARTS_AT_ONCE).min(graph.nodes);
        for (hops, count) in (1..).zip(pairs_by_distance(graph, starts)) {
            longest = longest.max(hops);
            total += f64::from(hops) * count;
            pairs += count;
        }
    }
    Ok(PathLengths {
        longest,
        mean: ratio(total, pairs),
    })
}

pub(crate) fn describe(graph: &Graph, paths: bool, progress: &Progress) -> Result<Statistics> {
    let paths = paths.then(|| path_lengths(graph, progress)).transpose()?;
    let n = graph.nodes as f64;
    let clustered: f64 = clustering::of_all(graph).iter().sum();
    let degrees = graph.all_nodes().map(|x| graph.degree(x));
    let can_cluster = degrees.clone().filter(|&degree| degree >= 2).count();
    let component = components(graph);
    let first_nodes = graph.all_nodes().filter(|&x| component[x as usize] == x);
    Ok(Statistics {
        average_degree: ratio(graph.neighbours().items().len() as f64, n),
        average_weighted_degree: ratio(2.0 * graph.event_count() as f64, n),
        max_degree: degrees.max().unwrap_or(0),
        density: ratio(graph.links().len() as f64, graph.pair_count() as f64),
        clustering: ratio(clustered, can_cluster as f64),
        clustering_all_nodes: ratio(clustered, n),
        components: first_nodes.count(),
        diameter: paths.map(|paths| paths.longest),
        average_path_length: paths.map(|paths| paths.mean),
    })
}

#[test]
fn a_triangle_with_a_tail_and_a_link_apart() {
    let graph = Graph::of(&[(0, 1), (0, 2), (1, 2), (2, 3), (4, 5)]);
    assert_eq!(
        clustering::of_all(&graph),
        [1.0, 1.0, 1.0 / 3.0, 0.0, 0.0, 0.0]
    );
    let statistics = describe(&graph, true, &Progress::default()).unwrap();
    assert_eq!(statistics.components, 2);
    assert_eq!(statistics.diameter, Some(2));
    assert_eq!(statistics.average_path_length, Some(9.0 / 7.0));
}
