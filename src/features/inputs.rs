//! What features are computed from: one graph, and results that several of them share.

use crate::network::{Graph, Node};
use crate::score::Scorer;
use crate::score::indices::{COMMON_NEIGHBOURS, INDICES, Index};
use crate::score::local::NeighbourSum;
use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

type ByName<T> = foldhash::HashMap<String, T>;

pub(super) struct Inputs {
    pub graph: Rc<Graph>,
    shared: RefCell<ByName<Rc<dyn Any>>>,
}

impl Inputs {
    pub fn new(graph: Rc<Graph>) -> Self {
        Self {
            graph,
            shared: RefCell::default(),
        }
    }

    /// The value that goes by `key`, made now if no other feature has asked for it.
    pub fn shared<T: 'static>(&self, key: &str, make: impl FnOnce() -> Rc<T>) -> Rc<T> {
        let known = self.shared.borrow().get(key).cloned();
        known
            .and_then(|value| value.downcast().ok())
            .unwrap_or_else(|| {
                let value = make();
                self.shared.borrow_mut().insert(key.into(), value.clone());
                value
            })
    }

    pub fn forget(&self, key: &str) {
        self.shared.borrow_mut().remove(key);
    }

    pub fn index(&self, index: &Index) -> Rc<Scorer> {
        self.shared(index.id, || {
            index.scorer(&self.graph, None, || self.index(COMMON_NEIGHBOURS))
        })
    }

    /// Each node's component, known by its first node.
    pub fn components(&self) -> Rc<Vec<Node>> {
        self.shared("components", || {
            Rc::new(crate::network::components(&self.graph))
        })
    }

    pub fn undirected(&self) -> Rc<Graph> {
        if !self.graph.is_directed() {
            return self.graph.clone();
        }
        self.shared("undirected", || Rc::new(self.graph.undirected()))
    }

    pub fn reversed(&self) -> Rc<Graph> {
        self.shared("reversed", || Rc::new(self.graph.reversed()))
    }

    /// The index `id`, which sums `term` over common neighbours, with direction ignored.
    fn either_way(&self, id: &str, term: fn(f64) -> f64) -> Rc<Scorer> {
        match INDICES.iter().find(|index| index.id == id) {
            Some(index) if !self.graph.is_directed() => self.index(index),
            _ => self.shared(&format!("{id} either way"), || {
                let graph = self.undirected();
                Scorer::new(&graph, NeighbourSum::new(&graph, None, term))
            }),
        }
    }

    /// With direction ignored.
    pub fn common_neighbours(&self) -> Rc<Scorer> {
        self.either_way("cn", |_| 1.0)
    }

    /// With direction ignored.
    pub fn resource_allocation(&self) -> Rc<Scorer> {
        self.either_way("ra", |kz| 1.0 / kz)
    }
}
