//! The games in `res/examples`, which new projects can start from.

use std::sync::OnceLock;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use prose_lang::Project;
use prose_stage::{Frame, Plan};
use rust_embed::Embed;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::accounts::Login;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Name, Path, clean_name};
use crate::platform::ids::{ProjectId, UserId};
use crate::projects::Routes;
use crate::realtime::Transaction;
use crate::versions::{NewProject, Payer, Versions};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_examples)).routes(routes!(copy_example))
}

#[derive(Embed)]
#[folder = "res/examples"]
struct Folders;

/// Each folder, and what there is to learn from it. A new user starts in the first.
const OFFERED: [(&str, &str); 8] = [
    ("starter", "A hero, some coins and three sentences to build on."),
    ("coin-cave", "Collect the coins and dodge the ghosts. Timers, lives and a win screen."),
    ("key-quest", "Find the keys, then the door. A menu and two levels."),
    ("rock-race", "Outshoot the computer, or a friend. Bullets, points and two players."),
    ("snake", "Eat, grow and mind your tail. A list that changes at both ends."),
    ("shop", "Earn gold and fill your bag. An inventory, and wares from a table."),
    ("tower-defence", "Build towers along the road. Waves from a table, and loops that wait."),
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
    fn load(versions: &Versions, id: &'static str, description: &'static str) -> Result<Self> {
        let own = Folders::iter().filter_map(|path| {
            Some((
                path.strip_prefix(id)?.strip_prefix('/')?.to_owned(),
                Folders::get(&path)?.data.into_owned(),
            ))
        });
        let project: Project = super::parse(&own.collect())?;
        let (name, picture) = (project.name.clone().unwrap_or_default(), Plan::of(&project).picture(None));
        Ok(Self { id, name, description, picture, project: NewProject::of(versions, project)? })
    }

    fn nth(versions: &Versions, at: usize) -> &'static Self {
        static LOADED: [OnceLock<Example>; OFFERED.len()] = [const { OnceLock::new() }; _];
        let (id, description) = OFFERED[at];
        blocking(|| {
            LOADED[at].get_or_init(|| Self::load(versions, id, description).expect("the examples are tested"))
        })
    }
}

pub async fn create_starter(
    versions: &Versions,
    transaction: &mut Transaction,
    owner: &UserId,
) -> Result<ProjectId> {
    let starter = Example::nth(versions, 0);
    starter.project.create(versions, transaction, owner, &starter.name, Payer::Owner).await
}

/// The games that a project can start from.
#[utoipa::path(get, path = "/examples", responses((status = 200, body = Vec<Example>)))]
async fn list_examples(State(versions): State<Versions>, _: Login) -> Json<Vec<&'static Example>> {
    Json((0..OFFERED.len()).map(|at| Example::nth(&versions, at)).collect())
}

/// Creates a project that is a copy of an example.
#[utoipa::path(
    post, path = "/examples/{example}/copies", request_body = Name, responses((status = 201, body = CopiedExample)),
)]
async fn copy_example(
    State(versions): State<Versions>,
    login: Login,
    Path(id): Path<String>,
    Input(Name { name }): Input<Name>,
) -> Result<(StatusCode, Json<CopiedExample>)> {
    let example = OFFERED.iter().position(|(known, _)| *known == id).map(|at| Example::nth(&versions, at));
    let (example, name) =
        (example.ok_or_else(|| Error::NotFound("such example".to_owned()))?, clean_name(&name)?);
    let id = versions.create(&example.project, &login.user.person.id, name).await?;
    Ok((StatusCode::CREATED, Json(CopiedExample { id })))
}
