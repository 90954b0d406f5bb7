//! Applies edited text to a script that others may be changing.

use foldhash::HashMap;

use super::keep::Keeper;
use super::row::Rows;
use super::{Section, heading, parts, read, within_limits};
use crate::align::{align, shared};
use crate::compile::{MISSING_BLOCK, enabled};
use crate::script::Node;
use crate::syntax::{self, File, Item, print_expression, print_items, print_statement};
use crate::{Diagnostic, Edit, Flat, Registry, Script, Sentence};

/// The smallest edit to `current` that makes the change from the text of `base` to `text`.
///
/// `base` is the script, with its uids, whose Prose the author started from. Whatever the text does not show or
/// did not change stays as it is now: ids, disabled sentences, the tray, and other people's edits.
pub fn apply_text(
    base: &Script,
    text: &str,
    current: &Flat,
    registry: &Registry,
    seed: u64,
) -> Result<Vec<Edit>, Vec<Diagnostic>> {
    let edited = read(text)?;
    let keeper = Keeper { registry, rows: Rows::new(registry) };
    let mut lowering = keeper.lowering();
    let shown = File { items: lowering.items(&base.sentences) };
    if let Some(error) = lowering.excess() {
        return Err(vec![error]);
    }

    let mut before: Vec<Before> = Vec::new();
    let mut shown_parts = parts(&shown);
    for (_, sentence, _) in enabled(&base.sentences) {
        let code = keeper.lowering().file_code(sentence);
        match (&code, before.last_mut()) {
            // An empty code block shows nothing, like a disabled sentence.
            (Some(items), _) if items.is_empty() => {}
            (Some(_), Some(Before { part: Section::Code(_), sentences })) => sentences.push(sentence),
            _ => before.extend(shown_parts.next().map(|part| Before { part, sentences: vec![sentence] })),
        }
    }
    let sentences = keeper.sentences(&before, &parts(&edited).collect::<Vec<_>>(), 1);
    let goal = within_limits(Script { sentences, loose: Vec::new() })?;
    refuse_stand_ins(&goal)?;
    let sentences =
        before.iter().flat_map(|before| &before.sentences).map(|sentence| visible(sentence)).collect();
    let edits = current.merge(&Script { sentences, loose: Vec::new() }, goal, seed);
    let mut has_disabled = false;
    base.walk(|node| has_disabled |= matches!(node, Node::Sentence(sentence) if sentence.disabled));
    if has_disabled { keeper.mind_hidden_otherwise(base, current, edits) } else { Ok(edits) }
}

/// A part of the text that the author started from, and the sentences that it came from.
struct Before<'a> {
    part: Section<'a>,
    sentences: Vec<&'a Sentence>,
}

