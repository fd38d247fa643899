//! Which kinds of node link to which, and which have many links.

use super::Profiles;
use crate::network::{Graph, Kind, Node, Pair, Side};
use crate::sort::Arrange;

/// Lifts are measured as if this many more links had fallen as by chance.
const PRIOR_LINKS: f64 = 5.0;
/// Differences between kinds count as far as they pass this many standard errors.
const STANDARD_ERRORS: f64 = 3.0;
/// A pair of columns is used if it tells this much about a link (in nats), and is among the best few.
const LEAST_INFORMATION: f64 = 0.005;
const MOST_BLOCKS: usize = 12;
/// Columns are compared on about this many links at most.
const MOST_LINKS: usize = 200_000;

type Kinds = (u32, u32);

/// How much more often than by chance each kind in one column links to each kind in another.
struct MixingTable {
    columns: [usize; 2],
    is_unordered: bool,
    /// By end and kind: its share of the links.
    shares: [Vec<f64>; 2],
    links: f64,
    counts: foldhash::HashMap<Kinds, f64>,
    /// The lift of equal kinds, and of different ones.
    same: f64,
    different: f64,
    /// How much single pairs of kinds vary around those.
    variance: f64,
    information: f64,
}

impl MixingTable {
    fn kinds(&self, profiles: &Profiles, (x, y): Pair) -> Option<Kinds> {
        let (a, b) = (
            profiles.kind(self.columns[0], x)?,
            profiles.kind(self.columns[1], y)?,
        );
        Some(if self.is_unordered && b < a {
            (b, a)
        } else {
            (a, b)
        })
    }

    fn by_chance(&self, (a, b): Kinds) -> f64 {
        let ways = if self.is_unordered && a != b {
            2.0
        } else {
            1.0
        };
        ways * self.links * self.shares[0][a as usize] * self.shares[1][b as usize]
    }

    fn usual_lift(&self, (a, b): Kinds) -> f64 {
        if a == b { self.same } else { self.different }
    }

    fn count(&self, kinds: Kinds) -> f64 {
        self.counts.get(&kinds).copied().unwrap_or(0.0)
    }

    /// The posterior mean under a gamma prior, so that rare kinds stay near the usual lift.
    fn lift(&self, kinds: Kinds) -> f64 {
        let usual = self.usual_lift(kinds);
        usual * (1.0 + self.variance * self.count(kinds))
            / (1.0 + self.variance * usual * self.by_chance(kinds))
    }

    fn measure_likeness(&mut self, linked: &[Kinds]) {
        let same = linked.iter().filter(|(a, b)| a == b).count() as f64;
        let expected: f64 = (0..self.shares[0].len() as u32)
            .map(|a| self.by_chance((a, a)))
            .sum();
        self.same = (same + PRIOR_LINKS) / (expected + PRIOR_LINKS);
        self.different = (self.links - same + PRIOR_LINKS) / (self.links - expected + PRIOR_LINKS);
    }

    /// By moments: without differences, count × (count − 1) would have the mean expected².
    fn measure_variance(&mut self, linked: &[Kinds]) {
        let square = |value: f64| value * value;
        let [sources, targets] = &self.shares;
        let spread = |shares: &[f64]| shares.iter().map(|&share| square(share)).sum::<f64>();
        let diagonal: f64 = sources
            .iter()
            .zip(targets)
            .map(|(a, b)| square(a * b))
            .sum();
        let ways = if self.is_unordered { 2.0 } else { 1.0 };
        let off_diagonal = ways * (spread(sources) * spread(targets) - diagonal);
        let expected = square(self.links)
            * (square(self.same) * diagonal + square(self.different) * off_diagonal);
        let mut excess = expected;
        for &kinds in linked {
            excess +=
                self.count(kinds) - 1.0 - 2.0 * self.usual_lift(kinds) * self.by_chance(kinds);
        }
        self.variance = (excess / expected - STANDARD_ERRORS * (2.0 / expected).sqrt()).max(0.0);
    }

