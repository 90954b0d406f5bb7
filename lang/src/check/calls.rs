//! The rules for events, functions and calls.

use std::collections::BTreeSet;

use super::rules::{Context, Rules};
use crate::Diagnostic;
use crate::builtin::{Builtin, builtin, defines_function};
use crate::suggest::{counted, did_you_mean, quoted};
use crate::syntax::*;

impl<'a> Rules<'a> {
    pub fn gather_functions(&mut self, file: &'a File) {
        let taken = |name| {
            let message = format!("There is already a function called {}.", quoted(name));
            Diagnostic::error("name-taken", message).advise("Choose another name.")
        };
        for function in file.functions() {
            let name = function.name.as_str();
            if builtin(name).is_some() || self.functions.insert(name, function.parameters.len()).is_some() {
                self.report.add(At { span: function.name_span, origin: function.origin }, taken(name));
            }
        }
        for event in file.sentences().flat_map(|sentence| &sentence.events) {
            let Some((how, [first, inputs @ ..])) = event.as_call() else { continue };
            let is_taken = match (how, first.as_text()) {
                ("called", Some(name)) => self.called.insert(name, inputs.len()).is_some(),
                ("shared called", Some(name)) => !self.shared.insert(name),
                _ => false,
            };
            if is_taken {
                self.report.add(first.at(), taken(first.as_text().unwrap_or_default()));
            }
        }
    }

    pub fn event(&mut self, event: &'a Expr, sentence: &Sentence, is_top: bool) {
        let is_event =
            |name| builtin(name).map_or(!self.functions.contains_key(name), |builtin| builtin.event);
        let Some((name, arguments)) = event.as_call().filter(|(name, _)| is_event(name)) else {
            let error = Diagnostic::error("misplaced", "This is not an event.");
            return self.report.add(event.at(), error.advise("A condition goes after “return” in “when:”."));
        };
        if self.inputs.is_some() {
            self.misplaced(event.at(), "A function runs when it is called, so it cannot wait for an event.");
        }
        if let (true, [_, inputs @ ..]) = (defines_function(name), arguments) {
            if !is_top || !std::ptr::eq(event, &sentence.events[0]) {
                self.misplaced(
                    event.at(),
                    "A function needs a top-level sentence of its own, with no other event.",
                );
            }
            let mut seen = BTreeSet::new();
            for input in inputs {
                if let Some(name) = self.fixed_name(input).filter(|name| !seen.insert(*name)) {
                    let message = format!("This function already has an input called {}.", quoted(name));
                    self.report.add(input.at(), Diagnostic::error("name-taken", message));
                }
            }
            self.inputs = Some(seen.into());
        }
        self.call(event, name, arguments, false);
        self.operands(arguments);
    }

    pub fn call(&mut self, call: &Expr, name: &str, arguments: &'a [Expr], is_statement: bool) {
        let Some(builtin) = builtin(name) else {
            if let Some(&wanted) = self.functions.get(name) {
                self.count(call, name, wanted, arguments.len());
            }
            return;
        };
        if !builtin.accepts(arguments.len()) {
            return self.report.add(call.at(), builtin.miscounted(arguments.len()));
        }
        match name {
            "wait" if self.context != Context::Then || !is_statement => {
                self.misplaced(
                    call.at(),
                    "Waiting only works as an action in THEN, and not inside a function.",
                );
            }
            "called" | "shared called" | "shared call" => drop(self.fixed_name(&arguments[0])),
            "call" => self.call_by_name(call, &arguments[0], arguments.len() - 1),
            "input" => self.input(&arguments[0]),
            _ => {}
        }
    }

    fn call_by_name(&mut self, call: &Expr, first: &'a Expr, given: usize) {
        let Some(name) = self.fixed_name(first) else { return };
        if let Some(&wanted) = self.called.get(name) {
            self.count(call, name, wanted, given);
        } else if self.report.has_room() {
            let error = Diagnostic::error(
                "unknown-function",
                format!("This script has no function called {}.", quoted(name)),
            );
            let hint = match self.shared.contains(name) {
                true => Some("It is shared, so use “Run shared” (shared call).".into()),
                false => did_you_mean(name, self.called.keys().copied()),
            };
            self.report.add(first.at(), error.with_hint(hint));
        }
    }

    fn input(&mut self, first: &'a Expr) {
        let Some(name) = self.fixed_name(first) else { return };
        let Some(inputs) = &self.inputs else {
            return self.misplaced(first.at(), "An input can only be read inside the function that has it.");
        };
        if self.report.has_room() && !inputs.contains(name) {
            let error = Diagnostic::error(
                "unknown-name",
                format!("This function has no input called {}.", quoted(name)),
            );
            self.report.add(first.at(), error.with_hint(did_you_mean(name, inputs.iter().copied())));
        }
    }

    /// Functions and inputs are found before a script runs, so their names cannot be worked out.
    fn fixed_name(&mut self, expr: &'a Expr) -> Option<&'a str> {
        let name = expr.as_text().filter(|name| !name.is_empty());
        if name.is_none() {
            self.report.add(expr.at(), Diagnostic::error("needs-name", "Type a name here."));
        }
        name
    }

    fn count(&mut self, call: &Expr, name: &str, wanted: usize, given: usize) {
        if wanted != given {
            self.report.add(call.at(), miscounted(name, wanted, given));
        }
    }
}

pub(crate) fn miscounted(name: &str, wanted: usize, given: usize) -> Diagnostic {
    let message = format!("{} takes {}, but gets {given}.", quoted(name), counted(wanted, "value"));
    Diagnostic::error("wrong-count", message)
}

impl Builtin {
    /// The error for a call with a number of values that it does not accept.
    pub fn miscounted(&self, given: usize) -> Diagnostic {
        let parameters: Vec<_> = self.parameters.iter().map(|parameter| parameter.noun()).collect();
        let usage = format!("Write it as {}({}).", self.name, parameters.join(", "));
        miscounted(self.name, given.clamp(self.required, self.parameters.len()), given).advise(&usage)
    }
}
