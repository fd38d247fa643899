//! `fit`, the feature table and enclosing subgraphs.

use super::scoring::ScoreRequest;
use super::{Name, Network, ScoreOptions};
use crate::error::Result;
use crate::limits;
use crate::model::Model;
use crate::model::fit::Fit;
use crate::network::Search;
use crate::network::{LinkType, Node, Pair};
use crate::progress::Progress;
use crate::rules::Depth;
use crate::sort::Arrange;
use serde::{Deserialize, Serialize};

/// A learned method's inputs, for use with another learner.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct FeatureTable<'a> {
    /// The names of the columns.
    pub features: Vec<String>,
    pub pairs: Vec<(&'a str, &'a str)>,
    /// One row a pair.
    pub rows: Vec<Vec<f32>>,
    /// 1 for a link and 0 for a non-link. Empty if the caller chose the pairs.
    pub labels: Vec<u8>,
}

/// Options of `enclosingSubgraph`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct EnclosingOptions {
    /// How far from either end a node may be. Default: 1.
    pub hops: Option<u32>,
    /// Keep only this many nodes, the nearest to both ends. Default: all.
    pub limit: Option<usize>,
}

/// Some nodes and every link among them.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Subgraph<'a> {
    pub nodes: Vec<&'a str>,
    pub links: Vec<(&'a str, &'a str)>,
    /// Each node's degree in the whole network.
    pub degrees: Vec<usize>,
    /// Each link as two positions in `nodes`, which also tells apart namesakes on two sides.
    pub ends: Vec<(usize, usize)>,
    /// In a bipartite network, whether each node is on the source side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sources: Option<Vec<bool>>,
    /// With `attribute`: each node's value, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "(string | number | null)[]"))]
    pub values: Option<Vec<serde_json::Value>>,
    /// How many nodes `limit` left out.
    pub omitted: usize,
}

impl Network {
    /// Trains a method, or finds it already trained, and reports what it learned.
    pub fn fit(&self, options: &ScoreOptions, progress: &Progress) -> Result<Fit> {
        let request = ScoreRequest::new(self, options)?;
        let ScoreRequest {
            method, question, ..
        } = &request;
        // If any type will do, one model serves them all.
        let view = request.view(request.types[0])?;
        let mut fit = if method.is_learned() {
            Fit::clone(&*view.context.trained(method, *question, progress)?)
        } else {
            // There is nothing to learn, but the method may not suit the network.
            if method.check_scores_links().is_ok() {
                view.context.predictor(method, *question, progress)?;
            }
            Fit {
                method: method.id().into(),
                learner: method.id().into(),
                ..Fit::default()
            }
        };
        if method.is_learned() && method.offers_popular_partners() {
            fit.notes.extend(self.blank_note(self.graph().all_nodes()));
        }
        let depth = fit.model.as_ref().map_or(Depth::Rules, Model::depth);
        if method.uses_types()
            && let Some(typed) = view.forward.type_view(depth)?
        {
            let types: Vec<LinkType> = request.types.iter().flatten().copied().collect();
            fit.rules = self
                .narrator(&view.forward)
                .strongest_rules(&typed.evidence, &types)?;
        }
        progress.finish()?;
        Ok(fit)
    }

