//! An observed graph and what has been computed from it. Methods are built from this and nothing
//! else, so they cannot see a hidden link.

use super::Method;
use super::learned::Table;
use crate::error::Result;
use crate::network::{Graph, Node, Pair};
use crate::progress::Progress;
use crate::score::Scorer;
use indexmap::IndexMap;
use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

/// The synchrony paper's leak: all events, for activity vectors alone.
pub(crate) struct KnownActivity {
    pub graph: Rc<Graph>,
    /// The observed nodes' numbers in `graph`, if some were left out.
    pub nodes: Option<Vec<Node>>,
}

pub(crate) struct Context {
    pub graph: Rc<Graph>,
    pub(super) known_activity: Option<KnownActivity>,
    /// Least recently used first.
    cache: RefCell<IndexMap<String, Rc<dyn Any>, foldhash::fast::FixedState>>,
}

/// The question being asked, which a learned method trains for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Setting {
    pub seed: u32,
    /// Future links, not missing ones.
    pub forecast: bool,
    /// Links that repeat count too.
    pub repeats: bool,
}

/// Everything a catalogue entry is given to build its scorer.
pub(crate) struct Build<'a> {
    pub context: &'a Context,
    pub graph: &'a Rc<Graph>,
    pub method: &'a Method,
    pub setting: Setting,
    pub progress: &'a Progress,
}

impl Context {
    pub fn new(graph: Rc<Graph>, known_activity: Option<KnownActivity>) -> Self {
        Self { graph, known_activity, cache: RefCell::default() }
    }

    pub fn scorer(&self, method: &Method, setting: Setting, progress: &Progress) -> Result<Rc<Scorer>> {
        method.info.needs.check(method.id(), &self.graph)?;
        (method.info.build)(&Build { context: self, graph: &self.graph, method, setting, progress })
    }

    pub fn feature_table(
        &self,
        method: &Method,
        pairs: Option<&[Pair]>,
        setting: Setting,
        progress: &Progress,
    ) -> Result<Table> {
        method.info.needs.check(method.id(), &self.graph)?;
        let Some(table) = method.info.table else {
            fail!(
                NotApplicable,
                "\"{}\" has no features. Choose a learned method such as \"lsdn\".",
                method.id()
            );
        };
        table(&Build { context: self, graph: &self.graph, method, setting, progress }, pairs)
    }

    /// The value kept under `key`, made now if there is none. A key names one type only.
    pub(super) fn shared<T: 'static>(
        &self,
        key: String,
        make: impl FnOnce() -> Result<Rc<T>>,
    ) -> Result<Rc<T>> {
        let kept = self.cache.borrow_mut().shift_remove(&key);
        let value = kept.and_then(|value| value.downcast().ok()).map_or_else(make, Ok)?;
        // A value can be as large as the graph, so a large graph keeps fewer.
        let capacity = (20_000_000 / (self.graph.nodes + self.graph.event_count()).max(1)).clamp(4, 96);
        let mut cache = self.cache.borrow_mut();
        if cache.len() >= capacity {
            cache.shift_remove_index(0);
        }
        cache.insert(key, value.clone());
        Ok(value)
    }
}
