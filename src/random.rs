//! Seeded randomness that is the same on every platform.

use crate::error::Result;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

pub(crate) type Rng = rand::rngs::Xoshiro256PlusPlus;

const DEFAULT_SEED: u32 = 42;

/// Where a call's randomness starts.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(try_from = "Value")]
pub enum Seed {
    Fixed(u32),
    /// Drawn from the operating system, and reported with the result.
    Random,
}

impl Default for Seed {
    fn default() -> Self {
        Self::Fixed(DEFAULT_SEED)
    }
}

impl TryFrom<Value> for Seed {
    type Error = String;

    fn try_from(value: Value) -> std::result::Result<Self, String> {
        match value.as_u64().map(u32::try_from) {
            Some(Ok(seed)) => Ok(Self::Fixed(seed)),
            _ if value == "random" => Ok(Self::Random),
            _ => Err(format!(
                "expected a whole number from 0 to {} or \"random\", not {value}",
                u32::MAX
            )),
        }
    }
}

impl Seed {
    pub(crate) fn draw(self) -> Result<u32> {
        match self {
            Self::Fixed(seed) => Ok(seed),
            Self::Random => getrandom::u32().map_err(|cause| {
                error!(
                    InvalidOption,
                    "No random seed is to be had ({cause}). Pass a number."
                )
            }),
        }
    }
}

/// SplitMix64's finaliser: spreads any change of input over all output bits.
pub(crate) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

pub(crate) fn hash_text(seed: u64, text: &str) -> u64 {
    let mut state = mix(seed);
    for byte in text.bytes() {
        state = mix(state ^ u64::from(byte));
    }
    state
}

/// A generator for one purpose, so that two uses of a seed are unrelated.
pub(crate) fn stream(seed: u64, purpose: &str) -> Rng {
    Rng::seed_from_u64(hash_text(seed, purpose))
}

/// `count` different numbers below `population` (or all of them), uniform and ascending.
pub(crate) fn sorted_sample(rng: &mut Rng, population: u64, count: usize) -> Vec<u64> {
    /// From one number in this many, draws collide so often that a pass over all is better.
    const DENSE: u64 = 4;
    if count as u64 * DENSE >= population {
        sample_in_one_pass(rng, population, count)
    } else {
        sample_by_redrawing(rng, population, count)
    }
}

fn sample_in_one_pass(rng: &mut Rng, population: u64, count: usize) -> Vec<u64> {
    let mut wanted = (count as u64).min(population);
    let mut sample = Vec::with_capacity(wanted as usize);
    for number in 0..population {
        if rng.random_range(0..population - number) < wanted {
            sample.push(number);
            wanted -= 1;
        }
    }
    sample
}

fn sample_by_redrawing(rng: &mut Rng, population: u64, count: usize) -> Vec<u64> {
    let mut sample = Vec::with_capacity(count);
    while sample.len() < count {
        sample.extend((sample.len()..count).map(|_| rng.random_range(0..population)));
        sample.sort_unstable();
        sample.dedup();
    }
    sample
}

#[test]
fn a_sample_is_distinct_ascending_and_no_larger_than_its_population() {
    for count in [0, 20, 60, 500] {
        let sample = sorted_sample(&mut stream(1, "test"), 100, count);
        assert_eq!(sample.len(), count.min(100));
        assert!(sample.is_sorted_by(|a, b| a < b));
        assert!(sample.iter().all(|&number| number < 100));
    }
}
