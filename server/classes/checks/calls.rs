//! What a check can call, and making its text fit to run.

use prose_lang::builtin::{builtin, library};
use prose_lang::syntax::{Expr, Parsed};
use prose_lang::{Block, FileError, Registry, Span, line_and_column};

/// The calls that the examiner answers, with the least and the most values that each takes.
#[rustfmt::skip]
pub const CALLS: [(&str, usize, usize); 31] = [
    ("errors", 0, 0), ("uses", 1, 1), ("count_blocks", 0, 1), ("count_sentences", 0, 0), ("has_script", 1, 1),
    ("run", 1, 1), ("press", 1, 1), ("hold", 1, 1), ("release", 1, 1), ("click", 1, 1), ("place", 3, 3),
    ("tell", 2, 3), ("tell_every", 2, 3), ("tell_all", 1, 2), ("wbset", 3, 3), ("wbadd", 3, 3),
    ("wbget", 2, 2), ("object", 1, 1), ("first", 1, 1), ("exists", 1, 1), ("count_of", 1, 1),
    ("x_of", 1, 1), ("y_of", 1, 1), ("heading", 1, 1), ("distance", 2, 2), ("time", 0, 0),
    ("said", 1, 1), ("played", 1, 1), ("scene", 0, 0), ("result", 0, 0), ("faults", 0, 0),
];

/// The language's own calls that would act on the check's empty world, and so mislead.
const WITHOUT_MEANING: [&str; 10] = [
    "spawn",
    "remove",
    "is_a",
    "set_page",
    "page",
    "delta_time",
    "message_value",
    "event_value",
    "objects_of",
    "shared call",
];

/// The runtime leaves a call with this in front to its host. So `wbget(world, "score")` reads the student's world.
pub const OF_THE_GAME: &str = "game.";

/// The text to load, or the first reason why it cannot be.
pub fn prepare(prose: &str, registry: &Registry) -> Result<String, FileError> {
    let Parsed { tree, diagnostics } = prose_lang::load(prose);
    let at = |span: Span, message: String| {
        let (line, column) = line_and_column(prose, span.range().start);
        FileError { line, column, message, hint: None }
    };
    let first = diagnostics.into_iter().next();
    let mut problem =
        first.map(|it| FileError { hint: it.hint, ..at(it.span.unwrap_or_default(), it.message) });
    if let Some(sentence) = tree.sentences().next() {
        problem.get_or_insert(at(
            sentence.name_span,
            "A check is a list of statements, with no sentence.".into(),
        ));
    }
    let mut redirected = Vec::new();
    tree.walk_expressions(&mut |expr: &Expr| {
        let Some((name, values)) = expr.as_call() else { return };
        if tree.functions().any(|function| function.name == name) {
            return;
        }
        match objection(name, values, registry) {
            Some(why) => drop(problem.get_or_insert_with(|| at(expr.span, why))),
            None if CALLS.iter().any(|call| call.0 == name) => redirected.push(expr.span.range().start),
            None => {}
        }
    });
    if let Some(problem) = problem {
        return Err(problem);
    }
    redirected.sort_unstable();
    let mut program = prose.to_owned();
    redirected.into_iter().rev().for_each(|at| program.insert_str(at, OF_THE_GAME));
    // Text with nothing but comments is a check too, and passes.
    Ok(program + "\nreturn;\n")
}

fn objection(name: &str, values: &[Expr], registry: &Registry) -> Option<String> {
    let Some(&(_, least, most)) = CALLS.iter().find(|call| call.0 == name) else {
        let is_pure = builtin(name).or(library(name)).is_some()
            && !WITHOUT_MEANING.contains(&name)
            && !name.starts_with("wb");
        return (!is_pure).then(|| format!("A check cannot call “{name}”."));
    };
    if !(least..=most).contains(&values.len()) {
        let wanted = if least == most { least.to_string() } else { format!("{least} or {most}") };
        return Some(format!("“{name}” takes {wanted} values, and here it gets {}.", values.len()));
    }
    let text = values.first().and_then(Expr::as_text)?;
    match name {
        "uses" | "count_blocks" if registry.definition(&Block::of_kind(text)).is_none() => {
            Some(format!("The starter has no block “{text}”. A block is named like “movement.move”."))
        }
        "press" | "hold" | "release" if !prose_stage::KEYS.contains(&text.to_lowercase().as_str()) => {
            Some(format!("There is no key “{text}”. Keys are named like “left”, “space” and “a”."))
        }
        _ => None,
    }
}
