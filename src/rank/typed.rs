//! The best candidates of a method that uses types of link.
//!
//! Gathering a node's evidence costs far more than scoring one candidate. So a large network is searched
//! node by node, the likeliest to lack a link first, and among many partners only the nominees are scored.

use super::partners;
use super::settings::typed::*;
use crate::error::Result;
use crate::model::{Predictor, Reach};
use crate::network::Node;
use crate::progress::Progress;
use crate::rules::{Depth, TypeView};
use crate::split::CandidateSet;
use crate::top::{Entry, TopK};
use std::ops::Range;

pub(crate) struct TypedSearch<'a> {
    predictor: &'a Predictor,
    candidates: &'a CandidateSet,
    view: &'a TypeView,
    depth: Depth,
}

impl<'a> TypedSearch<'a> {
    /// `None` unless the method uses types.
    pub fn new(predictor: &'a Predictor, candidates: &'a CandidateSet) -> Option<Self> {
        let (view, depth) = predictor.typed.as_ref()?;
        Some(Self {
            predictor,
            candidates,
            view,
            depth: *depth,
        })
    }

    /// The asked type's share of all links.
    pub fn share_of_links(&self) -> f64 {
        let graph = &self.view.evidence.multigraph;
        2.0 * self.candidates.graph.links().len() as f64 / graph.edge_count() as f64
    }

    /// Whether the caller has asked for every candidate to be scored.
    fn is_exhaustive(&self) -> bool {
        self.predictor
            .applied
            .as_ref()
            .is_some_and(|applied| matches!(applied.reach, Reach::All { shortlist: false }))
    }

    /// The candidates of `x` within `range` that the evidence speaks for most, for a list of `count`. Ascending.
    fn by_evidence(&self, x: Node, range: Range<Node>, count: usize) -> Vec<Node> {
        let wanted = NOMINEES.saturating_add(NOMINEES_PER_PAIR.saturating_mul(count));
        self.candidates.visit(x, range, |targets| {
            self.view
                .nominees(x, self.depth, wanted, &|y| targets.contains(y))
        })
    }

    /// For a model that also has the features of plain networks: its best among their nominees and those `nominated`.
    fn by_plain_features(&self, x: Node, count: usize, nominated: &[Node]) -> Option<Vec<Entry>> {
        let applied = self.predictor.applied.as_ref()?;
        partners::best(applied, self.candidates, x, count, nominated)
    }

