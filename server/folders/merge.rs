//! Carries the changes made in one copy of a project over to another, and keeps those made there.

use std::collections::{HashMap, HashSet};

use prose_lang::{Project, Source};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::compiled::edited_by_hand;
use super::inventory::{Base, Difference, FILES, Inventory, Item, Mark, agree, by_key, keys, order_label};
use super::sentences;
use crate::platform::error::{Error, Result};
use crate::platform::standard;

const NAME: &str = "name";

/// Which of the receiving side's own changes may be lost.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Overwrite {
    /// Refuse if both sides changed the same thing.
    #[default]
    Nothing,
    /// Those where both sides changed the same thing.
    Conflicts,
    /// All: the receiving side becomes a copy.
    Everything,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Push,
    Pull,
}

pub struct Merged {
    /// What the receiving side becomes.
    pub project: Project,
    pub differences: Vec<Difference>,
    /// What the folder remembers afterwards: the sending side as it is.
    pub base: Base,
}

pub fn merge(
    direction: Direction,
    folder: &Project,
    server: &Project,
    base: Option<Base>,
    overwrite: Overwrite,
) -> Result<Merged> {
    let (mut local, remote) = (Inventory::of(folder)?, Inventory::of(server)?);
    let mut base = match base {
        Some(base) => base,
        None => first_base(&local, direction == Direction::Push && server.scripts.is_empty())?,
    };
    // A folder renames its project only if the name in it has been changed.
    let old_name = base.get(NAME).and_then(|marks| marks.first());
    if old_name.zip(local.list(NAME).first()).is_none_or(|(old, new)| old.is_like(&new.mark)) {
        match direction {
            Direction::Push => drop(local.0.insert(NAME.into(), remote.list(NAME).into())),
            Direction::Pull => {
                drop(base.insert(NAME.into(), local.list(NAME).iter().map(|it| it.mark.clone()).collect()))
            }
        }
    }
    let conflicts = edited_by_hand(folder, &local, &remote, &base);
    let mut merger = Merger { direction, overwrite, conflicts, merged: HashSet::new() };
    if let (Some(file), Overwrite::Nothing) = (merger.conflicts.first(), overwrite) {
        let detail = format!(
            "{file} is not what its .json compiles to, so an edit made in it would be lost. To keep that \
             edit, put it into the .json with `prose decompile --write`. Otherwise, delete the .prose."
        );
        return Err(Error::Conflicts { detail, conflicts: merger.conflicts });
    }
    let (source, target) = if direction == Direction::Push { (&local, &remote) } else { (&remote, &local) };
    let lists = source.0.keys().map(|name| {
        let base = base.get(name).map_or(&[][..], Vec::as_slice);
        (name.clone(), merger.list(name, base, source.list(name), target.list(name)))
    });
    let merged = Inventory(lists.collect());
    if !merger.conflicts.is_empty() && overwrite == Overwrite::Nothing {
        let detail = "The folder and the server have each changed the same things, so nothing was written.";
        return Err(Error::Conflicts { detail: detail.to_owned(), conflicts: merger.conflicts });
    }
    let differences = target.differences(&merged);
    let mut project = merged.into_project()?;
    let registry = project.registry();
    for script in project.scripts.iter_mut().filter(|script| merger.merged.contains(&script.name)) {
        let compiled = Source::Blocks(&script.script).compile(&registry, Some(&project.data));
        script.prose = (!compiled.has_errors()).then_some(compiled.prose);
    }
    Ok(Merged { project, differences, base: source.base() })
}

/// With no pull or push behind them, all that the two sides are known to share is the standard blocks. That a folder
/// lacks some of those counts as deleting them only when no script on the server could be using them.
fn first_base(local: &Inventory, may_delete: bool) -> Result<Base> {
    let mut base = Inventory::of(&standard::project())?.base();
    for (name, marks) in &mut base {
        let present = by_key(local.list(name));
        marks.retain(|mark| may_delete || present.contains_key(&*mark.key));
    }
    Ok(base)
}

struct Merger {
    direction: Direction,
    overwrite: Overwrite,
    conflicts: Vec<String>,
    /// The names of the scripts that were put together from both sides.
    merged: HashSet<String>,
}

