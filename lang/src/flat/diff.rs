//! The difference between two versions of a script, laid out for drawing. Nodes are matched by uid.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::merge::{List, NodeIndex, TRAY};
use crate::script::{Node, Position};
use crate::{Block, Input, Loose, Script, Sentence, Value};

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Diff {
    /// The new version from top to bottom, with what was removed back where it stood.
    pub lines: Vec<Line>,
    /// By uid. A block that came or went together with what holds it has none of its own.
    pub marks: BTreeMap<String, Mark>,
    /// How many unchanged lines were left out.
    pub hidden: usize,
}

/// A sentence without its sub-sentences, or a block in the tray.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = DiffLine))]
pub struct Line {
    pub item: Loose,
    /// Such as `3.1`. Empty for what is removed or loose.
    pub number: String,
    pub depth: usize,
    pub loose: bool,
    /// Whether anything on the line has a mark.
    pub differs: bool,
}

#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = DiffMark))]
pub struct Mark {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fate: Option<Fate>,
    /// Whether a value, a sentence's field or the node's kind is another now.
    pub changed: bool,
    /// What is gone from it, by slot number, by field, or under `kind`.
    pub was: BTreeMap<String, Held>,
}

/// What a slot or a field held. Null if it was empty.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Held(pub Option<Input>);

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Added,
    Removed,
    Moved,
}

impl Diff {
    /// Every node of both scripts must have a uid, as in any script that was read from the maps.
    pub fn between(old: &Script, new: &Script) -> Self {
        Self::around(old, new, &same_sentences(old, new))
    }

    /// Nothing inside the `same` sentences is looked up, and they are nearly all of a big script.
    fn around(old: &Script, new: &Script, same: &HashSet<&str>) -> Self {
        let (old, new) = (NodeIndex::around(old, same), NodeIndex::around(new, same));
        let placed = new.placed_since(&old);
        let mut comparison = Comparison { old: &old, new: &new, same, placed, diff: Self::default() };
        comparison.add_lines((None, Position::Sub), Some(""), 0, false);
        comparison.add_lines(TRAY, None, 0, true);
        comparison.diff
    }

    pub fn hide_unchanged(&mut self) {
        let before = self.lines.len();
        self.lines.retain(|line| line.differs);
        self.hidden += before - self.lines.len();
    }
}

/// The uids of the outermost sentences that both scripts have alike, with all that they hold.
fn same_sentences<'a>(old: &Script, new: &'a Script) -> HashSet<&'a str> {
    let (mut earlier, mut waiting) = (HashMap::default(), Vec::from_iter(&old.sentences));
    while let Some(sentence) = waiting.pop() {
        earlier.insert(sentence.uid.as_deref(), sentence);
        waiting.extend(&sentence.sentences);
    }
    let (mut same, mut waiting) = (HashSet::default(), Vec::from_iter(&new.sentences));
    while let Some(sentence) = waiting.pop() {
        match earlier.get(&sentence.uid.as_deref()) == Some(&sentence) {
            true => same.extend(sentence.uid.as_deref()),
            false => waiting.extend(&sentence.sentences),
        }
    }
    same
}

struct Comparison<'a> {
    old: &'a NodeIndex<'a>,
    new: &'a NodeIndex<'a>,
    same: &'a HashSet<&'a str>,
    placed: HashSet<&'a str>,
    diff: Diff,
}

impl<'a> Comparison<'a> {
    /// `prefix` starts the numbers of the lines, if they have any.
    fn add_lines(&mut self, list: List<'a>, prefix: Option<&str>, depth: usize, loose: bool) {
        let mut count = 0;
        for id in self.woven(list) {
            if self.same.contains(id) {
                count += 1;
                let differs = self.placed.contains(id);
                self.diff.marks.extend(
                    differs.then(|| (id.into(), Mark { fate: Some(Fate::Moved), ..Mark::default() })),
                );
                let number = prefix.map(|prefix| format!("{prefix}{count}"));
                self.add_same(self.new.nodes[id].node, number, depth, loose, differs);
                continue;
            }
            let marks_before = self.diff.marks.len();
            let (item, number) = if let Some(standing) = self.new.nodes.get(id) {
                count += 1;
                self.mark(id, false);
                (self.with_removed(id, standing.node), prefix.map(|prefix| format!("{prefix}{count}")))
            } else {
                self.mark_removed(id);
                (Loose::of(self.old.nodes[id].node), None)
            };
            let differs = self.diff.marks.len() > marks_before;
            let prefix = number.as_ref().map(|number| format!("{number}."));
            self.diff.lines.push(Line { item, number: number.unwrap_or_default(), depth, loose, differs });
            self.add_lines((Some(id), Position::Sub), prefix.as_deref(), depth + 1, loose);
        }
    }

    fn add_same(&mut self, node: Node, number: Option<String>, depth: usize, loose: bool, differs: bool) {
        let line =
            Line { item: Loose::of(node), number: number.clone().unwrap_or_default(), depth, loose, differs };
        self.diff.lines.push(line);
        for (count, (_, inner)) in
            (1..).zip(node.children().filter(|(position, _)| *position == Position::Sub))
        {
            self.add_same(
                inner,
                number.as_ref().map(|number| format!("{number}.{count}")),
                depth + 1,
                loose,
                false,
            );
        }
    }

