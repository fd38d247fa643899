//! Methods by name: the catalogue, their parameters, and building a scorer from them.

mod catalogue;
mod communities;
mod context;
mod history;
mod indices;
mod learned;
mod parameters;
mod paths;
mod temporal;

pub use catalogue::{MethodInfo, Needs, list_methods};
pub(crate) use context::{Build, Context, Setting, USUAL_MISSING};
pub(crate) use learned::hide_in_turn;
pub use parameters::{Parameter, ParameterKind};

use crate::error::{Result, quoted};
use serde::Deserialize;
use serde_json::{Map, Value};

/// A method from the catalogue with checked parameters.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct Method {
    info: &'static MethodInfo,
    /// As the caller wrote it: an id, or an object.
    given: Value,
}

impl Method {
    /// A method with its default parameters.
    pub fn named(id: &str) -> Result<Self> {
        Self::try_from(Value::from(id))
    }

    pub fn id(&self) -> &'static str {
        self.info.id
    }

    pub(crate) fn is_learned(&self) -> bool {
        self.info.learned
    }

    /// What it asks of the data. A blend asks for what its index does.
    fn needs(&self) -> Needs {
        let index = list_methods()
            .iter()
            .find(|info| info.id == self.text("index"));
        let common_neighbours = index.unwrap_or(self.info).needs.common_neighbours;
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
        let shown: Vec<String> = self.info.parameters.iter().filter_map(shown).collect();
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

    fn number(&self, name: &str) -> f64 {
        self.value(name).as_f64().unwrap_or_default()
    }

    fn text(&self, name: &str) -> &str {
        self.value(name).as_str().unwrap_or_default()
    }

    fn flag(&self, name: &str) -> bool {
        self.value(name) == true
    }
}

impl Default for Method {
    fn default() -> Self {
        let info = catalogue::default_method();
        Self {
            info,
            given: info.id.into(),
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
        let Some(info) = list_methods().iter().find(|info| info.id == id) else {
            let ids: Vec<&str> = list_methods().iter().map(|info| info.id).collect();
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
        Ok(Self { info, given })
    }
}
