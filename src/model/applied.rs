//! A model at work on one graph.

use super::fit::Fit;
use super::value::Learned;

use crate::error::Result;
use crate::features::{FeatureColumn, FeatureSet, Topic};
use crate::learn::attribution;
use crate::network::{Labels, Node, Pair};
use crate::progress::Progress;
use crate::random::stream;
use crate::rules::{Depth, TypeView};
use crate::score::explanation::{Contribution, Explanation, Term};
use crate::score::{Costs, Explains, Row, Scorer, Scores, Shortcuts};
use crate::sort::Arrange;
use std::rc::Rc;

/// Pairs scored at a time.
const BATCH: usize = 16_384;
/// Steps to compute one feature of one pair.
const FEATURE_WORK: f64 = 2.0;
/// Keeps the log odds of a score of 0 or 1 finite.
const EPSILON: f64 = 1e-9;

/// Any method, ready to score the pairs of one graph.
#[derive(Clone)]
pub(crate) struct Predictor {
    pub scorer: Rc<Scorer>,
    /// The model behind `scorer`, if there is one.
    pub applied: Option<Rc<Applied>>,
    /// What was learned or chosen, if anything.
    pub fit: Option<Rc<Fit>>,
    /// If it uses types of link: the asked type, and how much evidence it takes.
    pub typed: Option<(TypeView, Depth)>,
}

impl Predictor {
    pub fn of_formula(scorer: Rc<Scorer>) -> Self {
        Self {
            scorer,
            applied: None,
            fit: None,
            typed: None,
        }
    }

    /// Says that every type is about to be asked about. Their rules are mined more quickly together.
    pub fn expect_all_types(&self) -> Result<()> {
        let Some((view, _)) = &self.typed else {
            return Ok(());
        };
        view.evidence.mine(
            &view.evidence.multigraph.relations_in_use(),
            &Progress::default(),
        )
    }

    pub fn of_model(applied: Applied) -> Self {
        let applied = Rc::new(applied);
        Self {
            scorer: Scorer::sharing(&applied.features.graph, applied.clone()),
            typed: applied.features.typed.clone(),
            applied: Some(applied),
            fit: None,
        }
    }
}

/// The pairs that a model scores. All others score 0.
#[derive(Clone)]
pub(crate) enum Reach {
    All {
        /// Whether the best pairs of a large graph may be searched for.
        shortlist: bool,
    },
    /// Links, and pairs to which this scorer gives a common neighbour.
    TwoHops(Rc<Scorer>),
}

pub(crate) struct Applied {
    pub features: FeatureSet,
    pub reach: Reach,
    pub learned: Rc<Learned>,
}

/// Only a model whose numbers were tampered with can give anything but 0 to 1.
fn sanitised(mut scores: Vec<f64>) -> Vec<f64> {
    for score in &mut scores {
        if !(0.0..=1.0).contains(score) {
            *score = 0.0;
        }
    }
    scores
}

impl Applied {
    /// The same model at work on one type of a network with types.
    pub fn for_type(&self, view: TypeView) -> Self {
        Self {
            features: self.features.for_type(view),
            reach: self.reach.clone(),
            learned: self.learned.clone(),
        }
    }

    fn reaches(&self, pair: Pair) -> bool {
        match &self.reach {
            Reach::All { .. } => true,
            Reach::TwoHops(common) => common.graph.has_link(pair) || common.pair(pair) > 0.0,
        }
    }

    /// The targets of `x`, from `from` on, that are within reach.
    fn reached(&self, x: Node, from: Node) -> Vec<Node> {
        let mut targets: Vec<Node> = match &self.reach {
            Reach::All { .. } => self.features.graph.partners(x).collect(),
            Reach::TwoHops(common) => {
                let row = common.row(x, from);
                let adjacent = common.graph.successors()[x]
                    .iter()
                    .copied()
                    .filter(|&y| row.get(y) == 0.0);
                row.entries().map(|(y, _)| y).chain(adjacent).collect()
            }
        };
        targets.retain(|&y| y >= from && y != x);
        targets
    }

    fn classify(&self, rows: &[f32]) -> Vec<f64> {
        let mut scores = Vec::new();
        self.learned.classifier.score(rows, &mut scores);
        sanitised(scores)
    }

    /// The targets that may score `threshold` or more with `x`, and their scores. All must be within reach.
    pub fn above(&self, x: Node, targets: &[Node], threshold: f64) -> Vec<(Node, f64)> {
        let mut scored = Vec::new();
        for batch in targets.chunks(BATCH) {
            let block = self.features.block(x, batch);
            let passed = if threshold > 0.0 {
                self.learned.classifier.screen(&block, threshold)
            } else {
                (0..batch.len()).collect()
            };
            let mut scores = Vec::with_capacity(passed.len());
            self.learned
                .classifier
                .score_block(&block, &passed, &mut scores);
            scored.extend(passed.iter().map(|&row| batch[row]).zip(sanitised(scores)));
        }
        scored
    }

    /// Roughly how many steps so many pairs from `x` take.
    fn work_for(&self, x: Node, pairs: f64) -> f64 {
        let features = FEATURE_WORK * self.features.width() as f64;
        self.setup_work(x) + pairs * (self.learned.classifier.work() + features)
    }

    fn score_pairs(&self, pairs: &[Pair], progress: &Progress) -> Result<Vec<f64>> {
        let mut scores = vec![0.0; pairs.len()];
        let mut rows = Vec::new();
        for (step, (batch, scores)) in pairs
            .chunks(BATCH)
            .zip(scores.chunks_mut(BATCH))
            .enumerate()
        {
            let places: Vec<usize> = (0..batch.len())
                .filter(|&place| self.reaches(batch[place]))
                .collect();
            let reached: Vec<Pair> = places.iter().map(|&place| batch[place]).collect();
            rows.clear();
            self.features.fill_pairs(
                &reached,
                &mut rows,
                &progress.step(step, pairs.len().div_ceil(BATCH)),
            )?;
            for (place, score) in places.into_iter().zip(self.classify(&rows)) {
                scores[place] = score;
            }
        }
        Ok(scores)
    }

