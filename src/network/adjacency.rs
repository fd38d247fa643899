//! Lists of lists in two flat arrays (compressed sparse rows).

use super::{Node, Pair};
use std::ops::{Index, Range};

#[derive(Clone)]
pub(crate) struct Rows<T> {
    /// Row `i` is `items[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    items: Vec<T>,
}

/// Each node's neighbours, ascending.
pub(crate) type Adjacency = Rows<Node>;

impl<T: Copy + Default> Rows<T> {
    /// Groups `(row, item)` entries by row, keeping their order. Linear time.
    pub fn group(rows: usize, entries: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0u32; rows + 2];
        // `for_each` runs a chain as two plain loops, where `for` would test which half it is in.
        entries
            .clone()
            .for_each(|(row, _)| starts[row as usize + 2] += 1);
        for row in 2..starts.len() {
            starts[row] += starts[row - 1];
        }
        let mut items = vec![T::default(); starts[rows + 1] as usize];
        entries.for_each(|(row, item)| {
            let next = &mut starts[row as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    /// Keeps the items for which `stays(row, item)` holds. An item that is alone in its row stays unasked.
    #[inline]
    pub fn thin(&mut self, mut stays: impl FnMut(u32, T) -> bool) {
        let mut start = 0;
        let mut kept = 0;
        for (row, end) in (0..).zip(&mut self.starts[1..]) {
            for at in start..*end as usize {
                let item = self.items[at];
                self.items[kept] = item;
                kept += usize::from(*end as usize - start == 1 || stays(row, item));
            }
            start = std::mem::replace(end, kept as u32) as usize;
        }
        self.items.truncate(kept);
    }
}

impl<T> Rows<T> {
    /// `starts` ends with the number of items.
    pub(super) fn of_parts(starts: Vec<u32>, items: Vec<T>) -> Self {
        Self { starts, items }
    }
    pub fn with_capacity(rows: usize, items: usize) -> Self {
        let mut starts = Vec::with_capacity(rows + 1);
        starts.push(0);
        Self {
            starts,
            items: Vec::with_capacity(items),
        }
    }

    #[inline]
    pub fn push_row(&mut self, items: impl Iterator<Item = T>) {
        for item in items {
            self.items.push(item);
        }
        self.starts.push(self.items.len() as u32);
    }

    pub fn from_lists(lists: impl Iterator<Item = impl Iterator<Item = T>>) -> Self {
        let mut rows = Self::with_capacity(0, 0);
        for list in lists {
            rows.push_row(list);
        }
        rows
    }

    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where a row lies in [`Self::items`], or in any array laid out like it.
    #[inline]
    pub fn span(&self, row: u32) -> Range<usize> {
        self.starts[row as usize] as usize..self.starts[row as usize + 1] as usize
    }

    #[inline(always)]
    pub fn size(&self, row: u32) -> usize {
        (self.starts[row as usize + 1] - self.starts[row as usize]) as usize
    }

    /// Of every row.
    #[inline]
    pub fn sizes(&self) -> impl Iterator<Item = u32> {
        let ends = &self.starts[1..];
        ends.iter()
            .zip(&self.starts)
            .map(|(end, start)| end - start)
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn into_items(self) -> Vec<T> {
        self.items
    }
}

impl<T> Index<u32> for Rows<T> {
    type Output = [T];

    #[inline]
    fn index(&self, row: u32) -> &[T] {
        &self.items[self.span(row)]
    }
}

impl Adjacency {
    /// For each end of each of some sorted pairs, `item(place of the pair, other end)`. A node
    /// meets its neighbours in order, so each row is in their order.
    #[inline(always)]
    pub(super) fn lay_out(
        starts: &[u32],
        pairs: &[Pair],
        item: impl Fn(u32, Node) -> u32,
    ) -> Vec<u32> {
        let mut items = vec![0; 2 * pairs.len()];
        let mut next = starts.to_vec();
        for (place, &(x, y)) in (0..).zip(pairs) {
            items[next[x as usize] as usize] = item(place, y);
            items[next[y as usize] as usize] = item(place, x);
            next[x as usize] += 1;
            next[y as usize] += 1;
        }
        items
    }

    /// Each node's neighbours in sorted pairs that have their smaller node first.
    #[inline(never)]
    pub(super) fn of_undirected(nodes: usize, pairs: &[Pair]) -> Self {
        let mut starts = vec![0u32; nodes + 1];
        for &(x, y) in pairs {
            starts[x as usize] += 1;
            starts[y as usize] += 1;
        }
        let mut passed = 0;
        for start in &mut starts {
            passed += std::mem::replace(start, passed);
        }
        let items = Self::lay_out(&starts, pairs, |_, other| other);
        Self { starts, items }
    }

    pub(super) fn starts(&self) -> &[u32] {
        &self.starts
    }

    /// Each row merged with the same row of `other`.
    pub(super) fn union(&self, other: &Self) -> Self {
        let mut union = Self {
            starts: vec![0],
            items: Vec::with_capacity(self.items.len()),
        };
        for row in 0..self.rows() as u32 {
            let (a, b) = (&self[row], &other[row]);
            let (mut i, mut j) = (0, 0);
            while let (Some(left), Some(right)) = (a.get(i), b.get(j)) {
                union.items.push(*left.min(right));
                i += usize::from(left <= right);
                j += usize::from(right <= left);
            }
            union.items.extend(&a[i..]);
            union.items.extend(&b[j..]);
            union.starts.push(union.items.len() as u32);
        }
        union
    }

    /// Puts `item` into a row or takes it out, moving the rest along.
    pub(super) fn set(&mut self, row: u32, item: Node, present: bool) {
        let start = self.span(row).start;
        let growth = match self[row].binary_search(&item) {
            Err(place) if present => {
                self.items.insert(start + place, item);
                1
            }
            Ok(place) if !present => {
                self.items.remove(start + place);
                -1
            }
            _ => return,
        };
        for start in &mut self.starts[row as usize + 1..] {
            *start = start.wrapping_add_signed(growth);
        }
    }

    /// Drops the empty rows `gone`, inserts empty rows for those that `arrived`, and gives each
    /// item its new number. Both lists ascend.
    pub(super) fn renumber(&mut self, numbers: &[Node], gone: &[Node], arrived: &[Node]) {
        for item in &mut self.items {
            *item = numbers[*item as usize];
        }
        for &row in gone.iter().rev() {
            self.starts.remove(row as usize);
        }
        for &row in arrived {
            self.starts.insert(row as usize, self.starts[row as usize]);
        }
    }

    /// Calls `visit(i, j)` for each `a[i] == b[j]` of two ascending lists.
    #[inline]
    pub fn intersect(a: &[u32], b: &[u32], mut visit: impl FnMut(usize, usize)) {
        // Against a hub, looking each entry up beats walking the whole of its list.
        const LOPSIDED: usize = 12;
        if a.len() * LOPSIDED < b.len() {
            for (i, item) in a.iter().enumerate() {
                if let Ok(j) = b.binary_search(item) {
                    visit(i, j);
                }
            }
        } else if b.len() * LOPSIDED < a.len() {
            for (j, item) in b.iter().enumerate() {
                if let Ok(i) = a.binary_search(item) {
                    visit(i, j);
                }
            }
        } else {
            let (mut i, mut j) = (0, 0);
            while i < a.len() && j < b.len() {
                let (left, right) = (a[i], b[j]);
                if left == right {
                    visit(i, j);
                }
                i += usize::from(left <= right);
                j += usize::from(right <= left);
            }
        }
    }

    /// Brings some rows into the processor's cache, if all of them together cannot be there. These loads
    /// overlap, where going through the rows in turn would wait for each.
    #[inline(never)]
    pub fn fetch(&self, rows: &[u32]) {
        const CACHED_ITEMS: usize = 1 << 20;
        if self.items.len() <= CACHED_ITEMS {
            return;
        }
        let item = |place: usize| self.items.get(place).copied().unwrap_or(0);
        let mut any = 0;
        for &row in rows {
            let Range { start, end } = self.span(row);
            any ^= item(start) ^ item(start.midpoint(end)) ^ item(end);
        }
        std::hint::black_box(any);
    }

    /// The part of [`Self::span`] whose entries are `from` or more.
    #[inline]
    pub fn span_from(&self, row: u32, from: Node) -> Range<usize> {
        let span = self.span(row);
        if from == 0 {
            return span;
        }
        span.start + self.items[span.clone()].partition_point(|&item| item < from)..span.end
    }
}
