//! What a method learned or chose.

use crate::network::Note;
use serde::Serialize;

/// The evidence from each stage of training.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Fit {
    /// The method's id.
    pub method: &'static str,
    /// The learner that was trained; for `auto` on a very small network, the index used instead.
    pub learner: String,
    /// False if the method has nothing to learn, or too little to learn from.
    pub trained: bool,
    /// Whether it was trained to find future links, not missing ones.
    pub forecast: bool,
    /// For `auto`: what its scores are the chance of, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assumption: Option<String>,
    /// Every feature on offer.
    pub features: Vec<Feature>,
    /// The names of those the model uses.
    pub chosen: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<Selection>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classes: Option<Balance>,
    /// The training loss after each pass or tree, for learners that have one.
    pub loss: Vec<f64>,
    pub notes: Vec<Note>,
}

/// What a feature measures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum FeatureGroup {
    /// Who is linked to whom, and how often.
    Structure,
    /// When.
    Timing,
}

/// One input of a learned method.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Feature {
    pub name: String,
    pub description: String,
    pub group: FeatureGroup,
    /// For `auto`, its share of what sets links apart from non-links; for tree learners, its share
    /// of the gain. The shares add up to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub importance: Option<f64>,
}

impl Feature {
    pub(crate) fn new(
        name: impl Into<String>,
        description: impl Into<String>,
        group: FeatureGroup,
    ) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            group,
            importance: None,
        }
    }
}

/// Correlation-based feature selection.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Merit {
    pub features: Vec<String>,
    pub merit: f64,
}

/// Class counts on the way to the learner.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ClassCounts {
    pub positives: f64,
    pub negatives: f64,
}