    /// A learned method's training rows before selection and balancing or, given `pairs`, their rows.
    pub fn feature_table(
        &self,
        pairs: Option<&[(Name, Name)]>,
        options: &ScoreOptions,
        progress: &Progress,
    ) -> Result<FeatureTable<'_>> {
        let request = ScoreRequest::new(self, options)?;
        if pairs.is_some() && request.types.len() > 1 {
            fail!(
                InvalidOption,
                "A pair's features depend on the type of link that is asked about. Name one with type."
            );
        }
        let view = request.view(request.types[0])?;
        let links = pairs.map(|pairs| self.find_pairs(pairs)).transpose()?;
        crate::limits::check_result(links.as_ref().map_or(0, Vec::len) as u64)?;
        let tells_ends_apart = request.method.uses_types() && request.types[0].is_some();
        let row_pair = |&link: &Pair| match view.asking_end_first(link) {
            asked if tells_ends_apart => asked,
            asked => view.context.graph().orient(asked),
        };
        let wanted: Option<Vec<Pair>> = links.map(|links| links.iter().map(row_pair).collect());
        let mut sorted = wanted.clone();
        sorted.iter_mut().for_each(|pairs| pairs.sort_unstable());
        let table = view.context.feature_table(
            &request.method,
            sorted.as_deref(),
            request.question,
            progress,
        )?;
        let order: Vec<usize> = match wanted {
            Some(pairs) => pairs
                .iter()
                .map(|pair| table.pairs.partition_point(|other| other < pair))
                .collect(),
            None => (0..table.pairs.len()).collect(),
        };
        progress.finish()?;
        Ok(FeatureTable {
            features: table
                .features
                .iter()
                .map(|feature| feature.name())
                .collect(),
            pairs: order
                .iter()
                .map(|&row| {
                    self.names(if pairs.is_some() {
                        view.asking_end_first(table.pairs[row])
                    } else {
                        table.pairs[row]
                    })
                })
                .collect(),
            rows: order
                .iter()
                .map(|&row| table.samples.row(row).to_vec())
                .collect(),
            labels: table
                .samples
                .labels
                .iter()
                .map(|&label| label.into())
                .collect(),
        })
    }

    /// The first `limit` of `nodes`, and the links among them.
    pub(super) fn induced(&self, nodes: &[Node], limit: Option<usize>) -> Result<Subgraph<'_>> {
        let (graph, kept) = (
            self.graph(),
            &nodes[..limit.map_or(nodes.len(), |limit| limit.min(nodes.len()))],
        );
        let mut places = vec![usize::MAX; graph.nodes];
        kept.iter()
            .enumerate()
            .for_each(|(place, &x)| places[x as usize] = place);
        let inside = graph
            .links()
            .iter()
            .filter(|&&(x, y)| places[x as usize].max(places[y as usize]) < usize::MAX);
        if inside.clone().count() > limits::RESULT_PAIRS {
            fail!(
                LimitExceeded,
                "The subgraph has more than {} links, the limit of a result. Set limit.",
                limits::RESULT_PAIRS
            );
        }
        Ok(Subgraph {
            nodes: kept.iter().map(|&x| self.labels().name(x)).collect(),
            links: inside.clone().map(|&pair| self.names(pair)).collect(),
            degrees: kept.iter().map(|&x| graph.degree(x)).collect(),
            ends: inside
                .map(|&(x, y)| (places[x as usize], places[y as usize]))
                .collect(),
            sources: graph
                .is_bipartite()
                .then(|| kept.iter().map(|&x| graph.partners(x).start > x).collect()),
            values: None,
            omitted: nodes.len() - kept.len(),
        })
    }

    /// The nodes within `hops` of either end of a pair, the pair first (section 3.2 of the LSDN paper).
    pub fn enclosing_subgraph(
        &self,
        source: &str,
        target: &str,
        options: &EnclosingOptions,
    ) -> Result<Subgraph<'_>> {
        let (graph, (x, y), hops) = (
            self.graph(),
            self.labels().find_pair(source, target)?,
            options.hops.unwrap_or(1),
        );
        let [from_x, from_y] = [x, y].map(|start| {
            let mut search = Search::new(graph.nodes);
            search.run(graph.neighbours(), &[start], hops);
            search.distances
        });
        let distances = |z: &Node| (from_x[*z as usize], from_y[*z as usize]);
        let near = graph
            .all_nodes()
            .filter(|z| *z != x && *z != y && distances(z) != (u32::MAX, u32::MAX));
        let mut nodes: Vec<Node> = [x, y].into_iter().chain(near).collect();
        // Scattering the ties lets a limit take from both ends' neighbours.
        let rank = |z: &Node| {
            (
                distances(z).0.min(distances(z).1),
                distances(z).0.max(distances(z).1),
                crate::random::mix((*z).into()),
            )
        };
        nodes[2..].arrange_by_key(rank);
        self.induced(&nodes, options.limit.map(|limit| limit.max(2)))
    }
}
