//! GEXF, with time as spells, bounds or Gephi's lists. It reaches the loader as a `timeset` column.

use super::listing::{Link, Listing, MOST_DEFAULTS, NodeFacts};
use crate::error::Result;
use crate::network::{DateOrder, Note, counted};
use crate::read::cells::{dates, timesets};
use crate::read::options::ReadOptions;
use crate::read::table::{Direction, Format, NameSet, Place, Table};
use crate::read::xml::{self, Element};
use crate::sort::Arrange;
use std::ops::ControlFlow;

#[derive(Default)]
struct GexfReader {
    listing: Listing,
    /// Declared attributes as "class id", and their titles.
    attribute_ids: NameSet,
    titles: Vec<String>,
    /// Whether the attributes being declared are the nodes'.
    declares_for_nodes: bool,
    node_defaults: Vec<(String, String)>,
    link_defaults: Vec<(String, String)>,
    timed_attributes: Vec<TimedAttribute>,
    /// When the earliest link starts.
    first_time: Option<f64>,
    nodes: Vec<NodeFacts>,
    link: Link,
    /// When the open link's spells start, and when it does itself.
    spells: Vec<String>,
    /// The open link's weights that each hold from some time, as `[time, weight]`.
    timed_weights: Vec<String>,
    dynamic: bool,
    own_export: bool,
    times_are_dates: bool,
    predicted: usize,
}

/// A value that a node's attribute has from some time on.
struct TimedAttribute {
    node: String,
    title: String,
    value: String,
    start: f64,
}

/// A time as a number, only for putting times in order.
fn moment(time: &str) -> Option<f64> {
    time.parse()
        .ok()
        .or_else(|| Some(dates::parse(time)?.resolve(DateOrder::Ymd)?.nearest))
}

/// When an element starts to exist, if it says anything about time.
fn starts(element: &Element) -> Result<Vec<String>> {
    let owned = |times: Vec<&str>| times.into_iter().map(str::to_owned).collect();
    Ok(
        match (element.get("timestamps"), element.get("intervals")) {
            (Some(list), _) => owned(timesets::times(list, false)?),
            (_, Some(list)) => owned(timesets::times(list, true)?),
            _ => {
                let start = ["start", "startopen", "timestamp"]
                    .into_iter()
                    .find_map(|name| element.get(name));
                owned(
                    start
                        .or(element
                            .get("end")
                            .or(element.get("endopen"))
                            .and(Some(timesets::ALWAYS)))
                        .into_iter()
                        .collect(),
                )
            }
        },
    )
}

impl GexfReader {
    fn title(&self, class: &str, value: &Element) -> String {
        let id = value.get("for").or(value.get("id")).unwrap_or_default();
        self.attribute_ids
            .get_index_of(&format!("{class} {id}"))
            .map_or(id, |known| &self.titles[known])
            .into()
    }

