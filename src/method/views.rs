//! The context of one type of link. Its graph holds that type's links alone, so every method works on it,
//! and the methods that use types reach the others through it.

use super::{Context, Method};
use crate::error::Result;
use crate::memory::Cache;
use crate::model::{TypeScope, TypedTask};
use crate::network::{Graph, GraphPart, LinkType, Side};
use crate::rules::{Depth, Evidence, TypeView};
use std::rc::Rc;

/// What the views of one graph share.
pub(super) struct AllTypes {
    pub graph: Rc<Graph>,
    /// The types that have links.
    in_use: Vec<LinkType>,
    pub cache: Cache,
}

/// The type that a context is the view of.
pub(super) struct AskedType {
    pub all: Rc<AllTypes>,
    link_type: LinkType,
    is_turned: bool,
}

impl AskedType {
    fn name(&self) -> &str {
        self.all.graph.types.name(self.link_type)
    }
}

impl Context {
    /// The view of one type, as it is asked from one end. Only for a context whose graph has types.
    pub fn of_type(&self, link_type: LinkType, side: Side) -> Result<Rc<Self>> {
        let graph = self.graph();
        let all = self.all_types.get_or_init(|| {
            let in_use = (0..)
                .zip(graph.type_counts())
                .filter(|own| own.1 > 0)
                .map(|own| own.0);
            Rc::new(AllTypes {
                graph: graph.clone(),
                in_use: in_use.collect(),
                cache: Cache::new(),
            })
        });
        let is_turned = side == Side::Target && graph.is_directed();
        self.shared(format!("view {link_type} {is_turned}"), || {
            let observed = GraphPart {
                graph: Rc::new(graph.of_type(link_type, is_turned)),
                ..self.observed.clone()
            };
            let mut view = Self::new(
                observed,
                self.labels.clone(),
                self.goal,
                self.models.clone(),
            );
            view.known_activity = self.known_activity.clone();
            view.asked = Some(AskedType {
                all: all.clone(),
                link_type,
                is_turned,
            });
            Ok(Rc::new(view))
        })
    }

    /// The graph with all types, if this is the view of one, and otherwise its own.
    pub fn full_graph(&self) -> &Rc<Graph> {
        self.asked
            .as_ref()
            .map_or(self.graph(), |asked| &asked.all.graph)
    }

    /// The type that this is the view of.
    pub fn link_type(&self) -> Option<LinkType> {
        self.asked.as_ref().map(|asked| asked.link_type)
    }

    /// The name of the type that this is the view of.
    pub fn type_name(&self) -> Option<&str> {
        self.asked.as_ref().map(AskedType::name)
    }

    /// The evidence of all types, if this is the view of one.
    pub fn type_view(&self, depth: Depth) -> Result<Option<TypeView>> {
        let Some(AskedType {
            all,
            link_type,
            is_turned,
        }) = &self.asked
        else {
            return Ok(None);
        };
        let evidence = all.cache.get(
            format!("evidence {}", depth == Depth::ShortRules),
            0.0,
            || Evidence::new(&all.graph, depth),
        )?;
        Ok(Some(TypeView {
            evidence,
            link_type: *link_type,
            is_turned: *is_turned,
        }))
    }

    /// What a method is to learn from the types. With only one type there is nothing to learn from them.
    pub(super) fn typed_task(&self, method: &Method) -> Option<TypedTask> {
        let asked = self
            .asked
            .as_ref()
            .filter(|asked| method.uses_types() && asked.all.in_use.len() > 1)?;
        Some(match self.goal {
            Some(_) => TypedTask::OneType {
                link_type: asked.link_type,
                is_turned: asked.is_turned,
            },
            None => TypedTask::AllTypes,
        })
    }

    /// What tells a model that is trained here from those of the graph's other views. One model may serve them all.
    pub(super) fn view_key(&self, method: &Method) -> Option<(String, bool)> {
        let asked = self.asked.as_ref()?;
        let is_shared = matches!(self.typed_task(method), Some(TypedTask::AllTypes));
        (!is_shared).then(|| (asked.name().into(), asked.is_turned))
    }

    pub(super) fn type_scope(&self, method: &Method) -> Option<TypeScope> {
        let (task, asked) = (self.typed_task(method)?, self.asked.as_ref()?);
        let names = asked
            .all
            .in_use
            .iter()
            .map(|&own| asked.all.graph.types.name(own).into());
        Some(TypeScope {
            names: names.collect(),
            asked: matches!(task, TypedTask::OneType { .. }).then(|| asked.name().into()),
        })
    }
}
