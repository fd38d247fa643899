//! Communities by the Louvain method (Blondel, Guillaume, Lambiotte and Lefebvre 2008).

use super::{Graph, Node, Rows};
use crate::random::Rng;
use rand::seq::SliceRandom;

const MOST_PASSES: usize = 30;

/// Moves nodes to the neighbouring community that raises modularity most, until none does.
/// Returns the communities, numbered from 0, and their count.
fn settle(links: &Rows<(Node, f64)>, rng: &mut Rng) -> (Vec<Node>, usize) {
    let mut community: Vec<Node> = (0..links.rows() as Node).collect();
    let strengths: Vec<f64> = community
        .iter()
        .map(|&x| links[x].iter().map(|link| link.1).sum())
        .collect();
    let (total, mut volumes) = (strengths.iter().sum::<f64>().max(1.0), strengths.clone());
    let (mut order, mut pull) = (community.clone(), vec![0.0; links.rows()]);
    order.shuffle(rng);
    for _ in 0..MOST_PASSES {
        let before = community.clone();
        for &x in &order {
            let (own, strength) = (community[x as usize] as usize, strengths[x as usize]);
            let around = || {
                links[x]
                    .iter()
                    .filter(|link| link.0 != x)
                    .map(|&(y, weight)| (community[y as usize] as usize, weight))
            };
            around().for_each(|(other, weight)| pull[other] += weight);
            volumes[own] -= strength;
            let gain = |to: usize| pull[to] - volumes[to] * strength / total;
            let best = around().fold(own, |best, (other, _)| {
                if gain(other) > gain(best) + 1e-12 {
                    other
                } else {
                    best
                }
            });
            around().for_each(|(other, _)| pull[other] = 0.0);
            volumes[best] += strength;
            community[x as usize] = best as Node;
        }
        if community == before {
            break;
        }
    }
    let (mut numbers, mut count) = (vec![Node::MAX; links.rows()], 0);
    for own in &mut community {
        if numbers[*own as usize] == Node::MAX {
            (numbers[*own as usize], count) = (count, count + 1);
        }
        *own = numbers[*own as usize];
    }
    (community, count as usize)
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
        let (merged, fewer) = settle(&links, rng);
        assigned
            .iter_mut()
            .for_each(|own| *own = merged[*own as usize]);
        if fewer == count {
            return assigned;
        }
        count = fewer;
    }
}
