//! The next event: this node acts now, so with whom?
//!
//! A [`State`] takes events in time order, each in bounded time. [`signals`] reads features off it,
//! and a [`NextScorer`] turns those into a score for each destination.

mod directory;
mod learned;
mod replay;
mod scorer;
mod settings;
mod signals;
mod state;
mod stream;
mod training;
mod view;

pub(crate) use directory::NodeDirectory;
pub(crate) use learned::NextModel;
pub(crate) use replay::{NextTest, RankedEvent, replay};
pub(crate) use scorer::{Baseline, NextScorer};

pub(crate) use state::State;
pub(crate) use stream::{Cursor, EventGroup, NodeEvent, Stream};
pub(crate) use training::{NextSettings, train};
pub(crate) use view::{Scratch, View};
