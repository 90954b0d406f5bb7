//! Loading scripts, and asking what was loaded or lacking.

use std::collections::BTreeSet;
use std::ffi::{c_char, c_void};

use prose_runtime::{Error, Needs, Source};

use crate::handle::{Inside, Outcome, ProseRuntime, ProseStatus, Refusal, guard, past_the_end};
use crate::value::{ProseText, give, list, text};

#[repr(C)]
pub struct ProseSource {
    pub name: *const c_char,
    pub prose: *const c_char,
}

#[repr(C)]
#[derive(Clone, Copy)]
#[allow(clippy::enum_variant_names)]
pub enum ProseNeedKind {
    ProseNeedFunction = 0,
    ProseNeedEvent = 1,
    ProseNeedConstant = 2,
}

/// Something that scripts ask of the game.
#[repr(C)]
pub struct ProseNeed {
    pub kind: ProseNeedKind,
    pub name: ProseText,
}

fn note_missing(missing: &mut Needs, loaded: Result<(), Error>) -> Outcome {
    *missing = if let Err(Error::Missing(needs)) = &loaded { (**needs).clone() } else { Needs::default() };
    Ok(loaded?)
}

/// Replaces all scripts with those of a bundle's JSON. Objects and whiteboards stay, and unchanged sentences carry
/// on. If it fails, the old scripts keep running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_load_bundle(
    runtime: *mut ProseRuntime,
    json: *const c_void,
    length: usize,
) -> ProseStatus {
    unsafe {
        guard(runtime, |Inside { runtime, game, missing, .. }| {
            note_missing(missing, runtime.load_bundle(game, list(json.cast(), length)?))
        })
    }
}

/// Likewise from Prose text. The scripts run in this order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_load(
    runtime: *mut ProseRuntime,
    sources: *const ProseSource,
    count: usize,
) -> ProseStatus {
    unsafe {
        guard(runtime, |Inside { runtime, game, missing, .. }| {
            let sources =
                list(sources, count)?.iter().map(|it| Ok(Source::new(text(it.name)?, text(it.prose)?)));
            note_missing(missing, runtime.load(game, &sources.collect::<Result<Vec<_>, Refusal>>()?))
        })
    }
}

/// The name of a loaded script that is not a check. Count up from 0 until it is `PROSE_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_script(
    runtime: *const ProseRuntime,
    index: usize,
    name: *mut ProseText,
) -> ProseStatus {
    unsafe {
        guard(runtime, |inside| {
            give(name, || inside.runtime.scripts().nth(index).map(Into::into).ok_or_else(past_the_end))
        })
    }
}

/// What the last load lacked, if it gave `PROSE_MISSING`. Count up from 0 until it is `PROSE_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prose_missing(
    runtime: *const ProseRuntime,
    index: usize,
    need: *mut ProseNeed,
) -> ProseStatus {
    fn of_kind(kind: ProseNeedKind, names: &BTreeSet<String>) -> impl Iterator<Item = ProseNeed> {
        names.iter().map(move |name| ProseNeed { kind, name: name.as_str().into() })
    }
    unsafe {
        guard(runtime, |Inside { missing, .. }| {
            let mut all = of_kind(ProseNeedKind::ProseNeedFunction, &missing.functions)
                .chain(of_kind(ProseNeedKind::ProseNeedEvent, &missing.events))
                .chain(of_kind(ProseNeedKind::ProseNeedConstant, &missing.constants));
            give(need, || all.nth(index).ok_or_else(past_the_end))
        })
    }
}
