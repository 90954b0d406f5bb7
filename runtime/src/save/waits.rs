//! Finding a saved wait again in a sentence that has changed.

use super::Sentence;
use crate::program::{self, Landmarks};

/// Which of the sentence's waits a saved one has become, if any.
pub fn find_again(saved: &Sentence, point: usize, sentence: &program::Sentence) -> Option<usize> {
    let now = || sentence.waits.iter().map(|wait| &wait.landmarks);
    let same_place = (saved.points == sentence.waits.len() && point < saved.points).then_some(point);
    let Some(wait) = saved.landmarks.get(point).filter(|_| saved.fingerprint != sentence.fingerprint) else {
        return same_place;
    };
    // Each must be the other's best match, or a wait that is gone would take another's place.
    let owner = |at: usize| likest(&sentence.waits[at].landmarks, at, saved.landmarks.iter());
    let found = likest(wait, point, now()).filter(|at| owner(*at) == Some(point));
    found.or(same_place.filter(|at| wait.block.is_none() && owner(*at).is_none()))
}

/// Of several that are as like it, the nearest to its position.
fn likest<'a>(
    wait: &Landmarks,
    position: usize,
    among: impl Iterator<Item = &'a Landmarks>,
) -> Option<usize> {
    let scored = among.map(|other| likeness(wait, other)).enumerate().filter(|(_, score)| *score > 0);
    scored.max_by_key(|(at, score)| (*score, std::cmp::Reverse(at.abs_diff(position)))).map(|(at, _)| at)
}

/// Its block says most, and then what comes after it.
fn likeness(a: &Landmarks, b: &Landmarks) -> u32 {
    let [before, own, after] = [0, 1, 2].map(|at| u32::from(a.around[at] == b.around[at]));
    match (&a.block, &b.block) {
        (Some(this), Some(that)) if this != that => own * before * after,
        (Some(_), Some(_)) => 8 + 2 * before + own + 3 * after,
        _ => 2 * before + own + 3 * after,
    }
}
