//! What version 2 of saved networks adds to version 1: what the rows meant.

use crate::network::{ColumnRoles, Shape};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct SavedColumns {
    source: String,
    target: String,
    time: Option<String>,
    weight: Option<String>,
    unused: Vec<String>,
    tuple_width: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedMeaning {
    has_weights: bool,
    columns: Option<SavedColumns>,
}

impl SavedMeaning {
    pub fn of(shape: &Shape) -> Self {
        let columns = shape.columns.clone().map(|roles| SavedColumns {
            source: roles.source,
            target: roles.target,
            time: roles.time,
            weight: roles.weight,
            unused: roles.unused,
            tuple_width: roles.tuple_width.map(|width| width as u32),
        });
        Self {
            has_weights: shape.has_weights,
            columns,
        }
    }

    pub fn of_version_1(has_weights: bool) -> Self {
        Self {
            has_weights,
            columns: None,
        }
    }

    /// A shape without direction or sides, which version 1 holds.
    pub fn restore(self) -> Shape {
        let columns = self.columns.map(|saved| ColumnRoles {
            source: saved.source,
            target: saved.target,
            time: saved.time,
            weight: saved.weight,
            unused: saved.unused,
            tuple_width: saved.tuple_width.map(|width| width as usize),
        });
        Shape {
            has_weights: self.has_weights,
            columns,
            ..Shape::default()
        }
    }
}
