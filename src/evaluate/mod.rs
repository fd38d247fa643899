//! Judges methods on one fold: scores the positives, tallies the negatives, computes the metrics.

pub mod baskets;
mod breakdown;
mod classes;
pub mod compare;
mod counter;
mod dislikes;
mod filtered;
mod hard_negatives;
mod merge;
mod negatives;
pub mod next;
mod per_node;
mod protocol;
pub mod report;
mod results;
mod run;
mod sample;
pub(crate) mod spurious;
mod tally;

pub use breakdown::{Breakdown, LinkGroup};
pub(crate) use filtered::FilteredTest;
pub use negatives::Negatives;
pub(crate) use protocol::{NegativeSource, Protocol, TestedMethod};
pub(crate) use run::Trial;
pub(crate) use tally::SliceCounts;
