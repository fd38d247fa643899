//! Sorting through a few shared routines. Each distinct use of the standard sort adds several
//! kilobytes to the WebAssembly.

use std::cmp::Ordering;

/// The positions `0..len` in the order that `compare` gives them; ties keep their order.
pub(crate) fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..len).collect();
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    order
}

/// A stable sort, for lists that are short or sorted rarely.
pub(crate) fn by<T: Clone>(items: &mut [T], compare: &dyn Fn(&T, &T) -> Ordering) {
    if items.is_sorted_by(|a, b| compare(a, b).is_le()) {
        return;
    }
    let sorted: Vec<T> = order(items.len(), &|a, b| compare(&items[a], &items[b]))
        .into_iter()
        .map(|at| items[at].clone())
        .collect();
    items.clone_from_slice(&sorted);
}

pub(crate) fn floats(values: &mut [f64]) {
    values.sort_unstable_by(f64::total_cmp);
}
