//! GEXF 1.2, with each event's time as a spell and each link's summed weight.

use crate::network::{Clock, DATES_AS_SECONDS, Graph, Labels, Pair, Side};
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

struct Writer<'a> {
    graph: &'a Graph,
    /// NetworkX knows GEXF's dates but not its date-times, so times of day are written as numbers.
    whole_days: bool,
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

    fn link(&mut self, link: usize, score: Option<f64>) {
        let graph = self.graph;
        let (x, y) = graph.links()[link];
        self.out += &format!(r#"<edge id="{link}" source="{x}" target="{y}""#);
        if graph.is_weighted() || !graph.is_temporal() && graph.event_count() > graph.links().len()
        {
            self.out += &format!(r#" weight="{}""#, graph.weight(link));
        }
        self.out += ">";
        self.out.extend(score.map(|score| scored(score, false)));
        if graph.is_temporal() {
            self.out += "<spells>";
            for &time in graph.times(link) {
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

/// `predictions` are distinct, oriented pairs with their scores.
pub(crate) fn write(graph: &Graph, labels: &Labels, predictions: &[(Pair, f64)]) -> String {
    let is_day = |&time: &f64| !graph.clock.spell(time).contains('T');
    let whole_days =
        matches!(graph.clock, Clock::Dates { .. }) && graph.stamps().iter().all(is_day);
    let mut writer = Writer {
        graph,
        whole_days,
        out: String::new(),
    };
    writer.heading();
    writer.nodes(labels);

    // Gephi merges parallel edges, so a link that is predicted to repeat only gains its score.
    let mut scores = vec![None; graph.links().len()];
    let mut new = Vec::new();
    for &(pair, score) in predictions {
        match graph.link_index(pair) {
            Some(link) => scores[link] = Some(score),
            None => new.push((pair, score)),
        }
    }
    writer.out += "<edges>\n";
    for (link, score) in scores.into_iter().enumerate() {
        writer.link(link, score);
    }
    for (id, ((x, y), score)) in (graph.links().len()..).zip(new) {
        writer.out += &format!(
            "<edge id=\"{id}\" source=\"{x}\" target=\"{y}\">{}</edge>\n",
            scored(score, true)
        );
    }
    writer.out + "</edges>\n</graph>\n</gexf>\n"
}
