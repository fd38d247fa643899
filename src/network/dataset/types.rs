//! A dataset's types of link, and how many links each has.

use super::Dataset;
use crate::error::Result;
use crate::network::links::Contact;
use crate::network::{LinkType, TypeNames, check_type_count, unknown_type};

impl Dataset {
    /// Empty without types.
    pub fn types(&self) -> &TypeNames {
        &self.log.type_names
    }

    /// By type.
    pub fn type_counts(&self) -> &[usize] {
        &self.type_counts
    }

    /// The types that have links.
    pub fn types_in_use(&self) -> Vec<LinkType> {
        let all = 0..self.type_counts.len() as LinkType;
        all.filter(|&link_type| self.type_counts[usize::from(link_type)] > 0)
            .collect()
    }

    pub fn goal(&self) -> Option<LinkType> {
        self.types().get(self.shape.goal.as_ref()?)
    }

    /// A type that has links or is the goal. Any verdict can be asked about.
    pub fn find_type(&self, name: &str) -> Result<LinkType> {
        if self.types().is_empty() {
            fail!(
                InvalidOption,
                "The network has no types of link. Leave out type, or read it with columns: {{ source, target, type }}."
            );
        }
        let mut known = self.types_in_use();
        known.extend(self.goal().filter(|goal| !known.contains(goal)));
        match self.types().get(name) {
            Some(link_type) if known.contains(&link_type) || self.types().are_verdicts() => {
                Ok(link_type)
            }
            _ => {
                let names: Vec<&str> = known
                    .iter()
                    .map(|&other| self.types().name(other))
                    .collect();
                Err(unknown_type(name, &names))
            }
        }
    }

    /// Makes room for the types of links that are about to be added.
    pub fn list_types(&mut self, names: &[&str]) -> Result<()> {
        let mut new = names.to_vec();
        new.retain(|name| self.types().get(name).is_none());
        if new.is_empty() {
            return Ok(());
        }
        check_type_count(self.types().len() + new.len())?;
        self.log.list_types(&new);
        self.pending.is_drastic = true;
        self.pending.count += 1;
        self.settle();
        self.type_counts = self.graph.type_counts();
        Ok(())
    }

    /// Counts a link's types in (1) or out (−1), given all its events.
    pub(super) fn count_types(&mut self, contacts: &[Contact], change: isize) {
        if self.types().is_empty() {
            return;
        }
        let mut types = Vec::new();
        self.types()
            .of_link(&mut contacts.iter().copied(), &mut types);
        for link_type in types {
            let count = &mut self.type_counts[usize::from(link_type)];
            *count = count.wrapping_add_signed(change);
        }
    }
}
