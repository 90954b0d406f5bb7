//! Deleted sentences. They are all still in the document; the end of the log says who deleted the recent ones, and
//! where they stood.

use std::cmp::Reverse;
use std::collections::HashSet;

use axum::Json;
use axum::extract::State;
use prose_lang::flat::{Diff, Line};
use prose_lang::script::Node;
use prose_lang::{Edit, Script, Sentence};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::authors::{Author, Authors};
use super::past;
use super::trail::Trail;
use crate::accounts::{Editor, Viewer};
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Path, Query};
use crate::platform::ids::ScriptId;
use crate::platform::store::Store;
use crate::projects::Routes;
use crate::realtime::Hub;

const SENTENCES_IN_A_PAGE: usize = 50;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_trash)).routes(routes!(plan_bringing_back))
}

#[derive(Serialize, ToSchema)]
struct Trash {
    sentences: Vec<DeletedSentence>,
    /// How many more there are.
    left: usize,
}

#[derive(Serialize, ToSchema)]
struct DeletedSentence {
    uid: String,
    /// The sentence and those inside it.
    lines: Vec<Line>,
    /// Known for those that were deleted lately.
    #[schema(required)]
    deleted_at: Option<i64>,
    #[schema(required)]
    deleted_by: Option<Author>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Page {
    skip: Option<usize>,
}

async fn recent_trail(store: &Store, script: &ScriptId) -> Result<Trail> {
    let newest = past::newest(store, script).await?;
    let start = past::stretch_start(store, &script.document(), newest).await?;
    Ok(Trail::between(store, &script.document(), start.max(1), newest, |_| ()).await?.1)
}

fn uid_of(sentence: &Sentence) -> &str {
    sentence.uid.as_deref().unwrap_or_default()
}

/// The script's deleted sentences that are not empty, the most recently deleted first.
#[utoipa::path(get, path = "/scripts/{script}/trash", params(Page), responses((status = 200, body = Trash)))]
async fn list_trash(
    State(hub): State<Hub>,
    _: Viewer,
    Path(script): Path<ScriptId>,
    Query(page): Query<Page>,
) -> Result<Json<Trash>> {
    let trail = recent_trail(&hub.store, &script).await?;
    let touch = |sentence: &Sentence| trail.nodes.get(uid_of(sentence))?.placed.as_ref();
    let mut deleted = blocking(|| trail.new.trashed_sentences());
    deleted.retain(|sentence| *sentence != Sentence { uid: sentence.uid.clone(), ..Sentence::default() });
    deleted.sort_by_key(|sentence| Reverse(touch(sentence).map(|touch| touch.position)));
    deleted.drain(..page.skip.unwrap_or(0).min(deleted.len()));
    let left = deleted.len().saturating_sub(SENTENCES_IN_A_PAGE);
    deleted.truncate(SENTENCES_IN_A_PAGE);

    let ids = deleted.iter().filter_map(|sentence| Some(touch(sentence)?.author.as_str())).collect();
    let authors = Authors::read(&hub.store, ids).await?;
    let describe = |sentence: Sentence| {
        let (uid, touch) = (uid_of(&sentence).to_owned(), touch(&sentence));
        let alone = Script { sentences: vec![sentence], loose: Vec::new() };
        DeletedSentence {
            uid,
            lines: Diff::between(&alone, &alone).lines,
            deleted_at: touch.map(|touch| touch.at),
            deleted_by: touch.map(|touch| authors.get(&touch.author)),
        }
    };
    Ok(Json(Trash { sentences: deleted.into_iter().map(describe).collect(), left }))
}

/// The edit that brings back a deleted sentence: to where it stood if that is known and still there, or else to the
/// end. Nothing is written.
#[utoipa::path(post, path = "/scripts/{script}/trash/{uid}/edits", responses((status = 200, body = Vec<Edit>)))]
async fn plan_bringing_back(
    State(hub): State<Hub>,
    _: Editor,
    Path((script, uid)): Path<(ScriptId, String)>,
) -> Result<Json<Vec<Edit>>> {
    let Trail { new: current, mut nodes } = recent_trail(&hub.store, &script).await?;
    blocking(|| {
        let sentence = current.trashed_sentences().into_iter().find(|sentence| uid_of(sentence) == uid);
        let sentence = sentence.ok_or_else(|| Error::NotFound("such deleted sentence".to_owned()))?;
        let mut tree = current.read();
        let mut parents = HashSet::from(["root"]);
        tree.walk(|node| parents.extend(node.uid().filter(|_| matches!(node, Node::Sentence(_)))));
        let stands =
            |place: &String| place.split_once("|sub|").is_some_and(|(parent, _)| parents.contains(parent));
        if let Some(place) = nodes.remove(&uid).and_then(|node| node.left).filter(stands) {
            return Ok(Json(vec![Edit::SetPlace { id: uid, place }]));
        }
        tree.sentences.push(sentence);
        Ok(Json(current.edits_to(&tree, rand::random())))
    })
}
