//! Every use of a caller's pointer. Each is NULL, or valid for the length that comes with it.
//!
//! Outputs may be uninitialised and may overlap inputs, so they are written last and through raw
//! pointers.

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ptr, slice};

use isokex_bindings::{Caller, on_own_stack};

use crate::status::*;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// Runs a function's body on the library's stack, stops any panic, and reports the outcome.
pub(crate) unsafe fn guard(error: *mut Report, body: impl FnOnce() -> Result<()>) -> Status {
    guard_with_caller(error, |_| body())
}

/// As [`guard`], for a body that calls the caller's code.
unsafe fn guard_with_caller(
    error: *mut Report,
    body: impl FnOnce(&Caller<'_>) -> Result<()>,
) -> Status {
    let outcome = catch_unwind(AssertUnwindSafe(|| on_own_stack(body)));
    let Failure(status, message) = match outcome {
        Ok(Ok(Ok(()))) => Failure(ISOKEX_OK, String::new()),
        Ok(Ok(Err(failure))) => failure,
        Ok(Err(_)) => Failure(ISOKEX_ERROR_INTERNAL, "out of memory for a stack".into()),
        Err(_) => Failure(ISOKEX_ERROR_INTERNAL, "isokex panicked; please report this".into()),
    };
    set(error, Report::new(status, &message));
    status
}

/// As [`guard`], for a function that makes an object.
pub(crate) unsafe fn create<T>(
    out: *mut *mut T,
    error: *mut Report,
    body: impl FnOnce() -> Result<T>,
) -> Status {
    set(out, ptr::null_mut());
    guard(error, || {
        if out.is_null() {
            return Err(bad_argument("the place for the new object is NULL"));
        }
        out.write(Box::into_raw(Box::new(body()?)));
        Ok(())
    })
}

/// As [`guard`], for a function that fills buffers: all of them, or none.
pub(crate) unsafe fn fill<const N: usize, B: AsRef<[u8]>>(
    outputs: [Output; N],
    error: *mut Report,
    body: impl FnOnce() -> Result<[B; N]>,
) -> Status {
    fill_with_caller(outputs, error, |_| body())
}

/// As [`fill`], for a body that calls the caller's code.
pub(crate) unsafe fn fill_with_caller<const N: usize, B: AsRef<[u8]>>(
    outputs: [Output; N],
    error: *mut Report,
    body: impl FnOnce(&Caller<'_>) -> Result<[B; N]>,
) -> Status {
    outputs.iter().for_each(|output| set(output.2, 0));
    guard_with_caller(error, |caller| {
        if outputs.iter().any(|&Output(buffer, size, _)| buffer.is_null() && size > 0) {
            return Err(bad_argument("an output's buffer is NULL, but its size is not 0"));
        }
        let results = body(caller)?;
        let pairs = || outputs.iter().zip(results.iter().map(B::as_ref));
        pairs().for_each(|(output, bytes)| set(output.2, bytes.len()));
        if let Some((Output(_, size, _), bytes)) = pairs().find(|(to, bytes)| to.1 < bytes.len()) {
            let message = format!("buffer too small: {} bytes are needed, not {size}", bytes.len());
            return Err(Failure(ISOKEX_ERROR_BUFFER, message));
        }
        pairs().for_each(|(output, bytes)| output.0.copy_from(bytes.as_ptr(), bytes.len()));
        Ok(())
    })
}

/// As [`fill`], for one text. A NUL follows it if there is room, and is not counted.
pub(crate) unsafe fn fill_text<B: AsRef<[u8]>>(
    Output(buffer, size, len): Output,
    error: *mut Report,
    body: impl FnOnce() -> Result<B>,
) -> Status {
    let mut written = 0;
    let status = fill([Output(buffer, size, &mut written)], error, || Ok([body()?]));
    if status == ISOKEX_OK && written < size {
        buffer.add(written).write(0);
    }
    set(len, written);
    status
}

/// A buffer, its size, and the place for its length.
pub(crate) struct Output(pub(crate) *mut u8, pub(crate) usize, pub(crate) *mut usize);

/// Writes a result that the caller may not want.
pub(crate) unsafe fn set<T>(place: *mut T, value: T) {
    if !place.is_null() {
        place.write(value);
    }
}

/// Writes one entry of an array that the caller may not want.
pub(crate) unsafe fn set_at<T>(array: *mut T, index: usize, value: T) {
    if !array.is_null() {
        array.add(index).write(value);
    }
}

pub(crate) unsafe fn free<T>(object: *mut T) {
    if !object.is_null() {
        drop(Box::from_raw(object));
    }
}

pub(crate) unsafe fn object<'a, T>(what: &str, pointer: *const T) -> Result<&'a T> {
    pointer.as_ref().ok_or_else(|| bad_argument(format!("`{what}` is NULL")))
}

pub(crate) unsafe fn input<'a, T>(what: &str, start: *const T, len: usize) -> Result<&'a [T]> {
    if len == 0 {
        Ok(&[])
    } else if start.is_null() {
        Err(bad_argument(format!("`{what}` is NULL, but its length is not 0")))
    } else if len > isize::MAX as usize / size_of::<T>() {
        Err(bad_argument(format!("the length of `{what}` is negative")))
    } else {
        Ok(slice::from_raw_parts(start, len))
    }
}

pub(crate) unsafe fn name(start: *const c_char, default: &str) -> Result<&str> {
    if start.is_null() {
        return Ok(default);
    }
    CStr::from_ptr(start).to_str().map_err(|_| bad_argument("the name is not UTF-8"))
}

pub(crate) fn bad_argument(message: impl Into<String>) -> Failure {
    Failure(ISOKEX_ERROR_ARGUMENT, message.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        let (mut made, mut report) = (ptr::dangling_mut::<u8>(), Report::new(ISOKEX_OK, ""));
        // SAFETY: both pointers come from references.
        let status = unsafe { create(&mut made, &mut report, || panic!("planted")) };
        assert_eq!([status, report.status], [ISOKEX_ERROR_INTERNAL; 2]);
        assert!(made.is_null());
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        let message = Report::new(ISOKEX_ERROR_SCHEME, &"é".repeat(200)).message;
        assert_eq!(message.iter().position(|&byte| byte == 0), Some(254));
    }
}
