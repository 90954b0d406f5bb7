//! Prints a syntax tree in the one standard layout.

use std::fmt::Write;

use super::*;
use crate::{Span, Value};

pub fn print(file: &File) -> String {
    print_mapped(file, 0).0
}

/// Also gives the stretch of text that each of `origins` origins became.
pub(crate) fn print_mapped(file: &File, origins: usize) -> (String, Vec<Span>) {
    let out = String::with_capacity(origins * 16);
    let mut printer = Printer { out, indent: 0, spans: vec![Span::default(); origins] };
    printer.items(&file.items);
    if !printer.out.is_empty() {
        printer.out.push('\n');
    }
    (printer.out, printer.spans)
}

pub(crate) fn print_items(items: &[Item]) -> String {
    Printer::alone(|printer| printer.items(items))
}

pub(crate) fn print_statement(statement: &Stmt) -> String {
    Printer::alone(|printer| printer.terminated(statement))
}

pub(crate) fn print_expression(expr: &Expr) -> String {
    Printer::alone(|printer| printer.expr(expr))
}

/// Text as a literal.
pub fn quote(text: &str) -> String {
    Printer::alone(|printer| printer.quote(text))
}

#[derive(Default)]
struct Printer {
    out: String,
    indent: usize,
    spans: Vec<Span>,
}

impl Printer {
    fn alone(print: impl FnOnce(&mut Self)) -> String {
        let mut printer = Self::default();
        print(&mut printer);
        printer.out
    }

