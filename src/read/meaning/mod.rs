//! What a table means: which column holds what, which rows are links, and whether it has two sides.
//!
//! Each column is profiled once. A reading is taken only when it is clearly the best; otherwise the
//! error is a question, with a choice for each reading that is left.

mod ends;
pub mod goal;
pub mod lists;
mod not_links;
mod profile;
pub mod remembered;
pub mod roles;
pub mod rows;
pub mod sides;
mod spare;
mod structure;
pub mod types;
pub mod words;
