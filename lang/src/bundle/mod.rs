//! What a game gets: all of a project's scripts, compiled, as one JSON file.

mod frame;
mod needs;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use frame::{Frame, Part};
pub use needs::Needs;

use crate::json::Format;
use crate::{FileError, Mapping, ProjectData};

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Bundle {
    #[cfg_attr(feature = "openapi", schema(value_type = u32))]
    format: Format,
    /// What all the scripts together ask of the game.
    pub needs: Needs,
    /// The names of all `scripts`, in the order in which they run: block scripts, and then hand-written ones.
    pub order: Vec<String>,
    pub data: ProjectData,
    pub scripts: BTreeMap<String, BundledScript>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BundledScript {
    pub prose: String,
    /// A check runs once, when the game asks for it. Other scripts run on objects.
    pub check: bool,
    pub needs: Needs,
    /// Empty for a hand-written script.
    pub source_map: Vec<Mapping>,
}

impl Bundle {
    /// Members that this version does not know are ignored, and a newer `format` is refused.
    pub fn parse(bytes: &[u8]) -> Result<Self, FileError> {
        let bundle: Self = serde_json::from_slice(bytes).map_err(|error| {
            let (line, column) = (error.line(), error.column());
            let said = error.to_string().replace(&format!(" at line {line} column {column}"), "");
            FileError { line, column, message: format!("This bundle cannot be read: {said}."), hint: None }
        })?;
        let mut listed: Vec<_> = bundle.order.iter().collect();
        listed.sort();
        match listed.into_iter().eq(bundle.scripts.keys()) {
            true => Ok(bundle),
            false => Err(FileError::at("", 0, "This bundle's order does not name each of its scripts once.")),
        }
    }

    /// Each script with its name, in the order in which they run.
    pub fn in_order(&self) -> impl Iterator<Item = (&str, &BundledScript)> {
        self.order.iter().filter_map(|name| Some((name.as_str(), self.scripts.get(name)?)))
    }
}
