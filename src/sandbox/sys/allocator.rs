//! The system's allocator, but it aligns blocks itself.
//!
//! To align a block, glibc 2.36 looks for a larger one, so it cannot use the same block again once
//! that is freed. Each compressor is such a block, and a server left one behind for every few
//! submissions.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::{copy_nonoverlapping, null_mut};

/// What `malloc` gives by itself. It is also room enough for a pointer.
const PLAIN_ALIGNMENT: usize = align_of::<libc::max_align_t>();

pub struct Allocator;

fn is_plain(layout: Layout) -> bool {
    layout.align() <= PLAIN_ALIGNMENT
}

/// A plain block with room for a pointer to its own start, and then for `layout`.
fn padded(layout: Layout) -> Option<Layout> {
    Layout::from_size_align(layout.size().checked_add(layout.align())?, PLAIN_ALIGNMENT).ok()
}

/// `allocate` gives a new block of the layout that it is asked for, or null.
fn aligned(layout: Layout, allocate: impl FnOnce(Layout) -> *mut u8) -> *mut u8 {
    if is_plain(layout) {
        return allocate(layout);
    }
    let start = padded(layout).map_or(null_mut(), allocate);
    if start.is_null() {
        return start;
    }
    // SAFETY: the offset is from `PLAIN_ALIGNMENT` to `layout.align()`, so both the pointer
    // and the block lie within the padded one.
    unsafe {
        let block = start.add(layout.align() - start.addr() % layout.align());
        block.cast::<*mut u8>().sub(1).write(start);
        block
    }
}

// SAFETY: each block lies within one of the system's, which is freed with the layout it was made with.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's size is not zero, and padding only adds to it.
        aligned(layout, |layout| unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        aligned(layout, |layout| unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: `aligned` made this block from this layout, so it could pad that, and left the start.
        unsafe {
            if is_plain(layout) {
                return System.dealloc(block, layout);
            }
            System
                .dealloc(block.cast::<*mut u8>().sub(1).read(), padded(layout).unwrap_unchecked());
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the block and for the new size. A new block overlaps no other.
        unsafe {
            if is_plain(layout) {
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                copy_nonoverlapping(block, moved, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use std::slice::from_raw_parts_mut;

    use super::*;

    #[test]
    fn a_block_is_aligned_and_keeps_its_bytes_as_it_grows_and_shrinks() {
        for alignment in (0..14).map(|power| 1 << power) {
            for [size, next] in [[1, 100], [100, 1], [64, 4096], [400_000, 47_000]] {
                let layout = |size| Layout::from_size_align(size, alignment).unwrap();
                // SAFETY: each block is used within its size, and freed once, with its layout.
                unsafe {
                    let block = Allocator.alloc_zeroed(layout(size));
                    assert!(!block.is_null() && block.addr().is_multiple_of(alignment));
                    let bytes = from_raw_parts_mut(block, size);
                    assert!(bytes.iter().all(|&byte| byte == 0));
                    bytes.fill(7);
                    let moved = Allocator.realloc(block, layout(size), next);
                    assert!(!moved.is_null() && moved.addr().is_multiple_of(alignment));
                    assert!(from_raw_parts_mut(moved, size.min(next)).iter().all(|&it| it == 7));
                    Allocator.dealloc(moved, layout(next));
                }
            }
        }
    }

    #[test]
    fn a_block_too_large_to_pad_is_refused() {
        let layout = Layout::from_size_align(isize::MAX as usize - 63, 64).unwrap();
        assert!(aligned(layout, |_| unreachable!()).is_null());
    }
}
