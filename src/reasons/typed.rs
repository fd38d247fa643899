//! Reasons that come from types of link: a rule, its record and an instance.

use super::timing::DAY;
use super::words::CART_VERB;
use super::{Narrator, listed};
use crate::error::Result;
use crate::features::Topic;
use crate::model::fit::{Rule, RuleStep};
use crate::network::{Clock, LIKED, LinkType, Node, Pair, TimeUnit, civil_date, counted};
use crate::progress::Progress;
use crate::rules::{
    CountedRule, Depth, Evidence, Multigraph, Pattern, Query, Record, Relation, TypeView,
};
use crate::score::explanation::{Reason, ReasonKind};
use crate::sort::Arrange;

/// Of the rules that lead to a pair, the best few are counted in full, and the best of those is shown.
const RULES_COUNTED: usize = 3;
/// `fit` lists at most this many rules for each type.
const RULES_LISTED: usize = 5;
/// The nodes of a rule's path, from its first to the last but one. The last is Y.
const VARIABLES: [&str; 4] = ["X", "A", "B", "C"];

/// "41 of 60 such pairs".
fn record_in_words(rule: &CountedRule) -> String {
    let Record { hits, pairs } = rule.record;
    let sample = if rule.is_sample { " in a sample" } else { "" };
    format!("{hits} of {}{sample}", counted(pairs as usize, "such pair"))
}

fn record_numbers(record: Record) -> [(&'static str, f64); 2] {
    [("hits", record.hits.into()), ("pairs", record.pairs.into())]
}

/// One candidate of one query.
struct TypedPair<'a> {
    narrator: &'a Narrator<'a>,
    evidence: &'a Evidence,
    query: Query,
    candidate: Node,
}

