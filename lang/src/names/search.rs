//! Matches typed words against blocks as they read on the screen.

use super::Found;
use super::find::{full_words, shortened};
use crate::registry::{Slot, SlotType};
use crate::script::Node;
use crate::{Block, Input, ProjectData, Registry, Value};

/// Text without the differences that a search ignores: letter case, the spelling of signs, and the spaces beside them.
pub(super) fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    let mut after_space = false;
    for c in text.chars() {
        if c.is_whitespace() {
            after_space = true;
            continue;
        }
        if std::mem::take(&mut after_space) && c.is_alphanumeric() && folded.ends_with(char::is_alphanumeric)
        {
            folded.push(' ');
        }
        match c {
            '≤' => folded.push_str("<="),
            '≥' => folded.push_str(">="),
            '≠' => folded.push_str("!="),
            '×' => folded.push('*'),
            '÷' => folded.push('/'),
            '−' => folded.push('-'),
            '=' if folded.ends_with('=') => {}
            _ if c.is_ascii() => folded.push(c.to_ascii_lowercase()),
            _ => folded.extend(c.to_lowercase()),
        }
    }
    folded
}

pub(super) struct Search<'a> {
    pub registry: &'a Registry,
    pub data: Option<&'a ProjectData>,
    /// Already folded.
    pub query: &'a str,
    pub found: &'a mut Vec<Found>,
}

impl Search<'_> {
    pub fn node(&mut self, node: Node) {
        match node {
            Node::Block(block) => drop(self.block(block)),
            Node::Sentence(_) => {
                let words = full_words(node, self.registry);
                if self.matches(&words) {
                    self.found.push(place(node, &words));
                }
                node.children().for_each(|(_, child)| self.node(child));
            }
        }
    }

    /// Gives the block's words. Words that an inner block has by itself do not find the blocks around it too.
    fn block(&mut self, block: &Block) -> String {
        let (node, start) = (Node::Block(block), self.found.len());
        let inner: Vec<_> = (block.inputs.iter())
            .filter_map(|(id, input)| if let Input::Block(inner) = input { Some((*id, inner)) } else { None })
            .map(|(id, inner)| (id, self.block(inner)))
            .collect();
        block.rows.iter().flat_map(|(_, row)| row).for_each(|inner| drop(self.block(inner)));
        let own = full_words(node, self.registry);
        let words = self.registry.definition(block).map_or(own.clone(), |definition| {
            let filling = |slot: &Slot| match block.input(slot.id).or(slot.default.as_ref()) {
                Some(Input::Value(value)) => self.shown(value, slot),
                Some(Input::Block(_)) => inner
                    .iter()
                    .find(|(id, _)| *id == slot.id)
                    .map_or("…".into(), |(_, words)| words.clone()),
                None => slot.blank().map(|blank| self.shown(&blank, slot)).unwrap_or_default(),
            };
            definition.words(filling).join(" ")
        });
        if self.matches(&own) || self.found.len() == start && words != own && self.matches(&words) {
            self.found.insert(start, place(node, &words));
        }
        words
    }

    fn shown(&self, value: &Value, slot: &Slot) -> String {
        let id = value.to_string();
        let name = match (slot.ty, id.as_str()) {
            (SlotType::Entity, "self") => Some("me"),
            (SlotType::Entity, "creator") => Some("my creator"),
            _ => (slot.options.iter().map(|choice| (&choice.id, &choice.name)))
                .chain(self.data.into_iter().flat_map(|data| data.entries(slot)))
                .find(|(other, _)| **other == id)
                .map(|(_, name)| name.as_str()),
        };
        name.map_or(id, str::to_owned)
    }

    fn matches(&self, words: &str) -> bool {
        folded(words).contains(self.query)
    }
}

fn place(node: Node, words: &str) -> Found {
    Found { uid: node.uid().map(str::to_owned), excerpt: shortened(words), ..Found::default() }
}
