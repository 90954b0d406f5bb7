//! Giving faults their place, and counting those that repeat.

use std::collections::BTreeMap;

use super::{Machine, Owner};
use crate::fault::Trouble;
use crate::state::State;
use crate::word::Word;
use crate::{Fault, FaultKind};

/// This tick's faults, one for each place. The order in which objects were run leaves no trace in them.
#[derive(Default)]
pub struct Faults {
    /// Each with the row of the object that it names.
    found: BTreeMap<(Owner, usize), (usize, Fault)>,
}

impl Faults {
    pub fn take(&mut self) -> impl Iterator<Item = Fault> + use<> {
        std::mem::take(&mut self.found).into_values().map(|(_, fault)| fault)
    }
}

impl Machine<'_> {
    /// `at` is the instruction that failed.
    #[cold]
    pub fn report(&mut self, owner: Owner, at: usize, row: usize, trouble: Trouble) {
        let (kind, message) = *trouble.0;
        let object = self.state.objects.ids.get(row).copied();
        if let Some((oldest, fault)) = self.faults.found.get_mut(&(owner, at)) {
            fault.count += 1;
            if row < *oldest {
                (*oldest, fault.kind, fault.message, fault.object) = (row, kind, message, object);
            }
            return;
        }
        let program = self.program;
        let (own, sentence) = match owner {
            Owner::Sentence(index) => (program.sentences[index].script, Some(index)),
            Owner::Check(script) => (script, None),
        };
        // A shared function has its faults in its own script.
        let script = program.scripts.partition_point(|script| script.start as usize <= at) - 1;
        let function =
            || program.functions.iter().find(|it| (it.start..it.start + it.steps).contains(&(at as u32)));
        let sentence =
            if script == own { sentence } else { function().and_then(|function| function.sentence) };
        let sentence = sentence.map(|index| &program.sentences[index]);
        let (script, span) = (&program.scripts[script], program.spans[at]);
        let fault = Fault {
            kind,
            message,
            script: script.name.clone(),
            sentence: sentence.map(|sentence| sentence.name.clone()),
            sentence_uid: sentence.and_then(|sentence| sentence.uid.clone()),
            line: script.places.line(span),
            block: script.places.uid(span),
            object,
            count: 1,
        };
        self.faults.found.insert((owner, at), (row, fault));
    }
}

/// Why working with these two values gave no finite number, or no order. They come as the words' own bits.
#[cold]
#[inline(never)]
pub fn bad_numbers(state: &State, a: f64, b: f64, divides: bool) -> Trouble {
    match [a, b].map(Word::number).into_iter().find(|word| !word.is_number()) {
        Some(wrong) => state.wrong_type("a number", wrong),
        None if divides && b == 0.0 => Trouble::new(FaultKind::Arithmetic, "This divides by zero."),
        None => Trouble::new(FaultKind::Arithmetic, "The result is too large, or is not a number."),
    }
}

/// Likewise for one value. Only a square root can fail on a number.
#[cold]
pub fn bad_number(state: &State, a: f64) -> Trouble {
    match a < 0.0 {
        true => Trouble::new(FaultKind::Arithmetic, "A number below 0 has no square root."),
        false => bad_numbers(state, a, 0.0, false),
    }
}
