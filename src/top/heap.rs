//! Keeps the best few of many scored pairs.

use crate::metrics::tied;
use crate::network::Pair;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// The floor lies this share below the worst score kept, so that a tie with it is still looked at.
const TIE_MARGIN: f64 = 1e-11;

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Entry {
    pub pair: Pair,
    pub score: f64,
}

/// Better entries are smaller: higher score first, then source, then target.
impl Ord for Entry {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        if tied(self.score, other.score) {
            self.pair.cmp(&other.pair)
        } else {
            other.score.total_cmp(&self.score)
        }
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Entry {}

pub(super) fn sort_exactly(entries: &mut [Entry]) {
    entries.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.pair.cmp(&b.pair)));
}

/// Keeps the best `size` entries offered.
pub(crate) struct TopK {
    heap: BinaryHeap<Entry>,
    size: usize,
    /// Scores below this cannot get in.
    pub floor: f64,
}

impl TopK {
    pub fn new(size: usize) -> Self {
        Self {
            heap: BinaryHeap::new(),
            size,
            floor: if size == 0 {
                f64::INFINITY
            } else {
                f64::NEG_INFINITY
            },
        }
    }

    pub fn free_places(&self) -> usize {
        self.size - self.heap.len()
    }

    pub fn is_full(&self) -> bool {
        self.heap.len() == self.size
    }

    /// In no order.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.heap.iter().map(|entry| entry.pair)
    }

    pub fn admits(&self, entry: Entry) -> bool {
        !self.is_full() || self.heap.peek().is_some_and(|worst| entry < *worst)
    }

    pub fn offer(&mut self, pair: Pair, score: f64) {
        let entry = Entry { pair, score };
        if score < self.floor || !self.admits(entry) {
            return;
        }
        if !self.is_full() {
            self.heap.push(entry);
        } else if let Some(mut worst) = self.heap.peek_mut() {
            *worst = entry;
        }
        if let Some(worst) = self.heap.peek().filter(|_| self.is_full()) {
            self.floor = worst.score - worst.score.abs() * TIE_MARGIN;
        }
    }

    /// Best first. Ties are not transitive, so they are resolved after an exact sort.
    pub fn into_sorted(self) -> Vec<Entry> {
        let mut entries = self.heap.into_vec();
        sort_exactly(&mut entries);
        for ties in entries.chunk_by_mut(|a, b| tied(a.score, b.score)) {
            // One score for the whole tie keeps the list from rising by a rounding error.
            let score = ties[0].score;
            for entry in ties.iter_mut() {
                entry.score = score;
            }
            sort_exactly(ties);
        }
        entries
    }
}

#[test]
fn ties_go_to_the_earlier_pair_whatever_the_rounding() {
    let mut top_k = TopK::new(2);
    top_k.offer((5, 6), 0.1 + 0.2);
    top_k.offer((1, 2), 0.3);
    top_k.offer((0, 9), 0.2);
    top_k.offer((3, 4), 0.3);
    let pairs: Vec<Pair> = top_k.into_sorted().iter().map(|entry| entry.pair).collect();
    assert_eq!(pairs, [(1, 2), (3, 4)]);
}
