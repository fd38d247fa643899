//! The one error type, with a stable code for programs and a message for people.

use serde::Serialize;

/// What kind of thing went wrong. Codes are stable; messages may be reworded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum ErrorCode {
    /// An option or parameter is unknown, or its value is out of range.
    InvalidOption,
    /// The file or array cannot be read as a network.
    InvalidInput,
    /// The input can be read in more than one way; `choices` lists them.
    AmbiguousInput,
    /// The input holds no links.
    EmptyInput,
    /// The bytes are not valid in the chosen encoding.
    Encoding,
    /// The network has no node of that name.
    UnknownNode,
    /// The catalogue has no method of that id.
    UnknownMethod,
    /// A node was paired with itself.
    InvalidPair,
    /// The call needs time stamps and the network has none.
    NeedsTime,
    /// The method is not defined for this kind of network.
    NotApplicable,
    /// There are too few links to rank, split or learn from.
    TooLittleData,
    /// The input or the job is past a documented limit.
    LimitExceeded,
    /// The caller stopped the job.
    Cancelled,
}

/// A failed call. The message names the cause and the way out.
#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[error("{message}")]
#[cfg_attr(
    target_arch = "wasm32",
    derive(tsify::Tsify),
    tsify(rename = "Problem")
)]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    /// The line of the file at fault, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// For `ambiguous-input`: the ways to read it, likeliest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub choices: Vec<Choice>,
}

/// One answer to a question about a file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Choice {
    /// In plain words, with an example from the file.
    pub label: String,
    /// Merge these into the options of the call to settle the question.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "ReadOptions"))]
    pub options: serde_json::Value,
}

/// The result of any call that can fail.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            line: None,
            choices: Vec::new(),
        }
    }

    /// Offers one more answer to the question that this error asks.
    pub(crate) fn choice(mut self, label: impl Into<String>, options: serde_json::Value) -> Self {
        self.choices.push(Choice {
            label: label.into(),
            options,
        });
        self
    }

    pub(crate) fn at_line(self, line: usize) -> Self {
        Self {
            message: format!("Line {line}: {}", self.message),
            line: Some(line),
            ..self
        }
    }
}

/// Builds an [`Error`] from a code and a format string.
macro_rules! error {
    ($code:ident, $($message:tt)+) => {
        $crate::error::Error::new($crate::error::ErrorCode::$code, format!($($message)+))
    };
}

/// Returns early with an [`Error`].
macro_rules! fail {
    ($($arguments:tt)+) => { return Err(error!($($arguments)+)) };
}

/// Quotes a caller's text for a message, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}
