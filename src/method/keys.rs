//! The names of the methods' parameters. A parameter is declared and read by its key, so a misspelt
//! name, or a number read as a flag, does not compile.

#[derive(Clone, Copy)]
pub(super) struct NumberKey(pub &'static str);
#[derive(Clone, Copy)]
pub(super) struct FlagKey(pub &'static str);
#[derive(Clone, Copy)]
pub(super) struct ChoiceKey(pub &'static str);

pub(super) const ALPHA: NumberKey = NumberKey("alpha");
pub(super) const BETA: NumberKey = NumberKey("beta");
pub(super) const C: NumberKey = NumberKey("c");
pub(super) const DAMPING: NumberKey = NumberKey("damping");
pub(super) const DECAY: NumberKey = NumberKey("decay");
pub(super) const DELTA: NumberKey = NumberKey("delta");
pub(super) const DEPTH: NumberKey = NumberKey("depth");
pub(super) const EPOCHS: NumberKey = NumberKey("epochs");
pub(super) const EPSILON: NumberKey = NumberKey("epsilon");
pub(super) const HIDDEN: NumberKey = NumberKey("hidden");
pub(super) const K: NumberKey = NumberKey("k");
pub(super) const LAMBDA: NumberKey = NumberKey("lambda");
pub(super) const LEAVES: NumberKey = NumberKey("leaves");
pub(super) const MEMORY: NumberKey = NumberKey("memory");
pub(super) const MIN_LEAF: NumberKey = NumberKey("minLeaf");
pub(super) const MISSING: NumberKey = NumberKey("missing");
pub(super) const OVERSAMPLE: NumberKey = NumberKey("oversample");
pub(super) const RANK: NumberKey = NumberKey("rank");
pub(super) const RATE: NumberKey = NumberKey("rate");
pub(super) const TREES: NumberKey = NumberKey("trees");
pub(super) const UNDERSAMPLE: NumberKey = NumberKey("undersample");
pub(super) const WINDOW: NumberKey = NumberKey("window");

pub(super) const ATTRIBUTES: FlagKey = FlagKey("attributes");
pub(super) const BALANCE: FlagKey = FlagKey("balance");
pub(super) const FORECAST: FlagKey = FlagKey("forecast");
pub(super) const NEIGHBOURS: FlagKey = FlagKey("neighbours");
pub(super) const SELECT: FlagKey = FlagKey("select");
pub(super) const SHORTLIST: FlagKey = FlagKey("shortlist");
pub(super) const SYNCHRONY: FlagKey = FlagKey("synchrony");
pub(super) const WEIGHTED: FlagKey = FlagKey("weighted");

pub(super) const INDEX: ChoiceKey = ChoiceKey("index");
pub(super) const LEARNER: ChoiceKey = ChoiceKey("learner");

// These take values of several types, and are read as JSON.
pub(super) const COMMUNITIES: &str = "communities";
pub(super) const HORIZON: &str = "horizon";
pub(super) const LAYER: &str = "layer";
