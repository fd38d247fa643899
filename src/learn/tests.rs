//! The learners against scikit-learn on the same rows, and the stages on planted data.

use super::*;
use crate::metrics::{Buckets, Counts};
use crate::progress::Progress;
use crate::random::stream;
use rand::RngExt;
use serde_json::{Value, from_value};

fn oracle() -> (Value, Samples, Samples) {
    let oracle: Value =
        serde_json::from_str(include_str!("../../tests/oracles/learners.json")).unwrap();
    let rows: Vec<Vec<f32>> = from_value(oracle["rows"].clone()).unwrap();
    let labels = oracle["labels"]
        .as_array()
        .unwrap()
        .iter()
        .map(|label| label == 1)
        .collect();
    let (all, train) = (
        Samples {
            width: 4,
            values: rows.concat(),
            labels,
            offsets: vec![],
        },
        oracle["train"].as_u64().unwrap() as usize,
    );
    let part = |rows: std::ops::Range<usize>| all.pick(&rows.collect::<Vec<_>>());
    (oracle, part(0..train), part(train..all.len()))
}

fn auc(scores: &[f64], labels: &[bool]) -> f64 {
    let class = |wanted| {
        scores
            .iter()
            .zip(labels)
            .filter(|(_, label)| **label == wanted)
            .map(|(s, _)| *s)
            .collect::<Vec<_>>()
    };
    let buckets = Buckets::new(class(true).into_iter());
    Counts {
        positives: &buckets.tally(&class(true)),
        negatives: &buckets.tally(&class(false)),
    }
    .metrics(1.0)
    .auc
}

#[test]
fn learners_agree_with_scikit_learn() {
    let (oracle, train, test) = oracle();
    // The largest mean difference in score: tiny where the algorithm is deterministic.
    let learners = [
        ("bayes", 1e-5, Learner::Bayes),
        ("logistic", 1e-4, Learner::Logistic { c: 0.5 }),
        ("svm", 1e-4, Learner::Svm { c: 1.0 }),
        ("knn", 1e-3, Learner::Neighbours { k: 15 }),
        (
            "tree",
            5e-3,
            Learner::Forest(Forest {
                trees: 1,
                depth: 4,
                leaf_rows: 25,
                randomised: false,
            }),
        ),
        (
            "boost",
            1e-2,
            Learner::Boost(Boosting {
                trees: 30,
                leaves: 8,
                rate: 0.1,
                leaf_rows: 20,
                lambda: 1.0,
            }),
        ),
        (
            "forest",
            3e-2,
            Learner::Forest(Forest {
                trees: 300,
                depth: 10,
                leaf_rows: 5,
                randomised: true,
            }),
        ),
        (
            "mlp",
            5e-2,
            Learner::Perceptron {
                hidden: 32,
                epochs: 20,
                rate: 0.005,
            },
        ),
    ];
    for (name, tolerance, learner) in learners {
        let trained = learner
            .train(&train, &mut stream(1, "test"), &Progress::default())
            .unwrap();
        let (mut ours, theirs) = (
            Vec::new(),
            from_value::<Vec<f64>>(oracle["scores"][name].clone()).unwrap(),
        );
        trained.classifier.score(&test.values, &mut ours);
        let difference = ours
            .iter()
            .zip(&theirs)
            .map(|(a, b)| (a - b).abs())
            .sum::<f64>()
            / theirs.len() as f64;
        assert!(difference < tolerance, "{name} differs by {difference}");
        assert!(
            auc(&ours, &test.labels) > auc(&theirs, &test.labels) - 0.01,
            "{name} ranks worse"
        );
        assert!(
            trained.losses.len() < 2 || trained.losses.last() < trained.losses.first(),
            "{name}'s loss did not fall"
        );
    }
}

#[test]
fn correlations_agree_with_numpy() {
    let (oracle, train, _) = oracle();
    let theirs: Vec<Vec<f64>> = from_value(oracle["correlations"].clone()).unwrap();
    assert!(
        select::correlations(&train)
            .concat()
            .iter()
            .zip(theirs.concat())
            .all(|(a, b)| (a - b).abs() < 1e-6)
    );
}

#[test]
fn selection_keeps_independent_signals_and_drops_noise() {
    for width in [6, 30] {
        let rng = &mut stream(2, "test");
        let values: Vec<f32> = (0..3000 * width).map(|_| rng.random()).collect();
        let labels = values
            .chunks(width)
            .map(|row| row[1] + row[4] > 1.0)
            .collect();
        let correlations = select::correlations(&Samples {
            width,
            values,
            labels,
            offsets: vec![],
        });
        let best = &select::search(&correlations)[0];
        let mean_with_label = (correlations[1][width] + correlations[4][width]) / 2.0;
        assert_eq!(best.features, [1, 4]);
        assert!(
            (best.merit - 2.0 * mean_with_label / (2.0 + 2.0 * correlations[1][4].abs()).sqrt())
                .abs()
                < 1e-12
        );
    }
}

#[test]
fn balancing_copies_the_rare_class_and_thins_the_other() {
    let labels: Vec<bool> = (0..1000).map(|row| row < 20).collect();
    let rows = balance::rows(&labels, 3.0, 2.0, &mut stream(3, "test"));
    let (rare, common): (Vec<usize>, Vec<usize>) = rows.into_iter().partition(|&row| labels[row]);
    assert_eq!((rare.len(), common.len()), (60, 120));
    assert!((0..20).all(|row| rare.contains(&row)) && common.is_sorted_by(|a, b| a < b));
}
