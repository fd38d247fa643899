//! Communities by the Louvain method (Blondel, Guillaume, Lambiotte and Lefebvre 2008).

use super::{Graph, Node, Rows};
use crate::random::Rng;
use rand::seq::SliceRandom;

const MOST_PASSES: usize = 30;

/// A move must gain more than rounding could, or nodes might swap back and forth.
const LEAST_GAIN: f64 = 1e-12;

/// Moves nodes to the neighbouring community that raises modularity most, until none does.
/// Returns each node's community. `links` holds each node's `(neighbour, weight)`.
fn settle(links: &Rows<(Node, f64)>, rng: &mut Rng) -> Vec<Node> {
    let mut community: Vec<Node> = (0..links.rows() as Node).collect();
    let strength_of = |&x: &Node| links[x].iter().map(|&(_, weight)| weight).sum();
    let strengths: Vec<f64> = community.iter().map(strength_of).collect();
    let total = strengths.iter().sum::<f64>().max(1.0);
    // By community: its members' strengths, and the weight of its links to the node in hand.
    let mut volumes = strengths.clone();
    let mut pull = vec![0.0; links.rows()];
    let mut order = community.clone();
    order.shuffle(rng);
    for _ in 0..MOST_PASSES {
        let before = community.clone();
        for &x in &order {
            let own = community[x as usize] as usize;
            let strength = strengths[x as usize];
            let around = links[x]
                .iter()
                .filter(|&&(y, _)| y != x)
                .map(|&(y, weight)| (community[y as usize] as usize, weight));
            for (other, weight) in around.clone() {
                pull[other] += weight;
            }
            volumes[own] -= strength;
            let gain = |to: usize| pull[to] - volumes[to] * strength / total;
            let mut best = own;
            for (other, _) in around.clone() {
                if gain(other) > gain(best) + LEAST_GAIN {
                    best = other;
                }
            }
            for (other, _) in around {
                pull[other] = 0.0;
            }
            volumes[best] += strength;
            community[x as usize] = best as Node;
        }
        if community == before {
            break;
        }
    }
    community
}

/// Numbers the communities from 0 in order of appearance, and returns their count.
fn renumber(community: &mut [Node]) -> usize {
    let mut numbers = vec![Node::MAX; community.len()];
    let mut count = 0;
    for own in community {
        let number = &mut numbers[*own as usize];
        if *number == Node::MAX {
            *number = count;
            count += 1;
        }
        *own = *number;
    }
    count as usize
}

/// Each node's community. Direction and weights are ignored.
pub(crate) fn louvain(graph: &Graph, rng: &mut Rng) -> Vec<Node> {
    let mut assigned: Vec<Node> = graph.all_nodes().collect();
    let mut count = graph.nodes;
    loop {
        let ends = graph
            .all_nodes()
            .flat_map(|x| graph.neighbours()[x].iter().map(move |&y| (x, y)));
        let links = Rows::group(
            count,
            ends.map(|(x, y)| (assigned[x as usize], (assigned[y as usize], 1.0))),
        );
        let mut merged = settle(&links, rng);
        let fewer = renumber(&mut merged);
        for own in &mut assigned {
            *own = merged[*own as usize];
        }
        if fewer == count {
            return assigned;
        }
        count = fewer;
    }
}

#[test]
fn two_triangles_with_a_bridge_are_two_communities() {
    let graph = Graph::of(&[(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]);
    let found = louvain(&graph, &mut crate::random::stream(1, "test"));
    assert_eq!(found, [0, 0, 0, 1, 1, 1]);
}
