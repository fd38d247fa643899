//! Judges methods on one fold: scores the positives, tallies the negatives, computes the metrics.

mod breakdown;
mod classes;
pub mod compare;
mod counter;
mod merge;
mod negatives;
pub mod next;
mod per_node;
pub mod report;
mod results;
mod rivals;
mod run;
mod sample;
pub(crate) mod spurious;
mod tally;

pub use breakdown::{Breakdown, LinkGroup};
pub use negatives::Negatives;
pub(crate) use run::{Entrant, Protocol, Rivalry, Trial};
pub(crate) use tally::Counts;
