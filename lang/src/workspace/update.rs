//! What a workspace is told about its project.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::layout::{MissingUpload, UploadEntry};
use crate::{Compiled, Entry, Flat, Value};

/// The key of the project's own document. A block script's key is its id, and a hand-written file's is its name.
pub const DOCUMENT_KEY: &str = "project";

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = WorkspaceUpdate))]
#[serde(rename_all = "snake_case")]
pub enum Update {
    Outline(Outline),
    Contents(Vec<Content>),
    Writes(Writes),
}

/// All of a project but its documents and hand-written text. What has not changed is left out.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ProjectOutline))]
pub struct Outline {
    pub listing: Option<Listing>,
    pub definitions: Option<Definitions>,
    pub missing_uploads: Vec<MissingUpload>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ProjectListing))]
pub struct Listing {
    /// The keys and names of the block scripts and hand-written files, in the order in which they run.
    pub sources: Vec<Entry>,
    pub deleted_scripts: Vec<Entry>,
    pub uploads: Vec<UploadEntry>,
}

/// The text of the files that scripts are compiled against.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ProjectDefinitions))]
pub struct Definitions {
    pub categories: Vec<String>,
    pub host: Option<String>,
}

/// A document or a hand-written file, as the server has it.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ProjectContent))]
pub struct Content {
    pub key: String,
    /// A document's maps, or a file's text. Without one, the workspace keeps what it has.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
    pub body: Option<Body>,
    /// Only of a script that has errors.
    pub last_good: Option<Compiled>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    Maps(Flat),
    Text(String),
}

/// What was written to a document's maps. `null` removes a key.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = DocumentWrites))]
pub struct Writes {
    pub key: String,
    /// They are all that the document holds.
    pub is_whole: bool,
    pub kinds: BTreeMap<String, Option<String>>,
    pub places: BTreeMap<String, Option<String>>,
    pub values: BTreeMap<String, Option<Value>>,
}

impl Writes {
    pub(super) fn apply(self, flat: &mut Flat) {
        write(&mut flat.kinds, self.kinds);
        write(&mut flat.places, self.places);
        write(&mut flat.values, self.values);
    }
}

fn write<T>(map: &mut HashMap<String, T>, writes: BTreeMap<String, Option<T>>) {
    for (key, value) in writes {
        match value {
            Some(value) => map.insert(key, value),
            None => map.remove(&key),
        };
    }
}
