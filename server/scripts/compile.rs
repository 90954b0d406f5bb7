//! All that is worked out from one state of a script.

use prose_lang::bundle::Part;
use prose_lang::{Compiled, Diagnostic, Facts, Flat, Script, Source};

use super::StoredTree;
use crate::platform::ids::hash;
use crate::projects::Inputs;

/// A script at a position of its log.
pub enum Reading {
    Maps {
        flat: Flat,
        position: i64,
    },
    /// The stored tree, and the diagnostics that it had against other inputs.
    Unchanged {
        tree: Script,
        earlier: Vec<Diagnostic>,
        position: i64,
    },
}

pub struct Compile {
    pub position: i64,
    pub revision: i64,
    pub diagnostics: Vec<Diagnostic>,
    pub facts: Facts,
    pub tree_tag: String,
    pub tree: StoredTree,
    /// `None` with errors, as are the two below.
    pub prose: Option<String>,
    pub prose_tag: Option<String>,
    pub part: Option<Part>,
}

impl Compile {
    pub fn of(reading: Reading, inputs: &Inputs) -> Self {
        match reading {
            Reading::Maps { flat, position } => {
                Self::of_tree(&flat.read(), position, inputs, |compiled| compiled.add_fixes(&flat))
            }
            // A fix that adds a block needs order keys, which a tree does not have.
            Reading::Unchanged { tree, earlier, position } => {
                Self::of_tree(&tree, position, inputs, |compiled| {
                    keep_fixes(&mut compiled.diagnostics, &earlier)
                })
            }
        }
    }

    fn of_tree(tree: &Script, position: i64, inputs: &Inputs, add_fixes: impl FnOnce(&mut Compiled)) -> Self {
        let (mut compiled, facts) = inputs.compile(Source::Blocks(tree));
        add_fixes(&mut compiled);
        let (file, is_good) = (tree.to_json(), !compiled.has_errors());
        Self {
            position,
            revision: inputs.revision,
            facts,
            tree_tag: hash(&file),
            tree: StoredTree::of(&file),
            part: Part::new(&compiled),
            prose_tag: is_good.then(|| hash(&compiled.prose)),
            prose: is_good.then_some(compiled.prose),
            diagnostics: compiled.diagnostics,
        }
    }
}

fn keep_fixes(diagnostics: &mut [Diagnostic], earlier: &[Diagnostic]) {
    for hint in diagnostics.iter_mut().filter(|hint| hint.fix.is_none() && hint.slot.is_none()) {
        let same =
            earlier.iter().find(|old| (&old.code, &old.uid, old.slot) == (&hint.code, &hint.uid, None));
        hint.fix = same.and_then(|old| old.fix.clone());
    }
}
