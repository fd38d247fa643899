//! The simple features of `auto`: numbers about each end of a pair, and indices of the pair.

use crate::error::Result;
use crate::method::{Build, history};
use crate::network::statistics::{clustering, components, ratio};
use crate::network::{Graph, Layering, Layers, Node};
use crate::score::Scorer;
use crate::score::fit::{
    Feature,
    FeatureGroup::{self, Structure, Timing},
};
use crate::score::local::{NeighbourSum, Normalised, Product, Weights};
use crate::score::synchrony::{Activity, LayerWeight, Synchrony};
use std::rc::Rc;

/// Memories fade by a factor e over these shares of all events. Counting time in events makes
/// nights, holidays and the unit irrelevant.
const TIME_SCALES: [(f64, &str); 3] = [(0.02, "short"), (0.1, "medium"), (0.4, "long")];
const LAYERINGS: [(Layering, &str); 4] = [
    (Layering::Stamps, "the same instants"),
    (Layering::Count(1000), "the same moments"),
    (Layering::Count(100), "the same short periods"),
    (Layering::Count(10), "the same long periods"),
];

/// A number for each node, which gives two features: one for each end.
pub struct EndMeasure {
    pub feature: Feature,
    pub values: Vec<f32>,
}

pub struct PairMeasure {
    pub feature: Feature,
    pub scorer: Rc<Scorer>,
    /// Whether its best pairs go on the shortlist.
    pub nominates: bool,
}

pub struct Measures {
    graph: Rc<Graph>,
    pub ends: Vec<EndMeasure>,
    /// The first two are common neighbours and resource allocation.
    pub pairs: Vec<PairMeasure>,
}

/// What the features are for.
#[derive(Clone, Copy)]
pub struct Purpose {
    pub forecast: bool,
    pub repeats: bool,
    pub weighted: bool,
}

impl Measures {
    fn end(
        &mut self,
        name: &str,
        description: &str,
        group: FeatureGroup,
        value: &dyn Fn(Node) -> f64,
    ) {
        let values = self
            .graph
            .all_nodes()
            .map(|x| value(x).min(1e30) as f32)
            .collect();
        self.ends.push(EndMeasure {
            feature: Feature::new(name, description, group),
            values,
        });
    }

    fn pair(
        &mut self,
        name: &str,
        description: &str,
        group: FeatureGroup,
        scorer: Rc<Scorer>,
    ) -> &mut PairMeasure {
        let last = self.pairs.len();
        self.pairs.push(PairMeasure {
            feature: Feature::new(name, description, group),
            scorer,
            nominates: true,
        });
        &mut self.pairs[last]
    }

    fn sum(graph: &Rc<Graph>, weights: Option<&[f64]>, term: fn(f64) -> f64) -> Rc<Scorer> {
        Scorer::new(
            graph,
            NeighbourSum::new(
                graph,
                weights.map(|weights| Rc::new(Weights::new(graph, weights))),
                term,
            ),
        )
    }

    /// Each node's total of a value that every link has.
    fn totals(&self, per_link: &[f64]) -> Vec<f64> {
        let mut totals = vec![0.0; self.graph.nodes];
        for (&(x, y), value) in self.graph.links().iter().zip(per_link) {
            totals[x as usize] += value;
            totals[y as usize] += value;
        }
        totals
    }

    fn product(&mut self, name: &str, description: &str, group: FeatureGroup, values: Vec<f64>) {
        self.pair(
            name,
            description,
            group,
            Scorer::new(&self.graph.clone(), Product::new([values.clone(), values])),
        );
    }

    fn structure(&mut self) {
        let graph = self.graph.clone();
        let plain = if graph.is_directed() {
            Rc::new(graph.rewired(false, |pair| pair))
        } else {
            graph.clone()
        };
        self.pair(
            "cn",
            "Neighbours in common",
            Structure,
            Self::sum(&plain, None, |_| 1.0),
        );
        self.pair(
            "ra",
            "Common neighbours, with hubs counting little",
            Structure,
            Self::sum(&plain, None, |kz| 1.0 / kz),
        );
        self.pair(
            "ra2",
            "Common neighbours that have very few other links",
            Structure,
            Self::sum(&plain, None, |kz| 1.0 / (kz * kz)),
        );
        let degrees: Vec<f64> = graph.all_nodes().map(|x| graph.degree(x) as f64).collect();
        self.product(
            "pa",
            "The two numbers of links, multiplied",
            Structure,
            degrees.clone(),
        );
        self.end("degree", "Number of links", Structure, &|x| {
            degrees[x as usize]
        });
        let clustered = clustering(&graph);
        self.end(
            "clustering",
            "How often neighbours are linked to each other",
            Structure,
            &|x| clustered[x as usize],
        );
        let around = |x: Node| {
            graph.neighbours()[x]
                .iter()
                .map(|&z| degrees[z as usize])
                .sum()
        };
        self.end(
            "neighbourDegree",
            "How many links neighbours have on average",
            Structure,
            &|x| ratio(around(x), degrees[x as usize]),
        );
        let (component, mut sizes) = (components(&graph), vec![0.0; graph.nodes]);
        component
            .iter()
            .for_each(|&first| sizes[first as usize] += 1.0 / graph.nodes as f64);
        self.end(
            "component",
            "Share of the network that can be reached",
            Structure,
            &|x| sizes[component[x as usize] as usize],
        );
    }

