//! `similar`: the nodes that are most like one.

use super::{Excluded, Name, Network};
use crate::error::Result;
use crate::limits::check_result;
use crate::network::{Node, Side};
use crate::score::attributes::Profiles;
use crate::split::{CandidateSet, Filter};
use crate::top::TopK;
use serde::{Deserialize, Serialize};

/// Options of `similar`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SimilarOptions {
    /// At most so many. Default: 10.
    pub top: Option<u64>,
    /// In a bipartite network, the node's side. Default: the source side if it has the name.
    pub side: Option<Side>,
    /// Compare by the links of this type. Default: the goal or, without one, all links.
    #[serde(rename = "type")]
    pub link_type: Option<Name>,
    /// Only these nodes.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Names"))]
    pub among: Option<Vec<Name>>,
    /// Not these nodes.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Names"))]
    pub exclude: Vec<Excluded>,
}

/// A node, and from 0 to 1 how much it is like another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Similar<'a> {
    pub node: &'a str,
    pub score: f64,
}

impl Network {
    /// The side that [`Self::similar`] takes a node to be on.
    pub fn side_of(&self, node: &str, options: &SimilarOptions) -> Side {
        let has = |side: Side| self.labels().get(node, side).is_some();
        let is_only_a_target = !has(Side::Source) && has(Side::Target);
        options.side.unwrap_or(if is_only_a_target {
            Side::Target
        } else {
            Side::Source
        })
    }

    /// The nodes on the same side that are most like this one, best first.
    ///
    /// ```
    /// # let network = linkcast::Network::read(b"ann bob\nbob cy\ncy dee", &Default::default())?;
    /// assert_eq!(network.similar("ann", &Default::default())?[0].node, "cy");
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn similar(&self, node: &str, options: &SimilarOptions) -> Result<Vec<Similar<'_>>> {
        let labels = self.labels();
        let side = self.side_of(node, options);
        self.check_side(side)?;
        let x = labels.find(node, side)?;
        let own_side = self.graph().side(side);
        let count = check_result(
            options
                .top
                .unwrap_or(super::prediction::USUAL_TOP_OF_EACH)
                .min(own_side.len() as u64),
        )?;
        let filter: Filter = self.filter(
            options.among.as_deref(),
            &options.exclude,
            side,
            &self.whole().observed,
        );

        let context = self.asked_context(options.link_type.as_ref())?;
        let likeness = context.likeness()?;
        let row = likeness.row(x, 0);
        let profiles = Profiles::of(self.graph())?;
        let own_columns: Vec<usize> = (0..profiles.column_count())
            .filter(|&column| profiles.likeness_in(column, x, x) > 0.0)
            .collect();
        // Links and attributes count half each, if the node has both.
        let with_attributes = |y: Node| {
            let sum: f64 = own_columns
                .iter()
                .map(|&column| profiles.likeness_in(column, x, y))
                .sum();
            match (context.graph().degree(x), own_columns.len()) {
                (_, 0) => row.get(y),
                (0, count) => sum / count as f64,
                (_, count) => (row.get(y) + sum / count as f64) / 2.0,
            }
        };
        let mut top_k = TopK::new(count);
        CandidateSet::all(self.graph())
            .filtered(filter)
            .visit(x, own_side, |others| {
                let scores: Vec<(Node, f64)> = match profiles.column_count() {
                    0 => row.entries().filter(|&(y, _)| others.contains(y)).collect(),
                    _ => others
                        .list()
                        .into_iter()
                        .map(|y| (y, with_attributes(y)))
                        .collect(),
                };
                for (y, score) in scores.into_iter().filter(|entry| entry.1 > 0.0) {
                    top_k.offer((x, y), score.min(1.0));
                }
            });
        let named = |entry: crate::top::Entry| Similar {
            node: labels.name(entry.pair.1),
            score: entry.score,
        };
        Ok(top_k.into_sorted().into_iter().map(named).collect())
    }
}
