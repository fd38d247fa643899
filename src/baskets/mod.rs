//! A network's sources as baskets of its targets, and which items go together in them.
//!
//! Nothing here depends on what a source is called: baskets are ordered by what they hold, and weights
//! are whole numbers, so their sums do not depend on any order.

mod file;
mod recency;

pub(crate) use file::FileSettings;

use crate::network::{Adjacency, Footprint, Graph, Node, Rows, Side};
use crate::random::mix;
use crate::sort::Arrange;
use linkcast_suggest::{Item, Partner, Table, Tally};
use std::cell::RefCell;

pub(crate) const FOOTPRINT: Footprint = Footprint {
    node: 80.0,
    link: 16.0,
    event: 0.0,
};

/// The weight of the latest basket of one item. A basket of n items counts 1 / √n of that.
const FULL_WEIGHT: f64 = 1e6;

/// An item's partners are counted in its smallest baskets, until those have held this many lines, and so
/// many more for each basket that it has. So the work for all items stays in proportion to the lines.
const LINES_PER_ITEM: usize = 2_000;
const LINES_PER_BASKET: usize = 150;
/// One question can afford this many more for each of its items.
const LINES_PER_QUESTION: usize = 1_000_000;

/// A basket before it has its place.
struct Unplaced {
    source: Node,
    size: usize,
    /// When the last of its items was chosen.
    time: f64,
    /// A hash of its items.
    contents: u64,
}

pub(crate) struct Baskets {
    /// By item.
    pub nodes: Vec<Node>,
    /// By node.
    items: Vec<Option<Item>>,
    /// By basket, the smallest first.
    contents: Rows<Item>,
    weights: Vec<u32>,
    /// By item: its baskets, ascending.
    holders: Adjacency,
    popularity: Vec<Tally>,
    /// By item, and all 0 between uses: a count of baskets, and their weight.
    sums: RefCell<Vec<(u32, u64)>>,
}

/// The last event between a source and a target, or 0 without time.
fn last_time(graph: &Graph, source: Node, place: usize, first_link: usize) -> f64 {
    let link = match graph.is_directed() || graph.is_bipartite() {
        true => Some(first_link + place),
        false => graph.link_index((source, graph.successors()[source][place])),
    };
    link.and_then(|link| graph.times(link).last().copied())
        .unwrap_or(0.0)
}

/// The baskets that hold any supported node. `ranks` numbers those nodes.
fn unplaced(graph: &Graph, ranks: &[Option<u32>]) -> Vec<Unplaced> {
    let mut baskets = Vec::new();
    let mut first_link = 0;
    for source in graph.side(Side::Source) {
        let mut basket = Unplaced {
            source,
            size: 0,
            time: f64::NEG_INFINITY,
            contents: 0,
        };
        for (place, &node) in graph.successors()[source].iter().enumerate() {
            if let Some(rank) = ranks[node as usize] {
                basket.size += 1;
                basket.time = basket.time.max(last_time(graph, source, place, first_link));
                basket.contents = mix(basket.contents ^ (u64::from(rank) + 1));
            }
        }
        first_link += graph.successors().size(source);
        baskets.extend((basket.size > 0).then_some(basket));
    }
    baskets.arrange_by(|a, b| {
        a.size
            .cmp(&b.size)
            .then(a.contents.cmp(&b.contents))
            .then(a.time.total_cmp(&b.time))
    });
    baskets
}

impl Baskets {
    /// A target with fewer than `min_support` sources is no item, and has no effect on anything here.
    pub fn new(graph: &Graph, min_support: usize) -> Self {
        let supported: Vec<Node> = graph
            .side(Side::Target)
            .filter(|&y| graph.predecessors().size(y) >= min_support)
            .collect();
        let mut ranks = vec![None; graph.nodes];
        for (rank, &node) in (0..).zip(&supported) {
            ranks[node as usize] = Some(rank);
        }
        let baskets = unplaced(graph, &ranks);
        let ranked = Rows::from_lists(baskets.iter().map(|basket| {
            graph.successors()[basket.source]
                .iter()
                .filter_map(|&node| ranks[node as usize])
        }));
        let times: Vec<f64> = baskets.iter().map(|basket| basket.time).collect();
        let recencies = recency::weights(&ranked, &times, supported.len());
        let weights: Vec<u32> = baskets
            .iter()
            .zip(recencies)
            .map(|(basket, recency)| {
                (FULL_WEIGHT * recency / (basket.size as f64).sqrt()).ceil() as u32
            })
            .collect();

        let mut totals = vec![0u64; supported.len()];
        for (basket, &weight) in (0..).zip(&weights) {
            for &rank in &ranked[basket] {
                totals[rank as usize] += u64::from(weight);
            }
        }
        let mut by_popularity: Vec<usize> = (0..supported.len()).collect();
        by_popularity.arrange_by_key(|&rank| (std::cmp::Reverse(totals[rank]), rank));
        let all: u64 = weights.iter().map(|&weight| u64::from(weight)).sum();
        let tally = |&rank: &usize| Tally {
            baskets: graph.predecessors().size(supported[rank]) as u32,
            share: (totals[rank] as f64 / all as f64) as f32,
        };

        let nodes: Vec<Node> = by_popularity.iter().map(|&rank| supported[rank]).collect();
        let mut items = vec![None; graph.nodes];
        for (item, &node) in (0..).zip(&nodes) {
            items[node as usize] = Some(item);
        }
        let all_baskets = 0..baskets.len() as u32;
        let contents = Rows::from_lists(all_baskets.clone().map(|basket| {
            ranked[basket]
                .iter()
                .filter_map(|&rank| items[supported[rank as usize] as usize])
        }));
        let lines =
            all_baskets.flat_map(|basket| contents[basket].iter().map(move |&item| (item, basket)));
        Self {
            holders: Rows::group(nodes.len(), lines),
            popularity: by_popularity.iter().map(tally).collect(),
            sums: vec![(0, 0); nodes.len()].into(),
            nodes,
            items,
            contents,
            weights,
        }
    }

