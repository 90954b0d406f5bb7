//! One-click fixes that move or add blocks. They need the order keys, which only the maps have.

use std::hash::{DefaultHasher, Hash, Hasher};

use foldhash::HashSet;

use super::order::{self, Random};
use super::tree::{Link, Tree, TreeNode};
use super::{Edit, Flat};
use crate::check::MAKE_IT_OTHERWISE;
use crate::script::Position;
use crate::{Compiled, Fix};

/// Most scripts have none of these hints, and then the tree is never built.
const FIXABLE: [&str; 6] =
    ["every-tick", "duplicate-sentence", "empty-sentence", "always-true", "cascade", "exact-fraction"];
const TIMINGS: [&str; 3] = ["logic.on_start", "logic.on_update", "logic.on_end"];

impl Compiled {
    /// Gives hints their fixes. `flat` is what the compiled script was read from.
    pub fn add_fixes(&mut self, flat: &Flat) {
        let tree = std::cell::LazyCell::new(|| Tree::new(flat));
        let every_tick = self.diagnostics.iter().filter(|found| found.code == "every-tick");
        let repeating: HashSet<_> = every_tick.filter_map(|found| found.uid.clone()).collect();
        for diagnostic in self
            .diagnostics
            .iter_mut()
            .filter(|found| FIXABLE.contains(&&*found.code) && found.slot.is_none())
        {
            let Some(node) = diagnostic.uid.as_deref().and_then(|uid| tree.get(uid)) else { continue };
            let (label, edits) = match diagnostic.code.as_str() {
                "every-tick" => ("Do it just once", just_once(&tree, node, &repeating)),
                "duplicate-sentence" => ("Remove this one", vec![Edit::trash(node.id)]),
                "empty-sentence" if node.children.is_empty() => ("Remove it", vec![Edit::trash(node.id)]),
                "always-true" if node.position() == Position::When => {
                    ("Remove it", vec![Edit::trash(node.id)])
                }
                "cascade" if diagnostic.hint.as_deref() == Some(MAKE_IT_OTHERWISE) => {
                    ("Make it an “otherwise”", vec![Edit::value(node.id, "otherwise", Some(true.into()))])
                }
                "exact-fraction" if is_time_equal(&tree, node) => {
                    ("Use ≥", vec![Edit::SetKind { id: node.id.into(), kind: "logic.at_least".into() }])
                }
                _ => continue,
            };
            diagnostic.fix = Some(Fix { label: label.into(), edits, replacement: None })
                .filter(|fix| !fix.edits.is_empty());
        }
    }
}

/// Whether the block reads "Time = something".
fn is_time_equal(tree: &Tree, node: &TreeNode) -> bool {
    let first = node.children.first().map(|&at| &tree.nodes[at]);
    node.kind == "logic.equal"
        && first.is_some_and(|it| (it.kind, it.position()) == ("math.time", Position::Slot(1)))
}

/// Puts `on_start` before a one-shot action, and `on_update` before what follows and should keep happening.
fn just_once(tree: &Tree, node: &TreeNode, repeating: &HashSet<String>) -> Vec<Edit> {
    let Link::Under(sentence, Position::Then) = node.link else { return Vec::new() };
    let sentence = &tree.nodes[sentence];
    let blocks = sentence
        .children
        .iter()
        .map(|&at| &tree.nodes[at])
        .filter(|block| block.position() == Position::Then);
    let mut row: Vec<_> = blocks.map(Ok).collect();
    let start = row.iter().position(|block| block.is_ok_and(|block| block.id == node.id)).unwrap_or(0);
    let end = start + row[start..].iter().flatten().take_while(|block| repeating.contains(block.id)).count();
    if row.get(end).is_some_and(|next| next.is_ok_and(|next| !TIMINGS.contains(&next.kind))) {
        row.insert(end, Err(TIMINGS[1]));
    }
    row.insert(start, Err(TIMINGS[0]));

    // Two people who click the same fix write the same ids, and so add the block once.
    let mut seed = DefaultHasher::new();
    node.id.hash(&mut seed);
    let mut random = Random(seed.finish());
    let keys: Vec<_> = row.iter().map(|block| block.ok().map(|block| block.order)).collect();
    let mut edits = Vec::new();
    for (at, key) in order::fill(&keys, Some(&mut random)) {
        let id = row[at].map_or_else(|_| tree.fresh_id(&mut random), |block| block.id.into());
        edits.extend(row[at].err().map(|kind| Edit::SetKind { id: id.clone(), kind: kind.into() }));
        edits.push(Edit::SetPlace { id, place: format!("{}|then|{key}", sentence.id) });
    }
    edits
}
