//! Which type of link a call asks about, and from which end.

use super::{Name, Network};
use crate::error::Result;
use crate::method::{Context, Method};
use crate::model::Predictor;
use crate::network::{LinkType, Pair, Side};
use serde::Serialize;
use std::rc::Rc;

/// A type of link, and how many links have it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TypeSummary {
    pub name: String,
    pub links: usize,
}

/// What a method is handed to answer for one type from one end. Without a type it is the whole graph.
pub(super) struct View {
    pub context: Rc<Context>,
    /// The same links in their own direction. `context` has them turned round if their targets ask.
    pub forward: Rc<Context>,
    side: Side,
}

impl View {
    /// `base` is the context of the whole network, or of what a split leaves.
    pub fn new(base: &Rc<Context>, link_type: Option<LinkType>, side: Side) -> Result<Self> {
        let Some(link_type) = link_type else {
            return Ok(Self {
                context: base.clone(),
                forward: base.clone(),
                side: Side::Source,
            });
        };
        Ok(Self {
            context: base.of_type(link_type, side)?,
            forward: base.of_type(link_type, Side::Source)?,
            side,
        })
    }

    /// A link's pair with the asking end first.
    pub fn asking_end_first(&self, (source, target): Pair) -> Pair {
        match self.side {
            Side::Source => (source, target),
            Side::Target => (target, source),
        }
    }

    /// The pair that a predictor is to score for a link. Only a method that uses types tells the two
    /// ends of an undirected link apart.
    pub fn pair_for(&self, predictor: &Predictor, link: Pair) -> Pair {
        let asked = self.asking_end_first(link);
        match predictor.typed {
            Some(_) => asked,
            None => self.context.graph().orient(asked),
        }
    }
}

impl Network {
    /// The type that a call names, or else the goal, or else the only type. `None` means any.
    pub(super) fn asked_type(&self, name: Option<&Name>) -> Result<Option<LinkType>> {
        // Bringing the graph up to date may number the types afresh.
        self.graph();
        let dataset = self.dataset.borrow();
        if let Some(Name(name)) = name {
            return dataset.find_type(name).map(Some);
        }
        let in_use = dataset.types_in_use();
        Ok(dataset.goal().or((in_use.len() == 1).then(|| in_use[0])))
    }

    /// The types that a method answers for, one by one. `None` stands for all links merged, which is
    /// what a method that does not use types is handed when any type will do.
    pub(super) fn answered_types(
        &self,
        name: Option<&Name>,
        method: &Method,
    ) -> Result<Vec<Option<LinkType>>> {
        let asked = self.asked_type(name)?;
        let in_use = self.dataset.borrow().types_in_use();
        if asked.is_some() || in_use.is_empty() || !method.uses_types() {
            return Ok(vec![asked]);
        }
        Ok(in_use.into_iter().map(Some).collect())
    }

    /// The view of the whole network for the type that a call asks about.
    pub(super) fn asked_context(&self, name: Option<&Name>) -> Result<Rc<Context>> {
        Ok(View::new(self.whole(), self.asked_type(name)?, Side::Source)?.context)
    }

    pub(super) fn type_name(&self, link_type: Option<LinkType>) -> Option<&str> {
        Some(self.graph().types.name(link_type?))
    }

    pub(super) fn check_side(&self, side: Side) -> Result<()> {
        if side == Side::Target && !self.graph().is_bipartite() && !self.graph().is_typed() {
            fail!(
                InvalidOption,
                "Option side is for bipartite networks, and for those with types of link. Leave it out, or read the network with bipartite."
            );
        }
        Ok(())
    }
}
