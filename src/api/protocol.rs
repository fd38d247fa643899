//! Judging a caller's own method: the split as data, and their scores as a scorer.

use super::{Evaluation, Name, Network, Split};
use crate::error::{Result, quoted};
use crate::evaluate::{Protocol, TestedMethod, Trial};
#[cfg(target_arch = "wasm32")]
use crate::jobs::Plan;
use crate::network::{GraphPart, Pair, Rows};
use crate::random::Seed;
use crate::score::Scorer;
use crate::score::itemised::Itemised;
use crate::sort::Arrange;
use crate::split::Fold;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Options of `split`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SplitOptions {
    /// As for `evaluate`. With repeats, this is the first.
    pub split: Option<Split>,
    /// The type of link to ask about. Default: the goal or, without one, any type.
    #[serde(rename = "type")]
    pub link_type: Option<Name>,

    pub seed: Seed,
    /// Set to false to get only the hidden links.
    pub observed: Option<bool>,
}

/// A split as data.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(target_arch = "wasm32", tsify(type_params = "Link = [string, string]"))]
pub struct SplitData<'a> {
    pub seed: u32,
    /// The nodes that a method may know of.
    pub nodes: Vec<&'a str>,
    /// The events that a method may see.
    pub observed: Vec<LinkEvent<'a>>,
    /// The links to find. After a time cut these are the new ones.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Link[]"))]
    pub hidden: Vec<HiddenLink<'a>>,
    /// After a time cut: the observed links that occur again.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Link[]"))]
    pub repeated: Vec<HiddenLink<'a>>,
    /// For a time split: the last time observed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut: Option<f64>,
    /// How many events a method may see.
    pub events: usize,
}

/// A pair or, where links of any type are asked for, a record with the type.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum HiddenLink<'a> {
    Pair((&'a str, &'a str)),
    Typed {
        source: &'a str,
        #[serde(rename = "type")]
        link_type: &'a str,
        target: &'a str,
    },
}

/// One row of a network. Dates are given as seconds since 1970.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LinkEvent<'a> {
    pub source: &'a str,
    pub target: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub link_type: Option<&'a str>,
}

/// Scores that the caller computed from the observed part of a split. Higher means more likely.
/// Pairs not listed score 0 or, if any score is negative, rank last.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct OwnScores {
    /// What to call them in the report.
    pub name: String,
    /// `[source, target, score]`.
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = "readonly (readonly [Name, Name, number] | readonly Name[])[]")
    )]
    #[serde(default)]
    pub pairs: Option<Vec<(Name, Name, f64)>>,
}

/// A scorer that gives some sorted pairs their scores, and every other 0.
fn scorer_of(observed: &GraphPart, pairs: &[Pair], scores: &[f64]) -> Rc<Scorer> {
    let mut sorted = Vec::new();
    if scores.iter().any(|&score| score < 0.0) {
        // Only the order matters, and ranks are positive.
        sorted = scores.to_vec();
        crate::network::sort_floats(&mut sorted);
        sorted.dedup_by(|a, b| crate::metrics::tied(*a, *b));
    }
    let mut scores = scores.to_vec();
    for score in scores.iter_mut().filter(|_| !sorted.is_empty()) {
        *score = sorted.partition_point(|other| other <= score) as f64;
    }
    let graph = &observed.graph;
    let targets = Rows::group(graph.nodes, pairs.iter().copied());
    let signal = Itemised::new(
        |_| 1.0,
        move |x, emit| {
            let own = scores[targets.span(x)].iter().copied();
            emit("given", &mut targets[x].iter().copied().zip(own))
        },
    );
    Scorer::new(graph, signal)
}

impl Evaluation<'_> {
    /// What one part's split leaves, as a network of its own.
    #[cfg(target_arch = "wasm32")]
    pub fn observed(&self, plan: Plan, part: u32) -> Result<Network> {
        let (trial, _) = self.whole_trial(plan, part)?;
        let dataset = self.network.dataset.borrow();
        dataset.portion(&trial.fold.observed).map(Network::new)
    }

    /// The pairs that a caller's own method must score in one part, by place in the nodes of
    /// [`Self::observed`]. They are in order, which does not tell the hidden links from the rest.
    #[cfg(target_arch = "wasm32")]
    pub fn pairs_to_score(&self, plan: Plan, part: u32) -> Result<Vec<(u32, u32)>> {
        let (trial, protocol) = self.trial(plan, part)?;
        Ok(trial.listing(&protocol)?.pairs)
    }

    pub(super) fn own_methods(
        &self,
        trial: &Trial,
        protocol: &Protocol,
    ) -> Result<Vec<TestedMethod>> {
        let mut tested_methods = Vec::new();
        let mut own_scores = self.own_scores;
        for own in &self.options.scores {
            let name = own.name.clone();
            if let Some(pairs) = &own.pairs {
                let scorer = self.network.own_scorer(pairs, &trial.fold)?;
                tested_methods.push(TestedMethod::Own {
                    name,
                    scorer,
                    is_sample: false,
                });
                continue;
            }
            let listing = trial.listing(protocol)?;
            let Some(scores) = own_scores.split_off(..listing.pairs.len()) else {
                fail!(
                    InvalidOption,
                    "Option scores needs pairs or a method for {}.",
                    quoted(&name)
                );
            };
            tested_methods.push(TestedMethod::Own {
                name,
                scorer: scorer_of(&trial.fold.observed, &listing.pairs, scores),
                is_sample: listing.is_sample,
            });
        }
        Ok(tested_methods)
    }
}

