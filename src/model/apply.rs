//! Puts a model to work on a graph, from what the model itself holds.

use super::applied::{Applied, Reach};
use super::lsdn::{self, Windows};
use super::value::{Coverage, Learned, Model};
use crate::error::Result;
use crate::features::{Extent, FeatureColumn, FeatureSet};
use crate::memory::make_room;
use crate::network::Graph;
use crate::score::attributes::Profiles;
use std::rc::Rc;

/// Encodes the attributes, and refuses if their features would not fit in memory.
pub(crate) fn make_room_for_attributes(graph: &Graph) -> Result<()> {
    /// Seven single-precision copies of a node's vector, which is never wider than this.
    const BYTES_PER_DIMENSION: f64 = 28.0;
    const WIDEST: usize = 288;
    let width = Profiles::of(graph)?.width().min(WIDEST);
    make_room(BYTES_PER_DIMENSION * width as f64 * graph.nodes as f64)
}

impl Model {
    /// `learned` must belong to this model. It refuses a graph on which its features would not fit in memory.
    pub(crate) fn apply(&self, learned: &Rc<Learned>, graph: &Rc<Graph>) -> Result<Applied> {
        let is_lean = learned.features.iter().all(FeatureColumn::is_lean);
        make_room(if is_lean { Extent::Lean } else { Extent::Any }.bytes(graph))?;
        if self.uses_attributes() {
            make_room_for_attributes(graph)?;
        }
        let settings = &self.0.method;
        let (features, reach) = match learned.coverage {
            Coverage::AllPairs => {
                let shortlist = settings["shortlist"] != false;
                (
                    FeatureSet::new(graph, &learned.features, None),
                    Reach::All { shortlist },
                )
            }
            Coverage::TwoHops => {
                let windows = Windows::of_method(settings, self.0.scope.forecast);
                lsdn::latest(graph, &learned.features, windows)?
            }
        };
        Ok(Applied {
            features,
            reach,
            learned: learned.clone(),
        })
    }
}
