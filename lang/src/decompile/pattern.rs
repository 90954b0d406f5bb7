//! Finds the blocks whose templates fit a piece of syntax.

use foldhash::HashMap;

use crate::compile::{MISSING_BLOCK, ROLES, typed_list};
use crate::limits::MAX_TEXT_BYTES;
use crate::registry::{BlockDefinition, Category, Slot, SlotType, slot_in};
use crate::syntax::*;
use crate::{Block, Registry, Value};

#[derive(Clone, Copy)]
pub(super) struct Pattern<'a> {
    category: &'a Category,
    pub definition: &'a BlockDefinition,
    /// The nodes of its template that are not slots. The more it has, the more exactly it says something.
    fixed: usize,
}

/// The outermost node of a template. Only templates with the right head are tried.
#[derive(PartialEq, Eq, Hash)]
enum Head<'a> {
    Call(&'a str),
    /// A call whose name is a slot.
    AnyCall,
    Unary(UnaryOp),
    Binary(BinaryOp),
    Other,
    Statement(std::mem::Discriminant<StmtKind>),
}

/// A pattern that fits, and the syntax that falls into each of its slots.
pub(super) struct Match<'a> {
    pub pattern: Pattern<'a>,
    pub slots: Vec<(&'a Slot, Content<'a>)>,
}

#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    Value(&'a Expr),
    /// The name of a call.
    Name(&'a str),
    Actions {
        statements: &'a [Stmt],
        braces: bool,
    },
    Values(&'a [Expr]),
    /// Each key of a table, followed by its value.
    Entries(&'a [Expr]),
}

#[derive(Default)]
pub(super) struct Patterns<'a> {
    by_head: HashMap<Head<'a>, Vec<Pattern<'a>>>,
    /// The first block that is a comment.
    pub comment: Option<Pattern<'a>>,
    /// The first block that is a whole function.
    function: Option<Pattern<'a>>,
    /// The first block that only passes on a value of any type, and its slot.
    adapter: Option<(Pattern<'a>, &'a Slot)>,
}

impl<'a> Patterns<'a> {
    pub fn new(registry: &'a Registry) -> Self {
        let mut patterns = Self::default();
        for (category, definition) in registry.blocks() {
            let mut fixed = 0;
            for statement in &definition.template {
                statement.walk_expressions(&mut |expr| fixed += usize::from(expr.as_slot().is_none()));
            }
            let pattern = Pattern { category, definition, fixed };
            let only = definition.expression().and_then(|expr| definition.slot(expr.as_slot()?));
            let is_adapter = definition.argument && definition.returns == SlotType::Any;
            if let Some(slot) = only.filter(|slot| is_adapter && slot.ty == SlotType::Any) {
                patterns.adapter.get_or_insert((pattern, slot));
                continue;
            }
            match definition.code_slot() {
                Some(slot) if slot.is_comment() => _ = patterns.comment.get_or_insert(pattern),
                Some(_) => {}
                None if definition.function.is_some() => _ = patterns.function.get_or_insert(pattern),
                None => patterns
                    .by_head
                    .entry(Head::of_statement(&definition.template[0]))
                    .or_default()
                    .push(pattern),
            }
        }
        patterns
    }

    pub fn expression<'b>(
        &'b self,
        expr: &'b Expr,
        allowed: impl Fn(&BlockDefinition) -> bool,
    ) -> Option<Match<'b>> {
        // `object("door")` is a call, and also what a lone ENTITY slot makes.
        let slots = matches!(expr.as_call(), Some(("object", _))).then_some(Head::Other);
        let fits = |found: &mut Match<'b>| {
            found.pattern.definition.expression().is_some_and(|template| found.expression(template, expr))
        };
        let best = |heads: &[Option<Head<'b>>]| self.best(heads, &allowed, fits);
        best(&[Some(Head::of(expr)), slots]).or_else(|| best(&[Some(Head::AnyCall)]))
    }

    /// The block that lets a value stand where its own block does not fit.
    pub fn adapter<'b>(&'b self, expr: &'b Expr) -> Option<Match<'b>> {
        let (pattern, slot) = self.adapter?;
        Some(Match { pattern, slots: vec![(slot, Content::Value(expr))] })
    }

    /// A block for one or more statements at the start of a list.
    pub fn statements<'b>(
        &'b self,
        list: &'b [Stmt],
        allowed: impl Fn(&BlockDefinition) -> bool,
    ) -> Option<Match<'b>> {
        let fits = |found: &mut Match<'b>| {
            let template = &found.pattern.definition.template;
            template.len() <= list.len() && template.iter().zip(list).all(|(a, b)| found.statement(a, b))
        };
        let best = |head| self.best(&[Some(head)], &allowed, fits);
        best(Head::of_statement(list.first()?)).or_else(|| best(Head::AnyCall))
    }

    /// The block for a function, with all but its name and its parameters.
    pub fn function<'b>(&'b self, function: &'b Function) -> Option<Match<'b>> {
        let mut found = Match { pattern: self.function?, slots: Vec::new() };
        found.body(&found.pattern.definition.template, &function.body, true).then_some(found)
    }

    /// The match with the fewest values that its slots cannot hold, then the most exact, then the first in the sidebar.
    fn best<'b>(
        &'b self,
        heads: &[Option<Head<'b>>],
        allowed: impl Fn(&BlockDefinition) -> bool,
        fits: impl Fn(&mut Match<'b>) -> bool,
    ) -> Option<Match<'b>> {
        let by_head: &'b HashMap<Head<'b>, Vec<Pattern<'b>>> = &self.by_head;
        let candidates = heads.iter().flatten().filter_map(|head| by_head.get(head)).flatten();
        let matches = candidates.filter(|pattern| allowed(pattern.definition)).filter_map(|&pattern| {
            let mut found = Match { pattern, slots: Vec::new() };
            // A template that is only a slot says nothing unless the slot itself holds the value.
            (fits(&mut found) && (pattern.fixed > 0 || !pattern.definition.is_expression() || found.typed()))
                .then_some(found)
        });
        matches.reduce(|best, found| if found.rank() < best.rank() { found } else { best })
    }
}

