//! The sparse node × layer matrix of the synchrony paper. Its d_xi, node x's distinct partners in
//! layer i, is `LayerEntry::partners`.
//!
//! A node's vector is made when it is first needed, so a question about a few nodes of a large
//! network stays cheap. Layers that hold one and the same link and nothing else are equal columns of
//! the matrix, so the first stands for them all. With fine time stamps, most layers are such.

use crate::network::{Graph, Layers, Node, Rows};
use std::cell::OnceCell;
use std::rc::Rc;

/// A layer whose column is left to an equal one.
pub(super) struct Merger {
    pub layer: u32,
    pub into: u32,
}

/// The layers, which are known by position, and the links in them.
pub(super) struct LayerTable {
    graph: Rc<Graph>,
    /// By link, without those that were merged.
    by_link: Rows<u32>,
    /// i: each layer's number.
    pub numbers: Vec<f64>,
    /// m_i: each layer's distinct links.
    pub link_counts: Vec<u32>,
    pub mergers: Vec<Merger>,
}

impl LayerTable {
    #[inline(never)]
    fn new(graph: &Rc<Graph>, layers: Layers) -> Self {
        let mut by_link = layers.of_links(graph);
        let mut link_counts = vec![0u32; layers.len()];
        for &layer in by_link.items() {
            link_counts[layer as usize] += 1;
        }
        let mut mergers = Vec::new();
        if link_counts.contains(&1) {
            // The last link that had a layer to itself, and the first such layer.
            let (mut lone_link, mut into) = (u32::MAX, 0);
            by_link.thin(|link, layer| {
                if link_counts[layer as usize] > 1 {
                    return true;
                }
                if link == lone_link {
                    mergers.push(Merger { layer, into });
                    return false;
                }
                (lone_link, into) = (link, layer);
                true
            });
        }
        Self {
            graph: graph.clone(),
            by_link,
            numbers: layers.numbers,
            link_counts,
            mergers,
        }
    }

    #[inline(never)]
    fn vector(&self, x: Node) -> Vector {
        /// With this many entries for each layer there is, counting beats sorting.
        const DENSE: f64 = 0.1;
        let mut met: Vec<u32> = Vec::new();
        for links in self.graph.links_of(x) {
            for &link in links {
                match self.by_link[link] {
                    [layer] => met.push(layer),
                    ref layers => met.extend_from_slice(layers),
                }
            }
        }
        let mut entries = Vec::with_capacity(met.len().min(self.numbers.len()));
        if met.len() as f64 >= DENSE * self.numbers.len() as f64 {
            let mut counts = vec![0; self.numbers.len()];
            for layer in met {
                counts[layer as usize] += 1;
            }
            for (layer, partners) in (0..).zip(counts).filter(|entry| entry.1 > 0) {
                entries.push(LayerEntry { layer, partners });
            }
        } else {
            met.sort_unstable();
            for run in met.chunk_by(|a, b| a == b) {
                let (layer, partners) = (run[0], run.len() as u32);
                entries.push(LayerEntry { layer, partners });
            }
        }
        entries.into()
    }
}

#[derive(Clone, Copy)]
pub(super) struct LayerEntry {
    pub layer: u32,
    pub partners: u32,
}

/// A node's layers, ascending.
type Vector = Box<[LayerEntry]>;

/// The matrix by layer.
pub(super) struct Crowds {
    /// Each layer's nodes, ascending, with their partner counts.
    pub by_layer: Rows<(Node, u32)>,
    /// For each entry of each node: where the layer's later nodes lie among the items of `by_layer`.
    pub later: Rows<(u32, u32)>,
    /// For each node, the sizes of its layers added up.
    pub reach: Vec<f64>,
}

impl Crowds {
    #[inline(never)]
    fn new(activity: &Activity) -> Self {
        let nodes = 0..activity.node_count() as Node;
        let entries = nodes.clone().flat_map(|x| {
            let vector = activity.vector(x).iter();
            vector.map(move |entry| (entry.layer, (x, entry.partners)))
        });
        let layers = activity.columns.numbers.len();
        let by_layer = Rows::group(layers, entries);
        let mut later = Rows::with_capacity(nodes.len(), by_layer.items().len());
        let mut reach = vec![0.0; nodes.len()];
        let mut passed = vec![0; layers];
        for (x, reach) in nodes.zip(&mut reach) {
            later.push_row(activity.vector(x).iter().map(|entry| {
                let span = by_layer.span(entry.layer);
                *reach += span.len() as f64;
                passed[entry.layer as usize] += 1;
                (
                    span.start as u32 + passed[entry.layer as usize],
                    span.end as u32,
                )
            }));
        }
        Self {
            by_layer,
            later,
            reach,
        }
    }
}

pub(crate) struct Activity {
    pub(super) columns: Rc<LayerTable>,
    /// The graph's number for each node, if it has others too.
    nodes: Option<Rc<[Node]>>,
    vectors: Vec<OnceCell<Vector>>,
    crowds: OnceCell<Crowds>,
}

impl Activity {
    pub fn new(graph: &Rc<Graph>, layers: Layers) -> Self {
        Self {
            columns: Rc::new(LayerTable::new(graph, layers)),
            nodes: None,
            vectors: vec![OnceCell::new(); graph.nodes],
            crowds: OnceCell::new(),
        }
    }

    /// The vectors of some of the graph's nodes, renumbered from 0.
    pub fn of_nodes(&self, nodes: &Rc<[Node]>) -> Self {
        Self {
            columns: self.columns.clone(),
            nodes: Some(nodes.clone()),
            vectors: vec![OnceCell::new(); nodes.len()],
            crowds: OnceCell::new(),
        }
    }

    pub(super) fn node_count(&self) -> usize {
        self.vectors.len()
    }

    #[inline]
    pub(super) fn vector(&self, x: Node) -> &[LayerEntry] {
        self.vectors[x as usize].get_or_init(|| {
            let own = self.nodes.as_ref().map_or(x, |nodes| nodes[x as usize]);
            self.columns.vector(own)
        })
    }

    /// Making it takes every node's vector.
    pub(super) fn crowds(&self) -> &Crowds {
        self.crowds.get_or_init(|| Crowds::new(self))
    }

    /// Roughly how many steps [`Self::crowds`] would take now.
    pub(super) fn crowds_work(&self) -> f64 {
        const STEPS_PER_ENTRY: f64 = 30.0;
        match self.crowds.get() {
            Some(_) => 0.0,
            None => STEPS_PER_ENTRY * self.columns.by_link.items().len() as f64,
        }
    }
}

#[test]
fn a_links_lone_layers_become_one() {
    let graph = Graph::of(&[(0, 1), (1, 2), (0, 1), (0, 1)]);
    let activity = Activity::new(&graph, Layers::of_stamps(&graph));
    let layers: Vec<u32> = activity.vector(1).iter().map(|entry| entry.layer).collect();
    assert_eq!(layers, [0, 1]);
    let mergers = activity.columns.mergers.iter();
    assert!(
        mergers
            .map(|one| (one.layer, one.into))
            .eq([(2, 0), (3, 0)])
    );
}
