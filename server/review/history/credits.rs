//! Puts each change in a script's diff under its own author.

use std::collections::{BTreeMap, BTreeSet};

use prose_lang::flat::{Diff, Fate, Mark};
use prose_lang::script::Node;
use serde::Serialize;
use utoipa::ToSchema;

use super::authors::{Author, Authors};
use super::trail::{Touch, Touches, Trail};

#[derive(Serialize, ToSchema)]
pub struct Credit {
    /// Who added it, if it is new.
    #[serde(skip_serializing_if = "Option::is_none")]
    added: Option<Author>,
    /// Who put it where it is, or removed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    placed: Option<Author>,
    /// Who changed each slot or field that its mark names.
    fields: BTreeMap<String, Author>,
    /// Who else worked on a new node, or on the blocks in it.
    others: Vec<Author>,
}

impl Credit {
    pub fn all(diff: &Diff, trail: &Trail, authors: &Authors) -> BTreeMap<String, Self> {
        let mut credits = BTreeMap::new();
        let mut credit = |node: Node| {
            let Some((uid, mark)) = node.uid().and_then(|uid| diff.marks.get_key_value(uid)) else { return };
            credits.extend(
                trail.nodes.get(uid).map(|own| (uid.clone(), Self::of(node, mark, own, trail, authors))),
            );
        };
        for line in &diff.lines {
            line.item.node().walk(&mut credit);
        }
        // A block that was removed from a slot is on no line.
        let held = diff.marks.values().flat_map(|mark| mark.was.values());
        held.filter_map(|held| held.0.as_ref()?.as_block()).for_each(|block| credit(Node::Block(block)));
        credits
    }

    fn of(node: Node, mark: &Mark, own: &Touches, trail: &Trail, authors: &Authors) -> Self {
        let author = |touch: &Touch| authors.get(&touch.author);
        let is_new = mark.fate == Some(Fate::Added);
        // One that came back from the trash was made long ago.
        let added = own.made.as_ref().or(own.placed.as_ref()).filter(|_| is_new);
        let mut others = BTreeSet::new();
        if let Some(added) = added {
            node.walk(&mut |inner| {
                let touches = inner.uid().and_then(|uid| trail.nodes.get(uid)).into_iter();
                let is_own = inner.uid() == node.uid();
                let work =
                    touches.flat_map(|it| it.fields.values().chain(it.placed.iter().filter(|_| !is_own)));
                others.extend(work.map(|touch| &touch.author).filter(|author| **author != added.author));
            });
        }
        let fields =
            mark.was.keys().filter_map(|field| Some((field.clone(), author(own.fields.get(field)?))));
        Self {
            added: added.map(author),
            placed: own.placed.as_ref().filter(|_| mark.fate.is_some()).map(author),
            fields: fields.collect(),
            others: others.into_iter().map(|id| authors.get(id)).collect(),
        }
    }

    pub fn chief(&self) -> Option<Author> {
        self.added.iter().chain(&self.placed).chain(self.fields.values()).next().cloned()
    }
}
