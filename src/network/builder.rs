//! Collects rows in any order and turns them into a [`Dataset`].

use super::names::Names;
use super::nodes::Nodes;
use super::{
    Census, Clock, Dataset, Event, Id, Instant, Kind, LinkType, Log, NEUTRAL, Note, RatingScale,
    Shape, Side, check_event_count, check_node_count, check_type_count, counted,
};
use crate::error::{Result, quoted};
use crate::limits;
use std::slice::ChunksExact;

/// Rows as they were given. Whether a name is one node or two is left until all are known.
#[derive(Default)]
pub(crate) struct Builder {
    names: Names,
    /// Names that were given apart from any link, with their side if that was given too.
    declared: Vec<(Id, Option<Side>)>,
    /// Its ids are places in `names`.
    log: Log,
    /// The log's types are places in this list.
    type_names: indexmap::IndexSet<Box<str>, foldhash::fast::RandomState>,
    /// The positions in the log of the rows whose weight was left empty.
    unrated: Vec<u32>,
}

/// How a name is used on one side.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Presence {
    Absent,
    Linked,
    Declared,
}

impl Builder {
    /// Makes room for about so many rows at once, which spares the copies of growing.
    pub fn expect(&mut self, rows: usize, has_time: bool) {
        /// An estimate from a file's first lines is often a little off.
        const SPARE: usize = 16;
        let rows = (rows + rows / SPARE).min(limits::EVENTS);
        self.log.ends.reserve(rows);
        self.log.times.reserve(if has_time { rows } else { 0 });
    }

    /// Adds a node that need not have links. Without a side, it is where its links put it, or else a source.
    pub fn declare(&mut self, name: &str, side: Option<Side>) -> Result<()> {
        let place = self.names.place(name)?;
        self.declared.push((place, side));
        Ok(())
    }

    /// Adds a row. Either every row has a time or none has; a missing weight counts 1.
    #[inline(always)]
    pub fn event(
        &mut self,
        source: &str,
        target: &str,
        time: Option<Instant>,
        weight: Option<f64>,
        link_type: Option<LinkType>,
    ) -> Result<()> {
        self.admit(1, time.is_some())?;
        let ends = (self.names.place(source)?, self.names.place(target)?);
        self.log.push(Event {
            ends,
            time,
            weight,
            link_type,
        });
        Ok(())
    }

    /// The number by which rows give a type.
    pub fn link_type(&mut self, name: &str) -> Result<LinkType> {
        if let Some(known) = self.type_names.get_index_of(name) {
            return Ok(known as LinkType);
        }
        check_type_count(self.type_names.len() + 1)?;
        Ok(self.type_names.insert_full(name.into()).0 as LinkType)
    }

    /// In the order in which they first came.
    pub fn type_names(&self) -> Vec<&str> {
        self.type_names.iter().map(|name| &**name).collect()
    }

    /// Says that the next row has an empty cell in place of its weight.
    pub fn mark_unrated(&mut self) {
        self.unrated.push(self.log.len() as u32);
    }

    /// Says the same of every row of weight 0.
    pub fn mark_zeros_unrated(&mut self) {
        let zeros = (0..)
            .zip(&self.log.weights)
            .filter(|(_, weight)| **weight == 0.0);
        self.unrated.extend(zeros.map(|(row, _)| row));
        self.unrated.sort_unstable();
    }

    /// The weights that rows gave.
    pub fn given_weights(&self) -> impl Iterator<Item = f64> + Clone {
        let weights = self.log.weights.iter().zip(0..);
        weights
            .filter(|(_, row)| self.unrated.binary_search(row).is_err())
            .map(|(&weight, _)| weight)
    }

    /// Gives each row a type by its weight, in place of any that it had.
    pub fn type_by_weight(&mut self, name_of: &dyn Fn(f64) -> &'static str) -> Result<()> {
        self.type_names.clear();
        self.log.types.clear();
        for row in 0..self.log.len() {
            let link_type =
                self.link_type(name_of(self.log.weights.get(row).copied().unwrap_or(1.0)))?;
            self.log.types.push(link_type);
        }
        Ok(())
    }

