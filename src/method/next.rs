//! Methods for the next event.

use super::keys;
use super::{Build, Context, Learning, Method, MethodInfo, Needs, Parameter};
use crate::error::Result;
use crate::features::Extent;
use crate::model::fit::Fit;
use crate::model::{Body, Model};
use crate::online::{
    self, Baseline, Cursor, NextScorer, NextSettings, NextTest, NodeDirectory, Stream,
};
use crate::progress::Progress;
use std::rc::Rc;

pub(super) const FAMILY: &str = "Next event";
/// With too little history `next` takes the best of these, and the first if they tie.
const FALLBACKS: [&str; 4] = ["recency", "frequency", "popularity", "edgebank"];

impl Method {
    fn baseline(&self) -> Option<Baseline> {
        self.info.baseline.map(|baseline| baseline(self))
    }

    pub(crate) fn answers_next(&self) -> bool {
        self.info.family == FAMILY || self.baseline().is_some()
    }

    pub(crate) fn check_answers_next(&self) -> Result<()> {
        if !self.answers_next() {
            fail!(
                NotApplicable,
                "\"{}\" scores links, not the next event. Use it with predict, or choose one of: next, {}.",
                self.id(),
                FALLBACKS.join(", ")
            );
        }
        Ok(())
    }

    pub(crate) fn check_scores_links(&self) -> Result<()> {
        if self.info.family == FAMILY {
            fail!(
                NotApplicable,
                "\"{}\" is for the next event. Use it with predictNext, scoreNext or evaluateNext.",
                self.id()
            );
        }
        Ok(())
    }
}

impl Context {
    pub fn directory(&self) -> Result<Rc<NodeDirectory>> {
        self.shared("directory".into(), || {
            NodeDirectory::new(&self.observed, &self.labels).map(Rc::new)
        })
    }

    pub fn stream(&self) -> Result<Rc<Stream>> {
        self.shared("stream".into(), || Stream::of(self.graph()).map(Rc::new))
    }

    /// A method that answers the next event, with its model if it is learned.
    pub fn next_scorer(&self, method: &Method, model: Option<&Model>) -> Result<NextScorer> {
        let mut method = method.clone();
        if let Some(model) = model {
            model.check_suits(self.graph())?;
            match &model.0.body {
                Body::Next(learned) => {
                    return Ok(NextScorer::Learned {
                        columns: learned.find_columns(&*self.directory()?)?,
                        learned: learned.clone(),
                    });
                }
                Body::Index(index) => method = Method::try_from(index.clone())?,
                Body::Learned(_) => {}
            }
        }
        let baseline = method.baseline().map(NextScorer::Baseline);
        baseline.ok_or_else(|| {
            error!(
                InvalidInput,
                "The model is damaged: it does not suit its method. Train it again."
            )
        })
    }
}

/// The baseline that would have done best on the latest events.
fn best_baseline(context: &Context) -> Result<&'static str> {
    const JUDGED_EVENTS: usize = 400;
    let stream = context.stream()?;
    let mut next_scorers = Vec::new();
    for id in FALLBACKS {
        next_scorers.push(context.next_scorer(&Method::named(id)?, None)?);
    }
    let acts = stream.acts(stream.events.len().saturating_sub(JUDGED_EVENTS));
    let ranks = online::replay(
        &*context.directory()?,
        &mut Cursor::new(stream.clone()),
        &next_scorers,
        &mut acts.map(NextTest::of_all),
        JUDGED_EVENTS,
        &Progress::default(),
    )?;

    let mrr = |place: usize| {
        ranks[place]
            .iter()
            .map(|ranked_event| 1.0 / ranked_event.rank)
            .sum::<f64>()
    };
    let best = (0..FALLBACKS.len())
        .reduce(|best, other| if mrr(other) > mrr(best) { other } else { best });
    Ok(FALLBACKS[best.unwrap_or_default()])
}

fn train(build: &Build) -> Result<Fit> {
    let Build {
        context, method, ..
    } = build;
    let settings = NextSettings {
        synchrony: method.flag(keys::SYNCHRONY),
        neighbours: method.flag(keys::NEIGHBOURS),
        attributes: method.flag(keys::ATTRIBUTES),
        seed: build.question.seed,
    };
    let trained = online::train(
        &*context.directory()?,
        context.stream()?,
        &settings,
        build.progress,
    )?;
    let Some((learned, loss)) = trained else {
        return Ok(build.stand_in(&Method::named(best_baseline(context)?)?));
    };
    let assumption = "A score is the chance that the target is the destination, given that the source acts at that time.";
    let model = build.model(Body::Next(Rc::new(learned)), Some(assumption.into()), false);
    Ok(Fit {
        learner: "softmax perceptron".into(),
        loss,
        ..Fit::of_model(method.id(), &model)
    })
}

pub(super) fn entries() -> Vec<MethodInfo> {
    let base = || MethodInfo {
        family: FAMILY,
        needs: Needs::TIME,
        ..MethodInfo::blank()
    };
    vec![
        MethodInfo {
            id: "next",
            name: "Next",
            description: "Learns from this network whom a node turns to next: its latest and usual partners, who is active, common neighbours, synchrony and node attributes.",
            formula: r"\frac{e^{g(\mathbf{f}_{xy})}}{\sum_z e^{g(\mathbf{f}_{xz})}}",
            source: "Linkcast",
            parameters: vec![
                Parameter::boolean(
                    keys::SYNCHRONY,
                    true,
                    "Learn from being active at the same times.",
                ),
                Parameter::boolean(
                    keys::NEIGHBOURS,
                    true,
                    "Learn from common neighbours and short walks.",
                ),
                Parameter::boolean(
                    keys::ATTRIBUTES,
                    true,
                    "Learn from node attributes, if there are any.",
                ),
            ],
            learned: true,
            learning: Some(Learning {
                train,
                extent: |_| Extent::Any,
                table: None,
            }),
            ..base()
        },
        MethodInfo {
            id: "popularity",
            baseline: Some(|_| Baseline::Popularity),
            name: "Popularity",
            description: "How often the target has been a destination lately, whoever acted. An event fades by a factor e over the next 2,048.",
            formula: r"\sum_{\text{events to } y} e^{-\text{age} / 2048}",
            source: "A common baseline",
            ..base()
        },
    ]
}
