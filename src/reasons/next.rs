//! Reasons for the next event. They speak only of what came before the time asked about.

use super::timing::PERIODS;
use super::{Narrator, listed, reason, shared_out};
use crate::features::Topic;
use crate::network::{Id, Kind, Node, Noun, TimeUnit, counted};
use crate::online::{NextScorer, View};
use crate::score::attributes::Profiles;
use crate::score::explanation::{Reason, ReasonKind};
use crate::sort::Arrange;

const EXAMPLES: usize = 2;

struct NamedPair<'a> {
    narrator: &'a Narrator<'a>,
    view: &'a View<'a>,
    source: Id,
    target: Id,
}

impl NamedPair<'_> {
    fn ends(&self) -> [Node; 2] {
        [self.source, self.target].map(|id| self.view.directory.number(id))
    }

    fn names(&self) -> [&str; 2] {
        self.ends().map(|x| self.narrator.name(x))
    }

    /// How to say that two nodes had an event: between them, and from one to the other.
    fn verbs(&self) -> (&str, &str) {
        match (self.narrator.context.type_name(), &self.narrator.words.noun) {
            (Some(_), _) => ("linked", self.narrator.asked_verb()),
            (_, Noun::Named(_)) => ("linked", "was linked to"),
            _ => ("in contact", "contacted"),
        }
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
        let (between, verb) = self.verbs();
        let (kind, text) = match self.view.directory.graph().kind {
            Kind::Undirected => (
                ReasonKind::LastMet,
                format!("{source} and {target} were {between} {when}"),
            ),
            Kind::Bipartite { .. } => (
                ReasonKind::LastSent,
                format!("{source} {} {target} {when}", self.narrator.asked_verb()),
            ),
            _ if back.last > out.last => (
                ReasonKind::LastReceived,
                format!("{target} {verb} {source} {when}"),
            ),
            _ => (
                ReasonKind::LastSent,
                format!("{source} {verb} {target} {when}"),
            ),
        };
        Some(self.narrator.reason(kind, text, &self.ends(), &numbers))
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
            Kind::Bipartite { .. } => {
                format!("{source} {} {target} {times}", self.narrator.asked_verb())
            }
            _ => format!("{source} and {target} have been {} {times}", self.verbs().0),
        };
        Some(self.narrator.reason(
            ReasonKind::History,
            text,
            &self.ends(),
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
        Some(self.narrator.reason(
            ReasonKind::RecentlyActive,
            format!("{target} was last {verb} {when}"),
            &self.ends()[1..],
            &numbers,
        ))
    }

    fn neighbours(&self) -> Option<Reason> {
        let Self {
            narrator,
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
                "{} of three steps over recent links",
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
                    &[("count", steps as f64)],
                )
            });
        }
        common.arrange_by_key(|&id| (partners(id).len(), view.directory.number(id)));
        let examples: Vec<Node> = common
            .iter()
            .take(EXAMPLES)
            .map(|&id| view.directory.number(id))
            .collect();
        let names = narrator.names(&examples);
        let joint = if common.len() > names.len() {
            ", including"
        } else {
            ":"
        };
        let text = format!(
            "Shares {}{joint} {}",
            narrator.words.noun.counted(common.len()),
            listed(&names)
        );
        Some(narrator.reason(
            ReasonKind::SharedContacts,
            text,
            &examples,
            &[("count", common.len() as f64)],
        ))
    }

    fn synchrony(&self) -> Option<Reason> {
        let count = self.view.shared_instants(self.target);
        let text = format!(
            "Both were active at the same moment on {} lately",
            counted(count, "occasion")
        );
        (count > 0).then(|| reason(ReasonKind::SameMoments, text, &[("count", count as f64)]))
    }
}

impl Narrator<'_> {
    fn partners_so_far(&self, view: &View, y: Node) -> Option<Reason> {
        let (_, partners) = view.state.activity(view.id(Some(y)))?;
        let text = format!("{} has had {}", self.name(y), counted(partners, "partner"));
        Some(self.reason(
            ReasonKind::Popularity,
            text,
            &[y],
            &[("partners", partners as f64)],
        ))
    }

    fn alike(&self, view: &View, (x, y): (Node, Node)) -> Option<Reason> {
        let profiles = Profiles::of(self.graph()).ok()?;
        let by_partner = |other: Node| {
            let names = self.names(&[y, other]);
            let reason = self.most_in_common(&profiles, (y, other), &listed(&names))?;
            Some(Reason {
                nodes: self.ids(&[y, other]),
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
                narrator: self,
                view,
                source: view.id(view.source),
                target,
            };
            match (evidence, view.source) {
                (Topic::Popularity, _) | (Topic::Activity, None) => self.partners_so_far(view, y),
                (_, None) => None,
                (Topic::Recency, _) => pair.last_event(),
                (Topic::History, _) => pair.history(),
                (Topic::Activity, _) => pair.activity(),
                (Topic::CommonNeighbours | Topic::Paths, _) => pair.neighbours(),
                (Topic::Synchrony, _) => pair.synchrony(),
                (Topic::Attributes, Some(x)) => self.alike(view, (x, y)),
                _ => None,
            }
        })
    }
}
