//! `evaluate` and the α sweep.

use super::{Name, Network, OwnScores};
use crate::error::Result;
use crate::evaluate::report::Report;
use crate::evaluate::{self, Entrant, Fold, Hide, Isolated, Negatives, Protocol};
use crate::method::{Method, Setting, USUAL_MISSING};
use crate::network::Side;
use crate::progress::Progress;
use crate::random::{Seed, mix};
use crate::read;
use crate::score::candidates::Candidates;
use serde::Deserialize;
use std::rc::Rc;

const MOST_REPEATS: u32 = 1000;
/// Each method holds a row as long as the network has nodes.
const MOST_ROW_ENTRIES: f64 = 4e7;

/// What to hide.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Split {
    /// A share of the links (default 0.1) with all their events, `repeats` times (default 1).
    Random {
        #[serde(default)]
        fraction: Option<f64>,
        #[serde(default)]
        repeats: Option<u32>,
        #[serde(default)]
        isolated: Isolated,
    },
    /// These pairs, with all their events.
    Given {
        #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Pair[]"))]
        links: Vec<(Name, Name)>,
        #[serde(default)]
        isolated: Isolated,
    },
    /// Every event later than `at`, or the last `fraction` of the events (default 0.2).
    Time {
        #[serde(default)]
        #[cfg_attr(target_arch = "wasm32", tsify(type = "string | number | Date"))]
        at: Option<Name>,
        #[serde(default)]
        fraction: Option<f64>,
    },
}

impl Split {
    /// The question that the split asks.
    pub(super) fn setting(&self, seed: u32, candidates: Candidates) -> Setting {
        let missing = match self {
            Self::Random {
                fraction: Some(fraction),
                ..
            } => *fraction,
            _ => USUAL_MISSING,
        };
        Setting {
            seed,
            forecast: matches!(self, Self::Time { .. }),
            repeats: candidates == Candidates::All,
            missing,
        }
    }
}

/// Options of `evaluate`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct EvaluateOptions {
    /// Default: `["auto"]`.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Method[]"))]
    pub methods: Option<Vec<Method>>,
    /// The caller's own scores for this split (see `split`). Their results follow those of `methods`.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly OwnScores[]"))]
    pub scores: Vec<OwnScores>,
    /// Default: the last fifth of the events if the network has two time stamps or more, else a
    /// random tenth of the links.
    pub split: Option<Split>,
    pub candidates: Candidates,
    /// Sample this many non-links, or insist on `"all"`. Default: all, unless that is too much work.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | \"all\""))]
    pub negatives: Negatives,
    /// For precision and recall at k. Default: the number of positives.
    pub k: Option<usize>,
    /// Also return ROC and precision-recall curves.
    pub curves: bool,
    /// Build activity vectors from all events, hidden ones too. A leak, for reproducing the paper.
    pub known_activity: bool,
    /// Needed with `scores` and a random split. Otherwise it has a fixed default.
    pub seed: Option<Seed>,
}

impl EvaluateOptions {
    /// How many runs the split asks for.
    pub fn repeats(&self) -> Result<u32> {
        match self.split {
            Some(Split::Random {
                repeats: Some(repeats),
                ..
            }) if !(1..=MOST_REPEATS).contains(&repeats) => {
                fail!(
                    InvalidOption,
                    "Option split.repeats must be from 1 to {MOST_REPEATS}, not {repeats}."
                )
            }
            Some(Split::Random {
                repeats: Some(repeats),
                ..
            }) => Ok(repeats),
            _ => Ok(1),
        }
    }

    /// The same evaluation with each method taken at each α. The methods share their two halves,
    /// so each half is scored once.
    pub fn across_alphas(mut self, alphas: &[f64]) -> Result<Self> {
        let methods = self
            .methods
            .map_or_else(|| Method::named("lstv").map(|lstv| vec![lstv]), Ok)?;
        let swept = methods
            .iter()
            .flat_map(|method| alphas.iter().map(|&alpha| method.with("alpha", alpha)));
        self.methods = Some(swept.collect::<Result<_>>()?);
        Ok(self)
    }
}

fn share(fraction: Option<f64>, default: f64) -> Result<f64> {
    match fraction.unwrap_or(default) {
        fraction if fraction > 0.0 && fraction < 1.0 => Ok(fraction),
        other => fail!(
            InvalidOption,
            "Option split.fraction must be above 0 and below 1, not {other}."
        ),
    }
}

/// The seed of one repeat. The first uses the caller's own.
fn repeat_seed(seed: u32, repeat: u32) -> u32 {
    if repeat == 0 {
        seed
    } else {
        mix(u64::from(repeat) << 32 | u64::from(seed)) as u32
    }
}

impl Network {
    /// The given split, or the one that asks what `predict` answers.
    pub(super) fn split_or_default(&self, split: &Option<Split>) -> Split {
        match split {
            Some(split) => split.clone(),
            None if self.graph().can_forecast() => Split::Time {
                at: None,
                fraction: None,
            },
            None => Split::Random {
                fraction: None,
                repeats: None,
                isolated: Isolated::Drop,
            },
        }
    }

