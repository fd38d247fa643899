//! `add`, `remove` and `save`.

use super::{Name, Network, Summary, Time};
use crate::error::{Result, quoted};
use crate::network::{
    Clock, Dataset, EventFilter, Instant, LinkType, Log, PURCHASE, RETURN, Side, TimeUnit,
    check_event_count, check_node_count,
};
use crate::online::Cursor;

use crate::read;
use crate::read::options::{Goal, Liked, ReadOptions, Zeros};
use crate::sort::Arrange;
use serde::Deserialize;
use serde_json::Value;

/// What `remove` takes away.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Removal {
    /// Tuples or records, as for `add`. One with a time or a type takes only the pair's events that have
    /// those, and any other takes them all. What the network lacks is ignored.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Link[]"))]
    pub links: Vec<Value>,
    /// Each goes with all its links.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Names"))]
    pub nodes: Vec<Name>,
    /// In a bipartite network, the side of `nodes`. Default: the source side if it has the name.
    pub side: Option<Side>,
}

/// A link to remove, or only some of its events.
struct RemovedLink {
    source: Name,
    target: Name,
    time: Option<Instant>,
    link_type: Option<LinkType>,
}

impl RemovedLink {
    fn of(link: &Value, dataset: &Dataset) -> Result<Self> {
        let known = dataset
            .shape
            .columns
            .as_ref()
            .filter(|known| known.tuple_width.is_none());
        // A record's fields are called as the network's columns were, or as those of results are.
        let own = known.filter(|known| {
            link.get(&known.source)
                .and(link.get(&known.target))
                .is_some()
        });
        let [source, target, time] = match (link, own) {
            (Value::Array(_), _) => [0, 1, 2].map(|place| &link[place]),
            (_, Some(own)) if link.get("score").is_none() => {
                let time = own.time.as_ref().and_then(|name| link.get(name));
                [
                    &link[&own.source],
                    &link[&own.target],
                    time.unwrap_or(&link["time"]),
                ]
            }
            _ => ["source", "target", "time"].map(|field| &link[field]),
        };
        let invalid = |cause: String| {
            error!(
                InvalidOption,
                "Option links takes pairs, or records with a source and a target: {cause}."
            )
        };
        let named_type = own
            .and_then(|own| link.get(own.link_type.as_ref()?))
            .or(link.get("type"));
        let link_type =
            match named_type.filter(|name| !name.is_null() && !dataset.types().is_empty()) {
                Some(name) => {
                    let Name(name) = Name::try_from(name.clone()).map_err(invalid)?;
                    // A type stays listed when its last link goes, so removing a link twice is no error.
                    Some(
                        dataset
                            .types()
                            .get(&name)
                            .map_or_else(|| dataset.find_type(&name), Ok)?,
                    )
                }
                None => None,
            };
        let clock = &dataset.last_graph().clock;
        let time = match time {
            Value::Null => None,
            _ if matches!(clock, Clock::None { .. }) => None,
            time => Some(Time::try_from(time.clone()).map_err(invalid)?),
        };
        Ok(Self {
            link_type,
            source: Name::try_from(source.clone()).map_err(invalid)?,
            target: Name::try_from(target.clone()).map_err(invalid)?,
            time: time
                .map(|Time(text)| read::time_like("A link's time", &text, clock))
                .transpose()?,
        })
    }
}

/// What turns the times of added links into those of the network.
fn time_converter(own: &Clock, added: &Dataset) -> Result<impl Fn(Instant) -> Instant + use<>> {
    let given = &added.last_graph().clock;
    let evident = added.stamps().1.and_then(|(first, last)| {
        read::evident_unit(first, last, first.fract() == 0.0 && last.fract() == 0.0)
    });
    let is_epoch = |unit: &TimeUnit| {
        !matches!(
            unit,
            TimeUnit::Year | TimeUnit::Day | TimeUnit::Hour | TimeUnit::Minute
        )
    };
    let (from, to) = match (own, given) {
        _ if added.size().events == 0 => (None, None),
        (Clock::None { .. }, Clock::None { .. }) => (None, None),
        (Clock::None { .. }, _) => fail!(
            InvalidInput,
            "The links have times, and the network has none. Leave them out; a weight goes fourth, as in [source, target, null, weight]."
        ),
        (_, Clock::None { .. }) => fail!(
            InvalidInput,
            "The network has times, and the links have none. Give each one, as in [source, target, time]."
        ),
        (Clock::Dates { .. }, Clock::Numbers { unit }) => (*unit, Some(TimeUnit::Second)),
        (
            Clock::Numbers {
                unit: None | Some(TimeUnit::Year),
            },
            Clock::Dates { .. },
        ) => {
            fail!(
                InvalidInput,
                "The links have dates, and the network's times are plain numbers. Give numbers like its own."
            )
        }
        (Clock::Numbers { unit }, Clock::Dates { .. }) => (Some(TimeUnit::Second), *unit),
        (Clock::Numbers { unit: Some(unit) }, _)
            if is_epoch(unit)
                && evident.is_some_and(|other| is_epoch(&other) && other != *unit) =>
        {
            let name = format!("{unit:?}").to_lowercase();
            fail!(
                InvalidInput,
                "The network's times are {name}s since 1970, and the links' seem to be in another unit. Convert them, or give dates."
            )
        }
        _ => (None, None),
    };
    Ok(move |time: Instant| match from.zip(to) {
        Some((from, to)) if from != to => (from.seconds(time.nearest) * to.per_second()).into(),
        _ => time,
    })
}

