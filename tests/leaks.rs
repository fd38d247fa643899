//! Nothing about a hidden link, a node's name or the order of rows may reach a score.

mod common;

use common::*;
use proptest::prelude::*;
use serde_json::{Value, json};

/// A ring of nodes linked to those nearby, large enough to learn from.
fn groups() -> impl Strategy<Value = Vec<Event>> {
    let event = (0usize..80, 1usize..9, 0i64..12)
        .prop_map(|(x, step, time)| (x, (x + step * step % 11) % 80, time * time));
    prop::collection::vec(event, 500..600)
}

fn learned() -> Value {
    json!(["auto", "wic", "katz", "random", "lsdn", "tree", "bayes", "knn", "svm", { "id": "forest", "trees": 5 }, { "id": "boost", "trees": 5 }])
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn learned_methods_see_no_hidden_event_and_no_row_order(events in groups()) {
        let (x, y, _) = events[0];
        let results = |events: &[Event], split: &Value| {
            let settings = json!({ "methods": learned(), "split": split, "curves": true });
            evaluate(&network(events, json!({})), settings).unwrap().results
        };
        let mut changed: Vec<Event> = events.iter().rev().copied().chain([(y, x, 500), (x, y, 77)]).collect();
        let given = json!({ "kind": "given", "links": [[name(x), name(y)]] });
        prop_assert_eq!(results(&events, &given), results(&changed, &given));

        changed = events.iter().map(|&(x, y, time)| (x, y, if time > 90 { time * 3 } else { time })).chain([(x, 99, 95)]).collect();
        let time = json!({ "kind": "time", "at": 90 });
        prop_assert_eq!(results(&events, &time), results(&changed, &time));
    }
}

proptest! {
    #![proptest_config(seeded(2))]

    /// The hidden links differ in number and place, and some are all that their nodes have.
    #[test]
    fn networks_with_one_observed_part_give_the_same_scores(events in groups(), timed: bool) {
        let predictions = |hidden: &[Event], method: &Value| {
            let whole = network(&[&events[..], hidden].concat(), json!({}));
            let links: Vec<_> = hidden.iter().map(|event| [name(event.0), name(event.1)]).collect();
            let split = if timed { json!({ "kind": "time", "at": 200 }) } else { json!({ "kind": "given", "links": links }) };
            let settings = options(json!({ "method": method, "split": split, "top": 5000 }));
            json!(whole.predict(&settings, &Default::default()).unwrap())
        };
        for method in learned().as_array().unwrap().iter().chain(&paper_methods()) {
            let few = predictions(&[(0, 40, 300)], method);
            let many = predictions(&[(5, 50, 201), (7, 90, 400), (91, 92, 250), (20, 60, 999)], method);
            prop_assert_eq!(few, many, "{}", method);
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn changing_a_hidden_links_events_changes_nothing(events in events(), times in prop::collection::vec(-50i64..300, 1..6)) {
        let (x, y, _) = events[0];
        let mut changed: Vec<Event> = events.iter().copied().filter(|e| (e.0, e.1) != (x, y) && (e.1, e.0) != (x, y)).collect();
        changed.extend(times.iter().map(|&time| (y, x, time)));
        let settings = json!({ "methods": paper_methods(), "split": { "kind": "given", "links": [[name(x), name(y)]] }, "curves": true });
        // The fingerprint is of all the data, so it does change.
        let judged = |events: &[Event]| evaluate(&network(events, json!({})), settings.clone()).map(|report| linkcast::Report { fingerprint: String::new(), ..report });
        prop_assert_eq!(judged(&events), judged(&changed));
    }

    #[test]
    fn moving_and_adding_future_events_changes_no_metric(events in events(), shift in 1i64..500) {
        let mut changed: Vec<Event> = events.iter().map(|&(x, y, time)| (x, y, if time > 50 { 51 + (time + shift) % 97 } else { time })).collect();
        changed.extend([(events[0].0, 90, 60), (91, 92, 70)]);
        let results = |events: &[Event]| {
            let settings = json!({ "methods": paper_methods(), "split": { "kind": "time", "at": 50 }, "curves": true });
            evaluate(&network(events, json!({})), settings).map(|report| report.results)
        };
        prop_assert_eq!(results(&events), results(&changed));
    }

    #[test]
    fn row_order_changes_nothing((events, shuffled) in events().prop_flat_map(|e| (Just(e.clone()), Just(e).prop_shuffle()))) {
        let settings = json!({ "methods": paper_methods(), "split": { "kind": "random", "fraction": 0.3, "repeats": 2 } });
        prop_assert_eq!(evaluate(&network(&events, json!({})), settings.clone()), evaluate(&network(&shuffled, json!({})), settings));
    }

    #[test]
    fn renaming_nodes_changes_no_metric(events in events()) {
        let renamed: Vec<Event> = events.iter().map(|&(x, y, time)| (x * 7 % 13, y * 7 % 13, time)).collect();
        let report = |events: &[Event]| {
            let links: Vec<_> = events[..2].iter().map(|event| [name(event.0), name(event.1)]).collect();
            evaluate(&network(events, json!({})), json!({ "methods": paper_methods(), "split": { "kind": "given", "links": links } }))
        };
        let (before, after) = (report(&events), report(&renamed));
        prop_assume!(before.is_ok());
        for (a, b) in before?.results.iter().zip(after?.results) {
            prop_assert!(close(a.metrics.auc, b.metrics.auc) && close(a.metrics.average_precision.unwrap(), b.metrics.average_precision.unwrap()));
        }
    }
}