impl Network {
    fn events_of(&self, portion: &GraphPart) -> Result<Vec<LinkEvent<'_>>> {
        let graph = &portion.graph;
        crate::limits::check_result(graph.event_count() as u64)?;
        let mut events = Vec::new();
        for (link, &pair) in graph.links().iter().enumerate() {
            let (source, target) = self.names(portion.outer_pair(pair));
            let (times, weights) = (graph.times(link), graph.weights(link));
            let event = |at: usize| LinkEvent {
                source,
                target,
                time: times.get(at).copied(),
                weight: weights.get(at).copied(),
                link_type: self.type_name(graph.event_types(link).get(at).copied()),
            };
            events.extend((0..graph.multiplicity(link)).map(event));
        }
        Ok(events)
    }

    /// Every event, link after link.
    ///
    /// ```
    /// let network = linkcast::Network::read(b"ann bob\nann bob", &Default::default())?;
    /// assert_eq!(network.events()?.len(), 2);
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn events(&self) -> Result<Vec<LinkEvent<'_>>> {
        self.events_of(&self.whole().observed)
    }
    /// The split that `evaluate` makes from the same options.
    pub fn split(&self, options: &SplitOptions) -> Result<SplitData<'_>> {
        let seed = options.seed.draw()?;
        let asked = self.asked_type(options.link_type.as_ref())?;
        let trial = self.trial(
            &self.split_or_default(&options.split),
            0,
            seed,
            asked,
            false,
        )?;
        let fold = &trial.fold;
        let graph = &fold.observed.graph;
        let names = |pair: Pair| self.names(fold.observed.outer_pair(pair));
        let observed = match options.observed {
            Some(false) => Vec::new(),
            _ => self.events_of(&fold.observed)?,
        };
        let (mut hidden, mut repeated) = (Vec::new(), Vec::new());
        let mut list = |link, was_seen| {
            if was_seen {
                repeated.push(link)
            } else {
                hidden.push(link)
            }
        };
        for &pair in fold.hidden.iter().filter(|_| !graph.is_typed()) {
            list(HiddenLink::Pair(names(pair)), graph.has_link(pair));
        }
        let seen = graph.typed_links();
        for link in fold
            .typed
            .iter()
            .filter(|link| asked.is_none_or(|asked| asked == link.link_type))
        {
            let (source, target) = names(link.pair);
            let named = match asked {
                Some(_) => HiddenLink::Pair((source, target)),
                None => HiddenLink::Typed {
                    source,
                    link_type: self.graph().types.name(link.link_type),
                    target,
                },
            };
            list(named, seen.binary_search(link).is_ok());
        }
        Ok(SplitData {
            seed,
            nodes: graph.all_nodes().map(|x| names((x, x)).0).collect(),
            observed,
            hidden,
            repeated,
            cut: fold.cut,
            events: graph.event_count(),
        })
    }

    fn own_scorer(&self, given: &[(Name, Name, f64)], fold: &Fold) -> Result<Rc<Scorer>> {
        let mut entries: Vec<(Pair, f64)> = Vec::new();
        for (source, target, score) in given {
            let pair = self
                .graph()
                .orient(self.labels().find_pair(&source.0, &target.0)?);
            entries.extend(fold.observed.inner_pair(pair).map(|pair| (pair, *score)));
        }
        entries.arrange_by_key(|entry| entry.0);
        entries.dedup_by(|a, b| a.0 == b.0 && crate::metrics::tied(a.1, b.1));
        if let Some(twice) = entries.windows(2).find(|two| two[0].0 == two[1].0) {
            let (source, target) = self.names(fold.observed.outer_pair(twice[0].0));
            fail!(
                InvalidOption,
                "Option scores gives {} and {} two different scores. Give each pair one.",
                quoted(source),
                quoted(target)
            );
        }
        let (pairs, scores): (Vec<Pair>, Vec<f64>) = entries.into_iter().unzip();
        Ok(scorer_of(&fold.observed, &pairs, &scores))
    }
}
