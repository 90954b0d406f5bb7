//! The lists that a project's dropdowns offer, and the file that holds them.

use serde::{Deserialize, Serialize};

use super::List;
use crate::json::Format;
use crate::registry::{Slot, SlotType};

/// Serde cannot both flatten a struct and point at a misspelt field, so each list is a field of both types.
macro_rules! lists {
    ($($(#[$doc:meta])* $list:ident: $entry:ident,)*) => {
        /// What a project's dropdowns offer.
        #[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        #[serde(deny_unknown_fields)]
        pub struct ProjectData {
            $(
                $(#[$doc])*
                #[serde(default)]
                #[cfg_attr(feature = "openapi", schema(required))]
                pub $list: Vec<$entry>,
            )*
        }

        /// project.json.
        #[derive(Default, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(super) struct Manifest {
            pub format: Format,
            #[serde(skip_serializing_if = "Option::is_none")]
            pub name: Option<String>,
            pub scripts: Vec<String>,
            pub categories: Option<Vec<String>>,
            $(pub $list: Vec<$entry>,)*
        }

        impl From<ProjectData> for Manifest {
            fn from(data: ProjectData) -> Self {
                Self { $($list: data.$list,)* ..Self::default() }
            }
        }

        impl Manifest {
            pub fn take_data(&mut self) -> ProjectData {
                ProjectData { $($list: std::mem::take(&mut self.$list),)* }
            }
        }
    };
}

lists! {
    variables: Entry,
    prefabs: Entry,
    sounds: Entry,
    music: Entry,
    /// The named objects that ENTITY slots offer.
    objects: Entry,
    scenes: Entry,
    assets: Asset,
}

/// A dropdown entry. Scripts and games use its `id`; people see, and may change, its `name`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub id: String,
    pub name: String,
}

/// An entry of a kind that is the game's own, such as an animation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Asset {
    pub id: String,
    pub name: String,
    pub kind: String,
}

impl ProjectData {
    pub(crate) fn ids<'a>(&'a self, slot: &'a Slot) -> impl Iterator<Item = &'a str> {
        self.entries(slot).map(|(id, _)| id.as_str())
    }

    /// The ids that a slot offers, with their names.
    pub fn entries<'a>(&'a self, slot: &'a Slot) -> impl Iterator<Item = (&'a String, &'a String)> {
        let entries = List::of_slot(slot.ty).map_or(&[][..], |list| self.plain(list));
        let assets: &[Asset] = if slot.ty == SlotType::Asset { &self.assets } else { &[] };
        let of_kind = assets.iter().filter(|asset| slot.kind.as_ref().is_none_or(|kind| *kind == asset.kind));
        entries
            .iter()
            .map(|entry| (&entry.id, &entry.name))
            .chain(of_kind.map(|asset| (&asset.id, &asset.name)))
    }
}
