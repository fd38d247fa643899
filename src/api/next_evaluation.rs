//! `evaluateNext`.

use super::evaluation::without_defaults;
use super::next::DESTINATION_WORK;
use super::{Name, Network, Time};
use crate::error::{Result, quoted};
use crate::evaluate::Negatives;
use crate::evaluate::next::{self, NextReport, NextResult};
use crate::jobs::{Cost, Job, Plan};
use crate::limits::check_work;
use crate::method::{Context, Method};
use crate::model::fit::Fit;
use crate::network::{Graph, Note, Side};
use crate::online::{self, Cursor, EventGroup, NextScorer, NextTest, NodeEvent, RankedEvent};
use crate::progress::Progress;
use crate::random::{Seed, sorted_sample, stream};
use crate::sort::Arrange;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::rc::Rc;

const USUAL_METHODS: [&str; 5] = ["next", "recency", "frequency", "edgebank", "popularity"];
const USUAL_FRACTION: f64 = 0.15;
/// Past this many pairs of a source and a destination, events are sampled, but no fewer than so many.
const MOST_PAIRS: usize = 60_000_000;
const FEWEST_SAMPLED: usize = 500;
/// The share of the progress bar that training takes.
const TRAINING: f64 = 0.3;

/// An event of the network, and the rivals to rank its destination against.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GivenNegatives {
    pub source: Name,
    pub target: Name,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | number | Date"))]
    pub time: Time,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Names"))]
    pub against: Vec<Name>,
}

/// Options of `evaluateNext`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct EvaluateNextOptions {
    /// Default: `next` and its four baselines.
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = "readonly (Method | { model: Model })[]")
    )]
    pub methods: Option<Vec<Method>>,
    /// In a network with types: the type of the event. Default: the goal or, without one, any type.
    #[serde(default, rename = "type")]
    pub link_type: Option<Name>,
    /// The share of the events that is tested, the last ones. Default: 0.15.
    pub fraction: Option<f64>,
    /// In place of `fraction`: test the events later than this.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | number | Date"))]
    pub at: Option<Time>,
    /// Rank a sample of this many destinations, or insist on `"all"`. Default: all, unless that is too much work.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | \"all\""))]
    pub sample: Negatives,
    /// Rank only these events, each against its own rivals. By default, training then ends before the first.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly GivenNegatives[]"))]
    pub negatives: Option<Vec<GivenNegatives>>,
    /// Also return each method's running MRR.
    pub curves: bool,
    /// Also return, in its `fit`, the model that each learned method was tested with.
    pub models: bool,
    pub seed: Seed,
}

impl Network {
    /// In time order.
    fn given_tests(&self, graph: &Graph, given: &[GivenNegatives]) -> Result<Vec<NextTest>> {
        let labels = self.labels();
        let mut tests = Vec::new();
        for event in given {
            let (source, target) = labels.find_pair(&event.source.0, &event.target.0)?;
            let time = self.time("An event's time", &event.time)?;
            let times = graph
                .link_index((source, target))
                .map(|link| graph.times(link));
            if times.is_none_or(|times| times.binary_search_by(|own| own.total_cmp(&time)).is_err())
            {
                fail!(
                    InvalidOption,
                    "Option negatives names an event from {} to {} at {}, which the network lacks. It must hold the tested events too.",
                    quoted(&event.source.0),
                    quoted(&event.target.0),
                    quoted(&event.time.0)
                );
            }
            let rivals = event
                .against
                .iter()
                .map(|name| labels.get(&name.0, Side::Target));
            tests.push(NextTest {
                rivals: Some(rivals.filter(|&rival| rival != Some(target)).collect()),
                ..NextTest::of_all(EventGroup {
                    time,
                    source,
                    targets: vec![target],
                })
            });
        }
        tests.arrange_by(|a, b| a.act.time.total_cmp(&b.act.time));
        Ok(tests)
    }

