//! JSON as people type it: with comments and trailing commas, and with errors that name the line.

use std::fmt;
use std::marker::PhantomData;

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{ParseOptions, ast};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::file::{FileError, check_size};
use crate::limits::MAX_DEPTH;
use crate::suggest::{did_you_mean, quoted};

const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Result<T, FileError> {
    check_size(text.len())?;
    if text.trim().is_empty() {
        return Err(FileError::at(text, 0, "This file is empty."));
    }
    jsonc_parser::parse_to_serde_value(text, &OPTIONS).map_err(|error| explain(text, &error))
}

/// Two spaces, one member a line and a final newline, which suits git.
pub(crate) fn write(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our types have only text and numbers as keys") + "\n"
}

/// The file's values with their positions. It is slower than `read`, so it only serves to place errors.
pub(crate) fn outline(text: &str) -> Option<ast::Value<'_>> {
    jsonc_parser::parse_to_ast(text, &Default::default(), &OPTIONS).ok()?.value
}

/// An error on the value that a path of member names and list indexes leads to, or as near as it gets.
pub(crate) fn error_at(text: &str, path: &[&str], message: impl Into<String>) -> FileError {
    let offset = outline(text).map_or(0, |root| {
        let inner = path.iter().fold(&root, |value, step| {
            let member = match value {
                ast::Value::Object(object) => object.get(step).map(|member| &member.value),
                ast::Value::Array(list) => step.parse().ok().and_then(|at: usize| list.elements.get(at)),
                _ => None,
            };
            member.unwrap_or(value)
        });
        inner.start()
    });
    FileError::at(text, offset, message)
}

/// Rewords serde's messages, which quote names in backticks.
fn explain(text: &str, error: &ParseError) -> FileError {
    let said = error.kind().to_string();
    let names: Vec<&str> = said.split('`').skip(1).step_by(2).collect();
    let choices = |name: &str, known: &[&str]| {
        did_you_mean(name, known.iter().copied())
            .or_else(|| Some(format!("Use one of: {}.", known.join(", "))))
    };
    let (message, hint) = match (said.split(" `").next().unwrap_or(""), &names[..]) {
        ("unknown field", [name, known @ ..]) => {
            (format!("There is no field called {}.", quoted(name)), choices(name, known))
        }
        ("unknown variant", [name, known @ ..]) => {
            (format!("{} is not one of the choices here.", quoted(name)), choices(name, known))
        }
        ("missing field", [name]) => (format!("The field {} is missing.", quoted(name)), None),
        ("duplicate field", [name]) => (format!("{} is given twice.", quoted(name)), None),
        _ if *error.kind() == ParseErrorKind::NestingDepthExceeded => {
            (format!("This is nested more than {MAX_DEPTH} levels deep."), None)
        }
        _ => match said.strip_prefix("invalid type: ").or(said.strip_prefix("invalid value: ")) {
            Some(rest) => {
                let (found, expected) = rest.rsplit_once(", expected ").unwrap_or((rest, "something else"));
                let found = found.split([' ', '"']).next().map_or(found, plain_type);
                (format!("Expected {}, but found {found}.", plain_type(expected)), None)
            }
            None => (format!("{}.", said.trim_end_matches('.')), None),
        },
    };
    FileError::at(text, error.range().start, message).with_hint(hint)
}

fn plain_type(name: &str) -> &str {
    match name {
        "sequence" | "a sequence" => "a list",
        "string" | "a string" => "text",
        "integer" | "floating" => "a number",
        "boolean" | "a boolean" => "true or false",
        "unit" => "null",
        "f64" => "a number",
        _ if name == "map" || name.starts_with("struct ") => "an object in { }",
        _ => name,
    }
}

/// The version of a file's format, of which there is one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "u32")]
pub(crate) struct Format;

impl TryFrom<f64> for Format {
    type Error = String;

    fn try_from(format: f64) -> Result<Self, String> {
        (format == 1.0)
            .then_some(Self)
            .ok_or(format!("This version of Prose reads format 1, not format {format}"))
    }
}

impl From<Format> for u32 {
    fn from(_: Format) -> Self {
        1
    }
}

/// A whole number from 0 to `MOST`. Some programs write 1 as 1.0.
#[derive(Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Whole<const MOST: u16>(pub u16);

impl<const MOST: u16> TryFrom<f64> for Whole<MOST> {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = (number as u16).min(MOST);
        let refusal = || format!("Expected a whole number up to {MOST}, but found {number}");
        (f64::from(whole) == number).then_some(Self(whole)).ok_or_else(refusal)
    }
}

/// Reads a list in which an object may be shortened to its name.
pub(crate) fn named_list<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + From<String>,
{
    Ok(Vec::<Named<T>>::deserialize(deserializer)?.into_iter().map(|named| named.0).collect())
}

struct Named<T>(T);

impl<'de, T: Deserialize<'de> + From<String>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de> + From<String>> Visitor<'de> for Either<T> {
            type Value = T;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a name or an object")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<T, E> {
                Ok(name.to_owned().into())
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map))
            }
        }

        deserializer.deserialize_any(Either(PhantomData)).map(Self)
    }
}
