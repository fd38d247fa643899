//! Methods that look further than two hops, and the random baseline.

use super::keys;
use super::{Build, MethodInfo, Needs, Parameter};
use crate::error::Result;
use crate::features::Topic;
use crate::network::Node;
use crate::network::Search;
use crate::network::ratio;
use crate::random::mix;
use crate::score::bounds::{ROUNDING, largest_scores};
use crate::score::itemised::{Itemised, Pairwise};
use crate::score::local::common_neighbours;
use crate::score::series::{Series, spectral_radius, total_weights};
use crate::score::three_step::ThreeStep;
use crate::score::{Scorer, simrank};
use std::cell::RefCell;
use std::rc::Rc;

/// Katz's sum has a limit while beta times the spectral radius is below 1. This stops just short.
const LARGEST_KATZ_RATIO: f64 = 0.999;
const DEFAULT_KATZ_RATIO: f64 = 0.5;

/// `share` · cn + `reach` / distance.
fn closeness(build: &Build, share: f64, reach: f64) -> Rc<Scorer> {
    let graph = build.graph.clone();
    let common = common_neighbours(&graph);
    let counted = common.clone();
    // An unlinked pair is two hops apart at least.
    let bounds = move || {
        let most_common = if share > 0.0 {
            largest_scores(&counted)?
        } else {
            vec![0.0; counted.graph.nodes]
        };
        Some(
            most_common
                .iter()
                .map(|count| share * count + reach / 2.0)
                .collect(),
        )
    };
    let search = RefCell::new(Search::new(graph.nodes));
    let work = (graph.nodes + graph.successors().items().len()) as f64;
    let signal = Itemised::new(
        move |_| work,
        move |x, emit| {
            if share > 0.0 {
                let counts = common.row(x, 0);
                let mut shares = counts.entries().map(|(y, count)| (y, share * count));
                emit("common neighbours", &mut shares);
            }
            let mut search = search.borrow_mut();
            search.run(graph.successors(), &[x], u32::MAX);
            let others = &search.reached[1..];
            let closeness = |&y: &Node| (y, reach / f64::from(search.distances[y as usize]));
            emit("closeness", &mut others.iter().map(closeness));
        },
    );
    Scorer::new(build.graph, signal.bounded_by(bounds))
}

fn local_path(build: &Build) -> Result<Rc<Scorer>> {
    let graph = build.graph;
    let epsilon = build.method.number(keys::EPSILON);
    let two = common_neighbours(graph);
    let three = Scorer::new(graph, ThreeStep::new(graph, |_| 1.0));
    let costly = three.clone();
    let (short, long) = (two.clone(), three.clone());
    let bounds = move || {
        let parts = largest_scores(&short)?
            .into_iter()
            .zip(long.signal.unlinked_bounds()?);
        Some(
            parts
                .map(|(two, three)| ROUNDING * (two + epsilon * three))
                .collect(),
        )
    };
    let signal = Itemised::new(
        move |x| costly.signal.work(x),
        move |x, emit| {
            emit("two-step walks", &mut two.row(x, 0).entries());
            let counts = three.row(x, 0);
            let mut weighted = counts.entries().map(|(y, count)| (y, epsilon * count));
            emit("three-step walks", &mut weighted);
        },
    );
    Ok(Scorer::new(graph, signal.bounded_by(bounds)))
}

fn katz(build: &Build) -> Result<Rc<Scorer>> {
    let graph = build.graph;
    let radius = spectral_radius(graph).max(1.0);
    let given = build.method.given_number(keys::BETA);
    let beta = given.unwrap_or(DEFAULT_KATZ_RATIO / radius);
    if beta * radius > LARGEST_KATZ_RATIO {
        fail!(
            InvalidOption,
            "Katz's sum has no limit with beta {beta} on this network. Choose beta below {:.3e}, or leave it out.",
            LARGEST_KATZ_RATIO / radius
        );
    }
    let series = Series::new(graph, vec![beta; graph.nodes], beta * radius, |_| 1.0);
    Ok(Scorer::new(graph, series))
}

fn pagerank(build: &Build) -> Result<Rc<Scorer>> {
    let graph = build.graph.clone();
    let damping = build.method.number(keys::DAMPING);
    let onward = graph.per_node(|z| ratio(damping, graph.successors().size(z) as f64));
    // A walk restarts at a dead end too, which only makes its trips shorter than 1 / (1 − damping).
    let trips = if graph.is_directed() {
        total_weights(&graph, &onward, damping)
    } else {
        vec![1.0 / (1.0 - damping); graph.nodes]
    };
    // Without direction the walk is reversible: the way back is the way there times kx / ky.
    let back = move |(x, y): (Node, Node)| {
        if graph.is_directed() {
            0.0
        } else {
            ratio(graph.degree(x) as f64, graph.degree(y) as f64)
        }
    };
    let scale = move |(x, y): (Node, Node)| (1.0 + back((x, y))) / trips[x as usize];
    let series = Series::new(build.graph, onward, damping, scale);
    Ok(Scorer::new(build.graph, series))
}

fn pairwise(
    build: &Build,
    name: &'static str,
    score: impl Fn((Node, Node)) -> f64 + 'static,
) -> Rc<Scorer> {
    let graph = build.graph.clone();
    let terms = Box::new(move |pair| [score(graph.orient(pair))]);
    Scorer::new(
        build.graph,
        Pairwise {
            nodes: build.graph.nodes,
            names: [name],
            terms,
        },
    )
}

