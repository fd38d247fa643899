//! The option that says how many non-links to rank.

use crate::limits;
use serde_json::Value;

/// How many non-links to rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum Negatives {
    /// All of them, unless that takes more than [`limits::EXACT_WORK`] steps.
    #[default]
    Automatic,
    All,
    Sample(usize),
}

impl From<Negatives> for Value {
    fn from(negatives: Negatives) -> Self {
        match negatives {
            Negatives::Automatic => Self::Null,
            Negatives::All => "all".into(),
            Negatives::Sample(size) => size.into(),
        }
    }
}

impl TryFrom<Value> for Negatives {
    type Error = String;

    fn try_from(value: Value) -> std::result::Result<Self, String> {
        match value.as_u64() {
            Some(size @ 1..) if size <= limits::SAMPLE as u64 => Ok(Self::Sample(size as usize)),
            _ if value == "all" => Ok(Self::All),
            _ => Err(format!(
                "expected \"all\" or a whole number from 1 to {}, not {value}",
                limits::SAMPLE
            )),
        }
    }
}
