//! Features from the types of link: rules, like nodes, and how well each end suits the asked type.
//!
//! None belongs to one type, so what a model learns from common types also serves the rare ones.

use super::definition::{Definition, Situation};
use super::description::Topic;
use crate::metrics::{mean, standard_deviation};
use crate::network::{Graph, ratio};
use crate::rules::{Candidate, Depth, EndProfile, Peers, QueryProfile, Support};

/// Learners take the logarithm of a feature. This keeps values near 1 apart there, as log odds do.
#[inline(always)]
fn odds(share: f32) -> f32 {
    const MARGIN: f32 = 0.03;
    share / (1.0 + MARGIN - share.min(1.0))
}

#[inline(always)]
fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

/// One kind of support.
struct Kind {
    name: &'static str,
    sentence: &'static str,
    topic: Topic,
    depth: Depth,
    value: fn(&Support) -> f32,
    /// Whether it is also given as a share of the best candidate's.
    is_compared: bool,
}

fn supports() -> Vec<Kind> {
    let of = |topic, depth| {
        move |name, sentence, is_compared, value| Kind {
            name,
            sentence,
            topic,
            depth,
            value,
            is_compared,
        }
    };
    let short = of(Topic::PathRules, Depth::ShortRules);
    let path = of(Topic::PathRules, Depth::Rules);
    let constant = of(Topic::ConstantRules, Depth::Rules);
    let asker = of(Topic::LikeAskers, Depth::Likeness);
    let answer = of(Topic::LikeAnswers, Depth::Likeness);
    vec![
        short("rule1", "The most confident rule", true, |own| {
            odds(own.best_rules[0])
        }),
        path("rule2", "The second most confident rule", false, |own| {
            odds(own.best_rules[1])
        }),
        path("rule3", "The third most confident rule", false, |own| {
            odds(own.best_rules[2])
        }),
        path("rules:count", "How many rules lead to it", false, |own| {
            own.rule_count
        }),
        path(
            "rules:any",
            "The chance that any of those rules holds",
            true,
            |own| own.rule_noisy_or,
        ),
        path(
            "rules:cubes",
            "Their confidences, cubed and added",
            true,
            |own| own.rule_cubes,
        ),
        short(
            "rules:mean",
            "The mean confidence of all paths to it",
            true,
            |own| own.rule_mean,
        ),
        short("rules:logMean", "Their geometric mean", true, |own| {
            own.rule_log_mean
        }),
        short(
            "steps1:best",
            "The most confident rule of one step",
            false,
            |own| odds(own.best_by_steps[0]),
        ),
        short(
            "steps2:best",
            "The most confident rule of two steps",
            false,
            |own| odds(own.best_by_steps[1]),
        ),
        path(
            "steps3:best",
            "The most confident rule of three steps",
            false,
            |own| odds(own.best_by_steps[2]),
        ),
        path(
            "steps4:best",
            "The most confident rule of four steps",
            false,
            |own| odds(own.best_by_steps[3]),
        ),
        short(
            "steps2:paths",
            "Paths of two steps, weighted by their rules",
            true,
            |own| own.paths_by_steps[1],
        ),
        path(
            "steps3:paths",
            "Paths of three steps, weighted by their rules",
            true,
            |own| own.paths_by_steps[2],
        ),
        path(
            "steps4:paths",
            "Paths of four steps, weighted by their rules",
            false,
            |own| own.paths_by_steps[3],
        ),
        path(
            "paths",
            "All paths, with hubs counting little",
            true,
            |own| own.path_weight,
        ),
        path(
            "paths:confident",
            "All paths, weighted by the square of their rules' confidence",
            true,
            |own| own.confident_paths,
        ),
        short(
            "against",
            "Links of types that exclude the asked one",
            false,
            |own| own.against,
        ),
        constant(
            "constant1",
            "The most confident rule about one neighbour",
            true,
            |own| odds(own.best_constants[0]),
        ),
        constant(
            "constant2",
            "The second most confident such rule",
            false,
            |own| odds(own.best_constants[1]),
        ),
        constant(
            "constants:any",
            "The chance that any such rule holds",
            true,
            |own| own.constant_noisy_or,
        ),
        asker(
            "votes",
            "The share of like nodes that have the link",
            true,
            |own| odds(own.votes),
        ),
        asker(
            "votes:close",
            "The same, with the most alike counting far more",
            true,
            |own| odds(own.close_votes),
        ),
        asker(
            "regression",
            "What a regression on like nodes predicts",
            true,
            |own| positive(own.regression),
        ),
        asker(
            "regression:against",
            "How far that regression speaks against it",
            false,
            |own| positive(-own.regression),
        ),
        answer(
            "answers:nearest",
            "Likeness to the nearest present answer",
            true,
            |own| odds(own.nearest_answer),
        ),
        answer(
            "answers:mean",
            "Mean likeness to the present answers",
            true,
            |own| own.mean_answer,
        ),
        answer(
            "answers:regression",
            "What a regression of the present answers predicts",
            true,
            |own| positive(own.answer_regression),
        ),
    ]
}

