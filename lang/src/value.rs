//! What can be typed into a slot, or written as a literal.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize, Serializer};

/// Text, a number, or true or false.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum Value {
    Text(String),
    Number(f64),
    Bool(bool),
}

impl Value {
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The number that this is, or plainly spells.
    pub fn to_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok(),
            Self::Bool(_) => None,
        }
        .filter(|number| number.is_finite())
    }

    /// Everything is true but `false`, 0 and empty text.
    pub fn is_true(&self) -> bool {
        match self {
            Self::Text(text) => !text.is_empty(),
            Self::Number(number) => *number != 0.0,
            Self::Bool(truth) => *truth,
        }
    }
}

/// Text as it is, and numbers in their shortest exact form.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Text(ref text) => f.write_str(text),
            Self::Bool(truth) => truth.fmt(f),
            Self::Number(number) => match whole(number) {
                Some(whole) => whole.fmt(f),
                None if number == 0.0 || (1e-6..1e21).contains(&number.abs()) => number.fmt(f),
                None => write!(f, "{number:e}"),
            },
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Text(ref text) => serializer.serialize_str(text),
            Self::Bool(truth) => serializer.serialize_bool(truth),
            Self::Number(number) => match whole(number) {
                Some(whole) => serializer.serialize_i64(whole),
                None => serializer.serialize_f64(number),
            },
        }
    }
}

/// Values are equal when they print the same, so 0 is not -0. This is not the `==` of a running script.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a.to_bits() == b.to_bits(),
            (Self::Bool(a), Self::Bool(b)) => a == b,
            _ => false,
        }
    }
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Text(text) => (0u8, text).hash(state),
            Self::Number(number) => (1u8, number.to_bits()).hash(state),
            Self::Bool(truth) => (2u8, truth).hash(state),
        }
    }
}

fn whole(number: f64) -> Option<i64> {
    let whole = number as i64;
    (number.abs() < 1e15 && (whole as f64).to_bits() == number.to_bits()).then_some(whole)
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}
