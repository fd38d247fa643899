//! The splits that a caller can ask for, and the trials that they give.

use super::{GivenLink, LastTrial, Network, Time};
use crate::error::Result;
use crate::evaluate::Trial;
use crate::model::Question;
use crate::network::LinkType;
use crate::read;
use crate::split::{Candidates, Fold, Hide, Isolated, USUAL_MISSING};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// The share of the events that a time split hides, and that rolling cuts test between them.
pub(super) const USUAL_FUTURE: f64 = 0.2;
const USUAL_ROLLING: f64 = 0.5;
const USUAL_NEWCOMERS: f64 = 0.1;
const MOST_RUNS: u32 = 1000;

/// What to hide.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Split {
    /// A share of the links (default 0.1) with all their events, `repeats` times (default 1).
    Random {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        fraction: Option<f64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        repeats: Option<u32>,
        #[serde(default)]
        isolated: Isolated,
    },
    /// Every link of a share of the nodes (default 0.1), `repeats` times: the test for newcomers.
    Nodes {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        fraction: Option<f64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        repeats: Option<u32>,
    },
    /// These links, with all their events.
    Given {
        #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly GivenLink[]"))]
        links: Vec<GivenLink>,
        #[serde(default)]
        isolated: Isolated,
    },
    /// Every event later than `at`, or the last `fraction` of the events (default 0.2).
    Time {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(target_arch = "wasm32", tsify(type = "string | number | Date"))]
        at: Option<Time>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        fraction: Option<f64>,
        /// Cut that stretch (by default half of the events) this many times, and test each cut on
        /// the window up to the next.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cuts: Option<u32>,
    },
}

impl Split {
    /// How many runs it asks for.
    pub(super) fn runs(&self) -> Result<u32> {
        let (name, runs) = match *self {
            Self::Random { repeats, .. } | Self::Nodes { repeats, .. } => ("repeats", repeats),
            Self::Time { cuts, .. } => ("cuts", cuts),
            Self::Given { .. } => ("", None),
        };
        match runs.unwrap_or(1) {
            runs @ 1..=MOST_RUNS => Ok(runs),
            runs => fail!(
                InvalidOption,
                "Option split.{name} must be from 1 to {MOST_RUNS}, not {runs}."
            ),
        }
    }

    /// With every default written out.
    fn in_full(mut self) -> Self {
        let (fraction, runs, usual) = match &mut self {
            Self::Given { .. } => return self,
            Self::Random {
                fraction, repeats, ..
            } => (fraction, repeats, Some(USUAL_MISSING)),
            Self::Nodes { fraction, repeats } => (fraction, repeats, Some(USUAL_NEWCOMERS)),
            Self::Time { at, fraction, cuts } => {
                let usual = if *cuts > Some(1) {
                    USUAL_ROLLING
                } else {
                    USUAL_FUTURE
                };
                (fraction, cuts, at.is_none().then_some(usual))
            }
        };
        *fraction = fraction.or(usual);
        runs.get_or_insert(1);
        self
    }

    /// The question that the split asks.
    pub(super) fn question(&self, seed: u32, candidates: Candidates) -> Question {
        let missing = match self {
            Self::Random {
                fraction: Some(fraction),
                ..
            } => *fraction,
            _ => USUAL_MISSING,
        };
        Question {
            seed,
            forecast: matches!(self, Self::Time { .. }),
            recurring: candidates == Candidates::All,
            missing,
        }
    }
}

pub(super) fn share(prefix: &str, fraction: Option<f64>, default: f64) -> Result<f64> {
    match fraction.unwrap_or(default) {
        fraction if fraction > 0.0 && fraction < 1.0 => Ok(fraction),
        other => fail!(
            InvalidOption,
            "Option {prefix}fraction must be above 0 and below 1, not {other}."
        ),
    }
}

impl Network {
    /// The given split, or the one that asks what `predict` answers.
    pub(super) fn split_or_default(&self, split: &Option<Split>) -> Split {
        let split = match split {
            Some(split) => split.clone(),
            None if self.graph().can_forecast() => Split::Time {
                at: None,
                cuts: None,
                fraction: None,
            },
            None => Split::Random {
                fraction: None,
                repeats: None,
                isolated: Isolated::Drop,
            },
        };
        split.in_full()
    }

