//! Sorts a score into its place among a fixed set of landmark scores.

/// Scores closer than this share of the larger differ only by rounding.
const TOLERANCE: f64 = 1e-12;

#[inline]
pub(crate) fn tied(a: f64, b: f64) -> bool {
    (a - b).abs() <= TOLERANCE * a.abs().max(b.abs())
}

/// Odd buckets hold a landmark and its ties; even buckets hold what lies between.
pub(crate) struct Buckets {
    /// Ascending. A score's bucket is the number of edges at or below it. Two NaNs pad the end.
    edges: Vec<f64>,
    /// Positive floats order like their bits, so the leading bits index a short run of edges:
    /// slot `s` covers `edges[slots[s]..slots[s + 1]]`.
    slots: Vec<u32>,
    origin: i64,
    shift: u32,
}

impl Buckets {
    pub fn new(landmarks: impl Iterator<Item = f64>) -> Self {
        let mut landmarks: Vec<f64> = landmarks.collect();
        crate::network::sort_floats(&mut landmarks);
        let mut edges: Vec<f64> = Vec::new();
        for score in landmarks {
            let margin = score.abs() * TOLERANCE;
            let (low, high) = (score - margin, (score + margin).next_up());
            match edges.last_mut() {
                Some(end) if low < *end => *end = high,
                _ => edges.extend([low, high]),
            }
        }

        let bits = |edge: &f64| edge.to_bits() as i64;
        let first = edges.partition_point(|&edge| edge < f64::MIN_POSITIVE);
        let origin = edges.get(first).map_or(i64::MAX, bits);
        let range = if first < edges.len() {
            edges.last().map_or(0, bits) - origin
        } else {
            0
        };
        let wanted = (edges.len() * 16).clamp(2, 1 << 20) as i64;
        let shift = (0..63).find(|shift| range >> shift < wanted).unwrap_or(63);
        let mut slots = vec![0u32; (range >> shift) as usize + 2];
        slots[0] = first as u32;
        edges[first..]
            .iter()
            .for_each(|edge| slots[((bits(edge) - origin) >> shift) as usize + 1] += 1);
        for slot in 1..slots.len() {
            slots[slot] += slots[slot - 1];
        }
        edges.extend([f64::NAN; 2]);
        Self {
            edges,
            slots,
            origin,
            shift,
        }
    }

    #[inline(always)]
    pub fn find(&self, score: f64) -> usize {
        let bits = score.to_bits() as i64;
        let (start, end) = if bits < self.origin {
            (0, self.slots[0] as usize)
        } else {
            let slot =
                ((bits - self.origin) >> self.shift).min(self.slots.len() as i64 - 2) as usize;
            (self.slots[slot] as usize, self.slots[slot + 1] as usize)
        };
        if end - start > 2 {
            return start + self.edges[start..end].partition_point(|&edge| edge <= score);
        }
        // Edges past the run are higher than the score, so two comparisons without a branch suffice.
        start
            + usize::from(self.edges[start] <= score)
            + usize::from(self.edges[start + 1] <= score)
    }

    /// How many of `scores` fall in each bucket.
    pub fn tally(&self, scores: &[f64]) -> Vec<f64> {
        let mut tally = vec![0.0; self.edges.len() - 1];
        scores
            .iter()
            .for_each(|&score| tally[self.find(score)] += 1.0);
        tally
    }
}
