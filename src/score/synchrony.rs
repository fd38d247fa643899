//! The cosine of activity vectors (eq. 6 of the synchrony paper), with the layer weights of its
//! eqs. 8 and 11.
//!
//! The paper's d_xi, node x's distinct partners in layer i, is `Activity::partners`.

use super::explanation::{ActivityVectors, Explanation, Term};
use super::{Costs, Explains, Row, Scores, Shortcuts};
use crate::network::{Adjacency, Graph, Labels, Layers, Node, Pair, Rows};
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The sparse node × layer matrix, by node and by layer.
pub(crate) struct Activity {
    /// Each node's layers, as positions in `numbers`.
    by_node: Adjacency,
    /// Like the items of `by_node`.
    partners: Vec<u32>,
    /// Each layer's nodes, ascending, with their partner counts.
    by_layer: Rows<(Node, u32)>,
    /// Like the items of `by_node`: where the layer's later nodes lie among the items of `by_layer`.
    later: OnceCell<Vec<(u32, u32)>>,
    /// By layer, and all 0 between uses.
    scratch: RefCell<Vec<f64>>,
    /// For each node, the sizes of its layers added up.
    reach: Vec<f64>,
    /// i: each layer's number.
    numbers: Vec<f64>,
    /// m_i: each layer's distinct links.
    link_counts: Vec<u32>,
}

impl Activity {
    pub fn new(graph: &Graph, layers: &Layers) -> Self {
        let links = layers.links(graph);
        let mut counts = vec![0u32; graph.nodes];
        let mut active = Vec::new();
        let mut by_layer = Rows::with_capacity(
            layers.len(),
            2 * links
                .items()
                .len()
                .min(layers.len().saturating_mul(graph.nodes) / 2),
        );
        for layer in 0..layers.len() as u32 {
            if let [link] = links[layer] {
                let (x, y) = graph.links()[link as usize];
                by_layer.push_row([(x.min(y), 1), (x.max(y), 1)].into_iter());
                continue;
            }
            for &link in &links[layer] {
                for node in <[Node; 2]>::from(graph.links()[link as usize]) {
                    if counts[node as usize] == 0 {
                        active.push(node);
                    }
                    counts[node as usize] += 1;
                }
            }
            active.sort_unstable();
            by_layer.push_row(
                active
                    .drain(..)
                    .map(|node| (node, std::mem::take(&mut counts[node as usize]))),
            );
        }
        let link_counts = (0..layers.len() as u32)
            .map(|layer| links.size(layer) as u32)
            .collect();
        Self::of_layers(graph.nodes, by_layer, layers.numbers.clone(), link_counts)
    }

    fn of_layers(
        nodes: usize,
        by_layer: Rows<(Node, u32)>,
        numbers: Vec<f64>,
        link_counts: Vec<u32>,
    ) -> Self {
        let mut sizes = vec![0; nodes];
        for &(x, _) in by_layer.items() {
            sizes[x as usize] += 1;
        }
        let (mut by_node, mut next) = Adjacency::with_sizes(&sizes);
        let mut partners = vec![0; by_layer.items().len()];
        let mut reach = vec![0.0; nodes];
        let layers = by_node.items_mut();
        for layer in 0..by_layer.rows() as u32 {
            let active = &by_layer[layer];
            for &(x, count) in active {
                let slot = next[x as usize] as usize;
                next[x as usize] += 1;
                layers[slot] = layer;
                partners[slot] = count;
                reach[x as usize] += active.len() as f64;
            }
        }
        Self {
            by_layer,
            by_node,
            partners,
            later: OnceCell::new(),
            scratch: RefCell::default(),
            reach,
            numbers,
            link_counts,
        }
    }

    fn later(&self) -> &[(u32, u32)] {
        self.later.get_or_init(|| {
            let mut passed = vec![0; self.numbers.len()];
            let after = |&layer: &u32| {
                let span = self.by_layer.span(layer);
                passed[layer as usize] += 1;
                (span.start as u32 + passed[layer as usize], span.end as u32)
            };
            self.by_node.items().iter().map(after).collect()
        })
    }

    /// A node's layers, each with its partners there.
    fn vector(&self, x: Node) -> impl Iterator<Item = (u32, u32)> {
        self.by_node[x]
            .iter()
            .copied()
            .zip(self.partners[self.by_node.span(x)].iter().copied())
    }

    /// The vectors of some nodes, renumbered from 0.
    pub fn of_nodes(&self, nodes: &[Node]) -> Self {
        let mut entries = Vec::new();
        for (node, &old) in (0..).zip(nodes) {
            for (layer, partners) in self.vector(old) {
                entries.push((layer, (node, partners)));
            }
        }
        Self::of_layers(
            nodes.len(),
            Rows::group(self.numbers.len(), entries.iter().copied()),
            self.numbers.clone(),
            self.link_counts.clone(),
        )
    }
}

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

pub(crate) struct Synchrony {
    activity: Rc<Activity>,
    squared_weights: Vec<f64>,
    /// One over each vector's length; 0 for a node that was never active.
    scales: Vec<f64>,
}

