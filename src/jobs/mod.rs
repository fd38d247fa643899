//! Long work as parts that can run anywhere: plan, run each part, merge.
//!
//! A part depends only on the plan and its own number, so the result is the same however the parts
//! are shared among workers.

mod merge;

use crate::error::Result;
use crate::progress::Progress;
use crate::random::mix;
use serde::{Deserialize, Serialize};

/// Everything about a job that must be decided once, before its parts run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub seed: u32,
    pub parts: u32,
}

impl Plan {
    /// The first part uses the caller's own seed.
    pub(crate) fn seed_of(self, part: u32) -> u32 {
        if part == 0 {
            self.seed
        } else {
            mix(u64::from(part) << 32 | u64::from(self.seed)) as u32
        }
    }
}

/// Work that falls into independent parts.
pub trait Job {
    type Outcome;

    fn plan(&self) -> Result<Plan>;

    fn run_part(&self, plan: Plan, part: u32, progress: &Progress) -> Result<Self::Outcome>;

    /// Joins the outcomes of all parts, given in order.
    fn merge(outcomes: Vec<Self::Outcome>) -> Result<Self::Outcome>;

    /// Runs every part here.
    fn run(&self, progress: &Progress) -> Result<Self::Outcome> {
        let plan = self.plan()?;
        let mut outcomes = Vec::new();
        for part in 0..plan.parts {
            outcomes.push(self.run_part(
                plan,
                part,
                &progress.step(part as usize, plan.parts as usize),
            )?);
        }
        Self::merge(outcomes)
    }
}
