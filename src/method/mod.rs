//! Methods by name: the catalogue, their parameters, and building a scorer from them.

mod auto;
mod catalogue;
mod communities;
mod context;
mod history;
mod indices;
mod keys;
mod learners;
mod lsdn;
mod next;
mod parameters;
mod paths;
mod recommenders;
mod rules;
mod temporal;
mod views;

use catalogue::{Learning, all_methods};
pub use catalogue::{MethodInfo, Needs, list_methods, list_next_methods};
pub(crate) use context::{Build, Context};
pub use parameters::{Parameter, ParameterKind};

use crate::error::{Result, quoted};
use crate::features::Topic;
use crate::model::{MethodKey, Model, Question};
use keys::{ChoiceKey, FlagKey, NumberKey};
use serde_json::{Map, Value};

/// A method from the catalogue with checked parameters.
#[derive(Clone, Debug)]
pub struct Method {
    info: &'static MethodInfo,
    /// As the caller wrote it: an id, or an object.
    given: Value,
    /// What it has already learned, so that it is not trained.
    model: Option<Model>,
}

impl Method {
    /// A method with its default parameters.
    pub fn named(id: &str) -> Result<Self> {
        Self::try_from(Value::from(id))
    }

    /// The method that trained a model, ready to use that model.
    pub fn of_model(model: &Model) -> Result<Self> {
        let method = Self::try_from(model.0.method.clone())?;
        if !method.is_learned() {
            fail!(
                InvalidInput,
                "The model is damaged: \"{}\" learns nothing. Train it again.",
                method.id()
            );
        }
        Ok(Self {
            model: Some(model.clone()),
            ..method
        })
    }

    /// The id of the index inside a blend.
    pub(crate) fn index(&self) -> Option<&str> {
        self.value(keys::INDEX.0).as_str()
    }

    pub(crate) fn model(&self) -> Option<&Model> {
        self.model.as_ref()
    }

    /// The question that the method trains for when `asked` is asked: its own parameters come first.
    pub(crate) fn question(&self, asked: Question) -> Question {
        let forecast = self.given_flag(keys::FORECAST).unwrap_or(asked.forecast);
        Question {
            seed: asked.seed,
            forecast,
            recurring: forecast && asked.recurring,
            missing: self.given_number(keys::MISSING).unwrap_or(asked.missing),
        }
    }

    pub(crate) fn key(&self, asked: Question) -> MethodKey {
        let names = self.info.parameters.iter().map(|parameter| parameter.name);
        let own = names.filter(|name| ![keys::FORECAST.0, keys::MISSING.0].contains(name));
        MethodKey {
            id: self.id().into(),
            parameters: own.map(|name| self.value(name).clone()).collect(),
            question: self.question(asked),
            view: None,
        }
    }

