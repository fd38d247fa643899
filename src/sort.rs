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

/// Sorts as `f64::total_cmp` does. Long lists are sorted by radix, in linear time.
pub(crate) fn floats(values: &mut [f64]) {
    const DIGIT: usize = 11;
    // Flipping the sign bit, and the others of a negative number, makes floats order as integers.
    let key = |value: f64| value.to_bits() ^ ((value.to_bits() as i64 >> 63) as u64 | 1 << 63);
    let mut keys: Vec<u64> = values.iter().map(|&value| key(value)).collect();
    if keys.len() < 2000 {
        keys.sort_unstable();
    } else {
        let varying = keys
            .iter()
            .fold(0, |varying, key| varying | (key ^ keys[0]));
        let mut sorted = vec![0; keys.len()];
        for shift in (varying.trailing_zeros()..64 - varying.leading_zeros()).step_by(DIGIT) {
            let digit = |key: u64| (key >> shift) as usize % (1 << DIGIT);
            let mut next = [0u32; 1 << DIGIT];
            for &key in &keys {
                next[digit(key)] += 1;
            }
            next.iter_mut()
                .fold(0, |start, count| start + std::mem::replace(count, start));
            for &key in &keys {
                sorted[next[digit(key)] as usize] = key;
                next[digit(key)] += 1;
            }
            std::mem::swap(&mut keys, &mut sorted);
        }
    }
    for (value, key) in values.iter_mut().zip(keys) {
        *value = f64::from_bits(key ^ ((!key as i64 >> 63) as u64 | 1 << 63));
    }
}

#[test]
fn floats_sort_as_the_standard_library_does() {
    for (count, scale) in [(50, 1.0), (5000, 1.0), (5000, 1e-300), (5000, 0.0)] {
        let mut ours: Vec<f64> = (0..count)
            .map(|at| (crate::random::mix(at) as i16 as f64) * scale / 3.0)
            .collect();
        let mut theirs = ours.clone();
        floats(&mut ours);
        theirs.sort_by(f64::total_cmp);
        assert!(
            ours.iter()
                .zip(theirs)
                .all(|(a, b)| a.to_bits() == b.to_bits())
        );
    }
}
