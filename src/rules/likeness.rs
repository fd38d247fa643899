//! The nodes that are most like one, where a node is the set of its edges, each a relation and a neighbour.
//!
//! Likeness is measured twice: by the cosine, with rare edges counting more, and by the weights of a ridge
//! regression of the node on the others. The second is EASE (Steck 2019) on the nearest nodes alone, so no
//! matrix is inverted. It tells apart nodes that add something from those that repeat each other.

use super::memo::Memo;
use super::multigraph::{Group, Multigraph};
use super::settings::{LIKE_NODES, LIKENESS_BUDGET, REGRESSION_BUDGET, RIDGE_PENALTY, SWEEPS};

use crate::network::Node;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub(super) struct LikeNode {
    pub node: Node,
    pub cosine: f32,
    /// It may be negative.
    pub coefficient: f32,
}

pub(super) struct Likeness {
    /// By group: the squared weight of an edge that leads into it.
    rarities: Vec<f32>,
    /// By node: the length of its vector.
    lengths: Vec<f32>,
    /// By node, and all 0 between uses.
    products: RefCell<Vec<f32>>,
    /// By group, and all 0 between uses.
    residuals: RefCell<Vec<f32>>,
    found: Memo<LikeNode>,
}

impl Likeness {
    pub fn new(graph: &Multigraph) -> Self {
        let nodes = graph.node_count();
        let rarity = |group: Group| {
            libm::logf(1.0 + nodes as f32 / graph.members(group).len() as f32).powi(2)
        };
        let rarities: Vec<f32> = (0..graph.group_count() as Group).map(rarity).collect();
        let length = |x: Node| {
            graph
                .opposites(x)
                .iter()
                .map(|&group| rarities[group as usize])
                .sum::<f32>()
                .sqrt()
        };
        Self {
            lengths: (0..nodes as Node).map(length).collect(),
            products: vec![0.0; nodes].into(),
            residuals: vec![0.0; rarities.len()].into(),
            rarities,
            found: Memo::new(),
        }
    }

    /// Best first.
    pub fn like(&self, graph: &Multigraph, x: Node) -> Rc<[LikeNode]> {
        self.found.get(x.into(), || {
            let mut nearest = self.nearest(graph, x);
            self.regress(graph, x, &mut nearest);
            nearest
        })
    }

    #[inline(never)]
    fn nearest(&self, graph: &Multigraph, x: Node) -> Vec<LikeNode> {
        let by_size = |&group: &Group| (graph.members(group).len() as u64) << 32 | u64::from(group);
        let mut groups: Vec<u64> = graph.opposites(x).iter().map(by_size).collect();
        groups.sort_unstable();
        let products = &mut self.products.borrow_mut()[..];
        let mut touched = Vec::new();
        let mut spent = 0;
        for group in groups.into_iter().map(|key| key as Group) {
            spent += graph.members(group).len();
            if spent > LIKENESS_BUDGET {
                break;
            }
            let rarity = self.rarities[group as usize];
            for &z in graph.members(group) {
                if products[z as usize] == 0.0 {
                    touched.push(z);
                }
                products[z as usize] += rarity;
            }
        }
        // Positive floats order as their bits do, so these keys put the highest cosine first.
        let mut keys = Vec::with_capacity(touched.len());
        for z in touched {
            let cosine = std::mem::take(&mut products[z as usize])
                / (self.lengths[x as usize] * self.lengths[z as usize]);
            if z != x {
                keys.push(u64::from(!cosine.to_bits()) << 32 | u64::from(z));
            }
        }

        if keys.len() > LIKE_NODES {
            keys.select_nth_unstable(LIKE_NODES);
            keys.truncate(LIKE_NODES);
        }
        keys.sort_unstable();
        let like = |key: u64| LikeNode {
            node: key as Node,
            cosine: f32::from_bits(!((key >> 32) as u32)),
            coefficient: 0.0,
        };
        keys.into_iter().map(like).collect()
    }

    /// Fits the coefficients by coordinate descent.
    #[inline(never)]
    fn regress(&self, graph: &Multigraph, x: Node, nearest: &mut [LikeNode]) {
        let mut spent = 0;
        let fits = |like: &&LikeNode| {
            spent += graph.degree(like.node);
            spent <= REGRESSION_BUDGET
        };
        let count = nearest.iter().take_while(fits).count();
        let residuals = &mut self.residuals.borrow_mut()[..];
        for &group in graph.opposites(x) {
            residuals[group as usize] = 1.0;
        }
        for _ in 0..SWEEPS {
            for like in &mut nearest[..count] {
                let groups = graph.opposites(like.node);
                let mut product = 0.0;
                for &group in groups {
                    product += residuals[group as usize];
                }
                let change = (product - RIDGE_PENALTY * like.coefficient)
                    / (groups.len() as f32 + RIDGE_PENALTY);
                like.coefficient += change;
                for &group in groups {
                    residuals[group as usize] -= change;
                }
            }
        }
        for z in nearest[..count].iter().map(|like| like.node).chain([x]) {
            for &group in graph.opposites(z) {
                residuals[group as usize] = 0.0;
            }
        }
    }
}