    pub fn id(&self) -> &'static str {
        self.info.id
    }

    pub(crate) fn is_learned(&self) -> bool {
        self.info.learned
    }

    /// Whether it takes every type of link as evidence. Other methods see the asked type's links alone.
    pub(crate) fn uses_types(&self) -> bool {
        self.info.uses_types
            && self
                .model
                .as_ref()
                .is_none_or(|model| model.0.scope.types.is_some())
    }

    /// Whether a node of which nothing is known is offered the best-linked partners.
    pub(crate) fn offers_popular_partners(&self) -> bool {
        self.info.offers_popular_partners
    }

    /// What its score is evidence of. For a blend, that of its index.
    pub(crate) fn topic(&self) -> Option<Topic> {
        self.index_info().topic
    }

    /// The catalogue's entry for the index inside a blend, or else its own.
    fn index_info(&self) -> &'static MethodInfo {
        let index = list_methods()
            .iter()
            .find(|info| Some(info.id) == self.index());
        index.unwrap_or(self.info)
    }

    /// What it asks of the data. A blend asks for what its index does.
    fn needs(&self) -> Needs {
        let common_neighbours = self.index_info().needs.common_neighbours;
        Needs {
            common_neighbours,
            ..self.info.needs
        }
    }

    pub(crate) fn given(&self) -> &Value {
        &self.given
    }

    /// The same method with one parameter set.
    pub fn with(&self, name: &str, value: impl Into<Value>) -> Result<Self> {
        let mut given = self
            .given
            .as_object()
            .cloned()
            .unwrap_or_else(|| Map::from_iter([("id".into(), self.id().into())]));
        given.insert(name.into(), value.into());
        Self::try_from(Value::Object(given))
    }

    /// A short name such as `lstv(index: cn, alpha: 0.8)`.
    pub fn label(&self) -> String {
        let shown = |parameter: &Parameter| match self.given.get(parameter.name)? {
            Value::String(text) => Some(format!("{}: {text}", parameter.name)),
            value @ (Value::Number(_) | Value::Bool(_)) => {
                Some(format!("{}: {value}", parameter.name))
            }
            _ => None,
        };
        let mut shown: Vec<String> = self.info.parameters.iter().filter_map(shown).collect();
        shown.extend(self.model.as_ref().map(|_| "saved model".into()));
        if shown.is_empty() {
            self.id().into()
        } else {
            format!("{}({})", self.id(), shown.join(", "))
        }
    }

    /// A parameter's value or default; null if it has neither.
    fn value(&self, name: &str) -> &Value {
        let default = || {
            self.info
                .parameters
                .iter()
                .find(|parameter| parameter.name == name)
                .map(|p| &p.default)
        };
        self.given
            .get(name)
            .filter(|value| !value.is_null())
            .or_else(default)
            .unwrap_or(&Value::Null)
    }

    /// For a parameter whose default depends on the network.
    fn given_number(&self, key: NumberKey) -> Option<f64> {
        self.value(key.0).as_f64()
    }

    fn given_flag(&self, key: FlagKey) -> Option<bool> {
        self.value(key.0).as_bool()
    }

    fn number(&self, key: NumberKey) -> f64 {
        let number = self.given_number(key);
        debug_assert!(number.is_some(), "{} lacks {}", self.id(), key.0);
        number.unwrap_or_default()
    }

    fn text(&self, key: ChoiceKey) -> &str {
        self.value(key.0).as_str().unwrap_or_default()
    }

    /// False for a method that does not offer it.
    fn flag(&self, key: FlagKey) -> bool {
        self.given_flag(key) == Some(true)
    }
}

impl Default for Method {
    fn default() -> Self {
        let info = catalogue::default_method();
        Self {
            info,
            given: info.id.into(),
            model: None,
        }
    }
}

impl TryFrom<Value> for Method {
    type Error = crate::Error;

    fn try_from(given: Value) -> Result<Self> {
        let Some(id) = given.as_str().or_else(|| given.get("id")?.as_str()) else {
            fail!(
                InvalidOption,
                "A method is an id such as \"ra\", or an object such as {{ id: \"lstv\" }}."
            );
        };
        let Some(info) = all_methods().iter().find(|info| info.id == id) else {
            let ids: Vec<&str> = all_methods().iter().map(|info| info.id).collect();
            fail!(
                UnknownMethod,
                "There is no method {}. Choose one of: {}.",
                quoted(id),
                ids.join(", ")
            );
        };
        for (name, value) in given
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(name, _)| *name != "id")
        {
            let Some(parameter) = info
                .parameters
                .iter()
                .find(|parameter| parameter.name == name)
            else {
                let names: Vec<&str> = info
                    .parameters
                    .iter()
                    .map(|parameter| parameter.name)
                    .collect();
                let takes = if names.is_empty() {
                    "none".into()
                } else {
                    names.join(", ")
                };
                fail!(
                    InvalidOption,
                    "Method \"{id}\" has no parameter {}. It takes {takes}.",
                    quoted(name)
                );
            };
            parameter.check(id, value)?;
        }
        Ok(Self {
            info,
            given,
            model: None,
        })
    }
}
