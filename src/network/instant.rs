//! Times that are finer than a 64-bit float, such as nanoseconds since 1970.
//!
//! Methods measure time in floats. Stamps that would round to one float are moved apart by the
//! smallest possible steps, so they stay distinct and in order.

use crate::sort::Arrange;
use std::cmp::Ordering;

/// A time, exactly: the nearest float, and what rounding to it left over.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct Instant {
    pub nearest: f64,
    pub remainder: f32,
}

impl From<f64> for Instant {
    fn from(nearest: f64) -> Self {
        Self {
            nearest,
            remainder: 0.0,
        }
    }
}

impl Instant {
    /// A whole number of any size.
    pub fn whole(value: i128) -> Self {
        let nearest = value as f64;
        Self {
            nearest,
            remainder: (value - nearest as i128) as f32,
        }
    }

    /// A large number plus a small one, without the loss of adding them.
    pub fn sum(large: f64, small: f64) -> Self {
        let nearest = large + small;
        Self {
            nearest,
            remainder: (small - (nearest - large)) as f32,
        }
    }

    pub fn order(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

/// The float that stands for each of a network's exact stamps. Empty if floats tell them apart.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spacing {
    stamps: Vec<Instant>,
    floats: Vec<f64>,
}

impl Spacing {
    pub fn new(mut stamps: Vec<Instant>) -> Self {
        stamps.arrange_by(Instant::order);
        stamps.dedup();
        if stamps.is_sorted_by(|earlier, later| earlier.nearest < later.nearest) {
            return Self::default();
        }
        let mut floats = Vec::with_capacity(stamps.len());
        let mut previous = f64::NEG_INFINITY;
        for stamp in &stamps {
            previous = stamp.nearest.max(previous.next_up());
            floats.push(previous);
        }
        Self { stamps, floats }
    }

    pub fn is_empty(&self) -> bool {
        self.stamps.is_empty()
    }

    /// A float that is before, at or after each stamp's float as `time` is to the stamp, except that
    /// a time between two crowded stamps gets the float of the earlier.
    pub fn float(&self, time: Instant) -> f64 {
        let passed = self
            .stamps
            .partition_point(|stamp| stamp.order(&time).is_le());
        let earliest = self.floats[..passed].last().copied().unwrap_or(f64::MIN);
        let latest = self
            .floats
            .get(passed)
            .map_or(f64::MAX, |next| next.next_down());
        if time.nearest.is_finite() {
            time.nearest.clamp(earliest, latest)
        } else {
            time.nearest
        }
    }
}

#[test]
fn crowded_stamps_stay_distinct_and_in_order() {
    let start = 1_700_000_000_000_000_000;
    let stamps = [3, 1, 2, 1, 40_000_000_000_000_000].map(|offset| Instant::whole(start + offset));
    let spacing = Spacing::new(stamps.to_vec());
    let [third, first, second, first_again, last] = stamps.map(|stamp| spacing.float(stamp));
    assert!(first < second && second < third && third < last);
    assert_eq!((first_again, last), (first, 1.74e18));
    assert!(spacing.float(Instant::whole(start)) < first);
}
