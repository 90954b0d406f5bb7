//! Reads one registry file.

use std::fmt;

use foldhash::HashMap;
use serde::de::{Error, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::{BlockDefinition, Choice, Depth, Label, Piece, PlacementRestrictions, Section, Slot, SlotType};
use crate::builtin::builtin;
use crate::limits::{MAX_ID_LENGTH, MAX_PIECES, MAX_SLOT, MAX_TEXT_BYTES};
use crate::script::is_plain;
use crate::suggest::quoted;
use crate::syntax::{Expr, ExprKind, Parsed, parse_expression, parse_template};
use crate::{FileError, Input, Value, json, script_name};

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Category {
    /// Letters, digits, `_` and `-`, so it is safe as a file name.
    pub id: String,
    pub name: String,
    pub description: String,
    pub color: Color,
    pub blocks: Vec<BlockDefinition>,
    #[serde(skip)]
    by_id: HashMap<String, usize>,
}

/// Red, green and blue, each from 0 to 255.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Color {
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<u32>, min_items = 3, max_items = 3))]
    pub text: [u8; 3],
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<u32>, min_items = 3, max_items = 3))]
    pub bg: [u8; 3],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CategoryFile {
    category: Header,
    #[serde(deserialize_with = "in_order")]
    blocks: Vec<(String, BlockFile)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    id: String,
    name: String,
    #[serde(default)]
    description: String,
    color: Option<Color>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BlockFile {
    name: String,
    #[serde(default)]
    description: String,
    #[serde(default)]
    argument: bool,
    #[serde(default)]
    event: bool,
    #[serde(default)]
    once: bool,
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
    id: Option<u16>,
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

/// The field that is wrong, and why.
type Fault = (&'static str, String);

impl Category {
    pub fn parse(text: &str) -> Result<Self, FileError> {
        let CategoryFile { category: Header { id, name, description, color }, blocks } = json::read(text)?;
        check_id(&id)
            .and_then(|()| script_name::check(&id))
            .map_err(|message| json::error_at(text, &["category", "id"], message))?;
        let color = color.unwrap_or(Color { text: [255, 255, 255], bg: [71, 85, 105] });
        let mut category =
            Self { id, name, description, color, blocks: Vec::new(), by_id: HashMap::default() };
        for (id, mut file) in blocks {
            let refuse =
                |path: &[&str], message| json::error_at(text, &[&["blocks", &id], path].concat(), message);
            check_id(&id).map_err(|message| refuse(&[], message))?;
            let mut content = Vec::new();
            for (at, piece) in std::mem::take(&mut file.content).into_iter().enumerate() {
                let piece = piece.finish(&content);
                content
                    .push(piece.map_err(|(field, why)| refuse(&["content", &at.to_string(), field], why))?);
            }
            let block = file.finish(id.clone(), content).map_err(|(field, why)| refuse(&[field], why))?;
            category.by_id.insert(id, category.blocks.len());
            category.blocks.push(block);
        }
        Ok(category)
    }

    pub fn block(&self, id: &str) -> Option<&BlockDefinition> {
        Some(&self.blocks[*self.by_id.get(id)?])
    }
}

fn check_id(id: &str) -> Result<(), String> {
    require(is_plain(id) && id.len() <= MAX_ID_LENGTH, "", || {
        format!("{} cannot be an id. An id is 1 to {MAX_ID_LENGTH} letters, digits, _ or -.", quoted(id))
    })
    .map_err(|(_, message)| message)
}

fn require<M: Into<String>>(holds: bool, field: &'static str, why: impl FnOnce() -> M) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err((field, why().into())) }
}

fn prose<T>(field: &'static str, text: &str, parse: fn(&str) -> Parsed<T>) -> Result<T, Fault> {
    require(text.len() <= MAX_TEXT_BYTES, field, || {
        format!("This is longer than {} KiB.", MAX_TEXT_BYTES >> 10)
    })?;
    let Parsed { tree, diagnostics } = parse(text);
    match diagnostics.first() {
        Some(error) => Err((field, format!("The output {} is not Prose. {}", quoted(text), error.message))),
        None => Ok(tree),
    }
}

impl BlockFile {
    fn finish(self, id: String, content: Vec<Piece>) -> Result<BlockDefinition, Fault> {
        let Self {
            name, description, argument, event, once, returns, provides, placement_restrictions, ..
        } = self;
        let (template, show_name) =
            (prose("output", &self.output, parse_template)?, self.show_name.unwrap_or(true));
        let output = self.output;
        #[rustfmt::skip]
        let mut block = BlockDefinition {
            id, name, description, argument, event, once, show_name, returns, provides, placement_restrictions,
            content, output, template,
        };
        require(!block.template.is_empty(), "output", || "A block's output cannot be empty.")?;
        require(
            block.expression().is_some() || !(argument || event),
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

        let (mut used, mut names) = (Vec::new(), Vec::new());
        for statement in &block.template {
            statement.walk_expressions(&mut |expr| match expr.kind {
                ExprKind::Slot(id) => used.push(id),
                _ => names.extend(named_slot(expr)),
            });
        }
        if let Some(id) = used.iter().find(|&&id| block.slot(id).is_none()) {
            return Err((
                "output",
                format!("The output uses ${id}, but this block has no slot with the id {id}."),
            ));
        }
        for piece in &mut block.content {
            let Piece::Slot(slot) = piece else { continue };
            slot.uses = used.iter().filter(|&&id| id == slot.id).count();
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
    let (index, kind, sets) = builtin(name)?.names?;
    let ExprKind::Slot(id) = arguments.get(index)?.kind else { return None };
    (!arguments[0].is_name("world")).then_some((id, kind, sets))
}

impl PieceFile {
    fn finish(self, before: &[Piece]) -> Result<Piece, Fault> {
        let Self { ty, text, id, label, default, mut options, kind, holds, sets } = self;
        require(before.len() < MAX_PIECES, "", || format!("A block can have at most {MAX_PIECES} pieces."))?;
        let Some(ty) = ty else {
            return Ok(Piece::Label(Label::Text {
                text: text.ok_or(("", "A TEXT piece needs a “text”.".into()))?,
            }));
        };

        let id = id.unwrap_or(0);
        require((1..=MAX_SLOT).contains(&id), "id", || {
            format!("A slot needs an “id” from 1 to {MAX_SLOT}.")
        })?;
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
            (None, _) | (_, SlotType::Any | SlotType::String) => true,
            (Some(value), SlotType::Number) => value.to_number().is_some(),
            (Some(value), SlotType::Boolean) => matches!(value, Value::Bool(_)),
            (Some(value), SlotType::Enum) => ids.contains(&value.to_string()),
            (Some(value), _) => value.as_text().is_some(),
        };
        require(default_fits, "default", || {
            format!("This slot needs {}, and its default is not one that it can hold.", ty.noun())
        })?;
        Ok(Piece::Slot(Slot { ty, id, label, default, options, kind, holds, sets, uses: 0 }))
    }
}

fn piece_type<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<SlotType>, D::Error> {
    let name = String::deserialize(deserializer)?;
    if name == "TEXT" { Ok(None) } else { SlotType::deserialize(name.into_deserializer()).map(Some) }
}

/// Keeps the order of an object's members, which is that of the sidebar.
fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, BlockFile)>, D::Error> {
    struct Members;

    impl<'de> Visitor<'de> for Members {
        type Value = Vec<(String, BlockFile)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object with a member for each block")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let (mut members, mut ids) = (Vec::new(), foldhash::HashSet::default());
            while let Some(id) = map.next_key::<String>()? {
                if !ids.insert(id.clone()) {
                    return Err(Error::custom(format!("The block {} is defined twice", quoted(&id))));
                }
                members.push((id, map.next_value()?));
            }
            Ok(members)
        }
    }

    deserializer.deserialize_map(Members)
}
