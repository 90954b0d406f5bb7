//! Finds the blocks whose templates fit a piece of syntax.

use foldhash::HashMap;

use crate::compile::ROLES;
use crate::registry::{BlockDefinition, Category, Slot, SlotType};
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
    Unary(UnaryOp),
    Binary(BinaryOp),
    Leaf,
    Statement,
}

/// A pattern that fits, and the syntax that falls into each of its slots.
pub(super) struct Match<'a, 'b> {
    pub pattern: Pattern<'a>,
    pub slots: Vec<(&'a Slot, &'b Expr)>,
}

pub(super) struct Patterns<'a>(HashMap<Head<'a>, Vec<Pattern<'a>>>);

impl<'a> Patterns<'a> {
    pub fn new(registry: &'a Registry) -> Self {
        let mut patterns: HashMap<_, Vec<_>> = HashMap::default();
        for (category, definition) in
            registry.blocks().filter(|(_, definition)| definition.code_slot().is_none())
        {
            let mut fixed = 0;
            for statement in &definition.template {
                statement.walk_expressions(&mut |expr| {
                    fixed += usize::from(!matches!(expr.kind, ExprKind::Slot(_)))
                });
            }
            let head = Head::of_statement(&definition.template[0]);
            patterns.entry(head).or_default().push(Pattern { category, definition, fixed });
        }
        Self(patterns)
    }

    pub fn expression<'b>(
        &self,
        expr: &'b Expr,
        allowed: impl Fn(&BlockDefinition) -> bool,
    ) -> Option<Match<'a, 'b>>
    where
        'b: 'a,
    {
        // `object("door")` is a call, and also what a lone ENTITY slot makes.
        let leaves = matches!(expr.as_call(), Some(("object", _))).then_some(Head::Leaf);
        let candidates =
            [Some(Head::of(expr)), leaves].into_iter().flatten().flat_map(|head| self.with_head(head));
        best(candidates.filter(|pattern| allowed(pattern.definition)), |found| {
            found.pattern.definition.expression().is_some_and(|template| found.expression(template, expr))
        })
    }

    /// A block for one or more statements at the start of a list.
    pub fn statements<'b>(
        &self,
        list: &'b [Stmt],
        allowed: impl Fn(&BlockDefinition) -> bool,
    ) -> Option<Match<'a, 'b>>
    where
        'b: 'a,
    {
        let candidates = self.with_head(Head::of_statement(list.first()?));
        best(candidates.filter(|pattern| allowed(pattern.definition)), |found| {
            let template = &found.pattern.definition.template;
            template.len() <= list.len() && template.iter().zip(list).all(|(a, b)| found.statement(a, b))
        })
    }

    fn with_head(&self, head: Head<'a>) -> impl Iterator<Item = Pattern<'a>> {
        self.0.get(&head).into_iter().flatten().copied()
    }
}

/// The match with the fewest values that its slots cannot hold, then the most exact, then the first in the sidebar.
fn best<'a, 'b>(
    candidates: impl Iterator<Item = Pattern<'a>>,
    fits: impl Fn(&mut Match<'a, 'b>) -> bool,
) -> Option<Match<'a, 'b>> {
    let matches = candidates.filter_map(|pattern| {
        let mut found = Match { pattern, slots: Vec::new() };
        // A template that is only a slot says nothing unless the slot itself holds the value.
        (fits(&mut found) && (pattern.fixed > 0 || !pattern.definition.is_expression() || found.typed()))
            .then_some(found)
    });
    matches.reduce(|best, found| if found.rank() < best.rank() { found } else { best })
}

impl<'a> Head<'a> {
    fn of(expr: &'a Expr) -> Self {
        match &expr.kind {
            ExprKind::Call(name, _) => Self::Call(name),
            ExprKind::Unary(op, _) => Self::Unary(*op),
            ExprKind::Binary(op, _) => Self::Binary(*op),
            _ => Self::Leaf,
        }
    }

    fn of_statement(statement: &'a Stmt) -> Self {
        if let StmtKind::Expr(expr) = &statement.kind { Self::of(expr) } else { Self::Statement }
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

impl<'b> Match<'_, 'b> {
    fn typed(&self) -> bool {
        self.slots.iter().all(|(slot, expr)| typed_value(slot, expr).is_some())
    }

    fn rank(&self) -> impl Ord {
        let is_awkward = |(slot, expr): &&(&Slot, &Expr)| {
            let is_leaf = expr.operands().is_empty() && expr.as_call().is_none();
            slot.ty == SlotType::Code
                || is_leaf && slot.ty != SlotType::Any && typed_value(slot, expr).is_none()
        };
        (self.slots.iter().filter(is_awkward).count(), std::cmp::Reverse(self.pattern.fixed))
    }

    fn expression(&mut self, template: &Expr, expr: &'b Expr) -> bool {
        let ExprKind::Slot(id) = template.kind else {
            return template.same_head(expr)
                && template.operands().iter().zip(expr.operands()).all(|(a, b)| self.expression(a, b));
        };
        if let Some((_, earlier)) = self.slots.iter().find(|(slot, _)| slot.id == id) {
            return earlier.same(expr);
        }
        self.slots.extend(self.pattern.definition.slot(id).map(|slot| (slot, expr)));
        true
    }

    fn statement(&mut self, template: &Stmt, statement: &'b Stmt) -> bool {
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
            (Visited::Expr(a), Visited::Expr(b)) => self.expression(a, b),
            (Visited::Stmt(a), Visited::Stmt(b)) => a.gap == b.gap && self.statement(a, b),
            _ => false,
        })
    }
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
