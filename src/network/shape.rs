//! What kind of network some rows make, and how large it may be.

use crate::error::Result;
use crate::limits;

/// What kind of network the rows make.
#[derive(Clone, Default)]
pub(crate) struct Shape {
    pub directed: bool,
    /// What the source and the target side are called, if they are separate name spaces.
    pub sides: Option<[String; 2]>,
    /// Absent if the columns had no names.
    pub columns: Option<ColumnRoles>,
    /// Whether the rows had weights. If not, the network is weighted only while an added row makes it so.
    pub has_weights: bool,
}

/// What each column of the rows was, by its name, so that later rows are read the same way.
#[derive(Clone, Default)]
pub(crate) struct ColumnRoles {
    pub source: String,
    pub target: String,
    pub time: Option<String>,
    pub weight: Option<String>,
    /// The columns that had values and no role.
    pub unused: Vec<String>,
    /// If the rows were tuples whose columns the caller chose: how many values they had.
    pub tuple_width: Option<usize>,
}

pub(crate) fn check_node_count(count: usize) -> Result<()> {
    if count > limits::NODES {
        fail!(
            LimitExceeded,
            "The network has more than {} nodes, the limit. Use a part of it.",
            limits::NODES
        );
    }
    Ok(())
}

#[inline]
pub(crate) fn check_event_count(count: usize) -> Result<()> {
    if count > limits::EVENTS {
        fail!(
            LimitExceeded,
            "The network has more than {} rows, the limit. Use a part of it.",
            limits::EVENTS
        );
    }
    Ok(())
}
