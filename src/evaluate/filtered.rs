//! Ranks each hidden typed link from both ends, among all nodes that are not true answers.

use super::negatives::Negatives;
use super::protocol::Protocol;
use super::report::{MethodResult, Report};
use super::run::Trial;
use crate::error::Result;
use crate::limits::check_work;
use crate::method::{Context, Method};
use crate::metrics::{Filtered, Metrics, Named, mean, of_ranks, tied};
use crate::model::Predictor;
use crate::model::fit::Fit;
use crate::network::{Adjacency, Kind, LinkType, Node, Note, Pair, Rows, Side, TypedLink};
use crate::progress::Progress;
use crate::random::{sorted_sample, stream};
use crate::rank::TypedSearch;
use crate::split::{CandidateSet, Candidates};

/// Past this many pairs of a query and a node, a model scores only each query's nominees and a sample of the rest.
const MOST_EXACT_PAIRS: f64 = 2e7;
/// The nominees are those for a list of this length, and so many others are drawn.
const EXACT_HEAD: usize = 40;
const DRAWN_RIVALS: usize = 100;
/// The share of the progress bar that any training takes.
const TRAINING: f64 = 0.6;

/// Where a hidden link stands among its rivals.
#[derive(Clone, Copy)]
struct Rank {
    /// From 1.
    place: f64,
    rivals: f64,
}

/// What one method achieved.
pub(crate) struct Ranks {
    by_type: Named<Vec<f64>>,
    /// For each link that could be ranked, from each end.
    reachable: Vec<Rank>,
    is_sampled: bool,
    fit: Option<Fit>,
}

pub(crate) struct FilteredTest<'a> {
    pub trial: &'a Trial,
    pub protocol: &'a Protocol,
    /// Further true links, which are no rivals. They are in the observed graph's numbers.
    pub known: &'a [TypedLink],
    /// Only links of this type are ranked.
    pub only: Option<LinkType>,
}

/// A score's middle rank among rivals, each of which stands for `weight` nodes.
fn place(score: f64, rivals: &[(f64, f64)]) -> f64 {
    let mut place = 1.0;
    for &(rival, weight) in rivals {
        if tied(rival, score) {
            place += weight / 2.0;
        } else if rival > score {
            place += weight;
        }
    }
    place
}

/// The ranking of one type from one end.
struct Queries<'a> {
    predictor: &'a Predictor,
    /// The pairs that are no true links.
    rivals: &'a CandidateSet,
    is_sampled: bool,
    seed: u32,
}

impl Queries<'_> {
    /// The scores of a node's rivals, each with how many nodes it stands for.
    fn rivals_of(&self, x: Node) -> Vec<(f64, f64)> {
        let (scorer, range) = (&self.predictor.scorer, self.rivals.graph.partners(x));
        let all = self.rivals.count(x, range.clone());
        let Some(search) =
            TypedSearch::new(self.predictor, self.rivals).filter(|_| self.is_sampled)
        else {
            let row = scorer.row(x, range.start);
            let mut scores: Vec<(f64, f64)> = self.rivals.visit(x, range, |targets| {
                row.entries()
                    .filter(|&(y, _)| targets.contains(y))
                    .map(|(_, score)| (score, 1.0))
                    .collect()
            });
            scores.push((0.0, (all - scores.len()) as f64));
            return scores;
        };
        let head = search.nominees(x, range.clone(), EXACT_HEAD);
        let rng = &mut stream(u64::from(self.seed) << 32 | u64::from(x), "rivals");
        let drawn = sorted_sample(rng, range.len() as u64, DRAWN_RIVALS)
            .into_iter()
            .map(|place| range.start + place as Node);
        let tail: Vec<Node> = drawn
            .filter(|&y| head.binary_search(&y).is_err() && y != x && self.rivals.contains((x, y)))
            .collect();
        let weight = (all - head.len()) as f64 / tail.len().max(1) as f64;
        let mut scores: Vec<(f64, f64)> = scorer
            .gather(x, &head)
            .iter()
            .map(|&score| (score, 1.0))
            .collect();
        scores.extend(scorer.gather(x, &tail).iter().map(|&score| (score, weight)));
        scores
    }

    fn rank(&self, hidden: &Adjacency, ranks: &mut Vec<Rank>, progress: &Progress) -> Result<()> {
        for x in self
            .rivals
            .graph
            .all_nodes()
            .filter(|&x| hidden.size(x) > 0)
        {
            progress.report(x as usize, hidden.rows())?;
            let rivals = self.rivals_of(x);
            let count = rivals.iter().map(|rival| rival.1).sum();
            for &score in self.predictor.scorer.gather(x, &hidden[x]).iter() {
                ranks.push(Rank {
                    place: place(score, &rivals),
                    rivals: count,
                });
            }
        }
        Ok(())
    }
}

