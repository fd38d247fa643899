//! What version 2 of saved networks adds to version 1: what the rows meant.

use crate::network::{ColumnRoles, LinkType, Log, RatingScale, Shape, check_type_count};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct SavedColumns {
    source: String,
    target: String,
    time: Option<String>,
    weight: Option<String>,
    link_type: Option<String>,
    unused: Vec<String>,
    tuple_width: Option<u32>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SavedMeaning {
    has_weights: bool,
    columns: Option<SavedColumns>,
    type_names: Vec<String>,
    /// One for each event, as its place in `type_names`, or none.
    types: Vec<LinkType>,
    goal: Option<String>,
    /// From which rating a pair is liked, below which it is disliked, and the scale's middle.
    ratings: Option<(f64, f64, f64)>,
}

impl SavedMeaning {
    /// The log must be in the order in which its events are saved.
    pub fn of(shape: &Shape, log: &Log) -> Self {
        let columns = shape.columns.clone().map(|roles| SavedColumns {
            source: roles.source,
            target: roles.target,
            time: roles.time,
            weight: roles.weight,
            link_type: roles.link_type,
            unused: roles.unused,
            tuple_width: roles.tuple_width.map(|width| width as u32),
        });
        let mut types: Vec<LinkType> = (0..log.len())
            .filter_map(|position| log.event(position).link_type)
            .collect();
        // A type whose last link has gone is left out, so that equal networks give equal bytes.
        let mut is_used = vec![false; log.type_names.len()];
        for &link_type in &types {
            is_used[usize::from(link_type)] = true;
        }
        let mut type_names = Vec::new();
        let mut places = Vec::new();
        for (name, is_used) in log.type_names.iter().zip(is_used) {
            places.push(type_names.len() as LinkType);
            type_names.extend(is_used.then(|| name.to_owned()));
        }
        for link_type in &mut types {
            *link_type = places[usize::from(*link_type)];
        }
        Self {
            has_weights: shape.has_weights,
            columns,
            type_names,
            types,
            goal: shape.goal.clone(),
            ratings: shape
                .ratings
                .map(|scale| (scale.liked_from, scale.disliked_below, scale.middle)),
        }
    }

    pub fn of_version_1(has_weights: bool) -> Self {
        Self {
            has_weights,
            ..Self::default()
        }
    }

    /// Gives the log its types, and returns a shape without direction or sides, which version 1 holds.
    /// `None` if the types do not fit the log.
    pub fn restore(self, log: &mut Log) -> Option<Shape> {
        let ratings = self
            .ratings
            .map(|(liked_from, disliked_below, middle)| RatingScale {
                liked_from,
                disliked_below,
                middle,
            });
        let shape = Shape {
            has_weights: self.has_weights,
            goal: self.goal,
            ratings,
            ..Shape::default()
        };
        let mut names: Vec<&str> = self.type_names.iter().map(String::as_str).collect();
        let are_known = self
            .types
            .iter()
            .all(|&place| usize::from(place) < names.len());
        names.extend(shape.implied_types());
        let count = if names.is_empty() { 0 } else { log.len() };
        let is_scale = |scale: RatingScale| scale.middle.abs() <= crate::limits::NUMBER;
        if !are_known
            || self.types.len() != count
            || check_type_count(self.type_names.len()).is_err()
            || !ratings.is_none_or(is_scale)
        {
            return None;
        }
        log.set_types(self.types, &names);
        let columns = self.columns.map(|saved| ColumnRoles {
            source: saved.source,
            target: saved.target,
            time: saved.time,
            weight: saved.weight,
            link_type: saved.link_type,
            unused: saved.unused,
            tuple_width: saved.tuple_width.map(|width| width as usize),
        });
        Some(Shape { columns, ..shape })
    }
}
