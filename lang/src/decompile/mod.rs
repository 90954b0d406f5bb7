//! From Prose back to blocks, by matching the registry's templates.

mod apply;
mod keep;
mod otherwise;
mod pattern;
mod row;

use row::{Rows, THEN, WHEN, code_blocks, plain_comment};

use crate::compile::settle_comments;
use crate::limits::*;
use crate::script::Node;
use crate::syntax::{self, Expr, File, Item, Stmt, StmtKind};
use crate::{Diagnostic, Registry, Script, Sentence, Value};

pub use apply::apply_text;

/// The blocks that compile to this text. Only text that does not parse, or is past a limit, is refused.
pub fn decompile(text: &str, registry: &Registry) -> Result<Script, Vec<Diagnostic>> {
    let file = read(text)?;
    let rows = Rows::new(registry);
    let mut sentences = Vec::new();
    for part in parts(&file) {
        match part {
            Section::Sentence(sentence) => sentences.push(rows.sentence(sentence, 1)),
            Section::Code(items) => sentences.extend(rows.between_sentences(items)),
        }
    }
    drop_default_names(&mut sentences, "Sentence");
    within_limits(Script { sentences, loose: Vec::new() })
}

fn read(text: &str) -> Result<File, Vec<Diagnostic>> {
    fn settle(sentence: &mut syntax::Sentence) {
        sentence.when.iter_mut().for_each(|when| settle_comments(when));
        sentence.when.iter_mut().chain(&mut sentence.then).flatten().for_each(unchain);
        sentence.sentences.iter_mut().for_each(settle);
    }
    fn unchain(statement: &mut Stmt) {
        statement.unchain(MAX_DEPTH);
    }
    let syntax::Parsed { mut tree, diagnostics } = syntax::parse(text);
    for item in &mut tree.items {
        match item {
            Item::Sentence(sentence) => settle(sentence),
            Item::Function(function) => function.body.iter_mut().for_each(unchain),
            Item::Statement(_) => {}
        }
    }
    if diagnostics.is_empty() { Ok(tree) } else { Err(diagnostics) }
}

#[derive(Clone, Copy)]
enum Section<'a> {
    Sentence(&'a syntax::Sentence),
    /// All that stands between two sentences.
    Code(&'a [Item]),
}

fn parts(file: &File) -> impl Iterator<Item = Section<'_>> {
    let is_code = |item: &Item| !matches!(item, Item::Sentence(_));
    file.items.chunk_by(move |a, b| is_code(a) && is_code(b)).map(|items| match items {
        [Item::Sentence(sentence)] => Section::Sentence(sentence),
        _ => Section::Code(items),
    })
}

fn file_code(items: &[Item]) -> Vec<Sentence> {
    let text = syntax::print_items(items);
    let pieces = match text.len() {
        0 => Vec::new(),
        1..=MAX_TEXT_BYTES => vec![text],
        _ => items.chunks(1).map(syntax::print_items).collect(),
    };
    let alone = |block| Sentence { then: vec![block], ..Sentence::default() };
    code_blocks("code_file", pieces, "\n\n").into_iter().map(alone).collect()
}

/// The statements of a `when` that are not its condition, and the condition.
fn split_when(sentence: &syntax::Sentence) -> (&[Stmt], Option<&Expr>) {
    let body = sentence.when.as_deref().unwrap_or_default();
    match body {
        [before @ .., Stmt { kind: StmtKind::Return(Some(condition)), .. }] => {
            match (condition.as_literal() == Some(&Value::Bool(true)), before.iter().any(Stmt::has_return)) {
                (false, _) => (before, Some(condition)),
                (true, false) => (before, None),
                (true, true) => (body, None),
            }
        }
        _ => (body, None),
    }
}