    fn put(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Starts a line.
    fn line(&mut self, text: &str) {
        if !self.out.is_empty() {
            self.out.push('\n');
        }
        (0..self.indent).for_each(|_| self.out.push('\t'));
        self.put(text);
    }

    fn mark(&mut self, origin: Origin, start: usize) {
        if let Some(span) = self.spans.get_mut(origin.0 as usize) {
            *span = span.join(Span::new(start, self.out.len()));
        }
    }

    fn items(&mut self, items: &[Item]) {
        for (at, item) in items.iter().enumerate() {
            let gap = match (at.checked_sub(1).map(|before| &items[before]), item) {
                (None, _) => false,
                (Some(Item::Statement(_)), Item::Statement(statement)) => statement.gap,
                (Some(Item::Statement(above)), Item::Function(function)) => {
                    function.gap || !above.is_comment()
                }
                _ => true,
            };
            if gap {
                self.put("\n");
            }
            match item {
                Item::Sentence(sentence) => self.sentence(sentence),
                Item::Function(function) => self.function(function),
                Item::Statement(statement) => self.statement(statement),
            }
        }
    }

    fn sentence(&mut self, sentence: &Sentence) {
        sentence.note.iter().for_each(|comment| self.line(comment));
        self.line("");
        let start = self.out.len();
        self.put("sentence ");
        if is_identifier(&sentence.name) {
            self.put(&sentence.name)
        } else {
            self.quote(&sentence.name)
        }
        self.put(":");
        self.line("{");
        self.indent += 1;
        if let Some(page) = &sentence.page {
            self.line("page: ");
            self.quote(page);
            self.put(";");
        }
        if sentence.otherwise {
            self.line("otherwise;");
        }
        if !sentence.events.is_empty() {
            self.line("events: ");
            self.list(&sentence.events);
            self.put(";");
        }
        for (label, block) in [("when:", &sentence.when), ("then:", &sentence.then)] {
            if let Some(block) = block {
                self.line(label);
                self.block(block);
            }
        }
        for inner in &sentence.sentences {
            if !self.out.ends_with('{') {
                self.put("\n");
            }
            self.sentence(inner);
        }
        self.indent -= 1;
        self.line("}");
        self.mark(sentence.origin, start);
    }

    fn function(&mut self, function: &Function) {
        self.line("");
        let start = self.out.len();
        self.put(&format!("function {}({})", function.name, function.parameters.join(", ")));
        self.block(&function.body);
        self.mark(function.origin, start);
    }

    fn block(&mut self, statements: &[Stmt]) {
        self.line("");
        self.braced(statements);
    }

    fn braced(&mut self, statements: &[Stmt]) {
        self.put("{");
        self.indent += 1;
        self.statements(statements);
        self.indent -= 1;
        self.line("}");
    }

    fn statements(&mut self, statements: &[Stmt]) {
        for (at, statement) in statements.iter().enumerate() {
            if at > 0 && statement.gap {
                self.put("\n");
            }
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement.kind {
            StmtKind::Comment { trailing: true, .. } if !self.out.is_empty() => self.put(" "),
            _ => self.line(""),
        }
        self.terminated(statement);
    }

    fn terminated(&mut self, statement: &Stmt) {
        let start = self.out.len();
        self.clause(statement);
        if statement.is_simple() {
            self.put(";");
        }
        self.mark(statement.origin, start);
    }

    fn clause(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Expr(expr) => self.leading(expr),
            StmtKind::Var { name, value } => {
                self.ending_in(&["var "], name);
                self.ending_in(&[" = "], value);
            }
            StmtKind::Assign { target, op, value } => {
                self.leading(target);
                self.ending_in(&[" ", op.map_or("", BinaryOp::symbol), "= "], value);
            }
            StmtKind::Return(Some(value)) => self.ending_in(&["return "], value),
            StmtKind::Return(None) => self.put("return"),
            StmtKind::Break => self.put("break"),
            StmtKind::Continue => self.put("continue"),
            StmtKind::Timing(timing) => self.put(timing.keyword()),
            StmtKind::Comment { text, .. } => self.put(text),
            StmtKind::While { condition, body } => self.guarded("while (", condition, body),
            StmtKind::If { branches, otherwise: Some(body) } if branches.is_empty() => {
                self.braced(&body.statements)
            }
            StmtKind::If { branches, otherwise } => {
                for (at, (condition, body)) in branches.iter().enumerate() {
                    if at > 0 {
                        self.line("else ");
                    }
                    self.guarded("if (", condition, body);
                }
                if let Some(body) = otherwise {
                    self.line("else");
                    self.body(body);
                }
            }
            StmtKind::For(header) => {
                self.put("for (");
                header.start.iter().for_each(|start| self.clause(start));
                self.put(if header.condition.is_some() { "; " } else { ";" });
                header.condition.iter().for_each(|condition| self.bare(condition));
                self.put(if header.step.is_some() { "; " } else { ";" });
                header.step.iter().for_each(|step| self.clause(step));
                self.put(")");
                self.body(&header.body);
            }
            StmtKind::ForEach(header) => {
                self.ending_in(&["for (var "], &header.name);
                self.guarded(" in ", &header.items, &header.body);
            }
        }
    }

    /// At the start of a statement, a table's brace would read back as a scope.
    fn leading(&mut self, expr: &Expr) {
        self.parenthesised_if(matches!(expr.indexed().kind, ExprKind::Table(_)), expr);
    }

    fn parenthesised_if(&mut self, is_needed: bool, expr: &Expr) {
        self.ending_in(&[if is_needed { "(" } else { "" }], expr);
        self.put(if is_needed { ")" } else { "" });
    }

    fn ending_in(&mut self, words: &[&str], value: &Expr) {
        words.iter().for_each(|word| self.put(word));
        self.expr(value);
    }

    fn guarded(&mut self, opening: &str, condition: &Expr, body: &Body) {
        self.put(opening);
        self.bare(condition);
        self.put(")");
        self.body(body);
    }

    fn body(&mut self, body: &Body) {
        match &body.statements[..] {
            [only] if !body.braces => {
                self.put(" ");
                self.terminated(only);
            }
            statements => self.block(statements),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        if !matches!(expr.kind, ExprKind::Binary(..)) {
            return self.bare(expr);
        }
        let start = self.out.len();
        self.put("(");
        self.bare(expr);
        self.put(")");
        self.mark(expr.origin, start);
    }

    /// An expression without parentheses of its own.
    fn bare(&mut self, expr: &Expr) {
        let start = self.out.len();
        match &expr.kind {
            ExprKind::Literal(Value::Text(text)) => self.quote(text),
            ExprKind::Literal(value) => drop(write!(self.out, "{value}")),
            ExprKind::Name(name) | ExprKind::Constant(name) => self.put(name),
            ExprKind::Slot(slot) => self.put(&format!("${slot}")),
            ExprKind::Call(name, arguments) => {
                self.put(name);
                self.put("(");
                self.list(arguments);
                self.put(")");
            }
            ExprKind::List(items) => {
                self.put("[");
                self.list(items);
                self.put("]");
            }
            ExprKind::Table(entries) => {
                self.put("{");
                for (at, expr) in entries.iter().enumerate() {
                    self.ending_in(&[if at == 0 { "" } else { [", ", ": "][at % 2] }], expr);
                }
                self.put("}");
            }
            ExprKind::Index(operands) => {
                let [whole, index] = &**operands;
                let is_loose =
                    matches!(whole.kind, ExprKind::Unary(..) | ExprKind::Literal(Value::Number(_)));
                self.parenthesised_if(is_loose, whole);
                self.put("[");
                self.bare(index);
                self.put("]");
            }
            // Without the parentheses it would read back as one negative number.
            ExprKind::Unary(UnaryOp::Negate, operand)
                if matches!(operand.as_literal(), Some(Value::Number(_))) =>
            {
                self.ending_in(&["-("], operand);
                self.put(")");
            }
            ExprKind::Unary(op, operand) => {
                self.ending_in(&[if *op == UnaryOp::Not { "not " } else { "-" }], operand)
            }
            ExprKind::Binary(op, operands) => {
                self.expr(&operands[0]);
                self.ending_in(&[" ", op.symbol(), " "], &operands[1]);
            }
        }
        self.mark(expr.origin, start);
    }

    fn list(&mut self, exprs: &[Expr]) {
        for (at, expr) in exprs.iter().enumerate() {
            self.ending_in(&[if at > 0 { ", " } else { "" }], expr);
        }
    }

    fn quote(&mut self, text: &str) {
        if text.bytes().any(|byte| byte < b' ' || byte == b'"' || byte == b'\\') {
            self.put(&serde_json::Value::from(text).to_string());
        } else {
            ["\"", text, "\""].iter().for_each(|part| self.put(part));
        }
    }
}
