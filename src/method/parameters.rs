//! Typed method parameters. The checks, the page's forms, the TypeScript types and the manual are
//! all made from these records.

use super::keys::{self, ChoiceKey, FlagKey, NumberKey};
use crate::error::Result;
use crate::network::Layering;
use serde::Serialize;
use serde_json::Value;

/// A setting of a method.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Parameter {
    pub name: &'static str,
    pub description: &'static str,
    /// Null if the method works it out from the network.
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = "string | number | boolean | null")
    )]
    pub default: Value,
    pub accepts: ParameterKind,
}

/// The values a parameter may take.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum ParameterKind {
    /// A number from `min` to `max`; if `open`, not those two themselves.
    Number {
        min: f64,
        max: f64,
        open: bool,
    },
    Integer {
        min: u32,
        max: u32,
    },
    Boolean,
    Choice {
        choices: Vec<&'static str>,
    },
    /// A positive width, or one of the calendar units.
    Layer {
        choices: Vec<&'static str>,
    },
    /// An object that gives each node's name a string or a number.
    Groups,
}

impl Parameter {
    fn new(
        name: &'static str,
        default: impl Into<Value>,
        accepts: ParameterKind,
        description: &'static str,
    ) -> Self {
        Self {
            name,
            description,
            default: default.into(),
            accepts,
        }
    }

    /// A number from `min` to `max`, both allowed.
    pub(super) fn within(
        NumberKey(name): NumberKey,
        default: f64,
        [min, max]: [f64; 2],
        about: &'static str,
    ) -> Self {
        Self::new(
            name,
            default,
            ParameterKind::Number {
                min,
                max,
                open: false,
            },
            about,
        )
    }

    /// A number strictly between `min` and `max`.
    pub(super) fn between(
        NumberKey(name): NumberKey,
        default: impl Into<Value>,
        [min, max]: [f64; 2],
        about: &'static str,
    ) -> Self {
        Self::new(
            name,
            default,
            ParameterKind::Number {
                min,
                max,
                open: true,
            },
            about,
        )
    }

    pub(super) fn integer(
        NumberKey(name): NumberKey,
        default: u32,
        [min, max]: [u32; 2],
        about: &'static str,
    ) -> Self {
        Self::new(name, default, ParameterKind::Integer { min, max }, about)
    }

    pub(super) fn boolean(
        FlagKey(name): FlagKey,
        default: impl Into<Value>,
        about: &'static str,
    ) -> Self {
        Self::new(name, default, ParameterKind::Boolean, about)
    }

    pub(super) fn choice(
        ChoiceKey(name): ChoiceKey,
        default: &str,
        choices: Vec<&'static str>,
        about: &'static str,
    ) -> Self {
        Self::new(name, default, ParameterKind::Choice { choices }, about)
    }

    pub(super) fn layer(about: &'static str) -> Self {
        let choices = Layering::CALENDAR.iter().map(|(name, _)| *name).collect();
        Self::new(
            keys::LAYER,
            Value::Null,
            ParameterKind::Layer { choices },
            about,
        )
    }

    pub(super) fn forecast() -> Self {
        let about = "Train for future links (true) or missing ones (false). By default: future links under a time \
                     split and when predicting on a temporal network.";
        Self::boolean(keys::FORECAST, Value::Null, about)
    }

    pub(super) fn groups(name: &'static str, about: &'static str) -> Self {
        Self::new(name, Value::Null, ParameterKind::Groups, about)
    }

    pub(super) fn check(&self, method: &str, value: &Value) -> Result<()> {
        let number = value.as_f64().unwrap_or(f64::NAN);
        let among = |choices: &[&str]| value.as_str().is_some_and(|text| choices.contains(&text));
        let (valid, expected) = match &self.accepts {
            &ParameterKind::Number {
                min,
                max,
                open: true,
            } => (
                min < number && number < max,
                format!("a number above {min} and below {max}"),
            ),
            &ParameterKind::Number {
                min,
                max,
                open: false,
            } => (
                (min..=max).contains(&number),
                format!("a number from {min} to {max}"),
            ),
            &ParameterKind::Integer { min, max } => (
                number.fract() == 0.0 && (f64::from(min)..=f64::from(max)).contains(&number),
                format!("a whole number from {min} to {max}"),
            ),
            ParameterKind::Groups => (
                value.as_object().is_some_and(|groups| {
                    groups
                        .values()
                        .all(|group| group.is_string() || group.is_number())
                }),
                "an object that gives each node's name a string or a number".into(),
            ),
            ParameterKind::Boolean => (value.is_boolean(), "true or false".into()),
            ParameterKind::Choice { choices } => {
                (among(choices), format!("one of {}", choices.join(", ")))
            }
            ParameterKind::Layer { choices } => (
                number > 0.0 || among(choices),
                format!("a positive width or one of {}", choices.join(", ")),
            ),
        };
        if !(valid || value.is_null() && self.default.is_null()) {
            let shown: String = value.to_string().chars().take(60).collect();
            fail!(
                InvalidOption,
                "Parameter {} of \"{method}\" must be {expected}, not {shown}.",
                self.name
            );
        }
        Ok(())
    }
}
