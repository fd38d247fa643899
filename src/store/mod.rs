//! Saved networks. `docs/formats.md` describes the bytes.
//!
//! The structs here are the format, and are kept apart from the live ones so that those can change.

mod attributes;
mod meaning;

use crate::error::{Error, Result};
use crate::network::{
    Attribute, Clock, Dataset, DateOrder, Event, Log, Note, Parts, Shape, TimeUnit,
};
use attributes::SavedAttributes;
use meaning::SavedMeaning;
use serde::{Deserialize, Serialize};
use std::mem::take;

/// No text starts so, and a transfer that rewrites line ends or drops the eighth bit spoils it.
const MAGIC: &[u8; 12] = b"\x89Linkcast\r\n\0";
const VERSION: u32 = 2;

/// The numbers that stand for units and date orders are their places here.
const UNITS: [TimeUnit; 8] = [
    TimeUnit::Nanosecond,
    TimeUnit::Microsecond,
    TimeUnit::Millisecond,
    TimeUnit::Second,
    TimeUnit::Minute,
    TimeUnit::Hour,
    TimeUnit::Day,
    TimeUnit::Year,
];
const ORDERS: [DateOrder; 3] = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd];

#[derive(Serialize, Deserialize)]
enum SavedClock {
    None { hint: String },
    Numbers { unit: Option<u8> },
    Dates { order: Option<u8> },
}

/// All of version 1, and the start of version 2.
#[derive(Serialize, Deserialize)]
struct Saved {
    directed: bool,
    /// The sides' names, and how many nodes the source side has.
    sides: Option<(String, String, u32)>,
    clock: SavedClock,
    names: Vec<String>,
    declared: Vec<bool>,
    ends: Vec<(u32, u32)>,
    times: Vec<f64>,
    remainders: Vec<f32>,
    weights: Vec<f64>,
    notes: Vec<(String, String)>,
    attributes: SavedAttributes,
}

impl SavedClock {
    fn of(clock: &Clock) -> Self {
        fn place<T: PartialEq>(all: &[T], one: Option<T>) -> Option<u8> {
            all.iter()
                .position(|known| Some(known) == one.as_ref())
                .map(|place| place as u8)
        }
        match clock {
            Clock::None { hint } => Self::None { hint: hint.clone() },
            Clock::Numbers { unit } => Self::Numbers {
                unit: place(&UNITS, *unit),
            },
            Clock::Dates { order } => Self::Dates {
                order: place(&ORDERS, *order),
            },
        }
    }

