//! The cosine of activity vectors (eq. 6 of the synchrony paper), with the layer weights of its
//! eqs. 8 and 11.
use super::activity::{Activity, LayerEntry};
use super::explanation::{ActivityVectors, Explanation, Term};
use super::{Costs, Explains, Row, Scores, Shortcuts};
use crate::error::Result;
use crate::network::ratio;
use crate::network::{Labels, Node, Pair};
use crate::progress::Progress;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// How much each layer counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LayerWeight {
    Equal,
    /// Eq. 8: ln(i + c).
    Recent {
        c: f64,
    },
    /// Eq. 11: 1 / ln(m_i + c).
    Quiet {
        c: f64,
    },
}

impl LayerWeight {
    fn squared(self, number: f64, links: u32) -> f64 {
        match self {
            Self::Equal => 1.0,
            Self::Recent { c } => libm::log(number + c).powi(2),
            Self::Quiet { c } => libm::log(f64::from(links) + c).powi(-2),
        }
    }
}

/// In place of a scale that has not been needed yet.
const UNKNOWN: f64 = -1.0;

pub(crate) struct Synchrony {
    activity: Rc<Activity>,
    weight: LayerWeight,
    /// By layer, with those of the layers that it stands for.
    squared_weights: Vec<f64>,
    /// One over each vector's length; 0 for a node that was never active.
    scales: Vec<Cell<f64>>,
    /// By layer, and all 0 between uses.
    scratch: RefCell<Vec<f64>>,
    /// Steps that went into single targets, and that rows might have saved.
    gathering_work: Cell<f64>,
}

impl Synchrony {
    pub fn new(activity: Rc<Activity>, weight: LayerWeight) -> Self {
        /// Nearly all layers have fewer links than this, and share a logarithm.
        const FEW_LINKS: u32 = 32;
        let columns = &activity.columns;
        let of_few: Vec<f64> = match weight {
            LayerWeight::Recent { .. } => Vec::new(),
            _ => (0..FEW_LINKS)
                .map(|links| weight.squared(0.0, links))
                .collect(),
        };
        let weigh = |(&number, &links): (&f64, &u32)| match of_few.get(links as usize) {
            Some(&known) => known,
            None => weight.squared(number, links),
        };
        let layers = columns.numbers.iter().zip(&columns.link_counts);
        let mut squared_weights: Vec<f64> = layers.map(weigh).collect();
        for merger in &columns.mergers {
            squared_weights[merger.into as usize] += squared_weights[merger.layer as usize];
        }
        Self {
            scales: vec![Cell::new(UNKNOWN); activity.node_count()],
            activity,
            weight,
            squared_weights,
            scratch: RefCell::default(),
            gathering_work: Cell::default(),
        }
    }

    #[inline(always)]
    fn weighted(&self, entry: LayerEntry) -> f64 {
        self.squared_weights[entry.layer as usize] * f64::from(entry.partners)
    }

    #[inline(never)]
    fn measure(&self, x: Node) -> f64 {
        let mut squares = 0.0;
        for &entry in self.activity.vector(x) {
            squares += self.weighted(entry) * f64::from(entry.partners);
        }
        self.scales[x as usize].set(ratio(1.0, squares.sqrt()));
        self.scales[x as usize].get()
    }

    #[inline(always)]
    fn scale(&self, x: Node) -> f64 {
        match self.scales[x as usize].get() {
            UNKNOWN => self.measure(x),
            known => known,
        }
    }

    pub fn cosine(&self, (x, y): Pair) -> f64 {
        /// Against a far longer vector, looking each entry up beats walking all of it.
        const LOPSIDED: usize = 12;
        let [of_x, of_y] = [x, y].map(|node| self.activity.vector(node));
        let mut rest = of_y;
        let mut dot = 0.0;
        for &entry in of_x {
            if of_x.len() * LOPSIDED < of_y.len() {
                rest = &rest[rest.partition_point(|other| other.layer < entry.layer)..];
            }
            while let [other, later @ ..] = rest
                && other.layer <= entry.layer
            {
                if other.layer == entry.layer {
                    dot += self.weighted(entry) * f64::from(other.partners);
                }
                rest = later;
            }
        }
        dot * (self.scale(x) * self.scale(y))
    }

    /// Lays the source's vector out by layer, and runs through each target's.
    #[inline(never)]
    fn cosines(&self, x: Node, targets: &[Node]) -> Vec<f64> {
        let mut own = self.scratch.borrow_mut();
        own.resize(self.squared_weights.len(), 0.0);
        let own = &mut own[..];
        for &entry in self.activity.vector(x) {
            own[entry.layer as usize] = self.weighted(entry);
        }
        let mut scores = Vec::with_capacity(targets.len());
        for &y in targets {
            let mut dot = 0.0;
            for entry in self.activity.vector(y) {
                dot += own[entry.layer as usize] * f64::from(entry.partners);
            }
            scores.push(dot * (self.scale(x) * self.scale(y)));
        }
        for entry in self.activity.vector(x) {
            own[entry.layer as usize] = 0.0;
        }
        scores
    }
}

