//! Keeps results for later calls, and makes sure beforehand that a large job will fit. Running out
//! of memory would end the WebAssembly instance, and every network in it.

use crate::error::Result;
use crate::limits;
use indexmap::IndexMap;
use std::any::Any;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

const CHUNK: usize = 32 << 20;
const MOST_ENTRIES: usize = 96;
/// A cache holds about this many bytes besides its newest entry.
const BUDGET: f64 = 5e8;

/// Values with their estimated bytes, least recently used first.
type Entries = RefCell<IndexMap<String, (Rc<dyn Any>, f64), foldhash::fast::FixedState>>;

thread_local! {
    /// All networks share one memory, so any of them may need what the others have cached.
    static CACHES: RefCell<Vec<Weak<Entries>>> = RefCell::default();
}

/// Whether `bytes` could be allocated now. They are not written, so asking costs no real memory.
fn fits(bytes: f64) -> bool {
    let reserve = |_| {
        let mut chunk = Vec::<u8>::new();
        chunk.try_reserve_exact(CHUNK).ok().map(|()| chunk)
    };
    let chunks: Option<Vec<Vec<u8>>> = (0..(bytes / CHUNK as f64) as usize).map(reserve).collect();
    std::hint::black_box(chunks).is_some()
}

/// Makes room for a job of about `bytes`, emptying the caches if need be, or refuses it.
pub(crate) fn make_room(bytes: f64) -> Result<()> {
    let gigabytes = bytes / 1e9;
    if bytes > limits::MEMORY {
        fail!(
            LimitExceeded,
            "This method would need about {gigabytes:.1} GB on a network of this size, and the limit is {} GB. \
             Choose a local index such as \"ra\", or use a part of the network.",
            limits::MEMORY / 1e9
        );
    }
    if !fits(bytes) {
        let caches: Vec<Rc<Entries>> =
            CACHES.with_borrow(|all| all.iter().filter_map(Weak::upgrade).collect());
        caches.iter().for_each(|cache| drop(cache.take()));
        if !fits(bytes) {
            fail!(
                LimitExceeded,
                "This job needs about {gigabytes:.1} GB of memory, and less is left. Dispose of other networks, \
                 or run fewer methods at a time."
            );
        }
    }
    Ok(())
}

pub(crate) struct Cache(Rc<Entries>);

impl Cache {
    pub fn new() -> Self {
        let entries = Rc::default();
        CACHES.with_borrow_mut(|all| {
            all.retain(|cache| cache.strong_count() > 0);
            all.push(Rc::downgrade(&entries));
        });
        Self(entries)
    }

    /// The value kept under `key`, made now in about `bytes` if there is none. A key names one type only.
    pub fn get<T: 'static>(
        &self,
        key: String,
        bytes: f64,
        make: impl FnOnce() -> Result<Rc<T>>,
    ) -> Result<Rc<T>> {
        let value = match self.take(&key, bytes)?.and_then(|value| value.downcast().ok()) {
            Some(value) => value,
            None => make()?,
        };
        self.0.borrow_mut().insert(key, (value.clone(), bytes));
        Ok(value)
    }

    /// Takes a value out or, if there is none, makes room for it.
    fn take(&self, key: &str, bytes: f64) -> Result<Option<Rc<dyn Any>>> {
        let mut entries = self.0.borrow_mut();
        if let Some((value, _)) = entries.shift_remove(key) {
            return Ok(Some(value));
        }
        while entries.len() >= MOST_ENTRIES || entries.values().map(|entry| entry.1).sum::<f64>() > BUDGET {
            entries.shift_remove_index(0);
        }
        drop(entries);
        make_room(bytes).map(|()| None)
    }
}

#[test]
fn a_cache_keeps_what_its_budget_allows() {
    let cache = Cache::new();
    let get = |key: &str, value: u8| *cache.get(key.into(), 0.4 * BUDGET, || Ok(Rc::new(value))).unwrap();
    assert_eq!([get("a", 1), get("b", 2), get("c", 3), get("a", 0)], [1, 2, 3, 1]);
    assert_eq!([get("d", 4), get("a", 0), get("b", 0)], [4, 1, 0]);
    let refused = cache.get::<u8>("e".into(), 2.0 * limits::MEMORY, || unreachable!());
    assert_eq!(refused.unwrap_err().code, crate::ErrorCode::LimitExceeded);
}
