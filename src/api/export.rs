//! The network as data and as GEXF.

use super::{Name, Network, Subgraph};
use crate::error::Result;
use crate::network::Node;
use crate::write::gexf;
use serde::Deserialize;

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
pub struct SubgraphOptions {
    /// Keep only these pairs' ends and the nodes nearest to them, in that order. Default: all nodes.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Pair[]"))]
    pub around: Vec<(Name, Name)>,
    /// Keep only this many nodes.
    pub limit: Option<usize>,
}

impl Network {
    /// The whole network, or the part around some pairs, as nodes and links.
    pub fn subgraph(&self, options: &SubgraphOptions) -> Result<Subgraph<'_>> {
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
        for &z in nodes.iter().flat_map(|&x| &graph.neighbours()[x]) {
            shared[z as usize] += 1;
        }
        let mut near: Vec<Node> = graph
            .all_nodes()
            .filter(|&z| shared[z as usize] > 0)
            .filter(unlisted)
            .collect();
        near.sort_unstable_by_key(|&z| (std::cmp::Reverse(shared[z as usize]), z));
        nodes.extend(near);
        self.induced(&nodes, options.limit)
    }

    /// The network as GEXF 1.2, with each event's time as a spell and each link's summed weight.
    pub fn to_gexf(&self, options: &GexfOptions) -> Result<String> {
        let graph = self.graph();
        crate::limits::check_result(graph.event_count() as u64)?;
        // `predictEach` can give a pair from both of its ends.
        let mut seen = foldhash::HashSet::default();
        let mut predictions = Vec::new();
        for ScoredPair {
            source,
            target,
            score,
        } in &options.predictions
        {
            let pair = graph.orient(self.labels().find_pair(&source.0, &target.0)?);
            if seen.insert(pair) {
                predictions.push((pair, *score));
            }
        }
        Ok(gexf::write(graph, self.labels(), &predictions))
    }
}
