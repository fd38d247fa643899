//! Walks through events, and ranks each true destination from what came before it.

use super::{Act, Cast, Cursor, Event, Picker, Scratch, View};
use crate::error::Result;
use crate::metrics::middle_rank;
use crate::network::Node;
use crate::progress::Progress;

/// An act whose destinations are to be ranked.
pub(crate) struct Test {
    pub act: Act,
    /// Those of its destinations that are asked for.
    pub asked: Vec<Node>,
    /// By default, every destination that the act does not have.
    pub rivals: Option<Vec<Option<Node>>>,
}

impl Test {
    pub fn of_all(act: Act) -> Self {
        Self {
            asked: act.targets.clone(),
            act,
            rivals: None,
        }
    }

    pub fn first_event(&self) -> Event {
        Event {
            time: self.act.time,
            source: self.act.source,
            target: self.act.targets[0],
        }
    }
}

/// Where one true destination came.
#[derive(Clone, Copy)]
pub(crate) struct Placing {
    pub time: f64,
    /// A tie takes its middle rank.
    pub rank: f64,
    pub is_new: bool,
}

/// Each picker's placings. There are about `count` tests, in time order, and the cursor is before them.
pub(crate) fn replay(
    cast: &Cast,
    cursor: &mut Cursor,
    pickers: &[Picker],
    tests: &mut dyn Iterator<Item = Test>,
    count: usize,
    progress: &Progress,
) -> Result<Vec<Vec<Placing>>> {
    let mut placings = vec![Vec::new(); pickers.len()];
    let mut scratch = Scratch::default();
    let mut done = 0;
    for Test { act, asked, rivals } in tests {
        progress.report(done.min(count), count)?;
        done += asked.len();
        cursor.advance(act.time, cast, &Progress::default())?;
        let view = View::new(
            &cursor.state,
            cast,
            Some(act.source),
            act.time,
            &mut scratch,
        );
        let is_rival = |y: &Node| *y != act.source && act.targets.binary_search(y).is_err();
        let rivals =
            rivals.unwrap_or_else(|| cast.destinations().filter(is_rival).map(Some).collect());
        let truths: Vec<Option<Node>> = asked.into_iter().map(Some).collect();
        for (picker, placings) in pickers.iter().zip(&mut placings) {
            let others = picker.scores(&view, &rivals);
            for (&truth, score) in truths.iter().zip(picker.scores(&view, &truths)) {
                placings.push(Placing {
                    time: act.time,
                    rank: middle_rank(score, &others),
                    is_new: view
                        .state
                        .ways(view.id(view.source), view.id(truth))
                        .is_none(),
                });
            }
        }
    }
    Ok(placings)
}
