//! The editor's Prose pane: a script's text as it would be now, and edits made to that text.

use axum::Json;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use prose_lang::{Compiled, Edit, Script, Source, apply_text};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::{Editor, Viewer};
use crate::platform::blocking;
use crate::platform::budget::{self, cost};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path, Query};
use crate::platform::ids::ScriptId;
use crate::platform::limits::MAX_SCRIPT_BYTES;
use crate::versions::{Item, Versions};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_draft)).routes(routes!(plan_text_edit))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct DraftOptions {
    /// Also send the script file that the text was made from, which editing the text needs.
    base: Option<bool>,
    /// `false` leaves the source map empty.
    map: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct Draft {
    #[serde(flatten)]
    compiled: Compiled,
    #[serde(skip_serializing_if = "Option::is_none")]
    base: Option<String>,
}

#[derive(Deserialize, ToSchema)]
struct EditedText {
    /// From the draft that the author started with.
    base: String,
    text: String,
}

/// The compile of the script as it is now, errors and all. It is for people; games fetch `NAME.prose`.
#[utoipa::path(get, path = "/scripts/{script}/draft", params(DraftOptions), responses((status = 200, body = Draft)))]
async fn get_draft(
    State(versions): State<Versions>,
    member: Viewer,
    Path(script): Path<ScriptId>,
    Query(options): Query<DraftOptions>,
) -> Result<Response> {
    let snapshot = versions.of(&member).await?;
    let (tree, inputs) = (snapshot.tree(&script).await?, snapshot.inputs().await?);
    inputs.need_for(&tree).await?;
    blocking(move || {
        let (mut compiled, _) = inputs.compile(Source::Blocks(&tree));
        if options.map == Some(false) {
            compiled.source_map.clear();
        }
        Ok(Json(Draft { compiled, base: (options.base == Some(true)).then(|| tree.to_json()) })
            .into_response())
    })
}

/// The smallest edit that makes the author's changes to the text, and keeps what others did meanwhile.
/// Nothing is written: the editor makes the edit itself, so that it is one of the author's undo steps.
/// Text that does not parse gets 409 with its diagnostics.
#[utoipa::path(post, path = "/scripts/{script}/edits", request_body = EditedText, responses((status = 200, body = Vec<Edit>)))]
async fn plan_text_edit(
    State(versions): State<Versions>,
    editor: Editor,
    Path(script): Path<ScriptId>,
    Input(edited): Input<EditedText, MAX_SCRIPT_BYTES>,
) -> Result<Json<Vec<Edit>>> {
    let snapshot = versions.of(&editor).await?;
    let costs = cost::of_json(edited.base.as_bytes()) + cost::of_prose(edited.text.len());
    budget::need(costs + snapshot.cost_of(&Item::Script(script.clone()))).await?;
    let (current, inputs) = (snapshot.flat(&script.document()).await?, snapshot.inputs().await?);
    blocking(move || {
        let base = Script::parse(&edited.base).map_err(Error::in_file("base"))?;
        apply_text(&base, &edited.text, &current, &inputs.registry, rand::random()).map(Json).map_err(
            |diagnostics| Error::HasErrors {
                detail: "The text has errors, so the blocks were left as they are.".to_owned(),
                diagnostics,
            },
        )
    })
}
