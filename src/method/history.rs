//! Baselines for links that repeat. They score only pairs that have been linked, so they are for
//! `candidates: "all"`.

use super::keys;
use super::{Build, MethodInfo, Needs, Parameter};
use crate::features::Topic;
use crate::network::Graph;
use crate::online::Baseline;
use crate::score::Scorer;
use crate::score::itemised;
use std::rc::Rc;

fn of_links(graph: &Rc<Graph>, name: &'static str, value: impl Fn(usize) -> f64) -> Rc<Scorer> {
    itemised::of_links(graph, name, graph.per_link(value))
}

fn last_time(graph: &Graph, link: usize) -> f64 {
    graph.times(link).last().copied().unwrap_or_default()
}

fn edgebank(build: &Build) -> Rc<Scorer> {
    let graph = build.graph;
    let memory = build.method.number(keys::MEMORY);
    let since = if memory < 1.0 {
        graph.cut_hiding(memory)
    } else {
        None
    };
    of_links(graph, "seen before", |link| {
        let is_remembered = since.is_none_or(|since| last_time(graph, link) > since);
        f64::from(u8::from(is_remembered))
    })
}

fn recency(build: &Build) -> Rc<Scorer> {
    let graph = build.graph;
    let stamps = graph.stamps();
    of_links(graph, "last meeting", |link| {
        let layer = stamps.partition_point(|&stamp| stamp <= last_time(graph, link));
        layer as f64 / stamps.len() as f64
    })
}

fn frequency(build: &Build) -> Rc<Scorer> {
    let graph = build.graph;
    of_links(graph, "meetings", |link| graph.multiplicity(link) as f64)
}

pub(super) fn entries() -> Vec<MethodInfo> {
    let base = || MethodInfo {
        family: "Repeated links",
        topic: Some(Topic::History),
        source: "Poursafaei, Huang, Pelrine and Rabbany 2022",
        ..MethodInfo::blank()
    };
    vec![
        MethodInfo {
            id: "edgebank",
            baseline: Some(|method| Baseline::EdgeBank {
                memory: method.number(keys::MEMORY),
            }),
            name: "EdgeBank",
            description: "1 for a pair that has met before, else 0. For `candidates: \"all\"`.",
            formula: r"[\,m_{xy} > 0\,]",
            parameters: vec![Parameter::within(
                keys::MEMORY,
                1.0,
                [0.001, 1.0],
                "The share of the events, latest first, that is remembered.",
            )],
            build: |build| Ok(edgebank(build)),
            ..base()
        },
        MethodInfo {
            id: "recency",
            baseline: Some(|_| Baseline::Recency),
            name: "Recency",
            description: "The later a pair last met, the higher. For `candidates: \"all\"`.",
            formula: r"\frac{\text{the pair's last layer}}{\text{the number of layers}}",
            source: "A common baseline",
            needs: Needs::TIME,
            build: |build| Ok(recency(build)),
            ..base()
        },
        MethodInfo {
            id: "frequency",
            baseline: Some(|_| Baseline::Frequency),
            name: "Frequency",
            description: "How many times a pair has met. For `candidates: \"all\"`.",
            formula: r"m_{xy}",
            source: "A common baseline",
            build: |build| Ok(frequency(build)),
            ..base()
        },
    ]
}