impl<'a> Head<'a> {
    fn of(expr: &'a Expr) -> Self {
        match &expr.kind {
            ExprKind::Call(name, _) if slot_in(name).is_some() => Self::AnyCall,
            ExprKind::Call(name, _) => Self::Call(name),
            ExprKind::Unary(op, _) => Self::Unary(*op),
            ExprKind::Binary(op, _) => Self::Binary(*op),
            _ => Self::Other,
        }
    }

    fn of_statement(statement: &'a Stmt) -> Self {
        match &statement.kind {
            StmtKind::Expr(expr) => Self::of(expr),
            kind => Self::Statement(std::mem::discriminant(kind)),
        }
    }
}

impl Pattern<'_> {
    pub fn block(&self) -> Block {
        Block { category: self.category.id.clone(), id: self.definition.id.clone(), ..Block::default() }
    }

    /// Whether it says more than one operation on its slots.
    pub fn is_compound(&self) -> bool {
        self.fixed > 1
    }
}

impl<'a> Match<'a> {
    fn values(&self) -> impl Iterator<Item = (&'a Slot, &'a Expr)> {
        self.slots.iter().filter_map(|(slot, content)| match content {
            Content::Value(expr) => Some((*slot, *expr)),
            _ => None,
        })
    }

    fn typed(&self) -> bool {
        self.values().all(|(slot, expr)| typed_value(slot, expr).is_some())
    }

    fn rank(&self) -> impl Ord {
        let is_awkward = |(slot, expr): &(&Slot, &Expr)| {
            let is_leaf = expr.operands().is_empty() && expr.as_call().is_none();
            slot.ty == SlotType::Code
                || is_leaf && slot.ty != SlotType::Any && typed_value(slot, expr).is_none()
        };
        let has_values = self.slots.iter().any(|(slot, _)| slot.ty == SlotType::Values);
        (self.values().filter(is_awkward).count(), has_values, std::cmp::Reverse(self.pattern.fixed))
    }

