//! Networks as data: labels, links, events and time.

mod adjacency;
mod builder;
mod clock;
pub(crate) mod communities;
mod graph;
mod instant;
mod labels;
mod layers;
pub mod statistics;

pub(crate) use adjacency::{Adjacency, Rows};
pub(crate) use builder::{Builder, check_event_count, check_node_count};
pub(crate) use clock::{Clock, DATES_AS_SECONDS, civil_seconds};
pub use clock::{DateOrder, TimeUnit};
pub(crate) use graph::{Graph, Kind, Node, Pair};
pub(crate) use instant::{Instant, Spacing};
pub(crate) use labels::Labels;
pub use labels::Side;
pub(crate) use layers::{Layering, Layers};

use serde::{Deserialize, Serialize};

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

/// A network as it was read.
pub(crate) struct Dataset {
    pub labels: Labels,
    pub graph: Graph,
    pub spacing: Spacing,
    pub notes: Vec<Note>,
}
