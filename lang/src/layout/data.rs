//! What a key of a starting whiteboard holds.

use std::fmt;

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Value;
use crate::limits::{MAX_TEXT_BYTES, MAX_VALUE_DEPTH};

/// A document's values are plain, so there a list or a table is this character and then its JSON. Unicode keeps it out
/// of interchanged text for such uses.
pub const JSON_MARK: char = '\u{FDD0}';

#[derive(Debug, Clone, PartialEq)]
pub enum Data {
    Plain(Value),
    List(Vec<Data>),
    Table(Vec<(String, Data)>),
}

impl Data {
    /// As a document holds it.
    pub fn to_value(&self) -> Value {
        match self {
            Self::Plain(plain) if !plain.as_text().is_some_and(|text| text.starts_with(JSON_MARK)) => {
                plain.clone()
            }
            _ => format!("{JSON_MARK}{}", serde_json::to_string(self).expect("its keys are text")).into(),
        }
    }

    pub fn of_value(value: &Value) -> Self {
        let json = value.as_text().and_then(|text| text.strip_prefix(JSON_MARK));
        json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_else(|| Self::Plain(value.clone()))
    }

    /// Roughly the bytes that it takes, if each value takes so many beside its text.
    pub fn size(&self, overhead: usize) -> usize {
        overhead
            + match self {
                Self::Plain(value) => value.as_text().map_or(0, str::len),
                Self::List(items) => items.iter().map(|item| item.size(overhead)).sum(),
                Self::Table(entries) => {
                    entries.iter().map(|(key, value)| key.len() + value.size(overhead)).sum()
                }
            }
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Plain(value) => value.serialize(serializer),
            Self::List(items) => serializer.collect_seq(items),
            Self::Table(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (key, value))),
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let data = Reader { levels: MAX_VALUE_DEPTH }.deserialize(deserializer)?;
        if !matches!(data, Self::Plain(_)) && data.to_value().to_string().len() > MAX_TEXT_BYTES {
            return Err(Error::custom(format!(
                "A list or a table here can take {} KiB at most",
                MAX_TEXT_BYTES >> 10
            )));
        }
        Ok(data)
    }
}

#[derive(Clone, Copy)]
struct Reader {
    levels: usize,
}

impl Reader {
    fn inner<E: Error>(self) -> Result<Self, E> {
        let refusal = || E::custom(format!("Lists and tables can be {MAX_VALUE_DEPTH} levels deep at most"));
        Ok(Self { levels: self.levels.checked_sub(1).ok_or_else(refusal)? })
    }
}

impl<'de> DeserializeSeed<'de> for Reader {
    type Value = Data;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Data, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text, a number, true, false, a list or a table")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Data, E> {
        Ok(Data::Plain(text.into()))
    }

    fn visit_bool<E: Error>(self, truth: bool) -> Result<Data, E> {
        Ok(Data::Plain(truth.into()))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Data, E> {
        Ok(Data::Plain(number.into()))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Data, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Data, E> {
        self.visit_f64(number as f64)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Data, A::Error> {
        let (inner, mut items) = (self.inner()?, Vec::new());
        while let Some(item) = list.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Data::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Data, A::Error> {
        let (inner, mut entries) = (self.inner()?, Vec::<(String, Data)>::new());
        while let Some(key) = map.next_key::<String>()? {
            if entries.len() > MAX_TEXT_BYTES / 4 {
                return Err(Error::custom("This table has too many keys"));
            }
            // A page's JavaScript puts whole numbers first, and a game must go through a table alike everywhere.
            let rank =
                |key: &str| key.parse().ok().filter(|it: &u32| it.to_string() == key).unwrap_or(u32::MAX);
            let at = entries.partition_point(|(other, _)| rank(other) <= rank(&key));
            entries.insert(at, (key, map.next_value_seed(inner)?));
        }
        Ok(Data::Table(entries))
    }
}
