//! Values, text and pointers, on their way across.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};

use prose_runtime::{Board, Error, MAX_VALUE_DEPTH, ObjectId, Target, Value};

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

/// Later versions may add more, such as vectors.
#[repr(C)]
#[allow(clippy::enum_variant_names)]
pub enum ProseKind {
    ProseNumber = 0,
    ProseBool = 1,
    ProseString = 2,
    /// An id, `PROSE_WORLD`, or `PROSE_NOBODY` for an object that is not there.
    ProseObject = 3,
    ProseList = 4,
    ProseTable = 5,
}

/// The items of a list or of a table.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ProseItems {
    pub values: *const ProseValue,
    /// A table has one beside each value. A list has none.
    pub keys: *const ProseText,
    pub count: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union ProseContent {
    pub number: f64,
    pub truth: bool,
    pub text: ProseText,
    pub object: u64,
    pub items: ProseItems,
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

/// The memory of the lists and tables that have been lent to the game.
#[derive(Default)]
pub struct Loans {
    values: Vec<Vec<ProseValue>>,
    keys: Vec<Vec<ProseText>>,
    /// The keys that the runtime does not keep as text.
    texts: Vec<String>,
}

impl Loans {
    pub fn clear(&mut self) {
        if !self.values.is_empty() {
            *self = Self::default();
        }
    }

    #[inline]
    pub fn lend(&mut self, value: Value) -> ProseValue {
        match value {
            Value::Number(number) => prose_number(number),
            Value::Bool(truth) => prose_bool(truth),
            Value::Text(text) => {
                ProseValue::new(ProseKind::ProseString, ProseContent { text: self.text(text) })
            }
            Value::Object(id) => prose_object(id),
            Value::World => prose_object(PROSE_WORLD),
            Value::Nothing => prose_object(PROSE_NOBODY),
            Value::List(items) => {
                let count = items.len();
                prose_list(self.items(&mut items.into_iter()), count)
            }
            Value::Table(entries) => {
                let (keys, values): (Vec<_>, Vec<_>) =
                    entries.into_iter().map(|(key, it)| (self.text(key), it)).unzip();
                let table = prose_table(keys.as_ptr(), self.items(&mut values.into_iter()), keys.len());
                self.keys.push(keys);
                table
            }
        }
    }

    #[cold]
    fn items(&mut self, items: &mut dyn Iterator<Item = Value>) -> *const ProseValue {
        let values: Vec<_> = items.map(|item| self.lend(item)).collect();
        let first = values.as_ptr();
        self.values.push(values);
        first
    }

    fn text(&mut self, text: Cow<str>) -> ProseText {
        let lent = (*text).into();
        if let Cow::Owned(text) = text {
            self.texts.push(text);
        }
        lent
    }
}

impl ProseText {
    unsafe fn read<'a>(self) -> Outcome<&'a str> {
        utf8(unsafe { list(self.bytes.cast(), self.length) }?)
    }
}

impl ProseValue {
    fn new(kind: ProseKind, content: ProseContent) -> Self {
        Self { kind: kind as u32, content }
    }

    pub(crate) unsafe fn read<'a>(self) -> Outcome<Value<'a>> {
        unsafe { self.read_within(MAX_VALUE_DEPTH) }
    }

    /// The limit on its levels also stops a list that holds itself.
    unsafe fn read_within<'a>(self, levels: usize) -> Outcome<Value<'a>> {
        let is = |kind: ProseKind| self.kind == kind as u32;
        Ok(unsafe {
            match self.content {
                _ if is(ProseKind::ProseNumber) => self.content.number.into(),
                _ if is(ProseKind::ProseBool) => self.content.truth.into(),
                _ if is(ProseKind::ProseString) => self.content.text.read()?.into(),
                _ if is(ProseKind::ProseList) => Value::List(self.content.items.read(levels)?),
                _ if is(ProseKind::ProseTable) => {
                    let items = self.content.items;
                    let entries = list(items.keys, items.count)?.iter().zip(items.read(levels)?);
                    Value::Table(
                        entries.map(|(key, it)| Ok((key.read()?.into(), it))).collect::<Outcome<_>>()?,
                    )
                }
                _ if !is(ProseKind::ProseObject) => return Err(invalid("A value has an unknown kind.")),
                ProseContent { object: PROSE_WORLD } => Value::World,
                ProseContent { object } => somebody(object).into(),
            }
        })
    }
}

impl ProseItems {
    unsafe fn read<'a>(self, levels: usize) -> Outcome<Vec<Value<'a>>> {
        let levels = levels.checked_sub(1).ok_or(Error::TooDeep)?;
        unsafe { list(self.values, self.count)?.iter().map(|item| item.read_within(levels)).collect() }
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

/// The value points to these items, and does not copy them.
#[unsafe(no_mangle)]
pub extern "C" fn prose_list(values: *const ProseValue, count: usize) -> ProseValue {
    ProseValue::new(
        ProseKind::ProseList,
        ProseContent { items: ProseItems { values, keys: std::ptr::null(), count } },
    )
}

/// The value points to these keys and to as many values, and does not copy them.
#[unsafe(no_mangle)]
pub extern "C" fn prose_table(keys: *const ProseText, values: *const ProseValue, count: usize) -> ProseValue {
    ProseValue::new(ProseKind::ProseTable, ProseContent { items: ProseItems { values, keys, count } })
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
