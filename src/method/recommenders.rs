//! Methods from recommendation, and the baseline for node attributes.

use super::keys;
use super::{Build, MethodInfo, Needs, Parameter};
use crate::error::Result;
use crate::features::Topic;
use crate::score::attributes;
use crate::score::low_rank::{LinkFactors, ease, rebuilt};

const FAMILY: &str = "Recommendation";
const MOST_DIRECTIONS: u32 = 512;
/// Four copies of a single-precision vector while it is being found.
const BYTES_PER_DIRECTION: f64 = 16.0;

/// The parameter `rank`, if there is room for so many directions.
fn rank(build: &Build) -> Result<usize> {
    /// Steps for each pair of directions at each node.
    const STEPS: f64 = 2.0;
    let nodes = build.graph.nodes as f64;
    let rank = build.method.number(keys::RANK);
    crate::limits::check_work(STEPS * nodes * rank * rank)?;
    crate::memory::make_room(BYTES_PER_DIRECTION * nodes * rank)?;
    Ok(rank as usize)
}

pub(super) fn entries() -> Vec<MethodInfo> {
    vec![
        MethodInfo {
            id: "ease",
            topic: Some(Topic::Paths),
            name: "EASE",
            family: FAMILY,
            description: "Learns, by ridge regression, how much having one item speaks for having another. A pair that the items speak against scores 0.",
            formula: r"\max\big(0, (AB)_{xy}\big), \quad B_{iy} = -\frac{P_{iy}}{P_{yy}}, \quad B_{yy} = 0, \quad P = (A^\top A + \lambda I)^{-1}",
            source: "Steck 2019",
            parameters: vec![
                Parameter::between(
                    keys::LAMBDA,
                    serde_json::Value::Null,
                    [0.0, 1e9],
                    "The penalty on large weights. By default six times the mean number of links of a source.",
                ),
                Parameter::integer(
                    keys::RANK,
                    128,
                    [1, MOST_DIRECTIONS],
                    "So many leading directions are inverted exactly, and the rest to first order.",
                ),
            ],
            build: |build| {
                Ok(ease(
                    build.graph,
                    build.method.given_number(keys::LAMBDA),
                    rank(build)?,
                ))
            },
            ..MethodInfo::blank()
        },
        MethodInfo {
            id: "svd",
            topic: Some(Topic::Paths),
            name: "Low rank",
            family: FAMILY,
            description: "Rebuilds the links from their strongest patterns, with the pull of hubs taken out first.",
            formula: r"\max\Big(0, D^{1/2} \, \big[D^{-1/2} A \, D^{-1/2}\big]_{\text{rank}} \, D^{1/2}\Big), \quad D_{xx} = k_x + 2",
            source: "Cremonesi, Koren and Turrin 2010; Shen et al. 2021",
            parameters: vec![Parameter::integer(
                keys::RANK,
                32,
                [1, MOST_DIRECTIONS],
                "How many patterns.",
            )],
            build: |build| {
                let rank = rank(build)?;
                Ok(rebuilt(
                    build.graph,
                    LinkFactors::normalised(build.graph, rank),
                    rank,
                ))
            },
            ..MethodInfo::blank()
        },
        MethodInfo {
            id: "attributes",
            offers_popular_partners: true,
            topic: Some(Topic::Attributes),
            name: "Like attributes",
            family: "Attributes",
            description: "How alike the two nodes' attributes are, as a mean over the columns. With two sides, also how like each is to the other's partners.",
            formula: r"\frac{1}{|C|} \sum_{c \in C} \text{likeness}_c(x, y)",
            source: "McPherson, Smith-Lovin and Cook 2001",
            needs: Needs::ATTRIBUTES,
            build: |build| attributes::baseline(build.graph),
            ..MethodInfo::blank()
        },
    ]
}
