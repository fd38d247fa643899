//! Reasons that come from who is linked to whom.

use super::{Narrator, listed, reason};
use crate::network::statistics::Search;
use crate::network::{Adjacency, Graph, Node, Pair, counted};
use crate::score::explanation::{Reason, ReasonKind};
use crate::sort::Arrange;

/// A sentence names at most this many nodes as examples.
const EXAMPLES: usize = 2;
/// A longer path is no reason.
const LONGEST_PATH: u32 = 6;

fn shared(a: &[Node], b: &[Node]) -> Vec<Node> {
    let mut shared = Vec::new();
    Adjacency::intersect(a, b, |at, _| shared.push(a[at]));
    shared
}

/// The nodes on two-step paths from source to target.
pub(crate) fn common_neighbours(graph: &Graph, (x, y): Pair) -> Vec<Node> {
    shared(&graph.successors()[x], &graph.predecessors()[y])
}

/// Up to `most` of the shortest paths between two nodes, ends included, with direction ignored. Each
/// starts with a different step.
pub(crate) fn shortest_paths(
    graph: &Graph,
    (x, y): Pair,
    most: usize,
    hops: u32,
) -> Vec<Vec<Node>> {
    let mut search = Search::new(graph.nodes);
    search.run(graph.neighbours(), &[y], hops);
    let distance = |node: Node| search.distances[node as usize];
    let nearer = |from: Node| {
        graph.neighbours()[from]
            .iter()
            .copied()
            .filter(move |&next| distance(next) < distance(from) && distance(from) != u32::MAX)
    };
    let mut paths = Vec::new();
    for first in nearer(x).take(most) {
        let onward = std::iter::successors(Some(first), |&node| {
            nearer(node).min_by_key(|&next| graph.degree(next))
        });
        paths.push([x].into_iter().chain(onward).collect());
    }
    paths
}

