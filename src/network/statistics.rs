//! Descriptive statistics: Tables 4 and 5 and Fig. 3 of the synchrony paper. Direction is ignored.

use super::search::{STARTS_AT_ONCE, pairs_by_distance};
use super::{Graph, clustering, components, ratio};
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

/// Of the shortest paths between connected nodes.
#[derive(Clone, Copy)]
struct PathLengths {
    longest: u32,
    mean: f64,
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
