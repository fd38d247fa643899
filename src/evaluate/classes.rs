//! Sorts a fold's candidates into positives and negatives.

use crate::error::Result;
use crate::network::{Node, Pair};
use crate::split::{CandidateSet, Candidates, Fold};
use std::rc::Rc;

/// The score of a hidden link that is on no shortlist. It is below any that a method gives.
pub(super) const MISSED: f64 = -1.0;

/// The candidates, sorted into classes.
pub(super) struct Classes {
    /// Unlinked pairs that are not hidden links.
    pub never_linked: CandidateSet,
    /// How many of those each source has.
    pub counts: Vec<u64>,
    /// Hidden links that are candidates, and were not observed.
    pub new: Vec<Pair>,
    /// With `candidates: "all"`: observed links that recur, and those that do not.
    pub repeated: Vec<Pair>,
    pub lapsed: Vec<Pair>,
    /// Hidden links that are neither observed nor candidates, so no method can find them.
    pub lost: usize,
    pub candidates: Candidates,
    /// If whole nodes were hidden: those.
    pub newcomers: Option<Rc<[Node]>>,
}

/// A method's scores for the pairs that [`Classes`] lists.
#[derive(Clone)]
pub(super) struct Listed {
    pub new: Vec<f64>,
    pub repeated: Vec<f64>,
    pub lapsed: Vec<f64>,
}

impl Listed {
    /// The same, with [`MISSED`] for each hidden link that is not shortlisted.
    pub fn marking_missed(&self, is_shortlisted: &[bool]) -> Self {
        let mut marked = self.clone();
        let scores = marked.new.iter_mut().chain(&mut marked.repeated);
        for (score, &is_shortlisted) in scores.zip(is_shortlisted) {
            if !is_shortlisted {
                *score = MISSED;
            }
        }
        marked
    }

    /// In the order of [`Classes::links`].
    pub fn links(&self) -> impl Iterator<Item = f64> + Clone {
        self.new.iter().chain(&self.repeated).copied()
    }
}

impl Classes {
    /// The positives.
    pub fn links(&self) -> impl Iterator<Item = Pair> + Clone {
        self.new.iter().chain(&self.repeated).copied()
    }

    pub fn new(fold: &Fold, candidates: Candidates) -> Result<Self> {
        let graph = &fold.observed.graph;
        let all = candidates == Candidates::All;
        let unlinked_candidates = if all {
            Candidates::Unlinked
        } else {
            candidates
        };
        let set = CandidateSet::new(graph, unlinked_candidates)?.around(fold.newcomers.clone());
        let (mut repeated, mut new): (Vec<Pair>, Vec<Pair>) =
            fold.hidden.iter().partition(|&&pair| graph.has_link(pair));
        let unlinked = new.len();
        new.retain(|&pair| set.contains(pair));
        let mut lapsed = Vec::new();
        if all && fold.newcomers.is_none() {
            let links = graph.links().iter();
            lapsed.extend(links.filter(|link| repeated.binary_search(link).is_err()));
        } else {
            repeated.clear();
        }
        let never_linked = set.without(new.clone());
        let classes = Self {
            counts: never_linked.counts()?,
            never_linked,
            lost: unlinked - new.len(),
            candidates,
            newcomers: fold.newcomers.clone(),
            new,
            repeated,
            lapsed,
        };
        classes.require_both(fold)?;
        Ok(classes)
    }

    /// A ranking needs a positive and a negative.
    fn require_both(&self, fold: &Fold) -> Result<()> {
        if self.positives() == 0.0 {
            let reason = match fold.cut {
                _ if self.lost > 0 => {
                    "none is within two hops. Leave out candidates, or hide other links"
                }
                Some(_) => {
                    "after the cut there is no new link between nodes seen before it. \
                     Cut earlier, or rank repeated links with candidates: \"all\""
                }
                None if fold.newcomers.is_some() => {
                    "the hidden nodes have no link to a node that keeps one. Use a larger network"
                }
                None if fold.unreachable > 0 => {
                    "each has an end that is unknown or left without a link. Hide other links, \
                     or use a larger network"
                }
                None => "the split hides none. Name at least one pair",
            };
            fail!(TooLittleData, "There is no hidden link to find: {reason}.");
        }
        if self.negatives() == 0.0 {
            fail!(
                TooLittleData,
                "Every candidate is a hidden link, so there are no non-links to rank them against. \
                 Evaluation needs a network in which some pairs are never linked."
            );
        }
        Ok(())
    }

    pub fn positives(&self) -> f64 {
        (self.new.len() + self.repeated.len()) as f64
    }

    pub fn negatives(&self) -> f64 {
        (self.counts.iter().sum::<u64>() + self.lapsed.len() as u64) as f64
    }
}
