//! The models that calls have trained on a network, or have been given. They outlast a small change of it.

use super::fit::Fit;
#[cfg(target_arch = "wasm32")]
use super::value::Model;
use super::value::Question;
use crate::network::Graph;
use serde::{Deserialize, Serialize};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

/// A model is trained again once the changes since outnumber this share of the events that it saw.
/// Up to there, its top 100 was about as close to a fresh model's as two seeds' are to each other. A
/// forecast ages sooner, as it learns from the latest events; its share was measured on CollegeMsg.
const RETRAINING_SHARE: f64 = 0.02;
const FORECAST_RETRAINING_SHARE: f64 = 0.001;
/// Past this many models, the oldest is dropped.
const MOST_MODELS: usize = 32;
/// A caller passes the same few models call after call.
#[cfg(target_arch = "wasm32")]
const MOST_GIVEN_MODELS: usize = 4;

/// Equal for two calls that would build or train the same thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MethodKey {
    pub id: String,
    /// The values of its parameters, in the catalogue's order, except those that the question holds.
    pub parameters: Vec<serde_json::Value>,
    pub question: Question,
    /// For what is built from the view of one type: its name, and whether its links are turned round.
    pub view: Option<(String, bool)>,
}

/// How far a network has changed since it was read.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Age {
    /// Events and nodes added or removed.
    changes: f64,
    /// Changes that made every model invalid.
    invalidations: u32,
}

impl Age {
    fn is_past(self, expiry: Self) -> bool {
        self.invalidations > expiry.invalidations || self.changes > expiry.changes
    }
}

pub(crate) struct StoredFit {
    pub key: MethodKey,
    pub fit: Rc<Fit>,
    /// It is dropped once the network is older than this.
    pub expiry: Age,
}

type TrainingListener = dyn Fn(&StoredFit);

#[derive(Default)]
pub(crate) struct ModelStore {
    /// Oldest first.
    fits: RefCell<Vec<StoredFit>>,
    /// The models that callers have passed, each with its JSON text, newest first.
    #[cfg(target_arch = "wasm32")]
    given: RefCell<Vec<(String, Model)>>,
    pub age: Cell<Age>,
    /// Is told of each model that is trained here, so that a pool can pass it to its other workers.
    pub listener: OnceCell<Box<TrainingListener>>,
}

impl ModelStore {
    pub fn find(&self, key: &MethodKey) -> Option<Rc<Fit>> {
        let fits = self.fits.borrow();
        Some(fits.iter().find(|stored| stored.key == *key)?.fit.clone())
    }

    /// The model that a JSON text holds. It is parsed only the first time.
    #[cfg(target_arch = "wasm32")]
    pub fn given(&self, text: String) -> crate::Result<Model> {
        let mut given = self.given.borrow_mut();
        if let Some((_, model)) = given.iter().find(|(known, _)| *known == text) {
            return Ok(model.clone());
        }
        let model = Model::from_json(&text)?;
        given.insert(0, (text, model.clone()));
        given.truncate(MOST_GIVEN_MODELS);
        Ok(model)
    }

    /// Keeps a model that has just been trained on `graph`.
    pub fn add_trained(&self, key: MethodKey, fit: Rc<Fit>, graph: &Graph) {
        let share = if fit.forecast {
            FORECAST_RETRAINING_SHARE
        } else {
            RETRAINING_SHARE
        };
        let mut expiry = self.age.get();
        expiry.changes += share * graph.event_count() as f64;
        let stored = StoredFit { key, fit, expiry };
        if let Some(listener) = self.listener.get() {
            listener(&stored);
        }
        self.insert(stored);
    }

    #[cfg(target_arch = "wasm32")]
    pub fn holds(&self, key: &MethodKey, expiry: Age) -> bool {
        let fits = self.fits.borrow();
        fits.iter()
            .any(|stored| stored.key == *key && stored.expiry == expiry)
    }

    /// Ignores a model that has expired, as one from another worker may have.
    pub fn insert(&self, stored: StoredFit) {
        if self.age.get().is_past(stored.expiry) {
            return;
        }
        let mut fits = self.fits.borrow_mut();
        fits.retain(|other| other.key != stored.key);
        if fits.len() == MOST_MODELS {
            fits.remove(0);
        }
        fits.push(stored);
    }

    /// Ages the models by so many events or nodes, and drops those that expire.
    pub fn count_changes(&self, count: usize) {
        let mut age = self.age.get();
        age.changes += count as f64;
        self.age.set(age);
        self.fits
            .borrow_mut()
            .retain(|stored| !age.is_past(stored.expiry));
    }

    /// Drops every model, after a change that none of them could allow for.
    pub fn invalidate(&self) {
        let mut age = self.age.get();
        age.invalidations += 1;
        self.age.set(age);
        self.fits.borrow_mut().clear();
    }
}