    /// Turns the weights into verdicts. A row without one is neutral.
    pub fn judge(&mut self, scale: RatingScale) -> Result<()> {
        if self.log.weights.is_empty() {
            self.unrated = (0..self.log.len() as u32).collect();
        }
        self.log.weights.resize(self.log.len(), 1.0);
        self.type_by_weight(&|rating| scale.verdict(rating))?;
        for row in std::mem::take(&mut self.unrated) {
            self.log.types[row as usize] = self.link_type(NEUTRAL)?;
            self.log.weights[row as usize] = scale.middle;
        }
        Ok(())
    }

    /// Adds rows of whole numbers, given the columns of their ends, their time and their weight.
    pub fn numbered_events(
        &mut self,
        rows: ChunksExact<u64>,
        [source, target]: [usize; 2],
        time: Option<usize>,
        weight: Option<usize>,
    ) -> Result<()> {
        self.admit(rows.len(), time.is_some())?;
        let before = self.log.len();
        for row in rows.clone() {
            let source = self.names.place_of_number(row[source])?;
            let target = self.names.place_of_number(row[target])?;
            self.log.ends.push((source, target));
        }
        let cells = |column: usize| rows.clone().map(move |row| row[column] as i64 as f64);
        if let Some(column) = time {
            self.log.times.extend(cells(column));
        }
        if let Some(column) = weight {
            self.log.weights.resize(before, 1.0);
            self.log.weights.extend(cells(column));
        } else if !self.log.weights.is_empty() {
            self.log.weights.resize(self.log.ends.len(), 1.0);
        }
        Ok(())
    }

    #[inline(always)]
    fn admit(&self, rows: usize, has_time: bool) -> Result<()> {
        if self.log.len() > 0 && has_time == self.log.times.is_empty() {
            fail!(
                InvalidInput,
                "Some links have a time and some have none. Give every link a time, or none."
            );
        }
        check_event_count(self.log.len() + rows)
    }

