//! Turns the difference between two scripts into writes to maps that may have moved on since the first.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::Edit;
use super::adopt::adopt;
use super::order::{self, Random};
use super::tree::{Tree, TreeNode};
use crate::align::rising;
use crate::script::{Node, Position, slot_number};
use crate::{Script, Sentence, Value};

/// A row, a list of sentences, a slot or the tray. The top level has no parent.
pub(super) type List<'a> = (Option<&'a str>, Position);

pub(super) const TRAY: List = (None, Position::Tray);

/// Where each node of a script stands.
#[derive(Default)]
pub(super) struct NodeIndex<'a> {
    pub nodes: HashMap<&'a str, Standing<'a>>,
    lists: BTreeMap<List<'a>, Vec<&'a str>>,
}

pub(super) struct Standing<'a> {
    pub node: Node<'a>,
    list: List<'a>,
    rank: usize,
}

impl<'a> NodeIndex<'a> {
    pub fn new(script: &'a Script) -> Self {
        Self::around(script, &HashSet::default())
    }

    /// Without what is inside the `closed` nodes.
    pub fn around(script: &'a Script, closed: &HashSet<&str>) -> Self {
        let mut layout = Self::default();
        script.children().for_each(|(position, node)| layout.add((None, position), node, closed));
        layout
    }

    fn add(&mut self, list: List<'a>, node: Node<'a>, closed: &HashSet<&str>) {
        let Some(id) = node.uid() else { return };
        let siblings = self.lists.entry(list).or_default();
        self.nodes.insert(id, Standing { node, list, rank: siblings.len() });
        siblings.push(id);
        if !closed.contains(id) {
            node.children().for_each(|(position, child)| self.add((Some(id), position), child, closed));
        }
    }

    pub fn list(&self, list: List<'a>) -> &[&'a str] {
        self.lists.get(&list).map_or(&[], Vec::as_slice)
    }

    /// The fewest nodes that must be put somewhere to get here from `base`, new ones included.
    pub fn placed_since(&self, base: &Self) -> HashSet<&'a str> {
        let mut placed = HashSet::default();
        for (list, ids) in &self.lists {
            let rank = |id| base.nodes.get(id).filter(|was| was.list == *list).map(|was| was.rank);
            let stays = rising(&ids.iter().map(rank).collect::<Vec<_>>());
            placed.extend(ids.iter().zip(stays).filter(|(_, stays)| !stays).map(|(id, _)| id));
        }
        placed
    }

    fn ids(&self) -> impl Iterator<Item = &'a str> {
        self.lists.values().flatten().copied()
    }
}

struct Merge<'a> {
    now: &'a Tree<'a>,
    base: NodeIndex<'a>,
    goal: NodeIndex<'a>,
    /// The nodes that the change puts somewhere, new ones included.
    placed: HashSet<&'a str>,
    /// Other people's nodes that the change leaves without a place. They go to the tray.
    evicted: Vec<&'a str>,
    edits: Vec<Edit>,
    random: Random,
}

pub(super) fn merge(now: &Tree, base: &Script, mut script: Script, seed: u64) -> Vec<Edit> {
    let mut random = Random(seed);
    adopt(base, &mut script, || now.fresh_id(&mut random));
    let (base, goal) = (NodeIndex::new(base), NodeIndex::new(&script));
    let placed = goal.placed_since(&base);
    let mut merge = Merge { now, base, goal, placed, evicted: Vec::new(), edits: Vec::new(), random };
    merge.keep_buried_lists();
    merge.goal.ids().collect::<Vec<_>>().into_iter().for_each(|id| merge.write_content(id));
    merge.remove();
    let lists: Vec<_> = merge.goal.lists.keys().copied().filter(|list| *list != TRAY).collect();
    lists.into_iter().for_each(|list| merge.place(list));
    merge.place(TRAY);
    merge.edits
}

impl<'a> Merge<'a> {
    fn is_removed(&self, id: &str) -> bool {
        self.base.nodes.contains_key(id) && !self.goal.nodes.contains_key(id)
    }

    /// A node that comes back from the trash may still hold just what it should, which then need not be placed again.
    fn keep_buried_lists(&mut self) {
        for (&(parent, position), ids) in &self.goal.lists {
            let returning = parent.filter(|id| !self.base.nodes.contains_key(id));
            let Some(parent) = returning.and_then(|id| self.now.get(id)) else { continue };
            let children = parent.children.iter().map(|&child| &self.now.nodes[child]);
            let mut held: Vec<_> = children.filter(|child| child.position() == position).collect();
            held.sort_unstable_by_key(|child| (child.order, child.id));
            if held.iter().map(|child| &child.id).eq(ids) {
                ids.iter().for_each(|id| _ = self.placed.remove(id));
            }
        }
    }

