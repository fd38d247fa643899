//! Features of what is known of the nodes.
//!
//! None belongs to one column. Each weighs the columns by what they say of the observed links, so a
//! model suits any table, and a column of noise drops out.

use super::definition::Definition;
use super::description::Topic;
use super::inputs::Inputs;
use crate::network::{Kind, Node, Pair};
use crate::score::attributes::{Lookalikes, Mixing, Profiles, appeal, lookalikes, smoothed, space};
use crate::score::itemised::Itemised;
use crate::score::low_rank::Dense;
use crate::score::{Row, Scorer};
use crate::vectors::{Vectors, dot};
use std::cell::RefCell;
use std::rc::Rc;

/// Learners take the logarithm of a feature, which gives back a cosine at this scale.
const STEEPNESS: f32 = 6.0;

pub(super) fn definitions() -> Vec<Definition> {
    let topic = Topic::Attributes;
    let mut definitions = vec![
        Definition::of_ends(
            "appeal",
            "How many links its attributes suggest",
            topic,
            |inputs| appeal(&inputs.graph, &profiles(inputs)),
        ),
        Definition::of_pair(
            "mixing1",
            "How often such kinds link, by the most telling attribute",
            topic,
            |inputs| mixing(inputs, 0..1),
        ),
        Definition::of_pair(
            "mixing2",
            "How often such kinds link, by the other attributes",
            topic,
            |inputs| mixing(inputs, 1..usize::MAX),
        ),
        Definition::of_pair(
            "likeness:relative",
            "How alike the attributes are, for nodes with such neighbours by attributes",
            topic,
            relative_likeness,
        ),
        Definition::of_pair(
            "taste1",
            "How like the target is to the source's neighbours; without direction, the better way round",
            topic,
            |inputs| taste(inputs, true),
        ),
        Definition::of_pair(
            "taste2",
            "How like the source is to the target's neighbours; without direction, the worse way round",
            topic,
            |inputs| taste(inputs, false),
        ),
        Definition::of_pair(
            "lookalikes",
            "Short walks along links and between nodes with like attributes",
            topic,
            joined_walks,
        )
        .nominating(),
    ];
    for (steps, wording) in [
        (0, "two nodes"),
        (1, "nodes and their neighbours"),
        (2, "two neighbourhoods"),
        (6, "two wider regions"),
    ] {
        let sentence = format!("How alike the attributes of the {wording} are");
        let mut definition = Definition::of_pair(
            &format!("likeness{steps}"),
            &sentence,
            topic,
            move |inputs| {
                let own = vectors(inputs);
                let mixed = match steps {
                    0 => own,
                    _ => Rc::new(smoothed(inputs.graph.neighbours(), &own, steps, 1.0)),
                };
                of_cosine(inputs, move |pair| cosine(&mixed, &mixed, pair))
            },
        );
        definition.nominates = steps == 1;
        definitions.push(definition);
    }
    let when_described = |definition: Definition| definition.when(|situation| situation.attributes);
    definitions.into_iter().map(when_described).collect()
}

/// Whoever asks for these features has already made sure that there is room for the profiles.
fn profiles(inputs: &Inputs) -> Profiles {
    Profiles::of(&inputs.graph).unwrap_or_default()
}

fn vectors(inputs: &Inputs) -> Rc<Vectors> {
    inputs.shared("space", || Rc::new(space(&inputs.graph, &profiles(inputs))))
}

fn nearest(inputs: &Inputs) -> Rc<Lookalikes> {
    inputs.shared("lookalikes", || {
        Rc::new(lookalikes(&inputs.graph, &vectors(inputs)))
    })
}

fn cosine(sources: &Vectors, targets: &Vectors, (x, y): Pair) -> f32 {
    dot(sources.of(x as usize), targets.of(y as usize))
}

fn of_cosine(inputs: &Inputs, cosine: impl Fn(Pair) -> f32 + 'static) -> Rc<Scorer> {
    Dense::scorer(
        &inputs.graph,
        "likeness",
        vectors(inputs).width,
        move |pair| libm::expf(STEEPNESS * cosine(pair)).into(),
    )
}

fn mixing(inputs: &Inputs, blocks: std::ops::Range<usize>) -> Rc<Scorer> {
    let mixing = inputs.shared("mixing", || {
        Rc::new(Mixing::new(&inputs.graph, &profiles(inputs)))
    });
    Dense::scorer(&inputs.graph, "lift", 0, move |pair| {
        mixing.lift(pair, blocks.clone())
    })
}

fn relative_likeness(inputs: &Inputs) -> Rc<Scorer> {
    let (own, nearest) = (vectors(inputs), nearest(inputs));
    of_cosine(inputs, move |(x, y)| {
        let usual = (nearest.yardsticks[x as usize] + nearest.yardsticks[y as usize]) / 2.0;
        cosine(&own, &own, (x, y)) - usual
    })
}

fn taste(inputs: &Inputs, is_first: bool) -> Rc<Scorer> {
    let own = vectors(inputs);
    let around = inputs.shared("around", || {
        Rc::new(smoothed(inputs.graph.neighbours(), &own, 1, 0.0))
    });
    let is_unordered = inputs.graph.kind == Kind::Undirected;
    of_cosine(inputs, move |pair| {
        let forward = || cosine(&around, &own, pair);
        let backward = || cosine(&own, &around, pair);
        match (is_unordered, is_first) {
            (true, true) => forward().max(backward()),
            (true, false) => forward().min(backward()),
            (false, true) => forward(),
            (false, false) => backward(),
        }
    })
}

/// Walks of up to three steps over the links joined with the lookalikes, with hubs counting little.
fn joined_walks(inputs: &Inputs) -> Rc<Scorer> {
    const STEPS: usize = 3;
    /// A walk does not go on through a node with more links than this: it would add next to nothing.
    const BUSIEST: usize = 100;
    let nearest = nearest(inputs);
    let nodes = inputs.graph.nodes;
    let is_idle = vectors(inputs).width == 0;
    let scales: Vec<f64> = inputs
        .graph
        .per_node(|x| 1.0 / (nearest.joined.size(x).max(1) as f64).sqrt());
    let usual = (nearest.joined.items().len() / nodes.max(1)).min(BUSIEST) as f64;
    let work = (usual * usual * usual).min(nearest.joined.items().len() as f64);
    let rows: RefCell<[Row; 2]> = RefCell::default();
    let signal = Itemised::new(
        move |_| work,
        move |x: Node, emit| {
            let [here, next] = &mut *rows.borrow_mut();
            here.reset(nodes);
            here.add([(x, f64::from(!is_idle))].into_iter());
            for _ in 0..STEPS {
                next.reset(nodes);
                for (z, amount) in here
                    .entries()
                    .filter(|&(z, _)| z == x || nearest.joined.size(z) <= BUSIEST)
                {
                    let amount = amount * scales[z as usize];
                    // Walks that come back to their start are left out, or the two ends would disagree.
                    let onward = nearest.joined[z]
                        .iter()
                        .filter(|&&y| y != x || nearest.joined.size(x) <= BUSIEST);
                    next.add(onward.map(|&y| (y, amount * scales[y as usize])));
                }
                emit("walks", &mut next.entries());
                std::mem::swap(here, next);
            }
        },
    );
    Scorer::new(&inputs.graph, signal)
}
