//! Reads a project folder.

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;

use super::{BlockScript, Files, Host, Manifest, Project, Written};
use crate::layout::{AssetKind, Upload};
use crate::suggest::quoted;
use crate::{Category, FileError, Script, decode, json, script_name};

/// A file of a folder that was refused.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PathError {
    pub path: String,
    pub error: FileError,
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.path, self.error)
    }
}

impl std::error::Error for PathError {}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Manifest,
    Host,
    Category,
    Script,
    Compiled,
    Prose,
    Stuck,
    Prefabs,
    Scene,
    Upload(AssetKind),
}

/// What a path is to a project, and the name in it. Letter case does not matter but for the name.
fn role(path: &str) -> Option<(Role, &str)> {
    let (folder, file) = path.split_once('/').unwrap_or(("", path));
    let (name, extension) = file.rsplit_once('.')?;
    let role = match (folder.to_ascii_lowercase().as_str(), extension.to_ascii_lowercase().as_str()) {
        ("", "json") if name.eq_ignore_ascii_case("project") => Role::Manifest,
        ("", "json") if name.eq_ignore_ascii_case("host") => Role::Host,
        ("blocks", "json") => Role::Category,
        ("scripts", "json") => Role::Script,
        ("scripts", "prose") => Role::Compiled,
        ("text", "prose") => Role::Prose,
        ("text", "stuck") => Role::Stuck,
        ("", "json") if name.eq_ignore_ascii_case("prefabs") => Role::Prefabs,
        ("scenes", "json") => Role::Scene,
        (folder, extension) if Upload::EXTENSIONS.contains(&extension) => {
            Role::Upload(AssetKind::named(folder)?)
        }
        _ => return None,
    };
    Some((role, name))
}

/// Whether a path is one that a project is read from. Hidden files, which editors and macOS leave about, are not.
pub fn is_project_file(path: &str) -> bool {
    role(path).is_some_and(|(_, name)| !name.starts_with('.') || name.starts_with(".."))
}

/// The names that files may have, going by project.json: those of its scripts, scenes and uploads.
pub fn listed_names(manifest: &[u8]) -> Result<Vec<String>, FileError> {
    let Manifest { scripts, scenes, sounds, music, assets, .. } = json::read(&decode(manifest)?)?;
    let ids = [scenes, sounds, music].into_iter().flatten().map(|entry| entry.id);
    Ok(scripts.into_iter().chain(ids).chain(assets.into_iter().map(|asset| asset.id)).collect())
}

pub(super) fn unsafe_paths<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<PathError> {
    let mut seen = HashMap::default();
    let mut check = |path: &'a str| {
        let (role, name) = role(path).ok_or("A hand-written file's name must end in .prose or .stuck.")?;
        script_name::check(name)?;
        match seen.insert((role, script_name::key(name)), path) {
            Some(other) => {
                Err(format!("This and {} would be one file on some disks. Rename one.", quoted(other)))
            }
            None => Ok(()),
        }
    };
    paths.filter_map(|path| Some(refusal(path, check(path).err()?))).collect()
}

fn refusal(path: &str, message: String) -> PathError {
    PathError { path: path.into(), error: FileError::at("", 0, message) }
}

/// As much of a project as could be read.
#[derive(Default)]
pub(super) struct Folder<'a> {
    pub project: Project,
    pub errors: Vec<PathError>,
    /// The files that were read: their paths, roles, names and text.
    pub entries: Vec<(&'a str, Role, &'a str, String)>,
    pub manifest: Manifest,
}

