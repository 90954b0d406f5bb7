//! Which names a project's scripts set and use, and the hints that follow from that.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use serde::Serialize;

use super::Facts;
use super::facts::Usage;
use super::mention::{Place, Spelling};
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
        let known = all.filter(|(_, name)| !name.is_empty());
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
                names.hints(kind, name, usage, host.unwrap_or(&Host::default()), &mut problems);
            }
        }
        problems.truncate(MAX_DIAGNOSTICS);
        problems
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
    fn similar(&self, name: &str) -> impl Iterator<Item = &str> {
        let sharing =
            |slip| self.by_slip.range((slip, Arc::default())..).take_while(move |entry| entry.0 == slip);
        slips(name).flat_map(move |slip| sharing(slip).take(MOST_SIMILAR)).map(|(_, name)| &**name)
    }

    fn hints(&self, kind: &str, name: &str, usage: &Usage, host: &Host, problems: &mut Vec<Diagnostic>) {
        let counts = |name: &str| self.counts.get(name).copied().unwrap_or_default();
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

/// Digests of a name in small letters and without separators: whole, and with each letter left out in turn.
fn slips(name: &str) -> impl Iterator<Item = u64> {
    let letters = name.chars().filter(|c| !matches!(c, ' ' | '_' | '-')).flat_map(char::to_lowercase);
    let letters: Vec<_> = letters.take(LONGEST).collect();
    (0..=letters.len()).map(move |gone| {
        FixedState::default()
            .hash_one([&letters[..gone], letters.get(gone + 1..).unwrap_or_default()].concat())
    })
}
