//! Walks through events, and ranks each true destination from what came before it.

use super::{Cursor, EventGroup, NextScorer, NodeDirectory, NodeEvent, Scratch, View};

use crate::error::Result;
use crate::metrics::middle_rank;
use crate::network::Node;
use crate::progress::Progress;

/// An act whose destinations are to be ranked.
#[derive(Clone)]
pub(crate) struct NextTest {
    pub act: EventGroup,
    /// Those of its destinations that are asked for.
    pub asked: Vec<Node>,
    /// By default, every destination that is known by then and that the act does not have.
    pub rivals: Option<Vec<Option<Node>>>,
}

impl NextTest {
    pub fn of_all(act: EventGroup) -> Self {
        Self {
            asked: act.targets.clone(),
            act,
            rivals: None,
        }
    }

    pub fn first_event(&self) -> NodeEvent {
        NodeEvent {
            time: self.act.time,
            source: self.act.source,
            target: self.act.targets[0],
        }
    }
}

/// Where one true destination came.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct RankedEvent {
    pub time: f64,
    /// A tie takes its middle rank. It is infinite for a destination that no list could have held.
    pub rank: f64,
    pub is_new: bool,
}

/// For each scorer, where it ranked each true destination. There are
/// about `count` tests, in time order, and the cursor is before them.
pub(crate) fn replay(
    directory: &NodeDirectory,
    cursor: &mut Cursor,
    next_scorers: &[NextScorer],
    tests: &mut dyn Iterator<Item = NextTest>,
    count: usize,
    progress: &Progress,
) -> Result<Vec<Vec<RankedEvent>>> {
    let mut ranked_events = vec![Vec::new(); next_scorers.len()];
    let mut scratch = Scratch::default();
    let mut done = 0;
    for NextTest { act, asked, rivals } in tests {
        progress.report(done.min(count), count)?;
        done += asked.len();
        cursor.advance(act.time, directory, &Progress::default())?;
        let view = View::new(
            &cursor.state,
            directory,
            Some(act.source),
            act.time,
            &mut scratch,
        );
        let is_given = rivals.is_some();
        let rivals = rivals.unwrap_or_else(|| {
            let mut known = view.known_destinations();
            known.retain(|y| y.is_some_and(|y| act.targets.binary_search(&y).is_err()));
            known
        });
        let truths: Vec<Option<Node>> = asked.into_iter().map(Some).collect();
        for (next_scorer, ranked_events) in next_scorers.iter().zip(&mut ranked_events) {
            let others = next_scorer.scores(&view, &rivals);
            for (&truth, score) in truths.iter().zip(next_scorer.scores(&view, &truths)) {
                let is_listed = is_given || truth.is_some_and(|y| view.knows(y));
                let ways = view.state.ways(view.id(view.source), view.id(truth));
                ranked_events.push(RankedEvent {
                    time: act.time,
                    rank: if is_listed {
                        middle_rank(score, &others)
                    } else {
                        f64::INFINITY
                    },
                    is_new: ways.is_none(),
                });
            }
        }
    }
    Ok(ranked_events)
}
