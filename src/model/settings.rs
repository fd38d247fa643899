//! The settings of `auto`. They were tuned on the networks that `docs/accuracy.md` marks as tuned,
//! except where they only bound the work.

/// Which links each round of cross-validation holds out, and how many rows it gives.
pub mod rounds {
    /// For missing links, each round hides one of this many folds.
    pub const FOLDS: usize = 10;
    /// If some nodes have attributes and no links, every other round hides all links of one node in this
    /// many, so that the model learns to place such newcomers.
    pub const NODES_PER_NEWCOMER: u64 = 20;
    /// Each forecasting round hides this share of the events, counted from the end…
    pub const CUTS: [f64; 12] = [
        0.05, 0.085, 0.12, 0.16, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55,
    ];
    /// …and is to find the links within a horizon: this fraction of the observed events.
    pub const USUAL_HORIZON: f64 = 0.25;
    /// A network of up to this many links is cross-validated twice, or has all the cuts. A larger one has every other cut.
    pub const FEW_LINKS: f64 = 5_000.0;
    /// About this many links, and this many steps of walking, are enough for all rounds together.
    pub const MOST_POSITIVES: f64 = 16_000.0;
    pub const TRAINING_WORK: f64 = 1e9;
    /// Rounds hide this many times the links wanted, since only some sources are sampled in each. A bipartite
    /// network gets no such margin, as each of its rounds also pays for a singular value decomposition.
    pub const SPARE_FOLDS: f64 = 1.3;
    /// A small network can afford more non-links for each link: about this many in all, within bounds.
    pub const NEGATIVES: f64 = 30_000.0;
    pub const FEWEST_NEGATIVES_PER_LINK: f64 = 4.0;
    pub const MOST_NEGATIVES_PER_LINK: f64 = 15.0;
    /// About this many of each index's highest-scoring pairs are always among the rows, over all rounds. One
    /// round takes at most `EXTREMES_PER_LINK` times the links. Tuned on the tuning half of the benchmark's 35 varied networks.
    pub const EXTREMES: f64 = 500.0;
    pub const EXTREMES_PER_LINK: f64 = 0.02;
    /// Finding them takes a pass over a round's events for each index. Past this many events over all
    /// rounds, only some rounds look for them, and take more each.
    pub const EVENTS_SEARCHED_FOR_EXTREMES: f64 = 2.2e6;
}

/// How a round samples its non-links.
pub mod sampling {
    /// The share of the non-links wanted that is drawn uniformly…
    pub const UNIFORM_SHARE: f64 = 0.6;
    /// …and by closeness. The two add up to more than 1 because a close draw often meets a link or an earlier draw.
    pub const CLOSE_SHARE: f64 = 0.6;
    /// For one type among several, this share more is drawn from the pairs that another type links.
    pub const OTHER_TYPES_SHARE: f64 = 0.6;
    /// Steps that an index may take to find each of its best pairs.
    pub const WORK_PER_EXTREME: f64 = 5e3;
}

/// How the classifier is fitted.
pub mod fitting {
    /// With fewer training rows of either class than this, a plain index does better.
    pub const FEWEST_OF_A_CLASS: f64 = 100.0;
    /// The inverse strength of the regression's L2 penalty, as in scikit-learn. The future drifts away from
    /// the past, so a forecast is penalised more. Both were tuned on the benchmark's networks.
    pub const C_FOR_MISSING_LINKS: f64 = 0.5;
    pub const C_FOR_FORECASTS: f64 = 0.02;
    /// A forecast is averaged with an auxiliary model of missing links, because recent activity stops
    /// predicting across a night or a break, and closeness does not. That model gets this share of the usual rows.
    pub const AUXILIARY_EFFORT: f64 = 0.25;
    /// A model for all types has three times the features, and gains from this many times the usual passes.
    pub const PATIENCE_FOR_ALL_TYPES: usize = 2;
}

/// How a round samples its rows in a network with types. These were tuned on UMLS, Kinship, CoDEx-S and WN18RR.
pub mod typed {
    /// A query is expected to have this many hidden answers for each that is known, and for so many more.
    pub const HIDDEN_PER_KNOWN: f64 = 0.11;
    pub const UNKNOWN_ANSWERS: f64 = 0.5;
    /// About this many non-links are drawn for each of those.
    pub const NEGATIVES_PER_ANSWER: f64 = 6.0;
    /// The shares of its non-links that are drawn by their promise, from the nodes at that end of the type, and from all.
    pub const PROMISING_SHARE: f64 = 0.7;
    pub const POPULAR_SHARE: f64 = 0.15;
    pub const UNIFORM_SHARE: f64 = 0.15;
    /// A query's most promising candidate is always drawn if it promises this much, since it will head a list.
    pub const SURE_PROMISE: f32 = 0.4;
    /// Where links may recur, each known answer is drawn with this chance.
    pub const OWN_LINKS: f64 = 0.5;
    /// A query with more known answers than this is thinned in proportion.
    pub const MOST_KNOWN: f64 = 300.0;
    /// A node is also asked about the relations of this many others that share one with it.
    pub const PEERS_ASKED: usize = 2;
    /// A round ends after this many queries for each link that it is to find.
    pub const QUERIES_PER_POSITIVE: f64 = 12.0;
    /// No further round starts once the queries have gone through this many ends of paths for each link, and have found
    /// this many links. A dense network would otherwise spend long on rows that add little.
    pub const WORK_PER_LINK: f64 = 3_000.0;
    pub const FEWEST_POSITIVES: f64 = 2_500.0;
    /// The share of a round's progress bar that mining takes.
    pub const MINING: f64 = 0.3;
}