    fn direction(&mut self) {
        let graph = self.graph.clone();
        let reversed = Rc::new(graph.rewired(true, |(x, y)| (y, x)));
        self.end("outDegree", "Number of links going out", Structure, &|x| {
            graph.successors().size(x) as f64
        });
        self.end("inDegree", "Number of links coming in", Structure, &|x| {
            graph.predecessors().size(x) as f64
        });
        let mutual = |x: Node| {
            (graph.successors().size(x) + graph.predecessors().size(x) - graph.degree(x)) as f64
        };
        self.end(
            "reciprocity",
            "Share of partners linked in both directions",
            Structure,
            &|x| ratio(mutual(x), graph.degree(x) as f64),
        );
        self.pair(
            "reverseLink",
            "Whether the target already links to the source",
            Structure,
            history::of_links(&reversed, "", |_| 1.0),
        );
        let sum = |first: &Rc<Graph>, second: &Rc<Graph>| {
            Scorer::new(&graph, super::turns::Turn::new(first, second))
        };
        self.pair(
            "forward",
            "Two-step paths from source to target",
            Structure,
            Self::sum(&graph, None, |kz| 1.0 / kz),
        );
        self.pair(
            "backward",
            "Two-step paths from target to source",
            Structure,
            Self::sum(&reversed, None, |kz| 1.0 / kz),
        );
        self.pair(
            "sameTargets",
            "Nodes that both link to",
            Structure,
            sum(&graph, &reversed),
        )
        .nominates = false;
        self.pair(
            "sameSources",
            "Nodes that link to both",
            Structure,
            sum(&reversed, &graph),
        )
        .nominates = false;
    }

    fn weights(
        &mut self,
        name: &str,
        wording: &str,
        group: FeatureGroup,
        per_link: &[f64],
        purpose: Purpose,
    ) {
        let (graph, totals) = (self.graph.clone(), self.totals(per_link));
        self.end(name, &format!("Total of {wording}"), group, &|x| {
            totals[x as usize]
        });
        let softened: Vec<f64> = per_link.iter().map(|&weight| libm::log1p(weight)).collect();
        let description = format!("Common neighbours, weighted by {wording}");
        self.pair(
            &format!("ra:{name}"),
            &description,
            group,
            Self::sum(&graph, Some(&softened), |kz| 1.0 / kz),
        );
        if purpose.repeats {
            let own = history::of_links(&graph, "", |link| per_link[link]);
            self.pair(
                &format!("pair:{name}"),
                &format!("The pair's own {wording}"),
                group,
                own,
            );
        }
    }

    /// The links' own weights, in units of their median size. Negative ones are a measure apart.
    fn signed_weights(&mut self, has_negative: bool, purpose: Purpose) {
        let weights: Vec<f64> = (0..self.graph.links().len())
            .map(|link| self.graph.weight(link))
            .collect();
        let mut sizes: Vec<f64> = weights
            .iter()
            .map(|weight| weight.abs())
            .filter(|&size| size > 0.0)
            .collect();
        crate::sort::floats(&mut sizes);
        let unit = sizes.get(sizes.len() / 2).copied().unwrap_or(1.0);
        let part = |sign: f64| {
            weights
                .iter()
                .map(|weight| (sign * weight / unit).clamp(0.0, 1e12))
                .collect::<Vec<f64>>()
        };
        self.weights("weight", "link weights", Structure, &part(1.0), purpose);
        if has_negative {
            self.weights(
                "negativeWeight",
                "negative link weights",
                Structure,
                &part(-1.0),
                purpose,
            );
        }
    }

