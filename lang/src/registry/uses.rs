//! Where a block's template uses its slots. Not every type of slot can stand everywhere.

use super::{BlockDefinition, SlotType};
use crate::script::slot_number;
use crate::syntax::{Expr, ExprKind, Stmt, StmtKind};

/// What stands where a slot does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Value,
    Statement,
    /// One of the values of a call or of a list.
    Item,
    /// All that is in a table.
    Entries,
    Name,
}

/// The slot that a name such as `$1` stands for.
pub(crate) fn slot_in(name: &str) -> Option<u16> {
    slot_number(name.strip_prefix('$')?)
}

pub(super) fn slot_uses(block: &BlockDefinition) -> Vec<(u16, Role)> {
    let mut uses: Vec<_> = block.function.into_iter().flatten().map(|slot| (slot, Role::Name)).collect();
    let (mut statements, mut roles) = (Vec::new(), Vec::<(&Expr, Role)>::new());
    block.template.iter().for_each(|top| top.walk_statements(&mut |statement| statements.push(statement)));
    roles.extend(statements.into_iter().filter_map(|statement: &Stmt| match &statement.kind {
        StmtKind::Expr(expr) => Some((expr, Role::Statement)),
        StmtKind::Var { name, .. } => Some((name, Role::Name)),
        StmtKind::ForEach(header) => Some((&header.name, Role::Name)),
        _ => None,
    }));
    roles.retain(|(expr, _)| expr.as_slot().is_some());
    for statement in &block.template {
        statement.walk_expressions(&mut |expr| {
            let role = match &expr.kind {
                ExprKind::Slot(slot) => {
                    let known = roles.iter().position(|(known, _)| std::ptr::eq(*known, expr));
                    return uses.push((*slot, known.map_or(Role::Value, |at| roles.remove(at).1)));
                }
                ExprKind::Call(name, _) => {
                    uses.extend(slot_in(name).map(|slot| (slot, Role::Name)));
                    Role::Item
                }
                ExprKind::List(_) => Role::Item,
                ExprKind::Table(entries) if entries.len() == 1 => Role::Entries,
                _ => return,
            };
            roles.extend(expr.operands().iter().filter(|it| it.as_slot().is_some()).map(|it| (it, role)));
        });
    }
    uses
}

pub(super) fn check_uses(block: &BlockDefinition, uses: &[(u16, Role)]) -> Result<(), String> {
    for &(id, role) in uses {
        let Some(slot) = block.slot(id) else {
            return Err(format!("The output uses ${id}, but this block has no slot with the id {id}."));
        };
        return Err(match (slot.ty, role) {
            (SlotType::Actions, Role::Statement) if !block.argument && !block.event => continue,
            (SlotType::Values, Role::Item | Role::Entries) | (SlotType::Name, Role::Name) => continue,
            (SlotType::Actions, _) => {
                format!("${id} holds actions, so it must be a whole statement of an action.")
            }
            (SlotType::Values, _) => {
                format!("${id} holds values, so it must stand directly in a call, a list or a table.")
            }
            (_, Role::Name) => format!("${id} stands for a name, so its slot must be a NAME."),
            (_, Role::Entries) => {
                format!("${id} stands for the entries of a table, so its slot must be VALUES.")
            }
            _ => continue,
        });
    }
    let mut rows = block.slots().filter(|slot| slot.ty.is_row());
    match rows.find(|slot| uses.iter().filter(|(id, _)| *id == slot.id).count() != 1) {
        Some(slot) => Err(format!("${} holds a row of blocks, so the output must use it once.", slot.id)),
        None => Ok(()),
    }
}
