//! Finds what a folder's scenes and prefabs name that the project does not have.

use super::{AssetKind, BUILT_IN_LOOKS, SceneObject};
use crate::suggest::{did_you_mean, quoted};
use crate::{Diagnostic, Entry, List, Project, Target, json, script_name};

pub(crate) struct Checker<'a> {
    project: &'a Project,
    scripts: Vec<&'a str>,
}

/// The path to a value in a file, and what is wrong with it.
type Mistake = (Vec<String>, String, Option<String>);

impl<'a> Checker<'a> {
    pub fn of(project: &'a Project) -> Self {
        let scripts = project.scripts.iter().map(|script| &script.name).chain(project.texts.keys());
        Self { project, scripts: scripts.map(String::as_str).collect() }
    }

    pub fn check_prefabs(&self, text: &str) -> Vec<Diagnostic> {
        let mistakes = self.project.layout.prefabs.iter().flat_map(|(id, prefab)| {
            unlisted(&[id], id, "prefabs", &self.project.data.prefabs)
                .into_iter()
                .chain(self.object(&[id], prefab))
        });
        place(mistakes, text)
    }

    pub fn check_scene(&self, id: &str, text: &str) -> Vec<Diagnostic> {
        let objects =
            self.project.layout.scenes.get(id).into_iter().flat_map(|scene| &scene.objects).enumerate();
        let mistakes = objects.flat_map(|(at, object)| self.object(&["objects", &at.to_string()], object));
        place(unlisted(&[], id, "scenes", &self.project.data.scenes).into_iter().chain(mistakes), text)
    }

    fn object(&self, path: &[&str], object: &SceneObject) -> Vec<Mistake> {
        let Project { data, uploads, .. } = self.project;
        let mistakes = object.references().filter_map(|(field, target)| {
            let path = [path, &[field]].concat();
            match target {
                Target::Entry(List::Objects, id) => unlisted(&path, id, "objects", &data.objects),
                Target::Entry(List::Prefabs, id) => unlisted(&path, id, "prefabs", &data.prefabs),
                Target::Entry(_, id)
                    if target.is_built_in() || uploads.contains_key(&(AssetKind::Images, id.into())) =>
                {
                    None
                }
                Target::Entry(_, id) => {
                    let message = format!("{} is neither a built-in look nor a file in images/.", quoted(id));
                    Some((owned(&path), message, did_you_mean(id, BUILT_IN_LOOKS)))
                }
                Target::Script(name) if self.has_script(name) => None,
                Target::Script(name) => {
                    let message = format!("The project has no script called {}.", quoted(name));
                    Some((owned(&path), message, did_you_mean(name, self.scripts.iter().copied())))
                }
            }
        });
        mistakes.collect()
    }

    fn has_script(&self, name: &str) -> bool {
        self.scripts.contains(&name)
            || self.scripts.iter().any(|known| script_name::key(known) == script_name::key(name))
    }
}

fn unlisted(path: &[&str], id: &str, list: &str, entries: &[Entry]) -> Option<Mistake> {
    let ids = || entries.iter().map(|entry| entry.id.as_str());
    let message = || format!("{} is not among the {list} in project.json.", quoted(id));
    ids().all(|known| known != id).then(|| (owned(path), message(), did_you_mean(id, ids())))
}

fn owned(path: &[&str]) -> Vec<String> {
    path.iter().map(|&step| step.to_owned()).collect()
}

/// They are hints, since the game plays without what is missing. Placing each one reads the file again.
fn place(mistakes: impl Iterator<Item = Mistake>, text: &str) -> Vec<Diagnostic> {
    let placed = mistakes.take(20).map(|(path, message, hint)| {
        let path: Vec<&str> = path.iter().map(String::as_str).collect();
        let span = json::error_at(text, &path, "").to_diagnostic(text).span;
        Diagnostic { span, ..Diagnostic::hint("missing-in-scene", message).with_hint(hint) }
    });
    placed.collect()
}
