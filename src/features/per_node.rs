//! A number for each node. One that is costly is worked out only for the nodes that are asked
//! about, until that has cost as much as doing all at once.

use crate::network::{Graph, Node};
use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

/// In place of a value that has not been needed yet. No value is negative.
const UNKNOWN: f32 = -1.0;

/// Two routes to the same numbers.
#[derive(Clone, Copy)]
pub(super) struct Routes {
    pub all: fn(&Graph) -> Vec<f64>,
    pub some: fn(&Graph, &[Node]) -> Vec<f64>,
    /// What one node costs by `some`, as a share of what `all` costs.
    pub share_of_work: fn(&Graph, Node) -> f64,
}

pub(super) struct NodeValues {
    values: RefCell<Vec<f32>>,
    /// While some values are unknown.
    source: RefCell<Option<(Rc<Graph>, Routes)>>,
    /// As a share of what all nodes at once would cost.
    spent: Cell<f64>,
}

impl NodeValues {
    fn new(values: Vec<f32>, source: Option<(Rc<Graph>, Routes)>) -> Rc<Self> {
        Rc::new(Self {
            values: values.into(),
            source: source.into(),
            spent: Cell::default(),
        })
    }

    pub fn known(values: Vec<f32>) -> Rc<Self> {
        Self::new(values, None)
    }

    pub fn on_demand(graph: &Rc<Graph>, routes: Routes) -> Rc<Self> {
        Self::new(vec![UNKNOWN; graph.nodes], Some((graph.clone(), routes)))
    }

    /// Values by node, among which those of the `wanted` nodes are known.
    pub fn covering(&self, wanted: &[&[Node]]) -> Ref<'_, Vec<f32>> {
        if let Some(source) = self.source.take() {
            let mut unknown = wanted.concat();
            unknown.retain(|&x| self.values.borrow()[x as usize] == UNKNOWN);
            if unknown.is_empty() || !self.work_out(&source, &unknown) {
                self.source.replace(Some(source));
            }
        }
        self.values.borrow()
    }

    /// Returns whether all values are known now.
    fn work_out(&self, (graph, routes): &(Rc<Graph>, Routes), nodes: &[Node]) -> bool {
        /// Questions that have cost this share of the whole are seldom the last.
        const MOST_SPENT: f64 = 0.5;
        let mut values = self.values.borrow_mut();
        for &x in nodes {
            self.spent
                .set(self.spent.get() + (routes.share_of_work)(graph, x));
            if self.spent.get() > MOST_SPENT {
                let all = (routes.all)(graph);
                *values = all.into_iter().map(|value| value as f32).collect();
                return true;
            }
        }
        for (&x, value) in nodes.iter().zip((routes.some)(graph, nodes)) {
            values[x as usize] = value as f32;
        }
        false
    }
}

#[test]
fn many_questions_bring_all_the_answers() {
    let routes = Routes {
        all: |graph| graph.per_node(f64::from),
        some: |_, nodes| nodes.iter().copied().map(f64::from).collect(),
        share_of_work: |_, _| 0.2,
    };
    let values = NodeValues::on_demand(&Graph::of(&[(0, 3)]), routes);
    assert_eq!(*values.covering(&[&[1]]), [UNKNOWN, 1.0, UNKNOWN, UNKNOWN]);
    assert_eq!(*values.covering(&[&[3]]), [UNKNOWN, 1.0, UNKNOWN, 3.0]);
    assert_eq!(*values.covering(&[&[2]]), [0.0, 1.0, 2.0, 3.0]);
}
