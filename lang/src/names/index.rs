//! Which names a project's scripts set and use, and the hints that follow from that.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use serde::Serialize;

use super::Facts;
use super::facts::Usage;
use super::mention::{Place, SIGNATURE, Spelling, WORDS};
use crate::builtin::SHARED_FUNCTION;
use crate::limits::MAX_DIAGNOSTICS;
use crate::suggest::{LONGEST, nearest, quoted};
use crate::syntax::quote;
use crate::{Diagnostic, Edit, Fix, Host, Registry};

/// How many names that share one slip are compared.
const MOST_SIMILAR: usize = 20;

/// Adding a script, removing it and getting its hints each cost in proportion to that script alone.
#[derive(Debug, Clone, Default)]
pub struct Index {
    kinds: HashMap<String, Names>,
}

#[derive(Debug, Clone, Default)]
struct Names {
    counts: HashMap<String, Counts>,
    /// Each name under each of its `slips`. Two names that are one slip apart share one.
    by_slip: BTreeSet<(u64, Arc<str>)>,
}

/// Numbers of scripts.
#[derive(Debug, Clone, Copy, Default)]
struct Counts {
    holding: isize,
    setting: isize,
    using: isize,
    setting_number: isize,
    adding_fractions: isize,
}

/// A name that the project uses.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ProjectName))]
pub struct Name {
    /// As in a slot's `holds`: `key`, `message`, `function`, `parameter`, `page`, or one of the project's own.
    pub kind: String,
    pub name: String,
}

impl Index {
    pub fn add(&mut self, facts: &Facts) {
        self.count(facts, 1);
    }

    /// Takes back an earlier `add` of the same facts.
    pub fn remove(&mut self, facts: &Facts) {
        self.count(facts, -1);
    }

    /// For completion, in order.
    pub fn names(&self) -> Vec<Name> {
        let all =
            self.kinds.iter().flat_map(|(kind, names)| names.counts.keys().map(move |name| (kind, name)));
        let known =
            all.filter(|(kind, name)| !name.is_empty() && ![WORDS, SIGNATURE].contains(&kind.as_str()));
        let mut names: Vec<_> =
            known.map(|(kind, name)| Name { kind: kind.clone(), name: name.clone() }).collect();
        names.sort_unstable();
        names
    }

    /// The problems of one script that has been added, beyond those that compiling it finds.
    ///
    /// All are hints, but for calls that `host` does not offer.
    pub fn problems(&self, facts: &Facts, registry: &Registry, host: Option<&Host>) -> Vec<Diagnostic> {
        let mut problems = match host {
            Some(host) => super::calls::against_host(facts, registry, host),
            None => super::calls::misspelt(facts, registry),
        };
        for (kind, name, usage) in facts.usages().filter(|(_, name, _)| !name.is_empty()) {
            if let Some(names) = self.kinds.get(kind).filter(|_| problems.len() < MAX_DIAGNOSTICS) {
                let before = problems.len();
                match kind {
                    SIGNATURE => problems.extend(self.miscounted(names, name, usage)),
                    _ => names.hints(kind, name, usage, host.unwrap_or(&Host::default()), &mut problems),
                }
                if problems.len() == before {
                    problems.extend(names.letter_case(kind, name, usage));
                }
            }
        }
        problems.truncate(MAX_DIAGNOSTICS);
        problems
    }

    /// The calls that give a shared function another number of values than it has inputs.
    fn miscounted(&self, signatures: &Names, signature: &str, usage: &Usage) -> Vec<Diagnostic> {
        let (_, name) = signature.split_once(' ').unwrap_or_default();
        let is_shared = self.kinds.get(SHARED_FUNCTION).is_some_and(|names| names.counts(name).setting > 0);
        let message = format!("The shared function {} has another number of inputs.", quoted(name));
        let places = usage.uses.iter().filter(|_| is_shared && signatures.counts(signature).setting == 0);
        places.map(|place| place.locate(Diagnostic::hint("wrong-count", &*message))).collect()
    }

    fn count(&mut self, facts: &Facts, change: isize) {
        for (kind, name, usage) in facts.usages() {
            let Names { counts, by_slip } = self.kinds.entry(kind.into()).or_default();
            let count = counts.entry(name.into()).or_default();
            let is_new = count.holding == 0;
            count.holding += change;
            count.setting += change * isize::from(!usage.sets.is_empty());
            count.using += change * isize::from(!usage.uses.is_empty());
            count.setting_number += change * isize::from(usage.may_set_number);
            count.adding_fractions += change * isize::from(usage.changes_by_fractions);
            let entries = || slips(name).zip(std::iter::repeat(Arc::from(name)));
            if count.holding <= 0 {
                counts.remove(name);
                for entry in entries() {
                    by_slip.remove(&entry);
                }
            } else if is_new {
                by_slip.extend(entries());
            }
        }
    }
}

impl<'a> FromIterator<&'a Facts> for Index {
    fn from_iter<T: IntoIterator<Item = &'a Facts>>(all: T) -> Self {
        let mut index = Self::default();
        all.into_iter().for_each(|facts| index.add(facts));
        index
    }
}

impl Names {
    fn counts(&self, name: &str) -> Counts {
        self.counts.get(name).copied().unwrap_or_default()
    }

