//! Networks as data. A [`Dataset`] is named nodes and a log of events between their stable ids.
//! From those it derives a [`Graph`], the only thing that a method is handed.

mod adjacency;
mod attributes;
mod builder;
mod census;
mod clock;
pub(crate) mod clustering;
pub(crate) mod communities;
mod components;
mod dataset;
mod fingerprint;
mod graph;
mod instant;
mod layers;
mod links;
mod log;
mod names;
mod nodes;
mod parts;
mod pending;
mod search;
mod shape;
pub mod statistics;
mod subgraphs;
mod types;
mod views;

pub(crate) use adjacency::{Adjacency, Rows};
pub use attributes::AttributeKind;
pub(crate) use attributes::{Attribute, Attributes, Datum, Described, NodeKey};
pub(crate) use builder::{Builder, look_alikes};
pub(crate) use census::{Census, Use};
pub(crate) use clock::{Clock, DATES_AS_SECONDS, civil_date, civil_seconds};
pub use clock::{DateOrder, TimeUnit};
pub(crate) use components::components;
pub(crate) use dataset::{Dataset, EventFilter};
pub(crate) use fingerprint::fingerprint;
pub(crate) use graph::{Footprint, Graph, Kind};
pub(crate) use instant::{Instant, Spacing};
pub(crate) use layers::{Layering, Layers};
pub(crate) use log::{Event, Log};
pub use nodes::Side;
pub(crate) use nodes::{Id, Labels};
pub(crate) use parts::Parts;
pub(crate) use search::Search;
pub(crate) use shape::{ColumnRoles, Noun, Shape, check_event_count, check_node_count, plural};
pub(crate) use subgraphs::GraphPart;
pub(crate) use types::{
    DISLIKED, LIKED, LinkType, NEUTRAL, PURCHASE, RETURN, RatingScale, TypeNames, TypedLink,
    check_type_count, unknown_type,
};

use serde::{Deserialize, Serialize};

/// A node's place in name order. Ties and random draws go by this number and never by [`Id`], so
/// nothing depends on the order in which rows came.
pub(crate) type Node = u32;
pub(crate) type Pair = (Node, Node);

/// Something that was assumed or dropped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Note {
    pub code: String,
    pub message: String,
}

impl Note {
    pub(crate) fn new(code: &str, message: impl Into<String>) -> Self {
        Self {
            code: code.into(),
            message: message.into(),
        }
    }
}

/// "1 row", "2 rows".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Sorts ascending. Every sort of floats goes through here, so that its code exists once.
pub(crate) fn sort_floats(values: &mut [f64]) {
    values.sort_unstable_by(f64::total_cmp);
}

/// A ratio whose value is 0 when the denominator is.
#[inline]
pub(crate) fn ratio(numerator: f64, denominator: f64) -> f64 {
    if denominator == 0.0 {
        0.0
    } else {
        numerator / denominator
    }
}
