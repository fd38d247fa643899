//! Types of link: relations such as "treats", actions such as "purchase", and verdicts such as "liked".

use super::Pair;
use crate::error::{Result, quoted};
use crate::limits;
use crate::sort::Arrange;

/// A type's place in name order.
pub(crate) type LinkType = u16;

/// The verdicts, which are the types that ratings become. A pair has at most one: its latest.
pub(crate) const LIKED: &str = "liked";
pub(crate) const NEUTRAL: &str = "neutral";
pub(crate) const DISLIKED: &str = "disliked";

/// The types that rows get if a negative amount is a return.
pub(crate) const PURCHASE: &str = "purchase";
pub(crate) const RETURN: &str = "return";

/// A link of one type. Its pair is oriented as the graph stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TypedLink {
    pub pair: Pair,
    pub link_type: LinkType,
}

/// How a weight becomes a verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RatingScale {
    pub liked_from: f64,
    pub disliked_below: f64,
    /// The weight that a row without a rating gets.
    pub middle: f64,
}

impl RatingScale {
    pub fn around(middle: f64) -> Self {
        Self {
            liked_from: middle.next_up(),
            disliked_below: middle,
            middle,
        }
    }

    pub fn verdict(self, rating: f64) -> &'static str {
        if rating >= self.liked_from {
            LIKED
        } else if rating < self.disliked_below {
            DISLIKED
        } else {
            NEUTRAL
        }
    }
}

pub(crate) fn check_type_count(count: usize) -> Result<()> {
    if count > limits::TYPES {
        fail!(
            LimitExceeded,
            "The network has more than {} types of link, the limit. Check which column holds the type, or set types: false.",
            limits::TYPES
        );
    }
    Ok(())
}

/// The names of a network's types, in code point order. A type stays listed when its last link goes.
#[derive(Clone, Default)]
pub(crate) struct TypeNames(Vec<Box<str>>);

impl TypeNames {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut names: Vec<Box<str>> = names.map(Into::into).collect();
        names.arrange_by(Ord::cmp);
        names.dedup();
        Self(names)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(|name| &**name)
    }

    pub fn name(&self, link_type: LinkType) -> &str {
        &self.0[usize::from(link_type)]
    }

    pub fn get(&self, name: &str) -> Option<LinkType> {
        let place = self.0.binary_search_by(|known| (**known).cmp(name));
        Some(place.ok()? as LinkType)
    }

    pub fn are_verdicts(&self) -> bool {
        self.get(LIKED).is_some()
            && self
                .iter()
                .all(|name| [LIKED, NEUTRAL, DISLIKED].contains(&name))
    }
}

/// The error for a type that is not among the `known` ones. It names those that are spelled most like it.
pub(crate) fn unknown_type(name: &str, known: &[&str]) -> crate::Error {
    const MOST_SUGGESTED: usize = 5;
    /// Longer names are compared by their ends.
    const MOST_COMPARED: usize = 64;
    let comparable = |name: &str| -> String {
        name.to_lowercase()
            .chars()
            .rev()
            .take(MOST_COMPARED)
            .collect()
    };
    let wanted = comparable(name);
    let mut nearest = Vec::new();
    for &other in known {
        let own = comparable(other);
        let distance = if own.contains(&wanted) {
            0
        } else {
            strsim::levenshtein(&wanted, &own)
        };
        nearest.push((distance, other));
    }
    nearest.arrange_by(Ord::cmp);
    let names: Vec<String> = nearest
        .iter()
        .take(MOST_SUGGESTED)
        .map(|near| quoted(near.1))
        .collect();
    error!(
        InvalidOption,
        "The network has no type {}. The nearest are {}; summary().types lists them all.",
        quoted(name),
        names.join(", ")
    )
}
