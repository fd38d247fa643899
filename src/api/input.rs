//! Options from JSON, with errors that name the option.

use crate::error::{Error, ErrorCode, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// A node's name. A number means its decimal text.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Name(pub String);

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl TryFrom<Value> for Name {
    type Error = &'static str;

    fn try_from(value: Value) -> std::result::Result<Self, Self::Error> {
        match value {
            Value::String(name) => Ok(Self(name)),
            Value::Number(number) => Ok(Self(number.to_string())),
            _ => Err("expected a string or a number"),
        }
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

/// The error for `value`, naming the first key that `attempt` also rejects by itself.
fn explain(value: &Value, cause: &str, attempt: &dyn Fn(Value) -> Option<String>) -> Error {
    // serde passes a method's own error on as text, which is already a whole sentence.
    if cause.ends_with('.') {
        let unknown = cause.starts_with("There is no method");
        return Error::new(
            if unknown {
                ErrorCode::UnknownMethod
            } else {
                ErrorCode::InvalidOption
            },
            cause,
        );
    }
    let alone = |(key, value): &(&String, &Value)| {
        attempt(Value::from_iter([(key.as_str(), (*value).clone())]))
            .is_some_and(|own| own == cause)
    };
    let key = value
        .as_object()
        .and_then(|object| object.iter().find(alone));
    let cause: String = cause.chars().take(400).collect();
    let cause = PLAIN_WORDS
        .iter()
        .fold(cause, |cause, (jargon, words)| cause.replace(jargon, words));
    match key {
        Some((key, _)) => error!(
            InvalidOption,
            "Option {} is not valid: {cause}.",
            key.chars().take(60).collect::<String>()
        ),
        None => error!(InvalidOption, "The arguments are not valid: {cause}."),
    }
}

fn parse(json: &str) -> Result<Value> {
    serde_json::from_str(json)
        .map_err(|cause| error!(InvalidOption, "The options are not valid JSON: {cause}."))
}

/// Reads any of the options types from JSON. An unknown key is an error.
pub fn options<T: DeserializeOwned>(json: &str) -> Result<T> {
    let attempt = |value: Value| T::deserialize(value).map_err(|cause| cause.to_string());
    attempt(parse(json)?).or_else(|cause| {
        Err(explain(&parse(json)?, &cause, &|value| {
            attempt(value).err()
        }))
    })
}