    /// A list as it is now, with each removed node after the neighbour that it followed.
    fn woven(&self, list: List<'a>) -> Vec<&'a str> {
        let mut removed: HashMap<Option<&str>, Vec<&str>> = HashMap::default();
        let mut leader = None;
        for &id in self.old.list(list) {
            if !self.new.nodes.contains_key(id) {
                removed.entry(leader).or_default().push(id);
            } else if !self.placed.contains(id) {
                leader = Some(id);
            }
        }
        let mut ids = removed.remove(&None).unwrap_or_default();
        for &id in self.new.list(list) {
            ids.push(id);
            ids.extend(removed.remove(&Some(id)).into_iter().flatten());
        }
        ids
    }

    fn with_removed(&mut self, id: &'a str, node: Node<'a>) -> Loose {
        let mut item = Loose::of(node);
        match &mut item {
            Loose::Sentence(sentence) => {
                sentence.when = self.row((Some(id), Position::When));
                sentence.then = self.row((Some(id), Position::Then));
            }
            Loose::Block(block) => self.put_back(block),
        }
        item
    }

    fn row(&mut self, list: List<'a>) -> Vec<Block> {
        let mut blocks = Vec::new();
        for id in self.woven(list) {
            let standing = self.new.nodes.get(id).unwrap_or_else(|| {
                self.mark_removed(id);
                &self.old.nodes[id]
            });
            if let Node::Block(block) = standing.node {
                let mut block = block.clone();
                self.put_back(&mut block);
                blocks.push(block);
            }
        }
        blocks
    }

    /// Puts what was removed from the rows inside a block of the new version back where it stood.
    fn put_back(&mut self, block: &mut Block) {
        let Some((&id, _)) = block.uid.as_deref().and_then(|uid| self.new.nodes.get_key_value(uid)) else {
            return;
        };
        let mut slots = BTreeSet::from_iter(block.rows.iter().map(|(slot, _)| *slot));
        if let Some(Node::Block(old)) = self.old.nodes.get(id).map(|old| old.node) {
            slots.extend(old.rows.iter().map(|(slot, _)| *slot));
        }
        for slot in slots {
            block.set_row(slot, self.row((Some(id), Position::Row(slot))));
        }
        for (_, input) in &mut block.inputs {
            if let Input::Block(inner) = input {
                self.put_back(inner);
            }
        }
    }

    fn mark_removed(&mut self, id: &str) {
        self.diff.marks.insert(id.into(), Mark { fate: Some(Fate::Removed), ..Mark::default() });
    }

    /// Marks a node of the new version and the blocks in it.
    fn mark(&mut self, id: &'a str, is_in_added: bool) {
        let (node, old) = (self.new.nodes[id].node, self.old.nodes.get(id).map(|old| old.node));
        let mut mark = old.map(|old| self.compare(old, node)).unwrap_or_default();
        mark.fate = match old {
            Some(_) => self.placed.contains(id).then_some(Fate::Moved),
            None => (!is_in_added).then_some(Fate::Added),
        };
        if mark != Mark::default() {
            self.diff.marks.insert(id.into(), mark);
        }
        let blocks = node.children().filter(|(position, _)| *position != Position::Sub);
        blocks.filter_map(|(_, block)| block.uid()).for_each(|block| self.mark(block, old.is_none()));
    }

    fn compare(&mut self, old: Node, new: Node) -> Mark {
        let mut mark = Mark::default();
        let mut note = |field: String, was: Option<Input>, is_change: bool| {
            mark.was.insert(field, Held(was));
            mark.changed |= is_change;
        };
        match (old, new) {
            (Node::Sentence(old), Node::Sentence(new)) => {
                for field in Sentence::FIELDS.into_iter().filter(|field| old.field(field) != new.field(field))
                {
                    note(field.into(), old.field(field).map(Input::Value), true);
                }
            }
            (Node::Block(old), Node::Block(new)) => {
                if !old.same_kind(new) {
                    note("kind".into(), Some(Input::Value(Value::Text(old.kind()))), true);
                }
                let filled = new.inputs.iter().filter(|(slot, _)| old.input(*slot).is_none());
                for &(slot, _) in old.inputs.iter().chain(filled) {
                    let (was, now) = (old.input(slot), new.input(slot));
                    let holds_block = now.and_then(Input::as_block).is_some();
                    if let Some(inner) = was.and_then(Input::as_block).and_then(|inner| inner.uid.as_deref())
                    {
                        if !self.new.nodes.contains_key(inner) {
                            self.mark_removed(inner);
                            note(slot.to_string(), was.cloned(), false);
                        }
                    } else if was != now && (was.is_some() || !holds_block) {
                        note(slot.to_string(), was.cloned(), !holds_block);
                    }
                }
            }
            _ => note("kind".into(), Some(Input::Value(Value::Text(old.kind()))), true),
        }
        mark
    }
}

#[test]
fn passing_over_the_same_sentences_changes_nothing() {
    let mut random = super::order::Random(1);
    let mut pick = |among: usize| random.text(1).as_bytes()[0] as usize % among;
    let (mut flat, mut passed_over) = (super::Flat::default(), 0);
    for step in 0..2_000 {
        let old = flat.read();
        for _ in 0..=pick(3) {
            let (sentence, block, parent) =
                (format!("s{}", pick(12)), format!("b{}", pick(12)), format!("s{}", pick(12)));
            let parent = ["root", "root", &parent, &parent, "loose", "trash"][pick(6)];
            flat.kinds.extend([(sentence.clone(), "sentence".into()), (block.clone(), "a.b".into())]);
            match pick(3) {
                0 => drop(flat.places.insert(sentence, format!("{parent}|sub|a{}", pick(9)))),
                1 => drop(flat.places.insert(block, format!("{sentence}|then|a{}", pick(9)))),
                _ => drop(flat.values.insert(format!("{block}|1"), Value::Number(step.into()))),
            }
        }
        let new = flat.read();
        passed_over += same_sentences(&old, &new).len();
        let [quick, thorough] = [Diff::between(&old, &new), Diff::around(&old, &new, &HashSet::default())];
        assert_eq!(format!("{quick:?}"), format!("{thorough:?}"));
    }
    assert!(passed_over > 2_000);
}
