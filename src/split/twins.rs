//! Finds the types that mirror each other, such as "sibling" and itself, or "parent" and "child".
//! Hiding a link of such a type is no test while its twin stays.

use crate::network::{Graph, LinkType, TypedLink};

/// Two types mirror each other if this share of the links of each has a link of the other the other way.
const MIRRORED_SHARE: f64 = 0.75;

/// A link and its twin, if it has one.
#[derive(Clone, Copy)]
pub(crate) struct Twinned {
    pub link: TypedLink,
    pub twin: Option<TypedLink>,
    /// The share of its type's links that have a twin.
    pub share: f64,
}

/// Every typed link of a graph, ascending.
pub(crate) fn with_twins(graph: &Graph) -> Vec<Twinned> {
    let links = graph.typed_links();
    let opposites = |link: &TypedLink| {
        let turned = (link.pair.1, link.pair.0);
        let first = if graph.is_directed() {
            links.partition_point(|other| other.pair < turned)
        } else {
            links.len()
        };
        links[first..]
            .iter()
            .take_while(move |other| other.pair == turned)
    };
    let mut counts = vec![0.0; graph.types.len()];
    let mut mirrored: foldhash::HashMap<(LinkType, LinkType), f64> = Default::default();
    for link in &links {
        counts[usize::from(link.link_type)] += 1.0;
        for other in opposites(link) {
            *mirrored
                .entry((link.link_type, other.link_type))
                .or_default() += 1.0;
        }
    }
    let twinned = |&link: &TypedLink| {
        for &other in opposites(&link) {
            let most = f64::max(
                counts[usize::from(link.link_type)],
                counts[usize::from(other.link_type)],
            );
            let share = mirrored[&(link.link_type, other.link_type)] / most;
            if share >= MIRRORED_SHARE {
                return Twinned {
                    link,
                    twin: Some(other),
                    share,
                };
            }
        }
        Twinned {
            link,
            twin: None,
            share: 0.0,
        }
    };
    links.iter().map(twinned).collect()
}

impl Twinned {
    /// The one of the two that stands for both.
    pub fn leader(self) -> TypedLink {
        self.twin.map_or(self.link, |twin| twin.min(self.link))
    }
}
