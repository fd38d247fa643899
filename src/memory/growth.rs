//! Grows WebAssembly's memory in large steps. The standard allocator adds only what it lacks, and
//! V8 may answer each step with a full garbage collection, which takes long in a host that holds much data.

use std::alloc::{GlobalAlloc, Layout, System};

const PAGE: usize = 1 << 16;
/// Each step adds this part of the memory, up to a most, so that little of the 4 GiB is wasted.
const STEP_DIVISOR: usize = 2;
const MOST_STEP_PAGES: usize = (128 << 20) / PAGE;

pub struct InLargeSteps;

fn pages() -> usize {
    core::arch::wasm32::memory_size::<0>()
}

/// Runs an allocation. If that had to grow the memory, grows it further, and leaves the gain free.
#[inline(always)]
fn with_spare_room(allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let before = pages();
    let block = allocate();
    if pages() > before {
        add_spare_room(before);
    }
    block
}

#[cold]
#[allow(unsafe_code)]
fn add_spare_room(pages: usize) {
    let size = (pages / STEP_DIVISOR).clamp(1, MOST_STEP_PAGES) * PAGE;
    let Ok(layout) = Layout::from_size_align(size, 1) else {
        return;
    };
    // SAFETY: the size is not 0, and the block is freed with the layout that it was made with.
    unsafe {
        let spare = std::hint::black_box(System.alloc(layout));
        if !spare.is_null() {
            System.dealloc(spare, layout);
        }
    }
}

// SAFETY: each call passes its arguments on to `System` unchanged, and returns what that returns.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for InLargeSteps {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        with_spare_room(|| unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        with_spare_room(|| unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        with_spare_room(|| unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