/// These supports are also given as a share of all candidates', which tells how many rivals there are.
const SHARED_OUT: [&str; 5] = [
    "rules:cubes",
    "paths:confident",
    "constants:any",
    "votes:close",
    "regression",
];

type OfEnd = (&'static str, &'static str, fn(&EndProfile) -> f32);

const OF_ENDS: [OfEnd; 6] = [
    ("links", "Links of the asked type", |end| end.edges),
    ("allLinks", "Links of any type", |end| end.degree),
    (
        "typeShare",
        "The odds that one of its links has the asked type",
        |end| (end.edges + 0.5) / (end.edges_that_way - end.edges + 0.5),
    ),
    (
        "bestFit",
        "How often nodes with one of its types stand at this end, at best",
        |end| odds(end.best_fit),
    ),
    (
        "meanFit",
        "How often nodes with its types stand at this end, on average",
        |end| odds(end.mean_fit),
    ),
    (
        "worstFit",
        "How often nodes with one of its types stand at this end, at worst",
        |end| odds(end.worst_fit),
    ),
];

/// A feature that needs no support.
fn of_profile(
    name: &str,
    sentence: &str,
    topic: Topic,
    value: impl Fn(&QueryProfile, &Candidate) -> f32 + Send + Sync + 'static,
) -> Definition {
    Definition::of_types(name, sentence, topic, Depth::ShortRules, value)
}

/// What differs only from type to type tells nothing to a model of one.
fn asks_many_types(situation: &Situation) -> bool {
    situation.typed > Some(Depth::ShortRules)
}