impl FilteredTest<'_> {
    /// The hidden links of a type that are new, and so can be ranked.
    fn hidden(&self, link_type: LinkType) -> Result<Vec<Pair>> {
        let view = self.trial.context.of_type(link_type, Side::Source)?;
        let unlinked = CandidateSet::new(view.graph(), Candidates::Unlinked)?;
        let mut pairs = self.trial.fold.hidden_of(link_type);
        pairs.retain(|&pair| unlinked.contains(pair));
        Ok(pairs)
    }

    /// Pairs with the asking end first.
    fn asked_from(side: Side, pairs: impl Iterator<Item = Pair>) -> Vec<Pair> {
        pairs
            .map(|(x, y)| if side == Side::Source { (x, y) } else { (y, x) })
            .collect()
    }

    fn rivals(&self, view: &Context, link_type: LinkType, side: Side) -> Result<CandidateSet> {
        let others = self
            .trial
            .fold
            .typed
            .iter()
            .chain(self.known)
            .filter(|link| link.link_type == link_type);
        let graph = view.graph();
        let mut pairs = Self::asked_from(side, others.map(|link| link.pair));
        pairs.retain(|&pair| {
            !graph.has_link(pair) && graph.judged_by(pair.0).binary_search(&pair.1).is_err()
        });
        if graph.kind == Kind::Undirected {
            pairs.extend(Self::asked_from(Side::Target, pairs.clone().into_iter()));
        }
        pairs.sort_unstable();
        pairs.dedup();
        Ok(CandidateSet::new(graph, Candidates::Unlinked)?.without(pairs))
    }

    pub fn ranks(&self, method: &Method, progress: &Progress) -> Result<Ranks> {
        let (fold, graph) = (&self.trial.fold, self.trial.context.graph());
        let is_tested = |link_type: LinkType| self.only.is_none_or(|only| only == link_type);
        let mut types: Vec<u32> = fold
            .typed
            .iter()
            .map(|link| link.link_type)
            .filter(|&own| is_tested(own))
            .map(u32::from)
            .collect();
        let pairs = 2.0 * types.len() as f64 * graph.nodes as f64;
        types.sort_unstable();
        types.dedup();
        let is_large = pairs > MOST_EXACT_PAIRS && self.protocol.negatives() != Negatives::All;

        let mut ranks = Ranks {
            by_type: Named::default(),
            reachable: Vec::new(),
            is_sampled: false,
            fit: None,
        };
        for (done, &link_type) in types.iter().enumerate() {
            let link_type = link_type as LinkType;
            let hidden = self.hidden(link_type)?;
            let first = ranks.reachable.len();
            for side in [Side::Source, Side::Target]
                .into_iter()
                .filter(|_| !hidden.is_empty())
            {
                let view = self.trial.context.of_type(link_type, side)?;
                let predictor = self.trial.predictor_in(
                    &view,
                    method,
                    self.protocol.question,
                    &progress.between(0.0, TRAINING),
                )?;
                if self.only.is_none() {
                    predictor.expect_all_types()?;
                }
                let is_sampled =
                    is_large && predictor.typed.is_some() && predictor.applied.is_some();
                let asked = Self::asked_from(side, hidden.iter().copied());
                if !is_sampled {
                    check_work(
                        asked
                            .iter()
                            .map(|pair| predictor.scorer.signal.work(pair.0))
                            .sum(),
                    )?;
                }
                let queries = Queries {
                    predictor: &predictor,
                    rivals: &self.rivals(&view, link_type, side)?,
                    is_sampled,
                    seed: self.protocol.question.seed,
                };
                let progress = progress.between(TRAINING, 1.0).step(done, types.len());
                queries.rank(
                    &Rows::group(graph.nodes, asked.iter().copied()),
                    &mut ranks.reachable,
                    &progress,
                )?;
                ranks.is_sampled |= is_sampled;
                ranks.fit = ranks
                    .fit
                    .or_else(|| predictor.fit.as_deref().map(Fit::without_model));
            }
            if !hidden.is_empty() {
                let places = ranks.reachable[first..].iter().map(|rank| rank.place);
                ranks
                    .by_type
                    .insert(graph.types.name(link_type).into(), places.collect());
            }
        }
        if ranks.reachable.is_empty() {
            fail!(
                TooLittleData,
                "There is no hidden link to find: none is new and has both ends and its type in what the split leaves. Hide other links."
            );
        }
        for name in fold
            .unreachable_types
            .iter()
            .filter(|name| self.only.is_none() || graph.types.get(name) == self.only)
        {
            ranks
                .by_type
                .entry(name.clone())
                .or_default()
                .extend([f64::INFINITY; 2]);
        }
        Ok(ranks)
    }

    /// The report on all types together. Its AUC is that of each link among its own rivals.
    pub fn report(
        &self,
        methods: &[Method],
        shows_filtered: bool,
        progress: &Progress,
    ) -> Result<Report> {
        let mut report = Report::of_fold(self.trial, self.protocol);
        for (step, method) in methods.iter().enumerate() {
            let ranks = self.ranks(method, &progress.step(step, methods.len()))?;
            let mean_of = |value: fn(&Rank) -> f64| {
                mean(&ranks.reachable.iter().map(value).collect::<Vec<_>>())
            };
            let places: Vec<f64> = ranks.by_type.values().flatten().copied().collect();
            let metrics = Metrics {
                auc: mean_of(|rank| {
                    if rank.rivals > 0.0 {
                        1.0 - (rank.place - 1.0) / rank.rivals
                    } else {
                        0.5
                    }
                }),
                ranking_score: mean_of(|rank| rank.place / (rank.rivals + 1.0)),
                hits: (!self.protocol.hits.is_empty())
                    .then(|| of_ranks(&places, &self.protocol.hits).1),
                filtered: shows_filtered.then(|| ranks.metrics()),
                ..Metrics::default()
            };
            report.positives = ranks.reachable.len() as f64 / 2.0;
            report.candidates = report.positives * (mean_of(|rank| rank.rivals) + 1.0);
            ranks.add_notes(&mut report);
            report.results.push(MethodResult {
                sampled: ranks.is_sampled,
                fit: ranks.fit,
                ..MethodResult::new(method.given().clone(), method.label(), metrics)
            });
        }
        report.k = report.positives;
        report.unreachable = self.trial.fold.unreachable_types.len() as f64;
        report.overlap = report.positives
            / self
                .trial
                .context
                .graph()
                .type_counts()
                .iter()
                .sum::<usize>() as f64;
        Ok(report)
    }
}

impl Ranks {
    pub fn metrics(&self) -> Filtered {
        Filtered::of(&self.by_type)
    }

    pub fn add_notes(&self, report: &mut Report) {
        let message = "Each link was ranked against all of its likeliest rivals and a sample of the rest, so ranks far down are \
            estimates. Pass negatives: \"all\" for exact ones.";
        let sampled = self.is_sampled.then(|| Note::new("sampled-ranks", message));
        for note in self
            .fit
            .iter()
            .flat_map(|fit| fit.notes.clone())
            .chain(sampled)
        {
            if !report.notes.contains(&note) {
                report.notes.push(note);
            }
        }
        report.sampled |= self.is_sampled;
    }
}