impl TypedPair<'_> {
    fn reason(
        &self,
        kind: ReasonKind,
        text: String,
        nodes: &[Node],
        relations: &[Relation],
        numbers: &[(&'static str, f64)],
    ) -> Reason {
        Reason {
            types: relations
                .iter()
                .map(|&relation| self.narrator.type_name(relation).into())
                .collect(),
            ..self.narrator.reason(kind, text, nodes, numbers)
        }
    }

    fn clause(&self, from: Node, relation: Relation, to: Node) -> String {
        self.narrator
            .clause(self.narrator.name(from), relation, self.narrator.name(to))
    }

    /// Whether the reasons speak to a person, of items. They then name no other person.
    fn is_personal(&self) -> bool {
        self.evidence.graph.is_bipartite() && self.narrator.sources_are_people()
    }

    /// A dislike counts as evidence for a liking, but it is never given as the reason for one.
    fn may_cite(&self, relation: Relation) -> bool {
        let is_liking = |relation| self.narrator.type_name(relation) == LIKED;
        !self.evidence.graph.types.are_verdicts()
            || is_liking(relation)
            || !is_liking(self.query.relation)
    }

    /// "Tuesday" within a week of the network's last event, and otherwise the date.
    fn day(&self, time: f64) -> Option<String> {
        let graph = &self.evidence.graph;
        let unit = graph.clock.unit().filter(|unit| *unit != TimeUnit::Year)?;
        let [day, today] = [time, graph.span()?.1].map(|time| (unit.seconds(time) / DAY).floor());
        Some(match today - day < 7.0 {
            true => civil_date(day * DAY)?.weekday().to_string(),
            false => Clock::Dates { order: None }.spell(day * DAY),
        })
    }

    /// What the person has already done with the item: "In your cart since Tuesday".
    fn own_action(&self, rule: &CountedRule, relation: Relation) -> Option<Reason> {
        let graph = &self.evidence.graph;
        let link = graph.link_index((self.query.node, self.candidate))?;
        let last = graph
            .event_types(link)
            .iter()
            .rposition(|&own| own == Multigraph::type_of(relation))?;
        let time = graph.times(link).get(last).copied();
        let day = time.and_then(|time| self.day(time));
        let text = match (self.narrator.verb(self.narrator.type_name(relation)), day) {
            (CART_VERB, Some(day)) => format!("In your cart since {day}"),
            (CART_VERB, None) => "In your cart".into(),
            (verb, Some(day)) => format!("You {verb} this on {day}"),
            (verb, None) => format!("You {verb} this"),
        };
        let mut numbers = record_numbers(rule.record).to_vec();
        numbers.extend(time.map(|time| ("time", time)));
        Some(self.reason(ReasonKind::OwnAction, text, &[], &[relation], &numbers))
    }

    fn path_rule(&self) -> Option<Reason> {
        let mut patterns = self.evidence.patterns_to(self.query, self.candidate);
        patterns.retain(|pattern| {
            pattern
                .relations()
                .into_iter()
                .all(|relation| self.may_cite(relation))
        });
        if self.is_personal() {
            patterns.retain(|pattern| pattern.steps() == 1);
        }
        patterns.truncate(RULES_COUNTED);
        let ends = (self.query.node, self.candidate);
        let with_instance =
            |rule: CountedRule| Some((rule, self.evidence.instance(ends, rule.pattern)?));
        let (rule, path) = counted_rules(self.evidence, self.query.relation, &patterns)
            .into_iter()
            .find_map(with_instance)?;
        let relations = rule.pattern.relations();
        if self.is_personal() && self.narrator.words.has_goal {
            return self.own_action(&rule, relations[0]);
        }
        let clauses: Vec<String> = path
            .windows(2)
            .zip(&relations)
            .map(|(step, &relation)| self.clause(step[0], relation, step[1]))
            .collect();
        let text = format!(
            "{}. That pattern holds for {}",
            joined(&clauses),
            record_in_words(&rule)
        );
        let mut reason = self.reason(
            ReasonKind::PathRule,
            text,
            &path,
            &relations,
            &record_numbers(rule.record),
        );
        reason
            .numbers
            .extend(rule.is_sample.then_some(("sampled", 1.0)));
        Some(reason)
    }

    fn constant_rule(&self) -> Option<Reason> {
        let rule = self
            .evidence
            .constant_rule(self.query, self.candidate, &|relation| {
                self.may_cite(relation)
            })?;
        let (narrator, Record { hits, pairs }) = (self.narrator, rule.record);
        let relations = [rule.relation, rule.relation, self.query.relation];
        if self.is_personal() {
            let text = format!(
                "{} who {} {} also {} this",
                if hits == 1 { "Someone" } else { "People" },
                narrator.verb(narrator.type_name(rule.relation)),
                narrator.name(rule.constant),
                narrator.asked_verb()
            );
            return Some(self.reason(
                ReasonKind::AlsoChosen,
                text,
                &[rule.constant],
                &relations[1..],
                &[("count", hits.into())],
            ));
        }
        let clauses = [
            self.clause(self.query.node, rule.relation, rule.constant),
            self.clause(rule.example, rule.relation, rule.constant),
            self.clause(rule.example, self.query.relation, self.candidate),
        ];
        let text = format!(
            "{}. That pattern holds for {hits} of {} that {} the first link",
            joined(&clauses),
            counted(pairs as usize, "other node"),
            if pairs == 1 { "shares" } else { "share" }
        );
        let nodes = [self.query.node, rule.constant, rule.example, self.candidate];
        Some(self.reason(
            ReasonKind::ConstantRule,
            text,
            &nodes,
            &relations,
            &record_numbers(rule.record),
        ))
    }

    /// The rule that `rules` scores the pair by, which may be of either kind.
    fn most_confident_rule(&self) -> Option<Reason> {
        let support = self
            .evidence
            .candidates(self.query, Depth::Rules, &[self.candidate])
            .1[0]
            .support;
        let by_constant =
            (support.best_constants[0] > support.best_rules[0]).then(|| self.constant_rule());
        by_constant.flatten().or_else(|| self.path_rule())
    }

    /// `link` has the asked relation, and one of its ends, `like`, resembles `own`.
    fn like_node(&self, link: Pair, like: Node, own: Node) -> Reason {
        let count = self.evidence.shared_edges(like, own);
        let text = format!(
            "{}, and {} has {} in common with {}",
            self.clause(link.0, self.query.relation, link.1),
            self.narrator.name(like),
            counted(count, "link"),
            self.narrator.name(own)
        );
        self.reason(
            ReasonKind::LikeNode,
            text,
            &[link.0, link.1, own],
            &[self.query.relation],
            &[("count", count as f64)],
        )
    }

    fn like_asker(&self) -> Option<Reason> {
        let like = self.evidence.like_asker(self.query, self.candidate)?;
        Some(self.like_node((like, self.candidate), like, self.query.node))
    }

    fn like_answer(&self) -> Option<Reason> {
        let like = self.evidence.like_answer(self.query, self.candidate)?;
        Some(self.like_node((self.query.node, like), like, self.candidate))
    }

    fn common_answer(&self) -> Option<Reason> {
        let (graph, relation) = (&self.evidence.multigraph, self.query.relation);
        let count = graph.answers(self.candidate, graph.inverse(relation)).len();
        let role = match (
            graph.inverse(relation) == relation,
            Multigraph::is_backwards(relation),
        ) {
            (true, _) => "an end",
            (_, true) => "the source",
            (_, false) => "the target",
        };
        let text = format!(
            "{} is {role} of {count} of the {} of the type {}",
            self.narrator.name(self.candidate),
            counted(self.narrator.graph().links().len(), "link"),
            self.narrator.type_name(relation)
        );
        (count > 0).then(|| {
            self.reason(
                ReasonKind::CommonAnswer,
                text,
                &[self.candidate],
                &[relation],
                &[("count", count as f64)],
            )
        })
    }
}

/// "a, b, and c".
fn joined(clauses: &[String]) -> String {
    match clauses {
        [rest @ .., last] if !rest.is_empty() => format!("{}, and {last}", rest.join(", ")),
        _ => clauses.concat(),
    }
}

/// Those of some rules that ever hold, counted in full, the most confident first.
fn counted_rules(
    evidence: &Evidence,
    relation: Relation,
    patterns: &[Pattern],
) -> Vec<CountedRule> {
    let mut rules: Vec<CountedRule> = patterns
        .iter()
        .map(|&pattern| evidence.count_rule(relation, pattern))
        .collect();
    rules.retain(|rule| rule.record.hits > 0);
    rules.arrange_by(|a, b| {
        b.record
            .confidence()
            .total_cmp(&a.record.confidence())
            .then(a.pattern.cmp(&b.pattern))
    });
    rules
}

impl Narrator<'_> {
    /// `asked` has the asking end first, and `link` is the same pair in the link's own direction.
    pub(super) fn typed_reason(
        &self,
        topic: Topic,
        view: &TypeView,
        is_learned: bool,
        link: Pair,
        asked: Pair,
    ) -> Option<Reason> {
        let is_bipartite = self.graph().is_bipartite();
        let (asker, candidate) = if is_bipartite { link } else { asked };
        let pair = TypedPair {
            narrator: self,
            evidence: &view.evidence,
            query: view.query(asker),
            candidate,
        };
        let by_others = || self.also_chosen(link).or_else(|| pair.constant_rule());
        match topic {
            Topic::PathRules if pair.is_personal() => pair.path_rule().or_else(by_others),
            Topic::PathRules if !is_learned => pair.most_confident_rule(),
            Topic::PathRules => pair.path_rule(),
            Topic::TypePopularity if is_bipartite && self.words.has_goal => {
                self.popularity(link).filter(|_| self.has_popular_end(link))
            }
            Topic::TypePopularity => pair.common_answer(),
            _ if pair.is_personal() => by_others(),
            Topic::ConstantRules => pair.constant_rule(),
            Topic::LikeAskers => pair.like_asker(),
            _ => pair.like_answer(),
        }
    }

    fn rule_in_words(&self, relation: Relation, rule: &CountedRule) -> Rule {
        let relations = rule.pattern.relations();
        let variables = [&VARIABLES[..relations.len()], &["Y"]].concat();
        let clauses: Vec<String> = variables
            .windows(2)
            .zip(&relations)
            .map(|(step, &own)| self.clause(step[0], own, step[1]))
            .collect();
        let clauses: Vec<&str> = clauses.iter().map(String::as_str).collect();
        let step = |&own: &Relation| RuleStep {
            link_type: self.type_name(own).into(),
            backwards: Multigraph::is_backwards(own),
        };
        Rule {
            link_type: self.type_name(relation).into(),
            text: format!(
                "If {}, then {}. That holds for {}",
                listed(&clauses),
                self.clause("X", relation, "Y"),
                record_in_words(rule)
            ),
            path: relations.iter().map(step).collect(),
            pairs: rule.record.pairs,
            hits: rule.record.hits,
            sampled: rule.is_sample,
        }
    }

    /// The strongest rules of each of some types, type after type.
    pub fn strongest_rules(&self, evidence: &Evidence, types: &[LinkType]) -> Result<Vec<Rule>> {
        let relations: Vec<Relation> = types
            .iter()
            .map(|&link_type| Multigraph::forwards(link_type))
            .collect();
        evidence.mine(&relations, &Progress::default())?;
        let mut rules = Vec::new();
        for relation in relations {
            for rule in counted_rules(
                evidence,
                relation,
                &evidence.best_patterns(relation, RULES_LISTED),
            ) {
                rules.push(self.rule_in_words(relation, &rule));
            }
        }
        Ok(rules)
    }
}