impl Rows<'_> {
    /// A function becomes a block, with the comments above it as its note. All else stays code.
    fn between_sentences(&self, items: &[Item]) -> Vec<Sentence> {
        let (mut sentences, mut done) = (Vec::new(), 0);
        for (at, item) in items.iter().enumerate() {
            let Item::Function(function) = item else { continue };
            let Some(block) = self.function(function) else { continue };
            let (mut start, mut gap, mut note) = (at, function.gap, Vec::new());
            while let (false, Some(Item::Statement(above))) = (gap, items[done..start].last())
                && let Some(words) = plain_comment(above)
            {
                note.push(words);
                (start, gap) = (start - 1, above.gap);
            }
            // A block always has a blank line above it.
            if gap || start == done {
                sentences.extend(file_code(&items[done..start]));
                note.reverse();
                let note = Some(note.join("\n")).filter(|note| !note.is_empty());
                sentences.push(Sentence { note, then: vec![block], ..Sentence::default() });
                done = at + 1;
            }
        }
        sentences.extend(file_code(&items[done..]));
        sentences
    }

    fn sentence(&self, sentence: &syntax::Sentence, depth: usize) -> Sentence {
        let (statements, condition) = split_when(sentence);
        let mut when: Vec<_> = sentence.events.iter().map(|event| self.event(event, depth + 1)).collect();
        when.extend(self.statements(statements, WHEN, depth + 1));
        let conditions = condition.into_iter().flat_map(|condition| self.conditions(condition, 1));
        when.extend(conditions.map(|condition| self.value(condition, WHEN, depth + 1)));
        Sentence {
            when,
            then: self.statements(sentence.then.as_deref().unwrap_or_default(), THEN, depth + 1),
            sentences: sentence.sentences.iter().map(|inner| self.sentence(inner, depth + 1)).collect(),
            ..heading(sentence)
        }
    }
}

/// A sentence without its rows and sub-sentences.
fn heading(sentence: &syntax::Sentence) -> Sentence {
    let lines: Vec<_> = sentence.note.iter().map(|comment| without_marks(comment)).collect();
    Sentence {
        name: Some(sentence.name.clone()),
        note: Some(lines.join("\n").trim().to_owned()).filter(|note| !note.is_empty()),
        page: sentence.page.clone(),
        otherwise: sentence.otherwise,
        ..Sentence::default()
    }
}

fn without_marks(comment: &str) -> &str {
    match comment.strip_prefix("//") {
        Some(line) => line.strip_prefix(' ').unwrap_or(line),
        None => comment[2..comment.len() - 2].trim(),
    }
}

/// Leaves out each name that the sentence's position gives it anyway.
fn drop_default_names(sentences: &mut [Sentence], prefix: &str) {
    for (sentence, number) in sentences.iter_mut().zip(1..) {
        let position = format!("{prefix}{number}");
        sentence.name.take_if(|name| *name == position);
        drop_default_names(&mut sentence.sentences, &(position + "_"));
    }
}

/// Text can say more than a script may hold.
fn within_limits(script: Script) -> Result<Script, Vec<Diagnostic>> {
    let (mut blocks, mut sentences, mut longest) = (0, 0, 0);
    script.walk(|node| match node {
        Node::Sentence(Sentence { name, note, page, .. }) => {
            sentences += 1;
            longest = [name, note, page].into_iter().flatten().map(String::len).fold(longest, usize::max);
        }
        Node::Block(block) => {
            blocks += 1;
            let texts = block.inputs.iter().filter_map(|(_, input)| input.as_value()?.as_text());
            longest = texts.map(str::len).fold(longest, usize::max);
        }
    });
    fn depth(sentence: &Sentence) -> usize {
        let rows = usize::from(!sentence.when.is_empty() || !sentence.then.is_empty());
        1 + sentence.sentences.iter().map(depth).fold(rows, usize::max)
    }
    let measures = [
        (blocks, MAX_BLOCKS, "blocks"),
        (sentences, MAX_SENTENCES, "sentences"),
        (longest, MAX_TEXT_BYTES, "bytes of text in one slot"),
        (script.sentences.iter().map(depth).max().unwrap_or(0), MAX_DEPTH, "levels of nesting"),
    ];
    match measures.into_iter().find(|(measure, limit, _)| measure > limit) {
        None => Ok(script),
        Some((measure, limit, what)) => {
            let message = format!("This would take {measure} {what}, and a script can have {limit}.");
            Err(vec![
                Diagnostic::error("too-large", message).advise("Keep it as a hand-written script instead."),
            ])
        }
    }
}
