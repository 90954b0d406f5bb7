//! Reads the maps as a tree. The editor has the same function in TypeScript, and tests/vectors/tree.json holds
//! the two together.

use foldhash::{HashMap, HashMapExt};

use super::Flat;
use super::order::Random;
use crate::limits::MAX_DEPTH;
use crate::script::{Position, row_number, slot_number};
use crate::{Block, Input, Loose, Script, Sentence, Value};

pub(super) struct Tree<'a> {
    pub nodes: Vec<TreeNode<'a>>,
    pub index: HashMap<&'a str, usize>,
    /// The top-level sentences, and then the tray.
    pub top: Vec<usize>,
    /// The values of ids that are not nodes. They would show if such a node were made.
    orphans: HashMap<&'a str, Values<'a>>,
}

pub(super) struct TreeNode<'a> {
    pub id: &'a str,
    pub kind: &'a str,
    pub order: &'a str,
    pub link: Link,
    /// Whether it is in the tray although its place does not say so.
    pub stray: bool,
    /// By position, and then in order.
    pub children: Vec<usize>,
    values: Values<'a>,
}

/// A node's stored values, by field.
type Values<'a> = Vec<(&'a str, &'a Value)>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Link {
    Root,
    Under(usize, Position),
    Tray,
    Trash,
}

impl TreeNode<'_> {
    fn is_sentence(&self) -> bool {
        self.kind == "sentence"
    }

    pub fn position(&self) -> Position {
        match self.link {
            Link::Root => Position::Sub,
            Link::Under(_, position) => position,
            Link::Tray | Link::Trash => Position::Tray,
        }
    }

    pub fn parent(&self) -> Option<usize> {
        match self.link {
            Link::Under(parent, _) => Some(parent),
            _ => None,
        }
    }
}

impl<'a> Tree<'a> {
    pub fn new(flat: &'a Flat) -> Self {
        let node = |(id, kind): (&'a String, &'a String)| TreeNode {
            id,
            kind,
            order: "",
            link: Link::Tray,
            stray: true,
            children: Vec::new(),
            values: Vec::new(),
        };
        let nodes: Vec<_> = flat.kinds.iter().map(node).collect();
        let index = nodes.iter().enumerate().map(|(at, node)| (node.id, at)).collect();
        let mut tree = Self { nodes, index, top: Vec::new(), orphans: HashMap::new() };
        flat.places.iter().for_each(|(id, place)| tree.link(id, place));
        for (key, value) in &flat.values {
            let Some((id, field)) = key.split_once('|') else { continue };
            match tree.index.get(id) {
                Some(&at) => tree.nodes[at].values.push((field, value)),
                None => tree.orphans.entry(id).or_default().push((field, value)),
            }
        }
        // Both are judged on the links as written, so that neither outcome depends on the other.
        for loser in [tree.cycle_breakers(), tree.slot_losers()].concat() {
            tree.send_to_tray(loser);
        }
        tree.gather();
        tree
    }

