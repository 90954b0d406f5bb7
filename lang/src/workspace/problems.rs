//! The errors and hints of a project, with those that take all of it to know.

use serde::Serialize;

use super::{Document, Inputs, Workspace};
use crate::{Diagnostic, Entry, Facts, List, Source, Target};

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ProjectProblems {
    pub groups: Vec<Problems>,
    /// While scripts are on their way, there are only those that a script has by itself.
    pub is_complete: bool,
}

/// Those of one script, hand-written file, scene or prefab.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Problems {
    /// Such as `scripts/ID`, `text/NAME` or `scenes/ID`.
    pub item: String,
    /// `null` for anything but a block script.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub script: Option<String>,
    pub name: String,
    /// Errors first.
    pub diagnostics: Vec<Diagnostic>,
}

/// An entry that is in its list but stands for nothing now, and the hint for a block that names it.
type Hollow = (List, String, Diagnostic);

impl Workspace {
    /// Those of one script or hand-written file.
    pub fn problems_of(&mut self, key: &str) -> Option<Vec<Diagnostic>> {
        self.index()?;
        self.diagnose(key, &self.hollow_entries())
    }

    pub fn problems(&mut self) -> Option<ProjectProblems> {
        self.index()?;
        let (hollow, mut groups) = (self.hollow_entries(), Vec::new());
        for Entry { id: key, name } in self.listing.sources.clone() {
            let diagnostics = self.diagnose(&key, &hollow).unwrap_or_default();
            let (item, script) = match self.maps(&key) {
                Some(_) => (format!("scripts/{key}"), Some(key)),
                None => (format!("text/{key}"), None),
            };
            groups.push(Problems { item, script, name, diagnostics });
        }
        groups.extend(self.dangling(self.document.as_ref()?));
        groups.retain(|group| !group.diagnostics.is_empty());
        Some(ProjectProblems { groups, is_complete: self.is_complete })
    }

    /// Those that the project's script or file `key` would have if it were `source`. It need not exist yet.
    pub fn check(&mut self, key: &str, source: Source) -> Option<Vec<Diagnostic>> {
        self.index()?;
        let (compiled, facts) = self.inputs()?.compile(source);
        let (mut diagnostics, old) =
            (compiled.diagnostics, self.indexed.get(key).cloned().unwrap_or_default());
        self.index.add(&facts);
        self.index.remove(&old);
        // What is left of text that does not parse would only give misleading hints.
        if source.parses() {
            diagnostics.extend(self.hints(&facts, self.inputs()?, &self.hollow_entries()));
        }
        self.index.add(&old);
        self.index.remove(&facts);
        Some(diagnostics)
    }

    /// The index must be up to date.
    fn diagnose(&mut self, key: &str, hollow: &[Hollow]) -> Option<Vec<Diagnostic>> {
        let mut diagnostics = self.compiled(key)?.diagnostics.clone();
        if let Some(facts) = self.indexed.get(key) {
            diagnostics.extend(self.hints(facts, self.inputs()?, hollow));
        }
        Some(diagnostics)
    }

    /// Those that depend on the rest of the project. Any script that is still on its way could make one false.
    fn hints(&self, facts: &Facts, inputs: Inputs, hollow: &[Hollow]) -> Vec<Diagnostic> {
        if !self.is_complete {
            return Vec::new();
        }
        let across = self.index.problems(facts, inputs.registry, inputs.host);
        let hollow = hollow.iter().flat_map(|(list, id, hint)| facts.mark_uses(*list, id, hint));
        across.into_iter().filter(|problem| !problem.is_error()).chain(hollow).collect()
    }

    fn hollow_entries(&self) -> Vec<Hollow> {
        let Some(Document { data, vacant_names, .. }) = &self.document else { return Vec::new() };
        let uploads = self.missing_uploads().map(|upload| (upload.shelf.list().0, &upload.id));
        let names = vacant_names.iter().map(|id| (List::Objects, id));
        let hints = uploads.chain(names).filter_map(|(list, id)| {
            let name = data.name_of(list, id)?;
            let hint = match list {
                List::Objects => Target::vacant_name(name),
                _ => Target::Entry(list, id).missing(name, None),
            };
            Some((list, id.clone(), hint))
        });
        hints.collect()
    }
}
