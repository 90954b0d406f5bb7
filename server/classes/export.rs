//! Handing over all that is kept of a student.

use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::{TryStreamExt, stream};
use prose_lang::Files;
use serde_json::json;
use utoipa_axum::routes;

use super::Routes;
use super::School;
use super::access::Teacher;
use super::assignments::Assignment;
use super::students::{Enrolment, owned_alone};
use super::works::Work;
use crate::folders::Export;
use crate::folders::archive::Packer;
use crate::platform::error::Result;
use crate::platform::http::{Download, Path, ZIP, attachment};
use crate::platform::ids::{AssignmentId, ClassId, ProjectId};
use crate::platform::spool::{Spool, Spools};
use crate::platform::{blocking, budget};
use crate::review::comments;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(export_student))
}

/// A zip of a student's data: `student.json`, and a project folder for each piece of work in the caller's classes.
/// If their account was made in one of those, it has their own projects too. It is sent as it is made, so
/// a failure on the way breaks the connection.
#[utoipa::path(
    get, path = "/classes/{class}/students/{username}/export",
    responses((status = 200, body = Vec<u8>, content_type = "application/zip")),
)]
async fn export_student(
    State(school): State<School>,
    teacher: Teacher,
    Path((_, username)): Path<(ClassId, String)>,
    download: Download,
) -> Result<Response> {
    let Enrolment { person, managed, .. } = Enrolment::named(&school.hub.store, &teacher, &username).await?;
    let query = sqlx::query_as(
        "SELECT c.name, a.id FROM class_members t JOIN classes c ON c.id = t.class_id
              JOIN class_members m ON m.class_id = c.id AND m.user_id = $2
              LEFT JOIN assignments a ON a.class_id = c.id
         WHERE t.user_id = $1 AND t.role = 'teacher' ORDER BY c.sequence, a.sequence",
    );
    let set: Vec<(String, Option<AssignmentId>)> =
        query.bind(teacher.id()).bind(&person.id).fetch_all(&school.hub.store.read).await?;
    let (mut classes, mut works, mut projects) = (Vec::new(), Vec::new(), Vec::new());
    for (class, assignment) in set {
        if let Some(assignment) = assignment {
            let assignment = Assignment::read(&school.hub.store.read, &assignment).await?;
            let mut work = Work::of(&school.hub.store, &assignment, &person).await?;
            projects.extend(work.project.iter().chain(work.hand_ins.iter().map(|it| &it.project)).cloned());
            // The rest of their group are other people's data.
            work.members = vec![person.clone()];
            works.push(json!({ "class": class, "assignment": assignment.name, "work": work }));
        }
        classes.push(class);
    }
    classes.dedup();
    let own = match managed {
        true => owned_alone(&mut *school.hub.store.read.acquire().await?, &person.id).await?,
        false => Vec::new(),
    };
    projects.extend(own.iter().cloned());

    projects.sort();
    projects.dedup();

    let mut said = Vec::new();
    for project in &projects {
        said.extend(comments::texts_by(&school.hub.store, project, &person.id).await?);
    }
    let summary = json!({ "account": person, "classes": classes, "assignments": works, "own_projects": own, "comments": said });
    let summary = Some([("student.json".to_owned(), serde_json::to_vec_pretty(&summary)?)].into());
    let (spools, packer) = (download.spools().clone(), Some(Packer::default()));
    let headers = [(header::CONTENT_TYPE, ZIP.to_owned()), attachment(&person.username, "student", "zip")];
    Ok((headers, StudentZip { school, spools, packer, summary, projects, current: None }.into_body())
        .into_response())
}

/// The part of the zip that is still to be sent.
struct StudentZip {
    school: School,
    spools: Spools,
    packer: Option<Packer>,
    summary: Option<Files>,
    projects: Vec<ProjectId>,
    current: Option<(ProjectId, Export)>,
}

impl StudentZip {
    /// Each piece is a job of its own, so a slow download keeps nobody waiting.
    fn into_body(self) -> Body {
        let party = budget::party();
        let pieces = stream::try_unfold(self, move |mut zip| {
            zip.school.hub.budget.clone().run(party.clone(), async move {
                let piece = zip.next_piece().await;
                let piece =
                    piece.inspect_err(|error| tracing::warn!("a student's export broke off: {error:#}"));
                piece.map(|piece| piece.map(|piece| (piece.clone().stream(0..piece.length()), zip)))
            })
        });
        Body::from_stream(pieces.try_flatten())
    }

    async fn next_piece(&mut self) -> Result<Option<Spool>> {
        let Some(mut packer) = self.packer.take() else { return Ok(None) };
        let piece = match self.next_files().await? {
            Some(files) => blocking(|| packer.add(files)).inspect(|_| self.packer = Some(packer))?,
            None => blocking(|| packer.finish())?,
        };
        Ok(Some(self.spools.keep(piece.into_boxed_slice().into()).await?.into()))
    }

    async fn next_files(&mut self) -> Result<Option<Files>> {
        if let Some(summary) = self.summary.take() {
            return Ok(Some(summary));
        }
        loop {
            if let Some((project, export)) = &mut self.current
                && let Some(files) = export.next().await?
            {
                let inside = |(path, bytes)| (format!("projects/{project}/{path}"), bytes);
                return Ok(Some(files.into_iter().map(inside).collect()));
            }
            let Some(project) = self.projects.pop() else { return Ok(None) };
            let build = self.school.builds.current(&project).await?;
            self.current = Some((project, Export::new(build.snapshot.clone(), Some(build), false).await?));
        }
    }
}
