//! Judges suggestions: some items of each later basket are given, and the rest are to be found.

use crate::baskets::{Baskets, FileSettings};
use crate::error::Result;
use crate::network::{Graph, Node, Side};
use crate::progress::Progress;
use crate::random::{sorted_sample, stream};
use crate::sort::Arrange;
use crate::top::TopK;
use linkcast_suggest::{Item, Request, Table, Wording, suggest};
use rand::seq::SliceRandom;
use serde::Serialize;

/// Past this many later baskets, a sample of them is tested.
const MOST_TESTED: usize = 20_000;
const METHODS: [&str; 4] = ["suggest", "suggester", "co-occurrence", "popularity"];

/// The outcome of `evaluateSuggest`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BasketReport {
    pub seed: u32,
    /// How many baskets were tested, how many items of each were given, and how long each list was.
    pub baskets: usize,
    pub given: usize,
    pub k: usize,
    /// In a network with time: the last time that was learned from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut: Option<f64>,
    pub results: Vec<BasketResult>,
}

/// Means over the tested baskets.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BasketResult {
    /// `"suggest"`, `"suggester"` (the file, with its default settings), `"co-occurrence"` or `"popularity"`.
    pub label: &'static str,
    /// The share of the k places that hold an item of the rest of the basket.
    pub precision_at_k: f64,
    /// The share of the rest of the basket that is in the list.
    pub recall_at_k: f64,
}

pub(crate) struct BasketTest<'a> {
    pub graph: &'a Graph,
    /// The last time to learn from. Without it, the share `fraction` of the baskets is drawn at random.
    pub cut: Option<f64>,
    pub fraction: f64,
    pub given: usize,
    /// Smaller baskets are not tested.
    pub min_items: usize,
    pub k: usize,
    pub seed: u32,
}

/// The `k` items that are most often in a basket with the given ones. `by_count` has all items, the commonest
/// first, and fills up the list.
fn by_co_occurrence(baskets: &Baskets, by_count: &[Item], given: &[Item], k: usize) -> Vec<Item> {
    let mut counts: foldhash::HashMap<Item, f64> = Default::default();
    for (partner, tally) in given.iter().flat_map(|&item| baskets.counts_with(item)) {
        *counts.entry(partner).or_default() += f64::from(tally.baskets);
    }
    let mut best = TopK::new(k);
    for (&item, &count) in counts.iter().filter(|(item, _)| !given.contains(item)) {
        best.offer((item, item), count);
    }
    let others = by_count
        .iter()
        .copied()
        .filter(|item| !counts.contains_key(item) && !given.contains(item));
    best.pairs()
        .map(|pair| pair.0)
        .chain(others)
        .take(k)
        .collect()
}

impl BasketTest<'_> {
    /// By node: whether it is a basket that is held out. With time, those are the ones that begin after the cut.
    fn held_out(&self) -> Vec<bool> {
        let (graph, sources) = (self.graph, self.graph.side(Side::Source));
        let mut is_held_out = graph.per_node(|x| self.cut.is_some() && sources.contains(&x));
        match self.cut {
            Some(cut) => {
                for (link, &(source, _)) in graph.links().iter().enumerate() {
                    is_held_out[source as usize] &= graph.times(link)[0] > cut;
                }
            }
            None => {
                let count = (self.fraction * sources.len() as f64).round() as usize;
                for source in sorted_sample(
                    &mut stream(self.seed.into(), "baskets"),
                    sources.len() as u64,
                    count,
                ) {
                    is_held_out[source as usize] = true;
                }
            }
        }
        is_held_out
    }

    /// Only for a bipartite graph.
    pub fn report(&self, progress: &Progress) -> Result<BasketReport> {
        let graph = self.graph;
        let is_held_out = self.held_out();
        let past = graph.filter(|link| match self.cut {
            Some(cut) => 0..graph.times(link).partition_point(|&time| time <= cut),
            None => graph.all_if(link, !is_held_out[graph.links()[link].0 as usize]),
        });
        let mut tested: Vec<Node> = graph
            .all_nodes()
            .filter(|&x| is_held_out[x as usize] && graph.degree(x) >= self.min_items)
            .collect();
        if tested.is_empty() || past.links().is_empty() {
            fail!(
                TooLittleData,
                "There is no basket to test: it needs earlier baskets to learn from, and later ones of {} items or more. Change fraction, at or given.",
                self.min_items
            );
        }
        let rng = &mut stream(self.seed.into(), "given");
        tested.shuffle(rng);
        tested.truncate(MOST_TESTED);

        let all = Baskets::new(&past, 1);
        let settings = FileSettings::default();
        let supported = Baskets::new(&past, settings.min_support as usize);
        let file = supported.to_suggester(settings, Wording::default(), &|_| Default::default());
        let mut by_count: Vec<Item> = (0..all.item_count()).collect();
        by_count.arrange_by_key(|&item| (std::cmp::Reverse(all.popularity(item).baskets), item));

        let mut results = METHODS.map(|label| BasketResult {
            label,
            ..BasketResult::default()
        });
        for (done, &source) in tested.iter().enumerate() {
            progress.report(done, tested.len())?;
            let mut nodes = graph.successors()[source].to_vec();
            nodes.shuffle(rng);
            let (given, rest) = nodes.split_at_mut(self.given);
            rest.sort_unstable();
            let items_in = |baskets: &Baskets| -> Vec<Item> {
                given
                    .iter()
                    .filter_map(|&node| baskets.item(node))
                    .collect()
            };
            let suggested = |table: &dyn Table, basket: &[Item]| -> Vec<Item> {
                suggest(
                    table,
                    &Request {
                        basket,
                        top: self.k,
                        ..Request::default()
                    },
                )
                .iter()
                .map(|own| own.item)
                .collect()
            };
            let basket = items_in(&all);
            let lists = [
                (&all, suggested(&all, &basket)),
                (&supported, suggested(&file, &items_in(&supported))),
                (&all, by_co_occurrence(&all, &by_count, &basket, self.k)),
                (
                    &all,
                    by_count
                        .iter()
                        .copied()
                        .filter(|item| !basket.contains(item))
                        .take(self.k)
                        .collect(),
                ),
            ];
            for (result, (baskets, list)) in results.iter_mut().zip(lists) {
                let hits = list
                    .iter()
                    .filter(|&&item| rest.binary_search(&baskets.nodes[item as usize]).is_ok())
                    .count() as f64;
                result.precision_at_k += hits / self.k as f64 / tested.len() as f64;
                result.recall_at_k += hits / rest.len() as f64 / tested.len() as f64;
            }
        }
        progress.finish()?;
        Ok(BasketReport {
            seed: self.seed,
            baskets: tested.len(),
            given: self.given,
            k: self.k,
            cut: self.cut,
            results: results.into(),
        })
    }
}
