//! One source's scores: a dense array that remembers which entries were written.

use crate::network::Node;

/// With more than one entry in this many written, it is quicker to clear them all.
const DENSE: usize = 16;

#[derive(Default)]
pub(crate) struct Row {
    values: Vec<f64>,
    /// `targets[..len]` lists the entries that are not zero. One spare slot lets `add` write first
    /// and count after, without a branch.
    targets: Vec<Node>,
    len: usize,
}

impl Row {
    /// Empties the row, in time proportional to what it held.
    pub fn reset(&mut self, nodes: usize) {
        if self.values.len() != nodes {
            self.values = vec![0.0; nodes];
            self.targets = vec![0; nodes + 1];
        } else if self.len > nodes / DENSE {
            self.values.fill(0.0);
        } else {
            for &y in &self.targets[..self.len] {
                self.values[y as usize] = 0.0;
            }
        }
        self.len = 0;
    }

    /// Adds amounts, none of them negative.
    #[inline(always)]
    pub fn add(&mut self, amounts: impl Iterator<Item = (Node, f64)>) {
        // Locals stay in registers, where fields would be read again after each write.
        let values = &mut self.values[..];
        let targets = &mut self.targets[..];
        let mut len = self.len;
        for (y, amount) in amounts {
            let value = &mut values[y as usize];
            targets[len] = y;
            len += usize::from((*value == 0.0) & (amount > 0.0));
            *value += amount;
        }
        self.len = len;
    }

    /// Multiplies each entry by a positive factor.
    #[inline]
    pub fn scale(&mut self, factor: impl Fn(Node) -> f64) {
        for &y in &self.targets[..self.len] {
            self.values[y as usize] *= factor(y);
        }
    }

    #[inline]
    pub fn get(&self, y: Node) -> f64 {
        self.values[y as usize]
    }

    /// How many entries are not zero.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The non-zero entries, in no particular order.
    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = (Node, f64)> + Clone {
        self.targets[..self.len]
            .iter()
            .map(|&y| (y, self.values[y as usize]))
    }
}

#[test]
fn a_target_is_listed_once_and_only_if_it_scores() {
    let mut row = Row::default();
    row.reset(64);
    row.add([(3, 1.0), (5, 0.0), (3, 2.0)].into_iter());
    assert_eq!(row.entries().collect::<Vec<_>>(), [(3, 3.0)]);
    row.reset(64);
    assert_eq!(row.get(3), 0.0);
    assert_eq!(row.entries().count(), 0);
}
