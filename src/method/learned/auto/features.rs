//! Assembles `auto`'s rows. Without direction a row is the same from either end of its pair.

use super::measures::{Measures, Purpose};
use super::walks::{LANES, LONGEST, Walks};
use crate::error::Result;
use crate::method::learned::Features;
use crate::method::{Build, paths};
use crate::network::{Graph, Kind, Node, Pair};
use crate::progress::Progress;
use crate::score::Scorer;
use crate::score::fit::{Feature, FeatureGroup::Structure};
use crate::score::shortlist::{Nominators, Wanted};
use std::cell::RefCell;
use std::rc::Rc;

/// Long walks are used if walking from every node takes at most this many steps.
const LONG_WALK_WORK: f64 = 3e10;
/// With at most this many pairs, `predict` scores them all.
const SCORE_ALL_PAIRS: u64 = 600_000;

const RATIOS: [(&str, &str); 4] = [
    ("jaccard", "The share of neighbours that are common"),
    (
        "overlap",
        "The share of the less linked node's neighbours that are common",
    ),
    (
        "raShare",
        "Common neighbours for each link of the two, with hubs counting little",
    ),
    ("l3", "Three-step paths, with hubs counting little"),
];
const WALKS: [(&str, &str); 10] = [
    ("walks3", "Chance of getting across in three random steps"),
    ("walks4", "Chance of getting across in four random steps"),
    ("walks5", "Chance of getting across in five random steps"),
    (
        "walks",
        "Random walks of up to seven steps, the longer the less",
    ),
    (
        "alike2",
        "How alike the places are that one random step leads to",
    ),
    (
        "alike3",
        "How well one node's neighbours match the other's neighbours of neighbours",
    ),
    (
        "alike4",
        "How alike the places are that two random steps lead to",
    ),
    (
        "alike5",
        "How closely linked the two wider neighbourhoods are",
    ),
    (
        "oddEven",
        "Three-step walks against two- and four-step walks",
    ),
    ("distance", "Hops on the shortest path"),
];

struct LongWalks {
    walks: RefCell<Walks>,
    /// Per node, one over the fourth root of its walks of length 2 and 4 back to itself.
    norms: Vec<[f32; 2]>,
}

pub struct AutoFeatures {
    pub graph: Rc<Graph>,
    measures: Measures,
    three_steps: Rc<Scorer>,
    long: Option<LongWalks>,

    shortlist: bool,
}

impl AutoFeatures {
    /// `graph` is the observed network or a part of it. The observed network sets which features there are.
    pub fn new(build: &Build, graph: Rc<Graph>, purpose: Purpose) -> Result<Self> {
        let long =
            (Walks::work(build.graph) * build.graph.nodes as f64 <= LONG_WALK_WORK).then(|| {
                let walks = Walks::new(&graph);
                let norm = |sum: f32| {
                    if sum > 0.0 {
                        1.0 / sum.sqrt().sqrt()
                    } else {
                        0.0
                    }
                };
                LongWalks {
                    norms: walks
                        .returns()
                        .into_iter()
                        .map(|sums| sums.map(norm))
                        .collect(),
                    walks: RefCell::new(walks),
                }
            });
        let (measures, three_steps) = (
            Measures::new(build, &graph, purpose)?,
            paths::normalised_three_steps(&graph),
        );
        Ok(Self {
            graph,
            measures,
            three_steps,
            long,
            shortlist: build.method.flag("shortlist"),
        })
    }

    /// Walks from some sources together, ahead of their rows.
    pub fn prepare(&self, sources: &[Node]) {
        self.long
            .iter()
            .for_each(|long| long.walks.borrow_mut().load(sources));
    }

    /// A cheap guess at how likely each node is to be linked to `x`, for finding hard negatives.
    /// `x` must have been prepared.
    pub fn closeness(&self, x: Node) -> Vec<(Node, f32)> {
        let Some(walks) = self.long.as_ref().map(|long| long.walks.borrow()) else {
            let index = if self.graph.is_bipartite() {
                &self.three_steps
            } else {
                &self.measures.pairs[1].scorer
            };
            return index
                .row(x, 0)
                .entries()
                .map(|(y, score)| (y, score as f32))
                .collect();
        };
        let lane = walks.lane(x).unwrap_or_default();
        let near = self
            .graph
            .all_nodes()
            .filter(|&y| walks.distance(lane, y) <= 3.0);
        near.map(|y| {
            (
                y,
                (walks.weight(lane, 2, y) + walks.weight(lane, 3, y)) / walks.scales[y as usize],
            )
        })
        .collect()
    }

    fn walk_features(
        &self,
        long: &LongWalks,
        walks: &Walks,
        lane: usize,
        (x, y): Pair,
    ) -> [f32; WALKS.len()] {
        let weight: [f32; LONGEST + 1] = std::array::from_fn(|length| {
            if length < 2 {
                0.0
            } else {
                walks.weight(lane, length, y)
            }
        });
        let damped = weight
            .iter()
            .rev()
            .fold(0.0, |longer, weight| weight + 0.8 * longer);
        let [near, far] =
            [0, 1].map(|length| long.norms[x as usize][length] * long.norms[y as usize][length]);
        let [.., two, three, four, five, _, _] = weight;
        let odd = if three > 0.0 {
            three / (two + three + four)
        } else {
            0.0
        };
        [
            three,
            four,
            five,
            damped,
            two * near * near,
            three * near * far,
            four * far * far,
            five * far * far,
            odd,
            walks.distance(lane, y),
        ]
    }
}

