//! Builds the syntax of what fills a slot. Typed values become literals, and only a CODE slot is ever parsed.

use super::block::{weight, weight_of_code, zero};
use super::typed::{typed_list, typed_name};
use super::{Lowering, numbers};
use crate::file::line_and_column;
use crate::registry::{Slot, SlotType, Target};
use crate::suggest::{did_you_mean, quoted};
use crate::syntax::{Expr, ExprKind, Origin, Parsed, PartMut, Stmt, parse_expression};
use crate::{Block, Diagnostic, Input, Value};

/// The values of an ENTITY slot that are not named objects.
pub(crate) const ROLES: [&str; 3] = ["self", "it", "creator"];

impl<'a> Lowering<'a> {
    pub fn slot(&mut self, block: &'a Block, slot: &'a Slot, owner: Origin) -> Expr {
        let origin = self.sites.add(owner, block.uid.as_deref(), Some(slot));
        if slot.ty == SlotType::Code {
            let mut expr = self.code(block, slot, origin, parse_expression).unwrap_or_else(|| zero(origin));
            adopt(&mut expr, origin);
            return expr;
        }
        let expr = match content(block, slot) {
            _ if slot.ty == SlotType::Name => self.name(block, slot, origin),
            Some(Input::Block(inner)) => return self.expression(inner, Target::Slot(slot.ty), origin),
            Some(Input::Value(value)) => self.literal(value, slot, origin),
            None => self.literal(&slot.blank().unwrap_or_else(|| "".into()), slot, origin),
        };
        self.spend(origin, weight(&expr));
        expr
    }

    /// A name with dots is a constant or a function of the game's, so a block can read it but not make it.
    fn name(&mut self, block: &Block, slot: &Slot, origin: Origin) -> Expr {
        let text = self.typed_code(block, slot, origin);
        let may_have_dots = self.registry.definition(block).is_some_and(|it| it.is_expression());
        let name = self.accept(typed_name(&text, may_have_dots), origin);
        Expr::new(
            if name.contains('.') { ExprKind::Constant(name) } else { ExprKind::Name(name) },
            origin.into(),
        )
    }

    /// The name, or one that stands in for it in a draft.
    pub(super) fn accept(&mut self, name: Result<String, Box<Diagnostic>>, origin: Origin) -> String {
        name.unwrap_or_else(|error| {
            self.report.add(origin, *error);
            "_".into()
        })
    }

    /// The text of a slot that takes no block.
    pub(super) fn typed_code(&mut self, block: &Block, slot: &Slot, origin: Origin) -> String {
        let code = match content(block, slot) {
            Some(Input::Value(value)) => value.to_string(),
            Some(Input::Block(_)) => {
                self.report
                    .add(origin, Diagnostic::error("misplaced", "This slot takes typing, not a block."));
                String::new()
            }
            None => String::new(),
        };
        if self.budget >= 0 && self.spend(origin, weight_of_code(&code)) { code } else { String::new() }
    }

    /// Parses a CODE slot. Its nodes keep their spans within the slot's text.
    pub(super) fn code<T>(
        &mut self,
        block: &Block,
        slot: &Slot,
        origin: Origin,
        parse: fn(&str) -> Parsed<T>,
    ) -> T {
        let code = self.typed_code(block, slot, origin);
        let Parsed { tree, diagnostics } = parse(&code);
        for error in diagnostics.into_iter().take(3) {
            let (line, _) = line_and_column(&code, error.span.unwrap_or_default().start as usize);
            self.report
                .add(origin, Diagnostic { message: format!("Line {line}: {}", error.message), ..error });
        }
        tree
    }

