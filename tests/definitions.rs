//! The fast paths against a naive implementation of the definitions, on random networks.

mod common;
#[path = "common/naive.rs"]
mod naive;

use common::*;
use linkcast::Progress;
use naive::Naive;
use proptest::prelude::*;
use serde_json::json;

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn scores_explanations_and_top_lists_follow_the_definitions(events in events(), directed: bool, top in 1usize..30) {
        let fast = network(&events, json!({ "directed": directed }));
        let naive = Naive { nodes: naive::ends(&events), directed, events };
        let pairs = naive.pairs();
        for method in paper_methods() {
            let expected = naive.scores(&method);
            for ((&(x, y), got), &wanted) in pairs.iter().zip(scores(&fast, &pairs, &method)).zip(&expected) {
                prop_assert!(close(got, wanted), "{method} on {x}, {y}: {got} for {wanted}");
                let why = fast.explain(&name(x), &name(y), &options(json!({ "method": method })), &Progress::default())?;
                prop_assert!(close(why.terms.iter().map(|term| term.value).sum(), wanted));
            }

            let mut ranked: Vec<_> = pairs.iter().zip(&expected).filter(|((x, y), _)| !naive.linked(*x, *y)).collect();
            ranked.sort_by_key(|&(pair, score)| (-(score * 1e9 + 0.123).floor() as i64, pair));
            let wanted: Vec<_> = ranked.iter().take(top).map(|((x, y), _)| (name(*x), name(*y))).collect();
            let got = fast.predict(&options(json!({ "method": method, "top": top })), &Progress::default())?;
            let got: Vec<_> = got.iter().map(|pair| (pair.source.to_owned(), pair.target.to_owned())).collect();
            prop_assert_eq!(got, wanted, "{}", method);
        }
    }

    #[test]
    fn metrics_follow_the_definitions(events in events(), directed: bool, keep: bool, mode in 0..4, k in 1usize..4) {
        let fast = network(&events, json!({ "directed": directed }));
        let candidates = ["unlinked", "two-hop", "unlinked", "all"][mode as usize];
        let whole = Naive { nodes: naive::ends(&events), directed, events: events.clone() };
        let (split, hidden, left): (_, Vec<Event>, Vec<Event>) = if mode < 2 {
            let chosen = Naive { nodes: vec![], directed, events: events[..3].to_vec() };
            let (hidden, left) = events.iter().partition(|event| chosen.linked(event.0, event.1));
            let links: Vec<_> = chosen.events.iter().map(|event| [name(event.0), name(event.1)]).collect();
            (json!({ "kind": "given", "links": links, "isolated": if keep { "keep" } else { "drop" } }), hidden, left)
        } else {
            let (hidden, left) = events.iter().partition(|event| event.2 > 50);
            (json!({ "kind": "time", "at": 50 }), hidden, left)
        };
        prop_assume!(!left.is_empty());
        let hidden = Naive { nodes: vec![], directed, events: hidden };
        let left = Naive { nodes: if mode < 2 && keep { whole.nodes } else { naive::ends(&left) }, directed, events: left };
        let common = left.scores(&json!({ "id": "cn" }));
        let class = |wanted: bool| -> Vec<usize> {
            let ranked = |i: usize, x, y| mode == 3 || !left.linked(x, y) && (mode != 1 || common[i] > 0.0);
            let pairs = left.pairs().into_iter().enumerate();
            pairs.filter(|&(i, (x, y))| ranked(i, x, y) && hidden.linked(x, y) == wanted).map(|(i, _)| i).collect()
        };
        let (positives, negatives) = (class(true), class(false));

        let report = evaluate(&fast, json!({ "methods": paper_methods(), "split": split, "candidates": candidates, "k": k }));
        if positives.is_empty() || negatives.is_empty() {
            prop_assert_eq!(report.unwrap_err().code, linkcast::ErrorCode::TooLittleData);
            return Ok(());
        }
        let report = report?;
        prop_assert_eq!((report.positives, report.candidates), (positives.len() as f64, (positives.len() + negatives.len()) as f64));
        for (method, result) in paper_methods().iter().zip(&report.results) {
            let scores = left.scores(method);
            let pick = |class: &[usize]| class.iter().map(|&i| scores[i]).collect::<Vec<_>>();
            let wanted = naive::metrics(&pick(&positives), &pick(&negatives), report.k);
            let got = &result.metrics;
            for (got, wanted) in [got.auc, got.average_precision.unwrap(), got.ranking_score, got.precision_at_k.unwrap()].into_iter().zip(wanted) {
                prop_assert!(close(got, wanted), "{method}: {got} for {wanted}");
            }
        }
    }
}
