//! Counts rows of scores into buckets. Many methods take turns at each source, so the scores wait
//! until there are enough to be worth bringing a method's buckets into the processor's cache.

use crate::metrics::Buckets;
use crate::score::Row;
use crate::split::Targets;

const MOST_WAITING: usize = 4096;

/// Targets reached through one neighbour lie together and score alike, so runs are counted whole.
#[derive(Clone, Copy, Default)]
struct EqualScores {
    score: f64,
    /// The candidates in it and in the waiting runs before it.
    counted: u32,
}

pub(super) struct Counter<'a> {
    buckets: &'a Buckets,
    tally: Vec<f64>,
    runs: Vec<EqualScores>,
    /// The place of the run that is still growing.
    open: usize,
}

impl<'a> Counter<'a> {
    pub fn new(buckets: &'a Buckets) -> Self {
        Self {
            buckets,
            tally: buckets.tally(&[]),
            runs: vec![EqualScores::default()],
            open: 0,
        }
    }

    #[inline(never)]
    pub fn count_row(&mut self, row: &Row, targets: &Targets) {
        let room = self.open + row.len() + 1;
        if self.runs.len() < room {
            self.runs.resize(room, EqualScores::default());
        }
        let runs = &mut self.runs[..];
        let mut open = self.open;
        let mut run = runs[open];
        for (y, score) in row.entries() {
            // Writing every time avoids a branch that cannot be predicted.
            open += usize::from(score.to_bits() != run.score.to_bits());
            run.score = score;
            run.counted += u32::from(targets.contains(y));
            runs[open] = run;
        }
        self.open = open;
        if open >= MOST_WAITING || run.counted > u32::MAX / 2 {
            self.flush();
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        let tally = &mut self.tally[..];
        let mut before = 0;
        for run in &self.runs[..=self.open] {
            tally[self.buckets.find(run.score)] += f64::from(run.counted - before);
            before = run.counted;
        }
        self.open = 0;
        self.runs[0] = EqualScores::default();
    }

    /// How many candidates fell in each bucket.
    pub fn finish(mut self) -> Vec<f64> {
        self.flush();
        self.tally
    }
}