impl Synchrony {
    pub fn new(activity: Rc<Activity>, weight: LayerWeight) -> Self {
        /// Nearly all layers have fewer links than this, and share a logarithm.
        const FEW_LINKS: u32 = 32;
        let quiet = |links: u32, c: f64| libm::log(f64::from(links) + c).powi(-2);
        let of_few: Vec<f64> = match weight {
            LayerWeight::Quiet { c } => (0..FEW_LINKS).map(|links| quiet(links, c)).collect(),
            _ => Vec::new(),
        };
        let weigh = |(&number, &links): (&f64, &u32)| match weight {
            LayerWeight::Equal => 1.0,
            LayerWeight::Recent { c } => libm::log(number + c).powi(2),
            LayerWeight::Quiet { c } => of_few
                .get(links as usize)
                .copied()
                .unwrap_or_else(|| quiet(links, c)),
        };
        let squared_weights: Vec<f64> = activity
            .numbers
            .iter()
            .zip(&activity.link_counts)
            .map(weigh)
            .collect();
        let scale = |x| {
            let squares = activity.vector(x).map(|(layer, partners)| {
                squared_weights[layer as usize] * f64::from(partners).powi(2)
            });
            crate::network::statistics::ratio(1.0, squares.sum::<f64>().sqrt())
        };
        let scales = (0..activity.by_node.rows() as Node).map(scale).collect();
        Self {
            activity,
            squared_weights,
            scales,
        }
    }

    pub fn cosine(&self, (x, y): Pair) -> f64 {
        let Activity {
            by_node, partners, ..
        } = &*self.activity;
        let x_start = by_node.span(x).start;
        let y_start = by_node.span(y).start;
        let mut dot = 0.0;
        Adjacency::intersect(&by_node[x], &by_node[y], |i, j| {
            let weight = self.squared_weights[by_node.items()[x_start + i] as usize];
            dot += weight * f64::from(partners[x_start + i]) * f64::from(partners[y_start + j]);
        });
        dot * (self.scales[x as usize] * self.scales[y as usize])
    }
}

impl Scores for Synchrony {
    fn row(&self, x: Node, from: Node, row: &mut Row) {
        let Activity {
            by_node,
            partners,
            by_layer,
            ..
        } = &*self.activity;
        let later = if from > x { self.activity.later() } else { &[] };
        for slot in by_node.span(x) {
            let layer = by_node.items()[slot];
            let active = if let Some(&(start, end)) = later.get(slot) {
                &by_layer.items()[start as usize..end as usize]
            } else {
                &by_layer[layer]
            };
            if !active.is_empty() {
                let own = self.squared_weights[layer as usize] * f64::from(partners[slot]);
                row.add(active.iter().map(|&(y, count)| (y, own * f64::from(count))));
            }
        }
        let own = self.scales[x as usize];
        row.scale(|y| own * self.scales[y as usize]);
    }

    fn pair(&self, pair: Pair) -> Option<f64> {
        Some(self.cosine(pair))
    }

    /// Lays the source's vector out by layer, and runs through each target's.
    fn gather(&self, x: Node, targets: &[Node]) -> Option<Vec<f64>> {
        /// An entry of a row costs this many times as much as one of these.
        const ROW_COST: f64 = 3.0;
        let activity = &*self.activity;
        let steps: usize = targets.iter().map(|&y| activity.by_node.size(y)).sum();
        if steps as f64 > ROW_COST * self.work(x) {
            return None;
        }
        let mut own = activity.scratch.borrow_mut();
        own.resize(activity.numbers.len(), 0.0);
        let own = &mut own[..];
        for (layer, partners) in activity.vector(x) {
            own[layer as usize] = self.squared_weights[layer as usize] * f64::from(partners);
        }
        let mut scores = Vec::with_capacity(targets.len());
        for &y in targets {
            let mut dot = 0.0;
            for (&layer, &partners) in activity.by_node[y]
                .iter()
                .zip(&activity.partners[activity.by_node.span(y)])
            {
                dot += own[layer as usize] * f64::from(partners);
            }
            scores.push(dot * (self.scales[x as usize] * self.scales[y as usize]));
        }
        for &layer in &activity.by_node[x] {
            own[layer as usize] = 0.0;
        }
        Some(scores)
    }
}

impl Costs for Synchrony {
    fn work(&self, x: Node) -> f64 {
        self.activity.reach[x as usize]
    }

    fn pair_work(&self, x: Node) -> f64 {
        /// Steps to start intersecting two vectors, and to pass each layer of the first.
        const OVERHEAD: f64 = 50.0;
        const PER_LAYER: f64 = 4.0;
        OVERHEAD + PER_LAYER * self.activity.by_node.size(x) as f64
    }
}

impl Shortcuts for Synchrony {
    fn bound(&self, x: Node) -> f64 {
        if self.scales[x as usize] == 0.0 {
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
            for (layer, count) in self.activity.vector(node) {
                both.entry(layer).or_default()[end] = count;
            }
        }
        let layer_count = self.activity.numbers.last().copied().unwrap_or_default();
        let mut vectors = ActivityVectors {
            layer_count,
            cosine: self.cosine((x, y)),
            ..Default::default()
        };
        let scale = self.scales[x as usize] * self.scales[y as usize];
        for (layer, [source, target]) in both {
            let number = self.activity.numbers[layer as usize];
            let squared = self.squared_weights[layer as usize];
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
    let graph = Graph::of(&[(0, 1), (0, 2), (1, 3), (3, 4)]);
    let activity = Rc::new(Activity::new(&graph, &Layers::equal(&graph, 2)));
    let synchrony = Synchrony::new(activity, LayerWeight::Equal);
    assert!((synchrony.cosine((0, 1)) - f64::sqrt(0.5)).abs() < 1e-12);
    assert_eq!(synchrony.cosine((0, 3)), 0.0);
}
