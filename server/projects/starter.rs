//! The project that a new user starts in.

use prose_lang::Files;
use sqlx::AnyConnection;

use crate::error::Result;
use crate::folders::{self, NewProject};
use crate::ids::{ProjectId, UserId};

pub async fn create_starter(connection: &mut AnyConnection, owner: &UserId) -> Result<ProjectId> {
    let files = Files::from([
        ("project.json".into(), include_bytes!("../../res/examples/starter/project.json").into()),
        (
            "scripts/player.json".into(),
            include_bytes!("../../res/examples/starter/scripts/player.json").into(),
        ),
    ]);
    NewProject::of(folders::parse(&files)?)?.create(connection, owner, "My first game").await
}
