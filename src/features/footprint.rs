//! The most memory that features take while a model is trained or applied, as measured on networks
//! of several shapes. `LEAN` was measured on one generated network of 20 million events.

use crate::network::{Footprint, Graph};

const WITHOUT_TIME: Footprint = Footprint {
    node: 900.0,
    link: 100.0,
    event: 0.0,
};
const WITH_TIME: Footprint = Footprint {
    node: 1200.0,
    link: 130.0,
    event: 125.0,
};
/// Without the features that keep a number for each link or event, or many for each node.
const LEAN: Footprint = Footprint {
    node: 280.0,
    link: 40.0,
    event: 16.0,
};

/// Which features are to be made.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Any,
    Lean,
}

impl Extent {
    pub fn bytes(self, graph: &Graph) -> f64 {
        graph.bytes(match self {
            Self::Any if graph.is_temporal() => WITH_TIME,
            Self::Any => WITHOUT_TIME,
            Self::Lean => LEAN,
        })
    }

    /// The fullest that `auto` can train on.
    pub fn affordable(graph: &Graph) -> Self {
        if Self::Any.bytes(graph) <= crate::limits::MEMORY {
            Self::Any
        } else {
            Self::Lean
        }
    }
}
