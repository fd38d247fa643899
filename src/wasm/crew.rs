//! A worker's side of a call that the pool shares out.

use crate::{Crew, Progress};
use js_sys::Function;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

thread_local! {
    /// The crew of the call that is running.
    static SEATED: RefCell<Option<Rc<Crew>>> = RefCell::default();
}

pub(super) fn with_seated(progress: Progress) -> Progress {
    match SEATED.with_borrow(Clone::clone) {
        Some(crew) => progress.with_crew(crew),
        None => progress,
    }
}

#[wasm_bindgen]
pub struct CrewHandle(Rc<Crew>);

#[wasm_bindgen]
impl CrewHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(size: usize, on_sharing: Function) -> Self {
        Self(Rc::new(Crew::new(size, move |parts| {
            _ = on_sharing.call1(&JsValue::NULL, &parts.into())
        })))
    }

    pub fn receive(&self, parcel: &[u8]) {
        self.0.receive(parcel);
    }

    /// Calls are shared from now until [`Self::leave`].
    pub fn seat(&self, part: Option<usize>) {
        self.0.claim(part);
        SEATED.set(Some(self.0.clone()));
    }

    /// Returns this member's parcel, if the call stopped to wait for the others.
    pub fn leave(&self) -> Option<Vec<u8>> {
        SEATED.take();
        self.0.take_parcel()
    }
}
