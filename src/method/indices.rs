//! The neighbourhood indices. To add one, add an entry to [`INDICES`].

use super::{Build, MethodInfo, Needs, Parameter};
use crate::error::Result;
use crate::network::Graph;
use crate::score::Scorer;
use crate::score::local::{NeighbourSum, Normalised, Product, Weights, sizes};
use std::rc::Rc;

/// The three shapes an index can have. All but the last come from one two-hop sweep.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// The sum of `term(kz)` over common neighbours z.
    Sum(fn(f64) -> f64),
    /// `formula(cn, kx, ky)`, which must lie in [0, 1].
    Ratio(fn(f64, f64, f64) -> f64),
    /// kx · ky.
    Product,
}

pub(super) struct Index {
    pub id: &'static str,
    name: &'static str,
    description: &'static str,
    formula: &'static str,
    source: &'static str,
    pub shape: Shape,
    /// Its form in Table 3 of the synchrony paper, where degrees are sums of link weights.
    weighted: Option<Shape>,
}

pub(super) const FAMILY: &str = "Neighbourhood indices";

pub(super) const INDICES: &[Index] = &[
    Index {
        id: "cn",
        name: "Common neighbours",
        description: "Counts the neighbours that the two nodes share.",
        formula: r"|\Gamma_x \cap \Gamma_y|",
        source: "Liben-Nowell and Kleinberg 2003",
        shape: Shape::Sum(|_| 1.0),
        weighted: Some(Shape::Sum(|_| 1.0)),
    },
    Index {
        id: "jaccard",
        name: "Jaccard",
        description: "The share of the two nodes' neighbours that they have in common.",
        formula: r"\frac{|\Gamma_x \cap \Gamma_y|}{|\Gamma_x \cup \Gamma_y|}",
        source: "Jaccard 1901",
        shape: Shape::Ratio(|cn, kx, ky| cn / (kx + ky - cn)),
        weighted: Some(Shape::Ratio(|cn, kx, ky| cn / (kx + ky))),
    },
    Index {
        id: "pa",
        name: "Preferential attachment",
        description: "Multiplies the two degrees: well-linked nodes gain more links.",
        formula: r"k_x \, k_y",
        source: "Barabási and Albert 1999",
        shape: Shape::Product,
        weighted: Some(Shape::Product),
    },
    Index {
        id: "aa",
        name: "Adamic–Adar",
        description: "Counts common neighbours, giving less weight to those with many links.",
        formula: r"\sum_{z \in \Gamma_x \cap \Gamma_y} \frac{1}{\ln k_z}",
        source: "Adamic and Adar 2003",
        shape: Shape::Sum(|kz| 1.0 / libm::log(kz)),
        weighted: Some(Shape::Sum(|kz| 1.0 / libm::log1p(kz))),
    },
    Index {
        id: "ra",
        name: "Resource allocation",
        description: "Each common neighbour splits one unit among all its links, so hubs count little.",
        formula: r"\sum_{z \in \Gamma_x \cap \Gamma_y} \frac{1}{k_z}",
        source: "Zhou, Lü and Zhang 2009",
        shape: Shape::Sum(|kz| 1.0 / kz),
        weighted: Some(Shape::Sum(|kz| 1.0 / kz)),
    },
    Index {
        id: "salton",
        name: "Salton",
        description: "The cosine of the two nodes' rows in the adjacency matrix.",
        formula: r"\frac{|\Gamma_x \cap \Gamma_y|}{\sqrt{k_x \, k_y}}",
        source: "Salton and McGill 1983",
        shape: Shape::Ratio(|cn, kx, ky| cn / (kx * ky).sqrt()),
        weighted: None,
    },
    Index {
        id: "sorensen",
        name: "Sørensen",
        description: "Common neighbours divided by the mean of the two degrees.",
        formula: r"\frac{2 \, |\Gamma_x \cap \Gamma_y|}{k_x + k_y}",
        source: "Sørensen 1948",
        shape: Shape::Ratio(|cn, kx, ky| 2.0 * cn / (kx + ky)),
        weighted: None,
    },
    Index {
        id: "hpi",
        name: "Hub promoted",
        description: "The share of the less linked node's neighbours that are common.",
        formula: r"\frac{|\Gamma_x \cap \Gamma_y|}{\min(k_x, k_y)}",
        source: "Ravasz et al. 2002",
        shape: Shape::Ratio(|cn, kx, ky| cn / kx.min(ky)),
        weighted: None,
    },
    Index {
        id: "hdi",
        name: "Hub depressed",
        description: "The share of the better linked node's neighbours that are common.",
        formula: r"\frac{|\Gamma_x \cap \Gamma_y|}{\max(k_x, k_y)}",
        source: "Zhou, Lü and Zhang 2009",
        shape: Shape::Ratio(|cn, kx, ky| cn / kx.max(ky)),
        weighted: None,
    },
    Index {
        id: "lhn",
        name: "Leicht–Holme–Newman",
        description: "Common neighbours, against how many the degrees would lead one to expect.",
        formula: r"\frac{|\Gamma_x \cap \Gamma_y|}{k_x \, k_y}",
        source: "Leicht, Holme and Newman 2006",
        shape: Shape::Ratio(|cn, kx, ky| cn / (kx * ky)),
        weighted: None,
    },
];

