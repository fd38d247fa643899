//! Draws `auto`'s training rows for all types together from one round, query by query.
//!
//! As for plain links, every hidden answer of a chosen query is kept, and any other candidate with a known
//! chance that goes to the learner as an offset. Neither the choice of queries nor those chances look at
//! the labels, so queries without an answer are there too, and scores can be compared across queries.

use super::fit::ClassCounts;
use super::sampling::Quota;
use super::settings::typed::*;
use super::table::TrainingTable;
use crate::error::Result;
use crate::features::{FeatureColumn, FeatureSet};
use crate::network::{Graph, GraphPart, LinkType, Node, Rows, Side, TypedLink};
use crate::progress::Progress;
use crate::random::{Rng, sorted_sample};
use crate::rules::{Depth, Evidence, Multigraph, Query, Relation, TypeView};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use std::rc::Rc;

/// What a model of a network with types is trained to answer.
#[derive(Clone, Copy)]
pub(crate) enum TypedTask {
    /// Any type from either end. Rare types then borrow strength from the others.
    AllTypes,
    /// One type of a network with a goal. It also gets all features of a plain network, from its own links.
    OneType {
        link_type: LinkType,
        is_turned: bool,
    },
}

impl TypedTask {
    /// The graph that the features of plain networks are computed on.
    pub fn plain_graph(self, graph: &Rc<Graph>) -> Rc<Graph> {
        match self {
            Self::AllTypes => graph.clone(),
            Self::OneType {
                link_type,
                is_turned,
            } => Rc::new(graph.of_type(link_type, is_turned)),
        }
    }

    pub fn depth(self) -> Depth {
        match self {
            Self::AllTypes => Depth::Likeness,
            Self::OneType { .. } => Depth::ShortRules,
        }
    }

    /// The features of one round, whose observed graph has all types.
    pub(super) fn features(
        self,
        graph: &Rc<Graph>,
        chosen: &[FeatureColumn],
    ) -> Result<FeatureSet> {
        let features = FeatureSet::new(&self.plain_graph(graph), chosen, None);
        let Self::OneType {
            link_type,
            is_turned,
        } = self
        else {
            return Ok(features);
        };
        Ok(features.for_type(TypeView {
            evidence: Evidence::new(graph, self.depth())?,
            link_type,
            is_turned,
        }))
    }

    pub fn asks_about(self, link: TypedLink) -> bool {
        !matches!(self, Self::OneType { link_type, .. } if link_type != link.link_type)
    }
}

pub(super) struct TypedRound<'a> {
    observed: &'a GraphPart,
    evidence: Rc<Evidence>,
    features: FeatureSet,
    /// By node: the answers to find, each with its relation.
    hidden: Rows<(Relation, Node)>,
    recurring: bool,
}

/// The chances with which the candidates of one query are drawn.
struct Rates {
    /// For one with support: this times its squared promise…
    per_promise: f32,
    /// …or, if that is more, a steep function of how near it comes to the most promising.
    best_promise: f32,
    /// For each node that stands at that end of the type, and for any node.
    popular: f64,
    uniform: f64,
}

impl Rates {
    fn by_promise(&self, promise: f32) -> f64 {
        let nearness = (promise / self.best_promise).powi(2).powi(2);
        let as_rival = (self.best_promise / SURE_PROMISE).min(1.0) * nearness * nearness;
        (self.per_promise * promise * promise)
            .max(as_rival)
            .min(1.0)
            .into()
    }
}

impl<'a> TypedRound<'a> {
    /// `links` are the typed links to find.
    pub fn new(
        observed: &'a GraphPart,
        features: &[FeatureColumn],
        links: &[TypedLink],
        recurring: bool,
    ) -> Result<Self> {
        let evidence = Evidence::new(&observed.graph, Depth::Likeness)?;
        let mut hidden = Vec::new();
        for &TypedLink {
            pair: (x, y),
            link_type,
        } in links
        {
            let forwards = Multigraph::forwards(link_type);
            hidden.extend([
                (x, (forwards, y)),
                (y, (evidence.multigraph.inverse(forwards), x)),
            ]);
        }
        Ok(Self {
            observed,
            features: FeatureSet::new(&observed.graph, features, None),
            hidden: Rows::group(observed.graph.nodes, hidden.iter().copied()),
            evidence,
            recurring,
        })
    }

    /// How many ends of paths its queries have gone through.
    pub fn work(&self) -> f64 {
        self.evidence.work.get()
    }

    fn view(&self, relation: Relation) -> TypeView {
        TypeView {
            evidence: self.evidence.clone(),
            link_type: Multigraph::type_of(relation),
            is_turned: self.observed.graph.is_directed() && Multigraph::is_backwards(relation),
        }
    }

    /// The relations that a node is asked about: its own, those of a few nodes that share one with it, and any.
    fn relations(&self, x: Node, in_use: &[Relation], rng: &mut Rng) -> Vec<Relation> {
        let graph = &self.evidence.multigraph;
        let is_target = !self.observed.graph.side(Side::Source).contains(&x);
        let mut relations: Vec<u32> = graph
            .relations_of(x)
            .iter()
            .map(|&own| own.into())
            .collect();
        for _ in 0..PEERS_ASKED {
            let peer = graph
                .relations_of(x)
                .choose(rng)
                .and_then(|&own| graph.holders(own).choose(rng));
            relations.extend(
                peer.into_iter()
                    .flat_map(|&peer| graph.relations_of(peer))
                    .map(|&other| u32::from(other)),
            );
        }
        relations.extend(in_use.choose(rng).map(|&any| u32::from(any)));
        relations.sort_unstable();
        relations.dedup();
        let suits_its_side = |&relation: &Relation| {
            !self.observed.graph.is_bipartite() || Multigraph::is_backwards(relation) == is_target
        };
        relations
            .into_iter()
            .map(|relation| relation as Relation)
            .filter(suits_its_side)
            .collect()
    }

