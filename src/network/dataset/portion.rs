//! A part of a network as a network of its own.

use super::Dataset;
use crate::error::Result;
use crate::network::{Event, GraphPart, Log, Parts, Side};

impl Dataset {
    /// `portion` must be of the graph as it stands.
    pub fn portion(&self, portion: &GraphPart) -> Result<Self> {
        let (graph, labels) = (&portion.graph, &self.nodes.labels);
        let mut log = Log::default();
        log.type_names = graph.types.clone();
        for (link, &ends) in graph.links().iter().enumerate() {
            for at in 0..graph.multiplicity(link) {
                log.push(Event {
                    ends,
                    time: graph.times(link).get(at).map(|&time| time.into()),
                    weight: graph.weights(link).get(at).copied(),
                    link_type: graph.event_types(link).get(at).copied(),
                });
            }
        }
        let parts = Parts {
            names: graph.per_node(|x| labels.name(portion.outer_node(x)).into()),
            sources: graph.is_bipartite().then(|| graph.side(Side::Source).len()),
            declared: graph.per_node(|x| graph.degree(x) == 0),
            shape: self.shape.clone(),
            clock: graph.clock.clone(),
            log,
        };
        let Some(mut dataset) = parts.assemble()? else {
            fail!(TooLittleData, "This split leaves no network. Hide less.");
        };
        let mut table = self.attributes().clone();
        let is_kept: Vec<bool> = table
            .keys()
            .iter()
            .map(|(side, name)| dataset.find(name, *side).is_some())
            .collect();
        table.retain(|row| is_kept[row]);
        dataset.describe(table);
        Ok(dataset)
    }
}