    fn next_cut(&self, options: &EvaluateNextOptions, given: Option<&[NextTest]>) -> Result<f64> {
        let cut = || self.cut("", options.at.as_ref(), options.fraction, USUAL_FRACTION);
        let Some(given) = given else {
            return cut();
        };
        let Some(first) = given.first().map(|test| test.act.time) else {
            fail!(
                InvalidOption,
                "Option negatives is empty. Name at least one event."
            );
        };
        if options.at.is_none() && options.fraction.is_none() {
            let earlier = self
                .graph()
                .stamps()
                .iter()
                .rev()
                .find(|&&stamp| stamp < first);
            return Ok(earlier.copied().unwrap_or(first.next_down()));
        }
        if first <= cut()? {
            fail!(
                InvalidOption,
                "Option negatives names an event that training would see. Cut earlier, or leave out at and fraction."
            );
        }
        cut()
    }

    /// Trains on the earlier events, then walks through the rest and ranks each true destination.
    ///
    /// ```
    /// let network = linkcast::Network::read(b"from,to,time\na,c,1\na,b,2\na,b,3", &Default::default())?;
    /// let options = linkcast::options(r#"{ "methods": ["recency"], "at": 2 }"#)?;
    /// assert_eq!(network.evaluate_next(&options, &Default::default())?.results[0].metrics.mrr, 1.0);
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn evaluate_next(
        &self,
        options: &EvaluateNextOptions,
        progress: &Progress,
    ) -> Result<NextReport> {
        NextEvaluation::new(self, options)?.run(progress)
    }
}

/// `evaluateNext` as a [`Job`]. A part is each method's ranks for a slice of the tested destinations.
pub(crate) struct NextEvaluation<'a> {
    network: &'a Network,
    options: &'a EvaluateNextOptions,
    /// The view of the type whose events are tested.
    context: Rc<Context>,
    methods: Vec<Method>,
    /// The tests that `negatives` names.
    given: Option<Vec<NextTest>>,
    cut: f64,
    tested: Vec<NodeEvent>,
    /// How many true destinations the tested events have, and how many of them are ranked.
    asks: usize,
    count: usize,
    /// Roughly how many steps the ranking takes.
    work: f64,
}

impl<'a> NextEvaluation<'a> {
    pub fn new(network: &'a Network, options: &'a EvaluateNextOptions) -> Result<Self> {
        network.graph().require_time("evaluateNext")?;
        let context = network.asked_context(options.link_type.as_ref())?;
        let methods = match &options.methods {
            Some(methods) if methods.is_empty() => fail!(
                InvalidOption,
                "Option methods is empty. Name at least one method."
            ),
            Some(methods) => methods.clone(),
            None => USUAL_METHODS
                .into_iter()
                .map(Method::named)
                .collect::<Result<_>>()?,
        };
        let given = options
            .negatives
            .as_ref()
            .map(|given| network.given_tests(context.graph(), given))
            .transpose()?;
        let cut = network.next_cut(options, given.as_deref())?;

        let (directory, events) = (context.directory()?, context.stream()?);
        let first = events.count_until(cut);
        if first == 0 || first == events.events.len() {
            fail!(
                TooLittleData,
                "The cut must have events on both sides of it. Choose a time within those of the network."
            );
        }
        for method in &methods {
            method.check_answers_next()?;
            if let Some(model) = method.model() {
                model.check_precedes(network.graph(), Some(cut))?;
            }
        }

        let tested: Vec<NodeEvent> = match &given {
            Some(tests) => tests.iter().map(NextTest::first_event).collect(),
            None => events.events[first..].to_vec(),
        };
        let is_given = given.is_some();
        let asks = tested.len() * if is_given { 1 } else { events.asks_per_event() };
        let destinations = directory.destinations().len();
        let count = asks.min(match options.sample {
            Negatives::Sample(size) => size,
            Negatives::Automatic if !is_given => (MOST_PAIRS / destinations).max(FEWEST_SAMPLED),
            _ => asks,
        });
        let work = if is_given {
            0.0
        } else {
            count as f64 * destinations as f64 * DESTINATION_WORK
        };
        check_work(work)?;
        Ok(Self {
            network,
            options,
            context,
            methods,
            given,
            cut,
            tested,
            asks,
            count,
            work,
        })
    }

