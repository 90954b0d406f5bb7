//! Reads and checks one block of a registry file.

use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer};

use super::uses::{check_uses, slot_in, slot_uses};
use super::{BlockDefinition, Choice, Depth, Label, Piece, PlacementRestrictions, Section, Slot, SlotType};
use crate::builtin::{builtin, library};
use crate::json::{self, Whole};
use crate::limits::{MAX_DEPTH, MAX_PIECES, MAX_SLOT, MAX_TEXT_BYTES};
use crate::suggest::quoted;
use crate::syntax::{
    Expr, ExprKind, Item, Parsed, Stmt, parse_expression, parse_function_template, parse_template,
};
use crate::{Input, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BlockFile {
    name: String,
    #[serde(default)]
    description: String,
    #[serde(default)]
    argument: bool,
    #[serde(default)]
    event: bool,
    #[serde(default)]
    once: bool,
    #[serde(default)]
    more: bool,
    show_name: Option<bool>,
    #[serde(default)]
    returns: SlotType,
    #[serde(default)]
    provides: Vec<String>,
    #[serde(default)]
    placement_restrictions: PlacementRestrictions,
    #[serde(default)]
    content: Vec<PieceFile>,
    output: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PieceFile {
    /// None for TEXT.
    #[serde(rename = "type", deserialize_with = "piece_type")]
    ty: Option<SlotType>,
    text: Option<String>,
    id: Option<Whole<MAX_SLOT>>,
    #[serde(default)]
    label: String,
    default: Option<Input>,
    #[serde(default, deserialize_with = "json::named_list")]
    options: Vec<Choice>,
    kind: Option<String>,
    holds: Option<String>,
    #[serde(default)]
    sets: bool,
}

/// What is wrong, and the path to it within the block.
pub(super) struct Fault {
    pub path: Vec<String>,
    pub why: String,
}

fn fault(field: &str, why: impl Into<String>) -> Fault {
    Fault { path: vec![field.into()], why: why.into() }
}

fn require<M: Into<String>>(holds: bool, field: &'static str, why: impl FnOnce() -> M) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault(field, why())) }
}

fn prose<T>(field: &'static str, text: &str, parse: fn(&str) -> Parsed<T>) -> Result<T, Fault> {
    require(text.len() <= MAX_TEXT_BYTES, field, || {
        format!("This is longer than {} KiB.", MAX_TEXT_BYTES >> 10)
    })?;
    let Parsed { tree, diagnostics } = parse(text);
    match diagnostics.first() {
        Some(error) => {
            Err(fault(field, format!("The output {} is not Prose. {}", quoted(text), error.message)))
        }
        None => Ok(tree),
    }
}

/// The statements of an `output`, and if it is a function, the slots of its name and of its parameters.
fn template(output: &str) -> Result<(Vec<Stmt>, Option<[u16; 2]>), Fault> {
    let (mut statements, function) = if output.starts_with("function ") {
        let refusal = || fault("output", "Write a function as: function $1($2) { $3; }");
        let [Item::Function(function)] = &prose("output", output, parse_function_template)?.items[..] else {
            return Err(refusal());
        };
        let [parameters] = &function.parameters[..] else { return Err(refusal()) };
        let slots = slot_in(&function.name).zip(slot_in(parameters)).ok_or_else(refusal)?;
        (function.body.clone(), Some(slots.into()))
    } else {
        (prose("output", output, parse_template)?, None)
    };
    statements.iter_mut().for_each(|statement| statement.unchain(MAX_DEPTH));
    Ok((statements, function))
}

impl BlockFile {
    pub fn finish(self, id: String) -> Result<BlockDefinition, Fault> {
        let mut content = Vec::new();
        for (at, piece) in self.content.into_iter().enumerate() {
            let within = |Fault { path, why }| Fault {
                path: [vec!["content".into(), at.to_string()], path].concat(),
                why,
            };
            content.push(piece.finish(&content).map_err(within)?);
        }
        let Self {
            name,
            description,
            argument,
            event,
            once,
            more,
            returns,
            provides,
            placement_restrictions,
            ..
        } = self;
        let ((template, function), show_name) = (template(&self.output)?, self.show_name.unwrap_or(true));
        let output = self.output;
        #[rustfmt::skip]
        let mut block = BlockDefinition {
            id, name, description, argument, event, once, more, show_name, returns, provides, placement_restrictions,
            content, output, template, function,
        };
        require(!block.template.is_empty(), "output", || "A block's output cannot be empty.")?;
        require(
            block.expression().is_some() && function.is_none() || !(argument || event),
            "output",
            || "The output of an argument or an event must be one expression.",
        )?;
        let PlacementRestrictions { section, position } = placement_restrictions;
        let is_nowhere = position == Some(Depth::Inner) && (event || !argument)
            || event && section == Some(Section::Action);
        require(
            !is_nowhere,
            "placement_restrictions",
            || "This block could stand nowhere. Only an argument can be INNER, and an event stands in WHEN.",
        )?;

        let (uses, mut names) = (slot_uses(&block), Vec::new());
        for statement in &block.template {
            statement.walk_expressions(&mut |expr| names.extend(named_slot(expr)));
        }
        check_uses(&block, &uses).map_err(|why| fault("output", why))?;
        for piece in &mut block.content {
            let Piece::Slot(slot) = piece else { continue };
            slot.uses = uses.iter().filter(|(id, _)| *id == slot.id).count();
            if let (SlotType::String, None) = (slot.ty, &slot.holds)
                && let Some(&(_, kind, sets)) =
                    names.iter().filter(|name| name.0 == slot.id).max_by_key(|name| name.2)
            {
                (slot.holds, slot.sets) = (Some(kind.into()), sets);
            }
        }
        Ok(block)
    }
}

/// A slot that goes straight to where the language wants a name holds such a name, whether or not it says so.
fn named_slot(expr: &Expr) -> Option<(u16, &'static str, bool)> {
    let (name, arguments) = expr.as_call()?;
    let (index, kind, sets) = builtin(name).or(library(name))?.names?;
    let ExprKind::Slot(id) = arguments.get(index)?.kind else { return None };
    (!arguments[0].is_name("world")).then_some((id, kind, sets))
}

impl PieceFile {
    fn finish(self, before: &[Piece]) -> Result<Piece, Fault> {
        let Self { ty, text, id, label, default, mut options, kind, holds, sets } = self;
        require(before.len() < MAX_PIECES, "type", || {
            format!("A block can have at most {MAX_PIECES} pieces.")
        })?;
        let Some(ty) = ty else {
            return Ok(Piece::Label(Label::Text {
                text: text.ok_or(fault("text", "A TEXT piece needs a “text”."))?,
            }));
        };

        let id = id.map_or(0, |id| id.0);
        require(id > 0, "id", || format!("A slot needs an “id” from 1 to {MAX_SLOT}."))?;
        let is_taken = before.iter().any(|piece| matches!(piece, Piece::Slot(slot) if slot.id == id));
        require(!is_taken, "id", || format!("This block already has a slot with the id {id}."))?;
        require(
            options.is_empty() != (ty == SlotType::Enum),
            "options",
            || "An ENUM slot needs “options”, and no other slot has them.",
        )?;
        let mut ids = foldhash::HashSet::default();
        for choice in &mut options {
            let is_new = ids.insert(choice.id.clone());
            require(is_new, "options", || format!("The option {} is given twice.", quoted(&choice.id)))?;
            if choice.name.is_empty() {
                choice.name = choice.id.clone();
            }
            if let Some(output) = &choice.output {
                choice.expr = prose("options", output, parse_expression)?;
            }
        }
        let default_fits = match (default.as_ref().and_then(Input::as_value), ty) {
            _ if ty.is_row() => default.is_none(),
            (None, _) | (_, SlotType::Any | SlotType::String) => true,
            (Some(value), SlotType::Number) => value.to_number().is_some(),
            (Some(value), SlotType::Boolean) => matches!(value, Value::Bool(_)),
            (Some(value), SlotType::Enum) => ids.contains(&value.to_string()),
            (Some(value), _) => value.as_text().is_some(),
        };
        require(default_fits, "default", || {
            format!("This slot needs {}, and its default is not one that it can hold.", ty.noun())
        })?;
        Ok(Piece::Slot(Box::new(Slot { ty, id, label, default, options, kind, holds, sets, uses: 0 })))
    }
}

fn piece_type<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<SlotType>, D::Error> {
    let name = String::deserialize(deserializer)?;
    if name == "TEXT" { Ok(None) } else { SlotType::deserialize(name.into_deserializer()).map(Some) }
}
