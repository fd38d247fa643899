//! `evaluate` and the α sweep.

use super::{LastTrial, Name, Network, OwnScores};
use crate::error::Result;
use crate::evaluate::report::Report;
use crate::evaluate::{Entrant, Negatives, Protocol, Trial};
use crate::jobs::{Job, Plan};
use crate::method::Method;
use crate::model::Question;
use crate::network::{Kind, Side};
use crate::progress::Progress;
use crate::random::Seed;
use crate::read;
use crate::split::{Candidates, Fold, Hide, Isolated, USUAL_MISSING};
use serde::Deserialize;
use std::rc::Rc;

/// The share of the events that a time split hides.
const USUAL_FUTURE: f64 = 0.2;
const USUAL_NEWCOMERS: f64 = 0.1;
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
    /// Every link of a share of the nodes (default 0.1), `repeats` times: the test for newcomers.
    Nodes {
        #[serde(default)]
        fraction: Option<f64>,
        #[serde(default)]
        repeats: Option<u32>,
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

/// Options of `evaluate`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct EvaluateOptions {
    /// Default: `["auto"]`.
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = "readonly (Method | { model: Model })[]")
    )]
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
        let repeats = match self.split {
            Some(Split::Random { repeats, .. } | Split::Nodes { repeats, .. }) => {
                repeats.unwrap_or(1)
            }
            _ => 1,
        };
        if !(1..=MOST_REPEATS).contains(&repeats) {
            fail!(
                InvalidOption,
                "Option split.repeats must be from 1 to {MOST_REPEATS}, not {repeats}."
            );
        }
        Ok(repeats)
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

fn share(prefix: &str, fraction: Option<f64>, default: f64) -> Result<f64> {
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

    fn hide_given(&self, links: &[(Name, Name)], isolated: Isolated) -> Result<Hide> {
        let labels = self.labels();
        let mut pairs = Vec::new();
        let mut unknown = foldhash::HashSet::default();
        for (Name(source), Name(target)) in links {
            if labels
                .get(source, Side::Source)
                .and(labels.get(target, Side::Target))
                .is_some()
            {
                pairs.push(self.graph().orient(labels.find_pair(source, target)?));
            } else if self.graph().kind == Kind::Undirected && target < source {
                unknown.insert((target, source));
            } else {
                unknown.insert((source, target));
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        Ok(Hide::Pairs {
            pairs,
            unknown: unknown.len(),
            isolated,
        })
    }

    /// A caller's time as the graph has it. `what` names it in an error.
    pub(super) fn time(&self, what: &str, Name(text): &Name) -> Result<f64> {
        let time = read::time_like(what, text, &self.graph().clock)?;
        Ok(self.dataset.borrow().float(time))
    }

    /// The last time that a split leaves. `prefix` goes before the names of its options.
    pub(super) fn cut(
        &self,
        prefix: &str,
        at: Option<&Name>,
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

    pub(super) fn trial(
        &self,
        split: &Split,
        seed: u32,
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
            },
            &Split::Nodes { fraction, .. } => Hide::Nodes {
                fraction: share("split.", fraction, USUAL_NEWCOMERS)?,
                seed: seed.into(),
            },
            Split::Given { links, isolated } => self.hide_given(links, *isolated)?,
            Split::Time { at, fraction } => {
                Hide::After(self.cut("split.", at.as_ref(), *fraction, USUAL_FUTURE)?)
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
                    context: self.whole().narrowed(fold.observed.clone(), known_activity),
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

    /// Hides some links and reports how well each method finds them.
    ///
    /// ```
    /// # let network = linkcast::Network::read(b"a b\nb c\nc d\na c", &Default::default())?;
    /// let options = r#"{ "methods": ["cn"], "split": { "kind": "given", "links": [["a", "c"]] } }"#;
    /// let report = network.evaluate(&linkcast::options(options)?, &Default::default())?;
    /// assert_eq!(report.results[0].metrics.auc, 0.75);
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn evaluate(&self, options: &EvaluateOptions, progress: &Progress) -> Result<Report> {
        Evaluation {
            network: self,
            options,
        }
        .run(progress)
    }
}

/// An evaluation as a [`Job`], with a part for each repeat.
pub struct Evaluation<'a> {
    pub network: &'a Network,
    pub options: &'a EvaluateOptions,
}

impl Evaluation<'_> {
    fn methods(&self) -> Vec<Method> {
        match &self.options.methods {
            Some(methods) => methods.clone(),
            None if self.options.scores.is_empty() => vec![Method::default()],
            None => Vec::new(),
        }
    }

    fn check(&self) -> Result<()> {
        let Self { network, options } = self;
        let split = network.split_or_default(&options.split);
        let is_one_known_split =
            options.repeats()? == 1 && matches!(options.seed, Some(Seed::Fixed(_)));
        if !options.scores.is_empty()
            && matches!(split, Split::Random { .. } | Split::Nodes { .. })
            && !is_one_known_split
        {
            fail!(
                InvalidOption,
                "Option scores holds for one split, and on any other it would have seen the hidden links. Use one repeat, \
                 and pass the seed that split() returned."
            );
        }
        let methods = self.methods().len();
        if methods == 0 && options.scores.is_empty() {
            fail!(
                InvalidOption,
                "Option methods is empty. Name at least one method."
            );
        }
        if methods as f64 * network.graph().nodes as f64 > MOST_ROW_ENTRIES {
            fail!(
                LimitExceeded,
                "That is too many methods at once for a network of this size. Evaluate fewer at a time."
            );
        }
        if options.k == Some(0) {
            fail!(InvalidOption, "Option k must be at least 1.");
        }
        if options.candidates == Candidates::All && !matches!(split, Split::Time { .. }) {
            fail!(
                InvalidOption,
                "candidates: \"all\" ranks links that repeat, which only a time split leaves to find. \
                 Use a time split, or leave out candidates."
            );
        }
        if options.known_activity {
            network.graph().require_time("Option knownActivity")?;
        }
        Ok(())
    }
}

impl Job for Evaluation<'_> {
    type Outcome = Report;

    fn plan(&self) -> Result<Plan> {
        self.check()?;
        Ok(Plan {
            seed: self.options.seed.unwrap_or_default().draw()?,
            parts: self.options.repeats()?,
        })
    }

    fn run_part(&self, plan: Plan, part: u32, progress: &Progress) -> Result<Report> {
        let Self { network, options } = self;
        let split = network.split_or_default(&options.split);
        let protocol = Protocol {
            question: split.question(plan.seed_of(part), options.candidates),
            candidates: options.candidates,
            negatives: options.negatives,
            k: options.k,
            curves: options.curves && part == 0,
            known_activity: options.known_activity,
        };
        let trial = network.trial(&split, plan.seed_of(part), options.known_activity)?;
        let mut entrants: Vec<Entrant> = self.methods().into_iter().map(Entrant::Method).collect();
        for own in &options.scores {
            entrants.push(Entrant::Own(
                own.name.clone(),
                network.own_scorer(own, &trial.fold)?,
            ));
        }
        let report = trial.run(&entrants, &protocol, progress)?;
        progress.finish()?;
        Ok(report)
    }

    fn merge(reports: Vec<Report>) -> Result<Report> {
        Report::merge(&reports)
            .ok_or_else(|| error!(InvalidOption, "There are no reports to merge."))
    }
}
