//! What a run is made from.

use std::sync::Arc;

use prose_lang::bundle::BundledScript;
use prose_lang::layout::Layout;
pub use prose_lang::layout::{MissingUpload, UploadEntry};
use prose_lang::syntax::without_comments;
use prose_lang::workspace::{Runnable, Workspace};
use prose_lang::{Bundle, ProjectData};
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

    /// It has no uploads.
    pub fn new(data: &ProjectData, layout: &Layout, scripts: Vec<Runnable>) -> Self {
        let (mut programs, mut broken) = (Vec::new(), Vec::new());
        for Runnable { key, name, is_broken, last_good } in scripts {
            if is_broken {
                broken.push(BrokenScript { key: key.clone(), name: name.clone(), runs: last_good.is_some() });
            }
            programs.extend(last_good.and_then(|script| Program::bundled(key, name, script)));
        }
        let plan = Arc::new(Plan { data: data.clone(), layout: layout.clone(), programs });
        Self { plan, broken, ..Self::default() }
    }

    /// `None` until all of the project has arrived.
    pub fn of_workspace(workspace: &mut Workspace) -> Option<Self> {
        let scripts = workspace.runnables()?;
        let (data, layout) = workspace.lists()?;
        Some(Self {
            uploads: workspace.uploads().to_vec(),
            missing_uploads: workspace.missing_uploads().cloned().collect(),
            ..Self::new(data, layout, scripts)
        })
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
