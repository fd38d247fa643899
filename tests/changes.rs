//! A network that was changed in place is the network that its rows would give.

mod common;

use common::*;
use linkcast::{Network, Progress};
use proptest::prelude::*;
use serde_json::{Value, json};

#[derive(Clone, Debug)]
enum Change {
    Add(Vec<Event>),
    RemoveLink(usize, usize),
    RemoveNode(usize),
    /// Asking a question makes the waiting changes reach the graph.
    Ask,
}

const NODES: usize = 24;

fn change() -> impl Strategy<Value = Change> {
    let event = || {
        (0..NODES, 1..NODES, -20i64..200).prop_map(|(x, step, time)| (x, (x + step) % NODES, time))
    };
    prop_oneof![
        4 => prop::collection::vec(event(), 1..4).prop_map(Change::Add),
        1 => prop::collection::vec(event(), 30..40).prop_map(Change::Add),
        6 => (0..12usize, 0..12usize).prop_map(|(x, y)| Change::RemoveLink(x, y)),
        2 => (0..NODES).prop_map(Change::RemoveNode),
        5 => Just(Change::Ask),
    ]
}

/// How events are written: with or without times and weights, and with times finer than a float.
#[derive(Clone, Copy, Debug)]
struct Spelling {
    timed: bool,
    weighted: bool,
    fine: bool,
}

impl Spelling {
    fn rows(self, events: &[Event]) -> String {
        let row = |&(x, y, time): &Event| {
            let stamp = if self.fine {
                json!((1_700_000_000_000_000_000 + time * 50).to_string())
            } else {
                json!(time)
            };
            json!([
                name(x),
                name(y),
                self.timed.then_some(stamp),
                self.weighted
                    .then_some(0.1 * (1 + x + time.unsigned_abs() as usize % 3) as f64)
            ])
        };
        Value::from_iter(events.iter().map(row)).to_string()
    }
}

/// Everything that a network answers, but for its notes.
fn answers(network: &Network, timed: bool) -> Value {
    let mut summary = json!(network.summary());
    summary["notes"].take();
    let mut methods = vec![
        json!("l3"),
        json!("random"),
        json!({ "id": "pa", "weighted": true }),
    ];
    methods.extend(timed.then(|| json!({ "id": "lstdv", "index": "pa" })));
    let predict = |method: &Value| {
        json!(
            network
                .predict(
                    &options(json!({ "method": method, "top": 30 })),
                    &Progress::default()
                )
                .unwrap()
        )
    };
    json!([
        summary,
        network.to_gexf(&Default::default()).unwrap(),
        methods.iter().map(predict).collect::<Vec<_>>()
    ])
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_sequence_of_changes_equals_a_rebuild(
        mut events in events(),
        changes in prop::collection::vec(change(), 1..40),
        kind in 0..3,
        [timed, weighted, fine] in any::<[bool; 3]>(),
    ) {
        let spelling = Spelling { timed, weighted, fine };
        let reading = options(json!({ "directed": kind == 1, "bipartite": kind == 2 }));
        let mut live = Network::from_links(&spelling.rows(&events), &reading)?;
        for change in changes.into_iter().chain([Change::Ask]) {
            match change {
                Change::Add(more) => {
                    live.add(&spelling.rows(&more), &Default::default())?;
                    events.extend(more);
                }
                Change::RemoveLink(x, y) => {
                    live.remove(&options(json!({ "links": [[name(x), name(y)]] })))?;
                    events.retain(|event| (event.0, event.1) != (x, y) && (kind != 0 || (event.1, event.0) != (x, y)));
                }
                Change::RemoveNode(x) => {
                    let has_it = |event: &Event| event.0 == x || kind != 2 && event.1 == x;
                    let outcome = live.remove(&options(json!({ "nodes": [name(x)], "side": "source" })));
                    prop_assert_eq!(outcome.is_ok(), events.iter().any(has_it));
                    events.retain(|event| !has_it(event));
                }
                Change::Ask if events.is_empty() => prop_assert!(live.predict(&Default::default(), &Progress::default())?.is_empty()),
                Change::Ask => {
                    let rebuilt = answers(&Network::from_links(&spelling.rows(&events), &reading)?, timed);
                    prop_assert_eq!(&answers(&live, timed), &rebuilt);
                    prop_assert_eq!(&answers(&Network::read(&live.save()?, &Default::default())?, timed), &rebuilt);
                }
            }
            prop_assert_eq!(live.summary().events, events.len());
        }
    }
}
