//! Reasons that come from who is linked to whom.

use super::{Narrator, listed, reason};
use crate::network::Search;
use crate::network::{Adjacency, Graph, Kind, Node, Noun, Pair, Side, counted, plural};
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

/// The lists of neighbours that paths go along.
#[derive(Clone, Copy)]
pub(crate) struct Steps<'a> {
    forward: &'a Adjacency,
    backward: &'a Adjacency,
    /// Whether a step may go against the direction of its link.
    ignores_direction: bool,
}

impl<'a> Steps<'a> {
    pub fn along_links(graph: &'a Graph) -> Self {
        Self {
            forward: graph.successors(),
            backward: graph.predecessors(),
            ignores_direction: false,
        }
    }

    fn either_way(graph: &'a Graph) -> Self {
        Self {
            forward: graph.neighbours(),
            backward: graph.neighbours(),
            ignores_direction: graph.is_directed(),
        }
    }

    /// Up to `most` of the shortest paths between two nodes, ends included. Each starts with a different step.
    pub fn shortest_paths(self, (x, y): Pair, most: usize, hops: u32) -> Vec<Vec<Node>> {
        let mut search = Search::new(self.forward.rows());
        search.run(self.backward, &[y], hops);
        let distance = |node: Node| search.distances[node as usize];
        let nearer = |from: Node| {
            let is_nearer =
                move |&next: &Node| distance(next) < distance(from) && distance(from) != u32::MAX;
            self.forward[from].iter().copied().filter(is_nearer)
        };
        let mut paths = Vec::new();
        for first in nearer(x).take(most) {
            let onward = std::iter::successors(Some(first), |&node| {
                nearer(node).min_by_key(|&next| self.forward.size(next))
            });
            paths.push([x].into_iter().chain(onward).collect());
        }
        paths
    }

    /// A reason about such paths, which says so if they ignore direction.
    fn qualified(self, mut reason: Reason) -> Reason {
        if self.ignores_direction {
            reason.text += ", if the direction of links is ignored";
            reason.numbers.insert("ignoresDirection", 1.0);
        }
        reason
    }
}

