//! Scores each existing link as if it were missing.

use crate::error::Result;
use crate::limits::check_work;
use crate::method::{Context, Method};
use crate::model::Question;
use crate::network::{LinkType, Side, TypedLink};
use crate::progress::Progress;
use crate::random::stream;
use crate::split::{Fold, Isolated, KFold, TypedFolds, USUAL_MISSING};

/// Up to this many links are hidden one at a time. More are split into folds.
const MOST_SINGLY: usize = 100;
const FOLDS: usize = 16;
/// A learned method is trained or applied again for each fold, so it gets fewer.
const LEARNED_FOLDS: usize = 10;

fn question(seed: u32) -> Question {
    Question {
        seed,
        forecast: false,
        recurring: false,
        missing: USUAL_MISSING,
    }
}

/// For a method that uses types: each link of some types with its score, asked from its source.
pub(crate) fn typed_scores(
    whole: &Context,
    types: &[LinkType],
    method: &Method,
    seed: u32,
    progress: &Progress,
) -> Result<Vec<(TypedLink, f64)>> {
    let typed_folds = TypedFolds::new(whole.graph(), seed.into());
    let mut scored = Vec::new();
    for number in 0..LEARNED_FOLDS {
        let mut links = typed_folds.fold((number, LEARNED_FOLDS), 0, &|_| false);
        links.retain(|link| types.contains(&link.link_type));
        let fold = Fold::without_typed(whole.graph(), &links, Isolated::Keep);
        let context = whole.narrowed(fold.observed.clone(), false);
        for (step, &link_type) in types.iter().enumerate() {
            let pairs = fold.hidden_of(link_type);
            if pairs.is_empty() {
                continue;
            }
            let progress = progress.step(number, LEARNED_FOLDS).step(step, types.len());
            let predictor = context.of_type(link_type, Side::Source)?.predictor(
                method,
                question(seed),
                &progress,
            )?;
            let scores = predictor.scorer.pairs(&pairs, &Progress::default())?;
            scored.extend(
                pairs
                    .into_iter()
                    .map(|pair| TypedLink { pair, link_type })
                    .zip(scores),
            );
        }
    }
    Ok(scored)
}

/// One score a link, in the order of the graph's links.
///
/// The neighbourhood indices know their score without a link. Other methods are rebuilt without it:
/// one link at a time in a tiny network, else along with a random part of the others.
pub(crate) fn scores(
    whole: &Context,
    method: &Method,
    seed: u32,
    progress: &Progress,
) -> Result<Vec<f64>> {
    let graph = whole.graph();
    let links = graph.links();
    let question = question(seed);
    let mut folds = LEARNED_FOLDS;
    if !method.is_learned() {
        let scorer = whole
            .predictor(method, question, &Progress::default())?
            .scorer;
        let direct: Option<Vec<f64>> = links
            .iter()
            .map(|&pair| scorer.signal.without_link(pair))
            .collect();
        if let Some(scores) = direct {
            return Ok(scores);
        }
        folds = if links.len() <= MOST_SINGLY {
            links.len()
        } else {
            FOLDS
        };
        let link_by_link: f64 = links
            .iter()
            .map(|pair| scorer.signal.setup_work(pair.0))
            .sum();
        check_work(link_by_link.min(scorer.total_work() * folds as f64))?;
    }
    let folds = folds.min(links.len());
    let k_fold = KFold::new(graph, folds, &mut stream(seed.into(), "parts"));
    let mut scores = vec![0.0; links.len()];
    for fold_number in 0..folds {
        let progress = progress.step(fold_number, folds);
        let fold = k_fold.hide(fold_number, Isolated::Keep);
        let predictor = whole.narrowed(fold.observed, false).predictor(
            method,
            question,
            &progress.between(0.0, 0.8),
        )?;
        let own = predictor
            .scorer
            .pairs(&fold.hidden, &progress.between(0.8, 1.0))?;
        for (pair, score) in fold.hidden.iter().zip(own) {
            scores[links.partition_point(|link| link < pair)] = score;
        }
    }
    Ok(scores)
}
