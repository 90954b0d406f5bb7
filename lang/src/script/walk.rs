//! Visiting every sentence and block of a script.

use super::{Block, Input, Loose, Script, Sentence};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Node<'a> {
    Sentence(&'a Sentence),
    Block(&'a Block),
}

/// Where a node stands within its parent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Position {
    When,
    Then,
    /// A sentence, at the top or under another.
    Sub,
    Slot(u16),
    /// In a slot that holds a row of blocks.
    Row(u16),
    Tray,
}

impl<'a> Node<'a> {
    pub fn uid(self) -> Option<&'a str> {
        match self {
            Self::Sentence(sentence) => sentence.uid.as_deref(),
            Self::Block(block) => block.uid.as_deref(),
        }
    }

    /// As the `kinds` map holds it.
    pub fn kind(self) -> String {
        match self {
            Self::Sentence(_) => "sentence".into(),
            Self::Block(block) => block.kind(),
        }
    }

    pub fn children(self) -> impl Iterator<Item = (Position, Node<'a>)> {
        let (when, then, sentences, inputs, rows): (&[_], &[_], &[_], &[_], &[_]) = match self {
            Self::Sentence(sentence) => (&sentence.when, &sentence.then, &sentence.sentences, &[], &[]),
            Self::Block(block) => (&[], &[], &[], &block.inputs, &block.rows),
        };
        let row =
            |position, blocks: &'a [Block]| blocks.iter().map(move |block| (position, Node::Block(block)));
        let inner =
            |(slot, input): &'a (u16, Input)| Some((Position::Slot(*slot), Node::Block(input.as_block()?)));
        row(Position::When, when)
            .chain(row(Position::Then, then))
            .chain(sentences.iter().map(|sentence| (Position::Sub, Node::Sentence(sentence))))
            .chain(inputs.iter().filter_map(inner))
            .chain(rows.iter().flat_map(move |(slot, blocks)| row(Position::Row(*slot), blocks)))
    }

    /// Visits this node and all that it holds, parents first.
    pub fn walk(self, visit: &mut impl FnMut(Node<'a>)) {
        visit(self);
        for (_, child) in self.children() {
            child.walk(visit);
        }
    }
}

impl Script {
    /// The top-level sentences, and then the tray.
    pub fn children(&self) -> impl Iterator<Item = (Position, Node<'_>)> {
        let tray = self.loose.iter().map(|item| (Position::Tray, item.node()));
        self.sentences.iter().map(|sentence| (Position::Sub, Node::Sentence(sentence))).chain(tray)
    }

    /// Visits every node, parents first.
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(Node<'a>)) {
        self.children().for_each(|(_, node)| node.walk(&mut visit));
    }

    /// Visits every node's uid, in the order of `walk`.
    pub fn walk_uids(&mut self, mut visit: impl FnMut(&mut Option<String>)) {
        self.sentences.iter_mut().for_each(|sentence| sentence.walk_uids(&mut visit));
        for item in &mut self.loose {
            match item {
                Loose::Sentence(sentence) => sentence.walk_uids(&mut visit),
                Loose::Block(block) => block.walk_uids(&mut visit),
            }
        }
    }
}

impl Sentence {
    fn walk_uids(&mut self, visit: &mut impl FnMut(&mut Option<String>)) {
        visit(&mut self.uid);
        self.when.iter_mut().chain(&mut self.then).for_each(|block| block.walk_uids(visit));
        self.sentences.iter_mut().for_each(|sentence| sentence.walk_uids(visit));
    }
}

impl Block {
    fn walk_uids(&mut self, visit: &mut impl FnMut(&mut Option<String>)) {
        visit(&mut self.uid);
        for (_, input) in &mut self.inputs {
            if let Input::Block(block) = input {
                block.walk_uids(visit);
            }
        }
        self.rows.iter_mut().flat_map(|(_, row)| row).for_each(|block| block.walk_uids(visit));
    }
}