    pub fn item(&self, node: Node) -> Option<Item> {
        self.items[node as usize]
    }

    /// The partners of an item that are in `min_support` of the baskets that were looked at, and the baskets that were not.
    #[inline(never)]
    fn count_partners(
        &self,
        item: Item,
        min_support: u32,
        spare_lines: usize,
    ) -> (Vec<(Item, Tally)>, &[u32]) {
        let holders = &self.holders[item];
        let mut budget = spare_lines + LINES_PER_ITEM + LINES_PER_BASKET * holders.len();
        let sums = &mut self.sums.borrow_mut()[..];
        let mut touched = Vec::new();
        let mut looked_at = 0;
        for &basket in holders {
            let Some(rest) = budget.checked_sub(self.contents.size(basket)) else {
                break;
            };
            (budget, looked_at) = (rest, looked_at + 1);
            let weight = u64::from(self.weights[basket as usize]);
            for &other in &self.contents[basket] {
                let sum = &mut sums[other as usize];
                if sum.0 == 0 {
                    touched.push(other);
                }
                *sum = (sum.0 + 1, sum.1 + weight);
            }
        }
        let total = sums[item as usize].1 as f64;
        let mut partners = Vec::new();
        for other in touched {
            let (baskets, weight) = std::mem::take(&mut sums[other as usize]);
            if baskets >= min_support && other != item {
                partners.push((
                    other,
                    Tally {
                        baskets,
                        share: (weight as f64 / total) as f32,
                    },
                ));
            }
        }
        (partners, &holders[looked_at..])
    }

    /// The `count` likeliest partners of an item among those in `min_support` of its baskets, ascending, with exact counts.
    pub fn best_partners(&self, item: Item, min_support: u32, count: usize) -> Vec<(Item, Tally)> {
        let (partners, not_looked_at) = self.count_partners(item, min_support, 0);
        // Shares are positive, so their bits order as they do. These keys put the highest first, and then the lowest item.
        let key = |&(partner, tally): &(Item, Tally)| {
            u64::from(!tally.share.to_bits()) << 32 | u64::from(partner)
        };
        let mut keys: Vec<u64> = partners.iter().map(key).collect();
        let first_left_out = if keys.len() > count {
            *keys.select_nth_unstable(count).1
        } else {
            u64::MAX
        };
        let mut best = partners;
        best.retain(|own| key(own) < first_left_out);
        best.arrange_by_key(|own| own.0);
        for (partner, tally) in &mut best {
            Adjacency::intersect(not_looked_at, &self.holders[*partner], |_, _| {
                tally.baskets += 1
            });
        }
        best
    }

    /// How many baskets hold an item together with each other one.
    pub fn counts_with(&self, item: Item) -> Vec<(Item, Tally)> {
        self.count_partners(item, 1, LINES_PER_QUESTION).0
    }
}

impl Table for Baskets {
    fn item_count(&self) -> Item {
        self.nodes.len() as Item
    }

    fn basket_count(&self) -> u32 {
        self.weights.len() as u32
    }

    fn popularity(&self, item: Item) -> Tally {
        self.popularity[item as usize]
    }

    fn partners(&self, item: Item) -> Vec<Partner> {
        self.counts_with(item)
            .into_iter()
            .map(|(item, tally)| Partner {
                item,
                share: tally.share,
            })
            .collect()
    }

    fn together(&self, item: Item, partner: Item) -> u32 {
        let mut count = 0;
        Adjacency::intersect(&self.holders[item], &self.holders[partner], |_, _| {
            count += 1
        });
        count
    }
}
