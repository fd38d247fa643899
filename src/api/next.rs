//! `predictNext` and `scoreNext`.

use super::prediction::{USUAL_TOP_OF_EACH, chosen};
use super::{Excluded, Name, Network, Prediction, Time, types};
use crate::error::{Result, quoted};
use crate::limits::{check_result, check_work};
use crate::method::{Context, Method};
use crate::model::Model;
use crate::model::fit::Fit;
use crate::network::{LinkType, Node, Side};
use crate::online::{Cursor, NextScorer, Scratch, View};
use crate::progress::Progress;
use crate::random::Seed;
use crate::sort::Arrange;
use crate::split::{CandidateSet, Candidates, Hide};
use crate::top::{Entry, TopK};
use serde::Deserialize;
use std::cell::RefMut;
use std::rc::Rc;

/// The share of the progress bar that any training takes.
const TRAINING: f64 = 0.7;
/// Steps for a learned method to score one destination.
pub(super) const DESTINATION_WORK: f64 = 200.0;

/// Options of `scoreNext`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ScoreNextOptions {
    /// Default: `"next"`, trained on the events before the earliest time asked about.
    pub method: Option<Method>,
    /// A model from `fit`, in place of `method`. Nothing is then trained.
    pub model: Option<Model>,
    /// In a network with types: the type of the event. Default: the goal or, without one, any type.
    #[serde(default, rename = "type")]
    pub link_type: Option<Name>,
    pub seed: Seed,
}

/// Options of `predictNext`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PredictNextOptions {
    /// The node that acts. In a bipartite network it is on the source side.
    pub node: Name,
    /// When it acts. Default: just after the last event.
    #[serde(default)]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | number | Date"))]
    pub time: Option<Time>,
    /// Default: `"next"`, trained on the events before `time`.
    #[serde(default)]
    pub method: Option<Method>,
    /// A model from `fit`, in place of `method`. Nothing is then trained.
    #[serde(default)]
    pub model: Option<Model>,
    /// In a network with types: the type of the event. Default: the goal or, without one, any type.
    #[serde(default, rename = "type")]
    pub link_type: Option<Name>,
    /// How many destinations. Default: 10.
    #[serde(default)]
    pub top: Option<u64>,
    /// The destination must be one of these. Filters change no score.
    #[serde(default)]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Names"))]
    pub among: Option<Vec<Name>>,
    /// Nodes that may not be the destination, and pairs that may not be given.
    #[serde(default)]
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = "readonly (Name | Pair)[] | ReadonlySet<Name>")
    )]
    pub exclude: Vec<Excluded>,
    /// Add this many of its best reasons to each row.
    #[serde(default)]
    pub reasons: usize,
    #[serde(default)]
    pub seed: Seed,
}

impl Network {
    /// A method, and what it learned from the events up to `cut` if it is learned and has no model.
    pub(super) fn next_scorer(
        &self,
        link_type: Option<LinkType>,
        method: &Method,
        cut: f64,
        seed: Seed,
        progress: &Progress,
    ) -> Result<(NextScorer, Option<Rc<Fit>>)> {
        method.check_answers_next()?;
        let view_of = |base: &Rc<Context>| {
            types::View::new(base, link_type, Side::Source).map(|view| view.context)
        };
        let context = view_of(self.whole())?;
        if !method.is_learned() {
            return Ok((context.next_scorer(method, None)?, None));
        }
        let (first, last) = self.dataset.borrow().stamps().1.unwrap_or((cut, cut));
        let question = self.question(Candidates::default(), seed)?;
        let fit = if method.model().is_some() || last <= cut {
            context.trained(method, question, progress)?
        } else if cut < first {
            return self.next_scorer(link_type, &Method::named("recency")?, cut, seed, progress);
        } else {
            view_of(
                &self
                    .hiding(Hide::Between(cut, f64::INFINITY), false)?
                    .context,
            )?
            .trained(method, question, progress)?
        };
        Ok((context.next_scorer(method, fit.model.as_ref())?, Some(fit)))
    }