pub(super) fn definitions() -> Vec<Definition> {
    /// Keeps the recency of the very last event finite.
    const YOUNGEST_AGE: f32 = 1e-4;
    let mut definitions = Vec::new();
    for Kind {
        name,
        sentence,
        topic,
        depth,
        value,
        is_compared,
    } in supports()
    {
        definitions.push(Definition::of_types(
            name,
            sentence,
            topic,
            depth,
            move |_, own| value(&own.support),
        ));
        if SHARED_OUT.contains(&name) {
            let compared = move |query: &QueryProfile, own: &Candidate| {
                odds(value(&own.support) / (value(&query.total) + f32::MIN_POSITIVE))
            };
            definitions.push(Definition::of_types(
                &format!("{name}:share"),
                &format!("{sentence}, as a share of all candidates'"),
                topic,
                Depth::Likeness,
                compared,
            ));
        }
        if is_compared {
            let compared = move |query: &QueryProfile, own: &Candidate| {
                odds(value(&own.support) / (value(&query.highest) + f32::MIN_POSITIVE))
            };
            let sentence = format!("{sentence}, against the best candidate");
            definitions.push(Definition::of_types(
                &format!("{name}:relative"),
                &sentence,
                topic,
                Depth::Likeness,
                compared,
            ));
        }
    }
    let of_peers = |name, sentence, value: fn(Peers) -> f32| {
        Definition::of_types(
            name,
            sentence,
            Topic::LikeAnswers,
            Depth::Likeness,
            move |_, own| value(own.peers),
        )
    };
    definitions.extend([
        of_peers(
            "peers",
            "The share of the nodes like the candidate that are answers",
            |peers| odds(peers.votes),
        ),
        of_peers(
            "peers:close",
            "The same, with the most alike counting far more",
            |peers| odds(peers.close_votes),
        ),
        of_peers(
            "peers:regression",
            "What a regression of the candidate on those nodes predicts",
            |peers| positive(peers.regression),
        ),
    ]);
    for (name, sentence, value) in OF_ENDS {
        definitions.extend([
            of_profile(
                &format!("asker:{name}"),
                &format!("{sentence} (the asker)"),
                Topic::Context,
                move |query, _| value(&query.asker),
            ),
            of_profile(
                &format!("answer:{name}"),
                &format!("{sentence} (the candidate)"),
                Topic::TypePopularity,
                move |_, own| value(&own.end),
            ),
        ]);
    }
    definitions.extend([
        of_profile(
            "answer:share",
            "The candidate's share of the asked type's links",
            Topic::TypePopularity,
            |query, own| own.end.edges / (query.edges + 1.0),
        )
        .when(asks_many_types),
        of_profile(
            "patterns",
            "How many kinds of path lead to it",
            Topic::PathRules,
            |_, own| own.reach,
        ),
        of_profile(
            "type:fanOut",
            "How many answers an asker usually has",
            Topic::Context,
            |query, _| query.edges / (query.askers + 1.0),
        )
        .when(asks_many_types),
        of_profile(
            "type:fanIn",
            "How many askers an answer usually has",
            Topic::Context,
            |query, _| query.edges / (query.answers + 1.0),
        )
        .when(asks_many_types),
        of_profile(
            "type:answers",
            "How many nodes are an answer of the asked type",
            Topic::Context,
            |query, _| query.answers,
        )
        .when(asks_many_types),
        of_profile(
            "type:backwards",
            "Whether the link's target asks",
            Topic::Context,
            |query, _| query.is_backwards.into(),
        ),
        of_profile(
            "otherEvents",
            "The pair's events of other types",
            Topic::PathRules,
            |_, own| own.other_events,
        ),
        of_profile(
            "otherEvents:recency",
            "How lately the pair had an event of another type",
            Topic::PathRules,
            |_, own| own.other_recency / (1.0 - own.other_recency + YOUNGEST_AGE),
        )
        .when(|situation| situation.timed),
    ]);
    definitions.push(
        Definition::of_ends("rating", "Mean rating", Topic::TypePopularity, |inputs| {
            mean_ratings(&inputs.graph)
        })
        .when(|situation| situation.ratings),
    );
    definitions
}

/// In the view of a verdict: each node's mean rating, in standard deviations from that of all, as a power of e.
fn mean_ratings(view: &Graph) -> Vec<f64> {
    /// A node's mean is taken as if it also had this many average ratings.
    const PRIOR_RATINGS: f64 = 5.0;
    let graph = view.all_types.as_deref().unwrap_or(view);
    let ratings = graph.per_link(|link| graph.weights(link).last().copied().unwrap_or(0.0));
    let (centre, spread) = (mean(&ratings), standard_deviation(&ratings));
    let mut sums = vec![(0.0, PRIOR_RATINGS); graph.nodes];
    for (&(x, y), rating) in graph.links().iter().zip(ratings) {
        for end in [x, y] {
            let (sum, count) = &mut sums[end as usize];
            *sum += ratio(rating - centre, spread);
            *count += 1.0;
        }
    }
    sums.into_iter()
        .map(|(sum, count)| libm::exp(sum / count))
        .collect()
}
