//! Gives nodes without a uid the uid of the node that they most likely were.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};

use foldhash::{HashMap, HashMapExt, HashSet};

use super::order::Random;
use crate::align::{align, shared};
use crate::script::{Node, Position};
use crate::{Script, Sentence};

/// A script's nodes in the order of `Script::walk`.
struct Outline<'a> {
    nodes: Vec<Entry<'a>>,
    top: Vec<(Position, usize)>,
}

struct Entry<'a> {
    node: Node<'a>,
    /// A digest of all that it holds, uids aside.
    content: u64,
    children: Vec<(Position, usize)>,
}

impl<'a> Outline<'a> {
    fn new(script: &'a Script) -> Self {
        let mut outline = Self { nodes: Vec::new(), top: Vec::new() };
        outline.top = script.children().map(|(position, node)| (position, outline.add(node))).collect();
        outline
    }

    fn add(&mut self, node: Node<'a>) -> usize {
        let at = self.nodes.len();
        self.nodes.push(Entry { node, content: 0, children: Vec::new() });
        let children: Vec<_> = node.children().map(|(position, child)| (position, self.add(child))).collect();
        let mut digest = DefaultHasher::new();
        match node {
            Node::Sentence(s) => (&s.name, &s.note, &s.page, s.disabled, s.otherwise).hash(&mut digest),
            Node::Block(block) => {
                (&block.category, &block.id).hash(&mut digest);
                block.inputs.iter().for_each(|(slot, input)| (slot, input.as_value()).hash(&mut digest));
            }
        }
        children
            .iter()
            .for_each(|&(position, child)| (position, self.nodes[child].content).hash(&mut digest));
        self.nodes[at] = Entry { node, content: digest.finish(), children };
        at
    }

    fn child_contents(&self, at: usize) -> impl Iterator<Item = u64> {
        self.nodes[at].children.iter().map(|&(_, child)| self.nodes[child].content)
    }
}

struct Matcher<'a> {
    old: Outline<'a>,
    new: Outline<'a>,
    /// For each new node, the old one that it was.
    was: Vec<Option<usize>>,
    taken: Vec<bool>,
}

/// Fills in every missing uid of `script`, from `base` or else from `fresh`.
pub(super) fn adopt(base: &Script, script: &mut Script, mut fresh: impl FnMut() -> String) {
    let mut given = HashSet::default();
    let mut complete = true;
    script.walk(|node| match node.uid() {
        Some(uid) => drop(given.insert(uid.to_owned())),
        None => complete = false,
    });
    if complete {
        return;
    }
    let mut uids = Matcher::new(base, script).uids().into_iter();
    script.walk_uids(|uid| {
        let adopted = uids.next().flatten();
        if uid.is_none() {
            *uid = adopted.or_else(|| std::iter::repeat_with(&mut fresh).find(|id| given.insert(id.clone())));
        }
    });
}

/// Gives each sentence without a uid one that follows from its name, or else from what it holds. A running game knows
/// its sentences by their uids, so these must not shift when a file gains a sentence.
pub(super) fn name_by_content(script: &mut Script) {
    let outline = Outline::new(script);
    let mut given: HashSet<_> =
        outline.nodes.iter().filter_map(|entry| entry.node.uid()).map(str::to_owned).collect();
    let mut twins = HashMap::new();
    let uids = outline.nodes.iter().map(|entry| {
        let Node::Sentence(Sentence { uid: None, name, .. }) = entry.node else { return None };
        let seed = name
            .as_ref()
            .map_or(entry.content, |name| BuildHasherDefault::<DefaultHasher>::new().hash_one(name));
        let random = twins.entry(seed).or_insert(Random(seed));
        std::iter::repeat_with(|| random.text(10)).find(|uid| given.insert(uid.clone()))
    });
    let mut uids = uids.collect::<Vec<_>>().into_iter();
    script.walk_uids(|uid| *uid = uids.next().flatten().or(uid.take()));
}

impl<'a> Matcher<'a> {
    fn new(base: &'a Script, script: &'a Script) -> Self {
        let (old, new) = (Outline::new(base), Outline::new(script));
        let by_uid: HashMap<_, _> =
            old.nodes.iter().enumerate().filter_map(|(at, entry)| Some((entry.node.uid()?, at))).collect();
        let was: Vec<_> = new.nodes.iter().map(|entry| by_uid.get(entry.node.uid()?).copied()).collect();
        let mut taken = vec![false; old.nodes.len()];
        was.iter().flatten().for_each(|&at| taken[at] = true);
        Self { old, new, was, taken }
    }

    fn uids(mut self) -> Vec<Option<String>> {
        self.pair_children(self.old.top.clone(), self.new.top.clone());
        (0..self.was.len()).for_each(|new| self.pair_inside(new));

        // What is left may have moved to another parent unchanged.
        let mut left: HashMap<u64, Vec<usize>> = HashMap::new();
        for old in (0..self.taken.len()).rev().filter(|&old| !self.taken[old]) {
            left.entry(self.old.nodes[old].content).or_default().push(old);
        }
        for new in 0..self.was.len() {
            if self.is_open(new)
                && let Some(twins) = left.get_mut(&self.new.nodes[new].content)
                && let Some(old) = std::iter::from_fn(|| twins.pop()).find(|&old| !self.taken[old])
            {
                (self.was[new], self.taken[old]) = (Some(old), true);
            }
            self.pair_inside(new);
        }
        self.was.iter().map(|old| self.old.nodes[(*old)?].node.uid().map(str::to_owned)).collect()
    }

    fn is_open(&self, new: usize) -> bool {
        self.was[new].is_none() && self.new.nodes[new].node.uid().is_none()
    }

    fn pair_inside(&mut self, new: usize) {
        if let Some(old) = self.was[new] {
            self.pair_children(self.old.nodes[old].children.clone(), self.new.nodes[new].children.clone());
        }
    }

    fn pair_children(&mut self, mut olds: Vec<(Position, usize)>, mut news: Vec<(Position, usize)>) {
        olds.retain(|&(_, old)| !self.taken[old]);
        news.retain(|&(_, new)| self.is_open(new));
        if olds.is_empty() || news.is_empty() {
            return;
        }
        let keys = |outline: &Outline, list: &[(Position, usize)]| -> Vec<_> {
            list.iter().map(|&(position, at)| (position, outline.nodes[at].content)).collect()
        };
        let pairs = align(&keys(&self.old, &olds), &keys(&self.new, &news), |old, new| {
            if olds[old].0 == news[new].0 { self.likeness(olds[old].1, news[new].1) } else { 0 }
        });
        for (&(_, new), old) in news.iter().zip(pairs) {
            if let Some(old) = old {
                (self.was[new], self.taken[olds[old].1]) = (Some(olds[old].1), true);
            }
        }
    }

    fn likeness(&self, old: usize, new: usize) -> usize {
        let children = || shared(self.old.child_contents(old), self.new.child_contents(new));
        match (self.old.nodes[old].node, self.new.nodes[new].node) {
            (Node::Sentence(_), Node::Sentence(_)) => 1 + children(),
            (Node::Block(old), Node::Block(new)) if old.same_kind(new) => {
                1 + children()
                    + new.inputs.iter().filter(|(slot, input)| old.input(*slot) == Some(input)).count()
            }
            _ => 0,
        }
    }
}
