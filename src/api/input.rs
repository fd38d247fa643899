//! Options from JSON, with errors that name the option.

use crate::error::{Error, Result};
use crate::method::Method;
use crate::model::Model;
use crate::read::{UNSAFE_INTEGER, is_unsafe_integer};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::cell::RefCell;

/// A message shows this much of the caller's own text.
const LONGEST_PATH: usize = 60;
const LONGEST_CAUSE: usize = 400;

thread_local! {
    /// serde passes on only the text of an error. One of ours waits here with its code.
    static CAUSE: RefCell<Option<Error>> = const { RefCell::new(None) };

}

fn through_serde<T, E: serde::de::Error>(result: Result<T>) -> std::result::Result<T, E> {
    result.map_err(|error| {
        let text = E::custom(&error.message);
        CAUSE.set(Some(error));
        text
    })
}

/// A model is given as an object, or as the JSON text of one.
pub(crate) fn model_text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

fn model(value: Value) -> Result<Model> {
    Model::from_json(&model_text(value))
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        through_serde(model(Value::deserialize(deserializer)?))
    }
}

/// An id, `{ id, …parameters }` or `{ model }`.
impl<'de> Deserialize<'de> for Method {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let mut value = Value::deserialize(deserializer)?;
        let is_model = value
            .as_object()
            .is_some_and(|object| object.len() == 1 && object.contains_key("model"));
        through_serde(if is_model {
            model(value["model"].take()).and_then(|model| Self::of_model(&model))
        } else {
            Self::try_from(value)
        })
    }
}

impl serde::Serialize for Method {
    fn serialize<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> std::result::Result<S::Ok, S::Error> {
        match self.model() {
            Some(model) => serializer.collect_map([("model", model)]),
            None => self.given().serialize(serializer),
        }
    }
}

/// A node's name. A number means its decimal text.
#[derive(Clone, Debug, PartialEq, serde::Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct Name(pub String);

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

/// A string, or a number as JavaScript spells it.
fn spelled(value: Value) -> std::result::Result<String, String> {
    /// JavaScript writes smaller numbers with an exponent.
    const SMALLEST_PLAIN: f64 = 1e-6;
    match value {
        Value::String(text) => Ok(text),
        Value::Number(number) => Ok(match number.as_f64().filter(|_| number.is_f64()) {
            Some(float) if float != 0.0 && float.abs() < SMALLEST_PLAIN => format!("{float:e}"),
            Some(float) => float.to_string(),
            None => number.to_string(),
        }),
        _ => Err("expected a string or a number".into()),
    }
}

impl TryFrom<Value> for Name {
    type Error = String;

    fn try_from(value: Value) -> std::result::Result<Self, String> {
        let is_number = value.is_number();
        match spelled(value)? {
            name if is_number && is_unsafe_integer(&name) => {
                Err(format!("the node {name} {UNSAFE_INTEGER}"))
            }
            name => Ok(Self(name)),
        }
    }
}

/// A time: a number, or a date as text.
#[derive(Clone, Debug, PartialEq, serde::Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct Time(pub String);

impl From<&str> for Time {
    fn from(time: &str) -> Self {
        Self(time.into())
    }
}

impl TryFrom<Value> for Time {
    type Error = String;

    fn try_from(value: Value) -> std::result::Result<Self, String> {
        spelled(value).map(Self)
    }
}

/// serde's words, and ours for them.
const PLAIN_WORDS: [(&str, &str); 13] = [
    ("unknown field", "there is no option"),
    ("unknown variant", "there is no choice"),
    ("missing field", "it lacks"),
    ("invalid type: ", "got "),
    ("invalid value: ", "got "),
    ("floating point", "number"),
    ("expected usize", "expected a whole number, 0 or more"),
    ("expected u32", "expected a whole number, 0 or more"),
    ("expected u64", "expected a whole number, 0 or more"),
    ("expected f64", "expected a number"),
    ("a sequence", "an array"),
    ("internally tagged enum", "an object with a kind:"),
    ("expected struct", "expected an object of type"),
];

fn in_plain_words(path: &serde_path_to_error::Path, cause: &serde_json::Error) -> Error {
    let mut cause: String = cause.to_string().chars().take(LONGEST_CAUSE).collect();
    for (jargon, words) in PLAIN_WORDS {
        cause = cause.replace(jargon, words);
    }
    if !matches!(
        path.iter().next(),
        Some(serde_path_to_error::Segment::Map { .. })
    ) {
        return error!(InvalidOption, "The arguments are not valid: {cause}.");
    }
    let path: String = path.to_string().chars().take(LONGEST_PATH).collect();
    error!(InvalidOption, "Option {path} is not valid: {cause}.")
}

/// Reads any of the options types from JSON. An unknown key is an error.
///
/// ```
/// let options: linkcast::PredictOptions = linkcast::options(r#"{ "method": "ra", "top": 5 }"#)?;
/// assert_eq!(options.top, Some(5));
/// # Ok::<(), linkcast::Error>(())
/// ```
pub fn options<T: DeserializeOwned>(json: &str) -> Result<T> {
    options_of_value(json_value(json)?)
}

pub(crate) fn json_value(json: &str) -> Result<Value> {
    serde_json::from_str(json)
        .map_err(|cause| error!(InvalidOption, "The options are not valid JSON: {cause}."))
}

pub(crate) fn options_of_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    CAUSE.take();
    serde_path_to_error::deserialize(value).map_err(|failure| {
        CAUSE
            .take()
            .unwrap_or_else(|| in_plain_words(failure.path(), failure.inner()))
    })
}
