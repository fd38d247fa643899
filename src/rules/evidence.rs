//! Gathers the evidence for the candidates of a query.

use super::constants::ConstantRules;
use super::kinds::Kinds;
use super::likeness::Likeness;
use super::memo::Memo;
use super::mining::{self, CountedRule, PathRules, Record};
use super::multigraph::{Multigraph, Relation};
use super::paths::{MOST_STEPS, Pattern, Walk};

use super::settings::{ABSTAINER, COMPARED_ANSWERS, CONSTANTS_OF_ASKER, MOST_VOTES, SPARSE_DEGREE};
use super::support::{Support, Supports, keep_highest};
use crate::error::Result;
use crate::network::{Footprint, Graph, Node};
use crate::progress::Progress;
use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::rc::Rc;

/// The multigraph while it is built, and what is kept for each node.
const FOOTPRINT: Footprint = Footprint {
    node: 200.0,
    link: 0.0,
    event: 100.0,
};

/// (node, relation, ?)
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Query {
    pub node: Node,
    pub relation: Relation,
}

/// How much evidence is gathered. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    /// Rules of one or two steps. It is for a goal, whose own links say the rest.
    ShortRules,
    /// Rules of up to four steps, and rules with a constant.
    Rules,
    /// Also the nodes that are like the asker, and the likeness to its present answers.
    Likeness,
}

/// How well a node suits one end of a relation.
#[derive(Clone, Copy, Default)]
pub(crate) struct EndProfile {
    /// Its edges by that relation, by any relation that runs the same way, and in all.
    pub edges: f32,
    pub edges_that_way: f32,
    pub degree: f32,
    /// Over its other relations: the highest, mean and lowest share of their nodes that stand at that end.
    pub best_fit: f32,
    pub mean_fit: f32,
    pub worst_fit: f32,
}

impl EndProfile {
    /// False if neither the node nor any that shares a relation with it stands at that end.
    pub fn is_plausible(&self) -> bool {
        self.edges > 0.0 || self.best_fit > 0.0 || self.degree == 0.0
    }
}

/// What all candidates of a query share.
#[derive(Clone, Copy, Default)]
pub(crate) struct QueryProfile {
    pub asker: EndProfile,
    /// The highest support of each kind among the nodes that are not answers yet. Only at full depth.
    pub highest: Support,
    /// Likewise the sum.
    pub total: Support,
    /// The relation's edges, and the nodes that have it at the asker's end and at the other.
    pub edges: f32,
    pub askers: f32,
    pub answers: f32,
    pub is_backwards: bool,
}

/// One candidate of a query.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub support: Support,
    pub end: EndProfile,
    /// How many patterns reach it.
    pub reach: f32,
    /// The events of other types that it has had with the asker, and the share of all events that came no
    /// later than the last of those.
    pub other_events: f32,
    pub other_recency: f32,
    /// At full depth: how far the nodes that are like it are answers already.
    pub peers: Peers,
}

/// The votes and the regression of [`Support`], taken from the candidate's end.
#[derive(Clone, Copy, Default)]
pub(crate) struct Peers {
    pub votes: f32,
    pub close_votes: f32,
    pub regression: f32,
}

/// The last query, and its evidence.
struct Answered {
    asked: Option<(Query, Depth)>,
    walk: Walk,
    supports: Supports,
    profile: QueryProfile,
    /// By node: 1 for a present answer, and otherwise 0.
    is_answer: Vec<f32>,
    /// The nodes that are marked there.
    listed: Vec<Node>,
}

pub(crate) struct Evidence {
    pub graph: Rc<Graph>,
    pub multigraph: Multigraph,
    most_steps: usize,
    /// How many ends of paths its queries have gone through.
    pub work: Cell<f64>,
    /// By relation, once they are mined.
    rules: Vec<OnceCell<PathRules>>,
    constants: ConstantRules,
    kinds: Kinds,
    popular: Memo<Node>,
    likeness: OnceCell<Likeness>,
    answered: RefCell<Answered>,
    /// The rules that have been counted for showing.
    pub(super) counted: RefCell<foldhash::HashMap<(Relation, Pattern), CountedRule>>,
}

