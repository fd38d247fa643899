//! What a method learned or chose.

use super::value::{Body, Model};
use crate::features::{Feature, FeatureColumn};
use crate::learn::Trained;
use crate::network::Note;
use serde::{Deserialize, Serialize};

/// The evidence from each stage of training.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Fit {
    /// The method's id.
    pub method: String,
    /// The learner that was trained; for `auto` or `next` on a very small network, the method used instead.
    pub learner: String,
    /// False if the method has nothing to learn, or too little to learn from.
    pub trained: bool,
    /// Whether it was trained to find future links, not missing ones.
    pub forecast: bool,
    /// For `auto`: what its scores are the chance of, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assumption: Option<String>,
    /// Every feature on offer.
    pub features: Vec<Feature>,
    /// The names of those the model uses.
    pub chosen: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selection: Option<Selection>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub classes: Option<Balance>,
    /// The training loss after each pass or tree, for learners that have one.
    pub loss: Vec<f64>,
    pub notes: Vec<Note>,
    /// In a network with types: the strongest rules for each type that it answers for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    /// What `fit` gives for a learned method: plain data that other calls take in place of `method`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(optional, type = "Model"))]
    pub model: Option<Model>,
}

impl Fit {
    pub(crate) fn without_model(&self) -> Self {
        Self {
            model: None,
            ..self.clone()
        }
    }

    /// What a model says of itself.
    pub(crate) fn of_model(method: &str, model: &Model) -> Self {
        let mut fit = Self {
            method: method.into(),
            forecast: model.0.scope.forecast,
            assumption: model.0.assumption.clone(),
            model: Some(model.clone()),
            ..Self::default()
        };
        match &model.0.body {
            Body::Learned(learned) => {
                fit.learner = "saved model".into();
                fit.trained = true;
                fit.features = learned
                    .features
                    .iter()
                    .map(FeatureColumn::describe)
                    .collect();
                fit.chosen = learned.features.iter().map(FeatureColumn::name).collect();
            }
            Body::Next(learned) => {
                fit.learner = "saved model".into();
                fit.trained = true;
                fit.features = learned.features();
                fit.chosen = fit
                    .features
                    .iter()
                    .map(|feature| feature.name.clone())
                    .collect();
            }
            Body::Index(index) => {
                let id = index
                    .get("id")
                    .unwrap_or(index)
                    .as_str()
                    .unwrap_or_default();
                let message = match method {
                    "next" => format!(
                        "The history is too short to learn from, so next falls back to \"{id}\", the baseline that did best on it. Its scores are not chances."
                    ),
                    _ => format!(
                        "The network is too small to learn from, so {method} uses the index \"{id}\", whose scores are not chances."
                    ),
                };
                fit.learner = id.into();
                fit.forecast = false;
                fit.notes.push(Note::new("too-small-to-learn", message));
            }
        }
        fit
    }

    /// For a classifier that was trained on the given `columns` of the features on offer.
    pub(super) fn of_training(
        offered: &[FeatureColumn],
        columns: &[usize],
        trained: &Trained,
    ) -> Self {
        let mut features: Vec<Feature> = offered.iter().map(FeatureColumn::describe).collect();
        for (&column, &importance) in columns.iter().zip(trained.importances.iter().flatten()) {
            features[column].importance = Some(importance);
        }
        Self {
            trained: true,
            chosen: columns
                .iter()
                .map(|&column| features[column].name.clone())
                .collect(),
            features,
            loss: trained.losses.clone(),
            ..Self::default()
        }
    }
}

/// "Where a path of these types leads from X to Y, X also has this type of link to Y."
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Rule {
    /// The type that it implies.
    #[serde(rename = "type")]
    pub link_type: String,
    /// The rule and its record, in words.
    pub text: String,
    pub path: Vec<RuleStep>,
    /// The pairs that such a path joins, and how many of them have the link.
    pub pairs: u32,
    pub hits: u32,
    /// Whether only a sample of the pairs was counted.
    pub sampled: bool,
}

/// One step of a rule's path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RuleStep {
    #[serde(rename = "type")]
    pub link_type: String,
    /// Whether it goes from the link's target to its source.
    pub backwards: bool,
}

/// Correlation-based feature selection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Selection {
    /// Pearson correlations among the features and, in the last row and column, the label.
    pub correlations: Vec<Vec<f64>>,
    /// Whether every subset was tried. Otherwise the search was best-first.
    pub exhaustive: bool,
    /// The best subsets, best first. The first was chosen.
    pub merits: Vec<Merit>,
}

/// A subset of features and Hall's merit for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Merit {
    pub features: Vec<String>,
    pub merit: f64,
}

/// Class counts on the way to the learner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Balance {
    /// Every training candidate.
    pub population: ClassCounts,
    /// The feature table, a sample of the population if that is large.
    pub before: ClassCounts,
    /// What the learner was given.
    pub after: ClassCounts,
}

/// Links and non-links.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ClassCounts {
    pub positives: f64,
    pub negatives: f64,
}
