//! What every function does at the border: errors, panics, pointers and strings.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice;

use sandtable_runtime::Fault;

thread_local! {
    static ERROR: RefCell<CString> = RefCell::default();
}

/// Does the work, and turns an error or a panic into the type's zero.
pub fn guard<T: Default>(work: impl FnOnce() -> Result<T, Fault>) -> T {
    let panicked = |_| Err(Fault::new("the runtime has met a bug of its own; please report it"));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked).unwrap_or_else(|fault| {
        set_error(&fault);
        T::default()
    })
}

pub fn set_error(fault: &Fault) {
    // A thread that is ending has nowhere to keep it.
    let _ = ERROR.try_with(|it| it.replace(c_string(&fault.to_string())));
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub unsafe fn present<'a, T>(pointer: *const T, what: &str) -> Result<&'a T, Fault> {
    unsafe { pointer.as_ref() }.ok_or_else(|| Fault::new(format!("the {what} is NULL")))
}

pub unsafe fn items<'a, T>(first: *const T, count: usize) -> &'a [T] {
    if first.is_null() { &[] } else { unsafe { slice::from_raw_parts(first, count) } }
}

pub unsafe fn counted_text<'a>(data: *const c_char, length: usize) -> Result<&'a str, Fault> {
    let bytes = unsafe { items(data.cast::<u8>(), length) };
    str::from_utf8(bytes).map_err(|error| Fault::new(format!("a text is not UTF-8: {error}")))
}

pub unsafe fn text<'a>(data: *const c_char, what: &str) -> Result<&'a str, Fault> {
    unsafe { counted_text(present(data, what).map(|_| data)?, CStr::from_ptr(data).count_bytes()) }
}

/// Why the last function that failed on this thread did. The text lasts until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn sandtable_error() -> *const c_char {
    ERROR.try_with(|it| it.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Reads a text file, for `sandtable_string_free` to free. An engine may as well use its own files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_read_file(path: *const c_char) -> *mut c_char {
    guard(|| {
        let path = unsafe { text(path, "path") }?;
        let unread = |error| Fault::new(format!("{path} cannot be read: {error}"));
        Ok(c_string(&std::fs::read_to_string(path).map_err(unread)?).into_raw())
    })
}

/// Frees a `char *` that one of these functions gave. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_string_free(string: *mut c_char) {
    if !string.is_null() {
        drop(unsafe { CString::from_raw(string) });
    }
}
