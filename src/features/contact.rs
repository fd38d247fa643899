//! Features of how much, how often and how lately nodes were in contact.

use super::ages::{Ages, Fading};
use super::definition::{Definition, Situation};
use super::description::Topic;
use super::footprint::Extent;
use super::inputs::Inputs;
use super::structure::has_one_side;
use crate::network::{Graph, Layers, sort_floats};
use crate::score::Scorer;
use crate::score::activity::Activity;
use crate::score::explanation::FeatureGroup;
use crate::score::itemised::of_links;
use crate::score::local::{NeighbourSum, Normalised, Product};
use crate::score::synchrony::{LayerWeight, Synchrony};
use crate::score::weights::{Weights, totals};
use std::rc::Rc;

/// Memories fade by a factor e over these shares of all events.
const MEMORIES: [(f64, &str); 3] = [(0.02, "short"), (0.1, "medium"), (0.4, "long")];
/// Synchrony is measured with time cut into so many layers, or else with a layer for each stamp.
const LAYERINGS: [(Option<usize>, &str); 3] = [
    (None, "the same instants"),
    (Some(100), "the same periods"),
    (Some(FINE_LAYERS), "the same short periods"),
];
/// So many layers tell only a forecast anything new.
const FINE_LAYERS: usize = 1000;
/// Keeps the recency of a pair that met last finite.
const YOUNGEST_AGE: f64 = 1e-4;
/// Keeps sums and products of weights within single precision.
const HEAVIEST: f64 = 1e12;

const CONTACTS: &str = "contacts";

pub(super) fn definitions() -> Vec<Definition> {
    let mut definitions = Vec::new();
    let mut add = |family: Vec<Definition>, condition: fn(&Situation) -> bool| {
        definitions.extend(
            family
                .into_iter()
                .map(|definition| definition.when(condition)),
        );
    };
    add(
        amounts("weight", "link weights", Topic::Popularity, |inputs| {
            signed_weights(&inputs.graph, 1.0)
        }),
        |situation| situation.weighted,
    );
    add(
        amounts(
            "negativeWeight",
            "negative link weights",
            Topic::Popularity,
            |inputs| signed_weights(&inputs.graph, -1.0),
        ),
        |situation| situation.negative_weights,
    );
    add(
        amounts(CONTACTS, "contacts", Topic::Popularity, contacts),
        |situation| situation.timed,
    );
    add(shared_contact(), |situation| situation.timed);
    add(synchrony(), |situation| situation.timed);
    for (memory, length) in MEMORIES {
        add(fading(memory, length), |situation| situation.forecast);
    }
    add(recency(), |situation| situation.forecast);
    definitions
}

fn contacts(Inputs { graph, .. }: &Inputs) -> Vec<f64> {
    graph.per_link(|link| graph.multiplicity(link) as f64)
}

/// The weights that have one sign, in units of the median size of all.
fn signed_weights(graph: &Graph, sign: f64) -> Vec<f64> {
    let mut sizes = graph.per_link(|link| graph.weight(link).abs());
    sizes.retain(|&size| size > 0.0);
    sort_floats(&mut sizes);
    let unit = sizes.get(sizes.len() / 2).copied().unwrap_or(1.0);
    graph.per_link(|link| (sign * graph.weight(link) / unit).clamp(0.0, HEAVIEST))
}

/// ln(1 + x) to eight digits, without a branch. It is k ln 2 + 2 artanh((m − 1) / (m + 1)), where
/// 1 + x is m times the k-th power of two, and m is near 1.
#[inline(always)]
fn soften(amount: f64) -> f64 {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    let exponent = ((1.0 + amount) * std::f64::consts::SQRT_2).to_bits() >> FRACTION_BITS;
    let power = f64::from_bits(exponent << FRACTION_BITS);
    let ratio = (amount + (1.0 - power)) / (amount + (1.0 + power));
    let square = ratio * ratio;
    let series =
        2.0 + square * (2.0 / 3.0 + square * (0.4 + square * (2.0 / 7.0 + square * (2.0 / 9.0))));
    f64::from(exponent as i32 - (f64::MAX_EXP - 1)) * std::f64::consts::LN_2 + ratio * series
}

