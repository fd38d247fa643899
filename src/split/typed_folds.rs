//! k-fold cross-validation over typed links.

use super::fold::USUAL_MISSING;
use super::twins::with_twins;
use crate::network::{Graph, TypedLink};
use crate::random::mix;

pub(crate) struct TypedFolds {
    /// Ascending, each with the random number that decides its fold.
    links: Vec<(TypedLink, u64)>,
}

impl TypedFolds {
    /// Twins share a fold as often as the data suggests that they go missing together. Where a tenth of a
    /// symmetric type's links lack their twin, links go missing singly; where none does, they go in twos.
    pub fn new(graph: &Graph, seed: u64) -> Self {
        let draw = |link: TypedLink| {
            // A type's number depends on which other types the network has ever had, and its name does not.
            let name = crate::random::hash_text(seed, graph.types.name(link.link_type));
            mix(name ^ (u64::from(link.pair.0) << 32 | u64::from(link.pair.1)))
        };
        let mut links = Vec::new();
        for twinned in with_twins(graph) {
            let singly = (1.0 - twinned.share) / USUAL_MISSING;
            let of_both = draw(twinned.leader());
            let goes_singly = (mix(of_both) as f64) < singly * u64::MAX as f64;
            links.push((
                twinned.link,
                if goes_singly {
                    draw(twinned.link)
                } else {
                    of_both
                },
            ));
        }
        Self { links }
    }

    /// The links of one fold among `folds`, and those for which `also` holds. Each repeat splits them differently.
    pub fn fold(
        &self,
        (number, folds): (usize, usize),
        repeat: usize,
        also: &dyn Fn(TypedLink) -> bool,
    ) -> Vec<TypedLink> {
        let is_own = |&&(link, draw): &&(TypedLink, u64)| {
            mix(draw.wrapping_add(repeat as u64 + 1)) % folds as u64 == number as u64 || also(link)
        };
        self.links
            .iter()
            .filter(is_own)
            .map(|entry| entry.0)
            .collect()
    }
}
