//! `evaluate` and the α sweep.

use super::{FilteredOption, Name, Network, OwnScores, Split};
use crate::error::{Result, quoted};
use crate::evaluate::report::Report;
use crate::evaluate::{NegativeSource, Negatives, Protocol, SliceCounts, TestedMethod, Trial};
use crate::jobs::{Job, Plan, Slice};
use crate::method::Method;
use crate::network::Side;
use crate::progress::Progress;
use crate::random::{Seed, mix};
use crate::split::{Candidates, Fold};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::rc::Rc;

const USUAL_LIST: usize = 20;
/// Each method holds a row as long as the network has nodes.
const MOST_ROW_ENTRIES: f64 = 4e7;

/// The non-links that hidden links are ranked against.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub enum NonLinks {
    Any(Negatives),
    /// For each hidden link, 500 that share an end with it and that simple indices rank high.
    Hard,
    Pairs(Vec<(Name, Name)>),
}

impl Default for NonLinks {
    fn default() -> Self {
        Self::Any(Negatives::Automatic)
    }
}

impl TryFrom<Value> for NonLinks {
    type Error = String;

    fn try_from(mut value: Value) -> std::result::Result<Self, String> {
        if value == "hard" {
            return Ok(Self::Hard);
        }
        if value.as_object().is_some_and(|fields| fields.len() == 1) {
            let pairs = serde_json::from_value(value["pairs"].take());
            return pairs
                .map(Self::Pairs)
                .map_err(|_| "expected { pairs }, with a list of pairs of names".into());
        }
        let count = Negatives::try_from(value).map(Self::Any);
        count.map_err(|cause| cause.replacen("expected", "expected \"hard\", { pairs },", 1))
    }
}

/// Settings of the metrics for each node.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PerNodeOptions {
    /// The length of each node's list. Default: 20.
    pub k: Option<usize>,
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
    /// The type of link to ask about. Default: the goal or, without one, any type.
    #[serde(rename = "type")]
    pub link_type: Option<Name>,
    /// Also give filtered MRR and Hits@k. `known` are further true links, such as a validation set, which
    /// are no rivals. Default: on for a network with types and no goal.
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = "boolean | { known: readonly GivenLink[] }")
    )]
    pub filtered: Option<FilteredOption>,
    pub candidates: Candidates,
    /// Sample this many non-links, insist on `"all"`, take `"hard"` ones, or name them. Default: all,
    /// unless that is too much work.
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = "number | \"all\" | \"hard\" | { pairs: readonly Pair[] }")
    )]
    pub negatives: NonLinks,
    /// Also let each node rank its own candidates, as a recommender is judged.
    pub per_node: Option<PerNodeOptions>,
    /// For each k, also give the share of the hidden links that score above the k-th best non-link.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly number[]"))]
    pub hits: Vec<usize>,
    /// Also give results by the hidden links' distance and degree.
    pub breakdown: bool,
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
        self.split.as_ref().map_or(Ok(1), Split::runs)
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

impl Network {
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
            own_scores: &[],
        }
        .run(progress)
    }
}

/// An evaluation as a [`Job`]. A part is a repeat or, if there is only one, a slice of its non-links.
pub(crate) struct Evaluation<'a> {
    pub network: &'a Network,
    pub options: &'a EvaluateOptions,
    /// For the entries of `scores` that have no pairs, one after another: their scores for
    /// the pairs that the part lists.
    pub own_scores: &'a [f64],
}

