//! Named features of pairs, shared by every learned method.
//!
//! To add one, add its definition to [`structure`] if it comes from who is linked to whom, to
//! [`contact`] if it comes from weights or times, to [`attributes`], or to [`typed`] if it comes from
//! types of link. Nothing else needs to know of it.

mod ages;
mod attributes;
mod closeness;
mod contact;
mod definition;
mod description;
mod distances;
mod footprint;
mod inputs;
mod name;
mod per_node;
mod set;
mod structure;
mod typed;
mod walks;

pub(crate) use closeness::Walker;
pub(crate) use definition::Situation;
pub use description::Feature;
pub(crate) use description::{Description, Topic};
pub(crate) use footprint::Extent;

pub(crate) use name::{EventView, FeatureColumn};
pub(crate) use set::{FeatureSet, Snapshots};
pub(crate) use walks::LANES;
