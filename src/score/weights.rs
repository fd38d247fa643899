//! An amount on each link, as weighted indices use it.

use crate::network::Graph;

pub(crate) struct Weights {
    pub per_link: Vec<f64>,
    /// Each node's total, in and out.
    pub strengths: Vec<f64>,
}

/// For each node, the total of `amount(link)` over its links, in and out.
#[inline(always)]
pub(crate) fn totals(graph: &Graph, amount: impl Fn(usize) -> f64) -> Vec<f64> {
    let mut totals = vec![0.0; graph.nodes];
    for (link, &(x, y)) in graph.links().iter().enumerate() {
        let amount = amount(link);
        totals[x as usize] += amount;
        totals[y as usize] += amount;
    }
    totals
}

impl Weights {
    pub fn new(graph: &Graph, per_link: Vec<f64>) -> Self {
        Self {
            strengths: totals(graph, |link| per_link[link]),
            per_link,
        }
    }

    /// The heaviest link out of each node.
    pub fn heaviest(&self, graph: &Graph) -> Vec<f64> {
        graph.per_node(|z| {
            let [links, _] = graph.links_of(z);
            let own = links.iter().map(|&link| self.per_link[link as usize]);
            own.fold(0.0, f64::max)
        })
    }
}

/// Each node's kx (as a source) and ky (as a target): degrees, or strengths if weighted.
pub(crate) fn sizes(graph: &Graph, weights: Option<&Weights>) -> [Vec<f64>; 2] {
    let Some(weights) = weights else {
        let lists = [graph.successors(), graph.predecessors()];
        return lists.map(|lists| graph.per_node(|x| lists.size(x) as f64));
    };
    if !graph.is_directed() {
        return [weights.strengths.clone(), weights.strengths.clone()];
    }
    let mut sizes = [vec![0.0; graph.nodes], vec![0.0; graph.nodes]];
    for (&(x, y), weight) in graph.links().iter().zip(&weights.per_link) {
        sizes[0][x as usize] += weight;
        sizes[1][y as usize] += weight;
    }
    sizes
}
