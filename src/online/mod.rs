//! The next event: this node acts now, so with whom?
//!
//! A [`State`] takes events in time order, each in bounded time. [`signals`] reads features off it,
//! and a [`Picker`] turns those into a score for each destination.

mod cast;
mod learned;
mod picker;
mod replay;
mod signals;
mod state;
mod stream;
mod training;
mod view;

pub(crate) use cast::Cast;
pub(crate) use learned::LearnedPicker;
pub(crate) use picker::{Baseline, Picker};
pub(crate) use replay::{Placing, Test, replay};
pub(crate) use signals::Evidence;
pub(crate) use state::State;
pub(crate) use stream::{Act, Cursor, Event, Stream};
pub(crate) use training::{Settings, train};
pub(crate) use view::{Scratch, View};
