//! The neighbourhood indices. To add one, add an entry to [`INDICES`].

use super::Scorer;
use super::local::{NeighbourSum, Normalised, Product};
use super::weights::{Weights, sizes};
use crate::network::Graph;
use std::rc::Rc;

/// The three shapes an index can have. All but the last come from one two-hop sweep.
#[derive(Clone, Copy)]
pub(crate) enum IndexShape {
    /// The sum of `term(kz)` over common neighbours z.
    Sum(fn(f64) -> f64),
    /// `formula(cn, kx, ky)`, which must lie in [0, 1].
    Ratio(fn(f64, f64, f64) -> f64),
    /// kx · ky.
    Product,
}

pub(crate) struct Index {
    pub id: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    pub formula: &'static str,
    pub source: &'static str,
    pub shape: IndexShape,
    /// Its form in Table 3 of the synchrony paper, where degrees are sums of link weights.
    pub weighted: Option<IndexShape>,
}

pub(crate) const INDICES: &[Index] = &[
    Index {
        id: "cn",
        name: "Common neighbours",
        description: "Counts the neighbours that the two nodes share.",
        formula: r"|\Gamma_x \cap \Gamma_y|",
        source: "Liben-Nowell and Kleinberg 2003",
        shape: IndexShape::Sum(|_| 1.0),
        weighted: Some(IndexShape::Sum(|_| 1.0)),
    },
    Index {
        id: "jaccard",
        name: "Jaccard",
        description: "The share of the two nodes' neighbours that they have in common.",
        formula: r"\frac{|\Gamma_x \cap \Gamma_y|}{|\Gamma_x \cup \Gamma_y|}",
        source: "Jaccard 1901",
        shape: IndexShape::Ratio(|cn, kx, ky| cn / (kx + ky - cn)),
        weighted: Some(IndexShape::Ratio(|cn, kx, ky| cn / (kx + ky))),
    },
    Index {
        id: "pa",
        name: "Preferential attachment",
        description: "Multiplies the two degrees: well-linked nodes gain more links.",
        formula: r"k_x \, k_y",
        source: "Barabási and Albert 1999",
        shape: IndexShape::Product,
        weighted: Some(IndexShape::Product),
    },
    Index {
        id: "aa",
        name: "Adamic–Adar",
        description: "Counts common neighbours, giving less weight to those with many links.",
        formula: r"\sum_{z \in \Gamma_x \cap \Gamma_y} \frac{1}{\ln k_z}",
        source: "Adamic and Adar 2003",
        shape: IndexShape::Sum(|kz| 1.0 / libm::log(kz)),
        weighted: Some(IndexShape::Sum(|kz| 1.0 / libm::log1p(kz))),
    },
    Index {
        id: "ra",
        name: "Resource allocation",
        description: "Each common neighbour splits one unit among all its links, so hubs count little.",
        formula: r"\sum_{z \in \Gamma_x \cap \Gamma_y} \frac{1}{k_z}",
        source: "Zhou, Lü and Zhang 2009",
        shape: IndexShape::Sum(|kz| 1.0 / kz),
        weighted: Some(IndexShape::Sum(|kz| 1.0 / kz)),
    },
    Index {
        id: "salton",
        name: "Salton",
        description: "The cosine of the two nodes' rows in the adjacency matrix.",
        formula: r"\frac{|\Gamma_x \cap \Gamma_y|}{\sqrt{k_x \, k_y}}",
        source: "Salton and McGill 1983",
        shape: IndexShape::Ratio(|cn, kx, ky| cn / (kx * ky).sqrt()),
        weighted: None,
    },
    Index {
        id: "sorensen",
        name: "Sørensen",
        description: "Common neighbours divided by the mean of the two degrees.",
        formula: r"\frac{2 \, |\Gamma_x \cap \Gamma_y|}{k_x + k_y}",
        source: "Sørensen 1948",
        shape: IndexShape::Ratio(|cn, kx, ky| 2.0 * cn / (kx + ky)),
        weighted: None,
    },
    Index {
        id: "hpi",
        name: "Hub promoted",
        description: "The share of the less linked node's neighbours that are common.",
        formula: r"\frac{|\Gamma_x \cap \Gamma_y|}{\min(k_x, k_y)}",
        source: "Ravasz et al. 2002",
        shape: IndexShape::Ratio(|cn, kx, ky| cn / kx.min(ky)),
        weighted: None,
    },
    Index {
        id: "hdi",
        name: "Hub depressed",
        description: "The share of the better linked node's neighbours that are common.",
        formula: r"\frac{|\Gamma_x \cap \Gamma_y|}{\max(k_x, k_y)}",
        source: "Zhou, Lü and Zhang 2009",
        shape: IndexShape::Ratio(|cn, kx, ky| cn / kx.max(ky)),
        weighted: None,
    },
    Index {
        id: "lhn",
        name: "Leicht–Holme–Newman",
        description: "Common neighbours, against how many the degrees would lead one to expect.",
        formula: r"\frac{|\Gamma_x \cap \Gamma_y|}{k_x \, k_y}",
        source: "Leicht, Holme and Newman 2006",
        shape: IndexShape::Ratio(|cn, kx, ky| cn / (kx * ky)),
        weighted: None,
    },
];

impl Index {
    /// `common` gives the scorer of `cn` with the same weights, which the ratios share.
    pub fn scorer(
        &self,
        graph: &Rc<Graph>,
        weights: Option<&Rc<Weights>>,
        common: impl FnOnce() -> Rc<Scorer>,
    ) -> Rc<Scorer> {
        let sizes = || sizes(graph, weights.map(Rc::as_ref));
        match weights.and(self.weighted).unwrap_or(self.shape) {
            IndexShape::Sum(term) => {
                Scorer::new(graph, NeighbourSum::new(graph, weights.cloned(), term))
            }
            IndexShape::Ratio(formula) => Scorer::new(
                graph,
                Normalised {
                    common: common(),
                    sizes: sizes(),
                    formula,
                },
            ),
            IndexShape::Product => {
                let mut product = Product::new(sizes());
                product.degrees = weights.is_none();
                Scorer::new(graph, product)
            }
        }
    }
}

/// `cn`, which comes first.
pub(crate) const COMMON_NEIGHBOURS: &Index = &INDICES[0];
