//! A script as parts that can each change on their own: its top-level sentences, and its tray.

use std::borrow::Cow;
use std::collections::HashSet;

use prose_lang::{BlockScript, Script};

use super::inventory::{Item, Mark};
use crate::platform::ids::hash;

/// A part's uid, if it has one, and a hash of its content.
pub type SentenceTag = (Option<String>, String);

/// No sentence can have this as its uid.
const TRAY: &str = "|";
/// A folder remembers a tag for each sentence, so they are kept short.
const TAG_LENGTH: usize = 16;

/// The tags leave out the uids, since the server fills in those that a file lacks.
pub fn parts(script: &Script) -> Vec<SentenceTag> {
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

/// Whether each side's sentences are known to be new, or else which ones they were. If one has gone and another has
/// come, they may be the same under another uid or none. So may one without a uid, and one that is new on the other side.
fn can_be_followed(base: &Mark, sides: [&Mark; 2]) -> bool {
    let [then, one, other] =
        [base, sides[0], sides[1]].map(|mark| mark.parts.iter().map(|(uid, _)| uid).collect::<HashSet<_>>());
    let is_clear = |now: &HashSet<_>, rival: &HashSet<_>| {
        (then.is_subset(now) || now.is_subset(&then)) && (!now.contains(&None) || rival.is_subset(&then))
    };
    !then.is_empty() && !then.contains(&None) && is_clear(&one, &other) && is_clear(&other, &one)
}

/// What `merge` makes of the parts of a script. `None` if it cannot be merged part by part.
pub fn merge<'a>(
    base: &Mark,
    [source, target]: [&Item<'a>; 2],
    merge: impl FnOnce(&[Mark], &[Item<'a>], &[Item<'a>]) -> Vec<Item<'a>>,
) -> Option<Item<'a>> {
    if !can_be_followed(base, [&source.mark, &target.mark]) {
        return None;
    }
    let mut script = Script::default();
    for part in merge(&marks(base).collect::<Vec<_>>(), &split(source)?, &split(target)?) {
        let Script { sentences, loose } = &part.as_script()?.script;
        script.sentences.extend_from_slice(sentences);
        script.loose.extend_from_slice(loose);
    }
    let (source, target) = (source.as_script()?, target.as_script()?);
    let sides = [&source.script, &target.script];
    let is_sound = minds_moves(&script, base, sides) && keeps_chains(&script, sides);
    is_sound.then(|| Item::script(Cow::Owned(BlockScript { name: source.name.clone(), script, prose: None })))
}

/// A move from one part to another changes both. Taking only one of those changes would lose or double what moved, or
/// bring back a sentence that the other side deleted.
fn minds_moves(merged: &Script, base: &Mark, sides: [&Script; 2]) -> bool {
    let (all, [one, other]) = (uids(merged), sides.map(|side| HashSet::<_>::from_iter(uids(side))));
    let kept: HashSet<_> = all.iter().copied().collect();
    let old = base.parts.iter().filter_map(|(uid, _)| uid.as_deref());
    let mut deleted = old.filter(|uid| !one.contains(uid) || !other.contains(uid));
    kept.len() == all.len()
        && one.intersection(&other).all(|uid| kept.contains(uid))
        && !deleted.any(|uid| kept.contains(uid))
}

fn uids(script: &Script) -> Vec<&str> {
    let mut uids = Vec::new();
    script.walk(|node| uids.extend(node.uid()));
    uids
}

/// Whether each `otherwise` stands under a sentence that it stands under on one of the sides.
fn keeps_chains(merged: &Script, sides: [&Script; 2]) -> bool {
    fn links(script: &Script) -> impl Iterator<Item = [Option<&str>; 2]> {
        let above = std::iter::once(None).chain(script.sentences.iter().map(|it| it.uid.as_deref()));
        above
            .zip(&script.sentences)
            .filter(|(_, it)| it.otherwise)
            .map(|(above, it)| [above, it.uid.as_deref()])
    }
    let written: HashSet<_> = sides.into_iter().flat_map(links).collect();
    links(merged).all(|link| written.contains(&link))
}

fn split<'a>(item: &Item<'a>) -> Option<Vec<Item<'a>>> {
    let Script { sentences, loose } = item.as_script()?.script.clone();
    let sentences =
        sentences.into_iter().map(|sentence| Script { sentences: vec![sentence], loose: Vec::new() });
    let scripts = sentences.chain([Script { sentences: Vec::new(), loose }]);
    Some(marks(&item.mark).zip(scripts).map(|(mark, script)| Item::part(mark, script)).collect())
}