impl Evidence {
    /// It can then be asked at `depth`. The two deeper levels share their rules, so either serves both.
    pub fn new(graph: &Rc<Graph>, depth: Depth) -> Result<Rc<Self>> {
        crate::memory::make_room(graph.bytes(FOOTPRINT))?;
        let multigraph = Multigraph::new(graph);
        let most_steps = match depth {
            // An even number of steps ends on the asker's own side.
            Depth::ShortRules if graph.is_bipartite() => 1,
            Depth::ShortRules => 2,
            _ if multigraph.edge_count() <= SPARSE_DEGREE * graph.nodes => MOST_STEPS,
            _ => MOST_STEPS - 1,
        };
        let answered = Answered {
            asked: None,
            walk: Walk::new(&multigraph, most_steps),
            supports: Supports::new(graph.nodes),
            profile: QueryProfile::default(),
            is_answer: vec![0.0; graph.nodes],
            listed: Vec::new(),
        };
        Ok(Rc::new(Self {
            graph: graph.clone(),
            rules: vec![OnceCell::new(); multigraph.relation_count()],
            multigraph,
            most_steps,
            constants: ConstantRules::new(),
            kinds: Kinds::new(),
            popular: Memo::new(),
            likeness: OnceCell::new(),
            answered: answered.into(),
            counted: RefCell::default(),
            work: Cell::default(),
        }))
    }

    /// Mines some relations together, which is quicker than each when it is first asked about.
    pub fn mine(&self, relations: &[Relation], progress: &Progress) -> Result<()> {
        let mut wanted = relations.to_vec();
        wanted.retain(|&relation| self.rules[usize::from(relation)].get().is_none());
        if !wanted.is_empty() {
            for (&relation, rules) in wanted.iter().zip(mining::mine(
                &self.multigraph,
                self.most_steps,
                &wanted,
                progress,
            )?) {
                _ = self.rules[usize::from(relation)].set(rules);
            }
        }
        Ok(())
    }

    pub(super) fn rules(&self, relation: Relation) -> &PathRules {
        self.rules[usize::from(relation)].get_or_init(|| {
            // Only a listener's error can stop the mining, and there is no listener.
            let mined = mining::mine(
                &self.multigraph,
                self.most_steps,
                &[relation],
                &Progress::default(),
            );
            mined.unwrap_or_default().pop().unwrap_or_default()
        })
    }

    pub(super) fn likeness(&self) -> &Likeness {
        self.likeness
            .get_or_init(|| Likeness::new(&self.multigraph))
    }

