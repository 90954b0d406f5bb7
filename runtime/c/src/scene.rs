//! Objects, whiteboards, messages and events.

use std::ffi::c_char;

use prose_runtime::{Error, Event, NewObject, Value};

use crate::handle::{Inside, Outcome, ProseRuntime, ProseStatus, guard, invalid};
use crate::value::{ProseValue, board, give, list, optional_text, somebody, target, text, texts};

/// A key of a whiteboard, with its value.
#[repr(C)]
pub struct ProseEntry {
    pub key: *const c_char,
    pub value: ProseValue,
}

/// Says which scripts and whiteboard the objects of a prefab start with, whether added or spawned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_define_prefab(
    runtime: *mut ProseRuntime,
    prefab: *const c_char,
    scripts: *const *const c_char,
    script_count: usize,
    whiteboard: *const ProseEntry,
    entry_count: usize,
) -> ProseStatus {
    unsafe {
        guard(runtime, |inside| {
            let entries =
                list(whiteboard, entry_count)?.iter().map(|it| Ok((text(it.key)?, it.value.read()?)));
            let entries = entries.collect::<Outcome<Vec<_>>>()?;
            Ok(inside.runtime.define_prefab(text(prefab)?, &texts(scripts, script_count)?, &entries)?)
        })
    }
}

/// Adds an object, whose first tick is the next. `prefab` may be null, and so may the `name` that `object(name)`
/// finds it by. `creator` may be `PROSE_NOBODY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_add(
    runtime: *mut ProseRuntime,
    id: u64,
    prefab: *const c_char,
    name: *const c_char,
    creator: u64,
) -> ProseStatus {
    unsafe {
        guard(runtime, |inside| {
            let id = somebody(id).ok_or_else(|| invalid("This id is reserved."))?;
            let (prefab, name, creator) = (optional_text(prefab)?, optional_text(name)?, somebody(creator));
            Ok(inside.runtime.add(NewObject { id, prefab, name, creator, scripts: &[] })?)
        })
    }
}

/// Replaces an object's scripts. One that is not loaded does nothing until it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_set_scripts(
    runtime: *mut ProseRuntime,
    id: u64,
    scripts: *const *const c_char,
    count: usize,
) -> ProseStatus {
    unsafe { guard(runtime, |inside| Ok(inside.runtime.set_scripts(id, &texts(scripts, count)?)?)) }
}

/// Removes an object, without calling the game back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_remove(runtime: *mut ProseRuntime, id: u64) -> ProseStatus {
    unsafe {
        guard(
            runtime,
            |inside| if inside.runtime.remove(id) { Ok(()) } else { Err(Error::NoObject(id).into()) },
        )
    }
}

/// For a change of scene: removes every object, and the messages and events on their way. `world` stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_clear_scene(runtime: *mut ProseRuntime) -> ProseStatus {
    unsafe {
        guard(runtime, |inside| {
            inside.runtime.clear_scene();
            Ok(())
        })
    }
}

/// Reads the whiteboard of an object or of `PROSE_WORLD`. What was never set reads as 0.
/// A list or a table lasts until the next `prose_get`, or the next call that changes the runtime.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_get(
    runtime: *const ProseRuntime,
    owner: u64,
    key: *const c_char,
    value: *mut ProseValue,
) -> ProseStatus {
    unsafe {
        guard(runtime, |Inside { runtime, loans, .. }| {
            loans.clear();
            give(value, || Ok(loans.lend(runtime.get(board(owner), text(key)?))))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_set(
    runtime: *mut ProseRuntime,
    owner: u64,
    key: *const c_char,
    value: ProseValue,
) -> ProseStatus {
    unsafe { guard(runtime, |inside| Ok(inside.runtime.set(board(owner), text(key)?, value.read()?)?)) }
}

/// Sends a message, which arrives on the next tick: `to` an object, or to `PROSE_EVERYONE` of a `prefab`, or with a
/// null `prefab` to all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_tell(
    runtime: *mut ProseRuntime,
    to: u64,
    prefab: *const c_char,
    message: *const c_char,
    value: ProseValue,
) -> ProseStatus {
    unsafe {
        guard(runtime, |inside| {
            Ok(inside.runtime.tell(target(to, prefab)?, text(message)?, value.read()?)?)
        })
    }
}

/// Makes an event happen on the next tick, for the objects that `prose_tell` would reach. A sentence's event matches
/// if its values are the first of these. `it` may be `PROSE_NOBODY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_raise(
    runtime: *mut ProseRuntime,
    to: u64,
    prefab: *const c_char,
    name: *const c_char,
    arguments: *const ProseValue,
    count: usize,
    it: u64,
) -> ProseStatus {
    unsafe {
        guard(runtime, |inside| {
            let mut raise = |arguments: &[Value]| {
                Ok(inside.runtime.raise(Event {
                    name: text(name)?,
                    arguments,
                    to: target(to, prefab)?,
                    it: somebody(it),
                })?)
            };
            match list(arguments, count)? {
                // The usual case needs no allocation.
                [one] => raise(&[one.read()?]),
                all => raise(&all.iter().map(|each| each.read()).collect::<Outcome<Vec<_>>>()?),
            }
        })
    }
}
