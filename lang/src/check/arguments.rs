//! Hints about calls that the library or the game answers. They are not errors, since the game has the last word.

use foldhash::HashSet;

use super::Report;
use super::fractions::Fractions;
use super::values::{is_pure, type_of, unused_value, wrong_type};
use crate::builtin::Builtin;
use crate::registry::Callable;
use crate::suggest::{nearest, quoted};
use crate::syntax::{Expr, File, StmtKind, quote};
use crate::{Diagnostic, Registry, Severity, SlotType};

/// A longer list of choices is not spelt out.
const MOST_LISTED: usize = 8;

pub(super) fn check(file: &File, registry: &Registry, report: &mut Report) {
    let own: HashSet<_> = file.functions().map(|function| function.name.as_str()).collect();
    let known = |name| registry.callable(name).filter(|_| !own.contains(name));
    let (mut fractions, mut has_library) = (Fractions::default(), false);
    file.walk_expressions(&mut |expr| {
        fractions.note(expr);
        let Some((name, arguments)) = expr.as_call() else { return };
        match known(name).filter(|_| report.has_room_for_hints()) {
            Some(Callable { builtin: Some(call), .. }) if call.is_library => {
                has_library = true;
                check_library(call, expr, report);
            }
            Some(callable) => check_choices(callable, arguments, report),
            None => {}
        }
    });
    fractions.report(report);
    if has_library {
        file.walk_statements(&mut |statement| {
            if let StmtKind::Expr(expr) = &statement.kind
                && expr
                    .as_call()
                    .and_then(|(name, _)| known(name)?.builtin)
                    .is_some_and(|it| it.is_library && is_pure(it))
            {
                report.add(
                    expr.at(),
                    unused_value().advise("It changes nothing by itself, so keep its result."),
                );
            }
        });
    }
}

fn check_library(call: &Builtin, expr: &Expr, report: &mut Report) {
    let arguments = expr.operands();
    if !call.accepts(arguments.len()) {
        return report
            .add(expr.at(), Diagnostic { severity: Severity::Hint, ..call.miscounted(arguments.len()) });
    }
    for (argument, &wanted) in arguments.iter().zip(call.parameters) {
        if matches!(wanted, SlotType::Number | SlotType::Entity | SlotType::List)
            && let Some(found) = type_of(argument).filter(|found| *found != wanted)
        {
            report.add(argument.at(), wrong_type(found, wanted));
        }
    }
}

fn check_choices(callable: &Callable, arguments: &[Expr], report: &mut Report) {
    for (argument, choices) in arguments.iter().zip(&callable.choices) {
        let (Some(text), Some(choices @ [_, ..])) = (argument.as_text(), choices.as_deref()) else {
            continue;
        };
        // A colour may also be given by its code.
        if choices.iter().any(|choice| choice == text) || text.starts_with('#') {
            continue;
        }
        let hint =
            Diagnostic::hint("unknown-choice", format!("{} is not one of the choices here.", quoted(text)));
        let mut distinct = HashSet::default();
        let choices: Vec<_> = choices.iter().map(String::as_str).filter(|it| distinct.insert(*it)).collect();
        // As in "ArrowLeft" and "spacebar".
        let is_inside = |choice: &&str| choice.len() > 1 && text.to_lowercase().contains(choice);
        let hint = match nearest(text, choices.iter().copied()).or(choices.iter().copied().find(is_inside)) {
            Some(meant) => {
                hint.advise(&format!("Did you mean {}?", quoted(meant))).with_text("Change it", quote(meant))
            }
            None if choices.len() <= MOST_LISTED => {
                hint.advise(&format!("Use one of: {}.", choices.join(", ")))
            }
            None => hint.advise("The block for this call lists them."),
        };
        report.add(argument.at(), hint);
    }
}
