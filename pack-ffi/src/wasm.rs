//! JavaScript reaches only this module's memory, so it needs a place there for its inputs.

#![allow(unsafe_code, reason = "for `no_mangle` alone")]

use std::cell::RefCell;

use crate::call::RESULT;

thread_local! {
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Returns room for `len` bytes in place of the last, or null if there is no such memory.
#[unsafe(no_mangle)]
pub extern "C" fn pack_wasm_input(len: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        *input = Vec::new();
        input.try_reserve_exact(len).map_or(std::ptr::null_mut(), |()| {
            input.resize(len, 0);
            input.as_mut_ptr()
        })
    })
}

/// Returns where the last result lies, until the next call.
#[unsafe(no_mangle)]
pub extern "C" fn pack_wasm_result() -> *const u8 {
    RESULT.with_borrow(|result| result.as_ptr())
}
