//! Checks files as a whole, and ties every diagnostic to a place in the file that its author edits.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::Files;
use super::folder::{Folder, Role};
use crate::layout::{Checker, Scene, SceneObject};
use crate::script::Locator;
use crate::suggest::quoted;
use crate::{Category, decode, json, script_name};
use crate::{Diagnostic, Facts, FileError, Host, Index, ProjectData, Registry, Script, Source, Span};

/// A file and what is wrong with it. Spans are in `text`.
#[derive(Debug, Clone, PartialEq)]
pub struct Checked {
    pub path: String,
    pub text: String,
    pub diagnostics: Vec<Diagnostic>,
    /// What it compiles to, if it is a script without errors.
    pub prose: Option<String>,
}

impl Checked {
    fn new(path: &str, text: String, diagnostics: Vec<Diagnostic>) -> Self {
        Self { path: path.into(), text, diagnostics, prose: None }
    }

    pub fn refused(path: &str, bytes: &[u8], error: FileError) -> Self {
        let text = decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into());
        let diagnostic = error.to_diagnostic(&text);
        Self::new(path, text, vec![diagnostic])
    }

    /// What `work` makes of a file's text, or else the file with its diagnostics.
    pub fn read<T>(
        path: &str,
        bytes: &[u8],
        work: impl FnOnce(&str) -> Result<T, Vec<Diagnostic>>,
    ) -> Result<T, Self> {
        let text = decode(bytes).map_err(|error| Self::refused(path, bytes, error))?;
        work(&text).map_err(|diagnostics| Self::new(path, text, diagnostics))
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Checks a lone file: a script, Prose, stuck rules, a registry file, a scene, or one of the files at a folder's top.
pub fn check_file(path: &str, bytes: &[u8], registry: &Registry) -> Checked {
    let check = || -> Result<Checked, FileError> {
        let text = decode(bytes)?;
        let script = match Source::of_file(path, &text) {
            Some(_) => None,
            None => match Script::parse(&text) {
                Ok(script) => Some(script),
                Err(error) => {
                    check_other_json(path, &text, error)?;
                    return Ok(Checked::new(path, text, Vec::new()));
                }
            },
        };
        let subject = Subject::new(path, text, script, registry, None);
        let mut problems = Index::from_iter([&subject.facts]).problems(&subject.facts, registry, None);
        // Some other script may tell the message or set the key, so only a likely slip is worth a hint.
        problems.retain(|problem| problem.hint.is_some());
        Ok(subject.finish(problems))
    };
    check().unwrap_or_else(|error| Checked::refused(path, bytes, error))
}

/// Checks a file that did not read as a script as whatever else it seems meant to be.
fn check_other_json(path: &str, text: &str, as_script: FileError) -> Result<(), FileError> {
    json::read::<serde::de::IgnoredAny>(text)?;
    let has = |field| {
        json::outline(text).is_some_and(|root| root.as_object().is_some_and(|it| it.get(field).is_some()))
    };
    match path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase().as_str() {
        _ if has("sentences") => Err(as_script),
        _ if has("category") || has("blocks") => Category::parse(text).map(drop),
        "host.json" => Host::parse(text).map(drop),
        "project.json" => json::read::<super::Manifest>(text).map(drop),
        "prefabs.json" => json::read::<BTreeMap<String, SceneObject>>(text).map(drop),
        _ if ["objects", "background", "width", "height"].into_iter().any(has) => {
            json::read::<Scene>(text).map(drop)
        }
        _ => Err(as_script),
    }
}

/// Checks every file of a project folder. `standard` is as for `Project::from_files`.
pub fn check_folder(files: &Files, standard: &[&str]) -> Vec<Checked> {
    let Folder { project, errors, entries, manifest } = Folder::read(files, standard);
    let bytes = |path: &str| files.get(path).map_or(&[][..], Vec::as_slice);
    let mut checked: Vec<_> =
        errors.iter().map(|it| Checked::refused(&it.path, bytes(&it.path), it.error.clone())).collect();
    // Without its lists or its blocks, every script would seem wrong.
    if errors
        .iter()
        .any(|it| !["scripts/", "text/"].iter().any(|folder| it.path.to_lowercase().starts_with(folder)))
    {
        return checked;
    }
    let checker = Checker::of(&project);
    checked.extend(entries.iter().filter_map(|(path, role, name, text)| {
        let diagnostics = match role {
            Role::Manifest => missing_scripts(&manifest.scripts, files, text),
            Role::Prefabs => checker.check_prefabs(text),
            Role::Scene => checker.check_scene(name, text),
            _ => return None,
        };
        Some(Checked::new(path, text.clone(), diagnostics))
    }));
    let given = Facts::given("key", project.layout.keys());
    let registry = project.registry();
    let host: Option<&Host> = project.host.as_ref().map(|host| &host.value);
    let mut scripts: HashMap<_, _> = project.scripts.into_iter().map(|it| (it.name, it.script)).collect();
    let (mut subjects, mut compiled) = (Vec::new(), HashMap::default());
    for (path, role, name, text) in entries {
        match role {
            Role::Script | Role::Prose | Role::Stuck => {
                let script = if role == Role::Script { scripts.remove(name) } else { None };
                let key = (role == Role::Script).then(|| script_name::key(name));
                subjects.push((key, Subject::new(path, text, script, &registry, Some(&project.data))));
            }
            Role::Compiled => drop(compiled.insert(script_name::key(name), (path, text))),
            Role::Manifest | Role::Prefabs | Role::Scene => {}
            _ => checked.push(Checked::new(path, text, Vec::new())),
        }
    }
    let index: Index = subjects.iter().map(|(_, subject)| &subject.facts).chain([&given]).collect();
    for (key, subject) in subjects {
        if let Some((path, text)) = key.and_then(|key| compiled.remove(&key)) {
            let diagnostics = subject
                .checked
                .prose
                .iter()
                .filter_map(|fresh| stale(&text, fresh, &subject.checked.path))
                .collect();
            checked.push(Checked::new(path, text, diagnostics));
        }
        let problems = index.problems(&subject.facts, &registry, host);
        checked.push(subject.finish(problems));
    }
    for (path, text) in compiled.into_values().filter(|_| errors.is_empty()) {
        let error = Diagnostic::error("stale", "No script's .json stands beside this file.");
        let diagnostics =
            vec![error.advise("Make one with `prose decompile --write`, move this to text/, or delete it.")];
        checked.push(Checked::new(path, text, diagnostics));
    }
    checked.sort_by(|a, b| a.path.cmp(&b.path));
    checked
}

/// They are hints, since deleting a script's file is all that it takes to delete the script.
fn missing_scripts(listed: &[String], files: &Files, manifest: &str) -> Vec<Diagnostic> {
    let present: HashSet<_> = files.keys().map(|path| script_name::key(path)).collect();
    let paths = listed.iter().map(|name| (name, format!("scripts/{name}.json"))).enumerate();
    let missing = paths.filter(|(_, (_, path))| !present.contains(&script_name::key(path)));
    // Placing each one reads the file again.
    let placed = missing.take(20).map(|(at, (name, path))| {
        let span = json::error_at(manifest, &["scripts", &at.to_string()], "").to_diagnostic(manifest).span;
        let message = format!("{} is listed, but there is no {path}.", quoted(name));
        Diagnostic { span, ..Diagnostic::hint("missing-script", message) }
    });
    placed.collect()
}

fn stale(text: &str, fresh: &str, script: &str) -> Option<Diagnostic> {
    let same =
        text.split_inclusive('\n').zip(fresh.split_inclusive('\n')).take_while(|(old, new)| old == new);
    let start: usize = same.map(|(line, _)| line.len()).sum();
    let line = |text: &str| text[start..].lines().next().unwrap_or("").to_owned();
    let advice = format!(
        "The blocks give “{}” here. Write the file again with `prose compile`, or keep its changes with `prose decompile --write`.",
        line(fresh).trim()
    );
    let error = Diagnostic::error("stale", format!("This is not what {script} compiles to."));
    (text != fresh).then(|| error.at(Span::new(start, start + line(text).len())).advise(&advice))
}

/// A script of any kind, checked as far as it can be on its own.
struct Subject {
    checked: Checked,
    facts: Facts,
    locator: Option<Locator>,
}

impl Subject {
    fn new(
        path: &str,
        text: String,
        mut script: Option<Script>,
        registry: &Registry,
        data: Option<&ProjectData>,
    ) -> Self {
        let locator = script.as_mut().map(Locator::new);
        let source = script
            .as_ref()
            .map(Source::Blocks)
            .or(Source::of_file(path, &text))
            .unwrap_or(Source::Prose(&text));
        let (compiled, facts) = (source.compile(registry, data), Facts::new(source, registry));
        let prose = Some(compiled.has_errors()).filter(|broken| !broken).map(|_| compiled.prose);
        Self {
            checked: Checked { path: path.into(), text, diagnostics: compiled.diagnostics, prose },
            facts,
            locator,
        }
    }

    fn finish(self, problems: Vec<Diagnostic>) -> Checked {
        let mut checked = self.checked;
        checked.diagnostics.extend(problems);
        if let Some(locator) = self.locator {
            locator.place(&checked.text, &mut checked.diagnostics);
        }
        checked
            .diagnostics
            .sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.span.map(|span| span.start)));
        checked
    }
}