    pub fn census(&self) -> Census<'_> {
        Census::new(&self.names, &self.log)
    }

    /// All times, once those that are "since ever" (−∞) have become the earliest known.
    pub fn settled_times(&mut self) -> &[f64] {
        let times = &mut self.log.times;
        if times.contains(&f64::NEG_INFINITY) {
            let known = times.iter().copied().filter(|time| time.is_finite());
            let earliest = known.reduce(f64::min).unwrap_or(0.0);
            for time in times.iter_mut() {
                *time = time.max(earliest);
            }
        }
        times
    }

    /// For each name, how it is used as a source and as a target. Without sides, only the first counts.
    fn presences(&self, has_sides: bool) -> Vec<[Presence; 2]> {
        let target = usize::from(has_sides);
        let mut presences = vec![[Presence::Absent; 2]; self.names.len()];
        for &(x, y) in &self.log.ends {
            presences[x as usize][0] = Presence::Linked;
            presences[y as usize][target] = Presence::Linked;
        }
        for &(place, side) in &self.declared {
            let own = &mut presences[place as usize];
            let is_target = side.map_or(own[1] != Presence::Absent, |side| side == Side::Target);
            own[if is_target { target } else { 0 }] = Presence::Declared;
        }
        presences
    }

    pub fn finish(
        mut self,
        mut shape: Shape,
        clock: Clock,
        mut notes: Vec<Note>,
    ) -> Result<Dataset> {
        if self.names.len() == 0 {
            fail!(
                EmptyInput,
                "The input holds no links. Give one link a row, as a source and a target."
            );
        }
        self.log.ends.shrink_to_fit();
        self.log.times.shrink_to_fit();
        shape.has_weights = !self.log.weights.is_empty();
        let type_names = self.type_names.iter().map(|name| &**name);
        let type_names: Vec<&str> = type_names.chain(shape.implied_types()).collect();
        let types = std::mem::take(&mut self.log.types);
        self.log.set_types(types, &type_names);
        let has_sides = shape.sides.is_some();
        if !has_sides {
            let looping = self.log.drop_self_loops();
            if !looping.is_empty() {
                notes.push(Note::new(
                    "self-loops",
                    format!(
                        "Dropped {} linking a node to itself.",
                        counted(looping.len(), "row")
                    ),
                ));
            }
            self.declared
                .extend(looping.into_iter().map(|place| (place, None)));
        }
        notes.extend(look_alikes(self.names.iter()));

        let presences = self.presences(has_sides);
        let (mut by_place, sorted) = self.names.into_sorted();
        let mut names = Vec::with_capacity(sorted.len());
        let mut declared = Vec::with_capacity(sorted.len());
        let mut ids = vec![[0; 2]; sorted.len()];
        let mut sources = 0;
        for side in 0..=usize::from(has_sides) {
            sources = names.len();
            for &place in &sorted {
                let name = &mut by_place[place as usize];
                let presence = presences[place as usize];
                if presence[side] != Presence::Absent {
                    ids[place as usize][side] = names.len() as Id;
                    let is_needed_again = side == 0 && presence[1] != Presence::Absent;
                    names.push(if is_needed_again {
                        name.clone()
                    } else {
                        std::mem::take(name)
                    });
                    declared.push(presence[side] == Presence::Declared);
                }
            }
        }
        check_node_count(names.len())?;
        for ends in &mut self.log.ends {
            let x = ids[ends.0 as usize][0];
            let y = ids[ends.1 as usize][usize::from(has_sides)];
            *ends = if shape.directed || x < y {
                (x, y)
            } else {
                (y, x)
            };
        }

        let nodes = Nodes::new(names, has_sides.then_some(sources), declared);
        let mut dataset = Dataset::new(nodes, self.log, shape, clock);
        let typed_links: usize = dataset.type_counts().iter().sum();
        let graph = dataset.graph();
        let merged = graph.event_count() - graph.links().len().max(typed_links);
        if merged > 0 && !graph.is_temporal() {
            let order = if graph.kind == Kind::Undirected {
                ", in either order"
            } else {
                ""
            };
            notes.push(Note::new(
                "repeated-links",
                format!(
                    "Merged {} naming an earlier pair{order}.",
                    counted(merged, "row")
                ),
            ));
        }
        dataset.notes = notes;
        Ok(dataset)
    }
}

/// A hash that ignores case, spaces and a final full stop.
fn loose_hash(name: &str) -> u64 {
    let mut hash = 0;
    for letter in name.trim_end_matches('.').chars() {
        if !letter.is_whitespace() {
            hash = crate::random::mix(hash ^ u64::from(letter.to_ascii_lowercase()));
        }
    }
    hash
}

/// What a name shares with its likely slips, if it can have any. R writes 100000 as 1e+05.
fn loose_key(name: &str) -> Option<u64> {
    let may_be_round = name.ends_with("000") && !name.starts_with('0');
    let has_letters = name.len() > 2 && name.bytes().any(|byte| byte.is_ascii_alphabetic());
    let is_exponent = has_letters && (name.contains("e+") || name.contains("E+"));
    if is_exponent || may_be_round {
        let whole = if is_exponent {
            name.parse::<f64>()
                .ok()
                .filter(|number| number.fract() == 0.0)
                .map(|number| number as u64)
        } else {
            name.parse().ok()
        };
        if whole.is_some() {
            return whole;
        }
    }
    has_letters.then(|| loose_hash(name))
}

/// Names are exact, so "Ann" and "ann." are two nodes. Where that is likely a slip, this says so.
pub(crate) fn look_alikes<'a>(names: impl Iterator<Item = &'a str>) -> Option<Note> {
    let mut seen: foldhash::HashMap<u64, &str> = Default::default();
    for name in names {
        if let Some(other) = loose_key(name).and_then(|key| seen.insert(key, name)) {
            let message = format!(
                "{} and {} are different nodes. If they are one, spell it one way.",
                quoted(other),
                quoted(name)
            );
            return Some(Note::new("similar-names", message));
        }
    }
    None
}
