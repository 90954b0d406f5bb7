//! Pairs the items of a list before and after an edit.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::{HashMap, HashMapExt};

/// How far ahead to look for a changed item's former self. It keeps the work linear.
const WINDOW: usize = 8;

/// For each new item, the old one that it was.
///
/// Items with equal keys pair first, wherever they stand. The rest pair with the likest leftover that stood in the
/// same gap; a `likeness` of 0 never pairs.
pub(crate) fn align<K: Eq + Hash>(
    old: &[K],
    new: &[K],
    likeness: impl Fn(usize, usize) -> usize,
) -> Vec<Option<usize>> {
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tail =
        old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    let (old_end, new_end) = (old.len() - tail, new.len() - tail);
    let mut waiting: HashMap<&K, VecDeque<usize>> = HashMap::new();
    (head..old_end).for_each(|at| waiting.entry(&old[at]).or_default().push_back(at));
    let middle = new[head..new_end].iter().map(|key| waiting.get_mut(key)?.pop_front());
    let mut pairs: Vec<_> = (0..head).map(Some).chain(middle).chain((old_end..old.len()).map(Some)).collect();

    let mut taken = vec![false; old.len()];
    pairs.iter().flatten().for_each(|&at| taken[at] = true);
    let in_order = rising(&pairs);
    let (mut from, mut start) = (0, 0);
    for end in (0..new.len()).filter(|&at| in_order[at]).chain([new.len()]) {
        let to = pairs.get(end).copied().flatten().unwrap_or(old.len());
        let olds: Vec<_> = (from..to).filter(|&at| !taken[at]).collect();
        let news: Vec<_> = (start..end).filter(|&at| pairs[at].is_none()).collect();
        let mut candidates = Vec::new();
        for (rank, &new) in news.iter().enumerate() {
            for (other, &old) in olds.iter().enumerate().take(rank + WINDOW).skip(rank.saturating_sub(WINDOW))
            {
                candidates.push((std::cmp::Reverse(likeness(old, new)), rank.abs_diff(other), old, new));
            }
        }
        candidates.sort_unstable();
        for (likeness, _, old, new) in candidates {
            if likeness.0 > 0 && !taken[old] && pairs[new].is_none() {
                (pairs[new], taken[old]) = (Some(old), true);
            }
        }
        (from, start) = (to + 1, end + 1);
    }
    pairs
}

/// Marks a longest rising subsequence: the most items that can stay where they are.
pub(crate) fn rising(ranks: &[Option<usize>]) -> Vec<bool> {
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = vec![None; ranks.len()];
    for at in (0..ranks.len()).filter(|&at| ranks[at].is_some()) {
        let length = ends.partition_point(|&end| ranks[end] < ranks[at]);
        previous[at] = length.checked_sub(1).map(|before| ends[before]);
        match ends.get_mut(length) {
            Some(end) => *end = at,
            None => ends.push(at),
        }
    }
    let mut marks = vec![false; ranks.len()];
    std::iter::successors(ends.last().copied(), |&at| previous[at]).for_each(|at| marks[at] = true);
    marks
}

/// How many items two lists have in common.
pub(crate) fn shared<K: Eq + Hash>(old: impl Iterator<Item = K>, new: impl Iterator<Item = K>) -> usize {
    let mut old: foldhash::HashSet<K> = old.collect();
    new.filter(|key| old.remove(key)).count()
}