impl<'a> Folder<'a> {
    pub fn read(files: &'a Files, standard: &[&str]) -> Self {
        let paths = || files.keys().map(String::as_str).filter(|path| is_project_file(path));
        let mut folder = Self { errors: unsafe_paths(paths()), ..Self::default() };
        if !paths().any(|path| matches!(role(path), Some((Role::Manifest, _)))) {
            let message = "This is not a project folder, since it has no project.json. The smallest one is {\"format\": 1}.";
            folder.errors.push(refusal("project.json", message.into()));
        }
        for (path, (role, name)) in paths().filter_map(|path| Some((path, role(path)?))) {
            if let Role::Upload(shelf) = role {
                match Upload::read(shelf, files[path].clone()) {
                    Ok(upload) => drop(folder.project.uploads.insert((shelf, name.into()), upload)),
                    Err(message) => folder.errors.push(refusal(path, message)),
                }
                continue;
            }
            // Git on Windows may have turned each line ending into CRLF.
            let text = decode(&files[path]).map(|text| text.replace("\r\n", "\n"));
            match text.and_then(|text| folder.add(role, name, &text).map(|()| text)) {
                Ok(text) => folder.entries.push((path, role, name, text)),
                Err(error) => folder.errors.push(PathError { path: path.into(), error }),
            }
        }
        folder.arrange(standard);
        folder.project.layout.fill_uids(&folder.project.data);
        folder
    }

    fn add(&mut self, role: Role, name: &str, text: &str) -> Result<(), FileError> {
        let project = &mut self.project;
        match role {
            Role::Manifest => self.manifest = json::read(text)?,
            Role::Host => project.host = Some(Written { text: text.into(), value: Host::parse(text)? }),
            Role::Category => {
                let category = Category::parse(text)?;
                if project.categories.iter().any(|other| other.value.id.eq_ignore_ascii_case(&category.id)) {
                    let message =
                        format!("Another file already defines the category {}.", quoted(&category.id));
                    return Err(json::error_at(text, &["category", "id"], message));
                }
                project.categories.push(Written { text: text.into(), value: Arc::new(category) });
            }
            Role::Script => project.scripts.push(BlockScript {
                name: name.into(),
                script: Script::parse(text)?,
                prose: None,
            }),
            Role::Prefabs => project.layout.prefabs = json::read(text)?,
            Role::Scene => drop(project.layout.scenes.insert(name.into(), json::read(text)?)),
            Role::Compiled | Role::Upload(_) => {}
            Role::Prose => drop(project.texts.insert(format!("{name}.prose"), text.into())),
            Role::Stuck => drop(project.texts.insert(format!("{name}.stuck"), text.into())),
        }
        Ok(())
    }

    /// Follows the orders in project.json. What it does not list comes last, by name.
    fn arrange(&mut self, standard: &[&str]) {
        let (manifest, project) = (&mut self.manifest, &mut self.project);
        (project.name, project.data) = (manifest.name.take(), manifest.take_data());

        let categories = manifest.categories.take().unwrap_or_else(|| {
            let mut ids = Vec::new();
            for (text, category) in
                standard.iter().filter_map(|text| Some((*text, Category::parse(text).ok()?)))
            {
                ids.push(category.id.clone());
                if project.categories.iter().all(|own| !own.value.id.eq_ignore_ascii_case(&category.id)) {
                    project.categories.push(Written { text: text.into(), value: Arc::new(category) });
                }
            }
            ids
        });
        sort_as_listed(&mut project.categories, &categories, |category| &category.value.id);
        sort_as_listed(&mut project.scripts, &manifest.scripts, |script| &script.name);

        let compiled = self.entries.iter().filter(|entry| entry.1 == Role::Compiled);
        let compiled: HashMap<_, _> =
            compiled.map(|(_, _, name, text)| (script_name::key(name), text)).collect();
        for script in &mut project.scripts {
            script.prose = compiled.get(&script_name::key(&script.name)).copied().cloned();
        }
    }
}

fn sort_as_listed<T>(items: &mut [T], order: &[String], name: impl Fn(&T) -> &String) {
    let ranks: HashMap<_, _> = order.iter().map(|name| script_name::key(name)).zip(0..).collect();
    items.sort_by_cached_key(|item| ranks.get(&script_name::key(name(item))).copied().unwrap_or(usize::MAX));
}