    /// Each method as trained on the events up to the cut.
    fn train(&self, plan: Plan, progress: &Progress) -> Result<Vec<(NextScorer, Option<Rc<Fit>>)>> {
        let mut trained = Vec::new();
        for (step, method) in self.methods.iter().enumerate() {
            let progress = progress
                .between(0.0, TRAINING)
                .step(step, self.methods.len());
            trained.push(self.network.next_scorer(
                self.context.link_type(),
                method,
                self.cut,
                Seed::Fixed(plan.seed),
                &progress,
            )?);
        }
        Ok(trained)
    }
}

impl Job for NextEvaluation<'_> {
    type Part = Vec<Vec<RankedEvent>>;
    type Outcome = NextReport;

    fn plan(&self, workers: u32) -> Result<Plan> {
        let cost = Cost {
            work: self.work,
            ..self.network.whole().cost(&self.methods)
        };
        Ok(Plan::sliced(self.options.seed.draw()?, cost, workers))
    }

    fn run_part(&self, plan: Plan, part: u32, progress: &Progress) -> Result<Self::Part> {
        let (next_scorers, _): (Vec<_>, Vec<_>) = self.train(plan, progress)?.into_iter().unzip();
        let (directory, events) = (self.context.directory()?, self.context.stream()?);
        let rng = &mut stream(plan.seed.into(), "events");
        let drawn = sorted_sample(rng, self.asks as u64, self.count);
        let drawn = plan.slice(part).of(&drawn);
        let all: Box<dyn Iterator<Item = NextTest>> = match &self.given {
            Some(tests) => Box::new(tests.iter().cloned()),
            None => Box::new(
                events
                    .acts(events.count_until(self.cut))
                    .map(NextTest::of_all),
            ),
        };
        let tests = &mut next::sampled(all, drawn.to_vec());
        let cursor = &mut Cursor::new(events.clone());
        online::replay(
            &directory,
            cursor,
            &next_scorers,
            tests,
            drawn.len(),
            &progress.between(TRAINING, 1.0),
        )
    }

    fn merge(&self, plan: Plan, parts: Vec<Self::Part>, progress: &Progress) -> Result<NextReport> {
        let Self {
            network,
            options,
            ref methods,
            ref tested,
            cut,
            asks,
            count,
            ..
        } = *self;
        let seed = plan.seed;
        let (_, fits): (Vec<_>, Vec<_>) = self.train(plan, progress)?.into_iter().unzip();
        let mut notes: Vec<Note> = fits
            .iter()
            .flatten()
            .flat_map(|fit| fit.notes.clone())
            .collect();
        if count < asks {
            let message = format!(
                "{count} of the {asks} true destinations were drawn at random, and each was ranked against every rival. Pass sample: \"all\" to rank them all."
            );
            notes.push(Note::new("sampled", message));
        }
        let mut results = Vec::new();
        for (at, (method, fit)) in methods.iter().zip(fits).enumerate() {
            let ranked_events: Vec<RankedEvent> =
                parts.iter().flat_map(|part| &part[at]).copied().collect();
            results.push(NextResult {
                method: method.given().clone(),
                label: method.label(),
                fit: fit.as_deref().map(if options.models {
                    Fit::clone
                } else {
                    Fit::without_model
                }),
                ..NextResult::of(&ranked_events, options.curves)
            });
        }
        progress.finish()?;
        Ok(NextReport {
            seed,
            version: env!("CARGO_PKG_VERSION"),
            fingerprint: network.whole().fingerprint()?,
            options: without_defaults(json!({
                "methods": methods,
                "type": options.link_type,
                "fraction": options.fraction,
                "at": options.at,
                "sample": options.sample,
                "negatives": options.negatives,
                "curves": options.curves,
                "seed": seed,
            })),
            cut,
            events: tested.len(),
            unreachable: self
                .context
                .stream()?
                .count_to_strangers(tested, network.graph().nodes),
            sampled: count < asks,
            notes,
            results,
        })
    }
}
