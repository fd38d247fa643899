//! Features of who is linked to whom.

use super::closeness::Closeness;
use super::definition::{Definition, Situation};
use super::description::Topic;
use super::inputs::Inputs;
use super::per_node::Routes;
use super::walks::LONGEST;
use crate::network::ratio;
use crate::network::{Graph, Node, clustering};
use crate::score::Scorer;
use crate::score::indices::{INDICES, IndexShape};
use crate::score::itemised::of_links;
use crate::score::local::NeighbourSum;
use crate::score::low_rank::{LinkFactors, ease, rebuilt};
use crate::score::turns::Turn;

/// In `walks`, each further step counts this much of the last.
const DAMPING: f32 = 0.8;

pub(super) fn definitions() -> Vec<Definition> {
    [
        indices(),
        neighbours(),
        walks(),
        ends(),
        direction(),
        patterns(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The two sides of a bipartite network have no neighbour in common.
pub(super) fn has_one_side(situation: &Situation) -> bool {
    !situation.bipartite
}

/// Every neighbourhood index is a feature under its own id, for any learner to name.
fn indices() -> Vec<Definition> {
    let mut definitions = Vec::new();
    for index in INDICES {
        let topic = match index.shape {
            IndexShape::Product => Topic::Popularity,
            _ => Topic::CommonNeighbours,
        };
        let definition = Definition::of_pair(index.id, index.name, topic, move |inputs| {
            inputs.index(index)
        });
        definitions.push(match index.id {
            "pa" => definition.nominating(),
            "cn" | "ra" | "jaccard" => definition.nominating().when(has_one_side),
            // The others tell `auto` nothing new.
            _ => definition.only_by_name(),
        });
    }
    let linked =
        |inputs: &Inputs| of_links(&inputs.graph, "linked", inputs.graph.per_link(|_| 1.0));
    definitions.push(
        Definition::of_pair(
            "linked",
            "Whether the pair was linked",
            Topic::History,
            linked,
        )
        .only_by_name(),
    );
    definitions
}

fn neighbours() -> Vec<Definition> {
    let topic = Topic::CommonNeighbours;
    let definitions = [
        Definition::of_pair(
            "ra2",
            "Common neighbours that have very few other links",
            topic,
            |inputs| {
                let graph = inputs.undirected();
                Scorer::new(
                    &graph,
                    NeighbourSum::new(&graph, None, |kz| 1.0 / (kz * kz)),
                )
            },
        )
        .nominating(),
        Definition::of_short_walks(
            "overlap",
            "The share of the less linked node's neighbours that are common",
            topic,
            |pair| pair.common / pair.source_degree.min(pair.target_degree),
        ),
        Definition::of_short_walks(
            "raShare",
            "Common neighbours for each link of the two, with hubs counting little",
            topic,
            |pair| pair.allocation / (pair.source_degree * pair.target_degree).sqrt(),
        ),
    ];
    definitions
        .map(|definition| definition.when(has_one_side))
        .into()
}

fn damped(pair: &Closeness, longest: usize) -> f32 {
    let sum = pair.walks[2..=longest]
        .iter()
        .rev()
        .fold(0.0, |sum, walks| walks + DAMPING * sum);
    sum * DAMPING * DAMPING
}

fn walks() -> Vec<Definition> {
    let any_length = [
        Definition::of_short_walks(
            "l3",
            "Three-step paths, with hubs counting little",
            Topic::Paths,
            |pair| pair.three_steps,
        ),
        Definition::of_long_walks(
            "walks3",
            "Chance of getting across in three random steps",
            |pair| pair.walks[3],
        ),
        Definition::of_long_walks(
            "walks5",
            "Chance of getting across in five random steps",
            |pair| pair.walks[5],
        ),
        Definition::of_long_walks(
            "walks",
            "Random walks of up to five steps, the longer the less",
            |pair| damped(pair, 5),
        ),
        Definition::of_longest_walks("walksFar", "The same with up to seven steps", |pair| {
            damped(pair, LONGEST)
        }),
        Definition::of_long_walks(
            "alike3",
            "How well one node's neighbours match the other's neighbours of neighbours",
            |pair| pair.walks[3] * pair.near_norm * pair.far_norm,
        ),
        Definition::of_long_walks(
            "alike5",
            "How closely linked the two wider neighbourhoods are",
            |pair| pair.walks[5] * pair.far_norm * pair.far_norm,
        ),
        Definition::of_long_walks("hops", "Hops on the shortest path, up to six", |pair| {
            pair.distance.min(6.0)
        }),
        Definition::of_longest_walks("distance", "Hops on the shortest path, up to 64", |pair| {
            pair.distance
        }),
    ];
    let even_length = [
        Definition::of_long_walks(
            "walks4",
            "Chance of getting across in four random steps",
            |pair| pair.walks[4],
        ),
        Definition::of_long_walks(
            "alike2",
            "How alike the places are that one random step leads to",
            |pair| pair.walks[2] * pair.near_norm * pair.near_norm,
        ),
        Definition::of_long_walks(
            "alike4",
            "How alike the places are that two random steps lead to",
            |pair| pair.walks[4] * pair.far_norm * pair.far_norm,
        ),
        Definition::of_long_walks(
            "oddEven",
            "Three-step walks against two- and four-step walks",
            |pair| {
                let all = pair.walks[2] + pair.walks[3] + pair.walks[4];
                if all > 0.0 { pair.walks[3] / all } else { 0.0 }
            },
        ),
    ];
    let even_length = even_length.map(|definition| definition.when(has_one_side));
    any_length.into_iter().chain(even_length).collect()
}

fn neighbour_degree(graph: &Graph, x: Node) -> f64 {
    let neighbours = graph.neighbours();
    let around: usize = neighbours[x].iter().map(|&z| neighbours.size(z)).sum();
    ratio(around as f64, graph.degree(x) as f64)
}

fn ends() -> Vec<Definition> {
    let topic = Topic::Popularity;
    vec![
        Definition::of_ends(
            "degree",
            "Number of links",
            topic,
            |Inputs { graph, .. }| graph.per_node(|x| graph.degree(x) as f64),
        ),
        Definition::of_costly_ends(
            "clustering",
            "How often neighbours are linked to each other",
            topic,
            Routes {
                all: clustering::of_all,
                some: clustering::of_some,
                share_of_work: clustering::share_of_work,
            },
        )
        .when(has_one_side),
        Definition::of_costly_ends(
            "neighbourDegree",
            "How many links neighbours have on average",
            topic,
            Routes {
                all: |graph| graph.per_node(|x| neighbour_degree(graph, x)),
                some: |graph, nodes| nodes.iter().map(|&x| neighbour_degree(graph, x)).collect(),
                share_of_work: |graph, _| 1.0 / graph.nodes as f64,
            },
        ),
        Definition::of_ends(
            "component",
            "Share of the network that can be reached",
            Topic::Paths,
            |inputs| {
                let (graph, component) = (&inputs.graph, inputs.components());
                let mut sizes = vec![0.0; graph.nodes];
                for &first in component.iter() {
                    sizes[first as usize] += 1.0;
                }
                graph.per_node(|x| sizes[component[x as usize] as usize] / graph.nodes as f64)
            },
        ),
    ]
}

/// What recommenders use. On networks with one side, walks already tell as much.
fn patterns() -> Vec<Definition> {
    const MANY: usize = 64;
    let mut definitions = vec![
        Definition::of_pair(
            "ease",
            "How much the source's links speak for the target (EASE)",
            Topic::Paths,
            |inputs| ease(&inputs.graph, None, MANY),
        )
        .nominating()
        .spanning_types(),
    ];
    for rank in [MANY / 8, MANY / 4, MANY / 2, MANY] {
        let sentence = format!("How well the link fits the {rank} strongest patterns");
        definitions.push(Definition::of_pair(
            &format!("svd{rank}"),
            &sentence,
            Topic::Paths,
            move |inputs| {
                let factors =
                    inputs.shared("factors", || LinkFactors::normalised(&inputs.graph, MANY));
                rebuilt(&inputs.graph, factors, rank)
            },
        ));
    }
    let when_apt = |definition: Definition| {
        definition
            .when(|situation| situation.bipartite && situation.affords_factors)
            .bulky()
    };
    definitions.into_iter().map(when_apt).collect()
}

/// In a directed network the indices follow two-step paths from source to target. These add the rest.
fn direction() -> Vec<Definition> {
    let common = Topic::CommonNeighbours;
    let definitions = [
        Definition::of_ends(
            "outDegree",
            "Number of links going out",
            Topic::Popularity,
            |Inputs { graph, .. }| graph.per_node(|x| graph.successors().size(x) as f64),
        ),
        Definition::of_ends(
            "inDegree",
            "Number of links coming in",
            Topic::Popularity,
            |Inputs { graph, .. }| graph.per_node(|x| graph.predecessors().size(x) as f64),
        ),
        Definition::of_ends(
            "reciprocity",
            "Share of partners linked in both directions",
            Topic::Popularity,
            |Inputs { graph, .. }| {
                graph.per_node(|x| {
                    let mutual =
                        graph.successors().size(x) + graph.predecessors().size(x) - graph.degree(x);
                    ratio(mutual as f64, graph.degree(x) as f64)
                })
            },
        ),
        Definition::of_pair(
            "reverseLink",
            "Whether the target already links to the source",
            Topic::Reciprocity,
            |inputs| {
                let reversed = inputs.reversed();
                of_links(&reversed, "linked", reversed.per_link(|_| 1.0))
            },
        )
        .nominating(),
        Definition::of_pair(
            "cn:eitherWay",
            "Neighbours in common, whichever way the links point",
            common,
            Inputs::common_neighbours,
        )
        .nominating(),
        Definition::of_pair(
            "ra:eitherWay",
            "The same with hubs counting little",
            common,
            Inputs::resource_allocation,
        )
        .nominating(),
        Definition::of_pair(
            "backward",
            "Two-step paths from target to source",
            common,
            |inputs| {
                let reversed = inputs.reversed();
                Scorer::new(&reversed, NeighbourSum::new(&reversed, None, |kz| 1.0 / kz))
            },
        )
        .nominating(),
        Definition::of_pair("sameTargets", "Nodes that both link to", common, |inputs| {
            Scorer::new(&inputs.graph, Turn::new(&inputs.graph, &inputs.reversed()))
        }),
        Definition::of_pair("sameSources", "Nodes that link to both", common, |inputs| {
            Scorer::new(&inputs.graph, Turn::new(&inputs.reversed(), &inputs.graph))
        }),
    ];
    definitions
        .map(|definition| definition.when(|situation| situation.directed))
        .into()
}
