//! The lists that a project's dropdowns offer.

use serde::{Deserialize, Serialize};

use crate::registry::{Slot, SlotType};

/// What a project's dropdowns offer.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ProjectData {
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub variables: Vec<Entry>,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub prefabs: Vec<Entry>,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub sounds: Vec<Entry>,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub music: Vec<Entry>,
    /// The named objects that ENTITY slots offer.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub objects: Vec<Entry>,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub scenes: Vec<Entry>,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub assets: Vec<Asset>,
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
        let entries: &[Entry] = match slot.ty {
            SlotType::Variable => &self.variables,
            SlotType::Object => &self.prefabs,
            SlotType::Sfx => &self.sounds,
            SlotType::Music => &self.music,
            SlotType::Entity => &self.objects,
            SlotType::Scene => &self.scenes,
            _ => &[],
        };
        let assets: &[Asset] = if slot.ty == SlotType::Asset { &self.assets } else { &[] };
        let of_kind = assets.iter().filter(|asset| slot.kind.as_ref().is_none_or(|kind| *kind == asset.kind));
        entries
            .iter()
            .map(|entry| (&entry.id, &entry.name))
            .chain(of_kind.map(|asset| (&asset.id, &asset.name)))
    }
}