    /// The slot that a piece of a template is, if it has this type.
    fn slot(&self, id: Option<u16>, ty: SlotType) -> Option<&'a Slot> {
        self.pattern.definition.slot(id?).filter(|slot| slot.ty == ty)
    }

    /// Whether the name can be typed into one of its slots. Only an expression may have one with dots.
    fn takes_name(&self, name: &str) -> bool {
        !name.contains(' ') && (!name.contains('.') || self.pattern.definition.is_expression())
    }

    fn bind(&mut self, slot: &'a Slot, content: Content<'a>) -> bool {
        match (self.slots.iter().find(|(known, _)| known.id == slot.id), content) {
            (Some((_, Content::Value(earlier))), Content::Value(expr)) => earlier.same(expr),
            (Some(_), _) => false,
            (None, _) => {
                self.slots.push((slot, content));
                true
            }
        }
    }

    fn expression(&mut self, template: &Expr, expr: &'a Expr) -> bool {
        if let Some(slot) = template.as_slot().and_then(|id| self.pattern.definition.slot(id)) {
            let fits = match (slot.ty, &expr.kind) {
                (SlotType::Name, ExprKind::Name(name) | ExprKind::Constant(name)) => self.takes_name(name),
                (ty, _) => ty != SlotType::Name && !ty.is_row(),
            };
            return fits && self.bind(slot, Content::Value(expr));
        }
        let named = self.slot(template.as_call().and_then(|(name, _)| slot_in(name)), SlotType::Name);
        let has_head = match (named, expr.as_call()) {
            (Some(slot), Some((name, _))) => {
                name != MISSING_BLOCK && self.takes_name(name) && self.bind(slot, Content::Name(name))
            }
            _ => template.same_head(expr),
        };
        has_head && self.operands(template, expr)
    }

    fn operands(&mut self, template: &Expr, expr: &'a Expr) -> bool {
        let (wanted, found) = (template.operands(), expr.operands());
        let row = |it: &Expr| self.slot(it.as_slot(), SlotType::Values);
        let Some((at, slot)) = wanted.iter().enumerate().find_map(|(at, it)| Some((at, row(it)?))) else {
            return wanted.len() == found.len()
                && wanted.iter().zip(found).all(|(a, b)| self.expression(a, b));
        };
        if let ExprKind::Table(entries) = &expr.kind {
            // A table of one entry is that entry's own block.
            return entries.len() != 2 && self.bind(slot, Content::Entries(entries));
        }
        let Some((inside, around)) = split_around(wanted, at, found) else { return false };
        self.bind(slot, Content::Values(inside)) && around.into_iter().all(|(a, b)| self.expression(a, b))
    }

    fn statement(&mut self, template: &Stmt, statement: &'a Stmt) -> bool {
        if !template.same_head(statement) {
            return false;
        }
        if let (StmtKind::Expr(template), StmtKind::Expr(expr)) = (&template.kind, &statement.kind) {
            return self.expression(template, expr);
        }
        let (mut wanted, mut found) = (Vec::new(), Vec::new());
        template.parts(&mut |part| wanted.push(part));
        statement.parts(&mut |part| found.push(part));
        wanted.into_iter().zip(found).all(|parts| match parts {
            (Part::Expr(a), Part::Expr(b)) => self.expression(a, b),
            (Part::Clause(a), Part::Clause(b)) => self.body(a.as_slice(), b.as_slice(), true),
            (Part::Body(a), Part::Body(b)) => {
                let is_row = matches!(&a.statements[..], [only] if self.slot(only.as_slot(), SlotType::Actions).is_some());
                (is_row || a.braces == b.braces) && self.body(&a.statements, &b.statements, b.braces)
            }
            _ => false,
        })
    }

    fn body(&mut self, wanted: &[Stmt], found: &'a [Stmt], braces: bool) -> bool {
        let row = |it: &Stmt| self.slot(it.as_slot(), SlotType::Actions);
        let pairs = match wanted.iter().enumerate().find_map(|(at, it)| Some((at, row(it)?))) {
            None if wanted.len() == found.len() => wanted.iter().zip(found).collect(),
            None => return false,
            Some((at, slot)) => match split_around(wanted, at, found) {
                Some((statements, around)) if self.bind(slot, Content::Actions { statements, braces }) => {
                    around
                }
                _ => return false,
            },
        };
        pairs.into_iter().all(|(a, b)| a.gap == b.gap && self.statement(a, b))
    }
}

/// What a row slot of a template takes, and the rest of the template paired with the rest of the syntax.
type Split<'a, 'b, T> = (&'a [T], Vec<(&'b T, &'a T)>);

fn split_around<'a, 'b, T>(wanted: &'b [T], at: usize, found: &'a [T]) -> Option<Split<'a, 'b, T>> {
    let end = at + (found.len() + 1).checked_sub(wanted.len())?;
    let around = wanted[..at].iter().zip(found).chain(wanted[at + 1..].iter().zip(&found[end..]));
    Some((&found[at..end], around.collect()))
}

/// The value that compiles to this syntax when it is typed into the slot.
pub(super) fn typed_value(slot: &Slot, expr: &Expr) -> Option<Value> {
    let id = |expr: &Expr| expr.as_text().filter(|id| !id.trim().is_empty()).map(Value::from);
    match (slot.ty, &expr.kind) {
        (SlotType::Any, ExprKind::Literal(value))
        | (SlotType::String, ExprKind::Literal(value @ Value::Text(_)))
        | (SlotType::Number, ExprKind::Literal(value @ Value::Number(_)))
        | (SlotType::Boolean, ExprKind::Literal(value @ Value::Bool(_))) => Some(value.clone()),
        (SlotType::Code, _) => Some(print_expression(expr).into()),
        (SlotType::Name, ExprKind::Name(name) | ExprKind::Constant(name)) => Some(name.as_str().into()),
        (SlotType::List, ExprKind::List(items)) => {
            let items: Vec<_> = items.iter().map(|item| item.as_literal().cloned()).collect::<Option<_>>()?;
            let text = items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
            (text.len() <= MAX_TEXT_BYTES && typed_list(&text) == items).then(|| text.into())
        }
        (SlotType::Enum, _) => {
            let chosen = slot.options.iter().find(|choice| match &choice.expr {
                Some(output) => output.same(expr),
                None => expr.as_text() == Some(&choice.id),
            });
            chosen.map(|choice| choice.id.as_str().into())
        }
        (SlotType::Entity, ExprKind::Name(role)) if ROLES.contains(&role.as_str()) => {
            Some(role.as_str().into())
        }
        (SlotType::Entity, ExprKind::Call(name, arguments)) => match &arguments[..] {
            [only] if name == "object" && !ROLES.contains(&only.as_text()?) => id(only),
            _ => None,
        },
        (ty, _) if ty.is_listed() => id(expr),
        _ => None,
    }
}
