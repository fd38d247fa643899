//! The classifiers that can follow LSDN's features, each also a method of its own.

use super::keys;
use crate::learn::{Boosting, Forest, Learner};
use crate::method::{Method, Parameter};

pub(super) struct LearnerEntry {
    pub id: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    pub formula: &'static str,
    pub source: &'static str,
    pub parameters: fn() -> Vec<Parameter>,
    /// Takes a method that has those parameters.
    pub learner: fn(&Method) -> Learner,
}

fn whole(method: &Method, key: keys::NumberKey) -> usize {
    method.number(key) as usize
}

fn trees(default: u32) -> Parameter {
    Parameter::integer(keys::TREES, default, [1, 2000], "How many trees.")
}

fn depth(default: u32) -> Parameter {
    Parameter::integer(
        keys::DEPTH,
        default,
        [1, 64],
        "The most splits from root to leaf.",
    )
}

fn leaf_rows(default: u32) -> Parameter {
    Parameter::integer(
        keys::MIN_LEAF,
        default,
        [1, 100_000],
        "The fewest training rows in a leaf.",
    )
}

fn rate(default: f64) -> Parameter {
    Parameter::within(keys::RATE, default, [1e-6, 1.0], "The learning rate.")
}

fn penalty() -> Vec<Parameter> {
    vec![Parameter::within(
        keys::C,
        1.0,
        [1e-6, 1e6],
        "How much fitting the rows counts against small weights.",
    )]
}

pub(super) const LEARNERS: &[LearnerEntry] = &[
    LearnerEntry {
        id: "tree",
        name: "Decision tree",
        description: "Splits the pairs by one index at a time; the score is the share of links in the leaf.",
        formula: r"\frac{\text{links in the leaf}}{\text{rows in the leaf}}",
        source: "Breiman, Friedman, Olshen and Stone 1984",
        parameters: || vec![depth(10), leaf_rows(50)],
        learner: |method| {
            Learner::Forest(Forest {
                trees: 1,
                depth: whole(method, keys::DEPTH),
                leaf_rows: whole(method, keys::MIN_LEAF),
                randomised: false,
            })
        },
    },
    LearnerEntry {
        id: "forest",
        name: "Random forest",
        description: "Averages many trees, each grown on a random draw of rows and features.",
        formula: r"\frac{1}{T} \sum_{t=1}^{T} \text{tree}_t(\mathbf{f})",
        source: "Breiman 2001",
        parameters: || vec![trees(100), depth(10), leaf_rows(10)],
        learner: |method| {
            Learner::Forest(Forest {
                trees: whole(method, keys::TREES),
                depth: whole(method, keys::DEPTH),
                leaf_rows: whole(method, keys::MIN_LEAF),
                randomised: true,
            })
        },
    },
    LearnerEntry {
        id: "bayes",
        name: "Naive Bayes",
        description: "Treats each index as an independent bell curve, one for links and one for non-links.",
        formula: r"\sigma\Big(\ln\frac{\pi_1}{\pi_0} + \sum_j \ln\frac{\mathcal{N}(f_j; \mu_{1j}, s_{1j})}{\mathcal{N}(f_j; \mu_{0j}, s_{0j})}\Big)",
        source: "John and Langley 1995",
        parameters: Vec::new,
        learner: |_| Learner::Bayes,
    },
    LearnerEntry {
        id: "knn",
        name: "Nearest neighbours",
        description: "The share of links among the k training pairs whose indices are most alike.",
        formula: r"\frac{1}{k} \sum_{i \in N_k(\mathbf{f})} y_i",
        source: "Cover and Hart 1967",
        parameters: || {
            vec![Parameter::integer(
                keys::K,
                25,
                [1, 1000],
                "How many neighbours vote.",
            )]
        },
        learner: |method| Learner::Neighbours {
            k: whole(method, keys::K),
        },
    },
    LearnerEntry {
        id: "svm",
        name: "Support vector machine",
        description: "The plane that parts links from non-links by the widest margin (linear, squared hinge loss).",
        formula: r"\sigma(\mathbf{w} \cdot \mathbf{f} + b)",
        source: "Cortes and Vapnik 1995",
        parameters: penalty,
        learner: |method| Learner::Svm {
            c: method.number(keys::C),
        },
    },
    LearnerEntry {
        id: "mlp",
        name: "Neural network",
        description: "One hidden layer of rectified units, trained by gradient descent (Adam).",
        formula: r"\sigma\big(\mathbf{v} \cdot \max(0, W\mathbf{f} + \mathbf{b}) + b_0\big)",
        source: "Rumelhart, Hinton and Williams 1986",
        parameters: || {
            let hidden = Parameter::integer(keys::HIDDEN, 32, [1, 512], "Hidden units.");
            vec![
                hidden,
                Parameter::integer(
                    keys::EPOCHS,
                    20,
                    [1, 1000],
                    "Passes over the training rows.",
                ),
                rate(0.005),
            ]
        },
        learner: |method| Learner::Perceptron {
            hidden: whole(method, keys::HIDDEN),
            epochs: whole(method, keys::EPOCHS),
            rate: method.number(keys::RATE),
        },
    },
    LearnerEntry {
        id: "logistic",
        name: "Logistic regression",
        description: "A weighted sum of the indices, fitted to give the odds of a link.",
        formula: r"\sigma(\mathbf{w} \cdot \mathbf{f} + b)",
        source: "Cox 1958",
        parameters: penalty,
        learner: |method| Learner::Logistic {
            c: method.number(keys::C),
        },
    },
    LearnerEntry {
        id: "boost",
        name: "Boosted trees",
        description: "Adds small trees one by one, each correcting the errors of those before.",
        formula: r"\sigma\Big(b + \sum_{t=1}^{T} \text{tree}_t(\mathbf{f})\Big)",
        source: "Friedman 2001",
        parameters: || {
            vec![
                trees(100),
                Parameter::integer(keys::LEAVES, 15, [2, 256], "Leaves in a tree."),
                rate(0.1),
                leaf_rows(20),
            ]
        },
        learner: |method| {
            Learner::Boost(Boosting {
                trees: whole(method, keys::TREES),
                leaves: whole(method, keys::LEAVES),
                rate: method.number(keys::RATE),
                leaf_rows: whole(method, keys::MIN_LEAF),
                lambda: 1.0,
            })
        },
    },
];
