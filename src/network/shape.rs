//! What kind of network some rows make, and how large it may be.

use super::{DISLIKED, LIKED, NEUTRAL, RatingScale};
use crate::error::Result;
use crate::limits;

/// What kind of network the rows make.
#[derive(Clone, Default)]
pub(crate) struct Shape {
    pub directed: bool,
    /// What the source and the target side are called, if they are separate name spaces.
    pub sides: Option<[String; 2]>,
    /// Absent if the columns had no names.
    pub columns: Option<ColumnRoles>,
    /// Whether the rows had weights. If not, the network is weighted only while an added row makes it so.
    pub has_weights: bool,
    /// The type that calls answer for by default. It is among the network's types.
    pub goal: Option<String>,
    /// Present if the weights are ratings, from which the types come.
    pub ratings: Option<RatingScale>,
}

impl Shape {
    /// The types that the network lists even while no link has them.
    pub fn implied_types(&self) -> impl Iterator<Item = &str> {
        let verdicts = self.ratings.map(|_| [LIKED, NEUTRAL, DISLIKED]);
        verdicts.into_iter().flatten().chain(self.goal.as_deref())
    }
}

/// What some nodes are, as far as the headers say.
#[derive(Clone, PartialEq)]
pub(crate) enum Noun {
    People,
    /// Such as "airport" or "order".
    Named(String),
    Unknown,
}

impl Noun {
    /// The word for a node that two others are linked to: "1 contact", "3 airports".
    pub fn counted(&self, count: usize) -> String {
        match self {
            Self::People => super::counted(count, "contact"),
            Self::Unknown => super::counted(count, "neighbour"),
            Self::Named(name) if count == 1 => format!("1 {name}"),
            Self::Named(name) => format!("{count} {}", plural(name)),
        }
    }
}

/// By the regular rules of English. A word that ends in a single s is taken to be a plural already.
pub(crate) fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["ss", "x", "ch", "sh"]
            .iter()
            .any(|end| noun.ends_with(end)) =>
        {
            format!("{noun}es")
        }
        _ if noun.ends_with('s') => noun.into(),
        _ => format!("{noun}s"),
    }
}

/// What each column of the rows was, by its name, so that later rows are read the same way.
#[derive(Clone, Default)]
pub(crate) struct ColumnRoles {
    pub source: String,
    pub target: String,
    pub time: Option<String>,
    pub weight: Option<String>,
    pub link_type: Option<String>,
    /// The columns that had values and no role.
    pub unused: Vec<String>,
    /// If the rows were tuples whose columns the caller chose: how many values they had.
    pub tuple_width: Option<usize>,
}

pub(crate) fn check_node_count(count: usize) -> Result<()> {
    if count > limits::NODES {
        fail!(
            LimitExceeded,
            "The network has more than {} nodes, the limit. Use a part of it.",
            limits::NODES
        );
    }
    Ok(())
}

#[inline]
pub(crate) fn check_event_count(count: usize) -> Result<()> {
    if count > limits::EVENTS {
        fail!(
            LimitExceeded,
            "The network has more than {} rows, the limit. Use a part of it.",
            limits::EVENTS
        );
    }
    Ok(())
}
