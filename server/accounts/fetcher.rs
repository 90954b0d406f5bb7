//! Who may fetch a project's compiled output. Every fetch is authorised by the database, which gives the project's
//! version in the same breath.

use std::sync::Arc;

use axum::extract::{FromRef, FromRequestParts};
use axum::http::HeaderValue;
use axum::http::request::Parts;

use super::Caller;
use super::access::Target;
use super::caller::{EXPECTED_USER, secret};
use crate::platform::budget::{self, Party};
use crate::platform::coalescing::Coalescer;
use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, TokenId, Version, hash};
use crate::platform::people::{Person, Role};
use crate::realtime::{Holder, Hub};

/// A member, or a game with the project's build token.
#[derive(Clone)]
pub struct Fetcher {
    pub project: ProjectId,
    /// It has all that was saved before the request came.
    pub version: Version,
    token: TokenId,
    /// `None` for a build token.
    pub person: Option<Person>,
}

/// Games come in crowds with one token, so their checks are shared.
#[derive(Clone)]
pub struct Gate {
    hub: Hub,
    checks: Arc<Coalescer<Question, Fetcher>>,
}

/// The hash of a secret, whose it should be, and the project that is asked for.
type Question = (Option<String>, Option<HeaderValue>, Option<ProjectId>);

impl Gate {
    pub fn new(hub: Hub) -> Self {
        Self { hub, checks: Arc::default() }
    }

    async fn admit(&self, parts: &mut Parts) -> Result<Fetcher> {
        let target = Target::read(parts).await?;
        let check = async {
            let mut connection = Caller::connect(&self.hub, parts).await?;
            let caller = Caller::find(&mut *connection, &parts.headers).await?;
            let (project, version, _) = target.find(&mut *connection, &caller).await?;
            let (token, person) = match caller {
                Caller::User(login) => (login.token, Some(login.user.person)),
                Caller::Build { token, .. } => (token, None),
            };
            Ok(Fetcher { project, version, token, person })
        };
        let expected = parts.headers.get(EXPECTED_USER).cloned();
        self.checks.ask(&(secret(&parts.headers).map(hash), expected, target.project.clone()), check).await
    }
}

impl<S: Sync> FromRequestParts<S> for Fetcher
where
    Gate: FromRef<S>,
{
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let fetcher = Gate::from_ref(state).admit(parts).await?;
        // A shared check has only identified the request that made it.
        budget::identify(match &fetcher.person {
            Some(person) => Party::User(person.id.clone()),
            None => Party::Project(fetcher.project.clone()),
        });
        Ok(fetcher)
    }
}

impl From<Fetcher> for Holder {
    fn from(Fetcher { project, token, person, .. }: Fetcher) -> Self {
        Self { person, token, project, role: Role::Viewer }
    }
}
