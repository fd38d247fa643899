//! Each unit vector's nearest others: exactly among a few thousand, and roughly among more.

use super::{Vectors, add_scaled, dot};
use crate::random::mix;

/// Up to this many vectors are all compared. More are halved, again and again, into small groups.
const MOST_COMPARED: usize = 4_096;
const GROUP: usize = 512;

/// Orders items along the line between two of them.
fn sort_along_a_line(vectors: &Vectors, items: &mut [usize]) {
    let chosen = |turn: u64| items[(mix(items[0] as u64 + turn) % items.len() as u64) as usize];
    let mut line = vectors.of(chosen(0)).to_vec();
    add_scaled(&mut line, vectors.of(chosen(1)), -1.0);
    let mut places: Vec<(f32, usize)> = items
        .iter()
        .map(|&item| (dot(vectors.of(item), &line), item))
        .collect();
    places.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    for (item, place) in items.iter_mut().zip(places) {
        *item = place.1;
    }
}

fn compare_all(vectors: &Vectors, items: &[usize], count: usize, found: &mut [Vec<(u32, f32)>]) {
    let all = vectors.pick(items);
    for (step, block) in items.chunks(GROUP).enumerate() {
        let likeness = vectors.pick(block).dots(&all);
        for (place, &item) in block.iter().enumerate() {
            let best = &mut found[item];
            let mut bar = f32::MIN;
            // Each starts after itself, so that equal vectors do not all choose the same few.
            let own = step * GROUP + place;
            let cosines = likeness.of(place);
            for other in (own + 1..items.len()).chain(0..own) {
                if cosines[other] > bar {
                    let rank = best.partition_point(|entry| entry.1 >= cosines[other]);
                    best.insert(rank, (items[other] as u32, cosines[other]));
                    best.truncate(count);
                    bar = best.get(count - 1).map_or(bar, |last| last.1);
                }
            }
        }
    }
}

/// For each of `items`, up to `count` of the others with their cosines, nearest first.
pub(crate) fn nearest(
    vectors: &Vectors,
    mut items: Vec<usize>,
    count: usize,
) -> Vec<Vec<(u32, f32)>> {
    let mut found = vec![Vec::new(); vectors.count];
    let largest = if items.len() <= MOST_COMPARED {
        MOST_COMPARED
    } else {
        GROUP
    };
    let mut groups = vec![&mut items[..]];
    while let Some(group) = groups.pop() {
        if group.len() <= largest {
            compare_all(vectors, group, count, &mut found);
        } else {
            sort_along_a_line(vectors, group);
            let (first, second) = group.split_at_mut(group.len() / 2);
            groups.extend([first, second]);
        }
    }
    found
}

#[test]
fn the_nearest_come_first() {
    let values = vec![1.0, 0.0, 0.0, 1.0, 0.8, 0.6, -1.0, 0.0];
    let found = nearest(
        &Vectors {
            count: 4,
            width: 2,
            values,
        },
        vec![0, 1, 2, 3],
        2,
    );
    assert_eq!(found[0], [(2, 0.8), (1, 0.0)]);
}
