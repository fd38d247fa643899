//! Breadth-first search.

use super::{Adjacency, Graph, Node};

const UNREACHED: u32 = u32::MAX;

/// Breadth-first search with scratch space that is reused from one start to the next.
pub(crate) struct Search {
    /// Hops from the last start; `u32::MAX` where not reached.
    pub distances: Vec<u32>,
    /// The nodes reached, nearest first.
    pub reached: Vec<Node>,
}

impl Search {
    pub fn new(nodes: usize) -> Self {
        Self {
            distances: vec![UNREACHED; nodes],
            reached: Vec::new(),
        }
    }

    /// Reaches every node within `hops` of a start.
    pub fn run(&mut self, adjacency: &Adjacency, starts: &[Node], hops: u32) {
        for x in self.reached.drain(..) {
            self.distances[x as usize] = UNREACHED;
        }
        for &x in starts {
            self.distances[x as usize] = 0;
        }
        self.reached.extend(starts);
        let mut next = 0;
        while let Some(&x) = self.reached.get(next) {
            if self.distances[x as usize] >= hops {
                break;
            }
            for &y in &adjacency[x] {
                if self.distances[y as usize] == UNREACHED {
                    self.distances[y as usize] = self.distances[x as usize] + 1;
                    self.reached.push(y);
                }
            }
            next += 1;
        }
    }
}

/// Each start of a search is one bit of a word.
pub(super) const STARTS_AT_ONCE: usize = u64::BITS as usize;

/// How many pairs of a start and another node are one hop apart, two hops, and so on.
#[inline(never)]
pub(super) fn pairs_by_distance(graph: &Graph, starts: std::ops::Range<usize>) -> Vec<f64> {
    // By node: the starts that have reached it, and those that reach it in this step.
    let mut seen = vec![0u64; graph.nodes];
    let mut arriving = vec![0u64; graph.nodes];
    let mut frontier = Vec::new();
    for (bit, x) in starts.enumerate() {
        seen[x] = 1 << bit;
        frontier.push((x as Node, seen[x]));
    }
    let mut counts = Vec::new();
    let mut reached: Vec<Node> = Vec::new();
    loop {
        for (x, walkers) in frontier.drain(..) {
            for &y in &graph.neighbours()[x] {
                let new = walkers & !seen[y as usize];
                if new != 0 && arriving[y as usize] == 0 {
                    reached.push(y);
                }
                arriving[y as usize] |= new;
            }
        }
        if reached.is_empty() {
            return counts;
        }
        let mut count = 0.0;
        for y in reached.drain(..) {
            let new = std::mem::take(&mut arriving[y as usize]);
            seen[y as usize] |= new;
            count += f64::from(new.count_ones());
            frontier.push((y, new));
        }
        counts.push(count);
    }
}
