//! Parses statements, and gives each comment a place among them.

use super::lexer::Kind;
use super::parser::{Parser, Step};
use super::*;
use crate::limits::MAX_STATEMENT_DEPTH;
use crate::suggest::{did_you_mean, quoted};
use crate::{Diagnostic, Span};

impl Parser<'_> {
    pub(super) fn snippet(&mut self) -> Vec<Stmt> {
        self.is_snippet = true;
        let mut list = Vec::new();
        while self.peek() != Kind::End {
            self.statement(&mut list);
        }
        self.comments(&mut list);
        list
    }

    /// Statements between braces.
    pub(super) fn block(&mut self) -> Step<Vec<Stmt>> {
        let open = self.token().span;
        self.expect_mark(b'{')?;
        let mut list = Vec::new();
        while !matches!(self.peek(), Kind::Mark(b'}') | Kind::End | Kind::Sentence) && !self.at_section() {
            self.statement(&mut list);
        }
        self.comments(&mut list);
        self.close(open);
        Ok(list)
    }

    pub(super) fn close(&mut self, open: Span) {
        if !self.eat_mark(b'}') {
            let error = Diagnostic::error("syntax", "This “{” is never closed.").at(open);
            self.error(error.advise("Add a “}” after the last thing that belongs inside it."));
        }
    }

    /// Moves the comments that come before the next token into a list.
    pub(crate) fn comments(&mut self, list: &mut Vec<Stmt>) {
        while let Some((token, text)) = self.comment_before(self.token().span.start) {
            let trailing = token.breaks == 0 && list.last().is_some_and(|last| !last.is_comment());
            let comment = Stmt::new(StmtKind::Comment { text, trailing }, token.span.into());
            list.push(Stmt { gap: token.breaks > 1, ..comment });
        }
    }

    pub(super) fn statement(&mut self, list: &mut Vec<Stmt>) {
        self.comments(list);
        let (start, first) = (self.next, self.token());
        if self.eat_mark(b';') {
            return;
        }
        let Ok(kind) = self.statement_kind() else { return self.recover(start) };
        let span = self.since(first.span);
        let mut gap = first.breaks > 1;
        // A comment in the middle of a statement goes above it.
        while let Some((token, text)) = self.comment_before(span.end) {
            let comment = Stmt::new(StmtKind::Comment { text, trailing: false }, token.span.into());
            list.push(Stmt { gap: std::mem::take(&mut gap), ..comment });
        }
        list.push(Stmt { gap, ..Stmt::new(kind, span.into()) });
    }

    fn statement_kind(&mut self) -> Step<StmtKind> {
        match self.peek() {
            Kind::If => self.branches(),
            Kind::Mark(b'{') => Ok(StmtKind::If { branches: Vec::new(), otherwise: Some(self.body()?) }),
            Kind::For => self.for_loop(),
            Kind::While => {
                self.bump();
                Ok(StmtKind::While { condition: self.parenthesised()?, body: self.body()? })
            }
            _ => self.simple_statement(),
        }
    }

    fn simple_statement(&mut self) -> Step<StmtKind> {
        let token = self.token();
        let kind = match token.kind {
            Kind::Sentence | Kind::Function => {
                let message = format!("A {} cannot stand here.", self.source(token.span));
                let error = Diagnostic::error("syntax", message).at(token.span);
                return Err(self.error(error.advise("Move it out of these braces.")));
            }
            Kind::Break => self.keyword(StmtKind::Break),
            Kind::Continue => self.keyword(StmtKind::Continue),
            Kind::Timing(timing) => self.keyword(StmtKind::Timing(timing)),
            Kind::Return if matches!(self.peek_at(1), Kind::Mark(b';' | b'}') | Kind::End) => {
                self.keyword(StmtKind::Return(None))
            }
            Kind::Return => {
                self.bump();
                StmtKind::Return(Some(self.expression()?))
            }
            _ => self.action()?,
        };
        self.semicolon()?;
        Ok(kind)
    }

    fn keyword(&mut self, kind: StmtKind) -> StmtKind {
        self.bump();
        kind
    }

    /// What may also stand in the head of a `for`.
    fn action(&mut self) -> Step<StmtKind> {
        if self.eat(Kind::Var) {
            let name = self.variable()?;
            if !self.eat(Kind::Assign(None)) {
                return Err(self.expected("“=” and a first value"));
            }
            return Ok(StmtKind::Var { name, value: self.expression()? });
        }
        let first = self.token().span;
        let name = self.source(first);
        if self.peek() == Kind::Name
            && matches!(self.peek_at(1), Kind::Name | Kind::Text | Kind::Number | Kind::Bool(_))
            && !self.ends_line()
            && !self.at_shared()
        {
            let hint = match name {
                "let" | "const" | "local" | "int" => Some("A variable starts with “var”.".into()),
                "def" | "fn" | "func" => Some("A function starts with “function”.".into()),
                _ => did_you_mean(name, ["sentence", "function", "var", "return", "while"])
                    .or_else(|| Some(format!("To call it, put its values in parentheses: {name}(…);"))),
            };
            let message = format!("A statement cannot start with {} like this.", quoted(name));
            return Err(self.error(Diagnostic::error("syntax", message).at(first).with_hint(hint)));
        }
        let target = self.expression()?;
        if let Some(op) = self.stepping() {
            self.next += 2;
            let one = Expr::new(ExprKind::Literal(1.0.into()), self.since(first).into());
            return Ok(StmtKind::Assign { target, op: Some(op), value: one });
        }
        let Kind::Assign(op) = self.peek() else { return Ok(StmtKind::Expr(target)) };
        self.bump();
        Ok(StmtKind::Assign { target, op, value: self.expression()? })
    }

    /// The operator of a `++` or a `--` that comes next and ends an action.
    pub(super) fn stepping(&self) -> Option<BinaryOp> {
        let Kind::Op(op @ (BinaryOp::Add | BinaryOp::Subtract)) = self.peek() else { return None };
        (self.peek_at(1) == Kind::Op(op) && matches!(self.peek_at(2), Kind::Mark(b';' | b')'))).then_some(op)
    }

    fn ends_line(&mut self) -> bool {
        self.next += 1;
        let ends = self.token().breaks > 0;
        self.next -= 1;
        ends
    }

    fn branches(&mut self) -> Step<StmtKind> {
        let mut branches = Vec::new();
        while self.eat(Kind::If) {
            branches.push((self.parenthesised()?, self.body()?));
            if !self.eat(Kind::Else) {
                return Ok(StmtKind::If { branches, otherwise: None });
            }
        }
        Ok(StmtKind::If { branches, otherwise: Some(self.body()?) })
    }

    fn for_loop(&mut self) -> Step<StmtKind> {
        let mut kind = self.for_header()?;
        match &mut kind {
            StmtKind::For(header) => header.body = self.body()?,
            StmtKind::ForEach(header) => header.body = self.body()?,
            _ => {}
        }
        Ok(kind)
    }

    /// A loop with an empty body. Its many locals are gone by the time that the loops inside it are parsed.
    fn for_header(&mut self) -> Step<StmtKind> {
        let body = Body { statements: Vec::new(), braces: true };
        self.bump();
        self.expect_mark(b'(')?;
        let is_in = |ahead| self.peek_at(ahead) == Kind::Name && self.source_at(ahead) == "in";
        if self.peek() == Kind::Var && is_in(2) {
            self.bump();
            let name = self.variable()?;
            self.bump();
            let items = self.expression()?;
            self.expect_mark(b')')?;
            return Ok(StmtKind::ForEach(Box::new(ForEach { name, items, body })));
        }
        if self.peek() == Kind::Name && is_in(1) {
            let error = Diagnostic::error("syntax", "A “var” is missing before this.").at(self.token().span);
            return Err(self.error(error.advise("Write the loop as: for (var item in items)")));
        }
        let start = self.clause(b';', Self::action_statement)?;
        let condition = self.clause(b';', Self::expression)?;
        let step = self.clause(b')', Self::action_statement)?;
        Ok(StmtKind::For(Box::new(For { start, condition, step, body })))
    }

    fn clause<T>(&mut self, end: u8, rule: fn(&mut Self) -> Step<T>) -> Step<Option<T>> {
        let clause = if self.peek() == Kind::Mark(end) { None } else { Some(rule(self)?) };
        self.expect_mark(end)?;
        Ok(clause)
    }

    fn action_statement(&mut self) -> Step<Stmt> {
        let start = self.token().span;
        Ok(Stmt::new(self.action()?, self.since(start).into()))
    }

    fn body(&mut self) -> Step<Body> {
        if self.statement_depth == MAX_STATEMENT_DEPTH {
            let message = format!("These statements are nested more than {MAX_STATEMENT_DEPTH} levels deep.");
            let error = Diagnostic::error("too-deep", message).at(self.token().span);
            return Err(self.error(error.advise("Move the inner part into a function.")));
        }
        if matches!(self.peek(), Kind::Mark(b'}' | b';') | Kind::End) {
            return Err(self.expected("a statement or “{”"));
        }
        self.statement_depth += 1;
        let body = if self.peek() == Kind::Mark(b'{') {
            self.block().map(|statements| Body { statements, braces: true })
        } else {
            let mut statements = Vec::new();
            self.statement(&mut statements);
            // Braces around anything but one simple statement leave no doubt which `if` an `else` belongs to.
            let braces = !matches!(&statements[..], [only] if only.is_simple());
            Ok(Body { statements, braces })
        };
        self.statement_depth -= 1;
        body
    }
}
