//! GEXF 1.2, with each event's time as a spell and each link's summed weight. A pair has one
//! edge for each of its types, which is the edge's `kind` and its label.

use crate::network::{Clock, DATES_AS_SECONDS, Graph, Labels, LinkType, Pair, Side};
use quick_xml::escape::escape;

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

fn scored(score: f64, predicted: bool) -> String {
    format!(
        r#"<attvalues><attvalue for="predicted" value="{predicted}"/><attvalue for="score" value="{score}"/></attvalues>"#
    )
}

/// A predicted link. Its pair is oriented.
pub(crate) struct Predicted {
    pub pair: Pair,
    pub link_type: Option<LinkType>,
    pub score: f64,
}

struct Writer<'a> {
    graph: &'a Graph,
    /// NetworkX knows GEXF's dates but not its date-times, so times of day are written as numbers.
    whole_days: bool,
    /// How many edges have been written.
    edges: usize,
    out: String,
}

impl Writer<'_> {
    fn heading(&mut self) {
        let direction = if self.graph.is_directed() {
            "directed"
        } else {
            "undirected"
        };
        let mode = match self.graph.clock {
            Clock::None { .. } => r#"mode="static""#,
            _ if self.whole_days => r#"mode="dynamic" timeformat="date""#,
            _ => r#"mode="dynamic" timeformat="double""#,
        };
        let description = match self.graph.clock {
            Clock::Dates { .. } if !self.whole_days => {
                format!("<description>{DATES_AS_SECONDS}</description>")
            }
            _ => String::new(),
        };
        let side = if self.graph.is_bipartite() {
            r#"<attributes class="node"><attribute id="bipartite" title="bipartite" type="integer"/></attributes>"#
        } else {
            ""
        };
        self.out += &format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">
<meta><creator>Linkcast</creator>{description}</meta>
<graph defaultedgetype="{direction}" {mode}>{side}
<attributes class="edge">
<attribute id="predicted" title="predicted" type="boolean"><default>false</default></attribute>
<attribute id="score" title="score" type="double"/>
</attributes>
"#
        );
    }

    fn nodes(&mut self, labels: &Labels) {
        self.out += "<nodes>\n";
        for x in self.graph.all_nodes() {
            self.out += &format!(r#"<node id="{x}" label="{}">"#, attribute(labels.name(x)));
            if self.graph.is_bipartite() {
                let side = u8::from(labels.side(x) == Side::Target);
                self.out += &format!(
                    r#"<attvalues><attvalue for="bipartite" value="{side}"/></attvalues>"#
                );
            }
            self.out += "</node>\n";
        }
        self.out += "</nodes>\n";
    }

    /// Writes an edge's tag up to its weight.
    fn start_edge(&mut self, (x, y): Pair, link_type: Option<LinkType>) {
        self.out += &format!(r#"<edge id="{}" source="{x}" target="{y}""#, self.edges);
        self.edges += 1;
        if let Some(link_type) = link_type {
            let name = attribute(self.graph.types.name(link_type));
            self.out += &format!(r#" kind="{name}" label="{name}""#);
        }
    }

    /// Writes a link's events of one type.
    fn link(&mut self, link: usize, link_type: Option<LinkType>, score: Option<f64>) {
        let graph = self.graph;
        let mut events: Vec<usize> = (0..graph.multiplicity(link)).collect();
        events.retain(|&at| graph.event_types(link).get(at).copied() == link_type);
        self.start_edge(graph.links()[link], link_type);
        if graph.is_weighted() || !graph.is_temporal() && graph.event_count() > graph.links().len()
        {
            let weight: f64 = events
                .iter()
                .map(|&at| graph.weights(link).get(at).unwrap_or(&1.0))
                .sum();
            self.out += &format!(r#" weight="{weight}""#);
        }
        self.out += ">";
        self.out.extend(score.map(|score| scored(score, false)));
        if graph.is_temporal() {
            self.out += "<spells>";
            for time in events.iter().map(|&at| graph.times(link)[at]) {
                let time = if self.whole_days {
                    graph.clock.spell(time)
                } else {
                    time.to_string()
                };
                self.out += &format!(r#"<spell start="{time}" end="{time}"/>"#);
            }
            self.out += "</spells>";
        }
        self.out += "</edge>\n";
    }
}

/// `predictions` must be distinct.
pub(crate) fn write(graph: &Graph, labels: &Labels, predictions: &[Predicted]) -> String {
    let is_day = |&time: &f64| !graph.clock.spell(time).contains('T');
    let whole_days =
        matches!(graph.clock, Clock::Dates { .. }) && graph.stamps().iter().all(is_day);
    let mut writer = Writer {
        graph,
        whole_days,
        edges: 0,
        out: String::new(),
    };
    writer.heading();
    writer.nodes(labels);

    // Gephi merges parallel edges, so a link that is predicted to repeat only gains its score.
    let mut repeats: foldhash::HashMap<(Pair, Option<LinkType>), f64> = Default::default();
    repeats.extend(
        predictions
            .iter()
            .map(|own| ((own.pair, own.link_type), own.score)),
    );
    writer.out += "<edges>\n";
    let mut types = Vec::new();
    for (link, &pair) in graph.links().iter().enumerate() {
        if graph.is_typed() {
            graph.types_of(link, &mut types);
        } else {
            writer.link(link, None, repeats.remove(&(pair, None)));
        }
        for &link_type in &types {
            writer.link(
                link,
                Some(link_type),
                repeats.remove(&(pair, Some(link_type))),
            );
        }
    }
    for new in predictions
        .iter()
        .filter(|own| repeats.contains_key(&(own.pair, own.link_type)))
    {
        writer.start_edge(new.pair, new.link_type);
        writer.out += &format!(">{}</edge>\n", scored(new.score, true));
    }
    writer.out + "</edges>\n</graph>\n</gexf>\n"
}
