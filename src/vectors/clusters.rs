//! Sorts unit vectors into groups of like direction (spherical k-means).

use super::{Vectors, add_scaled};
use crate::random::{sorted_sample, stream};

const ROUNDS: usize = 10;
/// The centres are found from this many vectors at most.
const SAMPLE: usize = 5_000;

fn nearest_centres(vectors: &Vectors, centres: &Vectors) -> Vec<u32> {
    let likeness = vectors.dots(centres);
    let mut groups = Vec::new();
    for item in 0..vectors.count {
        let own = likeness.of(item);
        let best = (0..own.len()).max_by(|&a, &b| own[a].total_cmp(&own[b]));
        groups.push(best.unwrap_or(0) as u32);
    }
    groups
}

/// Each vector's group, below `count`. Only `items` decide where the groups lie.
pub(crate) fn clusters(vectors: &Vectors, items: &[usize], count: usize) -> Vec<u32> {
    let rng = &mut stream(0, "clusters");
    let mut some_of = |items: &[usize], size: usize| -> Vec<usize> {
        let places = sorted_sample(rng, items.len() as u64, size);
        places.iter().map(|&place| items[place as usize]).collect()
    };
    let sample = vectors.pick(&some_of(items, SAMPLE));
    let mut centres = vectors.pick(&some_of(items, count));
    for _ in 0..ROUNDS {
        let mut sums = Vectors::zeros(centres.count, vectors.width);
        for (item, group) in nearest_centres(&sample, &centres).into_iter().enumerate() {
            add_scaled(sums.of_mut(group as usize), sample.of(item), 1.0);
        }
        centres = sums.normalised();
    }
    nearest_centres(vectors, &centres)
}

#[test]
fn two_directions_make_two_groups() {
    let values = vec![1.0, 0.1, 0.0, 1.0, 1.0, 0.0, 0.1, 1.0];
    let vectors = Vectors {
        count: 4,
        width: 2,
        values,
    }
    .normalised();
    let groups = clusters(&vectors, &[0, 1, 2, 3], 2);
    assert!(groups[0] == groups[2] && groups[1] == groups[3] && groups[0] != groups[1]);
}
