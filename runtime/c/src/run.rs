//! Ticking, faults, budgets and saved games.

use std::ffi::{c_char, c_void};

use prose_runtime::{Budgets, Fault, FaultKind};

use crate::handle::{Inside, ProseRuntime, ProseStatus, guard, past_the_end};
use crate::value::{PROSE_NOBODY, ProseText, give, list, text};

#[repr(C)]
#[allow(clippy::enum_variant_names)]
pub enum ProseFaultKind {
    ProseFaultArithmetic = 0,
    ProseFaultType = 1,
    ProseFaultSteps = 2,
    ProseFaultDepth = 3,
    ProseFaultMemory = 4,
    ProseFaultMessages = 5,
    ProseFaultObjects = 6,
    ProseFaultHost = 7,
    /// The script called `fail`, and the message is its reason.
    ProseFaultFailed = 8,
    /// An index that a list or a text does not have.
    ProseFaultRange = 9,
    /// A call finds no function that takes its values, or the `wait` at which a game was saved is gone.
    ProseFaultMissing = 10,
}

/// One place at which a sentence or a check stopped. Text that does not apply is empty.
#[repr(C)]
pub struct ProseFault {
    pub kind: ProseFaultKind,
    pub message: ProseText,
    pub script: ProseText,
    pub sentence: ProseText,
    pub sentence_uid: ProseText,
    /// The uid of the block.
    pub block: ProseText,
    pub line: usize,
    /// The oldest object that it happened to.
    pub object: u64,
    /// How often it happened here in this tick.
    pub count: u64,
}

/// docs/embedding.md says what each is, and gives the defaults.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ProseBudgets {
    pub steps: u64,
    pub steps_per_tick: u64,
    pub depth: usize,
    pub memory: usize,
    pub text: usize,
    pub messages: usize,
    pub spawns: usize,
    pub objects: usize,
}

impl From<&Fault> for ProseFault {
    fn from(fault: &Fault) -> Self {
        let optional = |text: &Option<String>| text.as_deref().unwrap_or("").into();
        Self {
            kind: match fault.kind {
                FaultKind::Arithmetic => ProseFaultKind::ProseFaultArithmetic,
                FaultKind::Type => ProseFaultKind::ProseFaultType,
                FaultKind::Steps => ProseFaultKind::ProseFaultSteps,
                FaultKind::Depth => ProseFaultKind::ProseFaultDepth,
                FaultKind::Memory => ProseFaultKind::ProseFaultMemory,
                FaultKind::Messages => ProseFaultKind::ProseFaultMessages,
                FaultKind::Objects => ProseFaultKind::ProseFaultObjects,
                FaultKind::Host => ProseFaultKind::ProseFaultHost,
                FaultKind::Failed => ProseFaultKind::ProseFaultFailed,
                FaultKind::Range => ProseFaultKind::ProseFaultRange,
                FaultKind::Missing => ProseFaultKind::ProseFaultMissing,
            },
            message: fault.message.as_str().into(),
            script: fault.script.as_str().into(),
            sentence: optional(&fault.sentence),
            sentence_uid: optional(&fault.sentence_uid),
            block: optional(&fault.block),
            line: fault.line,
            object: fault.object.unwrap_or(PROSE_NOBODY),
            count: fault.count,
        }
    }
}

/// Runs one tick that lasts so many seconds, and says how many faults it had. `faults` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_tick(
    runtime: *mut ProseRuntime,
    seconds: f64,
    faults: *mut usize,
) -> ProseStatus {
    unsafe {
        guard(runtime, |Inside { runtime, game, .. }| {
            let count = runtime.tick(game, seconds).len();
            if faults.is_null() { Ok(()) } else { give(faults, || Ok(count)) }
        })
    }
}

/// Runs a script once, as a check. If it did not pass, fault 0 says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_check(
    runtime: *mut ProseRuntime,
    name: *const c_char,
    passed: *mut bool,
) -> ProseStatus {
    unsafe {
        guard(runtime, |Inside { runtime, game, .. }| {
            give(passed, || Ok(runtime.check(game, text(name)?)?.is_none()))
        })
    }
}

/// A fault of the last tick or check.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_fault(
    runtime: *const ProseRuntime,
    index: usize,
    fault: *mut ProseFault,
) -> ProseStatus {
    unsafe {
        guard(runtime, |inside| {
            give(fault, || inside.runtime.faults().get(index).map(Into::into).ok_or_else(past_the_end))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_budgets(
    runtime: *const ProseRuntime,
    budgets: *mut ProseBudgets,
) -> ProseStatus {
    unsafe {
        guard(runtime, |inside| {
            let Budgets { steps, steps_per_tick, depth, memory, text, messages, spawns, objects } =
                *inside.runtime.budgets_mut();
            give(budgets, || {
                Ok(ProseBudgets { steps, steps_per_tick, depth, memory, text, messages, spawns, objects })
            })
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_set_budgets(runtime: *mut ProseRuntime, budgets: ProseBudgets) -> ProseStatus {
    let ProseBudgets { steps, steps_per_tick, depth, memory, text, messages, spawns, objects } = budgets;
    unsafe {
        guard(runtime, |inside| {
            *inside.runtime.budgets_mut() =
                Budgets { steps, steps_per_tick, depth, memory, text, messages, spawns, objects };
            Ok(())
        })
    }
}

/// The whole run, as JSON, which lasts until the next `prose_save`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_save(runtime: *mut ProseRuntime, json: *mut ProseText) -> ProseStatus {
    unsafe {
        guard(runtime, |Inside { runtime, save, .. }| {
            give(json, || {
                *save = runtime.save();
                Ok(save.as_str().into())
            })
        })
    }
}

/// Replaces the run with a saved one, under the scripts that are loaded now, which may be newer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_restore(
    runtime: *mut ProseRuntime,
    json: *const c_void,
    length: usize,
) -> ProseStatus {
    unsafe { guard(runtime, |inside| Ok(inside.runtime.restore(list(json.cast(), length)?)?)) }
}