impl Features for AutoFeatures {
    fn describe(&self) -> Vec<Feature> {
        let mut features: Vec<Feature> = self
            .measures
            .pairs
            .iter()
            .map(|measure| measure.feature.clone())
            .collect();
        let walks = if self.long.is_some() { &WALKS[..] } else { &[] };
        features.extend(
            RATIOS
                .iter()
                .chain(walks)
                .map(|&(name, description)| Feature::new(name, description, Structure)),
        );
        let ends = match self.graph.kind {
            Kind::Undirected => [
                ("min", "the lower of the two"),
                ("max", "the higher of the two"),
            ],
            _ => [("source", "of the source"), ("target", "of the target")],
        };
        for Feature {
            name,
            description,
            group,
            ..
        } in self.measures.ends.iter().map(|measure| &measure.feature)
        {
            features.extend(ends.map(|(end, wording)| {
                Feature::new(
                    format!("{name}:{end}"),
                    format!("{description} ({wording})"),
                    *group,
                )
            }));
        }
        features
    }

    fn fill(&self, x: Node, targets: &[Node], rows: &mut Vec<f32>) {
        if self
            .long
            .as_ref()
            .is_some_and(|long| long.walks.borrow().lane(x).is_none())
        {
            let first = x - x % LANES as Node;
            self.prepare(
                &(first..self.graph.nodes as Node)
                    .take(LANES)
                    .collect::<Vec<_>>(),
            );
        }
        let long = self.long.as_ref().map(|long| (long, long.walks.borrow()));
        let lane = long
            .as_ref()
            .and_then(|(_, walks)| walks.lane(x))
            .unwrap_or_default();
        let columns: Vec<Vec<f64>> = self
            .measures
            .pairs
            .iter()
            .map(|measure| measure.scorer.gather(x, targets))
            .collect();
        let kx = self.graph.degree(x).max(1) as f32;
        for (at, &y) in targets.iter().enumerate() {
            rows.extend(columns.iter().map(|column| column[at].min(1e30) as f32));
            let (common, allocated, ky) = (
                columns[0][at] as f32,
                columns[1][at] as f32,
                self.graph.degree(y).max(1) as f32,
            );
            let three_steps = match &long {
                Some((_, walks)) if !self.graph.is_directed() => {
                    walks.weight(lane, 3, y) * (kx * ky).sqrt()
                }
                _ => self.three_steps.pair((x, y)) as f32,
            };
            rows.extend([
                common / (kx + ky - common),
                common / kx.min(ky),
                allocated / (kx * ky).sqrt(),
                three_steps,
            ]);
            if let Some((long, walks)) = &long {
                rows.extend(self.walk_features(long, walks, lane, (x, y)));
            }
            let (source, target) = self.graph.orient((x, y));
            for measure in &self.measures.ends {
                let (a, b) = (
                    measure.values[source as usize],
                    measure.values[target as usize],
                );
                rows.extend(if self.graph.kind == Kind::Undirected && b < a {
                    [b, a]
                } else {
                    [a, b]
                });
            }
        }
    }

    fn fill_pairs(&self, pairs: &[Pair], rows: &mut Vec<f32>, progress: &Progress) -> Result<()> {
        let runs: Vec<&[Pair]> = pairs.chunk_by(|a, b| a.0 == b.0).collect();
        for (done, block) in runs.chunks(LANES).enumerate() {
            progress.report(done * LANES, runs.len())?;
            self.prepare(&block.iter().map(|run| run[0].0).collect::<Vec<_>>());
            block.iter().for_each(|run| {
                self.fill(
                    run[0].0,
                    &run.iter().map(|pair| pair.1).collect::<Vec<_>>(),
                    rows,
                )
            });
        }
        Ok(())
    }

    fn reach(&self, x: Node, from: Node) -> Vec<Node> {
        self.graph
            .partners(x)
            .filter(|&y| y >= from && y != x)
            .collect()
    }

    fn reaches(&self, _: Pair) -> bool {
        true
    }

    fn work(&self, x: Node) -> [f64; 2] {
        let walking = if self.long.is_some() {
            Walks::work(&self.graph)
        } else {
            self.three_steps.signal.setup_work(x)
        };
        [self.graph.targets(x).len() as f64, walking]
    }

    fn nominators(&self, wanted: Wanted) -> Option<Nominators> {
        if let Wanted::Best(count) = wanted
            && (!self.shortlist || self.graph.pair_count() <= SCORE_ALL_PAIRS.max(5 * count as u64))
        {
            return None;
        }
        let common = self.measures.pairs[0].scorer.clone();
        let degrees = self
            .graph
            .all_nodes()
            .map(|x| self.graph.degree(x) as f64)
            .collect::<Vec<_>>();
        let sizes = [degrees.clone(), degrees];
        let alike = crate::score::local::Normalised {
            common,
            sizes,
            formula: |cn, kx, ky| cn / (kx + ky - cn + 1.0),
        };
        let alike = Scorer::new(&self.graph, alike);
        let measures = self
            .measures
            .pairs
            .iter()
            .filter(|measure| measure.nominates)
            .map(|measure| &measure.scorer);
        Some(Nominators {
            overall: measures
                .chain([&self.three_steps, &alike])
                .cloned()
                .collect(),
            local: vec![
                self.measures.pairs[1].scorer.clone(),
                self.three_steps.clone(),
            ],
        })
    }
}
