//! Builds the syntax of sentences and their rows.

use super::Lowering;
use super::block::too_deep;
use super::slot::adopt_statement;
use super::typed::typed_name;
use crate::limits::{MAX_EXPRESSION_DEPTH, MAX_STATEMENT_DEPTH};
use crate::registry::{Section, Slot, Target};
use crate::syntax::{self, BinaryOp, Expr, ExprKind, Item, Origin, Stmt, StmtKind};
use crate::{Block, Diagnostic, Sentence, Span};

impl<'a> Lowering<'a> {
    pub fn items(&mut self, sentences: &'a [Sentence]) -> Vec<Item> {
        let mut items = Vec::with_capacity(sentences.len());
        for (number, sentence, otherwise) in enabled(sentences) {
            match self.file_code(sentence) {
                Some(code) => items.extend(code),
                None => {
                    let built =
                        self.sentence(sentence, format!("Sentence{number}"), otherwise, Origin::default());
                    items.push(Item::Sentence(Box::new(built)));
                }
            }
        }
        items
    }

    fn sentence(
        &mut self,
        sentence: &'a Sentence,
        position: String,
        otherwise: bool,
        parent: Origin,
    ) -> syntax::Sentence {
        let origin = self.sites.add(parent, sentence.uid.as_deref(), None);
        let (events, when) = self.when(&sentence.when, origin);
        let then = self.then(&sentence.then, origin);
        let sentences = enabled(&sentence.sentences)
            .map(|(number, inner, otherwise)| {
                self.sentence(inner, format!("{position}_{number}"), otherwise, origin)
            })
            .collect();
        syntax::Sentence {
            name: sentence.name.clone().unwrap_or(position),
            note: comments(sentence.note.as_deref()).collect(),
            page: sentence.page.clone(),
            otherwise,
            events,
            when: Some(when),
            then: Some(then),
            sentences,
            origin,
            ..Default::default()
        }
    }

    /// The events, and the body of `when`.
    pub fn when(&mut self, row: &'a [Block], sentence: Origin) -> (Vec<Expr>, Vec<Stmt>) {
        let (mut events, mut body, mut condition) = (Vec::new(), Vec::new(), None::<Expr>);
        for block in row {
            let definition = self.registry.definition(block);
            let target = Target::Row(Section::Condition);
            if definition.is_some_and(|definition| !definition.is_expression()) {
                self.statements(block, target, sentence, &mut body);
                continue;
            }
            let expr = self.expression(block, target, sentence);
            if definition.is_some_and(|definition| definition.event) {
                events.push(expr);
                continue;
            }
            condition = Some(match condition {
                None => expr,
                Some(left) if usize::from(left.height.max(expr.height)) < MAX_EXPRESSION_DEPTH => {
                    Expr::binary(BinaryOp::And, left, expr, sentence.into())
                }
                Some(left) => {
                    let error = Diagnostic::error("too-deep", "This WHEN has too many conditions.");
                    self.report.add(expr.at(), error.advise("Move some of them into a sub-sentence."));
                    left
                }
            });
        }
        if condition.is_some() || !body.iter().any(Stmt::has_return) {
            let always = || Expr::new(ExprKind::Literal(true.into()), sentence.into());
            body.push(Stmt::new(StmtKind::Return(Some(condition.unwrap_or_else(always))), sentence.into()));
        }
        settle_comments(&mut body);
        (events, self.within_depth(body))
    }

    pub fn then(&mut self, row: &'a [Block], sentence: Origin) -> Vec<Stmt> {
        let mut body = Vec::with_capacity(row.len());
        row.iter()
            .for_each(|block| self.statements(block, Target::Row(Section::Action), sentence, &mut body));
        self.within_depth(body)
    }

    /// Leaves out what is nested too deeply to be read back.
    fn within_depth(&mut self, mut body: Vec<Stmt>) -> Vec<Stmt> {
        for statement in body.extract_if(.., |statement| statement.depth() > MAX_STATEMENT_DEPTH) {
            self.report.add(statement.origin, too_deep());
        }
        body
    }

