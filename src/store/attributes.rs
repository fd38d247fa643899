//! Node attributes as a saved network holds them.

use crate::network::{Attribute, AttributeKind, Attributes, Datum, Labels, NodeKey};
use serde::{Deserialize, Serialize};

/// One value for each row, or none.
#[derive(Serialize, Deserialize)]
enum SavedColumn {
    Number(Vec<Option<f64>>),
    Category(Vec<Option<String>>),
    Text(Vec<Option<String>>),
    Vector(Vec<Option<Vec<f32>>>),
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SavedAttributes {
    /// The node of each row, by position, ascending.
    nodes: Vec<u32>,
    columns: Vec<(String, SavedColumn)>,
}

impl SavedColumn {
    fn of(column: &Attribute) -> Self {
        let data = column.data.iter();
        let text = |datum: &Datum| match datum {
            Datum::Text(text) => Some(text.to_string()),
            _ => None,
        };
        let number = |datum: &Datum| match datum {
            Datum::Number(number) => Some(*number),
            _ => None,
        };
        let vector = |datum: &Datum| match datum {
            Datum::Vector(values) => Some(values.to_vec()),
            _ => None,
        };
        match column.kind {
            AttributeKind::Number => Self::Number(data.map(number).collect()),
            AttributeKind::Category => Self::Category(data.map(text).collect()),
            AttributeKind::Text => Self::Text(data.map(text).collect()),
            AttributeKind::Vector => Self::Vector(data.map(vector).collect()),
        }
    }

    fn restore(self, name: String) -> Attribute {
        fn data<T>(values: Vec<Option<T>>, datum: fn(T) -> Datum) -> Vec<Datum> {
            values
                .into_iter()
                .map(|value| value.map(datum).unwrap_or_default())
                .collect()
        }
        let text = |text: String| Datum::Text(text.into());
        let (kind, data) = match self {
            Self::Number(values) => (AttributeKind::Number, data(values, Datum::Number)),
            Self::Category(values) => (AttributeKind::Category, data(values, text)),
            Self::Text(values) => (AttributeKind::Text, data(values, text)),
            Self::Vector(values) => (
                AttributeKind::Vector,
                data(values, |values| Datum::Vector(values.into())),
            ),
        };
        Attribute { name, kind, data }
    }
}

impl SavedAttributes {
    pub fn of(table: &Attributes, labels: &Labels) -> Self {
        Self {
            nodes: table
                .keys()
                .iter()
                .filter_map(|(side, name)| labels.get(name, *side))
                .collect(),
            columns: table
                .columns()
                .iter()
                .map(|column| (column.name.clone(), SavedColumn::of(column)))
                .collect(),
        }
    }

    /// `None` if they do not fit the nodes, or each other.
    pub fn restore(self, labels: &Labels) -> Option<Attributes> {
        let is_node = |&x: &u32| (x as usize) < labels.ids().len();
        if !self.nodes.is_sorted_by(|a, b| a < b)
            || !self.nodes.iter().all(is_node)
            || self.columns.len() > crate::limits::ATTRIBUTES
        {
            return None;
        }
        let mut columns: Vec<Attribute> = Vec::new();
        for (name, saved) in self.columns {
            let column = saved.restore(name);
            let width = column.width();
            let fits = |datum: &Datum| {
                datum.is_sound() && !matches!(datum, Datum::Vector(own) if Some(own.len()) != width)
            };
            if column.data.len() != self.nodes.len()
                || !column.data.iter().all(fits)
                || columns.iter().any(|other| other.name == column.name)
            {
                return None;
            }
            columns.push(column);
        }
        let keys: Vec<NodeKey> = self
            .nodes
            .iter()
            .map(|&x| (labels.side(x), labels.name(x).into()))
            .collect();
        Some(Attributes::new(keys, columns))
    }
}
