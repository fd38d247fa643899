//! The classifiers that can follow LSDN's features, each also a method of its own.

use crate::learn::{Boosting, Forest, Learner};
use crate::method::{Method, Parameter};

pub(super) struct Entry {
    pub id: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    pub formula: &'static str,
    pub source: &'static str,
    pub parameters: fn() -> Vec<Parameter>,
    /// Takes a method that has those parameters.
    pub learner: fn(&Method) -> Learner,
}

fn whole(method: &Method, name: &str) -> usize {
    method.number(name) as usize
}

fn trees(default: u32) -> Parameter {
    Parameter::integer("trees", default, [1, 2000], "How many trees.")
}

fn depth(default: u32) -> Parameter {
    Parameter::integer(
        "depth",
        default,
        [1, 64],
        "The most splits from root to leaf.",
    )
}

fn leaf_rows(default: u32) -> Parameter {
    Parameter::integer(
        "minLeaf",
        default,
        [1, 100_000],
        "The fewest training rows in a leaf.",
    )
}

fn rate(default: f64) -> Parameter {
    Parameter::within("rate", default, [1e-6, 1.0], "The learning rate.")
}

fn penalty() -> Vec<Parameter> {
    vec![Parameter::within(
        "c",
        1.0,
        [1e-6, 1e6],
        "How much fitting the rows counts against small weights.",
    )]
}

pub(super) const LEARNERS: &[Entry] = &[
    Entry {
        id: "tree",
        name: "Decision tree",
        description: "Splits the pairs by one index at a time; the score is the share of links in the leaf.",
        formula: r"\frac{\text{links in the leaf}}{\text{rows in the leaf}}",
        source: "Breiman, Friedman, Olshen and Stone 1984",
        parameters: || vec![depth(10), leaf_rows(50)],
        learner: |method| {
            Learner::Forest(Forest {
                trees: 1,
                depth: whole(method, "depth"),
                leaf_rows: whole(method, "minLeaf"),
                randomised: false,
            })
        },
    },
    Entry {
        id: "forest",
        name: "Random forest",
        description: "Averages many trees, each grown on a random draw of rows and features.",
        formula: r"\frac{1}{T} \sum_{t=1}^{T} \text{tree}_t(\mathbf{f})",
        source: "Breiman 2001",
        parameters: || vec![trees(100), depth(10), leaf_rows(10)],
        learner: |method| {
            Learner::Forest(Forest {
                trees: whole(method, "trees"),
                depth: whole(method, "depth"),
                leaf_rows: whole(method, "minLeaf"),
                randomised: true,
            })
        },
    },
    Entry {
        id: "bayes",
        name: "Naive Bayes",
        description: "Treats each index as an independent bell curve, one for links and one for non-links.",
        formula: r"\sigma\Big(\ln\frac{\pi_1}{\pi_0} + \sum_j \ln\frac{\mathcal{N}(f_j; \mu_{1j}, s_{1j})}{\mathcal{N}(f_j; \mu_{0j}, s_{0j})}\Big)",
        source: "John and Langley 1995",
        parameters: Vec::new,
        learner: |_| Learner::Bayes,
    },
    Entry {
        id: "knn",
        name: "Nearest neighbours",
        description: "The share of links among the k training pairs whose indices are most alike.",
        formula: r"\frac{1}{k} \sum_{i \in N_k(\mathbf{f})} y_i",
        source: "Cover and Hart 1967",
        parameters: || {
            vec![Parameter::integer(
                "k",
                25,
                [1, 1000],
                "How many neighbours vote.",
            )]
        },
        learner: |method| Learner::Neighbours {
            k: whole(method, "k"),
        },
    },
    Entry {
        id: "svm",
        name: "Support vector machine",
        description: "The plane that parts links from non-links by the widest margin (linear, squared hinge loss).",
        formula: r"\sigma(\mathbf{w} \cdot \mathbf{f} + b)",
        source: "Cortes and Vapnik 1995",
        parameters: penalty,
        learner: |method| Learner::Svm {
            c: method.number("c"),
        },
    },
    Entry {
        id: "mlp",
        name: "Neural network",
        description: "One hidden layer of rectified units, trained by gradient descent (Adam).",
        formula: r"\sigma\big(\mathbf{v} \cdot \max(0, W\mathbf{f} + \mathbf{b}) + b_0\big)",
        source: "Rumelhart, Hinton and Williams 1986",
        parameters: || {
            let hidden = Parameter::integer("hidden", 32, [1, 512], "Hidden units.");
            vec![
                hidden,
                Parameter::integer("epochs", 20, [1, 1000], "Passes over the training rows."),
                rate(0.005),
            ]
        },
        learner: |method| Learner::Perceptron {
            hidden: whole(method, "hidden"),
            epochs: whole(method, "epochs"),
            rate: method.number("rate"),
        },
    },
    Entry {
        id: "logistic",
        name: "Logistic regression",
        description: "A weighted sum of the indices, fitted to give the odds of a link.",
        formula: r"\sigma(\mathbf{w} \cdot \mathbf{f} + b)",
        source: "Cox 1958",
        parameters: penalty,
        learner: |method| Learner::Logistic {
            c: method.number("c"),
        },
    },
    Entry {
        id: "boost",
        name: "Boosted trees",
        description: "Adds small trees one by one, each correcting the errors of those before.",
        formula: r"\sigma\Big(b + \sum_{t=1}^{T} \text{tree}_t(\mathbf{f})\Big)",
        source: "Friedman 2001",
        parameters: || {
            vec![
                trees(100),
                Parameter::integer("leaves", 15, [2, 256], "Leaves in a tree."),
                rate(0.1),
                leaf_rows(20),
            ]
        },
        learner: |method| {
            Learner::Boost(Boosting {
                trees: whole(method, "trees"),
                leaves: whole(method, "leaves"),
                rate: method.number("rate"),
                leaf_rows: whole(method, "minLeaf"),
                lambda: 1.0,
            })
        },
    },
];
