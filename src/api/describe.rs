//! What a network holds: counts, statistics, activity, nodes and links.

use super::{AttributeSummary, Network, TypeSummary};
use crate::error::{Result, quoted};
use crate::method::{MethodInfo, list_methods};
use crate::network::statistics::{self, Statistics};
use crate::network::{Clock, Layers, LinkType, Node, Note, counted};
use crate::progress::Progress;
use crate::sort::Arrange;
use serde::{Deserialize, Serialize};

/// A network's counts, and everything that was assumed in reading it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Summary {
    pub nodes: usize,
    /// Distinct pairs.
    pub links: usize,
    /// Rows kept, repeats included.
    pub events: usize,
    /// Distinct times; 0 without time.
    pub timestamps: usize,
    pub directed: bool,
    pub bipartite: bool,
    pub weighted: bool,
    /// In a bipartite network, how many of the nodes are on the source side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_nodes: Option<u32>,
    /// The two sides of a bipartite network.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sides: Option<Sides>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<TimeSpan>,
    /// The types of link, in code point order, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub types: Option<Vec<TypeSummary>>,
    /// The type that calls answer for by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<String>,
    /// The columns of node attributes.
    pub attributes: Vec<AttributeSummary>,
    pub notes: Vec<Note>,
}

/// The two sides of a bipartite network.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Sides {
    pub source: SideSummary,
    pub target: SideSummary,
}

/// What a side's nodes are called, from the file's header, and how many there are.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SideSummary {
    pub name: String,
    pub nodes: usize,
}

/// The first and last time, in the file's own numbers or, for dates, in seconds since 1970.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TimeSpan {
    pub first: f64,
    pub last: f64,
    /// Whether the file spelled its times as dates.
    pub dates: bool,
    /// `first` and `last` in seconds since 1970, if the unit is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<(f64, f64)>,
}

/// Which methods suit a network.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Suitability {
    /// The methods that cannot be used on it with their default parameters.
    pub unsuited: Vec<Unsuited>,
    /// Simple methods worth comparing `auto` with.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "MethodId[]"))]
    pub rivals: Vec<&'static str>,
    /// The same for `candidates: "all"`.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "MethodId[]"))]
    pub rivals_for_repeated: Vec<&'static str>,
}

/// A method that cannot be used, and in a few words why.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Unsuited {
    pub id: &'static str,
    pub reason: &'static str,
}

/// Options of `statistics`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StatisticsOptions {
    /// Also measure the diameter and mean path length, which takes nodes × links steps.
    pub paths: bool,
}

/// Options of `activity`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ActivityOptions {
    /// At most this many bins of equal width (default 100). With fewer stamps, each is a bin.
    pub bins: Option<usize>,
    /// How many nodes get a row of their own, highest degree first (default 50).
    pub nodes: Option<usize>,
}

/// Events over time (Fig. 3 of the synchrony paper). Bins without events are left out.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ActivityProfile<'a> {
    /// The time at which each bin starts.
    pub starts: Vec<f64>,
    /// The width of a bin; for bins of one stamp, the smallest gap between stamps.
    pub width: f64,
    /// Events in each bin.
    pub events: Vec<u32>,
    pub nodes: Vec<NodeActivity<'a>>,
}

/// One node's events in each bin.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NodeActivity<'a> {
    pub node: &'a str,
    pub events: Vec<u32>,
}

/// What a method is asked.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Asked {
    /// Which links are missing, or will come.
    #[default]
    Links,
    /// With whom a node's next event is.
    Next,
}

/// Options of `listMethods`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CatalogueOptions {
    /// Default: `"links"`.
    pub question: Asked,
}

impl CatalogueOptions {
    pub fn methods(&self) -> Vec<&'static MethodInfo> {
        match self.question {
            Asked::Links => list_methods().iter().collect(),
            Asked::Next => crate::method::list_next_methods(),
        }
    }
}

impl Network {
    /// A note on those of some nodes that have neither links nor attributes, if any.
    pub(super) fn blank_note(&self, nodes: impl Iterator<Item = Node>) -> Option<Note> {
        let mut blank = nodes.filter(|&x| self.graph().is_blank(x));
        let first = quoted(self.labels().name(blank.next()?));
        let others = match blank.count() {
            0 => String::new(),
            count => format!(" and {}", counted(count, "other node")),
        };
        let message = format!(
            "Nothing is known of {first}{others}: no link and no attribute. Such a node is offered the best-linked partners."
        );
        Some(Note::new("unknown-nodes", message))
    }

