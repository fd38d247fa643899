//! Learned methods. Training hides part of the observed network from itself, describes pairs by
//! features of the rest, and fits a classifier. That gives a [`Model`], which is plain data.
//! Applying one to a network is a separate step.

mod applied;
mod apply;
pub(crate) mod auto;
pub mod fit;
pub(crate) mod lsdn;
mod rounds;
mod sampling;
mod settings;
pub(crate) mod store;
mod stored;
mod table;
mod typed_sampling;
mod value;

pub(crate) use applied::{Applied, Predictor, Reach};
pub(crate) use apply::make_room_for_attributes;
pub(crate) use store::{MethodKey, ModelStore};
pub(crate) use table::TrainingTable;
pub(crate) use typed_sampling::TypedTask;
pub use value::Model;
pub(crate) use value::{Body, Learned, Question, Scope, TypeScope};
