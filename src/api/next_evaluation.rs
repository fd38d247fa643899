//! `evaluateNext`.

use super::evaluation::without_defaults;
use super::next::DESTINATION_WORK;
use super::{Name, Network, Time};
use crate::crew::Loop;
use crate::error::{Result, quoted};
use crate::evaluate::Negatives;
use crate::evaluate::next::{self, NextReport, NextResult};
use crate::limits::check_work;
use crate::method::Method;
use crate::model::fit::Fit;
use crate::network::{Note, Side};
use crate::online::{self, Act, Cursor, Event, Placing, Test};
use crate::progress::Progress;
use crate::random::{Seed, sorted_sample, stream};
use crate::sort::Arrange;
use serde::{Deserialize, Serialize};
use serde_json::json;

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
    fn given_tests(&self, given: &[GivenNegatives]) -> Result<Vec<Test>> {
        let (graph, labels) = (self.graph(), self.labels());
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
            tests.push(Test {
                rivals: Some(rivals.filter(|&rival| rival != Some(target)).collect()),
                ..Test::of_all(Act {
                    time,
                    source,
                    targets: vec![target],
                })
            });
        }
        tests.arrange_by(|a, b| a.act.time.total_cmp(&b.act.time));
        Ok(tests)
    }

    fn next_cut(&self, options: &EvaluateNextOptions, given: Option<&[Test]>) -> Result<f64> {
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
        self.graph().require_time("evaluateNext")?;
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
            .map(|given| self.given_tests(given))
            .transpose()?;
        let cut = self.next_cut(options, given.as_deref())?;
        let seed = options.seed.draw()?;
        let (cast, events) = (self.whole().cast()?, self.whole().stream()?);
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
                model.check_precedes(self.graph(), Some(cut))?;
            }
        }

        let tested: Vec<Event> = match &given {
            Some(tests) => tests.iter().map(Test::first_event).collect(),
            None => events.events[first..].to_vec(),
        };
        let is_given = given.is_some();
        let asks = tested.len() * if is_given { 1 } else { events.asks_per_event() };
        let destinations = cast.destinations().len();
        let count = asks.min(match options.sample {
            Negatives::Sample(size) => size,
            Negatives::Automatic if !is_given => (MOST_PAIRS / destinations).max(FEWEST_SAMPLED),
            _ => asks,
        });
        if !is_given {
            check_work(count as f64 * destinations as f64 * DESTINATION_WORK)?;
        }

        let mut pickers = Vec::new();
        let mut fits = Vec::new();
        for (step, method) in methods.iter().enumerate() {
            let progress = progress.between(0.0, TRAINING).step(step, methods.len());
            let (picker, fit) = self.picker(method, cut, Seed::Fixed(seed), &progress)?;
            pickers.push(picker);
            fits.push(fit);
        }
        let drawn = sorted_sample(&mut stream(seed.into(), "events"), asks as u64, count);
        let progress_of_ranking = progress.between(TRAINING, 1.0);
        let parts: Vec<&[u64]> = drawn
            .chunks(count.div_ceil(progress.parts()).max(1))
            .collect();
        let task = Loop {
            inputs: &[seed],
            parts: parts.len(),
            work: count as f64 * destinations as f64 * DESTINATION_WORK,
        };
        let parcels = progress_of_ranking.share(task, &mut |part, progress| {
            let all: Box<dyn Iterator<Item = Test>> = match &given {
                Some(tests) => Box::new(tests.iter().cloned()),
                None => Box::new(events.acts(first).map(Test::of_all)),
            };
            let tests = &mut next::sampled(all, parts[part].to_vec());
            let cursor = &mut Cursor::new(events.clone());
            online::replay(&cast, cursor, &pickers, tests, parts[part].len(), progress)
        })?;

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
            let placings = Placing::all_of(&parcels, at, methods.len());
            results.push(NextResult {
                method: method.given().clone(),
                label: method.label(),
                fit: fit.as_deref().map(if options.models {
                    Fit::clone
                } else {
                    Fit::without_model
                }),
                ..NextResult::of(&placings, options.curves)
            });
        }
        progress.finish()?;
        Ok(NextReport {
            seed,
            version: env!("CARGO_PKG_VERSION"),
            fingerprint: self.whole().fingerprint()?,
            options: without_defaults(json!({
                "methods": methods,
                "fraction": options.fraction,
                "at": options.at,
                "sample": options.sample,
                "negatives": options.negatives,
                "curves": options.curves,
                "seed": seed,
            })),
            cut,
            events: tested.len(),
            unreachable: events.count_to_strangers(&tested, self.graph().nodes),
            sampled: count < asks,
            notes,
            results,
        })
    }
}
