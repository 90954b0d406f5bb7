//! The project that a new user starts in.

use prose_lang::{ProjectData, Script};
use sqlx::AnyConnection;

use crate::error::{Error, Result};
use crate::ids::{ProjectId, UserId};
use crate::scripts;

pub async fn create_starter(connection: &mut AnyConnection, owner: &UserId) -> Result<ProjectId> {
    let data: ProjectData = serde_json::from_str(include_str!("../../res/examples/starter/project.json"))?;
    let project = super::create(connection, owner, "My first game", &data).await?;
    let script = Script::parse(include_str!("../../res/examples/starter/scripts/player.json"));
    scripts::create(connection, &project, "player", &script.map_err(Error::in_file("player.json"))?).await?;
    Ok(project)
}