    fn hide(&self, split: &Split, seed: u32) -> Result<Hide> {
        let graph = self.graph();
        Ok(match split {
            Split::Random {
                fraction, isolated, ..
            } => Hide::Random {
                fraction: share(*fraction, USUAL_MISSING)?,
                seed: seed.into(),
                isolated: *isolated,
            },
            Split::Given { links, isolated } => {
                let mut pairs = Vec::new();
                let mut unknown = foldhash::HashSet::default();
                for (Name(source), Name(target)) in links {
                    if self.labels.find(source, Side::Source).is_ok()
                        && self.labels.find(target, Side::Target).is_ok()
                    {
                        pairs.push(graph.orient(self.labels.find_pair(source, target)?));
                    } else if graph.kind == crate::network::Kind::Undirected && target < source {
                        unknown.insert((target, source));
                    } else {
                        unknown.insert((source, target));
                    }
                }
                pairs.sort_unstable();
                pairs.dedup();
                Hide::Pairs {
                    pairs,
                    unknown: unknown.len(),
                    isolated: *isolated,
                }
            }
            Split::Time { at, fraction } => {
                graph.require_time("A time split")?;
                Hide::After(match (at, fraction) {
                    (Some(_), Some(_)) => fail!(InvalidOption, "A time split takes at or fraction, not both."),
                    (Some(at), None) => self.spacing.float(read::time_like(&at.0, &graph.clock)?),
                    _ => graph.cut_hiding(share(*fraction, 0.2)?).ok_or_else(|| {
                        error!(TooLittleData, "All events have one time stamp, so there is no later part to hide. Use a random split.")
                    })?,
                })
            }
        })
    }

    pub(super) fn fold(&self, split: &Split, seed: u32, known_activity: bool) -> Result<Rc<Fold>> {
        let hide = self.hide(split, seed)?;
        let last = self
            .last_fold
            .take()
            .filter(|last| last.0 == hide && last.1 == known_activity);
        let fold = match last {
            Some((.., fold)) => fold,
            None => Rc::new(Fold::new(&self.whole, &hide, known_activity)?),
        };
        self.last_fold
            .replace(Some((hide, known_activity, fold.clone())));
        Ok(fold)
    }

    /// Hides some links and reports how well each method finds them.
    pub fn evaluate(&self, options: &EvaluateOptions, progress: &Progress) -> Result<Report> {
        let repeats = options.repeats()?;
        if repeats == 1 {
            return self.evaluate_repeat(options, 0, progress);
        }
        let options = &EvaluateOptions {
            seed: Some(Seed::Fixed(options.seed.unwrap_or_default().draw()?)),
            ..options.clone()
        };
        let run = |repeat| {
            self.evaluate_repeat(
                options,
                repeat,
                &progress.step(repeat as usize, repeats as usize),
            )
        };
        let runs: Vec<Report> = (0..repeats).map(run).collect::<Result<_>>()?;
        Report::merge(&runs)
            .ok_or_else(|| error!(InvalidOption, "Option split.repeats must be at least 1."))
    }

    /// One repeat of an evaluation, for running them side by side and joining with [`Report::merge`].
    pub fn evaluate_repeat(
        &self,
        options: &EvaluateOptions,
        repeat: u32,
        progress: &Progress,
    ) -> Result<Report> {
        let methods = options.methods.clone().unwrap_or_else(|| {
            options
                .scores
                .is_empty()
                .then(Method::default)
                .into_iter()
                .collect()
        });
        let split = self.split_or_default(&options.split);
        let forecast = matches!(split, Split::Time { .. });
        let repeats = options.candidates == Candidates::All;
        let is_drawn = matches!(split, Split::Random { .. });
        if !options.scores.is_empty()
            && is_drawn
            && (options.repeats()? > 1 || !matches!(options.seed, Some(Seed::Fixed(_))))
        {
            fail!(
                InvalidOption,
                "Option scores holds for one split, and on any other it would have seen the hidden links. Use one repeat, and pass the seed that split() returned."
            );
        }
        if methods.is_empty() && options.scores.is_empty() {
            fail!(
                InvalidOption,
                "Option methods is empty. Name at least one method."
            );
        }
        if methods.len() as f64 * self.graph().nodes as f64 > MOST_ROW_ENTRIES {
            fail!(
                LimitExceeded,
                "That is too many methods at once for a network of this size. Evaluate fewer at a time."
            );
        }
        if options.k == Some(0) {
            fail!(InvalidOption, "Option k must be at least 1.");
        }
        if repeats && !forecast {
            fail!(
                InvalidOption,
                "candidates: \"all\" ranks links that repeat, which only a time split leaves to find. \
                 Use a time split, or leave out candidates."
            );
        }
        if options.known_activity {
            self.graph().require_time("Option knownActivity")?;
        }
        let seed = options.seed.unwrap_or_default().draw()?;
        let setting = split.setting(repeat_seed(seed, repeat), options.candidates);
        let &EvaluateOptions {
            candidates,
            negatives,
            k,
            known_activity,
            ..
        } = options;
        let protocol = Protocol {
            setting,
            candidates,
            negatives,
            k,
            curves: options.curves && repeat == 0,
            known_activity,
        };
        let fold = self.fold(&split, setting.seed, known_activity)?;
        let own = options
            .scores
            .iter()
            .map(|own| Ok(Entrant::Own(own.name.clone(), self.own_scorer(own, &fold)?)));
        let entrants: Vec<Entrant> = methods
            .into_iter()
            .map(|method| Ok(Entrant::Method(method)))
            .chain(own)
            .collect::<Result<_>>()?;
        let report = evaluate::run(&fold, &entrants, &protocol, progress)?;
        progress.finish()?;
        Ok(Report { seed, ..report })
    }
}
