//! A network's parts as they come from outside, checked before they are trusted.

use super::nodes::Nodes;
use super::{Clock, Dataset, Log, Shape, check_event_count, check_node_count};
use crate::error::Result;

pub(crate) struct Parts {
    /// In order within each side. An event's ends are places in this list.
    pub names: Vec<Box<str>>,
    /// How many names the source side has, if there are two sides.
    pub sources: Option<usize>,
    pub declared: Vec<bool>,
    pub log: Log,
    pub shape: Shape,
    pub clock: Clock,
}

impl Parts {
    fn are_sound(&self) -> bool {
        let count = self.names.len();
        let Some((sources, targets)) = self.names.split_at_checked(self.sources.unwrap_or(count))
        else {
            return false;
        };
        let are_in_order = |names: &[Box<str>]| names.is_sorted_by(|a, b| a < b);
        if !are_in_order(sources)
            || !are_in_order(targets)
            || self.declared.len() != count
            || self.shape.directed && self.sources.is_some()
        {
            return false;
        }
        let mut is_present = self.declared.clone();
        for &(x, y) in &self.log.ends {
            let (x, y) = (x as usize, y as usize);
            let is_oriented = match self.sources {
                Some(boundary) => x < boundary && boundary <= y,
                None => x < y || self.shape.directed && x != y,
            };
            if !is_oriented || x.max(y) >= count {
                return false;
            }
            is_present[x] = true;
            is_present[y] = true;
        }
        !is_present.contains(&false)
    }

    /// `None` if the parts do not make a network.
    pub fn assemble(self) -> Result<Option<Dataset>> {
        check_node_count(self.names.len())?;
        check_event_count(self.log.len())?;
        let are_sound = self.are_sound();
        Ok(are_sound.then(|| {
            Dataset::new(
                Nodes::new(self.names, self.sources, self.declared),
                self.log,
                self.shape,
                self.clock,
            )
        }))
    }
}
