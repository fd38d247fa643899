//! Deals a graph's links into equal hands, so that each link is hidden exactly once.

use super::{Fold, Isolated};
use crate::network::{Graph, Node};
use crate::random::Rng;
use rand::seq::SliceRandom;

pub(crate) struct Deal<'a> {
    graph: &'a Graph,
    /// By link.
    hands: Vec<u32>,
}

impl<'a> Deal<'a> {
    pub fn new(graph: &'a Graph, hands: usize, rng: &mut Rng) -> Self {
        let mut hands = graph.per_link(|link| (link % hands) as u32);
        hands.shuffle(rng);
        Self { graph, hands }
    }

    pub fn hide(&self, hand: usize, isolated: Isolated) -> Fold {
        self.hide_with_nodes(hand, isolated, |_| false)
    }

    /// Hides a hand, and every link of the nodes for which `is_newcomer` holds.
    pub fn hide_with_nodes(
        &self,
        hand: usize,
        isolated: Isolated,
        is_newcomer: impl Fn(Node) -> bool,
    ) -> Fold {
        let mut hidden = Vec::new();
        for (&link, &own) in self.graph.links().iter().zip(&self.hands) {
            if own as usize == hand || is_newcomer(link.0) || is_newcomer(link.1) {
                hidden.push(link);
            }
        }
        Fold::without(self.graph, &hidden, isolated)
    }
}

#[test]
fn each_link_is_hidden_once() {
    let graph = Graph::of(&[(0, 1), (1, 2), (2, 3), (0, 3), (0, 2)]);
    let deal = Deal::new(&graph, 3, &mut crate::random::stream(1, "test"));
    let mut hidden: Vec<_> = (0..3)
        .flat_map(|hand| deal.hide(hand, Isolated::Keep).hidden)
        .collect();
    hidden.sort_unstable();
    assert_eq!(hidden, graph.links());
}