    /// What a sentence stands for when all it holds is code for the top level of the file.
    pub fn file_code(&mut self, sentence: &'a Sentence) -> Option<Vec<Item>> {
        let ([], [block], []) = (&sentence.when[..], &sentence.then[..], &sentence.sentences[..]) else {
            return None;
        };
        let definition = self.registry.definition(block)?;
        let slot = definition.code_slot().filter(|slot| slot.is_file_code());
        if slot.is_none() && definition.function.is_none() {
            return None;
        }
        let whole = self.sites.add(Origin::default(), sentence.uid.as_deref(), None);
        let owner = self.sites.add(whole, block.uid.as_deref(), None);
        let note =
            |text| Item::Statement(Stmt::new(StmtKind::Comment { text, trailing: false }, whole.into()));
        let mut items: Vec<_> = comments(sentence.note.as_deref()).map(note).collect();
        match slot {
            Some(slot) => items.extend(self.typed_items(block, slot, owner)),
            None => items.extend(self.function(block, owner).map(Item::Function)),
        }
        match items.first_mut() {
            Some(Item::Statement(Stmt { gap, .. }) | Item::Function(syntax::Function { gap, .. })) => {
                *gap = true
            }
            Some(Item::Sentence(_)) | None => {}
        }
        Some(items)
    }

    fn typed_items(&mut self, block: &'a Block, slot: &'a Slot, owner: Origin) -> Vec<Item> {
        let origin = self.sites.add(owner, block.uid.as_deref(), Some(slot));
        let mut items = self.code(block, slot, origin, syntax::parse).items;
        items.retain_mut(|item| {
            match item {
                Item::Statement(statement) => adopt_statement(statement, origin),
                Item::Function(function) => {
                    function.origin = origin;
                    function.body.iter_mut().for_each(|statement| adopt_statement(statement, origin));
                }
                Item::Sentence(_) => {
                    let error = Diagnostic::error("misplaced", "A code block cannot hold a whole sentence.");
                    self.report.add(origin, error.advise("Type the sentence into the Prose pane instead."));
                    return false;
                }
            }
            true
        });
        items
    }

    fn function(&mut self, block: &'a Block, origin: Origin) -> Option<syntax::Function> {
        let definition = self.admit(block, Target::Row(Section::Action), origin)?;
        let mut typed = |id| Some(self.typed_code(block, definition.slot(id)?, origin));
        let (name, parameters) = (typed(definition.function?[0])?, typed(definition.function?[1])?);
        let parameters = parameters.split(',').filter(|name| !name.trim().is_empty());
        let parameters = parameters.map(|name| self.accept(typed_name(name, false), origin)).collect();
        let (name, body) =
            (self.accept(typed_name(&name, false), origin), self.expand(block, definition, origin));
        let (body, span) = (self.within_depth(body), Span::default());
        Some(syntax::Function { name, parameters, body, span, name_span: span, gap: false, origin })
    }
}

/// The sentences that are compiled, each with its number and whether it is an `otherwise`.
///
/// A disabled sentence never fires. When it heads a chain of `otherwise` sentences, the next one takes its place
/// rather than joining the chain above.
pub(crate) fn enabled(sentences: &[Sentence]) -> impl Iterator<Item = (usize, &Sentence, bool)> {
    let mut headless = false;
    sentences.iter().enumerate().filter_map(move |(at, sentence)| {
        let otherwise = sentence.otherwise && !headless;
        headless = sentence.disabled && !otherwise;
        (!sentence.disabled).then_some((at + 1, sentence, otherwise))
    })
}

/// A note as comments. Whatever any reader might take for a line break starts a new one, so a note is never code.
pub(crate) fn comments(note: Option<&str>) -> impl Iterator<Item = String> {
    let lines = note.unwrap_or("").trim_matches(|c: char| c.is_whitespace() || c.is_control()).lines();
    lines.flat_map(|line| line.split(['\r', '\u{85}', '\u{2028}', '\u{2029}'])).map(|line| {
        format!("// {}", line.replace(|c: char| c.is_control() && c != '\t', " ")).trim_end().to_owned()
    })
}

/// Moves the comments after the final `return` of a `when` above it, where blocks can hold them.
pub(crate) fn settle_comments(body: &mut [Stmt]) {
    if let Some(last) = body.iter().rposition(|statement| !statement.is_comment())
        && matches!(body[last].kind, StmtKind::Return(_))
    {
        body[last..].rotate_left(1);
    }
}