    /// A caller's time as the graph has it. `what` names it in an error.
    pub(super) fn time(&self, what: &str, Time(text): &Time) -> Result<f64> {
        let time = read::time_like(what, text, &self.graph().clock)?;
        Ok(self.dataset.borrow().float(time))
    }

    /// The last time that a split leaves. `prefix` goes before the names of its options.
    pub(super) fn cut(
        &self,
        prefix: &str,
        at: Option<&Time>,
        fraction: Option<f64>,
        usual: f64,
    ) -> Result<f64> {
        let graph = self.graph();
        graph.require_time("A time split")?;
        match at {
            Some(_) if fraction.is_some() => fail!(InvalidOption, "A time split takes at or fraction, not both."),
            Some(at) => self.time(&format!("Option {prefix}at"), at),
            None => graph.cut_hiding(share(prefix, fraction, usual)?).ok_or_else(|| {
                error!(TooLittleData, "All events have one time stamp, so there is no later part to hide. Use a random split.")
            }),
        }
    }

    /// `count` distinct cuts, from the first on, with about as many events in each window.
    fn rolling_cuts(
        &self,
        at: Option<&Time>,
        fraction: Option<f64>,
        count: usize,
    ) -> Result<Vec<f64>> {
        let usual = if count > 1 {
            USUAL_ROLLING
        } else {
            USUAL_FUTURE
        };
        let first = self.cut("split.", at, fraction, usual)?;
        if count == 1 {
            return Ok(vec![first]);
        }
        let mut later: Vec<f64> = self.graph().all_times().to_vec();
        later.retain(|&time| time > first);
        crate::network::sort_floats(&mut later);
        let stamps = self.graph().stamps();
        let mut cuts = vec![first; count];
        let mut next = stamps[stamps.len() - 1];
        // Where stamps are few, a cut that would meet the next one moves back.
        for (place, cut) in cuts.iter_mut().enumerate().rev() {
            let passed = (later.len() as u64 * place as u64 / count as u64) as usize;
            let wanted = later[..passed].last().copied().unwrap_or(first);
            let room = stamps[..stamps.partition_point(|&stamp| stamp < next)].last();
            *cut = match room {
                _ if wanted < next => wanted,
                Some(&stamp) if at.is_none() => stamp,
                _ => fail!(
                    TooLittleData,
                    "There are too few time stamps for {count} cuts. Ask for fewer, or start earlier."
                ),
            };
            next = *cut;
        }
        Ok(cuts)
    }

    /// One run of a split, with the links of all types. `seed` is that run's own.
    pub(super) fn trial(
        &self,
        split: &Split,
        run: u32,
        seed: u32,
        asked: Option<LinkType>,
        known_activity: bool,
    ) -> Result<Rc<Trial>> {
        if self.graph().links().is_empty() {
            fail!(TooLittleData, "The network has no links to hide.");
        }
        let hide = match split {
            &Split::Random {
                fraction, isolated, ..
            } => Hide::Random {
                fraction: share("split.", fraction, USUAL_MISSING)?,
                seed: seed.into(),
                isolated,
                link_type: asked,
            },
            &Split::Nodes { fraction, .. } => Hide::Nodes {
                fraction: share("split.", fraction, USUAL_NEWCOMERS)?,
                seed: seed.into(),
            },
            Split::Given { links, isolated } => self.hide_given(links, asked, *isolated)?,
            Split::Time { at, fraction, .. } => {
                let cuts = self.rolling_cuts(at.as_ref(), *fraction, split.runs()? as usize)?;
                Hide::Between(
                    cuts[run as usize],
                    cuts.get(run as usize + 1).copied().unwrap_or(f64::INFINITY),
                )
            }
        };
        self.hiding(hide, known_activity)
    }

    pub(super) fn hiding(&self, hide: Hide, known_activity: bool) -> Result<Rc<Trial>> {
        let last = self
            .last_trial
            .take()
            .filter(|last| last.hide == hide && last.known_activity == known_activity);
        let trial = match last {
            Some(last) => last.trial,
            None => {
                let fold = Fold::new(self.graph(), &hide)?;
                Rc::new(Trial {
                    context: Rc::new(self.whole().narrowed(fold.observed.clone(), known_activity)),
                    fold,
                })
            }
        };
        self.last_trial.replace(Some(LastTrial {
            hide,
            known_activity,
            trial: trial.clone(),
        }));
        Ok(trial)
    }
}
