//! What outlasts a change of the network: trained models, and their heavy features.

use super::Network;
use crate::error::Result;
use crate::features::{Carried, Kept};
use crate::method::Method;
use crate::model::fit::Fit;
use crate::model::{Predictor, Question};
use crate::network::{Labels, Node};
use crate::progress::Progress;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

/// A model is trained again once the changes since outnumber this share of the events that it saw.
const RETRAINING_SHARE: f64 = 0.25;
/// A network of at least this many events carries heavy features over this many changes.
const CARRYING_EVENTS: usize = 100_000;
const CARRIED_CHANGES: f64 = 1_000.0;
/// Older ones than these make way.
const MOST_MODELS: usize = 32;
const MOST_CARRIED: usize = 2;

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

struct Heavy {
    /// The model's.
    serial: u64,
    kept: Rc<Kept>,
    /// The nodes, and the count of changes, when they were computed.
    labels: Rc<Labels>,
    changes: f64,
    /// The nodes at the last call, and the number that each had in `labels`. Most changes leave them as they are.
    renumbering: RefCell<(Weak<Labels>, EarlierNumbers)>,
}

type EarlierNumbers = Rc<[Option<Node>]>;

#[derive(Default)]
pub(super) struct Shelf {
    /// Events and nodes added or removed so far.
    pub changes: f64,
    /// Is told of each model that is trained, as text for [`Network::adopt`].
    listener: Option<Box<Listener>>,
    trained: Vec<Trained>,
    heavy: Vec<Heavy>,
}

/// The number that each node of `now` had in `then`. Both list their names in order.
fn earlier_numbers(now: &Labels, then: &Labels) -> EarlierNumbers {
    let count = |labels: &Labels| labels.ids().len() as Node;
    let mut old = 0;
    let number = |x: Node| {
        let order = |old: Node| (then.side(old), then.name(old)).cmp(&(now.side(x), now.name(x)));
        while old < count(then) && order(old).is_lt() {
            old += 1;
        }
        (old < count(then) && order(old).is_eq()).then_some(old)
    };
    (0..count(now)).map(number).collect()
}

impl Shelf {
    pub fn count_changes(&mut self, count: usize) {
        self.changes += count as f64;
        let changes = self.changes;
        self.trained.retain(|trained| changes <= trained.good_until);
        self.heavy
            .retain(|heavy| changes - heavy.changes <= CARRIED_CHANGES);
    }

    pub fn drop_heavy(&mut self) {
        self.heavy.clear();
    }

    pub fn keep(&mut self, trained: Trained) {
        self.trained.retain(|other| other.key != trained.key);
        if self.trained.len() == MOST_MODELS {
            self.trained.remove(0);
        }
        self.trained.push(trained);
        self.count_changes(0);
    }

    fn carried(&self, serial: u64, labels: &Rc<Labels>) -> Option<Carried> {
        let heavy = self.heavy.iter().find(|heavy| heavy.serial == serial)?;
        let (known, earlier) = &mut *heavy.renumbering.borrow_mut();
        if known.as_ptr() != Rc::as_ptr(labels) {
            *known = Rc::downgrade(labels);
            *earlier = earlier_numbers(labels, &heavy.labels);
        }
        Some(Carried {
            kept: heavy.kept.clone(),
            earlier: earlier.clone(),
        })
    }

    fn keep_heavy(&mut self, serial: u64, kept: &Rc<Kept>, labels: &Rc<Labels>) {
        if self.heavy.iter().any(|heavy| heavy.serial == serial) {
            return;
        }
        if self.heavy.len() == MOST_CARRIED {
            self.heavy.remove(0);
        }
        self.heavy.push(Heavy {
            serial,
            kept: kept.clone(),
            labels: labels.clone(),
            changes: self.changes,
            renumbering: RefCell::new((Weak::new(), Rc::new([]))),
        });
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
        if let Some(trained) = self
            .shelf
            .borrow()
            .trained
            .iter()
            .find(|trained| trained.key == key)
        {
            return Ok(trained.fit.clone());
        }
        let fit = self.whole().train(method, question, progress)?;
        let mut shelf = self.shelf.borrow_mut();
        let good_until = shelf.changes + RETRAINING_SHARE * self.graph().event_count() as f64;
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
        let fit = self.trained(method, question, progress)?;
        let serial = fit.model.as_ref().map_or(0, |model| model.0.serial);
        let carry = || self.shelf.borrow().carried(serial, &whole.labels);
        let shelf = self.shelf.borrow();
        let kept = shelf.heavy.iter().find(|heavy| heavy.serial == serial);
        let is_kept = kept.is_some();
        // Other copies may have carried their features from another state, or have none to carry.
        if kept.is_some_and(|heavy| heavy.changes < shelf.changes) {
            progress.withdraw()?;
        }
        drop(shelf);
        let predictor = whole.fitted(fit, question, is_kept.then_some(&carry))?;
        if let Some(applied) = predictor
            .applied
            .as_ref()
            .filter(|_| self.graph().event_count() >= CARRYING_EVENTS)
        {
            self.shelf
                .borrow_mut()
                .keep_heavy(serial, &applied.features.kept, &whole.labels);
        }
        Ok(predictor)
    }
}
