//! A scene before its first tick. It takes no runtime, so the editor's module can do without one.

use std::collections::{BTreeMap, BTreeSet};

use prose_lang::layout::{MissingUpload, Scene, UploadEntry};
use prose_lang::workspace::Workspace;
use serde::Serialize;

use crate::actor::Actor;
use crate::run::Playable;
use crate::space::Body;
use crate::{Ending, Frame, Plan, Screen};

/// What the stage shows until someone presses Play.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Still {
    pub picture: Frame,
    pub uploads: Vec<UploadEntry>,
    pub missing_uploads: Vec<MissingUpload>,
    /// For each script that an object or a prefab has, the scenes that start with such an object.
    pub homes: BTreeMap<String, BTreeSet<String>>,
}

impl Still {
    /// `None` until what it needs has arrived. Only a project without scenes needs its scripts.
    pub fn of_workspace(workspace: &mut Workspace, scene: Option<&str>) -> Option<Self> {
        workspace.inputs()?;
        let (data, layout) = workspace.lists()?;
        let plan = match data.scenes.is_empty() {
            true => Playable::of_workspace(workspace)?.plan,
            false => Playable::new(data, layout, Vec::new()).plan,
        };
        Some(Self {
            picture: plan.picture(scene),
            uploads: workspace.uploads().to_vec(),
            missing_uploads: workspace.missing_uploads().cloned().collect(),
            homes: plan.homes(),
        })
    }
}

impl Plan {
    /// That of `scene`, or if there is no such scene, of the first.
    pub fn picture(&self, scene: Option<&str>) -> Frame {
        let id = self.scene_or_first(scene);
        let mut screen = Screen { scene: id.into(), volume: 1.0, ..Screen::default() };
        let scene = self.scene(id).unwrap_or_else(|why| {
            screen.ending = Some(Ending::Stopped { why });
            Scene::default()
        });
        screen.follow(&scene);
        let objects = scene.objects.into_iter().zip(1..).map(|(object, serial)| {
            let mut body = Body::new(serial);
            (Actor::new(object.into(), &mut body), body)
        });
        let (actors, bodies): (Vec<_>, Vec<_>) = objects.unzip();
        Frame::whole(screen, &actors, &bodies)
    }
}
