//! Cuts time into layers, the unit in which every temporal method measures it.

use super::clock::civil_date;
use super::links::picked;
use super::{Graph, Rows};
use crate::error::Result;

/// In seconds.
const HOUR: f64 = 3600.0;
const DAY: f64 = 24.0 * HOUR;
/// The mean year of the Gregorian calendar.
const YEAR: f64 = 365.2425 * DAY;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layering {
    /// Each distinct time stamp is a layer.
    Stamps,
    /// Layers of this width, from the first stamp.
    Width(f64),
    Hour,
    Day,
    Week,
    Month,
    Year,
}

impl Layering {
    /// A width, or the name of a calendar unit.
    pub fn of_json(value: &serde_json::Value) -> Option<Self> {
        let calendar = Self::CALENDAR.iter().find(|(name, _)| value == name);
        value
            .as_f64()
            .map(Self::Width)
            .or(calendar.map(|&(_, layering)| layering))
    }

    pub const CALENDAR: [(&'static str, Self); 5] = [
        ("hour", Self::Hour),
        ("day", Self::Day),
        ("week", Self::Week),
        ("month", Self::Month),
        ("year", Self::Year),
    ];

    /// How long a layer lasts, in the numbers of a clock. Months and years have their mean length.
    pub fn duration(self, clock: &super::Clock) -> Result<f64> {
        let seconds = match self {
            Self::Width(width) => return Ok(width),
            Self::Hour => HOUR,
            Self::Week => 7.0 * DAY,
            Self::Month => YEAR / 12.0,
            Self::Year => YEAR,
            Self::Day | Self::Stamps => DAY,
        };
        match clock.unit() {
            Some(super::TimeUnit::Year) => Ok(seconds / YEAR),
            Some(unit) => Ok(seconds / unit.seconds(1.0)),
            None => fail!(
                InvalidOption,
                "A calendar period needs to know what the time stamps count. Read the network with timeUnit, or give a number."
            ),
        }
    }

    /// Counts calendar periods from a fixed origin.
    fn period(self, seconds: f64) -> Option<f64> {
        let date = civil_date(seconds)?;
        Some(match self {
            Self::Hour => (seconds / HOUR).floor(),
            // Julian day 0 was a Monday.
            Self::Week => f64::from(date.to_julian_day().div_euclid(7)),
            Self::Month => f64::from(date.year() * 12 + date.month() as i32),
            Self::Year => f64::from(date.year()),
            _ => f64::from(date.to_julian_day()),
        })
    }
}

/// The layers that hold events. They are addressed by position, so empty layers cost nothing.
pub(crate) struct Layers {
    /// Each layer's number, counted from 1 with the empty layers included.
    pub numbers: Vec<f64>,
    /// Each layer's first stamp.
    pub starts: Vec<f64>,
    /// For each of the graph's stamps, the position of its layer. `None` if each has its own.
    by_stamp: Option<Vec<u32>>,
}

/// The first stamp and the last.
fn span(graph: &Graph) -> (f64, f64) {
    match graph.stamps() {
        [] => (0.0, 0.0),
        stamps => (stamps[0], stamps[stamps.len() - 1]),
    }
}

fn whole_widths(duration: f64, width: f64) -> f64 {
    /// Keeps 0.3 / 0.1, which is 2.9999999999999996, in the layer that people expect.
    const NUDGE: f64 = 1.0 + 1e-14;
    (duration / width * NUDGE).floor()
}

impl Layers {
    /// `offset(position, time)` counts the layers before that of one of the graph's stamps.
    fn by_offsets(graph: &Graph, offset: &dyn Fn(usize, f64) -> f64) -> Self {
        let mut numbers = Vec::new();
        let mut starts = Vec::new();
        let mut by_stamp = Vec::with_capacity(graph.stamps().len());
        let stamps = graph.stamps();
        while let Some(&start) = stamps.get(by_stamp.len()) {
            // Offsets never fall, so a long layer is crossed in strides.
            let mut last = by_stamp.len();
            let own = offset(last, start);
            let is_inside = |at: usize| stamps.get(at).is_some_and(|&time| offset(at, time) == own);
            while is_inside(last + 1) {
                let mut stride = 1;
                while is_inside(last + 2 * stride) {
                    stride *= 2;
                }
                last += stride;
            }
            by_stamp.resize(last + 1, starts.len() as u32);
            numbers.push(own + 1.0);
            starts.push(start);
        }
        Self {
            numbers,
            starts,
            by_stamp: Some(by_stamp),
        }
    }

