//! About how much memory a piece of work takes at its peak, from the size of its input. The factors were measured on
//! scripts of 100,000 blocks.

use crate::platform::{LIGHT_BYTES, blocking_if};

/// To unpack a shared document and read, compare or compile it.
pub fn of_document(bytes: usize) -> usize {
    bytes * 24
}

/// To compile a script, for each byte that `prose_lang::weigh` finds.
pub const FOR_EACH_BYTE_OF_SYNTAX: usize = 4;

/// To parse and check Prose.
pub fn of_prose(bytes: usize) -> usize {
    bytes * 64
}

/// To parse a script or a scene, and store it as a document. Each object in it is a block, or holds a block's inputs.
pub fn of_json(json: &[u8]) -> usize {
    let objects = blocking_if(json.len() > LIGHT_BYTES, || json.iter().filter(|byte| **byte == b'{').count());
    json.len() * 6 + objects * 1_600
}

/// To have in memory what was stored, and a copy or two of it in another form.
pub fn of_copies(bytes: usize) -> usize {
    bytes * 4
}