    /// The method that a call names, knowing nothing from `time` on unless it has a model.
    fn next_scorer_before(
        &self,
        options: &ScoreNextOptions,
        time: f64,
        progress: &Progress,
    ) -> Result<NextScorer> {
        let method = match (&options.method, &options.model) {
            (None, None) => Method::named("next")?,
            (method, model) => chosen(&method.clone().unwrap_or_default(), model.as_ref())?,
        };
        let is_past = self
            .dataset
            .borrow()
            .stamps()
            .1
            .is_some_and(|(_, last)| time <= last);
        let mut cut = f64::INFINITY;
        if is_past && method.is_learned() && method.model().is_none() {
            // Any time between two stamps then finds the same model.
            let stamps = self.graph().stamps();
            let earlier = &stamps[..stamps.partition_point(|&stamp| stamp < time)];
            cut = earlier.last().copied().unwrap_or(f64::NEG_INFINITY);
        }
        let link_type = self.asked_type(options.link_type.as_ref())?;
        Ok(self
            .next_scorer(link_type, &method, cut, options.seed, progress)?
            .0)
    }

    /// The state with every event before `time` and no other. Going forward costs only the events passed.
    fn cursor_before(
        &self,
        context: &Context,
        time: f64,
        progress: &Progress,
    ) -> Result<RefMut<'_, Cursor>> {
        let has_same_type = self.cursor_type.replace(context.link_type()) == context.link_type();
        let mut cursor = match self
            .cursor
            .take()
            .filter(|cursor| has_same_type && cursor.is_before(time))
        {
            Some(cursor) => cursor,
            None => Cursor::new(context.stream()?),
        };
        cursor.advance(time, &*context.directory()?, progress)?;
        Ok(RefMut::map(self.cursor.borrow_mut(), |kept| {
            kept.insert(cursor)
        }))
    }

    /// Whom a node is most likely to turn to if it acts at a given time, best first.
    ///
    /// ```
    /// let network = linkcast::Network::read(b"from,to,time\nann,bob,1\nann,cy,2", &Default::default())?;
    /// let options = linkcast::options(r#"{ "node": "ann", "method": "recency" }"#)?;
    /// assert_eq!(network.predict_next(&options, &Default::default())?[0].target, "cy");
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn predict_next<'a>(
        &'a self,
        options: &'a PredictNextOptions,
        progress: &Progress,
    ) -> Result<Vec<Prediction<'a>>> {
        self.graph().require_time("predictNext")?;
        let asked = options
            .time
            .as_ref()
            .map(|time| self.time("Option time", time))
            .transpose()?;
        let limit = asked.unwrap_or(f64::INFINITY);
        let scoring = ScoreNextOptions {
            method: options.method.clone(),
            model: options.model.clone(),
            link_type: options.link_type.clone(),
            seed: options.seed,
        };
        let next_scorer =
            self.next_scorer_before(&scoring, limit, &progress.between(0.0, TRAINING))?;
        let context = self.asked_context(options.link_type.as_ref())?;
        let directory = context.directory()?;
        let cursor = self.cursor_before(&context, limit, &progress.between(TRAINING, 1.0))?;
        let time = asked.unwrap_or_else(|| cursor.state.just_after());
        let source = self.labels().get(&options.node.0, Side::Source);
        let mut scratch = Scratch::default();
        let view = View::new(&cursor.state, &directory, source, time, &mut scratch);

        let destinations = view.known_destinations();
        let scores = next_scorer.scores(&view, &destinations);
        let filter = self.filter(
            options.among.as_deref(),
            &options.exclude,
            Side::Target,
            &self.whole().observed,
        );
        let allowed = CandidateSet::all(context.graph()).filtered(filter);
        let top = options
            .top
            .unwrap_or(USUAL_TOP_OF_EACH)
            .min(destinations.len() as u64);
        let mut top_k = TopK::new(check_result(top)?);
        let listed = source.map(|x| allowed.list(x, directory.destinations()));
        for (&y, score) in destinations
            .iter()
            .flatten()
            .zip(next_scorer.shares(&scores, &scores))
        {
            if listed.as_ref().map_or_else(
                || allowed.allows(y),
                |listed| listed.binary_search(&y).is_ok(),
            ) {
                top_k.offer((y, y), score);
            }
        }
        let narrator = self.narrator(&context);
        let mut predictions = Vec::new();
        for Entry {
            pair: (_, y),
            score,
        } in top_k.into_sorted()
        {
            let mut reasons =
                (options.reasons > 0).then(|| narrator.next_reasons(&next_scorer, &view, y));
            if let Some(reasons) = &mut reasons {
                reasons.truncate(options.reasons);
            }
            predictions.push(Prediction {
                source: &options.node.0,
                target: self.labels().name(y),
                link_type: self.type_name(context.link_type()),
                score,
                reasons,
            });
        }
        progress.finish()?;
        Ok(predictions)
    }

    /// The score of each `(source, target, time)`, in the order given: for `next` the chance that
    /// `predictNext` gives, and for a baseline its own number.
    ///
    /// ```
    /// let network = linkcast::Network::read(b"from,to,time\nann,bob,1\nann,cy,2", &Default::default())?;
    /// let events = [("ann".into(), "cy".into(), "2".into()), ("ann".into(), "cy".into(), "3".into())];
    /// let options = linkcast::options(r#"{ "method": "edgebank" }"#)?;
    /// assert_eq!(network.score_next(&events, &options, &Default::default())?, [0.0, 1.0]);
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn score_next(
        &self,
        events: &[(Name, Name, Time)],
        options: &ScoreNextOptions,
        progress: &Progress,
    ) -> Result<Vec<f64>> {
        struct Asked {
            time: f64,
            source: Option<Node>,
            target: Option<Node>,
            place: usize,
        }
        self.graph().require_time("scoreNext")?;
        let mut asked = Vec::with_capacity(events.len());
        for (place, (source, target, time)) in events.iter().enumerate() {
            if source == target && !self.graph().is_bipartite() {
                fail!(
                    InvalidPair,
                    "Node {} is paired with itself. Name two different nodes.",
                    quoted(&source.0)
                );
            }
            asked.push(Asked {
                time: self.time("An event's time", time)?,
                source: self.labels().get(&source.0, Side::Source),
                target: self.labels().get(&target.0, Side::Target),
                place,
            });
        }
        asked.arrange_by(|a, b| a.time.total_cmp(&b.time).then(a.source.cmp(&b.source)));
        let Some(earliest) = asked.first() else {
            return Ok(Vec::new());
        };
        let next_scorer =
            self.next_scorer_before(options, earliest.time, &progress.between(0.0, TRAINING))?;
        let context = self.asked_context(options.link_type.as_ref())?;
        let directory = context.directory()?;
        let acts: Vec<&[Asked]> = asked
            .chunk_by(|a, b| (a.time, a.source) == (b.time, b.source))
            .collect();
        if next_scorer.is_learned() {
            check_work(
                acts.len() as f64 * directory.destinations().len() as f64 * DESTINATION_WORK,
            )?;
        }
        let mut scores = vec![0.0; events.len()];
        let mut scratch = Scratch::default();
        for (done, act) in acts.iter().enumerate() {
            let step = progress.between(TRAINING, 1.0).step(done, acts.len());
            step.report(0, 1)?;
            let cursor = self.cursor_before(&context, act[0].time, &step)?;
            let view = View::new(
                &cursor.state,
                &directory,
                act[0].source,
                act[0].time,
                &mut scratch,
            );
            let targets: Vec<Option<Node>> = act.iter().map(|event| event.target).collect();
            let mut own = next_scorer.scores(&view, &targets);
            if next_scorer.is_learned() {
                own = next_scorer
                    .shares(&next_scorer.scores(&view, &view.known_destinations()), &own);
            }
            for (event, score) in act.iter().zip(own) {
                scores[event.place] = score;
            }
        }
        progress.finish()?;
        Ok(scores)
    }
}