    /// A layer for each time stamp.
    pub fn of_stamps(graph: &Graph) -> Self {
        let count = graph.stamps().len() as u32;
        Self {
            numbers: (1..count + 1).map(f64::from).collect(),
            starts: graph.stamps().to_vec(),
            by_stamp: None,
        }
    }

    /// `count` layers of equal width between the first stamp and the last.
    pub fn equal(graph: &Graph, count: usize) -> Self {
        let (first, last) = span(graph);
        let width = (last - first) / count as f64;
        // `max` also turns the 0 / 0 of a single stamp into 0.
        Self::by_offsets(graph, &|_, time| {
            whole_widths(time - first, width)
                .max(0.0)
                .min(count as f64 - 1.0)
        })
    }

    fn of_calendar(graph: &Graph, layering: Layering) -> Result<Self> {
        let Some(unit) = graph.clock.unit() else {
            fail!(
                InvalidOption,
                "Calendar layers need to know what the time stamps count. \
                 Read the network with timeUnit, or give layer a number."
            );
        };
        let mut periods = Vec::new();
        for &time in graph.stamps() {
            let Some(period) = layering.period(unit.seconds(time)) else {
                fail!(
                    InvalidOption,
                    "Time {time} is beyond the calendar. Check timeUnit, or give layer a number."
                );
            };
            periods.push(period);
        }
        Ok(Self::by_offsets(graph, &|position, _| {
            periods[position] - periods[0]
        }))
    }

    pub fn new(graph: &Graph, layering: Layering) -> Result<Self> {
        let (first, last) = span(graph);
        match layering {
            Layering::Stamps => Ok(Self::of_stamps(graph)),
            Layering::Width(width) if whole_widths(last - first, width).is_finite() => {
                Ok(Self::by_offsets(graph, &|_, time| {
                    whole_widths(time - first, width)
                }))
            }
            Layering::Width(_) => fail!(
                InvalidOption,
                "The layer width is too small for these times. Give layer a larger number."
            ),
            _ => Self::of_calendar(graph, layering),
        }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The position of the layer that holds a stamp, given by its place.
    #[inline]
    pub fn position(&self, stamp: u32) -> usize {
        let by_stamp = self.by_stamp.as_ref();
        by_stamp.map_or(stamp, |positions| positions[stamp as usize]) as usize
    }

    /// Each link's distinct layers by position, ascending. Direction is ignored: of two opposite
    /// links in one layer only the first has it.
    #[inline(never)]
    pub fn of_links(&self, graph: &Graph) -> Rows<u32> {
        let mut by_event = match &self.by_stamp {
            Some(positions) => picked(positions, graph.stamp_places()),
            None => graph.stamp_places().to_vec(),
        };
        let mut starts = vec![0u32; graph.links().len() + 1];
        // What is kept moves up to the front of `by_event`.
        let mut kept = 0;
        for (link, &(x, y)) in graph.links().iter().enumerate() {
            let opposite = if x > y {
                graph.link_index((y, x))
            } else {
                None
            };
            let taken = opposite.map_or(0..0, |other| {
                starts[other] as usize..starts[other + 1] as usize
            });
            let mut last = u32::MAX;
            for event in graph.events(link) {
                let layer = by_event[event];
                let is_taken =
                    !taken.is_empty() && by_event[taken.clone()].binary_search(&layer).is_ok();
                by_event[kept] = layer;
                kept += usize::from(layer != last && !is_taken);
                last = layer;
            }
            starts[link + 1] = kept as u32;
        }
        by_event.truncate(kept);
        by_event.shrink_to_fit();
        Rows::of_parts(starts, by_event)
    }
}

#[test]
fn empty_layers_are_counted_but_not_kept() {
    // The times are 0, 1 and 2.
    let graph = Graph::of(&[(0, 1), (0, 1), (1, 2)]);
    let narrow = Layers::new(&graph, Layering::Width(0.5)).unwrap();
    assert_eq!(narrow.numbers, [1.0, 3.0, 5.0]);
    assert_eq!(narrow.position(2), 2);

    let wide = Layers::new(&graph, Layering::Width(2.0)).unwrap();
    assert_eq!(wide.of_links(&graph)[0], [0]);
    assert_eq!(wide.of_links(&graph)[1], [1]);
}
