//! Finding each sentence again in another version of the scripts.

use std::collections::VecDeque;

use foldhash::HashMap;

use crate::program::Program;
use crate::state::Progress;

/// What tells one sentence from another.
#[derive(Clone, Copy)]
pub struct Identity<'a> {
    pub script: &'a str,
    pub uid: Option<&'a str>,
    pub name: &'a str,
    pub fingerprint: u64,
}

impl Program {
    pub fn identities(&self) -> Vec<Identity<'_>> {
        let identities = self.sentences.iter().map(|sentence| Identity {
            script: &self.scripts[sentence.script].name,
            uid: sentence.uid.as_deref(),
            name: &sentence.name,
            fingerprint: sentence.fingerprint,
        });
        identities.collect()
    }
}

/// For each new sentence, the old one that it carries on from. A uid decides. Sentences that are left over are paired
/// by what they do and then, if they have no uid, by name.
pub fn pair<'a>(old: &[Identity<'a>], new: &[Identity<'a>]) -> Vec<Option<usize>> {
    type Key<'a> = Option<(&'a str, u64)>;
    let keys: [fn(&Identity<'a>) -> Key<'a>; 4] = [
        |sentence| Some((sentence.uid?, 0)),
        |sentence| sentence.uid.is_none().then_some((sentence.name, sentence.fingerprint)),
        |sentence| Some(("", sentence.fingerprint)),
        |sentence| sentence.uid.is_none().then_some((sentence.name, 0)),
    ];
    let (mut pairs, mut is_free) = (vec![None; new.len()], vec![true; old.len()]);
    for key in keys {
        let mut free: HashMap<_, VecDeque<usize>> = HashMap::default();
        for (index, sentence) in old.iter().enumerate().filter(|(index, _)| is_free[*index]) {
            free.entry((sentence.script, key(sentence))).or_default().push_back(index);
        }
        for (pair, sentence) in
            pairs.iter_mut().zip(new).filter(|(pair, new)| pair.is_none() && key(new).is_some())
        {
            *pair = free.get_mut(&(sentence.script, key(sentence))).and_then(VecDeque::pop_front);
            pair.iter().for_each(|index| is_free[*index] = false);
        }
    }
    pairs
}

/// Unchanged sentences carry on where they were. New and changed ones start afresh.
pub fn carry_over(old: &Program, new: &Program, mut progress: Vec<Progress>) -> Vec<Progress> {
    let pairs = pair(&old.identities(), &new.identities());
    let carried = pairs.into_iter().zip(&new.sentences).map(|(pair, sentence)| {
        let unchanged = pair.filter(|index| {
            let before = &old.sentences[*index];
            (before.fingerprint, before.under_event) == (sentence.fingerprint, sentence.under_event)
        });
        unchanged.map(|index| std::mem::take(&mut progress[index])).unwrap_or_default()
    });
    carried.collect()
}
