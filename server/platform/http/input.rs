//! Reading what a caller sent, with every refusal as problem JSON.

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{FromRequest, FromRequestParts, Request};
use bytes::Bytes;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use utoipa::ToSchema;

use super::Spooled;
use crate::platform::budget::{self, cost};
use crate::platform::error::{Error, Result};
use crate::platform::limits::{MAX_JSON_BYTES, MAX_NAME_CHARS};
use crate::platform::{LIGHT_BYTES, blocking_if};

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Path), rejection(Error))]
pub struct Path<T>(pub T);

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Query), rejection(Error))]
pub struct Query<T>(pub T);

impl From<PathRejection> for Error {
    fn from(rejection: PathRejection) -> Self {
        Self::Malformed(rejection.body_text())
    }
}

impl From<QueryRejection> for Error {
    fn from(rejection: QueryRejection) -> Self {
        Self::Malformed(rejection.body_text())
    }
}

/// A body of at most `LIMIT` bytes, in memory.
pub struct File<const LIMIT: usize>(pub Bytes);

impl<S: Sync, const LIMIT: usize> FromRequest<S> for File<LIMIT> {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let Spooled::<LIMIT>(body) = Spooled::from_request(request, state).await?;
        budget::need(cost::of_copies(body.length())).await?;
        body.load().await.map(Self)
    }
}

impl<const LIMIT: usize> File<LIMIT> {
    pub fn text(&self, name: &str) -> Result<String> {
        prose_lang::decode(&self.0).map_err(Error::in_file(name))
    }
}

/// A JSON body, whatever its `Content-Type` says.
pub struct Input<T, const LIMIT: usize = MAX_JSON_BYTES>(pub T);

impl<S: Sync, T: DeserializeOwned, const LIMIT: usize> FromRequest<S> for Input<T, LIMIT> {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let file = File::<LIMIT>::from_request(request, state).await?;
        blocking_if(file.0.len() > LIGHT_BYTES, || Self::parse(&file.text("The request")?))
    }
}

impl<T: DeserializeOwned, const LIMIT: usize> Input<T, LIMIT> {
    fn parse(text: &str) -> Result<Self> {
        let json = if text.trim().is_empty() { "{}" } else { text };
        serde_json::from_str(json).map(Self).map_err(|error| match error.is_data() {
            true => Error::Invalid(format!("The request does not fit: {error}.")),
            false => Error::Malformed(format!("The request is not JSON: {error}.")),
        })
    }
}

#[derive(Deserialize, ToSchema)]
pub struct Name {
    pub name: String,
}

/// A name as people see it, without the spaces around it.
pub fn clean_name(name: &str) -> Result<&str> {
    let name = name.trim();
    let fault = if name.is_empty() {
        "Type a name first.".to_owned()
    } else if name.chars().count() > MAX_NAME_CHARS {
        format!("A name can have {MAX_NAME_CHARS} characters at most.")
    } else if name.chars().any(char::is_control) {
        "A name cannot hold line breaks or other control characters.".to_owned()
    } else {
        return Ok(name);
    };
    Err(Error::Invalid(fault))
}

/// The first of `name 2`, `name 3` and so on that is free, cut to fit.
pub fn numbered(name: &str, most_chars: usize, is_free: impl Fn(&str) -> bool) -> String {
    let stem: String = name.chars().take(most_chars - " 9999".len()).collect();
    let mut names = (2..).map(|number| format!("{} {number}", stem.trim_end()));
    names.find(|name| is_free(name)).expect("the numbers never run out")
}

/// Some paragraphs that people wrote, which may be none. `what` names them in a refusal.
pub fn clean_text(what: &str, text: &str, most_chars: usize) -> Result<String> {
    if text.chars().count() > most_chars {
        return Err(Error::OverLimit(format!("{what} can have {most_chars} characters at most.")));
    }
    Ok(text.trim().replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), ""))
}