    pub fn get(&self, id: &str) -> Option<&TreeNode<'a>> {
        self.index.get(id).map(|&at| &self.nodes[at])
    }

    pub fn fresh_id(&self, random: &mut Random) -> String {
        loop {
            let id = random.text(10);
            if self.get(&id).is_none() {
                return id;
            }
        }
    }

    pub fn values(&self, id: &str) -> &[(&'a str, &'a Value)] {
        let own = self.get(id).map(|node| &node.values);
        own.or(self.orphans.get(id)).map_or(&[], Vec::as_slice)
    }

    fn link(&mut self, id: &str, place: &'a str) {
        let Some(&at) = self.index.get(id) else { return };
        let mut parts = place.split('|');
        let (link, order) = match (parts.next(), parts.next(), parts.next(), parts.next()) {
            (Some("trash"), ..) => (Some(Link::Trash), ""),
            (Some(parent), Some(slot), Some(order), None)
                if order.bytes().all(|b| b.is_ascii_alphanumeric()) =>
            {
                (self.standing_link(&self.nodes[at], parent, slot), order)
            }
            _ => return,
        };
        let node = &mut self.nodes[at];
        (node.link, node.stray, node.order) = (link.unwrap_or(Link::Tray), link.is_none(), order);
    }

    fn standing_link(&self, node: &TreeNode, parent: &str, slot: &str) -> Option<Link> {
        match parent {
            "loose" => return Some(Link::Tray),
            "root" => return (node.is_sentence() && slot == "sub").then_some(Link::Root),
            _ => {}
        }
        let parent = *self.index.get(parent)?;
        let position = match (self.nodes[parent].is_sentence(), node.is_sentence(), slot) {
            (true, true, "sub") => Position::Sub,
            (true, false, "when") => Position::When,
            (true, false, "then") => Position::Then,
            (false, false, _) => {
                slot_number(slot).map(Position::Slot).or_else(|| row_number(slot).map(Position::Row))?
            }
            _ => return None,
        };
        Some(Link::Under(parent, position))
    }

    /// The smallest id on each cycle.
    fn cycle_breakers(&self) -> Vec<usize> {
        let ancestors = |from| std::iter::successors(Some(from), |&at: &usize| self.nodes[at].parent());
        let mut reached_from = vec![None; self.nodes.len()];
        let mut breakers = Vec::new();
        for start in 0..self.nodes.len() {
            for at in ancestors(start) {
                if reached_from[at] == Some(start) {
                    let cycle = ancestors(at).skip(1).take_while(|&other| other != at).chain([at]);
                    breakers.extend(cycle.min_by_key(|&at| self.nodes[at].id));
                }
                if reached_from[at].is_some() {
                    break;
                }
                reached_from[at] = Some(start);
            }
        }
        breakers
    }

    fn slot_losers(&self) -> Vec<usize> {
        let mut holders = HashMap::with_capacity(self.nodes.len() / 2);
        let mut losers = Vec::new();
        for (at, node) in self.nodes.iter().enumerate() {
            if let Link::Under(parent, Position::Slot(slot)) = node.link {
                let holder = holders.entry((parent, slot)).or_insert(at);
                if *holder != at {
                    losers.push(if self.rank(at) < self.rank(*holder) {
                        std::mem::replace(holder, at)
                    } else {
                        at
                    });
                }
            }
        }
        losers
    }

    fn rank(&self, at: usize) -> (Position, &'a str, &'a str) {
        let node = &self.nodes[at];
        (node.position(), node.order, node.id)
    }

    fn send_to_tray(&mut self, at: usize) {
        (self.nodes[at].link, self.nodes[at].stray) = (Link::Tray, true);
    }

    /// Gives each node its children in order, and cuts off what is too deep.
    fn gather(&mut self) {
        for at in 0..self.nodes.len() {
            match self.nodes[at].link {
                Link::Under(parent, _) => self.nodes[parent].children.push(at),
                Link::Root | Link::Tray => self.top.push(at),
                Link::Trash => {}
            }
        }
        let mut pending: Vec<_> = self.top.iter().map(|&at| (at, 1)).collect();
        while let Some((at, depth)) = pending.pop() {
            let mut children = std::mem::take(&mut self.nodes[at].children);
            pending.extend(children.iter().map(|&child| (child, depth % MAX_DEPTH + 1)));
            if depth == MAX_DEPTH {
                children.iter().for_each(|&child| self.send_to_tray(child));
                self.top.append(&mut children);
            }
            children.sort_unstable_by_key(|&child| self.rank(child));
            self.nodes[at].children = children;
        }
        let mut top = std::mem::take(&mut self.top);
        top.sort_unstable_by_key(|&at| self.rank(at));
        self.top = top;
    }

    pub fn script(&self) -> Script {
        let mut script = Script::default();
        for node in self.top.iter().map(|&at| &self.nodes[at]) {
            match node.link {
                Link::Root => script.sentences.push(self.sentence(node)),
                _ if node.is_sentence() => script.loose.push(Loose::Sentence(self.sentence(node))),
                _ => script.loose.push(Loose::Block(self.block(node))),
            }
        }
        script
    }

    fn sentence(&self, node: &TreeNode) -> Sentence {
        let mut sentence = Sentence { uid: Some(node.id.into()), ..Sentence::default() };
        node.values.iter().for_each(|(field, value)| sentence.set_field(field, value));
        for child in node.children.iter().map(|&at| &self.nodes[at]) {
            match child.position() {
                Position::When => sentence.when.push(self.block(child)),
                Position::Then => sentence.then.push(self.block(child)),
                _ => sentence.sentences.push(self.sentence(child)),
            }
        }
        sentence
    }

    fn block(&self, node: &TreeNode) -> Block {
        let mut block = Block { uid: Some(node.id.into()), ..Block::of_kind(node.kind) };
        let typed =
            |&(field, value): &(&str, &Value)| Some((slot_number(field)?, Input::Value(value.clone())));
        block.inputs.reserve_exact(node.values.len() + node.children.len());
        block.inputs.extend(node.values.iter().filter_map(typed));
        block.inputs.sort_unstable_by_key(|(slot, _)| *slot);
        for child in node.children.iter().map(|&at| &self.nodes[at]) {
            match (child.position(), block.rows.last_mut()) {
                (Position::Slot(slot), _) => drop(block.set_input(slot, Input::Block(self.block(child)))),
                (Position::Row(slot), Some((last, row))) if slot == *last => row.push(self.block(child)),
                (Position::Row(slot), _) => block.rows.push((slot, vec![self.block(child)])),
                _ => {}
            }
        }
        block
    }
}
