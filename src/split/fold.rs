//! Hides part of a graph.

use super::twins::with_twins;
use crate::error::Result;
use crate::network::{Footprint, Graph, GraphPart, LinkType, Node, Pair, TypedLink};
use crate::random::{sorted_sample, stream};
use crate::sort::Arrange;
use std::rc::Rc;

/// The share of the true links that is taken to be missing, and that a random split hides.
pub(crate) const USUAL_MISSING: f64 = 0.1;

/// A copy of the graph, and the lists that it is made with.
const FOOTPRINT: Footprint = Footprint {
    node: 20.0,
    link: 30.0,
    event: 16.0,
};

/// What becomes of a node that a split leaves without a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Isolated {
    /// It is left out, and its hidden links are unreachable.
    #[default]
    Drop,
    /// It stays, as in most papers. Its presence gives away that it has a hidden link.
    Keep,
}

/// One way of hiding links, fully decided.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Hide {
    Random {
        fraction: f64,
        seed: u64,
        isolated: Isolated,
        /// Only links of this type are drawn.
        link_type: Option<LinkType>,
    },
    Pairs {
        /// Sorted, distinct and oriented.
        pairs: Vec<Pair>,
        /// How many more pairs were given, with an end that the network lacks.
        unknown: usize,
        isolated: Isolated,
    },
    TypedLinks {
        /// Sorted and distinct.
        links: Vec<TypedLink>,
        /// The type of each further link that was given, with an end or a type that the network lacks, or with one node at both ends.
        unknown: Vec<String>,
        isolated: Isolated,
    },
    /// Every event after the first time. Those up to the second are to be found.
    Between(f64, f64),
    /// Every link of a share of the nodes.
    Nodes { fraction: f64, seed: u64 },
}

/// What is left, and what should be found.
pub(crate) struct Fold {
    pub observed: GraphPart,
    /// Sorted, in the observed graph's numbers. After a time cut some may be observed links too.
    pub hidden: Vec<Pair>,
    /// Hidden links with an end that is not in the observed graph.
    pub unreachable: usize,
    /// Given pairs that are to be found but are no links of the network.
    pub never_linked: usize,
    pub cut: Option<f64>,
    /// If whole nodes were hidden: those, sorted. Only pairs with one of them are asked about.
    pub newcomers: Option<Rc<[Node]>>,
    /// In a graph with types: the links behind `hidden`, sorted, and the type of each unreachable one.
    pub typed: Vec<TypedLink>,
    pub unreachable_types: Vec<String>,
}

/// A share of the numbers below `count`, and at least one of them, ascending.
fn draw(count: usize, fraction: f64, seed: u64) -> Vec<u64> {
    let wanted = ((count as f64 * fraction).round() as usize).max(1);
    sorted_sample(&mut stream(seed, "split"), count as u64, wanted)
}

impl Fold {
    fn of(observed: GraphPart, wanted: &[Pair]) -> Self {
        let hidden: Vec<Pair> = wanted
            .iter()
            .filter_map(|&pair| observed.inner_pair(pair))
            .collect();
        Self {
            unreachable: wanted.len() - hidden.len(),
            observed,
            hidden,
            never_linked: 0,
            cut: None,
            newcomers: None,
            typed: Vec::new(),
            unreachable_types: Vec::new(),
        }
    }

    /// Says which typed links are to be found, given in the numbers of the whole graph.
    fn with_typed(mut self, wanted: impl Iterator<Item = TypedLink>) -> Self {
        for link in wanted {
            match self.observed.inner_pair(link.pair) {
                Some(pair) => self.typed.push(TypedLink { pair, ..link }),
                None => self
                    .unreachable_types
                    .push(self.observed.graph.types.name(link.link_type).into()),
            }
        }
        self
    }

    /// Hides some sorted typed links with all their events.
    pub fn without_typed(graph: &Graph, links: &[TypedLink], isolated: Isolated) -> Self {
        let rest = graph.without_typed(links);
        let observed = match isolated {
            Isolated::Keep => GraphPart::with_all_nodes(Rc::new(rest)),
            Isolated::Drop => rest.linked_only(),
        };
        let mut pairs: Vec<Pair> = links.iter().map(|link| link.pair).collect();
        pairs.dedup();
        Self::of(observed, &pairs).with_typed(links.iter().copied())
    }

    /// A share of the typed links, or of those of one type. A link goes together with its twin.
    fn draw_typed(
        graph: &Graph,
        only: Option<LinkType>,
        fraction: f64,
        seed: u64,
    ) -> Vec<TypedLink> {
        let is_eligible = |link: TypedLink| only.is_none_or(|only| link.link_type == only);
        let mut leaders = with_twins(graph);
        leaders.retain(|own| {
            is_eligible(own.link) && (own.leader() == own.link || !is_eligible(own.leader()))
        });
        let mut links = Vec::new();
        for place in draw(leaders.len(), fraction, seed) {
            let own = leaders[place as usize];
            links.push(own.link);
            links.extend(own.twin);
        }
        links.arrange_by(Ord::cmp);
        links.dedup();
        links
    }

    /// The same fold for one type. `view` is that type's view of what is left.
    pub fn of_type(&self, view: GraphPart, link_type: LinkType) -> Self {
        let name = self.observed.graph.types.name(link_type);
        let unreachable_types: Vec<String> = self
            .unreachable_types
            .iter()
            .filter(|own| *own == name)
            .cloned()
            .collect();
        Self {
            observed: view,
            hidden: self.hidden_of(link_type),
            unreachable: unreachable_types.len(),
            newcomers: self.newcomers.clone(),
            typed: self.typed.clone(),
            unreachable_types,
            ..*self
        }
    }

