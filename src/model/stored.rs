//! A model as JSON. `docs/formats.md` describes it, and it is checked in full on the way in.

use super::value::{Body, Coverage, Learned, Model, Scope};
use crate::error::{Result, quoted};
use crate::features::FeatureColumn;
use crate::learn::{self, Arrays};
use crate::online::NextModel;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use std::rc::Rc;

const FORMAT: &str = "linkcast-model";
const VERSION: u32 = 2;
/// The learner of `auto`, the only one that is trained on distant pairs too.
const STACKED: &str = "stacked";
/// The learner of a model for the next event.
const RANKER: &str = "ranker";
/// Far above any method's own, and low enough that a row of them is small.
const MOST_FEATURES: usize = 1000;
const MOST_BACKGROUND_ROWS: usize = 1000;

/// Read first, so that a newer model is called newer whatever else has changed.
#[derive(Deserialize)]
struct FormatTag {
    format: String,
    version: u32,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Stored {
    format: String,
    version: u32,
    method: Value,
    trained_on: Scope,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    assumption: Option<String>,
    features: Vec<String>,
    /// The kind of classifier, or `"index"`.
    learner: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    index: Option<Value>,
    learned: Arrays,
}

fn damaged(what: &str) -> crate::Error {
    error!(
        InvalidInput,
        "The model is damaged: {what}. Pass the model that fit() returned, unchanged, or train it again."
    )
}

fn lacks_feature(name: &str) -> crate::Error {
    error!(
        InvalidInput,
        "The model uses a feature, {}, that this version of Linkcast lacks. Update Linkcast, or train the model again.",
        quoted(name)
    )
}

impl Stored {
    fn of(model: &Model) -> Self {
        let mut stored = Self {
            format: FORMAT.into(),
            version: VERSION,
            method: model.0.method.clone(),
            trained_on: model.0.scope.clone(),
            assumption: model.0.assumption.clone(),
            features: Vec::new(),
            learner: "index".into(),
            index: None,
            learned: Arrays::default(),
        };
        match &model.0.body {
            Body::Index(method) => stored.index = Some(method.clone()),
            Body::Next(learned) => {
                stored.features = learned.save(&mut stored.learned);
                stored.learner = RANKER.into();
            }
            Body::Learned(learned) => {
                stored.features = learned.features.iter().map(FeatureColumn::name).collect();
                stored.learner = learned.classifier.save(&mut stored.learned).into();
                stored
                    .learned
                    .put_singles("background", &learned.background);
            }
        }
        stored
    }

    fn learned(&self) -> Result<Body> {
        let width = self.features.len();
        if !(1..=MOST_FEATURES).contains(&width) {
            return Err(damaged("it has no features, or far too many"));
        }
        let misfit = || damaged("what it learned does not fit its features");
        if self.learner == RANKER {
            return match NextModel::load(&self.features, &self.learned) {
                Ok(learned) => Ok(Body::Next(Rc::new(learned))),
                Err(name) => Err(name.map_or_else(misfit, lacks_feature)),
            };
        }
        let mut features = Vec::new();
        for name in &self.features {
            features.push(FeatureColumn::named(name).ok_or_else(|| lacks_feature(name))?);
        }
        let is_whole = |values: &Vec<f32>| {
            values.len().is_multiple_of(width)
                && (1..=MOST_BACKGROUND_ROWS).contains(&(values.len() / width))
        };
        let background = self.learned.singles("background").filter(is_whole);
        match (learn::load(&self.learner, &self.learned, width), background) {
            (Some(classifier), Some(background)) => Ok(Body::Learned(Rc::new(Learned {
                coverage: if self.learner == STACKED {
                    Coverage::AllPairs
                } else {
                    Coverage::TwoHops
                },
                features,
                classifier,
                background,
            }))),
            _ => Err(misfit()),
        }
    }
}

impl Model {
    /// Reads a model that this or an earlier release wrote.
    pub fn from_json(json: &str) -> Result<Self> {
        let heading = serde_json::from_str::<FormatTag>(json)
            .ok()
            .filter(|heading| heading.format == FORMAT);
        let Some(FormatTag { version, .. }) = heading else {
            fail!(
                InvalidInput,
                "That is not a Linkcast model, or it is cut short. Pass the model field of what fit() returns."
            );
        };
        if version > VERSION {
            fail!(
                InvalidInput,
                "The model has format version {version}, and this Linkcast reads up to {VERSION}. Update Linkcast."
            );
        }
        let stored: Stored = serde_json::from_str(json)
            .map_err(|_| damaged("a field is missing or of the wrong kind"))?;
        let body = match &stored.index {
            _ if version == 0 => return Err(damaged("there is no version 0")),
            Some(method) => Body::Index(method.clone()),
            None => stored.learned()?,
        };
        Ok(Self::new(
            stored.method,
            stored.trained_on,
            stored.assumption,
            body,
        ))
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        Stored::of(self).serialize(serializer)
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        Stored::of(self) == Stored::of(other)
    }
}
