//! What every call shares: its inputs, its result and its error.

#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::{Error, PackError, Result};
use crate::handles;

/// Rises only if a function or a layout is added.
pub const PACK_VERSION: i32 = 1;

/// A larger buffer is given back once its result has been replaced.
const KEPT_BYTES: usize = 1 << 20;

thread_local! {
    pub(crate) static RESULT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
    static ERROR: RefCell<Option<Error>> = const { RefCell::new(None) };
}

/// Runs a call that returns a number which is not negative.
pub(crate) fn run(call: impl FnOnce() -> Result<i32>) -> i32 {
    // The callers' objects are behind locks, which a panic poisons.
    let outcome = catch_unwind(AssertUnwindSafe(call));
    outcome
        .unwrap_or_else(|_| Err(Error::new(PackError::Panic, "pack panicked")))
        .unwrap_or_else(fail)
}

#[inline(never)]
fn fail(error: Error) -> i32 {
    let code = error.code as i32;
    // This fails only while the thread is ending.
    _ = ERROR.try_with(|last| last.replace(Some(error)));
    code
}

/// Runs a call that has a result, and returns its length.
pub(crate) fn answer(call: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> i32 {
    run(|| {
        let mut out = spare_buffer();
        call(&mut out)?;
        keep_result(out)
    })
}

#[inline(never)]
fn spare_buffer() -> Vec<u8> {
    let mut buffer = SPARE.take();
    buffer.clear();
    buffer.shrink_to(KEPT_BYTES);
    buffer
}

#[inline(never)]
fn keep_result(result: Vec<u8>) -> Result<i32> {
    let len = i32::try_from(result.len())
        .map_err(|_| Error::new(PackError::Limit, "the result is over 2 GiB"))?;
    SPARE.set(RESULT.replace(result));
    Ok(len)
}

/// # Safety
/// Unless it is null, `data` points to `len` bytes that nothing changes while the call runs. That is
/// the contract of each function here that takes a pointer and a length.
pub(crate) unsafe fn bytes<'a>(data: *const u8, len: usize) -> Result<&'a [u8]> {
    if len == 0 {
        return Ok(&[]);
    }
    if data.is_null() || len > isize::MAX as usize {
        return Err(Error::new(PackError::Argument, "a pointer is null, or its length is absurd"));
    }
    // SAFETY: The caller vouches for the bytes, and the rest is checked above.
    Ok(unsafe { std::slice::from_raw_parts(data, len) })
}

/// The `PACK_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn pack_version() -> i32 {
    PACK_VERSION
}

/// Copies this thread's last result to `out`, which has room for `capacity` bytes, and returns its
/// length. If that is too short, nothing is written, and the result stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_result(out: *mut u8, capacity: usize) -> i32 {
    run(|| {
        RESULT.with_borrow(|result| {
            let (len, capacity) = (result.len(), if out.is_null() { 0 } else { capacity });
            if len > capacity {
                let cause = format!("the buffer has {capacity} bytes, but the result has {len}");
                return Err(Error::new(PackError::ShortBuffer, cause));
            }
            if len > 0 {
                // SAFETY: The caller vouches for `capacity` bytes at `out`, which are not ours.
                unsafe { out.copy_from_nonoverlapping(result.as_ptr(), len) };
            }
            Ok(len as i32)
        })
    })
}

fn error_text(part: fn(&Error) -> &str) -> i32 {
    answer(|out| {
        ERROR.with_borrow(|error| out.extend(error.as_ref().map_or("", part).as_bytes()));
        Ok(())
    })
}

/// Result: the field of this thread's last error, such as `players[3].name`, in UTF-8 with no NUL.
/// It is empty for a value as a whole. Its names come from a schema, unescaped.
#[unsafe(no_mangle)]
pub extern "C" fn pack_error_path() -> i32 {
    error_text(|error| &error.path)
}

/// Result: what went wrong in this thread's last error, in UTF-8 with no NUL.
#[unsafe(no_mangle)]
pub extern "C" fn pack_error_cause() -> i32 {
    error_text(|error| &error.cause)
}

/// Frees an object of any kind. Those that were made from it stay usable.
#[unsafe(no_mangle)]
pub extern "C" fn pack_free(handle: i32) -> i32 {
    run(|| handles::remove(handle).map(|()| 0))
}

/// Returns the number of objects that have not been freed.
#[unsafe(no_mangle)]
pub extern "C" fn pack_live_objects() -> i32 {
    run(|| Ok(handles::count()))
}

#[test]
fn a_panic_becomes_an_error_and_spoils_only_its_object() {
    let [spoilt, sound] = [1u8, 2].map(handles::insert);
    let read = |handle| run(|| handles::with(handle, |value: &mut u8| Ok((*value).into())));
    let panics = |_: &mut u8| -> Result<i32> { panic!("a fault") };
    assert_eq!(run(|| handles::with(spoilt, panics)), PackError::Panic as i32);
    assert_eq!([spoilt, sound].map(read), [PackError::Panic as i32, 2]);
    assert_eq!(pack_free(spoilt), 0);
}