    /// Sorted.
    pub fn hidden_of(&self, link_type: LinkType) -> Vec<Pair> {
        let own = self.typed.iter().filter(|link| link.link_type == link_type);
        own.map(|link| link.pair).collect()
    }

    /// Hides some sorted pairs with all their events.
    pub(super) fn without(graph: &Graph, pairs: &[Pair], isolated: Isolated) -> Self {
        let mut is_kept = vec![true; graph.links().len()];
        for link in pairs.iter().filter_map(|&pair| graph.link_index(pair)) {
            is_kept[link] = false;
        }
        let keep = |link: usize| graph.all_if(link, is_kept[link]);
        let observed = match isolated {
            Isolated::Keep => GraphPart::with_all_nodes(Rc::new(graph.filter(keep))),
            Isolated::Drop => graph.filter_linked(keep, &[]),
        };
        Self::of(observed, pairs)
    }

    fn without_nodes(graph: &Graph, newcomers: &[Node]) -> Self {
        let is_hidden = |&(x, y): &Pair| {
            newcomers
                .binary_search(&x)
                .or(newcomers.binary_search(&y))
                .is_ok()
        };
        let hidden: Vec<Pair> = graph.links().iter().copied().filter(is_hidden).collect();
        let observed = graph.filter_linked(
            |link| graph.all_if(link, !is_hidden(&graph.links()[link])),
            newcomers,
        );
        Self {
            newcomers: Some(
                newcomers
                    .iter()
                    .filter_map(|&x| observed.inner_node(x))
                    .collect(),
            ),
            ..Self::of(observed, &hidden)
        }
        .with_typed(
            graph
                .typed_links()
                .into_iter()
                .filter(|link| is_hidden(&link.pair)),
        )
    }

    fn between(graph: &Graph, cut: f64, end: f64) -> Self {
        let mut later = Vec::new();
        for (link, &pair) in graph.links().iter().enumerate() {
            let times = graph.times(link);
            let first_after = times.get(times.partition_point(|&time| time <= cut));
            if first_after.is_some_and(|&time| time <= end) {
                later.push(pair);
            }
        }
        Self {
            cut: Some(cut),
            ..Self::of(graph.until(cut), &later)
        }
        .with_typed(
            graph
                .typed_between(cut, end)
                .into_iter()
                .map(|(link, _)| link),
        )
    }

    pub fn new(graph: &Graph, hide: &Hide) -> Result<Self> {
        crate::memory::make_room(graph.bytes(FOOTPRINT))?;
        let links = graph.links();
        let fold = match hide {
            &Hide::Random {
                fraction,
                seed,
                isolated,
                link_type,
            } if graph.is_typed() => Self::without_typed(
                graph,
                &Self::draw_typed(graph, link_type, fraction, seed),
                isolated,
            ),
            Hide::TypedLinks {
                links,
                unknown,
                isolated,
            } => {
                let mut fold = Self::without_typed(graph, links, *isolated);
                fold.unreachable_types.extend(unknown.iter().cloned());
                fold
            }
            &Hide::Random {
                fraction,
                seed,
                isolated,
                ..
            } => {
                let chosen = draw(links.len(), fraction, seed);
                let pairs: Vec<Pair> = chosen.iter().map(|&link| links[link as usize]).collect();
                Self::without(graph, &pairs, isolated)
            }
            Hide::Pairs {
                pairs,
                unknown,
                isolated,
            } => {
                let mut fold = Self::without(graph, pairs, *isolated);
                let is_link = |pair: Pair| graph.has_link(fold.observed.outer_pair(pair));
                fold.never_linked = fold.hidden.iter().filter(|&&pair| !is_link(pair)).count();
                fold.unreachable += unknown;
                fold
            }
            &Hide::Between(cut, end) => Self::between(graph, cut, end),
            &Hide::Nodes { fraction, seed } => {
                let chosen = draw(graph.nodes, fraction, seed);
                Self::without_nodes(
                    graph,
                    &chosen.iter().map(|&x| x as Node).collect::<Vec<_>>(),
                )
            }
        };
        if fold.observed.graph.links().is_empty() {
            fail!(
                TooLittleData,
                "This split leaves no links to predict from. Hide less, or use a larger network."
            );
        }
        Ok(fold)
    }
}

#[test]
fn a_stranded_node_is_dropped_unless_it_is_to_be_kept() {
    let graph = Graph::of(&[(0, 1), (1, 2), (2, 3), (1, 3)]);
    let dropped = Fold::without(&graph, &[(0, 1), (1, 3)], Isolated::Drop);
    assert_eq!((dropped.observed.graph.nodes, dropped.unreachable), (3, 1));
    assert_eq!(dropped.hidden, [(0, 2)]);
    let kept = Fold::without(&graph, &[(0, 1), (1, 3)], Isolated::Keep);
    assert_eq!((kept.observed.graph.nodes, kept.unreachable), (4, 0));
}

#[test]
fn a_time_cut_asks_for_new_links_and_for_those_that_recur() {
    let graph = Graph::of(&[(0, 1), (1, 2), (0, 1), (0, 2), (2, 3)]);
    assert_eq!(Fold::between(&graph, 1.0, 2.0).hidden, [(0, 1)]);
    let fold = Fold::between(&graph, 1.0, f64::INFINITY);
    assert_eq!(fold.hidden, [(0, 1), (0, 2)]);
    assert_eq!(fold.unreachable, 1);
}
