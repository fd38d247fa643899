//! Reasons that come from what is known of the nodes.

use super::{Narrator, listed, reason};
use crate::network::{AttributeKind, Datum, Node, Pair};
use crate::score::attributes::{Affinity, Profiles};
use crate::score::explanation::{Reason, ReasonKind};
use crate::sort::Arrange;

/// Numbers are close, and vectors alike, from these likenesses on.
const CLOSE_NUMBERS: f64 = 0.85;
const ALIKE_VECTORS: f64 = 0.5;
/// Two kinds are said to link often from this many times what chance would give.
const OFTEN: f64 = 1.3;
const MOST_WORDS: usize = 3;
/// One is in these, and has any other.
const PLACES: &str =
    "class group team club school department city country region community category dorm house";

impl Narrator<'_> {
    /// A column's name and kind, and a node's value as text if it is short.
    fn cell(&self, column: usize, x: Node) -> Option<(&str, AttributeKind, String)> {
        let described = self.graph().attributes.as_ref()?;
        let own = &described.table.columns()[column];
        let value = match described.datum(column, x) {
            Datum::Empty => return None,
            Datum::Number(number) => number.to_string(),
            Datum::Text(text) if own.kind == AttributeKind::Category => text.to_string(),
            _ => String::new(),
        };
        Some((&own.name, own.kind, value))
    }

    /// What `x` and `y` have in common in a column. `both` is the sentence's subject.
    fn in_common(
        &self,
        profiles: &Profiles,
        column: usize,
        (x, y): Pair,
        both: &str,
    ) -> Option<Reason> {
        let likeness = profiles.likeness_in(column, x, y);
        let (name, kind, own) = self.cell(column, x).filter(|_| likeness > 0.0)?;
        let other = self.cell(column, y)?.2;
        let is_place = PLACES
            .split(' ')
            .any(|place| name.eq_ignore_ascii_case(place));
        let mut values = vec![own.clone()];
        let (kind, text) = match kind {
            AttributeKind::Category if is_place => (
                ReasonKind::SameCategory,
                format!("{both} are in {name} {own}"),
            ),
            AttributeKind::Category if name.starts_with("column ") => (
                ReasonKind::SameCategory,
                format!("{both} have {own} in {name}"),
            ),
            AttributeKind::Category => (
                ReasonKind::SameCategory,
                format!("{both} have {name} {own}"),
            ),
            AttributeKind::Number if own == other => (
                ReasonKind::CloseNumbers,
                format!("{both} have {name} {own}"),
            ),
            AttributeKind::Number if likeness >= CLOSE_NUMBERS => {
                values.push(other.clone());
                (
                    ReasonKind::CloseNumbers,
                    format!("{both} are close in {name}: {own} and {other}"),
                )
            }
            AttributeKind::Text => {
                let mut words = profiles.shared_words(column, x, y);
                words.truncate(MOST_WORDS);
                values = words.iter().map(|&word| word.into()).collect();
                (
                    ReasonKind::SharedWords,
                    format!("{both} have {} in {name}", listed(&words)),
                )
            }
            AttributeKind::Vector if likeness >= ALIKE_VECTORS => {
                values.clear();
                (
                    ReasonKind::AlikeVectors,
                    format!("{both} are alike in {name}"),
                )
            }
            _ => return None,
        };
        Some(Reason {
            attribute: Some(name.into()),
            values,
            ..reason(kind, text, &[("likeness", likeness)])
        })
    }

    fn kinds_link(&self, affinity: &Affinity, (x, y): Pair) -> Option<Reason> {
        let mut values = Vec::new();
        let mut kind_of = |column: usize, node: Node| {
            let (name, kind, value) = self.cell(column, node)?;
            values.push(value.clone());
            Some(match kind {
                AttributeKind::Category => format!("{name} {value}"),
                AttributeKind::Number => format!("{name} near {value}"),
                _ => format!("{name} like that of {}", self.name(node)),
            })
        };
        let (source, target) = (
            kind_of(affinity.columns[0], x)?,
            kind_of(affinity.columns[1], y)?,
        );
        let named: Vec<Node> = [x, y]
            .into_iter()
            .zip(&values)
            .filter(|entry| entry.1.is_empty())
            .map(|entry| entry.0)
            .collect();
        values.retain(|value| !value.is_empty());
        let lift = affinity.observed_lift;
        let text = format!(
            "Those with {source} link to those with {target} {lift:.1} times as often as by chance"
        );
        let attribute = Some(self.cell(affinity.columns[0], x)?.0.into());
        (lift >= OFTEN).then(|| Reason {
            attribute,
            values,
            ..self.reason(ReasonKind::KindsLink, text, &named, &[("lift", lift)])
        })
    }

    /// What `y` has in common with the partner of `x` that is most like it.
    fn like_a_partner(&self, profiles: &Profiles, (x, y): Pair) -> Option<Reason> {
        let partners = self.graph().neighbours()[x]
            .iter()
            .filter(|&&other| other != y);
        let &partner = partners
            .max_by(|&&a, &&b| profiles.likeness(a, y).total_cmp(&profiles.likeness(b, y)))?;
        let names = self.names(&[y, partner, x]);
        let both = format!(
            "{} and {}, which {} is linked to,",
            names[0], names[1], names[2]
        );
        let found = self.most_in_common(profiles, (y, partner), &both)?;
        Some(Reason {
            nodes: self.ids(&[y, partner, x]),
            ..found
        })
    }

    pub(super) fn most_in_common(
        &self,
        profiles: &Profiles,
        (x, y): Pair,
        both: &str,
    ) -> Option<Reason> {
        let mut columns: Vec<usize> = (0..profiles.column_count()).collect();
        columns.arrange_by(|&a, &b| {
            profiles
                .likeness_in(b, x, y)
                .total_cmp(&profiles.likeness_in(a, x, y))
        });
        columns
            .into_iter()
            .find_map(|column| self.in_common(profiles, column, (x, y), both))
    }

    /// For a learned method, the columns that say most of the links come first.
    pub(super) fn attributes(&self, pair: Pair, is_learned: bool) -> Option<Reason> {
        let profiles = Profiles::of(self.graph()).ok()?;
        if !is_learned {
            let by_partner = || {
                self.like_a_partner(&profiles, pair)
                    .filter(|_| self.graph().is_bipartite())
            };
            return self
                .most_in_common(&profiles, pair, "Both")
                .or_else(by_partner);
        }
        let oriented = self.graph().orient(pair);
        let mut affinities = self.context.mixing().ok()?.affinities(oriented);
        let is_unguided = affinities.is_empty();
        affinities.retain(|affinity| affinity.lift > 1.0);
        affinities.arrange_by(|a, b| b.lift.total_cmp(&a.lift));
        let state = |affinity: &Affinity| {
            let [source, target] = affinity.columns;
            let shared = self
                .in_common(&profiles, source, pair, "Both")
                .filter(|_| source == target);
            shared.or_else(|| self.kinds_link(affinity, oriented))
        };
        let by_partner = || self.like_a_partner(&profiles, pair);
        let first = if self.graph().is_bipartite() {
            by_partner()
        } else {
            None
        };
        let has_words = |reason: &Reason| {
            is_unguided
                || matches!(
                    reason.kind,
                    ReasonKind::SharedWords | ReasonKind::AlikeVectors
                )
        };
        first
            .or_else(|| affinities.iter().find_map(state))
            .or_else(|| {
                self.most_in_common(&profiles, pair, "Both")
                    .filter(has_words)
            })
            .or_else(by_partner)
    }

    /// For a partner that is offered only because it is well linked.
    pub fn nothing_known(&self, (x, y): Pair) -> Reason {
        let names = self.names(&[x, y]);
        let links = self.graph().degree(y);
        let text = format!(
            "Nothing is known of {}, and {} has {}",
            names[0],
            names[1],
            crate::network::counted(links, "link")
        );
        Reason {
            share: 1.0,
            ..self.reason(
                ReasonKind::NothingKnown,
                text,
                &[x, y],
                &[("links", links as f64)],
            )
        }
    }
}
