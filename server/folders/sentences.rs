//! A script as parts that can each change on their own: its top-level sentences, and its tray.

use std::borrow::Cow;
use std::collections::HashSet;

use prose_lang::{BlockScript, Script};

use super::inventory::{Item, Mark};
use crate::ids::hash;

/// A part's uid, if it has one, and a hash of its content.
pub type Part = (Option<String>, String);

/// No sentence can have this as its uid.
const TRAY: &str = "|";
/// A folder remembers a tag for each sentence, so they are kept short.
const TAG_LENGTH: usize = 16;

/// The tags leave out the uids, since the server fills in those that a file lacks.
pub fn parts(script: &Script) -> Vec<Part> {
    let mut bare = script.clone();
    bare.walk_uids(|uid| *uid = None);
    let uids = script.sentences.iter().map(|sentence| sentence.uid.clone()).chain([Some(TRAY.to_owned())]);
    let contents = bare.sentences.iter().map(serde_json::to_vec).chain([serde_json::to_vec(&bare.loose)]);
    uids.zip(contents.map(|json| hash(json.expect("a script is plain data"))[..TAG_LENGTH].to_owned()))
        .collect()
}

fn marks(script: &Mark) -> impl Iterator<Item = Mark> {
    script.parts.iter().enumerate().map(|(at, (uid, tag))| {
        let key = uid.clone().unwrap_or_else(|| format!("{TRAY}{at}"));
        Mark { key, tag: tag.clone(), ..Mark::default() }
    })
}

/// Whether each of the folder's sentences is known to be new, or else which one it was. If one has gone and another has
/// come, they may be the same under another uid or none, and a change that the server made to it would be undone.
pub fn can_be_followed(base: &Mark, folder: &Mark) -> bool {
    let [then, now] =
        [base, folder].map(|mark| mark.parts.iter().map(|(uid, _)| uid).collect::<HashSet<_>>());
    !then.is_empty() && !then.contains(&None) && (then.is_subset(&now) || now.is_subset(&then))
}

/// What `merge` makes of the parts of a script. `None` if two nodes would then have one uid.
pub fn merge<'a>(
    base: &Mark,
    [source, target]: [&Item<'a>; 2],
    merge: impl FnOnce(&[Mark], &[Item<'a>], &[Item<'a>]) -> Vec<Item<'a>>,
) -> Option<Item<'a>> {
    let mut script = Script::default();
    for part in merge(&marks(base).collect::<Vec<_>>(), &split(source)?, &split(target)?) {
        let Script { sentences, loose } = &part.as_script()?.script;
        script.sentences.extend_from_slice(sentences);
        script.loose.extend_from_slice(loose);
    }
    let (mut uids, mut are_distinct) = (HashSet::new(), true);
    script.walk(|node| are_distinct &= node.uid().is_none_or(|uid| uids.insert(uid)));
    let name = source.as_script()?.name.clone();
    are_distinct.then(|| Item::script(Cow::Owned(BlockScript { name, script, prose: None })))
}

fn split<'a>(item: &Item<'a>) -> Option<Vec<Item<'a>>> {
    let Script { sentences, loose } = item.as_script()?.script.clone();
    let sentences =
        sentences.into_iter().map(|sentence| Script { sentences: vec![sentence], loose: Vec::new() });
    let scripts = sentences.chain([Script { sentences: Vec::new(), loose }]);
    Some(marks(&item.mark).zip(scripts).map(|(mark, script)| Item::part(mark, script)).collect())
}
