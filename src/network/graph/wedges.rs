//! The two-step paths from one node to some others. Many sums over common neighbours share them.

use crate::network::{Graph, Node};
use std::cell::Ref;

/// A path x → z → y: its middle node, and the places of its two links in [`Graph::links`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Wedge {
    pub middle: Node,
    pub first: u32,
    pub second: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Wedges {
    source: Option<Node>,
    targets: Vec<Node>,
    /// Target after target, each with its middle nodes ascending. There may be spare ones at the end.
    paths: Vec<Wedge>,
    /// Where each target's paths end.
    ends: Vec<u32>,
    /// By node: 1 more than the place of the source's link to it, if there is one.
    places: Vec<u32>,
}

impl Wedges {
    /// Each target's paths.
    pub fn lists(&self) -> impl Iterator<Item = &[Wedge]> {
        let mut start = 0;
        self.ends
            .iter()
            .map(move |&end| &self.paths[std::mem::replace(&mut start, end as usize)..end as usize])
    }

    #[inline(never)]
    fn find(&mut self, graph: &Graph, x: Node, targets: &[Node]) {
        let (successors, predecessors) = (graph.successors(), graph.predecessors());
        self.places.resize(graph.nodes, 0);
        let [own_links, _] = graph.links_of(x);
        for (&z, &link) in successors[x].iter().zip(own_links) {
            self.places[z as usize] = link + 1;
        }
        let links = graph.predecessor_links();
        self.ends.clear();
        let mut count = 0;
        for &y in targets {
            let span = predecessors.span(y);
            if self.paths.len() < count + span.len() {
                self.paths.resize(count + span.len(), Wedge::default());
            }
            let (paths, places) = (&mut self.paths[..], &self.places[..]);
            for (&z, &second) in predecessors[y].iter().zip(&links[span]) {
                // Writing first and counting after avoids a branch that cannot be predicted.
                let place = places[z as usize];
                paths[count] = Wedge {
                    middle: z,
                    first: place.wrapping_sub(1),
                    second,
                };
                count += usize::from(place > 0);
            }
            self.ends.push(count as u32);
        }
        for &z in &successors[x] {
            self.places[z as usize] = 0;
        }
        self.source = Some(x);
        self.targets.clear();
        self.targets.extend(targets);
    }
}

impl Graph {
    /// The last answer is kept. `None` if finding them would take more than `budget()` steps.
    pub fn wedges(
        &self,
        x: Node,
        targets: &[Node],
        budget: impl FnOnce() -> f64,
    ) -> Option<Ref<'_, Wedges>> {
        let is_known = |known: &Wedges| known.source == Some(x) && known.targets == targets;
        if !is_known(&self.wedges.borrow()) {
            let steps: usize = targets.iter().map(|&y| self.predecessors().size(y)).sum();
            if (steps + self.successors().size(x)) as f64 > budget() {
                return None;
            }
            self.wedges.borrow_mut().find(self, x, targets);
        }
        Some(self.wedges.borrow())
    }
}

#[test]
fn each_common_neighbour_is_one_path() {
    let graph = Graph::of(&[(0, 1), (0, 2), (1, 3), (2, 3), (2, 4)]);
    let wedges = graph.wedges(0, &[3, 1, 4], || f64::INFINITY).unwrap();
    let middle = |path: &Wedge| path.middle;
    let middles: Vec<Vec<Node>> = wedges
        .lists()
        .map(|paths| paths.iter().map(middle).collect())
        .collect();
    assert_eq!(middles, [vec![1, 2], vec![], vec![2]]);
}