    /// Some candidates of a query, ascending, each with the chance that it had as a non-link.
    #[inline(never)]
    fn rows(&self, query: Query, answers: &[Node], rng: &mut Rng) -> Vec<(Node, f64)> {
        let (x, graph) = (query.node, &self.evidence.multigraph);
        let known = graph.answers(x, query.relation);

        let is_candidate = |y: Node| y != x && (self.recurring || known.binary_search(&y).is_err());

        let mut promises: Vec<(Node, f32)> = Vec::new();
        let (mut squares, mut best_promise) = (f32::MIN_POSITIVE, f32::MIN_POSITIVE);
        for (y, support) in self.evidence.supported(query, Depth::Likeness).iter() {
            if is_candidate(*y) {
                let promise = support.promise();
                promises.push((*y, promise));
                squares += promise * promise;
                best_promise = best_promise.max(promise);
            }
        }
        let wanted =
            NEGATIVES_PER_ANSWER * HIDDEN_PER_KNOWN * (known.len() as f64 + UNKNOWN_ANSWERS);
        let (partners, popular) = (
            self.observed.graph.partners(x),
            graph.holders(graph.inverse(query.relation)),
        );
        let rates = Rates {
            per_promise: ((PROMISING_SHARE * wanted) as f32 / squares).min(f32::MAX),
            best_promise,
            popular: (POPULAR_SHARE * wanted / popular.len().max(1) as f64).min(1.0),
            uniform: (UNIFORM_SHARE * wanted / partners.len() as f64).min(1.0),
        };
        let own_links = if self.recurring { OWN_LINKS } else { 0.0 };

        let mut nodes = answers.to_vec();
        nodes.extend(
            promises
                .iter()
                .filter(|entry| rng.random::<f64>() < rates.by_promise(entry.1))
                .map(|entry| entry.0),
        );
        let mut sample = |count: usize, rate: f64| {
            let draws = (rate * count as f64 + rng.random::<f64>()) as usize;
            sorted_sample(rng, count as u64, draws)
                .into_iter()
                .map(|place| place as usize)
        };
        nodes.extend(sample(popular.len(), rates.popular).map(|place| popular[place]));
        nodes.extend(
            sample(partners.len(), rates.uniform).map(|place| partners.start + place as Node),
        );
        nodes.extend(sample(known.len(), own_links).map(|place| known[place]));
        // A hub would give most of the rows. Thinning both classes alike needs no offset.
        let kept = MOST_KNOWN / known.len().max(1) as f64;
        nodes.sort_unstable();
        nodes.dedup();
        nodes.retain(|&y| is_candidate(y) && (kept >= 1.0 || rng.random::<f64>() < kept));

        let (_, candidates) = self.evidence.candidates(query, Depth::Likeness, &nodes);
        let mut rows = Vec::with_capacity(nodes.len());
        for (y, candidate) in nodes.into_iter().zip(candidates) {
            let mut miss =
                (1.0 - rates.uniform) * (1.0 - rates.by_promise(candidate.support.promise()));
            if candidate.end.edges > 0.0 {
                miss *= 1.0 - rates.popular;
            }
            if known.binary_search(&y).is_ok() {
                miss *= 1.0 - own_links;
            }
            rows.push((y, 1.0 - miss));
        }
        rows
    }

    /// Adds rows to the table, from nodes in random order until the quota is met. Returns how many candidates they stand for.
    pub fn draw(
        &self,
        table: &mut TrainingTable,
        quota: Quota,
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<ClassCounts> {
        let graph = &self.observed.graph;
        let in_use = self.evidence.multigraph.relations_in_use();
        self.evidence
            .mine(&in_use, &progress.between(0.0, MINING))?;
        let mut sources: Vec<Node> = graph.all_nodes().collect();
        sources.shuffle(rng);
        let mut population = ClassCounts::default();
        let mut queries = 0.0;
        for (done, &x) in sources.iter().enumerate() {
            let filled = f64::max(
                population.positives / quota.positives,
                queries / (QUERIES_PER_POSITIVE * quota.positives),
            );
            if filled >= 1.0 {
                break;
            }
            progress.between(MINING, 1.0).report(
                done.max((filled * sources.len() as f64) as usize),
                sources.len(),
            )?;
            for relation in self.relations(x, &in_use, rng) {
                queries += 1.0;
                let answers: Vec<Node> = self.hidden[x]
                    .iter()
                    .filter(|own| own.0 == relation)
                    .map(|own| own.1)
                    .collect();
                let rows = self.rows(Query { node: x, relation }, &answers, rng);
                if rows.is_empty() {
                    continue;
                }
                let targets: Vec<Node> = rows.iter().map(|row| row.0).collect();

                self.features.for_type(self.view(relation)).fill(
                    x,
                    &targets,
                    &mut table.samples.values,
                );
                for (y, chance) in rows {
                    let is_link = answers.binary_search(&y).is_ok();
                    if is_link {
                        population.positives += 1.0;
                    } else {
                        population.negatives += 1.0 / chance;
                    }
                    table
                        .pairs
                        .push(self.observed.outer_pair((x.min(y), x.max(y))));
                    table.samples.labels.push(is_link);
                    table.samples.offsets.push(-libm::log(chance));
                }
            }
        }
        Ok(population)
    }
}
