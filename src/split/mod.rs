//! What is hidden, and who is a candidate.

mod candidates;
mod fold;
mod k_fold;
mod twins;
mod typed_folds;

pub use candidates::Candidates;
pub(crate) use candidates::{CandidateSet, Filter, Targets};
pub use fold::Isolated;
pub(crate) use fold::{Fold, Hide, USUAL_MISSING};
pub(crate) use k_fold::KFold;
pub(crate) use typed_folds::TypedFolds;
