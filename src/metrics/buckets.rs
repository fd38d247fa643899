//! Sorts a score into its place among a fixed set of landmark scores.

/// Scores closer than this share of the larger differ only by rounding.
const TOLERANCE: f64 = 1e-12;

/// Enough slots that most hold at most [`SHORT_RUN`] edges, within a bound on their memory.
const SLOTS_PER_EDGE: usize = 8;
const MOST_SLOTS: usize = 1 << 20;
/// A score that is past no more of its slot's edges than this needs no search.
const SHORT_RUN: usize = 4;

#[inline]
pub(crate) fn tied(a: f64, b: f64) -> bool {
    (a - b).abs() <= TOLERANCE * a.abs().max(b.abs())
}

/// Odd buckets hold a landmark and its ties; even buckets hold what lies between.
pub(crate) struct Buckets {
    /// Ascending. A score's bucket is the number of edges at or below it. NaNs pad the end.
    edges: Vec<f64>,
    /// Positive floats order like their bits, so the leading bits index a short run of edges:
    /// slot `s` covers `edges[slots[s]..slots[s + 1]]`.
    slots: Vec<u32>,
    /// The bits of the first positive edge. Slot 0 takes in all below it.
    origin: i64,
    /// How many trailing bits a slot ignores.
    shift: u32,
}

/// Where each landmark's ties start and end, ascending. Ranges that overlap are merged.
fn edges_around(mut landmarks: Vec<f64>) -> Vec<f64> {
    crate::network::sort_floats(&mut landmarks);
    let mut edges: Vec<f64> = Vec::new();
    for score in landmarks {
        let margin = score.abs() * TOLERANCE;
        let low = score - margin;
        let high = (score + margin).next_up();
        match edges.last_mut() {
            Some(end) if low < *end => *end = high,
            _ => edges.extend([low, high]),
        }
    }
    edges
}

impl Buckets {
    pub fn new(landmarks: impl Iterator<Item = f64>) -> Self {
        let mut edges = edges_around(landmarks.collect());
        let bits = |edge: &f64| edge.to_bits() as i64;
        let first = edges.partition_point(|&edge| edge < f64::MIN_POSITIVE);
        let origin = edges.get(first).map_or(i64::MAX, bits);
        let range = if first < edges.len() {
            edges.last().map_or(0, bits) - origin
        } else {
            0
        };
        let wanted = (edges.len() * SLOTS_PER_EDGE).clamp(2, MOST_SLOTS) as i64;
        let shift = (0..63).find(|shift| range >> shift < wanted).unwrap_or(63);
        let mut slots = vec![0u32; (range >> shift) as usize + 2];
        slots[0] = first as u32;
        for edge in &edges[first..] {
            let slot = ((bits(edge) - origin) >> shift) as usize;
            slots[slot + 1] += 1;
        }
        for slot in 1..slots.len() {
            slots[slot] += slots[slot - 1];
        }
        slots[0] = 0;
        edges.extend([f64::NAN; SHORT_RUN + 1]);
        Self {
            edges,
            slots,
            origin,
            shift,
        }
    }

    /// A score in the middle of a bucket, for scores from 0 to 1.
    pub fn middle(&self, bucket: usize) -> f64 {
        let low = bucket.checked_sub(1).map_or(0.0, |below| self.edges[below]);
        ((low + self.edges[bucket].min(1.0)) / 2.0).clamp(0.0, 1.0)
    }

    #[inline(always)]
    pub fn find(&self, score: f64) -> usize {
        let above_origin = (score.to_bits() as i64).max(self.origin) - self.origin;
        let slot = (above_origin >> self.shift).min(self.slots.len() as i64 - 2) as usize;
        let start = self.slots[slot] as usize;
        let is_past = |edge: &f64| usize::from(*edge <= score);
        match self.edges[start..].first_chunk::<{ SHORT_RUN + 1 }>() {
            // Edges past the slot are higher than the score, so comparisons without a branch suffice.
            Some([a, b, c, d, beyond]) if is_past(beyond) == 0 => {
                start + (is_past(a) + is_past(b)) + (is_past(c) + is_past(d))
            }
            _ => self.search(slot, score),
        }
    }

    #[cold]
    fn search(&self, slot: usize, score: f64) -> usize {
        let (start, end) = (self.slots[slot] as usize, self.slots[slot + 1] as usize);
        start + self.edges[start..end].partition_point(|&edge| edge <= score)
    }

    /// How many of `scores` fall in each bucket.
    pub fn tally(&self, scores: &[f64]) -> Vec<f64> {
        let mut tally = vec![0.0; self.edges.len() - SHORT_RUN];
        for &score in scores {
            tally[self.find(score)] += 1.0;
        }
        tally
    }
}

#[test]
fn scores_fall_on_landmarks_or_between_them() {
    let buckets = Buckets::new([0.3, 0.0, 2.0, 0.3].into_iter());
    let scores = [0.0, 0.1, 0.3, 0.1 + 0.2, 1.0, 2.0, 9.0, 1e300];
    assert_eq!(buckets.tally(&scores), [0.0, 1.0, 1.0, 2.0, 1.0, 1.0, 2.0]);
}
