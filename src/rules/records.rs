//! Single rules with their exact records and an instance, for showing to people. Mining counts on a
//! sample and leaves out hubs, so a rule that is shown is counted again.

use super::evidence::{Evidence, Query};
use super::mining::{CountedRule, Record, shuffled_holders};
use super::multigraph::{Multigraph, Relation};
use super::paths::Pattern;
use crate::network::{Adjacency, Node};
use crate::sort::Arrange;

/// Counting a rule, or looking for an instance of it, stops after this many edges.
const MOST_EDGES: usize = 300_000;

/// "Nodes that have `relation` to `constant` also have the asked relation to the candidate."
pub(crate) struct ConstantRule {
    pub relation: Relation,
    pub constant: Node,
    /// A node for which it holds.
    pub example: Node,
    pub record: Record,
}

/// A depth-first search along some relations, which never returns to a node.
struct PathSearch<'a> {
    graph: &'a Multigraph,
    path: Vec<Node>,
    edges: usize,
}

impl PathSearch<'_> {
    /// Hands each path to `arrive`, until that returns true or the edges are spent. Returns whether it stopped early.
    fn follow(&mut self, relations: &[Relation], arrive: &mut dyn FnMut(&[Node]) -> bool) -> bool {
        let Some((&relation, rest)) = relations.split_first() else {
            return arrive(&self.path);
        };
        for &next in self.graph.answers(self.path[self.path.len() - 1], relation) {
            self.edges += 1;
            if self.edges > MOST_EDGES {
                return true;
            }
            if self.path.contains(&next) {
                continue;
            }
            self.path.push(next);
            let stops = self.follow(rest, arrive);
            self.path.pop();
            if stops {
                return true;
            }
        }
        false
    }
}

impl Evidence {
    /// A rule's record over all pairs that its path joins.
    pub fn count_rule(&self, relation: Relation, pattern: Pattern) -> CountedRule {
        if let Some(&known) = self.counted.borrow().get(&(relation, pattern)) {
            return known;
        }
        let (graph, relations) = (&self.multigraph, pattern.relations());
        let mut rule = CountedRule {
            pattern,
            record: Record::default(),
            is_sample: false,
        };
        let mut search = PathSearch {
            graph,
            path: Vec::new(),
            edges: 0,
        };
        for x in shuffled_holders(graph, relations[0]) {
            let mut ends = Vec::new();
            search.path = vec![x];
            rule.is_sample = search.follow(&relations, &mut |path| {
                ends.push(path[relations.len()]);
                false
            });
            ends.sort_unstable();
            ends.dedup();
            rule.record.pairs += ends.len() as u32;
            Adjacency::intersect(&ends, graph.answers(x, relation), |_, _| {
                rule.record.hits += 1
            });
            if rule.is_sample {
                break;
            }
        }
        self.counted.borrow_mut().insert((relation, pattern), rule);
        rule
    }

    /// A relation's most confident patterns, best first.
    pub fn best_patterns(&self, relation: Relation, count: usize) -> Vec<Pattern> {
        let holding = self
            .rules(relation)
            .iter()
            .filter(|(_, record)| record.hits > 1);
        let mut patterns = by_confidence(
            holding
                .map(|(&pattern, &record)| (pattern, record))
                .collect(),
        );
        patterns.truncate(count);
        patterns
    }

    /// The patterns of the rules that lead from the asker to a candidate, the most confident first.
    pub fn patterns_to(&self, query: Query, y: Node) -> Vec<Pattern> {
        let rules = self.rules(query.relation);
        let mut found = Vec::new();
        for (pattern, ends) in self.walk(query.node).patterns() {
            if let Some(&record) = rules.get(&pattern)
                && record.hits > 0
                && ends.iter().any(|end| end.node == y)
            {
                found.push((pattern, record));
            }
        }
        by_confidence(found)
    }

    /// The nodes of a path with a pattern, both ends included.
    pub fn instance(&self, (x, y): (Node, Node), pattern: Pattern) -> Option<Vec<Node>> {
        let mut relations = pattern.relations();
        let last = relations.pop()?;
        let mut search = PathSearch {
            graph: &self.multigraph,
            path: vec![x],
            edges: 0,
        };
        let mut found = None;
        search.follow(&relations, &mut |path| {
            if !path.contains(&y) && self.multigraph.has_edge(path[relations.len()], last, y) {
                found = Some([path, &[y]].concat());
            }
            found.is_some()
        });
        found
    }

    /// The most confident rule with a constant that leads to a candidate, among those that start from a relation
    /// for which `may_start` holds. Its record leaves out the asker.
    pub fn constant_rule(
        &self,
        query: Query,
        y: Node,
        may_start: &dyn Fn(Relation) -> bool,
    ) -> Option<ConstantRule> {
        let graph = &self.multigraph;
        let linked = graph.answers(y, graph.inverse(query.relation));
        let mut best: Option<ConstantRule> = None;
        let mut edges = 0;
        for &relation in graph
            .relations_of(query.node)
            .iter()
            .filter(|&&relation| may_start(relation))
        {
            for &constant in graph
                .answers(query.node, relation)
                .iter()
                .filter(|&&constant| constant != y)
            {
                let members = graph.answers(constant, graph.inverse(relation));
                let (mut hits, mut example) = (0, query.node);
                if edges <= MOST_EDGES {
                    edges += members.len().min(linked.len());
                    Adjacency::intersect(members, linked, |at, _| {
                        if members[at] != query.node {
                            (hits, example) = (hits + 1, members[at]);
                        }
                    });
                }
                if hits == 0 {
                    continue;
                }
                let others = members.len() - 1 - usize::from(members.binary_search(&y).is_ok());
                let record = Record {
                    hits,
                    pairs: others as u32,
                };
                if best
                    .as_ref()
                    .is_none_or(|best| record.confidence() > best.record.confidence())
                {
                    best = Some(ConstantRule {
                        relation,
                        constant,
                        example,
                        record,
                    });
                }
            }
        }
        best
    }

    /// The node that is most like the asker among those that have a candidate as an answer.
    pub fn like_asker(&self, query: Query, y: Node) -> Option<Node> {
        let alike = self.likeness().like(&self.multigraph, query.node);
        alike
            .iter()
            .map(|like| like.node)
            .find(|&z| self.multigraph.has_edge(z, query.relation, y))
    }

    /// The asker's present answer that is most like a candidate.
    pub fn like_answer(&self, query: Query, y: Node) -> Option<Node> {
        let alike = self.likeness().like(&self.multigraph, y);
        alike
            .iter()
            .map(|like| like.node)
            .find(|&z| self.multigraph.has_edge(query.node, query.relation, z))
    }

    /// How many edges two nodes have in common, each with the same relation and neighbour.
    pub fn shared_edges(&self, x: Node, y: Node) -> usize {
        let graph = &self.multigraph;
        let mut count = 0;
        for &relation in graph.relations_of(x) {
            Adjacency::intersect(
                graph.answers(x, relation),
                graph.answers(y, relation),
                |_, _| count += 1,
            );
        }
        count
    }
}

/// Among equals, the shorter pattern comes first.
fn by_confidence(mut rules: Vec<(Pattern, Record)>) -> Vec<Pattern> {
    rules.arrange_by(|a, b| {
        b.1.confidence()
            .total_cmp(&a.1.confidence())
            .then(a.0.cmp(&b.0))
    });
    rules.into_iter().map(|(pattern, _)| pattern).collect()
}