    fn new(graph: &Graph, profiles: &Profiles, columns: [usize; 2]) -> Option<Self> {
        let mut block = Self {
            columns,
            is_unordered: graph.kind == Kind::Undirected,
            shares: columns.map(|column| vec![0.0; profiles.columns[column].kind_count]),
            links: 0.0,
            counts: Default::default(),
            same: 1.0,
            different: 1.0,
            variance: 0.0,
            information: 0.0,
        };
        let links = graph
            .links()
            .iter()
            .step_by(1 + graph.links().len() / MOST_LINKS);
        let linked: Vec<Kinds> = links
            .filter_map(|&link| block.kinds(profiles, link))
            .collect();
        if linked.is_empty() {
            return None;
        }
        block.links = linked.len() as f64;
        for &(a, b) in &linked {
            *block.counts.entry((a, b)).or_default() += 1.0;
            let back = if block.is_unordered { (b, a) } else { (a, b) };
            for (source, target) in [(a, b), back] {
                block.shares[0][source as usize] += 0.5 / block.links;
                block.shares[1][target as usize] += 0.5 / block.links;
            }
        }
        if columns[0] == columns[1] {
            block.measure_likeness(&linked);
        }
        block.measure_variance(&linked);
        block.information = linked
            .iter()
            .map(|&kinds| libm::log(block.lift(kinds)))
            .sum::<f64>()
            / block.links;
        (block.information > LEAST_INFORMATION).then_some(block)
    }
}

/// What one pair of columns says of a pair of nodes.
pub(crate) struct Affinity {
    /// The source's column, and the target's.
    pub columns: [usize; 2],
    pub lift: f64,
    /// Links between their two kinds, over those that chance would give.
    pub observed_lift: f64,
}

pub(crate) struct Mixing {
    profiles: Profiles,
    /// The most telling first.
    blocks: Vec<MixingTable>,
}

impl Mixing {
    pub fn new(graph: &Graph, profiles: &Profiles) -> Self {
        let columns_of = |side: Side| -> Vec<usize> {
            let is_used =
                |&column: &usize| graph.side(side).any(|x| profiles.kind(column, x).is_some());
            (0..profiles.column_count()).filter(is_used).collect()
        };
        let targets = columns_of(Side::Target);
        let mut blocks = Vec::new();
        for source in columns_of(Side::Source) {
            for &target in targets
                .iter()
                .filter(|&&target| graph.is_bipartite() || target == source)
            {
                blocks.extend(MixingTable::new(graph, profiles, [source, target]));
            }
            blocks.arrange_by(|a, b| b.information.total_cmp(&a.information));
            blocks.truncate(MOST_BLOCKS);
        }
        Self {
            profiles: profiles.clone(),
            blocks,
        }
    }

    /// The product of the lifts of an oriented pair, over some of the blocks.
    pub fn lift(&self, pair: Pair, blocks: std::ops::Range<usize>) -> f64 {
        let mut lift = 1.0;
        for block in self.blocks.iter().take(blocks.end).skip(blocks.start) {
            lift *= block
                .kinds(&self.profiles, pair)
                .map_or(1.0, |kinds| block.lift(kinds));
        }
        lift
    }

    pub fn affinities(&self, pair: Pair) -> Vec<Affinity> {
        let affinity = |block: &MixingTable| {
            let kinds = block.kinds(&self.profiles, pair)?;
            Some(Affinity {
                columns: block.columns,
                lift: block.lift(kinds),
                observed_lift: crate::network::ratio(block.count(kinds), block.by_chance(kinds)),
            })
        };
        self.blocks.iter().filter_map(affinity).collect()
    }
}

/// For each node, how many times the usual number of links its attributes suggest.
pub(crate) fn appeal(graph: &Graph, profiles: &Profiles) -> Vec<f64> {
    /// A kind's effect is measured as if it had this many more nodes without one.
    const PRIOR_NODES: f64 = 20.0;
    const PASSES: usize = 2;
    let mut effects = vec![0.0; graph.nodes];
    let sides = if graph.is_bipartite() {
        &[Side::Source, Side::Target][..]
    } else {
        &[Side::Source]
    };
    for &side in sides {
        let linked: Vec<Node> = graph.side(side).filter(|&x| graph.degree(x) > 0).collect();
        let size = |x: Node| libm::log(graph.degree(x) as f64);
        let usual = linked.iter().map(|&x| size(x)).sum::<f64>() / linked.len().max(1) as f64;
        for column in (0..PASSES).flat_map(|_| 0..profiles.column_count()) {
            let mut sums = vec![0.0; profiles.columns[column].kind_count];
            let mut counts = vec![PRIOR_NODES; sums.len()];
            for &x in &linked {
                if let Some(kind) = profiles.kind(column, x) {
                    sums[kind as usize] += size(x) - usual - effects[x as usize];
                    counts[kind as usize] += 1.0;
                }
            }
            for x in graph.side(side) {
                if let Some(kind) = profiles.kind(column, x) {
                    effects[x as usize] += sums[kind as usize] / counts[kind as usize];
                }
            }
        }
    }
    effects.into_iter().map(libm::exp).collect()
}