    /// The candidates of `x` within `range` that may be among its `count` best, ascending.
    pub fn nominees(&self, x: Node, range: Range<Node>, count: usize) -> Vec<Node> {
        let mut nodes = self.by_evidence(x, range.clone(), count);
        let more = self.by_plain_features(x, count, &[]).unwrap_or_default();
        nodes.extend(
            more.iter()
                .map(|entry| entry.pair.1)
                .filter(|y| range.contains(y)),
        );
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    /// Offers the best `count` candidates of `x` within `range`, as far as a search finds them.
    fn search(&self, top_k: &mut TopK, x: Node, range: Range<Node>, count: usize) {
        let nominated = self.by_evidence(x, range.clone(), count);
        let Some(entries) = self.by_plain_features(x, count, &nominated) else {
            return self.offer(top_k, x, nominated);
        };
        let mut nodes: Vec<Node> = entries
            .iter()
            .map(|entry| entry.pair.1)
            .filter(|y| range.contains(y))
            .collect();
        self.keep_plausible(x, &mut nodes);
        for entry in entries.iter().filter(|entry| nodes.contains(&entry.pair.1)) {
            top_k.offer(entry.pair, entry.score);
        }
    }

    /// With two sides, or with verdicts, any node on the right side can stand at an end of the type.
    fn has_kinds_of_node(&self) -> bool {
        !self.candidates.graph.is_bipartite() && !self.view.evidence.graph.types.are_verdicts()
    }

    /// Whether a node is of a kind that has links of the asked type.
    fn may_ask(&self, x: Node) -> bool {
        !self.has_kinds_of_node()
            || self
                .view
                .evidence
                .end_profiles(&[x], self.view.query(x).relation)[0]
                .is_plausible()
    }

    /// Leaves out what cannot stand at the other end of the type.
    fn keep_plausible(&self, x: Node, nodes: &mut Vec<Node>) {
        if self.has_kinds_of_node() {
            let evidence = &self.view.evidence;
            let inverse = evidence.multigraph.inverse(self.view.query(x).relation);
            let mut ends = evidence.end_profiles(nodes, inverse).into_iter();
            nodes.retain(|_| ends.next().is_some_and(|end| end.is_plausible()));
        }
    }

    fn offer(&self, top_k: &mut TopK, x: Node, mut nodes: Vec<Node>) {
        self.keep_plausible(x, &mut nodes);
        if nodes.is_empty() {
            return;
        }
        let scored = match &self.predictor.applied {
            Some(applied) => applied.above(x, &nodes, 0.0),
            None => nodes
                .iter()
                .copied()
                .zip(self.predictor.scorer.gather(x, &nodes).iter().copied())
                .collect(),
        };
        for (y, score) in scored {
            top_k.offer((x, y), score);
        }
    }

    /// The `count` best candidates of one node.
    pub fn of_node(&self, x: Node, count: usize) -> Vec<Entry> {
        if !self.may_ask(x) {
            return Vec::new();
        }
        let range = self.candidates.graph.partners(x);
        let mut top_k = TopK::new(count);
        let is_searched = self.predictor.applied.is_some()
            && !self.is_exhaustive()
            && partners::is_worthwhile(self.candidates, x, count);
        if is_searched && self.view.evidence.multigraph.degree(x) > 0 {
            self.search(&mut top_k, x, range.clone(), count);
        }
        if !top_k.is_full() {
            top_k = TopK::new(count);
            self.offer(&mut top_k, x, self.candidates.list(x, range));
        }
        top_k.into_sorted()
    }

    /// How likely a node is to lack a link of the type, by what is quick to see: a link of another type that
    /// usually comes with it, or being the kind of node that has such links.
    fn priority(&self, x: Node) -> f64 {
        let (evidence, relation) = (&self.view.evidence, self.view.query(x).relation);
        let graph = &evidence.multigraph;
        let mut implied = 0.0;
        for &other in graph.relations_of(x) {
            let confidence = evidence.implies(other, relation);
            if confidence > implied
                && graph
                    .answers(x, other)
                    .iter()
                    .any(|&y| !graph.has_edge(x, relation, y))
            {
                implied = confidence;
            }
        }
        let own = evidence.end_profiles(&[x], relation)[0];
        let lacks_its_first = if own.edges == 0.0 { own.best_fit } else { 0.0 };
        let activity = crate::learn::rough_log2(1.0 + own.edges + own.mean_fit * own.degree);
        f64::from(implied + FIRST_LINK_PRIORITY * lacks_its_first + ACTIVITY_PRIORITY * activity)
    }

    /// The `count` best candidates. `effort` is the share of the usual number of nodes to search from.
    pub fn best(&self, count: usize, effort: f64, progress: &Progress) -> Result<Vec<Entry>> {
        let (candidates, graph) = (self.candidates, &self.candidates.graph);
        let mut sources: Vec<Node> = graph
            .all_nodes()
            .filter(|&x| candidates.allows(x) && !graph.targets(x).is_empty() && self.may_ask(x))
            .collect();
        let affordable = (effort * (SEARCHED_NODES + count as f64 / PAIRS_PER_NODE)) as usize;
        if sources.len() > affordable.max(FEWEST_SEARCHED) && !self.is_exhaustive() {
            let mut likeliest = TopK::new(affordable.max(FEWEST_SEARCHED));
            for &x in &sources {
                likeliest.offer((x, x), self.priority(x));
            }
            sources = likeliest
                .into_sorted()
                .iter()
                .map(|entry| entry.pair.0)
                .collect();
        }
        let per_source = count.div_ceil(sources.len().max(1));
        let mut top_k = TopK::new(count);
        for (done, &x) in sources.iter().enumerate() {
            progress.report(done, sources.len())?;
            let range = graph.targets(x);
            let is_few = candidates.among().map_or(range.len(), <[Node]>::len)
                <= NOMINEES + NOMINEES_PER_PAIR * per_source;
            if is_few || self.is_exhaustive() {
                self.offer(&mut top_k, x, candidates.list(x, range));
            } else {
                self.search(
                    &mut top_k,
                    x,
                    range,
                    per_source.max(FEWEST_PER_NODE.min(count)),
                );
            }
        }
        Ok(top_k.into_sorted())
    }
}
