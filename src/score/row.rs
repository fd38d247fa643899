//! One source's scores: a dense array that remembers which entries were written.

use crate::network::Node;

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
            (self.values, self.targets) = (vec![0.0; nodes], vec![0; nodes + 1]);
        } else if self.len > nodes / 16 {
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
        let (values, targets, mut len) = (&mut self.values[..], &mut self.targets[..], self.len);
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
        self.targets[..self.len]
            .iter()
            .for_each(|&y| self.values[y as usize] *= factor(y));
    }

    #[inline]
    pub fn get(&self, y: Node) -> f64 {
        self.values[y as usize]
    }

    /// The non-zero entries, in no particular order.
    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = (Node, f64)> + Clone {
        self.targets[..self.len]
            .iter()
            .map(|&y| (y, self.values[y as usize]))
    }
}
