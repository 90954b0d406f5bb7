//! Reads one registry file.

use std::fmt;

use foldhash::HashMap;
use jsonc_parser::common::Ranged;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::BlockDefinition;
use super::read::{BlockFile, Fault};
use crate::json::{self, Whole};
use crate::limits::MAX_ID_LENGTH;
use crate::script::is_plain;
use crate::suggest::quoted;
use crate::{FileError, script_name};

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
    #[serde(deserialize_with = "channels")]
    pub text: [u8; 3],
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<u32>, min_items = 3, max_items = 3))]
    #[serde(deserialize_with = "channels")]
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

impl Category {
    pub fn parse(text: &str) -> Result<Self, FileError> {
        let CategoryFile { category: Header { id, name, description, color }, blocks } = json::read(text)?;
        check_id(&id)
            .and_then(|()| script_name::check(&id))
            .map_err(|message| json::error_at(text, &["category", "id"], message))?;
        let color = color.unwrap_or(Color { text: [255, 255, 255], bg: [71, 85, 105] });
        let mut category =
            Self { id, name, description, color, blocks: Vec::new(), by_id: HashMap::default() };
        for (id, file) in blocks {
            let refuse =
                |path: &[&str], message| json::error_at(text, &[&["blocks", &id], path].concat(), message);
            check_id(&id).map_err(|message| refuse(&[], message))?;
            let block = file.finish(id.clone()).map_err(|Fault { path, why }| {
                refuse(&path.iter().map(String::as_str).collect::<Vec<_>>(), why)
            })?;
            category.by_id.insert(id, category.blocks.len());
            category.blocks.push(block);
        }
        Ok(category)
    }

    /// Reads the file that a project keeps as its category `id`.
    pub fn parse_as(id: &str, text: &str) -> Result<Self, FileError> {
        let category = Self::parse(text)?;
        if category.id != id {
            let message = format!("The category's id is {}, not {}.", quoted(&category.id), quoted(id));
            return Err(json::error_at(text, &["category", "id"], message));
        }
        Ok(category)
    }

    /// The text of a registry file that `parse` accepts, with only the blocks whose ids `keep` accepts.
    pub fn reduce(text: &str, keep: impl Fn(&str) -> bool) -> String {
        let root = json::outline(text);
        let Some(blocks) = root.as_ref().and_then(|root| root.as_object()?.get_object("blocks")) else {
            return text.into();
        };
        let kept = blocks.properties.iter().filter(|block| keep(block.name.as_str()));
        let kept: Vec<&str> = kept.map(|block| block.text(text)).collect();
        format!("{}{{\n    {}\n  }}{}", &text[..blocks.start()], kept.join(",\n    "), &text[blocks.end()..])
    }

    pub fn block(&self, id: &str) -> Option<&BlockDefinition> {
        Some(&self.blocks[*self.by_id.get(id)?])
    }
}

fn check_id(id: &str) -> Result<(), String> {
    if is_plain(id) && id.len() <= MAX_ID_LENGTH {
        return Ok(());
    }
    Err(format!("{} cannot be an id. An id is 1 to {MAX_ID_LENGTH} letters, digits, _ or -.", quoted(id)))
}

fn channels<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[u8; 3], D::Error> {
    match Vec::<Whole<255>>::deserialize(deserializer)?[..] {
        [Whole(red), Whole(green), Whole(blue)] => Ok([red, green, blue].map(|channel| channel as u8)),
        _ => Err(Error::custom("A colour is three numbers: red, green and blue")),
    }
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
