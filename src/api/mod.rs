//! The public face of the crate: names in, names out.

mod describe;
mod evaluation;
mod export;
mod input;
mod learning;
mod prediction;
mod protocol;

pub use describe::*;
pub use evaluation::*;
pub use export::*;
pub use input::{Name, options};
pub use learning::*;
pub use prediction::*;
pub use protocol::*;

use crate::error::Result;
use crate::evaluate::{Fold, Hide};
use crate::method::Context;
use crate::network::{Dataset, Graph, Labels, Note, Pair, Spacing};
use crate::read::{self, options::ReadOptions};
use std::cell::RefCell;
use std::rc::Rc;

/// A network, with the models and maxima that earlier calls computed from it.
pub struct Network {
    labels: Rc<Labels>,
    spacing: Spacing,
    notes: Vec<Note>,
    whole: Context,
    /// The last split (and whether activity was known), for calls that ask for it again.
    last_fold: RefCell<Option<(Hide, bool, Rc<Fold>)>>,
}

impl Network {
    /// Reads a file of any supported format.
    pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        read::bytes(bytes, options).map(Self::new)
    }

    /// Reads text that is already decoded.
    pub fn read_text(text: &str, options: &ReadOptions) -> Result<Self> {
        read::text(text, options).map(Self::new)
    }

    /// Reads a program's own links as JSON. A tuple is `[source, target, time?, weight?]`.
    pub fn from_links(json: &str, options: &ReadOptions) -> Result<Self> {
        read::links(json, options).map(Self::new)
    }

    fn new(
        Dataset {
            labels,
            graph,
            spacing,
            notes,
        }: Dataset,
    ) -> Self {
        let labels = Rc::new(labels);
        Self {
            whole: Context::new(Rc::new(graph), labels.clone()),
            labels,
            spacing,
            notes,
            last_fold: RefCell::default(),
        }
    }

    fn names(&self, (x, y): Pair) -> (&str, &str) {
        (self.labels.name(x), self.labels.name(y))
    }

    fn graph(&self) -> &Rc<Graph> {
        &self.whole.graph
    }
}