    /// The paths from a node.
    pub(super) fn walk(&self, x: Node) -> Ref<'_, Walk> {
        let mut answered = self.answered.borrow_mut();
        answered.asked.take_if(|(query, _)| query.node != x);
        answered.walk.start_from(&self.multigraph, x);
        drop(answered);
        Ref::map(self.answered.borrow(), |answered| &answered.walk)
    }

    /// The confidence that a link by `other` implies one by `relation`.
    pub fn implies(&self, other: Relation, relation: Relation) -> f32 {
        self.rules(relation)
            .get(&Pattern::of(other))
            .map_or(0.0, |record| record.confidence())
    }

    /// The nodes that a relation leads to, those with the most edges by it first.
    pub fn popular_answers(&self, relation: Relation) -> Rc<[Node]> {
        self.popular.get(relation.into(), || {
            let (graph, inverse) = (&self.multigraph, self.multigraph.inverse(relation));
            let key = |&y: &Node| {
                u64::from(!(graph.answers(y, inverse).len() as u32)) << 32 | u64::from(y)
            };
            let mut keys: Vec<u64> = graph.holders(inverse).iter().map(key).collect();
            keys.sort_unstable();
            keys.into_iter().map(|key| key as Node).collect()
        })
    }

    /// How well each of some nodes suits the start of a relation.
    #[inline(never)]
    pub fn end_profiles(&self, nodes: &[Node], relation: Relation) -> Vec<EndProfile> {
        let graph = &self.multigraph;
        let shares = self.kinds.shares(graph, relation);
        let mut profiles = Vec::with_capacity(nodes.len());
        for &x in nodes {
            let mut profile = EndProfile {
                worst_fit: 1.0,
                ..EndProfile::default()
            };
            let mut others = 0.0;
            for group in graph.groups(x) {
                let (own, size) = (graph.relation(group), graph.members(group).len() as f32);
                profile.degree += size;
                if Multigraph::is_backwards(own) == Multigraph::is_backwards(relation) {
                    profile.edges_that_way += size;
                }
                if own == relation {
                    profile.edges = size;
                    continue;
                }
                let share = shares[usize::from(own)];
                profile.best_fit = if share > profile.best_fit {
                    share
                } else {
                    profile.best_fit
                };
                profile.worst_fit = if share < profile.worst_fit {
                    share
                } else {
                    profile.worst_fit
                };
                profile.mean_fit += share;
                others += 1.0;
            }
            profile.mean_fit /= f32::max(others, 1.0);
            profiles.push(profile);
        }
        profiles
    }

    #[inline(never)]
    fn add_path_rules(&self, relation: Relation, walk: &Walk, supports: &mut Supports) {
        /// Confidences are told apart down to about this.
        const LEAST_CONFIDENCE: f32 = 0.005;
        let rules = self.rules(relation);
        self.work.set(self.work.get() + walk.size() as f64);
        for (pattern, ends) in walk.patterns() {
            let Some(&record) = rules.get(&pattern) else {
                continue;
            };
            let (step, confidence) = (pattern.steps() - 1, record.confidence());
            if step == 0 {
                let against = against(record);
                for end in ends {
                    supports.of(end.node).against += against;
                }
            }
            if record.hits == 0 {
                continue;
            }
            let noisy_or = noisy_or_term(confidence);
            let logarithm = crate::learn::rough_log2(1.0 + confidence / LEAST_CONFIDENCE);
            for end in ends {
                let support = supports.of(end.node);
                keep_highest(&mut support.best_rules, confidence);
                support.rule_count += 1.0;
                support.rule_noisy_or += noisy_or;
                support.rule_cubes += confidence * confidence * confidence;
                support.rule_mean += confidence;
                support.rule_log_mean += logarithm;
                keep_highest(
                    std::array::from_mut(&mut support.best_by_steps[step]),
                    confidence,
                );
                support.paths_by_steps[step] += confidence * end.weight;
                support.path_weight += end.weight;
                support.confident_paths += confidence * confidence * end.weight;
            }
        }
        for (y, support) in &mut supports.entries {
            support.rule_mean /= walk.reach(*y) as f32;
            support.rule_log_mean /= walk.reach(*y) as f32;
        }
    }

    #[inline(never)]
    fn add_constant_rules(&self, query: Query, supports: &mut Supports) {
        let graph = &self.multigraph;
        let premises = graph.opposites(query.node);
        for &premise in premises
            .iter()
            .step_by(premises.len().div_ceil(CONSTANTS_OF_ASKER).max(1))
        {
            if graph.members(premise).len() == 1 {
                continue;
            }
            for conclusion in self
                .constants
                .conclusions(graph, premise, query.relation)
                .iter()
            {
                let support = supports.of(conclusion.node);
                keep_highest(&mut support.best_constants, conclusion.confidence);
                support.constant_noisy_or += noisy_or_term(conclusion.confidence);
            }
        }
    }

    #[inline(never)]
    fn add_votes(&self, query: Query, supports: &mut Supports) {
        let graph = &self.multigraph;
        let mut voters = Vec::new();
        let (mut total, mut close_total) = (ABSTAINER, fourth_power(ABSTAINER));
        for &like in self.likeness().like(graph, query.node).iter() {
            let answers = graph.answers(like.node, query.relation);
            if (1..=MOST_VOTES).contains(&answers.len()) {
                let close = fourth_power(like.cosine);
                total += like.cosine;
                close_total += close;
                voters.push((like, close, answers));
            }
        }
        for (like, close, answers) in voters {
            let (vote, close_vote) = (like.cosine / total, close / close_total);
            for &y in answers {
                let support = supports.of(y);
                support.votes += vote;
                support.close_votes += close_vote;
                support.regression += like.coefficient;
            }
        }
    }

    #[inline(never)]
    fn add_answer_likeness(&self, query: Query, supports: &mut Supports) {
        let graph = &self.multigraph;
        let answers = graph.answers(query.node, query.relation);
        let compared = answers
            .iter()
            .step_by(answers.len().div_ceil(COMPARED_ANSWERS).max(1));
        let share = 1.0 / compared.len() as f32;
        for &answer in compared {
            for like in self.likeness().like(graph, answer).iter() {
                let support = supports.of(like.node);
                keep_highest(
                    std::array::from_mut(&mut support.nearest_answer),
                    like.cosine,
                );
                support.mean_answer += like.cosine * share;
                support.answer_regression += like.coefficient * share * answers.len() as f32;
            }
        }
    }

    fn answer(&self, query: Query, depth: Depth) -> Ref<'_, Answered> {
        if self.answered.borrow().asked != Some((query, depth)) {
            let graph = &self.multigraph;
            let Answered {
                asked,
                walk,
                supports,
                profile,
                is_answer,
                listed,
            } = &mut *self.answered.borrow_mut();
            *asked = Some((query, depth));
            walk.start_from(graph, query.node);
            supports.clear();
            self.add_path_rules(query.relation, walk, supports);
            if depth >= Depth::Rules {
                self.add_constant_rules(query, supports);
            }
            if depth == Depth::Likeness {
                self.add_votes(query, supports);

                self.add_answer_likeness(query, supports);
            }
            let answers = graph.answers(query.node, query.relation);
            for y in listed.drain(..) {
                is_answer[y as usize] = 0.0;
            }
            listed.extend(answers);
            for &y in answers {
                is_answer[y as usize] = 1.0;
            }
            let (highest, total) = match depth {
                Depth::Likeness => supports
                    .highest_and_total(|y| y != query.node && answers.binary_search(&y).is_err()),
                _ => Default::default(),
            };
            *profile = QueryProfile {
                asker: self.end_profiles(&[query.node], query.relation)[0],
                highest,
                total,
                edges: graph.edges_by(query.relation) as f32,
                askers: graph.holders(query.relation).len() as f32,
                answers: graph.holders(graph.inverse(query.relation)).len() as f32,
                is_backwards: Multigraph::is_backwards(query.relation),
            };
        }
        self.answered.borrow()
    }

    /// The nodes that have any support, in no order. They may include the asker and its present answers.
    pub fn supported(&self, query: Query, depth: Depth) -> Ref<'_, [(Node, Support)]> {
        Ref::map(self.answer(query, depth), |answered| {
            &answered.supports.entries[..]
        })
    }

    /// The events of other types between two nodes, and how recent the last is, from 0 to 1.
    fn other_events(&self, query: Query, y: Node) -> (f32, f32) {
        let graph = &self.graph;
        let (mut count, mut latest) = (0.0, f64::NEG_INFINITY);
        let both_ways = [(query.node, y), (y, query.node)];
        for &pair in &both_ways[..1 + usize::from(graph.is_directed())] {
            let Some(link) = graph.link_index(pair) else {
                continue;
            };
            for (event, &link_type) in graph.event_types(link).iter().enumerate() {
                if link_type != Multigraph::type_of(query.relation) {
                    count += 1.0;
                    latest = latest.max(graph.times(link).get(event).copied().unwrap_or(latest));
                }
            }
        }
        if latest == f64::NEG_INFINITY {
            return (count, 0.0);
        }
        (
            count,
            1.0 - graph.events_after(latest) as f32 / graph.event_count() as f32,
        )
    }

    #[inline(never)]
    fn peers(&self, y: Node, is_answer: &[f32]) -> Peers {
        let mut peers = Peers::default();
        let (mut total, mut close_total) = (ABSTAINER, fourth_power(ABSTAINER));
        for like in self.likeness().like(&self.multigraph, y).iter() {
            let vote = is_answer[like.node as usize];
            let close = fourth_power(like.cosine);
            total += like.cosine;
            close_total += close;
            peers.votes += vote * like.cosine;
            peers.close_votes += vote * close;
            peers.regression += vote * like.coefficient;
        }
        peers.votes /= total;
        peers.close_votes /= close_total;
        peers
    }

    /// All that is known of a query and of some of its candidates.
    #[inline(never)]
    pub fn candidates(
        &self,
        query: Query,
        depth: Depth,
        nodes: &[Node],
    ) -> (QueryProfile, Vec<Candidate>) {
        let answered = self.answer(query, depth);
        let ends = self.end_profiles(nodes, self.multigraph.inverse(query.relation));
        let has_peers = depth == Depth::Likeness && answered.profile.asker.edges > 0.0;
        let mut candidates = Vec::with_capacity(nodes.len());
        for (&y, end) in nodes.iter().zip(ends) {
            let support = answered.supports.get(y);
            let is_linked = support.against > 0.0;
            let (other_events, other_recency) = if is_linked {
                self.other_events(query, y)
            } else {
                (0.0, 0.0)
            };
            candidates.push(Candidate {
                support,
                end,
                reach: answered.walk.reach(y) as f32,
                other_events,
                other_recency,
                peers: if has_peers {
                    self.peers(y, &answered.is_answer)
                } else {
                    Peers::default()
                },
            });
        }
        (answered.profile, candidates)
    }
}

/// −log₂(1 − confidence), roughly.
#[inline(always)]
fn noisy_or_term(confidence: f32) -> f32 {
    crate::learn::rough_log2(1.0 / (1.0 - confidence))
}

/// −ln of a one-step rule's confidence, which is finite and above 0 whatever its record.
fn against(record: Record) -> f32 {
    const UNSEEN_HITS: f32 = 0.5;
    libm::logf((record.pairs as f32 + 1.0) / (record.hits as f32 + UNSEEN_HITS))
}

#[inline(always)]
fn fourth_power(value: f32) -> f32 {
    (value * value) * (value * value)
}
