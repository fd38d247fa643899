//! Rules that are mined from a graph with types of link, and the other evidence that types give.
//!
//! Each type has an inverse, so every question is a [`Query`]: (node, relation, ?). [`Evidence`] answers
//! one with the [`Support`] that each candidate has from path rules, from rules with a constant, and
//! from nodes that are like the asker. Nothing here is trained: `auto` learns how to weigh the supports.

mod constants;
mod evidence;
mod kinds;
mod likeness;
mod memo;
mod mining;
mod multigraph;
mod paths;
mod records;
mod settings;
mod support;
mod view;

pub(crate) use evidence::{Candidate, Depth, EndProfile, Evidence, Peers, Query, QueryProfile};
pub(crate) use mining::{CountedRule, Record};
pub(crate) use multigraph::{Multigraph, Relation};
pub(crate) use paths::Pattern;
pub(crate) use support::Support;
pub(crate) use view::TypeView;
