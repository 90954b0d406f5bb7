//! Values as the game sees them.

use std::borrow::Cow;
use std::fmt;

use prose_lang::layout::Data;
use prose_lang::syntax::quote;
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
    List(Vec<Value<'a>>),
    /// Its keys, in the order in which they were added, each with its value.
    Table(Vec<(Cow<'a, str>, Value<'a>)>),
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
            Self::List(items) => !items.is_empty(),
            Self::Table(entries) => !entries.is_empty(),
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
            Self::List(items) => Value::List(items.into_iter().map(Self::into_owned).collect()),
            Self::Table(entries) => Value::Table(
                entries.into_iter().map(|(key, it)| (key.into_owned().into(), it.into_owned())).collect(),
            ),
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

/// Twelve digits, and no more than twelve places, hide the error that sums such as 0.1 + 0.2 have.
fn as_shown(number: f64) -> f64 {
    if number.abs() >= 1e10 || number == number as i64 as f64 {
        return number;
    }
    let (mut scale, mut limit) = (1e12, 1.0);
    while number.abs() >= limit {
        (scale, limit) = (scale / 10.0, limit * 10.0);
    }
    (number * scale).round() / scale + 0.0
}

/// Inside a list or a table, text stands in quotes.
struct Inner<'a>(&'a Value<'a>);

impl fmt::Display for Inner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Value::Text(text) = self.0 { f.write_str(&quote(text)) } else { self.0.fmt(f) }
    }
}

/// The text that a value counts as.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let commas = || [""].into_iter().chain(std::iter::repeat(", "));
        match self {
            Self::Number(number) => prose_lang::Value::Number(as_shown(*number)).fmt(f),
            Self::Bool(truth) => truth.fmt(f),
            Self::Text(text) => f.write_str(text),
            Self::Object(id) => write!(f, "object {id}"),
            Self::World => f.write_str("world"),
            Self::Nothing => f.write_str("nothing"),
            Self::List(items) => {
                f.write_str("[")?;
                commas().zip(items).try_for_each(|(comma, item)| write!(f, "{comma}{}", Inner(item)))?;
                f.write_str("]")
            }
            Self::Table(entries) => {
                f.write_str("{")?;
                let mut entries = commas().zip(entries);
                entries.try_for_each(|(comma, (key, value))| {
                    write!(f, "{comma}{}: {}", quote(key), Inner(value))
                })?;
                f.write_str("}")
            }
        }
    }
}

/// An object is `{"object": id}` or `{"object": "world"}`, and nothing is `null`. A list is an array.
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
            Self::List(items) => serializer.collect_seq(items),
            Self::Table(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (key, value))),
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

impl<'a> From<Vec<Value<'a>>> for Value<'a> {
    fn from(items: Vec<Self>) -> Self {
        Self::List(items)
    }
}

impl<'a> From<&'a Data> for Value<'a> {
    fn from(data: &'a Data) -> Self {
        match data {
            Data::Plain(value) => value.into(),
            Data::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Data::Table(entries) => {
                Self::Table(entries.iter().map(|(key, it)| (key.into(), it.into())).collect())
            }
        }
    }
}
