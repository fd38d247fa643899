//! Columns that were computed from the links. They would show a method the links that a test hides.

use crate::error::quoted;
use crate::network::{Attribute, Dataset, Datum, NodeKey, Note};

/// Parts of the names that Gephi, Cytoscape, igraph and NetworkX give their measures.
const MEASURES: &str = "degree pagerank modularity centrality betweenness betweeness closeness closness eccentricity \
    eigenvector eigencentral clustering triangle component louvain leiden infomap coreness kcore corenumber strongcompnum statinfclass mclcluster glaycluster \
    issinglenode partnerofmultiedged node2vec deepwalk \
    shortestpath neighborhoodconnectivity radiality topologicalcoefficient numberofdirectededges numberofundirectededges";
/// These could be a node's own, unless the table has a measure or a layout too.
const COMPANIONS: &str = "size color colour r g b z vx vy fx fy hub authority stress strength community cluster suid selected selfloops";
/// A column is the degree under another name if it is so for this share of the nodes, and for this many.
const DEGREE_SHARE: f64 = 0.9;
const TELLING_NODES: usize = 20;

fn plain(name: &str) -> String {
    name.to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}

fn number(datum: &Datum) -> Option<f64> {
    match datum {
        Datum::Number(number) => Some(*number),
        Datum::Text(text) => text.parse().ok(),
        _ => None,
    }
}

fn is_degree(column: &Attribute, degrees: &[Option<usize>]) -> bool {
    let both = column
        .data
        .iter()
        .zip(degrees)
        .filter_map(|(datum, &degree)| Some((number(datum)?, degree? as f64)));
    let equal = both
        .clone()
        .filter(|(value, degree)| value == degree && *degree > 1.0)
        .count();
    let unequal = both.filter(|(value, degree)| value != degree).count();
    equal >= TELLING_NODES && equal as f64 >= DEGREE_SHARE * (equal + unequal) as f64
}

/// Takes out the leaking columns that are not named, and says so.
pub(super) fn remove(
    columns: &mut Vec<Attribute>,
    keys: &[NodeKey],
    dataset: &mut Dataset,
    is_named: impl Fn(usize) -> bool,
) -> Option<Note> {
    let graph = dataset.graph().clone();
    let labels = dataset.nodes().labels.clone();
    let degrees: Vec<Option<usize>> = keys
        .iter()
        .map(|(side, name)| Some(graph.degree(labels.get(name, *side)?)))
        .collect();
    let names: Vec<String> = columns.iter().map(|column| plain(&column.name)).collect();
    let axis = |name: &str| match name {
        "x" | "posx" | "xpos" | "positionx" | "layoutx" | "vizx" => Some(0),
        "y" | "posy" | "ypos" | "positiony" | "layouty" | "vizy" => Some(1),
        _ => None,
    };
    let has_layout = [0, 1]
        .iter()
        .all(|&wanted| names.iter().any(|name| axis(name) == Some(wanted)));
    let mut leaks = Vec::new();
    for (column, name) in columns.iter().zip(&names) {
        // A degree from a university is a word.
        let is_words = column
            .data
            .iter()
            .any(|datum| matches!(datum, Datum::Text(_)) && number(datum).is_none());
        let is_measure = MEASURES.split(' ').any(|part| name.contains(part))
            && (!is_words || name.contains("modularity"));
        leaks.push(is_measure || has_layout && axis(name).is_some() || is_degree(column, &degrees));
    }
    let has_leaks = leaks.contains(&true);

    let mut left_out = Vec::new();
    for (place, column) in std::mem::take(columns).into_iter().enumerate() {
        let is_companion = has_leaks && COMPANIONS.split(' ').any(|word| word == names[place]);
        let is_accepted = is_named(place) || dataset.attributes().column(&column.name).is_some();
        if (leaks[place] || is_companion) && !is_accepted {
            left_out.push(quoted(&column.name));
        } else {
            columns.push(column);
        }
    }
    let message = format!(
        "Left out {}: what is computed from the links would give hidden links away. To use one anyway, name it in columns.",
        left_out.join(", ")
    );
    (!left_out.is_empty()).then(|| Note::new("leaking-attributes", message))
}
