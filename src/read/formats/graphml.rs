//! GraphML.

use super::listing::{Link, Listing, MOST_DEFAULTS, NodeFacts};
use crate::error::Result;
use crate::read::options::ReadOptions;
use crate::read::table::{Direction, Format, NameSet, Place, Table};
use crate::read::xml::{self, Element};
use std::ops::ControlFlow;

#[derive(Default)]
struct GraphmlReader {
    listing: Listing,
    key_ids: NameSet,
    /// Each key's attribute name.
    key_names: Vec<String>,
    link_defaults: Vec<(String, String)>,
    node_defaults: Vec<(String, String)>,
    /// Nodes can hold graphs, so several may be open.
    nodes: Vec<NodeFacts>,
    link: Link,
    graphs: usize,
}

fn attribute_name(key: &Element) -> String {
    key.get("attr.name")
        .or(key.get("id"))
        .unwrap_or_default()
        .into()
}

impl GraphmlReader {
    fn open(&mut self, element: &Element, parent: &Element) -> Result<()> {
        match &element.name[..] {
            "key" if self.key_ids.insert(element.owned("id")) => {
                self.key_names.push(attribute_name(element))
            }
            "graph" if parent.name == "graphml" => {
                self.graphs += 1;
                if self.graphs > 1 {
                    fail!(
                        InvalidInput,
                        "The file holds more than one graph. Save the one you want by itself."
                    );
                }
                self.listing.direction = Direction::named(element.get("edgedefault"));
            }
            "node" => self
                .nodes
                .push(NodeFacts::with_defaults(&self.node_defaults)),
            "edge" => {
                let ends = [element.owned("source"), element.owned("target")];
                self.link = Link {
                    ends,
                    direction: Direction::named(element.get("directed")),
                    attributes: self.link_defaults.clone(),
                };
            }
            "hyperedge" => fail!(
                InvalidInput,
                "A hyperedge joins more than two nodes. Save the network with plain edges."
            ),
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, element: &Element, parent: &Element) -> Result<()> {
        let key = || {
            let key = element.owned("key");
            self.key_ids
                .get_index_of(&key)
                .map_or(key, |known| self.key_names[known].clone())
        };
        match (&element.name[..], &parent.name[..], self.nodes.last_mut()) {
            ("default", "key", _) => {
                let owner = parent.get("for").unwrap_or("all");
                for (kind, defaults) in [
                    ("edge", &mut self.link_defaults),
                    ("node", &mut self.node_defaults),
                ] {
                    if (owner == kind || owner == "all") && defaults.len() < MOST_DEFAULTS {
                        defaults.push((attribute_name(parent), element.text.clone()));
                    }
                }
            }
            ("data", "edge", _) => self.link.attributes.push((key(), element.text.clone())),
            ("data", "node", Some(node)) => node.see(&key(), &element.text),
            // yEd keeps the label inside its drawing instructions.
            ("NodeLabel", _, Some(node)) => node.see("label", &element.text),
            ("node", ..) => self
                .listing
                .node(&element.owned("id"), self.nodes.pop().unwrap_or_default())?,
            ("edge", ..) => self.listing.link(Place::Line(element.line), &self.link)?,
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn table(text: &str, options: &ReadOptions) -> Result<Table<'static>> {
    let mut reader = GraphmlReader::default();
    xml::walk(text, &mut |open, opening| {
        match open {
            [.., parent, element] if opening => reader.open(element, parent)?,
            [.., parent, element] => reader.close(element, parent)?,
            _ => {}
        }
        Ok(ControlFlow::Continue(()))
    })?;
    reader.listing.finish(Format::Graphml, options)
}
