//! What can stand at each end of a type. Kinds of node are not declared: a node's relations stand for its kind.

use super::memo::Memo;
use super::multigraph::{Multigraph, Relation};
use std::rc::Rc;

pub(super) struct Kinds(Memo<f32>);

impl Kinds {
    pub fn new() -> Self {
        Self(Memo::new())
    }

    /// By relation: the share of the nodes with that relation that also have the given one.
    pub fn shares(&self, graph: &Multigraph, relation: Relation) -> Rc<[f32]> {
        self.0.get(relation.into(), || {
            let mut shares = vec![0.0; graph.relation_count()];
            for &x in graph.holders(relation) {
                for &other in graph.relations_of(x) {
                    shares[usize::from(other)] += 1.0;
                }
            }
            for (other, share) in (0..).zip(&mut shares) {
                *share /= graph.holders(other).len() as f32 + 1.0;
            }
            shares
        })
    }
}