    fn open(&mut self, open: &[Element]) -> Result<()> {
        let [.., owner, parent, element] = open else {
            return Ok(());
        };
        match (&element.name[..], &owner.name[..]) {
            ("edges", _) => {
                self.listing.direction =
                    Direction::named(parent.get("defaultedgetype").or(Some("undirected")))
            }
            ("attribute", _)
                if self.attribute_ids.insert(format!(
                    "{} {}",
                    parent.owned("class"),
                    element.owned("id")
                )) =>
            {
                self.titles.push(element.owned("title"));
                self.declares_for_nodes = parent.get("class") == Some("node");
            }
            ("node", _) => self.nodes.push(NodeFacts {
                label: element
                    .get("label")
                    .filter(|label| !label.trim().is_empty())
                    .map(|label| label.trim().into()),
                ..NodeFacts::with_defaults(&self.node_defaults)
            }),
            ("edge", _) => {
                let own = |name: &str| Some((name.into(), element.get(name)?.into()));
                let mut attributes = self.link_defaults.clone();
                attributes.extend(["weight", "kind", "label"].into_iter().filter_map(own));
                let ends = [element.owned("source"), element.owned("target")];
                self.link = Link {
                    ends,
                    direction: Direction::named(element.get("type")),
                    attributes,
                };
                self.spells.clear();
            }
            ("spell" | "slice", "edge") => self.spells.extend(starts(element)?),
            ("attvalue", "edge")
                if self.title("edge", element).eq_ignore_ascii_case("weight")
                    && !starts(element)?.is_empty() =>
            {
                self.timed_weights.push(format!(
                    "[{}, {}]",
                    starts(element)?[0],
                    element.owned("value")
                ));
            }
            ("attvalue", "edge") => self
                .link
                .attributes
                .push((self.title("edge", element), element.owned("value"))),
            ("attvalue", "node") => {
                let title = self.title("node", element);
                let value = element.owned("value");
                if let Some(start) = starts(element)?.first() {
                    let start = moment(start).unwrap_or(f64::INFINITY);
                    self.timed_attributes.push(TimedAttribute {
                        node: owner.owned("id"),
                        title,
                        value,
                        start,
                    });
                } else if let Some(node) = self.nodes.last_mut() {
                    node.see_side(&title, &value);
                    node.attributes.push((title, value));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, element: &Element) -> Result<()> {
        match &element.name[..] {
            // The only default of our own links says that they are not predicted.
            "default" if self.own_export && !self.declares_for_nodes => {}
            "default" => {
                let defaults = if self.declares_for_nodes {
                    &mut self.node_defaults
                } else {
                    &mut self.link_defaults
                };
                if defaults.len() < MOST_DEFAULTS {
                    defaults.push((
                        self.titles.last().cloned().unwrap_or_default(),
                        element.text.clone(),
                    ));
                }
            }
            "creator" => self.own_export = element.text.trim() == "Linkcast",
            "description" => {
                self.times_are_dates = element.text.trim() == crate::network::DATES_AS_SECONDS
            }
            "node" => self
                .listing
                .node(&element.owned("id"), self.nodes.pop().unwrap_or_default())?,
            "edge"
                if self.own_export
                    && self
                        .link
                        .attributes
                        .iter()
                        .any(|(name, value)| name == "predicted" && value == "true") =>
            {
                self.predicted += 1;
            }
            "edge" => {
                if self.spells.is_empty() {
                    self.spells = starts(element)?;
                }
                if !self.timed_weights.is_empty() {
                    let weights = std::mem::take(&mut self.timed_weights);
                    self.link
                        .attributes
                        .push(("weight".into(), format!("<{}>", weights.join("; "))));
                }
                self.dynamic |= !self.spells.is_empty();
                for start in self
                    .spells
                    .iter()
                    .filter_map(|start| moment(start))
                    .filter(|start| start.is_finite())
                {
                    self.first_time = Some(self.first_time.map_or(start, |first| first.min(start)));
                }
                self.link
                    .attributes
                    .push(("timeset".into(), timesets::spell(&self.spells)));
                self.listing.link(Place::Line(element.line), &self.link)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives each node the values that it has when the first link starts. Later ones would show a time split its future.
    fn settle_timed_attributes(&mut self) {
        let mut timed = std::mem::take(&mut self.timed_attributes);
        timed.arrange_by(|a, b| a.start.total_cmp(&b.start));
        let earliest = timed.first().map(|own| own.start);
        let first_time = self.first_time.or(earliest).unwrap_or_default();
        let mut later = 0;
        for own in timed {
            if own.start <= first_time {
                self.listing.describe(&own.node, own.title, own.value);
            } else {
                later += 1;
            }
        }
        if later > 0 {
            let message = format!(
                "Left out {} of node attributes from after the first link, which a time split must not see.",
                counted(later, "value")
            );
            self.listing
                .notes
                .push(Note::new("changing-attributes", message));
        }
    }
}

pub(super) fn table(text: &str, options: &ReadOptions) -> Result<Table<'static>> {
    let mut reader = GexfReader::default();
    xml::walk(text, &mut |open, opening| {
        if opening {
            reader.open(open)
        } else {
            open.last().map_or(Ok(()), |element| reader.close(element))
        }
        .map(ControlFlow::Continue)
    })?;
    reader.settle_timed_attributes();
    if reader.predicted > 0 {
        let message = format!(
            "Left out {} that Linkcast predicted and nobody observed.",
            counted(reader.predicted, "link")
        );
        reader
            .listing
            .notes
            .push(Note::new("predicted-links", message));
    }
    if !reader.dynamic {
        reader.listing.forget("timeset");
    }
    let mut table = reader.listing.finish(Format::Gexf, options)?;
    table.declared.times_are_dates = reader.times_are_dates;
    Ok(table)
}
