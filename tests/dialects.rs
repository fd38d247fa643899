//! Random networks, written in each dialect and format, read back as they were.

mod common;

use common::*;
use linkcast::{Network, ReadOptions};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::io::Write;

const LABELS: [&str; 13] = [
    "007",
    "7",
    "NA",
    "null",
    "Ann Lee",
    "Lee, Ann",
    "say \"hi\"",
    "Zoë",
    "北京",
    "a;b",
    "<b>&amp;",
    "x|y",
    "it's",
];

#[derive(Debug)]
struct Row {
    ends: [String; 2],
    time: i64,
    weight: f64,
}

fn rows() -> impl Strategy<Value = Vec<Row>> {
    (events(), any::<bool>()).prop_map(|(events, awkward)| {
        let label = |node: usize| {
            if awkward {
                LABELS[node].to_owned()
            } else {
                (node + 100).to_string()
            }
        };
        let row = |(x, y, time): Event| Row {
            ends: [label(x), label(y)],
            time: 1_700_000_000 + time * 3600,
            weight: x as f64 + 0.25,
        };
        events.into_iter().map(row).collect()
    })
}

/// In a few random rows, `NA` can look just like a missing value, and the reader would ask.
fn with_na_as_name() -> ReadOptions {
    ReadOptions {
        missing: Some(Vec::new()),
        ..Default::default()
    }
}

/// Everything a network holds, in one canonical text.
fn content(network: &Network) -> String {
    network.to_gexf(&Default::default()).unwrap()
}

fn expected(rows: &[Row], timed: bool, weighted: bool) -> String {
    let record = |row: &Row| json!({ "source": row.ends[0], "target": row.ends[1], "time": timed.then_some(row.time), "weight": weighted.then_some(row.weight) });
    content(
        &Network::from_links(
            &Value::from_iter(rows.iter().map(record)).to_string(),
            &with_na_as_name(),
        )
        .unwrap(),
    )
}

fn read(text: &str, gzipped: bool) -> String {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    let bytes = if gzipped {
        encoder.finish().unwrap()
    } else {
        text.into()
    };
    content(
        &Network::read(&bytes, &with_na_as_name())
            .unwrap_or_else(|error| panic!("{error}\n{text}")),
    )
}

