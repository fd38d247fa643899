//! Reasons for the next event. They speak only of what came before the time asked about.

use super::timing::PERIODS;
use super::{Narrator, listed, reason, shared_out};
use crate::features::Topic;
use crate::network::{Id, Kind, Node, TimeUnit, counted};
use crate::online::{NextScorer, View};
use crate::score::attributes::Profiles;
use crate::score::explanation::{Reason, ReasonKind};
use crate::sort::Arrange;

const EXAMPLES: usize = 2;

struct NamedPair<'a> {
    view: &'a View<'a>,
    source: Id,
    target: Id,
}

impl NamedPair<'_> {
    fn names(&self) -> [&str; 2] {
        [self.source, self.target].map(|id| self.view.directory.name(id))
    }

    /// "5 minutes ago", with the numbers behind it.
    fn ago(&self, time: f64) -> (String, Vec<(&'static str, f64)>) {
        let elapsed = self.view.time - time;
        let mut numbers = vec![("time", time), ("elapsed", elapsed)];
        let clock = &self.view.directory.graph().clock;
        let Some(unit) = clock.unit().filter(|unit| *unit != TimeUnit::Year) else {
            return (format!("at time {}", clock.spell(time)), numbers);
        };
        let seconds = unit.seconds(elapsed);
        numbers.push(("seconds", seconds));
        let periods = PERIODS.iter().rev().filter(|period| period.1 != "month");
        let (length, name) = periods
            .copied()
            .find(|period| period.0 <= seconds)
            .unwrap_or((1.0, "second"));
        match (seconds / length) as usize {
            0 => ("just now".into(), numbers),
            count => (format!("{} ago", counted(count, name)), numbers),
        }
    }

    fn last_event(&self) -> Option<Reason> {
        let state = self.view.state;
        let (out, back) = state.ways(self.source, self.target)?;
        let (when, numbers) = self.ago(state.time_of(out.last.max(back.last)));
        let [source, target] = self.names();
        let (kind, text) = match self.view.directory.graph().kind {
            Kind::Undirected => (
                ReasonKind::LastMet,
                format!("{source} and {target} were in contact {when}"),
            ),
            Kind::Bipartite { .. } => (
                ReasonKind::LastSent,
                format!("{source} chose {target} {when}"),
            ),
            _ if back.last > out.last => (
                ReasonKind::LastReceived,
                format!("{target} contacted {source} {when}"),
            ),
            _ => (
                ReasonKind::LastSent,
                format!("{source} contacted {target} {when}"),
            ),
        };
        Some(reason(kind, text, &self.names(), &numbers))
    }

    fn history(&self) -> Option<Reason> {
        let (out, back) = self.view.state.ways(self.source, self.target)?;
        let is_directed = self.view.directory.graph().is_directed();
        let count = (out.count + if is_directed { back.count } else { 0 }) as usize;
        let times = if count == 1 {
            "once".into()
        } else {
            counted(count, "time")
        };
        let [source, target] = self.names();
        let text = match self.view.directory.graph().kind {
            Kind::Bipartite { .. } => format!("{source} has chosen {target} {times}"),
            _ => format!("{source} and {target} have been in contact {times}"),
        };
        Some(reason(
            ReasonKind::History,
            text,
            &self.names(),
            &[("count", count as f64)],
        ))
    }

    fn activity(&self) -> Option<Reason> {
        let (time, _) = self.view.state.activity(self.target)?;
        let (when, numbers) = self.ago(time);
        let [_, target] = self.names();
        let verb = if self.view.directory.graph().is_bipartite() {
            "chosen"
        } else {
            "active"
        };
        Some(reason(
            ReasonKind::RecentlyActive,
            format!("{target} was last {verb} {when}"),
            &[target],
            &numbers,
        ))
    }

    fn neighbours(&self) -> Option<Reason> {
        let Self {
            view,
            source,
            target,
        } = *self;
        let partners = |id: Id| view.state.partners(id);
        let mut common = partners(source).to_vec();
        common.retain(|&other| view.state.ways(other, target).is_some());
        if common.is_empty() {
            let steps = view.paths_of_three(target);
            let text = format!(
                "{} of three steps over recent contacts",
                counted(steps, "path")
            );
            let direction = if view.directory.graph().is_directed() {
                ", if their direction is ignored"
            } else {
                ""
            };
            return (steps > 0).then(|| {
                reason(
                    ReasonKind::Paths,
                    format!("Joined by {text}{direction}"),
                    &[],
                    &[("count", steps as f64)],
                )
            });
        }
        common.arrange_by_key(|&id| (partners(id).len(), view.directory.number(id)));
        let names: Vec<&str> = common
            .iter()
            .take(EXAMPLES)
            .map(|&id| view.directory.name(id))
            .collect();
        let joint = if common.len() > names.len() {
            ", including"
        } else {
            ":"
        };
        let text = format!(
            "Shares {}{joint} {}",
            counted(common.len(), "contact"),
            listed(&names)
        );
        Some(reason(
            ReasonKind::SharedContacts,
            text,
            &names,
            &[("count", common.len() as f64)],
        ))
    }

    fn synchrony(&self) -> Option<Reason> {
        let count = self.view.shared_instants(self.target);
        let text = format!(
            "Both were active at the same moment on {} lately",
            counted(count, "occasion")
        );
        (count > 0).then(|| {
            reason(
                ReasonKind::SameMoments,
                text,
                &[],
                &[("count", count as f64)],
            )
        })
    }
}

fn popularity(view: &View, target: Id) -> Option<Reason> {
    let (_, partners) = view.state.activity(target)?;
    let name = view.directory.name(target);
    let text = format!("{name} has had {}", counted(partners, "partner"));
    Some(reason(
        ReasonKind::Popularity,
        text,
        &[name],
        &[("partners", partners as f64)],
    ))
}

impl Narrator<'_> {
    fn alike(&self, view: &View, (x, y): (Node, Node)) -> Option<Reason> {
        let profiles = Profiles::of(self.graph()).ok()?;
        let by_partner = |other: Node| {
            let names = self.names(&[y, other]);
            let reason = self.most_in_common(&profiles, (y, other), &listed(&names))?;
            Some(Reason {
                nodes: names.into_iter().map(String::from).collect(),
                ..reason
            })
        };
        let mut partners = view.latest_partners().filter(|&other| other != y);
        self.most_in_common(&profiles, (x, y), "Both")
            .or_else(|| partners.find_map(by_partner))
    }

    /// At least one reason, best first.
    pub fn next_reasons(&self, next_scorer: &NextScorer, view: &View, y: Node) -> Vec<Reason> {
        let target = view.id(Some(y));
        shared_out(next_scorer.evidence(view, y), |evidence| {
            let pair = NamedPair {
                view,
                source: view.id(view.source),
                target,
            };
            match (evidence, view.source) {
                (Topic::Popularity, _) | (Topic::Activity, None) => popularity(view, target),
                (Topic::Context | Topic::Reciprocity, _) | (_, None) => None,
                (Topic::Recency, _) => pair.last_event(),
                (Topic::History, _) => pair.history(),
                (Topic::Activity, _) => pair.activity(),
                (Topic::CommonNeighbours | Topic::Paths, _) => pair.neighbours(),
                (Topic::Synchrony, _) => pair.synchrony(),
                (Topic::Attributes, Some(x)) => self.alike(view, (x, y)),
            }
        })
    }
}
