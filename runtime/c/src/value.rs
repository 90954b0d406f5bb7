//! Values, text and pointers, on their way across.

use std::ffi::{CStr, c_char};

use prose_runtime::{Board, ObjectId, Target, Value};

use crate::handle::{Outcome, invalid};

/// Stands for no object.
pub const PROSE_NOBODY: u64 = u64::MAX;
/// Stands for `world`, where a whiteboard's owner is asked for.
pub const PROSE_WORLD: u64 = 0xFFFF_FFFF_FFFF_FFFE;
/// Stands for all objects, where a receiver is asked for. The game's own ids are below this.
pub const PROSE_EVERYONE: u64 = 0xFFFF_FFFF_FFFF_FFFD;

/// UTF-8. It does not end in a zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ProseText {
    pub bytes: *const c_char,
    pub length: usize,
}

/// Later versions may add more, such as vectors and lists.
#[repr(C)]
#[allow(clippy::enum_variant_names)]
pub enum ProseKind {
    ProseNumber = 0,
    ProseBool = 1,
    ProseString = 2,
    /// An id, `PROSE_WORLD`, or `PROSE_NOBODY` for an object that is not there.
    ProseObject = 3,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union ProseContent {
    pub number: f64,
    pub truth: bool,
    pub text: ProseText,
    pub object: u64,
    /// Room for the kinds to come.
    pub reserved: [u64; 4],
}

/// All zeros is the number 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ProseValue {
    /// A `ProseKind`.
    pub kind: u32,
    pub content: ProseContent,
}

impl From<&str> for ProseText {
    fn from(text: &str) -> Self {
        Self { bytes: text.as_ptr().cast(), length: text.len() }
    }
}

/// The runtime only ever lends its text, so what this points to outlives the value.
impl From<Value<'_>> for ProseValue {
    fn from(value: Value) -> Self {
        match value {
            Value::Number(number) => prose_number(number),
            Value::Bool(truth) => prose_bool(truth),
            Value::Text(text) => Self::new(ProseKind::ProseString, ProseContent { text: (*text).into() }),
            Value::Object(id) => prose_object(id),
            Value::World => prose_object(PROSE_WORLD),
            Value::Nothing => prose_object(PROSE_NOBODY),
        }
    }
}

impl ProseValue {
    fn new(kind: ProseKind, content: ProseContent) -> Self {
        Self { kind: kind as u32, content }
    }

    pub(crate) unsafe fn read<'a>(self) -> Outcome<Value<'a>> {
        let is = |kind: ProseKind| self.kind == kind as u32;
        Ok(unsafe {
            match self.content {
                _ if is(ProseKind::ProseNumber) => self.content.number.into(),
                _ if is(ProseKind::ProseBool) => self.content.truth.into(),
                _ if is(ProseKind::ProseString) => {
                    utf8(list(self.content.text.bytes.cast(), self.content.text.length)?)?.into()
                }
                _ if !is(ProseKind::ProseObject) => return Err(invalid("A value has an unknown kind.")),
                ProseContent { object: PROSE_WORLD } => Value::World,
                ProseContent { object } => somebody(object).into(),
            }
        })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn prose_number(number: f64) -> ProseValue {
    ProseValue::new(ProseKind::ProseNumber, ProseContent { number })
}

#[unsafe(no_mangle)]
pub extern "C" fn prose_bool(truth: bool) -> ProseValue {
    ProseValue::new(ProseKind::ProseBool, ProseContent { truth })
}

/// The value points to this text, and does not copy it. Null is empty text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_string(text: *const c_char) -> ProseValue {
    let length = if text.is_null() { 0 } else { unsafe { CStr::from_ptr(text) }.count_bytes() };
    ProseValue::new(ProseKind::ProseString, ProseContent { text: ProseText { bytes: text, length } })
}

#[unsafe(no_mangle)]
pub extern "C" fn prose_object(object: u64) -> ProseValue {
    ProseValue::new(ProseKind::ProseObject, ProseContent { object })
}

pub fn somebody(id: u64) -> Option<ObjectId> {
    (id < PROSE_EVERYONE).then_some(id)
}

pub fn board(owner: u64) -> Board {
    if owner == PROSE_WORLD { Board::World } else { Board::Object(owner) }
}

pub unsafe fn target<'a>(to: u64, prefab: *const c_char) -> Outcome<Target<'a>> {
    match (to, unsafe { optional_text(prefab) }?) {
        (PROSE_EVERYONE, prefab) => Ok(prefab.map_or(Target::All, Target::Prefab)),
        (_, None) => Ok(Target::Object(to)),
        (_, Some(_)) => Err(invalid("A prefab goes with PROSE_EVERYONE, not with one object.")),
    }
}

fn utf8(bytes: &[u8]) -> Outcome<&str> {
    str::from_utf8(bytes).map_err(|_| invalid("Text must be UTF-8."))
}

pub unsafe fn optional_text<'a>(text: *const c_char) -> Outcome<Option<&'a str>> {
    (!text.is_null()).then(|| utf8(unsafe { CStr::from_ptr(text) }.to_bytes())).transpose()
}

pub unsafe fn text<'a>(text: *const c_char) -> Outcome<&'a str> {
    unsafe { optional_text(text) }?.ok_or_else(|| invalid("Some text is null."))
}

pub unsafe fn texts<'a>(first: *const *const c_char, count: usize) -> Outcome<Vec<&'a str>> {
    unsafe { list(first, count)?.iter().map(|each| text(*each)).collect() }
}

pub unsafe fn list<'a, T>(first: *const T, count: usize) -> Outcome<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(invalid("A list that is not empty is null.")),
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

/// Writes a result, to memory that need not be initialised.
pub unsafe fn give<T>(out: *mut T, result: impl FnOnce() -> Outcome<T>) -> Outcome {
    if out.is_null() {
        return Err(invalid("The place for the result is null."));
    }
    result().map(|result| unsafe { out.write(result) })
}
