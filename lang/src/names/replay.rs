//! Makes a rename in Prose that has been edited since the rename was planned.

use std::ops::Range;

use crate::align::{align, shared};
use crate::syntax::{Kind, lex};

/// A token's text, with the name of the call that it stands in.
type Word<'a> = (&'a str, &'a str);

struct Words<'a> {
    words: Vec<Word<'a>>,
    /// Where each word starts in the text.
    starts: Vec<usize>,
    /// The words of each statement.
    statements: Vec<Range<usize>>,
}

pub struct Replayed {
    pub text: String,
    /// Whether every renamed use was still there.
    pub is_complete: bool,
}

/// `old` and `new` differ in the names that were renamed. Those of them that `edited` still has change in the same way.
/// The same name in a statement that is new in `edited` stays.
pub fn replay_rename(old: &str, new: &str, edited: &str) -> Replayed {
    let (old, new, now) = (Words::of(old), Words::of(new), Words::of(edited));
    if old.words.len() != new.words.len() {
        return Replayed { text: edited.into(), is_complete: false };
    }
    let renamed = |at: usize| (old.words[at].0 != new.words[at].0).then_some(new.words[at].0);
    let mut missing = (0..old.words.len()).filter_map(renamed).count();
    let (mut text, mut done) = (String::new(), 0);
    for (was, is) in old.pair_with(&now) {
        let Some(name) = renamed(was) else { continue };
        text.extend([&edited[done..now.starts[is]], name]);
        done = now.starts[is] + now.words[is].0.len();
        missing -= 1;
    }
    Replayed { text: text + &edited[done..], is_complete: missing == 0 }
}

impl<'a> Words<'a> {
    fn of(text: &'a str) -> Self {
        let (mut words, mut starts, mut statements) = (Vec::<Word>::new(), Vec::new(), Vec::new());
        let (mut calls, mut first) = (Vec::new(), 0);
        for token in lex(text).0 {
            match token.kind {
                Kind::Mark(b'(') => calls.push(words.last().map_or("", |word| word.0)),
                Kind::Mark(b')') => drop(calls.pop()),
                _ => {}
            }
            let (start, end) = (token.span.start as usize, token.span.end as usize);
            words.push((&text[start..end], calls.last().copied().unwrap_or_default()));
            starts.push(start);
            if matches!(token.kind, Kind::Mark(b';' | b'{' | b'}') | Kind::End) {
                statements.push(first..words.len());
                first = words.len();
            }
        }
        Self { words, starts, statements }
    }

    fn by_statement(&self) -> Vec<&[Word<'a>]> {
        self.statements.iter().map(|range| &self.words[range.clone()]).collect()
    }

    /// The index of each word that `later` has kept, here and there, in the order of `later`.
    fn pair_with(&self, later: &Self) -> Vec<(usize, usize)> {
        let (old, new) = (self.by_statement(), later.by_statement());
        let statements = align(&old, &new, |was, is| shared(old[was].iter(), new[is].iter()));
        let mut pairs = Vec::new();
        for (was, is) in kept(statements) {
            let (from, to) = (self.statements[was].start, later.statements[is].start);
            pairs.extend(kept(align(old[was], new[is], |_, _| 0)).map(|(was, is)| (from + was, to + is)));
        }
        pairs
    }
}

fn kept(aligned: Vec<Option<usize>>) -> impl Iterator<Item = (usize, usize)> {
    aligned.into_iter().enumerate().filter_map(|(is, was)| Some((was?, is)))
}
