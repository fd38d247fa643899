//! The best items for a basket, by their conditional chances.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// An item's place in a table. The more popular items come first.
pub type Item = u32;

/// An item's chances start from the popularity of each other item, which counts as this many baskets.
/// Tuned on Online Retail.
const PRIOR_BASKETS: f32 = 10.0;

/// How often something is in some baskets.
#[derive(Clone, Copy)]
pub struct Tally {
    pub baskets: u32,
    /// Its share of them, where small and recent baskets count more.
    pub share: f32,
}

/// An item that goes with another, and its share of that one's baskets.
#[derive(Clone, Copy)]
pub struct Partner {
    pub item: Item,
    pub share: f32,
}

/// Which items go together.
pub trait Table {
    fn item_count(&self) -> Item;
    fn basket_count(&self) -> u32;
    /// How often an item is in all baskets.
    fn popularity(&self, item: Item) -> Tally;
    /// In no order.
    fn partners(&self, item: Item) -> Vec<Partner>;
    /// How many baskets hold both an item and one of its partners.
    fn together(&self, item: Item, partner: Item) -> u32;
}

/// One question. Its items must be those of the table, and may repeat.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    pub basket: &'a [Item],
    pub top: usize,
    pub among: Option<&'a [Item]>,
    pub exclude: &'a [Item],
    /// At most this many for each suggestion.
    pub reasons: usize,
}

/// A suggested item was in `count` of the `of` baskets that hold `with` or, without that, of all baskets.
#[derive(Clone, Copy)]
pub struct Because {
    pub with: Option<Item>,
    pub count: u32,
    pub of: u32,
    /// Its share of the evidence.
    pub share: f32,
}

pub struct Suggestion {
    pub item: Item,
    /// The estimated chance that the item joins such a basket.
    pub score: f32,
    /// Best first.
    pub reasons: Vec<Because>,
}

/// The places of the highest `count` of some scores, best first. Among equals the lower place wins.
fn highest(scores: impl Iterator<Item = (u32, f32)>, count: usize) -> Vec<u32> {
    // Scores are not negative, so their bits order as they do.
    keys_in_order(
        scores
            .map(|(place, score)| (score.to_bits(), Reverse(place)))
            .collect(),
        count,
    )
}

#[inline(never)]
fn keys_in_order(keys: Vec<(u32, Reverse<u32>)>, count: usize) -> Vec<u32> {
    let mut heap = BinaryHeap::from(keys);
    let mut places = Vec::new();
    while places.len() < count
        && let Some((_, Reverse(place))) = heap.pop()
    {
        places.push(place);
    }
    places
}

/// One item of the basket.
struct Chosen {
    item: Item,
    /// The weight of popularity in its chances.
    prior: f32,
    partners: Vec<Partner>,
}

impl Chosen {
    /// What a partner's own record adds to the square of its chance.
    fn evidence(&self, table: &dyn Table, partner: Partner) -> f32 {
        let by_popularity = self.prior * table.popularity(partner.item).share;
        let chance = by_popularity + (1.0 - self.prior) * partner.share;
        chance * chance - by_popularity * by_popularity
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Allowed,
    Barred,
    InBasket,
}

fn standings(items: usize, request: &Request) -> Vec<Standing> {
    let mut standings = vec![
        if request.among.is_some() {
            Standing::Barred
        } else {
            Standing::Allowed
        };
        items
    ];
    for &item in request.among.unwrap_or_default() {
        standings[item as usize] = Standing::Allowed;
    }
    for &item in request.exclude {
        standings[item as usize] = Standing::Barred;
    }
    for &item in request.basket {
        standings[item as usize] = Standing::InBasket;
    }
    standings
}

fn add_reasons(table: &dyn Table, basket: &[Chosen], suggestions: &mut [Suggestion], count: usize) {
    let mut places = vec![u32::MAX; table.item_count() as usize];
    for (place, suggestion) in (0..).zip(&*suggestions) {
        places[suggestion.item as usize] = place;
    }
    let mut evidence: Vec<Vec<(Item, f32)>> = vec![Vec::new(); suggestions.len()];
    for chosen in basket {
        for &partner in &chosen.partners {
            if let Some(own) = evidence.get_mut(places[partner.item as usize] as usize) {
                own.push((chosen.item, chosen.evidence(table, partner)));
            }
        }
    }
    for (suggestion, own) in suggestions.iter_mut().zip(evidence) {
        let total = own
            .iter()
            .fold(f32::MIN_POSITIVE, |sum, entry| sum + entry.1);
        for place in highest((0..).zip(own.iter().map(|entry| entry.1)), count) {
            let (with, amount) = own[place as usize];
            suggestion.reasons.push(Because {
                with: Some(with),
                count: table.together(with, suggestion.item),
                of: table.popularity(with).baskets,
                share: amount / total,
            });
        }
        if own.is_empty() {
            suggestion.reasons.push(Because {
                with: None,
                count: table.popularity(suggestion.item).baskets,
                of: table.basket_count(),
                share: 1.0,
            });
        }
    }
}

/// The items that are likeliest to join a basket, best first. For an empty basket they are the most popular.
///
/// Each item of the basket gives a chance, and the score is their root mean square. That lets one
/// telling item outweigh several that say little, where a plain mean would dilute it.
pub fn suggest(table: &dyn Table, request: &Request) -> Vec<Suggestion> {
    let standings = standings(table.item_count() as usize, request);
    let mut basket = Vec::new();
    let mut evidence = vec![0.0; standings.len()];
    let mut squared_priors = 0.0;
    // Going by the table's order makes the sums the same for any order of the basket.
    for (item, _) in (0..)
        .zip(&standings)
        .filter(|(_, standing)| **standing == Standing::InBasket)
    {
        let prior = PRIOR_BASKETS / (table.popularity(item).baskets as f32 + PRIOR_BASKETS);
        let chosen = Chosen {
            item,
            prior,
            partners: table.partners(item),
        };
        for &partner in &chosen.partners {
            evidence[partner.item as usize] += chosen.evidence(table, partner);
        }
        squared_priors += prior * prior;
        basket.push(chosen);
    }

    let score = |item: Item| {
        let popularity = table.popularity(item).share;
        if basket.is_empty() {
            return popularity;
        }
        let squares = evidence[item as usize] + squared_priors * popularity * popularity;
        (squares / basket.len() as f32).sqrt()
    };
    // Of the items without evidence, only the most popular can get into the list.
    let mut candidates = Vec::new();
    let mut without_evidence = 0;
    for (item, _) in (0..)
        .zip(&standings)
        .filter(|(_, standing)| **standing == Standing::Allowed)
    {
        let has_evidence = evidence[item as usize] > 0.0;
        if has_evidence || without_evidence < request.top {
            without_evidence += usize::from(!has_evidence);
            candidates.push((item, score(item)));
        }
    }

    let mut suggestions = Vec::new();
    for item in highest(candidates.into_iter(), request.top) {
        suggestions.push(Suggestion {
            item,
            score: score(item),
            reasons: Vec::new(),
        });
    }
    if request.reasons > 0 {
        add_reasons(table, &basket, &mut suggestions, request.reasons);
    }
    suggestions
}
