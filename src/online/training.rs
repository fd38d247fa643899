//! Trains `next`: replays the events, and sets each true destination against sampled rivals.
//!
//! A rival is drawn with a chance q that is higher for the likely ones. −ln q goes to the learner as
//! an offset, so that it learns the odds among all destinations and not among those drawn.

use super::learned::{MOST_COLUMNS, inputs, row_width};
use super::settings::training::*;
use super::signals::OF_NODE;
use super::{Cursor, EventGroup, NextModel, NodeDirectory, NodeEvent, Scratch, Stream, View};
use crate::error::Result;
use crate::features::Topic;
use crate::learn::ranker::{self, Groups};
use crate::network::{Id, Node};
use crate::progress::Progress;
use crate::random::{Rng, sorted_sample, stream};
use rand::RngExt;
use std::rc::Rc;

/// A group has fewer rows than this on average.
const USUAL_ROWS: usize = 30;
/// The share of training that goes into drawing.
const DRAWING: f64 = 0.3;

/// Which signals may be used.
pub(crate) struct NextSettings {
    pub synchrony: bool,
    pub neighbours: bool,
    pub attributes: bool,
    pub seed: u32,
}

/// The destinations of the latest events.
struct Window<'a> {
    events: &'a [NodeEvent],
    is_mutual: bool,
    end: usize,
    /// By node.
    counts: Vec<u32>,
}

impl Window<'_> {
    fn start(&self) -> usize {
        self.end.saturating_sub(WINDOW)
    }

    fn count(&mut self, position: usize, change: i32) {
        let NodeEvent { source, target, .. } = self.events[position];
        for x in [Some(target), self.is_mutual.then_some(source)]
            .into_iter()
            .flatten()
        {
            self.counts[x as usize] = self.counts[x as usize].wrapping_add_signed(change);
        }
    }

    fn advance(&mut self, time: f64) {
        while self
            .events
            .get(self.end)
            .is_some_and(|event| event.time < time)
        {
            if self.end >= WINDOW {
                self.count(self.start(), -1);
            }
            self.count(self.end, 1);
            self.end += 1;
        }
    }

    fn draw(&self, rng: &mut Rng) -> Node {
        let event = self.events[rng.random_range(self.start() as u32..self.end as u32) as usize];
        if self.is_mutual && rng.random() {
            event.source
        } else {
            event.target
        }
    }

    /// The chance that none of [`BUSY`] draws gives `x`.
    fn miss(&self, x: Node) -> f32 {
        let size = (self.end - self.start()) * (1 + usize::from(self.is_mutual));
        let once = 1.0 - self.counts[x as usize] as f32 / size as f32;
        (0..BUSY).map(|_| once).product()
    }
}

/// Draws the rivals of one source.
struct Rivals<'a> {
    view: &'a View<'a>,
    window: &'a Window<'a>,
}

impl Rivals<'_> {
    /// The chance that a node is drawn for being within two steps.
    fn by_nearness(&self, id: Id) -> f32 {
        let proximity = self.view.proximity(id);
        let recent = &self.view.actor.recent;
        let place = (proximity.met > 0).then(|| recent.iter().position(|partner| partner.id == id));
        let as_recent = place
            .flatten()
            .map_or(0.0, |place| RECENT / (place + 1) as f32);
        (as_recent + NEARBY * proximity.two_steps).min(1.0)
    }

    fn chance(&self, y: Node) -> f32 {
        let view = self.view;
        let id = view.id(Some(y));
        let miss_among = |drawn: usize, all: usize| 1.0 - (drawn as f32 / all as f32).min(1.0);
        let mut miss = (1.0 - self.by_nearness(id)) * self.window.miss(y);
        if view.state.ways(view.id(view.source), id).is_some() {
            miss *= miss_among(PARTNERS, view.actor.partners.len());
        }
        let anyone = (ANYONE as f32 / view.directory.destinations().len() as f32).min(1.0);
        1.0 - miss + miss * anyone
    }

    /// Ascending, without the source and its true destinations.
    fn draw(&self, act: &EventGroup, rng: &mut Rng) -> Vec<Node> {
        let (view, directory) = (self.view, self.view.directory);
        let destinations = directory.destinations();
        let mut rivals = Vec::new();
        for &id in view.nearby() {
            if rng.random::<f32>() < self.by_nearness(id) {
                rivals.push(directory.number(id));
            }
        }
        let partners = &view.actor.partners;
        for place in sorted_sample(rng, partners.len() as u64, PARTNERS) {
            rivals.push(directory.number(partners[place as usize]));
        }
        for _ in 0..BUSY {
            rivals.push(self.window.draw(rng));
        }
        for place in sorted_sample(rng, destinations.len() as u64, ANYONE) {
            rivals.push(destinations.start + place as Node);
        }
        rivals.sort_unstable();
        rivals.dedup();
        rivals.retain(|y| {
            destinations.contains(y) && *y != act.source && act.targets.binary_search(y).is_err()
        });
        rivals
    }
}

