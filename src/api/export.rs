//! The network as data and as GEXF.

use super::{Name, Network, Subgraph};
use crate::error::Result;
use crate::network::{Clock, DATES_AS_SECONDS, Kind, Node};
use quick_xml::escape::escape;
use serde::Deserialize;
use std::fmt::Write;

/// A pair with its score, as `predict` returns it.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ScoredPair {
    pub source: Name,
    pub target: Name,
    pub score: f64,
}

/// Options of `toGexf`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GexfOptions {
    /// Pairs to add as edges marked `predicted`.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly ScoredPair[]"))]
    pub predictions: Vec<ScoredPair>,
}

/// Options of `subgraph`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NeighbourhoodOptions {
    /// Keep only these pairs' ends and the nodes nearest to them, in that order. Default: all nodes.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Pair[]"))]
    pub around: Vec<(Name, Name)>,
    /// Keep only this many nodes.
    pub limit: Option<usize>,
}

/// Text for an XML attribute. XML has no way to write most control characters.
fn attribute(text: &str) -> String {
    let allowed =
        |c: char| c >= ' ' && !matches!(c, '\u{fffe}' | '\u{ffff}') || "\t\n\r".contains(c);
    let text: String = text
        .chars()
        .map(|c| if allowed(c) { c } else { '\u{fffd}' })
        .collect();
    escape(text)
        .replace('\t', "&#9;")
        .replace('\n', "&#10;")
        .replace('\r', "&#13;")
}

impl Network {
    /// The whole network, or the part around some pairs, as nodes and links.
    pub fn subgraph(&self, options: &NeighbourhoodOptions) -> Result<Subgraph<'_>> {
        let graph = self.graph();
        if options.around.is_empty() {
            return self.induced(&graph.all_nodes().collect::<Vec<_>>(), options.limit);
        }
        let mut listed = vec![false; graph.nodes];
        let mut unlisted = |x: &Node| !std::mem::replace(&mut listed[*x as usize], true);
        let mut nodes: Vec<Node> = self
            .find_pairs(&options.around)?
            .into_iter()
            .flat_map(<[Node; 2]>::from)
            .filter(&mut unlisted)
            .collect();
        // Neighbours shared by many of the ends come first, as they show why the pairs are close.
        let mut shared = vec![0u32; graph.nodes];
        nodes
            .iter()
            .flat_map(|&x| &graph.neighbours()[x])
            .for_each(|&z| shared[z as usize] += 1);
        let mut near: Vec<Node> = graph
            .all_nodes()
            .filter(|&z| shared[z as usize] > 0)
            .filter(unlisted)
            .collect();
        crate::sort::by(&mut near, &|a, b| {
            shared[*b as usize].cmp(&shared[*a as usize])
        });
        nodes.extend(near);
        self.induced(&nodes, options.limit)
    }

    /// The network as GEXF 1.2, with each event's time as a spell and each link's summed weight.
    pub fn to_gexf(&self, options: &GexfOptions) -> Result<String> {
        let graph = self.graph();
        super::prediction::check_size(graph.event_count() as u64)?;
        let find = |pair: &ScoredPair| {
            Ok((
                graph.orient(self.labels.find_pair(&pair.source.0, &pair.target.0)?),
                pair.score,
            ))
        };
        let mut predictions = options
            .predictions
            .iter()
            .map(find)
            .collect::<Result<Vec<_>>>()?;
        // `predictEach` can give a pair from both of its ends.
        let mut seen = foldhash::HashSet::default();
        predictions.retain(|&(pair, _)| seen.insert(pair));
        let mut text = String::new();
        self.write_gexf(&predictions, &mut text)
            .map_err(|_| error!(LimitExceeded, "The network is too large to write."))?;
        Ok(text)
    }

    fn write_gexf(
        &self,
        predictions: &[((Node, Node), f64)],
        out: &mut String,
    ) -> std::fmt::Result {
        let graph = self.graph();
        let direction = if graph.is_directed() {
            "directed"
        } else {
            "undirected"
        };
        // NetworkX knows GEXF's dates but not its date-times, so times of day are written as numbers.
        let dated = matches!(graph.clock, Clock::Dates { .. });
        let whole_days = dated
            && graph
                .stamps()
                .iter()
                .all(|&time| !graph.clock.spell(time).contains('T'));
        let mode = match graph.clock {
            Clock::None { .. } => r#"mode="static""#,
            _ if whole_days => r#"mode="dynamic" timeformat="date""#,
            _ => r#"mode="dynamic" timeformat="double""#,
        };
        let description = if dated && !whole_days {
            format!("<description>{DATES_AS_SECONDS}</description>")
        } else {
            String::new()
        };
        let side = if graph.is_bipartite() {
            r#"<attributes class="node"><attribute id="bipartite" title="bipartite" type="integer"/></attributes>"#
        } else {
            ""
        };
        writeln!(
            out,
            r#"<?xml version="1.0" encoding="UTF-8"?>
<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">
<meta><creator>Linkcast</creator>{description}</meta>
<graph defaultedgetype="{direction}" {mode}>{side}
<attributes class="edge">
<attribute id="predicted" title="predicted" type="boolean"><default>false</default></attribute>
<attribute id="score" title="score" type="double"/>
</attributes>
<nodes>"#
        )?;
        for x in graph.all_nodes() {
            write!(
                out,
                r#"<node id="{x}" label="{}">"#,
                attribute(self.labels.name(x))
            )?;
            if let Kind::Bipartite { sources } = graph.kind {
                write!(
                    out,
                    r#"<attvalues><attvalue for="bipartite" value="{}"/></attvalues>"#,
                    u8::from(x >= sources)
                )?;
            }
            writeln!(out, "</node>")?;
        }
        writeln!(out, "</nodes>\n<edges>")?;
        let scored = |score: f64, predicted: bool| {
            format!(
                r#"<attvalues><attvalue for="predicted" value="{predicted}"/><attvalue for="score" value="{score}"/></attvalues>"#
            )
        };
        // Gephi merges parallel edges, so a link that is predicted to repeat only gains its score.
        let mut scores = vec![None; graph.links().len()];
        predictions.iter().for_each(|&(pair, score)| {
            graph
                .link_index(pair)
                .into_iter()
                .for_each(|link| scores[link] = Some(score))
        });
        for (link, (x, y)) in graph.links().iter().enumerate() {
            write!(out, r#"<edge id="{link}" source="{x}" target="{y}""#)?;
            if graph.is_weighted()
                || !graph.is_temporal() && graph.event_count() > graph.links().len()
            {
                write!(out, r#" weight="{}""#, graph.weight(link))?;
            }
            write!(
                out,
                ">{}",
                scores[link]
                    .map(|score| scored(score, false))
                    .unwrap_or_default()
            )?;
            if graph.is_temporal() {
                let spell = |&time: &f64| {
                    let time = if whole_days {
                        graph.clock.spell(time)
                    } else {
                        time.to_string()
                    };
                    format!(r#"<spell start="{time}" end="{time}"/>"#)
                };
                write!(
                    out,
                    "<spells>{}</spells>",
                    graph.times(link).iter().map(spell).collect::<String>()
                )?;
            }
            writeln!(out, "</edge>")?;
        }
        for (id, &((x, y), score)) in (graph.links().len()..)
            .zip(predictions)
            .filter(|(_, (pair, _))| !graph.has_link(*pair))
        {
            writeln!(
                out,
                r#"<edge id="{id}" source="{x}" target="{y}">{}</edge>"#,
                scored(score, true)
            )?;
        }
        writeln!(out, "</edges>\n</graph>\n</gexf>")
    }
}
