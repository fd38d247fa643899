//! k-fold cross-validation: a graph's links are split into equal folds, and each is hidden once.

use super::{Fold, Isolated};
use crate::network::{Graph, Node};
use crate::random::Rng;
use rand::seq::SliceRandom;

pub(crate) struct KFold<'a> {
    graph: &'a Graph,
    /// The fold of each link.
    folds: Vec<u32>,
}

impl<'a> KFold<'a> {
    pub fn new(graph: &'a Graph, folds: usize, rng: &mut Rng) -> Self {
        let mut folds = graph.per_link(|link| (link % folds) as u32);
        folds.shuffle(rng);
        Self { graph, folds }
    }

    pub fn hide(&self, fold_number: usize, isolated: Isolated) -> Fold {
        self.hide_with_nodes(fold_number, isolated, |_| false)
    }

    /// Hides a fold, and every link of the nodes for which `is_newcomer` holds.
    pub fn hide_with_nodes(
        &self,
        fold_number: usize,
        isolated: Isolated,
        is_newcomer: impl Fn(Node) -> bool,
    ) -> Fold {
        let mut hidden = Vec::new();
        for (&link, &own) in self.graph.links().iter().zip(&self.folds) {
            if own as usize == fold_number || is_newcomer(link.0) || is_newcomer(link.1) {
                hidden.push(link);
            }
        }
        Fold::without(self.graph, &hidden, isolated)
    }
}

#[test]
fn each_link_is_hidden_once() {
    let graph = Graph::of(&[(0, 1), (1, 2), (2, 3), (0, 3), (0, 2)]);
    let k_fold = KFold::new(&graph, 3, &mut crate::random::stream(1, "test"));
    let mut hidden: Vec<_> = (0..3)
        .flat_map(|fold_number| k_fold.hide(fold_number, Isolated::Keep).hidden)
        .collect();
    hidden.sort_unstable();
    assert_eq!(hidden, graph.links());
}
