//! Indices that ask more of a common neighbour than its degree: whom else it knows, or which
//! community it is in. Total neighbours, which has no common-neighbour form, is here too.

use super::keys;
use super::{Build, MethodInfo, Needs, Parameter, indices};
use crate::error::{Result, quoted};
use crate::features::Topic;
use crate::network::{Adjacency, Node, communities::louvain};
use crate::random::stream;
use crate::score::itemised::{Emit, Itemised, Pairwise};
use crate::score::local::{NeighbourSum, common_neighbours};
use crate::score::{Row, Scorer};
use std::rc::Rc;

fn detected_communities(build: &Build) -> Result<Rc<Vec<Node>>> {
    let seed = build.question.seed;
    build.context.shared(format!("communities {seed}"), || {
        let mut rng = stream(seed.into(), "louvain");
        Ok(Rc::new(louvain(build.graph, &mut rng)))
    })
}

/// Each node's community: as given by name, else detected in the observed links.
fn communities(build: &Build) -> Result<Rc<Vec<Node>>> {
    let Some(given) = build.method.value(keys::COMMUNITIES).as_object() else {
        return detected_communities(build);
    };
    let mut numbers: indexmap::IndexSet<String, foldhash::fast::FixedState> = Default::default();
    let number = |x: Node| match given.get(build.context.name(x)) {
        Some(serde_json::Value::String(name)) => Ok(numbers.insert_full(name.clone()).0 as Node),
        Some(other) => Ok(numbers.insert_full(other.to_string()).0 as Node),
        None => fail!(
            InvalidOption,
            "Parameter communities has none for node {}. Give every node one.",
            quoted(build.context.name(x))
        ),
    };
    build
        .graph
        .all_nodes()
        .map(number)
        .collect::<Result<_>>()
        .map(Rc::new)
}

/// One source's sums over common neighbours.
struct Common<'a> {
    /// Of term(kz), for those in the community of both ends.
    within: &'a Row,
    /// A count of them all.
    all: &'a Row,
}

/// Σ term(kz) over the common neighbours in the community of both ends, handed to `finish` with
/// the row of all common neighbours.
fn within_community(
    build: &Build,
    term: fn(f64) -> f64,
    finish: impl Fn(Common, &mut Emit) + 'static,
) -> Result<Rc<Scorer>> {
    let graph = build.graph;
    let community = communities(build)?;
    let together = |link: usize| {
        let (x, y) = graph.links()[link];
        graph.all_if(link, community[x as usize] == community[y as usize])
    };
    let inner = Rc::new(graph.filter(together));
    let terms = graph.per_node(|z| term(graph.degree(z).max(1) as f64));
    let within = Scorer::new(&inner, NeighbourSum::with_terms(&inner, terms));
    let all = common_neighbours(graph);
    let costly = all.clone();
    let signal = Itemised::new(
        move |x| 2.0 * costly.signal.work(x),
        move |x, emit| {
            let common = Common {
                within: &within.row(x, 0),
                all: &all.row(x, 0),
            };
            finish(common, emit);
        },
    );
    Ok(Scorer::new(graph, signal))
}

fn common_with_communities(build: &Build) -> Result<Rc<Scorer>> {
    let finish = |Common { within, all }: Common, emit: &mut Emit| {
        emit("common neighbours", &mut all.entries());
        emit("those in the pair's community", &mut within.entries());
    };
    within_community(build, |_| 1.0, finish)
}

fn allocation_with_communities(build: &Build) -> Result<Rc<Scorer>> {
    let finish = |Common { within, .. }: Common, emit: &mut Emit| {
        emit(
            "common neighbours in the pair's community",
            &mut within.entries(),
        );
    };
    within_community(build, |kz| 1.0 / kz, finish)
}

fn within_and_inter_cluster(build: &Build) -> Result<Rc<Scorer>> {
    let delta = build.method.number(keys::DELTA);
    let finish = move |Common { within, all }: Common, emit: &mut Emit| {
        let against = |(y, inside)| (y, inside / (all.get(y) - inside + delta));
        emit("inside against outside", &mut within.entries().map(against));
    };
    within_community(build, |_| 1.0, finish)
}

