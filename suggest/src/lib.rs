//! Suggests items for a basket.
//!
//! [`suggest`] ranks by any [`Table`] of which items go together. Linkcast's core has one that counts on a
//! network, and a [`Suggester`] is one that was read from a small file. This crate is all that a visitor's
//! page downloads, so it avoids what is large in WebAssembly, such as formatting.

mod file;
mod ranking;
#[cfg(feature = "runtime")]
mod runtime;
mod wording;

pub use file::{FileError, ItemRecord, Suggester};
pub use ranking::{Because, Item, Partner, Request, Suggestion, Table, Tally, suggest};
pub use wording::Wording;
