//! Clustering coefficients: the share of a node's pairs of neighbours that are linked. Direction is ignored.

use super::ratio;
use super::{Graph, Node, Rows};

fn coefficient(graph: &Graph, x: Node, triangles: u32) -> f64 {
    let degree = graph.degree(x) as f64;
    ratio(f64::from(triangles), degree * (degree - 1.0) / 2.0)
}

/// Counts the triangles whose corner of smallest degree is `x`, at all three corners.
#[inline(never)]
fn count_from(x: Node, upward: &Rows<Node>, marked: &mut [u8], triangles: &mut [u32]) {
    let marked = &mut marked[..triangles.len()];
    for &y in &upward[x] {
        marked[y as usize] = 1;
    }
    for &y in &upward[x] {
        let mut closed = 0;
        for &z in &upward[y] {
            triangles[z as usize] += u32::from(marked[z as usize]);
            closed += u32::from(marked[z as usize]);
        }
        triangles[x as usize] += closed;
        triangles[y as usize] += closed;
    }
    for &y in &upward[x] {
        marked[y as usize] = 0;
    }
}

/// Of every node, in O(m^1.5).
pub(crate) fn of_all(graph: &Graph) -> Vec<f64> {
    let ranks = graph.per_node(|x| (graph.degree(x) as u64) << 32 | u64::from(x));
    let mut upward = Rows::with_capacity(graph.nodes, graph.links().len());
    for x in graph.all_nodes() {
        let neighbours = graph.neighbours()[x].iter().copied();
        upward.push_row(neighbours.filter(|&y| ranks[x as usize] < ranks[y as usize]));
    }
    let mut triangles = vec![0; graph.nodes];
    let mut marked = vec![0; graph.nodes];
    for x in graph.all_nodes() {
        count_from(x, &upward, &mut marked, &mut triangles);
    }
    graph.per_node(|x| coefficient(graph, x, triangles[x as usize]))
}

/// What [`of_some`] costs for one node, as a share of what [`of_all`] does.
pub(crate) fn share_of_work(graph: &Graph, x: Node) -> f64 {
    /// Both estimated from a profile, in steps along a list of neighbours.
    const STEPS_TO_FIND_A_LIST: usize = 60;
    const STEPS_PER_LINK_FOR_ALL: f64 = 150.0;
    let steps = |&z: &Node| (STEPS_TO_FIND_A_LIST + graph.degree(z)) as f64;
    let steps: f64 = graph.neighbours()[x].iter().map(steps).sum();
    ratio(steps, STEPS_PER_LINK_FOR_ALL * graph.links().len() as f64)
}

/// Of a few nodes, by going through their neighbours' neighbours.
pub(crate) fn of_some(graph: &Graph, nodes: &[Node]) -> Vec<f64> {
    const BITS: usize = u32::BITS as usize;
    let neighbours = graph.neighbours();
    let mut marks = vec![0u32; graph.nodes.div_ceil(BITS)];
    let of_one = |&x: &Node| {
        // Each link among the neighbours is counted at its later end, when the other is marked.
        let mut triangles = 0;
        for &y in &neighbours[x] {
            for &z in neighbours[y].iter().take_while(|&&z| z < y) {
                triangles += marks[z as usize / BITS] >> (z as usize % BITS) & 1;
            }
            marks[y as usize / BITS] |= 1 << (y as usize % BITS);
        }
        for &y in &neighbours[x] {
            marks[y as usize / BITS] = 0;
        }
        coefficient(graph, x, triangles)
    };
    nodes.iter().map(of_one).collect()
}

#[test]
fn both_routes_count_the_same_triangles() {
    let graph = Graph::of(&[(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (1, 4), (1, 3)]);
    let wanted = [1.0, 0.5, 2.0 / 3.0, 2.0 / 3.0, 1.0];
    assert_eq!(of_all(&graph), wanted);
    assert_eq!(of_some(&graph, &[0, 1, 2, 3, 4]), wanted);
}
