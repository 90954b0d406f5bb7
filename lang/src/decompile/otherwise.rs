//! An `otherwise` straight under a disabled sentence is not compiled, so the text does not show it. An edit to the
//! text must not bring one to light, nor hide one that its author can see.

use foldhash::HashSet;

use super::keep::Keeper;
use crate::compile::enabled;
use crate::{Diagnostic, Edit, Flat, Script, Sentence};

impl Keeper<'_> {
    /// `edits` give each sentence the `otherwise` of the text. Those that stay hidden keep theirs.
    pub fn mind_hidden_otherwise(
        &self,
        base: &Script,
        current: &Flat,
        edits: Vec<Edit>,
    ) -> Result<Vec<Edit>, Vec<Diagnostic>> {
        let was_hidden = self.hidden(&base.sentences);
        let cleared = |edit: &Edit| match edit {
            Edit::RemoveValue { key } => was_hidden.get(key.strip_suffix("|otherwise")?),
            _ => None,
        };
        let (clearings, mut edits): (Vec<_>, Vec<_>) =
            edits.into_iter().partition(|edit| cleared(edit).is_some());
        let mut result = current.clone();
        result.apply(edits.iter().cloned());
        let mut hidden = self.hidden(&result.read().sentences);
        edits.extend(
            clearings.into_iter().filter(|edit| !cleared(edit).is_some_and(|uid| hidden.remove(uid))),
        );
        if hidden.is_empty() || hidden.is_subset(&(&self.hidden(&current.read().sentences) - &was_hidden)) {
            return Ok(edits);
        }
        let message =
            "An “otherwise” would stand under a sentence that is switched off, where it means nothing.";
        Err(vec![
            Diagnostic::error("misplaced", message)
                .advise("Among the blocks, move that sentence or switch it on."),
        ])
    }

    fn hidden(&self, sentences: &[Sentence]) -> HashSet<String> {
        let mut uids = HashSet::default();
        for (_, sentence, is_shown) in enabled(sentences) {
            if sentence.otherwise && !is_shown && self.lowering().file_code(sentence).is_none() {
                uids.extend(sentence.uid.clone());
            }
            uids.extend(self.hidden(&sentence.sentences));
        }
        uids
    }
}
