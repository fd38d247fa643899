//! The public face of the crate: names in, names out.

mod attributes;
mod changes;
mod describe;
mod each;
mod evaluation;
mod export;
mod given;
pub(crate) mod input;
mod learning;
mod lists;
mod next;
mod next_evaluation;
mod prediction;
mod protocol;
mod scoring;

mod similar;
mod splits;
mod suggest;
mod typed_evaluation;
mod types;

pub use attributes::*;
pub use changes::*;
pub use describe::*;
#[cfg(target_arch = "wasm32")]
pub(crate) use each::PredictionOfEach;
pub use evaluation::*;
pub use export::*;
pub use given::GivenLink;
pub use input::{Name, Time, options};
pub use learning::*;
pub use next::*;
pub use next_evaluation::*;
pub use prediction::*;
pub use protocol::*;
pub use scoring::*;
pub use similar::*;
pub use splits::*;
pub use suggest::*;
pub use typed_evaluation::FilteredOption;
pub use types::TypeSummary;

use crate::error::Result;
use crate::evaluate::Trial;
use crate::method::Context;
use crate::model::ModelStore;
use crate::network::{Dataset, Graph, GraphPart, Labels, LinkType, Pair};
use crate::online::Cursor;
use crate::progress::Progress;
use crate::read::{self, Input, options::ReadOptions};
use crate::split::Hide;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

/// The last split, for calls that ask for it again.
struct LastTrial {
    hide: Hide,
    known_activity: bool,
    trial: Rc<Trial>,
}

/// A network, with what earlier calls computed from it.
pub struct Network {
    dataset: RefCell<Dataset>,
    /// Made by the first question after a change.
    whole: OnceCell<Rc<Context>>,
    last_trial: RefCell<Option<LastTrial>>,
    pub(crate) models: Rc<ModelStore>,
    /// Where the last question about the next event stopped.
    cursor: RefCell<Option<Cursor>>,
    /// The type whose events the cursor follows.
    cursor_type: Cell<Option<LinkType>>,
}

impl Network {
    /// Reads a file of any supported format.
    ///
    /// ```
    /// let network = linkcast::Network::read(b"from,to\nann,bob\nbob,cy", &Default::default())?;
    /// assert_eq!(network.nodes(), ["ann", "bob", "cy"]);
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        Self::read_with_progress(Input::Bytes(bytes), options, &Progress::default())
    }

    /// Reads text that is already decoded.
    pub fn read_text(text: &str, options: &ReadOptions) -> Result<Self> {
        Self::read_with_progress(Input::Text(text), options, &Progress::default())
    }

    /// Reads a program's own links as JSON. A tuple is `[source, target, time?, weight?]`.
    pub fn from_links(json: &str, options: &ReadOptions) -> Result<Self> {
        Self::read_with_progress(Input::Links(json), options, &Progress::default())
    }

    /// Any of the three, with reports as it goes.
    pub fn read_with_progress(
        input: Input,
        options: &ReadOptions,
        progress: &Progress,
    ) -> Result<Self> {
        read::read(input, options, progress).map(Self::new)
    }

    fn new(dataset: Dataset) -> Self {
        Self {
            dataset: RefCell::new(dataset),
            whole: OnceCell::new(),
            last_trial: RefCell::default(),
            models: Rc::default(),
            cursor: RefCell::default(),
            cursor_type: Cell::default(),
        }
    }

    fn whole(&self) -> &Rc<Context> {
        self.whole.get_or_init(|| {
            let mut dataset = self.dataset.borrow_mut();
            let graph = dataset.graph().clone();
            let labels = dataset.nodes().labels.clone();
            Rc::new(Context::new(
                GraphPart::with_all_nodes(graph),
                labels,
                dataset.goal(),
                self.models.clone(),
            ))
        })
    }

    fn graph(&self) -> &Rc<Graph> {
        self.whole().graph()
    }

    fn labels(&self) -> &Labels {
        &self.whole().labels
    }

    fn names(&self, (x, y): Pair) -> (&str, &str) {
        (self.labels().name(x), self.labels().name(y))
    }
}
