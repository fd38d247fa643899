//! A damaged saved network or model gives an error or an answer, and never a panic.

mod common;

use common::*;
use linkcast::{Model, Network, Progress};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

fn ring() -> Network {
    let event = |at: usize| (at % 60, (at % 60 + 1 + at * at % 7) % 60, at as i64 / 10);
    network(&(0..900).map(event).collect::<Vec<_>>(), json!({}))
}

/// Paths to every number and text in a model.
fn leaves(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Object(fields) => {
            for (name, inner) in fields {
                leaves(inner, format!("{path}/{name}"), found);
            }
        }
        Value::Array(items) => {
            found.push(path.clone());
            for (at, inner) in items.iter().enumerate().take(4) {
                leaves(inner, format!("{path}/{at}"), found);
            }
        }
        _ => found.push(path),
    }
}

#[test]
fn a_model_with_any_one_value_changed_does_not_panic() {
    let network = ring();
    let learners =
        ["tree", "bayes", "knn", "svm", "mlp"].map(|id| json!({ "id": id, "forecast": false }));
    for method in learners
        .into_iter()
        .chain([json!({ "id": "auto", "forecast": false }), json!("next")])
    {
        let fit = network
            .fit(&options(json!({ "method": method })), &Progress::default())
            .unwrap();
        assert!(fit.trained);
        let model = json!(fit.model);
        let mut paths = Vec::new();
        leaves(&model, String::new(), &mut paths);
        let mut refused = 0;
        for path in &paths {
            for wrong in [
                json!(-1),
                json!(0),
                json!(3e38),
                json!("idle:max"),
                json!([]),
                json!(true),
            ] {
                let mut damaged = model.clone();
                *damaged.pointer_mut(path).unwrap() = wrong;
                let ask = |model| {
                    if method == "next" {
                        let settings = linkcast::PredictNextOptions {
                            model: Some(model),
                            ..options(json!({ "node": "n001", "top": 1, "reasons": 1 }))
                        };
                        return Ok(network.predict_next(&settings, &Progress::default())?[0].score);
                    }
                    let settings = linkcast::PredictOptions {
                        model: Some(model),
                        node: Some("n001".into()),
                        top: Some(1),
                        reasons: 1,
                        ..Default::default()
                    };
                    let best = network.predict(&settings, &Progress::default())?;
                    Ok(best.iter().map(|pair| pair.score).sum())
                };
                match Model::from_json(&damaged.to_string()).and_then(ask) {
                    Ok(score) => assert!(score.is_finite()),
                    Err(_) => refused += 1,
                }
            }
        }
        assert!(refused > paths.len());
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_changed_saved_network_is_refused_and_a_forged_one_does_not_panic(events in events(), place: Index, flip in 1u8.., cut: bool) {
        let mut bytes = network(&events, json!({})).save()?;
        let place = place.index(bytes.len());
        if cut {
            bytes.truncate(place);
        } else {
            bytes[place] ^= flip;
        }
        prop_assert!(Network::read(&bytes, &Default::default()).is_err());

        bytes.truncate(bytes.len().saturating_sub(4));
        let mut crc = flate2::Crc::new();
        crc.update(&bytes);
        bytes.extend(crc.sum().to_le_bytes());
        if let Ok(forged) = Network::read(&bytes, &Default::default()) {
            _ = evaluate(&forged, json!({ "methods": ["lstdv"] }));
        }
    }
}
