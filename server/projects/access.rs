//! Who may do what in a project. A handler asks for a permission by taking it as an argument.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::accounts::{Caller, Login, Person};
use crate::app::App;
use crate::platform::error::{Error, Result};
use crate::platform::http::Path;
use crate::platform::ids::{ProjectId, ScriptId, TokenId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Viewer,
    Commenter,
    Editor,
    Owner,
}

impl Role {
    const ALL: [Self; 4] = [Self::Viewer, Self::Commenter, Self::Editor, Self::Owner];

    pub fn as_str(self) -> &'static str {
        ["viewer", "commenter", "editor", "owner"][self as usize]
    }
}

impl TryFrom<String> for Role {
    type Error = anyhow::Error;

    fn try_from(name: String) -> anyhow::Result<Self> {
        Self::ALL
            .into_iter()
            .find(|role| role.as_str() == name)
            .ok_or_else(|| anyhow::anyhow!("unknown role {name}"))
    }
}

/// A member with at least the role `LEAST`, in the project that the path's `{project}` or `{script}` leads to.
pub struct Member<const LEAST: usize> {
    pub login: Login,
    pub project: ProjectId,
    pub role: Role,
}

pub type Viewer = Member<{ Role::Viewer as usize }>;
pub type Commenter = Member<{ Role::Commenter as usize }>;
pub type Editor = Member<{ Role::Editor as usize }>;
pub type Owner = Member<{ Role::Owner as usize }>;

/// A member, or a game with the project's build token.
pub struct Fetcher {
    pub project: ProjectId,
    pub token: TokenId,
    /// `None` for a build token.
    pub person: Option<Person>,
}

#[derive(Deserialize)]
struct Target {
    project: Option<ProjectId>,
    script: Option<ScriptId>,
    /// On a route that also takes the document of a project's scenes, whose id is the project's.
    #[serde(skip)]
    document: Option<ScriptId>,
}

impl Target {
    async fn read(parts: &mut Parts, app: &App) -> Result<Self> {
        let Path::<Self>(target) = Path::from_request_parts(parts, app).await?;
        let document = target.script.clone().filter(|_| parts.uri.path().starts_with("/sync/"));
        Ok(Self { document, ..target })
    }

    /// The same whether it does not exist or the caller may not see it.
    fn hidden(&self) -> Error {
        Error::NotFound(if self.project.is_some() { "such project" } else { "such script" }.to_owned())
    }

    async fn membership(&self, app: &App, login: Login) -> Result<Viewer> {
        let (project, role): (ProjectId, String) = sqlx::query_as(
            "SELECT p.id, m.role FROM projects p JOIN members m ON m.project_id = p.id
             WHERE p.id = COALESCE($1, (SELECT project_id FROM scripts WHERE id = $2 AND deleted_at IS NULL), $4)
               AND p.deleted_at IS NULL AND m.user_id = $3",
        )
        .bind(&self.project)
        .bind(&self.script)
        .bind(&login.user.person.id)
        .bind(&self.document)
        .fetch_optional(&app.store.read)
        .await?
        .ok_or_else(|| self.hidden())?;
        Ok(Member { login, project, role: role.try_into()? })
    }

    async fn check_build(&self, app: &App, project: &ProjectId) -> Result<()> {
        let query = sqlx::query(
            "SELECT 1 FROM projects WHERE id = $3 AND deleted_at IS NULL
             AND id = COALESCE($1, (SELECT project_id FROM scripts WHERE id = $2))",
        );
        let found = query
            .bind(&self.project)
            .bind(&self.script)
            .bind(project)
            .fetch_optional(&app.store.read)
            .await?;
        found.map(drop).ok_or_else(|| self.hidden())
    }
}

impl<const LEAST: usize> Member<LEAST> {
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

impl<const LEAST: usize> FromRequestParts<App> for Member<LEAST> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let caller = Caller::from_request_parts(parts, app).await?;
        let target = Target::read(parts, app).await?;
        if let Caller::Build { project, .. } = &caller {
            target.check_build(app, project).await?;
        }
        let member = target.membership(app, caller.into_login()?).await?;
        member.require(Role::ALL[LEAST])?;
        Ok(Self { login: member.login, project: member.project, role: member.role })
    }
}

impl FromRequestParts<App> for Fetcher {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let caller = Caller::from_request_parts(parts, app).await?;
        let target = Target::read(parts, app).await?;
        match caller {
            Caller::User(login) => {
                let Member { login, project, .. } = target.membership(app, login).await?;
                Ok(Self { project, token: login.token, person: Some(login.user.person) })
            }
            Caller::Build { project, token } => {
                target.check_build(app, &project).await?;
                Ok(Self { project, token, person: None })
            }
        }
    }
}