/// The type that each added event has in the network, which is made to list any new ones. Empty
/// if the network has no types.
fn types_of_added(dataset: &mut Dataset, added: &Log) -> Result<Vec<LinkType>> {
    if dataset.types().is_empty() {
        return Ok(Vec::new());
    }
    let only = match dataset.types_in_use()[..] {
        [only] => Some(dataset.types().name(only).to_owned()),
        _ => None,
    };
    let usual = dataset.shape.goal.clone().or(only);
    let has_returns = usual.as_deref() == Some(PURCHASE) && dataset.shape.has_weights;
    let mut names = Vec::with_capacity(added.len());
    for event in (0..added.len()).map(|position| added.event(position)) {
        names.push(match (event.link_type, &usual) {
            (Some(own), _) => added.type_names.name(own),
            (None, _) if has_returns && event.weight.is_some_and(|weight| weight < 0.0) => RETURN,
            (None, Some(usual)) => usual,
            (None, None) => fail!(InvalidInput, "The network has types of link, and the added links have none. Give each as {{ source, type, target }}."),
        });
    }
    let mut distinct = names.clone();
    distinct.arrange_by(Ord::cmp);
    distinct.dedup();
    if dataset.shape.ratings.is_some()
        && let Some(other) = distinct
            .iter()
            .find(|name| dataset.types().get(name).is_none())
    {
        fail!(
            InvalidInput,
            "The network's types come from ratings, and {} is none of them. Give each link a rating.",
            quoted(other)
        );
    }
    dataset.list_types(&distinct)?;
    Ok(names
        .iter()
        .filter_map(|name| dataset.types().get(name))
        .collect())
}

impl Network {
    /// Drops what was computed from the network as it was, and hands the network to `change`.
    pub(super) fn change(&mut self, change: impl FnOnce(&mut Dataset)) -> Summary {
        self.whole.take();
        self.last_trial.take();
        // A type's events can change with those of another, as when a rating replaces an earlier one.
        let cursor = self
            .cursor
            .take()
            .filter(|_| self.cursor_type.get().is_none());
        self.cursor.replace(cursor.and_then(Cursor::detached));
        let dataset = self.dataset.get_mut();
        let before = dataset.size();
        change(dataset);
        dataset.finish_changes();
        let after = dataset.size();
        let nodes = (before.sources + before.targets).abs_diff(after.sources + after.targets);
        self.models
            .count_changes(before.events.abs_diff(after.events).max(nodes));
        self.summary()
    }

    /// Reads links by themselves, as a network of this one's kind.
    fn read_like(&self, json: &str, options: &ReadOptions) -> Result<Dataset> {
        let dataset = self.dataset.borrow();
        let mut options = ReadOptions {
            directed: Some(dataset.shape.directed),
            // What the rows mean was settled when the network was read.
            types: dataset.types().is_empty().then_some(false),
            goal: Some(Goal::None),
            liked: (!dataset.types().is_empty()).then_some(Liked::No),
            returns: false,
            bipartite: Some(dataset.shape.sides.is_some()),
            ..options.clone()
        };
        options.missing.get_or_insert_default();
        options.zeros.get_or_insert(Zeros::Keep);
        match dataset.last_graph().clock {
            Clock::Dates { order } => options.date_order = options.date_order.or(order),
            Clock::Numbers { unit } => options.time_unit = unit.or(Some(TimeUnit::Second)),
            Clock::None { .. } => {}
        }
        read::read_added(json, &options, &dataset.shape)
    }

