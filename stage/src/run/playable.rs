//! What a run is made from.

use std::sync::Arc;

use prose_lang::Bundle;
use prose_lang::bundle::BundledScript;
use prose_lang::layout::AssetKind;
use prose_lang::syntax::without_comments;
use serde::{Deserialize, Serialize};

use crate::{Plan, Program};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Playable {
    /// Only the stage reads it, and it may change with any version.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub plan: Arc<Plan>,
    pub broken: Vec<BrokenScript>,
    pub uploads: Vec<UploadEntry>,
    pub missing_uploads: Vec<MissingUpload>,
}

impl Playable {
    /// A game that is fit to leave the studio: it has no comments, source maps or checks. `None` for a bundle of
    /// 0.1.0, which has no scenes.
    pub fn of_bundle(bundle: Bundle, uploads: Vec<UploadEntry>) -> Option<Self> {
        let Bundle { order, data, layout, mut scripts, .. } = bundle;
        let layout = layout?;
        let programs = order.into_iter().filter_map(|name| {
            let script = scripts.remove(&name)?;
            let prose = without_comments(&script.prose);
            Program::bundled(name.clone(), name, BundledScript { prose, source_map: Vec::new(), ..script })
        });
        let plan = Arc::new(Plan { data, layout, programs: programs.collect() });
        Some(Self { plan, uploads, ..Self::default() })
    }
}

/// A script that has errors now.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BrokenScript {
    pub key: String,
    pub name: String,
    /// Whether it runs its last good version. One that has never compiled does nothing.
    pub runs: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct UploadEntry {
    pub shelf: AssetKind,
    /// That of its entry in the project's list.
    pub id: String,
    /// Changes with its content.
    pub tag: String,
}

/// A file that was deleted, while its entry is still in the project's list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MissingUpload {
    pub shelf: AssetKind,
    pub id: String,
}
