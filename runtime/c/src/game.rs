//! The `Host` that C builds up, one definition at a time.

use std::collections::{HashMap, HashSet};
use std::ffi::{c_char, c_void};

use prose_runtime::{Call, Host, ObjectId, Value};

use crate::handle::{Outcome, ProseRuntime, ProseStatus, Refusal, guard, invalid};
use crate::value::{Loans, PROSE_NOBODY, ProseText, ProseValue, board, give, somebody, text};

/// One call from a script to the game. It and its arguments last until the callback returns.
pub struct ProseCall<'a, 'b> {
    call: &'a mut Call<'b>,
    answer: &'a mut Answer,
}

/// Gives 0, unless it calls `prose_call_return` or `prose_call_fail`.
pub type ProseFunction = Option<
    unsafe extern "C" fn(call: *mut ProseCall, arguments: *const ProseValue, count: usize, data: *mut c_void),
>;

/// Makes the game's side of a new object, and gives its id, or `PROSE_NOBODY` to refuse.
pub type ProseSpawn = Option<unsafe extern "C" fn(prefab: ProseText, creator: u64, data: *mut c_void) -> u64>;

/// Hears that a script removed an object. If it removed itself, it may still make calls until the tick ends.
pub type ProseRemove = Option<unsafe extern "C" fn(object: u64, data: *mut c_void)>;

#[derive(Default)]
pub struct Game {
    numbers: HashMap<String, u32>,
    functions: Vec<(ProseFunction, *mut c_void)>,
    events: HashSet<String>,
    constants: HashMap<String, Value<'static>>,
    objects: Option<(ProseSpawn, ProseRemove, *mut c_void)>,
    arguments: Vec<ProseValue>,
    answer: Answer,
}

#[derive(Default)]
struct Answer {
    /// Text is in `text` instead, whose buffer is used again.
    value: Option<Value<'static>>,
    text: String,
    failure: Option<String>,
    /// The lists and tables that the callback has been given.
    loans: Loans,
}

impl Host for Game {
    fn function(&mut self, name: &str) -> Option<u32> {
        self.numbers.get(name).copied()
    }

    fn call(&mut self, function: u32, call: &mut Call) -> Result<Value<'_>, String> {
        let Self { functions, arguments, answer, .. } = self;
        arguments.clear();
        answer.loans.clear();
        for index in 0..call.count() {
            arguments.push(answer.loans.lend(call.value(index)?));
        }
        answer.value = Some(Value::ZERO);
        if let (Some(callback), data) = functions[function as usize] {
            unsafe { callback(&mut ProseCall { call, answer }, arguments.as_ptr(), arguments.len(), data) };
        }
        answer
            .failure
            .take()
            .map_or_else(|| Ok(answer.value.take().unwrap_or(answer.text.as_str().into())), Err)
    }

    fn has_event(&mut self, name: &str) -> bool {
        self.events.contains(name)
    }

    fn constant<'a>(&'a mut self, name: &'a str) -> Option<Value<'a>> {
        self.constants.get(name).cloned()
    }

    fn spawn(&mut self, prefab: &str, creator: Option<ObjectId>) -> Result<ObjectId, String> {
        let id = match self.objects {
            Some((Some(spawn), _, data)) => unsafe {
                spawn(prefab.into(), creator.unwrap_or(PROSE_NOBODY), data)
            },
            _ => PROSE_NOBODY,
        };
        somebody(id).ok_or_else(|| format!("The game did not make a new “{prefab}”."))
    }

    fn remove(&mut self, object: ObjectId) {
        if let Some((_, Some(remove), data)) = self.objects {
            unsafe { remove(object, data) }
        }
    }
}

/// Offers a function to scripts, or replaces it. A null function does nothing. `data` is passed on as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_define_function(
    runtime: *mut ProseRuntime,
    name: *const c_char,
    function: ProseFunction,
    data: *mut c_void,
) -> ProseStatus {
    unsafe {
        guard(runtime, |inside| {
            let Game { numbers, functions, .. } = &mut inside.game;
            let number = *numbers.entry(text(name)?.into()).or_insert(functions.len() as u32);
            functions.resize(numbers.len(), (function, data));
            functions[number as usize] = (function, data);
            Ok(())
        })
    }
}

/// Says that the game raises an event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_define_event(runtime: *mut ProseRuntime, name: *const c_char) -> ProseStatus {
    unsafe { guard(runtime, |inside| text(name).map(|name| _ = inside.game.events.insert(name.into()))) }
}

/// Gives a dotted name such as `Pawns.Red` its value, which cannot be an object, a list or a table, for the scripts loaded from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_define_constant(
    runtime: *mut ProseRuntime,
    name: *const c_char,
    value: ProseValue,
) -> ProseStatus {
    unsafe {
        guard(runtime, |inside| match value.read()? {
            Value::Object(_) | Value::List(_) | Value::Table(_) => {
                Err(invalid("A constant cannot be an object, a list or a table."))
            }
            value => text(name).map(|name| _ = inside.game.constants.insert(name.into(), value.into_owned())),
        })
    }
}

/// Says what to call when a script spawns or removes an object. Either may be null; then spawning is a fault.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_on_objects(
    runtime: *mut ProseRuntime,
    spawn: ProseSpawn,
    remove: ProseRemove,
    data: *mut c_void,
) -> ProseStatus {
    unsafe { guard(runtime, |inside| Ok(_ = inside.game.objects.insert((spawn, remove, data)))) }
}

/// What goes wrong in a callback becomes the script's fault, so that it cannot go unnoticed.
unsafe fn answer(call: *mut ProseCall, work: impl FnOnce(&mut ProseCall) -> Outcome) {
    if let Some(call) = unsafe { call.as_mut() }
        && let Err(Refusal(_, message)) = work(call)
    {
        call.answer.failure = Some(message);
    }
}

/// Sets the call's result. Text, lists and tables are copied at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_call_return(call: *mut ProseCall, value: ProseValue) {
    unsafe {
        answer(call, |ProseCall { answer, .. }| {
            answer.value = match value.read()? {
                Value::Text(text) => {
                    (*text).clone_into(&mut answer.text);
                    None
                }
                value => Some(value.into_owned()),
            };
            Ok(())
        });
    }
}

/// Makes the call a fault in its sentence, with this message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_call_fail(call: *mut ProseCall, message: *const c_char) {
    unsafe { answer(call, |_| Err(invalid(text(message)?))) }
}

/// Makes an object `it` for the rest of the sentence and its sub-sentences.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_call_bind_it(call: *mut ProseCall, object: u64) {
    if let Some(call) = unsafe { call.as_mut() } {
        call.call.bind_it(object);
    }
}

/// The object whose sentence is running, or `PROSE_NOBODY` in a check.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_call_caller(call: *const ProseCall) -> u64 {
    unsafe { call.as_ref() }.and_then(|call| call.call.caller()).unwrap_or(PROSE_NOBODY)
}

/// Reads a whiteboard, as `prose_get` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_call_get(
    call: *mut ProseCall,
    owner: u64,
    key: *const c_char,
    value: *mut ProseValue,
) {
    unsafe {
        answer(call, |call| {
            give(value, || Ok(call.answer.loans.lend(call.call.get(board(owner), text(key)?))))
        })
    }
}

/// Counts costly work, such as a search, against the script's steps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_call_spend(call: *mut ProseCall, steps: u32) {
    if let Some(call) = unsafe { call.as_mut() } {
        call.call.spend(steps);
    }
}
