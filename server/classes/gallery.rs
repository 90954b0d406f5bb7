//! The gallery, in which a class plays one another's games without seeing how they are made.

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::School;
use super::access::Attendee;
use super::assignments::Assignment;
use super::works::{Whose, Work};
use crate::accounts::Viewer;
use crate::platform::bus::RECHECK_INTERVAL;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Download, Path, Query};
use crate::platform::ids::{AssignmentId, ProjectId, Version};
use crate::platform::people::Role;
use crate::play;
use crate::projects::uploads;
use crate::realtime::Upgrade;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_gallery))
        .routes(routes!(play_exhibit))
        .routes(routes!(get_exhibit_upload))
}

#[derive(Serialize, ToSchema)]
struct Exhibit {
    game: ProjectId,
    /// The names of those who made it.
    makers: Vec<String>,
}

struct Gallery {
    assignment: Assignment,
    exhibits: Vec<Exhibit>,
}

impl Gallery {
    /// Teachers can look round before it opens.
    async fn enter(school: &School, attendee: &Attendee, id: &AssignmentId) -> Result<Self> {
        let assignment = Assignment::read(&school.hub.store.read, id).await?;
        if !assignment.gallery && !attendee.teaches() {
            return Err(Error::Forbidden("Your teacher has not opened the gallery.".to_owned()));
        }
        let exhibit = |work: Work| {
            Some(Exhibit {
                game: work.project?,
                makers: work.members.into_iter().map(|member| member.name).collect(),
            })
        };
        let works = Work::read(&school.hub.store, &assignment, Whose::Everyone).await?;
        Ok(Self { exhibits: works.into_iter().filter_map(exhibit).collect(), assignment })
    }

    fn require(&self, game: &ProjectId) -> Result<()> {
        let found = self.exhibits.iter().find(|exhibit| exhibit.game == *game);
        found.map(drop).ok_or_else(|| Error::NotFound("such game in this gallery".to_owned()))
    }
}

/// The games of everyone who has started.
#[utoipa::path(get, path = "/assignments/{assignment}/gallery", responses((status = 200, body = Vec<Exhibit>)))]
async fn list_gallery(
    State(school): State<School>,
    attendee: Attendee,
    Path(id): Path<AssignmentId>,
) -> Result<Json<Vec<Exhibit>>> {
    Ok(Json(Gallery::enter(&school, &attendee, &id).await?.exhibits))
}

/// A WebSocket like a project's `play`, with no debugger. A student must have started the assignment themselves.
#[utoipa::path(get, path = "/assignments/{assignment}/gallery/{game}/play", responses((status = 101)))]
async fn play_exhibit(
    State(school): State<School>,
    attendee: Attendee,
    Path((id, game)): Path<(AssignmentId, ProjectId)>,
    upgrade: Upgrade,
) -> Result<Response> {
    let gallery = Gallery::enter(&school, &attendee, &id).await?;
    gallery.require(&game)?;
    // The socket is tied to a project of the caller's in this class, so that it closes if they leave the class.
    let own = match attendee.teaches() {
        true => Some(gallery.assignment.starter().clone()),
        false => Work::of(&school.hub.store, &gallery.assignment, &attendee.login.user.person).await?.project,
    };
    let project = own.ok_or_else(|| Error::Conflict("Start the assignment first.".to_owned()))?;
    let welcome = while_open(school.clone(), id, attendee.teaches());
    let guest = Viewer { login: attendee.login, project, version: Version::NONE, role: Role::Viewer };
    Ok(play::play_as_guest(school.games, game, guest, upgrade, welcome))
}

/// Asks the database, because the teacher may close the gallery through another node.
async fn while_open(school: School, id: AssignmentId, teaches: bool) {
    while teaches
        || Assignment::read(&school.hub.store.read, &id).await.is_ok_and(|assignment| assignment.gallery)
    {
        tokio::time::sleep(RECHECK_INTERVAL).await;
    }
}

/// An image or a sound of a game in the gallery.
#[utoipa::path(
    get, path = "/assignments/{assignment}/gallery/{game}/uploads/{shelf}/{upload}", params(uploads::Form),
    responses((status = 200, body = String, content_type = "application/octet-stream"), (status = 304)),
)]
async fn get_exhibit_upload(
    State(school): State<School>,
    attendee: Attendee,
    Path((id, game, shelf, upload)): Path<(AssignmentId, ProjectId, String, String)>,
    Query(form): Query<uploads::Form>,
    download: Download,
) -> Result<Response> {
    Gallery::enter(&school, &attendee, &id).await?.require(&game)?;
    uploads::respond(&*school.versions.current(&game).await?, &shelf, upload, form, &download).await
}