    fn restore(self) -> Clock {
        match self {
            Self::None { hint } => Clock::None { hint },
            Self::Numbers { unit } => Clock::Numbers {
                unit: unit.and_then(|place| UNITS.get(usize::from(place)).copied()),
            },
            Self::Dates { order } => Clock::Dates {
                order: order.and_then(|place| ORDERS.get(usize::from(place)).copied()),
            },
        }
    }
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

fn damaged() -> Error {
    error!(
        InvalidInput,
        "The saved network is damaged or cut short. Copy it again as bytes, not as text, or save it again."
    )
}

/// The bytes are the same for the same network, however it came about.
pub(crate) fn save(dataset: &mut Dataset) -> Result<Vec<u8>> {
    /// The columns, their copy for sorting, and the bytes.
    const BYTES_PER_EVENT: f64 = 80.0;
    /// A number of a vector, in the copy and in the growing bytes.
    const BYTES_PER_NUMBER: f64 = 16.0;
    let numbers =
        |column: &Attribute| column.data.len() as f64 * column.width().unwrap_or(1) as f64;
    let numbers: f64 = dataset.attributes().columns().iter().map(numbers).sum();
    crate::memory::make_room(
        BYTES_PER_EVENT * dataset.size().events as f64 + BYTES_PER_NUMBER * numbers,
    )?;
    let sources = dataset.size().sources as u32;
    let labels = dataset.nodes().labels.clone();
    let mut saved = Saved {
        attributes: SavedAttributes::of(dataset.attributes(), &labels),
        directed: dataset.shape.directed,
        sides: dataset
            .shape
            .sides
            .clone()
            .map(|[source, target]| (source, target, sources)),
        clock: SavedClock::of(&dataset.last_graph().clock),
        notes: dataset
            .notes
            .iter()
            .map(|note| (note.code.clone(), note.message.clone()))
            .collect(),
        names: Vec::new(),
        declared: Vec::new(),
        ends: Vec::new(),
        times: Vec::new(),
        remainders: Vec::new(),
        weights: Vec::new(),
    };
    let shape = dataset.shape.clone();
    let display_names = SavedAttributes::of(dataset.display_names(), &labels);
    let (log, nodes) = dataset.log();
    for (x, &id) in (0..).zip(nodes.labels.ids()) {
        saved.names.push(nodes.labels.name(x).into());
        saved.declared.push(nodes.is_declared(id));
    }
    let number = |id| nodes.number(id).unwrap_or_default();
    for position in 0..log.len() {
        let Event {
            ends, time, weight, ..
        } = log.event(position);
        saved.ends.push((number(ends.0), number(ends.1)));
        saved.times.extend(time.map(|time| time.nearest));
        saved.remainders.extend(
            time.filter(|_| log.has_remainders())
                .map(|time| time.remainder),
        );
        saved.weights.extend(weight);
    }
    let start = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    let mut bytes = postcard::to_extend(
        &(saved, SavedMeaning::of(&shape, log), display_names),
        start,
    )
    .map_err(|_| error!(LimitExceeded, "The network is too large to save."))?;
    bytes.extend(checksum(&bytes));
    crate::limits::check_size(bytes.len())?;
    Ok(bytes)
}

/// Whether bytes are a saved network, or the start of one.
pub(crate) fn is_saved(bytes: &[u8]) -> bool {
    /// Enough of the mark to know it, even if what follows was rewritten.
    const TELLING: usize = 4;
    bytes.starts_with(&MAGIC[..TELLING])
}

impl Saved {
    fn take_log(&mut self) -> Option<Log> {
        let count = self.ends.len();
        let time_count = if matches!(self.clock, SavedClock::None { .. }) {
            0
        } else {
            count
        };
        let is_number = |value: &f64| value.abs() <= crate::limits::NUMBER;
        let is_sound = self.times.len() == time_count
            && [0, time_count].contains(&self.remainders.len())
            && [0, count].contains(&self.weights.len())
            && self.times.iter().chain(&self.weights).all(is_number)
            && self
                .remainders
                .iter()
                .all(|remainder| remainder.is_finite());
        is_sound.then(|| {
            Log::of_columns(
                take(&mut self.ends),
                take(&mut self.times),
                take(&mut self.remainders),
                take(&mut self.weights),
            )
        })
    }
}

pub(crate) fn open(bytes: &[u8]) -> Result<Dataset> {
    /// An empty name takes one byte in the file, and this many in memory.
    const MOST_GROWTH: f64 = 12.0;
    let (content, sum) = bytes.split_last_chunk::<4>().ok_or_else(damaged)?;
    let (version, body) = content
        .strip_prefix(MAGIC)
        .and_then(<[u8]>::split_first_chunk::<4>)
        .ok_or_else(damaged)?;
    let version = u32::from_le_bytes(*version);
    if version > VERSION {
        fail!(
            InvalidInput,
            "The saved network has format version {version}, and this Linkcast reads up to {VERSION}. Update Linkcast or, if the file is damaged, save it again."
        );
    }
    if version == 0 || checksum(content) != *sum {
        return Err(damaged());
    }
    crate::memory::make_room((MOST_GROWTH * bytes.len() as f64).min(crate::limits::MEMORY))?;
    let (mut saved, rest) = postcard::take_from_bytes::<Saved>(body).map_err(|_| damaged())?;
    let ((meaning, display_names), rest) = match version {
        1 => (
            (
                SavedMeaning::of_version_1(!saved.weights.is_empty()),
                SavedAttributes::default(),
            ),
            rest,
        ),
        _ => postcard::take_from_bytes(rest).map_err(|_| damaged())?,
    };
    if !rest.is_empty() {
        return Err(damaged());
    }
    let mut log = saved.take_log().ok_or_else(damaged)?;
    let shape = meaning.restore(&mut log).ok_or_else(damaged)?;
    let parts = Parts {
        names: saved.names.into_iter().map(Into::into).collect(),
        sources: saved.sides.as_ref().map(|sides| sides.2 as usize),
        declared: saved.declared,
        shape: Shape {
            directed: saved.directed,
            sides: saved.sides.map(|(source, target, _)| [source, target]),
            ..shape
        },
        clock: saved.clock.restore(),
        log,
    };
    let mut dataset = parts.assemble()?.ok_or_else(damaged)?;
    let attributes = saved.attributes.restore(&dataset.nodes().labels);
    dataset.describe(attributes.ok_or_else(damaged)?);
    let display_names = display_names
        .restore(&dataset.nodes().labels)
        .filter(|table| table.columns().len() <= 1);
    dataset.label(display_names.ok_or_else(damaged)?);
    dataset.notes = saved
        .notes
        .into_iter()
        .map(|(code, message)| Note { code, message })
        .collect();
    Ok(dataset)
}
