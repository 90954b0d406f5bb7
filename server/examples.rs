//! The games in `res/examples`, which new projects can start from.

use std::sync::OnceLock;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use prose_lang::Project;
use prose_stage::{Frame, Game, Plan};
use rust_embed::Embed;
use serde::Serialize;
use sqlx::AnyConnection;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::accounts::Login;
use crate::api::Routes;
use crate::app::App;
use crate::folders::{self, NewProject};
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Name, Path, clean_name};
use crate::platform::ids::{ProjectId, UserId};
use crate::schedule;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_examples)).routes(routes!(copy_example))
}

#[derive(Embed)]
#[folder = "res/examples"]
struct Folders;

/// Each folder, and what there is to learn from it. A new user starts in the first.
const OFFERED: [(&str, &str); 5] = [
    ("starter", "A hero, some coins and three sentences to build on."),
    ("coin-cave", "Collect the coins and dodge the ghosts. Timers, lives and a win screen."),
    ("key-quest", "Find the keys, then the door. A menu and two levels."),
    ("rock-race", "Outshoot the computer, or a friend. Bullets, points and two players."),
    ("lava-leap", "Jump, stomp and outclimb the lava. Gravity, lifts and blocks of its own."),
];

#[derive(Serialize, ToSchema)]
struct Example {
    id: &'static str,
    name: String,
    description: &'static str,
    /// Its first scene.
    picture: Frame,
    #[serde(skip)]
    project: NewProject,
}

#[derive(Serialize, ToSchema)]
struct CopiedExample {
    id: ProjectId,
}

impl Example {
    fn load(id: &'static str, description: &'static str) -> Result<Self> {
        let own = Folders::iter().filter_map(|path| {
            Some((
                path.strip_prefix(id)?.strip_prefix('/')?.to_owned(),
                Folders::get(&path)?.data.into_owned(),
            ))
        });
        let project: Project = folders::parse(&own.collect())?;
        let (name, picture) = (
            project.name.clone().unwrap_or_default(),
            Game::new(Plan::of(&project).into(), 0, None).picture(),
        );
        Ok(Self { id, name, description, picture, project: NewProject::of(project)? })
    }

    fn nth(at: usize) -> &'static Self {
        static LOADED: [OnceLock<Example>; OFFERED.len()] = [const { OnceLock::new() }; _];
        let (id, description) = OFFERED[at];
        blocking(|| LOADED[at].get_or_init(|| Self::load(id, description).expect("the examples are tested")))
    }
}

pub async fn create_starter(connection: &mut AnyConnection, owner: &UserId) -> Result<ProjectId> {
    let starter = Example::nth(0);
    starter.project.create(connection, owner, &starter.name).await
}

/// The games that a project can start from.
#[utoipa::path(get, path = "/examples", responses((status = 200, body = Vec<Example>)))]
async fn list_examples(_: Login) -> Json<Vec<&'static Example>> {
    Json((0..OFFERED.len()).map(Example::nth).collect())
}

/// Creates a project that is a copy of an example.
#[utoipa::path(
    post, path = "/examples/{example}/copies", request_body = Name, responses((status = 201, body = CopiedExample)),
)]
async fn copy_example(
    State(app): State<App>,
    login: Login,
    Path(id): Path<String>,
    Input(Name { name }): Input<Name>,
) -> Result<(StatusCode, Json<CopiedExample>)> {
    let example = OFFERED.iter().position(|(known, _)| *known == id).map(Example::nth);
    let (example, name) =
        (example.ok_or_else(|| Error::NotFound("such example".to_owned()))?, clean_name(&name)?);
    let mut transaction = app.store.begin().await?;
    let id = example.project.create(&mut transaction, &login.user.person.id, name).await?;
    transaction.commit().await?;
    schedule::compile_soon(&app, &id);
    Ok((StatusCode::CREATED, Json(CopiedExample { id })))
}
