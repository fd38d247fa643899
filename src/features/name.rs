//! Features by name: `definition[:end][@view]`, such as `ra`, `degree:min` or `cn@t-1`.

use super::definition::{Definition, Measure, Situation};
use super::description::{Feature, Topic};
use super::{attributes, contact, structure, typed};
use crate::score::explanation::FeatureGroup;
use std::sync::LazyLock;

static DEFINITIONS: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let mut definitions = structure::definitions();
    definitions.extend(contact::definitions());
    definitions.extend(attributes::definitions());
    definitions.extend(typed::definitions());
    definitions
});

/// Which end of a pair a node's number is taken from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Lower,
    Higher,
    Source,
    Target,
}

impl End {
    const ALL: [Self; 4] = [Self::Lower, Self::Higher, Self::Source, Self::Target];

    fn name(self) -> &'static str {
        match self {
            Self::Lower => "min",
            Self::Higher => "max",
            Self::Source => "source",
            Self::Target => "target",
        }
    }

    fn wording(self) -> &'static str {
        match self {
            Self::Lower => "the lower of the two",
            Self::Higher => "the higher of the two",
            Self::Source => "of the source",
            Self::Target => "of the target",
        }
    }
}

/// Which events a feature is computed from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EventView {
    Whole,
    /// One snapshot, counted back from the latest, which is 1.
    Snapshot(usize),
    /// The last few snapshots together.
    Union,
    /// In the view of one type: the links of all types together.
    AllTypes,
}

/// One column of a feature table.
#[derive(Clone, Copy)]
pub(crate) struct FeatureColumn {
    pub(super) definition: &'static Definition,
    pub(super) end: Option<End>,
    pub view: EventView,
}

impl FeatureColumn {
    /// Everything that suits a situation.
    pub fn for_auto(situation: &Situation) -> Vec<Self> {
        // Without direction or sides, a row must be the same from either end of its pair.
        let ends = if situation.directed || situation.bipartite {
            [End::Source, End::Target]
        } else {
            [End::Lower, End::Higher]
        };
        let mut chosen = Vec::new();
        for definition in DEFINITIONS.iter() {
            if !definition.conditions.iter().all(|holds| holds(situation)) {
                continue;
            }
            let column = |end| Self {
                definition,
                end,
                view: EventView::Whole,
            };
            match definition.measure {
                Measure::Ends(_) | Measure::CostlyEnds(_) => {
                    chosen.extend(ends.map(Some).map(column))
                }
                Measure::Typed { depth, .. } if situation.typed < Some(depth) => {}
                _ => chosen.push(column(None)),
            }
            if definition.spans_types && situation.typed == Some(crate::rules::Depth::ShortRules) {
                chosen.push(Self {
                    view: EventView::AllTypes,
                    ..column(None)
                });
            }
        }
        chosen
    }

    pub fn named(name: &str) -> Option<Self> {
        let (name, view) = match name.split_once('@') {
            None => (name, EventView::Whole),
            Some((name, "all")) => (name, EventView::AllTypes),
            Some((name, "union")) => (name, EventView::Union),
            Some((name, view)) => (
                name,
                EventView::Snapshot(
                    view.strip_prefix("t-")?
                        .parse()
                        .ok()
                        .filter(|&age| age > 0)?,
                ),
            ),
        };
        let (base, suffix) = name.rsplit_once(':').unwrap_or((name, ""));
        let end = End::ALL.into_iter().find(|end| end.name() == suffix);
        let base = if end.is_some() { base } else { name };
        let definition = DEFINITIONS
            .iter()
            .find(|definition| definition.about.name == base)?;
        let is_sound = match definition.measure {
            Measure::Ends(_) | Measure::CostlyEnds(_) => end.is_some() && view == EventView::Whole,
            Measure::Pair(_) => end.is_none(),
            Measure::Closeness { .. } | Measure::Typed { .. } => {
                end.is_none() && view == EventView::Whole
            }
        };
        is_sound.then_some(Self {
            definition,
            end,
            view,
        })
    }

    pub fn name(&self) -> String {
        let end = self
            .end
            .map(|end| format!(":{}", end.name()))
            .unwrap_or_default();
        let view = match self.view {
            EventView::Whole => String::new(),
            EventView::Snapshot(age) => format!("@t-{age}"),
            EventView::Union => "@union".into(),
            EventView::AllTypes => "@all".into(),
        };
        format!("{}{end}{view}", self.definition.about.name)
    }

    pub fn topic(&self) -> Topic {
        self.definition.about.topic
    }

    /// For a feature from types of link: how much of their evidence it needs.
    pub fn typed_depth(&self) -> Option<crate::rules::Depth> {
        match self.definition.measure {
            Measure::Typed { depth, .. } => Some(depth),
            _ => None,
        }
    }

    /// Whether it comes from who is linked to whom, without regard to types, and is not the pair's own history.
    pub fn is_plain_structure(&self) -> bool {
        self.definition.group == FeatureGroup::Structure
            && self.typed_depth().is_none()
            && self.topic() != Topic::History
    }

    /// Whether it keeps only a few numbers for each node.
    pub fn is_lean(&self) -> bool {
        let is_deep = match self.definition.measure {
            Measure::Closeness { depth, .. } => depth > super::closeness::Depth::Three,
            _ => false,
        };
        !self.definition.is_bulky && !is_deep && self.view == EventView::Whole
    }

    /// Whether it can be computed only from time stamps.
    pub fn needs_time(&self) -> bool {
        matches!(self.view, EventView::Snapshot(_) | EventView::Union)
            || self.definition.group == FeatureGroup::Timing
    }

    pub fn describe(&self) -> Feature {
        let end = self
            .end
            .map(|end| format!(" ({})", end.wording()))
            .unwrap_or_default();
        let view = match self.view {
            EventView::Whole => String::new(),
            EventView::Snapshot(1) => " in the latest snapshot".into(),
            EventView::Snapshot(age) => format!(" {} before the latest snapshot", age - 1),
            EventView::AllTypes => ", with the links of all types".into(),
            EventView::Union => " over the last few snapshots".into(),
        };
        Feature {
            name: self.name(),
            description: format!("{}{end}{view}", self.definition.about.sentence),
            group: if matches!(self.view, EventView::Snapshot(_)) {
                FeatureGroup::Timing
            } else {
                self.definition.group
            },
            importance: None,
        }
    }
}

#[cfg(test)]
impl Situation {
    /// One in which nearly every feature is used.
    pub(super) fn fullest(directed: bool) -> Self {
        Self {
            directed,
            bipartite: false,
            timed: true,
            weighted: true,
            negative_weights: true,
            attributes: true,
            affords_long_walks: true,
            sparse: true,
            affords_factors: true,
            affords_bulk: true,
            forecast: true,
            recurring: true,
            ratings: true,
            typed: Some(crate::rules::Depth::Likeness),
        }
    }
}

#[test]
fn every_name_leads_back_to_its_own_feature() {
    for chosen in FeatureColumn::for_auto(&Situation::fullest(true)) {
        let found = FeatureColumn::named(&chosen.name()).unwrap();
        assert!(
            std::ptr::eq(found.definition, chosen.definition) && found.end == chosen.end,
            "{}",
            chosen.name()
        );
    }
    assert_eq!(FeatureColumn::named("cn@t-2").unwrap().name(), "cn@t-2");
    for unknown in ["degree", "cn:min", "cn@t-0", "l3@union", "other"] {
        assert!(FeatureColumn::named(unknown).is_none());
    }
}
