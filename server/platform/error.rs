//! Everything that can go wrong with a request, and how it is answered (RFC 9457).

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use prose_lang::{Diagnostic, FileError};
use serde::Serialize;
use utoipa::ToSchema;

use crate::platform::ids::ScriptId;

pub const NEEDS_MORE_MEMORY: &str =
    "This needs more memory than the server gives one person. Its admin can raise --memory.";
const RETRY_SECONDS: u64 = 5;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Malformed(String),
    #[error("{0}")]
    Invalid(String),
    #[error("{file}: {error}")]
    BadFile { file: String, error: FileError },
    #[error("{0}")]
    Unauthorized(&'static str),
    #[error("{0}")]
    Forbidden(String),
    #[error("A build token can only fetch compiled output.")]
    BuildToken,
    /// Names the thing that is missing.
    #[error("There is no {0}.")]
    NotFound(String),
    #[error("This address does not take that method.")]
    WrongMethod,
    #[error("{0}")]
    Conflict(String),
    #[error("{detail}")]
    HasErrors { detail: String, diagnostics: Vec<Diagnostic> },
    #[error("{detail}")]
    ProjectHasErrors { detail: String, diagnostics: Vec<Located> },
    #[error("{detail}")]
    Conflicts { detail: String, conflicts: Vec<String> },
    #[error("{0} has changed since you read it. Read it again, and make your change on top.")]
    Changed(String),
    #[error("{0} already exists. To replace it, send If-Match with its ETag, or with *.")]
    NeedsIfMatch(String),
    #[error("{0}")]
    OverLimit(String),
    #[error("The request stopped arriving, or came too slowly. Check your connection, then try again.")]
    TimedOut,
    #[error("Too many wrong tries. Wait {seconds} seconds, then try again.")]
    TooManyTries { seconds: u64 },
    #[error("You have too much going on at once. Let some of it finish, then try again.")]
    OverShare,
    #[error("The server is too busy for this right now. Try again in a moment.")]
    Busy,
    #[error("{NEEDS_MORE_MEMORY}")]
    NeedsMoreMemory,
    #[error("This was done, but the server has no room to send its answer right now.")]
    AnswerLost,
    #[error("The server cannot save right now. Try again in a moment.")]
    Unavailable,
    #[error(transparent)]
    Internal(#[from] anyhow::Error),
}

#[derive(Serialize, ToSchema)]
pub struct Problem {
    title: String,
    status: u16,
    /// A sentence for the person who made the request.
    detail: String,
    /// The file that was refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diagnostics: Option<Vec<Located>>,
    /// What stopped an import: files, and things in project.json.
    #[serde(skip_serializing_if = "Option::is_none")]
    conflicts: Option<Vec<String>>,
}

/// A diagnostic. In an answer about a whole project, it says which script it is in.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LocatedDiagnostic)]
pub struct Located {
    /// Absent for a hand-written file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<ScriptId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
}

impl Error {
    pub fn in_file(file: &str) -> impl Fn(FileError) -> Self {
        move |error| Self::BadFile { file: file.to_owned(), error }
    }

    /// For a failure after the request's change was stored, where a refusal would invite the caller to make it again.
    pub fn once_done(self) -> Self {
        match self {
            Self::OverShare | Self::Busy | Self::NeedsMoreMemory | Self::OverLimit(_) | Self::Unavailable => {
                Self::AnswerLost
            }
            other => other,
        }
    }

    fn status(&self) -> StatusCode {
        match self {
            Self::Malformed(_) => StatusCode::BAD_REQUEST,
            Self::Invalid(_) | Self::BadFile { .. } => StatusCode::UNPROCESSABLE_ENTITY,
            Self::Unauthorized(_) => StatusCode::UNAUTHORIZED,
            Self::Forbidden(_) | Self::BuildToken => StatusCode::FORBIDDEN,
            Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::Conflict(_)
            | Self::Conflicts { .. }
            | Self::HasErrors { .. }
            | Self::ProjectHasErrors { .. } => StatusCode::CONFLICT,
            Self::Changed(_) => StatusCode::PRECONDITION_FAILED,
            Self::NeedsIfMatch(_) => StatusCode::PRECONDITION_REQUIRED,
            Self::OverLimit(_) | Self::NeedsMoreMemory => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TimedOut => StatusCode::REQUEST_TIMEOUT,
            Self::TooManyTries { .. } | Self::OverShare => StatusCode::TOO_MANY_REQUESTS,
            Self::Unavailable | Self::Busy | Self::AnswerLost => StatusCode::SERVICE_UNAVAILABLE,
            Self::Internal(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = self.status();
        let mut problem = Problem {
            title: status.canonical_reason().unwrap_or_default().to_owned(),
            status: status.as_u16(),
            detail: self.to_string(),
            file: None,
            line: None,
            column: None,
            diagnostics: None,
            conflicts: None,
        };
        let mut extra_header = None;
        match self {
            Self::BadFile { file, error } => {
                (problem.file, problem.line, problem.column) =
                    (Some(file), Some(error.line), Some(error.column));
            }
            Self::HasErrors { diagnostics, .. } => {
                let here = |diagnostic| Located { script: None, name: None, diagnostic };
                problem.diagnostics = Some(diagnostics.into_iter().map(here).collect());
            }
            Self::ProjectHasErrors { diagnostics, .. } => problem.diagnostics = Some(diagnostics),
            Self::Conflicts { conflicts, .. } => problem.conflicts = Some(conflicts),
            Self::Unauthorized(_) => {
                extra_header = Some([(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))]);
            }
            Self::TooManyTries { seconds } => extra_header = Some([(header::RETRY_AFTER, seconds.into())]),
            Self::OverShare | Self::Busy => {
                extra_header = Some([(header::RETRY_AFTER, RETRY_SECONDS.into())])
            }
            Self::Internal(error) => {
                tracing::error!("{error:#}");
                problem.detail = "Something went wrong on the server. Its log has the details.".to_owned();
            }
            _ => {}
        }
        (status, extra_header, [(header::CONTENT_TYPE, "application/problem+json")], Json(problem))
            .into_response()
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        const POSTGRES_NUL_IN_TEXT: &str = "22021";
        match &error {
            sqlx::Error::Database(cause) if cause.code().as_deref() == Some(POSTGRES_NUL_IN_TEXT) => {
                Self::Malformed("A name cannot hold the NUL character.".to_owned())
            }
            _ if crate::platform::store::is_outage(&error) => {
                tracing::warn!("the database is not available: {error}");
                Self::Unavailable
            }
            _ => Self::Internal(error.into()),
        }
    }
}

/// For JSON that the server wrote itself; a caller's JSON goes through `http::Input`.
impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Internal(error.into())
    }
}