    fn write_content(&mut self, id: &'a str) {
        let (node, current) = (self.goal.nodes[id].node, self.now.get(id));
        let kind = node.kind();
        let was = self.base.nodes.get(id).map(|was| was.node).filter(|was| was.kind() == kind);
        if was.is_none() && current.is_none_or(|current| current.kind != kind) {
            self.edits.push(Edit::SetKind { id: id.into(), kind });
        }
        // Each field that the goal has or that is stored, with what is stored.
        let mut fields: BTreeMap<String, Option<&Value>> = match node {
            Node::Sentence(_) => Sentence::FIELDS.map(|field| (field.into(), None)).into(),
            Node::Block(block) => block.inputs.iter().map(|(slot, _)| (slot.to_string(), None)).collect(),
        };
        fields.extend(self.now.values(id).iter().map(|&(field, value)| (field.into(), Some(value))));
        for (field, stored) in fields {
            if let Some(value) = shown(node, &field)
                && was.and_then(|was| shown(was, &field)).as_ref() != Some(&value)
                && stored != value.as_ref()
            {
                self.edits.push(Edit::value(id, field, value));
            }
        }
        // A node that comes back from the trash must not bring back what it held then.
        if let Some(current) = current.filter(|_| !self.base.nodes.contains_key(id)) {
            let held = current.children.iter().map(|&child| self.now.nodes[child].id);
            let mut stale: Vec<_> = held.filter(|child| !self.goal.nodes.contains_key(child)).collect();
            stale.sort_unstable();
            self.edits.extend(stale.into_iter().map(Edit::trash));
        }
    }

    /// Trashes the topmost of what is gone, and rescues what others have put inside it.
    fn remove(&mut self) {
        for id in self.base.ids().filter(|id| self.is_removed(id)).collect::<Vec<_>>() {
            let Some(current) = self.now.get(id) else { continue };
            if !current.parent().is_some_and(|parent| self.is_removed(self.now.nodes[parent].id)) {
                self.edits.push(Edit::trash(id));
            }
            let inside = current.children.iter().map(|&child| self.now.nodes[child].id);
            let theirs: Vec<_> = inside.filter(|child| self.stays(child)).collect();
            self.evicted.extend(theirs);
        }
    }

    /// Whether the change neither moves nor removes a node.
    fn stays(&self, id: &str) -> bool {
        !self.placed.contains(id) && !self.is_removed(id)
    }

    /// The nodes that are in a list now, and stay there.
    fn residents(&self, (parent, position): List) -> Vec<&'a TreeNode<'a>> {
        let children = match parent {
            None => &self.now.top[..],
            Some(id) if self.base.nodes.contains_key(id) => {
                self.now.get(id).map_or(&[][..], |node| &node.children)
            }
            Some(_) => &[],
        };
        let nodes = children.iter().map(|&at| &self.now.nodes[at]);
        nodes.filter(|node| node.position() == position && self.stays(node.id)).collect()
    }

    /// Puts each placed node after the sibling that it follows in the goal.
    fn place(&mut self, list: List<'a>) {
        let wanted = self.goal.list(list);
        let changed = wanted.iter().any(|id| self.placed.contains(id));
        let reshapes = |edit: &Edit| matches!(edit, Edit::SetPlace { .. } | Edit::SetKind { .. });
        if !(changed || list == TRAY && self.edits.iter().any(reshapes)) {
            return;
        }
        let mut residents = self.residents(list);
        if let Position::Slot(_) = list.1 {
            self.evicted.extend(residents.drain(..).map(|node| node.id));
        }
        let present: HashSet<_> = residents.iter().map(|node| node.id).collect();
        let mut followers: HashMap<Option<&str>, Vec<&str>> = HashMap::new();
        let mut leader = None;
        for &id in wanted {
            if self.placed.contains(id) {
                followers.entry(leader).or_default().push(id);
            } else if present.contains(id) {
                leader = Some(id);
            }
        }
        let mut after = |leader| followers.remove(&leader).into_iter().flatten().map(|id| (id, None));
        let mut row: Vec<(&str, Option<&str>)> = after(None).collect();
        for node in &residents {
            row.push((node.id, Some(node.order)));
            row.extend(after(Some(node.id)));
        }
        if list == TRAY {
            row.extend(self.evicted.iter().map(|&id| (id, None)));
        }

        let is_shared = list.0.is_none_or(|parent| self.now.index.contains_key(parent));
        let keys: Vec<_> = row.iter().map(|(_, key)| *key).collect();
        let fresh = order::fill(&keys, is_shared.then_some(&mut self.random));
        let mut writes: BTreeMap<_, _> = fresh.into_iter().map(|(at, key)| (row[at].0, key)).collect();
        // The loser of a slot or a cycle is pinned to the tray, or the change could make it jump back.
        for node in residents.iter().filter(|node| node.stray) {
            writes.entry(node.id).or_insert_with(|| node.order.into());
        }
        let place =
            |(id, key): (&str, String)| Edit::SetPlace { id: id.into(), place: place_text(list, &key) };
        self.edits.extend(writes.into_iter().map(place));
    }
}

/// What a field shows. `None` means that whatever is stored may stay: a block covers it, or it is no field of ours.
fn shown(node: Node, field: &str) -> Option<Option<Value>> {
    match node {
        Node::Sentence(sentence) => Sentence::FIELDS.contains(&field).then(|| sentence.field(field)),
        Node::Block(block) => match block.input(slot_number(field)?) {
            Some(input) => input.as_value().cloned().map(Some),
            None => Some(None),
        },
    }
}

fn place_text((parent, position): List, order: &str) -> String {
    let parent = parent.unwrap_or("root");
    match position {
        Position::When => format!("{parent}|when|{order}"),
        Position::Then => format!("{parent}|then|{order}"),
        Position::Sub => format!("{parent}|sub|{order}"),
        Position::Slot(slot) => format!("{parent}|{slot}|{order}"),
        Position::Row(slot) => format!("{parent}|row{slot}|{order}"),
        Position::Tray => format!("loose||{order}"),
    }
}
