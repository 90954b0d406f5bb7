//! A folder's `scripts/NAME.prose` files. A push does not read them and a pull writes them anew, so whatever someone
//! has typed into one must be noticed.

use std::collections::{HashMap, HashSet};

use prose_lang::{BlockScript, Project, Source, script_name};

use super::inventory::{Base, FILES, Inventory, Mark, by_key};
use crate::platform::error::Result;
use crate::platform::ids::hash;

fn key(script: &BlockScript) -> String {
    script_name::key(&format!("scripts/{}.json", script.name))
}

fn path(script: &BlockScript) -> String {
    format!("scripts/{}.prose", script.name)
}

fn marks(base: Option<&Base>) -> HashMap<&str, &Mark> {
    base.and_then(|base| base.get(FILES)).into_iter().flatten().map(|mark| (&*mark.key, mark)).collect()
}

/// The scripts whose `.prose` is neither what a pull last wrote, nor what they compile to now.
fn doubtful<'a>(project: &'a Project, base: Option<&Base>) -> Vec<&'a BlockScript> {
    let (registry, then) = (project.registry(), marks(base));
    let is_doubtful = |script: &&BlockScript| {
        script.prose.as_ref().is_some_and(|prose| {
            then.get(&*key(script)).is_none_or(|then| then.prose_tag != Some(hash(prose)))
                && *prose != Source::Blocks(&script.script).compile(&registry, None).prose
        })
    };
    project.scripts.iter().filter(is_doubtful).collect()
}

/// The files that may hold someone's typing, though they may also just be out of date.
pub fn worth_keeping(project: &Project, base: Option<&Base>) -> Vec<String> {
    doubtful(project, base).into_iter().map(path).collect()
}

/// The files that have changed while their scripts have not. A folder that does not remember a script is held against
/// the server's.
pub fn edited_by_hand(project: &Project, local: &Inventory, server: &Inventory, base: &Base) -> Vec<String> {
    let (now, then, theirs) = (by_key(local.list(FILES)), marks(Some(base)), by_key(server.list(FILES)));
    let is_edited = |script: &&BlockScript| {
        let key = key(script);
        let (now, theirs) = (&now[&*key].mark, theirs.get(&*key).map(|item| &item.mark));
        let then = then.get(&*key).copied().or(theirs);
        then.is_some_and(|then| then.tag == now.tag && then.prose_tag.is_some())
            && theirs.is_none_or(|theirs| theirs.prose_tag != now.prose_tag)
    };
    doubtful(project, Some(base)).into_iter().filter(is_edited).map(path).collect()
}

/// What a folder remembers after a push: itself, but without vouching for a `.prose` that is in doubt.
pub fn base_after_push(project: &Project, before: Option<&Base>) -> Result<Base> {
    let (mut base, then) = (Inventory::of(project)?.base(), marks(before));
    let doubtful: HashSet<_> = doubtful(project, before).into_iter().map(key).collect();
    for mark in base.entry(FILES.into()).or_default().iter_mut().filter(|mark| doubtful.contains(&mark.key)) {
        mark.prose_tag = then.get(&*mark.key).and_then(|then| then.prose_tag.clone());
    }
    Ok(base)
}
