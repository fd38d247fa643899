//! Features of how much, how often and how lately nodes were in contact.

use super::definition::{Definition, Situation, Topic};
use super::inputs::Inputs;
use super::structure::has_one_side;
use crate::network::{Graph, Layers, sort_floats};
use crate::score::Scorer;
use crate::score::explanation::FeatureGroup;
use crate::score::itemised::of_links;
use crate::score::local::{NeighbourSum, Normalised, Product, Weights};
use crate::score::synchrony::{Activity, LayerWeight, Synchrony};
use std::rc::Rc;

/// Memories fade by a factor e over these shares of all events. Counting time in events makes
/// nights, holidays and the unit irrelevant.
const MEMORIES: [(f64, &str); 3] = [(0.02, "short"), (0.1, "medium"), (0.4, "long")];
/// Synchrony is measured with time cut into so many layers, or else with a layer for each stamp.
const LAYERINGS: [(Option<usize>, &str); 2] =
    [(None, "the same instants"), (Some(100), "the same periods")];
/// Keeps the recency of a pair that met last finite.
const YOUNGEST_AGE: f64 = 1e-4;
/// Keeps sums and products of weights within single precision.
const HEAVIEST: f64 = 1e12;

pub(super) fn definitions() -> Vec<Definition> {
    let mut definitions = Vec::new();
    let mut add = |family: Vec<Definition>, condition: fn(&Situation) -> bool| {
        definitions.extend(
            family
                .into_iter()
                .map(|definition| definition.when(condition).heavy()),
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
        amounts("contacts", "contacts", Topic::Popularity, contacts),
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

/// Each node's total of a value that every link has.
fn totals(graph: &Graph, per_link: &[f64]) -> Vec<f64> {
    let mut totals = vec![0.0; graph.nodes];
    for (&(x, y), value) in graph.links().iter().zip(per_link) {
        totals[x as usize] += value;
        totals[y as usize] += value;
    }
    totals
}

fn softened(per_link: &[f64]) -> Vec<f64> {
    /// Below this, three terms of its series give the logarithm to single precision.
    const SMALL: f64 = 5e-3;
    let soften = |&amount: &f64| match amount {
        1.0 => std::f64::consts::LN_2,
        ..SMALL => amount * (1.0 - amount * (0.5 - amount / 3.0)),
        _ => libm::log(1.0 + amount),
    };
    per_link.iter().map(soften).collect()
}

fn weighted_sum(graph: &Rc<Graph>, per_link: &[f64], term: fn(f64) -> f64) -> Rc<Scorer> {
    let weights = Rc::new(Weights::new(graph, per_link));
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
    let values = || {
        let key = name.to_owned();
        move |inputs: &Inputs| inputs.shared(&key, || Rc::new(per_link(inputs)))
    };
    let (of_ends, of_paths, of_pair) = (values(), values(), values());
    let mut definitions = vec![
        Definition::of_ends(name, &format!("Total of {wording}"), topic, move |inputs| {
            totals(&inputs.graph, &of_ends(inputs))
        }),
        Definition::of_pair(
            &format!("ra:{name}"),
            &format!("Common neighbours, weighted by {wording}"),
            Topic::CommonNeighbours,
            move |inputs| weighted_sum(&inputs.graph, &softened(&of_paths(inputs)), |kz| 1.0 / kz),
        )
        .when(has_one_side)
        .nominating(),
        Definition::of_pair(
            &format!("pair:{name}"),
            &format!("The pair's own {wording}"),
            Topic::History,
            move |inputs| of_links(&inputs.graph, "own", &of_pair(inputs)),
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
                    softened(&contacts(inputs))
                } else {
                    contacts(inputs)
                };
                let totals = totals(&inputs.graph, &weights);
                let share = Normalised {
                    common: weighted_sum(&inputs.graph, &weights, |_| 1.0),
                    sizes: [totals.clone(), totals],
                    formula: |shared, x, y| shared / (x + y),
                };
                Scorer::new(&inputs.graph, share)
            });
        definition.when(has_one_side)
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
            let activity = Rc::new(Activity::new(graph, &layers));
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
        definitions.push(definition);
    }
    definitions
}

/// The age of each stamp: the share of all events that came after it.
fn ages(inputs: &Inputs) -> Rc<Vec<f64>> {
    let graph = &inputs.graph;
    inputs.shared("ages", || {
        let mut ages = vec![0.0; graph.stamps().len()];
        for &stamp in graph.stamp_places() {
            ages[stamp as usize] += 1.0;
        }
        let mut so_far = 0.0;
        for age in &mut ages {
            so_far += *age;
            *age = 1.0 - so_far / graph.event_count() as f64;
        }
        Rc::new(ages)
    })
}

/// A value for each link from the entries of `by_stamp` for its first event, and for its last.
fn firsts(graph: &Graph, by_stamp: &[f64]) -> Vec<f64> {
    graph.per_link(|link| by_stamp[graph.stamp_places_of(link)[0] as usize])
}

fn lasts(graph: &Graph, by_stamp: &[f64]) -> Vec<f64> {
    graph.per_link(|link| {
        by_stamp[graph.stamp_places_of(link)[graph.multiplicity(link) - 1] as usize]
    })
}

/// What is left of an event at each stamp.
fn faded(inputs: &Inputs, memory: f64) -> Rc<Vec<f64>> {
    /// Over a smaller step, two terms of its series give the exponential to nine digits.
    const SMALL_STEP: f64 = 1e-3;
    inputs.shared(&format!("faded {memory}"), || {
        let mut faded = ages(inputs).to_vec();
        let mut later = 0.0;
        let mut left = 1.0;
        for value in faded.iter_mut().rev() {
            let step = (*value - later) / memory;
            later = *value;
            left *= if step < SMALL_STEP {
                1.0 - step + step * step / 2.0
            } else {
                libm::exp(-step)
            };
            *value = left;
        }
        Rc::new(faded)
    })
}

fn fading(memory: f64, length: &str) -> Vec<Definition> {
    let gained = move |inputs: &Inputs| {
        let make = || {
            Rc::new(totals(
                &inputs.graph,
                &firsts(&inputs.graph, &faded(inputs, memory)),
            ))
        };
        inputs.shared(&format!("gained {memory}"), make).to_vec()
    };
    let recent = move |inputs: &Inputs| {
        let (graph, faded) = (&inputs.graph, faded(inputs, memory));
        graph.per_link(|link| {
            graph
                .stamp_places_of(link)
                .iter()
                .map(|&stamp| faded[stamp as usize])
                .sum()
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

/// For each node, `start` combined with the values of its links.
fn fold_links(
    graph: &Graph,
    per_link: &[f64],
    start: f64,
    combine: fn(f64, f64) -> f64,
) -> Vec<f64> {
    let mut values = vec![start; graph.nodes];
    for (&(x, y), &value) in graph.links().iter().zip(per_link) {
        for end in [x as usize, y as usize] {
            values[end] = combine(values[end], value);
        }
    }
    values
}

fn recency() -> Vec<Definition> {
    let own = Definition::of_pair(
        "pair:recency",
        "How lately the pair last met",
        Topic::History,
        move |inputs| {
            let recency: Vec<f64> = ages(inputs)
                .iter()
                .map(|age| 1.0 / (age + YOUNGEST_AGE))
                .collect();
            of_links(&inputs.graph, "own", &lasts(&inputs.graph, &recency))
        },
    );
    vec![
        Definition::of_ends(
            "idle",
            "Time since last active",
            Topic::Activity,
            move |inputs| {
                fold_links(
                    &inputs.graph,
                    &lasts(&inputs.graph, &ages(inputs)),
                    1.0,
                    f64::min,
                )
            },
        ),
        Definition::of_ends(
            "age",
            "Time since first active",
            Topic::Activity,
            |inputs| {
                fold_links(
                    &inputs.graph,
                    &firsts(&inputs.graph, &ages(inputs)),
                    0.0,
                    f64::max,
                )
            },
        ),
        Definition {
            group: FeatureGroup::Timing,
            ..own
        }
        .when(|situation| situation.recurring)
        .nominating(),
    ]
}
