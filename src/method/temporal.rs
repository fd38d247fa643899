//! The methods of the behavioural-synchrony paper.

use super::indices::{self, Weighting};
use super::keys;
use super::{Build, MethodInfo, Needs, Parameter};
use crate::error::Result;
use crate::features::Topic;
use crate::network::{Footprint, Graph, Layering, Layers};
use crate::score::Scorer;
use crate::score::activity::Activity;
use crate::score::blend::Blend;
use crate::score::synchrony::{LayerWeight, Synchrony};
use crate::top::maximum;
use std::rc::Rc;

pub(super) const FAMILY: &str = "Behavioural synchrony";

/// The most memory that activity vectors take while they are made.
const ACTIVITY: Footprint = Footprint {
    node: 20.0,
    link: 0.0,
    event: 140.0,
};

fn layering(build: &Build) -> Layering {
    Layering::of_json(build.method.value(keys::LAYER)).unwrap_or(Layering::Stamps)
}

fn activity(build: &Build, graph: &Rc<Graph>) -> Result<Rc<Activity>> {
    let layering = layering(build);
    let key = format!("activity {layering:?}");
    build.context.cache.get(key, graph.bytes(ACTIVITY), || {
        let layers = Layers::new(graph, layering)?;
        Ok(Rc::new(Activity::new(graph, layers)))
    })
}

fn synchrony(build: &Build, weight: LayerWeight) -> Result<Rc<Scorer>> {
    let context = build.context;
    let layering = layering(build);
    context.shared(format!("synchrony {layering:?} {weight:?}"), || {
        let known = context.known_activity.as_ref();
        let graph = known.unwrap_or(build.graph);
        let activity = activity(build, graph)?;
        let Some(nodes) = known.and(context.observed.nodes.as_ref()) else {
            return Ok(Scorer::new(build.graph, Synchrony::new(activity, weight)));
        };
        // The activity covers more nodes than were observed. Only those are scored, but the
        // maximum is taken over all.
        let of_observed = Rc::new(activity.of_nodes(nodes));
        let observed = Scorer::new(build.graph, Synchrony::new(of_observed, weight));
        let whole = Scorer::new(graph, Synchrony::new(activity, weight));
        observed.maximum.set(Some(maximum(&whole, build.progress)?));
        Ok(observed)
    })
}

/// Table 3, with f = ln(i − 1 + c) for the last layer i in which the pair met.
fn decayed_index(build: &Build) -> Result<Rc<Scorer>> {
    let graph = build.graph;
    let layering = layering(build);
    let c = build.method.number(keys::C);
    let weighting = Weighting::new(build, format!("decay {layering:?} {c}"), || {
        let layers = Layers::new(graph, layering)?;
        let last_times =
            (0..graph.links().len()).filter_map(|link| graph.stamp_places_of(link).last());
        Ok(last_times
            .map(|&stamp| libm::log(layers.numbers[layers.position(stamp)] - 1.0 + c))
            .collect())
    })?;
    indices::scorer(build, build.method.text(keys::INDEX), Some(&weighting))
}

fn plain_index(build: &Build) -> Result<Rc<Scorer>> {
    indices::scorer(
        build,
        build.method.text(keys::INDEX),
        Weighting::requested(build)?.as_ref(),
    )
}

fn blend(build: &Build, weight: LayerWeight, index: Rc<Scorer>) -> Result<Rc<Scorer>> {
    let synchrony = synchrony(build, weight)?;
    let largest_synchrony = maximum(&synchrony, &build.progress.step(0, 2))?;
    let largest_index = maximum(&index, &build.progress.step(1, 2))?;
    let blend = Blend::new(
        (synchrony, largest_synchrony),
        (index, largest_index),
        build.method.number(keys::ALPHA),
    );
    Ok(Scorer::new(build.graph, blend))
}

pub(super) fn entries() -> Vec<MethodInfo> {
    let index = || {
        Parameter::choice(
            keys::INDEX,
            "ra",
            indices::weighted_ids(),
            "The neighbourhood index.",
        )
    };
    let alpha = || {
        Parameter::within(
            keys::ALPHA,
            0.5,
            [0.0, 1.0],
            "Synchrony's share of the blend.",
        )
    };
    let c = || {
        Parameter::between(
            keys::C,
            2.0,
            [1.0, 1e9],
            "The constant inside the logarithm.",
        )
    };
    let layer =
        || Parameter::layer("The width of a time layer. Without it, each time stamp is a layer.");
    let entry = |id, name, description, formula, parameters, build| MethodInfo {
        id,
        name,
        family: FAMILY,
        description,
        formula,
        source: "Duan, Guan, Holme, Yang and Guan 2023",
        parameters,
        needs: Needs {
            common_neighbours: id != "synchrony",
            ..Needs::TIME
        },
        topic: (id == "synchrony").then_some(Topic::Synchrony),
        build,
        ..MethodInfo::blank()
    };
    vec![
        entry(
            "synchrony",
            "Synchrony",
            "The cosine of two activity vectors: high for nodes that are busy at the same times (eq. 6).",
            r"\frac{\sum_i d_{xi} \, d_{yi}}{\|d_x\| \, \|d_y\|}",
            vec![layer()],
            |build| synchrony(build, LayerWeight::Equal),
        ),
        entry(
            "lstd",
            "LSTD",
            "An index in which links that were active lately weigh more (Table 3; the formula is for `ra`).",
            r"\sum_{z \in \Gamma_x \cap \Gamma_y} \frac{f_{xz} + f_{yz}}{\sum_w f_{zw}}, \quad f = \ln(i - 1 + c)",
            vec![index(), c(), layer()],
            decayed_index,
        ),
        entry(
            "lstv",
            "LSTV",
            "A blend of synchrony t and an index s, each scaled by its maximum (eq. 7).",
            r"\alpha \frac{t_{xy}}{t_{\max}} + (1 - \alpha) \frac{s_{xy}}{s_{\max}}",
            vec![index(), alpha(), layer(), indices::weighted_parameter()],
            |build| blend(build, LayerWeight::Equal, plain_index(build)?),
        ),
        entry(
            "lstdv",
            "LSTDV",
            "Synchrony in which later layers weigh more, blended with `lstd` (eq. 10).",
            r"\alpha \frac{t^D_{xy}}{t^D_{\max}} + (1 - \alpha) \frac{s^D_{xy}}{s^D_{\max}}, \quad d^D_{xi} = d_{xi} \ln(i + c)",
            vec![index(), alpha(), c(), layer()],
            |build| {
                let c = build.method.number(keys::C);
                blend(build, LayerWeight::Recent { c }, decayed_index(build)?)
            },
        ),
        entry(
            "lsthv",
            "LSTHV",
            "Synchrony in which quiet layers weigh more, blended with the plain index (eq. 14).",
            r"\alpha \frac{t^H_{xy}}{t^H_{\max}} + (1 - \alpha) \frac{s_{xy}}{s_{\max}}, \quad d^H_{xi} = \frac{d_{xi}}{\ln(m_i + c)}",
            vec![
                index(),
                alpha(),
                c(),
                layer(),
                indices::weighted_parameter(),
            ],
            |build| {
                let c = build.method.number(keys::C);
                blend(build, LayerWeight::Quiet { c }, plain_index(build)?)
            },
        ),
    ]
}
