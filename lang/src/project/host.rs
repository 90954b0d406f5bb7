//! host.json: what a game's engine offers to scripts.

use serde::{Deserialize, Serialize};

use crate::builtin::{builtin, library};
use crate::json::{self, Format};
use crate::registry::{BlockDefinition, slot_in};
use crate::{FileError, Registry, SlotType};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Host {
    format: Format,
    #[serde(deserialize_with = "json::named_list")]
    pub functions: Vec<Offer>,
    #[serde(deserialize_with = "json::named_list")]
    pub events: Vec<Offer>,
    /// Dotted names, such as `Pawns.Red`. Without the list, any may be used.
    pub constants: Option<Vec<String>>,
    /// The messages that the game sends.
    pub messages: Vec<String>,
    /// The messages that the game listens for.
    pub hears: Vec<String>,
    /// The whiteboard keys that the game writes.
    pub keys: Vec<String>,
}

/// A function or an event of the game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Offer {
    pub name: String,
    /// Their names. Without the list, any number of values may be given.
    pub parameters: Option<Vec<String>>,
    #[serde(default)]
    pub returns: SlotType,
    #[serde(default)]
    pub description: String,
}

impl From<String> for Offer {
    fn from(name: String) -> Self {
        Self { name, parameters: None, returns: SlotType::Any, description: String::new() }
    }
}

impl Host {
    pub fn parse(text: &str) -> Result<Self, FileError> {
        json::read(text)
    }

    /// The blocks, as `category.id`, that call something the game lacks. The sidebar leaves them out.
    pub fn unsupported(&self, registry: &Registry) -> Vec<String> {
        let lacking = registry.blocks().filter(|(_, block)| !self.supports(block));
        lacking.map(|(category, block)| format!("{}.{}", category.id, block.id)).collect()
    }

    fn supports(&self, block: &BlockDefinition) -> bool {
        let is_offered = |name| self.functions.iter().chain(&self.events).any(|offer| offer.name == name);
        let mut supported = true;
        for statement in &block.template {
            statement.walk_expressions(&mut |expr| {
                let is_prose = |name| builtin(name).or(library(name)).is_some() || slot_in(name).is_some();
                supported &= expr.as_call().is_none_or(|(name, _)| is_prose(name) || is_offered(name));
            });
        }
        supported
    }
}