impl Narrator<'_> {
    /// Those with the fewest links say the most.
    fn examples(&self, mut nodes: Vec<Node>) -> Vec<&str> {
        nodes.arrange_by_key(|&z| (self.graph().degree(z), z));
        self.names(&nodes[..nodes.len().min(EXAMPLES)])
    }

    pub(super) fn shared_contacts(&self, (x, y): Pair) -> Option<Reason> {
        let graph = self.graph();
        let forward = common_neighbours(graph, (x, y));
        let (kind, opening, contacts) = if graph.is_directed() && !forward.is_empty() {
            (ReasonKind::ReachedThrough, "Reached through", forward)
        } else {
            (
                ReasonKind::SharedContacts,
                "Shares",
                shared(&graph.neighbours()[x], &graph.neighbours()[y]),
            )
        };
        let count = contacts.len();
        let names = self.examples(contacts);
        let including = if count > names.len() {
            "including "
        } else {
            ""
        };
        let text = format!(
            "{opening} {}, {including}{}",
            counted(count, "contact"),
            listed(&names)
        );
        (count > 0).then(|| reason(kind, text, &names, &[("count", count as f64)]))
    }

    /// The other sources that have the target, each with what it shares with `x`.
    fn also_chosen(&self, (x, y): Pair) -> Option<Reason> {
        let neighbours = self.graph().neighbours();
        let mut weights: foldhash::HashMap<Node, f64> = Default::default();
        let mut others = Vec::new();
        for &other in neighbours[y].iter().filter(|&&other| other != x) {
            let mut both = shared(&neighbours[x], &neighbours[other]);
            both.retain(|&item| item != y);
            for &item in &both {
                *weights.entry(item).or_default() += 1.0 / (neighbours.size(item) as f64).sqrt();
            }
            others.extend((!both.is_empty()).then_some(both));
        }
        // The second example is taken from those who have the first, so that someone has both.
        let mut examples: Vec<Node> = Vec::new();
        for _ in 0..EXAMPLES {
            let open = others
                .iter()
                .flatten()
                .copied()
                .filter(|item| !examples.contains(item));
            let Some(best) = open.max_by(|a, b| weights[a].total_cmp(&weights[b]).then(b.cmp(a)))
            else {
                break;
            };
            others.retain(|both| both.contains(&best));
            examples.push(best);
        }
        let names = self.names(&examples);
        let text = match (self.sources_are_people, others.len()) {
            (_, 0) => return None,
            (true, 1) => format!("Someone who chose {} also chose this", listed(&names)),
            (true, _) => format!("People who chose {} also chose this", listed(&names)),
            (false, 1) => format!(
                "Another that is linked to {} is also linked to this",
                listed(&names)
            ),
            (false, _) => format!(
                "Others that are linked to {} are also linked to this",
                listed(&names)
            ),
        };
        Some(reason(
            ReasonKind::AlsoChosen,
            text,
            &names,
            &[("count", others.len() as f64)],
        ))
    }

    fn three_step_paths(&self, (x, y): Pair) -> Option<Reason> {
        let neighbours = self.graph().neighbours();
        let mut count = 0;
        let mut best: Option<(usize, [Node; 2])> = None;
        for &first in neighbours[x].iter().filter(|&&first| first != y) {
            for second in shared(&neighbours[first], &neighbours[y])
                .into_iter()
                .filter(|&second| second != x)
            {
                count += 1;
                let crowding = neighbours
                    .size(first)
                    .saturating_mul(neighbours.size(second));
                best = best
                    .filter(|best| best.0 <= crowding)
                    .or(Some((crowding, [first, second])));
            }
        }
        let names = self.names(&best?.1);
        let such_as = if count > 1 { "such as " } else { "" };
        let text = format!(
            "Connected by {}, {such_as}through {}",
            counted(count, "three-step path"),
            listed(&names)
        );
        Some(reason(
            ReasonKind::Paths,
            text,
            &names,
            &[("count", count as f64), ("steps", 3.0)],
        ))
    }

    pub(super) fn paths(&self, pair: Pair) -> Option<Reason> {
        let near = if self.graph().is_bipartite() {
            self.also_chosen(pair)
        } else {
            self.three_step_paths(pair)
                .or_else(|| self.shared_contacts(pair))
        };
        near.or_else(|| {
            let path = shortest_paths(self.graph(), pair, 1, LONGEST_PATH)
                .pop()
                .filter(|path| path.len() > 2)?;
            let names = self.names(&path[1..path.len() - 1]);
            let steps = path.len() - 1;
            let text = format!("Connected in {steps} steps, through {}", listed(&names));
            Some(reason(
                ReasonKind::ShortestPath,
                text,
                &names,
                &[("steps", steps as f64)],
            ))
        })
    }

    pub(super) fn popularity(&self, (x, y): Pair) -> Option<Reason> {
        let graph = self.graph();
        let names = self.names(&[x, y]);
        let (source, target) = (graph.successors().size(x), graph.predecessors().size(y));
        let numbers = [
            ("sourceLinks", source as f64),
            ("targetLinks", target as f64),
        ];
        let (text, named) = match (
            graph.is_bipartite() && self.sources_are_people,
            graph.is_directed(),
        ) {
            (true, _) if target == 1 => ("Chosen by 1 person".into(), &names[..0]),
            (true, _) => (format!("Chosen by {target} people"), &names[..0]),
            (_, true) => (
                format!(
                    "{} has {} going out, and {} has {target} coming in",
                    names[0],
                    counted(source, "link"),
                    names[1]
                ),
                &names[..],
            ),
            _ => (
                format!(
                    "{} has {}, and {} has {target}",
                    names[0],
                    counted(source, "link"),
                    names[1]
                ),
                &names[..],
            ),
        };
        (target > 0).then(|| reason(ReasonKind::Popularity, text, named, &numbers))
    }

    pub(super) fn link_back(&self, (x, y): Pair) -> Option<Reason> {
        let names = self.names(&[y, x]);
        let text = format!("{} already links to {}", names[0], names[1]);
        self.graph()
            .has_link((y, x))
            .then(|| reason(ReasonKind::LinkBack, text, &names, &[]))
    }

    pub(super) fn history(&self, pair: Pair) -> Option<Reason> {
        let count = self.graph().multiplicity(self.graph().link_index(pair)?);
        let times = if count == 1 {
            "once".into()
        } else {
            counted(count, "time")
        };
        Some(reason(
            ReasonKind::History,
            format!("Linked {times} before"),
            &[],
            &[("count", count as f64)],
        ))
    }
}
