//! The handle, and the guard that every call passes through.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use prose_runtime::{Error, Needs, Runtime};

use crate::game::Game;
use crate::value::Loans;

/// Scripts, and the objects that run them.
pub struct ProseRuntime {
    /// Borrowed for as long as a call lasts, which is how a callback's call is noticed.
    inside: RefCell<Inside>,
    error: RefCell<CString>,
    is_broken: Cell<bool>,
}

pub struct Inside {
    pub runtime: Runtime,
    pub game: Game,
    pub save: String,
    /// What the last `prose_get` gave out.
    pub loans: Loans,
    /// What the last load lacked.
    pub missing: Needs,
}

#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
#[allow(clippy::enum_variant_names)]
pub enum ProseStatus {
    ProseOk = 0,
    /// A null pointer, text that is not UTF-8, a number that is not finite, a list too deep or too long, or an id that is reserved.
    ProseInvalid = 1,
    /// A callback called the runtime that it was called from.
    ProseBusy = 2,
    /// A script has errors.
    ProseBadScript = 3,
    /// The scripts need a function, an event or a constant that the game has not defined. See `prose_missing`.
    ProseMissing = 4,
    ProseBadBundle = 5,
    ProseBadSave = 6,
    ProseIdTaken = 7,
    /// There is no such object, script, need or fault.
    ProseNotFound = 8,
    /// A bug in the runtime. From now on this runtime can only be freed.
    ProseInternal = 9,
}

pub struct Refusal(pub ProseStatus, pub String);

pub type Outcome<T = ()> = Result<T, Refusal>;

pub fn invalid(message: &str) -> Refusal {
    Refusal(ProseStatus::ProseInvalid, message.into())
}

pub fn past_the_end() -> Refusal {
    Refusal(ProseStatus::ProseNotFound, "The index is past the end.".into())
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Script { .. } => ProseStatus::ProseBadScript,
            Error::Missing(_) => ProseStatus::ProseMissing,
            Error::Bundle(_) => ProseStatus::ProseBadBundle,
            Error::Save(_) => ProseStatus::ProseBadSave,
            Error::IdTaken(_) => ProseStatus::ProseIdTaken,
            Error::NoObject(_) | Error::NoScript(_) => ProseStatus::ProseNotFound,
            Error::NotFinite | Error::TooDeep | Error::TooMany => ProseStatus::ProseInvalid,
        };
        Self(status, error.to_string())
    }
}

pub unsafe fn guard(handle: *const ProseRuntime, work: impl FnOnce(&mut Inside) -> Outcome) -> ProseStatus {
    let Some(handle) = (unsafe { handle.as_ref() }) else { return ProseStatus::ProseInvalid };
    let broken = || Refusal(ProseStatus::ProseInternal, "The runtime has hit a bug, and has stopped.".into());
    let outcome = match handle.inside.try_borrow_mut() {
        Err(_) => Err(Refusal(ProseStatus::ProseBusy, "A callback cannot call its own runtime.".into())),
        Ok(_) if handle.is_broken.get() => Err(broken()),
        Ok(mut inside) => catch_unwind(AssertUnwindSafe(|| work(&mut inside))).unwrap_or_else(|_| {
            handle.is_broken.set(true);
            Err(broken())
        }),
    };
    let Err(Refusal(status, message)) = outcome else { return ProseStatus::ProseOk };
    handle.error.replace(CString::new(message.replace('\0', " ")).unwrap_or_default());
    status
}

/// Makes a runtime. The same scripts, seed and inputs give the same run on every machine.
#[unsafe(no_mangle)]
pub extern "C" fn prose_new(seed: u64) -> *mut ProseRuntime {
    let inside = RefCell::new(Inside {
        runtime: Runtime::new(seed),
        game: Game::default(),
        save: String::new(),
        loans: Loans::default(),
        missing: Needs::default(),
    });
    Box::into_raw(Box::new(ProseRuntime { inside, error: RefCell::default(), is_broken: Cell::new(false) }))
}

/// Frees a runtime. Null is fine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_free(runtime: *mut ProseRuntime) -> ProseStatus {
    match unsafe { guard(runtime, |_| Ok(())) } {
        ProseStatus::ProseBusy => return ProseStatus::ProseBusy,
        ProseStatus::ProseInvalid => {}
        _ => drop(unsafe { Box::from_raw(runtime) }),
    }
    ProseStatus::ProseOk
}

/// Why the last call that failed did so. It ends in a zero, and lasts until the next failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_error(runtime: *const ProseRuntime) -> *const c_char {
    unsafe { runtime.as_ref() }
        .map_or(c"The runtime is null.".as_ptr(), |handle| handle.error.borrow().as_ptr())
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::run::prose_tick;

    /// No input is known to cause a panic, so C cannot test this.
    #[test]
    fn a_panic_stops_its_own_runtime_and_nothing_else() {
        let (broken, sound) = (prose_new(1), prose_new(1));
        unsafe {
            assert!(guard(broken, |_| panic!("a bug")) == ProseStatus::ProseInternal);
            assert!(prose_tick(broken, 1.0, std::ptr::null_mut()) == ProseStatus::ProseInternal);
            assert_eq!(CStr::from_ptr(prose_error(broken)), c"The runtime has hit a bug, and has stopped.");
            assert!(prose_tick(sound, 1.0, std::ptr::null_mut()) == ProseStatus::ProseOk);
            assert!([broken, sound].map(|runtime| prose_free(runtime)) == [ProseStatus::ProseOk; 2]);
        }
    }
}
