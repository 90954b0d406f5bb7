//! The bytes that pass between a module and its caller.

use std::cell::RefCell;

use serde::de::DeserializeOwned;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

/// Gives the buffer this length, and says where it is.
#[unsafe(no_mangle)]
extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Puts the answer in place of the request, which is JSON, and gives its length. A request that cannot be read is
/// answered with the reason, and the length is then negative.
pub fn exchange<Request: DeserializeOwned>(answer: impl FnOnce(Request, &mut Vec<u8>)) -> isize {
    BUFFER.with_borrow_mut(|buffer| match serde_json::from_slice(buffer) {
        Ok(request) => {
            buffer.clear();
            answer(request, buffer);
            buffer.len() as isize
        }
        Err(error) => {
            *buffer = error.to_string().into();
            -(buffer.len() as isize)
        }
    })
}