/// A common neighbour z of x and y counts once for each w that is linked to all three.
fn cannistraci(build: &Build) -> Result<Rc<Scorer>> {
    let graph = build.graph.clone();
    let common = common_neighbours(&graph);
    let clustering = crate::network::clustering::of_all(&graph);

    let signal = Itemised::new(
        move |x| {
            common.signal.work(x) * (1.0 + clustering[x as usize] * common.graph.degree(x) as f64)
        },
        move |x, emit| {
            let neighbours = graph.neighbours();
            let mut amounts = Vec::new();
            // Each triangle x, z, w credits every y that is linked to both z and w.
            for &z in &neighbours[x] {
                Adjacency::intersect(&neighbours[x], &neighbours[z], |_, at| {
                    let w = neighbours[z][at];
                    if z < w {
                        let amount = 1.0 / graph.degree(z) as f64 + 1.0 / graph.degree(w) as f64;
                        Adjacency::intersect(&neighbours[z], &neighbours[w], |at, _| {
                            amounts.push((neighbours[z][at], amount))
                        });
                    }
                });
                emit("links among the common neighbours", &mut amounts.drain(..));
            }
        },
    );
    Ok(Scorer::new(build.graph, signal))
}

fn total_neighbours(build: &Build) -> Result<Rc<Scorer>> {
    let graph = build.graph.clone();
    let common = common_neighbours(&graph);
    let terms = Box::new(move |(x, y): (Node, Node)| {
        [
            graph.successors().size(x) as f64,
            graph.predecessors().size(y) as f64 - common.pair((x, y)),
        ]
    });
    let names = ["the source's neighbours", "the target's other neighbours"];
    Ok(Scorer::new(
        build.graph,
        Pairwise {
            nodes: build.graph.nodes,
            names,
            terms,
        },
    ))
}

pub(super) fn entries() -> Vec<MethodInfo> {
    let given = || {
        Parameter::groups(
            keys::COMMUNITIES,
            "Each node's community, by name. By default they are detected (Louvain).",
        )
    };
    let needs = Needs {
        undirected: true,
        ..Needs::COMMON_NEIGHBOURS
    };
    let base = || MethodInfo {
        family: "Community indices",
        topic: Some(Topic::CommonNeighbours),
        parameters: vec![given()],
        needs,
        ..MethodInfo::blank()
    };
    vec![
        MethodInfo {
            id: "tn",
            topic: Some(Topic::Popularity),
            name: "Total neighbours",
            family: indices::FAMILY,
            description: "Counts the nodes linked to either of the two.",
            formula: r"|\Gamma_x \cup \Gamma_y|",
            source: "NetworKit's TotalNeighborsIndex",
            build: total_neighbours,
            ..MethodInfo::blank()
        },
        MethodInfo {
            id: "cra",
            name: "Cannistraci resource allocation",
            description: "Resource allocation in which a common neighbour counts as often as it is linked to other common neighbours.",
            formula: r"\sum_{z \in \Gamma_x \cap \Gamma_y} \frac{|\Gamma_z \cap \Gamma_x \cap \Gamma_y|}{k_z}",
            source: "Cannistraci, Alanis-Lobato and Ravasi 2013",
            parameters: vec![],
            build: cannistraci,
            ..base()
        },
        MethodInfo {
            id: "cnsh",
            name: "Common neighbours with communities",
            description: "Common neighbours, counted twice if they are in the community of both nodes.",
            formula: r"|\Gamma_x \cap \Gamma_y| + |W_{xy}|, \quad W_{xy} = \{z \in \Gamma_x \cap \Gamma_y : C_z = C_x = C_y\}",
            source: "Soundarajan and Hopcroft 2012",
            build: common_with_communities,
            ..base()
        },
        MethodInfo {
            id: "rash",
            name: "Resource allocation with communities",
            description: "Resource allocation over the common neighbours in the community of both nodes.",
            formula: r"\sum_{z \in W_{xy}} \frac{1}{k_z}",
            source: "Soundarajan and Hopcroft 2012",
            build: allocation_with_communities,
            ..base()
        },
        MethodInfo {
            id: "wic",
            name: "Within and inter cluster",
            description: "Common neighbours inside the pair's community, against those outside it.",
            formula: r"\frac{|W_{xy}|}{|\Gamma_x \cap \Gamma_y| - |W_{xy}| + \delta}",
            source: "Valverde-Rebaza and de Andrade Lopes 2012",
            parameters: vec![
                given(),
                Parameter::within(
                    keys::DELTA,
                    0.001,
                    [1e-12, 1e6],
                    "Keeps the denominator above 0.",
                ),
            ],
            build: within_and_inter_cluster,
            ..base()
        },
    ]
}
