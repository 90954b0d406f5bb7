//! A project's lists handled alike: their names, their entries, and the rules for an entry's id.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Asset, Entry, ProjectData};
use crate::builtin::OBJECTS;
use crate::layout::BUILT_IN_LOOKS;
use crate::limits::{MAX_ENTRY_CHARS, MAX_NAME_LENGTH};
use crate::{SlotType, script_name};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum List {
    Variables,
    Prefabs,
    Sounds,
    Music,
    Objects,
    Scenes,
    Assets,
}

/// An entry of any list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ListEntry {
    pub id: String,
    pub name: String,
    /// Only in `assets`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
}

/// Whether people can be shown this as a name.
pub fn is_entry_name(name: &str) -> bool {
    (1..=MAX_ENTRY_CHARS).contains(&name.chars().count())
        && name.trim() == name
        && !name.chars().any(char::is_control)
}

impl List {
    pub const ALL: [Self; 7] = [
        Self::Variables,
        Self::Prefabs,
        Self::Sounds,
        Self::Music,
        Self::Objects,
        Self::Scenes,
        Self::Assets,
    ];

    pub fn as_str(self) -> &'static str {
        ["variables", "prefabs", "sounds", "music", "objects", "scenes", "assets"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|list| list.as_str() == name)
    }

    /// The list that fills a slot's dropdown.
    pub fn of_slot(ty: SlotType) -> Option<Self> {
        Some(match ty {
            SlotType::Variable => Self::Variables,
            SlotType::Object => Self::Prefabs,
            SlotType::Sfx => Self::Sounds,
            SlotType::Music => Self::Music,
            SlotType::Entity => Self::Objects,
            SlotType::Scene => Self::Scenes,
            SlotType::Asset => Self::Assets,
            _ => return None,
        })
    }

    pub fn check_id(self, id: &str) -> Result<(), String> {
        // An ENTITY slot reads the names of the language's own objects as those.
        if !is_entry_name(id) || OBJECTS.contains(&id) {
            return Err(format!("“{id}” cannot be an id."));
        }
        match self {
            Self::Scenes => script_name::check(id).map_err(|why| format!("“{id}” cannot be an id. {why}")),
            _ => Ok(()),
        }
    }

    /// The same for two ids that the list cannot both have. A scene's id is the name of its file.
    pub fn id_key(self, id: &str) -> String {
        if self == Self::Scenes { script_name::key(id) } else { id.to_owned() }
    }

    /// Whether a deleted entry leaves something behind that a new one with its id would inherit.
    pub fn keeps_deleted_ids(self) -> bool {
        matches!(self, Self::Scenes | Self::Prefabs | Self::Objects)
    }

    /// Readable, because games and the Prose text use it: "High score" becomes `high_score`.
    pub fn fresh_id<'a>(
        self,
        name: &str,
        kind: Option<&str>,
        taken: impl Iterator<Item = &'a str>,
    ) -> String {
        let name = name.to_lowercase();
        let words: Vec<&str> =
            name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem: String = words.join("_").chars().take(MAX_NAME_LENGTH - "_99999".len()).collect();
        // A few letters fold to signs that no file's name may start with, and then no number would help.
        let is_usable = !stem.is_empty() && script_name::check(&format!("{stem}_2")).is_ok();
        let stem = if is_usable { stem } else { "entry".into() };

        let taken: HashSet<_> = taken.map(script_name::key).collect();
        let may_name_a_file = matches!(self, Self::Scenes | Self::Assets | Self::Sounds | Self::Music);
        let is_free = |id: &String| {
            let is_built_in = OBJECTS.contains(&id.as_str())
                || kind == Some("image") && BUILT_IN_LOOKS.contains(&id.as_str());
            !is_built_in
                && !taken.contains(&script_name::key(id))
                && (!may_name_a_file || script_name::check(id).is_ok())
        };
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        std::iter::once(stem.clone()).chain(numbered).find(is_free).expect("the numbers never run out")
    }
}

impl ProjectData {
    /// Every list but `assets`.
    pub(super) fn plain(&self, list: List) -> &[Entry] {
        match list {
            List::Variables => &self.variables,
            List::Prefabs => &self.prefabs,
            List::Sounds => &self.sounds,
            List::Music => &self.music,
            List::Objects => &self.objects,
            List::Scenes => &self.scenes,
            List::Assets => &[],
        }
    }

    pub fn list(&self, list: List) -> Vec<ListEntry> {
        let entry = |id: &String, name: &String, kind| ListEntry { id: id.clone(), name: name.clone(), kind };
        match list {
            List::Assets => {
                self.assets.iter().map(|it| entry(&it.id, &it.name, Some(it.kind.clone()))).collect()
            }
            _ => self.plain(list).iter().map(|it| entry(&it.id, &it.name, None)).collect(),
        }
    }

    pub fn set_list(&mut self, list: List, entries: Vec<ListEntry>) {
        let plain = match list {
            List::Variables => &mut self.variables,
            List::Prefabs => &mut self.prefabs,
            List::Sounds => &mut self.sounds,
            List::Music => &mut self.music,
            List::Objects => &mut self.objects,
            List::Scenes => &mut self.scenes,
            List::Assets => {
                let asset = |ListEntry { id, name, kind }| Asset { id, name, kind: kind.unwrap_or_default() };
                return self.assets = entries.into_iter().map(asset).collect();
            }
        };
        *plain = entries.into_iter().map(|ListEntry { id, name, .. }| Entry { id, name }).collect();
    }

    /// What people call the entry, if the list has it.
    pub fn name_of(&self, list: List, id: &str) -> Option<&str> {
        match list {
            List::Assets => self.assets.iter().find(|it| it.id == id).map(|it| &*it.name),
            _ => self.plain(list).iter().find(|it| it.id == id).map(|it| &*it.name),
        }
    }
}
