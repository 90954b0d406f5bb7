//! Values as the game sees them.

use std::borrow::Cow;
use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

/// The game's own name for an object. Once that object is removed the game may use the id again: what scripts kept
/// of the old one never comes to mean the new one.
pub type ObjectId = u64;

#[derive(Debug, Clone, PartialEq)]
pub enum Value<'a> {
    /// Always finite.
    Number(f64),
    Bool(bool),
    Text(Cow<'a, str>),
    Object(ObjectId),
    World,
    /// An object that is not there: a removed one, or an `it` that nothing has bound.
    Nothing,
}

impl Value<'_> {
    /// What a key that was never set reads as, and what a call without a result gives.
    pub const ZERO: Value<'static> = Value::Number(0.0);

    pub fn is_true(&self) -> bool {
        match self {
            Self::Number(number) => *number != 0.0,
            Self::Bool(truth) => *truth,
            Self::Text(text) => !text.is_empty(),
            Self::Object(_) | Self::World => true,
            Self::Nothing => false,
        }
    }

    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Number(number) => Value::Number(number),
            Self::Bool(truth) => Value::Bool(truth),
            Self::Text(text) => Value::Text(text.into_owned().into()),
            Self::Object(id) => Value::Object(id),
            Self::World => Value::World,
            Self::Nothing => Value::Nothing,
        }
    }

    /// How a message names this value.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Text(text) if text.chars().nth(40).is_some() => {
                format!("the text “{}…”", text.chars().take(40).collect::<String>())
            }
            Self::Text(text) => format!("the text “{text}”"),
            Self::Number(_) => format!("the number {self}"),
            Self::Object(_) => "an object".into(),
            _ => self.to_string(),
        }
    }
}

/// The text that a value counts as.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => prose_lang::Value::Number(*number).fmt(f),
            Self::Bool(truth) => truth.fmt(f),
            Self::Text(text) => f.write_str(text),
            Self::Object(id) => write!(f, "object {id}"),
            Self::World => f.write_str("world"),
            Self::Nothing => f.write_str("nothing"),
        }
    }
}

/// An object is `{"object": id}` or `{"object": "world"}`, and nothing is `null`.
impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fn object<S: Serializer>(serializer: S, id: impl Serialize) -> Result<S::Ok, S::Error> {
            let mut map = serializer.serialize_map(Some(1))?;
            map.serialize_entry("object", &id)?;
            map.end()
        }
        match self {
            Self::Number(number) => prose_lang::Value::Number(*number).serialize(serializer),
            Self::Bool(truth) => serializer.serialize_bool(*truth),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Object(id) => object(serializer, id),
            Self::World => object(serializer, "world"),
            Self::Nothing => serializer.serialize_unit(),
        }
    }
}

impl From<f64> for Value<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value<'_> {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<Option<ObjectId>> for Value<'_> {
    fn from(id: Option<ObjectId>) -> Self {
        id.map_or(Self::Nothing, Self::Object)
    }
}

impl<'a> From<&'a prose_lang::Value> for Value<'a> {
    fn from(literal: &'a prose_lang::Value) -> Self {
        match literal {
            prose_lang::Value::Number(number) => Self::Number(*number),
            prose_lang::Value::Bool(truth) => Self::Bool(*truth),
            prose_lang::Value::Text(text) => Self::Text(text.into()),
        }
    }
}
