//! Parses what stands at the top of a file: sentences, functions and statements.

use super::lexer::Kind;
use super::parser::{Parser, Step, Stop};
use super::*;
use crate::Diagnostic;
use crate::limits::MAX_DEPTH;
use crate::suggest::{did_you_mean, quoted};

pub(crate) const SECTIONS: [&str; 5] = ["page", "otherwise", "events", "when", "then"];

impl Parser<'_> {
    pub(super) fn file(&mut self) -> File {
        let (mut items, mut run) = (Vec::new(), Vec::new());
        while self.peek() != Kind::End {
            let start = self.next;
            let item = match self.peek() {
                Kind::Sentence => {
                    self.comments(&mut run);
                    let note = take_note(&mut run, self.token().breaks);
                    self.sentence(note, 1).map(|sentence| Item::Sentence(Box::new(sentence)))
                }
                Kind::Function => {
                    self.comments(&mut run);
                    self.function().map(Item::Function)
                }
                _ => {
                    self.statement(&mut run);
                    continue;
                }
            };
            items.extend(run.drain(..).map(Item::Statement));
            match item {
                Ok(item) => items.push(item),
                Err(Stop) => self.recover(start),
            }
        }
        self.comments(&mut run);
        items.extend(run.into_iter().map(Item::Statement));
        File { items }
    }

    fn function(&mut self) -> Step<Function> {
        let first = self.token();
        self.bump();
        let (name, name_span) = self.name("a name for the function")?;
        self.expect_mark(b'(')?;
        let mut parameters = Vec::new();
        while !self.eat_mark(b')') {
            parameters.push(self.name("a name for the parameter")?.0);
            if !self.eat_mark(b',') && self.peek() != Kind::Mark(b')') {
                return Err(self.expected("“,” or “)”"));
            }
        }
        let body = self.block()?;
        let (span, gap) = (self.since(first.span), first.breaks > 1);
        Ok(Function { name, parameters, body, span, name_span, gap, origin: Origin::default() })
    }

    fn sentence(&mut self, note: Vec<String>, depth: usize) -> Step<Sentence> {
        let start = self.bump();
        if depth > MAX_DEPTH {
            let message = format!("These sentences are nested more than {MAX_DEPTH} levels deep.");
            return Err(self.error(Diagnostic::error("too-deep", message).at(start)));
        }
        let mut sentence = Sentence { note, name_span: self.token().span, ..Sentence::default() };
        sentence.name = self.label("a name for the sentence")?;
        self.colon();
        let open = self.token().span;
        self.expect_mark(b'{')?;
        let mut seen = [false; SECTIONS.len()];
        while !matches!(self.peek(), Kind::Mark(b'}') | Kind::End | Kind::Function) {
            let from = self.next;
            let read = if self.peek() == Kind::Sentence {
                let note = self.comment_texts();
                self.sentence(note, depth + 1).map(|inner| sentence.sentences.push(inner))
            } else {
                self.section(&mut sentence, &mut seen)
            };
            read.unwrap_or_else(|Stop| self.recover(from));
        }
        match &mut sentence.then {
            Some(then) if sentence.sentences.is_empty() => self.comments(then),
            _ => sentence.note.extend(self.comment_texts()),
        }
        self.close(open);
        Ok(Sentence { span: self.since(start), ..sentence })
    }

    /// Whether the next tokens start a part of a sentence, which means that a brace is missing before them.
    pub(super) fn at_section(&self) -> bool {
        self.peek_at(1) == Kind::Mark(b':') && SECTIONS.contains(&self.source(self.token().span))
    }

    fn section(&mut self, sentence: &mut Sentence, seen: &mut [bool]) -> Step<()> {
        let span = self.token().span;
        let word = self.source(span);
        let Some(index) = SECTIONS.iter().position(|section| *section == word) else {
            let error =
                Diagnostic::error("syntax", format!("A sentence has no part called {}.", quoted(word)));
            let hint =
                did_you_mean(word, SECTIONS).unwrap_or("Actions go between the braces of “then:”.".into());
            return Err(self.error(error.at(span).advise(&hint)));
        };
        if std::mem::replace(&mut seen[index], true) {
            let error = Diagnostic::error("syntax", format!("This sentence already has “{word}”.")).at(span);
            self.error(error.advise("Join the two, or start another sentence."));
        }
        // A comment belongs to the next block, unless it ends a line above the first one.
        while sentence.when.is_none()
            && sentence.then.is_none()
            && self
                .comments
                .front()
                .is_some_and(|comment| comment.breaks == 0 || !matches!(word, "when" | "then"))
            && let Some((_, text)) = self.comment_before(span.start)
        {
            sentence.note.push(text);
        }
        self.bump();
        if word != "otherwise" {
            self.colon();
        }
        match word {
            "when" => return self.block().map(|block| sentence.when = Some(block)),
            "then" => return self.block().map(|block| sentence.then = Some(block)),
            "otherwise" => sentence.otherwise = true,
            "page" => {
                sentence.page_span = self.token().span;
                sentence.page = Some(self.label("a name for the page")?);
            }
            _ => {
                while sentence.events.is_empty() || self.eat_mark(b',') {
                    sentence.events.push(self.expression()?);
                }
            }
        }
        self.semicolon()
    }

    fn colon(&mut self) {
        if !self.eat_mark(b':') {
            self.expected("“:”");
        }
    }

    /// A name, in quotes unless it is an identifier.
    fn label(&mut self, what: &str) -> Step<String> {
        if self.peek() != Kind::Text {
            return Ok(self.name(what)?.0);
        }
        let span = self.token().span;
        let text = self.text()?;
        if text.is_empty() {
            self.error(Diagnostic::error("syntax", "A name cannot be empty.").at(span));
        }
        Ok(text)
    }

    fn comment_texts(&mut self) -> Vec<String> {
        std::iter::from_fn(|| Some(self.comment_before(self.token().span.start)?.1)).collect()
    }
}

/// Takes the comments that stand directly above a sentence, with no blank line between.
fn take_note(run: &mut Vec<Stmt>, breaks: u8) -> Vec<String> {
    let (mut note, mut gap) = (Vec::new(), breaks > 1);
    while let Some(Stmt { kind: StmtKind::Comment { text, .. }, gap: above, .. }) =
        run.pop_if(|last| !gap && matches!(last.kind, StmtKind::Comment { trailing: false, .. }))
    {
        note.push(text);
        gap = above;
    }
    note.reverse();
    note
}