impl Evaluation<'_> {
    pub(super) fn methods(&self) -> Vec<Method> {
        match &self.options.methods {
            Some(methods) => methods.clone(),
            None if self.options.scores.is_empty() => vec![Method::default()],
            None => Vec::new(),
        }
    }

    fn check(&self) -> Result<()> {
        let Self {
            network, options, ..
        } = self;
        let split = network.split_or_default(&options.split);
        let is_one_known_split =
            options.repeats()? == 1 && matches!(options.seed, Some(Seed::Fixed(_)));
        let has_fixed_scores = options.scores.iter().any(|own| own.pairs.is_some());
        if has_fixed_scores && options.repeats()? > 1 && matches!(split, Split::Time { .. }) {
            fail!(
                InvalidOption,
                "Scores given as pairs hold for one cut. For several, give a method in their place."
            );
        }
        if has_fixed_scores
            && matches!(split, Split::Random { .. } | Split::Nodes { .. })
            && !is_one_known_split
        {
            fail!(
                InvalidOption,
                "Option scores holds for one split, and on any other it would have seen the hidden links. Use one repeat, \
                 and pass the seed that split() returned, or give a method in place of the pairs."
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
        let per_node = options.per_node.and_then(|settings| settings.k);
        if options
            .hits
            .iter()
            .chain(&options.k)
            .chain(&per_node)
            .any(|&k| k == 0)
        {
            fail!(
                InvalidOption,
                "Option k must be at least 1, as must perNode.k and each of hits."
            );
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
        self.check_types()
    }

    /// The given non-links whose ends the split leaves.
    fn given(&self, names: &[(Name, Name)], fold: &Fold) -> Result<NegativeSource> {
        let (labels, graph) = (self.network.labels(), &fold.observed.graph);
        let mut pairs = Vec::new();
        for (Name(source), Name(target)) in names {
            let ends = labels
                .get(source, Side::Source)
                .zip(labels.get(target, Side::Target));
            let observed = ends.and_then(|ends| fold.observed.inner_pair(ends));
            let Some(pair) = observed.filter(|(x, y)| x != y) else {
                continue;
            };
            let pair = graph.orient(pair);
            let is_observed = self.options.candidates != Candidates::All && graph.has_link(pair);
            if is_observed || fold.hidden.binary_search(&pair).is_ok() {
                fail!(
                    InvalidOption,
                    "Option negatives names {} and {}, which are linked. Give non-links only.",
                    quoted(source),
                    quoted(target)
                );
            }
            pairs.push(pair);
        }
        if pairs.is_empty() {
            fail!(
                TooLittleData,
                "Option negatives has no pair of nodes that the split leaves. Check the names."
            );
        }
        pairs.sort_unstable();
        Ok(NegativeSource::Given {
            left_out: names.len() - pairs.len(),
            pairs,
        })
    }

    /// A part's trial with the links of all types, and its seed.
    pub(super) fn whole_trial(&self, plan: Plan, part: u32) -> Result<(Rc<Trial>, u32)> {
        let Self {
            network, options, ..
        } = self;
        let split = network.split_or_default(&options.split);
        // The first repeat has the caller's own seed. So has each rolling cut, which is then as it would be alone.
        let seed = if part == 0 || matches!(split, Split::Time { .. }) {
            plan.seed
        } else {
            mix(u64::from(part) << 32 | u64::from(plan.seed)) as u32
        };
        Ok((
            network.trial(
                &split,
                part,
                seed,
                self.asked_type()?,
                options.known_activity,
            )?,
            seed,
        ))
    }

    /// A part's trial for the asked type, and its rules.
    pub(super) fn trial(&self, plan: Plan, part: u32) -> Result<(Rc<Trial>, Protocol)> {
        let Self {
            network, options, ..
        } = self;
        let (mut trial, seed) = self.whole_trial(plan, part)?;
        if let Some(link_type) = self.asked_type()? {
            trial = Rc::new(trial.of_type(link_type)?);
        }
        let split = network.split_or_default(&options.split);
        let protocol = Protocol {
            question: split.question(seed, options.candidates),
            candidates: options.candidates,
            negative_source: match &options.negatives {
                NonLinks::Any(negatives) => NegativeSource::Any(*negatives),
                NonLinks::Hard => NegativeSource::Hard,
                NonLinks::Pairs(names) => self.given(names, &trial.fold)?,
            },
            k: options.k,
            per_node: options
                .per_node
                .map(|settings| settings.k.unwrap_or(USUAL_LIST)),
            hits: options.hits.clone(),
            breakdown: options.breakdown,
            curves: options.curves && part == 0,
            known_activity: options.known_activity,
        };
        Ok((trial, protocol))
    }

    fn tested_methods(&self, trial: &Trial, protocol: &Protocol) -> Result<Vec<TestedMethod>> {
        let mut tested_methods: Vec<TestedMethod> = self
            .methods()
            .into_iter()
            .map(TestedMethod::Method)
            .collect();
        tested_methods.extend(self.own_methods(trial, protocol)?);
        Ok(tested_methods)
    }

    /// The options that repeat it, less the caller's own scores.
    fn record(&self, plan: Plan) -> Value {
        let Self {
            network, options, ..
        } = self;
        let mut record = without_defaults(json!({
            "methods": self.methods(),
            "split": network.split_or_default(&options.split),
            "type": options.link_type,
            "candidates": options.candidates,
            "negatives": match &options.negatives {
                NonLinks::Any(negatives) => json!(negatives),
                NonLinks::Hard => json!("hard"),
                NonLinks::Pairs(pairs) => json!({ "pairs": pairs }),
            },
            "k": options.k,
            "perNode": options.per_node,
            "hits": options.hits,
            "breakdown": options.breakdown,
            "curves": options.curves,
            "knownActivity": options.known_activity,
            "seed": plan.seed,
        }));
        // Here false is not the default.
        if let Some(filtered) = &options.filtered {
            record["filtered"] = json!(filtered);
        }
        record
    }
}

/// Options without those that are unset, off or empty.
pub(super) fn without_defaults(mut options: Value) -> Value {
    if let Some(fields) = options.as_object_mut() {
        fields.retain(|_, value| !value.is_null() && *value != false && *value != json!([]));
    }
    options
}

#[derive(Serialize, Deserialize)]
pub(crate) enum EvaluationPart {
    Repeat(#[serde(with = "as_json")] Box<Report>),
    /// By method.
    Slice(Vec<SliceCounts>),
}

/// A report leaves out its empty fields, so it needs a format that names them.
mod as_json {
    use super::Report;
    use serde::{Deserialize, Deserializer, Serializer, de, ser};

    pub fn serialize<S: Serializer>(report: &Report, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(report).map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Box<Report>, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl Job for Evaluation<'_> {
    type Part = EvaluationPart;
    type Outcome = Report;

    fn plan(&self, workers: u32) -> Result<Plan> {
        self.check()?;
        let options = self.options;
        let (seed, repeats) = (options.seed.unwrap_or_default().draw()?, options.repeats()?);
        // Each slice would choose the same hard negatives, which is most of their work.
        let can_slice = repeats == 1
            && options.per_node.is_none()
            && !self.asks_any_type()?
            && self.known_links().is_none()
            && matches!(options.negatives, NonLinks::Any(_));
        if can_slice {
            return Ok(Plan::sliced(
                seed,
                self.network.whole().cost(&self.methods()),
                workers,
            ));
        }
        Ok(Plan {
            seed,
            parts: repeats,
            is_sliced: false,
        })
    }

    fn run_part(&self, plan: Plan, part: u32, progress: &Progress) -> Result<EvaluationPart> {
        let repeat = if plan.is_sliced { 0 } else { part };
        let (trial, protocol) = self.trial(plan, repeat)?;
        if self.asks_any_type()? {
            return Ok(EvaluationPart::Repeat(
                self.report_on_all_types(&trial, &protocol, progress)?
                    .into(),
            ));
        }
        let run = trial.prepare(self.tested_methods(&trial, &protocol)?, &protocol, progress)?;
        if plan.is_sliced {
            return run
                .count(plan.slice(part), progress)
                .map(EvaluationPart::Slice);
        }
        let counts = run.count(Slice::WHOLE, progress)?;
        let mut report = run.report(vec![counts], progress)?;
        self.add_filtered(
            &mut report,
            &self.whole_trial(plan, repeat)?.0,
            &protocol,
            progress,
        )?;
        progress.finish()?;
        Ok(EvaluationPart::Repeat(report.into()))
    }

    fn merge(&self, plan: Plan, parts: Vec<EvaluationPart>, progress: &Progress) -> Result<Report> {
        let mut reports = Vec::new();
        let mut slices = Vec::new();
        for part in parts {
            match part {
                EvaluationPart::Repeat(report) => reports.push(*report),
                EvaluationPart::Slice(counts) => slices.push(counts),
            }
        }
        if plan.is_sliced {
            let (trial, protocol) = self.trial(plan, 0)?;
            let run =
                trial.prepare(self.tested_methods(&trial, &protocol)?, &protocol, progress)?;
            reports.push(run.report(slices, progress)?);
        }
        let Some(report) = Report::merge(&reports) else {
            fail!(InvalidOption, "There are no reports to merge.");
        };
        progress.finish()?;
        Ok(Report {
            options: self.record(plan),
            fingerprint: self.network.whole().fingerprint()?,
            ..report
        })
    }
}
