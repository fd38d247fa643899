//! How the rows collected so far use their names, before those are nodes of one side or two.

use super::log::{Ends, Log};
use super::names::Names;

/// A name, and how many rows have it at each end.
pub(crate) struct Use<'a> {
    pub name: &'a str,
    pub as_source: u32,
    pub as_target: u32,
}

pub(crate) struct Census<'a> {
    names: &'a Names,
    log: &'a Log,
    /// By name: its rows as a source, and as a target.
    counts: Vec<[u32; 2]>,
    pub rows: usize,
    /// Rows with one name at both ends.
    pub loops: usize,
    /// Names that occur in some row, as a source, and as a target.
    pub nodes: usize,
    pub sources: usize,
    pub targets: usize,
}

impl<'a> Census<'a> {
    pub(super) fn new(names: &'a Names, log: &'a Log) -> Self {
        let mut counts = vec![[0; 2]; names.len()];
        let mut loops = 0;
        for &(source, target) in &log.ends {
            counts[source as usize][0] += 1;
            counts[target as usize][1] += 1;
            loops += usize::from(source == target);
        }
        Self {
            nodes: counts.iter().filter(|own| **own != [0, 0]).count(),
            sources: counts.iter().filter(|own| own[0] > 0).count(),
            targets: counts.iter().filter(|own| own[1] > 0).count(),
            rows: log.len(),
            names,
            log,
            counts,
            loops,
        }
    }

    /// Every name, in the order that [`Self::ends`] counts them.
    pub fn uses(&self) -> impl Iterator<Item = Use<'a>> {
        self.names
            .iter()
            .zip(&self.counts)
            .map(|(name, &[as_source, as_target])| Use {
                name,
                as_source,
                as_target,
            })
    }

    pub fn ends(&self) -> &[Ends] {
        &self.log.ends
    }

    /// Empty without weights.
    pub fn weights(&self) -> &[f64] {
        &self.log.weights
    }

    fn links(&self) -> Vec<Ends> {
        let mut links = self.log.ends.clone();
        links.sort_unstable();
        links.dedup();
        links
    }

    pub fn distinct_links(&self) -> usize {
        self.links().len()
    }

    /// Distinct links between two names that are also linked the other way.
    pub fn returned_links(&self) -> usize {
        let links = self.links();
        links
            .iter()
            .filter(|&&(x, y)| x != y && links.binary_search(&(y, x)).is_ok())
            .count()
    }
}
