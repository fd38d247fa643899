//! Classifiers and the stages around them. They take rows of numbers and know nothing of graphs.

mod adam;
pub mod attribution;
pub mod backtest;
pub mod balance;
mod bayes;
mod bins;
mod boost;
mod chance;
mod classifier;
mod corrector;
mod ensemble;
mod flat;
mod forest;
mod grower;
mod knn;
mod lanes;
mod learner;
mod linear;
mod logarithms;
mod logistic;
mod mixture;
mod mlp;
mod net;
pub mod ranker;
mod samples;
mod scale;
pub mod select;
pub mod stacked;
mod trees;
mod whitening;

pub use boost::Boosting;
pub use classifier::{Arrays, Classifier, Trained};
pub use forest::Forest;
pub use learner::{Learner, load};
pub use net::Net;
pub use samples::{FeatureBlock, Samples, project};
pub use scale::rough_log2;

#[cfg(test)]
mod tests;