fn simrank(build: &Build) -> Result<Rc<Scorer>> {
    let n = build.graph.nodes;
    // A larger network is refused for its nodes, which says more than a refusal for memory.
    let side = n.min(simrank::MOST_NODES) as f64;
    crate::memory::make_room(simrank::BYTES_PER_PAIR * side * side)?;
    let decay = build.method.number(keys::DECAY);
    let matrix = simrank::similarities(build.graph, decay, build.progress)?;
    Ok(pairwise(build, "SimRank", move |(x, y)| {
        matrix[x as usize * n + y as usize]
    }))
}

fn random(build: &Build) -> Result<Rc<Scorer>> {
    let seed = mix(build.question.seed.into());
    Ok(pairwise(build, "chance", move |(x, y)| {
        let bits = mix(seed ^ (u64::from(x) << 32 | u64::from(y)));
        // As many leading bits as a float holds exactly, as a fraction of 1.
        (bits >> (u64::BITS - f64::MANTISSA_DIGITS)) as f64 / (1u64 << f64::MANTISSA_DIGITS) as f64
    }))
}

pub(super) fn entries() -> Vec<MethodInfo> {
    let base = || MethodInfo {
        family: "Paths and walks",
        topic: Some(Topic::Paths),
        ..MethodInfo::blank()
    };
    vec![
        MethodInfo {
            id: "path",
            name: "Shortest path",
            description: "One over the number of hops between the two nodes, or 0 if there is no path.",
            formula: r"\frac{1}{d_{xy}}",
            source: "Liben-Nowell and Kleinberg 2003",
            build: |build| Ok(closeness(build, 0.0, 1.0)),
            ..base()
        },
        MethodInfo {
            id: "ccpa",
            topic: Some(Topic::CommonNeighbours),
            name: "Common-neighbour centrality",
            description: "Blends common neighbours with closeness, so that farther pairs are ranked too.",
            formula: r"\alpha \, |\Gamma_x \cap \Gamma_y| + (1 - \alpha) \frac{n}{d_{xy}}",
            source: "Ahmad, Akhtar, Noor and Shahnaz 2020",
            parameters: vec![Parameter::within(
                keys::ALPHA,
                0.8,
                [0.0, 1.0],
                "The share of common neighbours.",
            )],
            build: |build| {
                let alpha = build.method.number(keys::ALPHA);
                Ok(closeness(
                    build,
                    alpha,
                    (1.0 - alpha) * build.graph.nodes as f64,
                ))
            },
            ..base()
        },
        MethodInfo {
            id: "lp",
            topic: Some(Topic::CommonNeighbours),
            name: "Local path",
            description: "Common neighbours, with three-step walks to break the ties.",
            formula: r"(A^2 + \varepsilon A^3)_{xy}",
            source: "Lü, Jin and Zhou 2009",
            parameters: vec![Parameter::within(
                keys::EPSILON,
                0.01,
                [0.0, 1.0],
                "The weight of a three-step walk.",
            )],
            build: local_path,
            ..base()
        },
        MethodInfo {
            id: "l3",
            name: "Three-step paths",
            description: "Paths of three steps, discounted for hubs. It suits networks where unlike nodes link, bipartite ones above all.",
            formula: r"\sum_{u,v} \frac{A_{xu} A_{uv} A_{vy}}{\sqrt{k_u \, k_v}}",
            source: "Kovács et al. 2019",
            build: |build| Ok(ThreeStep::normalised(build.graph)),
            ..base()
        },
        MethodInfo {
            id: "katz",
            name: "Katz",
            description: "Counts walks of every length, the longer the less.",
            formula: r"\sum_{l \ge 1} \beta^l (A^l)_{xy}",
            source: "Katz 1953",
            parameters: vec![Parameter::between(
                keys::BETA,
                serde_json::Value::Null,
                [0.0, 1.0],
                "The weight of a step. By default half of the largest for which the sum has a limit.",
            )],
            build: katz,
            ..base()
        },
        MethodInfo {
            id: "pagerank",
            name: "Rooted PageRank",
            description: "How often a random walk that keeps restarting at one node is at the other; both ways added, unless directed.",
            formula: r"q_{xy} + q_{yx}, \quad q_x \propto \sum_{l \ge 0} d^l \, e_x P^l",
            source: "Liben-Nowell and Kleinberg 2003",
            parameters: vec![Parameter::within(
                keys::DAMPING,
                0.85,
                [0.01, 0.99],
                "The chance of walking on instead of restarting.",
            )],
            build: pagerank,
            ..base()
        },
        MethodInfo {
            id: "simrank",
            name: "SimRank",
            description: "Two nodes are alike if their neighbours are alike. For networks of up to 2,000 nodes.",
            formula: r"s_{xy} = \frac{C}{k_x \, k_y} \sum_{a \in \Gamma_x} \sum_{b \in \Gamma_y} s_{ab}, \quad s_{xx} = 1",
            source: "Jeh and Widom 2002",
            parameters: vec![Parameter::within(
                keys::DECAY,
                0.8,
                [0.01, 0.95],
                "C: how much likeness survives a step.",
            )],
            needs: Needs::COMMON_NEIGHBOURS,
            build: simrank,
            ..base()
        },
        MethodInfo {
            id: "random",
            topic: None,
            name: "Chance",
            family: "Baseline",
            description: "A seeded random number for each pair: the result that any method must beat.",
            formula: r"U(0, 1)",
            source: "Liben-Nowell and Kleinberg 2003",
            build: random,
            ..base()
        },
    ]
}