    fn literal(&mut self, value: &Value, slot: &'a Slot, origin: Origin) -> Expr {
        let node = |kind| Expr::new(kind, origin.into());
        let text = |text: String| node(ExprKind::Literal(text.into()));
        let site = self.sites.get(origin);
        if let (SlotType::Any, Value::Text(typed)) = (slot.ty, value)
            && let Some(hint) = numbers::lookalike(typed, site)
        {
            self.report.add(origin, hint);
        }
        let (code, hint) = match (slot.ty, value) {
            (SlotType::Any, _) | (SlotType::String, Value::Text(_)) | (SlotType::Boolean, Value::Bool(_)) => {
                return node(ExprKind::Literal(value.clone()));
            }
            (SlotType::String | SlotType::Code, _) => return text(value.to_string()),
            (SlotType::List, _) => {
                let items = typed_list(&value.to_string()).into_iter();
                return node(ExprKind::List(items.map(|item| node(ExprKind::Literal(item))).collect()));
            }
            (SlotType::Boolean, _) => ("not-true-or-false", None),
            (SlotType::Number, _) => match value.to_number() {
                Some(number) => {
                    if let Value::Text(typed) = value
                        && let Some(hint) = numbers::ambiguous(typed, site)
                    {
                        self.report.add(origin, hint);
                    }
                    return node(ExprKind::Literal(number.into()));
                }
                None => ("not-a-number", None),
            },
            (SlotType::Enum, _) => {
                let id = value.to_string();
                match slot.options.iter().find(|choice| choice.id == id).map(|choice| choice.expr.clone()) {
                    Some(Some(mut expr)) => {
                        adopt(&mut expr, origin);
                        return expr;
                    }
                    Some(None) => return text(id),
                    None => (
                        "unknown-choice",
                        did_you_mean(&id, slot.options.iter().map(|choice| choice.id.as_str())),
                    ),
                }
            }
            (SlotType::Entity, Value::Text(role)) if ROLES.contains(&role.as_str()) => {
                return node(ExprKind::Name(role.clone()));
            }
            (ty, _) => {
                let id = value.to_string();
                self.check_listed(&id, slot, origin);
                let id = text(id);
                return if ty == SlotType::Entity {
                    node(ExprKind::Call("object".into(), vec![id]))
                } else {
                    id
                };
            }
        };
        let wanted = if slot.ty == SlotType::Enum { "one of the choices" } else { slot.ty.noun() };
        let message = format!("{} is not {wanted}.", quoted(&value.to_string()));
        let mut error = Diagnostic::error(code, message).with_hint(hint);
        if slot.ty == SlotType::Number {
            error = numbers::advised(error, &value.to_string(), site);
        }
        self.report.add(origin, error);
        node(ExprKind::Literal(value.clone()))
    }

    fn check_listed(&mut self, id: &str, slot: &'a Slot, origin: Origin) {
        let noun = slot.ty.noun();
        if id.is_empty() {
            return self
                .report
                .add(origin, Diagnostic::error("empty-slot", format!("Choose {noun} for this slot.")));
        }
        let Some(data) = self.data else { return };
        let same_list = |(other, _): &(&Slot, _)| other.ty == slot.ty && other.kind == slot.kind;
        let list = self.offered.iter().position(same_list).unwrap_or_else(|| {
            self.offered.push((slot, data.ids(slot).collect()));
            self.offered.len() - 1
        });
        if !self.offered[list].1.contains(id) {
            self.report.add(origin, missing_entry(id, slot));
        }
    }
}

pub(crate) fn missing_entry(id: &str, slot: &Slot) -> Diagnostic {
    let message = format!("This project does not have {} called {}.", slot.ty.noun(), quoted(id));
    // A game can do without a sound or a picture, but not without what its rules are about.
    let diagnostic = match slot.ty {
        SlotType::Sfx | SlotType::Music | SlotType::Asset => Diagnostic::hint("missing-asset", message),
        _ => Diagnostic::error("missing-entry", message),
    };
    diagnostic.advise("Add it to the project, or choose another.")
}

/// What a slot holds, or else its default. Blank text is a value only where text is wanted.
fn content<'a>(block: &'a Block, slot: &'a Slot) -> Option<&'a Input> {
    let takes_text = matches!(slot.ty, SlotType::String | SlotType::Any | SlotType::Code | SlotType::List);
    let is_blank =
        |input: &Input| input.as_value().and_then(Value::as_text).is_some_and(|text| text.trim().is_empty());
    block.input(slot.id).filter(|input| takes_text || !is_blank(input)).or(slot.default.as_ref())
}

fn adopt(expr: &mut Expr, origin: Origin) {
    expr.origin = origin;
    expr.operands_mut().iter_mut().for_each(|operand| adopt(operand, origin));
}

pub(super) fn adopt_statement(statement: &mut Stmt, origin: Origin) {
    statement.origin = origin;
    statement.parts_mut(&mut |part| match part {
        PartMut::Expr(expr) => adopt(expr, origin),
        PartMut::Clause(clause) => clause.iter_mut().for_each(|inner| adopt_statement(inner, origin)),
        PartMut::Body(body) => body.statements.iter_mut().for_each(|inner| adopt_statement(inner, origin)),
    });
}
