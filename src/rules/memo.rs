//! Lists that are worked out on demand and kept, within a bound on memory.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// All lists are dropped once they hold this many items together.
const MOST_ITEMS: usize = 8_000_000;
/// A list's own upkeep, counted in items.
const OVERHEAD: usize = 8;

pub(super) struct Memo<T> {
    lists: RefCell<foldhash::HashMap<u64, Rc<[T]>>>,
    items: Cell<usize>,
}

impl<T> Memo<T> {
    pub fn new() -> Self {
        Self {
            lists: RefCell::default(),
            items: Cell::new(0),
        }
    }

    pub fn get(&self, key: u64, make: impl FnOnce() -> Vec<T>) -> Rc<[T]> {
        if let Some(known) = self.lists.borrow().get(&key) {
            return known.clone();
        }
        let list: Rc<[T]> = make().into();
        let mut lists = self.lists.borrow_mut();
        if self.items.get() > MOST_ITEMS {
            lists.clear();
            self.items.set(0);
        }
        self.items.set(self.items.get() + list.len() + OVERHEAD);
        lists.insert(key, list.clone());
        list
    }
}
