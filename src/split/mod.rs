//! What is hidden, and who is a candidate.

mod candidates;
mod deal;
mod fold;

pub use candidates::Candidates;
pub(crate) use candidates::{CandidateSet, Filter, Targets};
pub(crate) use deal::Deal;
pub use fold::Isolated;
pub(crate) use fold::{Fold, Hide};

/// The share of the true links that is taken to be missing, and that a random split hides.
pub(crate) const USUAL_MISSING: f64 = 0.1;
