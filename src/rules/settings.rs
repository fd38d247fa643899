//! The settings of rule mining. Those that are not bounds on work were tuned on UMLS, Kinship, CoDEx-S
//! and WN18RR.

/// A rule's confidence is hits / (pairs + this), so that a rule with few pairs counts little.
pub const UNSEEN_PAIRS: f32 = 5.0;

/// The edges that a walk from one node may follow in its second, third and fourth step. Paths through
/// the largest hubs are left out until the rest fit.
pub const STEP_BUDGETS: [u64; 3] = [40_000, 4_000, 1_000];
/// Paths have four steps only where nodes have at most this many edges on average.
pub const SPARSE_DEGREE: usize = 8;

/// A relation's rules are counted on a sample of the nodes that have it. All relations together get
/// about `SAMPLED_NODES`, within these bounds for each.
pub const SAMPLED_NODES: usize = 40_000;
pub const FEWEST_SAMPLED: usize = 100;
pub const MOST_SAMPLED: usize = 2_000;
/// There are few rules of one or two steps, so they need a smaller sample.
pub const SAMPLED_FOR_SHORT_RULES: usize = 500;

/// Mining keeps this many patterns of its walks, at 16 bytes each, and walks again for the rest.
pub const MOST_KEPT_PATTERNS: usize = 4_000_000;

/// Rules with a constant start from at most this many of the asker's edges.
pub const CONSTANTS_OF_ASKER: usize = 64;
/// Each is counted over about this many edges, and keeps so many of its best conclusions.
pub const CONSTANT_BUDGET: usize = 2_000;
pub const CONCLUSIONS: usize = 64;

/// The search for like nodes follows this many edges, the rarest first, and keeps so many nodes.
pub const LIKENESS_BUDGET: usize = 20_000;
pub const LIKE_NODES: usize = 96;
/// The ridge regression of a node on those like it takes as many of them as have this many edges.
pub const REGRESSION_BUDGET: usize = 20_000;
/// Its penalty, and its passes of coordinate descent.
pub const RIDGE_PENALTY: f32 = 100.0;
pub const SWEEPS: usize = 3;
/// Votes are shared out as if a node of this cosine had voted for nobody, so a lone, distant voter counts little.
pub const ABSTAINER: f32 = 0.2;
/// A like node with more answers than this votes for none.
pub const MOST_VOTES: usize = 2_000;
/// A candidate is compared with at most this many of the asker's present answers.
pub const COMPARED_ANSWERS: usize = 32;