impl Scores for Synchrony {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        let crowds = self.activity.crowds();
        let by_layer = &crowds.by_layer;
        for (&entry, &(start, end)) in self.activity.vector(x).iter().zip(&crowds.later[x]) {
            let active = if from > x {
                &by_layer.items()[start as usize..end as usize]
            } else {
                &by_layer[entry.layer]
            };
            if !active.is_empty() {
                let own = self.weighted(entry);
                row.add(active.iter().map(|&(y, count)| (y, own * f64::from(count))));
            }
        }
        let own = self.scale(x);
        row.scale(|y| own * self.scale(y));
    }

    fn pair(&self, pair: Pair) -> Option<f64> {
        Some(self.cosine(pair))
    }

    fn pairs(&self, pairs: &[Pair], progress: &Progress) -> Option<Result<Vec<f64>>> {
        let score_all = || {
            let mut scores = Vec::with_capacity(pairs.len());
            for run in pairs.chunk_by(|a, b| a.0 == b.0) {
                progress.report(scores.len(), pairs.len())?;
                let targets: Vec<Node> = run.iter().map(|pair| pair.1).collect();
                scores.extend(self.cosines(run[0].0, &targets));
            }
            Ok(scores)
        };
        Some(score_all())
    }

    fn gather(&self, x: Node, targets: &[Node]) -> Option<Vec<f64>> {
        /// An entry of a row costs this many times as much as one of a target's vector.
        const ROW_COST: f64 = 3.0;
        let length = |&y: &Node| self.activity.vector(y).len() as f64;
        let steps: f64 = targets.iter().map(length).sum();
        self.gathering_work.set(self.gathering_work.get() + steps);
        let rows_pay = self.gathering_work.get() > self.activity.crowds_work();
        if rows_pay && steps > ROW_COST * self.work(x) {
            return None;
        }
        Some(self.cosines(x, targets))
    }
}

impl Costs for Synchrony {
    fn work(&self, x: Node) -> f64 {
        self.activity.crowds().reach[x as usize]
    }

    fn pair_work(&self, x: Node) -> f64 {
        /// Steps to start intersecting two vectors, and to pass each layer of the first.
        const OVERHEAD: f64 = 50.0;
        const PER_LAYER: f64 = 4.0;
        OVERHEAD + PER_LAYER * self.activity.vector(x).len() as f64
    }
}

impl Shortcuts for Synchrony {
    fn bound(&self, x: Node) -> f64 {
        if self.activity.vector(x).is_empty() {
            0.0
        } else {
            1.0
        }
    }
}

impl Explains for Synchrony {
    fn explain(&self, (x, y): Pair, _: &Labels, explanation: &mut Explanation) {
        let mut both: BTreeMap<u32, [u32; 2]> = BTreeMap::new();
        for (end, node) in [x, y].into_iter().enumerate() {
            for entry in self.activity.vector(node) {
                both.entry(entry.layer).or_default()[end] = entry.partners;
            }
        }
        let columns = &self.activity.columns;
        for merger in &columns.mergers {
            if let Some(&partners) = both.get(&merger.into) {
                both.insert(merger.layer, partners);
            }
        }
        let layer_count = columns.numbers.last().copied().unwrap_or_default();
        let mut vectors = ActivityVectors {
            layer_count,
            cosine: self.cosine((x, y)),
            ..Default::default()
        };
        let scale = self.scale(x) * self.scale(y);
        for (layer, [source, target]) in both {
            let number = columns.numbers[layer as usize];
            let squared = self
                .weight
                .squared(number, columns.link_counts[layer as usize]);
            vectors.layers.push(number);
            vectors.source.push(source);
            vectors.target.push(target);
            vectors.weights.push(squared.sqrt());
            if source > 0 && target > 0 {
                let term = squared * f64::from(source) * f64::from(target) * scale;
                explanation
                    .terms
                    .push(Term::new(format!("layer {number}"), term));
            }
        }
        explanation.activity = Some(vectors);
    }
}

#[test]
fn synchrony_is_the_cosine_of_partner_counts() {
    // Two links to a layer, so the vectors are 0: (2, 0), 1: (1, 1) and 3: (0, 2).
    let graph = crate::network::Graph::of(&[(0, 1), (0, 2), (1, 3), (3, 4)]);
    let layers = crate::network::Layers::equal(&graph, 2);
    let activity = Rc::new(Activity::new(&graph, layers));
    let synchrony = Synchrony::new(activity, LayerWeight::Equal);
    assert!((synchrony.cosine((0, 1)) - f64::sqrt(0.5)).abs() < 1e-12);
    assert_eq!(synchrony.cosine((0, 3)), 0.0);
}
