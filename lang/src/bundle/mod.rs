//! What a game gets: all of a project's scripts, compiled, with its prefabs and scenes, as one JSON file.

mod envelope;
mod layout;
mod needs;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use envelope::{Envelope, Part};
pub use needs::{Needs, SHARED_FUNCTIONS};

use crate::layout::Layout;
use crate::{Compiled, FileError, Flat, Mapping, Project, ProjectData, Script, Source, syntax};

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Bundle {
    /// 2 if its scripts have lists or shared functions, and else 1.
    #[serde(deserialize_with = "known_format")]
    format: u32,
    /// What all the scripts together ask of the game.
    pub needs: Needs,
    /// The names of all `scripts`, in the order in which they run: block scripts, and then hand-written ones.
    pub order: Vec<String>,
    pub data: ProjectData,
    /// Each prefab and scene of `data`, whose objects name scripts as `order` does. A bundle of 0.1.0 has none.
    #[serde(default, deserialize_with = "layout::read")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub layout: Option<Layout>,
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

impl BundledScript {
    /// `None` if the script has errors.
    pub fn new(compiled: &Compiled) -> Option<Self> {
        let tree = (!compiled.has_errors()).then(|| syntax::parse(&compiled.prose).tree)?;
        Some(Self {
            prose: compiled.prose.clone(),
            check: tree.is_check(),
            needs: Needs::of(&tree),
            source_map: compiled.source_map.clone(),
        })
    }
}

impl Bundle {
    /// A project's bundle, or `None` if any of its scripts has errors. Equal projects give equal bytes.
    pub fn write(project: &Project) -> Option<String> {
        let registry = project.registry();
        let host = project.host.as_ref().map(|host| &host.value);
        let part = |source: Source| Part::new(&source.compile_in(&registry, &project.data, host).0);
        let blocks = project.scripts.iter().map(|it| part(Source::Blocks(&as_stored(&it.script))));
        let written = project.texts.iter().map(|(file, text)| part(Source::of_file(file, text)?));
        let parts: Vec<_> = blocks.chain(written).collect::<Option<_>>()?;
        let scripts: Vec<_> = project.scripts.iter().map(|script| script.name.as_str()).collect();
        let texts: Vec<_> = project.texts.keys().map(String::as_str).collect();
        let (layout, needs) = (project.layout.clone(), parts.iter().map(|part| &part.needs));
        Some(Envelope::new(&project.data, Some(layout), &scripts, &texts, needs).fill(&parts))
    }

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

fn known_format<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match f64::deserialize(deserializer)? {
        format @ (1.0 | 2.0) => Ok(format as u32),
        format => Err(serde::de::Error::custom(format!(
            "This version of Prose reads formats 1 and 2, not format {format}"
        ))),
    }
}

/// The script as a server would hold it, with a uid on every node.
fn as_stored(script: &Script) -> Script {
    let mut flat = Flat::default();
    flat.apply(Flat::first_edits(script));
    flat.read()
}
