//! The place of each event's time among the distinct times, so that time can index a table.

use super::{Graph, Rows};

impl Graph {
    /// For each of [`Self::all_times`], its place in [`Self::stamps`].
    pub fn stamp_places(&self) -> &[u32] {
        self.stamp_places.get_or_init(|| {
            let stamps = self.stamps();
            let Some((&first, &last)) = stamps.first().zip(stamps.last()) else {
                return Vec::new();
            };
            // Time is cut into equal slices, each listing the stamps in it, to shorten the searches.
            let slices_per_unit = (stamps.len() as f64 / (last - first)).min(f64::MAX);
            let slice = |time: f64| ((time - first) * slices_per_unit) as u32;
            let slices = Rows::group(
                stamps.len() + 2,
                stamps.iter().map(|&stamp| (slice(stamp), ())),
            );
            let place = |&time: &f64| {
                let near = slices.span(slice(time));
                (near.start + stamps[near].partition_point(|&stamp| stamp < time)) as u32
            };
            self.all_times().iter().map(place).collect()
        })
    }

    /// Those of one link's events.
    pub fn stamp_places_of(&self, link: usize) -> &[u32] {
        &self.stamp_places()[self.links.span(link)]
    }

    /// Spares a part of a graph its own sort. `places` are those of its events among the `stamps` of the whole.
    pub(super) fn inherit_order(&mut self, stamps: &[f64], mut places: Vec<u32>) {
        let mut new_places = vec![0u32; stamps.len()];
        for &place in &places {
            new_places[place as usize] = 1;
        }
        let mut own = Vec::new();
        for (new_place, &stamp) in new_places.iter_mut().zip(stamps) {
            if *new_place == 1 {
                *new_place = own.len() as u32;
                own.push(stamp);
            }
        }
        for place in &mut places {
            *place = new_places[*place as usize];
        }
        self.stamps = own.into();
        self.stamp_places = places.into();
    }
}

#[test]
fn a_part_has_the_order_that_it_would_find_itself() {
    let graph = Graph::of(&[(0, 1), (1, 2), (0, 1), (2, 3), (1, 2)]);
    let afresh = graph.filter(|link| 0..link.max(1).min(graph.multiplicity(link)));
    assert_eq!(graph.stamp_places(), [0, 2, 1, 4, 3]);
    let inherited = graph.filter(|link| 0..link.max(1).min(graph.multiplicity(link)));
    assert_eq!(inherited.stamp_places(), afresh.stamp_places());
    assert_eq!(inherited.stamps(), afresh.stamps());
}
