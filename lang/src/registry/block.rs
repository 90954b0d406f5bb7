//! The definition of one block.

use serde::{Deserialize, Serialize};

use super::PlacementRestrictions;
use crate::syntax::{Expr, ExprKind, Stmt, StmtKind};
use crate::{Input, Value};

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BlockDefinition {
    pub id: String,
    pub name: String,
    pub description: String,
    /// It yields a value, so it may sit in a slot.
    pub argument: bool,
    /// It wakes a sentence.
    pub event: bool,
    /// It is a one-shot action, which nobody wants on every tick.
    pub once: bool,
    /// It is rarely needed, so the sidebar keeps it behind "More".
    pub more: bool,
    /// Its name is its first label.
    pub show_name: bool,
    pub returns: SlotType,
    /// What it gives the rest of its sentence: `it`, `value`.
    pub provides: Vec<String>,
    pub placement_restrictions: PlacementRestrictions,
    pub content: Vec<Piece>,
    pub output: String,
    /// `output`, parsed.
    #[serde(skip)]
    pub(crate) template: Vec<Stmt>,
    /// If the block is a whole function, whose body is `template`: the slots of its name and of its parameters.
    #[serde(skip)]
    pub(crate) function: Option<[u16; 2]>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum Piece {
    Label(Label),
    Slot(Box<Slot>),
}

/// Fixed words on a block.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "type")]
pub enum Label {
    #[serde(rename = "TEXT")]
    Text { text: String },
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Slot {
    #[serde(rename = "type")]
    pub ty: SlotType,
    pub id: u16,
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Input>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<Choice>,
    /// For ASSET, the kind of asset. For CODE, `file` when the code stands outside any sentence, or `comment`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// The kind of name that it holds, such as `key` or `message`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holds: Option<String>,
    /// Whether the block writes, tells or defines that name.
    pub sets: bool,
    /// How many times the template has it.
    #[serde(skip)]
    pub(crate) uses: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum SlotType {
    String,
    Number,
    Boolean,
    #[default]
    Any,
    Enum,
    Variable,
    Object,
    Sfx,
    Music,
    Asset,
    Scene,
    Entity,
    Code,
    /// A list or a table.
    List,
    /// The name of a variable or of a function.
    Name,
    /// A row of blocks that do something.
    Actions,
    /// A row of blocks that each give a value.
    Values,
}

/// One option of an ENUM slot.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub id: String,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub name: String,
    /// The Prose that it stands for, such as `Pawns.Red`. Without it, that is the id as text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(skip)]
    pub(crate) expr: Option<Expr>,
}

impl From<String> for Choice {
    fn from(id: String) -> Self {
        Self { name: id.clone(), id, output: None, expr: None }
    }
}

impl BlockDefinition {
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.content
            .iter()
            .filter_map(|piece| if let Piece::Slot(slot) = piece { Some(&**slot) } else { None })
    }

    pub fn slot(&self, id: u16) -> Option<&Slot> {
        self.slots().find(|slot| slot.id == id)
    }

    /// The block as it reads, with `filling` for each slot.
    pub fn words(&self, filling: impl Fn(&Slot) -> String) -> Vec<String> {
        let pieces = self.content.iter().map(|piece| match piece {
            Piece::Label(Label::Text { text }) => text.clone(),
            Piece::Slot(slot) if slot.ty.is_row() => "…".into(),
            Piece::Slot(slot) => filling(slot),
        });
        self.show_name.then(|| self.name.clone()).into_iter().chain(pieces).collect()
    }

    /// The template, when it is one expression.
    pub(crate) fn expression(&self) -> Option<&Expr> {
        if let [Stmt { kind: StmtKind::Expr(expr), .. }] = &self.template[..] { Some(expr) } else { None }
    }

    /// Whether, in a row, it is one expression rather than statements.
    pub(crate) fn is_expression(&self) -> bool {
        let is_statements =
            || self.code_slot().is_some() || self.slots().any(|slot| slot.ty == SlotType::Actions);
        self.argument || self.event || self.expression().is_some() && !is_statements()
    }

    /// The slot of a block that is nothing but a slot of code.
    pub(crate) fn code_slot(&self) -> Option<&Slot> {
        let ExprKind::Slot(id) = self.expression()?.kind else { return None };
        self.slot(id).filter(|slot| slot.ty == SlotType::Code)
    }
}

impl Slot {
    /// What an empty slot without a default counts as. One that picks from the project's lists has nothing.
    pub fn blank(&self) -> Option<Value> {
        match self.ty {
            SlotType::Number | SlotType::Any => Some(0.0.into()),
            SlotType::String | SlotType::Code | SlotType::List | SlotType::Name => Some("".into()),
            SlotType::Boolean => Some(false.into()),
            SlotType::Entity => Some("self".into()),
            SlotType::Enum => self.options.first().map(|choice| choice.id.as_str().into()),
            _ => None,
        }
    }

    pub(crate) fn is_comment(&self) -> bool {
        self.ty == SlotType::Code && self.kind.as_deref() == Some("comment")
    }

    pub(crate) fn is_file_code(&self) -> bool {
        self.ty == SlotType::Code && self.kind.as_deref() == Some("file")
    }
}

impl SlotType {
    /// Whether its values are ids from the project's lists.
    pub fn is_listed(self) -> bool {
        matches!(self, Self::Variable | Self::Object | Self::Sfx | Self::Music | Self::Asset | Self::Scene)
    }

    pub fn is_row(self) -> bool {
        matches!(self, Self::Actions | Self::Values)
    }

    /// How a message speaks of one such value.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::String => "text",
            Self::Number => "a number",
            Self::Boolean => "true or false",
            Self::Any => "a value",
            Self::Enum => "a choice",
            Self::Variable => "a variable",
            Self::Object => "a prefab",
            Self::Sfx => "a sound",
            Self::Music => "a piece of music",
            Self::Asset => "an asset",
            Self::Scene => "a scene",
            Self::Entity => "an object",
            Self::Code => "code",
            Self::List => "a list or a table",
            Self::Name => "a name",
            Self::Actions => "some actions",
            Self::Values => "some values",
        }
    }
}
