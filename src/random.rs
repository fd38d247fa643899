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

/// A generator for one purpose, so that two uses of a seed are unrelated.
pub(crate) fn stream(seed: u64, purpose: &str) -> Rng {
    Rng::seed_from_u64(
        purpose
            .bytes()
            .fold(mix(seed), |state, byte| mix(state ^ u64::from(byte))),
    )
}

/// `count` different numbers below `population` (or all of them), uniform and ascending.
pub(crate) fn sorted_sample(rng: &mut Rng, population: u64, count: usize) -> Vec<u64> {
    if count as u64 * 4 >= population {
        let mut wanted = (count as u64).min(population);
        let keep = |&seen: &u64| {
            let chosen = rng.random_range(0..population - seen) < wanted;
            wanted -= u64::from(chosen);
            chosen
        };
        return (0..population).filter(keep).collect();
    }
    let mut sample = Vec::with_capacity(count);
    while sample.len() < count {
        sample.extend((sample.len()..count).map(|_| rng.random_range(0..population)));
        sample.sort_unstable();
        sample.dedup();
    }
    sample
}
