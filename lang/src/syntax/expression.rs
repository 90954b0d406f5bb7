//! Parses expressions, by precedence climbing.

use super::lexer::Kind;
use super::parser::{Parser, Step, Stop};
use super::*;
use crate::limits::{MAX_EXPRESSION_DEPTH, MAX_SLOT};
use crate::script::slot_number;
use crate::{Diagnostic, Span, Value};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Step<Expr> {
        self.tighter_than(0)
    }

    fn tighter_than(&mut self, floor: u8) -> Step<Expr> {
        // A printed operation takes two levels here: one for its parentheses and one for its right side.
        if self.expression_depth > 2 * MAX_EXPRESSION_DEPTH {
            return Err(self.too_deep());
        }
        self.expression_depth += 1;
        let expr = self.operations(floor);
        self.expression_depth -= 1;
        expr
    }

    fn operations(&mut self, floor: u8) -> Step<Expr> {
        let start = self.token().span;
        let mut left = self.operand()?;
        while let Kind::Op(op) = self.peek()
            && op.precedence() > floor
            && self.stepping().is_none()
        {
            self.bump();
            let right = self.tighter_than(op.precedence())?;
            left = self.node(ExprKind::Binary(op, Box::new([left, right])), start)?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Step<Expr> {
        let start = self.token().span;
        self.primary().and_then(|operand| self.indexes(operand, start))
    }

    /// Apart from `operand`, so that its locals take no stack while deep parentheses are parsed.
    fn indexes(&mut self, mut operand: Expr, start: Span) -> Step<Expr> {
        while self.eat_mark(b'[') {
            let index = self.expression()?;
            self.expect_mark(b']')?;
            operand = self.node(ExprKind::Index(Box::new([operand, index])), start)?;
        }
        Ok(operand)
    }

    fn primary(&mut self) -> Step<Expr> {
        let start = self.token().span;
        let kind = match self.peek() {
            Kind::Mark(b'(') => return self.parenthesised(),
            Kind::Mark(b'[') => self.enclosed(b']', Self::item).map(ExprKind::List),
            Kind::Mark(b'{') => self.table(),
            Kind::Name => self.named(),
            Kind::Slot if self.allows_slots && self.peek_at(1) == Kind::Mark(b'(') => self.named(),
            Kind::Not => self.unary(UnaryOp::Not),
            Kind::Op(BinaryOp::Subtract) if self.peek_at(1) != Kind::Number => self.unary(UnaryOp::Negate),
            _ => self.leaf(),
        };
        self.node(kind?, start)
    }

    pub(super) fn parenthesised(&mut self) -> Step<Expr> {
        self.expect_mark(b'(')?;
        let inner = self.expression()?;
        self.expect_mark(b')')?;
        Ok(inner)
    }

    fn unary(&mut self, op: UnaryOp) -> Step<ExprKind> {
        self.bump();
        Ok(ExprKind::Unary(op, Box::new(self.tighter_than(u8::MAX)?)))
    }

    fn named(&mut self) -> Step<ExprKind> {
        let name = self.dotted_name()?;
        match self.peek() {
            Kind::Mark(b'(') => Ok(ExprKind::Call(name, self.enclosed(b')', Self::item)?)),
            _ if name.contains('.') => Ok(ExprKind::Constant(name)),
            _ => Ok(ExprKind::Name(name)),
        }
    }

    /// What stands between the next mark and `close`, with commas between.
    fn enclosed(&mut self, close: u8, rule: fn(&mut Self, &mut Vec<Expr>) -> Step<()>) -> Step<Vec<Expr>> {
        self.bump();
        let mut list = Vec::new();
        while !self.eat_mark(close) {
            rule(self, &mut list)?;
            if !self.eat_mark(b',') && self.peek() != Kind::Mark(close) {
                return Err(self.expected(&format!("“,” or “{}”", char::from(close))));
            }
        }
        Ok(list)
    }

    /// After a mistake it passes the table's closing brace, which would else be taken for the end of the statements.
    fn table(&mut self) -> Step<ExprKind> {
        let entries = self.enclosed(b'}', Self::entry);
        let mut open = usize::from(entries.is_err());
        while open > 0 && !matches!(self.peek(), Kind::Mark(b';') | Kind::End) {
            open += usize::from(self.peek() == Kind::Mark(b'{'));
            open -= usize::from(self.peek() == Kind::Mark(b'}'));
            self.next += 1;
        }
        entries.map(ExprKind::Table)
    }

    fn item(&mut self, list: &mut Vec<Expr>) -> Step<()> {
        self.expression().map(|item| list.push(item))
    }

    fn entry(&mut self, list: &mut Vec<Expr>) -> Step<()> {
        self.item(list)?;
        // A template may leave all of a table's entries to one slot.
        if matches!(&list[..], [only] if only.as_slot().is_some()) && self.peek() == Kind::Mark(b'}') {
            return Ok(());
        }
        self.expect_mark(b':')?;
        self.item(list)
    }

    /// Whether `shared call(` or `shared called(` comes next. As two words, they are no game's or script's own name.
    pub(super) fn at_shared(&self) -> bool {
        let is_word = |ahead, words: &[&str]| words.contains(&self.source_at(ahead));
        self.peek_at(1) == Kind::Name
            && self.peek_at(2) == Kind::Mark(b'(')
            && is_word(0, &["shared"])
            && is_word(1, &["call", "called"])
    }

    fn dotted_name(&mut self) -> Step<String> {
        if self.at_shared() {
            self.bump();
            return Ok(format!("shared {}", self.name("a name")?.0));
        }
        let (mut name, _) = self.name("a name")?;
        while self.eat_mark(b'.') {
            name.push('.');
            name += &self.name("a name after the dot")?.0;
        }
        Ok(name)
    }

    /// The name of a new variable.
    pub(super) fn variable(&mut self) -> Step<Expr> {
        let start = self.token().span;
        let kind = match self.peek() {
            Kind::Slot => self.leaf()?,
            _ => ExprKind::Name(self.name("a name for the variable")?.0),
        };
        self.node(kind, start)
    }

    fn leaf(&mut self) -> Step<ExprKind> {
        let span = self.token().span;
        Ok(ExprKind::Literal(match self.peek() {
            Kind::Number | Kind::Op(BinaryOp::Subtract) => self.number()?.into(),
            Kind::Text => Value::Text(self.text()?),
            Kind::Bool(truth) => {
                self.bump();
                truth.into()
            }
            Kind::Slot if self.allows_slots => {
                self.bump();
                let refusal =
                    || Diagnostic::error("syntax", format!("Slots go from $1 to ${MAX_SLOT}.")).at(span);
                return slot_number(&self.source(span)[1..])
                    .map(ExprKind::Slot)
                    .ok_or_else(|| self.error(refusal()));
            }
            _ => return Err(self.expected("a value")),
        }))
    }

    pub(crate) fn number(&mut self) -> Step<f64> {
        let sign = if self.eat(Kind::Op(BinaryOp::Subtract)) { -1.0 } else { 1.0 };
        if self.peek() != Kind::Number {
            return Err(self.expected("a number"));
        }
        let span = self.bump();
        match self.source(span).parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(sign * number),
            _ => Err(self.error(Diagnostic::error("syntax", "This number is too large.").at(span))),
        }
    }

    pub(super) fn text(&mut self) -> Step<String> {
        if self.peek() != Kind::Text {
            return Err(self.expected("text in quotes"));
        }
        let span = self.bump();
        let source = self.source(span);
        if !source.contains('\\') {
            return Ok(source[1..source.len() - 1].into());
        }
        serde_json::from_str(&source.replace('\t', "\\t")).map_err(|_| {
            let error =
                Diagnostic::error("syntax", "This text has a backslash that Prose cannot read.").at(span);
            self.error(error.advise(r#"Write \\ for a backslash, \" for a quote and \n for a new line."#))
        })
    }

    fn node(&mut self, kind: ExprKind, start: Span) -> Step<Expr> {
        let expr = Expr::new(kind, self.since(start).into());
        if usize::from(expr.height) > MAX_EXPRESSION_DEPTH { Err(self.too_deep()) } else { Ok(expr) }
    }

    fn too_deep(&mut self) -> Stop {
        let message = format!("This value is nested more than {MAX_EXPRESSION_DEPTH} levels deep.");
        let error = Diagnostic::error("too-deep", message).at(self.token().span);
        self.error(error.advise("Work out a part of it first, and keep that in a variable."))
    }
}
