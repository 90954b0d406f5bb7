//! Where a block may stand. The editor has the same test in TypeScript, and tests/vectors/placement.json holds
//! the two together.

use serde::{Deserialize, Serialize};

use super::{BlockDefinition, SlotType};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct PlacementRestrictions {
    /// The only row in which it may stand as an outer block.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub section: Option<Section>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Depth>,
}

/// WHEN or THEN.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Section {
    Condition,
    Action,
}

/// In a row, or in a slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Depth {
    Outer,
    Inner,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Row(Section),
    Slot(SlotType),
}

/// Why a block may not stand somewhere.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Misfit {
    OnlyIn(Section),
    OnlyInSlots,
    OnlyInRows,
    WrongType(SlotType),
}

impl BlockDefinition {
    pub fn fits(&self, target: Target) -> Result<(), Misfit> {
        let PlacementRestrictions { section, position } = self.placement_restrictions;
        match target {
            Target::Row(_) if position == Some(Depth::Inner) => Err(Misfit::OnlyInSlots),
            Target::Row(Section::Action) if self.event => Err(Misfit::OnlyIn(Section::Condition)),
            Target::Row(row) => {
                section.filter(|only| *only != row).map_or(Ok(()), |only| Err(Misfit::OnlyIn(only)))
            }
            Target::Slot(_) if self.event || !self.argument || position == Some(Depth::Outer) => {
                Err(Misfit::OnlyInRows)
            }
            Target::Slot(ty) if ty.takes(self.returns) => Ok(()),
            Target::Slot(ty) => Err(Misfit::WrongType(ty)),
        }
    }
}

impl SlotType {
    /// Where a block stands when it is in a slot of this type.
    pub fn target(self) -> Target {
        match self {
            Self::Actions => Target::Row(Section::Action),
            Self::Values => Target::Slot(Self::Any),
            ty => Target::Slot(ty),
        }
    }

    /// Whether a slot of this type takes one block that returns `value`.
    pub fn takes(self, value: Self) -> bool {
        !matches!(self, Self::Code | Self::Name | Self::Actions | Self::Values)
            && (matches!(self, Self::Any | Self::String) || value == Self::Any || value == self)
    }
}
