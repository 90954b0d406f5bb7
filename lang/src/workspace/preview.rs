//! What a change to a registry file would do to a project's scripts.

use std::sync::Arc;

use serde::Serialize;

use super::{Inputs, Workspace};
use crate::{Category, Diagnostic, Entry, FileError, Registry, Source};

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Preview {
    /// The file cannot be stored.
    Fault(FileError),
    Effect(Effect),
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = PreviewEffect))]
pub struct Effect {
    /// The file as the editor would get it. Absent for a deletion.
    pub category: Option<Arc<Category>>,
    pub breaks: Vec<Breakage>,
}

/// A block script, with the errors that it would newly have.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Breakage {
    pub script: String,
    pub name: String,
    pub errors: Vec<Diagnostic>,
}

impl Workspace {
    /// Of storing `text` as the category `id`. Without a text, of deleting the category.
    pub fn preview(&mut self, id: &str, text: Option<&str>) -> Option<Preview> {
        let category = match text.map(|text| Category::parse_as(id, text)).transpose() {
            Ok(category) => category.map(Arc::new),
            Err(fault) => return Some(Preview::Fault(fault)),
        };
        let mut categories = self.inputs()?.registry.categories().to_vec();
        categories.retain(|other| other.id != id || category.is_some());
        categories.extend(category.clone());
        let registry = Registry::new(categories);
        let breaks = self.sources()?.to_vec().into_iter().filter_map(|Entry { id: script, name }| {
            let errors = self.new_errors(&script, &registry).filter(|errors| !errors.is_empty())?;
            Some(Breakage { script, name, errors })
        });
        Some(Preview::Effect(Effect { category, breaks: breaks.collect() }))
    }

    fn new_errors(&mut self, script: &str, registry: &Registry) -> Option<Vec<Diagnostic>> {
        let (tree, now) = (self.maps(script)?.read(), self.compiled(script)?);
        let mut errors = Inputs { registry, ..self.inputs()? }.compile(Source::Blocks(&tree)).0.diagnostics;
        let is_old = |new: &Diagnostic| {
            let mut old = now.diagnostics.iter().filter(|old| old.is_error());
            old.any(|old| (&old.code, &old.uid, old.slot) == (&new.code, &new.uid, new.slot))
        };
        errors.retain(|new| new.is_error() && !is_old(new));
        Some(errors)
    }
}
