//! Links that a caller names for a test: those to hide, and those that are known to be true.

use super::{Name, Network};
use crate::error::{Result, quoted};
use crate::network::{Kind, LinkType, Pair, Side, TypedLink};
use crate::sort::Arrange;
use crate::split::{Hide, Isolated};
use serde::{Deserialize, Serialize};

/// A pair, or a record that may also have a type.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a pair of names, or { source, type, target }"
)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum GivenLink {
    Pair(#[cfg_attr(target_arch = "wasm32", tsify(type = "Pair"))] (Name, Name)),
    Record {
        source: Name,
        #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
        link_type: Option<Name>,
        target: Name,
    },
}

/// Given links, sorted into those that the network can hold and the rest.
#[derive(Default)]
pub(super) struct FoundLinks {
    /// Sorted and distinct.
    pub links: Vec<TypedLink>,
    /// The type of each link with an unknown end or type, or with one node at both ends.
    unknown: Vec<String>,
}

impl GivenLink {
    fn ends(&self) -> (&str, &str) {
        let (Self::Pair((source, target)) | Self::Record { source, target, .. }) = self;
        (&source.0, &target.0)
    }

    fn type_name(&self) -> Option<&str> {
        match self {
            Self::Record {
                link_type: Some(Name(name)),
                ..
            } => Some(name),
            _ => None,
        }
    }
}

impl Network {
    /// The oriented pair or, if the network cannot hold it, its names in the order that it would have.
    fn find_ends<'a>(&self, link: &'a GivenLink) -> std::result::Result<Pair, (&'a str, &'a str)> {
        let (source, target) = link.ends();
        let ends = self
            .labels()
            .get(source, Side::Source)
            .zip(self.labels().get(target, Side::Target));
        match ends.filter(|(x, y)| x != y) {
            Some(pair) => Ok(self.graph().orient(pair)),
            None if self.graph().kind == Kind::Undirected && target < source => {
                Err((target, source))
            }
            None => Err((source, target)),
        }
    }

    /// What a pair without a type stands for: its verdict, or else the asked type, or else all its types.
    fn types_meant(&self, pair: Option<Pair>, asked: Option<LinkType>) -> Vec<LinkType> {
        let graph = self.graph();
        let mut types = Vec::new();
        if let Some(link) = pair.and_then(|pair| graph.link_index(pair))
            && (asked.is_none() || graph.types.are_verdicts())
        {
            graph.types_of(link, &mut types);
        } else {
            types.extend(asked);
        }
        types
    }

    /// Only for a network with types.
    pub(super) fn find_typed(
        &self,
        given: &[GivenLink],
        asked: Option<LinkType>,
    ) -> Result<FoundLinks> {
        let types = &self.graph().types;
        let mut found = FoundLinks::default();
        let mut unknown = Vec::new();
        for link in given {
            let ends = self.find_ends(link);
            let mut names: Vec<&str> = link.type_name().into_iter().collect();
            if names.is_empty() {
                names.extend(
                    self.types_meant(ends.ok(), asked)
                        .into_iter()
                        .map(|own| types.name(own)),
                );
            }
            if names.is_empty() {
                let (source, target) = link.ends();
                fail!(
                    InvalidOption,
                    "The link from {} to {} needs a type. Give it as {{ source, type, target }}, or set the option type.",
                    quoted(source),
                    quoted(target)
                );
            }
            for name in names {
                match (ends, types.get(name)) {
                    (Ok(pair), Some(link_type)) => found.links.push(TypedLink { pair, link_type }),
                    (ends, _) => unknown.push((name, ends.err().unwrap_or(link.ends()))),
                }
            }
        }
        found.links.arrange_by(Ord::cmp);
        found.links.dedup();
        unknown.arrange_by(Ord::cmp);
        unknown.dedup();
        found.unknown = unknown.into_iter().map(|(name, _)| name.into()).collect();
        Ok(found)
    }

    pub(super) fn hide_given(
        &self,
        given: &[GivenLink],
        asked: Option<LinkType>,
        isolated: Isolated,
    ) -> Result<Hide> {
        if self.graph().is_typed() {
            let FoundLinks { links, unknown } = self.find_typed(given, asked)?;
            return Ok(Hide::TypedLinks {
                links,
                unknown,
                isolated,
            });
        }
        let mut pairs = Vec::new();
        let mut unknown = foldhash::HashSet::default();
        for link in given {
            match self.find_ends(link) {
                Ok(pair) => pairs.push(pair),
                Err(names) => _ = unknown.insert(names),
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        Ok(Hide::Pairs {
            pairs,
            unknown: unknown.len(),
            isolated,
        })
    }
}
