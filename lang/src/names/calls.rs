//! Problems with what a script asks of its game.

use super::Facts;
use super::mention::Place;
use crate::builtin::BUILTINS;
use crate::check::miscounted;
use crate::limits::MAX_DIAGNOSTICS;
use crate::suggest::{did_you_mean, quoted};
use crate::{Diagnostic, Host, Registry, Severity};

const ADD_IT: &str = "If it has, add it to host.json.";

pub(super) fn against_host(facts: &Facts, registry: &Registry, host: &Host) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for (name, way) in facts.calls.iter().flat_map(|(name, ways)| ways.iter().map(move |way| (name, way))) {
        let (wanted, other) =
            if way.event { (&host.events, &host.functions) } else { (&host.functions, &host.events) };
        let what = if way.event { "event" } else { "function" };
        let error = match wanted.iter().find(|offer| offer.name == *name) {
            _ if problems.len() >= MAX_DIAGNOSTICS => break,
            Some(offer) => {
                match offer.parameters.as_ref().filter(|parameters| !way.suits(parameters.len())) {
                    Some(parameters) => miscounted(name, parameters.len(), way.count)
                        .advise(&format!("The game has it as {name}({}).", parameters.join(", "))),
                    None => continue,
                }
            }
            None => {
                let known =
                    wanted.iter().map(|offer| offer.name.as_str()).chain(BUILTINS.iter().map(|it| it.name));
                let hint = match other.iter().any(|offer| offer.name == *name) {
                    true if way.event => {
                        Some("The game has it as a function, so use it as a condition.".into())
                    }
                    true => Some("The game has it as an event, so it belongs on the “events:” line.".into()),
                    false => did_you_mean(name, known).filter(|_| registry.callable(name).is_none()),
                };
                let message = format!("The game has no {what} called {}.", quoted(name));
                Diagnostic::error("not-in-game", message).advise(hint.as_deref().unwrap_or(ADD_IT))
            }
        };
        problems.extend(at_each(&way.places, error));
    }
    problems.extend(host.constants.iter().flat_map(|offered| unknown_constants(facts, offered)));
    problems
}

fn unknown_constants(facts: &Facts, offered: &[String]) -> impl Iterator<Item = Diagnostic> {
    let unknown = facts.constants.iter().filter(|(name, _)| !offered.contains(name));
    unknown.take(MAX_DIAGNOSTICS).flat_map(|(name, places)| {
        let hint = did_you_mean(name, offered.iter().map(String::as_str));
        let error =
            Diagnostic::error("not-in-game", format!("The game has no constant called {}.", quoted(name)));
        at_each(places, error.advise(hint.as_deref().unwrap_or(ADD_IT)))
    })
}

/// Without a host.json, any call might be the game's. Only one that looks like a slip gets a hint.
pub(super) fn misspelt(facts: &Facts, registry: &Registry) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for (name, ways) in
        facts.calls.iter().filter(|(name, _)| registry.callable(name).is_none()).take(MAX_DIAGNOSTICS)
    {
        if let Some(meant) = did_you_mean(name, registry.call_names()) {
            let hint =
                Diagnostic::hint("unknown-call", format!("No block calls {}.", quoted(name))).advise(&meant);
            problems.extend(ways.iter().flat_map(|way| at_each(&way.places, hint.clone())));
        }
    }
    for (name, way) in facts.calls.iter().flat_map(|(name, ways)| ways.iter().map(move |way| (name, way))) {
        let counts = registry.callable(name).and_then(|known| known.counts.as_deref()).unwrap_or_default();
        if let Some(&usual) = counts.first().filter(|_| !counts.iter().any(|count| way.suits(*count))) {
            let hint = Diagnostic { severity: Severity::Hint, ..miscounted(name, usual, way.count) };
            problems.extend(at_each(&way.places, hint.advise("That is how many its block gives it.")));
        }
    }
    problems
}

fn at_each(places: &[Place], diagnostic: Diagnostic) -> impl Iterator<Item = Diagnostic> {
    places.iter().map(move |place| place.locate(diagnostic.clone()))
}
