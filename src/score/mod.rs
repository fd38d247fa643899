//! Formulas. Each scores one source's row at a time, so that nothing holds n × n.

pub(crate) mod activity;
pub(crate) mod attributes;
pub(crate) mod blend;
pub(crate) mod bounds;
pub mod explanation;
pub(crate) mod indices;
pub(crate) mod itemised;
pub(crate) mod local;
pub(crate) mod low_rank;
mod row;
mod scorer;
pub(crate) mod series;
mod signal;
pub(crate) mod simrank;
pub(crate) mod synchrony;
pub(crate) mod three_step;
pub(crate) mod turns;
pub(crate) mod weights;

pub(crate) use row::Row;
pub(crate) use scorer::Scorer;
pub(crate) use signal::{Costs, Explains, Scores, Shortcuts, Signal};
