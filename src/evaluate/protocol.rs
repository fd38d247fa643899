//! The rules of one run of an evaluation, and the methods that it tests.

use super::classes::Classes;
use super::hard_negatives::HardNegatives;
use super::negatives::Negatives;
use crate::error::Result;
use crate::method::Method;
use crate::model::Question;
use crate::network::Pair;
use crate::progress::Progress;
use crate::score::Scorer;
use crate::split::Candidates;
use std::rc::Rc;

/// What the hidden links are ranked against.
pub(crate) enum NegativeSource {
    Any(Negatives),
    Hard,
    Given {
        /// Sorted.
        pairs: Vec<Pair>,
        /// How many more were given, with an end that is not observed.
        left_out: usize,
    },
}

/// The rules of one run.
pub(crate) struct Protocol {
    pub question: Question,
    pub candidates: Candidates,
    pub negative_source: NegativeSource,
    pub k: Option<usize>,
    /// The length of each node's list.
    pub per_node: Option<usize>,
    pub hits: Vec<usize>,
    pub breakdown: bool,
    pub curves: bool,
    pub known_activity: bool,
}

impl Protocol {
    pub(super) fn negatives(&self) -> Negatives {
        match self.negative_source {
            NegativeSource::Any(negatives) => negatives,
            _ => Negatives::Automatic,
        }
    }

    pub(super) fn hard_negatives(
        &self,
        classes: &Classes,
        progress: &Progress,
    ) -> Result<Option<HardNegatives>> {
        let choose = || HardNegatives::new(classes, self.question.seed, progress);
        matches!(self.negative_source, NegativeSource::Hard)
            .then(choose)
            .transpose()
    }

    /// The non-links, if they are a list.
    pub(super) fn listed<'a>(&'a self, hard: &'a Option<HardNegatives>) -> Option<&'a [Pair]> {
        match &self.negative_source {
            NegativeSource::Given { pairs, .. } => Some(pairs),
            _ => hard.as_ref().map(|hard| &hard.pairs[..]),
        }
    }
}

/// A catalogue method, or scores that a caller made.
pub(crate) enum TestedMethod {
    Method(Method),
    Own {
        name: String,
        scorer: Rc<Scorer>,
        /// Whether it knows only the non-links of a sample.
        is_sample: bool,
    },
}
