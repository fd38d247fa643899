//! Counts the entries of a method's lists that were later disliked.

use super::classes::Classes;

use crate::error::Result;
use crate::jobs::Slice;
use crate::method::Context;
use crate::metrics::Disliked;
use crate::model::Predictor;
use crate::network::{DISLIKED, Kind, LIKED, Node, Pair};
use crate::progress::Progress;
use crate::rank;
use crate::split::{CandidateSet, Fold};
use crate::top::Entry;

pub(super) struct Dislikes {
    candidates: CandidateSet,
    /// The hidden dislikes, sorted.
    pairs: Vec<Pair>,
    /// How many nodes have a hidden liking, and those of them that also have a hidden dislike.
    judged_nodes: usize,
    disliking_nodes: Vec<Node>,
}

impl Dislikes {
    /// `None` unless likings are asked for, and the fold hides dislikes too.
    pub fn new(context: &Context, fold: &Fold, classes: &Classes) -> Result<Option<Self>> {
        let disliked = context.full_graph().types.get(DISLIKED);
        let pairs = disliked.map_or(Vec::new(), |disliked| fold.hidden_of(disliked));
        if pairs.is_empty() || context.type_name() != Some(LIKED) {
            return Ok(None);
        }
        let graph = context.graph();
        let askers = |pairs: &mut dyn Iterator<Item = Pair>| {
            let mut nodes = Vec::new();
            for (x, y) in pairs {
                nodes.push(x);
                nodes.extend((graph.kind == Kind::Undirected).then_some(y));
            }
            nodes.sort_unstable();
            nodes.dedup();
            nodes
        };
        let judged = askers(&mut classes.links());
        let mut disliking_nodes = askers(&mut pairs.iter().copied());
        disliking_nodes.retain(|x| judged.binary_search(x).is_ok());
        Ok(Some(Self {
            candidates: CandidateSet::new(graph, classes.candidates)?
                .around(classes.newcomers.clone()),
            pairs,
            judged_nodes: judged.len(),
            disliking_nodes,
        }))
    }

    fn count(&self, list: &[Entry]) -> f64 {
        let is_disliked = |entry: &&Entry| {
            self.pairs
                .binary_search(&self.candidates.graph.orient(entry.pair))
                .is_ok()
        };
        list.iter().filter(is_disliked).count() as f64
    }

    /// For the best `k` pairs and, with `per_node`, for each node's list of that length.
    pub fn in_lists(
        &self,
        predictor: &Predictor,
        k: usize,
        per_node: Option<usize>,
        progress: &Progress,
    ) -> Result<Disliked> {
        let best = rank::best(predictor, &self.candidates, k, progress)?;
        let mut disliked = Disliked {
            at_k: self.count(&best),
            per_node: None,
        };
        if let Some(length) = per_node {
            let lists = rank::best_of_each(
                predictor,
                &self.candidates,
                &self.disliking_nodes,
                Slice::WHOLE,
                &|_| false,
                length,
                progress,
            )?;
            disliked.per_node = Some(self.count(&lists.concat()) / self.judged_nodes as f64);
        }
        Ok(disliked)
    }
}
