//! What is hidden, and who is a candidate.

mod candidates;
mod fold;
mod k_fold;

pub use candidates::Candidates;
pub(crate) use candidates::{CandidateSet, Filter, Targets};
pub use fold::Isolated;
pub(crate) use fold::{Fold, Hide};
pub(crate) use k_fold::KFold;

/// The share of the true links that is taken to be missing, and that a random split hides.
pub(crate) const USUAL_MISSING: f64 = 0.1;
