//! Walks through events, and ranks each true destination from what came before it.

use super::{Act, Cast, Cursor, Event, Picker, Scratch, View};
use crate::crew::Parcel;
use crate::error::Result;
use crate::metrics::middle_rank;
use crate::network::Node;
use crate::progress::Progress;
use std::rc::Rc;

/// An act whose destinations are to be ranked.
#[derive(Clone)]
pub(crate) struct Test {
    pub act: Act,
    /// Those of its destinations that are asked for.
    pub asked: Vec<Node>,
    /// By default, every destination that is known by then and that the act does not have.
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
    /// A tie takes its middle rank. It is infinite for a destination that no list could have held.
    pub rank: f64,
    pub is_new: bool,
}

impl Placing {
    /// One picker's, from what [`replay`] gave for some runs of tests in turn.
    pub fn all_of(parcels: &[Rc<Parcel>], picker: usize, pickers: usize) -> Vec<Self> {
        let mut placings = Vec::new();
        for parcel in parcels {
            for (numbers, &is_new) in parcel.doubles.chunks_exact(1 + pickers).zip(&parcel.wholes) {
                placings.push(Self {
                    time: numbers[0],
                    rank: numbers[1 + picker],
                    is_new: is_new == 1,
                });
            }
        }
        placings
    }
}

/// For each true destination: whether it is new, its time, and its rank by each picker. There are
/// about `count` tests, in time order, and the cursor is before them.
pub(crate) fn replay(
    cast: &Cast,
    cursor: &mut Cursor,
    pickers: &[Picker],
    tests: &mut dyn Iterator<Item = Test>,
    count: usize,
    progress: &Progress,
) -> Result<Parcel> {
    let mut parcel = Parcel::default();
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
        let is_given = rivals.is_some();
        let rivals = rivals.unwrap_or_else(|| {
            let mut known = view.known_destinations();
            known.retain(|y| y.is_some_and(|y| act.targets.binary_search(&y).is_err()));
            known
        });
        let truths: Vec<Option<Node>> = asked.into_iter().map(Some).collect();
        let mut ranks: Vec<Vec<f64>> = Vec::new();
        for picker in pickers {
            let others = picker.scores(&view, &rivals);
            let own = picker.scores(&view, &truths).into_iter();
            ranks.push(own.map(|score| middle_rank(score, &others)).collect());
        }
        for (at, &truth) in truths.iter().enumerate() {
            let ways = view.state.ways(view.id(view.source), view.id(truth));
            parcel.wholes.push(ways.is_none().into());
            parcel.doubles.push(act.time);
            let is_listed = is_given || truth.is_some_and(|y| view.knows(y));
            for ranks in &ranks {
                parcel
                    .doubles
                    .push(if is_listed { ranks[at] } else { f64::INFINITY });
            }
        }
    }
    Ok(parcel)
}
