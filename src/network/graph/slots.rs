//! Which link each entry of a node's list of neighbours is, so that values are kept once a link.

use crate::network::{Graph, Node, Rows};

#[derive(Clone)]
pub(in crate::network) struct SlotLinks {
    outward: Vec<u32>,
    /// Empty without direction.
    inward: Vec<u32>,
}

impl SlotLinks {
    #[inline(never)]
    fn of(graph: &Graph) -> Self {
        if graph.is_directed() {
            let numbered = graph.links().iter().zip(0..);
            let by_target = numbered.map(|(&(_, y), link)| (y, link));
            return Self {
                outward: graph.per_link(|link| link as u32),
                inward: Rows::group(graph.nodes, by_target).into_items(),
            };
        }
        let starts = graph.successors().starts();
        Self {
            outward: Rows::lay_out(starts, graph.links(), |link, _| link),
            inward: Vec::new(),
        }
    }
}

impl Graph {
    fn slot_links(&self) -> &SlotLinks {
        self.slot_links.get_or_init(|| SlotLinks::of(self))
    }

    /// For each of the items of [`Self::successors`], its place in [`Self::links`].
    pub fn successor_links(&self) -> &[u32] {
        &self.slot_links().outward
    }

    /// The same for [`Self::predecessors`].
    pub fn predecessor_links(&self) -> &[u32] {
        if self.is_directed() {
            &self.slot_links().inward
        } else {
            self.successor_links()
        }
    }

    /// The links that leave a node, and the others that it has.
    pub fn links_of(&self, x: Node) -> [&[u32]; 2] {
        let inward = &self.slot_links().inward;
        [
            &self.successor_links()[self.successors().span(x)],
            inward.get(self.predecessors().span(x)).unwrap_or_default(),
        ]
    }
}

#[test]
fn a_link_is_found_from_both_ends() {
    let graph = Graph::of(&[(0, 1), (0, 2), (1, 2), (2, 3)]);
    assert_eq!(graph.links_of(2), [&[1, 2, 3][..], &[]]);
    assert_eq!(graph.reversed().links_of(3), [&[7], &[6]]);
}
