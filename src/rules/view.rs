//! The evidence of all types, as the view of one type asks for it.

use super::evidence::{Depth, Evidence, Query};
use super::multigraph::{Multigraph, Relation};
use super::support::Support;
use crate::network::{LinkType, Node, Side};
use crate::top::TopK;
use std::rc::Rc;

#[derive(Clone)]
pub(crate) struct TypeView {
    pub evidence: Rc<Evidence>,
    pub link_type: LinkType,
    /// Whether the view's links run against those of the network, so that their targets ask.
    pub is_turned: bool,
}

impl TypeView {
    /// What a node asks. In a bipartite network, its side says from which end.
    pub fn query(&self, node: Node) -> Query {
        let is_target = !self.evidence.graph.side(Side::Source).contains(&node);
        let relation =
            Multigraph::forwards(self.link_type) + Relation::from(self.is_turned || is_target);
        Query { node, relation }
    }

    /// Roughly how many steps it takes to gather the evidence for one node.
    pub fn work(&self, x: Node) -> f64 {
        const STEPS_PER_EDGE: f64 = 1_000.0;
        const MOST_STEPS: f64 = 100_000.0;
        (STEPS_PER_EDGE * self.evidence.multigraph.degree(x) as f64).min(MOST_STEPS)
    }

    /// About `count` nodes that are worth a closer look as answers of `x`, among those for which `is_candidate` holds:
    /// the most promising, the best by path rules alone, and the type's most popular ends. Ascending.
    pub fn nominees(
        &self,
        x: Node,
        depth: Depth,
        count: usize,
        is_candidate: &dyn Fn(Node) -> bool,
    ) -> Vec<Node> {
        let query = self.query(x);
        let supported = self.evidence.supported(query, depth);
        let by_paths = |support: &Support| support.paths_by_steps.iter().sum::<f32>();
        let measures = [
            (Support::promise as fn(&Support) -> f32, count),
            (by_paths, count / 4),
        ];
        let mut nominees = Vec::new();
        for (measure, count) in measures {
            let mut best = TopK::new(count);
            for (y, support) in supported.iter() {
                let value = f64::from(measure(support));
                if value >= best.floor && is_candidate(*y) {
                    best.offer((x, *y), value);
                }
            }
            nominees.extend(best.pairs().map(|(_, y)| y));
        }
        let popular = self.evidence.popular_answers(query.relation);
        nominees.extend(popular.iter().copied().filter(|&y| is_candidate(y)).take(
            if depth == Depth::ShortRules {
                count / 8
            } else {
                count / 2
            },
        ));
        nominees.sort_unstable();
        nominees.dedup();
        nominees
    }
}