    /// How much of the two nodes' contact is with partners that they share.
    fn shared_contact(&mut self, contacts: &[f64]) {
        let softened: Vec<f64> = contacts.iter().map(|&count| libm::log1p(count)).collect();
        for (name, wording, weights) in [
            ("contactShare", "counting each contact", contacts),
            (
                "partnerShare",
                "counting frequent partners a little more",
                &softened,
            ),
        ] {
            let (common, totals) = (
                Self::sum(&self.graph, Some(weights), |_| 1.0),
                self.totals(weights),
            );
            let share = Normalised {
                common,
                sizes: [totals.clone(), totals],
                formula: |shared, x, y| shared / (x + y),
            };
            let description =
                format!("The share of contact that is with common neighbours, {wording}");
            self.pair(
                name,
                &description,
                Structure,
                Scorer::new(&self.graph.clone(), share),
            )
            .nominates = false;
        }
    }

    fn synchrony(&mut self) -> Result<()> {
        let graph = self.graph.clone();
        for (number, (layering, wording)) in (1..).zip(LAYERINGS) {
            let activity = Rc::new(Activity::new(&graph, &Layers::new(&graph, layering)?));
            let scorer = Scorer::new(
                &graph,
                Synchrony::new(activity, LayerWeight::Quiet { c: 2.0 }),
            );
            self.pair(
                &format!("synchrony{number}"),
                &format!("Being active in {wording}"),
                Timing,
                scorer,
            )
            .nominates = number == 1;
        }
        Ok(())
    }

    fn recency(&mut self, purpose: Purpose) -> Result<()> {
        let (graph, links) = (self.graph.clone(), 0..self.graph.links().len());
        let layers = Layers::new(&graph, Layering::Stamps)?;
        let mut so_far = vec![0.0; layers.len()];
        links
            .clone()
            .flat_map(|link| graph.times(link))
            .for_each(|&time| so_far[layers.position(time)] += 1.0);
        (1..so_far.len()).for_each(|layer| so_far[layer] += so_far[layer - 1]);
        // An event's age is the share of all events that came after it.
        let age = |&time: &f64| 1.0 - so_far[layers.position(time)] / graph.event_count() as f64;
        let ages = crate::network::Rows::from_lists(
            links.clone().map(|link| graph.times(link).iter().map(age)),
        );
        let per_link = |value: &dyn Fn(&[f64]) -> f64| {
            links
                .clone()
                .map(|link| value(&ages[link as u32]))
                .collect::<Vec<f64>>()
        };
        for (scale, span) in TIME_SCALES {
            let fade = |age: &f64| libm::exp(-age / scale);
            self.weights(
                &format!("activity:{span}"),
                &format!("recent contacts ({span} memory)"),
                Timing,
                &per_link(&|ages| ages.iter().map(fade).sum()),
                purpose,
            );
            let gained = self.totals(&per_link(&|ages| fade(&ages[0])));
            self.end(
                &format!("newLinks:{span}"),
                &format!("Partners gained lately ({span} memory)"),
                Timing,
                &|x| gained[x as usize],
            );
            self.product(
                &format!("pa:{span}"),
                &format!("Partners gained lately by both, multiplied ({span} memory)"),
                Timing,
                gained,
            );
        }
        let (mut newest, mut oldest) = (vec![1.0f64; graph.nodes], vec![0.0f64; graph.nodes]);
        for (link, &(x, y)) in graph.links().iter().enumerate() {
            let own = &ages[link as u32];
            for end in [x as usize, y as usize] {
                (newest[end], oldest[end]) =
                    (newest[end].min(own[own.len() - 1]), oldest[end].max(own[0]));
            }
        }
        self.end("idle", "Time since last active", Timing, &|x| {
            newest[x as usize]
        });
        self.end("age", "Time since first active", Timing, &|x| {
            oldest[x as usize]
        });
        if purpose.repeats {
            let latest = per_link(&|ages| 1.0 / (ages[ages.len() - 1] + 1e-4));
            self.pair(
                "pair:recency",
                "How lately the pair last met",
                Timing,
                history::of_links(&graph, "", |link| latest[link]),
            );
        }
        Ok(())
    }

    pub fn new(build: &Build, graph: &Rc<Graph>, purpose: Purpose) -> Result<Self> {
        let mut measures = Self {
            graph: graph.clone(),
            ends: Vec::new(),
            pairs: Vec::new(),
        };
        measures.structure();
        if graph.is_directed() {
            measures.direction();
        }
        if purpose.weighted {
            let has_negative =
                (0..build.graph.links().len()).any(|link| build.graph.weight(link) < 0.0);
            measures.signed_weights(has_negative, purpose);
        }
        if build.graph.is_temporal() {
            let contacts: Vec<f64> = (0..graph.links().len())
                .map(|link| graph.repeats(link) as f64)
                .collect();
            measures.weights("contacts", "contacts", Structure, &contacts, purpose);
            measures.shared_contact(&contacts);
            measures.synchrony()?;
        }
        if purpose.forecast {
            measures.recency(purpose)?;
        }
        Ok(measures)
    }
}