#[inline(never)]
fn softened(per_link: &[f64]) -> Vec<f64> {
    per_link.iter().map(|&amount| soften(amount)).collect()
}

/// The amount called `name`, which several features share.
fn plain(inputs: &Inputs, name: &str, per_link: &dyn Fn(&Inputs) -> Vec<f64>) -> Rc<Weights> {
    inputs.shared(name, || {
        Rc::new(Weights::new(&inputs.graph, per_link(inputs)))
    })
}

/// The same with large amounts counting less.
fn soft(inputs: &Inputs, name: &str, per_link: &dyn Fn(&Inputs) -> Vec<f64>) -> Rc<Weights> {
    let soften = |inputs: &Inputs| softened(&plain(inputs, name, per_link).per_link);
    plain(inputs, &format!("soft {name}"), &soften)
}

fn weighted_sum(graph: &Rc<Graph>, weights: Rc<Weights>, term: fn(f64) -> f64) -> Rc<Scorer> {
    Scorer::new(graph, NeighbourSum::new(graph, Some(weights), term))
}

/// The features that any amount on the links gives: each end's total, resource allocation weighted
/// by it, and the pair's own. `topic` is that of the totals.
fn amounts(
    name: &str,
    wording: &str,
    topic: Topic,
    per_link: impl Fn(&Inputs) -> Vec<f64> + Copy + Send + Sync + 'static,
) -> Vec<Definition> {
    let [of_ends, of_paths, of_pair] = [name; 3].map(str::to_owned);
    let mut definitions = vec![
        Definition::of_ends(name, &format!("Total of {wording}"), topic, move |inputs| {
            let strengths = plain(inputs, &of_ends, &per_link).strengths.clone();
            if Extent::affordable(&inputs.graph) == Extent::Lean {
                inputs.forget(&of_ends);
            }
            strengths
        }),
        Definition::of_pair(
            &format!("ra:{name}"),
            &format!("Common neighbours, weighted by {wording}"),
            Topic::CommonNeighbours,
            move |inputs| {
                weighted_sum(&inputs.graph, soft(inputs, &of_paths, &per_link), |kz| {
                    1.0 / kz
                })
            },
        )
        .when(has_one_side)
        .bulky()
        .nominating(),
        Definition::of_pair(
            &format!("pair:{name}"),
            &format!("The pair's own {wording}"),
            Topic::History,
            move |inputs| {
                of_links(
                    &inputs.graph,
                    "own",
                    plain(inputs, &of_pair, &per_link).per_link.clone(),
                )
            },
        )
        .when(|situation| situation.recurring)
        .nominating(),
    ];
    let group = definitions[0].group;
    for definition in &mut definitions {
        definition.group = group;
    }
    definitions
}

/// How much of the two nodes' contact is with partners that they share.
fn shared_contact() -> Vec<Definition> {
    let share = |name: &str, wording: &str, soften: bool| {
        let sentence = format!("The share of contact that is with common neighbours, {wording}");
        let definition =
            Definition::of_pair(name, &sentence, Topic::CommonNeighbours, move |inputs| {
                let weights = if soften {
                    soft(inputs, CONTACTS, &contacts)
                } else {
                    plain(inputs, CONTACTS, &contacts)
                };
                let share = Normalised {
                    sizes: [weights.strengths.clone(), weights.strengths.clone()],
                    common: weighted_sum(&inputs.graph, weights, |_| 1.0),
                    formula: |shared, x, y| shared / (x + y),
                };
                Scorer::new(&inputs.graph, share)
            });
        definition.when(has_one_side).bulky()
    };
    vec![
        share("contactShare", "counting each contact", false),
        share(
            "partnerShare",
            "counting frequent partners a little more",
            true,
        ),
    ]
}

