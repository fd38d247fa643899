//! What is known of nodes apart from their links.

use super::{Labels, Node, Side};
use crate::sort::Arrange;
use serde::Serialize;
use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

/// What a column of node attributes holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum AttributeKind {
    Number,
    Category,
    /// Words or tags.
    Text,
    Vector,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Datum {
    #[default]
    Empty,
    Number(f64),
    /// A category or a text.
    Text(Box<str>),
    Vector(Box<[f32]>),
}

impl Datum {
    /// Whether its numbers are small enough to compute with.
    pub fn is_sound(&self) -> bool {
        /// Sums of squares of such values stay finite in single precision.
        const LARGEST: f32 = 1e15;
        match self {
            Self::Number(number) => number.is_finite(),
            Self::Vector(values) => {
                !values.is_empty() && values.iter().all(|value| value.abs() <= LARGEST)
            }
            _ => true,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Attribute {
    pub name: String,
    pub kind: AttributeKind,
    /// By row. Vectors all have one length.
    pub data: Vec<Datum>,
}

impl Attribute {
    /// The length of its vectors, if it has any.
    pub fn width(&self) -> Option<usize> {
        self.data.iter().find_map(|datum| match datum {
            Datum::Vector(values) => Some(values.len()),
            _ => None,
        })
    }
}

/// Without two sides, every node is on the source side.
pub(crate) type NodeKey = (Side, Box<str>);

/// A table with a row for each node of which something is known.
#[derive(Clone, Default)]
pub(crate) struct Attributes {
    /// By row, ascending.
    keys: Vec<NodeKey>,
    columns: Vec<Attribute>,
    /// The table in the form that scoring uses. It does not depend on any link.
    encoded: OnceCell<Rc<dyn Any>>,
}

impl Attributes {
    /// `keys` must ascend, and each column have a datum for each.
    pub fn new(keys: Vec<NodeKey>, columns: Vec<Attribute>) -> Self {
        let mut table = Self {
            keys,
            columns,
            encoded: OnceCell::new(),
        };
        table.retain(|_| true);
        table
    }

    pub fn keys(&self) -> &[NodeKey] {
        &self.keys
    }

    pub fn columns(&self) -> &[Attribute] {
        &self.columns
    }

    pub fn column(&self, name: &str) -> Option<&Attribute> {
        self.columns.iter().find(|column| column.name == name)
    }

    pub fn row(&self, name: &str, side: Side) -> Option<usize> {
        self.keys
            .binary_search_by(|key| (key.0, &*key.1).cmp(&(side, name)))
            .ok()
    }

    /// In a table of display names: a node's own, if it has one.
    pub fn display_name(&self, labels: &Labels, x: Node) -> Option<&str> {
        match &self.columns.first()?.data[self.row(labels.name(x), labels.side(x))?] {
            Datum::Text(text) => Some(text),
            _ => None,
        }
    }

    /// What `encode` makes of the table, which is kept until the table changes.
    pub fn encoded<T: 'static, E>(
        &self,
        encode: impl FnOnce(&Self) -> Result<T, E>,
    ) -> Result<Rc<T>, E> {
        if let Some(known) = self
            .encoded
            .get()
            .and_then(|known| known.clone().downcast().ok())
        {
            return Ok(known);
        }
        let made = Rc::new(encode(self)?);
        _ = self.encoded.set(made.clone());
        Ok(made)
    }

    /// Keeps the rows for which `keep` holds. Rows and columns with nothing in them go too.
    pub(super) fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        fn keep_marked<T>(items: &mut Vec<T>, marks: &[bool]) {
            let mut marks = marks.iter();
            items.retain(|_| marks.next() == Some(&true));
        }
        let is_filled = |row: usize| {
            self.columns
                .iter()
                .any(|column| column.data[row] != Datum::Empty)
        };
        let marks: Vec<bool> = (0..self.keys.len())
            .map(|row| keep(row) && is_filled(row))
            .collect();
        keep_marked(&mut self.keys, &marks);
        for column in &mut self.columns {
            keep_marked(&mut column.data, &marks);
        }
        self.columns
            .retain(|column| column.data.iter().any(|datum| *datum != Datum::Empty));
        self.encoded.take();
    }

    /// Takes in a newer table. Its empty cells change nothing. A column that changes its kind must be
    /// given anew in full.
    pub(super) fn update(&mut self, newer: Self) {
        let older = std::mem::take(self);
        self.keys = older.keys.iter().chain(&newer.keys).cloned().collect();
        self.keys.arrange_by(Ord::cmp);
        self.keys.dedup();
        for table in [older, newer] {
            let rows: Vec<usize> = table
                .keys
                .iter()
                .filter_map(|key| self.row(&key.1, key.0))
                .collect();
            for Attribute { name, kind, data } in table.columns {
                let known = self.columns.iter().position(|own| own.name == name);
                let place = known.unwrap_or(self.columns.len());
                if known.is_none() {
                    let data = vec![Datum::Empty; self.keys.len()];
                    self.columns.push(Attribute { name, kind, data });
                }
                self.columns[place].kind = kind;
                for (&row, datum) in rows.iter().zip(data) {
                    if datum != Datum::Empty {
                        self.columns[place].data[row] = datum;
                    }
                }
            }
        }
    }
}

/// A table of attributes, as the nodes of one graph see it.
#[derive(Clone)]
pub(crate) struct Described {
    pub table: Rc<Attributes>,
    /// By node.
    rows: Rc<[Option<u32>]>,
}

impl Described {
    /// Every key of the table must be among the labels.
    pub(super) fn new(table: Rc<Attributes>, labels: &Labels) -> Self {
        let mut keys = (0..).zip(&table.keys).peekable();
        let mut rows = Vec::new();
        for x in 0..labels.ids().len() as Node {
            let own = keys.next_if(|(_, key)| key.0 == labels.side(x) && *key.1 == *labels.name(x));
            rows.push(own.map(|(row, _)| row));
        }
        Self {
            rows: rows.into(),
            table,
        }
    }

    /// For a graph that has only these of the nodes.
    pub(super) fn narrowed(&self, nodes: &[Node]) -> Self {
        Self {
            table: self.table.clone(),
            rows: nodes.iter().map(|&x| self.rows[x as usize]).collect(),
        }
    }

    #[inline]
    pub fn row(&self, x: Node) -> Option<usize> {
        self.rows[x as usize].map(|row| row as usize)
    }

    pub fn datum(&self, column: usize, x: Node) -> &Datum {
        self.row(x)
            .map_or(&Datum::Empty, |row| &self.table.columns[column].data[row])
    }
}

#[test]
fn an_update_keeps_what_it_does_not_mention() {
    let table = |names: [&str; 2], data: [Datum; 2]| {
        let column = Attribute {
            name: "age".into(),
            kind: AttributeKind::Number,
            data: data.into(),
        };
        Attributes::new(
            names.map(|name| (Side::Source, name.into())).into(),
            vec![column],
        )
    };
    let mut ages = table(["b", "c"], [Datum::Number(2.0), Datum::Number(3.0)]);
    ages.update(table(["a", "c"], [Datum::Number(1.0), Datum::Empty]));
    assert_eq!(ages.columns[0].data, [1.0, 2.0, 3.0].map(Datum::Number));
}
