//! Options from JSON, with errors that name the option.

use crate::error::{ErrorCode, Result};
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

/// Reads any of the options types from JSON. An unknown key is an error.
pub fn options<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|failure| {
        let cause = failure.inner().to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&cause[..], |(cause, _)| cause);
        // serde passes a method's own error on as text, which is already a whole sentence.
        if cause.ends_with('.') {
            let unknown = cause.starts_with("There is no method");
            return crate::Error::new(
                if unknown { ErrorCode::UnknownMethod } else { ErrorCode::InvalidOption },
                cause,
            );
        }
        let plain = [
            ("unknown field", "there is no option"),
            ("unknown variant", "there is no choice"),
            ("missing field", "it lacks"),
            ("invalid type: ", "got "),
            ("invalid value: ", "got "),
            ("floating point", "number"),
            ("expected usize", "expected a whole number, 0 or more"),
            ("expected u32", "expected a whole number, 0 or more"),
            ("expected f64", "expected a number"),
            ("a sequence", "an array"),
            ("expected struct", "expected an object of type"),
            ("expected value", "expected the name of a choice"),
        ];
        let cause =
            plain.iter().fold(cause.to_owned(), |cause, (jargon, words)| cause.replace(jargon, words));
        match failure.path().to_string().as_str() {
            "." => error!(InvalidOption, "The options are not valid: {cause}."),
            path => error!(InvalidOption, "Option {path} is not valid: {cause}."),
        }
    })
}