fn synchrony() -> Vec<Definition> {
    let mut definitions = Vec::new();
    for (number, (count, wording)) in (1..).zip(LAYERINGS) {
        let scorer = move |Inputs { graph, .. }: &Inputs| {
            let layers = count.map_or_else(
                || Layers::of_stamps(graph),
                |count| Layers::equal(graph, count),
            );
            let activity = Rc::new(Activity::new(graph, layers));
            Scorer::new(
                graph,
                Synchrony::new(activity, LayerWeight::Quiet { c: 2.0 }),
            )
        };
        let mut definition = Definition::of_pair(
            &format!("synchrony{number}"),
            &format!("Being active in {wording}"),
            Topic::Synchrony,
            scorer,
        );
        definition.nominates = count.is_none();
        if count == Some(FINE_LAYERS) {
            definition = definition.when(|situation| situation.forecast);
        }
        definitions.push(definition.bulky());
    }
    definitions
}

fn ages(inputs: &Inputs) -> Rc<Ages> {
    inputs.shared("ages", || Rc::new(Ages::new(&inputs.graph)))
}

fn fading(memory: f64, length: &str) -> Vec<Definition> {
    let gained = move |inputs: &Inputs| {
        let make = || {
            let (graph, ages) = (&inputs.graph, ages(inputs));
            let fading = Fading::new(graph.event_count(), memory);
            Rc::new(totals(graph, |link| fading.after(ages.later(link)[0])))
        };
        inputs.shared(&format!("gained {memory}"), make).to_vec()
    };
    let recent = move |inputs: &Inputs| {
        let (graph, ages) = (&inputs.graph, ages(inputs));
        let fading = Fading::new(graph.event_count(), memory);
        graph.per_link(|link| {
            let mut sum = 0.0;
            for &later in ages.later(link) {
                sum += fading.after(later);
            }
            sum
        })
    };
    let mut definitions = amounts(
        &format!("activity:{length}"),
        &format!("recent contacts ({length} memory)"),
        Topic::Activity,
        recent,
    );
    let product = move |inputs: &Inputs| {
        let gained = gained(inputs);
        Scorer::new(&inputs.graph, Product::new([gained.clone(), gained]))
    };
    definitions.extend([
        Definition::of_ends(
            &format!("newLinks:{length}"),
            &format!("Partners gained lately ({length} memory)"),
            Topic::Activity,
            gained,
        ),
        Definition::of_pair(
            &format!("pa:{length}"),
            &format!("Partners gained lately by both, multiplied ({length} memory)"),
            Topic::Activity,
            product,
        )
        .nominating(),
    ]);
    definitions
}

fn recency() -> Vec<Definition> {
    let own = Definition::of_pair(
        "pair:recency",
        "How lately the pair last met",
        Topic::History,
        move |inputs| {
            let (graph, ages) = (&inputs.graph, ages(inputs));
            let recency =
                graph.per_link(|link| 1.0 / (ages.after(ages.after_last(link)) + YOUNGEST_AGE));
            of_links(graph, "own", recency)
        },
    );
    vec![
        Definition::of_ends(
            "idle",
            "Time since last active",
            Topic::Activity,
            |inputs| ages(inputs).youngest(),
        ),
        Definition::of_ends(
            "age",
            "Time since first active",
            Topic::Activity,
            |inputs| ages(inputs).oldest(),
        ),
        Definition {
            group: FeatureGroup::Timing,
            ..own
        }
        .when(|situation| situation.recurring)
        .nominating(),
    ]
}

#[test]
fn softening_is_the_logarithm() {
    assert_eq!(soften(0.0), 0.0);
    for amount in [1e-20, 1e-3, 0.41, 0.42, 1.0, 1.83, 77.0, HEAVIEST] {
        assert!((soften(amount) / libm::log1p(amount) - 1.0).abs() < 1e-8);
    }
}
