//! What types of link add to `evaluate`: the filtered metrics, and the report on all types together.

use super::{Evaluation, GivenLink, NonLinks};
use crate::error::Result;
use crate::evaluate::report::Report;
use crate::evaluate::{FilteredTest, Protocol, Trial};
use crate::network::{LinkType, TypedLink};
use crate::progress::Progress;
use crate::split::Candidates;
use serde::{Deserialize, Serialize};

/// The option `filtered`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected true, false or { known } with a list of links"
)]
pub enum FilteredOption {
    Switch(bool),
    Known { known: Vec<GivenLink> },
}

impl Evaluation<'_> {
    pub(super) fn asked_type(&self) -> Result<Option<LinkType>> {
        self.network.asked_type(self.options.link_type.as_ref())
    }

    /// Whether the network has several types, and none of them is singled out.
    pub(super) fn asks_any_type(&self) -> Result<bool> {
        Ok(self.network.graph().is_typed() && self.asked_type()?.is_none())
    }

    /// The further true links, if the filtered metrics are wanted.
    pub(super) fn known_links(&self) -> Option<&[GivenLink]> {
        let is_default = self.network.graph().is_typed() && self.network.whole().goal.is_none();
        match &self.options.filtered {
            Some(FilteredOption::Known { known }) => Some(known),
            Some(FilteredOption::Switch(is_on)) => is_on.then_some(&[]),
            None => is_default.then_some(&[]),
        }
    }

    pub(super) fn check_types(&self) -> Result<()> {
        let options = self.options;
        if self.known_links().is_some() && !self.network.graph().is_typed() {
            fail!(
                InvalidOption,
                "Option filtered is for networks with types of link. Leave it out, or name the column of types."
            );
        }
        let for_one_type = [
            ("scores", !options.scores.is_empty()),
            ("candidates", options.candidates != Candidates::Unlinked),
            ("negatives", !matches!(options.negatives, NonLinks::Any(_))),
            ("perNode", options.per_node.is_some()),
            ("breakdown", options.breakdown),
            ("curves", options.curves),
            ("k", options.k.is_some()),
        ];
        if let Some((name, _)) = for_one_type.iter().find(|(_, is_set)| *is_set)
            && self.asks_any_type()?
        {
            fail!(
                InvalidOption,
                "Option {name} judges one type of link at a time. Name one with type, or read the network with types: false."
            );
        }
        Ok(())
    }

    /// Those of the known links that the split leaves both ends of, in its numbers.
    fn known_in(&self, trial: &Trial) -> Result<Vec<TypedLink>> {
        let found = self
            .network
            .find_typed(self.known_links().unwrap_or_default(), self.asked_type()?)?;
        let inner = |link: TypedLink| {
            Some(TypedLink {
                pair: trial.fold.observed.inner_pair(link.pair)?,
                ..link
            })
        };
        Ok(found.links.into_iter().filter_map(inner).collect())
    }

    pub(super) fn report_on_all_types(
        &self,
        trial: &Trial,
        protocol: &Protocol,
        progress: &Progress,
    ) -> Result<Report> {
        let test = FilteredTest {
            trial,
            protocol,
            known: &self.known_in(trial)?,
            only: None,
        };
        let report = test.report(&self.methods(), self.known_links().is_some(), progress)?;
        progress.finish()?;
        Ok(report)
    }

    /// Adds the filtered metrics to the report on one type, if they are wanted. `trial` has all types.
    pub(super) fn add_filtered(
        &self,
        report: &mut Report,
        trial: &Trial,
        protocol: &Protocol,
        progress: &Progress,
    ) -> Result<()> {
        // A test of links that repeat may have no new link to rank.
        let is_implied = self.options.filtered.is_none();
        if self.known_links().is_none() || is_implied && protocol.candidates == Candidates::All {
            return Ok(());
        }
        let test = FilteredTest {
            trial,
            protocol,
            known: &self.known_in(trial)?,
            only: self.asked_type()?,
        };
        for (place, method) in self.methods().iter().enumerate() {
            let ranks = test.ranks(method, &progress.between(1.0, 1.0))?;
            ranks.add_notes(report);
            report.results[place].metrics.filtered = Some(ranks.metrics());
        }
        Ok(())
    }
}