    /// Adds links, given as for [`Self::from_links`], wholly or not at all.
    ///
    /// ```
    /// let mut network = linkcast::Network::read(b"ann bob", &Default::default())?;
    /// assert_eq!(network.add(r#"[["bob", "cy"]]"#, &Default::default())?.nodes, 3);
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn add(&mut self, links: &str, options: &ReadOptions) -> Result<Summary> {
        if links.trim() == "[]" {
            return Ok(self.summary());
        }
        if !options.attributes.is_empty() {
            fail!(
                InvalidOption,
                "add takes links alone. For attributes, use addNodes."
            );
        }
        let mut added = self.read_like(links, options)?;
        let dataset = self.dataset.get_mut();
        let convert = time_converter(&dataset.last_graph().clock, &added)?;
        let (log, nodes) = added.log();
        let labels = &nodes.labels;
        let numbers = 0..labels.ids().len() as u32;
        let newcomers = numbers
            .clone()
            .filter(|&x| dataset.find(labels.name(x), labels.side(x)).is_none())
            .count();
        check_node_count(dataset.size().sources + dataset.size().targets + newcomers)?;
        check_event_count(dataset.size().events + log.len())?;

        let types = types_of_added(dataset, log)?;

        // A network that was just read has each node's number as its id.
        let mut cursor = self
            .cursor
            .take()
            .and_then(Cursor::detached)
            .filter(|_| types.is_empty());
        let summary = self.change(|dataset| {
            for x in numbers.filter(|&x| nodes.is_declared(x)) {
                dataset.declare(labels.name(x), labels.side(x));
            }
            for position in 0..log.len() {
                let event = log.event(position);
                let (source, target) = (labels.name(event.ends.0), labels.name(event.ends.1));
                let time = event.time.map(&convert);
                let ids = dataset.add(
                    source,
                    target,
                    time,
                    event.weight,
                    types.get(position).copied(),
                );
                // A late event, or times that a float cannot hold, make the state start afresh.
                let time = time.map_or(0.0, |time| time.nearest);
                cursor.take_if(|cursor| {
                    cursor.state.last_time() > Some(time) || dataset.has_fine_times()
                });
                if let Some(Cursor { state, .. }) = &mut cursor {
                    state.record(ids.0, ids.1, time, &|id| {
                        if id == ids.0 { source } else { target }
                    });
                }
            }
        });
        self.cursor.replace(cursor);
        Ok(summary)
    }

    /// Removes links and nodes, wholly or not at all. A node that was known only from its links
    /// goes with the last of them.
    ///
    /// ```
    /// let mut network = linkcast::Network::read(b"ann bob\nbob cy", &Default::default())?;
    /// network.remove(&linkcast::options(r#"{ "nodes": ["ann"] }"#)?)?;
    /// assert_eq!(network.nodes(), ["bob", "cy"]);
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn remove(&mut self, removal: &Removal) -> Result<Summary> {
        let dataset = self.dataset.get_mut();
        let sides = removal
            .side
            .map_or(vec![Side::Source, Side::Target], |side| vec![side]);
        let mut nodes = Vec::new();
        for Name(name) in &removal.nodes {
            let Some(&side) = sides
                .iter()
                .find(|&&side| dataset.find(name, side).is_some())
            else {
                fail!(
                    UnknownNode,
                    "The network has no node {}, so nothing was removed. Names must match exactly; nodes() lists them.",
                    quoted(name)
                );
            };
            nodes.push((name.as_str(), side));
        }
        let links = removal
            .links
            .iter()
            .map(|link| RemovedLink::of(link, dataset));
        let links = links.collect::<Result<Vec<_>>>()?;
        self.cursor.take();
        Ok(self.change(|dataset| {
            let mut events = Vec::new();
            for link in &links {
                let (source, target) = (&link.source.0[..], &link.target.0[..]);
                match (link.time, link.link_type) {
                    (None, None) => dataset.remove_link(source, target),
                    (time, link_type) => {
                        events.push((source, target, EventFilter { time, link_type }))
                    }
                }
            }
            dataset.remove_events(&events);
            dataset.forget(&nodes);
            for (name, side) in nodes {
                dataset.remove_node(name, side);
            }
            dataset.drop_idle_weights();
            // These quote the file, and so might keep the name of a node that has gone.
            dataset
                .notes
                .retain(|note| !matches!(&note.code[..], "similar-names" | "skipped-rows"));
        }))
    }

    /// The network as bytes that [`Self::read`] opens.
    ///
    /// ```
    /// let bytes = linkcast::Network::read(b"ann bob", &Default::default())?.save()?;
    /// assert_eq!(linkcast::Network::read(&bytes, &Default::default())?.nodes(), ["ann", "bob"]);
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn save(&self) -> Result<Vec<u8>> {
        crate::store::save(&mut self.dataset.borrow_mut())
    }
}
