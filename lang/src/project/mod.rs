//! A project as a whole, and the folder that it is kept in.

mod check;
mod data;
mod folder;
mod host;
mod lists;
mod references;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use check::{Checked, check_file, check_folder};
use data::Manifest;
pub use data::{Asset, Entry, ProjectData};
pub use folder::{PathError, is_project_file, listed_names};
pub use host::{Host, Offer};
pub use lists::{List, ListEntry, is_entry_name};
pub use references::Target;

use crate::layout::{AssetKind, Layout, Scene, SceneObject, Upload};
use crate::{Category, Registry, Script, json};

/// A folder's files, by their paths within it, with `/` between the parts.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Debug, Clone, Default)]
pub struct Project {
    pub name: Option<String>,
    pub data: ProjectData,
    /// In the order of the sidebar.
    pub categories: Vec<Written<Arc<Category>>>,
    /// In the order in which they run.
    pub scripts: Vec<BlockScript>,
    /// Hand-written sources, by file name, such as `level.stuck`.
    pub texts: BTreeMap<String, String>,
    pub host: Option<Written<Host>>,
    pub layout: Layout,
    /// By their list, and their id in it.
    pub uploads: BTreeMap<(AssetKind, String), Upload>,
}

/// A file that people write, with its text, so that their comments and layout are kept.
#[derive(Debug, Clone)]
pub struct Written<T> {
    pub text: String,
    pub value: T,
}

#[derive(Debug, Clone, PartialEq)]
pub struct BlockScript {
    pub name: String,
    pub script: Script,
    /// Its `.prose` file, if it has one.
    pub prose: Option<String>,
}

impl Project {
    pub fn registry(&self) -> Registry {
        Registry::new(self.categories.iter().map(|category| category.value.clone()).collect())
    }

    /// A copy whose block scripts have only their names, for work that does not need their trees.
    pub fn with_empty_scripts(&self) -> Self {
        let empty =
            |it: &BlockScript| BlockScript { name: it.name.clone(), script: Script::default(), prose: None };
        Self {
            name: self.name.clone(),
            data: self.data.clone(),
            categories: self.categories.clone(),
            scripts: self.scripts.iter().map(empty).collect(),
            texts: self.texts.clone(),
            host: self.host.clone(),
            layout: self.layout.clone(),
            uploads: self.uploads.clone(),
        }
    }

    /// The project's folder. Equal projects give equal bytes.
    ///
    /// It is refused if a name could leave the folder or collide with another.
    pub fn to_files(&self) -> Result<Files, Vec<PathError>> {
        let manifest = Manifest {
            name: self.name.clone(),
            scripts: self.scripts.iter().map(|script| script.name.clone()).collect(),
            categories: Some(self.categories.iter().map(|category| category.value.id.clone()).collect()),
            ..self.data.clone().into()
        };
        let mut files = vec![("project.json".to_owned(), json::write(&manifest))];
        files.extend(self.host.iter().map(|host| ("host.json".into(), host.text.clone())));
        files.extend(
            self.categories.iter().map(|it| (format!("blocks/{}.json", it.value.id), it.text.clone())),
        );
        for BlockScript { name, script, prose } in &self.scripts {
            files.push((format!("scripts/{name}.json"), script.to_json()));
            files.extend(prose.iter().map(|prose| (format!("scripts/{name}.prose"), prose.clone())));
        }
        files.extend(self.texts.iter().map(|(name, text)| (format!("text/{name}"), text.clone())));
        let mut prefabs = self.layout.prefabs.clone();
        prefabs.retain(|_, prefab| *prefab != SceneObject::default());
        if !prefabs.is_empty() {
            files.push(("prefabs.json".into(), json::write(&prefabs)));
        }
        let scenes = self.layout.scenes.iter().filter(|(_, scene)| **scene != Scene::default());
        files.extend(scenes.map(|(id, scene)| (format!("scenes/{id}.json"), json::write(scene))));
        let uploads =
            self.uploads.iter().map(|((shelf, id), upload)| (upload.path(*shelf, id), upload.bytes.clone()));
        let files: Vec<_> =
            files.into_iter().map(|(path, text)| (path, text.into())).chain(uploads).collect();
        let errors = folder::unsafe_paths(files.iter().map(|(path, _)| path.as_str()));
        if errors.is_empty() { Ok(files.into_iter().collect()) } else { Err(errors) }
    }

    /// Reads a folder, or gives every file in it that cannot be read. Files that are not a project's are ignored.
    ///
    /// `standard` is the text of each standard category. A folder whose project.json does not list its `categories`
    /// has those, with its own added to them or in their place.
    pub fn from_files(files: &Files, standard: &[&str]) -> Result<Self, Vec<PathError>> {
        let folder = folder::Folder::read(files, standard);
        if folder.errors.is_empty() { Ok(folder.project) } else { Err(folder.errors) }
    }
}