fn xml(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('"', "&quot;")
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn tables(
        rows in rows(),
        delimiter in prop::sample::select(vec![",", ";", "\t", "|", " ", "  \t", " , "]),
        ending in prop::sample::select(vec!["\n", "\r\n", "\r", "\n\n"]),
        header in prop::sample::select(vec![None, Some(["source", "target", "time"]), Some(["FROM", "To", "Timestamp"]), Some(["id1", "id2", "t"])]),
        [time_first, weighted, indexed, titled, commented, quote_all, marked, gzipped] in any::<[bool; 8]>(),
    ) {
        let quoted = |cell: &str| match quote_all || cell.contains(['"', ' ', ',', ';', '|']) {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.into(),
        };
        let indexed = indexed && header.is_some() && !delimiter.trim().is_empty();
        let line = |index: &str, [x, y, time]: [&str; 3], weight: &str| {
            let ends = [quoted(x), quoted(y)].into_iter().chain(weighted.then(|| weight.into()));
            let cells: Vec<String> = if time_first { [time.into()].into_iter().chain(ends).collect() } else { ends.chain([time.into()]).collect() };
            indexed.then(|| index.to_owned()).into_iter().chain(cells).collect::<Vec<_>>().join(delimiter) + ending
        };
        let mut text = String::from(if marked { "\u{feff}" } else { "" });
        text += &if titled && header.is_some() { format!("Contacts in spring{ending}{ending}") } else { String::new() };
        text += &if commented { format!("# made for a test, with \"one quote{ending}") } else { String::new() };
        text.extend(header.map(|names| line("", names, "Weight")));
        for (index, row) in rows.iter().enumerate() {
            let weight = if delimiter == ";" { row.weight.to_string().replace('.', ",") } else { row.weight.to_string() };
            text += &line(&index.to_string(), [&row.ends[0], &row.ends[1], &row.time.to_string()], &weight);
        }
        prop_assert_eq!(read(&text, gzipped), expected(&rows, true, weighted), "{}", text);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn graph_formats(rows in rows(), gzipped: bool) {
        let mut labels: Vec<&str> = rows.iter().flat_map(|row| &row.ends).map(String::as_str).collect();
        labels.sort();
        labels.dedup();
        let ids = |row: &Row| row.ends.each_ref().map(|end| labels.iter().position(|label| label == end).unwrap());
        let nodes = |write: &dyn Fn(usize, &str) -> String| labels.iter().enumerate().map(|(id, label)| write(id, label)).collect::<String>();
        let links = |write: &dyn Fn([usize; 2], &Row) -> String| rows.iter().map(|row| write(ids(row), row)).collect::<String>();
        let each = |write: &dyn Fn(&Row) -> Value| Value::from_iter(rows.iter().map(write));
        let record = |row: &Row| json!({ "source": row.ends[0], "target": row.ends[1], "time": row.time, "weight": row.weight });
        let files = [
            each(&record).to_string(),
            each(&|row| json!([row.ends[0], row.ends[1], row.weight, row.time])).to_string(),
            links(&|_, row| format!("{}\n", record(row))),
            json!({ "nodes": Value::from_iter(labels.iter().map(|id| json!({ "id": id }))), "links": each(&record) }).to_string(),
            json!({ "nodes": Value::from_iter(labels.iter().map(|name| json!({ "name": name }))), "links": each(&|row| json!({ "source": ids(row)[0], "target": ids(row)[1], "value": row.weight, "time": row.time })) }).to_string(),
            json!({ "edges": each(&|row| json!({ "source": row.ends[0], "target": row.ends[1], "attributes": { "time": row.time, "weight": row.weight } })) }).to_string(),
            json!({ "elements": { "edges": each(&|row| json!({ "data": record(row) })) } }).to_string(),
            json!({ "columns": ["from", "to", "ts", "w"], "data": each(&|row| json!([row.ends[0], row.ends[1], row.time, row.weight])) }).to_string(),
            format!(
                r#"<graphml><key id="a" for="node" attr.name="name"/><key id="b" for="edge" attr.name="time"/><key id="c" for="edge" attr.name="weight"/><graph>{}{}</graph></graphml>"#,
                nodes(&|id, label| format!(r#"<node id="n{id}"><data key="a">{}</data></node>"#, xml(label))),
                links(&|[x, y], row| format!(r#"<edge source="n{x}" target="n{y}"><data key="b">{}</data><data key="c">{}</data></edge>"#, row.time, row.weight)),
            ),
            format!(
                r#"<?xml version="1.0"?><gexf><graph mode="dynamic"><nodes>{}</nodes><edges>{}</edges></graph></gexf>"#,
                nodes(&|id, label| format!(r#"<node id="{id}" label="{}"/>"#, xml(label))),
                links(&|[x, y], row| format!(r#"<edge source="{x}" target="{y}" weight="{}" start="{}"/>"#, row.weight, row.time)),
            ),
            format!(
                "Creator \"a test\"\ngraph [\n{}{}]",
                nodes(&|id, label| format!("node [ id {id} label \"{}\" graphics [ x 1 ] ]\n", xml(label))),
                links(&|[x, y], row| format!("edge [ source {x} target {y} value {} time {} ]\n", row.weight, row.time)),
            ),
            format!(
                "*Vertices {}\n{}*Edges\n{}",
                labels.len(),
                nodes(&|id, label| format!("{} \"{}\" 0.1 0.2\n", id + 1, label.replace('"', "\"\""))),
                links(&|[x, y], row| format!("{} {} {} [{}]\n", x + 1, y + 1, row.weight, row.time)),
            ),
        ];
        for file in files {
            prop_assert_eq!(read(&file, gzipped), expected(&rows, true, true), "{}", file);
        }
        let exported = expected(&rows, true, false);
        prop_assert_eq!(read(&exported, gzipped), exported);
    }

    #[test]
    fn matrices(events in events()) {
        let n = events.iter().map(|event| event.0.max(event.1)).max().unwrap() + 1;
        let linked = |x: usize, y: usize| events.iter().any(|event| (event.0, event.1) == (x, y) || (event.1, event.0) == (x, y));
        let pairs: Vec<(usize, usize)> = (0..n).flat_map(|x| (0..x).map(move |y| (x, y))).filter(|&(x, y)| linked(x, y)).collect();
        let nodes: Vec<usize> = (1..=n).collect();
        let links = Value::from_iter(pairs.iter().map(|(x, y)| json!([x + 1, y + 1, null, 2])));
        let wanted = content(&Network::from_links(&json!({ "nodes": nodes, "links": links }).to_string(), &ReadOptions::default())?);

        let entries: String = pairs.iter().map(|(x, y)| format!("{} {} 2\n", x + 1, y + 1)).collect();
        prop_assert_eq!(&read(&format!("%%MatrixMarket matrix coordinate real symmetric\n% note\n{n} {n} {}\n{entries}", pairs.len()), false), &wanted);
        let row = |x: usize| format!("{}{}\n", x + 1, (0..n).map(|y| if linked(x, y) { ",2" } else { ",0" }).collect::<String>());
        let top: String = nodes.iter().map(|node| format!(",{node}")).collect();
        prop_assert_eq!(&read(&format!("{top}\n{}", (0..n).map(row).collect::<String>()), false), &wanted);
    }
}
