//! Baselines for links that repeat. They score only pairs that have been linked, so they are for
//! `candidates: "all"`.

use super::{Build, MethodInfo, Needs, Parameter};
use crate::network::Graph;
use crate::score::Scorer;
use crate::score::itemised;
use std::rc::Rc;

fn of_links(graph: &Rc<Graph>, name: &'static str, value: impl Fn(usize) -> f64) -> Rc<Scorer> {
    itemised::of_links(graph, name, &graph.per_link(value))
}

fn last_time(graph: &Graph, link: usize) -> f64 {
    graph.times(link).last().copied().unwrap_or_default()
}

fn edgebank(build: &Build) -> Rc<Scorer> {
    let (graph, memory) = (build.graph, build.method.number("memory"));
    let since = if memory < 1.0 {
        graph.cut_hiding(memory)
    } else {
        None
    };
    of_links(graph, "seen before", |link| {
        f64::from(u8::from(
            since.is_none_or(|since| last_time(graph, link) > since),
        ))
    })
}

pub(super) fn entries() -> Vec<MethodInfo> {
    let base = || MethodInfo {
        family: "Repeated links",
        source: "Poursafaei, Huang, Pelrine and Rabbany 2022",
        ..MethodInfo::blank()
    };
    vec![
        MethodInfo {
            id: "edgebank",
            name: "EdgeBank",
            description: "1 for a pair that has met before, else 0. For `candidates: \"all\"`.",
            formula: r"[\,m_{xy} > 0\,]",
            parameters: vec![Parameter::within(
                "memory",
                1.0,
                [0.001, 1.0],
                "The share of the events, latest first, that is remembered.",
            )],
            build: |build| Ok(edgebank(build)),
            ..base()
        },
        MethodInfo {
            id: "recency",
            name: "Recency",
            description: "The later a pair last met, the higher. For `candidates: \"all\"`.",
            formula: r"\frac{\text{the pair's last layer}}{\text{the number of layers}}",
            source: "A common baseline",
            needs: Needs::TIME,
            build: |build| {
                let (graph, stamps) = (build.graph, build.graph.stamps());
                let layer =
                    |link| stamps.partition_point(|&stamp| stamp <= last_time(graph, link)) as f64;
                Ok(of_links(graph, "last meeting", |link| {
                    layer(link) / stamps.len() as f64
                }))
            },
            ..base()
        },
        MethodInfo {
            id: "frequency",
            name: "Frequency",
            description: "How many times a pair has met. For `candidates: \"all\"`.",
            formula: r"m_{xy}",
            source: "A common baseline",
            build: |build| {
                Ok(of_links(build.graph, "meetings", |link| {
                    build.graph.multiplicity(link) as f64
                }))
            },
            ..base()
        },
    ]
}
