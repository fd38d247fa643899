//! How a feature is named and explained, whichever method computes it.

use serde::{Deserialize, Serialize};

use crate::score::explanation::FeatureGroup;

/// One input of a learned method.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Feature {
    pub name: String,
    pub description: String,
    pub group: FeatureGroup,
    /// For `auto`, its share of what sets links apart from non-links; for tree learners, its share
    /// of the gain. The shares add up to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub importance: Option<f64>,
}

/// What a feature is evidence of. Features on one topic are much alike, so they are explained together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Topic {
    CommonNeighbours,
    Paths,
    /// How well linked each end is.
    Popularity,
    /// A link the other way.
    Reciprocity,
    Synchrony,
    /// How lately each end was active.
    Activity,
    /// The pair's own past.
    History,
    Attributes,
    /// Rules that a path of some types implies the asked one.
    PathRules,
    /// Rules that a link to one node implies a link to another.
    ConstantRules,
    /// Nodes that are like the asker have the link.
    LikeAskers,
    /// The candidate is like the asker's present answers.
    LikeAnswers,
    /// How often the candidate stands at that end of the asked type.
    TypePopularity,
    /// For the next event: how lately the pair met.
    Recency,
    /// The asker's own situation, which favours no target by itself.
    Context,
}

/// What there is to say about a feature, apart from how it is computed.
#[derive(Clone, Copy)]
pub(crate) struct Description<Text = &'static str> {
    /// Models refer to it by this, so neither the name nor its meaning may change once released.
    pub name: Text,
    /// For users.
    pub sentence: Text,
    pub topic: Topic,
}

impl Description<String> {
    pub fn into_feature(self, group: FeatureGroup) -> Feature {
        Feature {
            name: self.name,
            description: self.sentence,
            group,
            importance: None,
        }
    }
}