    /// Where a name or some words are spelt as others are elsewhere, but for their letter case.
    fn letter_case(&self, kind: &str, name: &str, usage: &Usage) -> Vec<Diagnostic> {
        let own = self.counts(name);
        if !(matches!(kind, "key" | "variable" | "message" | SHARED_FUNCTION)
            || kind == WORDS && own.setting == 0)
        {
            return Vec::new();
        }
        // Of two spellings, the one that more scripts have is taken to be right.
        let is_meant = |other: &&str| match kind {
            WORDS => self.counts(other).setting > 0,
            _ => (self.counts(other).holding, *other) > (own.holding, name),
        };
        let folded = name.to_lowercase();
        let twins = slips(name).next_back().into_iter().flat_map(|whole| self.sharing(whole));
        let mut twins = twins.filter(|other| *other != name && other.to_lowercase() == folded);
        let Some(meant) = twins.find(is_meant) else { return Vec::new() };
        let message = format!(
            "{} and {} differ only in letter case, so they are not the same.",
            quoted(name),
            quoted(meant)
        );
        let hint = |place| suggest(place, Diagnostic::hint("letter-case", &*message), Some(meant));
        usage.uses.iter().chain(&usage.sets).map(hint).collect()
    }

    fn sharing(&self, slip: u64) -> impl Iterator<Item = &str> {
        let entries = self.by_slip.range((slip, Arc::default())..).take_while(move |entry| entry.0 == slip);
        entries.take(MOST_SIMILAR).map(|(_, name)| &**name)
    }

    fn similar(&self, name: &str) -> impl Iterator<Item = &str> {
        slips(name).flat_map(|slip| self.sharing(slip))
    }

    fn hints(&self, kind: &str, name: &str, usage: &Usage, host: &Host, problems: &mut Vec<Diagnostic>) {
        let counts = |name: &str| self.counts(name);
        let (said, own) = (quoted(name), counts(name));
        // Each is about places where this script uses or sets the name, and about what no script does.
        let mut lacking =
            |places: &[Place], other: fn(Counts) -> isize, from_host: &[String], code, message: String| {
                if places.is_empty() || other(own) > 0 || from_host.iter().any(|known| known == name) {
                    return;
                }
                let candidates = self.similar(name).filter(|candidate| other(counts(candidate)) > 0);
                let meant = nearest(name, candidates.chain(from_host.iter().map(String::as_str)));
                // A name that some script works out as it runs could be this one, and an empty page may be on purpose.
                if meant.is_some() || other(counts("")) == 0 && kind != "page" {
                    problems.extend(
                        places.iter().map(|place| suggest(place, Diagnostic::hint(code, &*message), meant)),
                    );
                }
            };
        match kind {
            "message" => {
                lacking(
                    &usage.uses,
                    |it| it.setting,
                    &host.messages,
                    "never-told",
                    format!("Nothing ever tells {said}."),
                );
                lacking(
                    &usage.sets,
                    |it| it.using,
                    &host.hears,
                    "never-heard",
                    format!("Nothing ever listens for {said}."),
                );
            }
            "key" | "variable" => {
                let message = format!("Nothing ever sets {said}, so it is always 0.");
                lacking(&usage.uses, |it| it.setting, &host.keys, "never-set", message);
                let is_never_number = own.setting > 0 && own.setting_number == 0 && counts("").setting == 0;
                if let Some(place) = usage.used_as_number.as_ref().filter(|_| is_never_number) {
                    let message = format!("A number is needed here, but {said} is never set to one.");
                    problems.push(place.locate(Diagnostic::hint("type-mismatch", message)));
                }
                let exact = usage.compared_exactly.iter().filter(|_| own.adding_fractions > 0);
                problems.extend(exact.map(|place| place.locate(Diagnostic::exact_fraction())));
            }
            SHARED_FUNCTION => {
                let message = format!("No script shares a function called {said}.");
                lacking(&usage.uses, |it| it.setting, &[], "never-shared", message);
                let message =
                    format!("Another script shares a function called {said} too. Only the first is used.");
                let twice = usage.sets.iter().filter(|_| own.setting > 1);
                problems.extend(twice.map(|place| place.locate(Diagnostic::hint("shared-twice", &*message))));
            }
            "page" => lacking(
                &usage.sets,
                |it| it.using,
                &[],
                "empty-page",
                format!("No sentence is on the page {said}."),
            ),
            _ => {}
        }
    }
}

fn suggest(place: &Place, hint: Diagnostic, meant: Option<&str>) -> Diagnostic {
    let Some(meant) = meant else { return place.locate(hint) };
    let change = |edits, replacement| Fix { label: "Change it".into(), edits, replacement };
    let fix = match (place.spelling, &place.uid, place.slot) {
        (Some(Spelling::Typed), Some(uid), Some(slot)) => {
            Some(change(vec![Edit::value(uid, slot, Some(meant.into()))], None))
        }
        (Some(Spelling::Literal(_)), None, _) => Some(change(Vec::new(), Some(quote(meant)))),
        _ => None,
    };
    place.locate(Diagnostic { fix, ..hint.advise(&format!("Did you mean {}?", quoted(meant))) })
}

/// Digests of a name in small letters and without separators: with each letter left out in turn, and last whole.
fn slips(name: &str) -> impl DoubleEndedIterator<Item = u64> {
    let letters = name.chars().filter(|c| !matches!(c, ' ' | '_' | '-')).flat_map(char::to_lowercase);
    let letters: Vec<_> = letters.take(LONGEST).collect();
    (0..=letters.len()).map(move |gone| {
        FixedState::default()
            .hash_one([&letters[..gone], letters.get(gone + 1..).unwrap_or_default()].concat())
    })
}
