//! The settings of the searches for a model's best pairs. They trade time against the share of the
//! exact top of the list that is found, which the shortlist table of `docs/accuracy.md` measures.

/// For the best pairs of a whole network.
pub mod shortlist {
    /// Each index nominates this many pairs at least, and this many for each one wanted.
    pub const NOMINATIONS: usize = 1_500;
    pub const NOMINATIONS_PER_PAIR: usize = 5;
    /// An index nominates from as many of its best sources as it can in this many steps for each nomination.
    pub const WORK_PER_NOMINATION: f64 = 5e3;
    /// Each node also nominates its closest few, if all together take no more steps than this.
    pub const NOMINATIONS_BY_NODE: usize = 6;
    /// Where nodes are few, each nominates more, up to this many in all.
    pub const NOMINATIONS_BY_ALL_NODES: usize = 50_000;
    pub const WORK_BY_NODE: f64 = 5e8;
    /// A node that is searched around nominates this many.
    pub const PARTNERS_OF_A_FAVOURITE: usize = 50;
    /// The favourites are the nodes with the best pairs: this many, plus this many times √wanted.
    pub const FAVOURITES: f64 = 100.0;
    pub const FAVOURITES_PER_ROOT: f64 = 15.0;
    /// In each round the best favourites are tried with every partner, while this budget of pairs lasts.
    pub const PROBES: usize = 32;
    pub const PROBED_PAIRS: usize = 150_000;
    pub const MOST_ROUNDS: usize = 6;
    /// A pair is scored in full if it may be among this many times the number wanted.
    pub const KEPT_PER_WANTED: usize = 10;
}

/// For the best partners of one node.
pub mod partners {
    /// Up to this many partners, all are scored.
    pub const SCORED_IN_FULL: usize = 4_096;
    /// Walks and common neighbours each nominate this many, and so many more for each one wanted. Other features nominate half as many.
    pub const NOMINATIONS: usize = 100;
    pub const NOMINATIONS_PER_PAIR: usize = 5;
    /// If the best all come from this first share of the walks' list, the rest of the network is unlikely to hold better.
    pub const CORE_SHARE: f64 = 0.6;
}

/// For a method that uses types of link.
pub mod typed {
    /// The evidence nominates this many of a node's candidates, and so many more for each one wanted.
    pub const NOMINEES: usize = 60;
    pub const NOMINEES_PER_PAIR: usize = 8;
    /// The best pairs of a network are sought from this many nodes, and one more for every few pairs wanted.
    pub const SEARCHED_NODES: f64 = 5_000.0;
    pub const PAIRS_PER_NODE: f64 = 10.0;
    /// Each of those nodes is searched for at least this many.
    pub const FEWEST_PER_NODE: usize = 10;
    /// Where several types share that number, each gets at least this many.
    pub const FEWEST_SEARCHED: usize = 30;
    /// Beside a rule's confidence, this much speaks for searching from a node that lacks a type that its kind has…
    pub const FIRST_LINK_PRIORITY: f32 = 0.3;
    /// …and this much for each doubling of its links.
    pub const ACTIVITY_PRIORITY: f32 = 0.03;
}
