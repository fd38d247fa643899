//! Keeps results for later calls, and makes sure beforehand that a large job will fit. Running out
//! of memory would end the WebAssembly instance, and every network in it.
//!
//! What is kept is not estimated: the allocator counts the bytes in use.

#[cfg(target_arch = "wasm32")]
mod growth;

use crate::error::Result;
use crate::limits;
use indexmap::IndexMap;
use std::any::Any;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

const MOST_ENTRIES: usize = 96;
/// Cached values are dropped while they and a new job would take more than this many bytes.
const COMFORTABLE: f64 = 1.5e9;
/// WebAssembly has 4.29e9 bytes. The rest is left for gaps between allocations.
const USABLE: f64 = 3.7e9;

/// Least recently used first.
type Entries = RefCell<IndexMap<String, Rc<dyn Any>, foldhash::fast::FixedState>>;

thread_local! {
    /// All networks share one memory, so any of them may need what the others have cached.
    static CACHES: RefCell<Vec<Weak<Entries>>> = RefCell::default();
}

#[cfg(target_arch = "wasm32")]
pub(crate) fn bytes_in_use() -> f64 {
    #[global_allocator]
    static ALLOCATOR: cap::Cap<growth::InLargeSteps> =
        cap::Cap::new(growth::InLargeSteps, usize::MAX);
    ALLOCATOR.allocated() as f64
}

/// A native program chooses its own allocator, and has no 4 GiB ceiling.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn bytes_in_use() -> f64 {
    0.0
}

/// Makes room for a job of about `bytes`, dropping cached values if need be, or refuses it.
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
    let is_tight = || bytes_in_use() + bytes > COMFORTABLE;
    if is_tight() {
        let caches: Vec<Rc<Entries>> =
            CACHES.with_borrow(|all| all.iter().filter_map(Weak::upgrade).collect());
        for cache in caches {
            while is_tight() && cache.borrow_mut().shift_remove_index(0).is_some() {}
        }
    }
    if bytes_in_use() + bytes > USABLE {
        fail!(
            LimitExceeded,
            "This job needs about {gigabytes:.1} GB of memory, and less is left. Dispose of other networks, \
             or run fewer methods at a time."
        );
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
        let kept = self.0.borrow_mut().shift_remove(&key);
        let value = match kept.and_then(|value| value.downcast().ok()) {
            Some(value) => value,
            None => {
                make_room(bytes)?;
                make()?
            }
        };
        let mut entries = self.0.borrow_mut();
        if entries.len() >= MOST_ENTRIES {
            entries.shift_remove_index(0);
        }
        entries.insert(key, value.clone());
        Ok(value)
    }
}

#[test]
fn a_cache_drops_its_least_recently_used_value() {
    let cache = Cache::new();
    let get = |key: usize, value: u8| {
        *cache
            .get(key.to_string(), 0.0, || Ok(Rc::new(value)))
            .unwrap()
    };
    for key in 0..MOST_ENTRIES {
        get(key, 1);
    }
    assert_eq!(
        [get(0, 2), get(MOST_ENTRIES, 2), get(0, 2), get(1, 2)],
        [1, 2, 1, 2]
    );
    let refused = cache.get::<u8>("large".into(), 2.0 * limits::MEMORY, || unreachable!());
    assert_eq!(refused.unwrap_err().code, crate::ErrorCode::LimitExceeded);
}
