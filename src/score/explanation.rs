//! Why a pair has its score.

use serde::Serialize;

/// A pair's score and what makes it.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Explanation {
    pub source: String,
    pub target: String,
    /// In a network with types.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub link_type: Option<String>,
    pub score: f64,
    /// Whether the pair is already a link.
    pub linked: bool,
    pub source_degree: usize,
    pub target_degree: usize,
    /// What a learned method has to say about its training.
    pub notes: Vec<crate::network::Note>,
    /// Why, in plain words, best first.
    pub reasons: Vec<Reason>,
    /// Where there is no common neighbour: up to three shortest paths, along the direction of any links that have one.
    pub paths: Vec<Vec<String>>,
    /// Named amounts that add up to the score.
    pub terms: Vec<Term>,
    /// For a neighbourhood index, or the index inside a blend: terms that add up to the index. For a learned
    /// method, each term is that of `ra`.
    pub common_neighbours: Vec<CommonNeighbour>,
    /// For `synchrony` and its blends: the two activity vectors.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub activity: Option<ActivityVectors>,
    /// For a blend: its two halves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blend: Option<BlendHalves>,
    /// For a learned method: what each feature adds, largest effect first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub features: Option<Vec<Contribution>>,
}

/// One reason for a prediction.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Reason {
    /// A sentence that is true of the data. Names stand in it as they are, so show it as text.
    pub text: String,
    /// Its share of the evidence for the pair.
    pub share: f64,
    /// The nodes that it names, by their ids. The text has their labels, if they have any.
    pub nodes: Vec<String>,
    /// With `nodes` and `numbers`, enough to word it in another language.
    pub kind: ReasonKind,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, number>"))]
    pub numbers: indexmap::IndexMap<&'static str, f64, foldhash::fast::FixedState>,
    /// For a reason from attributes: the column, and the values that the sentence shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attribute: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    /// For a reason from types of link: the type of each link that it states, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<String>,
}

/// What a reason says.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum ReasonKind {
    SharedContacts,
    ReachedThrough,
    AlsoChosen,
    Paths,
    ShortestPath,
    Popularity,
    LinkBack,
    History,
    LastSent,
    LastReceived,
    LastMet,
    SameMoments,
    SamePeriods,
    RecentlyActive,
    SameCategory,
    SharedWords,
    CloseNumbers,
    AlikeVectors,
    KindsLink,
    PathRule,
    ConstantRule,
    OwnAction,
    LikeNode,
    CommonAnswer,
    NothingKnown,
    None,
}

/// What a feature measures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum FeatureGroup {
    /// Who is linked to whom, and how often.
    Structure,
    /// When.
    Timing,
    /// What is known of the nodes.
    Attributes,
}

/// How one feature moves a learned score away from that of a typical non-link.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Contribution {
    pub name: String,
    pub description: String,
    pub group: FeatureGroup,
    pub value: f64,
    /// Its mean over the non-links that the pair is compared with.
    pub typical: f64,
    pub contribution: f64,
}

/// One amount in a sum.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Term {
    pub label: String,
    pub value: f64,
}

impl Term {
    pub(crate) fn new(label: impl Into<String>, value: f64) -> Self {
        Self {
            label: label.into(),
            value,
        }
    }
}

/// A node linked to both ends of the pair.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CommonNeighbour {
    pub node: String,
    pub degree: usize,
    /// What it adds to the index.
    pub term: f64,
}

/// Both ends' activity, over the layers in which either was active.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ActivityVectors {
    /// The number of the network's last layer.
    pub layer_count: f64,
    /// Layer numbers, from 1.
    pub layers: Vec<f64>,
    /// The source's distinct partners in each of `layers`.
    pub source: Vec<u32>,
    pub target: Vec<u32>,
    /// What the method multiplies each layer's entries by.
    pub weights: Vec<f64>,
    pub cosine: f64,
}

/// The halves of a blend. Their contributions add up to the score.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BlendHalves {
    pub alpha: f64,
    pub synchrony: BlendHalf,
    pub index: BlendHalf,
}

/// One half of a blend: `contribution` is its share × `value` / `maximum`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BlendHalf {
    pub value: f64,
    pub maximum: f64,
    pub contribution: f64,
}
