//! Scores each existing link as if it were missing.

use crate::error::Result;
use crate::limits::check_work;
use crate::method::{Context, Method};
use crate::model::Question;
use crate::progress::Progress;
use crate::random::stream;
use crate::split::{Deal, Isolated, USUAL_MISSING};

/// Up to this many links are hidden one at a time. More are dealt into hands.
const MOST_SINGLY: usize = 100;
const HANDS: usize = 16;
/// A learned method is trained or applied again for each hand, so it gets fewer.
const LEARNED_HANDS: usize = 10;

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
    let question = Question {
        seed,
        forecast: false,
        recurring: false,
        missing: USUAL_MISSING,
    };
    let mut hands = LEARNED_HANDS;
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
        hands = if links.len() <= MOST_SINGLY {
            links.len()
        } else {
            HANDS
        };
        let link_by_link: f64 = links
            .iter()
            .map(|pair| scorer.signal.setup_work(pair.0))
            .sum();
        check_work(link_by_link.min(scorer.total_work() * hands as f64))?;
    }
    let hands = hands.min(links.len());
    let deal = Deal::new(graph, hands, &mut stream(seed.into(), "parts"));
    let mut scores = vec![0.0; links.len()];
    for hand in 0..hands {
        let progress = progress.step(hand, hands);
        let fold = deal.hide(hand, Isolated::Keep);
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
