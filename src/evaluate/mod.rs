//! Judges methods on one fold: scores the positives, tallies the negatives, computes the metrics.

mod classes;
pub mod compare;
mod negatives;
pub mod next;
pub mod report;
mod run;
mod sample;
pub(crate) mod spurious;
mod tally;

pub use negatives::Negatives;
pub(crate) use run::{Entrant, Protocol, Trial};
