//! Helpers for the native tests, which drive the crate with the package's JSON options.
#![allow(dead_code)]

use linkcast::{Name, Network, Progress, Report};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// `(source, target, time)`.
pub type Event = (usize, usize, i64);

pub fn options<T: DeserializeOwned>(value: Value) -> T {
    linkcast::options(&value.to_string()).unwrap()
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Names that sort like their numbers.
pub fn name(node: usize) -> String {
    format!("n{node:03}")
}

/// Small temporal networks with repeated pairs, shared stamps and no self-loops.
pub fn events() -> impl Strategy<Value = Vec<Event>> {
    (5usize..13).prop_flat_map(|n| {
        let event = (0..n, 1..n, 0i64..12)
            .prop_map(move |(x, step, time)| (x, (x + step) % n, time * time));
        prop::collection::vec(event, 6..40)
    })
}

pub fn network(events: &[Event], read: Value) -> Network {
    let rows: Vec<Value> = events
        .iter()
        .map(|&(x, y, time)| json!([name(x), name(y), time]))
        .collect();
    Network::from_links(&Value::from(rows).to_string(), &options(read)).unwrap()
}

pub fn scores(network: &Network, pairs: &[(usize, usize)], method: &Value) -> Vec<f64> {
    let pairs: Vec<(Name, Name)> = pairs
        .iter()
        .map(|&(x, y)| (Name(name(x)), Name(name(y))))
        .collect();
    network
        .score(
            &pairs,
            &options(json!({ "method": method })),
            &Progress::default(),
        )
        .unwrap()
}

pub fn evaluate(network: &Network, settings: Value) -> linkcast::Result<Report> {
    network.evaluate(&options(settings), &Progress::default())
}

pub fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(b.abs()).max(1e-3)
}

/// The seven indices and every method of the synchrony paper.
pub fn paper_methods() -> Vec<Value> {
    let mut methods: Vec<Value> = [
        "cn",
        "jaccard",
        "pa",
        "aa",
        "ra",
        "salton",
        "sorensen",
        "synchrony",
    ]
    .map(|id| json!({ "id": id }))
    .into();
    for index in ["cn", "jaccard", "pa", "aa", "ra"] {
        methods.push(json!({ "id": "lstd", "index": index, "c": 3 }));
        methods.push(json!({ "id": "lstv", "index": index, "alpha": 0.3 }));
        methods.push(json!({ "id": "lstdv", "index": index, "layer": 20 }));
        methods.push(json!({ "id": "lsthv", "index": index, "layer": 7, "c": 1.5 }));
    }
    methods
}