/// The ids of the indices that have a weighted form.
pub(super) fn weighted_ids() -> Vec<&'static str> {
    INDICES
        .iter()
        .filter(|index| index.weighted.is_some())
        .map(|index| index.id)
        .collect()
}

pub(super) fn find(id: &str) -> Result<&'static Index> {
    INDICES
        .iter()
        .find(|index| index.id == id)
        .ok_or_else(|| error!(UnknownMethod, "There is no index \"{id}\"."))
}

impl Index {
    fn needs(&self) -> Needs {
        if matches!(self.shape, Shape::Product) {
            Needs::NOTHING
        } else {
            Needs::COMMON_NEIGHBOURS
        }
    }
}

/// Link weights, and the name they are cached under.
pub(super) struct Weighting {
    key: String,
    weights: Rc<Weights>,
}

impl Weighting {
    pub fn new(
        build: &Build,
        key: String,
        per_link: impl FnOnce() -> Result<Vec<f64>>,
    ) -> Result<Self> {
        let make = || Ok(Rc::new(Weights::new(build.graph, &per_link()?)));
        Ok(Self {
            weights: build.context.shared(format!("weights {key}"), make)?,
            key,
        })
    }

    /// The network's own weights, if the method asks for them.
    pub fn requested(build: &Build) -> Result<Option<Self>> {
        build
            .method
            .flag("weighted")
            .then(|| Self::new(build, "own".into(), || summed_weights(build.graph)))
            .transpose()
    }
}

pub(super) fn summed_weights(graph: &Graph) -> Result<Vec<f64>> {
    let links = 0..graph.links().len();
    if let Some(weight) = links
        .clone()
        .flat_map(|link| graph.weights(link))
        .find(|&&weight| weight < 0.0)
    {
        fail!(
            NotApplicable,
            "The network has negative weights, such as {weight}, and weighted indices need weights of 0 or more. \
             Leave out weighted, or shift the weights."
        );
    }
    Ok(links.map(|link| graph.weight(link)).collect())
}

/// An index's scorer, shared with every other method that uses it.
pub(super) fn scorer(build: &Build, id: &str, weighting: Option<&Weighting>) -> Result<Rc<Scorer>> {
    let (index, graph) = (find(id)?, build.graph);
    index.needs().check(id, graph)?;
    let weights = weighting.map(|weighting| &weighting.weights);
    let sizes = || sizes(graph, weights.map(|weights| &**weights));
    build.context.shared(
        format!(
            "index {id} {}",
            weighting.map_or("", |weighting| &weighting.key)
        ),
        || {
            Ok(match weighting.and(index.weighted).unwrap_or(index.shape) {
                Shape::Sum(term) => {
                    Scorer::new(graph, NeighbourSum::new(graph, weights.cloned(), term))
                }
                Shape::Ratio(formula) => Scorer::new(
                    graph,
                    Normalised {
                        common: scorer(build, "cn", weighting)?,
                        sizes: sizes(),
                        formula,
                    },
                ),
                Shape::Product => {
                    let mut product = Product::new(sizes());
                    product.degrees = weighting.is_none();
                    Scorer::new(graph, product)
                }
            })
        },
    )
}

/// Counts walks of two steps, on any kind of graph.
pub(super) fn common_neighbours(graph: &Rc<Graph>) -> Rc<Scorer> {
    Scorer::new(
        graph,
        NeighbourSum::with_terms(graph, vec![1.0; graph.nodes]),
    )
}

pub(super) fn weighted_parameter() -> Parameter {
    Parameter::boolean(
        "weighted",
        false,
        "Use each link's summed weight, with the formulas of `lstd`.",
    )
}

pub(super) fn entries() -> Vec<MethodInfo> {
    let entry = |index: &Index| MethodInfo {
        id: index.id,
        name: index.name,
        family: FAMILY,
        description: index.description,
        formula: index.formula,
        source: index.source,
        parameters: index
            .weighted
            .iter()
            .map(|_| weighted_parameter())
            .collect(),
        needs: index.needs(),
        learned: false,
        table: None,
        build: |build| {
            scorer(
                build,
                build.method.id(),
                Weighting::requested(build)?.as_ref(),
            )
        },
    };
    INDICES.iter().map(entry).collect()
}
