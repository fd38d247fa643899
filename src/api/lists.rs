//! Makes the lists of `predict` and `predictEach`: for each type that is asked about, and then merged.

use super::Network;
use super::prediction::{Excluded, PredictOptions, Prediction, chosen};
use super::types::View;
use crate::error::Result;
use crate::evaluate::Trial;
use crate::jobs::Slice;
use crate::limits::check_result;
use crate::method::{Context, Method};
use crate::model::{Predictor, Question};
use crate::network::{LinkType, Node, Side};
use crate::progress::Progress;
use crate::rank::{self, TypedSearch};
use crate::sort::Arrange;
use crate::split::{CandidateSet, Filter};
use crate::top::Entry;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// How far along the progress bar training ends, and ranking ends. Reasons take the rest.
const TRAINED: f64 = 0.5;
const RANKED: f64 = 0.95;

/// A row of a list. Its pair has the asking end first, in the numbers of the observed graph.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ListRow {
    entry: Entry,
    link_type: Option<LinkType>,
}

/// Adds one type's best entries to a list, and keeps the best `count`, best first.
fn merge(list: &mut Vec<ListRow>, entries: Vec<Entry>, link_type: Option<LinkType>, count: usize) {
    let is_first = list.is_empty();
    list.extend(
        entries
            .into_iter()
            .map(|entry| ListRow { entry, link_type }),
    );
    if !is_first {
        list.arrange_by(|a, b| {
            let by_score = b.entry.score.total_cmp(&a.entry.score);
            by_score.then((a.entry.pair, a.link_type).cmp(&(b.entry.pair, b.link_type)))
        });
        list.truncate(count);
    }
}

/// Takes one type's best candidates.
type RankOfType<'a> =
    dyn FnMut(Option<LinkType>, &Predictor, &CandidateSet, &Progress) -> Result<()> + 'a;

/// One call for a list, on the whole network or on what a split leaves.
pub(super) struct ListRequest<'n, 'o> {
    network: &'n Network,
    options: &'o PredictOptions,
    method: Method,
    question: Question,
    trial: Option<Rc<Trial>>,
    base: Rc<Context>,
    types: Vec<Option<LinkType>>,
    /// Whether each list belongs to a node, and not to the whole network.
    is_by_node: bool,
}

impl<'n, 'o> ListRequest<'n, 'o> {
    pub fn new(
        network: &'n Network,
        options: &'o PredictOptions,
        is_by_node: bool,
    ) -> Result<Self> {
        network.check_side(options.side)?;
        let method = chosen(&options.method, options.model.as_ref())?;
        let mut question = network.question(options.candidates, options.seed)?;
        let mut trial = None;
        if let Some(split) = &options.split {
            question = split.question(question.seed, options.candidates);
            let asked = network.asked_type(options.link_type.as_ref())?;
            trial = Some(network.trial(split, 0, question.seed, asked, false)?);
        }
        Ok(Self {
            network,
            options,
            types: network.answered_types(options.link_type.as_ref(), &method)?,
            method,
            question,
            base: trial
                .as_ref()
                .map_or(network.whole(), |trial| &trial.context)
                .clone(),
            trial,
            is_by_node,
        })
    }

    /// The end that asks. The best pairs of a whole bipartite network are sought from its source side.
    fn asking_side(&self) -> Side {
        match self.base.graph().is_bipartite() && !self.is_by_node {
            true => Side::Source,
            false => self.options.side,
        }
    }

    fn filter(&self, view: &View) -> Filter {
        let Self {
            network, options, ..
        } = self;
        let observed = &self.base.observed;
        let mut filter = network.filter(
            options.among.as_deref(),
            &options.exclude,
            self.asking_side().opposite(),
            observed,
        );
        for pair in &mut filter.excluded_pairs {
            *pair = view.asking_end_first(*pair);
        }
        if !self.is_by_node && observed.graph.is_bipartite() {
            // With no node to start from, a name that only the source side has is excluded there.
            let mut others = options.exclude.clone();
            others.retain(|excluded| !matches!(excluded, Excluded::Node(name) if network.labels().get(&name.0, Side::Target).is_some()));
            filter.excluded_nodes.extend(
                network
                    .filter(None, &others, Side::Source, observed)
                    .excluded_nodes,
            );
        }
        filter
    }

    /// Trains the method, if it has yet to be trained.
    fn predictor(&self, view: &View, progress: &Progress) -> Result<Predictor> {
        let predictor = match &self.trial {
            Some(trial) => {
                trial.predictor_in(&view.context, &self.method, self.question, progress)?
            }
            None => view
                .context
                .predictor(&self.method, self.question, progress)?,
        };
        if self.types.len() > 1 {
            predictor.expect_all_types()?;
        }
        Ok(predictor)
    }

