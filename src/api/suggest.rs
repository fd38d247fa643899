//! `suggest`, `toSuggester` and `evaluateSuggest`: items for the basket of someone who is not in the network.

use super::prediction::USUAL_TOP_OF_EACH;
use super::splits::{USUAL_FUTURE, share};
use super::{Name, Network, Time};
use crate::baskets::{self, Baskets, FileSettings};
use crate::error::Result;
use crate::evaluate::baskets::{BasketReport, BasketTest};
use crate::limits::check_result;
use crate::network::{Note, Noun, Side};
use crate::progress::Progress;
use crate::random::Seed;
use crate::score::explanation::Reason;
use linkcast_suggest::{Item, Request};
use serde::{Deserialize, Serialize};

/// Options of `suggest`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SuggestOptions {
    /// At most so many. Default: 10.
    pub top: Option<u64>,
    /// Only these items.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Names"))]
    pub among: Option<Vec<Name>>,
    /// Not these items.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Names"))]
    pub exclude: Vec<Name>,
    /// Add this many of its best reasons to each row.
    pub reasons: usize,
    /// The type of link that puts an item in a basket. Default: the goal or, without one, any type.
    #[serde(rename = "type")]
    pub link_type: Option<Name>,
}

/// An item, and the estimated chance that it joins the basket.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Suggestion<'a> {
    pub node: &'a str,
    /// Its display name, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub score: f64,
    /// If they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasons: Option<Vec<Reason>>,
}

/// Options of `toSuggester`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SuggesterOptions {
    /// Every item and every number in the file stands for at least this many different sources. Default: 5.
    pub min_support: Option<u32>,
    /// Each item keeps at most this many partners. Default: 20.
    pub per_item: Option<usize>,
    /// As for `suggest`.
    #[serde(rename = "type")]
    pub link_type: Option<Name>,
}

/// Options of `evaluateSuggest`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct EvaluateSuggestOptions {
    /// How many items of each tested basket are given. Default: 1.
    pub given: Option<usize>,
    /// The length of each list. Default: 10.
    pub k: Option<usize>,
    /// Only baskets of this many items are tested. Default: one more than `given`.
    pub min_items: Option<usize>,
    /// The share of the events that comes after the cut or, without time, of the baskets that are tested. Default: 0.2.
    pub fraction: Option<f64>,
    /// In place of `fraction`: test the baskets that begin later than this.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | number | Date"))]
    pub at: Option<Time>,
    /// As for `suggest`.
    #[serde(rename = "type")]
    pub link_type: Option<Name>,
    pub seed: Seed,
}

impl Network {
    /// The targets that are likeliest to join some others, for someone who is not in the network.
    /// Unknown names are ignored.
    ///
    /// ```
    /// let orders = b"order,item\n1,tea\n1,pot\n2,jam\n2,bun";
    /// let network = linkcast::Network::read(orders, &Default::default())?;
    /// assert_eq!(network.suggest(&["tea".into()], &Default::default())?[0].node, "pot");
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn suggest(&self, items: &[Name], options: &SuggestOptions) -> Result<Vec<Suggestion<'_>>> {
        let context = self.asked_context(options.link_type.as_ref())?;
        let baskets = context.baskets()?;
        let find = |names: &[Name]| -> Vec<Item> {
            names
                .iter()
                .filter_map(|name| baskets.item(self.labels().get(&name.0, Side::Target)?))
                .collect()
        };
        let among = options.among.as_deref().map(find);
        let request = Request {
            basket: &find(items),
            top: check_result(
                options
                    .top
                    .unwrap_or(USUAL_TOP_OF_EACH)
                    .min(baskets.nodes.len() as u64),
            )?,
            among: among.as_deref(),
            exclude: &find(&options.exclude),
            reasons: options.reasons,
        };
        let narrator = self.narrator(&context);
        let wording = narrator.basket_wording();
        let mut suggestions = Vec::new();
        for own in linkcast_suggest::suggest(&*baskets, &request) {
            let node = baskets.nodes[own.item as usize];
            let reasons = own
                .reasons
                .iter()
                .map(|because| narrator.basket_reason(&wording, because, &baskets.nodes));
            suggestions.push(Suggestion {
                node: self.labels().name(node),
                label: narrator.label(node).map(Into::into),
                score: own.score.into(),
                reasons: (options.reasons > 0).then(|| reasons.collect()),
            });
        }
        Ok(suggestions)
    }

    fn require_two_sides(&self, call: &str) -> Result<()> {
        if !self.graph().is_bipartite() {
            fail!(
                NotApplicable,
                "{call} needs two sides, such as orders and products, so that no source is an item. Read the network with bipartite: true."
            );
        }
        Ok(())
    }

    /// A file for `linkcast/suggest`, which holds items and nothing about any source, with notes on it.
    pub fn to_suggester(&self, options: &SuggesterOptions) -> Result<(Vec<u8>, Vec<Note>)> {
        self.require_two_sides("toSuggester")?;
        let usual = FileSettings::default();
        let settings = FileSettings {
            min_support: options.min_support.unwrap_or(usual.min_support),
            per_item: options.per_item.unwrap_or(usual.per_item),
        };
        let least = settings.min_support;
        if least == 0 {
            fail!(InvalidOption, "Option minSupport must be at least 1.");
        }
        let context = self.asked_context(options.link_type.as_ref())?;
        crate::memory::make_room(context.graph().bytes(baskets::FOOTPRINT))?;
        let baskets = Baskets::new(context.graph(), least as usize);
        let narrator = self.narrator(&context);
        let wording = narrator.basket_wording();

        let sources = &wording.baskets;
        let mut notes = Vec::new();
        if baskets.nodes.is_empty() {
            let message = format!(
                "The suggester is empty, because no item has {least} different {sources}. Use more data, or lower minSupport."
            );
            notes.push(Note::new("empty-suggester", message));
        }
        if narrator.words.noun != Noun::People {
            let message = format!(
                "Each number in the file stands for at least {least} different {sources}, and one customer may have placed several of those. \
                 To count people, read the network with customers as its sources."
            );
            notes.push(Note::new("sources-are-not-people", message));
        }
        let names = |node| {
            (
                self.labels().name(node).into(),
                narrator.label(node).map(Into::into),
            )
        };
        Ok((
            baskets.to_suggester(settings, wording, &names).to_bytes(),
            notes,
        ))
    }

    /// Hides part of each later basket, and reports how much of it `suggest` and its rivals find.
    pub fn evaluate_suggest(
        &self,
        options: &EvaluateSuggestOptions,
        progress: &Progress,
    ) -> Result<BasketReport> {
        self.require_two_sides("evaluateSuggest")?;
        let (given, k) = (
            options.given.unwrap_or(1),
            options.k.unwrap_or(USUAL_TOP_OF_EACH as usize),
        );
        if k == 0 {
            fail!(InvalidOption, "Option k must be at least 1.");
        }
        let is_timed = self.graph().can_forecast() || options.at.is_some();
        let context = self.asked_context(options.link_type.as_ref())?;
        crate::memory::make_room(3.0 * context.graph().bytes(baskets::FOOTPRINT))?;
        let test = BasketTest {
            graph: context.graph(),
            cut: is_timed
                .then(|| self.cut("", options.at.as_ref(), options.fraction, USUAL_FUTURE))
                .transpose()?,
            fraction: share("", options.fraction, USUAL_FUTURE)?,
            given,
            min_items: options.min_items.unwrap_or(0).max(given.saturating_add(1)),
            k,
            seed: options.seed.draw()?,
        };
        test.report(progress)
    }
}