    /// What the features on each topic, taken together, add to the log odds of a pair. Alone they
    /// would often cancel.
    pub fn evidence(&self, (x, y): Pair) -> Vec<(Topic, f64)> {
        /// So many typical non-links are enough to weigh a few topics.
        const COMPARED_ROWS: usize = 16;
        if !self.reaches((x, y)) {
            return Vec::new();
        }
        let mut evidence: Vec<(Topic, f64)> = Vec::new();
        let mut places = Vec::new();
        for topic in self.features.chosen.iter().map(FeatureColumn::topic) {
            let known = evidence.iter().position(|entry| entry.0 == topic);
            places.push(known.unwrap_or(evidence.len()));
            evidence.extend(known.is_none().then_some((topic, 0.0)));
        }
        let row = self.features.block(x, &[y]).values;
        let topics = evidence.len();
        let rng = &mut stream(0, "reasons");
        for typical in self
            .learned
            .background
            .chunks_exact(row.len())
            .take(COMPARED_ROWS)
        {
            // A switch for each topic says whether its features are the pair's or the typical row's.
            let log_odds = |switches: &[f32]| {
                let mut rows = Vec::new();
                for switches in switches.chunks_exact(topics) {
                    rows.extend((0..row.len()).map(|column| {
                        if switches[places[column]] > 0.0 {
                            row[column]
                        } else {
                            typical[column]
                        }
                    }));
                }
                self.classify(&rows)
                    .into_iter()
                    .map(|score| libm::log((score + EPSILON) / (1.0 - score + EPSILON)))
                    .collect()
            };
            let (_, shares) =
                attribution::contributions(&log_odds, &vec![1.0; topics], &vec![0.0; topics], rng);
            for (entry, share) in evidence.iter_mut().zip(shares) {
                entry.1 += share;
            }
        }
        evidence
    }

    /// The score of a typical non-link, and what each feature of a pair adds to it. `None` out of reach.
    pub fn contributions(&self, (x, y): Pair) -> Option<(f64, Vec<Contribution>)> {
        if !self.reaches((x, y)) {
            return None;
        }
        let row = self.features.block(x, &[y]).values;
        let background = &self.learned.background;
        let (baseline, shares) = attribution::contributions(
            &|rows| self.classify(rows),
            &row,
            background,
            &mut stream(0, "explain"),
        );
        let mut contributions = Vec::new();
        for (column, chosen) in self.features.chosen.iter().enumerate() {
            let typical: Vec<f64> = background
                .chunks_exact(row.len())
                .map(|other| f64::from(other[column]))
                .collect();
            let feature = chosen.describe();
            contributions.push(Contribution {
                name: feature.name,
                description: feature.description,
                group: feature.group,
                value: row[column].into(),
                typical: crate::metrics::mean(&typical),
                contribution: shares[column],
            });
        }
        Some((baseline, contributions))
    }
}

impl Scores for Applied {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        row.add(self.above(x, &self.reached(x, from), 0.0).into_iter());
    }

    fn pair(&self, (x, y): Pair) -> Option<f64> {
        self.gather(x, &[y])?.pop()
    }

    fn gather(&self, x: Node, targets: &[Node]) -> Option<Vec<f64>> {
        let pairs: Vec<Pair> = targets.iter().map(|&y| (x, y)).collect();
        self.score_pairs(&pairs, &Progress::default()).ok()
    }

    fn pairs(&self, pairs: &[Pair], progress: &Progress) -> Option<Result<Vec<f64>>> {
        Some(self.score_pairs(pairs, progress))
    }
}

impl Costs for Applied {
    fn work(&self, x: Node) -> f64 {
        /// Pairs that are two hops apart usually are so by about this many paths.
        const PATHS_PER_PAIR: f64 = 8.0;
        let graph = &self.features.graph;
        let pairs = match &self.reach {
            Reach::All { .. } => graph.targets(x).len() as f64,
            Reach::TwoHops(common) => {
                (common.signal.work(x) / PATHS_PER_PAIR).min(graph.nodes as f64)
            }
        };
        self.work_for(x, pairs)
    }

    fn setup_work(&self, x: Node) -> f64 {
        /// The indices that each sweep the two-step paths: `cn`, `aa` and `ra`.
        const SWEEPS: f64 = 3.0;
        match &self.reach {
            Reach::All { .. } => {
                let walks = self
                    .features
                    .walker
                    .as_ref()
                    .map_or(0.0, |walker| walker.work(x));
                walks
                    + self
                        .features
                        .typed
                        .as_ref()
                        .map_or(0.0, |(view, _)| view.work(x))
            }
            Reach::TwoHops(common) => SWEEPS * common.signal.work(x),
        }
    }
}

impl Shortcuts for Applied {}

impl Explains for Applied {
    fn explain(&self, pair: Pair, _: &Labels, explanation: &mut Explanation) {
        let Some((baseline, mut features)) = self.contributions(pair) else {
            return explanation
                .terms
                .push(Term::new("more than two hops apart, so ranked last", 0.0));
        };
        features.arrange_by(|a, b| b.contribution.abs().total_cmp(&a.contribution.abs()));
        explanation
            .terms
            .push(Term::new("a typical non-link", baseline));
        for feature in &features {
            explanation
                .terms
                .push(Term::new(&feature.name, feature.contribution));
        }
        explanation.features = Some(features);
    }
}
