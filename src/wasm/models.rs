//! Models at the boundary: those that a caller passes, and those that the workers of a pool exchange.

use super::{Handle, Outcome, json};
use crate::Model;
use crate::api::input;
use crate::model::fit::Fit;
use crate::model::store::{Age, MethodKey, StoredFit};
use js_sys::Function;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

/// Options that have a `model`.
pub(super) trait TakesModel: serde::de::DeserializeOwned {
    fn model(&mut self) -> &mut Option<Model>;
}

macro_rules! takes_model {
    ($($options:ident),+) => {$(
        impl TakesModel for crate::$options {
            fn model(&mut self) -> &mut Option<Model> {
                &mut self.model
            }
        }
    )+};
}

takes_model!(
    PredictOptions,
    ScoreOptions,
    SpuriousOptions,
    PredictNextOptions,
    ScoreNextOptions
);

impl Handle {
    /// Reads options, taking their model from the network's store if it has been passed before.
    pub(super) fn options<T: TakesModel>(&self, json: &str) -> crate::Result<T> {
        let mut value = input::json_value(json)?;
        let model = value
            .as_object_mut()
            .and_then(|fields| fields.shift_remove("model"));
        let mut options: T = input::options_of_value(value)?;
        if let Some(model) = model.filter(|model| !model.is_null()) {
            *options.model() = Some(self.0.models.given(input::model_text(model))?);
        }
        Ok(options)
    }
}

/// A [`StoredFit`] on its way to another worker.
#[derive(Serialize, Deserialize)]
struct FitMessage {
    key: MethodKey,
    fit: Fit,
    model: String,
    expiry: Age,
}

fn message(stored: &StoredFit) -> Outcome<String> {
    json(&FitMessage {
        key: stored.key.clone(),
        fit: stored.fit.without_model(),
        model: json(&stored.fit.model)?,
        expiry: stored.expiry,
    })
}

#[wasm_bindgen]
impl Handle {
    /// Calls `callback(key, text)` for each model that a call trains. A later one with the same key replaces it.
    #[wasm_bindgen(js_name = onTrained)]
    pub fn on_trained(&self, callback: Function) {
        _ = self.0.models.listener.set(Box::new(move |stored| {
            if let (Ok(key), Ok(text)) = (json(&stored.key), message(stored)) {
                _ = callback.call2(&JsValue::NULL, &key.into(), &text.into());
            }
        }));
    }

    /// Takes a model that another worker trained, so that this one need not.
    pub fn adopt(&self, text: &str) -> Outcome<()> {
        let FitMessage {
            key,
            fit,
            model,
            expiry,
        } = serde_json::from_str(text).map_err(JsError::from)?;
        // A worker that trained the same model keeps its own, and what it has computed for it.
        if !self.0.models.holds(&key, expiry) {
            let fit = Fit {
                model: Some(Model::from_json(&model)?),
                ..fit
            }
            .into();
            self.0.models.insert(StoredFit { key, fit, expiry });
        }
        Ok(())
    }

    /// How far the network has changed, as text for [`Self::resume`]. Models expire by it.
    pub fn age(&self) -> Outcome<String> {
        json(&self.0.models.age.get())
    }

    /// Takes up the age of the network that this one was saved from.
    pub fn resume(&self, age: &str) -> Outcome<()> {
        self.0
            .models
            .age
            .set(serde_json::from_str(age).map_err(JsError::from)?);
        Ok(())
    }
}