    /// Hands `rank` the predictor and the candidates of each type in turn.
    fn for_each_type(&self, progress: &Progress, rank: &mut RankOfType) -> Result<()> {
        for (step, &link_type) in self.types.iter().enumerate() {
            let view = View::new(&self.base, link_type, self.asking_side())?;
            let candidates = CandidateSet::new(view.context.graph(), self.options.candidates)?
                .around(
                    self.trial
                        .as_ref()
                        .and_then(|trial| trial.fold.newcomers.clone()),
                )
                .filtered(self.filter(&view));
            let predictor = self.predictor(&view, &progress.between(0.0, TRAINED))?;
            rank(
                link_type,
                &predictor,
                &candidates,
                &progress
                    .between(TRAINED, RANKED)
                    .step(step, self.types.len()),
            )?;
        }
        Ok(())
    }

    /// The `top` best candidates of the whole network.
    pub fn best(&self, top: u64, progress: &Progress) -> Result<Vec<ListRow>> {
        let most = self
            .network
            .graph()
            .pair_count()
            .saturating_mul(self.types.len() as u64);
        let count = check_result(top.min(most))?;
        let mut list = Vec::new();
        self.for_each_type(
            progress,
            &mut |link_type, predictor, candidates, progress| {
                let entries = match TypedSearch::new(predictor, candidates)
                    .filter(|_| self.types.len() > 1)
                {
                    Some(search) => search.best(count, search.share_of_links(), progress)?,
                    None => rank::best(predictor, candidates, count, progress)?,
                };
                merge(&mut list, entries, link_type, count);
                Ok(())
            },
        )?;
        Ok(list)
    }

    /// Whether a node gets the most popular partners, because nothing is known of it.
    fn is_unknown(&self, x: Node, predictor: &Predictor) -> bool {
        let seen = if predictor.typed.is_some() {
            self.base.graph()
        } else {
            &predictor.scorer.graph
        };
        self.is_by_node && self.method.offers_popular_partners() && seen.is_blank(x)
    }

    /// The `top` best candidates of each node in a slice of `nodes`, node after node.
    pub fn best_of_each(
        &self,
        nodes: &[Node],
        slice: Slice,
        top: u64,
        progress: &Progress,
    ) -> Result<Vec<ListRow>> {
        let partners = nodes
            .first()
            .map_or(0, |&x| self.network.graph().partners(x).len());
        let most =
            self.options.among.as_ref().map_or(partners, Vec::len) as u64 * self.types.len() as u64;
        check_result(top.min(most) * nodes.len() as u64)?;
        let count = top.min(most) as usize;

        let nodes: Vec<Node> = nodes
            .iter()
            .filter_map(|&x| self.base.observed.inner_node(x))
            .collect();
        let mut lists: Vec<Vec<ListRow>> = Vec::new();
        self.for_each_type(
            progress,
            &mut |link_type, predictor, candidates, progress| {
                let is_unknown = |x: Node| self.is_unknown(x, predictor);
                let own = rank::best_of_each(
                    predictor,
                    candidates,
                    &nodes,
                    slice,
                    &is_unknown,
                    count,
                    progress,
                )?;
                lists.resize(own.len(), Vec::new());
                for (list, entries) in lists.iter_mut().zip(own) {
                    merge(list, entries, link_type, count);
                }
                Ok(())
            },
        )?;
        Ok(lists.concat())
    }

    /// Gives the rows their names and their links' own direction, and any reasons.
    pub fn predictions(
        &self,
        rows: &[ListRow],
        progress: &Progress,
    ) -> Result<Vec<Prediction<'n>>> {
        let link_of = |row: &ListRow| match (self.asking_side(), row.entry.pair) {
            (Side::Target, (target, source)) => (source, target),
            (Side::Source, pair) => pair,
        };
        let mut predictions = Vec::with_capacity(rows.len());
        for row in rows {
            let pair = self.base.observed.outer_pair(link_of(row));
            predictions.push(
                self.network
                    .prediction(pair, row.link_type, row.entry.score),
            );
        }

        let mut done = 0;
        for &link_type in self.types.iter().filter(|_| self.options.reasons > 0) {
            if rows.iter().all(|row| row.link_type != link_type) {
                continue;
            }
            let view = View::new(&self.base, link_type, self.asking_side())?;
            let predictor = self.predictor(&view, &Progress::default())?;
            let narrator = self.network.narrator(&view.forward);
            for (row, prediction) in rows
                .iter()
                .zip(&mut predictions)
                .filter(|(row, _)| row.link_type == link_type)
            {
                progress.between(RANKED, 1.0).report(done, rows.len())?;
                done += 1;
                let mut reasons = if self.is_unknown(row.entry.pair.0, &predictor) {
                    vec![narrator.nothing_known(row.entry.pair)]
                } else {
                    narrator.reasons(
                        &self.method,
                        &predictor,
                        link_of(row),
                        view.pair_for(&predictor, link_of(row)),
                    )
                };
                reasons.truncate(self.options.reasons);
                prediction.reasons = Some(reasons);
            }
        }
        progress.finish()?;
        Ok(predictions)
    }
}
