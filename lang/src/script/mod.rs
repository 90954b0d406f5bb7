//! The block tree, which is also the shape of a script file.

mod locate;
mod read;
mod walk;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::json::{self, Format};
use crate::limits::{MAX_SLOT, MAX_UID_LENGTH};
use crate::{FileError, Value};

pub(crate) use locate::Locator;
pub use walk::{Node, Position};

/// A script's block tree.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Script {
    pub sentences: Vec<Sentence>,
    /// The tray: what stands in no sentence. It is saved, but not compiled.
    #[cfg_attr(feature = "openapi", schema(required = false))]
    pub loose: Vec<Loose>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Sentence {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub disabled: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub otherwise: bool,
    pub when: Vec<Block>,
    pub then: Vec<Block>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(no_recursion))]
    pub sentences: Vec<Sentence>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Block {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
    pub category: String,
    pub id: String,
    /// The filled slots, by rising number.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_map")]
    #[cfg_attr(feature = "openapi", schema(no_recursion, value_type = std::collections::HashMap<String, Input>))]
    pub inputs: Vec<(u16, Input)>,
    /// The blocks in each slot that holds a row of them, by rising number. No row is empty.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_map")]
    #[cfg_attr(feature = "openapi", schema(no_recursion, value_type = std::collections::HashMap<String, Vec<Block>>))]
    pub rows: Vec<(u16, Vec<Block>)>,
}

/// What fills a slot.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum Input {
    Value(Value),
    Block(Block),
}

/// Something in the tray.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum Loose {
    Block(Block),
    Sentence(Sentence),
}

impl Script {
    pub fn parse(text: &str) -> Result<Self, FileError> {
        json::read(text)
    }

    /// The script file. Equal scripts give equal bytes.
    pub fn to_json(&self) -> String {
        json::write(self)
    }
}

impl Serialize for Script {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut file = serializer.serialize_struct("Script", 3)?;
        file.serialize_field("format", &Format)?;
        file.serialize_field("sentences", &self.sentences)?;
        if !self.loose.is_empty() {
            file.serialize_field("loose", &self.loose)?;
        }
        file.end()
    }
}

impl Sentence {
    pub(crate) const FIELDS: [&str; 5] = ["name", "note", "page", "disabled", "otherwise"];

    /// One of `FIELDS`, as the `values` map holds it.
    pub(crate) fn field(&self, field: &str) -> Option<Value> {
        match field {
            "name" => self.name.clone().map(Value::Text),
            "note" => self.note.clone().map(Value::Text),
            "page" => self.page.clone().map(Value::Text),
            "disabled" => self.disabled.then_some(true.into()),
            "otherwise" => self.otherwise.then_some(true.into()),
            _ => None,
        }
    }

    /// A value of the wrong type, or for no field, reads as absent.
    pub(crate) fn set_field(&mut self, field: &str, value: &Value) {
        let text = || value.as_text().filter(|text| !text.is_empty()).map(str::to_owned);
        match field {
            "name" => self.name = text(),
            "note" => self.note = text(),
            "page" => self.page = text(),
            "disabled" => self.disabled = *value == Value::Bool(true),
            "otherwise" => self.otherwise = *value == Value::Bool(true),
            _ => {}
        }
    }
}

impl Block {
    /// A block of a kind such as `wb.wbset`, with empty slots.
    pub fn of_kind(kind: &str) -> Self {
        let (category, id) = kind.split_once('.').unwrap_or((kind, ""));
        Self { category: category.into(), id: id.into(), ..Self::default() }
    }

    pub fn kind(&self) -> String {
        [&self.category, ".", &self.id].concat()
    }

    pub fn input(&self, slot: u16) -> Option<&Input> {
        self.inputs.binary_search_by_key(&slot, |(slot, _)| *slot).ok().map(|at| &self.inputs[at].1)
    }

    /// Fills a slot, and returns what it held.
    pub fn set_input(&mut self, slot: u16, input: Input) -> Option<Input> {
        match self.inputs.binary_search_by_key(&slot, |(slot, _)| *slot) {
            Ok(at) => Some(std::mem::replace(&mut self.inputs[at].1, input)),
            Err(at) => {
                self.inputs.insert(at, (slot, input));
                None
            }
        }
    }

    pub fn row(&self, slot: u16) -> &[Block] {
        self.rows.iter().find(|(own, _)| *own == slot).map_or(&[], |(_, row)| row)
    }

    pub fn set_row(&mut self, slot: u16, row: Vec<Block>) {
        self.rows.retain(|(own, _)| *own != slot);
        if !row.is_empty() {
            self.rows.insert(self.rows.partition_point(|(own, _)| *own < slot), (slot, row));
        }
    }

    pub(crate) fn same_kind(&self, other: &Self) -> bool {
        self.id == other.id && self.category == other.category
    }
}

impl Loose {
    pub fn node(&self) -> Node<'_> {
        match self {
            Self::Sentence(sentence) => Node::Sentence(sentence),
            Self::Block(block) => Node::Block(block),
        }
    }

    /// A copy of a block, or of a sentence without its sub-sentences.
    pub fn of(node: Node) -> Self {
        match node {
            Node::Block(block) => Self::Block(block.clone()),
            Node::Sentence(sentence) => Self::Sentence(Sentence {
                uid: sentence.uid.clone(),
                name: sentence.name.clone(),
                note: sentence.note.clone(),
                page: sentence.page.clone(),
                when: sentence.when.clone(),
                then: sentence.then.clone(),
                sentences: Vec::new(),
                ..*sentence
            }),
        }
    }
}

impl Input {
    pub fn as_block(&self) -> Option<&Block> {
        match self {
            Self::Block(block) => Some(block),
            Self::Value(_) => None,
        }
    }

    pub fn as_value(&self) -> Option<&Value> {
        match self {
            Self::Value(value) => Some(value),
            Self::Block(_) => None,
        }
    }
}

/// Whether a sentence or a block may have this uid.
pub fn is_uid(uid: &str) -> bool {
    uid.len() <= MAX_UID_LENGTH && is_plain(uid) && !matches!(uid, "root" | "loose" | "trash")
}

/// Letters, digits, `_` and `-`, and at least one.
pub(crate) fn is_plain(id: &str) -> bool {
    !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

/// The number of a slot, which has one spelling only.
pub fn slot_number(text: &str) -> Option<u16> {
    text.parse().ok().filter(|number| *number <= MAX_SLOT && !text.starts_with(['0', '+']))
}

/// The number of a slot that holds a row, from how a place spells it: `row2`.
pub fn row_number(text: &str) -> Option<u16> {
    slot_number(text.strip_prefix("row")?)
}

fn as_map<S: Serializer>(slots: &[(u16, impl Serialize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(slots.iter().map(|(slot, content)| (slot, content)))
}
