//! Fills a block's template with the syntax of its slots.

use super::Lowering;
use super::block::{NODE_BYTES, too_deep, weight, weight_of_code, zero};
use crate::limits::MAX_EXPRESSION_DEPTH;
use crate::registry::{BlockDefinition, Slot, SlotType, slot_in};
use crate::syntax::{Body, Expr, ExprKind, Origin, PartMut, Stmt, StmtKind};
use crate::{Block, Diagnostic, Input};

/// The input of an ACTIONS slot whose one action is written without braces, as in the text that it came from.
pub(crate) const SHORT: &str = "short";

/// A block's slots as syntax, ready for its template.
pub(super) struct Filled {
    origin: Origin,
    slots: Vec<(u16, Filling)>,
}

enum Filling {
    Value { expr: Expr, uses_left: usize },
    Actions(Body),
    Values(Vec<Expr>),
}

impl Filled {
    fn get(&mut self, id: u16) -> Option<&mut Filling> {
        self.slots.iter_mut().find(|(own, _)| *own == id).map(|(_, filling)| filling)
    }

    /// The actions that a statement of the template stands for, if it is their slot.
    fn actions(&mut self, statement: &Stmt) -> Option<&mut Body> {
        if let Filling::Actions(body) = self.get(statement.as_slot()?)? { Some(body) } else { None }
    }

