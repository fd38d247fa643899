//! One sort for every list whose sorting is not hot. The standard library compiles its own afresh
//! for each comparison, at several kilobytes of download each.

use std::cmp::Ordering;

/// The places `0..count` in the order that `compare` gives them. Equals keep their order.
#[inline(never)]
pub(crate) fn places(
    count: usize,
    compare: &mut dyn FnMut(usize, usize) -> Ordering,
) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    places
}

/// Brings the item at `places[i]` to `i`, through `swap`.
#[inline(never)]
fn permute(mut places: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for first in 0..places.len() {
        let mut here = first;
        loop {
            let wanted = std::mem::replace(&mut places[here], here);
            if wanted == first || wanted == here {
                break;
            }
            swap(here, wanted);
            here = wanted;
        }
    }
}

/// Stable sorts, named apart from those of slices.
pub(crate) trait Arrange<T> {
    fn arrange_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn arrange_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.arrange_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        if self.len() > 1 {
            let places = places(self.len(), &mut |a, b| compare(&self[a], &self[b]));
            permute(places, &mut |a, b| self.swap(a, b));
        }
    }
}

#[test]
fn it_agrees_with_the_standard_stable_sort() {
    let mut items: Vec<u64> = (0..500).map(crate::random::mix).collect();
    let mut wanted = items.clone();
    wanted.sort_by_key(|item| item % 17);
    items.arrange_by_key(|item| item % 17);
    assert_eq!(items, wanted);
}
