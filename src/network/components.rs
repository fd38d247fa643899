//! Connected components, after Sutton, Ben-Nun and Barak's Afforest (2018): two links of each node
//! join most of the largest component, whose other links then need no look.

use super::{Graph, Node};

/// Trees of nodes, each with its smallest node as the root.
struct UnionFind {
    parents: Vec<Node>,
}

impl UnionFind {
    #[inline(always)]
    fn root(&mut self, mut x: Node) -> Node {
        let parents = &mut self.parents[..];
        while parents[x as usize] != x {
            let grandparent = parents[parents[x as usize] as usize];
            parents[x as usize] = grandparent;
            x = grandparent;
        }
        x
    }

    #[inline(always)]
    fn join(&mut self, x: Node, others: &[Node]) {
        for &y in others {
            let (a, b) = (self.root(x), self.root(y));
            self.parents[a.max(b) as usize] = a.min(b);
        }
    }

    /// Makes each node's parent its root. A parent is never the larger of the two.
    fn flatten(&mut self) {
        for x in 0..self.parents.len() {
            self.parents[x] = self.parents[self.parents[x] as usize];
        }
    }
}

/// Each node's component, named by its first node. Direction is ignored.
#[inline(never)]
pub(crate) fn components(graph: &Graph) -> Vec<Node> {
    const FIRST_LINKS: usize = 2;
    let neighbours = graph.neighbours();
    let mut forest = UnionFind {
        parents: graph.all_nodes().collect(),
    };
    let mut hub = 0;
    for x in graph.all_nodes() {
        let own = &neighbours[x];
        forest.join(x, &own[..own.len().min(FIRST_LINKS)]);
        if own.len() > neighbours.size(hub) {
            hub = x;
        }
    }
    forest.flatten();
    let largest = forest.parents.get(hub as usize).copied();
    let is_outside = |&x: &Node| Some(forest.parents[x as usize]) != largest;
    for x in graph.all_nodes().filter(is_outside).collect::<Vec<_>>() {
        forest.join(x, &neighbours[x]);
    }
    forest.flatten();
    forest.parents
}

#[test]
fn it_agrees_with_a_search() {
    let pair = |link: u64| {
        let bits = crate::random::mix(link);
        (bits as Node % 400, (bits >> 32) as Node % 400)
    };
    for links in [150, 300, 900] {
        let graph = Graph::of(&(0..links).map(pair).collect::<Vec<_>>());
        let mut search = super::Search::new(graph.nodes);
        let firsts = graph.per_node(|x| {
            search.run(graph.neighbours(), &[x], u32::MAX);
            *search.reached.iter().min().unwrap()
        });
        assert_eq!(components(&graph), firsts);
    }
}