impl Merger {
    fn list<'a>(
        &mut self,
        name: &str,
        base: &[Mark],
        source: &[Item<'a>],
        target: &[Item<'a>],
    ) -> Vec<Item<'a>> {
        if self.overwrite == Overwrite::Everything {
            return source.to_vec();
        }
        let (sources, targets) = (by_key(source), by_key(target));
        let bases: HashMap<_, _> = base.iter().map(|mark| (mark.key.as_str(), mark)).collect();
        let mut chosen = HashMap::new();
        for key in keys(source).chain(keys(target).filter(|key| !sources.contains_key(key))) {
            let item =
                self.choose(bases.get(key).copied(), sources.get(key).copied(), targets.get(key).copied());
            chosen.extend(item.map(|item| (key, item)));
        }
        let (mut first, mut second): (Vec<_>, Vec<_>) = (keys(target).collect(), keys(source).collect());
        if name != FILES && self.takes_order(name, base, &second, &first) {
            (first, second) = (second, first);
        }
        weave(&first, &second).into_iter().filter_map(|key| chosen.remove(key)).collect()
    }

    fn choose<'a>(
        &mut self,
        base: Option<&Mark>,
        source: Option<&Item<'a>>,
        target: Option<&Item<'a>>,
    ) -> Option<Item<'a>> {
        let is = |item: Option<&Item>, mark: Option<&Mark>| match (item, mark) {
            (Some(item), Some(mark)) => item.mark.is_like(mark),
            (item, mark) => item.is_none() && mark.is_none(),
        };
        if is(source, target.map(|target| &target.mark)) {
            // The server's copy has every uid, and the newest Prose.
            return if self.direction == Direction::Push { target } else { source }.cloned();
        }
        if is(source, base) {
            return target.cloned();
        }
        if !is(target, base) {
            let (merged, is_clean) =
                base.zip(source.zip(target)).and_then(|(base, both)| self.script(base, both.into())).unzip();
            let named = source.or(target).filter(|item| item.is_worth_naming() && is_clean != Some(true));
            self.conflicts.extend(named.map(|item| item.mark.label.clone()));
            return merged.or_else(|| source.cloned());
        }
        source.cloned()
    }

    /// Merges two versions of a script sentence by sentence, and says whether that went without a conflict.
    fn script<'a>(
        &mut self,
        base: &Mark,
        both @ [source, target]: [&Item<'a>; 2],
    ) -> Option<(Item<'a>, bool)> {
        if source.mark.label != target.mark.label {
            return None;
        }
        let mut inner = Self { conflicts: Vec::new(), merged: HashSet::new(), ..*self };
        let merged = sentences::merge(base, both, |base, source, target| {
            inner.list("sentences", base, source, target)
        })?;
        self.merged.insert(merged.as_script()?.name.clone());
        Some((merged, inner.conflicts.is_empty()))
    }

    /// Whether the source's order is the one to follow.
    fn takes_order(&mut self, name: &str, base: &[Mark], source: &[&str], target: &[&str]) -> bool {
        let base: Vec<_> = base.iter().map(|mark| mark.key.as_str()).collect();
        if agree(source, target) {
            return false;
        }
        let (source_moved, target_moved) = (!agree(source, &base), !agree(target, &base));
        if source_moved == target_moved {
            self.conflicts.push(order_label(name));
        }
        source_moved || !target_moved
    }
}

/// `first`, with each key that only `second` has ahead of the shared key that follows it there, or else at the end.
fn weave<'a>(first: &[&'a str], second: &[&'a str]) -> Vec<&'a str> {
    let mut ahead: HashMap<_, _> = first.iter().map(|&key| (key, Vec::new())).collect();
    let mut waiting = Vec::new();
    for &key in second {
        match ahead.get_mut(key) {
            Some(run) => run.append(&mut waiting),
            None => waiting.push(key),
        }
    }
    first
        .iter()
        .flat_map(|&key| ahead.remove(key).into_iter().flatten().chain([key]))
        .chain(waiting)
        .collect()
}
