//! Rules with a constant: "nodes that have this relation to c also have the asked relation to y".

use super::memo::Memo;
use super::mining::Record;
use super::multigraph::{Group, Multigraph, Relation};
use super::settings::{CONCLUSIONS, CONSTANT_BUDGET};
use crate::network::Node;
use std::rc::Rc;

/// A `y`, and the confidence of the rule that leads to it.
#[derive(Clone, Copy)]
pub(super) struct Conclusion {
    pub node: Node,
    pub confidence: f32,
}

pub(super) struct ConstantRules(Memo<Conclusion>);

/// Counted on members at equal distances, as many as the budget allows.
#[inline(never)]
fn conclusions(graph: &Multigraph, premise: Group, relation: Relation) -> Vec<Conclusion> {
    let members = graph.members(premise);
    let usual = graph
        .edges_by(relation)
        .div_ceil(graph.holders(relation).len().max(1));
    let stride = (members.len() * (1 + usual)).div_ceil(CONSTANT_BUDGET);
    let mut answers: Vec<Node> = Vec::new();
    let mut pairs = 0;
    for &z in members.iter().step_by(stride) {
        let own = graph.answers(z, relation);
        if (1..=CONSTANT_BUDGET).contains(&own.len()) {
            pairs += 1;
            answers.extend(own);
        }
    }
    answers.sort_unstable();
    // Keys that put the most hits first.
    let key = |same: &[Node]| u64::from(!(same.len() as u32)) << 32 | u64::from(same[0]);
    let mut keys: Vec<u64> = answers.chunk_by(|a, b| a == b).map(key).collect();
    keys.sort_unstable();
    let conclusion = |&key: &u64| Conclusion {
        node: key as Node,
        confidence: Record {
            pairs,
            hits: !((key >> 32) as u32),
        }
        .confidence(),
    };
    keys.iter().take(CONCLUSIONS).map(conclusion).collect()
}

impl ConstantRules {
    pub fn new() -> Self {
        Self(Memo::new())
    }

    /// The best conclusions for a node that is a member of the group `premise`.
    pub fn conclusions(
        &self,
        graph: &Multigraph,
        premise: Group,
        relation: Relation,
    ) -> Rc<[Conclusion]> {
        let key = u64::from(premise) << Relation::BITS | u64::from(relation);
        self.0.get(key, || conclusions(graph, premise, relation))
    }
}