impl Groups {
    fn push(&mut self, rivals: &Rivals, columns: &[usize], truth: Node, others: &[Node]) {
        let first = self.offsets.len();
        self.contexts.extend(rivals.view.context());
        let mut row = vec![0.0; self.width];
        for &y in [truth].iter().chain(others) {
            rivals.view.fill(Some(y), columns, &mut row);
            self.push_row(&row, -libm::logf(rivals.chance(y)));
        }
        self.spans.push(first..self.offsets.len());
    }
}

fn draw_groups(
    directory: &NodeDirectory,
    events: Rc<Stream>,
    columns: &[usize],
    rng: &mut Rng,
    progress: &Progress,
) -> Result<Groups> {
    let count = events.events.len();
    let mut groups = Groups {
        context_width: OF_NODE.len(),
        width: row_width(columns.len()),
        ..Groups::default()
    };
    let Some(early) = events.events.get((WARM_UP * count as f64) as usize) else {
        return Ok(groups);
    };
    let mut window = Window {
        events: &events.events,
        is_mutual: events.asks_per_event() > 1,
        end: 0,
        counts: vec![0; directory.graph().nodes],
    };
    let asks = (count * events.asks_per_event()) as f64;
    let values = asks.min(MOST_GROUPS) as usize * USUAL_ROWS * groups.width;
    crate::memory::make_room(values as f64)?;
    groups.rows.reserve_exact(values);
    let mut cursor = Cursor::new(events.clone());
    let mut scratch = Scratch::default();
    let usual_chance = MOST_GROUPS / asks;
    for act in events.acts(events.count_until(early.time)) {
        window.advance(act.time);
        let chance = usual_chance * (usual_chance + 2.0 * window.end as f64 / count as f64);
        let mut truths = act.targets.clone();
        truths.retain(|_| rng.random::<f64>() < chance);
        if truths.is_empty() {
            continue;
        }
        progress.report(window.end, count)?;
        cursor.advance(act.time, directory, &Progress::default())?;
        let view = View::new(
            &cursor.state,
            directory,
            Some(act.source),
            act.time,
            &mut scratch,
        );
        let rivals = Rivals {
            view: &view,
            window: &window,
        };
        for truth in truths {
            let others = rivals.draw(&act, rng);
            if !others.is_empty() {
                groups.push(&rivals, columns, truth, &others);
            }
        }
    }
    Ok(groups)
}

/// The model and its loss in each pass, or `None` with too little history.
pub(crate) fn train(
    directory: &NodeDirectory,
    events: Rc<Stream>,
    settings: &NextSettings,
    progress: &Progress,
) -> Result<Option<(NextModel, Vec<f64>)>> {
    let mut names = Vec::new();
    if let Some(described) = directory
        .graph()
        .attributes
        .as_ref()
        .filter(|_| settings.attributes)
    {
        let columns = described.table.columns().iter().take(MOST_COLUMNS);
        names.extend(columns.map(|column| column.name.clone()));
    }
    let columns: Vec<usize> = (0..names.len()).collect();
    let rng = &mut stream(settings.seed.into(), "next");
    let mut groups = draw_groups(
        directory,
        events,
        &columns,
        rng,
        &progress.between(0.0, DRAWING),
    )?;
    if groups.spans.len() < FEWEST_GROUPS {
        return Ok(None);
    }
    for (place, input) in inputs(&names)[groups.context_width..].iter().enumerate() {
        let is_off = match input.topic {
            Topic::Synchrony => !settings.synchrony,
            Topic::CommonNeighbours => !settings.neighbours,
            _ => false,
        };
        if is_off {
            for row in groups.rows.chunks_exact_mut(groups.width) {
                row[place] = 0;
            }
        }
    }
    let (ranker, losses) = ranker::train(&groups, rng, &progress.between(DRAWING, 1.0))?;
    Ok(Some((
        NextModel {
            columns: names,
            ranker,
        },
        losses,
    )))
}