    /// Counts, and notes on everything that was assumed or dropped in reading.
    pub fn summary(&self) -> Summary {
        let dataset = self.dataset.borrow();
        let graph = dataset.last_graph();
        let size = dataset.size();
        let (timestamps, span) = dataset.stamps();
        let time = span.map(|(first, last)| {
            let seconds = graph
                .clock
                .unit()
                .map(|unit| (unit.seconds(first), unit.seconds(last)));
            TimeSpan {
                first,
                last,
                dates: matches!(graph.clock, Clock::Dates { .. }),
                seconds: seconds.filter(|(a, b)| (a + b).is_finite()),
            }
        });
        let type_summary = |link_type: LinkType| TypeSummary {
            name: dataset.types().name(link_type).into(),
            links: dataset.type_counts()[usize::from(link_type)],
        };
        Summary {
            types: (!dataset.types().is_empty()).then(|| {
                dataset
                    .types_in_use()
                    .into_iter()
                    .map(type_summary)
                    .collect()
            }),
            goal: dataset.shape.goal.clone(),
            nodes: size.sources + size.targets,
            links: size.links,
            events: size.events,
            timestamps,
            directed: graph.is_directed(),
            bipartite: graph.is_bipartite(),
            weighted: dataset.is_weighted(),
            source_nodes: graph.is_bipartite().then_some(size.sources as u32),
            sides: dataset.shape.sides.clone().map(|[source, target]| Sides {
                source: SideSummary {
                    name: source,
                    nodes: size.sources,
                },
                target: SideSummary {
                    name: target,
                    nodes: size.targets,
                },
            }),
            time,
            attributes: dataset
                .attributes()
                .columns()
                .iter()
                .map(AttributeSummary::of)
                .collect(),
            notes: dataset.notes.clone(),
        }
    }

    /// Which methods suit this network.
    pub fn suitability(&self) -> Suitability {
        let graph = self.graph();
        let unsuited = |info: &MethodInfo| {
            Some(Unsuited {
                id: info.id,
                reason: info.needs.obstacle(graph)?,
            })
        };
        Suitability {
            unsuited: list_methods().iter().filter_map(unsuited).collect(),
            rivals: match (graph.is_bipartite(), graph.is_temporal()) {
                _ if graph.is_typed() && self.whole().goal.is_none() => vec!["rules", "ra", "pa"],
                (true, _) => vec!["l3", "ease", "pa"],
                (false, true) => vec!["ra", "cn", "pa", "lstv"],
                (false, false) => vec!["ra", "cn", "pa", "l3"],
            },
            rivals_for_repeated: vec!["edgebank", "recency", "frequency"],
        }
    }

    /// Node names in code point order; in a bipartite network, the source side first.
    pub fn nodes(&self) -> Vec<&str> {
        self.graph()
            .all_nodes()
            .map(|x| self.labels().name(x))
            .collect()
    }

    pub fn statistics(
        &self,
        options: &StatisticsOptions,
        progress: &Progress,
    ) -> Result<Statistics> {
        let statistics = statistics::describe(self.graph(), options.paths, progress)?;
        progress.finish().map(|()| statistics)
    }

    pub fn activity(&self, options: &ActivityOptions) -> Result<ActivityProfile<'_>> {
        let graph = self.graph();
        graph.require_time("activity()")?;
        let (bins, rows, stamps) = (
            options.bins.unwrap_or(100),
            options.nodes.unwrap_or(50).min(graph.nodes),
            graph.stamps(),
        );
        if bins == 0 || bins.min(stamps.len()) as f64 * (rows + 1) as f64 > 1e7 {
            fail!(
                InvalidOption,
                "Option bins must be at least 1, and bins × nodes at most 10 million."
            );
        }
        let (layers, starts, width);
        if stamps.len() <= bins {
            layers = Layers::of_stamps(graph);
            width = stamps
                .windows(2)
                .map(|pair| pair[1] - pair[0])
                .reduce(f64::min)
                .unwrap_or(1.0);
            starts = stamps.to_vec();
        } else {
            layers = Layers::equal(graph, bins);
            width = (stamps[stamps.len() - 1] - stamps[0]) / bins as f64;
            starts = layers
                .numbers
                .iter()
                .map(|number| stamps[0] + (number - 1.0) * width)
                .collect();
        }

        let mut busiest: Vec<Node> = graph.all_nodes().collect();
        busiest.arrange_by_key(|&x| (std::cmp::Reverse(graph.degree(x)), x));
        let mut row_of = vec![usize::MAX; graph.nodes];
        busiest[..rows]
            .iter()
            .enumerate()
            .for_each(|(row, &x)| row_of[x as usize] = row);
        let mut events = vec![0; layers.len()];
        let mut nodes: Vec<NodeActivity> = busiest[..rows]
            .iter()
            .map(|&x| NodeActivity {
                node: self.labels().name(x),
                events: events.clone(),
            })
            .collect();
        for (link, &(x, y)) in graph.links().iter().enumerate() {
            for bin in graph
                .stamp_places_of(link)
                .iter()
                .map(|&stamp| layers.position(stamp))
            {
                events[bin] += 1;
                for end in [x, y] {
                    if let Some(row) = nodes.get_mut(row_of[end as usize]) {
                        row.events[bin] += 1;
                    }
                }
            }
        }
        Ok(ActivityProfile {
            starts,
            width,
            events,
            nodes,
        })
    }
}