    fn values(&mut self, template: &Expr) -> Option<Vec<Expr>> {
        if let Filling::Values(values) = self.get(template.as_slot()?)? {
            Some(std::mem::take(values))
        } else {
            None
        }
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn fill(
        &mut self,
        block: &'a Block,
        definition: &'a BlockDefinition,
        origin: Origin,
    ) -> Filled {
        self.depth += 1;
        let slots =
            definition.slots().filter(|slot| definition.function.is_none_or(|own| !own.contains(&slot.id)));
        let slots = slots.map(|slot| (slot.id, self.filling(block, slot, origin))).collect();
        self.depth -= 1;
        Filled { origin, slots }
    }

    fn filling(&mut self, block: &'a Block, slot: &'a Slot, origin: Origin) -> Filling {
        if !slot.ty.is_row() {
            return Filling::Value { expr: self.slot(block, slot, origin), uses_left: slot.uses };
        }
        let (row, input) = (block.row(slot.id), block.input(slot.id));
        if let Some(Input::Block(_)) = input {
            let error = Diagnostic::error("misplaced", "This slot takes a row of blocks, not a single one.");
            self.report.add(origin, Diagnostic { slot: Some(slot.id), ..error });
        }
        if slot.ty == SlotType::Values {
            return Filling::Values(
                row.iter().map(|inner| self.expression(inner, slot.ty.target(), origin)).collect(),
            );
        }
        let mut statements = Vec::with_capacity(row.len());
        row.iter().for_each(|inner| self.statements(inner, slot.ty.target(), origin, &mut statements));
        let is_short = input.and_then(|input| input.as_value()?.as_text()) == Some(SHORT);
        Filling::Actions(Body { statements, braces: !is_short })
    }

    /// The statements of a block whose template is not one expression.
    pub(super) fn expand(
        &mut self,
        block: &'a Block,
        definition: &'a BlockDefinition,
        origin: Origin,
    ) -> Vec<Stmt> {
        self.spend(origin, weight_of_code(&definition.output));
        let mut filled = self.fill(block, definition, origin);
        self.fill_in(definition.template.clone(), &mut filled)
    }

    fn fill_in(&mut self, template: Vec<Stmt>, filled: &mut Filled) -> Vec<Stmt> {
        let mut statements = Vec::with_capacity(template.len());
        for mut statement in template {
            if let Some(actions) = filled.actions(&statement) {
                statements.append(&mut actions.statements);
                continue;
            }
            statement.origin = filled.origin;
            statement.parts_mut(&mut |part| match part {
                PartMut::Expr(expr) => *expr = self.instantiate(expr, filled),
                PartMut::Clause(clause) => *clause = self.clause(clause.take(), filled),
                PartMut::Body(body) => {
                    if let [only] = &body.statements[..] {
                        body.braces = filled.actions(only).map_or(body.braces, |actions| actions.braces);
                    }
                    body.statements = self.fill_in(std::mem::take(&mut body.statements), filled);
                }
            });
            add_needed_braces(&mut statement);
            statements.push(statement);
        }
        statements
    }

    fn clause(&mut self, template: Option<Stmt>, filled: &mut Filled) -> Option<Stmt> {
        let mut statements = self.fill_in(template.into_iter().collect(), filled);
        let is_action =
            |it: &Stmt| matches!(it.kind, StmtKind::Expr(_) | StmtKind::Var { .. } | StmtKind::Assign { .. });
        if statements.len() > 1 || !statements.iter().all(is_action) {
            let message = "The start and the step of a loop each take one simple action at most.";
            self.report.add(filled.origin, Diagnostic::error("misplaced", message));
            return None;
        }
        statements.pop()
    }

    pub(super) fn instantiate(&mut self, template: &Expr, filled: &mut Filled) -> Expr {
        let origin = filled.origin;
        self.spend(origin, NODE_BYTES);
        let mut pair = |lowering: &mut Self, operands: &[Expr; 2]| {
            Box::new(operands.each_ref().map(|each| lowering.instantiate(each, filled)))
        };
        let kind = match &template.kind {
            ExprKind::Binary(op, operands) => ExprKind::Binary(*op, pair(self, operands)),
            ExprKind::Index(operands) => ExprKind::Index(pair(self, operands)),
            ExprKind::Slot(id) => return self.take(filled, *id).unwrap_or_else(|| zero(origin)),
            ExprKind::Call(name, arguments) => {
                let name = match slot_in(name).and_then(|id| self.take(filled, id)).map(|expr| expr.kind) {
                    Some(ExprKind::Name(typed) | ExprKind::Constant(typed)) => typed,
                    _ => name.replace('$', "_"),
                };
                ExprKind::Call(name, self.splice(arguments, filled))
            }
            ExprKind::List(items) => ExprKind::List(self.splice(items, filled)),
            ExprKind::Table(entries) if entries.len() == 1 => {
                let tables = self.splice(entries, filled);
                ExprKind::Table(tables.into_iter().flat_map(|table| self.entries(table)).collect())
            }
            ExprKind::Table(entries) => ExprKind::Table(self.splice(entries, filled)),
            ExprKind::Unary(op, operand) => ExprKind::Unary(*op, Box::new(self.instantiate(operand, filled))),
            leaf => leaf.clone(),
        };
        let expr = Expr::new(kind, origin.into());
        if usize::from(expr.height) > MAX_EXPRESSION_DEPTH {
            self.report.add(origin, too_deep());
            return zero(origin);
        }
        expr
    }

    fn splice(&mut self, templates: &[Expr], filled: &mut Filled) -> Vec<Expr> {
        let mut items = Vec::with_capacity(templates.len());
        for template in templates {
            match filled.values(template) {
                Some(values) => items.extend(values),
                None => items.push(self.instantiate(template, filled)),
            }
        }
        items
    }

    fn entries(&mut self, table: Expr) -> Vec<Expr> {
        let ExprKind::Table(entries) = table.kind else {
            let error =
                Diagnostic::error("misplaced", "A table holds only entries, each with a key and a value.");
            self.report.add(table.origin, error);
            return Vec::new();
        };
        entries
    }

    /// A slot's syntax: a copy, but for its last use.
    fn take(&mut self, filled: &mut Filled, id: u16) -> Option<Expr> {
        let origin = filled.origin;
        let Filling::Value { expr, uses_left } = filled.get(id)? else { return None };
        *uses_left -= 1;
        if *uses_left == 0 {
            return Some(std::mem::replace(expr, zero(origin)));
        }
        (self.budget >= 0 && self.spend(origin, weight(expr))).then(|| expr.clone())
    }
}

fn add_needed_braces(statement: &mut Stmt) {
    let has_else_if =
        matches!(&statement.kind, StmtKind::If { otherwise: Some(body), .. } if body.is_else_if());
    statement.parts_mut(&mut |part| {
        if let PartMut::Body(body) = part {
            body.braces |= !matches!(&body.statements[..], [only] if only.is_simple());
        }
    });
    if let StmtKind::If { otherwise: Some(body), .. } = &mut statement.kind {
        body.braces &= !has_else_if;
    }
}
