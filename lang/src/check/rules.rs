//! The rules that the grammar alone does not enforce: what may stand where, and which names exist.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use super::Report;
use crate::Diagnostic;
use crate::builtin::{OBJECTS, builtin};
use crate::limits::{LITERAL_BATCH, MAX_VALUES_AT_ONCE};
use crate::suggest::{did_you_mean, quoted};
use crate::syntax::*;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    Events,
    When,
    Then,
    Function,
    Check,
}

pub(super) struct Rules<'a> {
    pub report: &'a mut Report,
    /// How many parameters each `function` has.
    pub functions: HashMap<&'a str, usize>,
    /// How many inputs each sentence that is `called` has.
    pub called: HashMap<&'a str, usize>,
    /// The names of the sentences that are `shared called`.
    pub shared: BTreeSet<&'a str>,
    /// The inputs of the `called` sentence that we are in, if we are in one.
    pub inputs: Option<Rc<BTreeSet<&'a str>>>,
    pub context: Context,
    under_event: bool,
    loops: usize,
    /// The variables in scope, innermost last, and where each name was last declared among them.
    declared: Vec<(&'a str, Option<usize>)>,
    visible: HashMap<&'a str, usize>,
    scope_start: usize,
    /// The values that unfinished calls and operations hold.
    held: usize,
    /// Whether there were too many of those and the variables, when they were last counted.
    is_full: bool,
}

pub(super) fn check(file: &File, report: &mut Report) {
    let mut rules = Rules {
        report,
        functions: HashMap::default(),
        called: HashMap::default(),
        shared: BTreeSet::new(),
        inputs: None,
        context: Context::Check,
        under_event: false,
        loops: 0,
        declared: Vec::new(),
        visible: HashMap::default(),
        scope_start: 0,
        held: 0,
        is_full: false,
    };
    rules.gather_functions(file);
    // These come first, so that they cannot see the variables of a check.
    file.functions().for_each(|function| rules.function(function));
    file.sentences().for_each(|sentence| rules.sentence(sentence, true));
    rules.context = Context::Check;
    let is_check = file.is_check();
    for item in &file.items {
        match item {
            Item::Statement(statement) if is_check => rules.statement(statement, false),
            Item::Statement(statement) if !statement.is_comment() => {
                let error = Diagnostic::error(
                    "outside-sentence",
                    "This stands outside every sentence, so it would never run.",
                );
                rules.report.add(statement.at(), error.advise("Move it into the “then:” of a sentence."));
            }
            _ => {}
        }
    }
}

impl<'a> Rules<'a> {
    pub fn misplaced(&mut self, at: At, message: &str) {
        self.report.add(at, Diagnostic::error("misplaced", message));
    }

    fn function(&mut self, function: &'a Function) {
        self.context = Context::Function;
        self.scope(|rules| {
            let at = At { span: function.name_span, origin: function.origin };
            function.parameters.iter().for_each(|name| rules.declare(name, at));
            function.body.iter().for_each(|statement| rules.statement(statement, false));
        });
    }

    fn sentence(&mut self, sentence: &'a Sentence, is_top: bool) {
        let outer = (self.under_event, self.inputs.clone());
        self.under_event |= !sentence.events.is_empty();
        self.context = Context::Events;
        sentence.events.iter().for_each(|event| self.event(event, sentence, is_top));
        if let Some(when) = &sentence.when {
            self.context = Context::When;
            self.body(when, false);
            if !when.iter().any(Stmt::has_return) {
                let error = Diagnostic::error("no-return", "This sentence's “when” never says yes or no.");
                self.report.add(sentence.at(), error.advise("End it with a line such as: return true;"));
            }
        }
        self.context = if self.inputs.is_some() { Context::Function } else { Context::Then };
        self.body(sentence.then.as_deref().unwrap_or_default(), self.context == Context::Then);
        sentence.sentences.iter().for_each(|inner| self.sentence(inner, false));
        (self.under_event, self.inputs) = outer;
    }

    fn body(&mut self, statements: &'a [Stmt], is_then: bool) {
        self.scope(|rules| statements.iter().for_each(|statement| rules.statement(statement, is_then)));
    }

