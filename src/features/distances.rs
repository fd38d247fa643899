//! Hops between nodes that are too far apart for the walks to tell.

use crate::network::Search;
use crate::network::{Graph, Node};

/// Counting stops here.
pub(super) const FARTHEST: u32 = 64;
/// For more targets than this, one search from the source is quicker than meeting each halfway.
const MOST_MEETINGS: usize = 6;

pub(super) struct Distances {
    search: Search,
    /// By node: the last search that reached it, twice over and plus the end that it came from.
    marks: Vec<u64>,
    searches: u64,
    frontiers: [Vec<Node>; 2],
    next: Vec<Node>,
}

impl Distances {
    pub fn new(nodes: usize) -> Self {
        Self {
            search: Search::new(nodes),
            marks: vec![0; nodes],
            searches: 0,
            frontiers: Default::default(),
            next: Vec::new(),
        }
    }

    /// Spreads from whichever end has the smaller frontier, until the two touch.
    #[inline(never)]
    fn meet(&mut self, graph: &Graph, ends: [Node; 2]) -> u32 {
        let neighbours = graph.neighbours();
        self.searches += 1;
        for (side, end) in ends.into_iter().enumerate() {
            self.marks[end as usize] = 2 * self.searches + side as u64;
            self.frontiers[side].clear();
            self.frontiers[side].push(end);
        }
        for hops in 1..FARTHEST {
            let side = usize::from(self.frontiers[1].len() < self.frontiers[0].len());
            let own = 2 * self.searches + side as u64;
            self.next.clear();
            for &x in &self.frontiers[side] {
                for &y in &neighbours[x] {
                    let mark = std::mem::replace(&mut self.marks[y as usize], own);
                    if mark == own ^ 1 {
                        return hops;
                    }
                    if mark != own {
                        self.next.push(y);
                    }
                }
            }
            std::mem::swap(&mut self.frontiers[side], &mut self.next);
        }
        FARTHEST
    }

    /// From `x` to each of some other nodes.
    pub fn to(&mut self, graph: &Graph, x: Node, targets: &[Node]) -> Vec<u32> {
        if targets.len() <= MOST_MEETINGS {
            return targets.iter().map(|&y| self.meet(graph, [x, y])).collect();
        }
        self.search.run(graph.neighbours(), &[x], FARTHEST);
        targets
            .iter()
            .map(|&y| self.search.distances[y as usize].min(FARTHEST))
            .collect()
    }
}

#[test]
fn both_searches_count_the_same_hops() {
    let ring: Vec<_> = (0..200).map(|x| (x, (x + 1) % 200)).collect();
    let (graph, mut distances) = (Graph::of(&ring), Distances::new(200));
    let targets: Vec<Node> = (1..200).collect();
    let all = distances.to(&graph, 0, &targets);
    assert_eq!((all[33], all[99], all[198]), (34, FARTHEST, 1));
    assert!(
        targets
            .iter()
            .zip(all)
            .all(|(&y, hops)| distances.to(&graph, 0, &[y]) == [hops])
    );
}
