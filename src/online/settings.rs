//! The settings of `next`. They were tuned on UCI, Enron and EU email.

/// What the state remembers. Saved models depend on these, so they must not change.
pub mod memory {
    /// A node keeps this many of its latest partners at hand.
    pub const MOST_RECENT: usize = 32;
    /// A node's counts fade by a factor e over so many events of the whole network. Counting time in
    /// events makes nights, holidays and the unit irrelevant.
    pub const NODE_MEMORIES: [f32; 3] = [64.0, 2048.0, 65_536.0];
    pub const PAIR_MEMORY: f32 = 4096.0;
    /// A pair's counts also fade over so many of its sender's turns.
    pub const TURN_MEMORIES: [f32; 3] = [2.0, 12.0, 100.0];
    /// Activity is kept for the last 64 periods of 2 to this power stamps.
    pub const PERIOD_BITS: [u32; 3] = [0, 5, 10];
    /// In a walk, the partner in this place counts half as much as the latest.
    pub const HALVING_PLACE: f32 = 4.0;
}

/// Which events and which rival destinations training draws.
pub mod training {
    /// About this many events are learned from, later ones more often.
    pub const MOST_GROUPS: f64 = 120_000.0;
    /// With fewer than this, a baseline does better.
    pub const FEWEST_GROUPS: usize = 400;
    /// The first events have no past to speak of.
    pub const WARM_UP: f64 = 0.03;
    /// The recent partner in place i, from 1, is drawn with the chance `RECENT` / i.
    pub const RECENT: f32 = 4.0;
    /// About so many rivals are drawn from all past partners, from the nodes two steps away, from the
    /// destinations of the last `WINDOW` events, and from all nodes.
    pub const PARTNERS: usize = 4;
    pub const NEARBY: f32 = 4.0;
    pub const BUSY: usize = 4;
    pub const ANYONE: usize = 4;
    pub const WINDOW: usize = 512;
}