    fn statement(&mut self, statement: &'a Stmt, directly_in_then: bool) {
        let at = statement.at();
        match &statement.kind {
            StmtKind::Expr(expr) => self.expression(expr, true),
            StmtKind::Var { name, value } => {
                self.expression(value, false);
                self.introduce(name);
            }
            StmtKind::Assign { target, value, .. } => {
                // Each level of the target keeps what it indexes, and its index, until the value is stored.
                let levels = usize::from(target.height) - 1;
                self.expression(target, false);
                self.held += 2 * levels;
                self.check_room(at);
                self.expression(value, false);
                self.held -= 2 * levels;
                if target.indexed().as_name().is_none_or(|name| OBJECTS.contains(&name)) {
                    let error = Diagnostic::error(
                        "misplaced",
                        "Only a variable, or an item in one, can be set like this.",
                    );
                    self.report
                        .add(target.at(), error.advise("To change a whiteboard, use wbset or wbreplace."));
                }
            }
            StmtKind::If { branches, otherwise } => {
                for (condition, body) in branches {
                    self.expression(condition, false);
                    self.body(&body.statements, false);
                }
                otherwise.iter().for_each(|body| self.body(&body.statements, false));
            }
            StmtKind::While { condition, body } => {
                self.expression(condition, false);
                self.loop_body(body);
            }
            StmtKind::For(header) => self.scope(|rules| {
                header.start.iter().for_each(|start| rules.statement(start, false));
                header.condition.iter().for_each(|condition| rules.expression(condition, false));
                rules.loop_body(&header.body);
                header.step.iter().for_each(|step| rules.statement(step, false));
            }),
            StmtKind::ForEach(header) => self.scope(|rules| {
                rules.expression(&header.items, false);
                // The loop keeps its list, and how far it has got.
                rules.held += 2;
                rules.introduce(&header.name);
                rules.loop_body(&header.body);
                rules.held -= 2;
            }),
            StmtKind::Return(Some(value)) => {
                self.expression(value, false);
                if matches!(self.context, Context::Then | Context::Check) {
                    self.misplaced(at, "Only a function can give back a result.");
                }
            }
            StmtKind::Break | StmtKind::Continue if self.loops == 0 => {
                self.misplaced(at, "This only works inside a loop.");
            }
            StmtKind::Timing(_) if self.context == Context::Function => {
                self.misplaced(at, "A function runs when it is called, so it has no timing of its own.");
            }
            StmtKind::Timing(timing) if !directly_in_then => {
                self.misplaced(at, &format!("“{}” must stand directly in a THEN.", timing.keyword()));
            }
            StmtKind::Timing(Timing::End) if self.under_event => {
                let error = Diagnostic::error(
                    "end-under-event",
                    "An event happens in an instant, so it never stops.",
                );
                self.report.add(at, error.advise("Use a condition that lasts, such as a key being held."));
            }
            _ => {}
        }
    }

    fn loop_body(&mut self, body: &'a Body) {
        self.loops += 1;
        self.body(&body.statements, false);
        self.loops -= 1;
    }

    pub fn expression(&mut self, expr: &'a Expr, is_statement: bool) {
        match &expr.kind {
            ExprKind::Name(name) if !OBJECTS.contains(&name.as_str()) => self.variable(name, expr.at()),
            ExprKind::Call(name, arguments) => {
                if builtin(name).is_some_and(|builtin| builtin.event) {
                    self.misplaced(
                        expr.at(),
                        &format!("“{name}” is an event, so it belongs on the “events:” line."),
                    );
                }
                self.call(expr, name, arguments, is_statement);
            }
            ExprKind::List(items) | ExprKind::Table(items) => {
                self.held += 1;
                items.chunks(LITERAL_BATCH).for_each(|batch| self.operands(batch));
                self.held -= 1;
                return;
            }
            _ => {}
        }
        self.operands(expr.operands());
    }

    pub fn operands(&mut self, operands: &'a [Expr]) {
        for operand in operands {
            self.held += 1;
            self.check_room(operand.at());
            self.expression(operand, false);
        }
        self.held -= operands.len();
    }

    /// Only the first value that is too many is reported.
    fn check_room(&mut self, at: At) {
        let is_full = self.declared.len() + self.held > MAX_VALUES_AT_ONCE;
        if !std::mem::replace(&mut self.is_full, is_full) && is_full {
            let message = format!("This needs more than {MAX_VALUES_AT_ONCE} variables and values at once.");
            self.report.add(at, Diagnostic::error("too-large", message));
        }
    }

    fn scope(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope_start, self.declared.len());
        inside(self);
        for (name, shadowed) in self.declared.drain(self.scope_start..).rev() {
            match shadowed {
                Some(at) => self.visible.insert(name, at),
                None => self.visible.remove(name),
            };
        }
        self.scope_start = outer;
    }

    /// Declares the variable of a `var` or of a loop.
    fn introduce(&mut self, name: &'a Expr) {
        match name.as_name() {
            Some(word) => self.declare(word, name.at()),
            None => self.report.add(name.at(), Diagnostic::error("needs-name", "Type a name here.")),
        }
    }

    fn declare(&mut self, name: &'a str, at: At) {
        let shadowed = self.visible.insert(name, self.declared.len());
        self.declared.push((name, shadowed));
        self.check_room(at);
        if OBJECTS.contains(&name) || shadowed.is_some_and(|earlier| earlier >= self.scope_start) {
            let error =
                Diagnostic::error("name-taken", format!("The name {} is already taken.", quoted(name)));
            self.report.add(at, error.advise("Choose another name."));
        }
    }

    fn variable(&mut self, name: &str, at: At) {
        if !self.visible.contains_key(name) && self.report.has_room() {
            let nearby = self.declared.iter().rev().take(100).map(|(name, _)| *name);
            let hint =
                did_you_mean(name, nearby.chain(OBJECTS).chain(["true", "false"])).unwrap_or_else(|| {
                    format!("Make it first with: var {name} = 0; Text needs quotes: \"{name}\".")
                });
            let error =
                Diagnostic::error("unknown-name", format!("There is no variable called {}.", quoted(name)));
            self.report.add(at, error.advise(&hint));
        }
    }
}
