//! What the editor asks about a project.

use prose_lang::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::buffer::exchange;

#[derive(Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = EditorRequest))]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Check(String),
}

/// It has the name of its request.
#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = EditorAnswer))]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Check(Vec<Diagnostic>),
}

#[unsafe(no_mangle)]
extern "C" fn editor() -> isize {
    exchange(|request, out| serde_json::to_writer(out, &answer(request)).expect("an answer is plain data"))
}

fn answer(request: Request) -> Answer {
    match request {
        Request::Check(text) => Answer::Check(prose_lang::load(&text).diagnostics),
    }
}
