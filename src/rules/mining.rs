//! Mines path rules: "where these relations lead from x to y, x also has the asked relation to y".
//!
//! A rule is counted only on nodes that have the asked relation at all, since nothing may have been recorded
//! for the others. That is the partial completeness assumption of AMIE (Galárraga et al. 2013).

use super::multigraph::{Multigraph, Relation};
use super::paths::{Pattern, Walk};
use super::settings::{
    FEWEST_SAMPLED, MOST_KEPT_PATTERNS, MOST_SAMPLED, SAMPLED_FOR_SHORT_RULES, SAMPLED_NODES,
    UNSEEN_PAIRS,
};
use crate::error::Result;
use crate::network::{Node, Rows};
use crate::progress::Progress;
use crate::random::mix;

/// How often a rule holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Record {
    /// The pairs that its body joins.
    pub pairs: u32,
    /// Those of them that have the asked relation.
    pub hits: u32,
}

impl Record {
    #[inline]
    pub fn confidence(self) -> f32 {
        self.hits as f32 / (self.pairs as f32 + UNSEEN_PAIRS)
    }
}

/// A path rule as it is shown.
#[derive(Clone, Copy)]
pub(crate) struct CountedRule {
    pub pattern: Pattern,
    pub record: Record,
    /// Whether the count stopped before it had seen every pair.
    pub is_sample: bool,
}

/// One relation's rules: all that have one step, and the longer ones that ever hold.
pub(super) type PathRules = foldhash::HashMap<Pattern, Record>;

/// The nodes that have a relation, in a fixed random order. All relations share that order, so a sample
/// of its first nodes serves several at once.
pub(super) fn shuffled_holders(graph: &Multigraph, relation: Relation) -> Vec<Node> {
    let key = |&x: &Node| mix(x.into()) << 32 | u64::from(x);
    let mut keys: Vec<u64> = graph.holders(relation).iter().map(key).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| key as Node).collect()
}

struct Miner<'a> {
    graph: &'a Multigraph,
    relations: &'a [Relation],
    /// By place in `relations`.
    rules: Vec<PathRules>,
    /// By node: its place among the source's partners, counted from 1, or 0.
    partners: Vec<u32>,
}

impl Miner<'_> {
    /// `asked` are the places of the relations for which the walk's source was sampled.
    #[inline(never)]
    fn count_hits(&mut self, walk: &Walk, source: Node, asked: &[u32]) {
        let mut edges = Vec::new();
        let mut count = 0;
        for &place in asked {
            for &y in self.graph.answers(source, self.relations[place as usize]) {
                if self.partners[y as usize] == 0 {
                    count += 1;
                    self.partners[y as usize] = count;
                }
                edges.push((self.partners[y as usize], place));
            }
        }
        let by_partner = Rows::group(count as usize + 1, edges.iter().copied());
        for (pattern, ends) in walk.patterns() {
            for end in ends {
                for &place in &by_partner[self.partners[end.node as usize]] {
                    self.rules[place as usize].entry(pattern).or_default().hits += 1;
                }
            }
        }
        for &place in asked {
            for &y in self.graph.answers(source, self.relations[place as usize]) {
                self.partners[y as usize] = 0;
            }
            for &relation in self.graph.relations_of(source) {
                self.rules[place as usize]
                    .entry(Pattern::of(relation))
                    .or_default();
            }
        }
    }

    #[inline(never)]
    fn count_pairs(&mut self, sizes: &[(Pattern, u32)], asked: &[u32]) {
        for &place in asked {
            let rules = &mut self.rules[place as usize];
            for (pattern, size) in sizes {
                if let Some(record) = rules.get_mut(pattern) {
                    record.pairs += size;
                }
            }
        }
    }
}

/// The rules of each of some relations. A relation's rules do not depend on which others are mined with it.
///
/// One pass finds the patterns that ever hold, and a second counts the pairs of those alone, which keeps
/// the far more numerous others out of memory.
pub(super) fn mine(
    graph: &Multigraph,
    most_steps: usize,
    relations: &[Relation],
    progress: &Progress,
) -> Result<Vec<PathRules>> {
    let size = match most_steps {
        ..=2 => SAMPLED_FOR_SHORT_RULES,
        _ => (SAMPLED_NODES / graph.relations_in_use().len().max(1))
            .clamp(FEWEST_SAMPLED, MOST_SAMPLED),
    };
    let mut sampled = Vec::new();
    for (place, &relation) in (0..).zip(relations) {
        sampled.extend(
            shuffled_holders(graph, relation)
                .into_iter()
                .take(size)
                .map(|x| (x, place)),
        );
    }
    let asked = Rows::group(graph.node_count(), sampled.iter().copied());
    let sources: Vec<Node> = (0..graph.node_count() as Node)
        .filter(|&x| asked.size(x) > 0)
        .collect();
    let mut miner = Miner {
        graph,
        relations,
        rules: vec![PathRules::default(); relations.len()],
        partners: vec![0; graph.node_count()],
    };
    let mut walk = Walk::new(graph, most_steps);
    let sizes_of = |walk: &Walk| -> Vec<(Pattern, u32)> {
        walk.patterns()
            .map(|(pattern, ends)| (pattern, ends.len() as u32))
            .collect()
    };
    // As far as memory allows, the first pass keeps what the second needs of each walk.
    let (mut kept, mut kept_patterns) = (Vec::new(), 0);
    for (done, &source) in sources.iter().enumerate() {
        progress.report(done, 2 * sources.len())?;
        walk.start_from(graph, source);
        miner.count_hits(&walk, source, &asked[source]);
        if kept_patterns < MOST_KEPT_PATTERNS {
            kept.push(sizes_of(&walk));
            kept_patterns += kept[done].len();
        }
    }
    for (done, &source) in sources.iter().enumerate() {
        progress.report(sources.len() + done, 2 * sources.len())?;
        let sizes = kept.get_mut(done).map(std::mem::take).unwrap_or_else(|| {
            walk.start_from(graph, source);
            sizes_of(&walk)
        });
        miner.count_pairs(&sizes, &asked[source]);
    }
    for (rules, &relation) in miner.rules.iter_mut().zip(relations) {
        rules.remove(&Pattern::of(relation));
    }
    Ok(miner.rules)
}
