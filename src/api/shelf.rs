//! The models that calls have trained, which outlast a small change of the network.

use super::Network;
use crate::error::Result;

use crate::method::Method;
use crate::model::fit::Fit;
use crate::model::{Predictor, Question};

use crate::progress::Progress;

use std::rc::Rc;

/// A model is trained again once the changes since outnumber this share of the events that it saw.
/// Up to there, its top 100 was about as close to a fresh model's as two seeds' are to each other, on
/// CollegeMsg, Hypertext and Bitcoin Alpha. A forecast ages sooner, as it learns from the latest events.
const RETRAINING_SHARE: f64 = 0.02;
const FORECAST_RETRAINING_SHARE: f64 = 0.001;
/// Older ones than these make way.
const MOST_MODELS: usize = 32;

/// A model that a call trained because it was given none.
pub(super) struct Trained {
    pub key: String,
    pub fit: Rc<Fit>,
    /// The count of changes up to which it serves.
    pub good_until: f64,
}

/// A [`Trained`] on its way to another copy of the network.
#[derive(serde::Serialize, serde::Deserialize)]
struct Shipped {
    key: String,
    fit: Fit,
    model: String,
    good_until: f64,
}

type Listener = dyn Fn(&str, &str);

#[derive(Default)]
pub(super) struct Shelf {
    /// Events and nodes added or removed so far.
    pub changes: f64,
    /// Is told of each model that is trained, as text for [`Network::adopt`].
    listener: Option<Box<Listener>>,
    trained: Vec<Trained>,
}

impl Shelf {
    pub fn count_changes(&mut self, count: usize) {
        self.changes += count as f64;
        let changes = self.changes;
        self.trained.retain(|trained| changes <= trained.good_until);
    }

    pub fn keep(&mut self, trained: Trained) {
        self.trained.retain(|other| other.key != trained.key);
        if self.trained.len() == MOST_MODELS {
            self.trained.remove(0);
        }
        self.trained.push(trained);
        self.count_changes(0);
    }
}

/// For keeping several copies of one network in step, as a pool of workers does.
impl Network {
    /// Calls `listener(key, text)` for each model that a call trains. A later one with the same key replaces it.
    pub fn on_trained(&mut self, listener: impl Fn(&str, &str) + 'static) {
        self.shelf.get_mut().listener = Some(Box::new(listener));
    }

    /// Takes a model that another copy trained, so that this one need not.
    pub fn adopt(&mut self, text: &str) -> Result<()> {
        let Ok(Shipped {
            key,
            fit,
            model,
            good_until,
        }) = serde_json::from_str(text)
        else {
            fail!(InvalidInput, "That is not what on_trained gave.");
        };
        // A copy that helped to train the model has it already, with what it computed for it.
        let is_same = |own: &Trained| own.key == key && own.good_until == good_until;
        if self.shelf.get_mut().trained.iter().any(is_same) {
            return Ok(());
        }
        let fit = Rc::new(Fit {
            model: Some(crate::model::Model::from_json(&model)?),
            ..fit
        });
        self.shelf.get_mut().keep(Trained {
            key,
            fit,
            good_until,
        });
        Ok(())
    }

    /// How many events and nodes have been added or removed. Models age by this count.
    pub fn changes(&self) -> f64 {
        self.shelf.borrow().changes
    }

    /// Takes up the count of a network that this one was saved from.
    pub fn resume(&mut self, changes: f64) {
        self.shelf.get_mut().changes = changes;
    }
}

impl Network {
    /// A learned method's model: the one it was given, the last one trained, or a new one.
    pub(super) fn trained(
        &self,
        method: &Method,
        question: Question,
        progress: &Progress,
    ) -> Result<Rc<Fit>> {
        if let Some(model) = method.model() {
            return Ok(Rc::new(Fit::of_model(method.id(), model)));
        }
        let key = method.key(question);
        let suits = |fit: &Fit| {
            fit.model
                .as_ref()
                .is_some_and(|model| model.check_suits(self.graph()).is_ok())
        };
        if let Some(trained) = self
            .shelf
            .borrow()
            .trained
            .iter()
            .find(|trained| trained.key == key && suits(&trained.fit))
        {
            return Ok(trained.fit.clone());
        }
        let fit = self.whole().train(method, question, progress)?;
        let mut shelf = self.shelf.borrow_mut();
        let share = if fit.forecast {
            FORECAST_RETRAINING_SHARE
        } else {
            RETRAINING_SHARE
        };
        let good_until = shelf.changes + share * self.graph().event_count() as f64;
        if let Some(listener) = &shelf.listener {
            let model = serde_json::to_string(&fit.model).unwrap_or_default();
            let shipped = Shipped {
                key: key.clone(),
                fit: fit.without_model(),
                model,
                good_until,
            };
            listener(&key, &serde_json::to_string(&shipped).unwrap_or_default());
        }
        shelf.keep(Trained {
            key,
            fit: fit.clone(),
            good_until,
        });
        Ok(fit)
    }

    /// Any method on the whole network.
    pub(super) fn predictor(
        &self,
        method: &Method,
        question: Question,
        progress: &Progress,
    ) -> Result<Predictor> {
        let whole = self.whole();
        method.check_scores_links()?;
        if !method.is_learned() {
            return whole.predictor(method, question, progress);
        }
        whole.fitted(self.trained(method, question, progress)?, question)
    }
}