impl Narrator<'_> {
    /// Those with the fewest links say the most.
    fn examples(&self, mut nodes: Vec<Node>) -> Vec<Node> {
        nodes.arrange_by_key(|&z| (self.graph().degree(z), z));
        nodes.truncate(EXAMPLES);
        nodes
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
        let examples = self.examples(contacts);
        let names = self.names(&examples);
        let including = if count > names.len() {
            "including "
        } else {
            ""
        };
        let text = format!(
            "{opening} {}, {including}{}",
            self.words.noun.counted(count),
            listed(&names)
        );
        (count > 0).then(|| self.reason(kind, text, &examples, &[("count", count as f64)]))
    }

    /// The other sources that have the target, each with what it shares with `x`.
    pub(super) fn also_chosen(&self, (x, y): Pair) -> Option<Reason> {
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
        let (items, verb) = (listed(&self.names(&examples)), self.asked_verb());
        let text = match (&self.words.noun, others.len()) {
            (_, 0) => return None,
            (Noun::Named(name), 1) => {
                format!("Another {name} that is linked to {items} is also linked to this")
            }
            (Noun::Named(name), _) => format!(
                "Other {} that are linked to {items} are also linked to this",
                plural(name)
            ),
            (_, 1) => format!("Someone who {verb} {items} also {verb} this"),
            _ => format!("People who {verb} {items} also {verb} this"),
        };
        Some(self.reason(
            ReasonKind::AlsoChosen,
            text,
            &examples,
            &[("count", others.len() as f64)],
        ))
    }

    fn three_step_paths(&self, (x, y): Pair, steps: Steps) -> Option<Reason> {
        let neighbours = self.graph().neighbours();
        let mut count = 0;
        let mut best: Option<(usize, [Node; 2])> = None;
        for &first in steps.forward[x].iter().filter(|&&first| first != y) {
            for second in shared(&steps.forward[first], &steps.backward[y])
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
        let inner = best?.1;
        let names = self.names(&inner);
        let such_as = if count > 1 { "such as " } else { "" };
        let text = format!(
            "Connected by {}, {such_as}through {}",
            counted(count, "three-step path"),
            listed(&names)
        );
        let numbers = [("count", count as f64), ("steps", 3.0)];
        Some(steps.qualified(self.reason(ReasonKind::Paths, text, &inner, &numbers)))
    }

    fn shortest_path(&self, pair: Pair, steps: Steps) -> Option<Reason> {
        let path = steps
            .shortest_paths(pair, 1, LONGEST_PATH)
            .pop()
            .filter(|path| path.len() > 2)?;
        let inner = &path[1..path.len() - 1];
        let names = self.names(inner);
        let length = path.len() - 1;
        let text = format!("Connected in {length} steps, through {}", listed(&names));
        let numbers = [("steps", length as f64)];
        Some(steps.qualified(self.reason(ReasonKind::ShortestPath, text, inner, &numbers)))
    }

    /// Paths that can be followed come before those that ignore direction.
    pub(super) fn paths(&self, pair: Pair) -> Option<Reason> {
        let graph = self.graph();
        let (along_links, either_way) = (Steps::along_links(graph), Steps::either_way(graph));
        if graph.is_bipartite() {
            return self
                .also_chosen(pair)
                .or_else(|| self.shortest_path(pair, along_links));
        }
        let followed = self
            .three_step_paths(pair, along_links)
            .or_else(|| self.shared_contacts(pair))
            .or_else(|| self.shortest_path(pair, along_links));
        if followed.is_some() || !graph.is_directed() {
            return followed;
        }
        self.three_step_paths(pair, either_way)
            .or_else(|| self.shortest_path(pair, either_way))
    }

    /// Whether an end has more links than is usual on its side.
    pub(super) fn has_popular_end(&self, (x, y): Pair) -> bool {
        let graph = self.graph();
        let ends_per_link = if graph.kind == Kind::Undirected { 2 } else { 1 };
        let is_above_mean = |links: usize, side: Side| {
            links as u64 * graph.side(side).len() as u64
                > (ends_per_link * graph.links().len()) as u64
        };
        // The sentence for two sides may speak of the target alone.
        is_above_mean(graph.predecessors().size(y), Side::Target)
            || !graph.is_bipartite() && is_above_mean(graph.successors().size(x), Side::Source)
    }

    pub(super) fn popularity(&self, (x, y): Pair) -> Option<Reason> {
        let graph = self.graph();
        let names = self.names(&[x, y]);
        let (source, target) = (graph.successors().size(x), graph.predecessors().size(y));
        let numbers = [
            ("sourceLinks", source as f64),
            ("targetLinks", target as f64),
        ];
        if graph.is_bipartite() && self.sources_are_people() {
            let people = if target == 1 {
                "1 person".into()
            } else {
                format!("{target} people")
            };
            let text = match self.context.type_name() {
                Some(_) => format!("{people} {} this", self.asked_verb()),
                None => format!("Chosen by {people}"),
            };
            return (target > 0).then(|| reason(ReasonKind::Popularity, text, &numbers));
        }
        let mut links = counted(source, "link");
        links.extend(
            self.context
                .type_name()
                .map(|name| format!(" of the type {name}")),
        );
        let text = match graph.is_directed() {
            true => format!(
                "{} has {links} going out, and {} has {target} coming in",
                names[0], names[1]
            ),
            false => format!("{} has {links}, and {} has {target}", names[0], names[1]),
        };
        (target > 0).then(|| self.reason(ReasonKind::Popularity, text, &[x, y], &numbers))
    }

    pub(super) fn link_back(&self, (x, y): Pair) -> Option<Reason> {
        let names = self.names(&[y, x]);
        let verb = if self.context.type_name().is_some() {
            self.asked_verb()
        } else {
            "links to"
        };
        let text = format!("{} already {verb} {}", names[0], names[1]);
        self.graph()
            .has_link((y, x))
            .then(|| self.reason(ReasonKind::LinkBack, text, &[y, x], &[]))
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
            match self.context.type_name().filter(|_| {
                self.words.has_goal && self.graph().is_bipartite() && self.sources_are_people()
            }) {
                Some(_) => format!("You {} this {times} before", self.asked_verb()),
                None => format!("Linked {times} before"),
            },
            &[("count", count as f64)],
        ))
    }
}
