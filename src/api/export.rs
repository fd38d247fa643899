//! The network as data and as GEXF.

use super::{Name, Network, Subgraph};
use crate::error::{Result, quoted};
use crate::network::Datum;
use crate::network::Node;
use crate::sort::Arrange;
use crate::write::gexf;
use serde::Deserialize;
use serde_json::Value;

/// A pair with its score, as `predict` returns it.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ScoredPair {
    pub source: Name,
    pub target: Name,
    #[serde(default, rename = "type")]
    pub link_type: Option<Name>,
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
pub struct SubgraphOptions {
    /// Keep only these pairs' ends and the nodes nearest to them, in that order. Default: all nodes.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Pair[]"))]
    pub around: Vec<(Name, Name)>,
    /// Keep only this many nodes.
    pub limit: Option<usize>,
    /// Also give the nodes' values in this column of attributes.
    pub attribute: Option<String>,
}

impl Network {
    /// The whole network, or the part around some pairs, as nodes and links.
    pub fn subgraph(&self, options: &SubgraphOptions) -> Result<Subgraph<'_>> {
        let nodes = self.nodes_around(&options.around)?;
        let mut subgraph = self.induced(&nodes, options.limit)?;
        if let Some(name) = &options.attribute {
            subgraph.values = Some(self.values_of(name, &nodes[..subgraph.nodes.len()])?);
        }
        Ok(subgraph)
    }

    fn values_of(&self, name: &str, nodes: &[Node]) -> Result<Vec<Value>> {
        let found = self.graph().attributes.as_ref().and_then(|described| {
            let columns = described.table.columns();
            Some((
                described,
                columns.iter().position(|column| column.name == name)?,
            ))
        });
        let Some((described, column)) = found else {
            fail!(
                InvalidOption,
                "Option attribute names {}, which is no column of the nodes' attributes. See summary().attributes.",
                quoted(name)
            );
        };
        let value = |&x: &Node| match described.datum(column, x) {
            Datum::Empty => Ok(Value::Null),
            Datum::Number(number) => Ok(Value::from(*number)),
            Datum::Text(text) => Ok(Value::from(&**text)),
            Datum::Vector(_) => Err(error!(
                InvalidOption,
                "Option attribute takes a column of numbers, categories or texts, not of vectors."
            )),
        };
        nodes.iter().map(value).collect()
    }

    /// The pairs' ends and then their neighbours. Without pairs, all nodes.
    fn nodes_around(&self, pairs: &[(Name, Name)]) -> Result<Vec<Node>> {
        let graph = self.graph();
        if pairs.is_empty() {
            return Ok(graph.all_nodes().collect());
        }
        let mut listed = vec![false; graph.nodes];
        let mut unlisted = |x: &Node| !std::mem::replace(&mut listed[*x as usize], true);
        let mut nodes: Vec<Node> = self
            .find_pairs(pairs)?
            .into_iter()
            .flat_map(<[Node; 2]>::from)
            .filter(&mut unlisted)
            .collect();
        // Neighbours shared by many of the ends come first, as they show why the pairs are close.
        let mut shared = vec![0u32; graph.nodes];
        for &z in nodes.iter().flat_map(|&x| &graph.neighbours()[x]) {
            shared[z as usize] += 1;
        }
        let mut near: Vec<Node> = graph
            .all_nodes()
            .filter(|&z| shared[z as usize] > 0)
            .filter(unlisted)
            .collect();
        near.arrange_by_key(|&z| (std::cmp::Reverse(shared[z as usize]), z));
        nodes.extend(near);
        Ok(nodes)
    }

    /// The network as GEXF 1.2, with each event's time as a spell and each link's summed weight.
    pub fn to_gexf(&self, options: &GexfOptions) -> Result<String> {
        let graph = self.graph();
        crate::limits::check_result(graph.event_count() as u64)?;
        // `predictEach` can give a pair from both of its ends.
        let mut seen = foldhash::HashSet::default();
        let mut predictions = Vec::new();
        for scored in &options.predictions {
            let pair = graph.orient(
                self.labels()
                    .find_pair(&scored.source.0, &scored.target.0)?,
            );
            let link_type =
                self.asked_type(scored.link_type.as_ref().filter(|_| graph.is_typed()))?;
            if seen.insert((pair, link_type)) {
                predictions.push(gexf::Predicted {
                    pair,
                    link_type,
                    score: scored.score,
                });
            }
        }
        Ok(gexf::write(graph, self.labels(), &predictions))
    }
}
