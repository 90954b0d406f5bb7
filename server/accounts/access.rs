//! Who may do what in a project. A handler asks for a permission by taking it as an argument.

use axum::extract::{FromRef, FromRequestParts};
use axum::http::request::Parts;
use serde::Deserialize;
use sqlx::AnyExecutor;

use super::{Caller, Login};
use crate::platform::error::{Error, Result};
use crate::platform::http::Path;
use crate::platform::ids::{DocumentId, ProjectId, ScriptId, UserId, Version};
use crate::platform::people::Role;
use crate::realtime::{Holder, Hub};

/// A member with at least the role `LEAST`, in the project that the path's `{project}` or `{script}` leads to.
pub struct Member<const LEAST: usize> {
    pub login: Login,
    pub project: ProjectId,
    /// It has all that was saved before the request came.
    pub version: Version,
    pub role: Role,
}

pub type Viewer = Member<{ Role::Viewer as usize }>;
pub type Commenter = Member<{ Role::Commenter as usize }>;
pub type Editor = Member<{ Role::Editor as usize }>;
pub type Owner = Member<{ Role::Owner as usize }>;

/// What a request's path is about.
#[derive(Deserialize)]
pub(super) struct Target {
    pub project: Option<ProjectId>,
    script: Option<ScriptId>,
    /// On a route that also takes a project's own document, whose id is the project's.
    #[serde(skip)]
    document: Option<DocumentId>,
}

impl Target {
    pub async fn read(parts: &mut Parts) -> Result<Self> {
        let Path::<Self>(target) = Path::from_request_parts(parts, &()).await?;
        let document =
            target.script.as_ref().filter(|_| parts.uri.path().starts_with("/sync/")).map(ScriptId::document);
        Ok(Self { document, ..target })
    }

    /// With the caller's role. A build token counts as a viewer of its own project.
    pub async fn find(
        &self,
        database: impl AnyExecutor<'_>,
        caller: &Caller,
    ) -> Result<(ProjectId, Version, Role)> {
        let (user, build) = match caller {
            Caller::User(login) => (Some(&login.user.person.id), None),
            Caller::Build { project, .. } => (None, Some(project)),
        };
        let query = sqlx::query_as(
            "SELECT p.id, p.version, COALESCE(m.role, 'viewer')
             FROM projects p LEFT JOIN members m ON m.project_id = p.id AND m.user_id = $4
             WHERE p.id = COALESCE($1, (SELECT project_id FROM scripts WHERE id = $2 AND name_key IS NOT NULL), $3)
               AND p.deleted_at IS NULL AND (m.role IS NOT NULL OR p.id = $5)",
        );
        let query = query.bind(&self.project).bind(&self.script).bind(&self.document).bind(user).bind(build);
        // The same whether it does not exist or the caller may not see it.
        let hidden = || {
            Error::NotFound(if self.project.is_some() { "such project" } else { "such script" }.to_owned())
        };
        let (project, version, role): (_, _, String) =
            query.fetch_optional(database).await?.ok_or_else(hidden)?;
        Ok((project, version, role.try_into()?))
    }
}

impl<const LEAST: usize> Member<LEAST> {
    pub fn id(&self) -> &UserId {
        &self.login.user.person.id
    }

    pub fn require(&self, least: Role) -> Result<()> {
        let (least_name, own_name) = (least.as_str(), self.role.as_str());
        match self.role >= least {
            true => Ok(()),
            false => {
                Err(Error::Forbidden(format!("This needs the {least_name} role, and yours is {own_name}.")))
            }
        }
    }
}

impl<S: Sync, const LEAST: usize> FromRequestParts<S> for Member<LEAST>
where
    Hub: FromRef<S>,
{
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let mut connection = Caller::connect(&Hub::from_ref(state), parts).await?;
        let caller = Caller::find(&mut *connection, &parts.headers).await?;
        let (project, version, role) = Target::read(parts).await?.find(&mut *connection, &caller).await?;
        let member = Self { login: caller.into_login()?, project, version, role };
        member.require(Role::ALL[LEAST])?;
        Ok(member)
    }
}

impl From<Viewer> for Holder {
    fn from(Member { login, project, role, .. }: Viewer) -> Self {
        Self { person: Some(login.user.person), token: login.token, project, role }
    }
}
