//! The ways of scoring destinations.

use super::settings::memory::NODE_MEMORIES;
use super::{NextModel, View};
use crate::features::Topic;
use crate::network::Node;
use std::rc::Rc;

/// The memory of [`Baseline::Popularity`], among those of a node.
const POPULARITY_MEMORY: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Baseline {
    /// 1 over the age in stamps of the pair's last event, in either direction.
    Recency,
    /// The events from the source to the target.
    Frequency,
    /// 1 if the latest share `memory` of the events holds one from the source to the target.
    EdgeBank { memory: f64 },
    /// A fading count of the events to the target.
    Popularity,
}

impl Baseline {
    pub(super) fn score(self, view: &View, target: Option<Node>) -> f64 {
        let (state, id) = (view.state, view.id(target));
        if self == Self::Popularity {
            let role = &state.actor(id).received;
            let elapsed =
                f64::from(state.events - role.clock) / f64::from(NODE_MEMORIES[POPULARITY_MEMORY]);
            return f64::from(role.counts[POPULARITY_MEMORY]) * libm::exp(-elapsed);
        }
        let Some((out, back)) = state.ways(view.id(view.source), id) else {
            return 0.0;
        };
        match self {
            Self::Recency => 1.0 / f64::from(1 + state.stamp() - out.last.max(back.last)),
            Self::EdgeBank { memory } => {
                let is_remembered =
                    f64::from(state.events - out.clock) <= memory * f64::from(state.events);
                f64::from(out.count > 0 && is_remembered)
            }
            _ => out.count.into(),
        }
    }
}

/// A method, ready for one network.
#[derive(Clone)]
pub(crate) enum NextScorer {
    Baseline(Baseline),
    Learned {
        learned: Rc<NextModel>,
        /// The places of its attributes in the network.
        columns: Vec<usize>,
    },
}

impl NextScorer {
    /// Scores that order the targets. `None` is a name that the network lacks.
    pub fn scores(&self, view: &View, targets: &[Option<Node>]) -> Vec<f64> {
        match self {
            Self::Baseline(baseline) => targets
                .iter()
                .map(|&target| baseline.score(view, target))
                .collect(),
            Self::Learned { learned, columns } => learned.margins(view, columns, targets),
        }
    }

    pub fn is_learned(&self) -> bool {
        matches!(self, Self::Learned { .. })
    }

    /// Turns `scores` into shares of 1 among `all`, the scores of every destination.
    pub fn shares(&self, all: &[f64], scores: &[f64]) -> Vec<f64> {
        let highest = all.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let weight = |score: &f64| match self {
            Self::Learned { .. } => libm::exp(score - highest),
            // A baseline that knows nothing spreads its guess evenly.
            Self::Baseline(_) if highest == 0.0 => 1.0,
            Self::Baseline(_) => *score,
        };
        let total: f64 = all.iter().map(weight).sum();
        let share = |score: &f64| {
            if all.is_empty() {
                1.0
            } else {
                (weight(score) / total).min(1.0)
            }
        };
        scores.iter().map(share).collect()
    }

    /// What a target's score rests on, and how much.
    pub fn evidence(&self, view: &View, target: Node) -> Vec<(Topic, f64)> {
        let baseline = match self {
            Self::Learned { learned, columns } => return learned.evidence(view, columns, target),
            Self::Baseline(baseline) => *baseline,
        };
        let kind = match baseline {
            Baseline::Recency => Topic::Recency,
            Baseline::Frequency | Baseline::EdgeBank { .. } => Topic::History,
            Baseline::Popularity => Topic::Popularity,
        };
        vec![(kind, baseline.score(view, Some(target)))]
    }
}
