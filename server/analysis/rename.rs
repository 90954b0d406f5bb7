//! Renaming a key, a message or a page in the whole project, or nowhere.

use std::collections::HashSet;

use axum::Json;
use axum::extract::State;
use prose_lang::layout::Layout;
use prose_lang::script::Node;
use prose_lang::syntax::quote;
use prose_lang::{Block, Registry, Renamed, Source};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::steps::{NameChange, Places, Step, Taken};
use super::{Routes, pages};
use crate::accounts::Editor;
use crate::build::{Build, Builds};
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, clean_name};
use crate::platform::ids::ScriptId;
use crate::versions::Item;

/// Where a script has one of these errors, nobody can tell a name from plain text.
const UNREADABLE: [&str; 3] = ["syntax", "unknown-block", "unknown-slot"];

pub fn routes() -> Routes {
    Routes::new().routes(routes!(rename))
}

#[derive(Deserialize, ToSchema)]
struct Renaming {
    /// Such as `key` or `message`.
    kind: String,
    from: String,
    to: String,
    /// Go ahead even if the project already uses `to`, which makes the two names one.
    #[serde(default)]
    #[schema(required = false)]
    merge: bool,
    /// For a page: rename this script's, and leave alone the pages of that name that only other objects have.
    script: Option<ScriptId>,
}

/// Renames a name wherever it stands as one: in scripts, open or not, and in the whiteboards that objects start with.
/// Plain text is left alone. If any use could not be changed, the answer is 422 and none is.
#[utoipa::path(post, path = "/projects/{project}/rename", request_body = Renaming, responses((status = 200, body = Taken)))]
async fn rename(
    State(builds): State<Builds>,
    editor: Editor,
    Input(mut renaming): Input<Renaming>,
) -> Result<Json<Taken>> {
    renaming.to = clean_name(&renaming.to)?.to_owned();
    if renaming.kind == "variable" {
        return Err(Error::Invalid(
            "A variable is renamed in the project’s list, and keeps its id.".to_owned(),
        ));
    }
    let (step, remaining) = renaming.plan(&*builds.of(&editor).await?).await?;
    let mut taken = step.take(&builds.versions, &editor).await?;
    taken.remaining = remaining;
    Ok(Json(taken))
}

impl Renaming {
    /// Also gives the places in which the name means something else, and stays.
    async fn plan(&self, build: &Build) -> Result<(Step, Places)> {
        let (Self { kind, from, to, merge, script }, snapshot) = (self, &build.snapshot);
        let registry = snapshot.inputs().await?.registry.clone();
        let strangers = match script.as_ref().filter(|_| kind == "page") {
            Some(script) => pages::strangers(build, script, [from, to]).await?,
            None => HashSet::new(),
        };
        let mut sources = snapshot.catalog.sources();
        let strange = sources.extract_if(.., |(item, _)| strangers.contains(*item));
        let mut remaining = Places::default();
        remaining.scripts.extend(
            strange
                .filter(|(item, _)| build.compiles[*item].facts.mentions(kind, from))
                .map(|(_, file)| file.name.clone()),
        );
        let given = if kind == "key" { snapshot.document().await?.layout.keys() } else { Default::default() };
        let is_used = |name: &str| {
            given.contains(name)
                || sources.iter().any(|(item, _)| build.compiles[*item].facts.mentions(kind, name))
        };
        if !is_used(from) {
            return Err(Error::NotFound(format!("{kind} called “{from}” in this project")));
        }
        if !merge && is_used(to) {
            return Err(Error::Conflict(format!("The project already has a {kind} called “{to}”.")));
        }

        let mut step = Step::renaming(NameChange { kind: kind.clone(), from: from.clone(), to: to.clone() });
        for (item, file) in sources {
            let compile = &build.compiles[item];
            let is_unreadable = compile.diagnostics.iter().any(|it| UNREADABLE.contains(&&*it.code));
            if !is_unreadable && !compile.facts.mentions(kind, from) {
                continue;
            }
            let rename = |source: Source| self.apply(source, &registry, &file.name, is_unreadable);
            match (snapshot.with_source(item, rename).await??, item) {
                (Renamed::Edits(edits), Item::Script(script)) => {
                    step.edit(script.document(), &snapshot.flat(&script.document()).await?, edits);
                }
                (Renamed::Text(text), _) => step.rewrite(file, snapshot.text(file).await?, text),
                _ => {}
            }
        }
        if kind == "key" {
            // Deleted scenes and prefabs follow too, so that they still fit when they come back.
            let flat = snapshot.flat(&snapshot.project.document()).await?;
            let layout = blocking(|| flat.layout());
            let edits = blocking(|| flat.layout_edits(&layout, &self.in_whiteboards(&layout)));
            step.edit(snapshot.project.document(), &flat, edits);
        }
        Ok((step, remaining))
    }

    fn apply(&self, source: Source, registry: &Registry, name: &str, is_unreadable: bool) -> Result<Renamed> {
        let Self { kind, from, to, .. } = self;
        let refusal = |why: String| Err(Error::Invalid(format!("Nothing was renamed, because {why}")));
        if is_unreadable && may_hide(source, registry, from) {
            return refusal(format!(
                "“{name}” has errors that may hide a use of “{from}”. Mend those first."
            ));
        }
        match source.rename(registry, kind, from, to) {
            Renamed::Blocked(words) => {
                refusal(format!("“{from}” is built into “{words}”, which “{name}” uses."))
            }
            renamed => Ok(renamed),
        }
    }

    /// An object that has both keys keeps what it has under the new one.
    fn in_whiteboards(&self, layout: &Layout) -> Layout {
        let mut layout = layout.clone();
        let objects = layout.scenes.values_mut().flat_map(|scene| &mut scene.objects);
        for object in layout.prefabs.values_mut().chain(objects) {
            if let Some(value) = object.whiteboard.remove(&self.from) {
                object.whiteboard.entry(self.to.clone()).or_insert(value);
            }
        }
        layout
    }
}

/// Whether the name stands in quotes in some Prose, of which one may be missing, or alone in a slot that has no definition.
fn may_hide(source: Source, registry: &Registry, name: &str) -> bool {
    let (quoted, mut is_found) = (quote(name), false);
    let is_in = |text: &str| {
        let is_edge =
            |next: Option<char>| !next.is_some_and(|letter| letter.is_alphanumeric() || letter == '_');
        let (opened, closed) = (&quoted[..quoted.len() - 1], &quoted[1..]);
        text.match_indices(opened).any(|(at, _)| is_edge(text[at + opened.len()..].chars().next()))
            || text.match_indices(closed).any(|(at, _)| is_edge(text[..at].chars().next_back()))
    };
    let holds = |block: &Block| {
        let is_unknown =
            |slot| registry.definition(block).and_then(|definition| definition.slot(slot)).is_none();
        let mut texts =
            block.inputs.iter().filter_map(|(slot, input)| Some((*slot, input.as_value()?.as_text()?)));
        texts.any(|(slot, text)| is_in(text) || text == name && is_unknown(slot))
    };
    match source {
        Source::Prose(text) | Source::Stuck(text) => is_found = is_in(text),
        Source::Blocks(script) => {
            script.walk(|node| is_found |= matches!(node, Node::Block(block) if holds(block)))
        }
    }
    is_found
}
