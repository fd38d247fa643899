//! The catalogue's entries for the neighbourhood indices, and their weighted forms.

use super::keys;
use super::{Build, MethodInfo, Needs, Parameter};
use crate::error::Result;
use crate::features::Topic;
use crate::network::Graph;
use crate::score::Scorer;
use crate::score::indices::{COMMON_NEIGHBOURS, INDICES, Index, IndexShape};
use crate::score::local::common_neighbours;
use crate::score::weights::Weights;
use std::rc::Rc;

pub(super) const FAMILY: &str = "Neighbourhood indices";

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
        if matches!(self.shape, IndexShape::Product) {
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
        let make = || Ok(Rc::new(Weights::new(build.graph, per_link()?)));
        Ok(Self {
            weights: build.context.shared(format!("weights {key}"), make)?,
            key,
        })
    }

    /// The network's own weights, if the method asks for them.
    pub fn requested(build: &Build) -> Result<Option<Self>> {
        build
            .method
            .flag(keys::WEIGHTED)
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
    let index = find(id)?;
    index.needs().check(id, build.graph)?;
    let shared = |index: &Index, common: Option<Rc<Scorer>>| {
        let key = format!(
            "index {} {}",
            index.id,
            weighting.map_or("", |weighting| &weighting.key)
        );
        let weights = weighting.map(|weighting| &weighting.weights);
        let common = || common.unwrap_or_else(|| common_neighbours(build.graph));
        build
            .context
            .shared(key, || Ok(index.scorer(build.graph, weights, common)))
    };
    let is_ratio = matches!(index.shape, IndexShape::Ratio(_));
    shared(
        index,
        is_ratio
            .then(|| shared(COMMON_NEIGHBOURS, None))
            .transpose()?,
    )
}

pub(super) fn weighted_parameter() -> Parameter {
    Parameter::boolean(
        keys::WEIGHTED,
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
        topic: Some(if index.needs().common_neighbours {
            Topic::CommonNeighbours
        } else {
            Topic::Popularity
        }),
        build: |build| {
            scorer(
                build,
                build.method.id(),
                Weighting::requested(build)?.as_ref(),
            )
        },
        ..MethodInfo::blank()
    };
    INDICES.iter().map(entry).collect()
}