impl<'a> Keeper<'a> {
    fn sentences(&self, before: &[Before], after: &[Section<'a>], depth: usize) -> Vec<Sentence> {
        let old: Vec<_> = before.iter().map(|before| lines(before.part)).collect();
        let new: Vec<_> = after.iter().copied().map(lines).collect();
        let mut pairs = align(&old, &new, |at, other| match (name(before[at].part), name(after[other])) {
            (Some(a), Some(b)) => 1 + usize::from(a == b) + 2 * shared(old[at].iter(), new[other].iter()),
            _ => 0,
        });
        // A sentence that was both moved and changed still has its name.
        let mut taken = vec![false; before.len()];
        pairs.iter().flatten().for_each(|&at| taken[at] = true);
        let mut left: HashMap<_, _> = (0..before.len())
            .filter(|&at| !taken[at])
            .filter_map(|at| Some((name(before[at].part)?, at)))
            .collect();
        for (pair, part) in pairs.iter_mut().zip(after) {
            *pair = pair.or_else(|| left.remove(name(*part)?));
        }

        let changed_code = before.iter().zip(taken).filter(|(it, taken)| !taken && name(it.part).is_none());
        let mut functions: HashMap<_, _> = changed_code
            .flat_map(|(before, _)| &before.sentences)
            .filter_map(|&sentence| Some((self.function_name(sentence)?, sentence)))
            .collect();

        let mut sentences = Vec::new();
        for (&part, pair) in after.iter().zip(pairs) {
            match (pair.map(|at| &before[at]), part) {
                (
                    Some(Before { part: Section::Sentence(shown), sentences: base }),
                    Section::Sentence(edited),
                ) => {
                    sentences.push(self.sentence(base[0], shown, edited, depth));
                }
                (_, Section::Sentence(edited)) => {
                    sentences.push(self.sentence(
                        &Sentence::default(),
                        &syntax::Sentence::default(),
                        edited,
                        depth,
                    ));
                }
                (Some(before), Section::Code(_)) => {
                    sentences.extend(before.sentences.iter().copied().map(visible))
                }
                (None, Section::Code(items)) => {
                    for new in self.rows.between_sentences(items) {
                        sentences.push(match self.function_name(&new).and_then(|it| functions.remove(&it)) {
                            Some(base) => self.function(base, new),
                            None => new,
                        });
                    }
                }
            }
        }
        sentences
    }

    /// The name of the function that a sentence is, if that is made of blocks.
    fn function_name(&self, sentence: &Sentence) -> Option<String> {
        self.registry.definition(sentence.then.first()?)?.function?;
        match self.lowering().file_code(sentence)?.pop()? {
            Item::Function(function) => Some(function.name),
            _ => None,
        }
    }

    /// The edited function, with the ids and the blocks of `base` wherever its text still says them.
    fn function(&self, base: &Sentence, mut edited: Sentence) -> Sentence {
        let (old, new) = (&base.then[0], &mut edited.then[0]);
        if old.same_kind(new) {
            new.uid = old.uid.clone();
            new.rows.iter_mut().for_each(|(slot, row)| *row = self.inherit_row(old.row(*slot), row));
        }
        Sentence { note: edited.note, then: edited.then, ..visible(base) }
    }

    fn sentence(
        &self,
        base: &Sentence,
        shown: &syntax::Sentence,
        edited: &'a syntax::Sentence,
        depth: usize,
    ) -> Sentence {
        fn pick<T: Clone>(unchanged: bool, old: &T, new: T) -> T {
            if unchanged { old.clone() } else { new }
        }
        let new = heading(edited);
        let inner = enabled(&base.sentences).zip(&shown.sentences);
        let before: Vec<_> = inner
            .map(|((_, base, _), shown)| Before { part: Section::Sentence(shown), sentences: vec![base] })
            .collect();
        let after: Vec<_> = edited.sentences.iter().map(Section::Sentence).collect();
        let then = edited.then.as_deref().unwrap_or_default();
        Sentence {
            uid: base.uid.clone(),
            name: pick(shown.name == edited.name, &base.name, new.name.filter(|name| !is_positional(name))),
            note: pick(shown.note == edited.note, &base.note, new.note),
            page: new.page,
            disabled: false,
            otherwise: new.otherwise,
            when: match when_lines(shown).eq(when_lines(edited)) {
                true => base.when.clone(),
                false => self.when(&base.when, edited, depth + 1),
            },
            then: match then_lines(shown).eq(then_lines(edited)) {
                true => base.then.clone(),
                false => self.then(&base.then, then, depth + 1),
            },
            sentences: self.sentences(&before, &after, depth + 1),
        }
    }
}

fn name(part: Section<'_>) -> Option<&str> {
    if let Section::Sentence(sentence) = part { Some(&sentence.name) } else { None }
}

/// Nobody renumbers the sentences after inserting one, so `Sentence3_1` is no name wherever it stands.
fn is_positional(name: &str) -> bool {
    name.strip_prefix("Sentence")
        .is_some_and(|path| path.split('_').all(|number| number.parse::<u32>().is_ok()))
}

fn when_lines(sentence: &syntax::Sentence) -> impl Iterator<Item = String> {
    sentence.events.iter().map(print_expression).chain(sentence.when.iter().flatten().map(print_statement))
}

fn then_lines(sentence: &syntax::Sentence) -> impl Iterator<Item = String> {
    sentence.then.iter().flatten().map(print_statement)
}

/// What a part says, to recognise it by.
fn lines(part: Section) -> Vec<String> {
    match part {
        Section::Code(items) => vec![String::new(), print_items(items)],
        Section::Sentence(sentence) => {
            let name = Some(sentence.name.clone()).filter(|name| !is_positional(name));
            when_lines(sentence)
                .chain(then_lines(sentence))
                .chain(sentence.page.clone())
                .chain(name)
                .collect()
        }
    }
}

/// A sentence without the sub-sentences that its text leaves out.
fn visible(sentence: &Sentence) -> Sentence {
    let Sentence { uid, name, note, page, disabled, otherwise, when, then, sentences } = sentence;
    Sentence {
        uid: uid.clone(),
        name: name.clone(),
        note: note.clone(),
        page: page.clone(),
        disabled: *disabled,
        otherwise: *otherwise,
        when: when.clone(),
        then: then.clone(),
        sentences: enabled(sentences).map(|(_, inner, _)| visible(inner)).collect(),
    }
}

/// The text does not show what a block without a definition holds, so a copy made from it would lose that.
fn refuse_stand_ins(goal: &Script) -> Result<(), Vec<Diagnostic>> {
    let mut found = false;
    goal.walk(|node| {
        if let Node::Block(block) = node
            && block.category == "functions"
            && block.id.starts_with("code")
        {
            let mut texts = block.inputs.iter().filter_map(|(_, input)| input.as_value()?.as_text());
            found |= texts.any(|text| text.contains(&format!("{MISSING_BLOCK}(\"")));
        }
    });
    if !found {
        return Ok(());
    }
    let message =
        format!("“{MISSING_BLOCK}” stands for a block that has no definition, so it cannot move as text.");
    Err(vec![
        Diagnostic::error("unknown-block", message)
            .advise("Leave it where it was, or drag the block instead."),
    ])
}
