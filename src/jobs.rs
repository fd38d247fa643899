//! Long work in three stages: plan it, run its parts, and merge them.
//!
//! A part depends only on the plan and its own number, so it can run on any worker that has a copy of
//! the network. The result does not depend on how many parts there are.

use crate::error::Result;
use crate::memory::bytes_in_use;
use crate::progress::Progress;
use serde::{Deserialize, Serialize};

/// Work is counted in steps, each about one arithmetic operation. Less than this takes less time than passing it to other workers.
const LEAST_SHARED_WORK: f64 = 5e7;
/// Another worker may have to read the network first, which takes about this many steps an event.
const READING_WORK: f64 = 200.0;
/// Each worker needs as much memory as one alone, so work that needs more than this is not shared.
const MOST_SHARED_BYTES: f64 = 1e9;
/// More workers than this gain little, as each must also train the same model.
const MOST_SLICES: u32 = 4;

/// Everything about a job that must be decided once, before its parts run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Plan {
    pub seed: u32,
    pub parts: u32,
    /// Whether the parts are slices of one loop, cut only because workers were idle.
    pub is_sliced: bool,
}

/// What one loop would cost a single worker.
pub(crate) struct Cost {
    /// Roughly how many steps it takes.
    pub work: f64,
    /// The memory that it needs beside the network.
    pub bytes: f64,
    /// The size of the network.
    pub events: usize,
}

impl Plan {
    /// A slice for each idle worker, or a single part if sharing would not pay.
    pub fn sliced(seed: u32, cost: Cost, workers: u32) -> Self {
        let pays = cost.work >= LEAST_SHARED_WORK.max(READING_WORK * cost.events as f64);
        let fits = cost.bytes.max(bytes_in_use()) <= MOST_SHARED_BYTES;
        let parts = if pays && fits {
            workers.clamp(1, MOST_SLICES)
        } else {
            1
        };
        Self {
            seed,
            parts,
            is_sliced: parts > 1,
        }
    }

    pub fn slice(self, part: u32) -> Slice {
        Slice {
            index: part as usize,
            count: self.parts as usize,
        }
    }
}

/// One of `count` nearly equal shares of a loop.
#[derive(Clone, Copy)]
pub(crate) struct Slice {
    pub index: usize,
    pub count: usize,
}

impl Slice {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Its contiguous chunk of some items. The chunks of all slices, in order, are the items.
    pub fn of<T>(self, items: &[T]) -> &[T] {
        let size = items.len().div_ceil(self.count).max(1);
        items.chunks(size).nth(self.index).unwrap_or_default()
    }
}

/// Work that falls into independent parts.
pub(crate) trait Job {
    /// What one part hands to [`Self::merge`].
    type Part: Serialize + for<'de> Deserialize<'de>;
    type Outcome;

    /// Checks the options, and decides on the parts for so many idle workers.
    fn plan(&self, workers: u32) -> Result<Plan>;

    fn run_part(&self, plan: Plan, part: u32, progress: &Progress) -> Result<Self::Part>;

    /// Joins all parts, given in order. It is fastest on a worker that ran one, which has the models.
    fn merge(
        &self,
        plan: Plan,
        parts: Vec<Self::Part>,
        progress: &Progress,
    ) -> Result<Self::Outcome>;

    /// Runs every stage here.
    fn run(&self, progress: &Progress) -> Result<Self::Outcome> {
        let plan = self.plan(1)?;
        let mut parts = Vec::new();
        for part in 0..plan.parts {
            let progress = progress.step(part as usize, plan.parts as usize);
            parts.push(self.run_part(plan, part, &progress)?);
        }
        self.merge(plan, parts, progress)
    }
}

#[test]
fn slices_cover_the_items_once_and_in_order() {
    for length in 0..9 {
        let items: Vec<u32> = (0..length).collect();
        let slices = (0..4).flat_map(|index| Slice { index, count: 4 }.of(&items));
        assert!(slices.eq(&items));
    }
}

#[test]
fn only_long_work_that_fits_each_worker_is_sliced() {
    let parts = |work, bytes, events| {
        Plan::sliced(
            0,
            Cost {
                work,
                bytes,
                events,
            },
            2,
        )
        .parts
    };
    assert_eq!(parts(1e9, 0.0, 1000), 2);
    assert_eq!(parts(1e6, 0.0, 1000), 1);
    assert_eq!(parts(1e9, 2e9, 1000), 1);
    assert_eq!(parts(1e9, 0.0, 10_000_000), 1);
}
